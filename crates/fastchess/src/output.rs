//! The flags that say what a match prints and writes.

use std::fs::{
    File, {self},
};
use std::path::{Path, PathBuf};

use chrono::Local;
use kriegbench_game::Error;
use kriegbench_notation::Notation;
use kriegbench_tournament::ConfigError;
use kriegbench_tournament::config::Node;
use regex_lite::Regex;

use crate::PgnOut;
use crate::flags::{Flag, Flags};
use crate::log::LogOut;

const PGN_KEYS: &[&str] = &[
    "file",
    "notation",
    "append",
    "min",
    "nodes",
    "seldepth",
    "nps",
    "hashfull",
    "tbhits",
    "pv",
    "timeleft",
    "latency",
    "match_line",
];

/// What a match prints and writes, besides its PGN.
#[derive(Clone, Debug)]
pub struct Output {
    /// Whether the score is printed as cutechess-cli does it.
    pub is_cutechess: bool,
    /// The games between two of its `Score of` lines. 0 for none.
    pub(super) score_interval: u64,
    /// Whether the PGN file's checksum is printed after each game.
    pub(super) tells_checksum: bool,
    pub(super) checks_mates: bool,
    pub(super) shows_latency: bool,
    /// Whether a warning and its details share one line.
    pub(super) joins_warnings: bool,
    /// Whether the first `Warning;` ends the match.
    pub(super) is_strict: bool,
    /// The file for final positions, and whether what it holds is kept.
    pub(super) epd: Option<(PathBuf, bool)>,
    pub(super) log: Option<LogOut>,
    /// Where the match is saved, besides its own folder.
    pub(super) save_to: Option<PathBuf>,
}

/// The optional parts of a move's comment.
#[derive(Clone, Debug, Default)]
pub struct Comments {
    pub time_left: bool,
    pub latency: bool,
    pub nodes: bool,
    pub seldepth: bool,
    pub nps: bool,
    pub hashfull: bool,
    pub tbhits: bool,
    pub pv: bool,
    /// For each, the last line of the search that it matches.
    pub patterns: Vec<Regex>,
}

impl Output {
    pub(super) fn read(flags: &Flags<'_>) -> Result<Self, ConfigError> {
        let mut format = None;
        if let Some(flag) = flags.last("-output") {
            let names = ["fastchess", "cutechess"];
            format =
                flag.table(&["format"])?.read("format", |node| node.choice(&names, |name| name))?;
        }
        let mut tells_checksum = false;
        if let Some(flag) = flags.last("-crc32") {
            tells_checksum = flag.table(&["pgn"])?.read("pgn", Node::boolean)?.unwrap_or(false);
        }
        let mut epd = None;
        if let Some(flag) = flags.last("-epdout") {
            let appends = flag.table(&["file", "append"])?.read("append", Node::boolean)?;
            epd = Some((file_of(flag, "epd"), appends.unwrap_or(true)));
        }
        // Each game is stored as it ends, so this is only checked.
        flags.count("-autosaveinterval", 0..=u64::MAX)?;
        Ok(Self {
            is_cutechess: format == Some("cutechess"),
            score_interval: flags.count("-scoreinterval", 0..=u64::MAX)?.unwrap_or(1),
            tells_checksum,
            checks_mates: flags.has("-check-mate-pvs"),
            shows_latency: flags.has("-show-latency"),
            joins_warnings: flags.has("-testEnv"),
            is_strict: flags.has("-strict"),
            epd,
            log: flags.last("-log").map(LogOut::read).transpose()?,
            save_to: None,
        })
    }
}

/// The flag's `file`, or else a name with the date and the time.
pub(super) fn file_of(flag: Flag<'_>, extension: &str) -> PathBuf {
    let dated = || format!("fastchess_{}.{extension}", Local::now().format("%Y%m%d_%H%M%S")).into();
    flag.values("file").last().map_or_else(dated, PathBuf::from)
}

pub(super) fn read_pgn_out(flag: Flag<'_>) -> Result<PgnOut, ConfigError> {
    // cutechess-cli's form has no keys.
    if let [path, rest @ ..] = flag.words
        && !path.contains('=')
        && rest.iter().all(|word| word == "min")
    {
        return Ok(PgnOut {
            path: path.into(),
            notation: Notation::San,
            appends: true,
            is_minimal: !rest.is_empty(),
            comments: Comments::default(),
        });
    }
    let table = flag.table(PGN_KEYS)?;
    let name = |notation| if notation == Notation::Long { "lan" } else { Notation::name(notation) };
    let notation = table.read("notation", |node| node.choice(Notation::ALL, name))?;
    let is_on = |key| Ok::<_, ConfigError>(table.read(key, Node::boolean)?.unwrap_or(false));
    let compile = |pattern| {
        Regex::new(pattern)
            .map_err(|error| table.error(format!("`match_line` is no pattern: {error}")))
    };
    Ok(PgnOut {
        path: file_of(flag, "pgn"),
        notation: notation.unwrap_or_default(),
        appends: table.read("append", Node::boolean)?.unwrap_or(true),
        is_minimal: is_on("min")?,
        comments: Comments {
            time_left: is_on("timeleft")?,
            latency: is_on("latency")?,
            nodes: is_on("nodes")?,
            seldepth: is_on("seldepth")?,
            nps: is_on("nps")?,
            hashfull: is_on("hashfull")?,
            tbhits: is_on("tbhits")?,
            pv: is_on("pv")?,
            patterns: flag.values("match_line").map(compile).collect::<Result<_, _>>()?,
        },
    })
}

/// Opens a file for a match to write, and makes its folder if need be.
pub(super) fn create(path: &Path, appends: bool) -> Result<File, Error> {
    let open = || {
        fs::create_dir_all(path.parent().unwrap_or(Path::new("")))?;
        if appends {
            File::options().create(true).append(true).open(path)
        } else {
            File::create(path)
        }
    };
    open().map_err(|error| Error::refused(path, format!("cannot write this file: {error}")))
}
