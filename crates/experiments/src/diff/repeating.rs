//! The check that each engine repeats its own play, without which a departure shows nothing.
//!
//! First each engine plays two games twice, starting in a fresh process. At the end each plays six
//! games with a departure again, since it may go by chance only in a rare branch.

use std::borrow::Cow;
use std::path::Path;

use kriegbench_game::{Error, PlayerFactory, Record, ScheduledGame, seed};
use kriegbench_report::game::replay_line_in;
use kriegbench_tournament::Run;
use kriegbench_tournament::analysis::departures::Departures;
use kriegbench_tournament::runner::{PlayOptions, parallel};
use kriegbench_tournament::store::{Outputs, folder};
use serde::{Deserialize, Serialize};

use super::spec::ENGINES;

const FILE: &str = "repeat-check.json";
/// An engine may go by chance only in a rare branch. So each plays so many games with a departure again.
const REPLAYS: usize = 6;

/// It is stored, since the games that it took are not.
#[derive(Serialize, Deserialize)]
pub(super) struct RepeatCheck {
    /// The compared games that it vouches for.
    pub(super) games: u64,
    pub(super) failure: Option<Unrepeated>,
}

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Unrepeated {
    pub(super) engine: String,
    /// How the game came out differently.
    pub(super) difference: String,
    pub(super) replay: String,
}

impl RepeatCheck {
    pub(super) fn read(run_folder: &Path) -> Result<Option<Self>, Error> {
        folder::read_json(&run_folder.join(FILE), "this is not what a diff wrote")
    }

    pub(super) fn write(&self, run_folder: &Path) -> Result<(), Error> {
        Outputs::of(run_folder).write(FILE, |file| Ok(serde_json::to_writer_pretty(file, self)?))
    }

    pub(super) fn withdraw(run_folder: &Path) -> Result<(), Error> {
        Outputs::of(run_folder).remove(FILE)
    }
}

/// Each engine plays a game in a fresh process, then another, and then both again.
pub(super) fn check_first(
    run: &Run,
    options: &PlayOptions<'_>,
) -> Result<Option<Unrepeated>, Error> {
    let config = run.config();
    for_each_engine(run, options, |who, players| {
        let (driver, engine) = (&config.engines[0], &config.engines[ENGINES[who]]);
        let games = [[engine, driver], [driver, engine]].map(|engines| ScheduledGame {
            conditions: Cow::Borrowed(&config.conditions[0]),
            seed: seed::of_pair(config.seed, config.variants[0], 0),
            engines,
            measures: config.measures,
        });
        let first = games[0].play(players)?;
        if is_accident(&first) {
            return Ok(None);
        }
        let records = [first, games[1].play(players)?];
        first_unrepeated(run, who, games.into_iter().zip(&records), players)
    })
}

pub(super) fn check_departures(
    run: &Run,
    departures: &Departures,
    options: &PlayOptions<'_>,
) -> Result<Option<Unrepeated>, Error> {
    for_each_engine(run, options, |who, players| {
        let games = departures.earliest.iter().cycle().take(REPLAYS).map(|each| &each.games[who]);
        let games = games.map(|game| Ok((run.scheduled(game)?, &game.record)));
        first_unrepeated(run, who, games.collect::<Result<Vec<_>, Error>>()?, players)
    })
}

/// A built-in player with no clock is a function of its seed, and needs no check.
fn for_each_engine(
    run: &Run,
    options: &PlayOptions<'_>,
    check: impl Fn(usize, &PlayerFactory<'_>) -> Result<Option<Unrepeated>, Error> + Sync,
) -> Result<Option<Unrepeated>, Error> {
    let is_in_doubt = |&who: &usize| {
        let engine = &run.config().engines[ENGINES[who]];
        !engine.is_built_in() || engine.limits.is_timed()
    };
    // Each has new players, so that the result does not depend on the threads.
    let work = |who, _: &PlayerFactory<'_>| check(who, &PlayerFactory::new(options.stop, None));
    parallel::map(options, (0..2).filter(is_in_doubt), work, |results| {
        results.filter_map(Result::transpose).next().transpose()
    })
}

fn first_unrepeated<'a>(
    run: &Run,
    who: usize,
    games: impl IntoIterator<Item = (ScheduledGame<'a>, &'a Record)>,
    players: &PlayerFactory<'_>,
) -> Result<Option<Unrepeated>, Error> {
    for (scheduled, first) in games.into_iter().filter(|(_, first)| !is_accident(first)) {
        let second = scheduled.play(players)?;
        if let Some(difference) = first.first_difference(&second).filter(|_| !is_accident(&second))
        {
            let engine = run.config().engines[ENGINES[who]].name.clone();
            return Ok(Some(Unrepeated {
                engine,
                difference,
                replay: replay_line_in(run, &scheduled, first),
            }));
        }
    }
    Ok(None)
}

/// Whether the engine broke, which the stored games will show.
fn is_accident(record: &Record) -> bool {
    record.outcome.ending.is_accident()
}
