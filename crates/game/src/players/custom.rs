//! Players that a program supplies through the library. A person at the terminal is one of them.

use std::fmt;
use std::sync::Arc;

use kriegbench_board::{Choice, Color, Ending, Game, Limits, PerfectInfoPlayer, Rules};
use kriegbench_notation::{MoveError, Notation, read_move};
use kriegbench_referee::{Belief, Player, Setup};

/// Makes the players of an engine whose `kind` is `guest`, a new one for each game.
pub trait CustomPlayer: Send + Sync {
    /// A player for one game of Kriegspiel, if it plays that.
    fn kriegspiel(&self, _setup: &Setup) -> Option<Box<dyn Player + '_>> {
        None
    }

    /// A player for one game of any perfect-information variant, if it plays those.
    fn open(&self, _side: Color, _seed: u64) -> Option<Box<dyn TextPlayer + '_>> {
        None
    }

    /// Called before each attempt of an engine whose `kind` is `human`, with what its opponent
    /// believes of the squares on which the person has men. The other squares are left out, since
    /// they would give away the opponent's own men.
    fn overhear(&self, _belief: Option<Belief>) {}
}

/// One side of a perfect-information game, which gets positions and gives moves as text.
pub trait TextPlayer {
    /// A move in any notation. One that is not legal forfeits the game.
    ///
    /// # Errors
    /// With the ending by which the player gives up.
    fn choose(&mut self, position: &dyn TextPosition) -> Result<String, Ending>;
}

/// The position in which a [`TextPlayer`] is to move.
pub trait TextPosition {
    fn fen(&self) -> String;

    /// The move that led to it, in SAN.
    fn last_move(&self) -> Option<String>;

    /// The legal moves, in SAN.
    fn moves(&self) -> Vec<String>;

    /// Checks that `text` names one of them.
    fn check(&self, text: &str) -> Result<(), MoveError>;
}

impl<P: Rules> TextPosition for Game<P> {
    fn fen(&self) -> String {
        self.position().to_string()
    }

    fn last_move(&self) -> Option<String> {
        let (&last, earlier) = self.moves().split_last()?;
        let mut position = self.start().clone();
        for &mv in earlier {
            position.play(mv);
        }
        Some(Notation::San.write(&position, last))
    }

    fn moves(&self) -> Vec<String> {
        self.position()
            .sorted_moves()
            .into_iter()
            .map(|mv| Notation::San.write(self.position(), mv))
            .collect()
    }

    fn check(&self, text: &str) -> Result<(), MoveError> {
        read_move(self.position(), text).map(drop)
    }
}

/// Lets a [`TextPlayer`] play any perfect-information variant.
impl<P: Rules> PerfectInfoPlayer<P> for Box<dyn TextPlayer + '_> {
    fn choose(&mut self, game: &Game<P>, _: &Limits<'_>) -> Result<Choice<P::Move>, Ending> {
        let text = self.as_mut().choose(game)?;
        read_move(game.position(), &text).map(Choice::new).map_err(|_| Ending::IllegalMove)
    }
}

/// A custom player's place in a config. It is empty until a program fills it, and in a stored run.
#[derive(Clone, Default)]
pub struct CustomSlot {
    pub is_human: bool,
    pub player: Option<Arc<dyn CustomPlayer>>,
}

impl CustomSlot {
    /// The values of the config's key `kind`, for a program's player and for a person.
    pub const KINDS: [&str; 2] = ["guest", "human"];

    pub fn kind(&self) -> &'static str {
        let [program, person] = Self::KINDS;
        if self.is_human { person } else { program }
    }
}

impl PartialEq for CustomSlot {
    fn eq(&self, other: &Self) -> bool {
        self.is_human == other.is_human
    }
}

impl fmt::Debug for CustomSlot {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.kind())
    }
}
