//! A bound of the profile likelihood, sought among the combinations of a few directions.
//!
//! The *loss* is the fall of the log-posterior from its peak, which is half the deviance. It is the
//! quadratic of the information matrix, plus a remainder for each cell that is treated exactly.

use nalgebra::{DMatrix, DVector};

use super::add_scaled;
use super::likelihood::{Cell, softplus};
use crate::logistic::logistic;

const MAX_NEWTON_STEPS: usize = 100;
const WHOLE_STEPS: usize = 20;
const MAX_HALVINGS: usize = 40;
/// A step that moves no cell's log-odds further than this needs no line search.
const TRUSTED_SHIFT: f64 = 0.1;
/// Past this shift of the log-odds, the exponential in the precise form may overflow.
const FAR_SHIFT: f64 = 30.0;
/// A direction with less of its square outside the subspace is rounding noise, which would grow.
const LEAST_NEW_SHARE: f64 = 0.01;

/// A change of θ, with its product with the information matrix.
pub(super) struct Direction {
    pub(super) change: DVector<f64>,
    pub(super) gradient: DVector<f64>,
    /// The gradient is this multiple of the first direction's, which may touch every engine, plus
    /// a part that touches only the engines of exact cells.
    pub(super) first_share: f64,
}

/// The part of the loss's gradient that no step within the subspace can remove.
pub(super) struct Residual {
    pub(super) gradient: DVector<f64>,
    /// As in [`Direction`].
    pub(super) first_share: f64,
}

/// A cell that is treated exactly, seen from its underdog, whose small score keeps its digits.
struct ExactCell {
    cell: Cell,
    /// 1 if the underdog is White, and −1 if it is Black.
    sign: f64,
    logit: f64,
    score: f64,
}

/// What a cell's loss has beyond its quadratic, with two derivatives.
struct Remainder {
    value: f64,
    slope: f64,
    curvature: f64,
}

impl ExactCell {
    fn remainder(&self, shift: f64) -> Remainder {
        let (rise, shifted_score) = if shift < FAR_SHIFT {
            let growth = self.score * shift.exp_m1();
            (growth.ln_1p(), (self.score + growth) / (1.0 + growth))
        } else {
            (softplus(self.logit + shift) - softplus(self.logit), logistic(self.logit + shift))
        };
        let variance = self.score * (1.0 - self.score);
        Remainder {
            value: self.cell.games * (rise - shift * (self.score + variance * shift / 2.0)),
            slope: self.cell.games * (shifted_score - self.score - variance * shift),
            curvature: self.cell.games * (shifted_score * (1.0 - shifted_score) - variance),
        }
    }
}

/// The loss at one point, and the derivatives of each exact cell's remainder there.
struct Evaluation {
    loss: f64,
    slopes: DVector<f64>,
    curvatures: DVector<f64>,
}

/// The furthest point along the first direction at which the loss is the allowed one.
pub(super) struct Solution {
    /// Its first coordinate.
    pub(super) distance: f64,
    /// The slope of each exact cell's remainder.
    slopes: DVector<f64>,
}

/// Directions that are orthonormal under the information matrix, and a point among them.
pub(super) struct Subspace {
    directions: Vec<Direction>,
    point: DVector<f64>,
    exact_cells: Vec<ExactCell>,
    allowed_loss: f64,
}

impl Subspace {
    /// Starts where the quadratic alone puts the bound. `first` has length 1.
    pub(super) fn new(first: Direction, allowed_loss: f64) -> Self {
        let point = DVector::from_element(1, (2.0 * allowed_loss).sqrt());
        Self { directions: vec![first], point, exact_cells: Vec::new(), allowed_loss }
    }

    pub(super) fn dimensions(&self) -> usize {
        self.directions.len()
    }

    pub(super) fn first(&self) -> &Direction {
        &self.directions[0]
    }

    /// The change of θ at the present point.
    pub(super) fn change(&self) -> DVector<f64> {
        let mut change = DVector::zeros(self.first().change.len());
        for (direction, &coordinate) in self.directions.iter().zip(&self.point) {
            add_scaled(&mut change, coordinate, direction.change.as_slice());
        }
        change
    }

    pub(super) fn treat_exactly(&mut self, cell: Cell, theta: &[f64]) {
        let white_logit = cell.logit(theta);
        let logit = -white_logit.abs();
        let sign = if white_logit > 0.0 { -1.0 } else { 1.0 };
        self.exact_cells.push(ExactCell { cell, sign, logit, score: logistic(logit) });
    }

    /// Adds what is new in `direction`, by Gram–Schmidt. Tells whether anything was.
    pub(super) fn extend(&mut self, mut direction: Direction) -> bool {
        let square_before = direction.change.dot(&direction.gradient);
        for known in &self.directions {
            let overlap = known.change.dot(&direction.gradient);
            add_scaled(&mut direction.change, -overlap, known.change.as_slice());
            add_scaled(&mut direction.gradient, -overlap, known.gradient.as_slice());
            direction.first_share -= overlap * known.first_share;
        }
        let square = direction.change.dot(&direction.gradient);
        let is_new = square > LEAST_NEW_SHARE * square_before.abs();
        if is_new {
            direction.change /= square.sqrt();
            direction.gradient /= square.sqrt();
            direction.first_share /= square.sqrt();
            self.directions.push(direction);
            self.point = self.point.push(0.0);
        }
        is_new
    }

    pub(super) fn residual(&self, solution: &Solution) -> Residual {
        let mut gradient = DVector::zeros(self.first().change.len());
        let mut first_share = 0.0;
        for (exact, slope) in self.exact_cells.iter().zip(&solution.slopes) {
            exact.cell.add_slope(exact.sign * slope, gradient.as_mut_slice());
        }
        for direction in &self.directions {
            let overlap = direction.change.dot(&gradient);
            add_scaled(&mut gradient, -overlap, direction.gradient.as_slice());
            first_share -= overlap * direction.first_share;
        }
        Residual { gradient, first_share }
    }

    /// Moves the point to the bound, until the next step would be worth under `tolerance` of the
    /// allowed loss. Each step goes to the bound of the local quadratic (Venzon and Moolgavkar, 1988).
    pub(super) fn solve(&mut self, tolerance: f64) -> Solution {
        let design = self.design();
        let mut here = self.evaluate(&design, &self.point);
        let mut steps = 0;
        loop {
            let gradient = &self.point + design.tr_mul(&here.slopes);
            let inverse = inverse_hessian(&design, &here.curvatures);
            let descent = &inverse * &gradient;
            let least_loss = here.loss - gradient.dot(&descent) / 2.0;
            let sensitivity = inverse[(0, 0)];
            let multiplier = (2.0 * (self.allowed_loss - least_loss).max(0.0) / sensitivity).sqrt();
            let mut step = inverse.column(0) * multiplier - descent;

            let worth = multiplier * step[0] - gradient.dot(&step);
            steps += 1;
            if worth < tolerance * self.allowed_loss || steps == MAX_NEWTON_STEPS {
                let distance = self.point[0] + step[0];
                return Solution { distance, slopes: here.slopes };
            }

            // Far from the peak, whole steps can swing between two points for ever.
            if steps > WHOLE_STEPS {
                step /= 2.0;
            }
            let mut there = self.evaluate(&design, &(&self.point + &step));
            for _ in 0..MAX_HALVINGS {
                let is_better = there.loss - multiplier * step[0] <= here.loss;
                if is_better || (&design * &step).amax() < TRUSTED_SHIFT {
                    break;
                }
                step /= 2.0;
                there = self.evaluate(&design, &(&self.point + &step));
            }
            self.point += step;
            here = there;
        }
    }

    /// How far each direction, by column, shifts the log-odds of each exact cell, by row.
    fn design(&self) -> DMatrix<f64> {
        let mut shifts = Vec::with_capacity(self.exact_cells.len() * self.dimensions());
        for direction in &self.directions {
            let change = direction.change.as_slice();
            shifts.extend(self.exact_cells.iter().map(|at| at.sign * at.cell.logit(change)));
        }
        DMatrix::from_vec(self.exact_cells.len(), self.dimensions(), shifts)
    }

    fn evaluate(&self, design: &DMatrix<f64>, point: &DVector<f64>) -> Evaluation {
        let shifts = design * point;
        let mut evaluation = Evaluation {
            loss: point.norm_squared() / 2.0,
            slopes: DVector::zeros(shifts.len()),
            curvatures: DVector::zeros(shifts.len()),
        };
        for (index, exact) in self.exact_cells.iter().enumerate() {
            let remainder = exact.remainder(shifts[index]);
            evaluation.loss += remainder.value;
            evaluation.slopes[index] = remainder.slope;
            evaluation.curvatures[index] = remainder.curvature;
        }
        evaluation
    }
}

fn inverse_hessian(design: &DMatrix<f64>, curvatures: &DVector<f64>) -> DMatrix<f64> {
    let size = design.ncols();
    let mut hessian = DMatrix::identity(size, size);
    for column in 0..size {
        let weighted = design.column(column).component_mul(curvatures);
        for row in column..size {
            hessian[(row, column)] += design.column(row).dot(&weighted);
        }
    }
    // The loss is convex, so only rounding can fail this. The curvature at the peak then serves.
    hessian.cholesky().map_or_else(|| DMatrix::identity(size, size), |factor| factor.inverse())
}
