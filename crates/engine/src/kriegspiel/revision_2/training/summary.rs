//! The figures that a training run reports.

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

/// The means over a stretch of training in the league.
#[derive(Clone, Copy, Debug, Default)]
pub struct Summary {
    /// The result, from −1 to 1, against itself, its past weights, revision 1, a raider, `recapture`
    /// and `random`.
    pub results: [Mean; 6],
    /// The entropy of a move, in the opening and later.
    pub opening_entropy: Mean,
    /// See `opening_entropy`.
    pub entropy: Mean,
    /// The length of a whole game.
    pub plies: Mean,
    /// The squared error of the value network.
    pub value_error: Mean,
    /// By how many nats the belief network picks the true army better than chance does.
    pub belief_gain: Mean,
}

impl Summary {
    pub fn merge(&mut self, other: &Self) {
        for (result, more) in self.results.iter_mut().zip(other.results) {
            result.merge(more);
        }
        self.opening_entropy.merge(other.opening_entropy);
        self.entropy.merge(other.entropy);
        self.plies.merge(other.plies);
        self.value_error.merge(other.value_error);
        self.belief_gain.merge(other.belief_gain);
    }
}
