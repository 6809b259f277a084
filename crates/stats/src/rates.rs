//! The difference between two rates, such as mistakes for each move, from games in independent rounds.

use statrs::distribution::{ContinuousCDF, StudentsT};

use crate::Estimate;

/// With fewer rounds that have a chance for each side, no difference is measured.
const LEAST_ROUNDS: u64 = 10;
/// With fewer rounds that have an event, the normal approximation fails.
const LEAST_EVENTFUL_ROUNDS: u64 = 10;

/// So many events in so many chances.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rate {
    pub events: f64,
    pub chances: f64,
}

impl Rate {
    pub fn add(&mut self, other: Self) {
        self.events += other.events;
        self.chances += other.chances;
    }

    pub fn value(self) -> Option<f64> {
        if self.chances > 0.0 { Some(self.events / self.chances) } else { None }
    }
}

/// The sums over rounds that give two rates and the error of their difference.
///
/// The moves of a game are not independent, and neither are the two sides or the games of a round. So
/// the error comes from how the rounds scatter, by the delta method.
#[derive(Clone, Debug, Default)]
pub struct RateComparison {
    totals: [Rate; 2],
    /// Of each round's events and chances, the first side's first.
    products: [[f64; 4]; 4],
    /// The rounds in which each side had a chance.
    rounds: [u64; 2],
    eventful_rounds: u64,
}

/// The first rate less the second.
#[derive(Clone, Copy, Debug)]
pub struct RateDifference {
    pub estimate: Estimate,
    /// The difference in standard errors.
    pub deviate: f64,
    /// The chance of so large a difference, either way, between equal sides.
    pub p_value: f64,
}

impl RateComparison {
    pub fn add_round(&mut self, rates: [Rate; 2]) {
        let [first, second] = rates;
        let values = [first.events, first.chances, second.events, second.chances];
        for (row, one) in self.products.iter_mut().zip(values) {
            for (sum, other) in row.iter_mut().zip(values) {
                *sum += one * other;
            }
        }
        for (side, rate) in rates.into_iter().enumerate() {
            self.totals[side].add(rate);
            self.rounds[side] += u64::from(rate.chances > 0.0);
        }
        self.eventful_rounds += u64::from(first.events != 0.0 || second.events != 0.0);
    }

    pub fn totals(&self) -> [Rate; 2] {
        self.totals
    }

    /// The difference, if there are enough rounds to measure it.
    pub fn difference(&self) -> Option<RateDifference> {
        let rounds = self.rounds[0].min(self.rounds[1]);
        if rounds < LEAST_ROUNDS || self.eventful_rounds < LEAST_EVENTFUL_ROUNDS {
            return None;
        }
        let [first, second] = self.totals;
        let values = [first.value()?, second.value()?];
        let samples = rounds.min(self.eventful_rounds) as f64;
        let student = StudentsT::new(0.0, 1.0, samples - 1.0).ok()?;
        let difference = values[0] - values[1];
        let error = self.error_at(values) * (samples / (samples - 1.0)).sqrt();

        // The test takes the scatter around the common rate, as it would be between equal sides.
        let common = (first.events + second.events) / (first.chances + second.chances);
        let null_error = self.error_at([common; 2]).max(error);
        let deviate = |error: f64| if error > 1e-12 { difference / error } else { 0.0 };
        Some(RateDifference {
            estimate: Estimate::student(difference, error, samples),
            deviate: deviate(error.max(0.01 * null_error)),
            p_value: 2.0 * student.sf(deviate(null_error).abs()),
        })
    }

    /// The standard error of the difference, if the true rates are these.
    fn error_at(&self, rates: [f64; 2]) -> f64 {
        let [first, second] = self.totals.map(|total| 1.0 / total.chances);
        let weights = [first, -first * rates[0], -second, second * rates[1]];
        let mut variance = 0.0;
        for (row, one) in self.products.iter().zip(weights) {
            variance += row.iter().zip(weights).map(|(sum, other)| sum * one * other).sum::<f64>();
        }
        variance.max(0.0).sqrt()
    }
}

/// The mean of independent values, with its interval.
#[derive(Clone, Copy, Debug, Default)]
pub struct RunningMean {
    count: f64,
    sum: f64,
    squares: f64,
    /// The values that were not 0.
    eventful: u64,
}

impl RunningMean {
    pub fn add(&mut self, value: f64) {
        self.count += 1.0;
        self.sum += value;
        self.squares += value * value;
        self.eventful += u64::from(value != 0.0);
    }

    /// It has no interval while too few values are other than 0 to tell how they scatter.
    pub fn estimate(self) -> Estimate {
        let Self { count, sum, squares, eventful } = self;
        if eventful < LEAST_EVENTFUL_ROUNDS {
            return Estimate { value: (count > 0.0).then(|| sum / count), ..Estimate::default() };
        }
        let variance = (squares - sum * sum / count).max(0.0) / (count - 1.0) / count;
        Estimate::student(sum / count, variance.sqrt(), eventful as f64)
    }
}
