//! Improving one line by hill climbing, in more worlds than the beam could afford.

use kriegbench_board::Rules;
use kriegbench_game::Error;
use kriegbench_game::script::{Mark, ScriptStep};
use kriegbench_referee::Attempt;

use super::group::Group;
use super::line::{STEP_COST, ValuedLine};
use super::raid::best_raid;

const MAX_ROUNDS: usize = 6;
const MAX_STEPS: usize = 20;
const RAID_DEPTH: u32 = 4;

pub(super) fn valued(steps: Vec<ScriptStep>, group: &Group<'_, '_>) -> Result<ValuedLine, Error> {
    let value = group.value_of(&steps)? - STEP_COST * steps.len() as f64;
    Ok(ValuedLine { steps, value })
}

/// Takes the best of all single edits, for as long as one helps. `few` are some of the `many` worlds.
pub(super) fn climb(
    steps: Vec<ScriptStep>,
    few: &Group<'_, '_>,
    many: &Group<'_, '_>,
) -> Result<ValuedLine, Error> {
    let mut best = valued(steps, many)?;
    for _ in 0..MAX_ROUNDS {
        let before = best.value;
        // Most edits are tried in all the worlds only if they help in the first few.
        let bar = valued(best.steps.clone(), few)?.value;
        let mut edits = small_edits(&best.steps);
        for edit in move_edits(&best.steps, few)? {
            let screened = valued(edit, few)?;
            if screened.value > bar {
                edits.push(screened.steps);
            }
        }
        edits.extend(new_raids(&best.steps, many)?);
        for edit in edits.into_iter().filter(|edit| edit.len() <= MAX_STEPS) {
            let line = valued(edit, many)?;
            if line.value > best.value {
                best = line;
            }
        }
        if best.value == before {
            break;
        }
    }
    Ok(best)
}

/// The line with a step left out, moved to another place or marked.
fn small_edits(steps: &[ScriptStep]) -> Vec<Vec<ScriptStep>> {
    let mut edits = Vec::new();
    for from in 0..steps.len() {
        let mut without = steps.to_vec();
        let step = without.remove(from);
        for to in (from.saturating_sub(3)..steps.len().min(from + 4)).filter(|&to| to != from) {
            let mut moved = without.clone();
            moved.insert(to, step.clone());
            edits.push(moved);
        }
        edits.push(without);
        let mut marked = steps.to_vec();
        marked[from].mark = if step.mark == Mark::None { Mark::MustHit } else { Mark::None };
        edits.push(marked);
    }
    edits
}

/// The line with any move put in, or put in the place of a step.
fn move_edits(steps: &[ScriptStep], group: &Group<'_, '_>) -> Result<Vec<Vec<ScriptStep>>, Error> {
    let mut edits = Vec::new();
    for at in 0..=steps.len() {
        let there = group.along(&steps[..at])?;
        let Some(state) = there.live.iter().find(|state| state.heard.is_quiet()) else { break };
        for mv in state.position.sorted_moves() {
            let step = [ScriptStep::plain(Attempt::Move(mv))];
            edits.push([&steps[..at], &step, &steps[at..]].concat());
            if at < steps.len() {
                edits.push([&steps[..at], &step, &steps[at + 1..]].concat());
            }
        }
    }
    Ok(edits)
}

/// Each beginning of the line, with the best raid from there.
fn new_raids(steps: &[ScriptStep], group: &Group<'_, '_>) -> Result<Vec<Vec<ScriptStep>>, Error> {
    let mut edits = Vec::new();
    for at in steps.len().saturating_sub(RAID_DEPTH as usize)..=steps.len() {
        let raid = best_raid(&group.along(&steps[..at])?, RAID_DEPTH)?;
        edits.push([&steps[..at], &raid.steps].concat());
    }
    Ok(edits)
}
