//! From a difference of ratings to its estimate and interval.

use nalgebra::{DMatrix, DVector};

use super::dispersion::Dispersion;
use super::profile::Contrast;
use super::scatter::Scatter;
use crate::{ELO_PER_LOGIT, Estimate};

/// How many quantities share one pass over the scatter.
const BATCH: usize = 64;

/// One parameter less the mean of some others, and the bounds that the games give it. White's
/// advantage has no others.
pub(super) struct Quantity<'a> {
    pub(super) parameter: usize,
    pub(super) others: &'a [usize],
    pub(super) has_low: bool,
    pub(super) has_high: bool,
}

impl Quantity<'_> {
    fn weights(&self, parameters: usize) -> DVector<f64> {
        let mut weights = DVector::zeros(parameters);
        for &other in self.others {
            weights[other] = -1.0 / self.others.len() as f64;
        }
        weights[self.parameter] += 1.0;
        weights
    }
}

/// The estimate of each quantity, in Elo. Those with the same `others` should stand together.
/// `margin` tells how far a contrast reaches, upwards for a sign of 1 and downwards for −1.
pub(super) fn estimates(
    quantities: &[Quantity<'_>],
    theta: &DVector<f64>,
    covariance: &DMatrix<f64>,
    scatter: &Scatter,
    mut margin: impl FnMut(&Contrast<'_>, f64, &Dispersion) -> f64,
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
            let variance = weights.dot(contrast.influence);
            let ratio = sandwiches[index] / variance;
            let dispersion = if quantity.others.is_empty() {
                Dispersion::of_advantage(ratio, 1.0 / variance, scatter)
            } else {
                let information = (weights.lp_norm(1) / 2.0).powi(2) / variance;
                Some(Dispersion::of_lead(ratio, information, scatter))
            };
            let Some(dispersion) = dispersion else { continue };
            let value = weights.dot(theta);
            if quantity.has_low {
                let margin = margin(&contrast, -1.0, &dispersion);
                estimate.low = Some(ELO_PER_LOGIT * (value - margin));
            }
            if quantity.has_high {
                let margin = margin(&contrast, 1.0, &dispersion);
                estimate.high = Some(ELO_PER_LOGIT * (value + margin));
            }
            if quantity.has_low && quantity.has_high {
                estimate.value = Some(ELO_PER_LOGIT * value);
            }
        }
    }
    estimates
}
