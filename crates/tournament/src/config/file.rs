//! Reading config files, and the files that they include.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use kriegbench_notation::text;

use super::ConfigError;
use super::tree::{Node, Value};
use crate::error::Origin;

const MAX_BYTES: u64 = 1 << 20;

/// The tree of the file at `path`, or of standard input for `-`.
pub(super) fn read(path: &Path) -> Result<Node, ConfigError> {
    let name = path.display().to_string();
    let fail = |reason: String| Origin::Named(name.clone()).error(reason);
    let mut bytes = Vec::new();
    let read = if name == "-" {
        io::stdin().take(MAX_BYTES + 1).read_to_end(&mut bytes)
    } else {
        File::open(path).and_then(|file| file.take(MAX_BYTES + 1).read_to_end(&mut bytes))
    };
    read.map_err(|error| fail(format!("cannot read the config: {error}")))?;
    if bytes.len() as u64 > MAX_BYTES {
        return Err(fail("a config file has a limit of 1 MiB".to_owned()));
    }
    Node::from_toml(&name, &text::decode(&bytes).map_err(|error| fail(error.to_string()))?)
}

/// Appends the engines of the included files, which are relative to `folder`, to the config's own.
pub(super) fn include_engines(root: &mut Node, folder: &Path) -> Result<(), ConfigError> {
    let Some(include) = root.get("include").cloned() else { return Ok(()) };
    let mut tables = root.get("engine").map_or(&[][..], Node::items).to_vec();
    for item in include.items() {
        let path = folder.join(item.text()?);
        if !path.is_file() {
            return Err(
                item.error(format!("cannot include {}: there is no such file", path.display()))
            );
        }
        let included = read(&path)?;
        if let Value::Table(entries) = &included.value
            && let Some(stray) = entries.iter().find(|entry| entry.key != "engine")
        {
            return Err(stray.error(format!(
                "an included file holds only [[engine]] tables, not `{}`",
                stray.key
            )));
        }
        tables.extend_from_slice(included.get("engine").map_or(&[], Node::items));
        super::engines::expand(&tables)?;
    }
    root.entry(Node::empty_table("engine", &include.origin))?.value = Value::List(tables);
    Ok(())
}
