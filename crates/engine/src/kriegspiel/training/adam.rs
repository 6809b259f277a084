//! Backpropagation, and the Adam optimiser (Kingma and Ba, 2015).

use crate::Rng;
use crate::kriegspiel::policy::network::{Network, Row, WIDTH};

/// The largest initial weights into a hidden unit, and out of it.
const INITIAL_INPUT_WEIGHT: f32 = 0.2;
const INITIAL_OUTPUT_WEIGHT: f32 = 0.02;

const BETA_1: f32 = 0.9;
const BETA_2: f32 = 0.998;
const EPSILON: f32 = 1e-6;

impl<const ROWS: usize> Network<ROWS> {
    /// Gives random weights to each hidden unit that has no output weight yet.
    pub(super) fn initialise_unused_units(&mut self, rng: &mut Rng) {
        // From `-bound` to `bound`, in steps of a thousandth of it.
        let mut uniform = |bound: f32| bound * (rng.below(2001) as f32 / 1000.0 - 1.0);
        self.rows[ROWS - 1][0] = 1.0;
        for unit in 1..WIDTH {
            if self.rows[ROWS - 1][unit] == 0.0 {
                for row in &mut self.rows {
                    row[unit] = uniform(INITIAL_INPUT_WEIGHT);
                }
                self.rows[ROWS - 1][unit] = uniform(INITIAL_OUTPUT_WEIGHT);
            }
        }
    }

    /// Backpropagates the derivative by the output through the output layer. Adds that layer's part
    /// to `gradient`, and returns the deltas: the derivatives by the pre-activations `sums`.
    pub(super) fn backward(&self, sums: &Row, output_delta: f32, gradient: &mut Self) -> Row {
        let activations = Self::activations(sums);
        // The skip connection's output weight stays 1, so that its weights can be read as they are.
        for (weight, activation) in gradient.rows[ROWS - 1].iter_mut().zip(activations).skip(1) {
            *weight += output_delta * activation;
        }
        std::array::from_fn(|unit| {
            let is_active = unit == 0 || sums[unit] > 0.0;
            if is_active { output_delta * self.rows[ROWS - 1][unit] } else { 0.0 }
        })
    }

    /// Adds to this gradient the part of the inputs from number `first` on.
    pub(super) fn add_input_gradients(&mut self, first: usize, inputs: &[f32], deltas: &Row) {
        for (row, input) in self.rows[first..].iter_mut().zip(inputs) {
            for (weight, delta) in row.iter_mut().zip(deltas) {
                *weight += input * delta;
            }
        }
    }
}

pub(super) struct Adam<N> {
    first_moment: N,
    second_moment: N,
    steps: i32,
}

impl<const ROWS: usize> Adam<Network<ROWS>> {
    pub(super) fn new() -> Self {
        Self { first_moment: Network::ZERO, second_moment: Network::ZERO, steps: 0 }
    }

    /// One step of gradient ascent along the sum of `gradients`.
    pub(super) fn ascend<'a>(
        &mut self,
        network: &mut Network<ROWS>,
        gradients: impl Iterator<Item = &'a Network<ROWS>> + Clone,
        learning_rate: f32,
    ) {
        self.steps += 1;
        // Bias correction.
        let step_size = learning_rate * (1.0 - BETA_2.powi(self.steps)).sqrt()
            / (1.0 - BETA_1.powi(self.steps));
        for row in 0..ROWS {
            for unit in 0..WIDTH {
                let gradient: f32 = gradients.clone().map(|part| part.rows[row][unit]).sum();
                let first = &mut self.first_moment.rows[row][unit];
                let second = &mut self.second_moment.rows[row][unit];
                *first += (1.0 - BETA_1) * (gradient - *first);
                *second += (1.0 - BETA_2) * (gradient * gradient - *second);
                network.rows[row][unit] += step_size * *first / (second.sqrt() + EPSILON);
            }
        }
    }
}
