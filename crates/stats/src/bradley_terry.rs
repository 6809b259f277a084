//! The Bradley–Terry likelihood, in log-odds, with a draw as half a win.
//!
//! The parameters are each engine's strength and then White's advantage.

use nalgebra::{DMatrix, DVector};

use crate::ELO_PER_LOGIT;
use crate::root::bisect;

/// Deviations of the normal priors: wide enough not to bias a fit, and they keep a sweep finite.
const STRENGTH_PRIOR: f64 = 4000.0 / ELO_PER_LOGIT;
/// A strength that is given, and not fitted.
const PINNED_PRIOR: f64 = 0.01 / ELO_PER_LOGIT;
const ADVANTAGE_PRIOR: f64 = 400.0 / ELO_PER_LOGIT;

/// The games of two engines with one assignment of colours.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cell {
    pub(crate) white: usize,
    pub(crate) black: usize,
    pub(crate) games: f64,
    pub(crate) white_points: f64,
}

impl Cell {
    /// The parameters that add up to White's log-odds, with their signs.
    fn terms(&self, theta: &DVector<f64>) -> [(usize, f64); 3] {
        [(self.white, 1.0), (self.black, -1.0), (theta.len() - 1, 1.0)]
    }

    fn logit(&self, theta: &DVector<f64>) -> f64 {
        self.terms(theta).iter().map(|&(index, sign)| sign * theta[index]).sum()
    }

    pub(crate) fn expected_score(&self, theta: &DVector<f64>) -> f64 {
        1.0 / (1.0 + (-self.logit(theta)).exp())
    }

    pub(crate) fn add_gradient(&self, theta: &DVector<f64>, gradient: &mut DVector<f64>) {
        let surplus = self.white_points - self.games * self.expected_score(theta);
        self.terms(theta).iter().for_each(|&(index, sign)| gradient[index] += sign * surplus);
    }
}

#[derive(Debug)]
pub(crate) struct Model {
    cells: Vec<Cell>,
    prior_mean: DVector<f64>,
    prior_precision: DVector<f64>,
}

impl Model {
    pub(crate) fn new(engines: usize, cells: Vec<Cell>) -> Self {
        let deviation = |index| if index < engines { STRENGTH_PRIOR } else { ADVANTAGE_PRIOR };
        let prior_precision = DVector::from_fn(engines + 1, |i, _| deviation(i).powi(-2));
        Self { cells, prior_mean: DVector::zeros(engines + 1), prior_precision }
    }

    pub(crate) fn pin(&mut self, engine: usize, strength: f64) {
        (self.prior_mean[engine], self.prior_precision[engine]) = (strength, PINNED_PRIOR.powi(-2));
    }

    pub(crate) fn prior_mean(&self) -> DVector<f64> {
        self.prior_mean.clone()
    }

    pub(crate) fn zeros(&self) -> DVector<f64> {
        DVector::zeros(self.prior_precision.len())
    }

    fn log_posterior(&self, theta: &DVector<f64>) -> f64 {
        let cells = self.cells.iter().map(|cell| {
            let logit = cell.logit(theta);
            let softplus = logit.max(0.0) + (-logit.abs()).exp().ln_1p();
            cell.white_points * logit - cell.games * softplus
        });
        let off = theta - &self.prior_mean;
        cells.sum::<f64>() - off.component_mul(&off).dot(&self.prior_precision) / 2.0
    }

    /// The inverse of the information matrix: the covariance if all games were independent.
    pub(crate) fn covariance(&self, theta: &DVector<f64>) -> DMatrix<f64> {
        let mut information = DMatrix::from_diagonal(&self.prior_precision);
        for cell in &self.cells {
            let score = cell.expected_score(theta);
            for (row, row_sign) in cell.terms(theta) {
                for (column, column_sign) in cell.terms(theta) {
                    information[(row, column)] +=
                        row_sign * column_sign * cell.games * score * (1.0 - score);
                }
            }
        }
        information.cholesky().expect("the priors make it positive definite").inverse()
    }

    /// Maximises the log-posterior plus `tilt · θ` by Newton's method, from `theta`.
    pub(crate) fn maximise(&self, mut theta: DVector<f64>, tilt: &DVector<f64>) -> DVector<f64> {
        let objective = |theta: &DVector<f64>| self.log_posterior(theta) + tilt.dot(theta);
        for _ in 0..100 {
            let mut gradient =
                tilt - (&theta - &self.prior_mean).component_mul(&self.prior_precision);
            self.cells.iter().for_each(|cell| cell.add_gradient(&theta, &mut gradient));
            let mut step = self.covariance(&theta) * gradient;
            // Within a tenth of a logit the quadratic is trustworthy, and rounding is not.
            let before = objective(&theta);
            while step.amax() > 0.1 && objective(&(&theta + &step)) < before {
                step /= 2.0;
            }
            theta += &step;
            if step.amax() < 1e-4 {
                break;
            }
        }
        theta
    }

    /// The greatest `contrast · θ` among the θ whose deviance from `best` is at most `limit`.
    ///
    /// Each tilt along the contrast gives one point of its profile likelihood. `variance`, the
    /// contrast's, only guides the search.
    pub(crate) fn profile_bound(
        &self,
        best: &DVector<f64>,
        contrast: &DVector<f64>,
        variance: f64,
        limit: f64,
    ) -> f64 {
        let peak = self.log_posterior(best);
        let mut theta = best.clone();
        let mut is_outside = |tilt: f64| {
            theta = self.maximise(theta.clone(), &(contrast * tilt));
            2.0 * (peak - self.log_posterior(&theta)) > limit
        };
        let mut tilt = (limit / variance).sqrt();
        while !is_outside(tilt) {
            tilt *= 2.0;
        }
        bisect(0.0, tilt, 18, is_outside);
        contrast.dot(&theta)
    }
}
