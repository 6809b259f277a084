//! Men and moves in terms that hold in every variant, for notations and for pictures of a board.

use crate::{Army, Castling, Color, Move, Piece, Square};

/// One man, or the two of a merged piece.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Unit {
    /// The man, or of two the first in the order queen, bishop, knight, rook, pawn.
    pub piece: Piece,
    /// The other man of a merged piece.
    pub partner: Option<Piece>,
}

impl Unit {
    #[inline]
    pub const fn lone(piece: Piece) -> Self {
        Self { piece, partner: None }
    }

    /// Two men, in either order.
    pub fn merged(one: Piece, other: Piece) -> Self {
        /// Each kind's place in the order of [`Unit::piece`].
        const ORDER: [u8; Piece::NUM] = [5, 3, 2, 4, 1, 0];
        if ORDER[one as usize] <= ORDER[other as usize] {
            Self { piece: one, partner: Some(other) }
        } else {
            Self { piece: other, partner: Some(one) }
        }
    }

    /// Its one or two men.
    #[inline]
    pub fn men(self) -> impl Iterator<Item = Piece> {
        std::iter::once(self.piece).chain(self.partner)
    }

    #[inline]
    pub fn has(self, piece: Piece) -> bool {
        self.piece == piece || self.partner == Some(piece)
    }
}

/// What a move does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MoveInfo {
    pub from: Square,
    /// Where it ends. In castling, where the king does.
    pub to: Square,
    pub unit: Unit,
    /// What is captured, and where that stood.
    pub victim: Option<(Square, Unit)>,
    /// What the unit becomes.
    pub promotion: Option<Piece>,
    pub castling: Option<Castling>,
    /// Whether a man leaves its partner behind.
    pub splits: bool,
    /// Whether a man joins another.
    pub merges: bool,
}

impl MoveInfo {
    /// What `mv` does to the mover's own `army`, with nothing known of a capture.
    #[inline(always)]
    pub fn of(army: &Army, mv: Move) -> Self {
        let castling = army.castling(mv);
        Self {
            from: mv.from,
            to: castling.map_or(mv.to, Castling::king_target),
            unit: Unit::lone(army.piece_on(mv.from).unwrap_or(Piece::Pawn)),
            victim: None,
            promotion: mv.promotion,
            castling,
            splits: false,
            merges: false,
        }
    }

    #[inline]
    pub(crate) fn with_victim(self, enemy: &Army, victim: Option<Square>) -> Self {
        Self {
            victim: victim.and_then(|square| Some((square, Unit::lone(enemy.piece_on(square)?)))),
            ..self
        }
    }
}

/// The square of the man that `mv`, made by `us`, would capture.
#[inline]
pub(crate) fn victim(
    armies: &[Army; Color::NUM],
    us: Color,
    en_passant: Option<Square>,
    mv: Move,
) -> Option<Square> {
    if en_passant == Some(mv.to) && armies[us as usize].of(Piece::Pawn).has(mv.from) {
        return Some(Square::new(mv.to.file(), mv.from.rank()));
    }
    if armies[!us as usize].men().has(mv.to) { Some(mv.to) } else { None }
}
