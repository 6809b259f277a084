//! Spending particles on a search: the policy's best few moves are played in each sampled world,
//! and the value network judges what comes of them.
//!
//! The moves race. After each round of worlds, those that are too far behind to catch up drop out.

use arrayvec::ArrayVec;
use kriegbench_board::{Army, Move};

use super::design::SearchEffort;
use super::math::squash;
use super::network::Sums;
use super::world::{Context, World};
use crate::kriegspiel::particle::Particle;
use crate::kriegspiel::policy::simulation::Candidate;

const MAX_CONTENDERS: usize = 8;
/// So many rounds take in all the particles.
const ROUNDS: usize = 8;
/// A move drops out if it is behind by this many pawns over the square root of the worlds so far.
const DROP_OUT_MARGIN: f32 = 1.3;
/// In an even game, a difference of 1 in value is worth about this many pawns of the policy's score.
/// The nearer the game is to being decided, the more it is worth, until the floor limits that.
const PAWNS_PER_VALUE: f32 = 28.0;
const VARIANCE_FLOOR: f32 = 0.15;
/// The search gains its full weight over this many plies, slowly at first. The policy's mixture of openings was
/// trained against raids, and the search would narrow it.
const OPENING_PLIES: u32 = 20;

#[derive(Clone, Copy)]
struct Contender {
    index: usize,
    mv: Move,
    policy_score: f32,
    /// The sum of its values over the particles so far.
    total: f32,
}

/// Best first, by the policy.
type Contenders = ArrayVec<Contender, { MAX_CONTENDERS + 1 }>;

pub(super) struct Search<'a> {
    pub(super) context: Context,
    pub(super) own: &'a Army,
    pub(super) effort: SearchEffort,
    pub(super) plies: u32,
}

impl Search<'_> {
    /// The index of the best of `candidates`, by the policy's `scores` and by their values.
    /// `shared` is the value network with no input yet.
    #[inline(always)]
    pub(super) fn pick(
        &self,
        mut shared: impl Sums,
        particles: &[Particle],
        candidates: &[Candidate],
        scores: &[f32],
    ) -> Option<usize> {
        let opening_share = self.plies.min(OPENING_PLIES) as f32 / OPENING_PLIES as f32;
        let weight = self.effort.weight * opening_share * opening_share;
        let count = self.effort.contenders.min(MAX_CONTENDERS);
        let mut contenders = shortlist(candidates, scores, count, weight * self.effort.margin);
        self.context.encode(&mut shared);
        let mut leader = contenders.first()?.index;
        let mut worlds = 0;
        let mut samples = 0.0;
        for round in 0..ROUNDS {
            if contenders.len() < 2 || worlds == self.effort.worlds {
                break;
            }
            // Neighbours are related, so each round takes its worlds from all over the filter.
            let of_round = particles.chunk_by(|a, b| a == b).skip(round).step_by(ROUNDS);
            for copies in of_round.take(self.effort.worlds - worlds) {
                self.add_world(&shared, copies, &mut contenders);
                worlds += 1;
                samples += copies.len() as f32;
            }
            let mean = contenders[0].total / samples;
            let pawns_per_value = weight * PAWNS_PER_VALUE / (1.0 + VARIANCE_FLOOR - mean * mean);
            let score = |contender: &Contender| {
                contender.policy_score + pawns_per_value * contender.total / samples
            };
            let best = *contenders.iter().max_by(|a, b| score(a).total_cmp(&score(b)))?;
            leader = best.index;
            let floor = score(&best) - weight * DROP_OUT_MARGIN / (worlds as f32).sqrt();
            contenders.retain(|contender| score(contender) >= floor);
        }
        Some(leader)
    }

    /// Plays each contender in the world of some equal particles.
    #[inline(always)]
    fn add_world(&self, shared: &impl Sums, copies: &[Particle], contenders: &mut [Contender]) {
        let Some(position) = copies[0].position(self.own) else { return };
        let world = self.context.world(position, copies[0].style);
        let mut values = [None; MAX_CONTENDERS];
        for (value, contender) in values.iter_mut().zip(&*contenders) {
            *value = value_of_move(&self.context, shared, &world, contender.mv);
        }
        // After a refusal we would go on to the policy's best move that is legal.
        let fallback = values.iter().find_map(|&value| value).unwrap_or(0.0);
        for (value, contender) in values.iter().zip(contenders) {
            contender.total += copies.len() as f32 * value.unwrap_or(fallback);
        }
    }
}

/// The value after `mv`, or `None` if it is illegal. `shared` holds the inputs of `context`.
#[inline(always)]
pub(super) fn value_of_move(
    context: &Context,
    shared: &impl Sums,
    world: &World,
    mv: Move,
) -> Option<f32> {
    if !world.position.is_legal(mv) {
        return None;
    }
    let after = context.after(world, mv);
    if let Some(value) = context.final_value(&after) {
        return Some(value);
    }
    let mut accumulator = *shared;
    after.encode(&mut accumulator);
    Some(squash(accumulator.output()))
}

/// The best `count` moves among those whose scores are within `margin` of the best.
#[inline(always)]
fn shortlist(candidates: &[Candidate], scores: &[f32], count: usize, margin: f32) -> Contenders {
    let floor = scores.iter().copied().fold(f32::MIN, f32::max) - margin;
    let mut contenders = Contenders::new();
    for (index, (candidate, &policy_score)) in candidates.iter().zip(scores).enumerate() {
        if policy_score >= floor {
            let place = contenders.partition_point(|other| other.policy_score >= policy_score);
            contenders
                .insert(place, Contender { index, mv: candidate.mv, policy_score, total: 0.0 });
            contenders.truncate(count);
        }
    }
    contenders
}
