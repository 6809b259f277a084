//! A setting that an experiment varies, and the scale on which its effect is about even.

use super::error::ConfigError;
use super::settings::{Class, SETTINGS, Scale, SearchRange};
use super::{Node, Value, engine, schema};
use kriegbench_game::EngineConfig;
use serde_json::{Value as Json, json};

const OPTION_PREFIX: &str = "options.";
/// A share is set to this many steps between 0 and 1.
const SHARE_STEPS: f64 = 1000.0;
/// The ends of a range are within this distance of 0.
const MAX_END: f64 = i32::MAX as f64;
/// The least width of a range of fractions, over the size of its ends.
const LEAST_WIDTH: f64 = 1e-9;

#[derive(Clone, Debug, PartialEq)]
pub struct Parameter {
    /// An engine's key, or `options.NAME`.
    pub key: String,
    /// The values at the places 0 and 1.
    pub range: [f64; 2],
    scale: Scale,
    /// Whether it takes only whole numbers.
    pub is_whole: bool,
}

impl Parameter {
    /// The setting of `base` that `vary` names, in a `range` that must rise.
    pub fn read(
        base: &EngineConfig,
        vary: &Node,
        range: Option<&Node>,
    ) -> Result<Self, ConfigError> {
        let parameter = Self::read_any(base, vary, range)?;
        match range {
            Some(range) if parameter.range[0] > parameter.range[1] => Err(malformed(range)),
            _ => Ok(parameter),
        }
    }

    /// A table of keys with their ranges, each of which may rise or fall.
    pub fn read_table(base: &EngineConfig, table: &Node) -> Result<Vec<Self>, ConfigError> {
        let mut ranges = Vec::new();
        for entry in table.entries() {
            if entry.key == "options" && matches!(entry.value, Value::Table(_)) {
                let options = entry.entries().iter();
                ranges
                    .extend(options.map(|range| (format!("{OPTION_PREFIX}{}", range.key), range)));
            } else {
                ranges.push((entry.key.clone(), entry));
            }
        }
        if ranges.is_empty() {
            return Err(table.must_be("a table of ranges, such as { probe_fee = [0, 100] }"));
        }
        let mut parameters: Vec<Self> = Vec::new();
        for (key, range) in ranges {
            let vary = Node::text_node(&table.key, &key, &range.origin);
            let parameter = Self::read_any(base, &vary, Some(range))?;
            if parameters.iter().any(|known| known.key.eq_ignore_ascii_case(&parameter.key)) {
                return Err(range.error(format!("`{key}` is given twice")));
            }
            parameters.push(parameter);
        }
        Ok(parameters)
    }

    fn read_any(
        base: &EngineConfig,
        vary: &Node,
        range: Option<&Node>,
    ) -> Result<Self, ConfigError> {
        let key = vary.text()?.trim();
        if key.starts_with(OPTION_PREFIX) {
            let range = range.ok_or_else(|| vary.error("to vary an option, give its `range`"))?;
            return Self::read_option(key, range);
        }
        let is_external = base.external().is_some();
        let choices: Vec<(&str, SearchRange)> = SETTINGS
            .iter()
            .filter(|setting| !is_external || setting.classes.contains(&Class::External))
            .filter_map(|setting| Some((setting.key, setting.search?)))
            .collect();
        if is_external && !choices.iter().any(|(known, _)| known.eq_ignore_ascii_case(key)) {
            let keys: Vec<_> = choices.iter().map(|(known, _)| format!("`{known}`")).collect();
            return Err(vary.error(format!(
                "an external engine can vary {} or one of its options; \
                 for an option {key}, write \"{OPTION_PREFIX}{key}\"",
                keys.join(", ")
            )));
        }
        let (key, usual) = vary.choice(&choices, |(key, _)| key)?;
        let is_whole = usual.scale != Scale::SquareRoot;
        let read_end = |end: &Node| {
            if is_whole { end.integer(i32::MIN..=i32::MAX).map(f64::from) } else { end.share() }
        };
        let range = match range {
            Some(range) => read_ends(range, range.items(), read_end)?,
            None => usual.range,
        };
        Ok(Self { key: key.to_owned(), range, scale: usual.scale, is_whole })
    }

    /// An option takes fractions if an end is written as one. The word `log` may follow the ends.
    fn read_option(key: &str, node: &Node) -> Result<Self, ConfigError> {
        let (ends, scale) = match node.items() {
            [ends @ .., last] if ends.len() == 2 && last.text().is_ok() => {
                (ends, last.choice(&[Scale::Logarithmic { offset: 0.0 }], |_| "log")?)
            }
            ends => (ends, Scale::Linear),
        };
        let range = read_ends(node, ends, |end| end.number_in(-MAX_END..=MAX_END))?;
        if scale != Scale::Linear && range.iter().any(|&end| end <= 0.0) {
            return Err(node.error("a logarithmic range must lie above 0"));
        }
        let is_whole = ends.iter().all(|end| matches!(end.value, Value::Integer(_)));
        Ok(Self { key: key.to_owned(), range, scale, is_whole })
    }

    /// The name of the external engine's option, if it is one.
    pub fn option(&self) -> Option<&str> {
        self.key.strip_prefix(OPTION_PREFIX)
    }

    /// Its value in `engine`. An option that is left at the engine's default has none.
    pub fn value_in(&self, engine: &EngineConfig) -> Option<f64> {
        if let Some(option) = self.option() {
            let mut options = engine.external()?.program.options.iter();
            return options.rfind(|(name, _)| name.eq_ignore_ascii_case(option))?.1.parse().ok();
        }
        match engine::write_settings(engine).get(&self.key) {
            Some(value) => value.as_f64(),
            // A share of 0 is left out.
            None if self.scale == Scale::SquareRoot => Some(0.0),
            None => None,
        }
    }

    fn scaled(&self, value: f64) -> f64 {
        match self.scale {
            Scale::Linear => value,
            Scale::Logarithmic { offset } => (value + offset).ln(),
            Scale::SquareRoot => value.sqrt(),
        }
    }

    /// Where `value` lies on the scale: 0 and 1 are the ends of the range.
    pub fn place_of(&self, value: f64) -> f64 {
        let [start, end] = self.range.map(|end| self.scaled(end));
        (self.scaled(value) - start) / (end - start)
    }

    /// The nearest value to `place` that the setting can take.
    pub fn value_at(&self, place: f64) -> f64 {
        let [start, end] = self.range.map(|end| self.scaled(end));
        let scaled = start + place * (end - start);
        let value = match self.scale {
            Scale::Linear => self.round(scaled, (end - start).abs()),
            Scale::Logarithmic { offset } => {
                self.round(scaled.exp() - offset, scaled.exp() * (end - start).abs())
            }
            Scale::SquareRoot => (scaled * scaled * SHARE_STEPS).round() / SHARE_STEPS,
        };
        let [first, last] = self.range;
        // Adding 0 turns -0 into 0, which is what a name should show.
        value.clamp(first.min(last), first.max(last)) + 0.0
    }

    /// A fraction keeps the decimals that give a range of this `width` 100 to 1,000 steps.
    fn round(&self, value: f64, width: f64) -> f64 {
        let decimals = if self.is_whole { 0.0 } else { (2.0 - width.log10().floor()).max(0.0) };
        let steps = 10f64.powf(decimals);
        (value * steps).round() / steps
    }

    /// The distinct values at `steps` even steps along the range.
    pub fn values(&self, steps: u32) -> Vec<f64> {
        let places = (0..=steps).map(|step| f64::from(step) / f64::from(steps));
        let mut values: Vec<f64> = places.map(|place| self.value_at(place)).collect();
        values.dedup();
        values
    }

    pub fn to_json(&self, value: f64) -> Json {
        if self.is_whole { (value as i64).into() } else { value.into() }
    }
}

/// The schema of each entry of a table of ranges. `options.Fee` without quotation marks is a table in
/// that table.
pub fn entry_schema() -> Json {
    let range = json!({ "type": "array", "items": range_items(), "minItems": 2, "maxItems": 3 });
    json!({ "anyOf": [range, schema::map_of(&range)] })
}

/// The schemas of a range's two ends, and of its scale.
pub fn range_items() -> Json {
    json!([{ "type": "number" }, { "type": "number" }, { "enum": ["log"] }])
}

fn read_ends(
    range: &Node,
    ends: &[Node],
    read: impl Fn(&Node) -> Result<f64, ConfigError>,
) -> Result<[f64; 2], ConfigError> {
    match ends.iter().map(read).collect::<Result<Vec<_>, _>>()?[..] {
        [first, last] if (last - first).abs() > LEAST_WIDTH * first.abs().max(1.0) => {
            Ok([first, last])
        }
        _ => Err(malformed(range)),
    }
}

fn malformed(range: &Node) -> ConfigError {
    range.error(format!("`{}` must be two values, the lower one first", range.key))
}
