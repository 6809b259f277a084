//! The rounds and the tables of imported games, which need not come in pairs.

use std::iter;

use kriegbench_game::Error;

use super::standings::RatingField;
use super::tabulator::GameResult;
use super::warning::warnings_of_stored;
use super::{Fingerprint, Repeats, Tables, Warning, unpaired};
use crate::store::{Entry, Run};

/// The games with each pair number in turn.
pub fn rounds(run: &Run) -> impl Iterator<Item = Result<Vec<Entry>, Error>> {
    let mut entries = run.entries().peekable();
    iter::from_fn(move || {
        let mut round = match entries.next()? {
            Ok(first) => vec![first],
            Err(error) => return Some(Err(error)),
        };
        let pair = round[0].game.pair;
        while let Some(Ok(next)) =
            entries.next_if(|next| next.as_ref().is_ok_and(|next| next.game.pair == pair))
        {
            round.push(next);
        }
        Some(Ok(round))
    })
}

/// The pairs of a round, and each game that is in no pair. A round has no game twice.
pub fn pairs_of(round: &[Entry]) -> impl Iterator<Item = &[Entry]> {
    round.chunk_by(|a, b| (a.slot.variant, a.slot.pairing) == (b.slot.variant, b.slot.pairing))
}

/// The tables of the games that have a result, and are no repeats.
pub(super) fn tables(run: &Run) -> Result<Tables, Error> {
    let config = run.config();
    let mut variants = Vec::new();
    let mut repeated = 0;
    for variant in 0..config.variants.len() {
        let field = RatingField::of_run(config, variant);
        let finished = || rounds(run).map(|round| Ok(finished_games(round?, variant)));
        let (tables, repeats) = unpaired::tables(&field, Repeats::for_tables(run), finished)?;
        variants.push(tables);
        repeated += repeats;
    }
    let mut warnings = warnings_of_stored(run);
    let games: u64 = variants.iter().map(|tables| tables.games).sum();
    if let unfinished @ 1.. = run.journal.results.games() - games - repeated {
        warnings
            .push(Warning::Other(format!("games with no result do not count here: {unfinished}")));
    }
    if repeated > 0 {
        warnings.push(Warning::Other(format!(
            "games that repeat earlier ones attempt for attempt do not count: {repeated}"
        )));
    }
    Ok(Tables::of_foreign_games(config.name.clone(), variants, warnings))
}

/// The games of `round` that have a result, in the variant with this index.
fn finished_games(mut round: Vec<Entry>, variant: usize) -> unpaired::Round {
    round.retain(|entry| entry.slot.variant == variant && entry.game.record.has_result());
    let game = |entry: &Entry| {
        let record = &entry.game.record;
        let has_moves = !record.attempts.is_empty();
        (GameResult::of(entry), has_moves.then(|| Fingerprint::of(record, entry.slot.is_swapped)))
    };
    pairs_of(&round).map(|games| games.iter().map(game).collect()).collect()
}
