//! Rating as a polynomial in the settings, by Bayesian logistic regression.
//!
//! The prior shrinks high degrees, mixed terms and whole settings, each by as much as the games
//! suggest. Those amounts are sampled by Metropolis's method, and the posterior is their average.

use nalgebra::{Cholesky, DMatrix, DVector, Dyn};

use super::basis::Basis;
use super::trial::Trial;
use crate::curve::{dispersion, surprise, variance_of_lead};
use crate::random::Random;
use crate::{ELO_PER_LOGIT, Scores};

/// The deviation of the surface's height above the anchor, in Elo.
const HEIGHT: f64 = 1000.0;
/// The size of a quadratic term, and its mean, over the size of a linear one. Whoever gives a range
/// expects a peak in it.
const CURVATURE: f64 = 0.5;
const MEAN_CURVATURE: f64 = -0.6;

/// A log-normal prior.
#[derive(Clone, Copy)]
struct Hyperprior {
    median: f64,
    spread: f64,
}

/// The size of a linear term, in Elo.
const SIZE: Hyperprior = Hyperprior { median: 50.0, spread: 1.0 };
/// What a term keeps of its size for each degree above 2.
const DECAY: Hyperprior = Hyperprior { median: 0.3, spread: 0.4 };
/// What it keeps for each setting after the first.
const MIXING: Hyperprior = Hyperprior { median: 0.3, spread: 1.0 };
/// How much one setting matters, beside the others.
const RELEVANCE: Hyperprior = Hyperprior { median: 1.0, spread: 1.0 };
/// The hyperparameters that come before those of relevance.
const SHARED: [Hyperprior; 3] = [SIZE, DECAY, MIXING];

const BURN_IN_SWEEPS: usize = 4;
const KEPT_SWEEPS: usize = 6;
const MAX_NEWTON_STEPS: usize = 20;

/// The posterior of the polynomial's coefficients, in log-odds.
pub(super) struct Surface {
    pub(super) mean: DVector<f64>,
    pub(super) covariance: DMatrix<f64>,
    pub(super) dispersion: f64,
}

struct Prior {
    mean: DVector<f64>,
    deviations: DVector<f64>,
}

impl Prior {
    /// `deviates` are the hyperparameters, each in deviations of its own prior.
    fn new(basis: &Basis, deviates: &[f64]) -> Self {
        let hyperpriors = SHARED.into_iter().chain(std::iter::repeat(RELEVANCE));
        let values: Vec<f64> = hyperpriors
            .zip(deviates)
            .map(|(prior, deviate)| prior.median * (prior.spread * deviate).exp())
            .collect();
        let (shared, relevance) = values.split_at(SHARED.len());
        let [size, decay, mixing] = [shared[0] / ELO_PER_LOGIT, shared[1], shared[2]];

        let mut mean = DVector::zeros(basis.terms.len());
        let mut deviations = DVector::from_element(basis.terms.len(), HEIGHT / ELO_PER_LOGIT);
        for (index, term) in basis.terms.iter().enumerate().skip(1) {
            let degree: usize = term.iter().map(|factor| factor.degree).sum();
            let relevances = term.iter().map(|factor| relevance[factor.axis]);
            let scale = size * relevances.fold(f64::MAX, f64::min);
            deviations[index] = match (term.len(), degree) {
                (1, 1) => scale,
                (1, 2) => scale * CURVATURE,
                (1, _) => scale * CURVATURE * decay.powi(degree as i32 - 2),
                (axes, _) => scale * mixing.powi(axes as i32 - 1) * decay.powi(degree as i32 - 2),
            };
            if term.len() == 1 && degree == 2 {
                mean[index] = scale * MEAN_CURVATURE;
            }
        }
        Self { mean, deviations }
    }
}

/// The normal approximation to the likelihood: its log is `pullᵀθ − θᵀ·information·θ / 2`.
struct Likelihood {
    information: DMatrix<f64>,
    pull: DVector<f64>,
}

/// The posterior under one prior.
struct Posterior {
    prior: Prior,
    /// Of the precision, in units of the prior's deviations.
    factor: Cholesky<f64, Dyn>,
    mean: DVector<f64>,
    log_evidence: f64,
}

impl Posterior {
    fn new(prior: Prior, likelihood: &Likelihood) -> Self {
        let Likelihood { information, pull } = likelihood;
        let scale = &prior.deviations;
        let precision = DMatrix::from_fn(scale.len(), scale.len(), |row, column| {
            f64::from(row == column) + scale[row] * information[(row, column)] * scale[column]
        });
        let factor = precision.cholesky().expect("the prior makes it positive definite");
        let pull_of_mean = information * &prior.mean;
        let residual = (pull - &pull_of_mean).component_mul(scale);
        let shift = factor.solve(&residual);
        let log_evidence = prior.mean.dot(&(pull - pull_of_mean / 2.0))
            + (residual.dot(&shift) - factor.ln_determinant()) / 2.0;
        let mean = &prior.mean + shift.component_mul(scale);
        Self { prior, factor, mean, log_evidence }
    }

    fn covariance(&self) -> DMatrix<f64> {
        let scale = &self.prior.deviations;
        self.factor.inverse().component_mul(&(scale * scale.transpose()))
    }
}

/// The trials, each with the difference between its two sides' terms as a column.
struct Games {
    contrasts: DMatrix<f64>,
    scores: Vec<Scores>,
    /// The variance of what the polynomial misses of each lead.
    misfits: Vec<f64>,
    dispersion: f64,
}

impl Games {
    fn new(basis: &Basis, trials: &[Trial], misfit: &dyn Fn(&Trial) -> f64) -> Self {
        let played: Vec<&Trial> =
            trials.iter().filter(|trial| trial.pentanomial != [0; 5]).collect();
        let mut contrasts = DMatrix::zeros(basis.terms.len(), played.len());
        for (column, trial) in played.iter().enumerate() {
            let [first, second] =
                trial.places.each_ref().map(|place| basis.at_or_anchor(place.as_deref()));
            contrasts.set_column(column, &(first - second));
        }
        let scores: Vec<Scores> =
            played.iter().map(|trial| Scores::from_counts(&trial.pentanomial)).collect();
        Self {
            contrasts,
            dispersion: dispersion(&scores),
            scores,
            misfits: played.iter().map(|trial| misfit(trial)).collect(),
        }
    }

    /// The approximation near these `leads`, in which each trial is a noisy measurement of its lead.
    fn likelihood(&self, leads: &DVector<f64>) -> Likelihood {
        let mut weighted = self.contrasts.clone();
        let mut measured = leads.clone();
        for (index, scores) in self.scores.iter().enumerate() {
            measured[index] += surprise(scores, leads[index]);
            let variance = variance_of_lead(self.dispersion, leads[index], scores.trials())
                + self.misfits[index];
            weighted.column_mut(index).unscale_mut(variance);
        }
        let information = &weighted * self.contrasts.transpose();
        Likelihood { information, pull: weighted * measured }
    }

    /// The approximation at the posterior's mode, by Newton's method.
    fn likelihood_at_mode(&self, prior: impl Fn() -> Prior) -> Likelihood {
        let mut leads = DVector::zeros(self.scores.len());
        let mut likelihood = self.likelihood(&leads);
        for _ in 0..MAX_NEWTON_STEPS {
            let step = self.contrasts.tr_mul(&Posterior::new(prior(), &likelihood).mean) - &leads;
            let length = step.iter().fold(0.0, |most, lead| lead.abs().max(most));
            if length < 0.01 {
                break;
            }
            leads += step / length.max(1.0);
            likelihood = self.likelihood(&leads);
        }
        likelihood
    }
}

impl Surface {
    /// `misfit` gives the variance of what the polynomial may miss of a trial's lead.
    pub(super) fn fit(
        basis: &Basis,
        trials: &[Trial],
        misfit: &dyn Fn(&Trial) -> f64,
        random: &mut Random,
    ) -> Self {
        let games = Games::new(basis, trials, misfit);
        let mut deviates = vec![0.0; SHARED.len() + basis.axes];
        let mut likelihood = games.likelihood_at_mode(|| Prior::new(basis, &deviates));
        for _ in 0..BURN_IN_SWEEPS {
            sweep(basis, &likelihood, &mut deviates, random);
        }
        likelihood = games.likelihood_at_mode(|| Prior::new(basis, &deviates));

        let size = basis.terms.len();
        let mut mean = DVector::zeros(size);
        let mut second_moment = DMatrix::zeros(size, size);
        for _ in 0..KEPT_SWEEPS {
            let posterior = sweep(basis, &likelihood, &mut deviates, random);
            second_moment += posterior.covariance() + &posterior.mean * posterior.mean.transpose();
            mean += posterior.mean;
        }
        mean /= KEPT_SWEEPS as f64;
        let covariance = second_moment / KEPT_SWEEPS as f64 - &mean * mean.transpose();
        Self { mean, covariance, dispersion: games.dispersion }
    }

    /// The variance of the sum of the coefficients with these weights.
    pub(super) fn variance_of(&self, weights: &DVector<f64>) -> f64 {
        weights.dot(&(&self.covariance * weights))
    }

    /// So many draws of the coefficients.
    pub(super) fn sample(&self, count: usize, random: &mut Random) -> Vec<DVector<f64>> {
        let size = self.mean.len();
        // The small addition outweighs the errors of rounding.
        let padded = &self.covariance + DMatrix::identity(size, size) * 1e-10;
        let Some(factor) = padded.cholesky() else { return vec![self.mean.clone(); count] };
        let root = factor.l();
        let mut draw = || &self.mean + &root * DVector::from_fn(size, |_, _| random.normal());
        (0..count).map(|_| draw()).collect()
    }
}

/// Proposes a change to each hyperparameter in turn. Gives the posterior under the last values.
fn sweep(
    basis: &Basis,
    likelihood: &Likelihood,
    deviates: &mut [f64],
    random: &mut Random,
) -> Posterior {
    let mut current = Posterior::new(Prior::new(basis, deviates), likelihood);
    for index in 0..deviates.len() {
        let old = deviates[index];
        let new = old + random.normal();
        deviates[index] = new;
        let proposed = Posterior::new(Prior::new(basis, deviates), likelihood);
        let log_ratio =
            proposed.log_evidence - current.log_evidence + (old * old - new * new) / 2.0;
        if random.uniform().ln() < log_ratio {
            current = proposed;
        } else {
            deviates[index] = old;
        }
    }
    current
}

/// The coefficients of the logarithm of cost, by regression under a wide prior of the same shape.
pub(super) fn fit_cost(basis: &Basis, costs: &[(Vec<f64>, f64)]) -> DVector<f64> {
    /// The error of one measurement, in the logarithm.
    const ERROR: f64 = 0.1;
    /// In deviations of [`SIZE`]. It makes a linear term about 1, which is a factor of 30 over a range.
    const WIDTH: f64 = 1.3;

    let size = basis.terms.len();
    let mut likelihood =
        Likelihood { information: DMatrix::zeros(size, size), pull: DVector::zeros(size) };
    for (place, cost) in costs {
        let terms = basis.at(place) / ERROR;
        likelihood.information.ger(1.0, &terms, &terms, 1.0);
        likelihood.pull += terms * (cost.ln() / ERROR);
    }
    let mut deviates = vec![0.0; SHARED.len() + basis.axes];
    deviates[0] = WIDTH;
    let mut prior = Prior::new(basis, &deviates);
    prior.mean.fill(0.0);
    Posterior::new(prior, &likelihood).mean
}
