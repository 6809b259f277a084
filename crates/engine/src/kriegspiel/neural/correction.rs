//! A learned correction of the belief, for a filter with many particles.
//!
//! The filter's model of the opponent is crude, and its repairs leave armies that nobody would play.
//! The belief network mends that in two ways. Of a few random changes to a particle it prefers the
//! most plausible, which costs time. And before each choice the particles are resampled by its
//! weights, which costs diversity. That sample is not kept, since the loss would add up.

use kriegbench_board::Army;

use super::design::CorrectionEffort;
use super::math::{exp, gumbel};
use super::network::{Accumulator, Sums};
use super::plausibility::{BeliefNet, Encoder, WIDTH};
use crate::Rng;
use crate::kriegspiel::belief::Guide;
use crate::kriegspiel::facts::Facts;
use crate::kriegspiel::particle::Particle;
use crate::kriegspiel::policy::History;
use crate::kriegspiel::policy::features::StateFeatures;

/// The exponent of the network's ratio in picking a change.
const GUIDE_EXPONENT: f32 = 3.0;
/// The number of equally likely offsets in systematic resampling.
const OFFSETS: u32 = 1 << 16;

/// The belief network, in the light of what we know now.
pub(super) struct Correction<'a> {
    encoder: Encoder<'a>,
    shared: Accumulator<'a, WIDTH>,
    effort: CorrectionEffort,
}

impl<'a> Correction<'a> {
    #[inline(always)]
    pub(super) fn new(
        net: &'a BeliefNet,
        facts: &'a Facts,
        history: &'a History,
        state: &StateFeatures,
        effort: CorrectionEffort,
    ) -> Self {
        let mut shared = net.accumulator();
        Encoder::state(state, &mut shared);
        Self { encoder: Encoder::new(facts, history), shared, effort }
    }

    #[inline(always)]
    fn log_ratio(&self, army: &Army) -> f32 {
        let mut accumulator = self.shared;
        self.encoder.army(army, &mut accumulator);
        self.effort.strength * accumulator.output()
    }

    /// Fills `weights` with the probability of each of `particles`.
    #[inline(always)]
    pub(super) fn weigh(&self, particles: &[Particle], weights: &mut Vec<f32>) {
        weights.clear();
        if self.effort.resampling == 0.0 {
            return weights.resize(particles.len(), 1.0 / particles.len() as f32);
        }
        let mut highest = f32::MIN;
        for particle in particles {
            let log_ratio = self.log_ratio(&particle.army);
            highest = highest.max(log_ratio);
            weights.push(log_ratio);
        }
        for weight in weights.iter_mut() {
            *weight = exp(self.effort.resampling * (*weight - highest));
        }
        let total: f32 = weights.iter().sum();
        for weight in weights {
            *weight /= total;
        }
    }
}

impl Guide for Correction<'_> {
    #[inline(always)]
    fn change(
        &self,
        particle: &mut Particle,
        rng: &mut Rng,
        propose: impl Fn(&mut Particle, &mut Rng) -> bool,
    ) -> bool {
        let original = *particle;
        let mut is_proposed = propose(particle, rng);
        let mut known_ratio = None;
        let whole_rivals = self.effort.rivals as u32;
        let has_one_more = rng.chance((self.effort.rivals - whole_rivals as f32).into());
        for _ in 0..whole_rivals + u32::from(has_one_more) {
            let mut rival = original;
            if !propose(&mut rival, rng) {
                continue;
            }
            if !is_proposed {
                *particle = rival;
                is_proposed = true;
            } else if rival != *particle {
                let ratio = match known_ratio {
                    Some(ratio) => ratio,
                    None => self.log_ratio(&particle.army),
                };
                let rival_ratio = self.log_ratio(&rival.army);
                known_ratio = Some(ratio);
                if GUIDE_EXPONENT * (rival_ratio - ratio) + gumbel(rng) > gumbel(rng) {
                    *particle = rival;
                    known_ratio = Some(rival_ratio);
                }
            }
        }
        is_proposed
    }
}

/// Space for a sample of the corrected belief.
pub(super) struct Resampler {
    weights: Vec<f32>,
    resampled: Vec<Particle>,
}

impl Resampler {
    pub(super) fn with_capacity(particles: usize) -> Self {
        Self { weights: Vec::with_capacity(particles), resampled: Vec::with_capacity(particles) }
    }

    /// Equally likely particles. The copies of one stand side by side.
    #[inline(always)]
    pub(super) fn resample(
        &mut self,
        correction: &Correction<'_>,
        particles: &[Particle],
        rng: &mut Rng,
    ) -> &[Particle] {
        correction.weigh(particles, &mut self.weights);
        self.resampled.clear();
        let size = particles.len().min(correction.effort.sample);
        let mut samples_due = f64::from(rng.below(OFFSETS)) / f64::from(OFFSETS);
        for (particle, &weight) in particles.iter().zip(&self.weights) {
            samples_due += f64::from(weight) * size as f64;
            // Rounding may leave the weights' sum a little above 1.
            self.resampled.resize((samples_due as usize).min(size), *particle);
        }
        &self.resampled
    }
}
