//! A command line in fastchess's manner: each flag is followed by its words.

use std::ops::RangeInclusive;
use std::time::Duration;

use kriegbench_tournament::ConfigError;
use kriegbench_tournament::config::{Node, Origin, suggest};

const FLAGS_WITH_VALUES: &[&str] = &[
    "-engine",
    "-each",
    "-rounds",
    "-games",
    "-repeat",
    "-concurrency",
    "-srand",
    "-openings",
    "-draw",
    "-resign",
    "-maxmoves",
    "-sprt",
    "-pgnout",
    "-tournament",
    "-variant",
    "-event",
    "-site",
    "-ratinginterval",
    "-report",
    "-out",
    "-quick",
    "-seeds",
    "-wait",
    "-tb",
    "-tbpieces",
    "-tbadjudicate",
    "-output",
    "-epdout",
    "-scoreinterval",
    "-config",
    "-autosaveinterval",
    "-crc32",
    "-log",
    "-use-affinity",
    "-startup-ms",
    "-ucinewgame-ms",
    "-ping-ms",
];

const SWITCHES: &[&str] = &[
    "-recover",
    "-force-concurrency",
    "-noswap",
    "-reverse",
    "-tbignore50",
    "-check-mate-pvs",
    "-show-latency",
    "-testEnv",
    "-strict",
];

/// Flags that only cutechess-cli has, each with what to do instead.
const CUTECHESS_FLAGS: &[(&str, &str)] = &[
    ("-debug", "use -log file=NAME engine=true"),
    ("-outcomeinterval", "leave it out"),
    ("-resultformat", "leave it out"),
    ("-bookmode", "leave it out"),
    ("-livepgnout", "use -pgnout"),
];

/// A flag and the words up to the next one.
#[derive(Clone, Copy)]
pub(crate) struct Flag<'a> {
    pub(crate) name: &'a str,
    pub(crate) words: &'a [String],
}

impl<'a> Flag<'a> {
    pub(crate) fn origin(self) -> Origin {
        Origin::Named(format!("{} {}", self.name, self.words.join(" ")).trim_end().to_owned())
    }

    pub(crate) fn value(self) -> Result<&'a str, ConfigError> {
        match self.words {
            [word] => Ok(word),
            _ => Err(self.origin().error("expected one value")),
        }
    }

    pub(crate) fn node(self) -> Result<Node, ConfigError> {
        Ok(Node::from_argument(self.name, self.value()?, &self.origin()))
    }

    /// The values that its words give `key`, to the letter.
    pub(crate) fn values(self, key: &str) -> impl Iterator<Item = &'a str> {
        self.words.iter().filter_map(move |word| word.strip_prefix(key)?.strip_prefix('='))
    }

    /// Its `key=value` words as a table with none but these keys. The last of a key stands.
    pub(crate) fn table(self, keys: &[&str]) -> Result<Node, ConfigError> {
        let origin = self.origin();
        let mut table = Node::empty_table(self.name, &origin);
        for word in self.words {
            let Some((key, value)) = word.split_once('=').filter(|(key, _)| keys.contains(key))
            else {
                let keys = keys.join(", ");
                return Err(origin.error(format!("`{word}` is not supported; the keys are {keys}")));
            };
            table.set(Node::from_argument(key, value, &origin))?;
        }
        Ok(table)
    }
}

pub(crate) struct Flags<'a> {
    pub(crate) in_order: Vec<Flag<'a>>,
}

impl<'a> Flags<'a> {
    pub(crate) fn read(arguments: &'a [String]) -> Result<Self, ConfigError> {
        let known = [FLAGS_WITH_VALUES, SWITCHES].concat();
        let mut in_order = Vec::new();
        for words in arguments.chunk_by(|_, next| !is_flag(next)) {
            let name = words[0].as_str();
            if !known.contains(&name) {
                let hint = match CUTECHESS_FLAGS.iter().find(|(theirs, _)| *theirs == name) {
                    Some((_, advice)) => format!(
                        "it is cutechess-cli's, and `match` takes fastchess's flags: {advice}"
                    ),
                    None => suggest(name, &known),
                };
                let reason = format!("this flag is not supported; {hint}");
                return Err(Origin::Named(name.to_owned()).error(reason));
            }
            let flag = Flag { name, words: &words[1..] };
            if SWITCHES.contains(&name) && !flag.words.is_empty() {
                return Err(flag.origin().error("expected no value"));
            }
            in_order.push(flag);
        }
        Ok(Self { in_order })
    }

    pub(crate) fn all(&self, name: &str) -> impl Iterator<Item = Flag<'a>> {
        self.in_order.iter().copied().filter(move |flag| flag.name == name)
    }

    pub(crate) fn last(&self, name: &str) -> Option<Flag<'a>> {
        self.all(name).last()
    }

    pub(crate) fn has(&self, name: &str) -> bool {
        self.last(name).is_some()
    }

    /// The last flag of this name as a table with none but these keys. It is empty if there is none.
    pub(crate) fn table(&self, name: &'a str, keys: &[&str]) -> Result<Node, ConfigError> {
        self.last(name).unwrap_or(Flag { name, words: &[] }).table(keys)
    }

    /// A value that may be several words.
    pub(crate) fn phrase(&self, name: &str) -> Result<Option<String>, ConfigError> {
        match self.last(name) {
            Some(flag) if flag.words.is_empty() => Err(flag.origin().error("expected a value")),
            flag => Ok(flag.map(|flag| flag.words.join(" "))),
        }
    }

    pub(crate) fn millis(&self, name: &str) -> Result<Option<Duration>, ConfigError> {
        Ok(self.count(name, 0..=u32::MAX.into())?.map(Duration::from_millis))
    }

    pub(crate) fn text(&self, name: &str) -> Result<Option<&'a str>, ConfigError> {
        self.last(name).map(Flag::value).transpose()
    }

    pub(crate) fn count(
        &self,
        name: &str,
        range: RangeInclusive<u64>,
    ) -> Result<Option<u64>, ConfigError> {
        self.last(name).map(|flag| flag.node()?.integer(range)).transpose()
    }
}

/// Whether `key` is true in a flag's `table`, or else its `default`.
pub(crate) fn is_on(table: &Node, key: &str, default: bool) -> Result<bool, ConfigError> {
    Ok(table.read(key, Node::boolean)?.unwrap_or(default))
}

/// A negative number is no flag.
fn is_flag(word: &str) -> bool {
    let rest = word.strip_prefix('-').unwrap_or_default();
    rest.starts_with(|mark: char| mark.is_alphabetic() || mark == '-')
}
