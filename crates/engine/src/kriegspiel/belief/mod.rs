//! The belief: a pool of particles that agree with the facts.
//!
//! Each answer weighs the particles, and a new pool is drawn by those weights. A particle that
//! contradicts the answer keeps a small weight, and is repaired if it is drawn: it is wrong about a
//! man or two, and to discard it would also discard its guesses about all the others.

mod flaw;
mod lottery;
pub(super) mod manner;
mod opponent;
mod repair;

use kriegbench_board::{Army, Move, Piece, Position, Rules, Square};
use kriegbench_referee::{Capture, EnPassant, Victim};

pub(super) use self::flaw::Flaw;
pub(super) use self::opponent::PURPOSEFUL_TAKE_BACKS;
use self::opponent::TheirMove;
#[cfg(feature = "training")]
pub(super) use self::opponent::quiet_reach;
use self::repair::Repairer;
use super::facts::{Event, Facts};
use super::particle::{Particle, Places};
use super::{THEM, US};
use crate::Rng;

/// The weight of a particle that an answer says nothing against.
const FULL_WEIGHT: u32 = 1 << 12;

/// The fresh armies that are tried when no particle can be repaired.
const INVENTIONS: u32 = 64;

pub(super) struct Pool {
    size: u32,
    /// Equally likely. There are `size` of them, or none while no fitting army can be found.
    particles: Vec<Particle>,
    /// The rest is working space, kept so that no move allocates.
    drawn: Vec<Particle>,
    weights: Vec<u32>,
    /// Which particles fit the answer as they stand, and their indices.
    fits: Vec<bool>,
    donors: Vec<u32>,
}

impl Pool {
    pub(super) fn new(size: u32, start: &Position) -> Self {
        let passed = start.en_passant().filter(|_| start.side_to_move() == US);
        let len = size as usize;
        Self {
            size,
            particles: vec![Particle { passed, ..Particle::new(*start.army(THEM)) }; len],
            drawn: Vec::with_capacity(len),
            weights: Vec::with_capacity(len),
            fits: Vec::with_capacity(len),
            donors: Vec::with_capacity(len),
        }
    }

    pub(super) fn particles(&self) -> &[Particle] {
        &self.particles
    }

    /// Brings the pool into agreement with `facts`, which have just taken in `event`.
    #[inline(always)]
    pub(super) fn update(
        &mut self,
        facts: &Facts,
        event: &Event,
        they_take_back: f32,
        rng: &mut Rng,
    ) {
        match event {
            Event::OwnMove { mv, before, capture } => {
                if let Some(capture) = capture {
                    self.take_victim(facts, before, *mv, *capture, rng);
                }
                self.particles.iter_mut().for_each(|particle| particle.passed = None);
            }
            Event::TheirMove { before, turn, announcement } => {
                let their_move = TheirMove::new(facts, before, turn, announcement, they_take_back);
                self.weights.clear();
                for particle in &self.particles {
                    self.weights.push(their_move.likelihood(particle));
                }
                self.draw(
                    rng,
                    #[inline(always)]
                    |particle, _, rng| their_move.play(particle, rng),
                );
            }
            // These count once the turn is over, in the likelihood of the move.
            Event::TheirRefusal => return,
            Event::OwnRefusal(_) | Event::Asked => {}
        }
        self.conform(facts, event, rng);
    }

    /// Makes every particle hold a victim of the announced kind, and takes it off the board.
    fn take_victim(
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
            Some(Victim::Piece) => &Piece::ALL[1..5],
            None if (Square::A2..=Square::H7).contains(&square) => &Piece::ALL[..5],
            None => &Piece::ALL[1..5],
        };
        let wanted = Places::for_kinds(kinds, square.bitboard());
        let may_be_unmarked = facts.rules.en_passant == EnPassant::Landing
            && capture.victim != Some(Victim::Piece)
            && before.of(Piece::Pawn).has(mv.from);
        let victim = |particle: &Particle| match wanted.men_of(&particle.army).next_square() {
            None if may_be_unmarked && particle.en_passant() == Some(mv.to) => Some(beside),
            found => found,
        };
        self.weigh(|particle| victim(particle).is_some());
        let repairer = Repairer::new(facts);
        self.draw(rng, |particle, donors, rng| {
            if victim(particle).is_none() {
                repairer.supply(particle, wanted, square, donors, rng);
            }
            victim(particle).inspect(|&square| particle.army.remove(square)).is_some()
        });
    }

    /// Leaves only particles with no flaw, and as many as there should be.
    #[inline(always)]
    fn conform(&mut self, facts: &Facts, event: &Event, rng: &mut Rng) {
        self.weigh(
            #[inline(always)]
            |particle| Flaw::after(event, facts, particle).is_none(),
        );
        if self.donors.len() == self.size as usize {
            return;
        }
        let repairer = Repairer::new(facts);
        self.draw(
            rng,
            #[inline(always)]
            |particle, donors, rng| donors.is_fit() || repairer.repair(particle, donors, rng),
        );
        if self.particles.is_empty() {
            self.particles.extend(
                (0..INVENTIONS).filter_map(|_| repairer.invent(rng)).take(self.size as usize),
            );
            self.top_up(rng);
        }
    }

    #[inline(always)]
    fn weigh(&mut self, fits: impl Fn(&Particle) -> bool) {
        // A large pool can afford to trust its survivors. A small one needs every army that it has.
        let flawed = (FULL_WEIGHT * 7 / self.size.isqrt()).clamp(FULL_WEIGHT / 12, FULL_WEIGHT);
        self.weights.clear();
        self.fits.clear();
        self.donors.clear();
        for (index, particle) in (0..).zip(&self.particles) {
            let fits = fits(particle);
            self.weights.push(if fits { FULL_WEIGHT } else { flawed });
            self.fits.push(fits);
            self.donors.extend(fits.then_some(index));
        }
    }

    /// Draws a new pool by `weights`, and lets `adapt` change each drawn particle or reject it.
    ///
    /// The draws are evenly spaced (systematic resampling), so equal weights keep every particle.
    #[inline(always)]
    fn draw(
        &mut self,
        rng: &mut Rng,
        mut adapt: impl FnMut(&mut Particle, Donors<'_>, &mut Rng) -> bool,
    ) {
        let size = u64::from(self.size);
        let total: u64 = self.weights.iter().map(|&weight| u64::from(weight)).sum();
        let (mut covered, mut next) = (0, (total * u64::from(rng.below(1 << 16))) >> 16);
        self.drawn.clear();
        for (index, (parent, &weight)) in self.particles.iter().zip(&self.weights).enumerate() {
            covered += u64::from(weight) * size;
            while next < covered {
                next += total;
                let mut particle = *parent;
                let is_fit = self.fits.get(index) == Some(&true);
                if adapt(
                    &mut particle,
                    Donors { pool: &self.particles, indices: &self.donors, is_fit },
                    rng,
                ) {
                    self.drawn.push(particle);
                }
            }
        }
        std::mem::swap(&mut self.particles, &mut self.drawn);
        self.top_up(rng);
    }

    fn top_up(&mut self, rng: &mut Rng) {
        let found = self.particles.len();
        while found > 0 && self.particles.len() < self.size as usize {
            self.particles.push(self.particles[rng.index(found)]);
        }
    }
}

/// The particles that fitted an answer as they stood. A repair copies from them.
#[derive(Clone, Copy, Default)]
struct Donors<'a> {
    pool: &'a [Particle],
    indices: &'a [u32],
    is_fit: bool,
}

impl<'a> Donors<'a> {
    /// Whether the particle in hand is one of them.
    fn is_fit(self) -> bool {
        self.is_fit
    }

    /// One of them, or now and then none: the fewer they are, the less they are trusted.
    fn pick(self, rng: &mut Rng) -> Option<&'a Army> {
        let index = rng.index(self.indices.len() + 1);
        self.indices.get(index).map(|&index| &self.pool[index as usize].army)
    }
}
