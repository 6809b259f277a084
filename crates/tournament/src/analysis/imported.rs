//! The rounds and the tables of imported games, which need not come in pairs.

use std::iter;

use kriegbench_board::Color;
use kriegbench_game::Error;
use kriegbench_stats::Meeting;

use super::standings::RatingField;
use super::tabulator::{GameResult, Tabulator};
use super::warning::warnings_of_stored;
use super::{Fingerprint, Repeats, Tables, Warning};
use crate::config::Slot;
use crate::store::{Entry, Run};

/// The games with each pair number in turn.
pub fn rounds(run: &Run) -> impl Iterator<Item = Result<Vec<Entry>, Error>> {
    let mut entries = run.entries().peekable();
    iter::from_fn(move || {
        Some(entries.next()?.map(|first| {
            let pair = first.game.pair;
            let is_of_round = |next: &Result<Entry, Error>| {
                next.as_ref().is_ok_and(|next| next.game.pair == pair)
            };
            iter::once(first).chain(iter::from_fn(|| entries.next_if(is_of_round)?.ok())).collect()
        }))
    })
}

/// The pairs of a round, and each game that is in no pair. A round has no game twice.
pub fn pairs_of(round: &[Entry]) -> impl Iterator<Item = &[Entry]> {
    round.chunk_by(|a, b| (a.slot.variant, a.slot.pairing) == (b.slot.variant, b.slot.pairing))
}

/// Drops the games of `round` that have no result, and then its repeats. Tells how many those were.
fn keep_evidence(round: &mut Vec<Entry>, repeats: &mut Repeats) -> u64 {
    round.retain(|entry| entry.game.record.has_result());
    let mut are_repeats = Vec::new();
    for games in pairs_of(round) {
        // A bare result tells nothing of how its game went.
        let has_moves = games.iter().all(|entry| !entry.game.record.attempts.is_empty());
        let each = games.iter().map(|it| Fingerprint::of(&it.game.record, it.slot.is_swapped));
        let Slot { variant, pairing, .. } = games[0].slot;
        let fingerprint = each.reduce(Fingerprint::and).filter(|_| has_moves);
        let is_repeat = fingerprint.is_some_and(|of| repeats.is_repeat(variant, pairing, of));
        are_repeats.extend(iter::repeat_n(is_repeat, games.len()));
    }
    let mut each = are_repeats.iter();
    round.retain(|_| each.next() == Some(&false));
    (are_repeats.len() - round.len()) as u64
}

/// The counts of each variant, and the number of the games that were repeats.
fn tabulate(run: &Run, repeats: &mut Repeats) -> Result<(Vec<Tabulator>, u64), Error> {
    let mut tabulators: Vec<Tabulator> =
        run.config().variants.iter().map(|_| Tabulator::default()).collect();
    let mut repeated = 0;
    for round in rounds(run) {
        let mut round = round?;
        repeated += keep_evidence(&mut round, repeats);
        for pair in pairs_of(&round) {
            tabulators[pair[0].slot.variant]
                .add(&pair.iter().map(GameResult::of).collect::<Vec<_>>());
        }
        tabulators.iter_mut().for_each(Tabulator::end_round);
    }
    Ok((tabulators, repeated))
}

/// The tables of the games that have a result, and are no repeats.
pub fn summary(run: &Run) -> Result<Tables, Error> {
    let config = run.config();
    let mut repeats = Repeats::for_tables(run);
    let (mut tabulators, mut repeated) = tabulate(run, &mut repeats)?;
    if repeats.was_hasty() {
        (tabulators, repeated) = tabulate(run, &mut repeats.again())?;
    }

    let mut variants = Vec::new();
    for (variant, tabulator) in tabulators.into_iter().enumerate() {
        // The first pass has shown that the journal can be read.
        let meetings = || {
            let mut repeats = repeats.again();
            let counted = move |mut round| {
                keep_evidence(&mut round, &mut repeats);
                meetings_of(&round, variant)
            };
            rounds(run).flatten().map(counted).filter(|meetings| !meetings.is_empty())
        };
        variants.push(tabulator.finish(&RatingField::of_run(config, variant), meetings));
    }
    let mut warnings = warnings_of_stored(run);
    let games = variants.iter().map(|tables| tables.games).sum();
    if let unfinished @ 1.. = run.journal.results.games() - games - repeated {
        warnings
            .push(Warning::Other(format!("games with no result do not count here: {unfinished}")));
    }
    if repeated > 0 {
        warnings.push(Warning::Other(format!(
            "games that repeat earlier ones attempt for attempt do not count: {repeated}"
        )));
    }
    let name = config.name.clone();
    Ok(Tables { name, seed: None, scheduled_games: games, is_one_game: false, variants, warnings })
}

fn meetings_of(round: &[Entry], variant: usize) -> Vec<Meeting> {
    let counts = |entry: &&Entry| entry.slot.variant == variant;
    let meeting = |entry: &Entry| {
        let [white, black] = entry.slot.engines();
        Meeting { white, black, half_points: entry.game.record.outcome.half_points(Color::White) }
    };
    round.iter().filter(counts).map(meeting).collect()
}
