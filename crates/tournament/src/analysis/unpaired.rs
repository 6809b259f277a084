//! The tables of games that need not come in pairs, such as those from elsewhere.

use kriegbench_board::Color;
use kriegbench_game::Error;

use super::standings::{RatingField, meeting};
use super::tabulator::{GameResult, Tabulator};
use super::{Fingerprint, Repeats, VariantTables};

/// The pairs of a round, and each game that is in no pair, with their fingerprints.
pub type Round = Vec<Vec<(GameResult, Option<Fingerprint>)>>;

/// The tables of one variant's `rounds`, and the number of the games that were repeats and do not
/// count. The rounds are read several times.
pub fn tables<I: Iterator<Item = Result<Round, Error>>>(
    field: &RatingField<'_>,
    mut repeats: Repeats,
    rounds: impl Fn() -> I,
) -> Result<(VariantTables, u64), Error> {
    let (mut tabulator, games) = tabulate(rounds(), &mut repeats)?;
    if repeats.needs_second_pass() {
        (tabulator, _) = tabulate(rounds(), &mut repeats.for_next_pass())?;
    }
    let meetings = || {
        let mut repeats = repeats.for_next_pass();
        // The first pass has shown that the rounds can be read.
        rounds().flatten().map(move |round| {
            let games = without_repeats(round, &mut repeats).flatten();
            games.map(|game| meeting(game.slot, game.outcome.half_points(Color::White))).collect()
        })
    };
    let tables = tabulator.finish(field, meetings);
    let repeated = games - tables.games;
    Ok((tables, repeated))
}

/// The counts without the repeats, and the number of games with them.
fn tabulate(
    rounds: impl Iterator<Item = Result<Round, Error>>,
    repeats: &mut Repeats,
) -> Result<(Tabulator, u64), Error> {
    let mut games = 0;
    let mut tabulator = Tabulator::default();
    for round in rounds {
        let round = round?;
        games += round.iter().flatten().count() as u64;
        without_repeats(round, repeats).for_each(|games| tabulator.add(&games));
        tabulator.end_round();
    }
    Ok((tabulator, games))
}

/// The pairs and the lone games of `round` that are no repeats.
fn without_repeats(round: Round, repeats: &mut Repeats) -> impl Iterator<Item = Vec<GameResult>> {
    round
        .into_iter()
        .filter(|games| {
            !repeats.is_repeat(games[0].0.slot, games.iter().map(|&(_, fingerprint)| fingerprint))
        })
        .map(|games| games.into_iter().map(|(game, _)| game).collect())
}
