//! Only a file that kriegbench wrote is ever replaced.

use crate::support::{PLAYING_COMMANDS, Sandbox, assert_has};

const CONFIG: &str = "
seed = 1
pairs = 100
anchor = 'base'
rules.max_plies = 2
engine = [{ name = 'bot', particles = 1 }, { name = 'base', kind = 'random' }]
guard = { tolerance = 200, levels = { bot = 0 } }
tune = { engine = 'bot', vary = { probe_fee = [0, 50] } }
audit = { engine = 'bot', effort = 1, games = 2, endgame_games = 0 }
calibrate = { engine = 'bot', vary = 'blunder_rate', precision = 300, levels = [{ name = 'easy', elo = 0 }] }
";
const SUITE: &str = "suite cases.toml --engine random --seeds 2 --set min_share=0";

fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new(CONFIG)
        .with("cases.toml", "[[case]]\nside = 'white'\nhistory = []\nbest = ['e4']")
        .with("game.pgn", "1. e4 e5 *");
    sandbox.ok("run t.toml --pairs 2 --out r");
    sandbox
}

#[test]
fn no_command_touches_a_file_that_it_did_not_write() {
    let sandbox = sandbox().with("mine/summary.md", "My notes.").with("mine/report.json", "{}");
    let before = sandbox.snapshot("mine");
    let others = [
        SUITE,
        "suite cases.toml --engine command=./missing",
        "gate r",
        "merge r",
        "import game.pgn",
        "play --seed 1 --white random --black random --max-plies 2",
    ];
    let playing = PLAYING_COMMANDS.map(|command| format!("{command} t.toml"));
    for line in playing.iter().map(String::as_str).chain(others) {
        let refusal = sandbox.expect(2, &format!("{line} --out mine")).stderr;
        assert_has(&refusal, "kriegbench did not write this file");
        assert_eq!(sandbox.snapshot("mine"), before, "{line}");
    }

    sandbox.write("other/written.json", "My notes.");
    sandbox.expect(2, "run t.toml --out other");
    assert_eq!(sandbox.read("other/written.json"), "My notes.");

    sandbox.write("r/summary.md", "My notes.");
    sandbox.expect(2, "gate t.toml --out r");
    sandbox.ok("run t.toml --pairs 3 --out r");
    assert_eq!(sandbox.read("r/summary.md"), "My notes.");
}

#[test]
fn a_command_replaces_its_own_files_and_keeps_an_edited_one() {
    let sandbox = sandbox();
    for (line, code, folder) in [(SUITE, 0, "s"), ("gate r", 3, "g")] {
        let line = format!("{line} --out {folder}");
        sandbox.expect(code, &line);
        let files = sandbox.snapshot(folder);
        sandbox.expect(code, &line);
        assert_eq!(sandbox.snapshot(folder), files);

        sandbox.write(&format!("{folder}/summary.md"), "Edited.");
        sandbox.says(code, &line, "summary.kept-1.md");
        assert_eq!(sandbox.read(&format!("{folder}/summary.kept-1.md")), "Edited.");
    }
}

#[test]
fn edits_to_the_levels_and_to_a_tuned_engine_survive() {
    let sandbox = sandbox();
    for (command, file) in [("calibrate", "levels"), ("tune", "tuned")] {
        let line = format!("{command} t.toml --out {command}");
        let path = format!("{command}/{file}.toml");
        sandbox.feed(&line, "");
        let edited = sandbox.read(&path) + "# Mine.\n";
        sandbox.write(&path, &edited);
        sandbox.feed(&line, "");
        assert_eq!(sandbox.read(&path), edited);

        // A run of an earlier release has no record of what was written.
        std::fs::remove_file(sandbox.path(&format!("{command}/written.json"))).unwrap();
        assert_has(&sandbox.feed(&line, "").stderr, &format!("{file}.kept-1.toml"));
        assert_eq!(sandbox.read(&format!("{command}/{file}.kept-1.toml")), edited);
        assert!(!sandbox.path(&format!("{command}/report.kept-1.html")).exists());
    }

    let edited = sandbox.read("calibrate/levels.toml") + "# Mine too.\n";
    sandbox.write("calibrate/levels.toml", &edited);
    sandbox.write("t.toml", CONFIG.replace("'easy'", "'simple'"));
    assert_has(&sandbox.feed("calibrate t.toml --out calibrate", "").stderr, "levels.kept-2.toml");
    assert_eq!(sandbox.read("calibrate/levels.kept-2.toml"), edited);
    assert_has(&sandbox.read("calibrate/levels.toml"), "simple");
}

#[test]
fn a_file_that_the_user_names_is_replaced_only_if_it_is_of_that_kind() {
    let sandbox = sandbox();
    for file in ["t.toml", "r/journal.tsv"] {
        let before = sandbox.read(file);
        sandbox.refuses(&format!("gate r --junit {file}"), "no JUnit file");
        let play = format!("play --seed 1 --white random --black random --log-engine {file}");
        sandbox.refuses(&play, "this is no log");
        assert_eq!(sandbox.read(file), before);
    }
}

#[test]
fn a_command_looks_for_its_own_kind_of_file_before_it_plays() {
    let sandbox = sandbox();
    let engines = "-engine cmd=a -engine cmd=b -each nodes=1";
    for (file, line) in [
        ("levels.toml", "calibrate t.toml --out levels"),
        ("tuned.toml", "tune t.toml --out tuned"),
        ("match.json", &format!("match {engines} -out match")),
    ] {
        let folder = line.rsplit(' ').next().unwrap();
        sandbox.write(&format!("{folder}/{file}"), "My notes.");
        let before = sandbox.snapshot(folder);
        sandbox.refuses(line, "kriegbench did not write this file");
        assert_eq!(sandbox.snapshot(folder), before, "{line}");
    }
}
