//! Backpropagation, and the AdamW optimiser (Loshchilov and Hutter, 2019).

use crate::Rng;
use crate::kriegspiel::neural::network::{Accumulator, Inputs, Layout, Network, Row};

const BETA_1: f32 = 0.9;
const BETA_2: f32 = 0.998;
const EPSILON: f32 = 1e-6;
/// Smaller moments are taken as 0, since subnormal numbers are slow.
const MIN_MOMENT: f32 = 1e-20;

/// The inputs of one case, kept until its error is known.
#[derive(Clone, Default)]
pub(super) struct InputList {
    entries: Vec<(u32, f32)>,
}

impl Inputs for InputList {
    #[inline(always)]
    fn set(&mut self, input: usize) {
        self.add(input, 1.0);
    }

    #[inline(always)]
    fn add(&mut self, input: usize, value: f32) {
        self.entries.push((input as u32, value));
    }
}

impl InputList {
    pub(super) fn new() -> Self {
        Self { entries: Vec::with_capacity(128) }
    }

    #[inline(always)]
    pub(super) fn added_to<'a, const WIDTH: usize>(
        &self,
        mut accumulator: Accumulator<'a, WIDTH>,
    ) -> Accumulator<'a, WIDTH> {
        for &(input, value) in &self.entries {
            accumulator.add(input as usize, value);
        }
        accumulator
    }
}

impl<const WIDTH: usize> Network<WIDTH> {
    pub(super) fn zero(layout: Layout) -> Self {
        let inputs: usize = layout.groups.iter().map(|&(_, size)| size).sum();
        Self { rows: vec![Row::ZERO; inputs + 1] }
    }

    pub(super) fn zeros(&self) -> Self {
        Self { rows: vec![Row::ZERO; self.rows.len()] }
    }

    /// The same function with the further inputs of `layout`, which have yet to learn.
    pub(super) fn extended(&self, layout: Layout) -> Self {
        let mut net = Self::zero(layout);
        let (inputs, output) = (self.rows.len() - 1, net.rows.len() - 1);
        net.rows[..inputs].copy_from_slice(&self.rows[..inputs]);
        net.rows[output] = self.rows[inputs];
        net
    }

    /// Weights up to the given bounds into the hidden units, and out of them.
    pub(super) fn random(
        layout: Layout,
        input_bound: f32,
        output_bound: f32,
        rng: &mut Rng,
    ) -> Self {
        let mut net = Self::zero(layout);
        let output = net.rows.len() - 1;
        for (index, row) in net.rows.iter_mut().enumerate() {
            let bound = if index == output { output_bound } else { input_bound };
            for weight in &mut row.units[1..] {
                *weight = bound * (rng.below(2001) as f32 / 1000.0 - 1.0);
            }
        }
        net.rows[output].units[0] = 1.0;
        net
    }

    /// Backpropagates the derivative by the output. Adds the output layer's part to this gradient,
    /// and returns the deltas: the derivatives by the pre-activations.
    #[inline(always)]
    pub(super) fn add_output_gradient(
        &mut self,
        accumulator: &Accumulator<'_, WIDTH>,
        output_delta: f32,
    ) -> Row<WIDTH> {
        let mut activations = accumulator.activations();
        // The skip connection's output weight stays as it is.
        activations.units[0] = 0.0;
        let output = self.rows.len() - 1;
        self.rows[output].add_scaled(&activations, output_delta);
        let weights = accumulator.output_weights();
        let mut deltas = Row::ZERO;
        for unit in 0..WIDTH {
            let is_active = unit == 0 || activations.units[unit] > 0.0;
            deltas.units[unit] = if is_active { output_delta * weights.units[unit] } else { 0.0 };
        }
        deltas
    }

    #[inline(always)]
    pub(super) fn add_input_gradients(&mut self, inputs: &InputList, deltas: &Row<WIDTH>) {
        for &(input, value) in &inputs.entries {
            self.rows[input as usize].add_scaled(deltas, value);
        }
    }

    /// Adds the gradient `other` to this one, and leaves it zero.
    #[inline(always)]
    pub(super) fn absorb(&mut self, other: &mut Self) {
        for (row, more) in self.rows.iter_mut().zip(&mut other.rows) {
            row.add_scaled(&std::mem::replace(more, Row::ZERO), 1.0);
        }
    }
}

/// How fast the weights of one input learn, and how fast they decay, relative to the learning rate.
#[derive(Clone, Copy)]
pub(super) struct RowRates {
    pub(super) learning: f32,
    pub(super) decay: f32,
}

pub(super) struct Adam<const WIDTH: usize> {
    first_moment: Network<WIDTH>,
    second_moment: Network<WIDTH>,
    rates: Vec<RowRates>,
    steps: i32,
}

impl<const WIDTH: usize> Adam<WIDTH> {
    /// `rates_of` gives the rates of a group of inputs by its name.
    pub(super) fn new(layout: Layout, rates_of: impl Fn(&str) -> RowRates) -> Self {
        let mut rates = Vec::new();
        for &(name, size) in layout.groups {
            rates.extend(std::iter::repeat_n(rates_of(name), size));
        }
        rates.push(RowRates { learning: 1.0, decay: 0.0 });
        Self {
            first_moment: Network::zero(layout),
            second_moment: Network::zero(layout),
            rates,
            steps: 0,
        }
    }

    /// One step of gradient ascent. It leaves `gradient` zero.
    #[inline(always)]
    pub(super) fn ascend(
        &mut self,
        net: &mut Network<WIDTH>,
        gradient: &mut Network<WIDTH>,
        learning_rate: f32,
    ) {
        self.steps += 1;
        let bias_correction =
            (1.0 - BETA_2.powi(self.steps)).sqrt() / (1.0 - BETA_1.powi(self.steps));
        let flush = |moment: f32| if moment.abs() < MIN_MOMENT { 0.0 } else { moment };
        for (row, rates) in self.rates.iter().enumerate() {
            let step_size = learning_rate * rates.learning * bias_correction;
            let retained = 1.0 - learning_rate * rates.decay;
            let gradients = std::mem::replace(&mut gradient.rows[row], Row::ZERO).units;
            let first = &mut self.first_moment.rows[row].units;
            let second = &mut self.second_moment.rows[row].units;
            let weights = &mut net.rows[row].units;
            for unit in 0..WIDTH {
                let gradient = gradients[unit];
                first[unit] = flush(first[unit] + (1.0 - BETA_1) * (gradient - first[unit]));
                second[unit] =
                    flush(second[unit] + (1.0 - BETA_2) * (gradient * gradient - second[unit]));
                weights[unit] = flush(
                    weights[unit] * retained
                        + step_size * first[unit] / (second[unit].sqrt() + EPSILON),
                );
            }
        }
    }
}
