//! The player of open games: one search for every variant, and an evaluation for each.

mod budget;
mod chessplus;
mod evaluation;
mod midnight;
mod ordering;
mod orthodox;
mod search;
mod table;

use kriegbench_board::{Deed, Piece, Rules, Square, Unit};

pub(crate) use self::search::AlphaBeta;

/// What the search needs from a variant besides its rules. Values are in centipawns.
pub trait Searchable: Rules {
    /// How good the position is for the side to move, with nothing searched.
    fn evaluate(&self) -> i32;

    /// Visits the legal moves that win material: captures and promotions.
    fn for_each_winning_move(&self, mut visit: impl FnMut(Self::Move)) {
        self.for_each_move(|mv| {
            let Deed { victim, promotion, .. } = self.deed(mv);
            if promotion.map_or(victim.is_some(), |piece| piece == Piece::Queen) {
                visit(mv);
            }
        });
    }

    /// What a legal move does.
    fn facts(&self, mv: Self::Move) -> MoveFacts {
        let Deed { from, to, unit, victim, promotion, .. } = self.deed(mv);
        let worth = |unit: Unit| unit.men().map(|piece| orthodox::worth(Some(piece))).sum::<i32>();
        MoveFacts {
            from,
            to,
            is_pawn_move: unit.piece == Piece::Pawn,
            mover: worth(unit),
            victim: victim.map_or(0, |victim| worth(victim.1)),
            promotion: (orthodox::worth(promotion) - worth(unit)).max(0),
        }
    }

    /// The material that a legal move wins or loses once the exchange on its square is over.
    fn exchange(&self, mv: Self::Move) -> i32;

    /// The position if the side to move could pass. `None` where having to move may be a burden.
    fn after_null_move(&self) -> Option<Self> {
        None
    }
}

/// What a move does, in terms that hold in every variant.
#[derive(Clone, Copy, Debug)]
pub struct MoveFacts {
    /// Where it starts.
    pub from: Square,
    /// Where it ends.
    pub to: Square,
    /// Whether a pawn makes it.
    pub is_pawn_move: bool,
    /// The worth of the man that makes it.
    pub mover: i32,
    /// The worth of what it captures, or 0.
    pub victim: i32,
    /// The worth that it gains by promoting, or 0.
    pub promotion: i32,
}
