//! The git commit that an external engine was run from.

use std::path::Path;
use std::process::{Command, Stdio};

use kriegbench_external::Program;
use serde::{Deserialize, Serialize};

use super::nearby;

const SHORT_ID_LENGTH: usize = 12;
const MAX_SUBJECT_LENGTH: usize = 100;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Commit {
    pub id: String,
    pub subject: String,
    /// When it was committed, in seconds since 1970.
    pub time: i64,
    /// The number of commits that lead to it. It orders those of one second.
    pub depth: u64,
    /// Whether tracked files had changed since. Where there is no `tree`, git was asked only about
    /// the engine's folder.
    pub dirty: bool,
    /// The id of its files, which a merge and the commit that lands in its place have in common.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tree: Option<String>,
    /// A digest of the changes, if it is dirty.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub changes: Option<String>,
}

impl Commit {
    /// How the warning begins that git gave no commit.
    pub const REFUSAL: &str = "git refuses the folder";

    /// What follows the id in a label, if tracked files had changed.
    pub const DIRTY: &str = "-dirty";

    /// Its short id, as `git describe --dirty` would end. A manifest from elsewhere may hold any text.
    pub fn label(&self) -> String {
        let id = self.id.chars().filter(char::is_ascii_hexdigit).take(SHORT_ID_LENGTH);
        id.chain(if self.dirty { Self::DIRTY } else { "" }.chars()).collect()
    }

    /// What to do to get back the engine that played from the commit with this `label`.
    pub fn advice(engine: &str, label: &str) -> String {
        match label.strip_suffix(Self::DIRTY) {
            Some(id) => format!(
                "{engine} played from commit {id} with uncommitted changes. Check that commit out, make them again, and give this command where the run was started."
            ),
            None => format!(
                "{engine} played from commit {label}. Check that commit out, build it if it needs that, and give this command where the run was started."
            ),
        }
    }

    /// The commit that is checked out where `program` has its code.
    pub fn of_program(program: &Program) -> Option<Self> {
        Self::of(&nearby::own_folder(program)?).ok()?
    }

    /// The commit that is checked out in `folder`, if git is installed and there is one.
    ///
    /// # Errors
    /// With git's reason, if the folder is in a repository that git will not read.
    pub(super) fn of(folder: &Path) -> Result<Option<Self>, String> {
        let format = "--format=%H%n%T%n%ct%n%s";
        let log = git(
            folder,
            &["log", "-1", "--no-show-signature", "--ignore-missing", format, "HEAD", "--"],
        )?;
        let log = String::from_utf8_lossy(&log);
        let [id, tree, time, subject] = log.lines().collect::<Vec<_>>()[..] else {
            return Ok(None);
        };
        // A compiled engine lies in an ignored folder, far from its sources.
        let changes = git(folder, &["diff-index", "--patch", "--full-index", "HEAD", "--", ":/"])?;
        let depth = git(folder, &["rev-list", "--count", "HEAD", "--"])?;
        let dirty = !changes.is_empty();
        Ok(Some(Self {
            id: id.to_owned(),
            subject: subject.chars().take(MAX_SUBJECT_LENGTH).collect(),
            time: time.parse().unwrap_or_default(),
            depth: String::from_utf8_lossy(&depth).trim().parse().unwrap_or_default(),
            dirty,
            tree: Some(tree.to_owned()),
            changes: dirty.then(|| blake3::hash(&changes).to_hex()[..32].to_owned()),
        }))
    }
}

/// What git prints. That is nothing if there is no git, or no repository.
fn git(folder: &Path, arguments: &[&str]) -> Result<Vec<u8>, String> {
    let mut command = Command::new("git");
    // A hook, or `git bisect run`, sets these for its own repository.
    for variable in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
        command.env_remove(variable);
    }
    command.env("LC_ALL", "C").arg("--no-optional-locks").args(arguments);
    let Ok(output) = command.current_dir(folder).stdin(Stdio::null()).output() else {
        return Ok(Vec::new());
    };
    let complaint = String::from_utf8_lossy(&output.stderr);
    if output.status.success() || complaint.contains("not a git repository (or any") {
        return Ok(output.stdout);
    }
    Err(complaint.trim_start_matches("fatal: ").split_whitespace().collect::<Vec<_>>().join(" "))
}
