//! `option` and `setoption`.

use super::value_of;

/// Words of a declaration past this many are not read.
const MAX_WORDS: usize = 4096;
/// A declaration of this length is ignored.
const MAX_BYTES: usize = 1 << 14;

/// An option as an engine declares it.
pub(crate) struct UciOption {
    pub(crate) name: String,
    kind: Kind,
}

enum Kind {
    Check,
    Spin {
        min: i64,
        max: i64,
    },
    Combo(Vec<String>),
    Button,
    /// UCI has no such type, so engines declare a `string` whose default has a decimal point.
    Fraction,
    Text,
}

impl UciOption {
    pub(crate) fn read(line: &str) -> Option<Self> {
        let words: Vec<&str> =
            line.strip_prefix("option")?.split_whitespace().take(MAX_WORDS).collect();
        let line = words.join(" ");
        if line.len() >= MAX_BYTES {
            return None;
        }
        let (name, rest) = line.strip_prefix("name ")?.split_once(" type ")?;
        let bound = |key| value_of(rest, key)?.parse().ok();
        let is_fraction = |default: &str| default.contains('.') && default.parse::<f64>().is_ok();
        let kind = match rest.split(' ').next()? {
            "check" => Kind::Check,
            "spin" => match (bound("min"), bound("max")) {
                (Some(min), Some(max)) => Kind::Spin { min, max },
                _ => Kind::Text,
            },
            "combo" => Kind::Combo(rest.split(" var ").skip(1).map(without_default).collect()),
            "button" => Kind::Button,
            "string" if value_of(rest, "default").is_some_and(is_fraction) => Kind::Fraction,
            _ => Kind::Text,
        };
        Some(Self { name: name.replace(char::is_control, " "), kind })
    }

    pub(crate) fn is_fraction(&self) -> bool {
        matches!(self.kind, Kind::Fraction)
    }

    pub(crate) fn offers(&self, choice: &str) -> bool {
        let Kind::Combo(choices) = &self.kind else { return false };
        choices.iter().any(|offered| offered.eq_ignore_ascii_case(choice))
    }

    /// The line that sets it to `value`. There is none for a button that is `false`.
    ///
    /// A choice goes as the engine spelt it, and a number in plain digits.
    /// An engine would silently ignore a value that it cannot take, so that is an error here.
    pub(crate) fn setoption_line(&self, value: &str) -> Result<Option<String>, String> {
        let name = &self.name;
        let refusal =
            |expected: &str| format!("its option {name:?} must be {expected}, not {value:?}");
        let flag =
            || value.to_ascii_lowercase().parse::<bool>().map_err(|_| refusal("true or false"));
        let value = match &self.kind {
            Kind::Button if flag()? => return Ok(Some(format!("setoption name {name}"))),
            Kind::Button => return Ok(None),
            Kind::Check => flag()?.to_string(),
            Kind::Spin { min, max } => plain_number(value, *min, *max)
                .ok_or_else(|| refusal(&format!("a number from {min} to {max}")))?,
            Kind::Combo(choices) => {
                let exact = choices.iter().find(|choice| *choice == value);
                let choice =
                    exact.or(choices.iter().find(|choice| choice.eq_ignore_ascii_case(value)));
                choice.ok_or_else(|| refusal(&format!("one of {}", choices.join(", "))))?.clone()
            }
            Kind::Fraction | Kind::Text => value.to_owned(),
        };
        Ok(Some(format!("setoption name {name} value {value}")))
    }
}

/// A combo's `default` may come after one of its choices.
fn without_default(choice: &str) -> String {
    choice.split_once(" default ").map_or(choice, |(choice, _)| choice).to_owned()
}

/// `text` without an exponent, at which engines stop reading, if it is from `min` to `max`.
fn plain_number(text: &str, min: i64, max: i64) -> Option<String> {
    if let Ok(whole) = text.parse::<i64>() {
        return if (min..=max).contains(&whole) { Some(whole.to_string()) } else { None };
    }
    let number: f64 = text.parse().ok()?;
    if (min as f64..=max as f64).contains(&number) { Some(number.to_string()) } else { None }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_is_sent_in_the_form_that_the_engine_reads() {
        for (declared, given, sent) in [
            ("combo default Solid var Solid var Very Risky", "very RISKY", "Very Risky"),
            ("combo var Solid var Risky default Solid", "risky", "Risky"),
            ("combo default a var a var A", "A", "A"),
            ("spin default 1 min 1 max 4096", "1e3", "1000"),
            ("spin default 1 min 1 max 4096", "+016", "16"),
            ("spin default 1 min 1 max 4096", "16.0", "16"),
            ("check default false", "TRUE", "true"),
        ] {
            let option = UciOption::read(&format!("option name X type {declared}")).unwrap();
            let expected = format!("setoption name X value {sent}");
            assert_eq!(option.setoption_line(given), Ok(Some(expected)));
        }
    }
}
