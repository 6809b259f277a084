//! The mean of scores between 0 and 1, by empirical likelihood (Owen, 1988).

use statrs::distribution::{ContinuousCDF, Normal};

use crate::logistic::elo_of_score;
use crate::root::bisect;
use crate::{CHI_SQUARED_95, ELO_PER_LOGIT, Estimate};

/// Stands in for a count of zero in the statistics that need a variance, as it does in fishtest.
const EMPTY_COUNT: f64 = 0.001;

/// Two figures for LOS whose normal deviates are this close tell a reader the same.
const SAME_DEVIATE: f64 = 0.05;

/// From so many trials on, twice the deviance is as good as χ².
const MANY_TRIALS: f64 = 100.0;
/// What the critical value gains for the reciprocal of the trials, and of those that carry the scatter.
const FEW_TRIALS_TERM: f64 = 15.0;
const FEW_CARRIERS_TERM: f64 = 5.0;

/// How often each score between 0 and 1 came up in independent trials.
#[derive(Clone, Debug, PartialEq)]
pub struct Scores {
    pub(crate) bins: Vec<Bin>,
}

/// A score, and how often it came up.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Bin {
    pub(crate) score: f64,
    pub(crate) count: f64,
}

/// The normal approximation to a sample: estimates with half the width of their intervals, and the
/// likelihood of superiority. What the sample does not settle is infinite or NaN.
#[derive(Clone, Copy, Debug)]
pub struct NormalFigures {
    pub elo: [f64; 2],
    pub nelo: [f64; 2],
    pub los: f64,
}

impl Scores {
    /// Counts of evenly spaced scores from 0 to 1: five for pairs, three for single games.
    pub fn from_counts(counts: &[u64]) -> Self {
        let last = counts.len().saturating_sub(1).max(1) as f64;
        Self::new(counts.iter().enumerate().map(|(index, &count)| (index as f64 / last, count)))
    }

    /// Any scores, each with its count.
    pub fn new(bins: impl IntoIterator<Item = (f64, u64)>) -> Self {
        let bins = bins.into_iter().map(|(score, count)| Bin { score, count: count as f64 });
        Self { bins: bins.collect() }
    }

    pub(crate) fn trials(&self) -> f64 {
        self.bins.iter().map(|bin| bin.count).sum()
    }

    pub(crate) fn average(&self, of: impl Fn(f64) -> f64) -> f64 {
        self.bins.iter().map(|bin| bin.count * of(bin.score)).sum::<f64>() / self.trials()
    }

    pub(crate) fn mean(&self) -> f64 {
        self.average(|score| score)
    }

    /// How much less likely the counts are if the true mean is `mean`, in log-likelihood:
    /// `D(m) = max over θ in [−1/(1−m), 1/m] of Σ nᵢ·ln(1 + θ(aᵢ − m))`.
    pub(crate) fn deviance(&self, mean: f64) -> f64 {
        let mean = mean.clamp(1e-15, 1.0 - 1e-15);
        let seen = || self.bins.iter().filter(|bin| bin.count > 0.0);
        let slope = |theta: f64| -> f64 {
            let term = |gap: f64, count: f64| count * gap / (1.0 + theta * gap);
            seen().map(|bin| term(bin.score - mean, bin.count)).sum()
        };
        // The sum is concave, so its maximum lies on the side of 0 to which it rises.
        let end = if slope(0.0) > 0.0 { 1.0 / mean } else { -1.0 / (1.0 - mean) };
        let theta = bisect(0.0, end, 48, |theta| slope(theta) * end <= 0.0);
        seen().map(|bin| bin.count * (theta * (bin.score - mean)).ln_1p()).sum()
    }

    /// The value that twice the deviance passes about once in 20 times.
    ///
    /// That of χ² is too low for few trials, and where a few of many carry all the scatter. The terms
    /// for those were set by exact enumeration, which `tests/coverage.rs` repeats. The most that it can
    /// be, 2 ln 40, gives a sweep its exact interval (Clopper and Pearson, 1934).
    fn critical_value(&self) -> f64 {
        let most = 2.0 * 40f64.ln();
        if !self.is_varied() {
            return most;
        }
        let (mean, deviation) = self.mean_and_deviation();
        let kurtosis = self.average(|score| ((score - mean) / deviation).powi(4));
        let lack = |trials: f64| (1.0 / trials - 1.0 / MANY_TRIALS).max(0.0);
        let trials = self.trials();
        most.min(
            CHI_SQUARED_95
                + FEW_TRIALS_TERM * lack(trials)
                + FEW_CARRIERS_TERM * lack(trials / kurtosis),
        )
    }

    /// How much further than a normal deviate the root of twice the deviance goes past 1. It is the tails
    /// that few trials get wrong.
    fn tail_stretch(&self) -> f64 {
        (self.critical_value().sqrt() - 1.0) / (CHI_SQUARED_95.sqrt() - 1.0)
    }

    /// By how much the scores are above a true `mean`, as a standard normal deviate.
    pub(crate) fn deviate(&self, mean: f64) -> f64 {
        let root = (2.0 * self.deviance(mean).max(0.0)).sqrt();
        let size = root.min(1.0 + (root - 1.0) / self.tail_stretch());
        size.copysign(self.mean() - mean)
    }

    /// The true mean that has this [`Self::deviate`].
    pub(crate) fn mean_at(&self, deviate: f64) -> f64 {
        let mean = self.mean();
        let end = if deviate > 0.0 { 0.0 } else { 1.0 };
        let limit = deviate.abs().max(1.0 + (deviate.abs() - 1.0) * self.tail_stretch()).powi(2);
        if mean == end { end } else { bisect(mean, end, 44, |m| 2.0 * self.deviance(m) > limit) }
    }

    /// The mean score. Its interval is the means `m` at which `2·D(m)` is within a critical value,
    /// which falls to `χ²₁(0.95)` as the trials add up.
    pub fn score(&self) -> Estimate {
        if self.trials() == 0.0 {
            return Estimate::default();
        }
        let [low, high] = [1.0, -1.0].map(|side| Some(self.mean_at(side * CHI_SQUARED_95.sqrt())));
        Estimate { value: Some(self.mean()), low, high }
    }

    /// The mean with an interval from its own scatter, for scores that keep far from 0 and 1. [`Self::score`]
    /// would allow for trials at those ends, which cannot happen.
    pub fn sample_mean(&self) -> Estimate {
        let trials = self.trials();
        if trials == 0.0 {
            return Estimate::default();
        }
        let mean = self.mean();
        let error = (self.average(|score| (score - mean).powi(2)) / (trials - 1.0)).sqrt();
        Estimate::student(mean, error, trials).map(|part| part.clamp(0.0, 1.0))
    }

    /// [`Self::score`] on the logistic Elo scale. After a sweep only one bound exists.
    pub fn elo(&self) -> Estimate {
        elo_of(self.score())
    }

    /// The likelihood of superiority. It is above 97.5% just when the interval of [`Self::score`] is
    /// above ½. Where fishtest's `Φ((μ − ½)·√N/σ)` says the same, it is that figure.
    pub fn los(&self) -> Option<f64> {
        let normal = self.normal_deviate()?;
        let empirical = self.deviate(0.5);
        let is_clear = |deviate: f64| deviate.powi(2) > CHI_SQUARED_95;
        let is_same =
            (normal - empirical).abs() < SAME_DEVIATE && is_clear(normal) == is_clear(empirical);
        Some(Normal::standard().cdf(if is_same { normal } else { empirical }))
    }

    /// The mean's lead over ½, in standard errors.
    fn normal_deviate(&self) -> Option<f64> {
        let padded = self.padded();
        let (mean, deviation) = padded.mean_and_deviation();
        let deviate = (mean - 0.5) * padded.trials().sqrt() / deviation;
        if self.trials() > 0.0 && deviate.is_finite() { Some(deviate) } else { None }
    }

    /// The figures that fastchess prints. They mislead on lopsided samples: prefer [`Self::elo`].
    pub fn normal_figures(&self) -> NormalFigures {
        self.normal_figures_on(elo_of_score)
    }

    /// The Elo that one normalised Elo is worth near this sample. It is finite even for a sweep.
    pub(crate) fn elo_per_nelo(&self) -> f64 {
        let scores = if self.is_varied() { self.clone() } else { self.padded() };
        let finite_elo = |score: f64| elo_of_score(score.clamp(EMPTY_COUNT, 1.0 - EMPTY_COUNT));
        let NormalFigures { elo, nelo, .. } = scores.normal_figures_on(finite_elo);
        elo[1] / nelo[1]
    }

    fn normal_figures_on(&self, elo: impl Fn(f64) -> f64) -> NormalFigures {
        let (mean, deviation) = self.mean_and_deviation();
        let error = deviation / self.trials().sqrt();
        let margin = error * CHI_SQUARED_95.sqrt();
        let deviate = (mean - 0.5) / error;
        NormalFigures {
            elo: [elo(mean), (elo(mean + margin) - elo(mean - margin)) / 2.0],
            nelo: [mean - 0.5, margin].map(|lead| self.nelo_of(lead, deviation)),
            los: if deviate.is_nan() { deviate } else { Normal::standard().cdf(deviate) },
        }
    }

    /// Normalised Elo as fishtest has it. There is none where all trials scored alike.
    pub fn nelo(&self) -> Option<f64> {
        let (mean, deviation) = self.padded().mean_and_deviation();
        self.is_varied().then(|| self.nelo_of(mean - 0.5, deviation))
    }

    /// A `lead` in score as normalised Elo, for trials that scatter by `deviation`.
    fn nelo_of(&self, lead: f64, deviation: f64) -> f64 {
        2.0 * ELO_PER_LOGIT * lead / deviation / self.games_per_trial().sqrt()
    }

    pub(crate) fn is_varied(&self) -> bool {
        let mut seen = self.bins.iter().filter(|bin| bin.count > 0.0);
        seen.next().is_some_and(|first| seen.any(|bin| bin.score != first.score))
    }

    pub(crate) fn padded(&self) -> Self {
        // Past a billion trials the padding grows with them, or it would be lost in rounding.
        let least = EMPTY_COUNT.max(self.trials() * 1e-12);
        self.with_counts(|bin| bin.count.max(least))
    }

    /// The same scores with other counts.
    pub(crate) fn with_counts(&self, count: impl Fn(Bin) -> f64) -> Self {
        Self { bins: self.bins.iter().map(|&bin| Bin { count: count(bin), ..bin }).collect() }
    }

    pub(crate) fn mean_and_deviation(&self) -> (f64, f64) {
        let mean = self.mean();
        (mean, self.average(|score| (score - mean).powi(2)).sqrt())
    }

    /// Three counts are of games, and five are of pairs.
    pub(crate) fn games_per_trial(&self) -> f64 {
        (self.bins.len() as f64 - 1.0) / 2.0
    }
}

/// A score on the logistic Elo scale. A part that is 0 or 1 has no place there.
pub(crate) fn elo_of(score: Estimate) -> Estimate {
    let elo = |score: Option<f64>| score.map(elo_of_score).filter(|elo| elo.is_finite());
    Estimate { value: elo(score.value), low: elo(score.low), high: elo(score.high) }
}
