//! Files of games from one notation to another, each game by the rules of its variant.

use std::path::Path;

use kriegbench_notation::Notation;
use kriegbench_notation::pgn::{self, Target};

use crate::error::Error;
use crate::game::{Variant, input};

/// Gives the text of one game after another.
pub struct Converter<'a> {
    path: &'a Path,
    games: pgn::Reader<'static>,
    from: Option<Notation>,
    to: Target,
    variant: Option<Variant>,
    is_untouched: bool,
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
        Ok(Self { path, games: input::games(path)?, from, to, variant, is_untouched: true })
    }
}

impl Iterator for Converter<'_> {
    /// A bad game is an error, and the games after it still come.
    type Item = Result<String, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let is_first = std::mem::take(&mut self.is_untouched);
        let Some(game) = self.games.next() else {
            return is_first
                .then(|| Err(Error::refused(input::name_of(self.path), "the file holds no game")));
        };
        let converted = game.and_then(|game| {
            let (variant, mut text) = (Variant::of_game(&game, self.variant)?, String::new());
            variant.game_loop().rewrite(
                &game,
                self.from,
                self.to,
                variant.tag().filter(|_| variant.is_open()),
                &mut text,
            )?;
            Ok(text)
        });
        Some(converted.map_err(input::blame(self.path)))
    }
}
