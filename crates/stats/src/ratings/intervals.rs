//! From a difference of ratings to its estimate and interval.

use nalgebra::{DMatrix, DVector};
use statrs::distribution::{ChiSquared, ContinuousCDF, StudentsT};

use super::profile::{Contrast, Profiler};
use super::scatter::Scatter;
use crate::{CHI_SQUARED_95, ELO_PER_LOGIT, Estimate};

/// The dispersion assumed before any is seen, with the weight of one round: that of pairs whose
/// two games always go to the same engine.
const PRIOR_DISPERSION: f64 = 2.0;

/// From so many rounds on, their scatter is measured well enough to need no allowance.
const MANY_ROUNDS: f64 = 30.0;

/// A scatter this unlikely under [`PRIOR_DISPERSION`] shows that a round's pairs share their luck.
const SHARED_LUCK_P_VALUE: f64 = 0.01;

/// How many quantities share one pass over the scatter.
const BATCH: usize = 64;

/// One parameter less the mean of some others, and the bounds that the games give it.
pub(super) struct Quantity<'a> {
    pub(super) parameter: usize,
    pub(super) others: &'a [usize],
    pub(super) has_low: bool,
    pub(super) has_high: bool,
}

impl Quantity<'_> {
    pub(super) fn weights(&self, parameters: usize) -> DVector<f64> {
        let mut weights = DVector::zeros(parameters);
        for &other in self.others {
            weights[other] = -1.0 / self.others.len() as f64;
        }
        weights[self.parameter] += 1.0;
        weights
    }
}

/// The estimate of each quantity, in Elo. Those with the same `others` should stand together.
pub(super) fn estimates(
    quantities: &[Quantity<'_>],
    theta: &DVector<f64>,
    covariance: &DMatrix<f64>,
    scatter: &Scatter,
    profiler: &mut Profiler<'_>,
) -> Vec<Estimate> {
    let mut estimates = vec![Estimate::default(); quantities.len()];
    let mut bounded: Vec<(&Quantity<'_>, &mut Estimate)> = quantities
        .iter()
        .zip(&mut estimates)
        .filter(|(quantity, _)| quantity.has_low || quantity.has_high)
        .collect();
    // The mean of the covariance's columns for `others`, which a whole group shares.
    let mut others: &[usize] = &[];
    let mut mean_column = DVector::zeros(theta.len());
    for batch in bounded.chunks_mut(BATCH) {
        let mut influences = Vec::new();
        for (quantity, _) in batch.iter() {
            if quantity.others != others {
                others = quantity.others;
                mean_column.fill(0.0);
                for &other in others {
                    mean_column.axpy(1.0 / others.len() as f64, &covariance.column(other), 1.0);
                }
            }
            influences.push(covariance.column(quantity.parameter) - &mean_column);
        }
        let sandwiches = scatter.quadratic_forms(&influences);
        for (index, (quantity, estimate)) in batch.iter_mut().enumerate() {
            let weights = quantity.weights(theta.len());
            let contrast = Contrast { weights: &weights, influence: &influences[index] };
            let limit = deviance_limit(&contrast, sandwiches[index], scatter.rounds);
            let value = weights.dot(theta);
            if quantity.has_low {
                let margin = profiler.margin(&contrast, -1.0, limit);
                estimate.low = Some(ELO_PER_LOGIT * (value - margin));
            }
            if quantity.has_high {
                let margin = profiler.margin(&contrast, 1.0, limit);
                estimate.high = Some(ELO_PER_LOGIT * (value + margin));
            }
            if quantity.has_low && quantity.has_high {
                estimate.value = Some(ELO_PER_LOGIT * value);
            }
        }
    }
    estimates
}

/// χ² times the dispersion, which is the contrast's `sandwich` variance over the model's.
fn deviance_limit(contrast: &Contrast<'_>, sandwich: f64, rounds: f64) -> f64 {
    let variance = contrast.weights.dot(contrast.influence);
    let freedom = (rounds - 1.0).max(0.0);
    let measured = sandwich / variance * rounds / freedom.max(1.0);
    if rounds < MANY_ROUNDS
        && let Some(limit) = shared_luck_limit(measured, freedom)
    {
        return limit;
    }
    // In a lopsided match only the few points that the loser took say anything of the scatter.
    let evidence = freedom.min((contrast.weights.lp_norm(1) / 2.0).powi(2) / variance);
    CHI_SQUARED_95 * (evidence * measured + PRIOR_DISPERSION) / (evidence + 1.0)
}

/// Student's limit, if the rounds scatter more than independent pairs can. The prior is then no
/// caution at all: one opening that favours White does so in every game of its round.
fn shared_luck_limit(dispersion: f64, freedom: f64) -> Option<f64> {
    let p_value = ChiSquared::new(freedom).ok()?.sf(freedom * dispersion / PRIOR_DISPERSION);
    if p_value >= SHARED_LUCK_P_VALUE {
        return None;
    }
    Some(dispersion * StudentsT::new(0.0, 1.0, freedom).ok()?.inverse_cdf(0.975).powi(2))
}
