//! The lead at the stop of a sequential test.
//!
//! A test stops when its estimate is far from the middle of its bounds, so the plain estimate is biased.
//! Here all the ways in which a test can go are put in order: an early pass, a late one, no verdict yet,
//! a late fail, an early one. The estimate is the lead at which half of all tests would go better than
//! this one, and the interval is where 2.5% and 97.5% would (Tsiatis, Rosner and Mehta, 1984).

use std::f64::consts::TAU;

use statrs::distribution::{ContinuousCDF, Normal};

use crate::logistic::score_of_elo;
use crate::root::bisect;
use crate::scores::elo_of;
use crate::{CHI_SQUARED_95, Estimate, Scores, Sprt};

/// A walk passes a bound by so many steps' deviations on average (Siegmund, 1985).
const OVERSHOOT: f64 = 0.583;
/// No figure lies further than so many standard errors from the plain estimate.
const MAX_DEVIATE: f64 = 12.0;
/// An integral over the walk's position reaches so many deviations each way, in parts of so many slices.
const REACH: f64 = 6.0;
const SLICES: u32 = 80;
const MAX_REFLECTIONS: u32 = 200;
const LARGE_SAMPLE: f64 = 1e4;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Lead {
    /// As its expected share of the points.
    pub score: Estimate,
    /// The same in Elo.
    pub elo: Estimate,
    /// The likelihood of superiority.
    pub los: Option<f64>,
}

impl Lead {
    /// The lead in trials whose number did not depend on their results.
    pub fn of_sample(scores: &Scores) -> Self {
        let score = scores.score();
        Self { score, elo: elo_of(score), los: scores.los() }
    }

    /// The lead with this Elo, whose error is normal on each side.
    pub fn of_elo(elo: Estimate) -> Self {
        let los = elo.value.and_then(|value| {
            let margin = (value - if value > 0.0 { elo.low? } else { elo.high? }).abs();
            Some(Normal::standard().cdf(CHI_SQUARED_95.sqrt() * value / margin.max(1e-9)))
        });
        Self { score: elo.map(score_of_elo), elo, los }
    }

    /// The same from the other engine's side.
    #[must_use]
    pub fn reversed(self) -> Self {
        let from = |sum: f64, Estimate { value, low, high }| {
            Estimate { value, low: high, high: low }.map(|part| sum - part)
        };
        Self {
            score: from(1.0, self.score),
            elo: from(0.0, self.elo),
            los: self.los.map(|los| 1.0 - los),
        }
    }

    /// The lead in a test that has come to these counts, with a verdict at their last trial or with
    /// none. The true lead is as likely to be above it as below.
    pub fn of_test(sprt: &Sprt, counts: &[u64]) -> Self {
        let scores = Scores::from_counts(counts);
        // Trials that are all alike have one path, which no bound has chosen.
        let Some(walk) = Walk::new(sprt, counts).filter(|_| scores.is_varied()) else {
            return Self::of_sample(&scores);
        };
        let [low, value, high] = [0.025, 0.5, 0.975].map(|chance| {
            let is_past = |deviate| walk.chance_of_better(deviate) < chance;
            Some(scores.mean_at(bisect(-MAX_DEVIATE, MAX_DEVIATE, 20, is_past)))
        });
        let score = Estimate { value, low, high };
        let los = 1.0 - walk.chance_of_better(scores.deviate(0.5));
        Self { score, elo: elo_of(score), los: Some(los.clamp(0.0, 1.0)) }
    }
}

/// The log-likelihood ratio as a normal random walk, in units that give its end a variance of 1.
struct Walk {
    end: f64,
    /// Those of a Brownian motion that would stop as often, at its start and one step before its end.
    first_bounds: [f64; 2],
    last_bounds: [f64; 2],
    /// The variance of one step.
    step: f64,
    /// That of the end.
    skewness: f64,
}

impl Walk {
    /// There is none if no bound can have mattered.
    fn new(sprt: &Sprt, counts: &[u64]) -> Option<Self> {
        let trials: f64 = counts.iter().map(|&count| count as f64).sum();
        let llr = sprt.llr(counts);
        // What one more trial of each score adds to the ratio, in a like sample that it hardly changes.
        let scale = (LARGE_SAMPLE / trials.max(1.0)).ceil() as u64;
        let large: Vec<u64> = counts.iter().map(|count| count * scale).collect();
        let before = sprt.llr(&large);
        let mean_step = before / (trials * scale as f64);
        let mut variance = 0.0;
        let mut third_moment = 0.0;
        for (bin, &count) in counts.iter().enumerate() {
            let mut after = large.clone();
            after[bin] = after[bin].saturating_add(1);
            let own_step = sprt.llr(&after) - before - mean_step;
            variance += count as f64 * own_step.powi(2);
            third_moment += count as f64 * own_step.powi(3);
        }
        let deviation = variance.sqrt();
        let step = 1.0 / trials;
        let skewness = third_moment / deviation.powi(3);
        // A walk that leaps one way and creeps the other passes the bound on that side by more.
        let widened = |bounds: [f64; 2]| {
            [(bounds[0], -1.0), (bounds[1], 1.0)].map(|(bound, side): (f64, f64)| {
                let leaps = skewness * side;
                let overshoot = (OVERSHOOT * step.sqrt() + leaps / 6.0).max(leaps / 3.0).max(0.0);
                bound / deviation + side * overshoot
            })
        };
        // A win that ends a run of ties brings the bounds in, maybe far past the ratio. The walk has
        // kept within those that held before it.
        let mut earlier = counts.to_vec();
        if let Some(won) = earlier.iter_mut().skip(counts.len() / 2 + 1).find(|won| **won > 0) {
            *won -= 1;
        }
        let [lower, upper] = sprt.first_bounds(&earlier);
        let closing = (1.0 - step) * sprt.closing(counts);
        (deviation > 1e-6 && trials > 1.0).then(|| Self {
            end: llr / deviation,
            first_bounds: widened([lower, upper]),
            last_bounds: widened([lower + closing, upper - closing]),
            step,
            skewness,
        })
    }

    /// The chance that another test passes sooner than this one ended, or is further up at that step,
    /// if this one's end is `deviate` above the true drift.
    fn chance_of_better(&self, deviate: f64) -> f64 {
        // The median of a skewed end is not its mean.
        let drift = self.end - deviate - self.skewness / 6.0;
        let time = 1.0 - self.step;
        let [lower, upper] = self.last_bounds;
        let [from, to] = [-REACH, REACH].map(|reach| drift * time + reach);
        let mut cuts = [from, lower, self.end, upper, to].map(|cut| cut.clamp(from, to));
        cuts.sort_by(f64::total_cmp);
        // Over the places at which a walk that no bound stops would be, one step before the end.
        let mut chance = 0.0;
        for part in cuts.windows(2).filter(|part| part[0] < part[1]) {
            let width = (part[1] - part[0]) / f64::from(SLICES);
            for slice in 0..SLICES {
                let place = part[0] + (f64::from(slice) + 0.5) * width;
                let [failed, passed] = self.exit_chances(place, time);
                let gap = place + drift * self.step - self.end;
                let ends_higher = Normal::standard().cdf(gap / self.step.sqrt());
                let density =
                    (-(place - drift * time).powi(2) / (2.0 * time)).exp() / (TAU * time).sqrt();
                chance += width * density * (passed + (1.0 - passed - failed) * ends_higher);
            }
        }
        chance
    }

    /// The chances that a walk which has come to `place` met the lower bound first, and the upper.
    fn exit_chances(&self, place: f64, time: f64) -> [f64; 2] {
        let [first, last] = [self.first_bounds, self.last_bounds];
        let from_lower = [-first[0], place - last[0]];
        let from_upper = [first[1], last[1] - place];
        let failed = || meets_first(from_lower, from_upper, time);
        let passed = || meets_first(from_upper, from_lower, time);
        match place {
            _ if place <= last[0] => [1.0 - passed(), passed()],
            _ if place >= last[1] => [failed(), 1.0 - failed()],
            _ => [failed(), passed()],
        }
    }
}

/// The chance that a Brownian bridge meets one straight line before another (Anderson, 1960). Each is
/// given by how far the bridge is from it at its start and at its end, which must not be past the first.
fn meets_first(own: [f64; 2], other: [f64; 2], time: f64) -> f64 {
    let mut chance = 0.0;
    for turn in (1..=MAX_REFLECTIONS).map(f64::from) {
        let [start, end] = [0, 1].map(|at| turn * own[at] + (turn - 1.0) * other[at]);
        let ending_here = (-2.0 * start * end / time).exp();
        let straight = turn * (own[0] * own[1] + other[0] * other[1]);
        let crossed = (turn - 1.0) * own[0] * other[1] + (turn + 1.0) * other[0] * own[1];
        chance += ending_here - (-2.0 * turn * (straight + crossed) / time).exp();
        if ending_here < 1e-12 {
            break;
        }
    }
    chance
}
