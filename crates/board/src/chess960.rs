//! Chess960: orthodox chess from a shuffled home rank.

use std::fmt;
use std::str::FromStr;

use crate::{
    BitBoard, Color, FenError, Move, MoveInfo, Outcome, Position, Rules, Square, Unit, parse_uci,
};

/// A position of Chess960. Castling is always written as the king taking its own rook.
///
/// ```
/// use kriegbench_board::{Chess960, Rules};
///
/// assert_eq!(Chess960::numbered(518), Chess960::start());
/// assert!(Chess960::numbered(0).to_string().starts_with("bbqnnrkr/"));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Chess960(pub Position);

impl Chess960 {
    /// How many start positions there are.
    pub const STARTS: u32 = 960;

    /// The start position with this number in Scharnagl's scheme, counted modulo 960.
    pub fn numbered(number: u32) -> Self {
        const KNIGHTS: [(usize, usize); 10] =
            [(0, 0), (0, 1), (0, 2), (0, 3), (1, 1), (1, 2), (1, 3), (2, 2), (2, 3), (3, 3)];
        let number = (number % Self::STARTS) as usize;
        let mut home = [' '; 8];
        home[number % 4 * 2 + 1] = 'b';
        home[number / 4 % 4 * 2] = 'b';
        let (first_knight, second_knight) = KNIGHTS[number / 96];
        // Each man takes the free square with its index.
        for (man, index) in [
            ('q', number / 16 % 6),
            ('n', first_knight),
            ('n', second_knight),
            ('r', 0),
            ('k', 0),
            ('r', 0),
        ] {
            let mut free_squares = home.iter_mut().filter(|square| **square == ' ');
            if let Some(square) = free_squares.nth(index) {
                *square = man;
            }
        }
        let home = String::from_iter(home);
        let fen = format!("{home}/pppppppp/8/8/8/8/PPPPPPPP/{} w KQkq -", home.to_uppercase());
        fen.parse().expect("every number gives a position")
    }

    /// `mv` with castling as this variant writes it.
    #[inline]
    pub fn own_form(&self, mv: Move) -> Move {
        self.0
            .army(self.side_to_move())
            .castling(mv)
            .map_or(mv, |castling| Move { to: castling.rook, ..mv })
    }
}

impl Rules for Chess960 {
    type Move = Move;

    fn start() -> Self {
        Self(Position::start())
    }

    #[inline]
    fn side_to_move(&self) -> Color {
        self.0.side_to_move()
    }

    #[inline]
    fn for_each_move(&self, mut visit: impl FnMut(Move)) {
        self.0.for_each_move(|mv| visit(self.own_form(mv)));
    }

    #[inline]
    fn for_each_move_near(&self, targets: BitBoard, mut visit: impl FnMut(Move)) {
        self.0.for_each_move_to(targets, |mv| visit(self.own_form(mv)));
    }

    fn unit_on(&self, square: Square) -> Option<(Color, Unit)> {
        self.0.unit_on(square)
    }

    #[inline]
    fn is_in_check(&self) -> bool {
        self.0.is_in_check()
    }

    #[inline]
    fn move_info(&self, mv: Move) -> MoveInfo {
        self.0.move_info(mv)
    }

    #[inline]
    fn play(&mut self, mv: Move) {
        self.0.play(mv);
    }

    fn after_pass(&self) -> Option<Self> {
        self.0.after_pass().map(Self)
    }

    fn outcome(&self) -> Option<Outcome> {
        self.0.outcome()
    }

    fn reversible_plies(&self) -> u32 {
        self.0.reversible_plies()
    }

    fn move_number(&self) -> u32 {
        self.0.move_number()
    }

    fn key(&self) -> u64 {
        self.0.key()
    }

    fn is_legal(&self, mv: Move) -> bool {
        match self.0.army(self.side_to_move()).castling(mv) {
            Some(castling) => {
                mv == Move { to: castling.rook, promotion: None, ..mv }
                    && self.0.is_legal(castling.to_move())
            }
            None => self.0.is_legal(mv),
        }
    }

    /// Also reads `e1g1` as castling, where the king and the rook stand as in orthodox chess.
    fn find_move(&self, text: &str) -> Option<Move> {
        let mv = parse_uci(text)?;
        if self.is_legal(mv) || self.0.is_legal(mv) { Some(self.own_form(mv)) } else { None }
    }
}

impl FromStr for Chess960 {
    type Err = FenError;

    fn from_str(text: &str) -> Result<Self, FenError> {
        text.parse().map(Self)
    }
}

impl fmt::Display for Chess960 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
