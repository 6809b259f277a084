//! The config of an audit whose engines the command line may name.

use std::path::Path;

use kriegbench_tournament::config::{self, Node, Origin, Value};
use kriegbench_tournament::{Config, ConfigError, Override};

use super::result::Audit;
use super::spec::TABLE;
use crate::load;

/// The config of an audit of `engine`, whose lines `finisher` plays out. Each is a spec, or the name
/// of an engine of the file at `path`. Where either is `None`, the file's `[audit]` decides.
pub fn config(
    path: Option<&Path>,
    engine: Option<&str>,
    finisher: Option<&str>,
    overrides: &[Override],
) -> Result<Config, ConfigError> {
    let origin = Origin::Named("audit".to_owned());
    let root = match path {
        Some(path) => config::read_file(path)?,
        None => Node::empty_table("", &origin),
    };
    let path = path.unwrap_or(Path::new("audit"));
    let (of_engines, others): (Vec<_>, Vec<_>) =
        overrides.iter().cloned().partition(Override::is_of_engine);
    let mut root = load::assemble(root, path, &others)?;
    root.remove("include");
    for (key, argument, text) in [("engine", "audit", engine), ("finisher", "--finisher", finisher)]
    {
        if let Some(text) = text {
            let name = config::spec::find_or_add(&mut root, argument, text)?;
            let name = Node::new(key, Value::Text(name), &origin);
            root.entry(Node::empty_table(TABLE.name, &origin))?.set(name)?;
        }
    }
    load::resolve::<Audit>(root, path, &of_engines)
}
