//! The setting that a calibration varies, and the scale on which its effect is about even.

use serde_json::Value as Json;

use crate::config::Node;
use crate::config::settings::{SETTINGS, Scale, SearchRange};
use crate::error::ConfigError;

/// A share is set to this many steps between 0 and 1.
const SHARE_STEPS: f64 = 1000.0;

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Parameter {
    /// An engine's key, or `options.NAME`.
    pub(super) key: String,
    pub(super) range: [f64; 2],
    scale: Scale,
}

impl Parameter {
    pub(super) fn read(vary: &Node, range: Option<&Node>) -> Result<Self, ConfigError> {
        let key = vary.text()?.trim();
        if key.starts_with("options.") {
            let range = range.ok_or_else(|| vary.error("to vary an option, give its `range`"))?;
            let scale = Scale::Linear;
            return Ok(Self { key: key.to_owned(), range: read_range(range, scale)?, scale });
        }
        let choices: Vec<(&str, SearchRange)> =
            SETTINGS.iter().filter_map(|setting| Some((setting.key, setting.search?))).collect();
        let (key, usual) = vary.choice(&choices, |(key, _)| key)?;
        let range = match range {
            Some(range) => read_range(range, usual.scale)?,
            None => usual.range,
        };
        Ok(Self { key: key.to_owned(), range, scale: usual.scale })
    }

    /// The name of the external engine's option, if it is one.
    pub(super) fn option(&self) -> Option<&str> {
        self.key.strip_prefix("options.")
    }

    fn scaled(&self, value: f64) -> f64 {
        match self.scale {
            Scale::Linear => value,
            Scale::Logarithmic { offset } => (value + offset).ln(),
            Scale::SquareRoot => value.sqrt(),
        }
    }

    /// Where `value` lies on the scale: 0 and 1 are the ends of the range.
    pub(super) fn place_of(&self, value: f64) -> f64 {
        let [low, high] = self.range.map(|end| self.scaled(end));
        (self.scaled(value) - low) / (high - low)
    }

    /// The nearest value to `place` that the setting can take.
    pub(super) fn value_at(&self, place: f64) -> f64 {
        let [low, high] = self.range.map(|end| self.scaled(end));
        let scaled = low + place * (high - low);
        let value = match self.scale {
            Scale::Linear => scaled.round(),
            Scale::Logarithmic { offset } => (scaled.exp() - offset).round(),
            Scale::SquareRoot => (scaled * scaled * SHARE_STEPS).round() / SHARE_STEPS,
        };
        // Adding 0 turns -0 into 0, which is what a name should show.
        value.clamp(self.range[0], self.range[1]) + 0.0
    }

    /// The distinct values at `steps` even steps along the range, in ascending order.
    pub(super) fn values(&self, steps: u32) -> Vec<f64> {
        let places = (0..=steps).map(|step| f64::from(step) / f64::from(steps));
        let mut values: Vec<f64> = places.map(|place| self.value_at(place)).collect();
        values.dedup();
        values
    }

    pub(super) fn to_json(&self, value: f64) -> Json {
        if self.scale == Scale::SquareRoot { value.into() } else { (value as i64).into() }
    }
}

fn read_range(node: &Node, scale: Scale) -> Result<[f64; 2], ConfigError> {
    let ends = node.read_items(|end| match scale {
        Scale::SquareRoot => end.share(),
        _ => end.integer(i32::MIN..=i32::MAX).map(f64::from),
    })?;
    match ends[..] {
        [low, high] if low < high => Ok([low, high]),
        _ => Err(node.error("`range` must be two values, the lower one first")),
    }
}
