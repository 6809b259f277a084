//! The Bradley–Terry likelihood, in log-odds, with a draw as half a win.
//!
//! The parameters, θ, are each engine's strength and then White's advantage.

use nalgebra::DVector;

use crate::ELO_PER_LOGIT;
use crate::logistic::logistic;

/// Deviations of the normal priors: wide enough not to bias a fit, and they keep a sweep finite.
pub(super) const STRENGTH_PRIOR: f64 = 4000.0 / ELO_PER_LOGIT;
/// Up to so many engines, the priors on their strengths are too few to add up.
const FEW_ENGINES: f64 = 5.0;
/// A strength that is given, and not fitted.
const PINNED_PRIOR: f64 = 0.01 / ELO_PER_LOGIT;
const ADVANTAGE_PRIOR: f64 = 400.0 / ELO_PER_LOGIT;

const MAX_NEWTON_STEPS: usize = 200;
/// Newton's method ends on a step shorter than this, which leaves an error of about its square.
const LAST_STEP: f64 = 1e-5;
/// Within this many logits the quadratic is trustworthy, and a comparison of two sums is not.
const TRUSTED_STEP: f64 = 0.1;
/// Conjugate gradients end when the residual has shrunk by this factor.
const RESIDUAL_SHARE: f64 = 1e-6;

/// The games of two engines with one assignment of colours.
#[derive(Clone, Copy, Debug)]
pub(super) struct Cell {
    // Narrow, because a pool may have millions of cells.
    white: u32,
    black: u32,
    pub(super) games: f64,
    pub(super) white_points: f64,
}

impl Cell {
    /// A cell with no games.
    pub(super) fn new(white: usize, black: usize) -> Self {
        Self { white: white as u32, black: black as u32, games: 0.0, white_points: 0.0 }
    }

    pub(super) fn white(&self) -> usize {
        self.white as usize
    }

    pub(super) fn black(&self) -> usize {
        self.black as usize
    }

    /// The parameters, out of so many, that add up to White's log-odds, with their signs.
    pub(super) fn terms(&self, parameters: usize) -> [(usize, f64); 3] {
        [(self.white(), 1.0), (self.black(), -1.0), (parameters - 1, 1.0)]
    }

    /// White's log-odds. It is linear, so a change of θ gives the change of the log-odds.
    pub(super) fn logit(&self, theta: &[f64]) -> f64 {
        theta[self.white()] - theta[self.black()] + theta[theta.len() - 1]
    }

    /// Adds `slope` times the gradient of the log-odds to `gradient`.
    pub(super) fn add_slope(&self, slope: f64, gradient: &mut [f64]) {
        for (index, sign) in self.terms(gradient.len()) {
            gradient[index] += sign * slope;
        }
    }

    pub(super) fn expected_score(&self, theta: &[f64]) -> f64 {
        logistic(self.logit(theta))
    }

    /// The curvature of the cell's log-likelihood in its log-odds.
    pub(super) fn information(&self, theta: &[f64]) -> f64 {
        let underdog_score = logistic(-self.logit(theta).abs());
        self.games * underdog_score * (1.0 - underdog_score)
    }
}

/// `ln(1 + eˣ)`, in a form that cannot overflow.
pub(super) fn softplus(logit: f64) -> f64 {
    logit.max(0.0) + (-logit.abs()).exp().ln_1p()
}

/// The games and the priors.
#[derive(Debug)]
pub(super) struct Likelihood {
    /// In the order of White's number, and then of Black's.
    pub(super) cells: Vec<Cell>,
    prior_mean: DVector<f64>,
    pub(super) prior_precision: DVector<f64>,
    /// For each engine, the least precision of the prior on each of its cells.
    cell_precision: Vec<f64>,
}

impl Likelihood {
    pub(super) fn new(engines: usize, cells: Vec<Cell>) -> Self {
        let mut prior_precision = DVector::from_element(engines + 1, STRENGTH_PRIOR.powi(-2));
        prior_precision[engines] = ADVANTAGE_PRIOR.powi(-2);
        let cell_precision = vec![0.0; engines];
        Self { cells, prior_mean: DVector::zeros(engines + 1), prior_precision, cell_precision }
    }

    /// Moves most of each engine's weak prior onto its cells, where it keeps a sweep just as finite.
    /// Priors on strengths add up: they shrink a chain by the square of its length.
    pub(super) fn move_priors_to_cells(&mut self) {
        let engines = self.cell_precision.len();
        let kept = (FEW_ENGINES / engines as f64).powi(2).min(1.0);
        let mut degrees = vec![0.0_f64; engines];
        for cell in &self.cells {
            degrees[cell.white()] += 1.0;
            degrees[cell.black()] += 1.0;
        }
        for (engine, degree) in degrees.into_iter().enumerate() {
            if !self.is_pinned(engine) {
                self.cell_precision[engine] =
                    self.prior_precision[engine] * (1.0 - kept) / degree.max(1.0);
                self.prior_precision[engine] *= kept;
            }
        }
    }

    pub(super) fn pin(&mut self, engine: usize, strength: f64) {
        self.set_prior(engine, strength, PINNED_PRIOR);
    }

    pub(super) fn set_prior(&mut self, engine: usize, mean: f64, deviation: f64) {
        self.prior_mean[engine] = mean;
        self.prior_precision[engine] = deviation.powi(-2);
    }

    pub(super) fn is_pinned(&self, engine: usize) -> bool {
        self.prior_precision[engine] > STRENGTH_PRIOR.powi(-2) * 2.0
    }

    /// The games in which `white` had White against `black`.
    pub(super) fn games_of(&self, white: usize, black: usize) -> f64 {
        let found = self.cells.binary_search_by_key(&(white, black), |at| (at.white(), at.black()));
        found.map_or(0.0, |index| self.cells[index].games)
    }

    /// The curvature of the log-posterior in the log-odds of `cell`.
    pub(super) fn information(&self, cell: &Cell, theta: &[f64]) -> f64 {
        cell.information(theta) + self.precision_of(cell)
    }

    /// That of the prior on the log-odds of `cell`, whose mean is 0.
    fn precision_of(&self, cell: &Cell) -> f64 {
        self.cell_precision[cell.white()].max(self.cell_precision[cell.black()])
    }

    /// The most likely θ, by Newton's method.
    pub(super) fn maximise(&self) -> DVector<f64> {
        let mut theta = self.prior_mean.clone();
        for _ in 0..MAX_NEWTON_STEPS {
            let mut step = self.newton_step(&theta);
            if step.amax() > TRUSTED_STEP {
                let before = self.log_posterior(&theta);
                while step.amax() > TRUSTED_STEP && self.log_posterior(&(&theta + &step)) < before {
                    step /= 2.0;
                }
            }
            theta += &step;
            if step.amax() < LAST_STEP {
                break;
            }
        }
        theta
    }

    fn log_posterior(&self, theta: &DVector<f64>) -> f64 {
        let offset = theta - &self.prior_mean;
        let mut sum = -offset.component_mul(&offset).dot(&self.prior_precision) / 2.0;
        for cell in &self.cells {
            let logit = cell.logit(theta.as_slice());
            sum += cell.white_points * logit - cell.games * softplus(logit);
            sum -= self.precision_of(cell) * logit * logit / 2.0;
        }
        sum
    }

    /// Solves `information · step = gradient` by conjugate gradients, with the diagonal as the
    /// preconditioner. That takes time in proportion to the cells, and builds no matrix.
    fn newton_step(&self, theta: &DVector<f64>) -> DVector<f64> {
        let mut residual = (&self.prior_mean - theta).component_mul(&self.prior_precision);
        let mut diagonal = self.prior_precision.clone();
        let mut weights = Vec::with_capacity(self.cells.len());
        for cell in &self.cells {
            let surplus = cell.white_points - cell.games * cell.expected_score(theta.as_slice());
            let pull = self.precision_of(cell) * cell.logit(theta.as_slice());
            cell.add_slope(surplus - pull, residual.as_mut_slice());
            let weight = self.information(cell, theta.as_slice());
            for (index, _) in cell.terms(theta.len()) {
                diagonal[index] += weight;
            }
            weights.push(weight);
        }

        let mut step = DVector::zeros(theta.len());
        let mut direction = residual.component_div(&diagonal);
        let mut error = residual.dot(&direction);
        let goal = error * RESIDUAL_SHARE.powi(2);
        // Exact arithmetic would need one iteration for each parameter at most.
        for _ in 0..4 * theta.len() {
            if error <= goal {
                break;
            }
            let mut product = direction.component_mul(&self.prior_precision);
            for (cell, weight) in self.cells.iter().zip(&weights) {
                cell.add_slope(weight * cell.logit(direction.as_slice()), product.as_mut_slice());
            }
            let length = error / direction.dot(&product);
            step.axpy(length, &direction, 1.0);
            residual.axpy(-length, &product, 1.0);
            let preconditioned = residual.component_div(&diagonal);
            let next_error = residual.dot(&preconditioned);
            direction.axpy(1.0, &preconditioned, next_error / error);
            error = next_error;
        }
        step
    }
}
