//! The sum over rounds of the outer product of each round's gradient: the middle of the sandwich
//! estimate of variance.

use nalgebra::{DMatrix, DVector};

use super::covariance::{BLOCK, lazy_zeros};

/// How many vectors share one pass over the listed rounds.
const LANES: usize = 16;

/// Rounds are listed, gradient by gradient, until the list is half as large as the triangle of a
/// matrix. Later rounds are summed in such a matrix, which bounds the memory.
#[derive(Debug, Default)]
pub(super) struct Scatter {
    /// The rounds that had any game.
    pub(super) rounds: f64,
    /// Their games, and the sum over rounds of the square of that number.
    pub(super) games: f64,
    squared_games: f64,
    /// The sums of the gradients' lengths among the engines, to the second power and to the fourth.
    powers: [f64; 2],
    /// The gradient of the open round, and the parameters that it touches.
    gradient: Vec<Option<f64>>,
    touched: Vec<usize>,
    /// The listed rounds, end to end, and the length of each.
    parameters: Vec<u32>,
    slopes: Vec<f64>,
    lengths: Vec<u32>,
    /// The lower triangle of the other rounds' sum, with its diagonal halved.
    summed: Option<DMatrix<f64>>,
}

impl Scatter {
    pub(super) fn new(parameters: usize) -> Self {
        Self { gradient: vec![None; parameters], ..Self::default() }
    }

    /// Adds to the gradient of the open round.
    pub(super) fn add_slope(&mut self, parameter: usize, slope: f64) {
        if self.gradient[parameter].is_none() {
            self.touched.push(parameter);
        }
        *self.gradient[parameter].get_or_insert(0.0) += slope;
    }

    /// The games in the round of an average game.
    pub(super) fn round_size(&self) -> f64 {
        (self.squared_games / self.games).max(1.0)
    }

    /// How many rounds of equal weight would carry the scatter as evenly.
    pub(super) fn carriers(&self) -> f64 {
        (self.powers[0].powi(2) / self.powers[1]).max(1.0)
    }

    /// Closes the open round, which had so many `games`.
    pub(super) fn end_round(&mut self, games: usize) {
        if self.touched.is_empty() {
            return;
        }
        self.rounds += 1.0;
        self.games += games as f64;
        self.squared_games += (games as f64).powi(2);
        self.touched.sort_unstable();
        let first = self.slopes.len();
        for parameter in self.touched.drain(..) {
            self.parameters.push(parameter as u32);
            self.slopes.extend(self.gradient[parameter].take());
        }
        // White's advantage is the last parameter of every round.
        let square: f64 =
            self.slopes[first..self.slopes.len() - 1].iter().map(|slope| slope * slope).sum();
        self.powers = [self.powers[0] + square, self.powers[1] + square * square];
        let size = self.gradient.len();
        if self.slopes.len() <= size * size / 6 {
            self.lengths.push((self.slopes.len() - first) as u32);
            return;
        }
        let summed = self.summed.get_or_insert_with(|| lazy_zeros(size));
        for at in first..self.slopes.len() {
            let parameter = self.parameters[at] as usize;
            let slope = self.slopes[at];
            let column = &mut summed.as_mut_slice()[parameter * size..][..size];
            column[parameter] += slope * slope / 2.0;
            for (&row, other) in self.parameters[at + 1..].iter().zip(&self.slopes[at + 1..]) {
                column[row as usize] += slope * other;
            }
        }
        self.parameters.truncate(first);
        self.slopes.truncate(first);
    }

    /// For each vector, the sum over rounds of its squared product with the round's gradient.
    pub(super) fn quadratic_forms(&self, vectors: &[DVector<f64>]) -> Vec<f64> {
        let mut forms = Vec::new();
        for chunk in vectors.chunks(LANES) {
            forms.extend(&self.listed_forms(chunk)[..chunk.len()]);
        }
        if let Some(summed) = &self.summed {
            let size = summed.nrows();
            let vectors = DMatrix::from_columns(vectors);
            let mut product = DMatrix::zeros(size, forms.len());
            for start in (0..size).step_by(BLOCK) {
                let width = BLOCK.min(size - start);
                let strip = summed.view((start, start), (size - start, width));
                let factors = vectors.rows(start, width);
                product.rows_mut(start, size - start).gemm(1.0, &strip, &factors, 1.0);
            }
            for (index, form) in forms.iter_mut().enumerate() {
                *form += 2.0 * vectors.column(index).dot(&product.column(index));
            }
        }
        forms
    }

    fn listed_forms(&self, vectors: &[DVector<f64>]) -> [f64; LANES] {
        let mut interleaved = vec![[0.0; LANES]; self.gradient.len()];
        for (lane, vector) in vectors.iter().enumerate() {
            for (row, &entry) in interleaved.iter_mut().zip(vector.as_slice()) {
                row[lane] = entry;
            }
        }
        let mut forms = [0.0; LANES];
        let mut entries = self.parameters.iter().zip(&self.slopes);
        for &length in &self.lengths {
            let mut products = [0.0; LANES];
            for (&parameter, slope) in entries.by_ref().take(length as usize) {
                let row = &interleaved[parameter as usize];
                for lane in 0..LANES {
                    products[lane] += slope * row[lane];
                }
            }
            for lane in 0..LANES {
                forms[lane] += products[lane] * products[lane];
            }
        }
        forms
    }
}
