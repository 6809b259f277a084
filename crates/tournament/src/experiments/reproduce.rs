//! Playing stored games again, and comparing them attempt by attempt.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::AtomicBool;
use std::sync::{Mutex, PoisonError};

use kriegbench_board::Ending;
use kriegbench_notation::Notation;

use crate::analysis::{Obstacle, beliefs};
use crate::config::Override;
use crate::error::Error;
use crate::game::{Game, PlayerFactory};
use crate::store::Run;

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
    let mut obstacles = BTreeMap::new();
    for entrant in &run.config().engines {
        if let Some(obstacle) = beliefs::obstacle(run, entrant) {
            obstacles.insert(entrant.name.as_str(), obstacle);
        }
    }
    let mut reproduction = Reproduction::default();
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
            reproduction.count(comparison);
        }
        watch(reproduction.replayed + reproduction.checked);
    }
    let is_incomplete = reproduction.replayed + reproduction.checked < run.config().games();
    if id.is_none() && is_incomplete && !run.damage().is_empty() {
        reproduction.obstacles.insert(Obstacle::Damage);
    }
    Ok(reproduction)
}

fn compare(
    run: &Run,
    game: Game,
    obstacles: &BTreeMap<&str, Obstacle>,
    factory: &PlayerFactory<'_>,
) -> Result<Comparison, Error> {
    let record = &game.record;
    let mut obstacle = game.names.iter().find_map(|name| obstacles.get(name.as_str())).cloned();
    if matches!(record.outcome.ending, Ending::Crash | Ending::Stall | Ending::Time) {
        obstacle.get_or_insert(Obstacle::Accident);
    }
    let fixture = run.fixture(&game)?;
    let difference = if obstacle.is_none() {
        record.first_difference(&fixture.play(factory)?)
    } else {
        match record.steps(&fixture.conditions, Notation::San) {
            Ok(_) => None,
            Err(Error::Unplayable(reason)) => Some(reason),
            Err(error) => return Err(error),
        }
    };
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
