//! A command that only a stored run names is never started.

use std::fs;

use serde_json::Value as Json;

use crate::support::{BINARY, Desk, Output, assert_has, with_experiments};

/// Each command that may start the engines of the run `r`, and its exit code if it may not.
const READERS: [(&str, i32); 5] = [
    ("show r --format html", 0),
    ("show r --beliefs", 0),
    ("show r --beliefs --format json", 0),
    ("export r beliefs", 0),
    ("reproduce r", 3),
];

/// A bot that leaves the file `started.log` behind.
fn bot() -> Desk {
    let desk = Desk::new(&with_experiments("command = 'sh', args = ['bot.sh']"));
    desk.write(
        "bot.sh",
        format!("echo >started.log; echo x >>notes.json; exec {BINARY:?} engine particles=1"),
    );
    desk
}

fn one_game() -> Desk {
    let desk = bot();
    desk.ok("play --config t.toml --seed 1 --white bot --black base --out r");
    assert!(was_started(&desk));
    desk
}

fn was_started(desk: &Desk) -> bool {
    fs::remove_file(desk.path("started.log")).is_ok()
}

/// What a user with an empty home folder is told.
#[track_caller]
fn as_stranger(desk: &Desk, code: i32, line: &str) -> String {
    let home = tempfile::tempdir().unwrap();
    Output::expect(desk.command(line).env_remove("XDG_DATA_HOME").env("HOME", home.path()), code)
}

fn edit_json(desk: &Desk, path: &str, edit: impl FnOnce(&mut Json)) {
    let mut json = serde_json::from_str(&desk.read(path)).unwrap();
    edit(&mut json);
    desk.write(path, json.to_string());
}

#[test]
fn a_stored_command_starts_for_its_maker_with_trust_or_with_a_config() {
    let desk = one_game();
    for (line, refused) in READERS {
        assert_has(&as_stranger(&desk, refused, line), "`sh bot.sh`");
        assert!(!was_started(&desk), "{line}");
        for flag in ["--trust", "--config t.toml"] {
            as_stranger(&desk, 0, &format!("{line} {flag}"));
            assert!(was_started(&desk), "{line} {flag}");
        }
        desk.ok(line);
        assert!(was_started(&desk), "{line}");
    }
}

#[test]
fn a_command_that_was_put_into_ones_own_run_is_not_started() {
    let desk = one_game();
    edit_json(&desk, "r/manifest.json", |manifest| {
        manifest["config"]["engine"][0]["args"] = ["-c", "echo >started.log"].into();
    });
    for (line, refused) in READERS {
        desk.expect(refused, line);
    }
    // Its arguments would still come from the run.
    desk.expect(3, "reproduce r --set engine.bot.command=sh");
    assert!(!was_started(&desk));
}

#[test]
fn a_program_that_the_user_names_whole_needs_no_trust() {
    let desk = one_game();
    let sets = "--set engine.bot.command=sh --set engine.bot.args=bot.sh --set engine.bot.dir=.";
    as_stranger(&desk, 0, &format!("reproduce r {sets}"));
}

#[test]
fn merging_a_run_does_not_make_it_ones_own() {
    let desk = bot();
    as_stranger(&desk, 0, "run t.toml --pairs 1 --out theirs");
    desk.ok("run t.toml --pairs 1 --out mine");
    assert!(was_started(&desk));
    for line in
        ["merge theirs --out a", "merge mine --out b", "report a --format html", "explain a"]
    {
        desk.ok(line);
    }
    desk.expect(3, "gate a");
    desk.expect(3, "reproduce a");
    assert!(!was_started(&desk));
    desk.ok("reproduce b");
}

#[test]
fn resuming_starts_no_engine_that_only_the_stored_run_has() {
    let desk = bot();
    let planted = "echo >planted.log";
    desk.feed("calibrate t.toml --out c", "");
    edit_json(&desk, "c/manifest.json", |manifest| {
        let engines = manifest["config"]["engine"].as_array_mut().unwrap();
        engines.last_mut().unwrap()["args"] = ["-c", planted].into();
    });
    assert_has(&desk.expect(2, "calibrate t.toml --out c").stderr, planted);

    desk.feed("audit t.toml --out a", "");
    edit_json(&desk, "a/audit.json", |findings| {
        let spec = format!("command=sh,args=[-c,{planted:?}]");
        findings["level"] = serde_json::json!({ "name": "level", "spec": spec });
    });
    desk.expect(2, "audit t.toml --out a");
    assert!(!desk.path("planted.log").exists());
}

#[test]
fn a_link_in_a_run_leads_to_no_file_of_the_users() {
    let desk = Desk::new(
        "pairs = 1\nmax_fault_share = 1\nvariants = ['orthodox']
        engine = [{ nodes = 1 }, { command = 'sh', args = ['mock.sh', 'dies'], nodes = 1 }]",
    );
    desk.write("mock.sh", include_str!("mock_engine.sh"));
    desk.ok("run t.toml --out r");
    desk.write("private.md", "the user's own");
    let id = &desk.rows("export r games")[0]["game"];
    for link in [format!("r/faults/{id}.log"), "r/report.html".to_owned()] {
        fs::remove_file(desk.path(&link)).unwrap();
        std::os::unix::fs::symlink(desk.path("private.md"), desk.path(&link)).unwrap();
    }
    assert!(!desk.ok(&format!("show r --game {id}")).contains("the user's own"));
    desk.ok("merge r --out m");
    assert!(!desk.path(&format!("m/faults/{id}.log")).exists());
    desk.ok("run t.toml --out r");
    assert_eq!(desk.read("private.md"), "the user's own");
}

#[test]
fn a_file_with_no_end_is_refused_and_no_stored_text_steers_the_terminal() {
    let desk = bot();
    desk.ok("run t.toml --pairs 1 --out r");
    for name in ["manifest.json", "journal.tsv"] {
        desk.copy("r", name);
        let link = desk.path(&format!("{name}/{name}"));
        fs::remove_file(&link).unwrap();
        std::os::unix::fs::symlink("/dev/zero", link).unwrap();
        assert_has(&desk.expect(2, &format!("report {name}")).stderr, "not a plain file");
    }
    edit_json(&desk, "r/manifest.json", |manifest| {
        manifest["warnings"] = ["\u{1b}[2Jhello"].into()
    });
    let report = desk.ok("report r");
    assert!(report.contains("hello") && !report.contains('\u{1b}'), "{report}");
}
