//! What games cost, and so how many fit in a time.

use std::ops::{Add, Mul, Sub};
use std::time::Duration;

/// In seconds.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cost {
    /// For how long it keeps one thread from other work.
    pub wall: f64,
    /// Its engines' included.
    pub cpu: f64,
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { wall: self.wall + other.wall, cpu: self.cpu + other.cpu }
    }
}

impl Sub for Cost {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self + other * -1.0
    }
}

impl Mul<f64> for Cost {
    type Output = Self;

    fn mul(self, times: f64) -> Self {
        Self { wall: times * self.wall, cpu: times * self.cpu }
    }
}

/// What the games of an experiment cost.
#[derive(Clone, Copy, Debug)]
pub struct Pace {
    pub game: Cost,
    /// What it costs besides, however many games it has.
    pub fixed: Cost,
    /// The games that are played at once.
    pub threads: u64,
}

impl Pace {
    /// The seconds that so many games take.
    pub fn seconds(&self, games: f64) -> f64 {
        (self.fixed + self.game * games).wall / self.threads as f64
    }

    pub fn cpu_seconds(&self, games: f64) -> f64 {
        (self.fixed + self.game * games).cpu
    }

    pub fn games_in(&self, time: Duration) -> f64 {
        ((time.as_secs_f64() * self.threads as f64 - self.fixed.wall) / self.game.wall).max(0.0)
    }
}
