//! Playing stored games again, and comparing them attempt by attempt.

use std::sync::atomic::AtomicBool;

use rayon::prelude::*;

use crate::{Error, Fixture, Game, Record, Run};

/// The games that are read at a time, and then played side by side.
const BATCH: usize = 256;

/// The differences that are kept. The rest are only counted.
const MAX_EXAMPLES: usize = 5;

/// What came of playing a run's games again.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Reproduction {
    /// Whether the games were played again. Those of another engine revision cannot be, and are
    /// only checked against the rules.
    pub is_replayed: bool,
    /// The games that were looked at.
    pub games: u64,
    /// Those among them that differ.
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
        mut watch: impl FnMut(u64),
    ) -> Result<Reproduction, Error> {
        let is_replayed = self.harness().engine_revision == kriegbench_engine::REVISION;
        let mut reproduction = Reproduction { is_replayed, ..Reproduction::default() };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
        let mut games = self.select(id)?;
        loop {
            let batch: Vec<Game> = games.by_ref().take(BATCH).collect::<Result<_, _>>()?;
            if batch.is_empty() {
                return Ok(reproduction);
            }
            let compare = |game: &Game| departure(&self.fixture(game)?, &game.record, is_replayed);
            let details: Vec<Option<String>> =
                pool.install(|| batch.par_iter().map(compare).collect::<Result<_, _>>())?;
            reproduction.games += batch.len() as u64;
            for (game, detail) in
                batch.into_iter().zip(details).filter_map(|(game, detail)| Some((game, detail?)))
            {
                reproduction.differing += 1;
                if reproduction.examples.len() < MAX_EXAMPLES {
                    reproduction.examples.push(Difference { game, detail });
                }
            }
            watch(reproduction.games);
        }
    }
}

fn departure(
    fixture: &Fixture<'_>,
    stored: &Record,
    is_replayed: bool,
) -> Result<Option<String>, Error> {
    if !is_replayed {
        return Ok(stored.variant.game_loop().steps(fixture.conditions, stored).err());
    }
    let fresh = fixture.play(&AtomicBool::new(false))?;
    Ok(fresh
        .filter(|fresh| !fresh.is_same_game(stored))
        .map(|fresh| first_difference(stored, &fresh)))
}

fn first_difference(stored: &Record, fresh: &Record) -> String {
    let parts = [
        ("opening move", &stored.opening, &fresh.opening),
        ("attempt", &stored.attempts, &fresh.attempts),
    ];
    for (what, old, new) in parts.into_iter().filter(|part| part.1 != part.2) {
        let (old, new): (Vec<&str>, Vec<&str>) =
            (old.split_whitespace().collect(), new.split_whitespace().collect());
        if let Some(index) = (0..=old.len()).find(|&index| old.get(index) != new.get(index)) {
            let [old, new] =
                [&old, &new].map(|codes| codes.get(index).copied().unwrap_or("the end"));
            return format!("{what} {} was {old} and is now {new}", index + 1);
        }
    }
    let summary = |record: &Record| {
        format!(
            "{} ({}) from seed {} and {}",
            record.outcome.result(),
            record.outcome.ending,
            record.seed,
            record.start_fen()
        )
    };
    format!("it was {} and is now {}", summary(stored), summary(fresh))
}
