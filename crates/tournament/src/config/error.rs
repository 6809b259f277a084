//! Errors that say where a config is wrong.

use std::fmt;
use std::sync::Arc;

/// The longest line that an error quotes, in bytes.
const MAX_QUOTED_LINE: usize = 160;
/// How much of a misspelt word is compared, in characters.
const MAX_COMPARED_CHARS: usize = 64;
const MAX_LISTED_WORDS: usize = 20;

/// A file's name and text, shared by all that was read from it.
#[derive(Debug)]
pub struct Source {
    pub name: String,
    pub text: String,
}

impl Source {
    /// The line that holds a byte offset, split there.
    fn line_around(&self, offset: usize) -> (&str, &str) {
        let (before, after) = self.text.split_at_checked(offset).unwrap_or((&self.text, ""));
        let line_start = before.rsplit('\n').next().unwrap_or("");
        let line_end = after.split('\n').next().unwrap_or("");
        (line_start, line_end)
    }
}

#[derive(Clone, Debug)]
pub enum Origin {
    /// At a byte offset of a file.
    At(Arc<Source>, usize),
    /// In a file as a whole, or in a command-line argument.
    Named(String),
}

impl Origin {
    /// Whether it is an argument that a user typed.
    pub fn is_argument(&self) -> bool {
        matches!(self, Self::Named(name) if name.starts_with('-'))
    }

    pub fn error(&self, message: impl Into<String>) -> ConfigError {
        ConfigError { origin: self.clone(), message: message.into(), unknown_key: None }
    }

    pub(crate) fn unknown_key(&self, key: &str, hint: &str) -> ConfigError {
        let error = self.error(format!("unknown key `{}`; {hint}", key.escape_debug()));
        ConfigError { unknown_key: Some(key.to_owned()), ..error }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::At(source, offset) => {
                let line =
                    1 + source.text.bytes().take(*offset).filter(|&byte| byte == b'\n').count();
                let (before, _) = source.line_around(*offset);
                let column = 1 + before.chars().count();
                write!(f, "{}:{line}:{column}", source.name)
            }
            Self::Named(name) => {
                let start = find_env(name).and_then(|at| Some(at + name[at..].find('=')?));
                match start {
                    Some(sign) => write!(f, "{}…", &name[..=sign]),
                    None => f.write_str(name),
                }
            }
        }
    }
}

/// What is wrong with a config, and where. `Display` quotes the line, unless the file has an `env`.
#[derive(Clone, Debug)]
pub struct ConfigError {
    origin: Origin,
    message: String,
    unknown_key: Option<String>,
}

impl ConfigError {
    /// The cause, without the place.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The same error with a better hint, if it is of an unknown key for which `hint` has one.
    pub fn with_hint_for_key(self, hint: impl Fn(&str) -> Option<String>) -> Self {
        let Some(key) = &self.unknown_key else { return self };
        match hint(key) {
            Some(hint) => self.origin.unknown_key(key, &hint),
            None => self,
        }
    }
}

impl fmt::Display for ConfigError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.origin, self.message)?;
        if let Origin::At(source, offset) = &self.origin
            && find_env(&source.text).is_none()
        {
            let (before, after) = source.line_around(*offset);
            let line = format!("{before}{after}").replace(char::is_control, " ");
            if (1..=MAX_QUOTED_LINE).contains(&line.len()) {
                write!(f, "\n    {line}\n    {}^", " ".repeat(before.chars().count()))?;
            }
        }
        Ok(())
    }
}

impl std::error::Error for ConfigError {}

impl From<ConfigError> for kriegbench_game::Error {
    fn from(error: ConfigError) -> Self {
        Self::Config(error.to_string())
    }
}

/// Where `text` has the key `env`, or a misspelling of it. What follows may be a secret.
fn find_env(text: &str) -> Option<usize> {
    let lower = text.to_ascii_lowercase();
    let mut starts = lower.match_indices("env").map(|(start, _)| start);
    starts.find(|&start| !lower[..start].ends_with(char::is_alphanumeric))
}

/// A hint at the right spelling of `word`, to follow a semicolon.
pub fn suggest(word: &str, valid: &[&str]) -> String {
    match closest(word, valid) {
        Some(closest) => format!("did you mean `{closest}`?"),
        None if valid.len() > MAX_LISTED_WORDS => {
            format!("expected one of {}, …", valid[..MAX_LISTED_WORDS].join(", "))
        }
        None => format!("expected one of {}", valid.join(", ")),
    }
}

/// The valid word of which `word` may be a misspelling or an abbreviation.
pub(super) fn closest<'a>(word: &str, valid: &[&'a str]) -> Option<&'a str> {
    let word: String = word.to_lowercase().chars().take(MAX_COMPARED_CHARS).collect();
    let distance = |candidate: &str| strsim::damerau_levenshtein(&word, &candidate.to_lowercase());
    let is_close = |candidate: &str| {
        let is_typo = distance(candidate) <= 1 + candidate.len() / 4;
        let is_abbreviation = word.len() > 2 && candidate.contains(&word);
        is_typo || is_abbreviation
    };
    valid.iter().copied().filter(|candidate| is_close(candidate)).min_by_key(|word| distance(word))
}
