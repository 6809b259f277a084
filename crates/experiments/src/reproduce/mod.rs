//! Playing stored games again, and comparing them attempt by attempt.

pub mod report;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::atomic::AtomicBool;

use kriegbench_board::Color;
use kriegbench_game::{EngineConfig, Error, Game, PlayerFactory, StoredPlayer};
use kriegbench_notation::Notation;
use kriegbench_tournament::analysis::{ReplayBlocker, Selection, beliefs};
use kriegbench_tournament::config::paths;
use kriegbench_tournament::runner::{PlayOptions, parallel};
use kriegbench_tournament::{Override, Run, store};

/// The differences that are kept. The rest are only counted.
const MAX_EXAMPLES: usize = 5;

#[derive(Clone, Debug, Default)]
pub struct Reproduction {
    pub replayed: u64,
    /// The games that could only be checked against the rules.
    pub checked: u64,
    /// Why those could not be played again.
    pub blockers: BTreeSet<ReplayBlocker>,
    /// The command of each external engine that played, with the engines that have it.
    pub programs: BTreeMap<String, BTreeSet<String>>,
    /// For each engine that has changed, the argument of `--set` that plays it all the same.
    pub assignments: Vec<String>,
    /// The games of either kind that differ.
    pub differing: u64,
    /// The first few of those.
    pub examples: Vec<Difference>,
}

#[derive(Clone, Debug)]
pub struct Difference {
    pub game: Game,
    /// Where it first departs, and how.
    pub detail: String,
}

struct Comparison {
    game: Game,
    /// Why it was only checked against the rules.
    blocker: Option<ReplayBlocker>,
    difference: Option<String>,
}

/// A warning for each of `overrides` that [`reproduce`] has no use for.
pub fn unused_overrides(run: &Run, overrides: &[Override]) -> Vec<String> {
    let config = run.config();
    let mut warnings = Vec::new();
    for change in overrides {
        let reason = if change.key().starts_with("openings.") && config.book().is_some() {
            Some("with a book, each game is played from its stored opening")
        } else {
            change.why_no_effect(config)
        };
        warnings.extend(reason.map(|reason| change.warning(reason)));
    }
    warnings
}

pub fn reproduce(
    selection: &Selection<'_>,
    threads: usize,
    stop: &AtomicBool,
    mut watch: impl FnMut(u64),
) -> Result<Reproduction, Error> {
    let run = selection.run;
    let mut reproduction = Reproduction::default();
    let mut blockers = BTreeMap::new();
    for engine in &run.config().engines {
        if let Some(blocker) = beliefs::blocker(run, engine) {
            if matches!(blocker, ReplayBlocker::Changed(..)) {
                reproduction.assignments.extend(override_for(engine));
            }
            blockers.insert(engine.name.as_str(), blocker);
        }
    }
    let mut played = BTreeSet::new();
    let work = |game: Result<Game, Error>, players: &PlayerFactory<'_>| {
        compare(run, game?, &blockers, players)
    };
    parallel::map(&PlayOptions::new(threads, stop), selection.games()?, work, |comparisons| {
        for comparison in comparisons {
            let comparison = comparison?;
            if comparison.blocker.is_none() {
                played.extend(comparison.game.names.iter().cloned());
            }
            reproduction.count(comparison);
            watch(reproduction.replayed + reproduction.checked);
        }
        Ok(())
    })?;
    for engine in run.config().engines.iter().filter(|engine| played.contains(&engine.name)) {
        if let Some(external) = engine.external() {
            let engines = reproduction.programs.entry(external.command_line()).or_default();
            engines.insert(engine.name.clone());
        }
    }
    let is_incomplete = reproduction.replayed + reproduction.checked < run.config().games();
    if selection.is_whole_run() && is_incomplete && !run.damage().is_empty() {
        reproduction.blockers.insert(ReplayBlocker::Damage);
    }
    Ok(reproduction)
}

/// The override that names the place where the engine is now, or asks for it.
fn override_for(engine: &EngineConfig) -> Option<String> {
    let here = std::env::current_dir().ok();
    let shown = paths::with_relative_paths(engine, here.as_deref());
    let program = &shown.external()?.program;
    let script = store::script(program);
    let is_on_path = program.command.components().count() == 1;
    let text = |path: &Path| path.to_string_lossy().into_owned();
    let (key, place) = match (&program.dir, script) {
        (Some(dir), Some(script)) if script != program.command => ("dir", text(dir)),
        (Some(_), None) if is_on_path => ("dir", "FOLDER".to_owned()),
        _ if is_on_path || program.command.exists() => ("command", text(&program.command)),
        _ => ("command", "PATH".to_owned()),
    };
    Some(format!("engine.{}.{key}={place}", engine.name))
}

fn compare(
    run: &Run,
    game: Game,
    blockers: &BTreeMap<&str, ReplayBlocker>,
    factory: &PlayerFactory<'_>,
) -> Result<Comparison, Error> {
    let record = &game.record;
    let mut scheduled = run.scheduled(&game)?;
    let is_human = scheduled.engines.map(EngineConfig::is_human);
    // A person may have left on the engine's turn, and an imported game may stop anywhere.
    let may_stop_early = is_human.contains(&true) || record.is_imported();
    let has_one_person = is_human[0] != is_human[1];
    let mut engines =
        scheduled.engines.iter().filter(|engine| !(has_one_person && engine.is_human()));
    let mut blocker = engines.find_map(|engine| blockers.get(engine.name.as_str())).cloned();
    if is_human == [true; 2] && record.is_imported() {
        blocker = Some(ReplayBlocker::Imported);
    }
    if record.outcome.ending.is_accident() && !may_stop_early {
        blocker.get_or_insert(ReplayBlocker::Accident);
    }

    let mut steps = Vec::new();
    if blocker.is_some() || may_stop_early {
        steps = match record.steps(&scheduled.conditions, Notation::Uci) {
            Ok(steps) => steps,
            Err(Error::Unplayable(reason)) => {
                return Ok(Comparison { game, blocker, difference: Some(reason) });
            }
            Err(error) => return Err(error),
        };
    }
    if blocker.is_some() {
        return Ok(Comparison { game, blocker, difference: None });
    }
    let stand_ins = Color::ALL.map(|side| {
        let played = steps.iter().skip(record.opening_plies());
        let attempts = played.filter(|step| step.side == side).map(|step| step.attempt.clone());
        StoredPlayer::engine(game.name(side), attempts.collect())
    });
    for (engine, stand_in) in scheduled.engines.iter_mut().zip(&stand_ins) {
        if engine.is_human() {
            *engine = stand_in;
        }
    }
    let replayed = scheduled.play(factory)?;
    let mut difference = record.first_difference(&replayed);
    if may_stop_early && record.is_start_of(&replayed) {
        difference = None;
    }
    if difference.is_some() && record.known_seed().is_none() {
        return Ok(Comparison { game, blocker: Some(ReplayBlocker::NoSeed), difference: None });
    }
    Ok(Comparison { game, blocker, difference })
}

impl Reproduction {
    fn count(&mut self, Comparison { game, blocker, difference }: Comparison) {
        match blocker {
            Some(blocker) => {
                self.checked += 1;
                self.blockers.insert(blocker);
            }
            None => self.replayed += 1,
        }
        if let Some(detail) = difference {
            self.differing += 1;
            if self.examples.len() < MAX_EXAMPLES {
                self.examples.push(Difference { game, detail });
            }
        }
    }
}
