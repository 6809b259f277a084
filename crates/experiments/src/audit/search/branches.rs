//! Giving a line probes, and branches on what it hears.
//!
//! A branch rests on few worlds, so chance would find many. Each is kept only if it also gains in
//! worlds that played no part in finding it.

use std::collections::BTreeSet;

use kriegbench_board::Rules;
use kriegbench_game::Error;
use kriegbench_game::script::{Branch, Condition, Mark, ScriptStep};
use kriegbench_referee::Attempt;

use super::group::Group;
use super::line::{STEP_COST, ValuedLine};
use super::raid::{best_raid, noisy_moves};
use super::refine;

const RAID_DEPTH: u32 = 3;
/// A branch needs at least so many worlds to be found in.
const LEAST_WORLDS: usize = 5;
/// What it must add to the mean value of all worlds, in both sets of them.
const LEAST_GAIN: f64 = 0.003;

/// The worlds in which branches are found, and those in which they are checked.
pub(super) struct Worlds<'o, 'a> {
    pub(super) training: Group<'o, 'a>,
    pub(super) validation: Group<'o, 'a>,
}

/// Goes along the main line, and adds at each step what helps. Gives the value in the validation.
pub(super) fn add_branches(
    mut steps: Vec<ScriptStep>,
    worlds: &Worlds<'_, '_>,
) -> Result<ValuedLine, Error> {
    let mut at = 0;
    while at <= steps.len() {
        let before = worlds.training.along(&steps[..at])?;
        if let Some(probe) = best_probe(&before, &steps[at..])? {
            let mut edit = steps.clone();
            edit.insert(at, probe);
            if helps(&steps, &edit, worlds)? {
                steps = edit;
                at += 1;
            }
        }
        if let Some(step) = steps.get(at) {
            let before = worlds.training.along(&steps[..at])?;
            let after = before.after_marked(step.attempt, step.mark)?;
            for branch in branches_for(&after)? {
                let mut edit = steps.clone();
                edit[at].branches.push(branch);
                if helps(&steps, &edit, worlds)? {
                    steps = edit;
                }
            }
        }
        at += 1;
    }
    refine::valued(steps, &worlds.validation)
}

fn helps(
    steps: &[ScriptStep],
    edit: &[ScriptStep],
    worlds: &Worlds<'_, '_>,
) -> Result<bool, Error> {
    for group in [&worlds.training, &worlds.validation] {
        if group.value_of(edit)? < group.value_of(steps)? + LEAST_GAIN {
            return Ok(false);
        }
    }
    Ok(true)
}

/// A branch for each thing that often ends the line after the step that led to `group`.
fn branches_for(group: &Group<'_, '_>) -> Result<Vec<Branch>, Error> {
    let mut conditions = BTreeSet::from([Condition::Illegal, Condition::Check]);
    conditions.extend(group.live.iter().filter_map(|state| state.heard.lost).map(Condition::Lost));
    let mut branches = Vec::new();
    for condition in conditions {
        let part = group.where_holds(condition);
        if part.live.len() >= LEAST_WORLDS {
            let steps = best_continuation(&part)?.steps;
            if !steps.is_empty() {
                branches.push(Branch { condition, steps });
            }
        }
    }
    Ok(branches)
}

/// The best raid, at once or after any one move.
fn best_continuation(group: &Group<'_, '_>) -> Result<ValuedLine, Error> {
    let mut best = best_raid(group, RAID_DEPTH)?;
    for mv in group.live[0].position.sorted_moves() {
        let attempt = Attempt::Move(mv);
        let mut raid = best_raid(&group.after(attempt)?, RAID_DEPTH - 1)?;
        raid.value -= STEP_COST;
        if raid.value > best.value {
            raid.steps.insert(0, ScriptStep::plain(attempt));
            best = raid;
        }
    }
    Ok(best)
}

/// The question or the move that is best tried before `rest`, with what follows if it succeeds. The
/// target hears of it in most rule sets, and its worlds take that into account.
fn best_probe(group: &Group<'_, '_>, rest: &[ScriptStep]) -> Result<Option<ScriptStep>, Error> {
    let moves = noisy_moves(&group.live).into_iter();
    let moves = moves.map(|mv| (Attempt::Move(mv), Mark::Probe, Condition::Moved));
    let mut best = None;
    let mut best_value = group.value_of(rest)?;
    for (attempt, mark, condition) in moves.chain([(Attempt::Any, Mark::None, Condition::Yes)]) {
        let after = group.after_marked(attempt, mark)?;
        let succeeded = after.where_holds(condition);
        let failed = after.live.len() - succeeded.live.len();
        if succeeded.live.len() < LEAST_WORLDS || failed < LEAST_WORLDS {
            continue;
        }
        let branch = Branch { condition, steps: best_raid(&succeeded, RAID_DEPTH)?.steps };
        let probe = ScriptStep { attempt, mark, branches: vec![branch] };
        let value = group.value_of(&[std::slice::from_ref(&probe), rest].concat())?;
        if value > best_value {
            best = Some(probe);
            best_value = value;
        }
    }
    Ok(best)
}
