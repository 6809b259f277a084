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

use nalgebra::{DMatrix, DVector, SVector};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use super::add_scaled;
use super::likelihood::Likelihood;
use super::screen::Screen;
use super::subspace::{Direction, Residual, Subspace};

/// The share of a bound's distance from the estimate that each approximation may cost.
const TOLERANCE: f64 = 0.002;
/// Pools below this size can afford more digits: their tolerance shrinks with this power of it.
const FULL_TOLERANCE_ENGINES: f64 = 200.0;
const TOLERANCE_POWER: i32 = 11;
const LEAST_TOLERANCE: f64 = 1e-18;

const MAX_DIRECTIONS: usize = 100;
/// Up to this size a new direction takes the whole covariance. That is cheap, and it keeps the digits
/// of the tiny residuals that a tight tolerance leads to.
const WHOLE_PRODUCT_SIZE: usize = 100;
/// Otherwise it takes columns of the covariance until no gain is left out that matters, or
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
    ) -> Self {
        let size = (rated_engines as f64 / FULL_TOLERANCE_ENGINES).min(1.0);
        let tolerance = (TOLERANCE * size.powi(TOLERANCE_POWER)).max(LEAST_TOLERANCE);
        Self {
            likelihood,
            theta,
            covariance,
            variances: covariance.diagonal(),
            screen: Screen::new(&likelihood.cells, theta, order, tolerance),
            probes: probes(likelihood, theta, covariance),
            tolerance,
            last_exact_in: vec![0; likelihood.cells.len()],
            searches: 0,
        }
    }

    /// How far the contrast can move from its peak, up if `sign` is 1 and down if it is −1, before
    /// the deviance reaches `limit`.
    pub(super) fn margin(&mut self, contrast: &Contrast<'_>, sign: f64, limit: f64) -> f64 {
        self.searches += 1;
        let deviation = contrast.weights.dot(contrast.influence).sqrt();
        let first = Direction {
            change: contrast.influence * (sign / deviation),
            gradient: contrast.weights * (sign / deviation),
            first_share: 1.0,
        };
        let mut subspace = Subspace::new(first, limit / 2.0);
        self.add_moved_cells(&mut subspace);
        loop {
            let solution = subspace.solve(self.tolerance / 4.0);
            let residual = subspace.residual(&solution);
            let mut is_extended = false;
            if subspace.dimensions() < MAX_DIRECTIONS
                && let Some(direction) = self.way_out(&residual, subspace.first(), limit)
            {
                is_extended = subspace.extend(direction);
            }
            let has_new_cells = self.add_moved_cells(&mut subspace);
            if !is_extended && !has_new_cells {
                return deviation * solution.distance;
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

    /// The covariance times most of `residual`, unless there is too little to gain.
    fn way_out(&self, residual: &Residual, first: &Direction, limit: f64) -> Option<Direction> {
        let whole_gain = gain(&self.probe(&residual.gradient));
        let negligible_gain = self.tolerance * limit / 2.0;
        if whole_gain <= negligible_gain {
            return None;
        }

        if residual.gradient.len() <= WHOLE_PRODUCT_SIZE {
            return Some(Direction {
                change: self.covariance * &residual.gradient,
                gradient: residual.gradient.clone(),
                first_share: residual.first_share,
            });
        }

        // The product is known for the first direction's share. The rest takes a column of the
        // covariance for each entry, the largest first.
        let mut direction = Direction {
            change: &first.change * residual.first_share,
            gradient: &first.gradient * residual.first_share,
            first_share: residual.first_share,
        };
        let rest = &residual.gradient - &direction.gradient;
        let least_size = negligible_gain / (2.0 * rest.len() as f64).powi(2);
        let mut sizes = Vec::new();
        for (index, slope) in rest.as_slice().iter().enumerate() {
            let size = slope * slope * self.variances[index];
            if size > least_size {
                // The bits of positive floats sort as the floats do.
                sizes.push((size.to_bits(), index));
            }
        }
        let mut largest = BinaryHeap::from(sizes);
        let mut omitted = self.probe(&rest);
        let mut columns = 0;
        while let Some((_, index)) = largest.pop() {
            let column = self.covariance.column(index);
            add_scaled(&mut direction.change, rest[index], column.as_slice());
            direction.gradient[index] += rest[index];
            omitted -= self.probes[index] * rest[index];
            columns += 1;
            let is_enough = columns >= CHEAP_COLUMNS && gain(&omitted) < OMITTED_SHARE * whole_gain;
            if is_enough || gain(&omitted) < negligible_gain / 2.0 {
                break;
            }
        }
        Some(direction)
    }

    /// The product of `gradient` with each random vector.
    fn probe(&self, gradient: &DVector<f64>) -> Probes {
        let mut products = [0.0; PROBES];
        for (probes, slope) in self.probes.iter().zip(gradient.as_slice()) {
            for (product, entry) in products.iter_mut().zip(probes.as_slice()) {
                *product += slope * entry;
            }
        }
        Probes::from(products)
    }
}

/// The deviance that a step against a gradient would gain, `gradient · covariance · gradient`. Its
/// `products` with the random vectors estimate that without a pass over the matrix.
fn gain(products: &Probes) -> f64 {
    products.norm_squared() / PROBES as f64
}

/// The covariance times noise whose own covariance is the information matrix. The seed is fixed.
fn probes(likelihood: &Likelihood, theta: &[f64], covariance: &DMatrix<f64>) -> Vec<Probes> {
    let mut rng = ChaCha8Rng::seed_from_u64(0);
    let mut random_signs = |variance: f64| {
        let bits = rng.next_u32();
        Probes::from_fn(|lane, _| f64::from(bits >> lane & 1) * 2.0 - 1.0) * variance.sqrt()
    };
    let mut noise: Vec<Probes> =
        likelihood.prior_precision.iter().map(|&precision| random_signs(precision)).collect();
    for cell in &likelihood.cells {
        let signs = random_signs(likelihood.information(cell, theta));
        for (index, sign) in cell.terms(theta.len()) {
            noise[index] += signs * sign;
        }
    }
    let mut probes = Vec::with_capacity(theta.len());
    for column in covariance.column_iter() {
        probes.push(noise.iter().zip(&column).map(|(noise, &entry)| noise * entry).sum());
    }
    probes
}
