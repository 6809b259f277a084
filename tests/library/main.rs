//! A program written against the library crates of release 0.1.0, with the names that they had.
//!
//! It must compile and pass as it stands. Where an item has a new name, the old one stays here.

#![allow(deprecated)]

mod board;
mod engine;
mod external;
mod notation;
mod referee;
mod report;
mod stats;
mod tournament;

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use kriegbench_tournament::Run;

const BINARY: &str = env!("CARGO_BIN_EXE_kriegbench");
const MATE_IN_ONE: &str = "6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1";

/// A new flag for each call, since a follower or a gate that ends a run may set it.
fn stop_flag() -> AtomicBool {
    AtomicBool::new(false)
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/fixtures/release-0.1.0").join(name)
}

fn stored_run(name: &str) -> Run {
    Run::open(&fixture("runs").join(name)).unwrap()
}

/// What the released binary printed for `kriegbench export RUN WHAT`.
fn released_export(run: &str, what: &str) -> String {
    let transcript = fs::read_to_string(fixture(&format!("runs/{run}.txt"))).unwrap();
    let (_, rest) = transcript.split_once(&format!("$ export {run} {what}\n")).unwrap();
    let (output, _) = rest.split_once("[exit 0]").unwrap();
    output.to_owned()
}
