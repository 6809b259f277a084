//! What came of playing stored games again.

use std::collections::{BTreeMap, BTreeSet};

use kriegbench_report::game::shell_quote;
use kriegbench_report::numbers::{count, count_of};
use kriegbench_tournament::analysis::ReplayBlocker;
use kriegbench_tournament::store::Commit;
use kriegbench_tournament::{Harness, Run};

use super::Reproduction;

/// The verdict on games that `made_by` stored and `checked_by` has gone through.
pub fn reproduction(
    reproduction: &Reproduction,
    made_by: &Harness,
    checked_by: &Harness,
) -> String {
    let mut lines = Vec::new();
    // The engines of a grid have one program, and so one reason.
    let mut changed = BTreeMap::<_, BTreeSet<String>>::new();
    let mut unstarted = changed.clone();
    for blocker in &reproduction.blockers {
        match blocker {
            ReplayBlocker::Changed(engine, change) => {
                changed.entry(change).or_default().insert(engine.clone());
            }
            ReplayBlocker::Program(engine, reason) => {
                unstarted.entry(reason).or_default().insert(engine.clone());
            }
            _ => lines.push(why_not_replayed(blocker, made_by, checked_by)),
        }
    }
    for (what, groups) in [("Did not start", &unstarted), ("Did not play", &changed)] {
        for (reason, engines) in groups {
            lines.push(format!("{what} {}: {reason}.", some_engines(engines)));
        }
    }
    if !reproduction.assignments.is_empty() {
        let flags =
            reproduction.assignments.iter().map(|set| format!("--set {}", shell_quote(set)));
        lines.push(format!(
            "To play what is there now, or another copy, give its config with --config, or add:\n  {}",
            flags.collect::<Vec<_>>().join(" ")
        ));
    }
    for (command, engines) in &reproduction.programs {
        lines.push(format!("Ran {command} for {}.", some_engines(engines)));
    }
    let Reproduction { replayed, checked, differing, .. } = *reproduction;
    let replayed_games = count_of(replayed, "game");
    let checked_games = count_of(checked, "game");
    if replayed + checked == 0 {
        lines.push("There are no games to reproduce.".to_owned());
    } else if differing == 0 {
        if replayed > 0 {
            lines.push(format!(
                "Reproduced {replayed_games}: every attempt and answer is the same."
            ));
        }
        if checked > 0 {
            lines.push(format!(
                "Checked {checked_games} against the referee instead: \
                 every stored move and answer follows the rules."
            ));
        }
    } else if checked == 0 {
        lines.push(format!(
            "Played {replayed_games} again, of which {} came out differently.",
            count(differing)
        ));
    } else {
        lines.push(format!(
            "Played {replayed_games} again and checked {checked_games} against the referee: \
             {} failed.",
            count(differing)
        ));
    }
    lines.join("\n")
}

/// Which commit to check out, for each engine of `run` that has changed or has a game that differs.
pub fn commits(reproduction: &Reproduction, run: &Run) -> Vec<String> {
    let changed = reproduction.blockers.iter().filter_map(|blocker| match blocker {
        ReplayBlocker::Changed(engine, _) => Some(engine),
        _ => None,
    });
    let differing = reproduction.examples.iter().flat_map(|difference| &difference.game.names);
    let mut by_commit = BTreeMap::<_, BTreeSet<String>>::new();
    for name in changed.chain(differing) {
        if let Some(commit) = run.manifest.programs.get(name).and_then(|own| own.commit.as_ref()) {
            by_commit.entry(commit.label()).or_default().insert(name.clone());
        }
    }
    let advice = |(label, engines): (&String, _)| {
        Commit::advice(&format!("In the stored games, {}", some_engines(engines)), label)
    };
    by_commit.iter().map(advice).collect()
}

fn some_engines(names: &BTreeSet<String>) -> String {
    let first = names.first().map_or("", String::as_str);
    match names.len() {
        1 => format!("the engine {first:?}"),
        count => format!("the engine {first:?} and {} more", count - 1),
    }
}

fn why_not_replayed(blocker: &ReplayBlocker, made_by: &Harness, checked_by: &Harness) -> String {
    match blocker {
        ReplayBlocker::Revision => format!(
            "The run was made by {made_by}.\n\
             This build lacks that revision: its newest is {}.{}",
            checked_by.engine_revision,
            if made_by.commit.is_some() { " Build that commit to play them again." } else { "" }
        ),
        ReplayBlocker::Clock(engine) => format!(
            "The engine {engine:?} played on a clock. \
             Its moves depend on timing, so its games cannot be played again."
        ),
        ReplayBlocker::Guest(engine) => format!(
            "{engine:?} was played by a person or by another program's own player, \
             so its games cannot be played again."
        ),
        ReplayBlocker::Imported => String::from(
            "An imported game is played again only if `import --engine NAME=SPEC` has named the \
             engine behind one of its players.",
        ),
        ReplayBlocker::NoSeed => String::from(
            "An imported game with no tag Seed came out differently, which may be by chance alone.",
        ),
        ReplayBlocker::Accident => String::from(
            "A game that ended in a crash, a stall or a loss on time cannot be played again.",
        ),
        _ => "The journal is damaged and games are missing. `run` plays them again.".to_owned(),
    }
}
