//! A particle, which is one sampled position, and two sets of bitboards that go with it.

use kriegbench_board::{Army, BitBoard, Color, Piece, Position, Square, attacks};

const FILES_A_B_E_F: BitBoard = BitBoard(0x3333_3333_3333_3333);

/// A guess at the enemy's army. With the engine's own men it makes a whole position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Particle {
    pub(super) army: Army,
    /// The square that an enemy pawn has just passed in a double step.
    pub(super) en_passant_square: Option<Square>,
    /// Where the enemy's last move ended.
    pub(super) last_moved: Option<Square>,
    pub(super) style: Style,
}

/// How the enemy spends its quiet moves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Style {
    /// It has made none yet, or the filter does not infer styles.
    Unknown,
    Active,
    Waiting,
}

impl Particle {
    pub(super) fn new(army: Army) -> Self {
        Self { army, en_passant_square: None, last_moved: None, style: Style::Unknown }
    }

    /// Puts the man on `from` somewhere else, perhaps as another kind, with no move being made.
    #[inline(always)]
    pub(super) fn relocate(&mut self, from: Square, piece: Piece, to: Square) {
        self.army.remove(from);
        self.army.put(piece, to);
    }

    /// The square on which we can take en passant, if repairs have left that possible.
    #[inline(always)]
    pub(super) fn en_passant(&self) -> Option<Square> {
        self.en_passant_square.filter(|&passed| {
            let must_be_empty =
                attacks::forward(passed.bitboard(), Color::White) | passed.bitboard();
            let pawn = attacks::forward(passed.bitboard(), Color::Black);
            pawn.is_subset(self.army.of(Piece::Pawn)) && must_be_empty.is_disjoint(self.army.men())
        })
    }

    /// The whole position on our turn, for the full move generator.
    #[inline(always)]
    pub(super) fn position(&self, own: &Army) -> Option<Position> {
        Position::new([*own, self.army], Color::White, self.en_passant()).ok()
    }
}

/// A set of squares for each kind of man.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct PieceSquares {
    by_piece: [BitBoard; Piece::NUM],
}

impl PieceSquares {
    #[inline(always)]
    pub(super) fn new(by_piece: [BitBoard; Piece::NUM]) -> Self {
        Self { by_piece }
    }

    /// The same squares for every kind.
    #[inline(always)]
    pub(super) fn for_all(squares: BitBoard) -> Self {
        Self::new([squares; Piece::NUM])
    }

    #[inline(always)]
    pub(super) fn for_kinds(kinds: &[Piece], squares: BitBoard) -> Self {
        Self::new(
            Piece::ALL.map(|piece| if kinds.contains(&piece) { squares } else { BitBoard::EMPTY }),
        )
    }

    /// The squares from which each kind of enemy man would attack `target`.
    #[inline(always)]
    pub(super) fn attacking(target: Square, blockers: BitBoard) -> Self {
        let diagonal = attacks::bishop(target, blockers);
        let orthogonal = attacks::rook(target, blockers);
        let pawn = attacks::pawn(target, Color::White);
        Self::new([
            pawn,
            attacks::knight(target),
            diagonal,
            orthogonal,
            diagonal | orthogonal,
            attacks::king(target),
        ])
    }

    #[inline(always)]
    pub(super) fn of(&self, piece: Piece) -> BitBoard {
        self.by_piece[piece as usize]
    }

    #[inline(always)]
    pub(super) fn set(&mut self, piece: Piece, squares: BitBoard) {
        self.by_piece[piece as usize] = squares;
    }

    #[inline(always)]
    pub(super) fn is_empty(&self) -> bool {
        self.by_piece.iter().all(|squares| squares.is_empty())
    }

    #[inline(always)]
    pub(super) fn and(self, other: Self) -> Self {
        Self::new(std::array::from_fn(|kind| self.by_piece[kind] & other.by_piece[kind]))
    }

    #[inline(always)]
    pub(super) fn or(self, other: Self) -> Self {
        Self::new(std::array::from_fn(|kind| self.by_piece[kind] | other.by_piece[kind]))
    }

    #[inline(always)]
    pub(super) fn within(self, squares: BitBoard) -> Self {
        self.and(Self::for_all(squares))
    }

    /// The men of `army` that stand on a square of their kind.
    #[inline(always)]
    pub(super) fn men_of(&self, army: &Army) -> BitBoard {
        Piece::ALL
            .iter()
            .fold(BitBoard::EMPTY, |men, &piece| men | (army.of(piece) & self.of(piece)))
    }
}

/// The squares that our men attack, once and twice, with no enemy man in the way.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Control {
    pub(super) once: BitBoard,
    pub(super) twice: BitBoard,
}

impl Control {
    #[inline(always)]
    pub(super) fn of(own: &Army) -> Self {
        let pawns = own.of(Piece::Pawn);
        let mut control = Self::default();
        // Two pawns that attack one square stand two files apart, so one is in each of these sets.
        control.add(attacks::of_pawns(pawns & FILES_A_B_E_F, Color::White));
        control.add(attacks::of_pawns(pawns & !FILES_A_B_E_F, Color::White));
        control.add(attacks::king(own.king()));
        for from in own.of(Piece::Knight) {
            control.add(attacks::knight(from));
        }
        for from in own.diagonal_sliders() {
            control.add(attacks::bishop(from, own.men()));
        }
        for from in own.orthogonal_sliders() {
            control.add(attacks::rook(from, own.men()));
        }
        control
    }

    #[inline(always)]
    fn add(&mut self, squares: BitBoard) {
        self.twice |= self.once & squares;
        self.once |= squares;
    }
}
