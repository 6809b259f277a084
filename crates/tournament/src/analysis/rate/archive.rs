//! The results of games that were played elsewhere, read from PGN.

use std::collections::HashMap;
use std::path::Path;

use kriegbench_board::{Color, Outcome};
use kriegbench_notation::pgn::{self, Fault};
use kriegbench_stats::{MAX_PLAYERS, Meeting};

use super::tags;
use crate::config::Slot;
use crate::error::Error;
use crate::game::{Variant, input};

/// All games are held at once.
const MAX_GAMES: usize = 50_000_000;

/// A game in few bytes.
#[derive(Clone, Copy)]
pub(super) struct ArchivedGame {
    /// Games with one seed or opening have the same key.
    pub(super) pair_key: Option<u64>,
    pub(super) outcome: Outcome,
    /// An index into the variants.
    variant: u8,
    /// Indices into the names.
    white: u16,
    black: u16,
}

impl ArchivedGame {
    pub(super) fn slot(&self) -> Slot {
        Slot::new(self.variant.into(), self.white.into(), self.black.into())
    }

    pub(super) fn meeting(&self) -> Meeting {
        let half_points = self.outcome.half_points(Color::White);
        Meeting { white: self.white.into(), black: self.black.into(), half_points }
    }
}

#[derive(Default)]
pub(super) struct Archive {
    pub(super) variants: Vec<Variant>,
    pub(super) names: Vec<String>,
    pub(super) indices: HashMap<String, u16>,
    pub(super) games: Vec<ArchivedGame>,
    /// The games that have no result, and do not count.
    pub(super) unfinished: u64,
}

impl Archive {
    pub(super) fn read(&mut self, path: &Path) -> Result<(), Error> {
        let before = self.games.len();
        for game in input::games(path, None)? {
            game.and_then(|game| self.add(&game)).map_err(input::blame(path))?;
        }
        if self.games.len() == before {
            return Err(Error::refused(input::name_of(path), "the file holds no finished game"));
        }
        Ok(())
    }

    fn add(&mut self, game: &pgn::Game) -> Result<(), Fault> {
        let winner = match game.result()? {
            "1-0" => Some(Color::White),
            "0-1" => Some(Color::Black),
            "1/2-1/2" => None,
            _ => {
                self.unfinished += 1;
                return Ok(());
            }
        };
        if self.games.len() == MAX_GAMES {
            return Err(game.fault(format!("this game is past the limit of {MAX_GAMES}")));
        }
        let variant = Variant::of_game(game, None)?;
        let white = self.player(game, "White")?;
        let black = self.player(game, "Black")?;
        if white == black {
            let name = &self.names[usize::from(white)];
            return Err(game.fault(format!("{name:?} has both colours, so the game rates nobody")));
        }
        let known = self.variants.iter().position(|&known| known == variant);
        let index = known.unwrap_or(self.variants.len());
        if known.is_none() {
            self.variants.push(variant);
        }
        self.games.push(ArchivedGame {
            pair_key: tags::pair_key(game),
            outcome: Outcome { winner, ending: tags::ending(game) },
            variant: index as u8,
            white,
            black,
        });
        Ok(())
    }

    /// The index of the player whom `tag` names.
    fn player(&mut self, game: &pgn::Game, tag: &str) -> Result<u16, Fault> {
        let Some(name) = tags::known(game, tag) else {
            return Err(game.fault(format!("the tag {tag} names no player")));
        };
        let name = name.replace(char::is_control, " ");
        if let Some(&index) = self.indices.get(&name) {
            return Ok(index);
        }
        if self.names.len() == MAX_PLAYERS {
            return Err(game.fault(format!("{name:?} is past the limit of {MAX_PLAYERS} players")));
        }
        let index = self.names.len() as u16;
        self.indices.insert(name.clone(), index);
        self.names.push(name);
        Ok(index)
    }
}
