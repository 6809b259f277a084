//! The git commit that an external engine was run from.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use kriegbench_external::Program;
use serde::{Deserialize, Serialize};

const MAX_SUBJECT_LENGTH: usize = 100;

/// A commit of an engine's repository.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Commit {
    pub(crate) id: String,
    pub(crate) subject: String,
    /// When it was committed, in seconds since 1970.
    pub(crate) time: i64,
    /// The number of commits that lead to it. It orders those of one second.
    pub(crate) depth: u64,
    /// Whether tracked files of the engine's folder had changed since.
    pub(crate) dirty: bool,
}

/// The folder that holds the engine's own code: its script's, the one it starts in, or its program's.
pub(super) fn home_of(program: &Program) -> Option<PathBuf> {
    let dir = program.dir.as_deref();
    // An interpreter's own flags, such as `-u`, may come before its script.
    let first_word = program.args.iter().find(|word| !word.starts_with('-') || word.len() > 2);
    let script = first_word.map(|word| dir.unwrap_or(Path::new(".")).join(word));
    let is_on_path = program.command.components().count() == 1;
    let is_module = program.args.iter().any(|word| word == "-m");
    let folder = match &script {
        Some(script) if script.is_file() => script.parent(),
        _ if is_on_path || is_module => dir,
        _ => program.command.parent(),
    };
    folder.map(Path::to_owned)
}

impl Commit {
    /// The commit that is checked out in `folder`, if git is installed and knows of one.
    pub(super) fn of(folder: &Path) -> Option<Self> {
        let log = git(folder, &["log", "-1", "--no-show-signature", "--format=%H%n%ct%n%s"])?;
        let mut lines = log.lines();
        let changes = git(folder, &["status", "--porcelain", "--untracked-files=no", "--", "."])?;
        Some(Self {
            id: lines.next()?.to_owned(),
            time: lines.next()?.parse().ok()?,
            subject: lines.next().unwrap_or_default().chars().take(MAX_SUBJECT_LENGTH).collect(),
            depth: git(folder, &["rev-list", "--count", "HEAD"])?.trim().parse().ok()?,
            dirty: !changes.is_empty(),
        })
    }
}

fn git(folder: &Path, arguments: &[&str]) -> Option<String> {
    let mut command = Command::new("git");
    // A hook, or `git bisect run`, sets these for its own repository.
    for variable in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
        command.env_remove(variable);
    }
    command.arg("--no-optional-locks").args(arguments).current_dir(folder).stdin(Stdio::null());
    let output = command.output().ok().filter(|output| output.status.success())?;
    Some(String::from_utf8_lossy(&output.stdout).into_owned())
}
