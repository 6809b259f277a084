//! Whether a gate or an audit may count the games that its folder holds.
//!
//! Equal digests do not show that an engine is the same, since it may load files that nobody listed.
//! So some of the stored games are played again.

use std::path::PathBuf;
use std::sync::atomic::AtomicBool;

use kriegbench_board::Ending;
use rayon::prelude::*;

use crate::analysis::Caveat;
use crate::config::Config;
use crate::error::Error;
use crate::game::{Game, PlayerFactory, Record};
use crate::runner::Tournament;
use crate::store::Run;

/// So many stored games are played again, or one in `CHECKED_ONE_IN` if that is more.
const LEAST_CHECKED: u64 = 20;
const CHECKED_ONE_IN: u64 = 20;

/// What became of the games that a folder held.
#[derive(Clone, Debug)]
pub enum Reuse {
    /// There were none.
    Nothing,
    /// So many of them were played again and came out the same, so all of them count.
    Confirmed(u64),
    /// They were moved to this folder, for this reason.
    SetAside { folder: PathBuf, reason: String },
}

enum Check {
    /// So many games came out the same.
    Same(u64),
    /// This stored game came out as this record.
    Differs(Box<(Game, Record)>),
    /// No game can be played again, for this reason.
    Impossible(String),
}

/// Starts the run again unless its games are shown to be those of today's engines. `reset` then
/// takes out of its config what the old games have put there.
pub(super) fn check_reuse(
    tournament: &mut Tournament,
    threads: usize,
    stop: &AtomicBool,
    reset: impl FnOnce(&mut Config),
) -> Result<Reuse, Error> {
    if tournament.run().journal.results.games() == 0 {
        return Ok(Reuse::Nothing);
    }
    let reason = match check(tournament.run(), threads, stop)? {
        Check::Same(games) => return Ok(Reuse::Confirmed(games)),
        Check::Differs(games) => {
            let (stored, now) = *games;
            describe(&stored, &now)
        }
        Check::Impossible(reason) => reason,
    };
    Ok(Reuse::SetAside { folder: tournament.start_again(reset)?, reason })
}

/// The same for a run that is only judged, and cannot be started again. Gives a caveat if it cannot
/// be shown whether the engines are the same.
///
/// # Errors
/// If an engine is shown to have changed, or `stop` is set.
pub fn check_judged(run: &Run, threads: usize, stop: &AtomicBool) -> Result<Option<Caveat>, Error> {
    let reason = match check(run, threads, stop) {
        Ok(Check::Same(_)) => return Ok(None),
        Ok(Check::Impossible(reason)) => reason,
        Ok(Check::Differs(games)) => {
            let (stored, now) = *games;
            let again = run.fixture(&stored)?.play(&PlayerFactory::new(stop, None))?;
            if now.first_difference(&again).is_none() {
                let change = describe(&stored, &now);
                let reason = format!("an engine has changed: {change}. Play a new run");
                return Err(Error::refused(&run.folder, reason));
            }
            "an engine does not play one seed alike each time".to_owned()
        }
        Err(error @ (Error::BrokenEngine { .. } | Error::UnsuitableEngine { .. })) => {
            error.to_string().lines().next().unwrap_or_default().to_owned()
        }
        Err(error) => return Err(error),
    };
    let doubt = "it is not shown that today's engines would play these games";
    Ok(Some(Caveat::Other(format!("{doubt}, since {reason}"))))
}

fn describe(stored: &Game, now: &Record) -> String {
    let difference = stored.record.first_difference(now).unwrap_or_default();
    format!("game {} was played again, and {difference}", stored.id())
}

fn check(run: &Run, threads: usize, stop: &AtomicBool) -> Result<Check, Error> {
    if let Some(timed) = run.config().engines.iter().find(|entrant| entrant.limits.is_timed()) {
        let name = &timed.name;
        return Ok(Check::Impossible(format!("{name:?} has a clock, so no game can be repeated")));
    }
    let games = spread_sample(run)?;
    if games.is_empty() {
        return Ok(Check::Impossible("each game that was looked at ended in a fault".to_owned()));
    }
    let threads = rayon::ThreadPoolBuilder::new().num_threads(threads).build()?;
    // One chunk a thread, so that each starts its engines once.
    let chunks = games.par_chunks(games.len().div_ceil(threads.current_num_threads()));
    let differing = chunks.map(|games| first_differing(run, games, stop));
    let differing = threads.install(|| differing.collect::<Result<Vec<_>, _>>())?;
    Ok(match differing.into_iter().flatten().next() {
        Some(games) => Check::Differs(Box::new(games)),
        None => Check::Same(games.len() as u64),
    })
}

/// Whole pairs from all over the run, less the games that an accident ended.
fn spread_sample(run: &Run) -> Result<Vec<Game>, Error> {
    let results = &run.journal.results;
    let wanted = LEAST_CHECKED.max(results.games() / CHECKED_ONE_IN);
    let stride = (results.games() / wanted).max(1) as usize;
    let mut entries = run.entries();
    let mut games = Vec::new();
    for (_, index) in results.indices().enumerate().filter(|(place, _)| place / 2 % stride == 0) {
        entries.skip_to(index);
        if let Some(entry) = entries.next().transpose()?
            && !matches!(entry.game.record.outcome.ending, Ending::Crash | Ending::Stall)
        {
            games.push(entry.game);
        }
    }
    Ok(games)
}

fn first_differing(
    run: &Run,
    games: &[Game],
    stop: &AtomicBool,
) -> Result<Option<(Game, Record)>, Error> {
    let factory = PlayerFactory::new(stop, None);
    for game in games {
        let now = run.fixture(game)?.play(&factory)?;
        if game.record.first_difference(&now).is_some() {
            return Ok(Some((game.clone(), now)));
        }
    }
    Ok(None)
}
