//! Commits in a run's record, folders and globs as inputs, and `history`.

use std::process::Command;

use serde_json::Value as Json;

use crate::support::{Desk, assert_has, quoted_binary};

const GATE: &str = r#"
sprt = { elo0 = -250, elo1 = -130 }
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
