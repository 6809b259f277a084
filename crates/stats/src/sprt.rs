//! The generalised sequential probability ratio test, as fishtest has it (Van den Bergh), and its
//! form of bounded length.

use std::f64::consts::LN_10;

use crate::Scores;
use crate::logistic::score_of_elo;
use crate::root::bisect;

/// The share of ties above which two engines seldom differ.
const NEARLY_ALL: f64 = 0.9;
/// With skewed scores, one verdict is up to so many times as likely at the midpoint as it would be.
const SKEW_ALLOWANCE: f64 = 1.1;

/// The scale on which a test's bounds are given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Model {
    /// Ordinary Elo.
    Logistic,
    /// Normalised Elo, in which a test's length does not depend on the draw rate.
    Normalised,
    /// BayesElo, for counts of single games.
    Bayesian,
}

impl Model {
    /// Those that work on pairs, and so may be named in a config.
    pub const ALL: &[Self] = &[Self::Logistic, Self::Normalised];

    /// The name in configs.
    pub fn name(self) -> &'static str {
        match self {
            Self::Logistic => "logistic",
            Self::Normalised => "normalised",
            Self::Bayesian => "bayesian",
        }
    }
}

/// When a test stops.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// Wald's test. It is the shortest at `elo0` and `elo1`, but may take any time between them.
    Sprt,
    /// Lorden's (1976) test of each hypothesis against their midpoint. Its bounds close in until they meet.
    TwoSprt,
}

impl Method {
    pub const ALL: &[Self] = &[Self::Sprt, Self::TwoSprt];

    /// The name in configs.
    pub fn name(self) -> &'static str {
        match self {
            Self::Sprt => "sprt",
            Self::TwoSprt => "2-sprt",
        }
    }
}

/// Where a test stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// It has accepted `elo1`.
    Pass,
    /// It has accepted `elo0`.
    Fail,
    /// It needs more games.
    Undecided,
}

impl Verdict {
    /// Where a log-likelihood ratio lies to the bounds of a test.
    pub fn within([lower, upper]: [f64; 2], llr: f64) -> Self {
        match llr {
            _ if llr <= lower => Self::Fail,
            _ if llr >= upper => Self::Pass,
            _ => Self::Undecided,
        }
    }

    /// `pass`, `fail` or `undecided`.
    pub fn word(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Fail => "fail",
            Self::Undecided => "undecided",
        }
    }
}

/// Why there can be no such test.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum SprtError {
    #[error("elo0 must be below elo1, and both within ±2000")]
    Hypotheses,
    /// The normalised model has no solution this far out.
    #[error("normalised bounds must be within ±200; use the logistic model for larger differences")]
    TooWideToNormalise,
    #[error("alpha and beta must be above 0, and add up to less than 1")]
    ErrorRates,
}

/// A test of "the lead is `elo0`" against "the lead is `elo1`".
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprt {
    model: Model,
    method: Method,
    elos: [f64; 2],
    error_rates: [f64; 2],
}

impl Sprt {
    /// `alpha` is the chance of accepting `elo1` wrongly, and `beta` that of accepting `elo0` wrongly.
    pub fn new(
        model: Model,
        [elo0, elo1]: [f64; 2],
        alpha: f64,
        beta: f64,
    ) -> Result<Self, SprtError> {
        let is_ordered_within = |limit: f64| -limit <= elo0 && elo0 < elo1 && elo1 <= limit;
        if !is_ordered_within(2000.0) {
            Err(SprtError::Hypotheses)
        } else if model == Model::Normalised && !is_ordered_within(200.0) {
            Err(SprtError::TooWideToNormalise)
        } else if alpha > 0.0 && beta > 0.0 && alpha + beta < 1.0 {
            Ok(Self { model, method: Method::Sprt, elos: [elo0, elo1], error_rates: [alpha, beta] })
        } else {
            Err(SprtError::ErrorRates)
        }
    }

    #[must_use]
    pub fn with_method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    pub fn method(&self) -> Method {
        self.method
    }

    /// `elo0` and `elo1`.
    pub fn elos(&self) -> [f64; 2] {
        self.elos
    }

    /// The log-likelihood ratios at which `elo0` and `elo1` are accepted, before any trial.
    pub fn bounds(&self) -> [f64; 2] {
        let [alpha, beta] = self.error_rates;
        match self.method {
            Method::Sprt => [beta.ln() - (-alpha).ln_1p(), (-beta).ln_1p() - alpha.ln()],
            // An error rate is e^(−bound/2) times the chance of that verdict at the midpoint. That is ½,
            // or for the larger of two rates at most its share of their sum.
            Method::TwoSprt => {
                let bound = |rate: f64| 2.0 * (SKEW_ALLOWANCE / (rate + alpha.min(beta))).ln();
                [-bound(beta), bound(alpha)]
            }
        }
    }

    /// The bounds that hold after these counts.
    pub fn bounds_after(&self, counts: &[u64]) -> [f64; 2] {
        let [lower, upper] = self.first_bounds(counts);
        let closing = self.closing(counts);
        [lower + closing, upper - closing]
    }

    /// The bounds before they close in, which are further out while nearly all trials are ties.
    ///
    /// Ties move the ratio in small steps, and a rare result in leaps, if it has come up at all. The
    /// usual bounds would then be wrong more often than the error rates allow, and these are for half
    /// of those rates.
    pub(crate) fn first_bounds(&self, counts: &[u64]) -> [f64; 2] {
        let trials: f64 = counts.iter().map(|&count| count as f64).sum();
        let ties = counts.get(counts.len() / 2).map_or(0.0, |&count| count as f64);
        let [alpha, beta] = self.error_rates;
        if ties <= NEARLY_ALL * trials {
            return self.bounds();
        }
        let times = if self.method == Method::TwoSprt { 2.0 } else { 1.0 };
        [times * (beta / 2.0).ln(), -times * (alpha / 2.0).ln()]
    }

    /// How far each bound has closed in. With this, the ratio reaches a bound of the 2-SPRT just when
    /// that of the midpoint against one hypothesis reaches half the first bound.
    pub(crate) fn closing(&self, counts: &[u64]) -> f64 {
        if self.method == Method::Sprt {
            return 0.0;
        }
        let [elo0, elo1] = self.elos;
        let [against_0, against_middle, against_1] =
            self.deviances(counts, [elo0, elo0.midpoint(elo1), elo1]);
        let [lower, upper] = self.first_bounds(counts);
        (against_0 + against_1 - 2.0 * against_middle).min((upper - lower) / 2.0)
    }

    pub fn model(&self) -> Model {
        self.model
    }

    /// `alpha` and `beta`.
    pub fn error_rates(&self) -> [f64; 2] {
        self.error_rates
    }

    /// Where the test stands after three counts of games or five of pairs, worst outcome first.
    pub fn judge(&self, counts: &[u64]) -> Verdict {
        Verdict::within(self.bounds_after(counts), self.llr(counts))
    }

    /// The log-likelihood ratio of three counts of games or five of pairs, worst outcome first.
    pub fn llr(&self, counts: &[u64]) -> f64 {
        let [against_0, against_1] = self.deviances(counts, self.elos);
        against_0 - against_1
    }

    /// How much less likely the counts are if the true lead is each of `elos`.
    fn deviances<const N: usize>(&self, counts: &[u64], elos: [f64; N]) -> [f64; N] {
        let scores = Scores::from_counts(counts).padded();
        elos.map(|elo| match self.model {
            Model::Logistic => scores.deviance(score_of_elo(elo)),
            Model::Bayesian => scores.deviance(bayesian_score(elo, counts)),
            Model::Normalised => {
                normalised_deviance(&scores, elo * LN_10 / 800.0 * scores.games_per_trial().sqrt())
            }
        })
    }
}

/// The score of a lead in BayesElo, with the draw margin that `counts` show. Until they have a win
/// and a loss that margin is unknown, and no lead differs from another.
fn bayesian_score(elo: f64, counts: &[u64]) -> f64 {
    let [losses @ (1..), draws, wins @ (1..)] = *counts else { return 0.5 };
    let odds_against = |count: u64| (losses + draws + wins - count) as f64 / count as f64;
    let draw_elo = 200.0 * (odds_against(wins) * odds_against(losses)).log10();
    0.5 + (score_of_elo(elo - draw_elo) - score_of_elo(-elo - draw_elo)) / 2.0
}

/// The deviance of the likeliest distribution whose `(mean − ½)/deviation` is `t`. That condition is
/// linearised at the current guess and solved, until the guess settles.
fn normalised_deviance(scores: &Scores, t: f64) -> f64 {
    let mut guess = scores.with_counts(|_| 1.0);
    let mut deviance = f64::MAX;
    for _ in 0..200 {
        let (mean, deviation) = guess.mean_and_deviation();
        let phi = |score: f64| {
            score - 0.5 - t * deviation * (1.0 + ((score - mean) / deviation).powi(2)) / 2.0
        };
        let least = scores.bins.iter().map(|bin| phi(bin.score)).fold(0.0, f64::min);
        let most = scores.bins.iter().map(|bin| phi(bin.score)).fold(0.0, f64::max);
        let is_past =
            |theta: f64| scores.average(|score| phi(score) / (1.0 + theta * phi(score))) < 0.0;
        let theta = bisect(-1.0 / most, -1.0 / least, 64, is_past);
        guess = scores.with_counts(|bin| bin.count / (1.0 + theta * phi(bin.score)));
        let before = deviance;
        deviance = scores.bins.iter().map(|bin| bin.count * (theta * phi(bin.score)).ln_1p()).sum();
        if (deviance - before).abs() < 1e-12 * (1.0 + deviance) {
            break;
        }
    }
    deviance
}
