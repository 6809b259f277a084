//! Some of a run's games for people: as a table, or as a page with the viewer.

use kriegbench_board::Color;
use kriegbench_game::Error;
use kriegbench_tournament::analysis::Selection;
use kriegbench_tournament::store::Entry;

use crate::Alias;
use crate::alias::names_of;
use crate::document::{self, Block, MAX_ROWS, Table};
use crate::game::{describe_ending, shell_quote};
use crate::html::{MAX_GAMES, PageGames};
use crate::numbers::{count, count_of};

/// As many rows as the selection's limit, or else as any table has.
pub fn table(selection: &Selection<'_>, aliases: &[Alias]) -> Result<String, Error> {
    let (entries, total) = selection.first(selection.limit.unwrap_or(MAX_ROWS))?;
    let stored = selection.run.journal.results.games();
    let Some(first) = entries.first() else {
        return Ok(format!("No game is like that, of the run's {}.", count(stored)));
    };
    let name =
        |side| move |entry: &Entry| names_of(entry, side, aliases).take(1).collect::<String>();
    let table = Table::of(&entries)
        .name("Game", |entry| entry.game.id())
        .name("White", name(Color::White))
        .name("Black", name(Color::Black))
        .name("Result", |entry| entry.game.record.result())
        .name("Ending", |entry| describe_ending(entry.game.record.outcome.ending))
        .number("Plies", |entry| count(entry.game.record.plies()));
    let mut ending = format!("{} of {}.", count_of(total, "game"), count(stored));
    if total > entries.len() as u64 {
        ending +=
            &format!(" These are the first {MAX_ROWS}: --limit or `--format csv` gives more.");
    }
    let folder = shell_quote(&selection.run.folder.to_string_lossy());
    ending += &format!(" To see one:\n  kriegbench show {folder} --game {}", first.game.id());
    Ok(document::to_text(&[Block::Table(table.build().in_full()), Block::Paragraph(ending)]))
}

pub fn page(selection: &Selection<'_>, aliases: Vec<Alias>) -> Result<String, Error> {
    let (entries, total) = selection.first(MAX_GAMES)?;
    let mut games = PageGames::listed(selection.run, entries, total)?;
    games.aliases = aliases;
    Ok(games.list_page())
}
