//! `option` and `setoption`.

use super::value_of;

/// An option as an engine declares it.
pub(crate) struct Declared {
    pub(crate) name: String,
    kind: Kind,
}

enum Kind {
    Check,
    Spin(i64, i64),
    Combo(Vec<String>),
    Button,
    Text,
}

impl Declared {
    pub(crate) fn read(line: &str) -> Option<Self> {
        let line = line
            .strip_prefix("option")?
            .split_whitespace()
            .take(4096)
            .collect::<Vec<_>>()
            .join(" ");
        let (name, rest) = line.strip_prefix("name ")?.split_once(" type ")?;
        let bound = |key| value_of(rest, key)?.parse().ok();
        let kind = match rest.split(' ').next()? {
            "check" => Kind::Check,
            "spin" => bound("min")
                .zip(bound("max"))
                .map_or(Kind::Text, |(least, most)| Kind::Spin(least, most)),
            "combo" => Kind::Combo(rest.split(" var ").skip(1).map(str::to_owned).collect()),
            "button" => Kind::Button,
            _ => Kind::Text,
        };
        (line.len() < 1 << 14).then(|| Self { name: name.replace(char::is_control, " "), kind })
    }

    pub(crate) fn offers(&self, choice: &str) -> bool {
        matches!(&self.kind, Kind::Combo(choices) if choices.iter().any(|offered| offered.eq_ignore_ascii_case(choice)))
    }

    /// The line that sets it to `value`. There is none for a button that is `false`.
    ///
    /// An engine would silently ignore a value that it cannot take, so that is an error here.
    pub(crate) fn setting(&self, value: &str) -> Result<Option<String>, String> {
        let (name, flag) = (&self.name, value.to_ascii_lowercase().parse::<bool>());
        let expected = match &self.kind {
            Kind::Button | Kind::Check if flag.is_err() => "true or false".to_owned(),
            Kind::Button => return Ok((flag == Ok(true)).then(|| format!("setoption name {name}"))),
            Kind::Check => {
                return Ok(Some(format!(
                    "setoption name {name} value {}",
                    value.to_ascii_lowercase()
                )));
            }
            Kind::Spin(least, most)
                if !value
                    .parse()
                    .is_ok_and(|number: f64| (*least as f64..=*most as f64).contains(&number)) =>
            {
                format!("a number from {least} to {most}")
            }
            Kind::Combo(choices) if !self.offers(value) => format!("one of {}", choices.join(", ")),
            _ => return Ok(Some(format!("setoption name {name} value {value}"))),
        };
        Err(format!("its option {name:?} must be {expected}, not {value:?}"))
    }
}
