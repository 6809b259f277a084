//! Errors that say where a config is wrong.

use std::fmt;
use std::sync::Arc;

/// A file's name and text, shared by all that was read from it.
#[derive(Debug)]
pub(crate) struct Source {
    pub(crate) name: String,
    pub(crate) text: String,
}

/// Where a key or a value was given.
#[derive(Clone, Debug)]
pub(crate) enum Origin {
    /// At a byte offset of a file.
    At(Arc<Source>, usize),
    /// In a file as a whole, or in a command-line argument.
    Named(String),
}

impl Origin {
    pub(crate) fn error(&self, message: impl Into<String>) -> ConfigError {
        ConfigError { origin: self.clone(), message: message.into() }
    }

    /// The text of the line before and after the offset.
    fn halves(source: &Source, offset: usize) -> (&str, &str) {
        let (before, after) = source.text.split_at_checked(offset).unwrap_or((&source.text, ""));
        (before.rsplit('\n').next().unwrap_or(""), after.split('\n').next().unwrap_or(""))
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::At(source, offset) => {
                let line =
                    1 + source.text.bytes().take(*offset).filter(|&byte| byte == b'\n').count();
                let column = 1 + Self::halves(source, *offset).0.chars().count();
                write!(f, "{}:{line}:{column}", source.name)
            }
            Self::Named(name) => f.write_str(name),
        }
    }
}

/// What is wrong with a config, and where. `Display` quotes the line.
#[derive(Clone, Debug)]
pub struct ConfigError {
    origin: Origin,
    message: String,
}

impl fmt::Display for ConfigError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.origin, self.message)?;
        if let Origin::At(source, offset) = &self.origin {
            let (before, after) = Origin::halves(source, *offset);
            let line = format!("{before}{after}").replace(char::is_control, " ");
            if (1..=160).contains(&line.len()) {
                write!(f, "\n    {line}\n    {}^", " ".repeat(before.chars().count()))?;
            }
        }
        Ok(())
    }
}

impl std::error::Error for ConfigError {}

/// A hint at the right spelling of `word`, to follow a semicolon.
pub(crate) fn suggest(word: &str, valid: &[&str]) -> String {
    let word: String = word.to_lowercase().chars().take(64).collect();
    let distance = |other: &&&str| strsim::damerau_levenshtein(&word, &other.to_lowercase());
    let is_near = |other: &&&str| {
        distance(other) <= 1 + other.len() / 4 || (word.len() > 2 && other.contains(&word))
    };
    match valid.iter().filter(is_near).min_by_key(distance) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None if valid.len() > 20 => format!("expected one of {}, …", valid[..20].join(", ")),
        None => format!("expected one of {}", valid.join(", ")),
    }
}
