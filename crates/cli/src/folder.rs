//! The files that a command writes into a folder under names of its own choice.

use std::path::Path;

use kriegbench_report::tables;
use kriegbench_tournament::{Error, Outputs, Run, Tables};

use crate::exit::tell;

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

pub(crate) fn write_reports(results: &Tables, run: &Run) -> Result<(), Error> {
    update(run.folder(), |outputs| tables::write_derived_files(results, run, outputs))
}

pub(crate) fn write_summary(folder: &Path, text: &str) -> Result<(), Error> {
    update(folder, |outputs| outputs.write("summary.md", |file| file.write_all(text.as_bytes())))
}
