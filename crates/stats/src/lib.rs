//! Counts in, estimates out.
//!
//! ```
//! use kriegbench_stats::Scores;
//!
//! // The pairs that scored 0, ½, 1, 1½ and 2 points.
//! let elo = Scores::from_counts(&[20, 180, 500, 260, 40]).elo();
//! assert_eq!(format!("{:.1} to {:.1}", elo.low.unwrap(), elo.high.unwrap()), "12.1 to 29.7");
//! ```

pub mod causes;
mod claims;
mod curve;
pub mod guard;
pub mod history;
mod length;
mod logistic;
mod max_loss;
mod misfit;
pub mod random;
pub mod rates;
mod ratings;
mod root;
mod scores;
mod sprt;
mod stopping;
pub mod tuning;

pub use claims::{has_clear_leader, is_saturated};
pub use curve::{Contender, Curves, Duel, Point, Round};
pub use length::Forecast;
use logistic::ELO_PER_LOGIT;
pub use misfit::MisfitTest;
pub use ratings::{Fit, FitOptions, MAX_PLAYERS, Meeting, Rating, RatingPool, Ratings};
pub use scores::{NormalFigures, Scores};
pub use sprt::{Method, Model, Sprt, SprtError, Verdict};
use statrs::distribution::{ContinuousCDF, StudentsT};
pub use stopping::Lead;

/// The 95th percentile of χ² with one degree of freedom.
const CHI_SQUARED_95: f64 = 3.841_458_820_694_124;

/// A figure with its 95% interval. A part that the games leave unbounded is `None`, never infinite.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Estimate {
    /// The most likely value.
    pub value: Option<f64>,
    pub low: Option<f64>,
    pub high: Option<f64>,
}

impl Estimate {
    /// Half the width of the interval, if it has two ends.
    pub fn margin(self) -> Option<f64> {
        Some((self.high? - self.low?) / 2.0)
    }

    /// `value` with the interval of a normal error of this `variance`.
    pub fn normal(value: f64, variance: f64) -> Self {
        let margin = (CHI_SQUARED_95 * variance.max(0.0)).sqrt();
        Self { value: Some(value), low: Some(value - margin), high: Some(value + margin) }
    }

    /// A mean of so many `samples` with this standard `error`. Its interval is Student's, widened since
    /// skewed samples make that too narrow by a share that falls as their number grows.
    fn student(value: f64, error: f64, samples: f64) -> Self {
        const SKEW_ALLOWANCE: f64 = 2.0;
        let student = StudentsT::new(0.0, 1.0, samples - 1.0).ok();
        let margin = student
            .map(|student| student.inverse_cdf(0.975) * error * (1.0 + SKEW_ALLOWANCE / samples))
            .filter(|&margin| margin > 1e-9);
        Self {
            value: Some(value),
            low: margin.map(|it| value - it),
            high: margin.map(|it| value + it),
        }
    }

    /// The variance of the normal error that has an interval as wide as this one.
    pub fn variance(self) -> Option<f64> {
        Some(self.margin()?.powi(2) / CHI_SQUARED_95)
    }

    /// The same figure on another scale, which must rise with this one.
    #[must_use]
    pub fn map(self, scale: impl Fn(f64) -> f64) -> Self {
        Self {
            value: self.value.map(&scale),
            low: self.low.map(&scale),
            high: self.high.map(&scale),
        }
    }

    #[must_use]
    pub fn negated(self) -> Self {
        let [value, low, high] = [self.value, self.high, self.low].map(|part| part.map(|it| -it));
        Self { value, low, high }
    }

    /// This less an independent `other`. Each end combines the two margins that point its way
    /// (Newcombe, 1998). Where a sweep leaves no value to measure a margin from, the ends themselves do.
    #[must_use]
    pub fn less(self, other: Self) -> Self {
        let value = self.value.zip(other.value).map(|(one, other)| one - other);
        let end = |own: Option<f64>, opposite: Option<f64>, sign: f64| {
            let (own, opposite) = own.zip(opposite)?;
            Some(match (self.value, other.value) {
                (Some(one), Some(other)) => {
                    one - other + sign * (own - one).hypot(opposite - other)
                }
                _ => own - opposite,
            })
        };
        Self { value, low: end(self.low, other.high, -1.0), high: end(self.high, other.low, 1.0) }
    }
}
