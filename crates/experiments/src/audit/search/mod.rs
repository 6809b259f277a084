//! The search for the fixed lines that do best against an engine.
//!
//! A world is the target with one seed, and a line is worth its mean score over some worlds: its
//! mates, or the material that it leaves.
//!
//! 1. A beam search tries up to seven moves, each followed by the best raid or ambush. A third of the
//!    beam goes to the lines that bear most on the enemy king, since a mating attack gains nothing
//!    until it is complete. The beam narrows where captures abound, which bounds its work.
//! 2. The best lines are valued in more worlds, and improved one step at a time.
//! 3. They get probes and branches.
//! 4. Whole games choose the best three for each colour. An ambush that wins material is among them.
//!
//! The effort is counted in lines and worlds, never in time, so a seed gives one result.

pub(super) mod ambush;
mod beam;
mod branches;
mod cache;
mod group;
mod line;
mod raid;
mod refine;
mod state;

use std::collections::HashMap;

use kriegbench_board::Color;
use kriegbench_game::script::Script;
use kriegbench_game::{Error, ScheduledGame};

use self::cache::{Cache, Oracle, World};
use self::group::Group;
use self::line::{ValuedLine, moves_of};
use super::workers::Workers;

/// The room in the cache for each place of the beam and each of its worlds.
const CACHED_ATTEMPTS: usize = 1000;

/// The value of a line that gains nothing.
const EVEN: f64 = 0.5;

/// The steps of progress that one search makes.
pub(super) const STEPS: usize = beam::PREPARATION + 3;

#[derive(Clone, Copy)]
pub(super) struct Sizes {
    beam_width: usize,
    /// The worlds in which the beam values its lines.
    few_worlds: usize,
    /// Those in which its best lines are chosen and refined.
    many_worlds: usize,
    /// The lines that are refined.
    pub(super) lines: usize,
}

impl Sizes {
    /// The time of a search grows about in proportion to `effort`, of which 10 is usual.
    pub(super) fn of(effort: u32) -> Self {
        // Square roots only, which are exact on every platform.
        let root = (f64::from(effort) / 10.0).sqrt();
        Self {
            beam_width: (1000.0 * root) as usize,
            few_worlds: (10.0 * root).max(3.0) as usize,
            many_worlds: (40.0 * root).max(12.0) as usize,
            lines: (10.0 * root).max(4.0) as usize,
        }
    }

    /// All the worlds that it needs: those to find branches in, and as many to check them.
    pub(super) fn worlds(self) -> usize {
        4 * self.many_worlds
    }
}

/// The best lines for `side`, best first, against the other side of each of `games`.
pub(super) fn best_lines(
    games: Vec<ScheduledGame<'_>>,
    side: Color,
    sizes: Sizes,
    workers: &Workers<'_>,
) -> Result<Vec<Script>, Error> {
    let cache = &Cache::new(CACHED_ATTEMPTS * sizes.beam_width * sizes.few_worlds);
    let world = |(number, scheduled)| World { number, scheduled, side: !side, cache };
    let worlds: Vec<World<'_>> = (0..).zip(games).map(world).collect();

    let few = &worlds[..sizes.few_worlds];
    let many = &worlds[..sizes.many_worlds];
    let (training, validation) = worlds.split_at(worlds.len() / 2);

    // Step 1: the beam proposes lines.
    let proposed = beam::search(few, sizes.beam_width, workers)?;

    // Step 2: more worlds tell which of them were only lucky.
    let valued = workers.map(&proposed, 1.0, |line, factory| {
        let oracle = &Oracle::new(factory);
        refine::valued(line.steps.clone(), &Group::start(many, oracle)?)
    })?;

    // Step 3: the best are improved edit by edit.
    let chosen = best_of(valued, sizes.lines);
    let mut refined = workers.map(&chosen, 1.0, |line, factory| {
        let oracle = &Oracle::new(factory);
        let few = Group::start(few, oracle)?;
        refine::climb(line.steps.clone(), &few, &Group::start(many, oracle)?)
    })?;
    // Edits may lead all lines to one, so they stay in the running as they were too.
    refined.extend(chosen);

    // Step 4: they get probes and branches.
    let finished = workers.map(&best_of(refined, sizes.lines), 1.0, |line, factory| {
        let oracle = &Oracle::new(factory);
        let training = Group::start(training, oracle)?;
        let validation = Group::start(validation, oracle)?;
        branches::add_branches(line.steps.clone(), &branches::Worlds { training, validation })
    })?;
    let lines = best_of(finished, sizes.lines).into_iter().filter(|line| !line.steps.is_empty());
    Ok(lines.map(|line| Script { steps: line.steps }).collect())
}

/// The best `count` of `lines`, with no line twice and few that end on the same squares.
fn best_of(mut lines: Vec<ValuedLine>, count: usize) -> Vec<ValuedLine> {
    const ALIKE: usize = 2;
    lines.sort_by(|a, b| b.value.total_cmp(&a.value));
    let mut by_ending: HashMap<Vec<_>, usize> = HashMap::new();
    let mut chosen: Vec<ValuedLine> = Vec::new();
    for line in lines {
        if chosen.iter().any(|other| other.steps == line.steps) {
            continue;
        }
        let ending = moves_of(&line.steps).iter().rev().take(2).map(|mv| mv.to).collect();
        let alike = by_ending.entry(ending).or_default();
        *alike += 1;
        if *alike <= ALIKE {
            chosen.push(line);
        }
    }
    ambush::truncate(&mut chosen, count, |line| ambush::waits(&line.steps) && line.value > EVEN);
    chosen
}
