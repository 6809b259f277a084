//! Whether the pairings of a pool depart from its ratings by more than chance.
//!
//! It is an F test: the scatter of the pairings' means about their predictions, over the scatter of
//! the trials within each pairing. So it assumes no draw rate, and no independence of a pair's games.
//! Unlike a sum of deviances, it needs no more than a few trials in each pairing.

use statrs::distribution::{ContinuousCDF, FisherSnedecor};

use crate::Scores;

/// Trials that are all won or lost, the widest scatter that there is, which the samples share before
/// any is seen. They keep a few sweeps from passing for certainty.
const PRIOR_TRIALS: f64 = 10.0;

/// Pairings this unlikely under one scale of ratings are a misfit.
const P_VALUE: f64 = 0.001;

/// More degrees of freedom than this change nothing, and the distribution loses its digits.
const MAX_FREEDOM: f64 = 1e6;

/// It takes one sample at a time, since a pool may have too many pairings to list.
#[derive(Clone, Copy, Debug, Default)]
pub struct MisfitTest {
    /// Each sample's share of the prior.
    prior_trials: f64,
    samples: usize,
    /// The sum of the weighted squared residuals.
    residuals: f64,
    /// The sum of what each would be by chance, had nothing been fitted, and the sum of the squares.
    variances: f64,
    squared_variances: f64,
    /// Half the variance of `variances`, which is itself an estimate.
    doubt: f64,
}

impl MisfitTest {
    /// A test that will be given so many samples.
    pub fn new(samples: usize) -> Self {
        Self { prior_trials: PRIOR_TRIALS / samples.max(1) as f64, ..Self::default() }
    }

    /// Takes in a sample and its predicted mean.
    pub fn add(&mut self, scores: &Scores, predicted: f64) {
        let trials = scores.trials();
        if trials == 0.0 {
            return;
        }
        let (mean, deviation) = scores.mean_and_deviation();
        let widest = predicted * (1.0 - predicted);
        // The second term keeps one upset in a lopsided pairing from outweighing all the others.
        let weight = 1.0 / (widest + 0.25 / trials);
        let freedom = trials - 1.0 + self.prior_trials;
        let variance = weight * (trials * deviation.powi(2) + self.prior_trials * widest) / freedom;
        self.samples += 1;
        self.residuals += weight * trials * (mean - predicted).powi(2);
        self.variances += variance;
        self.squared_variances += variance.powi(2);
        self.doubt += variance.powi(2) / freedom.max(1.0);
    }

    /// The chance that the samples lie at least this far from their predictions if those, which were
    /// fitted with `parameters` free values, are right. `None` if nothing is left to test.
    pub fn p_value(&self, parameters: usize) -> Option<f64> {
        if self.samples <= parameters {
            return None;
        }
        if self.variances == 0.0 {
            // Every prediction was a certainty.
            return Some(f64::from(self.residuals == 0.0));
        }
        let unfitted_share = (self.samples - parameters) as f64 / self.samples as f64;
        let ratio = self.residuals / (self.variances * unfitted_share);
        // Satterthwaite's degrees of freedom, since the samples' variances differ.
        let between = unfitted_share * self.variances.powi(2) / self.squared_variances;
        let within = self.variances.powi(2) / self.doubt;
        let [between, within] = [between, within].map(|freedom| freedom.clamp(1.0, MAX_FREEDOM));
        Some(FisherSnedecor::new(between, within).ok()?.sf(ratio))
    }

    /// Whether the p-value is low enough for a warning.
    pub fn is_misfit(&self, parameters: usize) -> bool {
        self.p_value(parameters).is_some_and(|p_value| p_value < P_VALUE)
    }
}
