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

    /// The number of [`Self::moves`].
    pub fn plies(&self) -> u64 {
        let [white, black] = self.tallies;
        self.opening_plies() as u64 + white.moves + black.moves
    }

    /// Where `other` first departs from this game, whatever was measured during each.
    pub fn first_difference(&self, other: &Self) -> Option<String> {
        let lists = [
            ("opening move", &self.opening, &other.opening),
            ("attempt", &self.attempts, &other.attempts),
        ];
        for (what, old_list, new_list) in lists {
            let mut old_codes = old_list.split_whitespace();
            let mut new_codes = new_list.split_whitespace();
            for number in 1.. {
                let old = old_codes.next();
                let new = new_codes.next();
                if old != new {
                    let old = self.describe_attempt(old);
                    let new = other.describe_attempt(new);
                    return Some(format!("{what} {number} was {old} and is now {new}"));
                }
                if old.is_none() {
                    break;
                }
            }
        }
        let old = self.summary();
        let new = other.summary();
        if old == new { None } else { Some(format!("it was {old} and is now {new}")) }
    }

    /// Whether `other` has all the attempts of this game, whatever it does after them.
    pub fn is_start_of(&self, other: &Self) -> bool {
        let mut theirs = other.attempts.split_whitespace();
        self.opening == other.opening
            && self.attempts.split_whitespace().all(|own| theirs.next() == Some(own))
    }

    /// The first ply at which the players of `other`, from the same opening, did something else.
    pub fn ply_of_departure(&self, other: &Self) -> Option<u64> {
        let game_loop = self.variant.game_loop();
        let mut ply = self.opening_plies() as u64 + 1;
        for (own, theirs) in self.attempts.split_whitespace().zip(other.attempts.split_whitespace())
        {
            if own != theirs {
                return Some(ply);
            }
            ply += u64::from(game_loop.legal_move(own).is_some());
        }
        if self.attempts == other.attempts { None } else { Some(ply) }
    }

    /// A stored attempt in words. `None` stands for the end of the game.
    fn describe_attempt(&self, code: Option<&str>) -> String {
        let Some(code) = code else { return "the end".to_owned() };
        match code::read(code, self.outcome.ending) {
            Some((attempt, answer)) if !self.variant.has_perfect_info() => {
                format!("{attempt} ({answer})")
            }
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
