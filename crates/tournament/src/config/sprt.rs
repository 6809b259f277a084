//! The table `[sprt]`.

use kriegbench_stats::{Model, Sprt};
use serde_json::{Value as Json, json};

use super::tree::Node;
use super::{ConfigError, find_engine};
use crate::Entrant;

pub(super) const KEYS: &[&str] =
    &["candidate", "baseline", "elo0", "elo1", "alpha", "beta", "model"];
/// A default limit is this many times the mean length at its longest, which few tests outlast.
const PATIENCE: f64 = 6.0;

/// The test of a gate, and whom it tests.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Trial {
    pub(crate) candidate: String,
    pub(crate) baseline: String,
    pub(crate) sprt: Sprt,
}

impl Trial {
    pub(super) fn read(table: &Node, engines: &[Entrant]) -> Result<Self, ConfigError> {
        table.expect_keys(KEYS)?;
        let named = |key| table.read(key, |node| find_engine(node, engines));
        let (candidate, baseline) = match (named("candidate")?, named("baseline")?, engines.len()) {
            (Some(candidate), Some(baseline), _) => (candidate, baseline),
            (None, Some(baseline), 2) => (1 - baseline, baseline),
            (candidate, None, 2) => (candidate.unwrap_or(0), 1 - candidate.unwrap_or(0)),
            (.., count) => return Err(table.error(format!("a gate tests two engines, and this config has {count}; name a `candidate` and a `baseline` under [sprt]"))),
        };
        if candidate == baseline {
            return Err(table.error(
                "the candidate and the baseline are one engine; list it twice, under two names",
            ));
        }
        let number = |key, default| Ok(table.read(key, Node::number)?.unwrap_or(default));
        let model =
            table.read("model", |node| match node.text()?.eq_ignore_ascii_case("normalized") {
                true => Ok(Model::Normalised),
                false => node.choice(Model::ALL, Model::name),
            })?;
        let elos = [number("elo0", -20.0)?, number("elo1", 0.0)?];
        let sprt = Sprt::new(
            model.unwrap_or(Model::Logistic),
            elos,
            number("alpha", 0.05)?,
            number("beta", 0.05)?,
        );
        Ok(Self {
            candidate: engines[candidate].name.clone(),
            baseline: engines[baseline].name.clone(),
            sprt: sprt.map_err(|error| table.error(error.to_string()))?,
        })
    }

    pub(super) fn enough_pairs(&self) -> u64 {
        let [elo0, elo1] = self.sprt.elos();
        ((PATIENCE * self.sprt.forecast(elo0.midpoint(elo1)).pairs) as u64).next_multiple_of(500)
    }

    pub(super) fn to_json(&self) -> Json {
        let ([elo0, elo1], [alpha, beta]) = (self.sprt.elos(), self.sprt.error_rates());
        json!({
            "candidate": self.candidate, "baseline": self.baseline,
            "elo0": elo0, "elo1": elo1, "alpha": alpha, "beta": beta, "model": self.sprt.model().name(),
        })
    }
}
