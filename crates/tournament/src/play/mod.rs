//! Playing one game: what defines it, and the two loops that play it.

mod kriegspiel;
mod open;
mod opening;

use std::sync::atomic::AtomicBool;

use kriegbench_board::DrawRules;
use kriegbench_engine::Settings;
use kriegbench_referee::RuleSet;

pub(crate) use self::kriegspiel::Kriegspiel;
pub(crate) use self::open::Open;
pub use self::opening::Opening;
pub(crate) use self::opening::read_start;
use crate::{Error, Record, Step, Variant};

/// All that the games of one variant in a tournament have in common.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Conditions {
    /// The variant.
    pub variant: Variant,
    /// The referee's rules, which matter in Kriegspiel alone.
    pub referee: RuleSet,
    /// The automatic draws. The opening counts towards them.
    pub draws: DrawRules,
    /// The position before the opening, in strict FEN, if one was given.
    pub start_fen: Option<String>,
    /// The moves that are made for the players.
    pub opening: Opening,
}

/// One game that is yet to be played. Its record is a pure function of these fields.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Fixture<'a> {
    /// The variant, the rules and the opening.
    pub conditions: &'a Conditions,
    /// The seed from which the opening and both players get their own.
    pub seed: u64,
    /// White's settings and Black's.
    pub engines: [Settings; 2],
    /// Whether Kriegspiel players are asked for their beliefs, which changes nothing in the game.
    pub(crate) scores_beliefs: bool,
}

impl Fixture<'_> {
    /// Plays the game. `None` if `stop` is set before it ends.
    ///
    /// # Errors
    /// If the start position or the opening is not legal. A [`Config`](crate::Config)'s are.
    pub fn play(&self, stop: &AtomicBool) -> Result<Option<Record>, Error> {
        self.conditions.variant.game_loop().play(self, stop).map_err(Error::Unplayable)
    }
}

/// What the harness needs from a variant, with the type of its positions hidden.
/// Errors are reasons, for the caller to give a place.
pub(crate) trait VariantLoop: Sync {
    fn usual_start(&self) -> String;

    /// `fen` in its strict form, if games can start from it.
    fn check_start(&self, fen: &str) -> Result<String, String>;

    fn check_opening(&self, conditions: &Conditions) -> Result<(), String>;

    fn perft(&self, fen: Option<&str>, depth: u32) -> Result<u64, String>;

    fn play(&self, fixture: &Fixture<'_>, stop: &AtomicBool) -> Result<Option<Record>, String>;

    /// The move that one stored attempt made, if it made one.
    fn legal_move<'a>(&self, attempt: &'a str) -> Option<&'a str>;

    /// Goes through a stored game, checking each answer and the outcome against the rules.
    fn steps(&self, conditions: &Conditions, record: &Record) -> Result<Vec<Step>, String>;
}
