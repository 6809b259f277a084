//! Playing stored games again, and comparing them attempt by attempt.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use kriegbench_board::Ending;
use kriegbench_notation::Notation;

use crate::game::PlayerFactory;
use crate::game::PlayerKind;
use crate::provenance::Provenance;
use crate::{Entrant, Error, Game, Run};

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

/// Why stored games cannot be played again.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Obstacle {
    /// The built-in engine has another revision now.
    Revision,
    /// The external engine of this name is not the same, in this way.
    Program(String, String),
    /// The engine of this name played on a clock.
    Clock(String),
    /// A person or another program's own player played under this name.
    Guest(String),
    /// A crash, a stall or a flag ended the game.
    Accident,
    /// The journal is damaged, and games are missing.
    Damage,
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

impl Run {
    /// Plays the game `id`, or every game, again from its seed, on `threads` threads.
    /// `watch` is told how many games are done.
    ///
    /// # Errors
    /// If there is no such game, or the journal cannot be read.
    pub fn reproduce(
        &self,
        id: Option<&str>,
        threads: usize,
        stop: &AtomicBool,
        mut watch: impl FnMut(u64),
    ) -> Result<Reproduction, Error> {
        let threads = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
        let obstacles: BTreeMap<&str, Obstacle> = self
            .config()
            .engines
            .iter()
            .filter_map(|entrant| Some((entrant.name.as_str(), self.obstacle(entrant)?)))
            .collect();
        let obstacle = |game: &Game| {
            let is_accident =
                matches!(game.record.outcome.ending, Ending::Crash | Ending::Stall | Ending::Time);
            game.names
                .iter()
                .find_map(|name| obstacles.get(name.as_str()).cloned())
                .or(is_accident.then_some(Obstacle::Accident))
        };
        let (mut reproduction, mut games) = (Reproduction::default(), self.select(id)?);
        loop {
            let batch: Vec<Game> = games.by_ref().take(BATCH).collect::<Result<_, _>>()?;
            if batch.is_empty() {
                break;
            }
            let next = AtomicUsize::new(0);
            let share_of_batch =
                |_: rayon::BroadcastContext<'_>| -> Result<Vec<(usize, String)>, Error> {
                    let (pool, mut found) = (PlayerFactory::new(stop, None), Vec::new());
                    loop {
                        let index = next.fetch_add(1, Ordering::Relaxed);
                        let Some(game) = batch.get(index) else { return Ok(found) };
                        let fixture = self.fixture(game)?;
                        let departure = match obstacle(game) {
                            Some(_) => game
                                .record
                                .variant
                                .game_loop()
                                .steps(&fixture.conditions, &game.record, Notation::San)
                                .err(),
                            None => game.record.first_difference(&fixture.play(&pool)?),
                        };
                        found.extend(departure.map(|detail| (index, detail)));
                    }
                };
            let mut departures = threads
                .broadcast(share_of_batch)
                .into_iter()
                .collect::<Result<Vec<_>, _>>()?
                .concat();
            departures.sort();
            reproduction.count(
                batch.iter().map(obstacle),
                departures
                    .into_iter()
                    .map(|(index, detail)| Difference { game: batch[index].clone(), detail }),
            );
            watch(reproduction.replayed + reproduction.checked);
        }
        if id.is_none()
            && !self.damage().is_empty()
            && reproduction.replayed + reproduction.checked < self.config().games()
        {
            reproduction.obstacles.insert(Obstacle::Damage);
        }
        Ok(reproduction)
    }

    pub(crate) fn obstacle(&self, entrant: &Entrant) -> Option<Obstacle> {
        let name = || entrant.name.clone();
        if matches!(&entrant.player, PlayerKind::Custom(seat) if seat.player.is_none()) {
            return Some(Obstacle::Guest(name()));
        }
        let Some(external) = entrant.external().filter(|_| !entrant.limits.is_timed()) else {
            let is_revised = self.harness().engine_revision != kriegbench_engine::REVISION;
            return entrant
                .limits
                .is_timed()
                .then(|| Obstacle::Clock(name()))
                .or(is_revised.then_some(Obstacle::Revision));
        };
        let now = Provenance::of(external).unwrap_or_default();
        self.manifest
            .programs
            .get(&entrant.name)?
            .change(&now)
            .map(|change| Obstacle::Program(name(), change))
    }
}

impl Reproduction {
    fn count(
        &mut self,
        obstacles: impl Iterator<Item = Option<Obstacle>>,
        differences: impl Iterator<Item = Difference>,
    ) {
        for obstacle in obstacles {
            *if obstacle.is_some() { &mut self.checked } else { &mut self.replayed } += 1;
            self.obstacles.extend(obstacle);
        }
        for difference in differences {
            self.differing += 1;
            if self.examples.len() < MAX_EXAMPLES {
                self.examples.push(difference);
            }
        }
    }
}
