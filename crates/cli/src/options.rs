//! The options that several commands share.

use std::num::NonZero;

use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use kriegbench_board::Color;
use kriegbench_game::Variant;
use kriegbench_notation::Notation;
use kriegbench_referee::RuleSet;
use kriegbench_tournament::{ConfigError, Override};

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum TextOrJson {
    /// Text
    Table,
    Json,
}

#[derive(Clone, Copy, ValueEnum)]
pub(crate) enum View {
    Referee,
    White,
    Black,
}

impl View {
    pub(crate) fn viewer(self) -> Option<Color> {
        match self {
            Self::Referee => None,
            Self::White => Some(Color::White),
            Self::Black => Some(Color::Black),
        }
    }
}

/// A parser of the names of `choices`, which `--help` and completions list.
pub(crate) fn one_of<T: Copy + Send + Sync + 'static>(
    choices: impl Iterator<Item = (&'static str, T)>,
) -> impl TypedValueParser<Value = T> {
    let choices: Vec<_> = choices.collect();
    PossibleValuesParser::new(choices.iter().map(|&(name, _)| name)).try_map(move |given| {
        let chosen = choices.iter().find(|(name, _)| name.eq_ignore_ascii_case(&given));
        chosen.map(|&(_, value)| value).ok_or("unknown name")
    })
}

pub(crate) fn variants() -> impl TypedValueParser<Value = Variant> {
    one_of(Variant::ALL.iter().map(|&variant| (variant.name(), variant)))
}

pub(crate) fn notations() -> impl TypedValueParser<Value = Notation> {
    one_of(Notation::ALL.iter().map(|&notation| (notation.name(), notation)))
}

pub(crate) fn rule_sets() -> impl TypedValueParser<Value = RuleSet> {
    one_of(RuleSet::ALL.iter().map(|&rules| (rules.name, rules)))
}

/// Splits `NAME=VALUE` at the first sign.
pub(crate) fn assignment(text: &str) -> Result<(String, String), &'static str> {
    match text.split_once('=').map(|(name, value)| [name.trim(), value.trim()]) {
        Some([name, value]) if !name.is_empty() && !value.is_empty() => {
            Ok((name.to_owned(), value.to_owned()))
        }
        _ => Err("expected two parts with = between them"),
    }
}

#[derive(clap::Args)]
pub(crate) struct Threads {
    /// Games to play at once. The results do not depend on it [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=4096))]
    threads: Option<u16>,
}

impl Threads {
    pub(crate) fn count(&self) -> usize {
        self.threads.map_or_else(
            || std::thread::available_parallelism().map_or(1, NonZero::get),
            usize::from,
        )
    }
}

#[derive(clap::Args)]
pub(crate) struct OverrideArgs {
    /// Override a config key, such as rules.referee=wild16 or engine.NAME.particles=16
    #[arg(long = "set", value_name = "KEY=VALUE")]
    assignments: Vec<String>,
}

impl OverrideArgs {
    pub(crate) fn overrides(&self) -> Result<Vec<Override>, ConfigError> {
        self.assignments.iter().map(|assignment| Override::parse(assignment)).collect()
    }

    /// These overrides, and then one for each of `flags` that was given: its name, key and value.
    pub(crate) fn with_flags(
        &self,
        flags: &[(&str, &str, Option<&str>)],
    ) -> Result<Vec<Override>, ConfigError> {
        let mut overrides = self.overrides()?;
        for &(flag, key, value) in flags {
            overrides.extend(value.map(|value| Override::new(flag, key, value)));
        }
        Ok(overrides)
    }
}
