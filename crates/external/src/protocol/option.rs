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
    Spin { min: i64, max: i64 },
    Combo(Vec<String>),
    Button,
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
        let kind = match rest.split(' ').next()? {
            "check" => Kind::Check,
            "spin" => match (bound("min"), bound("max")) {
                (Some(min), Some(max)) => Kind::Spin { min, max },
                _ => Kind::Text,
            },
            "combo" => Kind::Combo(rest.split(" var ").skip(1).map(str::to_owned).collect()),
            "button" => Kind::Button,
            _ => Kind::Text,
        };
        Some(Self { name: name.replace(char::is_control, " "), kind })
    }

    pub(crate) fn offers(&self, choice: &str) -> bool {
        let Kind::Combo(choices) = &self.kind else { return false };
        choices.iter().any(|offered| offered.eq_ignore_ascii_case(choice))
    }

    /// The line that sets it to `value`. There is none for a button that is `false`.
    ///
    /// An engine would silently ignore a value that it cannot take, so that is an error here.
    pub(crate) fn setoption_line(&self, value: &str) -> Result<Option<String>, String> {
        let name = &self.name;
        let refusal =
            |expected: &str| format!("its option {name:?} must be {expected}, not {value:?}");
        let flag =
            || value.to_ascii_lowercase().parse::<bool>().map_err(|_| refusal("true or false"));
        match &self.kind {
            Kind::Button if flag()? => return Ok(Some(format!("setoption name {name}"))),
            Kind::Button => return Ok(None),
            Kind::Check => return Ok(Some(format!("setoption name {name} value {}", flag()?))),
            Kind::Spin { min, max } => {
                let range = *min as f64..=*max as f64;
                if !value.parse().is_ok_and(|number: f64| range.contains(&number)) {
                    return Err(refusal(&format!("a number from {min} to {max}")));
                }
            }
            Kind::Combo(choices) if !self.offers(value) => {
                return Err(refusal(&format!("one of {}", choices.join(", "))));
            }
            Kind::Combo(_) | Kind::Text => {}
        }
        Ok(Some(format!("setoption name {name} value {value}")))
    }
}
