//! The variants in which both players see the board. One loop plays them all.

mod adjudication;
mod play;
mod replay;
mod tablebases;

use std::marker::PhantomData;

use kriegbench_external::{Dialect, ServedGame};
use kriegbench_notation::Notation;
use kriegbench_notation::pgn::{self, PgnError, Target};
use kriegbench_referee::RuleSet;

pub use self::adjudication::{Adjudication, DrawAdjudication, ResignAdjudication};
pub(super) use self::replay::replay_opening;
pub use self::tablebases::{TablebaseRule, Tablebases, Verdicts, largest_whole_set};
use crate::foreign::{FinalPosition, Judged, Moves, book_plies};
use crate::game_loop::{GameLoop, SettingsForLimits};
use crate::perfect_info_variant::PerfectInfoVariant;
use crate::positions::PlayedOn;
use crate::{Conditions, Error, PlayerFactory, Record, ScheduledGame, Step, Tally, opening};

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
        let start = game.start::<P>()?;
        let moves = game.moves(&start.clone().unwrap_or_else(P::start), None, usize::MAX)?;
        let (book, played) = moves.split_at(book_plies(game).min(moves.len()));
        Ok(Moves {
            start: start.map(|start| start.to_string()),
            opening: opening::join_moves(book),
            attempts: opening::join_moves(played),
        })
    }

    fn judge(&self, conditions: &Conditions, attempts: &str) -> Result<Judged, String> {
        let mut game = opening::play::<P>(conditions, 0)?.game;
        let opening_plies = game.moves().len();
        let mut tallies = [Tally::default(); 2];
        let mut words = attempts.split_whitespace();
        while game.outcome().is_none()
            && let Some(text) = words.next()
        {
            tallies[game.position().side_to_move() as usize].add(Tally::LEGAL_MOVE);
            game.play(opening::next_move(&game, text)?);
        }
        Ok(Judged {
            attempts: opening::join_moves(&game.moves()[opening_plies..]),
            tallies,
            outcome: game.outcome(),
            goes_on: words.next().is_some() || game.moves().len() < conditions.opening.plies(),
            end: FinalPosition::new(game.position(), game.moves().len()),
        })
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
