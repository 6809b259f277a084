//! A position of orthodox chess.

use std::fmt;
use std::hint::select_unpredictable;
use std::str::FromStr;

use crate::diagram::{self, Diagram};
use crate::{
    Army, BitBoard, Castling, Color, Ending, FenError, ImpossiblePosition, Move, MoveInfo, Outcome,
    Piece, Rank, Rules, Square, Unit, attacks, fen, move_info, parse_uci,
};

/// A position of orthodox chess. Its text form is FEN.
///
/// ```
/// use kriegbench_board::{Position, Rules};
///
/// let mut position: Position = "4k3/8/8/8/8/8/8/4K2R w K -".parse()?;
/// position.play(position.find_move("e1g1").expect("castling is legal"));
/// assert_eq!(position.to_string(), "4k3/8/8/8/8/8/8/5RK1 b - - 1 1");
/// # Ok::<(), kriegbench_board::FenError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    armies: [Army; Color::NUM],
    side_to_move: Color,
    /// Set only where the capture is legal, so that equal positions compare equal.
    en_passant: Option<Square>,
    reversible_plies: u32,
    move_number: u32,
}

impl Position {
    /// The position with these armies, White's first, at move 1.
    pub fn new(
        armies: [Army; Color::NUM],
        side_to_move: Color,
        en_passant: Option<Square>,
    ) -> Result<Self, ImpossiblePosition> {
        Self::from_diagram(&Diagram { armies, side_to_move, en_passant, ..Diagram::EMPTY })
    }

    fn from_diagram(diagram: &Diagram) -> Result<Self, ImpossiblePosition> {
        diagram.validate(false)?;
        let Diagram { armies, side_to_move, en_passant, reversible_plies, move_number, .. } =
            *diagram;
        let mut position = Self { armies, side_to_move, en_passant, reversible_plies, move_number };
        let ours = position.army(side_to_move);
        let theirs = position.army(!side_to_move);
        if !ours.attackers(side_to_move, theirs.king(), position.occupied()).is_empty() {
            return Err(ImpossiblePosition::CheckOffTurn(!side_to_move));
        }
        position.drop_illegal_en_passant();
        Ok(position)
    }

    pub(crate) fn diagram(&self) -> Diagram {
        let Self { armies, side_to_move, en_passant, reversible_plies, move_number } = *self;
        Diagram {
            armies,
            side_to_move,
            en_passant,
            reversible_plies,
            move_number,
            ..Diagram::EMPTY
        }
    }

    #[inline]
    pub fn army(&self, color: Color) -> &Army {
        &self.armies[color as usize]
    }

    /// The squares of all the men.
    #[inline]
    pub fn occupied(&self) -> BitBoard {
        self.armies[0].men() | self.armies[1].men()
    }

    pub fn man_on(&self, square: Square) -> Option<(Color, Piece)> {
        Color::ALL.into_iter().find_map(|color| Some((color, self.army(color).piece_on(square)?)))
    }

    /// The square onto which a pawn can legally capture en passant.
    #[inline]
    pub fn en_passant(&self) -> Option<Square> {
        self.en_passant
    }

    /// The men that check the side to move.
    #[inline(always)]
    pub fn checkers(&self) -> BitBoard {
        let us = self.side_to_move;
        self.army(!us).attackers(!us, self.army(us).king(), self.occupied())
    }

    /// The square of the man that `mv` would capture.
    #[inline]
    pub fn victim(&self, mv: Move) -> Option<Square> {
        move_info::victim(&self.armies, self.side_to_move, self.en_passant, mv)
    }

    /// Whether every castling right has its king and its rook on their orthodox squares.
    pub fn has_orthodox_castling(&self) -> bool {
        self.armies.iter().all(|army| {
            army.castling_rooks()
                .iter()
                .all(|rook| Castling { king: army.king(), rook }.is_orthodox())
        })
    }

    /// Whether neither side can mate: bare kings, one knight, or only bishops of one colour.
    #[inline]
    pub fn has_insufficient_material(&self) -> bool {
        let both = |piece| self.armies[0].of(piece) | self.armies[1].of(piece);
        if !(both(Piece::Pawn) | both(Piece::Rook) | both(Piece::Queen)).is_empty() {
            return false;
        }
        let men = self.occupied() - both(Piece::King);
        if men == both(Piece::Bishop) {
            men.is_subset(BitBoard::DARK_SQUARES) || men.is_subset(BitBoard::LIGHT_SQUARES)
        } else {
            men == both(Piece::Knight) && men.len() == 1
        }
    }

    /// The same game with the colours exchanged and the ranks turned upside down.
    #[must_use]
    pub fn mirrored(&self) -> Self {
        Self {
            armies: [self.armies[1].mirrored(), self.armies[0].mirrored()],
            side_to_move: !self.side_to_move,
            en_passant: self.en_passant.map(Square::flip_rank),
            ..*self
        }
    }

    /// The same men with the other side to move, for a search's null move. `None` in check.
    pub fn null_move(&self) -> Option<Self> {
        if self.is_in_check() {
            return None;
        }
        Some(Self {
            side_to_move: !self.side_to_move,
            en_passant: None,
            reversible_plies: 0,
            ..*self
        })
    }

    #[inline]
    fn drop_illegal_en_passant(&mut self) {
        if self.en_passant_capturers().is_empty() {
            self.en_passant = None;
        }
    }
}

impl Rules for Position {
    type Move = Move;

    fn start() -> Self {
        use Piece::{Bishop, King, Knight, Pawn, Queen, Rook};
        let armies = Color::ALL.map(|color| {
            let mut army = Army::default();
            let home = Rank::First.relative_to(color).bitboard();
            let pieces = [Rook, Knight, Bishop, Queen, King, Bishop, Knight, Rook];
            for (square, piece) in home.iter().zip(pieces) {
                army.put(piece, square);
            }
            for square in attacks::forward(home, color) {
                army.put(Pawn, square);
            }
            for rook in army.of(Rook) {
                army.allow_castling(rook);
            }
            army
        });
        let side_to_move = Color::White;
        Self { armies, side_to_move, en_passant: None, reversible_plies: 0, move_number: 1 }
    }

    #[inline]
    fn side_to_move(&self) -> Color {
        self.side_to_move
    }

    fn move_number(&self) -> u32 {
        self.move_number
    }

    #[inline]
    fn for_each_move(&self, visit: impl FnMut(Move)) {
        self.for_each_move_to(BitBoard::FULL, visit);
    }

    #[inline]
    fn for_each_move_near(&self, targets: BitBoard, visit: impl FnMut(Move)) {
        self.for_each_move_to(targets, visit);
    }

    #[inline]
    fn unit_on(&self, square: Square) -> Option<(Color, Unit)> {
        self.man_on(square).map(|(color, piece)| (color, Unit::lone(piece)))
    }

    #[inline]
    fn is_in_check(&self) -> bool {
        !self.checkers().is_empty()
    }

    #[inline(always)]
    fn move_info(&self, mv: Move) -> MoveInfo {
        MoveInfo::of(self.army(self.side_to_move), mv)
            .with_victim(self.army(!self.side_to_move), self.victim(mv))
    }

    #[inline(always)]
    fn play(&mut self, mv: Move) {
        let us = self.side_to_move;
        let is_pawn_move = self.army(us).of(Piece::Pawn).has(mv.from);
        let victim = self.victim(mv);
        if let Some(square) = victim {
            self.armies[!us as usize].remove(square);
        }
        self.armies[us as usize].play(mv);

        let is_reversible = !is_pawn_move & victim.is_none();
        let one_more = self.reversible_plies.saturating_add(1);
        self.reversible_plies = select_unpredictable(is_reversible, one_more, 0);
        self.move_number = self.move_number.saturating_add(u32::from(us == Color::Black));
        self.side_to_move = !us;
        self.en_passant = None;
        let goes_two_ranks = (mv.from as u8).abs_diff(mv.to as u8) == 16;
        if is_pawn_move & goes_two_ranks {
            self.en_passant = attacks::between(mv.from, mv.to).next_square();
            self.drop_illegal_en_passant();
        }
    }

    #[inline(always)]
    fn outcome(&self) -> Option<Outcome> {
        if self.has_legal_move() {
            if self.has_insufficient_material() {
                Some(Outcome::draw(Ending::Insufficient))
            } else {
                None
            }
        } else if self.checkers().is_empty() {
            Some(Outcome::draw(Ending::Stalemate))
        } else {
            Some(Outcome::win(!self.side_to_move, Ending::Checkmate))
        }
    }

    #[inline]
    fn reversible_plies(&self) -> u32 {
        self.reversible_plies
    }

    fn after_pass(&self) -> Option<Self> {
        let mut diagram = self.diagram();
        diagram.end_turn(true);
        Self::from_diagram(&diagram).ok()
    }

    // This and the next two give what the trait's defaults give, only faster.
    fn sorted_moves(&self) -> Vec<Move> {
        let mut moves = Vec::with_capacity(64);
        self.for_each_move(|mv| moves.push(mv));
        let letters = |square: Square| (square.file(), square.rank());
        moves.sort_unstable_by_key(|mv| {
            (letters(mv.from), letters(mv.to), mv.promotion.map(char::from))
        });
        moves
    }

    fn find_move(&self, text: &str) -> Option<Move> {
        parse_uci(text).filter(|&mv| self.is_legal(mv))
    }

    fn is_legal(&self, mv: Move) -> bool {
        Position::is_legal(self, mv)
    }

    #[inline]
    fn key(&self) -> u64 {
        diagram::key(&self.armies, self.side_to_move, self.en_passant)
    }
}

impl FromStr for Position {
    type Err = FenError;

    fn from_str(text: &str) -> Result<Self, FenError> {
        Ok(Self::from_diagram(&fen::read(text, false)?)?)
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.diagram().fmt(f)
    }
}
