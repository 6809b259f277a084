//! The belief: a particle filter over the enemy's army.
//!
//! Each observation reweights the particles, and they are resampled by those weights. A particle
//! that contradicts the observation keeps a small weight, and is repaired if it is sampled: it is
//! wrong about a man or two, and to discard it would also discard its guesses about all the others.

mod conflict;
mod inference;
pub(super) mod opponent_model;
mod repair;
mod sampler;
mod style;
mod transition;

use kriegbench_board::{Army, Move, Piece, Position, Rules, Square};
use kriegbench_referee::{Capture, EnPassant, Victim};

use self::conflict::CAPTURABLE;
pub(super) use self::conflict::Conflict;
pub(crate) use self::inference::Inference;
use self::opponent_model::OpponentModel;
use self::repair::{Donors, Repairer};
pub(super) use self::transition::COMPETENT_RECAPTURE_RATE;
#[cfg(feature = "training")]
pub(super) use self::transition::non_capture_targets;
use self::transition::{FULL_WEIGHT, Transition};
use super::facts::{Facts, Observation};
use super::particle::{Particle, PieceSquares};
use super::{THEM, US};
use crate::Rng;

/// An inconsistent particle weighs this over the square root of the number of particles, from the
/// minimum up to `FULL_WEIGHT`. A large filter can rely on its consistent particles, and a small
/// one needs every army that it has.
const INCONSISTENT_WEIGHT_SCALE: u32 = 7 * FULL_WEIGHT;
const MIN_INCONSISTENT_WEIGHT: u32 = FULL_WEIGHT / 12;

/// With [`Inference::Adaptive`], that holds from this many enemy men on, and falls in proportion below.
const MEN_FOR_FULL_SCALE: u32 = 10;

/// The particles that are sampled from scratch when none can be repaired.
const REINITIALISATION_SAMPLES: u32 = 64;
/// The precision of the random offset in systematic resampling.
const OFFSET_BITS: u32 = 16;

const CAPTURABLE_PIECES: &[Piece] = &[Piece::Knight, Piece::Bishop, Piece::Rook, Piece::Queen];

/// How a particle gets a random change: a hidden move, or a repair.
pub(super) trait Guide {
    /// `propose` makes one such change, and tells whether it could. So does this.
    fn change(
        &self,
        particle: &mut Particle,
        rng: &mut Rng,
        propose: impl Fn(&mut Particle, &mut Rng) -> bool,
    ) -> bool;
}

/// Takes the first change that is proposed.
pub(super) struct Unguided;

impl Guide for Unguided {
    #[inline(always)]
    fn change(
        &self,
        particle: &mut Particle,
        rng: &mut Rng,
        propose: impl Fn(&mut Particle, &mut Rng) -> bool,
    ) -> bool {
        propose(particle, rng)
    }
}

pub(super) struct ParticleFilter {
    size: u32,
    inference: Inference,
    /// Equally likely. There are `size` of them, or none while no consistent army can be found.
    particles: Vec<Particle>,
    /// The rest is working space, kept to be used again.
    resampled: Vec<Particle>,
    weights: Vec<u32>,
    /// Which particles are consistent as they stand.
    is_consistent: Vec<bool>,
    /// The indices of those, which are the [`Donors`].
    donors: Vec<u32>,
}

impl ParticleFilter {
    pub(super) fn new(size: u32, inference: Inference, start: &Position) -> Self {
        let mut particle = Particle::new(*start.army(THEM));
        if start.side_to_move() == US {
            particle.en_passant_square = start.en_passant();
        }
        let len = size as usize;
        Self {
            size,
            inference,
            particles: vec![particle; len],
            resampled: Vec::with_capacity(len),
            weights: Vec::with_capacity(len),
            is_consistent: Vec::with_capacity(len),
            donors: Vec::with_capacity(len),
        }
    }

    pub(super) fn particles(&self) -> &[Particle] {
        &self.particles
    }

    /// Makes the particles consistent with `facts`, which have just taken in `observation`.
    #[inline(always)]
    pub(super) fn update(
        &mut self,
        facts: &Facts,
        observation: &Observation,
        model: &OpponentModel,
        guide: &impl Guide,
        recapture_rate: f32,
        rng: &mut Rng,
    ) {
        match observation {
            Observation::OwnMove { mv, before, capture } => {
                if let Some(capture) = capture {
                    self.remove_victim(facts, before, *mv, *capture, rng);
                }
                for particle in &mut self.particles {
                    particle.en_passant_square = None;
                }
            }
            Observation::TheirMove { before, turn, announcement } => {
                let transition =
                    Transition::new(facts, before, turn, announcement, model, recapture_rate)
                        .with_inference(self.inference);
                self.weights.clear();
                for particle in &self.particles {
                    self.weights.push(transition.likelihood(particle));
                }
                self.resample(
                    rng,
                    #[inline(always)]
                    |particle, _, rng| {
                        guide.change(
                            particle,
                            rng,
                            #[inline(always)]
                            |particle, rng| {
                                transition.propagate(particle, rng);
                                true
                            },
                        )
                    },
                );
            }
            // These count once the turn is over, in the likelihood of the move.
            Observation::TheirRefusal => return,
            Observation::OwnRefusal(_) | Observation::Asked => {}
        }
        self.restore_consistency(facts, observation, guide, rng);
    }

    /// Makes every particle hold a victim of the announced kind, and takes it off the board.
    fn remove_victim(
        &mut self,
        facts: &Facts,
        before: &Army,
        mv: Move,
        capture: Capture,
        rng: &mut Rng,
    ) {
        let is_en_passant = capture.en_passant || capture.square != mv.to;
        let beside = Square::new(mv.to.file(), mv.from.rank());
        let square = if is_en_passant { beside } else { mv.to };
        let kinds: &[Piece] = match capture.victim {
            _ if is_en_passant => &[Piece::Pawn],
            Some(Victim::Pawn) => &[Piece::Pawn],
            Some(Victim::Piece) => CAPTURABLE_PIECES,
            // No pawn stands on a back rank.
            None if (Square::A2..=Square::H7).contains(&square) => CAPTURABLE,
            None => CAPTURABLE_PIECES,
        };
        let wanted = PieceSquares::for_kinds(kinds, square.bitboard());
        // Some rule sets announce a capture en passant like any other.
        let may_be_en_passant = facts.rules.en_passant == EnPassant::Landing
            && capture.victim != Some(Victim::Piece)
            && before.of(Piece::Pawn).has(mv.from);
        let victim = |particle: &Particle| match wanted.men_of(&particle.army).next_square() {
            None if may_be_en_passant && particle.en_passant() == Some(mv.to) => Some(beside),
            found => found,
        };
        self.reweight(facts, |particle| victim(particle).is_some());
        let repairer = Repairer::new(facts);
        self.resample(rng, |particle, donors, rng| {
            if victim(particle).is_none() {
                repairer.force_man_onto(particle, wanted, square, donors, rng);
            }
            let Some(square) = victim(particle) else { return false };
            particle.army.remove(square);
            true
        });
    }

    /// Leaves only consistent particles, and as many as there should be.
    #[inline(always)]
    fn restore_consistency(
        &mut self,
        facts: &Facts,
        observation: &Observation,
        guide: &impl Guide,
        rng: &mut Rng,
    ) {
        self.reweight(
            facts,
            #[inline(always)]
            |particle| Conflict::after(observation, facts, particle).is_none(),
        );
        if self.donors.len() == self.size as usize {
            return;
        }
        let repairer = Repairer::new(facts);
        self.resample(
            rng,
            #[inline(always)]
            |particle, donors, rng| {
                donors.is_parent_consistent
                    || guide.change(particle, rng, |particle, rng| {
                        repairer.repair(particle, donors, rng)
                    })
            },
        );
        // The filter has collapsed, and starts again from the facts alone.
        if self.particles.is_empty() {
            let fresh =
                (0..REINITIALISATION_SAMPLES).filter_map(|_| repairer.sample_from_scratch(rng));
            self.particles.extend(fresh.take(self.size as usize));
            self.refill(rng);
        }
    }

    #[inline(always)]
    fn reweight(&mut self, facts: &Facts, is_consistent: impl Fn(&Particle) -> bool) {
        let scale = match self.inference {
            Inference::Lenient => INCONSISTENT_WEIGHT_SCALE,
            Inference::Adaptive => {
                INCONSISTENT_WEIGHT_SCALE * facts.enemy_count.min(MEN_FOR_FULL_SCALE)
                    / MEN_FOR_FULL_SCALE
            }
        };
        let inconsistent_weight =
            (scale / self.size.isqrt()).clamp(MIN_INCONSISTENT_WEIGHT, FULL_WEIGHT);
        self.weights.clear();
        self.is_consistent.clear();
        self.donors.clear();
        for (index, particle) in (0..).zip(&self.particles) {
            let is_consistent = is_consistent(particle);
            self.weights.push(if is_consistent { FULL_WEIGHT } else { inconsistent_weight });
            self.is_consistent.push(is_consistent);
            if is_consistent {
                self.donors.push(index);
            }
        }
    }

    /// Systematic resampling by `weights`, so equal weights keep every particle. `mutate` may
    /// change each new particle, and returns whether to keep it.
    #[inline(always)]
    fn resample(
        &mut self,
        rng: &mut Rng,
        mut mutate: impl FnMut(&mut Particle, Donors<'_>, &mut Rng) -> bool,
    ) {
        // Weights are multiplied by the size, so that the samples are exactly `total` apart.
        let size = u64::from(self.size);
        let total: u64 = self.weights.iter().map(|&weight| u64::from(weight)).sum();
        let mut next_sample = (total * u64::from(rng.below(1 << OFFSET_BITS))) >> OFFSET_BITS;
        let mut cumulative = 0;
        self.resampled.clear();
        for (index, (parent, &weight)) in self.particles.iter().zip(&self.weights).enumerate() {
            cumulative += u64::from(weight) * size;
            while next_sample < cumulative {
                next_sample += total;
                let mut particle = *parent;
                let is_parent_consistent = self.is_consistent.get(index) == Some(&true);
                let donors = Donors {
                    particles: &self.particles,
                    indices: &self.donors,
                    is_parent_consistent,
                };
                if mutate(&mut particle, donors, rng) {
                    self.resampled.push(particle);
                }
            }
        }
        std::mem::swap(&mut self.particles, &mut self.resampled);
        self.refill(rng);
    }

    /// Replaces the particles that were given up by copies of the others.
    fn refill(&mut self, rng: &mut Rng) {
        let kept = self.particles.len();
        while kept > 0 && self.particles.len() < self.size as usize {
            self.particles.push(self.particles[rng.index(kept)]);
        }
    }
}
