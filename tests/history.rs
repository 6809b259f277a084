//! Commits in a run's record, folders and globs as inputs, and `history`.

use std::process::Command;

use serde_json::Value as Json;

use crate::support::{Desk, assert_has, quoted_binary};

const GATE: &str = r#"
sprt = { elo0 = -220, elo1 = -150 }
engine = [
    { name = "new", command = "sh", args = ["bot/run.sh"], inputs = ["bot"] },
    { name = "old", command = "sh", args = ["old/run.sh"], inputs = ["old/**/*.txt"] },
]
"#;

fn git(desk: &Desk, folder: &str, arguments: &str) -> String {
    let mut command = Command::new("git");
    command.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]);
    let output =
        command.args(arguments.split(' ')).current_dir(desk.path(folder)).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

fn commit(desk: &Desk, blunder_rate: f64) -> String {
    desk.write("bot/data/rate.txt", blunder_rate.to_string());
    git(desk, "bot", "add .");
    git(desk, "bot", &format!("commit --quiet --message rate={blunder_rate}"));
    git(desk, "bot", "rev-parse HEAD")
}

/// A bot whose strength is in a file that it loads by itself, and a second checkout of it.
fn repository() -> Desk {
    let desk = Desk::new(GATE);
    std::fs::create_dir_all(desk.path("bot/data")).unwrap();
    let rate = r#""$(cat "$(dirname "$0")/data/rate.txt")""#;
    let spec = format!("particles=1,engine_revision=1,blunder_rate={rate}");
    desk.write("bot/run.sh", format!("exec {} engine {spec}", quoted_binary()));
    git(&desk, "bot", "init --quiet");
    commit(&desk, 0.0);
    git(&desk, "bot", "worktree add --quiet --detach ../old");
    desk
}

#[test]
fn losses_that_each_pass_their_gate_add_up() {
    let desk = repository();
    let mut commits = vec![git(&desk, "bot", "rev-parse HEAD")];
    for step in 1..=6 {
        git(&desk, "old", &format!("checkout --quiet {}", commits[step - 1]));
        commits.push(commit(&desk, step as f64 / 10.0));
        // The folders' names are not in the order of the commits.
        desk.ok(&format!("gate t.toml --seed {step} --out runs/{}", 9 - step));
    }
    let found = desk.json("history runs");
    let versions = found["engines"][0]["versions"].as_array().unwrap();
    assert_eq!(
        versions.iter().map(|row| row["commit"].as_str().unwrap()).collect::<Vec<_>>(),
        commits
    );
    assert_eq!(versions[6]["subject"], "rate=0.6");
    assert_eq!(found["losses_added_up"], true, "{found}");
    assert_has(&desk.ok("history runs runs/3"), "Small losses have added up");
    assert_has(&desk.ok("history runs --format html"), "with 95% intervals");
    assert_eq!(desk.json("history runs/8")["losses_added_up"], false);
    assert_has(&desk.expect(2, "history bot").stderr, "no gate or guard");
}

/// The engines of the workflows: each is a build in an ignored folder of its own checkout.
const BUILDS: &str = r#"
sprt = { elo0 = -250, elo1 = -130 }
engine = [
    { name = "new", command = "sh", args = ["bot/target/engine"] },
    { name = "old", command = "sh", args = ["old/target/engine"] },
]
"#;

/// Builds the bot in `checkout`. Builds of one source differ if their `stamp` does.
fn build(desk: &Desk, checkout: &str, stamp: &str) {
    std::fs::create_dir_all(desk.path(&format!("{checkout}/target"))).unwrap();
    let rate = desk.read(&format!("{checkout}/data/rate.txt"));
    let engine = format!("{} engine particles=1,blunder_rate={rate}", quoted_binary());
    desk.write(&format!("{checkout}/target/engine"), format!("exec {engine} # {stamp}"));
}

fn compiled_repository() -> Desk {
    let desk = repository();
    desk.write("t.toml", BUILDS);
    desk.write("bot/.git/info/exclude", "target");
    build(&desk, "old", "");
    desk
}

/// A few pairs of a gate, whatever comes of them.
fn play(desk: &Desk, seed: usize) {
    let output = desk.feed(&format!("gate t.toml --pairs 3 --seed {seed} --out runs/{seed}"), "");
    assert!(matches!(output.code, Some(0 | 1 | 3)), "{}", output.stderr);
}

/// The versions of the one lineage in `runs`.
fn versions(desk: &Desk) -> Vec<Json> {
    let found = desk.json("history runs");
    assert_eq!(found["engines"].as_array().unwrap().len(), 1, "{found}");
    found["engines"][0]["versions"].as_array().unwrap().clone()
}

fn assert_in_every_format(desk: &Desk, expected: &str) {
    for format in ["table", "markdown", "json", "html"] {
        assert_has(&desk.ok(&format!("history runs --format {format}")), expected);
    }
}

#[test]
fn uncommitted_edits_of_a_compiled_engine_are_versions_of_their_own() {
    // The edits are in the work tree, or else were taken back after the build.
    for is_taken_back in [false, true] {
        let desk = compiled_repository();
        for (seed, rate) in [(1, "0.1"), (2, "0.2")] {
            desk.write("bot/data/rate.txt", rate);
            build(&desk, "bot", "");
            if is_taken_back {
                git(&desk, "bot", "checkout --quiet .");
            }
            play(&desk, seed);
        }
        let manifest: Json = serde_json::from_str(&desk.read("runs/1/manifest.json")).unwrap();
        assert_eq!(manifest["programs"]["new"]["commit"]["dirty"], !is_taken_back);
        let found = versions(&desk);
        assert_eq!(found.iter().map(|row| &row["games"]).collect::<Vec<_>>(), [0, 6, 6]);
        assert_ne!(found[1]["version"], found[2]["version"]);
    }
}

#[test]
fn a_merge_that_was_gated_is_the_commit_that_landed() {
    // What lands has the merge's tree and another build, or else its build and another tree.
    for has_same_tree in [true, false] {
        let desk = compiled_repository();
        let mut landed = vec![git(&desk, "bot", "rev-parse HEAD")];
        for step in 1..=3 {
            git(&desk, "old", &format!("checkout --quiet {}", landed[step - 1]));
            let merge = commit(&desk, step as f64 / 10.0);
            for checkout in ["old", "bot"] {
                build(&desk, checkout, if has_same_tree { checkout } else { "" });
            }
            play(&desk, step);
            if !has_same_tree {
                desk.write("bot/README", step.to_string());
            }
            git(&desk, "bot", "add .");
            git(&desk, "bot", "commit --quiet --amend --message landed");
            landed.push(if step < 3 { git(&desk, "bot", "rev-parse HEAD") } else { merge });
        }
        let commits: Vec<Json> = versions(&desk).iter().map(|row| row["commit"].clone()).collect();
        assert_eq!(commits, landed);
    }
}

#[test]
fn a_launcher_that_never_changes_does_not_join_its_commits() {
    let desk = compiled_repository();
    std::fs::create_dir(desk.path("bot/scripts")).unwrap();
    desk.write("bot/scripts/start", "exec sh bot/run.sh");
    desk.write("t.toml", BUILDS.replace("bot/target/engine", "bot/scripts/start"));
    for step in 1..=2 {
        commit(&desk, step as f64 / 10.0);
        play(&desk, step);
    }
    assert_eq!(versions(&desk).len(), 3);
}

#[test]
fn a_folder_that_git_refuses_is_named() {
    let desk = compiled_repository();
    build(&desk, "bot", "new");
    let mut gate = desk.command("gate t.toml --pairs 2 --out runs/1");
    let output = gate.env("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1").output().unwrap();
    assert_has(&String::from_utf8_lossy(&output.stderr), "git refuses the folder of \"new\"");
    assert_in_every_format(&desk, "does not record its commit: detected dubious ownership");
}

const BUILT_IN: &str = "sprt = { elo0 = -200, elo1 = 0 }
engine = [{ name = 'new', particles = 4 }, { name = 'old', particles = 4 }]";

#[test]
fn a_failed_candidate_is_weaker_than_its_baseline() {
    let desk = Desk::new(BUILT_IN);
    for rate in ["0.8", "0.9"] {
        desk.expect(
            1,
            &format!("gate t.toml --set engine.new.blunder_rate={rate} --out runs/{rate}"),
        );
    }
    let found = versions(&desk);
    assert_eq!([&found[1]["weaker_than"], &found[2]["weaker_than"]], ["old"; 2]);
    assert_in_every_format(&desk, "is weaker than old");
}

#[test]
fn identical_pairs_leave_a_history_no_surer_than_their_gate() {
    let desk = Desk::new(BUILT_IN);
    let gate = desk.json("gate t.toml --out runs/1");
    let lead = &versions(&desk)[1];
    for key in ["elo", "elo_low", "elo_high"] {
        let [gate, history] = [&gate, lead].map(|json| json[key].as_f64().unwrap());
        assert!((gate - history).abs() < 0.01, "{key}: {gate} and {history}");
    }
}

#[test]
fn a_damaged_line_is_a_warning_in_every_format() {
    let desk = Desk::new(BUILT_IN);
    desk.ok("gate t.toml --out runs/1");
    let journal = desk.read("runs/1/journal.tsv");
    let line = journal.lines().nth(6).unwrap();
    desk.write("runs/1/journal.tsv", journal.replacen(line, "damaged", 1));
    assert_in_every_format(&desk, "lines of the journal are damaged: 1");
}

#[test]
fn any_file_of_a_folder_or_a_glob_counts_and_by_products_do_not() {
    let desk = repository();
    desk.write("bot/data/rate.txt", "0.01");
    desk.ok("run t.toml --pairs 1 --out run");
    let manifest: Json = serde_json::from_str(&desk.read("run/manifest.json")).unwrap();
    assert_eq!(
        ["new", "old"].map(|name| &manifest["programs"][name]["commit"]["dirty"]),
        [true, false]
    );

    std::fs::create_dir(desk.path("bot/__pycache__")).unwrap();
    for harmless in ["bot/__pycache__/bot.pyc", "bot/.log", "old/data/notes.md"] {
        desk.write(harmless, "x");
    }
    desk.ok("run t.toml --pairs 2 --out run");
    for (file, engine) in [("bot/data/more", "new"), ("old/data/more.txt", "old")] {
        desk.write(file, "x");
        let refusal = desk.expect(2, "run t.toml --pairs 3 --out run").stderr;
        assert_has(
            &refusal,
            &format!("{engine:?} is not the one that played: a file of the input"),
        );
        std::fs::remove_file(desk.path(file)).unwrap();
    }
    let nothing = desk.expect(2, "run t.toml --out other --set engine.old.inputs=old/*.py");
    assert_has(&nothing.stderr, "it has no files");
}
