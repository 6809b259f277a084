//! Players that a program brings along, and people.

use std::fmt;
use std::sync::Arc;

use kriegbench_board::{Choice, Color, Ending, Game, Limits, OpenPlayer, Rules};
use kriegbench_notation::{MoveError, Notation, read_move};
use kriegbench_referee::{Belief, Player, Setup};

use crate::entrant::Brain;
use crate::{Config, Error};

/// Makes the players of an engine whose `kind` is `guest`, a new one for each game.
///
/// ```
/// use std::sync::{Arc, atomic::AtomicBool};
/// use kriegbench_board::{Ending, Limits};
/// use kriegbench_referee::{Answer, Attempt, Player, Setup, View, Whose};
/// use kriegbench_tournament::{Config, Guest, Harness, Tournament};
///
/// /// Always tries the first move that makes sense.
/// struct Plodder(View);
///
/// impl Player for Plodder {
///     fn attempt(&mut self, _: &Limits<'_>) -> Result<Attempt, Ending> {
///         self.0.moves().get(0).map(Attempt::Move).ok_or(Ending::Resignation)
///     }
///
///     fn hear(&mut self, whose: Whose, answer: &Answer) {
///         self.0.hear(whose, answer);
///     }
/// }
///
/// struct Plodders;
///
/// impl Guest for Plodders {
///     fn kriegspiel(&self, setup: &Setup) -> Option<Box<dyn Player + '_>> {
///         Some(Box::new(Plodder(View::new(setup))))
///     }
/// }
///
/// let text = "seed = 1\npairs = 5\nengine = [{ name = 'mine', kind = 'guest' }, { particles = 16 }]";
/// let config = Config::parse("duel.toml", text, &[])?.with_guest("mine", Arc::new(Plodders))?;
/// let (folder, stop) = (tempfile::tempdir()?, AtomicBool::new(false));
/// let mut tournament = Tournament::open(folder.path(), config, &Harness::default(), &stop)?;
/// tournament.play(2, &stop, None, |_progress| {})?;
/// assert_eq!(tournament.run().tables()?.variants[0].standings[1].engine, "mine");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Guest: Send + Sync {
    /// A player for one game of Kriegspiel, if it plays that.
    fn kriegspiel(&self, _setup: &Setup) -> Option<Box<dyn Player + '_>> {
        None
    }

    /// A player for one game of any open variant, if it plays those.
    fn open(&self, _side: Color, _seed: u64) -> Option<Box<dyn TextPlayer + '_>> {
        None
    }

    /// Before each attempt of a guest whose `kind` is `human`, what its opponent believes of the
    /// squares on which the guest has men. The other squares would betray the opponent's own.
    fn overhear(&self, _belief: Option<Belief>) {}
}

/// One side of an open game, who knows the variant by its text alone.
pub trait TextPlayer {
    /// A move in any notation. One that is not legal forfeits the game.
    ///
    /// # Errors
    /// With the ending by which the player gives up.
    fn choose(&mut self, turn: &dyn Turn) -> Result<String, Ending>;
}

/// The position in which a [`TextPlayer`] is to move.
pub trait Turn {
    /// Its FEN.
    fn fen(&self) -> String;

    /// The move that led to it, in SAN.
    fn last_move(&self) -> Option<String>;

    /// The legal moves, in SAN.
    fn moves(&self) -> Vec<String>;

    /// Checks that `text` names one of them.
    ///
    /// # Errors
    /// If it names none, or several.
    fn check(&self, text: &str) -> Result<(), MoveError>;
}

impl<P: Rules> Turn for Game<P> {
    fn fen(&self) -> String {
        self.position().to_string()
    }

    fn last_move(&self) -> Option<String> {
        let ((&last, earlier), mut position) = (self.moves().split_last()?, self.start().clone());
        earlier.iter().for_each(|&mv| position.play(mv));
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

pub(crate) struct Interpreter<'a>(pub(crate) Box<dyn TextPlayer + 'a>);

impl<P: Rules> OpenPlayer<P> for Interpreter<'_> {
    fn choose(&mut self, game: &Game<P>, _: &Limits<'_>) -> Result<Choice<P::Move>, Ending> {
        read_move(game.position(), &self.0.choose(game)?)
            .map(Choice::new)
            .map_err(|_| Ending::IllegalMove)
    }
}

/// A guest's place in a config. It is empty in a stored run.
#[derive(Clone, Default)]
pub(crate) struct Seat {
    pub(crate) is_human: bool,
    pub(crate) guest: Option<Arc<dyn Guest>>,
}

impl Seat {
    pub(crate) const KINDS: [&str; 2] = ["guest", "human"];

    pub(crate) fn kind(&self) -> &'static str {
        Self::KINDS[usize::from(self.is_human)]
    }

    /// What `make` gets from the guest.
    pub(crate) fn player<'a, T>(
        &'a self,
        name: &str,
        make: impl FnOnce(&'a dyn Guest) -> Option<T>,
    ) -> Result<T, Error> {
        let reason = match &self.guest {
            Some(_) => "it does not play this variant",
            None if self.is_human => "a person can take part only in `play`",
            None => "a guest needs a program that seats it through the library",
        };
        self.guest.as_deref().and_then(make).ok_or_else(|| Error::UnsuitableEngine {
            engine: name.to_owned(),
            reason: reason.to_owned(),
        })
    }
}

impl PartialEq for Seat {
    fn eq(&self, other: &Self) -> bool {
        self.is_human == other.is_human
    }
}

impl fmt::Debug for Seat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.kind())
    }
}

impl Config {
    /// The same config with `guest` playing for the engine called `name`.
    ///
    /// # Errors
    /// Unless there is such an engine, and its `kind` is `guest` or `human`.
    pub fn with_guest(mut self, name: &str, guest: Arc<dyn Guest>) -> Result<Self, Error> {
        match self
            .engines
            .iter_mut()
            .find(|entrant| entrant.name == name)
            .map(|entrant| &mut entrant.brain)
        {
            Some(Brain::Guest(seat)) => seat.guest = Some(guest),
            _ => {
                return Err(Error::UnsuitableEngine {
                    engine: name.to_owned(),
                    reason: "the config has no engine of that name whose `kind` is \"guest\""
                        .to_owned(),
                });
            }
        }
        Ok(self)
    }
}
