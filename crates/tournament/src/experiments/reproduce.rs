//! Playing stored games again, and comparing them attempt by attempt.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, PoisonError};

use kriegbench_board::{Color, Ending};
use kriegbench_notation::Notation;

use crate::analysis::{Obstacle, beliefs};
use crate::config::{Override, paths};
use crate::error::Error;
use crate::game::{Entrant, Game, PlayerFactory, StoredPlayer};
use crate::store::{self, Run};

/// The games that are read at a time, and then played side by side.
const BATCH: usize = 256;

/// The differences that are kept. The rest are only counted.
const MAX_EXAMPLES: usize = 5;

/// What came of playing a run's games again.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Reproduction {
    /// The games that were played again.
    pub replayed: u64,
    /// The games that could only be checked against the rules.
    pub checked: u64,
    /// Why those could not be played again.
    pub obstacles: BTreeSet<Obstacle>,
    /// The command of each external engine that played, with the engines that have it.
    pub programs: BTreeMap<String, BTreeSet<String>>,
    /// For each engine that has changed, the argument of `--set` that plays it all the same.
    pub assignments: Vec<String>,
    /// The games of either kind that differ.
    pub differing: u64,
    /// The first few of those.
    pub examples: Vec<Difference>,
}

/// A stored game that did not come out the same.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Difference {
    /// The game as it is stored.
    pub game: Game,
    /// Where it first departs, and how.
    pub detail: String,
}

/// What came of one game.
struct Comparison {
    game: Game,
    /// Why it was only checked against the rules.
    obstacle: Option<Obstacle>,
    difference: Option<String>,
}

/// A warning for each of `overrides` that [`reproduce`] has no use for.
pub(crate) fn unused_overrides(run: &Run, overrides: &[Override]) -> Vec<String> {
    let config = run.config();
    let mut warnings = Vec::new();
    for change in overrides {
        let reason = if change.key().starts_with("openings.") && config.book().is_some() {
            Some("with a book, each game is played from its stored opening")
        } else {
            change.why_no_effect(config)
        };
        warnings.extend(reason.map(|reason| change.warning(reason)));
    }
    warnings
}

pub(crate) fn reproduce(
    run: &Run,
    id: Option<&str>,
    threads: usize,
    stop: &AtomicBool,
    mut watch: impl FnMut(u64),
) -> Result<Reproduction, Error> {
    let threads = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    let mut reproduction = Reproduction::default();
    let mut obstacles = BTreeMap::new();
    for entrant in &run.config().engines {
        if let Some(obstacle) = beliefs::obstacle(run, entrant) {
            if matches!(obstacle, Obstacle::Changed(..)) {
                reproduction.assignments.extend(assignment(entrant));
            }
            obstacles.insert(entrant.name.as_str(), obstacle);
        }
    }
    let mut played = BTreeSet::new();
    let mut games = run.select(id)?.peekable();
    while games.peek().is_some() {
        let batch: Vec<Game> = games.by_ref().take(BATCH).collect::<Result<_, _>>()?;
        // One factory a thread and not `map_init`, which would start the engines for each split.
        let batch = Mutex::new(batch.into_iter().enumerate());
        let next = || batch.lock().unwrap_or_else(PoisonError::into_inner).next();
        let shares = threads.broadcast(|_| {
            let factory = PlayerFactory::new(stop, None);
            let compared = std::iter::from_fn(next)
                .map(|(place, game)| Ok((place, compare(run, game, &obstacles, &factory)?)));
            compared.collect::<Result<Vec<_>, Error>>()
        });
        let mut in_order = BTreeMap::new();
        for share in shares {
            in_order.extend(share?);
        }
        for comparison in in_order.into_values() {
            if comparison.obstacle.is_none() {
                played.extend(comparison.game.names.iter().cloned());
            }
            reproduction.count(comparison);
        }
        watch(reproduction.replayed + reproduction.checked);
    }
    for entrant in run.config().engines.iter().filter(|entrant| played.contains(&entrant.name)) {
        if let Some(external) = entrant.external() {
            let engines = reproduction.programs.entry(external.command_line()).or_default();
            engines.insert(entrant.name.clone());
        }
    }
    let is_incomplete = reproduction.replayed + reproduction.checked < run.config().games();
    if id.is_none() && is_incomplete && !run.damage().is_empty() {
        reproduction.obstacles.insert(Obstacle::Damage);
    }
    Ok(reproduction)
}

/// The override that names the place where the engine is now, or asks for it.
fn assignment(entrant: &Entrant) -> Option<String> {
    let here = std::env::current_dir().ok();
    let shown = paths::with_relative_paths(entrant, here.as_deref());
    let program = &shown.external()?.program;
    let script = store::script(program);
    let is_on_path = program.command.components().count() == 1;
    let text = |path: &Path| path.to_string_lossy().into_owned();
    let (key, place) = match (&program.dir, script) {
        (Some(dir), Some(script)) if script != program.command => ("dir", text(dir)),
        (Some(_), None) if is_on_path => ("dir", "FOLDER".to_owned()),
        _ if is_on_path || program.command.exists() => ("command", text(&program.command)),
        _ => ("command", "PATH".to_owned()),
    };
    Some(format!("engine.{}.{key}={place}", entrant.name))
}

fn compare(
    run: &Run,
    game: Game,
    obstacles: &BTreeMap<&str, Obstacle>,
    factory: &PlayerFactory<'_>,
) -> Result<Comparison, Error> {
    let record = &game.record;
    let mut fixture = run.fixture(&game)?;
    let people = fixture.engines.map(Entrant::is_human);
    // A person may have left on the engine's turn, and an imported game may stop anywhere.
    let may_stop_early = people.contains(&true) || record.is_imported();
    let is_person_alone = people[0] != people[1];
    let engines = fixture.engines.iter().filter(|entrant| !(is_person_alone && entrant.is_human()));
    let mut obstacle =
        engines.filter_map(|entrant| obstacles.get(entrant.name.as_str())).next().cloned();
    if people == [true; 2] && record.is_imported() {
        obstacle = Some(Obstacle::Imported);
    }
    if matches!(record.outcome.ending, Ending::Crash | Ending::Stall | Ending::Time)
        && !may_stop_early
    {
        obstacle.get_or_insert(Obstacle::Accident);
    }

    let mut steps = Vec::new();
    if obstacle.is_some() || may_stop_early {
        steps = match record.steps(&fixture.conditions, Notation::Uci) {
            Ok(steps) => steps,
            Err(Error::Unplayable(reason)) => {
                return Ok(Comparison { game, obstacle, difference: Some(reason) });
            }
            Err(error) => return Err(error),
        };
    }
    if obstacle.is_some() {
        return Ok(Comparison { game, obstacle, difference: None });
    }
    let stand_ins = Color::ALL.map(|side| {
        let played = steps.iter().skip(record.opening().split_whitespace().count());
        let attempts = played.filter(|step| step.side == side).map(|step| step.attempt.clone());
        StoredPlayer::entrant(game.name(side), attempts.collect())
    });
    for (entrant, stand_in) in fixture.engines.iter_mut().zip(&stand_ins) {
        if entrant.is_human() {
            *entrant = stand_in;
        }
    }
    let replayed = fixture.play(factory)?;
    let mut difference = record.first_difference(&replayed);
    if may_stop_early && record.is_start_of(&replayed) {
        difference = None;
    }
    if difference.is_some() && record.known_seed().is_none() {
        return Ok(Comparison { game, obstacle: Some(Obstacle::NoSeed), difference: None });
    }
    Ok(Comparison { game, obstacle, difference })
}

impl Reproduction {
    fn count(&mut self, Comparison { game, obstacle, difference }: Comparison) {
        match obstacle {
            Some(obstacle) => {
                self.checked += 1;
                self.obstacles.insert(obstacle);
            }
            None => self.replayed += 1,
        }
        if let Some(detail) = difference {
            self.differing += 1;
            if self.examples.len() < MAX_EXAMPLES {
                self.examples.push(Difference { game, detail });
            }
        }
    }
}
