//! The ratings of the levels and the anchor, from all their pairs at once.

use std::collections::BTreeMap;

use nalgebra::{DMatrix, DVector};

use crate::curve::{dispersion, surprise, variance_of_lead};
use crate::{ELO_PER_LOGIT, Scores};

/// The deviation of a prior around each target, in Elo. It only keeps a sweep's rating finite.
const PRIOR_DEVIATION: f64 = 600.0;
/// The weight with which a rating is held at a value.
const STIFFNESS: f64 = 1e7;
const MAX_NEWTON_STEPS: usize = 50;

/// Engine 0 is the anchor, and the levels follow it. Ratings are in log-odds, and the anchor's is 0.
#[derive(Clone, Debug)]
pub(super) struct Pool {
    targets: DVector<f64>,
    /// The pentanomial counts of each pairing, from the side of its first engine.
    counts: BTreeMap<[usize; 2], [u64; 5]>,
}

/// Ratings with their covariance.
#[derive(Clone)]
pub(super) struct Fit {
    pub(super) ratings: DVector<f64>,
    pub(super) covariance: DMatrix<f64>,
    pub(super) dispersion: f64,
}

/// The weights that give the lead of the first of `engines` over the second.
pub(super) fn contrast(size: usize, [first, second]: [usize; 2]) -> DVector<f64> {
    DVector::from_fn(size, |engine, _| f64::from(engine == first) - f64::from(engine == second))
}

impl Fit {
    /// The sum of the ratings with these `weights`, and its variance, in Elo.
    pub(super) fn measure(&self, weights: &DVector<f64>) -> (f64, f64) {
        let variance = weights.dot(&(&self.covariance * weights));
        (ELO_PER_LOGIT * weights.dot(&self.ratings), ELO_PER_LOGIT.powi(2) * variance)
    }
}

impl Pool {
    pub(super) fn new(target_elos: impl Iterator<Item = f64>) -> Self {
        let targets: Vec<f64> = std::iter::once(0.0).chain(target_elos).collect();
        Self { targets: DVector::from_vec(targets) / ELO_PER_LOGIT, counts: BTreeMap::new() }
    }

    pub(super) fn size(&self) -> usize {
        self.targets.len()
    }

    pub(super) fn add(&mut self, [first, second]: [usize; 2], mut pentanomial: [u64; 5]) {
        if pentanomial == [0; 5] {
            return;
        }
        if first > second {
            pentanomial.reverse();
        }
        let counts = self.counts.entry([first.min(second), first.max(second)]).or_default();
        for (sum, count) in counts.iter_mut().zip(pentanomial) {
            *sum += count;
        }
    }

    pub(super) fn pairs(&self) -> u64 {
        self.counts.values().flatten().sum()
    }

    pub(super) fn has_played(&self, engine: usize) -> bool {
        self.counts.keys().any(|pairing| pairing.contains(&engine))
    }

    /// Whether `engine` has won every game, and whether it has lost every game.
    pub(super) fn sweeps_of(&self, engine: usize) -> [bool; 2] {
        let own = || self.counts.iter().filter(|(pairing, _)| pairing.contains(&engine));
        [4, 0].map(|points| {
            own().all(|(pairing, counts)| {
                counts[if pairing[0] == engine { points } else { 4 - points }]
                    == counts.iter().sum()
            })
        })
    }

    /// The most likely ratings.
    pub(super) fn fit(&self) -> Fit {
        self.converge(self.targets.clone(), None)
    }

    /// What the score test makes of the lead with these `weights`: one Newton step from the best fit
    /// that has it at `elo`. Near that value, it is much more nearly normal than [`Self::fit`].
    pub(super) fn fit_near(&self, fit: &Fit, weights: &DVector<f64>, elo: f64) -> Fit {
        let held = self.converge(fit.ratings.clone(), Some((weights, elo / ELO_PER_LOGIT)));
        self.newton_step(&held.ratings, None)
    }

    fn converge(&self, mut ratings: DVector<f64>, held: Option<(&DVector<f64>, f64)>) -> Fit {
        let mut fit = self.newton_step(&ratings, held);
        for _ in 0..MAX_NEWTON_STEPS {
            let step = &fit.ratings - &ratings;
            if step.amax() < 1e-3 {
                break;
            }
            ratings += &step / step.amax().max(1.0);
            fit = self.newton_step(&ratings, held);
        }
        fit
    }

    fn newton_step(&self, ratings: &DVector<f64>, held: Option<(&DVector<f64>, f64)>) -> Fit {
        let size = self.size();
        let scores: Vec<Scores> =
            self.counts.values().map(|counts| Scores::from_counts(counts)).collect();
        let dispersion = dispersion(&scores);
        let prior_weight = (ELO_PER_LOGIT / PRIOR_DEVIATION).powi(2);
        let mut information = DMatrix::identity(size, size) * prior_weight;
        let mut slope = (&self.targets - ratings) * prior_weight;
        information[(0, 0)] = STIFFNESS;
        slope[0] = -STIFFNESS * ratings[0];
        for (&[first, second], scores) in self.counts.keys().zip(&scores) {
            let lead = ratings[first] - ratings[second];
            let weight = 1.0 / variance_of_lead(dispersion, lead, scores.trials());
            let surprise = surprise(scores, lead);
            for (one, other, sign) in [(first, second, 1.0), (second, first, -1.0)] {
                information[(one, one)] += weight;
                information[(one, other)] -= weight;
                slope[one] += sign * weight * surprise;
            }
        }
        if let Some((weights, value)) = held {
            information.ger(STIFFNESS, weights, weights, 1.0);
            slope += weights * (STIFFNESS * (value - weights.dot(ratings)));
        }
        let factor = information.cholesky().expect("the prior makes it positive definite");
        Fit { ratings: ratings + factor.solve(&slope), covariance: factor.inverse(), dispersion }
    }
}
