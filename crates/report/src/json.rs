//! What the JSON outputs share.

use std::time::Duration;

use kriegbench_stats::Estimate;
use serde::{Serialize, Serializer};
use serde_json::{Value, json};

/// Figures are rounded, so that the last bits of a platform's logarithm do not show.
pub fn round(value: f64, decimals: i32) -> f64 {
    let scale = 10f64.powi(decimals);
    // Adding zero turns -0 into 0.
    (value * scale).round() / scale + 0.0
}

pub fn round_elo(elo: f64) -> f64 {
    round(elo, 3)
}

/// For scores, rates, probabilities and log-likelihood ratios.
pub fn round_ratio(ratio: f64) -> f64 {
    round(ratio, 9)
}

pub fn milliseconds(time: Duration) -> f64 {
    round(1e3 * time.as_secs_f64(), 4)
}

/// The value and the two ends of an Elo figure.
pub fn elo_figures(estimate: Estimate) -> [Option<f64>; 3] {
    [estimate.value, estimate.low, estimate.high].map(|part| part.map(round_elo))
}

/// The same as an object.
pub fn elo_object(estimate: Estimate) -> Value {
    let [elo, low, high] = elo_figures(estimate);
    json!({ "elo": elo, "elo_low": low, "elo_high": high })
}

/// An array whose items are made from `items` one at a time, as it is written.
pub struct LazyArray<'a, T, J> {
    pub items: &'a [T],
    pub convert: fn(&'a T) -> J,
}

impl<T, J: Serialize> Serialize for LazyArray<'_, T, J> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.items.iter().map(self.convert))
    }
}
