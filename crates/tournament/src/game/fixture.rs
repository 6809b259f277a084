//! Playing one game: what defines it, and the two loops that play it.

use std::borrow::Cow;

use kriegbench_board::{Color, DrawRules, Limits, Outcome};
use kriegbench_engine::Settings;
use kriegbench_external::{Dialect, Service};
use kriegbench_notation::Notation;
use kriegbench_notation::pgn::{self, Fault, Target};
use kriegbench_referee::RuleSet;

use super::clock::Timekeeper;
use super::{Adjudication, BookSpec, Entrant, Opening, PlayerFactory, Record, Step, Variant};
use crate::error::Error;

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
    /// Where each game gets its start and its moves from. A fixture's have been filled in.
    pub(crate) book: Option<BookSpec>,
    pub(crate) adjudication: Adjudication,
}

/// What is measured during a game, none of which changes it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Measures {
    /// The Brier scores of Kriegspiel players' beliefs.
    pub(crate) brier: bool,
    /// Each move's score, depth and time. By default, in games with a clock or an external engine.
    pub(crate) annotate: Option<bool>,
    /// The time that each player takes a turn.
    pub(crate) timing: bool,
}

/// One game that is yet to be played. Without clocks, its record is a pure function of these fields.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fixture<'a> {
    /// The variant, the rules and the opening.
    pub conditions: Cow<'a, Conditions>,
    /// The seed from which the opening and both players get their own.
    pub seed: u64,
    /// White's engine and Black's.
    pub engines: [&'a Entrant; 2],
    pub(crate) measures: Measures,
}

impl Fixture<'_> {
    /// Plays the game with players from `factory`.
    pub(crate) fn play(&self, factory: &PlayerFactory<'_>) -> Result<Record, Error> {
        let record = self.conditions.variant.game_loop().play(self, factory)?;
        Ok(Record { fault: factory.take_fault(), ..record })
    }

    pub(super) fn is_annotated(&self) -> bool {
        let is_worth_it =
            |entrant: &&Entrant| entrant.external().is_some() || entrant.limits.is_timed();
        self.measures.annotate.unwrap_or_else(|| self.engines.iter().any(is_worth_it))
    }

    pub(super) fn timekeepers<'p>(&self, factory: &PlayerFactory<'p>) -> [Timekeeper<'p>; 2] {
        Color::ALL.map(|side| {
            Timekeeper::new(
                side,
                self.engines[side as usize].limits,
                self.is_annotated() || self.measures.timing,
                factory.stop(),
            )
        })
    }
}

/// Gives a served player its settings, from the limits of its game's first `go`.
pub(crate) type SettingsForLimits = Box<dyn Fn(&Limits<'_>) -> Settings>;

/// What the harness needs from a variant, with the type of its positions hidden.
/// An error that is a `String` is a reason, for the caller to give a place.
pub(crate) trait VariantLoop: Sync {
    fn dialect(&self) -> Dialect;

    fn usual_start(&self) -> String;

    /// The usual start, if it has to be spelt out because the variant would otherwise draw one.
    fn fixed_start(&self) -> Option<String>;

    /// `fen` in its strict form, if games can start from it.
    fn check_start(&self, fen: &str) -> Result<String, String>;

    /// The outcome, if `fen` is a final position.
    fn outcome_at(&self, fen: &str) -> Option<Outcome>;

    /// Whether the game is still on after its opening.
    fn plays_on(&self, conditions: &Conditions, seed: u64) -> Result<bool, String>;

    fn perft(&self, fen: Option<&str>, depth: u32) -> Result<u64, String>;

    fn play(&self, fixture: &Fixture<'_>, factory: &PlayerFactory<'_>) -> Result<Record, Error>;

    /// The move that one stored attempt made, if it made one.
    fn legal_move<'a>(&self, attempt: &'a str) -> Option<&'a str>;

    /// Goes through a stored game, checking each answer and the outcome against the rules.
    fn steps(
        &self,
        conditions: &Conditions,
        record: &Record,
        notation: Notation,
    ) -> Result<Vec<Step>, String>;

    /// The built-in player's side of the protocol for an open game.
    fn service(&self, settings: SettingsForLimits) -> Option<Service>;

    fn is_written_in(&self, notation: Notation) -> bool;

    /// As [`pgn::Game::rewrite`].
    fn rewrite(
        &self,
        game: &pgn::Game,
        from: Option<Notation>,
        to: Target,
        tag: Option<&str>,
        text: &mut String,
    ) -> Result<(), Fault>;

    /// The first `plies` moves of `game` in UCI form, short of one that ends it.
    fn opening_of(&self, game: &pgn::Game, plies: usize) -> Result<String, Fault>;
}
