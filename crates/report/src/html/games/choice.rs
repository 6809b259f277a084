//! Which games a page holds, and which of those have their beliefs.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use kriegbench_game::{Error, Game};
use kriegbench_notation::Notation;
use kriegbench_tournament::analysis::beliefs::quick_beliefs;
use kriegbench_tournament::analysis::{Upsets, notable_games};
use kriegbench_tournament::config::engine;
use kriegbench_tournament::store::{Entry, ResultIndex};
use kriegbench_tournament::{Run, batches};

use super::data::{PageData, Replay};
use crate::{Alias, Example};

/// A page holds all of so many games.
pub const MAX_GAMES: usize = 2000;
/// Of a larger run, a report holds up to so many, with so many bytes of attempts.
const NOTABLE_GAMES: usize = 400;
const NOTABLE_BYTES: usize = 400_000;
/// The games with beliefs, besides examples of a belief, and the attempts of those games together. Beliefs
/// take as long as the game did, and up to 500 bytes an attempt.
const GAMES_WITH_BELIEFS: usize = 4;
const ATTEMPTS_WITH_BELIEFS: u64 = 900;

pub struct PageGames<'a> {
    pub(super) run: &'a Run,
    entries: Vec<Entry>,
    /// The games that it would hold if it had the room.
    total: u64,
    upsets: Upsets,
    pub examples: Vec<Example>,
    pub aliases: Vec<Alias>,
    /// The games that count in the page's tables.
    pub counted: Option<&'a ResultIndex>,
}

impl<'a> PageGames<'a> {
    /// The first `entries` of a `total`, in their order.
    pub fn listed(run: &'a Run, entries: Vec<Entry>, total: u64) -> Result<Self, Error> {
        let (examples, aliases) = Default::default();
        Ok(Self { run, entries, total, upsets: Upsets::of(run)?, examples, aliases, counted: None })
    }

    /// All the games of `run`, or else those of `examples` and the notable ones.
    pub fn of_run(run: &'a Run, examples: Vec<Example>) -> Result<Self, Error> {
        let mut games = Self::of_examples(run, examples)?;
        if games.total <= MAX_GAMES as u64 {
            games.add(run.entries().collect::<Result<_, _>>()?);
        } else {
            games.add(notable_entries(run, &games.upsets)?);
        }
        Ok(games)
    }

    /// Only the games of `examples`.
    pub fn of_examples(run: &'a Run, examples: Vec<Example>) -> Result<Self, Error> {
        let mut games = Self::listed(run, Vec::new(), run.journal.results.games())?;
        games.add(examples.iter().map(|it| run.find(&it.game.id())).collect::<Result<_, _>>()?);
        Ok(Self { examples, ..games })
    }

    fn add(&mut self, entries: Vec<Entry>) {
        self.entries.extend(entries);
        self.entries.sort_by_key(|entry| entry.index);
        self.entries.dedup_by_key(|entry| entry.index);
    }

    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    pub fn total(&self) -> u64 {
        self.total
    }

    /// The ids of the first examples, and then of the largest upsets.
    fn ids_with_beliefs(&self) -> HashSet<String> {
        let mut by_upset: Vec<&Entry> = self.entries.iter().collect();
        by_upset.sort_by_cached_key(|entry| Reverse(self.upsets.size_of(entry)));
        let examples = self.examples.iter().map(|example| &example.game);
        let mut ids = HashSet::new();
        let mut attempts_left = ATTEMPTS_WITH_BELIEFS;
        for game in examples.chain(by_upset.into_iter().map(|entry| &entry.game)) {
            let attempts: u64 = game.record.tallies.iter().map(|tally| tally.attempts).sum();
            let fits = ids.len() < GAMES_WITH_BELIEFS && attempts <= attempts_left;
            if fits && self.has_believer(game) && ids.insert(game.id()) {
                attempts_left -= attempts;
            }
        }
        let of_beliefs = self.examples.iter().filter(|example| example.believer.is_some());
        ids.extend(of_beliefs.map(|example| example.game.id()));
        ids
    }

    /// Whether the built-in engine played in it, and blind.
    fn has_believer(&self, game: &Game) -> bool {
        let is_built_in = |engine| engine::revision_of(engine).is_some();
        !game.record.variant.has_perfect_info()
            && self.run.scheduled(game).is_ok_and(|it| it.engines.into_iter().any(is_built_in))
    }

    /// A game that breaks the rules is left out.
    pub(super) fn data(&self) -> PageData<'a> {
        let run = self.run;
        let with_beliefs = self.ids_with_beliefs();
        let replay = |entry: &Entry| {
            let game = &entry.game;
            let steps = run.steps(game, Notation::San).ok()?;
            let is_wanted = with_beliefs.contains(&game.id());
            let beliefs = is_wanted.then(|| quick_beliefs(run, game, &steps).ok()).flatten();
            Some(Replay::new(run, game, &steps, beliefs.as_ref(), None))
        };
        let mut data = PageData::new(run, self.total, None);
        for (entry, replay) in self.entries.iter().zip(batches::map(self.entries.iter(), replay)) {
            let Some(replay) = replay else { continue };
            let is_counted = self.counted.is_none_or(|games| games.get(entry.index).is_some());
            data.add(entry, replay, &self.aliases, self.upsets.size_of(entry), is_counted);
        }
        self.examples.iter().for_each(|example| data.add_example(example));
        data
    }
}

fn notable_entries(run: &Run, upsets: &Upsets) -> Result<Vec<Entry>, Error> {
    let indices = notable_games(run, upsets)?.into_iter().take(NOTABLE_GAMES);
    let ranks: HashMap<u64, usize> = indices.zip(0..).collect();
    let mut entries = run.entries_at(ranks.keys().copied())?;
    entries.sort_by_key(|entry| ranks[&entry.index]);
    let mut bytes_left = NOTABLE_BYTES;
    entries.retain(|entry| {
        let left = bytes_left.checked_sub(entry.game.record.attempts.len());
        left.inspect(|&left| bytes_left = left).is_some()
    });
    Ok(entries)
}
