//! The files that a match writes its games to.

use std::fs::File;
use std::io::Write;

use kriegbench_game::{Error, Game};
use kriegbench_tournament::Run;
use kriegbench_tournament::store::Entry;

use crate::Match;
use crate::out_file::OutFile;
use crate::pgn::file::PgnFile;
use crate::pgn::text;

pub(crate) struct GameFiles<'a> {
    given: &'a Match,
    pub(crate) pgn: Option<PgnFile>,
    epd: Option<File>,
}

impl<'a> GameFiles<'a> {
    pub(crate) fn open(given: &'a Match, run: &Run) -> Result<Self, Error> {
        let mut pgn = None;
        if let Some(wanted) = &given.pgn {
            let render =
                |entry: &Entry| text::of_game(given, wanted, entry.index, &entry.game, &[]);
            let file = pgn.insert(PgnFile::open(&wanted.file, run, &render)?);
            if given.output.tells_checksum {
                file.keep_checksum()?;
            }
        }
        Ok(Self { given, pgn, epd: given.output.epd.as_ref().map(OutFile::create).transpose()? })
    }

    /// Makes sure that the files have a game. `pgn` is its text, if it has just been played.
    pub(crate) fn write(
        &mut self,
        entry: &Entry,
        pgn: Option<String>,
        is_new: bool,
    ) -> Result<(), Error> {
        if let (Some(file), Some(wanted)) = (&mut self.pgn, &self.given.pgn)
            && !file.holds(&entry.game)
        {
            let stored = || text::of_game(self.given, wanted, entry.index, &entry.game, &[]);
            file.append(&pgn.map_or_else(stored, Ok)?)?;
        }
        if let (Some(file), Some(wanted)) = (&mut self.epd, &self.given.output.epd)
            && (is_new || !wanted.appends)
            && let Some(line) = final_epd(&entry.game)
        {
            file.write_all(line.as_bytes()).map_err(Error::io("write", &wanted.path))?;
        }
        Ok(())
    }
}

fn final_epd(game: &Game) -> Option<String> {
    let fen = game.record.variant.game_loop().final_position(&game.record)?;
    let (rest, move_number) = fen.rsplit_once(' ')?;
    let (position, reversible_plies) = rest.rsplit_once(' ')?;
    Some(format!("{position} hmvc {reversible_plies}; fmvn {move_number};\n"))
}
