//! Files of games from one notation to another, each game by the rules of its variant.

use std::path::Path;

use kriegbench_notation::Notation;
use kriegbench_notation::pgn::{self, PgnError, Target};

use crate::error::Error;
use crate::game::{Variant, input};

/// Gives the text of one game after another.
pub struct Converter<'a> {
    path: &'a Path,
    games: pgn::Reader<'static>,
    from: Option<Notation>,
    to: Target,
    variant: Option<Variant>,
    is_at_start: bool,
}

impl<'a> Converter<'a> {
    /// Opens the file at `path`, or standard input for `-`. `from` and `variant` are detected
    /// unless they are given.
    ///
    /// # Errors
    /// If the file cannot be read.
    pub fn open(
        path: &'a Path,
        from: Option<Notation>,
        to: Target,
        variant: Option<Variant>,
    ) -> Result<Self, Error> {
        Ok(Self { path, games: input::games(path, None)?, from, to, variant, is_at_start: true })
    }

    fn convert(&self, game: &pgn::Game) -> Result<String, PgnError> {
        let variant = Variant::of_game(game, self.variant)?;
        let mut text = String::new();
        variant.game_loop().rewrite(game, self.from, self.to, variant.tag(), &mut text)?;
        Ok(text)
    }
}

impl Iterator for Converter<'_> {
    /// A bad game is an error, and the games after it still come.
    type Item = Result<String, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let is_first = std::mem::take(&mut self.is_at_start);
        match self.games.next() {
            Some(game) => {
                let converted = game.and_then(|game| self.convert(&game));
                Some(converted.map_err(input::blame(self.path)))
            }
            None if is_first => {
                Some(Err(Error::refused(input::name_of(self.path), "the file holds no game")))
            }
            None => None,
        }
    }
}
