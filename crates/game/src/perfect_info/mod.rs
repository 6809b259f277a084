//! The variants in which both players see the board. One loop plays them all.

mod adjudication;
mod foreign;
mod play;
mod replay;
mod tablebases;

use std::marker::PhantomData;

use kriegbench_external::{Dialect, ServedGame};
use kriegbench_notation::Notation;
use kriegbench_notation::pgn::{
    PgnError, Target, {self},
};
use kriegbench_referee::RuleSet;

pub use self::adjudication::{Adjudication, DrawAdjudication, ResignAdjudication};
pub(super) use self::replay::replay_opening;
pub use self::tablebases::{TablebaseRule, Tablebases, Verdicts, largest_whole_set};
use crate::foreign::{Judged, Moves};
use crate::game_loop::{GameLoop, SettingsForLimits};
use crate::perfect_info_variant::PerfectInfoVariant;
use crate::positions::PlayedOn;
use crate::{Conditions, Error, PlayerFactory, Record, ScheduledGame, Step};

/// The loop for the variant whose positions are `P`.
pub(super) struct PerfectInfoLoop<P>(PhantomData<fn() -> P>);

impl<P> PerfectInfoLoop<P> {
    pub(super) const INSTANCE: Self = Self(PhantomData);
}

impl<P: PerfectInfoVariant> PlayedOn for PerfectInfoLoop<P> {
    type Position = P;
}

impl<P: PerfectInfoVariant> GameLoop for PerfectInfoLoop<P> {
    fn dialect(&self) -> Dialect {
        P::DIALECT
    }

    fn play(
        &self,
        scheduled: &ScheduledGame<'_>,
        factory: &PlayerFactory<'_>,
    ) -> Result<Record, Error> {
        play::play::<P>(scheduled, factory)
    }

    fn steps(
        &self,
        conditions: &Conditions,
        record: &Record,
        notation: Notation,
    ) -> Result<Vec<Step>, String> {
        replay::steps::<P>(conditions, record, notation)
    }

    fn read_moves(&self, game: &pgn::Game, _rules: RuleSet) -> Result<Moves, PgnError> {
        foreign::read_moves::<P>(game)
    }

    fn judge(&self, conditions: &Conditions, attempts: &str) -> Result<Judged, String> {
        foreign::judge::<P>(conditions, attempts)
    }

    fn legal_move<'a>(&self, attempt: &'a str) -> Option<&'a str> {
        Some(attempt)
    }

    fn rewrite(
        &self,
        game: &pgn::Game,
        from: Option<Notation>,
        to: Target,
        variant_tag: Option<&str>,
        text: &mut String,
    ) -> Result<(), PgnError> {
        game.rewrite::<P>(from, to, variant_tag, text)
    }

    fn served_game(&self, settings: SettingsForLimits) -> Option<ServedGame> {
        Some(ServedGame::new::<P>(move |seed, limits| settings(limits).open_player(seed)))
    }
}
