//! Commands keep their flags, their exit codes and the keys of their JSON.

use std::collections::BTreeSet;

use serde_json::{Map, Value as Json};

use super::transcript::{self, is_corrected, without_revision};
use super::{RELEASES, Release, read_fixture};

/// Keys whose values are for people, or depend on the build or the clock. Only their types are held.
const FREE_VALUES: [&str; 11] = [
    "advice",
    "baseline_replay",
    "board",
    "note",
    "replay",
    "replays",
    "warnings",
    "config",
    "engine_revision",
    "mean_turn_ms",
    "worst_turn_ms",
];

/// Whether a variant's table has several pairings, each of fewer than five pairs.
fn has_few_rounds(table: &Map<String, Json>) -> bool {
    let pairings = table["pairings"].as_array().unwrap();
    pairings.len() > 1 && pairings.iter().all(|pairing| pairing["games"].as_u64().unwrap() < 10)
}

/// Checks that `now` has each key of `released`, with the same type and, unless free, value.
fn assert_keeps(release: Release, now: &Json, released: &Json, path: &str, is_free: bool) {
    match (now, released) {
        (Json::Object(now), Json::Object(released_table)) => {
            let (command, _) = path.split_once(": ").unwrap();
            for (key, released) in released_table {
                let path = format!("{path}.{key}");
                let now = now.get(key).unwrap_or_else(|| panic!("{path} is lost"));
                // White's advantage from a few rounds seldom held, and is no longer given.
                if key.starts_with("white_advantage")
                    && now.is_null()
                    && has_few_rounds(released_table)
                {
                    continue;
                }
                // A gate that has failed now plays on, and so finds more.
                let has_more_games =
                    key == "findings" && command.starts_with("gate gate.toml --out");
                let is_free = FREE_VALUES.contains(&key.as_str())
                    || is_corrected(release, command, key)
                    || has_more_games;
                assert_keeps(release, now, released, &path, is_free);
            }
        }
        (Json::Array(now), Json::Array(released)) => {
            assert!(is_free || now.len() == released.len(), "{path} has another length");
            // A calibration warned of close levels, where it now plays on until their order is shown.
            let may_be_empty = path.contains("calibration") && path.ends_with(".warnings");
            assert!(!now.is_empty() || released.is_empty() || may_be_empty, "{path} is empty");
            for (index, (now, released)) in now.iter().zip(released).enumerate() {
                assert_keeps(release, now, released, &format!("{path}[{index}]"), is_free);
            }
        }
        (Json::String(now), Json::String(released)) => {
            if !is_free {
                assert_eq!(without_revision(now), without_revision(released), "{path}");
            }
        }
        (Json::Number(now), Json::Number(released)) if is_free => {
            assert_eq!(now.is_f64(), released.is_f64(), "{path} is another kind of number");
        }
        _ => assert_eq!(now, released, "{path}"),
    }
}

#[test]
fn json_keeps_its_keys_types_and_figures() {
    for release in RELEASES {
        let sandbox = release.with_resumable_runs();
        release.state_revision(&sandbox);
        for recorded in transcript::read(release, &sandbox, "json.txt") {
            let recorded = recorded.stating_revision(release);
            let now = serde_json::from_str(&recorded.run(&sandbox)).unwrap();
            let released = serde_json::from_str(&recorded.stdout).unwrap();
            assert_keeps(release, &now, &released, &format!("{}: ", recorded.arguments), false);
        }
    }
}

#[test]
fn exports_merges_and_conversions_keep_their_output() {
    for release in RELEASES {
        let sandbox = release.with_stored_runs();
        release.state_revision(&sandbox);
        for recorded in transcript::read(release, &sandbox, "outputs.txt") {
            recorded.check(&sandbox);
        }
    }
}

#[test]
fn commands_keep_their_exit_codes() {
    for release in RELEASES {
        let sandbox = release.with_stored_runs();
        for recorded in transcript::read(release, &sandbox, "exit-codes.txt") {
            recorded.run(&sandbox);
        }
    }
}

#[test]
fn commands_keep_their_flags_and_values() {
    for release in RELEASES {
        let sandbox = release.with_inputs();
        let commands = read_fixture(&sandbox, &release.fixture("flags.txt"));
        assert_eq!(commands.lines().count(), release.commands);
        for line in commands.lines() {
            let (command, released) = line.split_once(' ').unwrap();
            let help = sandbox.ok(&format!("{command} -h"));
            let offered = flags_and_values(&help);
            for word in released.split(' ') {
                assert!(offered.contains(word), "`{command}` has lost {word}");
            }
        }
    }
}

/// The flags that `help` defines and the values that it lists, but none that it only mentions.
fn flags_and_values(help: &str) -> BTreeSet<String> {
    let mut offered = BTreeSet::new();
    for line in help.lines() {
        let flags = line.split_whitespace().take_while(|word| word.starts_with('-'));
        offered.extend(flags.map(|flag| flag.trim_end_matches(',').to_owned()));
    }
    let unwrapped = help.split_whitespace().collect::<Vec<_>>().join(" ");
    for list in unwrapped.split("[possible values: ").skip(1) {
        let (values, _) = list.split_once(']').unwrap();
        offered.extend(values.split(", ").map(str::to_owned));
    }
    offered
}
