//! The file of `--junit`. However a command ends, it never holds an earlier verdict.

use std::fs;
use std::path::{Path, PathBuf};

use kriegbench_report::junit;

use crate::exit::{Exit, Failure};
use crate::folder;

pub(crate) struct JunitFile {
    path: Option<PathBuf>,
    command: &'static str,
    suite: String,
    has_result: bool,
}

impl JunitFile {
    /// Lets `judge` write its result to `path`, and writes an error there if it ends without one.
    /// The file may lie in `run_folder` even if that is not there yet.
    pub(crate) fn around(
        path: Option<&Path>,
        command: &'static str,
        config: &Path,
        run_folder: Option<&Path>,
        judge: impl FnOnce(&mut Self) -> Result<Exit, Failure>,
    ) -> Result<Exit, Failure> {
        let suite = config.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        let mut file = Self { path: path.map(Path::to_owned), command, suite, has_result: false };
        if let Some(path) = path {
            check_path(path, run_folder)?;
            // This is what a kill leaves. Writing it also shows early that the file can be written.
            file.write_error(&format!("`{command}` was ended before it had a verdict"))?;
        }
        let ended = judge(&mut file);
        if !file.has_result {
            let reason = ended.as_ref().err().map_or("interrupted", Failure::reason);
            // The first error is the one to report.
            let _ = file.write_error(reason);
        }
        ended
    }

    pub(crate) fn write(&mut self, xml: &str) -> Result<(), Failure> {
        self.has_result = true;
        self.store(xml)
    }

    fn write_error(&self, reason: &str) -> Result<(), Failure> {
        self.store(&junit::error(self.command, &self.suite, reason))
    }

    fn store(&self, xml: &str) -> Result<(), Failure> {
        let Some(path) = &self.path else { return Ok(()) };
        let folder = path.parent().unwrap_or(Path::new(""));
        fs::create_dir_all(folder).and_then(|()| fs::write(path, xml)).map_err(|error| {
            Failure::new(Exit::Broke, format_args!("cannot write {}: {error}", path.display()))
        })
    }
}

fn check_path(path: &Path, run_folder: Option<&Path>) -> Result<(), Failure> {
    let parent = path.parent().unwrap_or(Path::new(""));
    let has_folder = parent == "" || parent.is_dir() || Some(parent) == run_folder;
    let reason = if path.is_dir() || !has_folder {
        "this must name a file in a folder that exists"
    } else if !folder::is_empty_or_has(path, "<testsuite") {
        "this is no JUnit file, and will not be replaced"
    } else {
        return Ok(());
    };
    Err(Failure::bad_input(format_args!("--junit {}: {reason}", path.display())))
}
