//! Playing one game: what defines it, and the two loops that play it.

mod adjudication;
mod beliefs;
mod clock;
mod kriegspiel;
mod open;
mod opening;
mod variants;

use std::borrow::Cow;
use std::sync::atomic::Ordering;

use kriegbench_board::{Color, DrawRules, Outcome};
use kriegbench_external::{Dialect, Pool, Service};
use kriegbench_notation::Notation;
use kriegbench_notation::pgn::{self, Fault, Target};
use kriegbench_referee::RuleSet;

pub(crate) use self::adjudication::{Adjudication, DrawOffer, Resignation};
pub use self::beliefs::Beliefs;
use self::clock::Timekeeper;
pub(crate) use self::kriegspiel::Kriegspiel;
pub(crate) use self::open::Open;
pub use self::opening::Opening;
pub(crate) use self::opening::read_start;
pub(crate) use self::variants::OpenVariant;
use crate::book::BookSpec;
use crate::{Entrant, Error, Record, Server, Step, Variant};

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
    /// Plays the game, with any external engines from `pool`.
    pub(crate) fn play(&self, pool: &Pool<'_>) -> Result<Record, Error> {
        let record = self.conditions.variant.game_loop().play(self, pool)?;
        Ok(Record { fault: pool.take_fault(), ..record })
    }

    fn is_annotated(&self) -> bool {
        let is_worth_it =
            |entrant: &&Entrant| entrant.external().is_some() || entrant.pace.is_timed();
        self.measures.annotate.unwrap_or_else(|| self.engines.iter().any(is_worth_it))
    }

    fn timekeepers<'p>(&self, pool: &Pool<'p>) -> [Timekeeper<'p>; 2] {
        Color::ALL.map(|side| {
            Timekeeper::new(
                side,
                self.engines[side as usize].pace,
                self.is_annotated() || self.measures.timing,
                pool.stop(),
            )
        })
    }
}

/// What a player says after the stop flag was set may have been cut short, so it must not count.
#[inline]
fn check_stop(pool: &Pool<'_>) -> Result<(), Error> {
    if pool.stop().load(Ordering::Relaxed) { Err(Error::Interrupted) } else { Ok(()) }
}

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

    fn play(&self, fixture: &Fixture<'_>, pool: &Pool<'_>) -> Result<Record, Error>;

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
    fn service(&self, server: Server) -> Option<Service>;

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
