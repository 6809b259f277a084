//! A network with one small hidden layer of ReLUs, and a linear skip connection.
//!
//! Only `f32` addition, multiplication and comparison are used, in a fixed order, and IEEE 754
//! makes those the same on every platform and at every vector width.

/// Unit 0 is the skip connection. The others are the hidden units.
pub(crate) const WIDTH: usize = 32;
pub(crate) type Row = [f32; WIDTH];

/// A row of weights for each input, and then one for the output.
#[derive(Clone)]
#[repr(align(64))]
pub(crate) struct Network<const ROWS: usize> {
    pub(crate) rows: [Row; ROWS],
}

impl<const ROWS: usize> Network<ROWS> {
    pub(crate) const ZERO: Self = Self { rows: [[0.0; WIDTH]; ROWS] };

    /// Adds the weighted inputs, from number `first` on, to the pre-activations `sums`.
    #[inline(always)]
    pub(crate) fn accumulate(&self, mut sums: Row, first: usize, inputs: &[f32]) -> Row {
        for (row, input) in self.rows[first..].iter().zip(inputs) {
            for unit in 0..WIDTH {
                sums[unit] += row[unit] * input;
            }
        }
        sums
    }

    #[inline(always)]
    pub(crate) fn activations(sums: &Row) -> Row {
        let mut activations = *sums;
        for activation in &mut activations {
            *activation = if *activation > 0.0 { *activation } else { 0.0 };
        }
        activations[0] = sums[0];
        activations
    }

    #[inline(always)]
    pub(crate) fn output(&self, sums: &Row) -> f32 {
        let mut terms = Self::activations(sums);
        for (term, weight) in terms.iter_mut().zip(&self.rows[ROWS - 1]) {
            *term *= weight;
        }
        // A pairwise sum, which vectorises.
        let mut half = WIDTH / 2;
        while half > 0 {
            for unit in 0..half {
                terms[unit] += terms[unit + half];
            }
            half /= 2;
        }
        terms[0]
    }
}
