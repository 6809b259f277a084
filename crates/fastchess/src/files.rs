//! The files that a match writes its games to.

use std::fs::File;
use std::io::Write;
use std::path::Path;

use kriegbench_game::{Error, Game};
use kriegbench_tournament::Run;
use kriegbench_tournament::store::Entry;

use crate::output::create;
use crate::pgn_file::PgnFile;
use crate::{Match, Played};

/// Makes the PGN of a game, on any thread.
pub(super) type RenderPgn<'a> = &'a (dyn Fn(&Played<'_>) -> Result<String, Error> + Sync);

pub(super) struct GameFiles<'a> {
    given: &'a Match,
    render: RenderPgn<'a>,
    pgn: Option<PgnFile>,
    epd: Option<File>,
}

impl<'a> GameFiles<'a> {
    pub(super) fn open(given: &'a Match, run: &Run, render: RenderPgn<'a>) -> Result<Self, Error> {
        let mut files = Self { given, render, pgn: None, epd: None };
        if let Some(wanted) = &given.pgn {
            let mut file = PgnFile::open(wanted, run, &|entry| files.render_stored(entry))?;
            if given.output.tells_checksum {
                file.keep_checksum()?;
            }
            files.pgn = Some(file);
        }
        if let Some((path, appends)) = &given.output.epd {
            files.epd = Some(create(path, *appends)?);
        }
        Ok(files)
    }

    fn render_stored(&self, entry: &Entry) -> Result<String, Error> {
        (self.render)(&Played::new(self.given, entry.index, &entry.game, &[]))
    }

    /// Makes sure that the files have a game. `pgn` is its text, if it has just been played.
    pub(super) fn write(
        &mut self,
        entry: &Entry,
        pgn: Option<String>,
        is_new: bool,
    ) -> Result<(), Error> {
        if self.pgn.as_ref().is_some_and(|file| !file.holds(&entry.game)) {
            let text = pgn.map_or_else(|| self.render_stored(entry), Ok)?;
            self.pgn.iter_mut().try_for_each(|file| file.append(&text))?;
        }
        if let (Some(file), Some((path, appends))) = (&mut self.epd, &self.given.output.epd)
            && (is_new || !appends)
            && let Some(line) = final_epd(&entry.game)
        {
            file.write_all(line.as_bytes()).map_err(Error::io("write", path))?;
        }
        Ok(())
    }

    /// The PGN file and its CRC-32, if that is to be told.
    pub(super) fn checksum(&self) -> Option<(&Path, u32)> {
        self.pgn.as_ref()?.checksum()
    }
}

fn final_epd(game: &Game) -> Option<String> {
    let fen = game.record.variant.game_loop().final_position(&game.record)?;
    let (rest, move_number) = fen.rsplit_once(' ')?;
    let (position, reversible_plies) = rest.rsplit_once(' ')?;
    Some(format!("{position} hmvc {reversible_plies}; fmvn {move_number};\n"))
}
