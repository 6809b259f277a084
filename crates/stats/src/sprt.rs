//! The generalised sequential probability ratio test, as fishtest has it (Van den Bergh).

use std::f64::consts::LN_10;

use crate::logistic::score_of_elo;
use crate::root::bisect;
use crate::{ELO_PER_LOGIT, Scores};

/// The share of ties above which two engines seldom differ.
const NEARLY_ALL: f64 = 0.9;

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

/// What to expect of a test that has no limit, for one true lead.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Forecast {
    /// The true lead, on the test's scale.
    pub elo: f64,
    pub pass_chance: f64,
    /// The mean number of pairs.
    pub pairs: f64,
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
            Ok(Self { model, elos: [elo0, elo1], error_rates: [alpha, beta] })
        } else {
            Err(SprtError::ErrorRates)
        }
    }

    /// `elo0` and `elo1`.
    pub fn elos(&self) -> [f64; 2] {
        self.elos
    }

    /// The log-likelihood ratios at which `elo0` and `elo1` are accepted.
    pub fn bounds(&self) -> [f64; 2] {
        let [alpha, beta] = self.error_rates;
        [beta.ln() - (-alpha).ln_1p(), (-beta).ln_1p() - alpha.ln()]
    }

    /// The bounds that hold after these counts, which are further out while nearly all trials are ties.
    ///
    /// Ties move the ratio in small steps, and a rare result in leaps, if it has come up at all. The
    /// usual bounds would then be wrong more often than the error rates allow, and these are for half
    /// of those rates.
    pub fn bounds_after(&self, counts: &[u64]) -> [f64; 2] {
        let trials: f64 = counts.iter().map(|&count| count as f64).sum();
        let ties = counts.get(counts.len() / 2).map_or(0.0, |&count| count as f64);
        let [alpha, beta] = self.error_rates;
        if ties > NEARLY_ALL * trials {
            [(beta / 2.0).ln(), -(alpha / 2.0).ln()]
        } else {
            self.bounds()
        }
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

    /// Wald's approximation, which takes the ratio for a Brownian motion. In the logistic model it
    /// assumes independent games with no draws, so a real test is seldom longer.
    pub fn forecast(&self, elo: f64) -> Forecast {
        let [elo0, elo1] = self.elos;
        // One pair's signal over its noise, for each Elo.
        let sensitivity = match self.model {
            Model::Logistic | Model::Bayesian => {
                let score = score_of_elo(elo0.midpoint(elo1));
                (2.0 * score * (1.0 - score)).sqrt() / ELO_PER_LOGIT
            }
            Model::Normalised => 2f64.sqrt() * LN_10 / 800.0,
        };
        let variance = (sensitivity * (elo1 - elo0)).powi(2);
        let slope = (2.0 * elo - elo0 - elo1) / (elo1 - elo0);
        let [lower, upper] = self.bounds();
        let (pass_chance, pairs) = if slope.abs() < 1e-6 {
            (lower / (lower - upper), -lower * upper / variance)
        } else {
            // The chance of ending at the bound that it drifts to, in a form that cannot overflow.
            let towards = |other: f64| {
                (-slope.abs() * other.abs()).exp_m1() / (-slope.abs() * (upper - lower)).exp_m1()
            };
            let pass = if slope > 0.0 { towards(lower) } else { 1.0 - towards(upper) };
            (pass, (pass * upper + (1.0 - pass) * lower) / (slope * variance / 2.0))
        };
        Forecast { elo, pass_chance, pairs: pairs.clamp(1.0, 1e18) }
    }

    /// The log-likelihood ratio of three counts of games or five of pairs, worst outcome first.
    pub fn llr(&self, counts: &[u64]) -> f64 {
        let scores = Scores::from_counts(counts).padded();
        let [against_0, against_1] = self.elos.map(|elo| match self.model {
            Model::Logistic => scores.deviance(score_of_elo(elo)),
            Model::Bayesian => scores.deviance(bayesian_score(elo, counts)),
            Model::Normalised => {
                normalised_deviance(&scores, elo * LN_10 / 800.0 * scores.games_per_trial().sqrt())
            }
        });
        against_0 - against_1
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
