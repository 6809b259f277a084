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
    /// The games whose attempts may be incomplete, and the first sign of that.
    games_with_unread_comments: u64,
    first_unread_comment: Option<PgnError>,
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
        Self::open_in_encoding(path, from, to, variant, None)
    }

    /// [`Self::open`] for a file in the named `encoding`. This is no part of the promised interface.
    ///
    /// # Errors
    /// As that, and if the encoding is unknown.
    #[doc(hidden)]
    pub fn open_in_encoding(
        path: &'a Path,
        from: Option<Notation>,
        to: Target,
        variant: Option<Variant>,
        encoding: Option<&str>,
    ) -> Result<Self, Error> {
        Ok(Self {
            path,
            games: input::games(path, encoding)?,
            from,
            to,
            variant,
            is_at_start: true,
            games_with_unread_comments: 0,
            first_unread_comment: None,
        })
    }

    /// What is doubtful in the games so far. This is no part of the promised interface.
    #[doc(hidden)]
    pub fn warnings(&self) -> Vec<String> {
        let located = |warning: PgnError| input::blame(self.path)(warning).to_string();
        let mut warnings: Vec<String> = self.games.warnings().into_iter().map(located).collect();
        if let Some(first) = self.first_unread_comment.clone() {
            let games = self.games_with_unread_comments;
            warnings.push(format!("{}. Such games in the file: {games}", located(first)));
        }
        warnings
    }

    fn convert(&mut self, game: &pgn::Game) -> Result<String, PgnError> {
        let variant = Variant::of_game(game, self.variant)?;
        let mut text = String::new();
        variant.game_loop().rewrite(game, self.from, self.to, variant.tag(), &mut text)?;
        if self.to == Target::Attempts
            && let Some(warning) = input::unread_comment(game, variant)
        {
            self.games_with_unread_comments += 1;
            self.first_unread_comment.get_or_insert(warning);
        }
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
