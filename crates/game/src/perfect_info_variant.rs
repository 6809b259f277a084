//! What each perfect-information variant needs in a tournament, besides its rules and its evaluation.

use kriegbench_board::{Army, BitBoard, Color, Position};
use kriegbench_engine::{Rng, Searchable};
use kriegbench_external::Dialect;

pub trait PerfectInfoVariant: Searchable + 'static {
    /// What an external engine is told that it plays.
    const DIALECT: Dialect;

    /// Picks the start of a game that is given none, if the variant starts at random.
    const RANDOM_START: Option<fn(&mut Rng) -> Self> = None;

    /// One man for each square that `side` holds.
    fn men_of(&self, side: Color) -> &Army;

    /// The squares from which the side to move is checked.
    fn checking_men(&self) -> BitBoard;

    /// Whether the side to move can capture en passant.
    fn allows_en_passant(&self) -> bool;

    /// The position, if the variant moves and ends as chess does, so that tablebases hold for it.
    fn as_chess(&self) -> Option<&Position> {
        None
    }

    /// Checks that games can start from this well-formed position. The error is the reason.
    fn check_as_start(&self) -> Result<(), &'static str> {
        Ok(())
    }
}
