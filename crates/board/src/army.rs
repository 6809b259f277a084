//! One side's men.

use crate::{BitBoard, Castling, Color, Move, Piece, Rank, Square, attacks};

/// One side's men and castling rights: half of a position, and all that a Kriegspiel player sees.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Army {
    by_piece: [BitBoard; Piece::NUM],
    men: BitBoard,
    castling_rooks: BitBoard,
}

impl Army {
    pub(crate) const EMPTY: Self = Self {
        by_piece: [BitBoard::EMPTY; Piece::NUM],
        men: BitBoard::EMPTY,
        castling_rooks: BitBoard::EMPTY,
    };

    /// With no castling rights.
    pub(crate) fn of_men(by_piece: [BitBoard; Piece::NUM]) -> Self {
        let men = by_piece.iter().fold(BitBoard::EMPTY, |men, &squares| men | squares);
        Self { by_piece, men, ..Self::EMPTY }
    }

    /// The squares of all the men.
    #[inline]
    pub fn men(&self) -> BitBoard {
        self.men
    }

    /// The squares of the men of one kind.
    #[inline]
    pub fn of(&self, piece: Piece) -> BitBoard {
        self.by_piece[piece as usize]
    }

    /// The king's square.
    ///
    /// # Panics
    /// If the army has no king. Both armies of a [`Position`](crate::Position) have one.
    #[inline]
    pub fn king(&self) -> Square {
        self.of(Piece::King).next_square().expect("an army has a king")
    }

    /// The rooks and queens.
    #[inline]
    pub fn orthogonal_sliders(&self) -> BitBoard {
        self.of(Piece::Rook) | self.of(Piece::Queen)
    }

    /// The bishops and queens.
    #[inline]
    pub fn diagonal_sliders(&self) -> BitBoard {
        self.of(Piece::Bishop) | self.of(Piece::Queen)
    }

    /// The rooks that still have the right to castle.
    #[inline]
    pub fn castling_rooks(&self) -> BitBoard {
        self.castling_rooks
    }

    #[inline]
    pub fn piece_on(&self, square: Square) -> Option<Piece> {
        if !self.men.has(square) {
            return None;
        }
        // The three bits of the kind's index, in place of a search, which would be mispredicted.
        let [_, knights, bishops, rooks, queens, kings] = self.by_piece;
        let ones = usize::from((knights | rooks | kings).has(square));
        let twos = usize::from((bishops | rooks).has(square));
        let fours = usize::from((queens | kings).has(square));
        Piece::try_index(ones + 2 * twos + 4 * fours)
    }

    /// Puts a man on a square where the army has none.
    #[inline]
    pub fn put(&mut self, piece: Piece, square: Square) {
        debug_assert!(!self.men.has(square), "{square} is taken");
        self.by_piece[piece as usize] |= square.bitboard();
        self.men |= square.bitboard();
    }

    /// Takes the man on `square`, if there is one, off the board, with the rights that rest on it.
    #[inline]
    pub fn remove(&mut self, square: Square) {
        if self.of(Piece::King).has(square) {
            self.castling_rooks = BitBoard::EMPTY;
        }
        for squares in &mut self.by_piece {
            *squares -= square.bitboard();
        }
        self.men -= square.bitboard();
        self.castling_rooks -= square.bitboard();
    }

    /// The army as it looks with the ranks turned upside down.
    #[must_use]
    pub fn mirrored(&self) -> Self {
        Self {
            by_piece: self.by_piece.map(BitBoard::flip_ranks),
            men: self.men.flip_ranks(),
            castling_rooks: self.castling_rooks.flip_ranks(),
        }
    }

    pub(crate) fn allow_castling(&mut self, rook: Square) {
        self.castling_rooks |= rook.bitboard();
    }

    /// The castlings to which the army has a right and which none of its own men obstructs.
    #[inline]
    pub fn castlings(&self) -> impl Iterator<Item = Castling> {
        self.castling_rooks
            .iter()
            .map(|rook| Castling { king: self.king(), rook })
            .filter(|castling| castling.must_be_empty().is_disjoint(self.men))
    }

    /// The castling that `mv` stands for: the king goes two files, or onto its rook.
    #[inline]
    pub fn castling(&self, mv: Move) -> Option<Castling> {
        if self.castling_rooks.is_empty() || !self.of(Piece::King).has(mv.from) {
            return None;
        }
        self.castling_by_king(mv)
    }

    /// Out of line, so that the common moves do not pay for its registers.
    #[inline(never)]
    fn castling_by_king(&self, mv: Move) -> Option<Castling> {
        let is_long_step = !attacks::king(mv.from).has(mv.to);
        self.castlings().find(|castling| {
            castling.rook == mv.to || (is_long_step && castling.king_target() == mv.to)
        })
    }

    /// Visits the moves that the men of `color` could make if nothing threatened them. `blockers`
    /// are the men of both sides, and pawns may capture on `pawn_targets`.
    pub fn for_each_move(
        &self,
        color: Color,
        blockers: BitBoard,
        pawn_targets: BitBoard,
        mut visit: impl FnMut(Move),
    ) {
        for piece in Piece::ALL {
            for from in self.of(piece) {
                let targets = match piece {
                    Piece::Pawn => {
                        attacks::pawn_pushes(from, color, blockers)
                            | (attacks::pawn(from, color) & pawn_targets)
                    }
                    _ => attacks::of(piece, color, from, blockers),
                };
                for to in targets - self.men {
                    for &promotion in promotions(piece, color, to) {
                        visit(Move { from, to, promotion });
                    }
                }
            }
        }
        for castling in self.castlings() {
            if castling.must_be_empty().is_disjoint(blockers) {
                visit(castling.to_move());
            }
        }
    }

    /// Makes the army's part of a move that it can make. Removing a victim is the caller's part.
    #[inline(always)]
    pub fn play(&mut self, mv: Move) {
        if let Some(castling) = self.castling(mv) {
            self.remove(castling.king);
            self.remove(castling.rook);
            self.put(Piece::King, castling.king_target());
            self.put(Piece::Rook, castling.rook_target());
        } else if let Some(piece) = self.piece_on(mv.from) {
            let origin = mv.from.bitboard();
            self.by_piece[piece as usize] -= origin;
            self.men -= origin;
            self.castling_rooks -= if piece == Piece::King { BitBoard::FULL } else { origin };
            self.put(mv.promotion.unwrap_or(piece), mv.to);
        }
    }

    /// The men of this army, whose colour is `color`, that attack `target`.
    #[inline(always)]
    pub fn attackers(&self, color: Color, target: Square, blockers: BitBoard) -> BitBoard {
        (attacks::pawn(target, !color) & self.of(Piece::Pawn))
            | (attacks::knight(target) & self.of(Piece::Knight))
            | (attacks::king(target) & self.of(Piece::King))
            | (attacks::compact_rook(target, blockers) & self.orthogonal_sliders())
            | (attacks::bishop(target, blockers) & self.diagonal_sliders())
    }

    /// The blockers that each stand alone between one of this army's sliders and `target`.
    #[inline]
    pub fn slider_blockers(&self, target: Square, blockers: BitBoard) -> BitBoard {
        let sliders = (attacks::orthogonals(target) & self.orthogonal_sliders())
            | (attacks::diagonals(target) & self.diagonal_sliders());
        let mut lone_blockers = BitBoard::EMPTY;
        for slider in sliders {
            let between = attacks::between(slider, target) & blockers;
            if is_single(between) {
                lone_blockers |= between;
            }
        }
        lone_blockers
    }
}

/// Whether there is exactly one square. It is faster than counting them.
#[inline]
pub(crate) fn is_single(BitBoard(bits): BitBoard) -> bool {
    bits.is_power_of_two()
}

/// What a lone man may become on reaching `to`.
#[inline]
pub(crate) fn promotions(piece: Piece, color: Color, to: Square) -> &'static [Option<Piece>] {
    if piece == Piece::Pawn && to.rank() == Rank::Eighth.relative_to(color) {
        &[Some(Piece::Queen), Some(Piece::Rook), Some(Piece::Bishop), Some(Piece::Knight)]
    } else {
        &[None]
    }
}
