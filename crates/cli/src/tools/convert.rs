//! Files of games from one notation to another, each game by the rules of its variant.

use std::path::Path;

use kriegbench_game::input::{self, Doubts};
use kriegbench_game::{Error, Variant};
use kriegbench_notation::Notation;
use kriegbench_notation::pgn::{self, PgnError, Target};

/// Gives the text of one game after another.
pub(crate) struct Converter<'a> {
    path: &'a Path,
    games: pgn::Reader<'static>,
    from: Option<Notation>,
    to: Target,
    variant: Option<Variant>,
    is_at_start: bool,
    doubts: Doubts,
}

impl<'a> Converter<'a> {
    /// Opens the file at `path`, or standard input for `-`. `from` and `variant` are detected
    /// unless they are given.
    pub(crate) fn open(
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
            doubts: Doubts::default(),
        })
    }

    /// What is doubtful in the games so far.
    pub(crate) fn warnings(&self) -> Vec<String> {
        let located = |warning: PgnError| input::blame(self.path)(warning).to_string();
        self.games.warnings().into_iter().map(located).chain(self.doubts.warnings()).collect()
    }

    fn convert(&mut self, game: &pgn::Game) -> Result<String, PgnError> {
        let variant = Variant::of_game(game, self.variant)?;
        let mut text = String::new();
        variant.game_loop().rewrite(game, self.from, self.to, variant.tag(), &mut text)?;
        self.doubts.note_moves(self.path, game);
        if self.to == Target::Attempts {
            self.doubts.note_attempts(self.path, game, variant);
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
