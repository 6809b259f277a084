//! What a text says of a move, in terms that all notations share.

use kriegbench_board::{BitBoard, File, MoveInfo, Piece, Rules, Unit, attacks};

/// A half of the board.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Wing {
    Queen,
    King,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Pattern {
    /// If the move is named as castling, the wings that it may be on.
    pub(super) wings: Option<&'static [Wing]>,
    /// What moves. With `None` it is all that stands on the origin.
    pub(super) unit: Option<Unit>,
    pub(crate) origins: BitBoard,
    pub(super) targets: BitBoard,
    pub(super) promotion: Option<Piece>,
    /// Whether it captures, where the text says so or denies it.
    pub(super) captures: Option<bool>,
    /// The kind of the captured man, and where it may stand.
    pub(super) victim: Option<(Piece, BitBoard)>,
    pub(super) merges: bool,
    /// Whether the moves around it may settle which move is meant. The fields below are hints for that.
    pub(super) is_descriptive: bool,
    pub(super) checks: bool,
    /// The wings on which the mover and the victim began the game.
    pub(super) homes: [Option<Wing>; 2],
}

impl Pattern {
    pub(super) const ANY: Self = Self {
        wings: None,
        unit: None,
        origins: BitBoard::FULL,
        targets: BitBoard::FULL,
        promotion: None,
        captures: None,
        victim: None,
        merges: false,
        is_descriptive: false,
        checks: false,
        homes: [None; 2],
    };

    #[inline]
    pub(super) fn of_castling(symbols: &[u8]) -> Option<Self> {
        if !matches!(symbols.first()?, b'O' | b'o' | b'0' | b'C' | b'c') {
            return None;
        }
        let letters = symbols.iter().filter(|symbol| !b"-()".contains(symbol));
        let letters: arrayvec::ArrayVec<u8, 16> =
            letters.map(u8::to_ascii_lowercase).take(16).collect();
        let wings: &[Wing] = match &letters[..] {
            b"oo" | b"00" | b"castlesk" | b"castleskr" | b"castleskside" => &[Wing::King],
            b"ooo" | b"000" | b"castlesq" | b"castlesqr" | b"castlesqside" => &[Wing::Queen],
            b"castles" => &[Wing::King, Wing::Queen],
            _ => return None,
        };
        Some(Self { wings: Some(wings), is_descriptive: wings.len() > 1, ..Self::ANY })
    }

    /// Visits each legal move that fits, with what it does.
    #[inline]
    pub(super) fn for_each_match<P: Rules>(
        &self,
        position: &P,
        mut visit: impl FnMut(P::Move, &MoveInfo),
    ) {
        let is_king =
            |square| position.unit_on(square).is_some_and(|(_, unit)| unit.piece == Piece::King);
        let may_castle = self.origins.len() == 1 && self.origins.iter().all(is_king);
        position.for_each_move_near(if may_castle { BitBoard::FULL } else { self.targets }, |mv| {
            let info = position.move_info(mv);
            if self.fits_own_men(&info) && self.fits_enemy(&info) {
                visit(mv, &info);
            }
        });
    }

    /// Whether `info` fits, as far as a player who sees no enemy can tell.
    #[inline]
    pub(crate) fn fits_own_men(&self, info: &MoveInfo) -> bool {
        let fits_target = match (info.castling, self.wings) {
            (Some(castling), Some(wings)) => {
                return wings.contains(&if castling.is_short() { Wing::King } else { Wing::Queen });
            }
            (None, Some(_)) => false,
            // From its square, the king goes onto its rook or further than a step.
            (Some(castling), None) => {
                let long_step =
                    info.to.bitboard() - attacks::king(info.from) - info.from.bitboard();
                self.origins.len() == 1
                    && !self.is_descriptive
                    && !self.targets.is_disjoint(long_step | castling.rook.bitboard())
            }
            (None, None) => self.targets.has(info.to),
        };
        fits_target
            && self.origins.has(info.from)
            && self.unit.map_or(!info.splits, |unit| unit == info.unit)
            && self.promotion.is_none_or(|piece| info.promotion == Some(piece))
            && (info.merges || !self.merges)
    }

    #[inline]
    fn fits_enemy(&self, info: &MoveInfo) -> bool {
        let is_victim = |(piece, squares): (Piece, BitBoard)| {
            info.victim.is_some_and(|(square, unit)| unit.piece == piece && squares.has(square))
        };
        self.captures.is_none_or(|captures| captures == info.victim.is_some())
            && self.victim.is_none_or(is_victim)
    }
}

impl Wing {
    pub(super) fn squares(self) -> BitBoard {
        let files = match self {
            Self::Queen => [File::A, File::B, File::C, File::D],
            Self::King => [File::E, File::F, File::G, File::H],
        };
        files.into_iter().fold(BitBoard::EMPTY, |squares, file| squares | file.bitboard())
    }
}
