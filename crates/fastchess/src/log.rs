//! The file of `-log`.

use std::io::BufWriter;
use std::path::PathBuf;

use chrono::Local;
use flate2::Compression;
use flate2::write::GzEncoder;
use kriegbench_external::Log;
use kriegbench_game::Error;
use kriegbench_tournament::ConfigError;
use kriegbench_tournament::config::Node;

use crate::flags::Flag;
use crate::output::{create, file_of};

/// How much a line matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Level {
    /// Starts and results of games, and latencies.
    Info,
    /// Warnings and forfeits.
    Warn,
    /// What ends the match.
    Fatal,
}

const LEVELS: [(&str, Level); 5] = [
    ("trace", Level::Info),
    ("info", Level::Info),
    ("warn", Level::Warn),
    ("err", Level::Fatal),
    ("fatal", Level::Fatal),
];

#[derive(Clone, Debug)]
pub(super) struct LogOut {
    path: PathBuf,
    level: Level,
    appends: bool,
    compresses: bool,
    is_realtime: bool,
    has_engines: bool,
}

impl LogOut {
    pub(super) fn read(flag: Flag<'_>) -> Result<Self, ConfigError> {
        let table = flag.table(&["file", "level", "append", "compress", "realtime", "engine"])?;
        let level = table.read("level", |node| node.choice(&LEVELS, |(name, _)| name))?;
        Ok(Self {
            path: file_of(flag, "log"),
            level: level.map_or(Level::Warn, |(_, level)| level),
            appends: table.read("append", Node::boolean)?.unwrap_or(true),
            compresses: table.read("compress", Node::boolean)?.unwrap_or(false),
            is_realtime: table.read("realtime", Node::boolean)?.unwrap_or(true),
            has_engines: table.read("engine", Node::boolean)?.unwrap_or(false),
        })
    }

    pub(super) fn open(&self) -> Result<LogFile, Error> {
        let log = if self.compresses {
            let path = self
                .path
                .with_added_extension(format!("{}.gz", Local::now().format("%Y%m%d_%H%M%S")));
            Log::new(GzEncoder::new(create(&path, false)?, Compression::fast()))
        } else if self.is_realtime {
            Log::new(create(&self.path, self.appends)?)
        } else {
            Log::new(BufWriter::new(create(&self.path, self.appends)?))
        };
        Ok(LogFile { log, level: self.level, has_engines: self.has_engines })
    }
}

pub(super) struct LogFile {
    log: Log,
    level: Level,
    has_engines: bool,
}

impl LogFile {
    /// Where the engines' lines and their standard error go, if they are wanted.
    pub(super) fn for_engines(&self) -> Option<&Log> {
        self.has_engines.then_some(&self.log)
    }

    pub(super) fn write(&self, level: Level, text: std::fmt::Arguments<'_>) {
        if level >= self.level {
            self.log
                .write_line(format_args!("[{level:?}] [{}] {text}", Local::now().format("%T%.3f")));
        }
    }
}
