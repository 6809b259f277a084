//! Meeting an engine before the match.

use kriegbench_external::{Engine, OptionError};
use kriegbench_game::{EngineConfig, Error, PlayerFactory, Variant};

/// What an engine says of itself, and the clock that it is given.
#[derive(Clone, Debug, Default)]
pub(crate) struct Identity {
    pub(crate) name: Option<String>,
    pub(crate) author: Option<String>,
    /// The value of the PGN tag `TimeControl`.
    pub(crate) time_control: String,
    /// A `Warning;` line for each option that it cannot take.
    pub(crate) warnings: Vec<String>,
}

/// Starts `engine` once, and takes from it each option that it cannot take.
pub(crate) fn meet(
    engine: &mut EngineConfig,
    variants: &[Variant],
    players: &PlayerFactory<'_>,
) -> Result<Identity, Error> {
    let mut identity = Identity { time_control: time_control(engine), ..Identity::default() };
    let Some(mut bare) = engine.external().cloned() else { return Ok(identity) };
    let mut options = std::mem::take(&mut bare.program.options);
    let label = &engine.name;
    let inspect = |engine: &Engine| {
        identity.name = engine.name.clone();
        identity.author = engine.author.clone();
        options.retain(|(name, value)| {
            let Some(error) = engine.option_error(name, value) else { return true };
            identity.warnings.push(match error {
                OptionError::Unknown => format!("Warning; {label} doesn't have option {name}"),
                OptionError::BadValue => {
                    format!("Warning; Invalid value for option {name}; {value}")
                }
            });
            false
        });
    };
    players.probe_external(engine, &bare, variants, inspect)?;
    if let Some(external) = engine.external_mut() {
        external.program.options = options;
    }
    Ok(identity)
}

fn time_control(engine: &EngineConfig) -> String {
    match (engine.limits.move_time, engine.limits.time_control) {
        (Some(time), _) => format!("{}/move", time.as_millis() as f64 / 1000.0),
        (None, Some(control)) => control.to_pgn(),
        (None, None) => "-".to_owned(),
    }
}
