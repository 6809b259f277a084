//! The setting that a calibration varies, and the scale on which its effect is about even.

use serde_json::Value as Json;

use crate::ConfigError;
use crate::config::Node;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Scale {
    Linear,
    /// Of the value plus this.
    Logarithmic(f64),
    /// For a share, whose first few percent matter most.
    Root,
}

/// Each setting with its scale and its default range.
const SETTINGS: [(&str, Scale, [f64; 2]); 6] = [
    ("particles", Scale::Logarithmic(0.0), [1.0, 1024.0]),
    ("nodes", Scale::Logarithmic(0.0), [10.0, 32_000.0]),
    ("probe_fee", Scale::Logarithmic(20.0), [0.0, 2000.0]),
    ("blunder_rate", Scale::Root, [0.0, 1.0]),
    ("depth", Scale::Linear, [1.0, 10.0]),
    ("movetime_ms", Scale::Logarithmic(0.0), [1.0, 100.0]),
];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Dial {
    /// An engine's key, or `options.NAME`.
    pub(crate) key: String,
    pub(crate) range: [f64; 2],
    scale: Scale,
}

impl Dial {
    pub(crate) fn read(vary: &Node, range: Option<&Node>) -> Result<Self, ConfigError> {
        let (key, scale, default) = match vary.text()?.trim() {
            option if option.starts_with("options.") => (option, Scale::Linear, None),
            _ => vary
                .choice(&SETTINGS, |setting| setting.0)
                .map(|(key, scale, range)| (key, scale, Some(range)))?,
        };
        let read_range = |node: &Node| {
            let end = |end: &Node| {
                if scale == Scale::Root {
                    end.share()
                } else {
                    end.integer(i32::MIN..=i32::MAX).map(f64::from)
                }
            };
            match node.items() {
                [low, high] if end(low)? < end(high)? => Ok([end(low)?, end(high)?]),
                _ => Err(node.error("`range` must be two values, the lower one first")),
            }
        };
        let range = range
            .map(read_range)
            .transpose()?
            .or(default)
            .ok_or_else(|| vary.error("to vary an option, give its `range`"))?;
        Ok(Self { key: key.to_owned(), range, scale })
    }

    fn stretched(&self, value: f64) -> f64 {
        match self.scale {
            Scale::Linear => value,
            Scale::Logarithmic(offset) => (value + offset).ln(),
            Scale::Root => value.sqrt(),
        }
    }

    /// Where `value` lies on the scale: 0 and 1 are the ends of the range.
    pub(crate) fn place_of(&self, value: f64) -> f64 {
        let [low, high] = self.range.map(|end| self.stretched(end));
        (self.stretched(value) - low) / (high - low)
    }

    /// The nearest value that the setting can take.
    pub(crate) fn value_at(&self, place: f64) -> f64 {
        let [low, high] = self.range.map(|end| self.stretched(end));
        let stretched = low + place * (high - low);
        let value = match self.scale {
            Scale::Linear => stretched.round(),
            Scale::Logarithmic(offset) => (stretched.exp() - offset).round(),
            Scale::Root => (stretched * stretched * 1000.0).round() / 1000.0,
        };
        value.clamp(self.range[0], self.range[1]) + 0.0
    }

    /// The distinct values at `steps` even steps along the range, in ascending order.
    pub(crate) fn values(&self, steps: u32) -> Vec<f64> {
        let mut values: Vec<f64> =
            (0..=steps).map(|step| self.value_at(f64::from(step) / f64::from(steps))).collect();
        values.dedup();
        values
    }

    pub(crate) fn to_json(&self, value: f64) -> Json {
        if self.scale == Scale::Root { value.into() } else { (value as i64).into() }
    }
}
