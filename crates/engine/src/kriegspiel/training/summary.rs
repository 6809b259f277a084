//! The figures that a training run reports.

/// A running mean.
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

/// The means over a stretch of training.
#[derive(Clone, Copy, Debug, Default)]
pub struct Summary {
    /// The score against itself, its past opponents, `recapture` and `random`.
    pub scores: [Mean; 4],
    /// The entropy of a decision.
    pub entropy: Mean,
    /// The length of a game.
    pub plies: Mean,
    /// The critic's squared error at a turn.
    pub critic_error: Mean,
}

impl Summary {
    /// Takes in the games of `other`.
    pub fn merge(&mut self, other: &Self) {
        for (score, more) in self.scores.iter_mut().zip(other.scores) {
            score.merge(more);
        }
        self.entropy.merge(other.entropy);
        self.plies.merge(other.plies);
        self.critic_error.merge(other.critic_error);
    }
}
