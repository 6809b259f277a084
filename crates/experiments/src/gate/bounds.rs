//! The bounds of a gate whose config gives no `elo0`: those that fit its time, or that it has stored.

use std::path::Path;

use kriegbench_game::Error;
use kriegbench_stats::{Method, Sprt};
use kriegbench_tournament::config::Node;
use kriegbench_tournament::store::Manifest;
use kriegbench_tournament::{Config, ConfigError};

use super::spec::{NAME, SprtSpec, TABLE};

/// The share of the games that seem to fit which is counted on. A few games tell the pace only roughly,
/// and a machine may slow down.
const SAFE_SHARE: f64 = 0.8;

pub fn has_open_bounds(root: &Node) -> bool {
    root.table(TABLE.name).get("elo0").is_none()
}

/// Gives `config` the tightest bounds that are nearly always decided if so many `games` seem to fit.
pub fn fit_bounds(root: &Node, config: &mut Config, games: f64) -> Result<(), ConfigError> {
    let mut spec = SprtSpec::of(config)?;
    let mut pairs = SAFE_SHARE * games / 2.0;
    if root.get("pairs").is_some() {
        pairs = pairs.min(config.pairs as f64);
    }
    if root.table(TABLE.name).get("method").is_none() {
        spec.sprt = spec.sprt.with_method(Method::TwoSprt);
    }
    spec.sprt = spec.sprt.fitted_to(pairs);
    spec.apply(root, config);
    Ok(())
}

/// `config` with the bounds of the gate in `folder`, if either has to do with a time. Other bounds
/// could give its games another verdict.
pub fn with_stored_bounds(
    root: &Node,
    config: &Config,
    folder: &Path,
) -> Result<Option<Config>, Error> {
    let stored =
        Manifest::read(folder, &[])?.filter(|stored| stored.config.experiment.name == NAME);
    let Some(stored) = stored else { return Ok(None) };
    let stored = SprtSpec::of(&stored.config)?.sprt;
    let mut spec = SprtSpec::of(config)?;
    let [alpha, beta] = spec.sprt.error_rates();
    let elos = [stored.elos()[0], spec.sprt.elos()[1]];
    let was_or_is_timed = stored.method() == Method::TwoSprt || config.time.is_some();
    let Some(sprt) =
        Sprt::new(spec.sprt.model(), elos, alpha, beta).ok().filter(|_| was_or_is_timed)
    else {
        return Ok(None);
    };
    let is_method_given = root.table(TABLE.name).get("method").is_some();
    spec.sprt =
        sprt.with_method(if is_method_given { spec.sprt.method() } else { stored.method() });
    let mut config = config.clone();
    spec.apply(root, &mut config);
    Ok(Some(config))
}
