//! The player of open games: one search for every variant, and an evaluation for each.

mod budget;
mod evaluation;
mod ordering;
mod orthodox;
mod search;
mod table;

use kriegbench_board::{Rules, Square};

pub(crate) use self::search::AlphaBeta;

/// What the search needs from a variant besides its rules. Values are in centipawns.
pub trait Searchable: Rules {
    /// How good the position is for the side to move, with nothing searched.
    fn evaluate(&self) -> i32;

    /// Whether the side to move must answer a threat at once, so that `evaluate` means little.
    fn is_in_check(&self) -> bool;

    /// Visits the legal moves that win material: captures and promotions.
    fn for_each_winning_move(&self, visit: impl FnMut(Self::Move));

    /// What a legal move does.
    fn facts(&self, mv: Self::Move) -> MoveFacts;

    /// The material that a legal move wins or loses once the exchange on its square is over.
    fn exchange(&self, mv: Self::Move) -> i32;

    /// The position if the side to move could pass. `None` where having to move may be a burden.
    fn after_null_move(&self) -> Option<Self>;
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
