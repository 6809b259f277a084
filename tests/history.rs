//! Commits in a run's record, folders and globs as inputs, and `history`.

use std::process::Command;
use std::time::{Duration, UNIX_EPOCH};

use crate::json::Json;
use crate::support::{Sandbox, assert_has, assert_near, quoted_binary};

const GATE: &str = r#"
sprt = { elo0 = -220, elo1 = -150 }
engine = [
    { name = "new", command = "sh", args = ["bot/run.sh"], inputs = ["bot"] },
    { name = "old", command = "sh", args = ["old/run.sh"], inputs = ["old/**/*.txt"] },
]
"#;

fn git(sandbox: &Sandbox, folder: &str, arguments: &str) -> String {
    let mut command = Command::new("git");
    command.args(["-c", "user.name=test", "-c", "user.email=test@example.com"]);
    let output =
        command.args(arguments.split(' ')).current_dir(sandbox.path(folder)).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap().trim().to_owned()
}

fn commit(sandbox: &Sandbox, blunder_rate: f64) -> String {
    sandbox.write("bot/data/rate.txt", blunder_rate.to_string());
    git(sandbox, "bot", "add .");
    git(sandbox, "bot", &format!("commit --quiet --message rate={blunder_rate}"));
    git(sandbox, "bot", "rev-parse HEAD")
}

/// A bot whose strength is in a file that it loads by itself, and a second checkout of it.
fn repository() -> Sandbox {
    let sandbox = Sandbox::new(GATE);
    let rate = r#""$(cat "$(dirname "$0")/data/rate.txt")""#;
    let spec = format!("particles=1,engine_revision=1,blunder_rate={rate}");
    sandbox.write("bot/run.sh", format!("exec {} engine {spec}", quoted_binary()));
    git(&sandbox, "bot", "init --quiet");
    commit(&sandbox, 0.0);
    git(&sandbox, "bot", "worktree add --quiet --detach ../old");
    sandbox
}

#[test]
fn a_replay_that_differs_says_which_commit_to_check_out() {
    let sandbox = repository();
    let played = git(&sandbox, "bot", "rev-parse --short=12 HEAD");
    sandbox.ok("run t.toml --pairs 1 --out r");
    let line = sandbox.replay("r", &sandbox.first_game("r"));
    assert_has(&line, &format!("--white-commit {played} --black-commit {played}"));
    sandbox.paste(&line);

    commit(&sandbox, 0.9);
    let said = sandbox.expect(1, &line).stderr;
    assert_has(
        &said,
        &format!("White's engine played from commit {played}. Check that commit out"),
    );
    crate::support::assert_unsaid(&said, "Black's engine");
    let advice = format!("the engine \"new\" played from commit {played}");
    sandbox.prints(3, "reproduce r", &advice);
    sandbox.prints(1, "reproduce r --config t.toml", " differs: at ply ");
    git(&sandbox, "bot", &format!("checkout --quiet {played}"));
    sandbox.paste(&line);

    sandbox.write("bot/flawed.sh", include_str!("rare_flaw.sh"));
    let check = "check-engine --rules standard -- sh bot/flawed.sh nonsense";
    sandbox.prints(1, check, &format!("-commit {played} "));

    sandbox.write("bot/data/rate.txt", "0.5");
    sandbox.prints(
        0,
        "play --seed 1 --config t.toml --white new --black random",
        &format!("{played}-dirty"),
    );
}

#[test]
fn losses_that_each_pass_their_gate_add_up() {
    let sandbox = repository();
    let mut commits = vec![git(&sandbox, "bot", "rev-parse HEAD")];
    for step in 1..=6 {
        git(&sandbox, "old", &format!("checkout --quiet {}", commits[step - 1]));
        commits.push(commit(&sandbox, step as f64 / 10.0));
        // The folders' names are not in the order of the commits.
        sandbox.ok(&format!("gate t.toml --seed {step} --out runs/{}", 9 - step));
    }
    let found = sandbox.json("history runs");
    let versions = &found["engines"][0]["versions"];
    assert_eq!(versions.column("commit"), commits);
    assert_eq!(versions[6]["subject"], "rate=0.6");
    assert_eq!(found["losses_added_up"], true, "{found}");
    sandbox.prints(0, "history runs runs/3", "Small losses have added up");
    sandbox.prints(0, "history runs --format html", "with 95% intervals");
    assert_eq!(sandbox.json("history runs/8")["losses_added_up"], false);
    sandbox.refuses("history bot", "no gate or guard");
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
fn build(sandbox: &Sandbox, checkout: &str, stamp: &str) {
    let rate = sandbox.read(&format!("{checkout}/data/rate.txt"));
    let engine = format!("{} engine particles=1,blunder_rate={rate}", quoted_binary());
    sandbox.write(&format!("{checkout}/target/engine"), format!("exec {engine} # {stamp}"));
}

fn compiled_repository() -> Sandbox {
    let sandbox = repository();
    sandbox.write("t.toml", BUILDS);
    sandbox.write("bot/.git/info/exclude", "target");
    build(&sandbox, "old", "");
    sandbox
}

/// A few pairs of a gate, whatever comes of them.
fn play(sandbox: &Sandbox, seed: usize) {
    let output =
        sandbox.feed(&format!("gate t.toml --pairs 3 --seed {seed} --out runs/{seed}"), "");
    assert!(matches!(output.code, Some(0 | 1 | 3)), "{}", output.stderr);
}

/// The versions of the one lineage in `runs`.
fn versions(sandbox: &Sandbox) -> Json {
    let found = sandbox.json("history runs");
    assert_eq!(found["engines"].items().len(), 1, "{found}");
    found["engines"][0]["versions"].clone()
}

fn assert_in_every_format(sandbox: &Sandbox, expected: &str) {
    for format in ["table", "markdown", "json", "html"] {
        sandbox.prints(0, &format!("history runs --format {format}"), expected);
    }
}

#[test]
fn uncommitted_edits_of_a_compiled_engine_are_versions_of_their_own() {
    // The edits are in the work tree, or else were taken back after the build.
    for is_taken_back in [false, true] {
        let sandbox = compiled_repository();
        for (seed, rate) in [(1, "0.1"), (2, "0.2")] {
            sandbox.write("bot/data/rate.txt", rate);
            build(&sandbox, "bot", "");
            if is_taken_back {
                git(&sandbox, "bot", "checkout --quiet .");
            }
            play(&sandbox, seed);
        }
        let manifest = Json::parse(&sandbox.read("runs/1/manifest.json"));
        assert_eq!(manifest["programs"]["new"]["commit"]["dirty"], !is_taken_back);
        let found = versions(&sandbox);
        assert_eq!(Vec::from_iter(found.items().iter().map(|row| row["games"].count())), [0, 6, 6]);
        assert_ne!(found[1]["version"], found[2]["version"]);
    }
}

#[test]
fn a_merge_that_was_gated_is_the_commit_that_landed() {
    // What lands has the merge's tree and another build, or else its build and another tree.
    for has_same_tree in [true, false] {
        let sandbox = compiled_repository();
        let mut landed = vec![git(&sandbox, "bot", "rev-parse HEAD")];
        for step in 1..=3 {
            git(&sandbox, "old", &format!("checkout --quiet {}", landed[step - 1]));
            let merge = commit(&sandbox, step as f64 / 10.0);
            for checkout in ["old", "bot"] {
                build(&sandbox, checkout, if has_same_tree { checkout } else { "" });
            }
            play(&sandbox, step);
            if !has_same_tree {
                sandbox.write("bot/README", step.to_string());
            }
            git(&sandbox, "bot", "add .");
            git(&sandbox, "bot", "commit --quiet --amend --message landed");
            landed.push(if step < 3 { git(&sandbox, "bot", "rev-parse HEAD") } else { merge });
        }
        assert_eq!(versions(&sandbox).column("commit"), landed);
    }
}

#[test]
fn a_launcher_that_never_changes_does_not_join_its_commits() {
    let sandbox = compiled_repository();
    sandbox.write("bot/scripts/start", "exec sh bot/run.sh");
    sandbox.write("t.toml", BUILDS.replace("bot/target/engine", "bot/scripts/start"));
    for step in 1..=2 {
        commit(&sandbox, step as f64 / 10.0);
        play(&sandbox, step);
    }
    assert_eq!(versions(&sandbox).items().len(), 3);
}

#[test]
fn a_folder_that_git_refuses_is_named() {
    let sandbox = compiled_repository();
    build(&sandbox, "bot", "new");
    let mut gate = sandbox.command("gate t.toml --pairs 2 --out runs/1");
    let output = gate.env("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1").output().unwrap();
    assert_has(&String::from_utf8_lossy(&output.stderr), "git refuses the folder of \"new\"");
    assert_in_every_format(&sandbox, "does not record its commit: detected dubious ownership");
}

const BUILT_IN: &str = "sprt = { elo0 = -200, elo1 = 0 }
engine = [{ name = 'new', particles = 4 }, { name = 'old', particles = 4 }]";

#[test]
fn a_failed_candidate_is_weaker_than_its_baseline() {
    let sandbox = Sandbox::new(BUILT_IN);
    for rate in ["0.8", "0.9"] {
        let set = format!("--set engine.new.blunder_rate={rate}");
        sandbox.expect(1, &format!("gate t.toml {set} --out runs/{rate}"));
    }
    let found = versions(&sandbox);
    assert_eq!([&found[1]["weaker_than"], &found[2]["weaker_than"]], ["old"; 2]);
    assert_in_every_format(&sandbox, "is weaker than old");
}

#[test]
fn identical_pairs_leave_a_history_no_surer_than_their_gate() {
    let sandbox = Sandbox::new(BUILT_IN);
    let gate = sandbox.json("gate t.toml --out runs/1");
    let lead = &versions(&sandbox)[1];
    for key in ["elo", "elo_low", "elo_high"] {
        assert_near(lead[key].number(), gate[key].number(), 0.01);
    }
}

#[test]
fn a_damaged_line_is_a_warning_in_every_format() {
    let sandbox = Sandbox::new(BUILT_IN);
    sandbox.ok("gate t.toml --out runs/1");
    let journal = sandbox.read("runs/1/journal.tsv");
    let line = journal.lines().nth(6).unwrap();
    sandbox.write("runs/1/journal.tsv", journal.replacen(line, "damaged", 1));
    assert_in_every_format(&sandbox, "lines of the journal are damaged: 1");
}

#[test]
fn any_file_of_a_folder_or_a_glob_counts_and_by_products_do_not() {
    let sandbox = repository();
    sandbox.write("bot/data/rate.txt", "0.01");
    sandbox.ok("run t.toml --pairs 1 --out run");
    let programs = &Json::parse(&sandbox.read("run/manifest.json"))["programs"];
    assert_eq!(["new", "old"].map(|name| programs[name]["commit"]["dirty"].clone()), [true, false]);

    for harmless in ["bot/__pycache__/bot.pyc", "bot/.log", "old/data/notes.md"] {
        sandbox.write(harmless, "x");
    }
    sandbox.ok("run t.toml --pairs 2 --out run");
    for (file, engine) in [("bot/data/more", "new"), ("old/data/more.txt", "old")] {
        sandbox.write(file, "x");
        let cause = format!("{engine:?} is not the one that played: a file of the input");
        sandbox.refuses("run t.toml --pairs 3 --out run", &cause);
        std::fs::remove_file(sandbox.path(file)).unwrap();
    }
    sandbox.refuses("run t.toml --out other --set engine.old.inputs=old/*.py", "it has no files");
}

#[test]
fn gates_of_one_build_are_told_apart_by_settings_date_and_report() {
    let sandbox = Sandbox::new(
        "seed = 1\npairs = 12\nengine = [{ name = 'new' }, { name = 'old', particles = 2 }]",
    );
    for particles in [1, 3, 4] {
        let out = format!("--out 'my runs/#{particles}' --on-undecided pass");
        sandbox.ok(&format!("gate t.toml --set engine.new.particles={particles} {out}"));
    }
    let journal = std::fs::File::options().write(true).open(sandbox.path("my runs/#3/journal.tsv"));
    journal.unwrap().set_modified(UNIX_EPOCH + Duration::from_secs(1_000_000_000)).unwrap();
    let found = sandbox.json("history 'my runs'");
    let versions = &found["engines"][0]["versions"];
    let labels = versions.column("version");
    for (label, particles) in labels[1..].iter().zip([1, 3, 4]) {
        assert!(label.ends_with(&format!(" with particles={particles}")), "{labels:?}");
    }
    assert_eq!(versions[2]["settings"]["particles"], 3);
    assert_eq!(versions[2]["date"], "2001-09-09T01:46:40Z");
    assert_eq!(versions[2]["runs"][0], "my runs/#3");
    sandbox.prints(0, "history 'my runs'", "particles=3  2001-09-09 01:46");
    sandbox.prints(0, "history 'my runs' --format html", "href=\"my%20runs/%233/report.html\"");
}
