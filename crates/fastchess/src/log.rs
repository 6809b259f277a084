//! The file of `-log`.

use std::io::BufWriter;

use chrono::Local;
use flate2::Compression;
use flate2::write::GzEncoder;
use kriegbench_external::Log;
use kriegbench_game::Error;
use kriegbench_tournament::ConfigError;

use crate::command_line::flags::{Flag, is_on};
use crate::out_file::{OutFile, timestamp};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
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
pub(crate) struct LogOut {
    file: OutFile,
    level: Level,
    compresses: bool,
    is_realtime: bool,
    has_engines: bool,
}

impl LogOut {
    pub(crate) fn read(flag: Flag<'_>) -> Result<Self, ConfigError> {
        let table = flag.table(&["file", "level", "append", "compress", "realtime", "engine"])?;
        let level = table.read("level", |node| node.choice(&LEVELS, |(name, _)| name))?;
        Ok(Self {
            file: OutFile::read(flag, &table, "log")?,
            level: level.map_or(Level::Warn, |(_, level)| level),
            compresses: is_on(&table, "compress", false)?,
            is_realtime: is_on(&table, "realtime", true)?,
            has_engines: is_on(&table, "engine", false)?,
        })
    }

    pub(crate) fn open(&self) -> Result<LogFile, Error> {
        let log = if self.compresses {
            let path = self.file.path.with_added_extension(format!("{}.gz", timestamp()));
            let file = OutFile { path, appends: false }.create()?;
            Log::new(GzEncoder::new(file, Compression::fast()))
        } else if self.is_realtime {
            Log::new(self.file.create()?)
        } else {
            Log::new(BufWriter::new(self.file.create()?))
        };
        Ok(LogFile { log, level: self.level, has_engines: self.has_engines })
    }
}

pub(crate) struct LogFile {
    log: Log,
    level: Level,
    has_engines: bool,
}

impl LogFile {
    /// Where the engines' lines and their standard error go, if they are wanted.
    pub(crate) fn for_engines(&self) -> Option<&Log> {
        self.has_engines.then_some(&self.log)
    }

    pub(crate) fn write(&self, level: Level, text: std::fmt::Arguments<'_>) {
        if level >= self.level {
            self.log
                .write_line(format_args!("[{level:?}] [{}] {text}", Local::now().format("%T%.3f")));
        }
    }
}
