//! Which trials say most about where the best place is.
//!
//! Each draw from the posterior has a best place of its own, a *rival* of the present one. The trials
//! are chosen one by one, to narrow most the leads of the rivals over it.

use nalgebra::{DMatrix, DVector};

use super::{Goal, PlannedTrial, Tuner, best_of};
use crate::ELO_PER_LOGIT;
use crate::curve::variance_of_lead;
use crate::random::Random;

const RIVALS: usize = 32;
/// The steps of the climb to a rival, for each setting.
const RIVAL_STEPS: usize = 30;
/// So many places are candidates together with their mirror images in the best place.
const MIRRORED_PLACES: usize = 64;
/// The least and the greatest distance of those, as a share of a range.
const REACH: [f64; 2] = [0.08, 0.7];
/// The greatest is divided by this power of the number of settings.
const REACH_DECAY: f64 = 0.2;
/// The least and the most Elo that such a place should lose in each direction of the curvature.
const DROPS: [f64; 2] = [2.0, 18.0];

/// A lead that is to be measured well, with its weight.
struct Target {
    contrast: DVector<f64>,
    weight: f64,
}

impl Tuner<'_> {
    /// A trial for each of `sizes`, with so many pairs.
    pub(super) fn design(
        &self,
        sizes: impl Iterator<Item = u64>,
        random: &mut Random,
    ) -> Vec<PlannedTrial> {
        let mut places = self.mirrored_places(random);
        let draws = self.strength.sample(RIVALS, random);
        let mut rival_of = |draw| {
            let merit = |place: &[f64]| self.merit(draw, place);
            self.climb(&merit, best_of(&merit, &places).to_vec(), None, RIVAL_STEPS, random)
        };
        let rivals: Vec<Vec<f64>> = draws.iter().map(&mut rival_of).collect();
        let targets = self.targets(&rivals);
        places.sort_by(|a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
        places.dedup();
        let mut candidates: Vec<Option<Vec<f64>>> = places.into_iter().map(Some).collect();
        if matches!(self.problem.goal, Goal::CheapestAbove(_)) {
            candidates.push(None);
        }

        let mut field = Field::new(self, &candidates, &targets);
        let plan = |pairs| {
            let pairing = field.choose(pairs);
            PlannedTrial { places: pairing.map(|index| candidates[index].clone()), pairs }
        };
        sizes.map(plan).collect()
    }

    /// The best place, the corners of the ranges, and places around the best one. A trial between
    /// mirror images measures the slope between them, and is an even match.
    fn mirrored_places(&self, random: &mut Random) -> Vec<Vec<f64>> {
        let axes = self.best.len();
        let corner = |x| (0..axes).map(|axis| self.problem.snap(axis, x)).collect();
        let mut places = vec![self.best.clone(), corner(0.0), corner(1.0)];
        let curvature = self.curvature().symmetric_eigen();
        let longest = REACH[1] / (axes as f64).powf(REACH_DECAY);
        for _ in 0..MIRRORED_PLACES {
            let reach = REACH[0] + (longest - REACH[0]) * random.uniform();
            let offsets = DVector::from_fn(axes, |_, _| {
                let length = reach * (1.0 + 0.3 * random.normal());
                if random.uniform() < 0.5 { length } else { -length }
            });
            // A step is short across a ridge, where a wall that is steeper on one side would mislead.
            let drop = DROPS[0] * (DROPS[1] / DROPS[0]).powf(random.uniform()) / ELO_PER_LOGIT;
            let shrinking = curvature
                .eigenvalues
                .map(|bend| (1.0 + bend.max(0.0) * reach.powi(2) / drop).sqrt());
            let turned = curvature.eigenvectors.tr_mul(&offsets).component_div(&shrinking);
            let offsets = &curvature.eigenvectors * turned;
            for sign in [1.0, -1.0] {
                let moved = |axis| self.problem.snap(axis, self.best[axis] + sign * offsets[axis]);
                places.push((0..axes).map(moved).collect());
            }
        }
        places
    }

    /// The matrix `C` with which a step `s` from the best place loses about `sᵀCs`.
    fn curvature(&self) -> DMatrix<f64> {
        const STEP: f64 = 0.08;
        let inside: Vec<f64> =
            self.best.iter().map(|x| x.clamp(2.0 * STEP, 1.0 - 2.0 * STEP)).collect();
        DMatrix::from_fn(inside.len(), inside.len(), |one, other| {
            let term = |[along_one, along_other]: [f64; 2]| {
                let mut place = inside.clone();
                place[one] += along_one * STEP;
                place[other] += along_other * STEP;
                along_one * along_other * self.basis.at(&place).dot(&self.strength.mean)
            };
            let corners = [[1.0, 1.0], [1.0, -1.0], [-1.0, 1.0], [-1.0, -1.0]];
            -corners.map(term).iter().sum::<f64>() / (8.0 * STEP * STEP)
        })
    }

    fn targets(&self, rivals: &[Vec<f64>]) -> Vec<Target> {
        // Where the goal is a rating, what counts is each rival's lead over the anchor.
        let is_absolute = matches!(self.problem.goal, Goal::CheapestAbove(_));
        let reference = self.basis.at_or_anchor(if is_absolute { None } else { Some(&self.best) });
        let mut targets = Vec::new();
        for rival in rivals {
            let contrast = self.basis.at(rival) - &reference;
            let variance = self.strength.variance_of(&contrast);
            // What a wrong choice costs goes with a lead's deviation, and not with its variance.
            if variance > 1e-12 {
                targets.push(Target { contrast, weight: variance.powf(-0.25) });
            }
        }
        targets
    }
}

/// The candidates' ratings, as they will be known once the chosen trials are played.
struct Field {
    ratings: DVector<f64>,
    covariance: DMatrix<f64>,
    /// A row for each target, weighted, with its covariance with each candidate.
    with_targets: DMatrix<f64>,
    dispersion: f64,
    misfits: Vec<f64>,
}

impl Field {
    fn new(tuner: &Tuner<'_>, candidates: &[Option<Vec<f64>>], targets: &[Target]) -> Self {
        let columns: Vec<DVector<f64>> =
            candidates.iter().map(|place| tuner.basis.at_or_anchor(place.as_deref())).collect();
        let terms = DMatrix::from_columns(&columns);
        let spread = &tuner.strength.covariance * &terms;
        let weighted = DMatrix::from_fn(targets.len(), terms.nrows(), |row, term| {
            targets[row].weight * targets[row].contrast[term]
        });
        Self {
            misfits: candidates
                .iter()
                .map(|at| at.as_ref().map_or(0.0, |at| tuner.misfit(at)))
                .collect(),
            ratings: terms.tr_mul(&tuner.strength.mean),
            covariance: terms.transpose() * &spread,
            with_targets: weighted * spread,
            dispersion: tuner.strength.dispersion,
        }
    }

    /// The variance of what so many pairs between two candidates will measure.
    fn variance(&self, [first, second]: [usize; 2], pairs: u64) -> f64 {
        let covariance = &self.covariance;
        let doubt = covariance[(first, first)] + covariance[(second, second)]
            - 2.0 * covariance[(first, second)];
        let lead = self.ratings[first] - self.ratings[second];
        doubt
            + self.misfits[first]
            + self.misfits[second]
            + variance_of_lead(self.dispersion, lead, pairs as f64)
    }

    /// The two candidates whose trial narrows the targets most. It is then taken as played.
    fn choose(&mut self, pairs: u64) -> [usize; 2] {
        let products = self.with_targets.transpose() * &self.with_targets;
        let mut best = [1, 0];
        let mut best_worth = 0.0;
        for first in 0..self.ratings.len() {
            for second in 0..first {
                let narrowing = products[(first, first)] + products[(second, second)]
                    - 2.0 * products[(first, second)];
                let worth = narrowing / self.variance([first, second], pairs);
                if worth > best_worth {
                    best = [first, second];
                    best_worth = worth;
                }
            }
        }
        let [first, second] = best;
        let gain = -1.0 / self.variance(best, pairs);
        let with_candidates = self.covariance.column(first) - self.covariance.column(second);
        let with_targets = self.with_targets.column(first) - self.with_targets.column(second);
        self.covariance.ger(gain, &with_candidates, &with_candidates, 1.0);
        self.with_targets.ger(gain, &with_targets, &with_candidates, 1.0);
        best
    }
}
