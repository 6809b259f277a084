//! The figures that a training run reports.

use std::fmt;

use super::league::{KINDS, kind_names};

#[derive(Clone, Copy, Debug, Default)]
pub struct Mean {
    count: f32,
    sum: f32,
}

impl Mean {
    pub(super) fn record(&mut self, value: f32) {
        self.count += 1.0;
        self.sum += value;
    }

    fn merge(&mut self, other: Self) {
        self.count += other.count;
        self.sum += other.sum;
    }

    /// NaN if nothing was recorded.
    pub fn value(self) -> f32 {
        self.sum / self.count
    }
}

/// The means over a round in the league.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Summary {
    /// The result of each kind of game, from −1 to 1.
    pub(super) results: [Mean; KINDS],
    /// The share of the raids that took the queen.
    pub(super) queens_lost: Mean,
    /// The entropy of a move, in the opening and later.
    pub(super) opening_entropy: Mean,
    pub(super) entropy: Mean,
    /// The squared error of the value network.
    pub(super) value_error: Mean,
    /// By how many nats the belief network picks the true army better than chance does.
    pub(super) belief_gain: Mean,
}

impl Summary {
    pub(super) fn heading() -> String {
        let kinds = kind_names().map(|name| format!("{name:>6}")).join(" ");
        format!("{kinds} queens   entropy  value belief")
    }

    pub(super) fn merge(&mut self, other: &Self) {
        for (result, more) in self.results.iter_mut().zip(other.results) {
            result.merge(more);
        }
        self.queens_lost.merge(other.queens_lost);
        self.opening_entropy.merge(other.opening_entropy);
        self.entropy.merge(other.entropy);
        self.value_error.merge(other.value_error);
        self.belief_gain.merge(other.belief_gain);
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for result in self.results {
            write!(f, "{:+6.2} ", result.value())?;
        }
        write!(f, "{:6.3} ", self.queens_lost.value())?;
        write!(f, "{:4.2} {:4.2} ", self.opening_entropy.value(), self.entropy.value())?;
        write!(f, "{:6.3} {:6.3}", self.value_error.value().sqrt(), self.belief_gain.value())
    }
}
