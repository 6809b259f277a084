//! What each release stored and printed, which every later build must honour.
//!
//! `scripts/pin-release.sh` recorded the fixtures with the released binaries. If a test here fails, a
//! promise is broken: mend the code, and leave the fixtures as they are.

mod interface;
mod runs;
mod transcript;

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use crate::support::{BINARY, Sandbox, repository};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Release {
    version: &'static str,
    /// The newest revision of the engine that it had.
    revision: u32,
    commands: usize,
    /// Whether it gave figures that have been corrected since.
    has_corrections: bool,
    /// The name of the binary beside its engine. Later runs store a digest of each file there that is
    /// not hidden.
    link: &'static str,
}

const V0_1_0: Release = Release {
    version: "0.1.0",
    revision: 1,
    commands: 19,
    has_corrections: true,
    link: "kriegbench",
};
pub(crate) const V0_1_1: Release = Release {
    version: "0.1.1",
    revision: 2,
    commands: 27,
    has_corrections: true,
    link: "kriegbench",
};
const V0_2_0: Release = Release {
    version: "0.2.0",
    revision: 3,
    commands: 29,
    has_corrections: false,
    link: ".kriegbench",
};
const RELEASES: [Release; 3] = [V0_1_0, V0_1_1, V0_2_0];

impl Release {
    fn fixture(self, name: &str) -> PathBuf {
        repository().join(format!("tests/fixtures/release-{}", self.version)).join(name)
    }

    /// A folder with the configs, the book and the external engine that the release was given.
    fn with_inputs(self) -> Sandbox {
        let sandbox = Sandbox::new("");
        for (name, path) in entries(&self.fixture("inputs")) {
            if name == "engine.sh" {
                // A copy could not be run while a child of another test still holds it open to write.
                symlink(path, sandbox.path(&name)).unwrap();
            } else {
                fs::copy(path, sandbox.path(&name)).unwrap();
            }
        }
        symlink(BINARY, sandbox.path(self.link)).unwrap();
        sandbox
    }

    /// A folder with the inputs, and a copy of each run that the release stored.
    pub(crate) fn with_stored_runs(self) -> Sandbox {
        let sandbox = self.with_inputs();
        for (run, folder) in entries(&self.fixture("runs")).filter(|(_, path)| path.is_dir()) {
            copy_folder(&sandbox, &folder, &run);
        }
        sandbox
    }

    /// The same, but the verdicts name this build's commit, since they resume no other build's games.
    fn with_resumable_runs(self) -> Sandbox {
        let sandbox = self.with_stored_runs();
        let version = sandbox.ok("--version");
        let commit =
            version.split_once("commit ").map(|(_, rest)| rest.trim_end_matches([')', '\n']));
        for path in ["gate", "short-gate", "guard", "audit", "diff"]
            .map(|run| format!("{run}/manifest.json"))
        {
            if sandbox.path(&path).exists() {
                sandbox.edit_json(&path, |manifest| manifest["harness"]["commit"] = commit.into());
            }
        }
        sandbox
    }

    /// Takes the documented step by which a config of the release keeps its games in a new run.
    fn state_revision(self, sandbox: &Sandbox) {
        for (name, _) in
            entries(&self.fixture("inputs")).filter(|(name, _)| name.ends_with(".toml"))
        {
            let mut config = String::new();
            for line in sandbox.read(&name).split_inclusive('\n') {
                let has_engines = line.starts_with("engine = ") || line.starts_with("    {");
                for table in line.split_inclusive('{') {
                    let is_builtin = table.contains('}') && !table.contains("kind = ");
                    if has_engines && is_builtin {
                        config += &format!(" engine_revision = {},", self.revision);
                    }
                    config += table;
                }
            }
            sandbox.write(&name, config);
        }
    }
}

/// The text of a fixture, as if the release had written it in the folder of `sandbox`.
fn read_fixture(sandbox: &Sandbox, path: &Path) -> String {
    let folder = sandbox.path("").canonicalize().unwrap();
    fs::read_to_string(path).unwrap().replace("/FOLDER", folder.to_str().unwrap())
}

fn entries(folder: &Path) -> impl Iterator<Item = (String, PathBuf)> + use<> {
    fs::read_dir(folder).unwrap().map(|entry| {
        let entry = entry.unwrap();
        (entry.file_name().into_string().unwrap(), entry.path())
    })
}

fn copy_folder(sandbox: &Sandbox, folder: &Path, to: &str) {
    fs::create_dir(sandbox.path(to)).unwrap();
    for (name, path) in entries(folder) {
        if path.is_dir() {
            copy_folder(sandbox, &path, &format!("{to}/{name}"));
        } else {
            sandbox.write(&format!("{to}/{name}"), read_fixture(sandbox, &path));
        }
    }
}
