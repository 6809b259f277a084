//! Reading config files, and the files that they include.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use kriegbench_notation::text::Decoder;

use super::error::{ConfigError, Origin};
use super::grid;
use super::tree::{Node, Value};
use crate::older;

const MAX_BYTES: u64 = 1 << 20;

/// How a calibration's `levels.toml` begins.
pub const LEVELS_HEADER: &str = "# Written by `kriegbench calibrate`";

/// What to give in the place of a config that is missing.
fn others_beside(path: &Path) -> String {
    const LISTED: usize = 8;
    let entries = path.with_file_name(".").read_dir().into_iter().flatten().flatten();
    let mut names: Vec<String> = entries.map(|it| it.file_name().display().to_string()).collect();
    names.retain(|name| {
        name.ends_with(".toml") && !["Cargo.toml", "pyproject.toml"].contains(&&**name)
    });
    names.sort();
    match names.len() {
        1..=LISTED => format!("Its folder has {}", names.join(", ")),
        _ => "Name one, or write one with `kriegbench init`".to_owned(),
    }
}

/// The tree of the file at `path`, or of standard input for `-`.
pub fn read_file(path: &Path) -> Result<Node, ConfigError> {
    let name = path.display().to_string();
    let refuse = |reason: String| Origin::Named(name.clone()).error(reason);
    let mut bytes = Vec::new();
    let read = if name == "-" {
        io::stdin().take(MAX_BYTES + 1).read_to_end(&mut bytes)
    } else {
        File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
    };
    read.map_err(|error| match error.kind() {
        io::ErrorKind::NotFound => refuse(format!(
            "cannot read the config: there is no such file. {}",
            others_beside(path)
        )),
        _ => refuse(format!("cannot read the config: {error}")),
    })?;
    let too_long = || refuse("a config file has a limit of 1 MiB".to_owned());
    if bytes.len() as u64 > MAX_BYTES {
        return Err(too_long());
    }
    let mut decoder = Decoder::new(&bytes[..], None).map_err(|error| refuse(error.to_string()))?;
    let mut text = String::new();
    let has_more = decoder.read_into(&mut text, MAX_BYTES as usize + 1);
    if has_more.map_err(|error| refuse(error.to_string()))? {
        return Err(too_long());
    }
    let mut root = Node::from_toml(&name, &text)?;
    if text.lines().any(|line| line.trim_start().starts_with(LEVELS_HEADER)) {
        older::engines::pin_levels(&mut root)?;
    }
    Ok(root)
}

/// Appends the engines of the included files, which are relative to `folder`, to the config's own.
pub(super) fn include_engines(root: &mut Node, folder: &Path) -> Result<(), ConfigError> {
    let Some(include) = root.get("include").cloned() else { return Ok(()) };
    let mut tables = root.list("engine").to_vec();
    for item in include.items() {
        let path = folder.join(item.text()?);
        if !path.is_file() {
            let mut reason = format!("cannot include {}: there is no such file", path.display());
            if path.ends_with("levels.toml") {
                reason += ". `kriegbench calibrate` writes it";
            }
            return Err(item.error(reason));
        }
        let included = read_file(&path)?;
        if let Some(stray) = included.entries().iter().find(|entry| entry.key != "engine") {
            let key = &stray.key;
            let reason = format!("an included file holds only [[engine]] tables, not `{key}`");
            return Err(stray.error(reason));
        }
        tables.extend_from_slice(included.list("engine"));
        // The limit on engines holds after each file, so a long list of files is refused early.
        grid::expand(&tables)?;
    }
    root.set(Node::new("engine", Value::List(tables), &include.origin))
}
