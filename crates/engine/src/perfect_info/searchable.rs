//! What the search needs from a variant.

use kriegbench_board::{MoveInfo, Piece, Rules, Square, Unit};

/// For move ordering and static exchange evaluation. The baseline `recapture` picks its least
/// valuable man by these, so their order must never change.
const PIECE_VALUE: [i32; Piece::NUM] = [100, 320, 330, 500, 950, 10_000];

pub(super) fn piece_value(piece: Option<Piece>) -> i32 {
    piece.map_or(0, |piece| PIECE_VALUE[piece as usize])
}

/// What the search needs from a variant besides its rules. Values are in centipawns.
pub trait Searchable: Rules {
    /// How good the position is for the side to move, with nothing searched.
    fn evaluate(&self) -> i32;

    /// Visits the legal moves of the quiescence search: captures, and promotions to a queen. They
    /// are "winning" in that they take or make material, whatever the reply.
    fn for_each_winning_move(&self, mut visit: impl FnMut(Self::Move)) {
        self.for_each_move(|mv| {
            let MoveInfo { victim, promotion, .. } = self.move_info(mv);
            if promotion.map_or(victim.is_some(), |piece| piece == Piece::Queen) {
                visit(mv);
            }
        });
    }

    fn facts(&self, mv: Self::Move) -> MoveFacts {
        let MoveInfo { from, to, unit, victim, promotion, .. } = self.move_info(mv);
        let value = |unit: Unit| unit.men().map(|piece| piece_value(Some(piece))).sum::<i32>();
        MoveFacts {
            from,
            to,
            is_pawn_move: unit.piece == Piece::Pawn,
            mover: value(unit),
            victim: victim.map_or(0, |(_, unit)| value(unit)),
            promotion: (piece_value(promotion) - value(unit)).max(0),
        }
    }

    /// Static exchange evaluation: the material that a legal move wins or loses once the captures
    /// on its square are over.
    fn see(&self, mv: Self::Move) -> i32;

    /// The position after a null move. `None` where zugzwang is likely.
    fn after_null_move(&self) -> Option<Self> {
        None
    }
}

/// What a move does, in terms that hold in every variant.
#[derive(Clone, Copy, Debug)]
pub struct MoveFacts {
    pub from: Square,
    pub to: Square,
    pub is_pawn_move: bool,
    /// The value of the man that makes it.
    pub mover: i32,
    /// The value of what it captures, or 0.
    pub victim: i32,
    /// The value that it gains by promoting, or 0.
    pub promotion: i32,
}
