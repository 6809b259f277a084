//! Books of games: PGN, or bare moves in any notation.

use std::ops::RangeInclusive;
use std::path::Path;

use kriegbench_notation::book::{MoveRow, is_blank_or_comment};

use super::file::BookFile;
use super::lines::is_tag;
use super::openings::{Openings, move_places};
use crate::{Error, input};

/// Adds each game, and gives the lines that each takes from its first move to its last.
pub(super) fn read(
    file: BookFile<'_>,
    path: &Path,
    openings: &mut Openings<'_>,
) -> Result<Vec<RangeInclusive<usize>>, Error> {
    let mut spans = Vec::new();
    let mut games = file.into_games();
    for game in &mut games {
        let (line, entry) = match &game {
            Err(error) if error.game.is_none() => return Err(input::blame(path)(error.clone())),
            Err(error) => (error.line, Err(error.to_string())),
            Ok(game) => match openings.read_game(game) {
                Ok(entry) => (game.fault("").line, Ok(entry)),
                Err(error) => (error.line, Err(error.to_string())),
            },
        };
        openings.push(line, entry).map_err(|reason| input::refuse_line(path, line, reason))?;
        let Ok(game) = game else { continue };
        let mut places = move_places(&game);
        if let Some(first) = places.next() {
            let last = places.last().unwrap_or(first);
            spans.push(game.fault_at(first, "").line..=game.fault_at(last, "").line);
        }
    }
    // Those of no game are about the encoding, which every form of book reports alike.
    for doubt in games.warnings().iter().filter(|doubt| doubt.game.is_some()) {
        openings.warnings.others.push(format!("on line {} of the book, {doubt}", doubt.line));
    }
    Ok(spans)
}

/// Notes the words between the games at `spans`, which the reader of games passes over.
pub(super) fn note_titles(
    file: &mut BookFile<'_>,
    spans: &[RangeInclusive<usize>],
    openings: &mut Openings<'_>,
) {
    let mut spans = spans.iter().peekable();
    let mut is_in_comment = false;
    // The games have been read, so only a line of more than 1 MiB can fail. That is no title.
    let _ = file.read_lines(|number, line| {
        let line = line.trim();
        while spans.next_if(|span| *span.end() < number).is_some() {}
        let is_in_game = spans.peek().is_some_and(|span| span.contains(&number));
        if !is_in_game && !is_in_comment && is_words(line) {
            openings.warnings.note_title(number, line);
        }
        if let Some(brace) = line.rfind(['{', '}'])
            && !line.starts_with(['[', ';', '%'])
        {
            is_in_comment = line[brace..].starts_with('{');
        }
        Ok(())
    });
}

/// Whether `line` is neither a tag, a comment nor what may follow a game's last move.
fn is_words(line: &str) -> bool {
    let is_rest_of_game = line.starts_with(['{', '(', ';', '$'])
        || MoveRow::continues_game(line) && MoveRow::read(line).is_none()
        || !line.split('{').next().unwrap_or_default().contains(char::is_alphabetic);
    !is_blank_or_comment(line) && !is_tag(line) && !is_rest_of_game
}
