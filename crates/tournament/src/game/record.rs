//! What is kept of a game.

use kriegbench_board::{Color, Outcome};

use super::{Annotations, Variant, code, seed};

/// All that happened in one game. It does not say who played.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Record {
    /// The variant.
    pub variant: Variant,
    /// The seed, as `play --seed` takes it.
    pub seed: u64,
    /// The position before the opening, if it is not the usual one.
    pub(crate) start: Option<String>,
    /// The moves that were made for the players, with spaces between them.
    pub(crate) opening: String,
    /// What the players did, with spaces between: moves, or in Kriegspiel the codes of
    /// [`super::code`].
    pub(crate) attempts: String,
    /// Who won, and how.
    pub outcome: Outcome,
    /// White's counts and Black's, the opening aside.
    pub tallies: [Tally; 2],
    pub(crate) annotations: Annotations,
    /// The report of an external engine that forfeited. It is kept beside the journal, not in it.
    pub(crate) fault: Option<String>,
}

/// Counts of what one player did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tally {
    /// Attempts of every kind.
    pub attempts: u64,
    /// Legal moves.
    pub moves: u64,
    /// Attempts that were answered `illegal`.
    pub illegal: u64,
}

impl Tally {
    pub(crate) fn add(&mut self, other: Self) {
        self.attempts += other.attempts;
        self.moves += other.moves;
        self.illegal += other.illegal;
    }
}

impl Record {
    /// The position before the opening.
    pub fn start_fen(&self) -> String {
        self.start.clone().unwrap_or_else(|| self.variant.game_loop().usual_start())
    }

    /// Whether the game has a start position of its own.
    pub fn has_own_start(&self) -> bool {
        self.start.is_some()
    }

    /// What an external engine did to forfeit a game that has just been played, with the last lines
    /// exchanged.
    pub fn fault(&self) -> Option<&str> {
        self.fault.as_deref()
    }

    /// The moves of the opening, with spaces between them.
    pub fn opening(&self) -> &str {
        &self.opening
    }

    /// The legal moves from [`Self::start_fen`], the opening included.
    pub fn moves(&self) -> impl Iterator<Item = &str> {
        let played = self.attempts.split_whitespace();
        let legal_move = |code| self.variant.game_loop().legal_move(code);
        self.opening.split_whitespace().chain(played.filter_map(legal_move))
    }

    /// The number of [`Self::moves`].
    pub fn plies(&self) -> u64 {
        self.opening.split_whitespace().count() as u64
            + self.tallies[0].moves
            + self.tallies[1].moves
    }

    /// Where `other` first departs from this game, whatever was measured during each.
    pub(crate) fn first_difference(&self, other: &Self) -> Option<String> {
        let in_words = |record: &Self, text: &str| match code::read(text, record.outcome.ending) {
            Some((attempt, answer)) if !record.variant.is_open() => format!("{attempt} ({answer})"),
            _ => text.to_owned(),
        };
        let summary = |record: &Self| {
            let (result, ending) = (record.outcome.result(), record.outcome.ending);
            format!("{result} ({ending}) from seed {} and {}", record.seed, record.start_fen())
        };
        let parts = [
            ("opening move", &self.opening, &other.opening),
            ("attempt", &self.attempts, &other.attempts),
        ];
        for (what, old, new) in parts.into_iter().filter(|part| part.1 != part.2) {
            let [old, new] = [old, new].map(|text| text.split_whitespace().collect::<Vec<_>>());
            if let Some(index) = (0..=old.len()).find(|&index| old.get(index) != new.get(index)) {
                let said = |record, codes: &[&str]| {
                    codes.get(index).map_or("the end".to_owned(), |code| in_words(record, code))
                };
                return Some(format!(
                    "{what} {} was {} and is now {}",
                    index + 1,
                    said(self, &old),
                    said(other, &new)
                ));
            }
        }
        let (before, after) = (summary(self), summary(other));
        (before != after).then(|| format!("it was {before} and is now {after}"))
    }

    /// Sixteen hexadecimal digits that stand for the start, every attempt and answer, and the end.
    pub fn digest(&self) -> String {
        let start = self.start_fen();
        let (result, ending) = (self.outcome.result(), self.outcome.ending.word());
        let parts = [self.variant.name(), &start, &self.opening, &self.attempts, result, ending];
        format!("{:016x}", seed::hash(&parts.map(str::as_bytes)))
    }
}

/// A game of a run: a record, and its place in the tournament.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Game {
    /// The number of its pair, from 0.
    pub pair: u64,
    /// The names of White's engine and Black's.
    pub names: [String; 2],
    /// What happened.
    pub record: Record,
}

impl Game {
    /// An id that survives resuming and extending.
    pub fn id(&self) -> String {
        seed::game_id(self.record.variant, self.pair, [&self.names[0], &self.names[1]])
    }

    /// The name of one side's engine.
    pub fn name(&self, side: Color) -> &str {
        &self.names[side as usize]
    }
}
