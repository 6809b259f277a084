//! The bounds of the profile likelihood, at a cost that follows the cells that move.
//!
//! A bound is the greatest `contrast · θ` among the θ whose deviance is at most a limit. If the
//! log-likelihood were a quadratic, it would lie along `covariance · contrast`. The search starts
//! there, and takes three steps in turn:
//!
//! 1. The cells that have moved too far for the quadratic are treated exactly from then on.
//! 2. The bound is found among the directions so far.
//! 3. If leaving those directions would gain more than the tolerance, the best way out is added.

use std::collections::BinaryHeap;
use std::sync::atomic::AtomicBool;

use nalgebra::{DMatrix, DVector, SVector};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::check;
use super::likelihood::Likelihood;
use super::screen::Screen;
use super::subspace::{Direction, Solution, Subspace};

/// The share of a bound's distance from the estimate that each approximation may cost.
const TOLERANCE: f64 = 0.002;
/// Pools below this size can afford more digits: their tolerance shrinks with this power of it.
const FULL_TOLERANCE_ENGINES: f64 = 200.0;
const TOLERANCE_POWER: i32 = 11;
const LEAST_TOLERANCE: f64 = 1e-18;

const MAX_DIRECTIONS: usize = 100;
/// A new direction takes columns of the covariance until no gain is left out that matters, or
/// until it has so many columns and leaves out under this share of the gain.
const CHEAP_COLUMNS: usize = 16;
const OMITTED_SHARE: f64 = 0.1;

/// How many random vectors estimate a quadratic form of the covariance.
const PROBES: usize = 16;
type Probes = SVector<f64, PROBES>;

/// A linear function of θ.
pub(super) struct Contrast<'a> {
    pub(super) weights: &'a DVector<f64>,
    /// The covariance times the weights.
    pub(super) influence: &'a DVector<f64>,
}

/// What the searches for all the bounds of one fit share.
pub(super) struct Profiler<'a> {
    likelihood: &'a Likelihood,
    theta: &'a [f64],
    covariance: &'a DMatrix<f64>,
    variances: DVector<f64>,
    screen: Screen,
    /// For each parameter, its entries in random vectors that have the covariance.
    probes: Vec<Probes>,
    tolerance: f64,
    /// For each cell, the number of the last search that treated it exactly.
    last_exact_in: Vec<u32>,
    searches: u32,
}

impl<'a> Profiler<'a> {
    /// `theta` is the peak. `order` holds every engine, with those of like strength together.
    pub(super) fn new(
        likelihood: &'a Likelihood,
        theta: &'a [f64],
        covariance: &'a DMatrix<f64>,
        order: Vec<usize>,
        rated_engines: usize,
        stop: &AtomicBool,
    ) -> Option<Self> {
        let size = (rated_engines as f64 / FULL_TOLERANCE_ENGINES).min(1.0);
        let tolerance = (TOLERANCE * size.powi(TOLERANCE_POWER)).max(LEAST_TOLERANCE);
        Some(Self {
            likelihood,
            theta,
            covariance,
            variances: covariance.diagonal(),
            screen: Screen::new(&likelihood.cells, theta, order, tolerance, stop)?,
            probes: probes(likelihood, theta, covariance, stop)?,
            tolerance,
            last_exact_in: vec![0; likelihood.cells.len()],
            searches: 0,
        })
    }

    /// How far the contrast can move from its peak, up if `sign` is 1 and down if it is −1, before
    /// the deviance reaches `limit`.
    pub(super) fn margin(
        &mut self,
        contrast: &Contrast<'_>,
        sign: f64,
        limit: f64,
        stop: &AtomicBool,
    ) -> Option<f64> {
        self.searches += 1;
        let deviation = contrast.weights.dot(contrast.influence).sqrt();
        let first = Direction {
            change: contrast.influence * (sign / deviation),
            gradient: contrast.weights * (sign / deviation),
        };
        let mut subspace = Subspace::new(first, limit / 2.0);
        self.add_moved_cells(&mut subspace);
        loop {
            let solution = subspace.solve(self.tolerance / 4.0, stop)?;
            let mut is_extended = false;
            if subspace.dimensions() < MAX_DIRECTIONS
                && let Some(direction) = self.way_out(&subspace.residual(&solution), limit)
            {
                is_extended = subspace.extend(direction);
            }
            let has_new_cells = self.add_moved_cells(&mut subspace);
            if !is_extended && !has_new_cells {
                return Some(deviation * rounded_distance(&solution, limit));
            }
        }
    }

    /// Tells whether any cell was new.
    fn add_moved_cells(&mut self, subspace: &mut Subspace) -> bool {
        let mut has_new_cells = false;
        self.screen.find_moved(subspace.change().as_slice(), |cell| {
            if self.last_exact_in[cell] != self.searches {
                self.last_exact_in[cell] = self.searches;
                subspace.treat_exactly(self.likelihood.cells[cell], self.theta);
                has_new_cells = true;
            }
        });
        has_new_cells
    }

    /// The covariance times the larger entries of `residual`, unless there is too little to gain.
    ///
    /// The deviance to gain is about `residual · covariance · residual`. The probes estimate that
    /// without a pass over the matrix, as in Hutchinson's estimator of a trace.
    fn way_out(&self, residual: &DVector<f64>, limit: f64) -> Option<Direction> {
        let gain = |sums: &Probes| sums.norm_squared() / PROBES as f64;
        let mut omitted = Probes::zeros();
        for (probes, &slope) in self.probes.iter().zip(residual.as_slice()) {
            omitted += probes * slope;
        }
        let whole_gain = gain(&omitted);
        let negligible_gain = self.tolerance * limit / 2.0;
        if whole_gain <= negligible_gain {
            return None;
        }

        // The bits of floats that are not negative sort as the floats do.
        let size = |index: usize| (residual[index].powi(2) * self.variances[index]).to_bits();
        let mut largest: BinaryHeap<(u64, usize)> =
            (0..residual.len()).map(|index| (size(index), index)).collect();
        let mut direction = Direction {
            change: DVector::zeros(residual.len()),
            gradient: DVector::zeros(residual.len()),
        };
        let mut columns = 0;
        while let Some((_, index)) = largest.pop() {
            direction.gradient[index] = residual[index];
            direction.change.axpy(residual[index], &self.covariance.column(index), 1.0);
            omitted -= self.probes[index] * residual[index];
            columns += 1;
            let is_enough = columns >= CHEAP_COLUMNS && gain(&omitted) < OMITTED_SHARE * whole_gain;
            if is_enough || gain(&omitted) < negligible_gain / 2.0 {
                break;
            }
        }
        Some(direction)
    }
}

/// The covariance times noise whose own covariance is the information matrix. The seed is fixed.
fn probes(
    likelihood: &Likelihood,
    theta: &[f64],
    covariance: &DMatrix<f64>,
    stop: &AtomicBool,
) -> Option<Vec<Probes>> {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let mut random_signs = |variance: f64| {
        let bits = rng.next_u32();
        Probes::from_fn(|lane, _| f64::from(bits >> lane & 1) * 2.0 - 1.0) * variance.sqrt()
    };
    let mut noise: Vec<Probes> =
        likelihood.prior_precision.iter().map(|&precision| random_signs(precision)).collect();
    for cell in &likelihood.cells {
        check(stop)?;
        let signs = random_signs(cell.information(theta));
        for (index, sign) in cell.terms(theta.len()) {
            noise[index] += signs * sign;
        }
    }
    let mut probes = Vec::with_capacity(theta.len());
    for column in covariance.column_iter() {
        check(stop)?;
        probes.push(noise.iter().zip(&column).map(|(noise, &entry)| noise * entry).sum());
    }
    Some(probes)
}

/// The distance, with its multiplier rounded to the middle of one of 2¹⁷ equal steps.
///
/// Release 0.1.0 found the multiplier by bisection on that grid. The rounding keeps the last digit
/// that a stored run prints. It moves a bound by millionths of its margin, or by some ten-thousandths
/// near a sweep.
fn rounded_distance(solution: &Solution, limit: f64) -> f64 {
    let mut range = limit.sqrt();
    while range < solution.multiplier {
        range *= 2.0;
    }
    let step = range / f64::from(1 << 17);
    let rounded = ((solution.multiplier / step).floor() + 0.5) * step;
    solution.distance + (rounded - solution.multiplier) * solution.sensitivity
}
