//! What release 0.1.0 stored and printed, which every later build must honour.
//!
//! `scripts/pin-release.sh` recorded the fixtures with the released binary. If a test here fails, a
//! promise is broken: mend the code, and leave the fixtures as they are.

mod interface;
mod runs;
mod transcript;

use std::fs;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use serde_json::Value as Json;

use crate::support::{BINARY, Desk, repository};

fn fixture(name: &str) -> PathBuf {
    repository().join("tests/fixtures/release-0.1.0").join(name)
}

/// The text of a fixture, as if the release had written it in the folder of `desk`.
fn read_fixture(desk: &Desk, path: &Path) -> String {
    let folder = desk.path("").canonicalize().unwrap();
    fs::read_to_string(path).unwrap().replace("/FOLDER", folder.to_str().unwrap())
}

fn entries(folder: &Path) -> impl Iterator<Item = (String, PathBuf)> {
    fs::read_dir(folder).unwrap().map(|entry| {
        let entry = entry.unwrap();
        (entry.file_name().into_string().unwrap(), entry.path())
    })
}

/// A folder with the configs, the book and the external engine that the release was given.
fn with_inputs() -> Desk {
    let desk = Desk::new("");
    for (name, path) in entries(&fixture("inputs")) {
        if name == "engine.sh" {
            // A copy could not be run while a child of another test still holds it open to write.
            symlink(path, desk.path(&name)).unwrap();
        } else {
            fs::copy(path, desk.path(&name)).unwrap();
        }
    }
    symlink(BINARY, desk.path("kriegbench")).unwrap();
    desk
}

/// Takes the documented step by which a config of the release keeps its games in a new run.
fn state_revision_1(desk: &Desk) {
    for (name, _) in entries(&fixture("inputs")).filter(|(name, _)| name.ends_with(".toml")) {
        let mut config = String::new();
        for line in desk.read(&name).split_inclusive('\n') {
            let has_engines = line.starts_with("engine = ") || line.starts_with("    {");
            for table in line.split_inclusive('{') {
                let is_builtin = table.contains('}') && !table.contains("kind = ");
                if has_engines && is_builtin {
                    config += " engine_revision = 1,";
                }
                config += table;
            }
        }
        desk.write(&name, config);
    }
}

/// A folder with the inputs, and a copy of each run that the release stored.
fn with_stored_runs() -> Desk {
    let desk = with_inputs();
    for (run, folder) in entries(&fixture("runs")) {
        if folder.is_dir() {
            fs::create_dir(desk.path(&run)).unwrap();
            for (name, path) in entries(&folder) {
                desk.write(&format!("{run}/{name}"), read_fixture(&desk, &path));
            }
        }
    }
    desk
}

/// The same, but the gates name this build's commit, since a gate resumes no other build's games.
fn with_resumable_runs() -> Desk {
    let desk = with_stored_runs();
    let version = desk.ok("--version");
    let commit = version.split_once("commit ").map(|(_, rest)| rest.trim_end_matches([')', '\n']));
    for path in ["gate/manifest.json", "short-gate/manifest.json"] {
        let mut manifest: Json = serde_json::from_str(&desk.read(path)).unwrap();
        manifest["harness"]["commit"] = commit.into();
        desk.write(path, manifest.to_string());
    }
    desk
}
