//! Whom the learner plays: itself, its past weights, revision 1, the baselines, and raiders. A raider
//! opens with a fixed line, its raid, which is found afresh against the learner's present openings.

use std::collections::VecDeque;

use kriegbench_board::{Color, Move, Position, Rules};
use kriegbench_referee::RuleSet;

use super::raids::{self, Line};
use super::stage::{Opponent, Stage};
use crate::Rng;
use crate::baseline::random_move;
use crate::kriegspiel::revision_2::weights::Weights;

const STEPS_PER_SNAPSHOT: u64 = 1200;
/// For each colour.
const OPENINGS_KEPT: usize = 192;
const RAIDS_KEPT: usize = 80;
/// A raid's result is a mean over about this many of its latest games. A new one starts with the
/// prior, which counts as a few games.
const RAID_MEMORY: f32 = 80.0;
const RAID_PRIOR_GAMES: f32 = 5.0;
/// A raid is played if it is the best of this many random ones.
const RAID_TOURNAMENT_SIZE: u32 = 8;

/// Sampled uniformly for each side.
const LOG2_PARTICLES: [u32; 12] = [1, 3, 4, 5, 5, 5, 6, 6, 6, 6, 6, 6];
/// One game in this many has a random rule set, and the others the standard one.
const RANDOM_RULES_ONE_IN: u32 = 4;
/// The most random plies before a game that does not have the usual start.
const MAX_RANDOM_PLIES: u32 = 12;

/// The terms of one game.
pub(super) struct Matchup<'a> {
    pub(super) stage: &'a Stage,
    pub(super) learner: Color,
    pub(super) opponent: Opponent,
    pub(super) past_weights: &'a Weights,
    /// A raider's line, and its index among those of its colour.
    pub(super) line: &'a [Move],
    pub(super) raid: usize,
    pub(super) rules: RuleSet,
    pub(super) start: Position,
    pub(super) log2_particles: [u32; Color::NUM],
}

/// What the league learns from a game.
pub(super) enum Report {
    /// The first moves that the learner made from the usual start.
    Opening {
        side: Color,
        moves: Line,
    },
    Raid {
        side: Color,
        index: usize,
        result: f32,
    },
}

struct Raid {
    line: Line,
    result: f32,
    games: f32,
}

pub(super) struct League {
    stage: Stage,
    /// They stay on as opponents, so that what beat them is not forgotten.
    snapshots: Vec<Weights>,
    openings: [VecDeque<Line>; Color::NUM],
    raids: [Vec<Raid>; Color::NUM],
}

impl League {
    pub(super) fn new(stage: Stage, weights: &Weights) -> Self {
        Self {
            stage,
            snapshots: vec![weights.clone()],
            openings: Default::default(),
            raids: Default::default(),
        }
    }

    pub(super) fn matchup(&self, rng: &mut Rng) -> Matchup<'_> {
        let learner = Color::ALL[rng.index(Color::NUM)];
        let raids = &self.raids[!learner as usize];
        let mut opponent = sample_opponent(&self.stage, rng);
        if opponent == Opponent::Raider && raids.is_empty() {
            opponent = Opponent::Itself;
        }
        let raid = (0..RAID_TOURNAMENT_SIZE)
            .map(|_| rng.index(raids.len()))
            .filter(|_| opponent == Opponent::Raider)
            .max_by(|&a, &b| raids[a].result.total_cmp(&raids[b].result));
        // From the usual start, a fixed line beats revision 1, and that is not worth learning.
        let has_random_start = match opponent {
            Opponent::Raider => false,
            Opponent::Revision1 => true,
            _ => rng.chance(0.5),
        };
        let has_random_rules = rng.below(RANDOM_RULES_ONE_IN) == 0;
        Matchup {
            stage: &self.stage,
            learner,
            opponent,
            past_weights: &self.snapshots[rng.index(self.snapshots.len())],
            line: raid.map_or(&[], |index| &raids[index].line),
            raid: raid.unwrap_or(0),
            rules: if has_random_rules {
                RuleSet::ALL[rng.index(RuleSet::ALL.len())]
            } else {
                RuleSet::STANDARD
            },
            start: if has_random_start { random_start(rng) } else { Position::start() },
            log2_particles: Color::ALL.map(|_| LOG2_PARTICLES[rng.index(LOG2_PARTICLES.len())]),
        }
    }

    pub(super) fn learn_from(&mut self, report: Report) {
        match report {
            Report::Opening { side, moves } => {
                let openings = &mut self.openings[side as usize];
                openings.push_front(moves);
                openings.truncate(OPENINGS_KEPT);
            }
            Report::Raid { side, index, result } => {
                let raid = &mut self.raids[side as usize][index];
                raid.games = (raid.games + 1.0).min(RAID_MEMORY);
                raid.result += (result - raid.result) / raid.games;
            }
        }
    }

    /// Takes a snapshot, and searches for raids, if it is time for that.
    pub(super) fn renew(&mut self, step: u64, weights: &Weights, seed: u64) {
        if step > 0 && step.is_multiple_of(STEPS_PER_SNAPSHOT) {
            self.snapshots.push(weights.clone());
        }
        if step == 0 || !step.is_multiple_of(self.stage.steps_per_raid_search) {
            return;
        }
        let stage = &self.stage;
        std::thread::scope(|scope| {
            for (side, raids) in Color::ALL.into_iter().zip(&mut self.raids) {
                let openings: Vec<Line> = self.openings[!side as usize].iter().cloned().collect();
                let mut rng = Rng::new(!seed, step + side as u64);
                scope.spawn(move || add_raids(stage, raids, side, &openings, &mut rng));
            }
        });
    }

    pub(super) fn best_raids(&self) -> String {
        let mut text = String::new();
        for raids in &self.raids {
            let tried = raids.iter().filter(|raid| raid.games > RAID_MEMORY / 2.0);
            if let Some(best) = tried.max_by(|a, b| a.result.total_cmp(&b.result)) {
                let steps: Vec<String> = best.line.iter().map(Move::to_string).collect();
                text += &format!("{:+.2} {}  ", best.result, steps.join(" "));
            }
        }
        text
    }
}

/// Puts new raids in the place of those that have done worst.
fn add_raids(stage: &Stage, raids: &mut Vec<Raid>, side: Color, openings: &[Line], rng: &mut Rng) {
    raids.sort_by(|a, b| b.result.total_cmp(&a.result));
    let known: Vec<Line> = raids.iter().map(|raid| raid.line.clone()).collect();
    let mut found = raids::search(side, openings, &known, 1.0 + stage.mate_bonus, rng);
    found.retain(|line| !known.contains(line));
    raids.truncate(RAIDS_KEPT - found.len());
    raids.extend(found.into_iter().map(|line| Raid {
        line,
        result: stage.raid_prior,
        games: RAID_PRIOR_GAMES,
    }));
}

fn sample_opponent(stage: &Stage, rng: &mut Rng) -> Opponent {
    let mut percent = rng.below(100);
    for (opponent, share) in stage.opponents {
        if percent < share {
            return opponent;
        }
        percent -= share;
    }
    Opponent::Itself
}

fn random_start(rng: &mut Rng) -> Position {
    let mut position = Position::start();
    for _ in 0..MAX_RANDOM_PLIES / 2 + rng.below(MAX_RANDOM_PLIES / 2 + 1) {
        let next = position.after(random_move(&position, rng));
        if next.outcome().is_none() {
            position = next;
        }
    }
    position
}
