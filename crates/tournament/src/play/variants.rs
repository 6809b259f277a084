//! What each open variant needs in a tournament, besides its rules and its evaluation.

use kriegbench_board::{Chess960, Color, Position};
use kriegbench_engine::{Dice, Searchable};
use kriegbench_external::Dialect;
use kriegbench_notation::san;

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

    /// Whether `side` has only its king, and so cannot win on time.
    fn is_bare(&self, side: Color) -> bool;

    /// A legal move as people write it.
    fn notate(&self, mv: Self::Move) -> String;
}

impl OpenVariant for Position {
    const DIALECT: Dialect = Dialect::Chess;

    fn flaw_as_start(&self) -> Option<&'static str> {
        let flaw = "castling rights need the king on the e-file and the rook in its corner, except in chess960";
        (!self.has_orthodox_castling()).then_some(flaw)
    }

    fn is_bare(&self, side: Color) -> bool {
        self.army(side).men().len() == 1
    }

    fn notate(&self, mv: Self::Move) -> String {
        san::write(self, mv)
    }
}

impl OpenVariant for Chess960 {
    const DIALECT: Dialect = Dialect::Chess960;

    fn drawn_start(dice: &mut Dice) -> Option<Self> {
        Some(Self::numbered(dice.index(Self::STARTS as usize) as u32))
    }

    fn is_bare(&self, side: Color) -> bool {
        self.0.is_bare(side)
    }

    fn notate(&self, mv: Self::Move) -> String {
        self.0.notate(mv)
    }
}
