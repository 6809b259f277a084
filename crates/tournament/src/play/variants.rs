//! What each open variant needs in a tournament, besides its rules and its evaluation.

use kriegbench_board::{Chess960, Chessplus, Midnight, Position};
use kriegbench_engine::{Dice, Searchable};
use kriegbench_external::Dialect;

pub(crate) trait OpenVariant: Searchable + 'static {
    /// What an external engine is told that it plays.
    const DIALECT: Dialect;

    /// The start of a game that is given none, if the variant draws it by lot.
    fn drawn_start(_dice: &mut Dice) -> Option<Self> {
        None
    }

    /// Why games cannot start from this well-formed position.
    fn flaw_as_start(&self) -> Option<&'static str> {
        None
    }
}

impl OpenVariant for Position {
    const DIALECT: Dialect = Dialect::Chess;

    fn flaw_as_start(&self) -> Option<&'static str> {
        let flaw = "castling rights need the king on the e-file and the rook in its corner, except in chess960";
        (!self.has_orthodox_castling()).then_some(flaw)
    }
}

impl OpenVariant for Chess960 {
    const DIALECT: Dialect = Dialect::Chess960;

    fn drawn_start(dice: &mut Dice) -> Option<Self> {
        Some(Self::numbered(dice.index(Self::STARTS as usize) as u32))
    }
}

impl OpenVariant for Chessplus {
    const DIALECT: Dialect = Dialect::Named("chessplus");
}

impl OpenVariant for Midnight {
    const DIALECT: Dialect = Dialect::Named("midnight");
}
