//! Writing a command's files, and never over one of the user's.

use std::fs::File;
use std::io::{ErrorKind, Read, Write};
use std::path::Path;

use kriegbench_experiments::registry;
use kriegbench_game::Error;
use kriegbench_report::{Section, tables};
use kriegbench_tournament::store::Outputs;
use kriegbench_tournament::{Run, Tables};

use crate::exit::{Failure, tell};

/// Lets `change` write to `folder`, and says where any edited file is kept.
pub(crate) fn update(
    folder: &Path,
    change: impl FnOnce(&mut Outputs) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut outputs = Outputs::of(folder);
    let changed = change(&mut outputs);
    for [path, copy] in &outputs.kept {
        tell(format_args!(
            "{} may have your edits, and is kept as {}",
            path.display(),
            copy.display()
        ));
    }
    changed
}

/// Writes all that is derived from the games of `run`, whose experiment gave `tables` and `result`.
pub(crate) fn write_reports(run: &Run, tables: &Tables, result: &dyn Section) -> Result<(), Error> {
    let report = registry::report(run, tables, result);
    update(&run.folder, |outputs| tables::write_derived_files(&report, outputs))?;
    if registry::find(run.config()).is_test {
        write_summary(&run.folder, &tables::summary(&report))?;
    }
    Ok(())
}

pub(crate) fn write_summary(folder: &Path, text: &str) -> Result<(), Error> {
    update(folder, |outputs| outputs.write("summary.md", |file| file.write_all(text.as_bytes())))
}

/// Whether a file that the user names may be replaced: it holds nothing, or has `mark` near its start.
pub(crate) fn is_empty_or_has(path: &Path, mark: &str) -> bool {
    let mut head = Vec::new();
    if path.is_file() {
        // A file that cannot be read is reported when it is written.
        let _ = File::open(path).and_then(|file| file.take(1024).read_to_end(&mut head));
    }
    head.trim_ascii().is_empty() || String::from_utf8_lossy(&head).contains(mark)
}

/// Writes a file that must not be there yet.
pub(crate) fn create(path: &Path, text: &str) -> Result<(), Failure> {
    let written = File::create_new(path).and_then(|mut file| file.write_all(text.as_bytes()));
    written.map_err(|error| match error.kind() {
        ErrorKind::AlreadyExists => exists_already(path),
        _ => Failure::bad_input(format_args!("cannot write {}: {error}", path.display())),
    })
}

pub(crate) fn exists_already(path: &Path) -> Failure {
    Failure::bad_input(format_args!("{} exists already, and is left as it is", path.display()))
}
