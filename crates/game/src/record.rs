//! What is kept of a game.

use kriegbench_board::{Color, Outcome};
use kriegbench_referee::{Answer, Attempt};

use crate::kriegspiel::code;
use crate::{Annotations, Variant, seed};

/// All that happened in one game. It does not say who played.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    pub variant: Variant,
    /// The seed, as `play --seed` takes it.
    pub seed: u64,
    /// The position before the opening, if it is not the usual one.
    pub start: Option<String>,
    /// The moves that were made for the players, with spaces between them.
    pub opening: String,
    /// What the players did, with spaces between: moves, or in Kriegspiel the codes of
    /// [`code`].
    pub attempts: String,
    pub outcome: Outcome,
    /// White's counts and Black's, the opening aside.
    pub tallies: [Tally; 2],
    pub annotations: Annotations,
    /// What an external engine did to forfeit, with the last lines exchanged. It is kept beside the
    /// journal, so only a game that has just been played has it.
    pub fault: Option<String>,
}

/// Counts of what one player did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Attempts of every kind.
    pub attempts: u64,
    pub moves: u64,
    /// Attempts that were answered `illegal`.
    pub illegal: u64,
}

impl Tally {
    pub(crate) const LEGAL_MOVE: Self = Self { attempts: 1, moves: 1, illegal: 0 };

    pub fn add(&mut self, other: Self) {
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

    pub fn has_own_start(&self) -> bool {
        self.start.is_some()
    }

    /// The outcome's result, or `*` for an imported game that has none.
    pub fn result(&self) -> &'static str {
        if self.has_result() { self.outcome.result() } else { "*" }
    }

    pub fn has_result(&self) -> bool {
        self.annotations.import.is_none_or(|note| note.has_result)
    }

    /// The seed, unless the game was imported without one.
    pub fn known_seed(&self) -> Option<u64> {
        self.annotations.import.is_none_or(|note| note.has_seed).then_some(self.seed)
    }

    /// Whether it was played elsewhere.
    pub fn is_imported(&self) -> bool {
        self.annotations.import.is_some()
    }

    pub fn opening_plies(&self) -> usize {
        self.opening.split_whitespace().count()
    }

    /// The plies before the players act by themselves: the opening, and the test driver's line.
    pub fn given_plies(&self) -> u64 {
        self.opening_plies() as u64 + 2 * u64::from(self.annotations.led_moves)
    }

    /// The attempts of a game of Kriegspiel with their answers, as they are stored.
    pub fn exchanges(&self) -> impl Iterator<Item = (Attempt, Answer)> + '_ {
        self.attempts.split_whitespace().map_while(|text| code::read(text, self.outcome.ending))
    }

    /// The legal moves from [`Self::start_fen`], the opening included.
    pub fn moves(&self) -> impl Iterator<Item = &str> {
        let game_loop = self.variant.game_loop();
        let played = self.attempts.split_whitespace().filter_map(|code| game_loop.legal_move(code));
        self.opening.split_whitespace().chain(played)
    }

    /// The same with spaces between them, quickly enough to list a million games.
    pub fn move_list(&self) -> String {
        let mut list = String::with_capacity(self.opening.len() + self.attempts.len() + 2);
        list.extend([self.opening.as_str(), if self.opening.is_empty() { "" } else { " " }]);
        if self.variant.has_perfect_info() {
            list += &self.attempts;
        } else {
            code::push_legal_moves(&self.attempts, &mut list);
        }
        list.truncate(list.trim_end().len());
        list
    }

    /// The number of [`Self::moves`].
    pub fn plies(&self) -> u64 {
        let [white, black] = self.tallies;
        self.opening_plies() as u64 + white.moves + black.moves
    }

    /// Where `other` first departs from this game, whatever was measured during each.
    pub fn first_difference(&self, other: &Self) -> Option<String> {
        let Some(index) = self.first_different_step(other) else {
            let (old, new) = (self.summary(), other.summary());
            return (old != new).then(|| format!("it was {old} and is now {new}"));
        };
        let ply = self.ply_of_step(index);
        let [old, new] = [self, other].map(|record| record.describe_step(index));
        let what = if index < self.opening_plies() { "the opening's move" } else { "the attempt" };
        Some(format!("at ply {ply}, {what} was {old} and is now {new}"))
    }

    /// The stored form of each move of the opening, and then of each attempt.
    pub(crate) fn codes(&self) -> impl Iterator<Item = &str> {
        self.opening.split_whitespace().chain(self.attempts.split_whitespace())
    }

    /// The index of the first step that is not the same in `other`, or that only one of them has.
    pub fn first_different_step(&self, other: &Self) -> Option<usize> {
        let same =
            self.codes().zip(other.codes()).take_while(|(own, theirs)| own == theirs).count();
        (self.codes().nth(same) != other.codes().nth(same)).then_some(same)
    }

    /// The ply that the step with this index belongs to, from 1.
    pub fn ply_of_step(&self, index: usize) -> u64 {
        let game_loop = self.variant.game_loop();
        let opening_plies = self.opening_plies().min(index);
        let attempts = self.attempts.split_whitespace().take(index - opening_plies);
        (opening_plies + attempts.filter_map(|code| game_loop.legal_move(code)).count() + 1) as u64
    }

    /// Whether `other` has all the attempts of this game, whatever it does after them.
    pub fn is_start_of(&self, other: &Self) -> bool {
        let mut theirs = other.attempts.split_whitespace();
        self.opening == other.opening
            && self.attempts.split_whitespace().all(|own| theirs.next() == Some(own))
    }

    /// The side that has the move of `ply`, which counts from 1.
    pub fn side_of_ply(&self, ply: u64) -> Color {
        let black_starts =
            self.start.as_ref().is_some_and(|fen| fen.split(' ').nth(1) == Some("b"));
        if black_starts == ply.is_multiple_of(2) { Color::White } else { Color::Black }
    }

    /// A stored step in words, or the end of the game if it has no such step.
    fn describe_step(&self, index: usize) -> String {
        let Some(code) = self.codes().nth(index) else {
            return format!("the end ({})", self.outcome.ending);
        };
        let is_judged = !self.variant.has_perfect_info() && index >= self.opening_plies();
        match code::read(code, self.outcome.ending) {
            Some((attempt, answer)) if is_judged => format!("{attempt} ({answer})"),
            _ => code.to_owned(),
        }
    }

    fn summary(&self) -> String {
        let result = self.outcome.result();
        let ending = self.outcome.ending;
        format!("{result} ({ending}) from seed {} and {}", self.seed, self.start_fen())
    }

    /// Sixteen hexadecimal digits that stand for the start, every attempt and answer, and the end.
    pub fn digest(&self) -> String {
        let start = self.start_fen();
        let result = self.outcome.result();
        let ending = self.outcome.ending.word();
        let parts = [self.variant.name(), &start, &self.opening, &self.attempts, result, ending];
        format!("{:016x}", seed::hash(&parts.map(str::as_bytes)))
    }
}

/// A game of a run: a record, and its place in the tournament.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Game {
    /// The number of its pair, from 0.
    pub pair: u64,
    /// The names of White's engine and Black's.
    pub names: [String; 2],
    pub record: Record,
}

impl Game {
    /// An id that survives resuming and extending.
    pub fn id(&self) -> String {
        seed::game_id(self.record.variant, self.pair, Color::ALL.map(|side| self.name(side)))
    }

    /// Its `GameId` tag: the id and the digest, which tells it from that game of another run.
    pub fn pgn_id(&self) -> String {
        format!("{}/{}", self.id(), self.record.digest())
    }

    pub fn name(&self, side: Color) -> &str {
        &self.names[side as usize]
    }
}
