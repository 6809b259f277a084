//! What sets one perfect-information variant apart from another.

use std::fmt::{Debug, Display};
use std::str::FromStr;

use crate::{BitBoard, Color, MoveInfo, Outcome, Square, Unit};

/// The rules of a perfect-information variant, implemented by its positions.
///
/// The game loop, the search, the journal and the reports know a variant by this trait alone.
/// `Display` and `FromStr` are the variant's FEN.
pub trait Rules: Clone + Display + FromStr<Err: Display> {
    /// A move. `Display` is its UCI form, which has no spaces.
    type Move: Copy + Eq + Debug + Display;

    /// Whether men can merge. A partner can then carry a pawn back, so that a position may come
    /// again after a pawn move, and only algebraic notations can name the moves.
    const MERGES: bool = false;

    /// Whether a game is won by mate, which some sets of men cannot give.
    const WINS_BY_MATE: bool = true;

    /// The usual start position.
    fn start() -> Self;

    fn side_to_move(&self) -> Color;

    /// The number of the move being played, from 1.
    fn move_number(&self) -> u32;

    /// What stands on `square`.
    fn unit_on(&self, square: Square) -> Option<(Color, Unit)>;

    fn is_in_check(&self) -> bool;

    /// What a legal move does.
    fn move_info(&self, mv: Self::Move) -> MoveInfo;

    /// Visits each legal move once, in no promised order.
    fn for_each_move(&self, visit: impl FnMut(Self::Move));

    /// Makes a move, which must be legal.
    fn play(&mut self, mv: Self::Move);

    /// The outcome, if the position alone decides the game. It does where no move is legal.
    fn outcome(&self) -> Option<Outcome>;

    /// The plies since the last move that resets the fifty-move count.
    fn reversible_plies(&self) -> u32;

    /// A hash that is the same for positions that count as repeated, on every platform.
    fn key(&self) -> u64;

    /// The position after a legal move.
    #[must_use]
    fn after(&self, mv: Self::Move) -> Self {
        let mut next = self.clone();
        next.play(mv);
        next
    }

    /// The position after a null move, such as analysis in PGN has. `None` in check, and in a
    /// variant that has no such thing.
    fn after_pass(&self) -> Option<Self> {
        None
    }

    /// Visits at least the legal moves that end on `targets`, castling aside. It saves time.
    fn for_each_move_near(&self, _targets: BitBoard, visit: impl FnMut(Self::Move)) {
        self.for_each_move(visit);
    }

    /// The legal moves in the alphabetical order of their text.
    ///
    /// Seeded choices index this list, so that a change of move generator changes no game.
    fn sorted_moves(&self) -> Vec<Self::Move> {
        let mut moves = Vec::new();
        self.for_each_move(|mv| moves.push(mv));
        moves.sort_by_cached_key(Self::Move::to_string);
        moves
    }

    /// Whether `mv`, which may be any move at all, is legal.
    fn is_legal(&self, mv: Self::Move) -> bool {
        let mut found = false;
        self.for_each_move(|legal| found |= legal == mv);
        found
    }

    /// The legal move whose UCI form is `text`.
    fn find_move(&self, text: &str) -> Option<Self::Move> {
        self.sorted_moves().into_iter().find(|mv| mv.to_string() == text)
    }
}

/// The number of ways to play `depth` legal moves from `position`.
///
/// ```
/// use kriegbench_board::{Position, Rules, perft};
///
/// assert_eq!(perft(&Position::start(), 3), 8902);
/// ```
pub fn perft<P: Rules>(position: &P, depth: u32) -> u64 {
    let mut nodes = 0;
    match depth {
        0 => nodes = 1,
        1 => position.for_each_move(|_| nodes += 1),
        _ => position.for_each_move(|mv| nodes += perft(&position.after(mv), depth - 1)),
    }
    nodes
}
