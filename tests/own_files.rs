//! Only a file that kriegbench wrote is ever replaced.

use crate::support::{Desk, PLAYING_COMMANDS, assert_has};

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

fn desk() -> Desk {
    let desk = Desk::new(CONFIG);
    desk.write("cases.toml", "[[case]]\nside = 'white'\nhistory = []\nbest = ['e4']");
    desk.write("game.pgn", "1. e4 e5 *");
    desk.ok("run t.toml --pairs 2 --out r");
    desk
}

#[test]
fn no_command_touches_a_file_that_it_did_not_write() {
    let desk = desk();
    desk.write("mine/summary.md", "My notes.");
    desk.write("mine/report.json", "{}");
    let before = desk.snapshot("mine");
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
        let refusal = desk.expect(2, &format!("{line} --out mine")).stderr;
        assert_has(&refusal, "kriegbench did not write this file");
        assert_eq!(desk.snapshot("mine"), before, "{line}");
    }

    desk.write("other/written.json", "My notes.");
    desk.expect(2, "run t.toml --out other");
    assert_eq!(desk.read("other/written.json"), "My notes.");

    desk.write("r/summary.md", "My notes.");
    desk.expect(2, "gate t.toml --out r");
    desk.ok("run t.toml --pairs 3 --out r");
    assert_eq!(desk.read("r/summary.md"), "My notes.");
}

#[test]
fn a_command_replaces_its_own_files_and_keeps_an_edited_one() {
    let desk = desk();
    for (line, code, folder) in [(SUITE, 0, "s"), ("gate r", 3, "g")] {
        let line = format!("{line} --out {folder}");
        desk.expect(code, &line);
        let files = desk.snapshot(folder);
        desk.expect(code, &line);
        assert_eq!(desk.snapshot(folder), files);

        desk.write(&format!("{folder}/summary.md"), "Edited.");
        assert_has(&desk.expect(code, &line).stderr, "summary.kept-1.md");
        assert_eq!(desk.read(&format!("{folder}/summary.kept-1.md")), "Edited.");
    }
}

#[test]
fn edits_to_the_levels_and_to_a_tuned_engine_survive() {
    let desk = desk();
    for (command, file) in [("calibrate", "levels"), ("tune", "tuned")] {
        let line = format!("{command} t.toml --out {command}");
        let path = format!("{command}/{file}.toml");
        desk.feed(&line, "");
        let edited = desk.read(&path) + "# Mine.\n";
        desk.write(&path, &edited);
        desk.feed(&line, "");
        assert_eq!(desk.read(&path), edited);

        // A run of an earlier release has no record of what was written.
        std::fs::remove_file(desk.path(&format!("{command}/written.json"))).unwrap();
        assert_has(&desk.feed(&line, "").stderr, &format!("{file}.kept-1.toml"));
        assert_eq!(desk.read(&format!("{command}/{file}.kept-1.toml")), edited);
        assert!(!desk.path(&format!("{command}/report.kept-1.html")).exists());
    }

    let edited = desk.read("calibrate/levels.toml") + "# Mine too.\n";
    desk.write("calibrate/levels.toml", &edited);
    desk.write("t.toml", CONFIG.replace("'easy'", "'simple'"));
    assert_has(&desk.feed("calibrate t.toml --out calibrate", "").stderr, "levels.kept-2.toml");
    assert_eq!(desk.read("calibrate/levels.kept-2.toml"), edited);
    assert_has(&desk.read("calibrate/levels.toml"), "simple");
}

#[test]
fn a_file_that_the_user_names_is_replaced_only_if_it_is_of_that_kind() {
    let desk = desk();
    for file in ["t.toml", "r/journal.tsv"] {
        let before = desk.read(file);
        assert_has(&desk.expect(2, &format!("gate r --junit {file}")).stderr, "no JUnit file");
        let play = format!("play --seed 1 --white random --black random --log-engine {file}");
        assert_has(&desk.expect(2, &play).stderr, "this is no log");
        assert_eq!(desk.read(file), before);
    }
}
