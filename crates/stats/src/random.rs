//! Seeded random numbers, for the methods that sample.

use std::f64::consts::TAU;

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use crate::logistic::score_of_elo;

/// A stream of random numbers that depends on its seed alone.
pub struct Random(ChaCha8Rng);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(ChaCha8Rng::seed_from_u64(seed))
    }

    /// From 0 up to 1.
    pub fn uniform(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// From the standard normal distribution, by Box and Muller's method.
    pub fn normal(&mut self) -> f64 {
        (-2.0 * (1.0 - self.uniform()).ln()).sqrt() * (TAU * self.uniform()).cos()
    }

    /// The pentanomial counts of an engine that leads by `elo`, in independent games. Between equals,
    /// a share `draws` of them is drawn.
    pub fn pairs(&mut self, elo: f64, draws: f64, pairs: u64) -> [u64; 5] {
        let score = score_of_elo(elo);
        let drawn = 4.0 * draws * score * (1.0 - score);
        let mut half_points = || match self.uniform() {
            draw if draw < drawn => 1,
            win if win < score + drawn / 2.0 => 2,
            _ => 0,
        };
        let mut counts = [0; 5];
        for _ in 0..pairs {
            counts[half_points() + half_points()] += 1;
        }
        counts
    }
}
