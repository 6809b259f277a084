//! Whether the games that a folder holds are those of today's engines. Every command asks here.
//!
//! An engine's files must be as they were. It may depend on more than its files, so some of its games
//! are played again too.

use std::path::{Path, PathBuf};

use kriegbench_board::Ending;
use kriegbench_game::{EngineConfig, Error, Game, PlayerFactory, PlayerKind};

use super::{PlayOptions, parallel};
use crate::analysis::repeats::SHORT_PLIES;
use crate::config::{Config, Slot};
use crate::older;
use crate::store::{self, Manifest, Run};

/// One stored game in so many is played again, within these bounds.
const CHECKED_ONE_IN: usize = 20;
const LEAST_CHECKED: usize = 20;
const MOST_CHECKED: usize = 200;

/// What became of the games that a folder held.
#[derive(Clone, Debug)]
pub enum Reuse {
    /// They count, and so many of them were played again.
    Kept(u64),
    SetAside {
        /// Where they are now.
        folder: PathBuf,
        reason: String,
    },
}

pub enum Evidence {
    /// They count, and so many of them came out the same again.
    Same(u64),
    /// An engine has changed, in this way.
    Changed(String),
    /// No change has shown, but none could have, for this reason.
    Lacking(String),
}

/// What shows of the games in `folder`, if the engines of `wanted` are to go on from those that `played`.
pub fn check(
    folder: &Path,
    played: Option<&Manifest>,
    wanted: &Manifest,
    options: &PlayOptions<'_>,
) -> Result<Evidence, Error> {
    let Some(stored) = played else {
        return Ok(Evidence::Same(0));
    };
    if let Some(change) = store::changed_engine(stored, wanted) {
        return Ok(Evidence::Changed(change));
    }
    if !wanted.config.engines.iter().any(|engine| may_change(engine, &wanted.config)) {
        return Ok(Evidence::Same(0));
    }
    let evidence = replay(&store::open_as(folder, wanted.clone())?, stored, options)?;
    // A date may mislead, so it decides only where no game could, or where it costs no refusal.
    let is_in_doubt = matches!(evidence, Evidence::Lacking(_))
        || wanted.config.experiment.policy.needs_same_build;
    let newer = older::run::newer_engine(folder, stored, wanted).filter(|_| is_in_doubt);
    Ok(newer.map_or(evidence, Evidence::Changed))
}

/// Plays some games of `run` again, which has today's engines and the games of `stored`.
pub fn replay(run: &Run, stored: &Manifest, options: &PlayOptions<'_>) -> Result<Evidence, Error> {
    // Where games cannot be repeated, the engine's files must speak for it.
    let is_unvouched = |engine: &&EngineConfig| match engine.player {
        PlayerKind::External(_) => {
            stored.programs.get(&engine.name).is_some_and(|program| program.files.is_none())
        }
        PlayerKind::Driver => false,
        _ => true,
    };
    let mut unvouched = run.config().engines.iter().filter(is_unvouched);
    let games = spread_sample(run)?;
    if let Some(game) = first_differing(run, &games, options)? {
        let is_vouched = unvouched.all(EngineConfig::is_built_in);
        return Ok(match lasting_difference(run, game, &games, options)? {
            Some(difference) => Evidence::Changed(format!(
                "an engine has changed: game {} was played again, and {difference}",
                game.id()
            )),
            None if is_vouched => Evidence::Same(0),
            None => Evidence::Lacking("an engine does not play one seed alike each time".into()),
        });
    }
    let journal = &run.journal;
    Ok(if let Some(timed) = unvouched.find(|engine| engine.limits.is_timed()) {
        Evidence::Lacking(format!("{:?} has a clock, so no game can be repeated", timed.name))
    } else if games.is_empty() && journal.forfeits.len() as u64 >= journal.results.games().max(1) {
        Evidence::Lacking("each of them ended in a fault".to_owned())
    } else {
        Evidence::Same(games.len() as u64)
    })
}

/// A released revision of the built-in engine never changes, but a verdict may be on this very build.
fn may_change(engine: &EngineConfig, config: &Config) -> bool {
    !engine.is_built_in() || config.experiment.policy.needs_same_build
}

/// Whole pairs from all over the run, less the games that an accident ended.
fn spread_sample(run: &Run) -> Result<Vec<Game>, Error> {
    let config = run.config();
    let is_repeatable = |engine: &EngineConfig| match &engine.player {
        _ if engine.limits.is_timed() => false,
        PlayerKind::Builtin(_) | PlayerKind::Driver => true,
        PlayerKind::External(external) => external.barrier.is_none(),
        PlayerKind::Custom(slot) => slot.player.is_some() && !slot.is_human,
    };
    let can_show_change = |slot: Slot| {
        let engines = slot.engines().map(|index| &config.engines[index]);
        engines.into_iter().all(is_repeatable) && engines.iter().any(|own| may_change(own, config))
    };
    let (schedule, results) = (&run.journal.schedule, &run.journal.results);
    let indices = || {
        let games = (0..schedule.rounds()).flat_map(|pair| schedule.round(pair));
        let played = games.take_while(|&(index, _)| index < results.end());
        played.filter(|&(index, slot)| results.get(index).is_some() && can_show_change(slot))
    };
    let count = indices().count();
    let stride = (count / (count / CHECKED_ONE_IN).clamp(LEAST_CHECKED, MOST_CHECKED)).max(1);
    // The place within a stride moves on, or a round of that length would give one pairing only.
    let is_chosen = |pair: usize| pair % stride == pair / stride % stride;
    let mut entries = run.entries();
    let mut games = Vec::new();
    for (_, (index, _)) in indices().enumerate().filter(|(place, _)| is_chosen(place / 2)) {
        entries.skip_to(index);
        if let Some(entry) = entries.next().transpose()?
            && !matches!(entry.game.record.outcome.ending, Ending::Crash | Ending::Stall)
        {
            games.push(entry.game);
        }
    }
    Ok(games)
}

fn first_differing<'g>(
    run: &Run,
    games: &'g [Game],
    options: &PlayOptions<'_>,
) -> Result<Option<&'g Game>, Error> {
    let compare = |game: &'g Game, players: &PlayerFactory<'_>| {
        let replayed = run.scheduled(game)?.play(players)?;
        Ok(game.record.first_difference(&replayed).map(|_| game))
    };
    parallel::map(options, games, compare, |results| {
        results.filter_map(Result::transpose).next().transpose()
    })
}

/// How `game` differs now, if it does so alike each time. An engine may go by chance, or by what its
/// process has played before. Short games may come out alike by chance, so `others` must repeat too.
fn lasting_difference(
    run: &Run,
    game: &Game,
    others: &[Game],
    options: &PlayOptions<'_>,
) -> Result<Option<String>, Error> {
    let used = options.players();
    let mut repeated = Vec::new();
    let mut plies = 0;
    for each in std::iter::once(game).chain(others) {
        let scheduled = run.scheduled(each)?;
        let fresh = scheduled.play(&options.players())?;
        for _ in 0..2 {
            if fresh.first_difference(&scheduled.play(&used)?).is_some() {
                return Ok(None);
            }
        }
        plies += fresh.plies() - fresh.opening_plies() as u64;
        repeated.push(fresh);
        if plies > SHORT_PLIES {
            break;
        }
    }
    Ok(game.record.first_difference(&repeated[0]))
}
