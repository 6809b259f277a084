//! The rounds and the tables of imported games, which need not come in pairs.

use std::iter;

use kriegbench_board::Color;
use kriegbench_stats::Meeting;

use super::caveat::caveats_of_stored;
use super::standings::RatingField;
use super::tabulator::{GameResult, Tabulator};
use super::{Caveat, RepeatDetector, Summary, fingerprint};
use crate::error::Error;
use crate::store::{Entry, Run};

/// A shorter game may well be played twice.
const TELLING_PLIES: u64 = 20;

/// The games with each pair number in turn.
pub(super) fn rounds(run: &Run) -> impl Iterator<Item = Result<Vec<Entry>, Error>> {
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
pub(super) fn pairs_of(round: &[Entry]) -> impl Iterator<Item = &[Entry]> {
    round.chunk_by(|a, b| (a.slot.variant, a.slot.pairing) == (b.slot.variant, b.slot.pairing))
}

/// The tables of the games that have a result.
pub(crate) fn summary(run: &Run) -> Result<Summary, Error> {
    let config = run.config();
    let mut tabulators: Vec<Tabulator> =
        config.variants.iter().map(|_| Tabulator::default()).collect();
    let mut detector = RepeatDetector::for_tables();
    let mut games = 0;
    let mut repeats = 0;
    for round in rounds(run) {
        let mut round = round?;
        round.retain(|entry| entry.game.record.has_result());
        for pair in pairs_of(&round) {
            tabulators[pair[0].slot.variant]
                .add(&pair.iter().map(GameResult::of).collect::<Vec<_>>());
        }
        tabulators.iter_mut().for_each(Tabulator::end_round);
        games += round.len() as u64;
        for Entry { slot, game, .. } in &round {
            let [white, black] = slot.engines();
            let hash = fingerprint(&game.record, ((white as u64) << 40) | ((black as u64) << 16));
            repeats += u64::from(game.record.plies() >= TELLING_PLIES && detector.is_repeat(hash));
        }
    }

    let mut variants = Vec::new();
    for (variant, tabulator) in tabulators.into_iter().enumerate() {
        // The first pass has shown that the journal can be read.
        let meetings = || {
            rounds(run)
                .flatten()
                .map(move |round| meetings_of(&round, variant))
                .filter(|meetings| !meetings.is_empty())
        };
        variants.push(tabulator.finish(&RatingField::of_run(config, variant), meetings));
    }
    let mut caveats = caveats_of_stored(run);
    if let unfinished @ 1.. = run.journal.results.games() - games {
        caveats
            .push(Caveat::Other(format!("games with no result do not count here: {unfinished}")));
    }
    if repeats > 0 {
        caveats.push(Caveat::Other(format!(
            "games that repeat an earlier one attempt for attempt: at least {repeats} of {games}. \
             They count, but are no new evidence, so the intervals are too narrow"
        )));
    }
    let name = config.name.clone();
    Ok(Summary { name, seed: None, scheduled_games: games, is_one_game: false, variants, caveats })
}

fn meetings_of(round: &[Entry], variant: usize) -> Vec<Meeting> {
    let counts = |entry: &&Entry| entry.slot.variant == variant && entry.game.record.has_result();
    let meeting = |entry: &Entry| {
        let [white, black] = entry.slot.engines();
        Meeting { white, black, half_points: entry.game.record.outcome.half_points(Color::White) }
    };
    round.iter().filter(counts).map(meeting).collect()
}
