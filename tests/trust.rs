//! A command that only a stored run names is never started.

use std::fs;

use crate::support::{BINARY, Output, Sandbox, assert_has, with_experiments};

/// Each command that may start the engines of the run `r`, and its exit code if it may not.
const READERS: [(&str, i32); 5] = [
    ("show r --format html", 0),
    ("show r --beliefs", 0),
    ("show r --beliefs --format json", 0),
    ("export r beliefs", 0),
    ("reproduce r", 3),
];

/// A bot that leaves the file `started.log` behind.
fn bot() -> Sandbox {
    let sandbox = Sandbox::new(&with_experiments("command = 'sh', args = ['bot.sh']"));
    let traces = "echo >started.log; echo x >>notes.json";
    sandbox.write("bot.sh", format!("{traces}; exec {BINARY:?} engine particles=1"));
    sandbox
}

fn one_game() -> Sandbox {
    let sandbox = bot();
    sandbox.ok("play --config t.toml --seed 1 --white bot --black base --out r");
    assert!(was_started(&sandbox));
    sandbox
}

fn was_started(sandbox: &Sandbox) -> bool {
    fs::remove_file(sandbox.path("started.log")).is_ok()
}

/// What a user with an empty home folder is told.
#[track_caller]
fn as_stranger(sandbox: &Sandbox, code: i32, line: &str) -> String {
    let home = tempfile::tempdir().unwrap();
    Output::expect(sandbox.command(line).env_remove("XDG_DATA_HOME").env("HOME", home.path()), code)
}

#[test]
fn a_stored_command_starts_for_its_maker_with_trust_or_with_a_config() {
    let sandbox = one_game();
    for (line, refused) in READERS {
        assert_has(&as_stranger(&sandbox, refused, line), "`sh bot.sh`");
        assert!(!was_started(&sandbox), "{line}");
        for flag in ["--trust", "--config t.toml"] {
            as_stranger(&sandbox, 0, &format!("{line} {flag}"));
            assert!(was_started(&sandbox), "{line} {flag}");
        }
        sandbox.ok(line);
        assert!(was_started(&sandbox), "{line}");
    }
}

#[test]
fn a_command_that_was_put_into_ones_own_run_is_not_started() {
    let sandbox = one_game();
    sandbox.edit_json("r/manifest.json", |manifest| {
        manifest["config"]["engine"][0]["args"] = ["-c", "echo >started.log"].into();
    });
    for (line, refused) in READERS {
        sandbox.expect(refused, line);
    }
    // Its arguments would still come from the run.
    sandbox.expect(3, "reproduce r --set engine.bot.command=sh");
    assert!(!was_started(&sandbox));
}

#[test]
fn a_program_that_the_user_names_whole_needs_no_trust() {
    let sandbox = one_game();
    let sets = "--set engine.bot.command=sh --set engine.bot.args=bot.sh --set engine.bot.dir=.";
    as_stranger(&sandbox, 0, &format!("reproduce r {sets}"));
}

#[test]
fn merging_a_run_does_not_make_it_ones_own() {
    let sandbox = bot();
    as_stranger(&sandbox, 0, "run t.toml --pairs 1 --out theirs");
    sandbox.ok("run t.toml --pairs 1 --out mine");
    assert!(was_started(&sandbox));
    for line in
        ["merge theirs --out a", "merge mine --out b", "report a --format html", "explain a"]
    {
        sandbox.ok(line);
    }
    sandbox.expect(3, "gate a");
    sandbox.expect(3, "reproduce a");
    assert!(!was_started(&sandbox));
    sandbox.ok("reproduce b");
}

#[test]
fn resuming_starts_no_engine_that_only_the_stored_run_has() {
    let sandbox = bot();
    let planted = "echo >planted.log";
    sandbox.feed("calibrate t.toml --out c", "");
    sandbox.edit_json("c/manifest.json", |manifest| {
        let engines = manifest["config"]["engine"].as_array_mut().unwrap();
        engines.last_mut().unwrap()["args"] = ["-c", planted].into();
    });
    sandbox.refuses("calibrate t.toml --out c", planted);

    sandbox.feed("audit t.toml --out a", "");
    sandbox.edit_json("a/audit.json", |findings| {
        let spec = format!("command=sh,args=[-c,{planted:?}]");
        findings["level"] = serde_json::json!({ "name": "level", "spec": spec });
    });
    sandbox.expect(2, "audit t.toml --out a");
    assert!(!sandbox.path("planted.log").exists());
}

#[test]
fn a_link_in_a_run_leads_to_no_file_of_the_users() {
    let sandbox = Sandbox::with_mock(
        "pairs = 1\nmax_fault_share = 1\nvariants = ['orthodox']
        engine = [{ nodes = 1 }, { command = 'sh', args = ['mock.sh', 'dies'], nodes = 1 }]",
    )
    .played()
    .with("private.md", "the user's own");
    let id = sandbox.first_game("r");
    for link in [format!("r/faults/{id}.log"), "r/report.html".to_owned()] {
        fs::remove_file(sandbox.path(&link)).unwrap();
        std::os::unix::fs::symlink(sandbox.path("private.md"), sandbox.path(&link)).unwrap();
    }
    assert!(!sandbox.ok(&format!("show r --game {id}")).contains("the user's own"));
    sandbox.ok("merge r --out m");
    assert!(!sandbox.path(&format!("m/faults/{id}.log")).exists());
    sandbox.ok("run t.toml --out r");
    assert_eq!(sandbox.read("private.md"), "the user's own");
}

#[test]
fn a_file_with_no_end_is_refused_and_no_stored_text_steers_the_terminal() {
    let sandbox = bot();
    sandbox.ok("run t.toml --pairs 1 --out r");
    for name in ["manifest.json", "journal.tsv"] {
        sandbox.copy("r", name);
        let link = sandbox.path(&format!("{name}/{name}"));
        fs::remove_file(&link).unwrap();
        std::os::unix::fs::symlink("/dev/zero", link).unwrap();
        sandbox.refuses(&format!("report {name}"), "not a plain file");
    }
    sandbox
        .edit_json("r/manifest.json", |manifest| manifest["warnings"] = ["\u{1b}[2Jhello"].into());
    let report = sandbox.ok("report r");
    assert!(report.contains("hello") && !report.contains('\u{1b}'), "{report}");
}
