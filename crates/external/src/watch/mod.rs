//! Which files an engine opens, and whether they have changed since it first started.
//!
//! Python and Node each load a hook as they start, from a temporary folder that their environment
//! names. It appends a line to the file `opened` there for each new path: `r` or `w`, and the path.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Seek, SeekFrom};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use tempfile::TempDir;

const TRACE: &str = "opened";
const NODE_HOOK: &str = "preload.cjs";
const FILES: [(&str, &str); 3] = [
    ("sitecustomize.py", include_str!("sitecustomize.py")),
    (NODE_HOOK, include_str!("preload.cjs")),
    (TRACE, ""),
];

/// Watches all processes of one program.
#[derive(Debug)]
pub struct Watch {
    folder: TempDir,
    started: SystemTime,
    /// How much of the trace has been taken.
    taken_bytes: Mutex<u64>,
    pinned: Mutex<Vec<(PathBuf, Option<Stamp>)>>,
}

/// A file's length, and when it was last written.
type Stamp = (u64, SystemTime);

/// A path that an engine has tried to open.
#[derive(Debug)]
pub struct Opened {
    /// It is absolute.
    pub path: PathBuf,
    pub is_written: bool,
}

impl Watch {
    pub fn new() -> io::Result<Self> {
        let folder = TempDir::with_prefix("kriegbench-")?;
        for (name, text) in FILES {
            fs::write(folder.path().join(name), text)?;
        }
        let started = fs::metadata(folder.path().join(TRACE))?.modified()?;
        Ok(Self { folder, started, taken_bytes: Mutex::default(), pinned: Mutex::default() })
    }

    /// What has been opened since the last call.
    ///
    /// # Errors
    /// If the temporary folder has been removed.
    pub fn take_opened(&self) -> io::Result<Vec<Opened>> {
        let mut taken_bytes = self.taken_bytes.lock().unwrap_or_else(PoisonError::into_inner);
        let mut trace = BufReader::new(File::open(self.folder.path().join(TRACE))?);
        trace.seek(SeekFrom::Start(*taken_bytes))?;
        let mut opened = Vec::new();
        let mut line = Vec::new();
        while trace.read_until(b'\n', &mut line)? > 0
            && let [mark, path @ .., b'\n'] = &line[..]
        {
            let path = PathBuf::from(&*String::from_utf8_lossy(path));
            opened.push(Opened { path, is_written: *mark == b'w' });
            *taken_bytes += line.len() as u64;
            line.clear();
        }
        Ok(opened)
    }

    /// Whether `path` has been written since the watch began.
    pub fn is_fresh(&self, path: &Path) -> bool {
        stamp(path).is_some_and(|(_, modified)| modified >= self.started)
    }

    /// From now on the program starts only while this file is as it is now, or as it has
    /// written it itself.
    pub fn pin(&self, path: &Path) {
        let mut pinned = self.pinned.lock().unwrap_or_else(PoisonError::into_inner);
        pinned.push((path.to_owned(), stamp(path)));
    }

    pub(crate) fn changed_file(&self) -> Option<PathBuf> {
        let pinned = self.pinned.lock().unwrap_or_else(PoisonError::into_inner);
        let mut changed = pinned.iter().filter(|(path, then)| stamp(path) != *then);
        changed.find(|(path, _)| !self.has_written(path)).map(|(path, _)| path.clone())
    }

    fn has_written(&self, path: &Path) -> bool {
        let line = [b"w", path.as_os_str().as_encoded_bytes()].concat();
        let trace = fs::read(self.folder.path().join(TRACE)).unwrap_or_default();
        trace.split(|&byte| byte == b'\n').any(|each| each == line)
    }

    /// The variables that load the hooks, and keep what a program with this `env` would have had in them.
    pub(crate) fn variables(&self, env: &[(String, String)]) -> [(&'static str, OsString); 2] {
        let folder = self.folder.path();
        let hook = folder.join(NODE_HOOK).display().to_string().replace('\\', "/");
        let separator = if cfg!(windows) { ";" } else { ":" };
        [
            ("PYTHONPATH", folder.into(), separator),
            ("NODE_OPTIONS", OsString::from(format!("--require \"{hook}\"")), " "),
        ]
        .map(|(name, mut value, separator)| {
            let own = env.iter().find(|(key, _)| key == name).map(|(_, own)| own.into());
            if let Some(rest) = own.or(std::env::var_os(name)).filter(|rest| !rest.is_empty()) {
                value.extend([separator.into(), rest]);
            }
            (name, value)
        })
    }
}

/// Being watched does not make a program another.
impl PartialEq for Watch {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Watch {}

fn stamp(path: &Path) -> Option<Stamp> {
    let file = fs::metadata(path).ok()?;
    Some((file.len(), file.modified().ok()?))
}
