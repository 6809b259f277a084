//! Opening a match's run: its engines are met, and what a stored run has settled is kept.

use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::{panic, thread};

use kriegbench_external::{Engine, OptionError};
use kriegbench_game::{EngineConfig, Error, Order, PlayerFactory, PlayerKind};
use kriegbench_tournament::runner::PlayOptions;
use kriegbench_tournament::store::Manifest;
use kriegbench_tournament::{Config, Harness, Tournament};

use crate::{Match, shorthand};

/// What an engine says of itself, and the clock that it is given.
#[derive(Clone, Debug, Default)]
pub struct Identity {
    pub name: Option<String>,
    pub author: Option<String>,
    /// The value of the PGN tag `TimeControl`.
    pub time_control: String,
}

/// Starts or takes up the run of `given` in `folder`. An option that an engine cannot take is left
/// out, with a warning when play begins.
///
/// # Errors
/// As [`Tournament::open`].
pub fn open(
    given: &mut Match,
    folder: &Path,
    harness: &Harness,
    stop: &AtomicBool,
) -> Result<Tournament, Error> {
    if let Some(stored) = Manifest::read(folder, &[])? {
        adopt_book(&mut given.config, &stored.config);
    }
    let mut engines = given.config.engines.clone();
    // Two at a time: an engine may take long to start, and much memory.
    for pair in engines.chunks_mut(2) {
        let meetings: Vec<_> = thread::scope(|scope| {
            let given = &*given;
            let threads: Vec<_> = pair
                .iter_mut()
                .map(|engine| {
                    thread::Builder::new().spawn_scoped(scope, move || meet(given, engine, stop))
                })
                .collect();
            let join = |thread: std::io::Result<thread::ScopedJoinHandle<'_, _>>| {
                let thread = thread.map_err(Error::io("start a thread for", folder))?;
                thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
            };
            threads.into_iter().map(join).collect()
        });
        for meeting in meetings {
            let (identity, warnings) = meeting?;
            given.identities.push(identity);
            given.option_warnings.extend(warnings);
        }
    }
    given.config.engines = engines;
    let id_names: Vec<_> = given.identities.iter().map(|identity| identity.name.clone()).collect();
    let options = PlayOptions {
        supervision: given.supervision,
        id_names: Some(&id_names),
        ..PlayOptions::new(given.concurrency, stop)
    };
    let tournament = Tournament::open_with(folder, given.config.clone(), harness, &options)?;
    given.config = tournament.run().config().clone();
    shorthand::save(&given.arguments, folder, given.output.save_to.as_deref())?;
    Ok(tournament)
}

/// More rounds must not change the openings of the games so far, and nor must a later release's
/// shuffle.
fn adopt_book(config: &mut Config, stored: &Config) {
    if let (Some(book), Some(before)) = (&mut config.conditions[0].book, &stored.conditions[0].book)
    {
        book.count = before.count;
        if (book.order, before.order) == (Order::Fastchess, Order::Shuffle) {
            book.order = Order::Shuffle;
        }
    }
}

/// Starts the engine once, and takes from `engine` each option that it cannot take.
fn meet(
    given: &Match,
    engine: &mut EngineConfig,
    stop: &AtomicBool,
) -> Result<(Identity, Vec<String>), Error> {
    let mut identity = Identity { time_control: time_control(engine), ..Identity::default() };
    let mut warnings = Vec::new();
    let Some(mut bare) = engine.external().cloned() else { return Ok((identity, warnings)) };
    let mut options = std::mem::take(&mut bare.program.options);
    let label = &engine.name;
    let inspect = |engine: &Engine| {
        identity.name = engine.name().map(str::to_owned);
        identity.author = engine.author().map(str::to_owned);
        options.retain(|(name, value)| {
            let error = engine.option_error(name, value);
            warnings.extend(error.map(|error| match error {
                OptionError::Unknown => {
                    format!("Warning; {label} doesn't have option {name}")
                }
                OptionError::BadValue => {
                    format!("Warning; Invalid value for option {name}; {value}")
                }
            }));
            error.is_none()
        });
    };
    let factory = PlayerFactory::new(stop, None).with_supervision(given.supervision);
    factory.probe_external(engine, &bare, &given.config.variants, inspect)?;
    if let PlayerKind::External(external) = &mut engine.player {
        external.program.options = options;
    }
    Ok((identity, warnings))
}

fn time_control(engine: &EngineConfig) -> String {
    match (engine.limits.move_time, engine.limits.time_control) {
        (Some(time), _) => format!("{}/move", time.as_millis() as f64 / 1000.0),
        (None, Some(control)) => control.to_pgn(),
        (None, None) => "-".to_owned(),
    }
}
