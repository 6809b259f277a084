//! Journals. Each line gets a valid checksum, so that the bytes reach the parsers behind it.
#![no_main]

use std::fs;
use std::sync::LazyLock;

use kriegbench_notation::Notation;
use kriegbench_tournament::Run;
use tempfile::TempDir;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| {
    let folder = tempfile::tempdir().unwrap();
    let manifest =
        include_bytes!("../../tests/fixtures/release-0.1.0/runs/kriegspiel/manifest.json");
    fs::write(folder.path().join("manifest.json"), manifest).unwrap();
    folder
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let with_checksum = |line: &[u8]| match line.get(9..).and_then(|rest| rest.strip_suffix(b"\n"))
    {
        Some(rest) => [format!("{:08x}\t", crc32fast::hash(rest)).as_bytes(), rest, b"\n"].concat(),
        None => line.to_vec(),
    };
    let journal: Vec<u8> =
        bytes.split_inclusive(|&byte| byte == b'\n').flat_map(with_checksum).collect();
    fs::write(FOLDER.path().join("journal.tsv"), journal).unwrap();
    let run = Run::open(FOLDER.path()).unwrap();
    let _ = (run.tables(), run.missing());
    for game in run.games().flatten() {
        let _ = (game.record.moves().count(), game.record.plies(), run.steps(&game, Notation::San));
    }
});
