//! Gradients of a network, and the Adam optimiser (Kingma and Ba, 2015).

use crate::Rng;
use crate::kriegspiel::choice::network::{Network, Row, WIDTH};

impl<const ROWS: usize> Network<ROWS> {
    /// Gives each hidden unit that has no weights yet random inputs, from which it can learn.
    pub(super) fn wake_idle_units(&mut self, rng: &mut Rng) {
        let mut random = |size: f32| size * (rng.below(2001) as f32 / 1000.0 - 1.0);
        self.0[ROWS - 1][0] = 1.0;
        for lane in 1..WIDTH {
            if self.0[ROWS - 1][lane] == 0.0 {
                self.0.iter_mut().for_each(|row| row[lane] = random(0.2));
                self.0[ROWS - 1][lane] = random(0.02);
            }
        }
    }

    /// Adds to `gradient` what the output's row owes to `slope`, the derivative by the output,
    /// and gives the derivatives by the sums.
    pub(super) fn backward(&self, sums: &Row, slope: f32, gradient: &mut Self) -> Row {
        let activations = Self::activations(sums);
        // The weighted sum's own output weight stays 1, so that its weights can be read as they are.
        (1..WIDTH).for_each(|lane| gradient.0[ROWS - 1][lane] += slope * activations[lane]);
        std::array::from_fn(|lane| {
            if lane == 0 || sums[lane] > 0.0 { slope * self.0[ROWS - 1][lane] } else { 0.0 }
        })
    }

    /// Adds to this gradient what the inputs from number `first` on owe to `slopes`.
    pub(super) fn blame(&mut self, first: usize, inputs: &[f32], slopes: &Row) {
        for (row, input) in self.0[first..].iter_mut().zip(inputs) {
            row.iter_mut().zip(slopes).for_each(|(cell, slope)| *cell += input * slope);
        }
    }
}

/// The running means of the gradient and of its square.
pub(super) struct Adam<N> {
    mean: N,
    square: N,
    steps: i32,
}

impl<const ROWS: usize> Adam<Network<ROWS>> {
    const DECAYS: (f32, f32) = (0.9, 0.998);

    pub(super) fn new() -> Self {
        Self { mean: Network::ZERO, square: Network::ZERO, steps: 0 }
    }

    pub(super) fn ascend<'a>(
        &mut self,
        network: &mut Network<ROWS>,
        gradients: impl Iterator<Item = &'a Network<ROWS>> + Clone,
        rate: f32,
    ) {
        let (fast, slow) = Self::DECAYS;
        self.steps += 1;
        let rate = rate * (1.0 - slow.powi(self.steps)).sqrt() / (1.0 - fast.powi(self.steps));
        for (row, lane) in (0..ROWS).flat_map(|row| (0..WIDTH).map(move |lane| (row, lane))) {
            let slope: f32 = gradients.clone().map(|gradient| gradient.0[row][lane]).sum();
            let (mean, square) = (&mut self.mean.0[row][lane], &mut self.square.0[row][lane]);
            *mean += (1.0 - fast) * (slope - *mean);
            *square += (1.0 - slow) * (slope * slope - *square);
            network.0[row][lane] += rate * *mean / (square.sqrt() + 1e-6);
        }
    }
}
