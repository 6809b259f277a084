//! The order of the crate's layers, as docs/architecture.md has it.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

/// From the bottom.
const LAYERS: [&str; 8] =
    ["error", "game", "config", "store", "analysis", "runner", "experiments", "tools"];

struct SourceFile {
    /// Below `src`.
    path: PathBuf,
    layer: usize,
    /// Without its comments.
    code: String,
}

fn source_root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("src")
}

fn code_of(path: &Path) -> String {
    let text = fs::read_to_string(path).unwrap();
    let lines = text.lines().filter(|line| !line.trim_start().starts_with("//"));
    lines.collect::<Vec<_>>().join("\n")
}

fn source_files() -> Vec<SourceFile> {
    let mut files = Vec::new();
    for (layer, name) in LAYERS.iter().enumerate() {
        let mut pending = vec![source_root().join(name)];
        while let Some(path) = pending.pop() {
            if path.is_dir() {
                pending.extend(fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
            } else {
                let code = code_of(&path);
                let path = path.strip_prefix(source_root()).unwrap().to_owned();
                files.push(SourceFile { path, layer, code });
            }
        }
    }
    files
}

/// The identifier after each `marker` in `code`. It is empty where something else follows.
fn words_after<'a>(code: &'a str, marker: &'a str) -> impl Iterator<Item = &'a str> {
    code.split(marker).skip(1).map(|rest| {
        rest.split(|mark: char| !mark.is_alphanumeric() && mark != '_').next().unwrap_or_default()
    })
}

#[test]
fn the_root_holds_nothing_but_the_layers() {
    let entries = fs::read_dir(source_root()).unwrap();
    let mut found: Vec<_> = entries.map(|entry| entry.unwrap().file_name()).collect();
    let mut expected = [&LAYERS[..], &["compat.rs", "lib.rs"]].concat();
    found.sort();
    expected.sort_unstable();
    assert_eq!(found, expected);
}

#[test]
fn a_file_names_only_its_own_layer_and_lower_ones() {
    for SourceFile { path, layer, code } in source_files() {
        for name in words_after(&code, "crate::") {
            assert!(LAYERS[..=layer].contains(&name), "{path:?} uses `crate::{name}`");
        }
        // A path of `super`s must not lead to the root either.
        let depth = path.components().count() - usize::from(path.ends_with("mod.rs"));
        assert!(!code.contains(&"super::".repeat(depth)), "{path:?} reaches the root by `super`");
    }
}

/// A method that a higher layer gave to a lower type could be called from below with no `use`.
#[test]
fn a_type_has_its_methods_in_its_own_layer() {
    let files = source_files();
    let mut homes: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
    for file in &files {
        for name in words_after(&file.code, "struct ").chain(words_after(&file.code, "enum ")) {
            homes.entry(name).or_default().push(file.layer);
        }
    }
    for file in &files {
        for line in file.code.lines().filter(|line| line.starts_with("impl")) {
            let subject = line.rsplit_once("> ").filter(|_| line.starts_with("impl<"));
            let name = words_after(line, "impl ").next().or(subject.map(|(_, name)| name));
            if let Some(layers) = name.and_then(|name| homes.get(name))
                && !line.contains(" for ")
            {
                assert!(layers.contains(&file.layer), "{:?} has `{line}`", file.path);
            }
        }
    }
}

#[test]
fn no_layer_calls_a_promised_method_that_reaches_upwards() {
    let compat = code_of(&source_root().join("compat.rs"));
    let mut calls = Vec::new();
    for block in compat.split("\nimpl ").skip(1) {
        let owner = block.split(' ').next().unwrap();
        for method in words_after(block, "pub fn ") {
            calls.push(format!("{owner}::{method}("));
            calls.push(format!("{}.{method}(", owner.to_lowercase()));
            calls.push(format!("{}().{method}(", owner.to_lowercase()));
        }
    }
    assert!(calls.contains(&"run.tables(".to_owned()));
    for SourceFile { path, code, .. } in source_files() {
        for call in &calls {
            assert!(!code.contains(call), "{path:?} has `{call}`");
        }
    }
}
