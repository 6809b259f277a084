//! Ratings under a normal prior: the players are drawn from one population, whose spread is given and
//! whose mean is fitted. An anchor is no member of it.

use nalgebra::{DMatrix, DVector};

use super::covariance::covariance;
use super::intervals::{Quantity, estimates};
use super::likelihood::{Likelihood, STRENGTH_PRIOR};
use super::profile::Contrast;
use super::scatter::Scatter;
use crate::{CHI_SQUARED_95, ELO_PER_LOGIT, Estimate};

const MAX_SECANT_STEPS: usize = 30;
/// In logits.
const MEAN_TOLERANCE: f64 = 1e-6;

#[derive(Debug)]
pub(super) struct Population {
    members: Vec<usize>,
    /// In logits.
    deviation: f64,
    /// Whether several anchors fix the scale, so that the mean is not simply its zero.
    is_mean_free: bool,
}

impl Population {
    pub(super) fn new(members: Vec<usize>, deviation_elo: f64, is_mean_free: bool) -> Self {
        Self { members, deviation: deviation_elo / ELO_PER_LOGIT, is_mean_free }
    }

    /// Gives `likelihood` this prior, and finds its maximum.
    pub(super) fn maximise(&self, likelihood: &mut Likelihood) -> DVector<f64> {
        // The slope of the posterior in the mean, once all else is at its best.
        let mut fit_at = |mean: f64| {
            for &member in &self.members {
                likelihood.set_prior(member, mean, self.deviation);
            }
            let theta = likelihood.maximise();
            let offsets: f64 = self.members.iter().map(|&member| theta[member] - mean).sum();
            (theta, offsets / self.deviation.powi(2) - mean / STRENGTH_PRIOR.powi(2))
        };
        let (mut theta, mut slope) = fit_at(0.0);
        if !self.is_mean_free {
            return theta;
        }
        let mut mean = 0.0;
        let mut step = 0.1_f64.copysign(slope);
        for _ in 0..MAX_SECANT_STEPS {
            let last_slope = slope;
            mean += step;
            (theta, slope) = fit_at(mean);
            step = (step * slope / (last_slope - slope)).clamp(-2.0, 2.0);
            if step.is_nan() || step.abs() < MEAN_TOLERANCE {
                break;
            }
        }
        theta
    }

    /// Each quantity's posterior mode, with the 95% interval of the normal curve that fits there. It
    /// is wider where the games of a round share their luck.
    pub(super) fn estimates(
        &self,
        quantities: &[Quantity<'_>],
        likelihood: &Likelihood,
        theta: &DVector<f64>,
        scatter: &Scatter,
    ) -> Vec<Estimate> {
        let covariance = self.covariance(likelihood, theta);
        estimates(quantities, theta, &covariance, scatter, |contrast, _, dispersion| {
            let Contrast { weights, influence } = *contrast;
            let variance = weights.dot(influence);
            let of_priors = influence.component_mul(influence).dot(&likelihood.prior_precision);
            let of_games = (variance - of_priors).max(0.0);
            let dispersion = dispersion.cautious().clamp(1.0, scatter.round_size());
            (CHI_SQUARED_95 * (variance + (dispersion - 1.0) * of_games)).sqrt()
        })
    }

    /// That of θ, with the error of a fitted mean added.
    fn covariance(&self, likelihood: &Likelihood, theta: &DVector<f64>) -> DMatrix<f64> {
        let mut covariance = covariance(likelihood, theta.as_slice(), &[]);
        if self.is_mean_free {
            let precision = self.deviation.powi(-2);
            let shift_by_mean = sum_of_columns(&covariance, &self.members) * precision;
            let lag: f64 = self.members.iter().map(|&member| 1.0 - shift_by_mean[member]).sum();
            let information = (precision * lag).max(0.0) + STRENGTH_PRIOR.powi(-2);
            covariance.ger(1.0 / information, &shift_by_mean, &shift_by_mean, 1.0);
        }
        covariance
    }
}

fn sum_of_columns(matrix: &DMatrix<f64>, columns: &[usize]) -> DVector<f64> {
    let mut sum = DVector::zeros(matrix.nrows());
    for &column in columns {
        sum += matrix.column(column);
    }
    sum
}
