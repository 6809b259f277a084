//! The flags that say what a match prints and writes.

use kriegbench_notation::Notation;
use kriegbench_tournament::ConfigError;
use kriegbench_tournament::config::Node;
use regex_lite::Regex;

use crate::command_line::flags::{Flag, Flags, is_on};
use crate::log::LogOut;
use crate::out_file::OutFile;

const PGN_KEYS: &[&str] = &["file", "notation", "append", "min", "match_line"];
/// The keys of `-pgnout` that each add a part to a move's comment.
const COMMENT_KEYS: &[&str] =
    &["nodes", "seldepth", "nps", "hashfull", "tbhits", "pv", "timeleft", "latency"];

/// What a match prints and writes, besides its PGN.
#[derive(Clone, Debug)]
pub(crate) struct Output {
    /// Whether the score is printed as cutechess-cli does it.
    pub(crate) is_cutechess: bool,
    /// The games between two of its `Score of` lines. 0 for none.
    pub(crate) score_interval: u64,
    /// Whether the PGN file's checksum is printed after each game.
    pub(crate) tells_checksum: bool,
    pub(crate) checks_mates: bool,
    pub(crate) shows_latency: bool,
    /// Whether a warning and its details share one line.
    pub(crate) joins_warnings: bool,
    /// Whether the first `Warning;` ends the match.
    pub(crate) is_strict: bool,
    /// The file for final positions.
    pub(crate) epd: Option<OutFile>,
    pub(crate) log: Option<LogOut>,
}

#[derive(Clone, Debug)]
pub(crate) struct PgnOut {
    pub(crate) file: OutFile,
    pub(crate) notation: Notation,
    /// Whether scores and times are left out.
    pub(crate) is_minimal: bool,
    pub(crate) comments: Comments,
}

/// The optional parts of a move's comment.
#[derive(Clone, Debug, Default)]
pub(crate) struct Comments {
    /// Those of [`COMMENT_KEYS`] that are on.
    pub(crate) keys: Vec<&'static str>,
    /// For each, the last line of the search that it matches.
    pub(crate) patterns: Vec<Regex>,
}

impl Output {
    pub(crate) fn read(flags: &Flags<'_>) -> Result<Self, ConfigError> {
        let read_format = |node: &Node| node.choice(&["fastchess", "cutechess"], |name| name);
        let format = flags.table("-output", &["format"])?.read("format", read_format)?;
        let read_epd =
            |flag: Flag<'_>| OutFile::read(flag, &flag.table(&["file", "append"])?, "epd");
        // Each game is stored as it ends, so this is only checked.
        flags.count("-autosaveinterval", 0..=u64::MAX)?;
        Ok(Self {
            is_cutechess: format == Some("cutechess"),
            score_interval: flags.count("-scoreinterval", 0..=u64::MAX)?.unwrap_or(1),
            tells_checksum: is_on(&flags.table("-crc32", &["pgn"])?, "pgn", false)?,
            checks_mates: flags.has("-check-mate-pvs"),
            shows_latency: flags.has("-show-latency"),
            joins_warnings: flags.has("-testEnv"),
            is_strict: flags.has("-strict"),
            epd: flags.last("-epdout").map(read_epd).transpose()?,
            log: flags.last("-log").map(LogOut::read).transpose()?,
        })
    }
}

impl PgnOut {
    pub(crate) fn read(flag: Flag<'_>) -> Result<Self, ConfigError> {
        // cutechess-cli's form has no keys.
        if let [path, rest @ ..] = flag.words
            && !path.contains('=')
            && rest.iter().all(|word| word == "min")
        {
            return Ok(Self {
                file: OutFile { path: path.into(), appends: true },
                notation: Notation::San,
                is_minimal: !rest.is_empty(),
                comments: Comments::default(),
            });
        }
        let table = flag.table(&[PGN_KEYS, COMMENT_KEYS].concat())?;
        let name =
            |notation| if notation == Notation::Long { "lan" } else { Notation::name(notation) };
        let notation = table.read("notation", |node| node.choice(Notation::ALL, name))?;
        let mut keys = Vec::new();
        for &key in COMMENT_KEYS {
            keys.extend(is_on(&table, key, false)?.then_some(key));
        }
        let compile = |pattern| {
            Regex::new(pattern)
                .map_err(|error| table.error(format!("`match_line` is no pattern: {error}")))
        };
        Ok(Self {
            file: OutFile::read(flag, &table, "pgn")?,
            notation: notation.unwrap_or_default(),
            is_minimal: is_on(&table, "min", false)?,
            comments: Comments {
                keys,
                patterns: flag.values("match_line").map(compile).collect::<Result<_, _>>()?,
            },
        })
    }
}
