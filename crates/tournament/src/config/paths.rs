//! Paths that find their files from any folder, and are shown as relative if they were given so.
//!
//! A relative path is kept as the folder in which the command was run, `/./`, and the way from
//! there, as in `/home/ci/bot/./build/engine`. The system reads that as any other absolute path.

use std::ffi::OsStr;
use std::path::{self, Component, Path, PathBuf};

use kriegbench_game::{EngineConfig, External, PlayerKind};

/// The form in which `path`, which was given relative to `folder`, is kept.
pub(super) fn keep_relative(folder: &Path, path: &Path) -> PathBuf {
    let absolute: PathBuf = folder.join(path).components().collect();
    match std::env::current_dir() {
        Ok(here) => here.join(".").join(way(&here, &absolute)),
        Err(_) => absolute,
    }
}

/// An absolute `path` as it is kept. A `..` leads nowhere from a folder that is gone, so the way
/// through such a folder is cut short.
pub(super) fn keep_absolute(path: &Path) -> PathBuf {
    match split(path) {
        Some((start, way)) if way.starts_with("..") && !start.is_dir() => follow(start, way),
        Some(_) => path.to_owned(),
        None => path.components().collect(),
    }
}

/// The folder and the way from there, if `path` was given as relative.
fn split(path: &Path) -> Option<(&Path, &Path)> {
    let separator = path::MAIN_SEPARATOR;
    let text = path.to_str()?;
    let mark = text.find(&format!("{separator}.{separator}"))?;
    let (start, rest) = text.split_at(mark + 1);
    Some((Path::new(start), Path::new(&rest[2..])))
}

/// Where `way` leads from `start`, which holds no symbolic link.
fn follow(start: &Path, way: &Path) -> PathBuf {
    let mut end = start.to_owned();
    let mut steps = way.components().filter(|step| *step != Component::CurDir).peekable();
    while steps.next_if_eq(&Component::ParentDir).is_some() {
        end.pop();
    }
    end.extend(steps);
    end
}

/// The way from `start`, which holds no symbolic link, to `end`. Both are absolute.
pub fn way(start: &Path, end: &Path) -> PathBuf {
    let mut way = PathBuf::new();
    for ancestor in start.ancestors() {
        if let Ok(rest) = end.strip_prefix(ancestor) {
            way.extend(rest);
            return way;
        }
        way.push("..");
    }
    // They are on two drives.
    end.to_owned()
}

/// Makes `path` relative again if it was given so: to `folder`, or else to where the command was run.
fn make_relative(path: &mut PathBuf, folder: Option<&Path>) {
    let Some((start, rest)) = split(path) else { return };
    let relative = way(folder.unwrap_or(start), &follow(start, rest));
    *path = if relative == OsStr::new("") { PathBuf::from(".") } else { relative };
}

/// The folder in which the command was run, if a path of `engine` tells it.
pub(super) fn start_of(engine: &EngineConfig) -> Option<&Path> {
    let external = engine.external()?;
    let program = &external.program;
    let mut paths = std::iter::once(&program.command).chain(&program.dir).chain(&external.inputs);
    paths.find_map(|path| split(path)).map(|(start, _)| start)
}

/// The same engine, with the paths that were given as relative ones starting from `here`.
pub fn started_from(external: &External, here: &Path) -> External {
    let mut moved = external.clone();
    let program = &mut moved.program;
    for path in [&mut program.command].into_iter().chain(&mut program.dir).chain(&mut moved.inputs)
    {
        if let Some((_, way)) = split(path) {
            *path = here.join(".").join(way);
        }
    }
    moved
}

/// The same engine for writing out, with the paths that were given as relative ones relative to
/// `folder`, or else to where the command was run.
pub fn with_relative_paths(engine: &EngineConfig, folder: Option<&Path>) -> EngineConfig {
    let mut engine = engine.clone();
    let PlayerKind::External(external) = &mut engine.player else { return engine };
    // On Windows, the standard library's form would share no start with other paths.
    let folder =
        folder.map(|given| dunce::canonicalize(given).unwrap_or_else(|_| given.to_owned()));
    let program = &mut external.program;
    for path in program.dir.iter_mut().chain(&mut external.inputs) {
        make_relative(path, folder.as_deref());
    }
    if program.command.is_absolute() {
        make_relative(&mut program.command, folder.as_deref());
        // A bare name would be looked up on the PATH.
        if program.command.components().count() == 1 {
            program.command = Path::new(".").join(&program.command);
        }
    }
    engine
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn only_a_path_that_was_given_as_relative_becomes_so_again() {
        for (kept, folder, expected) in [
            ("/a/b/./bot/run", None, "bot/run"),
            ("/a/b/./", None, "."),
            ("/./bot", None, "bot"),
            ("/a/b/./../c/./run", None, "../c/run"),
            ("/a/b/./bot/run", Some("/a/b/results/r"), "../../bot/run"),
            ("/a/b/./../c", Some("/a/d"), "../c"),
            ("/usr/bin/sh", Some("/usr"), "/usr/bin/sh"),
        ] {
            let mut path = PathBuf::from(kept);
            make_relative(&mut path, folder.map(Path::new));
            assert_eq!(path.to_str(), Some(expected), "{kept}");
        }
    }

    #[test]
    fn a_way_through_a_folder_that_is_gone_still_arrives() {
        let kept = keep_absolute(Path::new("/no/such/folder/./../../bot"));
        assert_eq!(kept.to_str(), Some("/no/bot"));
    }
}
