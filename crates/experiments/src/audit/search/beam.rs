//! A beam search over the first moves of a line, each valued by the best raid or ambush that follows it.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use kriegbench_board::{Move, Piece, Rules};
use kriegbench_game::Error;
use kriegbench_game::script::ScriptStep;
use kriegbench_referee::Attempt;

use super::ambush::best_ambush;
use super::cache::{Oracle, World};
use super::group::Group;
use super::line::{STEP_COST, ValuedLine, moves_of};
use super::raid::best_raid;
use super::state::State;
use crate::audit::workers::Workers;

/// The most moves before a raid, and in it.
pub(super) const PREPARATION: usize = 7;
const RAID_DEPTH: u32 = 4;
/// No one raid gets more than one in this many places of the beam. Otherwise the beam would fill with
/// the best raid so far and every way to wait before it.
const VARIETY: usize = 12;
/// One in this many places goes by pressure on the king, since a mating attack gains nothing until
/// it is complete.
const ATTACKS: usize = 3;
/// The candidates that are expanded between two looks at the work.
const BATCH: usize = 25;
/// The attempts of the target that one ply may take, for each place of the beam and each world. Raids
/// multiply against a target that leaves its men hanging, and the beam then narrows.
const MAX_WORK: usize = 500;
/// The lines that each ply passes on, and the most of them that have one raid.
const KEPT: usize = 60;
const KEPT_PER_RAID: usize = 3;

/// The moves that prepare a raid, and the line that they make with it.
struct Candidate {
    /// The number of those moves.
    moves: usize,
    /// The pressure on the enemy king after those moves, summed over the worlds.
    pressure: u32,
    line: ValuedLine,
}

impl Candidate {
    fn preparation(&self) -> &[ScriptStep] {
        &self.line.steps[..self.moves]
    }

    fn raid(&self) -> Vec<Move> {
        moves_of(&self.line.steps[self.moves..])
    }
}

/// The best lines in `worlds` for each length of preparation.
pub(super) fn search(
    worlds: &[World<'_>],
    width: usize,
    workers: &Workers<'_>,
) -> Result<Vec<ValuedLine>, Error> {
    let mut beam = vec![Candidate {
        moves: 0,
        pressure: 0,
        line: ValuedLine { steps: Vec::new(), value: 0.0 },
    }];
    let mut found = Vec::new();
    for _ in 0..PREPARATION {
        let parents = new_moves(&beam, worlds, workers)?;
        let mut children = expand_all(&parents, worlds, width, workers)?;
        // The sort is stable, so ties keep an order that the threads do not change.
        children.sort_by(|a, b| b.line.value.total_cmp(&a.line.value));
        let kept = varied(&children, KEPT, KEPT_PER_RAID);
        found.extend(kept.into_iter().map(|index| children[index].line.clone()));

        let chosen = next_beam(&children, width);
        let places = children.into_iter().enumerate();
        beam = places.filter(|(index, _)| chosen.contains(index)).map(|(_, child)| child).collect();
    }
    Ok(found)
}

/// The children of as many of `parents` as the work allows, in the order of those.
fn expand_all(
    parents: &[(&Candidate, Vec<Move>)],
    worlds: &[World<'_>],
    width: usize,
    workers: &Workers<'_>,
) -> Result<Vec<Candidate>, Error> {
    let batches = parents.len().div_ceil(BATCH);
    let mut children = BTreeMap::new();
    let mut work = 0;
    for first in 0..batches {
        // Each batch is spread over the whole beam, so that no kind of line is left out.
        let mut batch: Vec<usize> = (first..parents.len()).step_by(batches).collect();
        if work > MAX_WORK * width * worlds.len() {
            batch.clear();
        }
        let expanded = workers.map(&batch, 1.0 / batches as f64, |&index, factory| {
            let (parent, moves) = &parents[index];
            let oracle = &Oracle::new(factory);
            Ok((expand(parent, moves, &Group::start(worlds, oracle)?)?, oracle.work.get()))
        })?;
        for (index, (expanded, cost)) in batch.into_iter().zip(expanded) {
            children.insert(index, expanded);
            work += cost;
        }
    }
    Ok(children.into_values().flatten().collect())
}

/// The indices of those of `children` that go on. They are sorted by value.
fn next_beam(children: &[Candidate], width: usize) -> HashSet<usize> {
    let attacks = width / ATTACKS;
    let by_value = varied(children, width - attacks, width.div_ceil(VARIETY));
    let mut chosen: HashSet<usize> = by_value.into_iter().collect();
    let mut others: Vec<usize> = (0..children.len()).filter(|at| !chosen.contains(at)).collect();
    others.sort_by_key(|&index| Reverse(children[index].pressure));
    chosen.extend(others.into_iter().take(attacks));
    chosen
}

/// The indices of the first `count` candidates, with at most `per_raid` for any one raid. Those with
/// no raid yet are all different beginnings, and have no such limit.
fn varied(candidates: &[Candidate], count: usize, per_raid: usize) -> Vec<usize> {
    let mut taken: HashMap<Vec<Move>, usize> = HashMap::new();
    let mut has_room = |candidate: &Candidate| {
        let raid = candidate.raid();
        let is_empty = raid.is_empty();
        let taken = taken.entry(raid).or_default();
        *taken += 1;
        is_empty || *taken <= per_raid
    };
    (0..candidates.len()).filter(|&index| has_room(&candidates[index])).take(count).collect()
}

/// Each candidate with the moves that lead to an army that no better candidate reaches.
fn new_moves<'b>(
    beam: &'b [Candidate],
    worlds: &[World<'_>],
    workers: &Workers<'_>,
) -> Result<Vec<(&'b Candidate, Vec<Move>)>, Error> {
    let positions = workers.map(beam, 0.0, |candidate, factory| {
        let oracle = &Oracle::new(factory);
        let group = Group::start(worlds, oracle)?.along(candidate.preparation())?;
        let undisturbed = group.live.iter().find(|state| state.heard.is_quiet());
        Ok(undisturbed.map(|state| state.position))
    })?;
    let mut armies = HashSet::new();
    let mut parents = Vec::new();
    for (candidate, position) in beam.iter().zip(positions) {
        let Some(position) = position else { continue };
        let mut moves = position.sorted_moves();
        moves.retain(|&mv| {
            let mut army = *position.army(position.side_to_move());
            army.play(mv);
            armies.insert(Piece::ALL.map(|piece| army.of(piece).0))
        });
        parents.push((candidate, moves));
    }
    Ok(parents)
}

fn expand(
    parent: &Candidate,
    moves: &[Move],
    start: &Group<'_, '_>,
) -> Result<Vec<Candidate>, Error> {
    let group = start.along(parent.preparation())?;
    let mut children = Vec::new();
    for &mv in moves {
        let after = group.after(Attempt::Move(mv))?;
        let undisturbed = after.live.iter().filter(|state| state.heard.is_quiet());
        let pressure = undisturbed.map(State::pressure).sum();
        let mut raid = best_raid(&after, RAID_DEPTH)?;
        if let Some(ambush) = best_ambush(&after, mv.to)?
            && ambush.value > raid.value
        {
            raid = ambush;
        }
        let step = [ScriptStep::plain(Attempt::Move(mv))];
        let steps = [parent.preparation(), &step, &raid.steps].concat();
        let moves = parent.moves + 1;
        let value = raid.value - STEP_COST * moves as f64;
        children.push(Candidate { moves, pressure, line: ValuedLine { steps, value } });
    }
    Ok(children)
}
