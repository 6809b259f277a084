//! What a player is asked, and what it answers.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use crate::{Color, Ending, Game, Outcome, Rules};

/// One side of one game of a perfect-information variant.
pub trait PerfectInfoPlayer<P: Rules> {
    /// Picks a move in a game that is not over. An illegal one forfeits the game.
    ///
    /// # Errors
    /// With the ending by which the player forfeits, such as [`Ending::Crash`].
    fn choose(&mut self, game: &Game<P>, limits: &Limits<'_>) -> Result<Choice<P::Move>, Ending>;

    /// As `choose`, but among the legal `root_moves` unless that is empty, and with a call of
    /// `on_iteration` for each depth that is completed.
    fn analyse(
        &mut self,
        game: &Game<P>,
        limits: &Limits<'_>,
        root_moves: &[P::Move],
        _on_iteration: &mut dyn FnMut(&Choice<P::Move>),
    ) -> Result<Choice<P::Move>, Ending> {
        let choice = self.choose(game, limits)?;
        match root_moves.first() {
            Some(&first) if !root_moves.contains(&choice.mv) => Ok(Choice::new(first)),
            _ => Ok(choice),
        }
    }

    /// Learns how the game ended. A game that is given up is not announced.
    fn finish(&mut self, _outcome: Outcome) {}
}

/// What bounds a player's thinking about one move or attempt.
#[derive(Clone, Copy, Debug, Default)]
pub struct Limits<'a> {
    /// The positions to search.
    pub nodes: Option<u64>,
    /// The plies to search.
    pub depth: Option<u32>,
    /// The time to take.
    pub move_time: Option<Duration>,
    /// White's clock and Black's. In Kriegspiel a player is not told the opponent's.
    pub clocks: [Option<Clock>; Color::NUM],
    /// The time after which the player has lost on time, the margin included.
    pub deadline: Option<Duration>,
    /// Once this is set, the answer is wanted at once.
    pub stop: Option<&'a AtomicBool>,
}

/// What a chess clock shows.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Clock {
    pub left: Duration,
    /// What each move adds.
    pub increment: Duration,
    /// The moves until more time is added, if it ever is.
    pub moves_to_go: Option<u32>,
}

/// A move, and what the player says of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Choice<M> {
    pub mv: M,
    /// How good the player finds its position.
    pub score: Option<Score>,
    /// The plies that it searched.
    pub depth: Option<u32>,
}

impl<M> Choice<M> {
    /// A move with nothing said of it.
    pub fn new(mv: M) -> Self {
        Self { mv, score: None, depth: None }
    }
}

/// A player's opinion of its position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Score {
    /// It leads by this many centipawns.
    Centipawns(i32),
    /// It mates in this many moves, or is mated if that is not positive.
    Mate(i32),
}

pub fn side_name(side: Color) -> &'static str {
    if side == Color::White { "white" } else { "black" }
}

pub fn side_named(name: &str) -> Option<Color> {
    Color::ALL.into_iter().find(|&side| side_name(side) == name)
}
