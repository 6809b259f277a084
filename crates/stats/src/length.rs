//! How long a sequential test takes, and the bounds that fit a length.
//!
//! The log-likelihood ratio is taken for a Brownian motion, whose time is its variance. A walk on a
//! lattice stands in for that, which serves any bounds and any start.

use std::f64::consts::LN_10;

use crate::logistic::score_of_elo;
use crate::root::bisect;
use crate::{ELO_PER_LOGIT, Method, Model, Scores, Sprt};

/// The steps of the lattice from one bound to the other.
const CELLS: usize = 64;
/// The chance that is left when a walk is no longer followed.
const NEGLIGIBLE: f64 = 1e-5;
/// The share of tests that bounds which fit a length decide within it, at the worst true lead.
const NEARLY_ALWAYS: f64 = 0.95;
/// A real test moves in steps and must learn its variance, which takes so many pairs more.
const EXTRA_PAIRS: f64 = 4.0;
/// The pairs for which games are assumed to be independent and never drawn, before any is seen.
const PRIOR_PAIRS: f64 = 8.0;
/// The least and the greatest distance of bounds that are fitted. Wider ones would pass an engine that is
/// much weaker, so a test with too few pairs for these had better end undecided.
const SPANS: [f64; 2] = [0.1, 100.0];

/// What to expect of a test that has no limit, for one true lead.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Forecast {
    /// The true lead, on the test's scale.
    pub elo: f64,
    pub pass_chance: f64,
    /// The mean number of pairs.
    pub pairs: f64,
}

/// How walks end. Their lengths are variances of the ratio.
struct Ends {
    pass_chance: f64,
    mean_length: f64,
    /// The length that they nearly always keep within.
    long_length: f64,
}

impl Sprt {
    /// In the logistic model it assumes independent games with no draws, so a real test is seldom longer.
    pub fn forecast(&self, elo: f64) -> Forecast {
        let [elo0, elo1] = self.elos();
        let ends = self.follow(self.bounds(), (2.0 * elo - elo0 - elo1) / (elo1 - elo0));
        let pairs = (ends.mean_length / self.variance_of_pair()).clamp(1.0, 1e18);
        Forecast { elo, pass_chance: ends.pass_chance, pairs }
    }

    /// The mean number of further pairs until a verdict, if they go much as these have.
    pub fn pairs_to_go(&self, pentanomial: &[u64; 5]) -> u64 {
        let scores = Scores::from_counts(pentanomial).padded();
        let pairs = scores.trials();
        let mut variance = self.variance_of_pair();
        if self.model() == Model::Logistic {
            let score = score_of_elo(self.elos()[0].midpoint(self.elos()[1]));
            let dispersion = scores.mean_and_deviation().1.powi(2) / (score * (1.0 - score) / 2.0);
            variance *= (pairs + PRIOR_PAIRS) / (pairs * dispersion + PRIOR_PAIRS);
        }
        let llr = self.llr(pentanomial);
        // The 4 is a prior by which the true lead is about as far from the midpoint as the bounds are.
        let slope = 2.0 * llr / (pairs * variance + 4.0);
        let ends = self.follow(self.bounds_after(pentanomial).map(|bound| bound - llr), slope);
        (ends.mean_length / variance).ceil() as u64
    }

    /// The same test with the highest `elo0` at which it is nearly always decided within so many `pairs`,
    /// whatever the true lead is. If there is none, its bounds are as far apart as makes sense.
    #[must_use]
    pub fn fitted_to(&self, pairs: f64) -> Self {
        let elo1 = self.elos()[1];
        let [alpha, beta] = self.error_rates();
        let with_span = |span: f64| {
            // In tenths, so that it reads back from its text.
            let elo0 = (10.0 * (elo1 - span)).round() / 10.0;
            let test = Self::new(self.model(), [elo0, elo1], alpha, beta).ok()?;
            Some(test.with_method(self.method()))
        };
        let needed = self.follow(self.bounds(), 0.0).long_length;
        let fits = |test: Self| needed / test.variance_of_pair() + EXTRA_PAIRS <= pairs;
        // The model may not allow the widest.
        let is_allowed = |span: f64| with_span(span).is_some();
        let widest = bisect(SPANS[1], SPANS[0], 24, is_allowed).round();
        let span = bisect(SPANS[0], widest, 24, |span| with_span(span).is_some_and(fits));
        let step = if span < 10.0 { 0.1 } else { 1.0 };
        with_span(((span / step).ceil() * step).min(widest)).unwrap_or(*self)
    }

    /// What one pair adds to the variance of the ratio.
    fn variance_of_pair(&self) -> f64 {
        let [elo0, elo1] = self.elos();
        // One pair's signal over its noise, for each Elo.
        let sensitivity = match self.model() {
            Model::Logistic | Model::Bayesian => {
                let score = score_of_elo(elo0.midpoint(elo1));
                (2.0 * score * (1.0 - score)).sqrt() / ELO_PER_LOGIT
            }
            Model::Normalised => 2f64.sqrt() * LN_10 / 800.0,
        };
        (sensitivity * (elo1 - elo0)).powi(2)
    }

    /// Follows the walks from 0 to these bounds. The `slope` is 1 at `elo1`, and −1 at `elo0`.
    fn follow(&self, [lower, upper]: [f64; 2], slope: f64) -> Ends {
        let mut ends = Ends { pass_chance: 0.0, mean_length: 0.0, long_length: 0.0 };
        if lower >= 0.0 || upper <= 0.0 {
            return Ends { pass_chance: f64::from(upper <= 0.0), ..ends };
        }
        let cell = (upper - lower) / CELLS as f64;
        // With these, the motion takes as long on average to move by one cell, and goes up as often.
        let bias = (slope * cell / 2.0).tanh();
        let time = if bias.abs() < 1e-9 { cell * cell } else { 2.0 * cell * bias / slope };
        let closing_rate = if self.method() == Method::TwoSprt { 0.25 } else { 0.0 };

        let start = -lower / cell;
        let mut chances = [0.0; CELLS + 1];
        let below = (start as usize).min(CELLS - 1);
        chances[below + 1] = start - below as f64;
        chances[below] = 1.0 - chances[below + 1];
        let mut length = 0.0;
        loop {
            let closed = (closing_rate * length / cell).round() as usize;
            if closed >= CELLS / 2 {
                ends.pass_chance +=
                    chances[CELLS / 2 + 1..].iter().sum::<f64>() + chances[CELLS / 2] / 2.0;
                return ends;
            }
            ends.pass_chance += chances[CELLS - closed..].iter().sum::<f64>();
            let mut next = [0.0; CELLS + 1];
            for place in closed + 1..CELLS - closed {
                next[place + 1] += chances[place] * (1.0 + bias) / 2.0;
                next[place - 1] += chances[place] * (1.0 - bias) / 2.0;
            }
            let open: f64 = next.iter().sum();
            if open < NEGLIGIBLE {
                return ends;
            }
            chances = next;
            length += time;
            ends.mean_length += open * time;
            if open > 1.0 - NEARLY_ALWAYS {
                ends.long_length = length;
            }
        }
    }
}
