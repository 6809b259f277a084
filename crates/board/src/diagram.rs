//! Men on a board, before any variant's rules are applied to them.

use crate::{Army, BitBoard, Color, Piece, Rank, Square, Unit, attacks};

/// All that a FEN says.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Diagram {
    /// The lone men and the first men of merged pieces, with the castling rights.
    pub(crate) armies: [Army; Color::NUM],
    /// The second men of merged pieces.
    pub(crate) partners: [Army; Color::NUM],
    pub(crate) side_to_move: Color,
    pub(crate) en_passant: Option<Square>,
    pub(crate) reversible_plies: u32,
    pub(crate) move_number: u32,
}

/// Why men cannot stand as they were given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ImpossiblePosition {
    #[error("{0:?} has {1} kings and needs exactly one")]
    Kings(Color, u32),
    #[error("{0:?} has more than 16 men or more than 8 pawns")]
    TooManyMen(Color),
    #[error("two men stand on {0}")]
    SharedSquare(Square),
    #[error("a pawn cannot stand on {0}")]
    PawnOnEdge(Square),
    /// The king of the side that has just moved could be taken.
    #[error("{0:?} is in check but not on turn")]
    CheckOffTurn(Color),
    /// The en passant square is not behind a pawn that can have just made a double step.
    #[error("no pawn can have just passed the en passant square {0}")]
    EnPassant(Square),
    /// In Midnight, both sides have already lost.
    #[error("both sides have only a king")]
    BothAnnihilated,
}

impl Diagram {
    pub(crate) const EMPTY: Self = Self {
        armies: [Army::EMPTY; 2],
        partners: [Army::EMPTY; 2],
        side_to_move: Color::White,
        en_passant: None,
        reversible_plies: 0,
        move_number: 1,
    };

    #[inline]
    pub(crate) fn occupied(&self) -> BitBoard {
        self.armies[0].men() | self.armies[1].men()
    }

    /// The squares on which `color` has such a man, merged or not.
    #[inline]
    pub(crate) fn of(&self, color: Color, piece: Piece) -> BitBoard {
        self.armies[color as usize].of(piece) | self.partners[color as usize].of(piece)
    }

    #[inline]
    pub(crate) fn unit_of(&self, color: Color, square: Square) -> Option<Unit> {
        let piece = self.armies[color as usize].piece_on(square)?;
        Some(Unit { piece, partner: self.partners[color as usize].piece_on(square) })
    }

    pub(crate) fn unit_on(&self, square: Square) -> Option<(Color, Unit)> {
        Color::ALL.into_iter().find_map(|color| Some((color, self.unit_of(color, square)?)))
    }

    #[inline]
    pub(crate) fn put(&mut self, color: Color, unit: Unit, square: Square) {
        self.armies[color as usize].put(unit.piece, square);
        if let Some(partner) = unit.partner {
            self.partners[color as usize].put(partner, square);
        }
    }

    #[inline]
    pub(crate) fn clear(&mut self, color: Color, square: Square) {
        self.armies[color as usize].remove(square);
        self.partners[color as usize].remove(square);
    }

    /// Gives the turn to the other side.
    #[inline]
    pub(crate) fn end_turn(&mut self, is_reversible: bool) {
        self.reversible_plies =
            if is_reversible { self.reversible_plies.saturating_add(1) } else { 0 };
        self.move_number =
            self.move_number.saturating_add(u32::from(self.side_to_move == Color::Black));
        self.side_to_move = !self.side_to_move;
        self.en_passant = None;
    }

    /// Checks what every variant demands. Where men can merge, a partner may have carried a pawn
    /// to its first rank.
    pub(crate) fn validate(&self, merges: bool) -> Result<(), ImpossiblePosition> {
        self.validate_kings()?;
        for color in Color::ALL {
            let count = |squares: fn(&Army) -> BitBoard| {
                squares(&self.armies[color as usize]).len()
                    + squares(&self.partners[color as usize]).len()
            };
            if count(Army::men) > 16 || count(|army| army.of(Piece::Pawn)) > 8 {
                return Err(ImpossiblePosition::TooManyMen(color));
            }
            let home =
                if merges { BitBoard::EMPTY } else { Rank::First.relative_to(color).bitboard() };
            let barred = home | Rank::Eighth.relative_to(color).bitboard();
            if let Some(square) = (self.of(color, Piece::Pawn) & barred).next_square() {
                return Err(ImpossiblePosition::PawnOnEdge(square));
            }
        }
        if let Some(square) = (self.armies[0].men() & self.armies[1].men()).next_square() {
            return Err(ImpossiblePosition::SharedSquare(square));
        }
        let Some(square) = self.en_passant else { return Ok(()) };
        let us = self.side_to_move;
        let passed = square.bitboard();
        let mut vacated = attacks::forward(passed, us);
        if merges {
            // A pawn that split off has left its partner on the square that it came from.
            vacated -= self.armies[!us as usize].men();
        }
        let is_possible = square.rank() == Rank::Sixth.relative_to(us)
            && attacks::forward(passed, !us).is_subset(self.armies[!us as usize].of(Piece::Pawn))
            && (passed | vacated).is_disjoint(self.occupied());
        if is_possible { Ok(()) } else { Err(ImpossiblePosition::EnPassant(square)) }
    }

    pub(crate) fn validate_kings(&self) -> Result<(), ImpossiblePosition> {
        for color in Color::ALL {
            let kings = self.of(color, Piece::King).len();
            if kings != 1 {
                return Err(ImpossiblePosition::Kings(color, kings));
            }
        }
        Ok(())
    }
}

/// A hash of all that tells positions apart for the repetition rule.
#[inline]
pub(crate) fn key(
    [white, black]: &[Army; 2],
    side_to_move: Color,
    en_passant: Option<Square>,
) -> u64 {
    // Castling rooks stand on the outer ranks, so the three parts of `state` never overlap.
    let BitBoard(rights) = white.castling_rooks() | black.castling_rooks();
    let en_passant = en_passant.map_or(0, |square| square as u64);
    let state = rights | en_passant << 16 | (side_to_move as u64) << 8;
    let BitBoard(white_men) = white.men();
    let mut key = mix(mix(0, state), white_men);
    for piece in Piece::ALL {
        let BitBoard(squares) = white.of(piece) | black.of(piece);
        key = mix(key, squares);
    }
    key
}

/// Folds both halves of a wide product, so that each bit of `word` reaches each bit of the key.
#[inline]
pub(crate) fn mix(key: u64, word: u64) -> u64 {
    let product = u128::from(key ^ word ^ 0x243f_6a88_85a3_08d3) * 0x9e37_79b9_7f4a_7c15;
    product as u64 ^ (product >> 64) as u64
}
