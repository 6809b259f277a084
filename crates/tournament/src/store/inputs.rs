//! Digests of the files that an engine's play depends on.

use std::fs::File;
use std::path::{Path, PathBuf};

use globset::{GlobBuilder, GlobMatcher};
use kriegbench_game::Error;
use walkdir::{DirEntry, WalkDir};

use super::folder;

/// The most files and folders that one input may lead through.
const MAX_ENTRIES: usize = 100_000;

/// The digest of a file, of all files in a folder, or of those that a glob matches.
pub(super) fn digest(input: &Path) -> Result<String, Error> {
    let is_glob = input.to_string_lossy().contains(['*', '?', '[', '{']) && !input.exists();
    if !is_glob && !input.is_dir() {
        return digest_file(input);
    }
    let root = input.ancestors().find(|folder| folder.is_dir()).unwrap_or(input);
    let pattern = input.strip_prefix(root).unwrap_or(input);
    let glob = if is_glob { Some(matcher(input, pattern)?) } else { None };
    let mut hasher = blake3::Hasher::new();
    let files = files_in(root, glob.as_ref()).map_err(|reason| refusal(input, &reason))?;
    for file in &files {
        for part in file {
            hasher.update(part.as_encoded_bytes()).update(b"/");
        }
        hasher.update(digest_file(&root.join(file))?.as_bytes());
    }
    if files.is_empty() { Err(refusal(input, &"it has no files")) } else { Ok(finish(&hasher)) }
}

pub(crate) fn digest_file(path: &Path) -> Result<String, Error> {
    let mut hasher = blake3::Hasher::new();
    let read = File::open(path).and_then(|file| hasher.update_reader(file).map(drop));
    read.map_err(|error| refusal(path, &error))?;
    Ok(finish(&hasher))
}

fn finish(hasher: &blake3::Hasher) -> String {
    hasher.finalize().to_hex()[..32].to_owned()
}

fn refusal(input: &Path, reason: &dyn std::fmt::Display) -> Error {
    Error::refused(input, format!("cannot read this input of an engine: {reason}"))
}

fn matcher(input: &Path, pattern: &Path) -> Result<GlobMatcher, Error> {
    let glob = GlobBuilder::new(&pattern.to_string_lossy()).literal_separator(true).build();
    Ok(glob.map_err(|error| refusal(input, &error))?.compile_matcher())
}

/// The files below `root` that `glob` matches, relative to it and in the order of their names. A link
/// to a file counts as that file, and one to a folder is not followed.
fn files_in(root: &Path, glob: Option<&GlobMatcher>) -> Result<Vec<PathBuf>, String> {
    let pattern = glob.map_or("**", |glob| glob.glob().glob());
    let depth =
        if pattern.contains("**") { usize::MAX } else { Path::new(pattern).components().count() };
    let walk = WalkDir::new(root).min_depth(1).max_depth(depth).sort_by_file_name();
    let mut files = Vec::new();
    for (count, entry) in walk.into_iter().filter_entry(|entry| !is_by_product(entry)).enumerate() {
        if count == MAX_ENTRIES {
            return Err(format!("it is past the limit of {MAX_ENTRIES} files"));
        }
        let path = entry.map_err(|error| error.to_string())?.into_path();
        let relative = path.strip_prefix(root).unwrap_or(&path);
        if path.is_file() && glob.is_none_or(|glob| glob.is_match(relative)) {
            files.push(relative.to_owned());
        }
    }
    Ok(files)
}

/// What changes when an engine is merely run or checked out: hidden files, Python's cache, and runs.
fn is_by_product(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    name.starts_with('.')
        || name == "__pycache__"
        || (entry.file_type().is_dir() && folder::holds_run(entry.path()))
}
