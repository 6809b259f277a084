//! A verdict rests only on games that are evidence, and each way to end reaches CI.

use std::fs;
use std::path::Path;

#[cfg(unix)]
use crate::support::{BINARY, MOCK};
use crate::support::{Sandbox, assert_has, ignoring_seeds};

const START: &str = "rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR";
const WEAKER: &str = "seed = 1\nsprt = { elo0 = -60, elo1 = 0 }\n\
                      engine = [{ name = 'new', kind = 'random' }, { name = 'old', particles = 2 }]";

#[test]
fn a_gate_on_one_opening_is_undecided_and_says_why_everywhere() {
    let sandbox = Sandbox::new(&ignoring_seeds([200, 30], 80, "book = 'one.epd'"))
        .with("one.epd", format!("{START} w KQkq -\n"));
    let gate =
        sandbox.json_of(3, "gate t.toml --out g --junit gate.xml --on-undecided pass --pairs 9");
    assert_eq!(gate.pick(["pairs", "repeated_pairs", "games"]), [1, 8, 2]);
    let texts = ["gate.xml", "g/summary.md", "g/report.html"].map(|name| sandbox.read(name));
    for text in texts.into_iter().chain([sandbox.ok("report g")]) {
        assert_has(&text, "repeat their games. Of 9 pairs, only 1 was distinct");
        assert_has(&text, "the book has 1");
    }
    assert_has(&gate["warnings"].to_string(), "8 pairs repeated an earlier pair");
}

#[cfg(unix)]
#[test]
fn a_gate_gives_up_after_a_hundred_repeats_also_if_play_is_identical() {
    let mock = "command = 'sh', args = ['mock.sh', 'good'], nodes = 1";
    let config = |baseline: &str| {
        format!(
            "seed = 1\nvariants = ['orthodox']\nopenings.random_plies = 0\nrules.max_plies = 4\n\
             engine = [{{ name = 'new', {mock} }}, {{ name = 'old', {baseline} }}]"
        )
    };
    let sandbox = Sandbox::with_mock(&config(mock));
    let output = sandbox.expect(3, "gate t.toml --on-undecided pass").stdout;
    assert_has(&output, "UNDECIDED: new and old repeat their games. Of 101 pairs, only 1 was");
    assert_has(&output, "The files that were compared are the same (mock.sh, sh)");

    sandbox.write("other.sh", MOCK.replace("f3", "h3").replace("f6", "h6"));
    sandbox.write("t.toml", config(&mock.replace("mock.sh", "other.sh")));
    let gate = sandbox.json_of(3, "gate t.toml");
    assert_eq!(gate.pick(["pairs", "repeated_pairs"]), [1, 100]);
}

#[cfg(unix)]
#[test]
fn a_new_pair_starts_the_count_of_repeats_again() {
    let sandbox = Sandbox::with_mock(
        "seed = 1\npairs = 180\nvariants = ['orthodox']\nrules.max_plies = 5
         openings = { book = 'b.txt', order = 'sequential' }
         engine = [{ name = 'e', command = 'sh', args = ['mock.sh', 'good'], nodes = [1, 2] }]",
    );
    let lines = ["a3", "b3", "c3"].map(|first| format!("1. {first} a6 2. h3 h6\n\n").repeat(60));
    sandbox.write("b.txt", lines.concat());
    assert_eq!(sandbox.json_of(3, "gate t.toml").pick(["pairs", "repeated_pairs"]), [3, 177]);
}

#[test]
fn the_distinct_pairs_alone_give_the_verdict() {
    let sandbox =
        Sandbox::new(&ignoring_seeds([300, 30], 80, "book = 'book.txt', order = 'sequential'"));
    let lines: Vec<String> = ('a'..='h')
        .flat_map(|white| ('a'..='e').map(move |black| format!("1. {white}3 {black}6\n\n")))
        .collect();
    sandbox.write("book.txt", lines.concat());
    let test = "gate t.toml --set sprt.elo0=-100 --set sprt.elo1=0";
    let plain = sandbox.json(test);
    sandbox.write("book.txt", lines.iter().map(|line| line.repeat(3)).collect::<String>());
    let tripled = sandbox.json(test);
    for key in ["pairs", "llr", "pentanomial", "games", "elo_low"] {
        assert_eq!(plain[key], tripled[key], "{key}");
    }
    assert_eq!(tripled["repeated_pairs"], 2 * (plain["pairs"].count() - 1));
}

#[test]
fn the_warnings_of_a_run_are_stored_and_reach_every_format() {
    let sandbox = Sandbox::new(&ignoring_seeds([60, 30], 80, "book = 'one.epd'"))
        .with("one.epd", format!("{START} w KQkq -\n"));
    sandbox.ok("run t.toml --pairs 3 --out r");
    fs::remove_file(sandbox.path("one.epd")).unwrap();
    sandbox.warns_in_every_format("report r", "the run needs 3 openings and the book has 1");
    sandbox.warns_in_every_format("report r", "2 pairs repeated an earlier pair");
}

#[test]
fn keys_with_no_effect_are_a_warning() {
    let sandbox = Sandbox::new(WEAKER);
    for (sets, expected) in [
        ("--set adjudication.max_moves=5 --out a", "[adjudication] has no effect in kriegspiel"),
        ("--set variants=orthodox --set rules.referee=rand --out b", "`rules.referee` has no"),
        ("--set variants=orthodox --set brier=true --out c", "`brier` has no effect"),
    ] {
        let tables = sandbox.json(&format!("run t.toml --pairs 1 --set rules.max_plies=20 {sets}"));
        assert_has(&tables["warnings"].to_string(), expected);
    }
    assert_eq!(sandbox.json("run t.toml --pairs 5 --out d")["warnings"].to_string(), "[]");
}

/// A bot of two files.
#[cfg(unix)]
fn bot_of_two_files() -> Sandbox {
    Sandbox::new(
        "seed = 1\nsprt = { elo0 = -200, elo1 = 0 }\nengine = [\n\
         { name = 'new', command = 'sh', args = ['bot.sh'] }, { name = 'old', particles = 1 }]",
    )
    .with("bot.sh", format!("exec {BINARY:?} engine $(cat settings)"))
    .with("settings", "particles=16")
}

#[cfg(unix)]
#[test]
fn a_gate_reuses_games_only_if_they_come_out_the_same() {
    let sandbox = bot_of_two_files();
    sandbox.ok("gate t.toml --out g");
    let again = sandbox.expect(0, "gate t.toml --out g").stderr;
    assert_has(&again, "They came out the same");
    assert_has(&again, "Played 0 games");
    let journal = sandbox.read("g/journal.tsv");

    sandbox.write("settings", "random");
    let changed = sandbox.expect(1, "gate t.toml --out g").stderr;
    assert_has(&changed, "The stored games do not count");
    assert_has(&changed, "reused 0.");
    assert_eq!(sandbox.read("g/superseded-1/journal.tsv"), journal);
    assert_eq!(sandbox.json("report g/superseded-1")["verdict"], "pass");
}

#[cfg(unix)]
#[test]
fn a_judged_run_of_a_changed_bot_is_refused() {
    let sandbox = bot_of_two_files();
    sandbox.ok("run t.toml --pairs 12 --out r");
    sandbox.ok("gate t.toml --out r");
    sandbox.write("settings", "random");
    sandbox.refuses("gate t.toml --out r", "settings has changed");
}

#[test]
fn a_gate_plays_the_built_in_engines_games_again_too() {
    let sandbox = Sandbox::new(WEAKER);
    sandbox.expect(3, "gate t.toml --pairs 2 --out g");
    // As another build of the same commit might have played them.
    sandbox.expect(3, "gate t.toml --pairs 2 --out other --set engine.old.particles=3");
    sandbox.write("g/journal.tsv", sandbox.read("other/journal.tsv"));
    sandbox.says(3, "gate t.toml --pairs 2 --out g", "an engine has changed");
}

#[cfg(unix)]
#[test]
fn a_gate_whose_games_all_ended_in_a_fault_starts_again() {
    let sandbox = Sandbox::with_mock(
        "pairs = 1\nvariants = ['orthodox']\nmax_fault_share = 1
         engine = [{ nodes = 10 }, { command = 'sh', args = ['mock.sh', 'dies'], nodes = 1 }]",
    );
    sandbox.expect(3, "gate t.toml --out g");
    sandbox.says(3, "gate t.toml --out g", "each of them ended in a fault");
}

#[test]
fn a_gate_with_a_clock_starts_again() {
    let sandbox =
        Sandbox::new(&WEAKER.replace("particles = 2", "particles = 2, movetime_ms = 9000"));
    sandbox.expect(3, "gate t.toml --pairs 1 --out g");
    let again = sandbox.expect(3, "gate t.toml --pairs 1 --out g").stderr;
    assert_has(&again, "\"old\" has a clock");
    assert_has(&again, "reused 0.");
}

#[test]
fn a_journal_from_another_seed_is_refused() {
    let sandbox = Sandbox::new(WEAKER);
    sandbox.ok("run t.toml --pairs 2 --out a");
    sandbox.ok("run t.toml --pairs 2 --seed 2 --out b");
    sandbox.write("a/journal.tsv", sandbox.read("b/journal.tsv"));
    for command in ["run t.toml --pairs 2 --out a", "report a", "gate a", "merge a --out m"] {
        sandbox.refuses(command, "was not played from the seed 1");
    }
}

#[test]
fn judging_a_folder_changes_nothing_in_it() {
    let sandbox = Sandbox::new(WEAKER);
    sandbox.ok("run t.toml --pairs 30 --out r");
    let mut before = sandbox.snapshot("r");
    let gate = sandbox.json_of(1, "gate r --out verdict");
    assert!(gate["pairs"].count() < 30);
    assert_has(&sandbox.read("verdict/summary.md"), "FAIL");
    assert_eq!(sandbox.json_of(3, "gate r --pairs 2")["pairs"], 2);
    for change in ["--seed 5", "--set rules.referee=rand", "--set engine.old.particles=9"] {
        sandbox.refuses(&format!("gate r {change}"), "plays nothing");
    }
    assert_eq!(sandbox.snapshot("r"), before);

    sandbox.expect(1, "gate t.toml --out r");
    let mut after = sandbox.snapshot("r");
    assert!(after.remove(Path::new("r/summary.md")).is_some());
    for files in [&mut before, &mut after] {
        files.remove(Path::new("r/written.json"));
    }
    assert_eq!(after, before);
}

#[cfg(unix)]
#[test]
fn a_gate_that_breaks_leaves_no_earlier_verdict() {
    let sandbox = Sandbox::with_mock("");
    let passing = "<testsuites><testsuite errors=\"0\"/></testsuites>";
    for (mode, cause) in [("dies", "assertion failed"), ("unstartable", "libweights.so")] {
        let engines = format!(
            "{{ nodes = 10 }}, {{ command = 'sh', args = ['mock.sh', '{mode}'], nodes = 1 }}"
        );
        sandbox.write("t.toml", format!("variants = ['orthodox']\nengine = [{engines}]"));
        sandbox.write("gate.xml", passing);
        sandbox.expect(4, &format!("gate t.toml --out {mode} --junit gate.xml"));
        assert_has(&sandbox.read("gate.xml"), "<error message=");
        assert_has(&sandbox.read("gate.xml"), cause);
        assert_has(&sandbox.read(&format!("{mode}/summary.md")), "Gate: broken");
        assert_has(&sandbox.read(&format!("{mode}/summary.md")), cause);
    }
    sandbox.prints(0, "report dies", "BROKEN");
    sandbox.says(4, "gate dies --on-undecided pass", "assertion failed");

    sandbox.write("t.toml", "nonsense");
    sandbox.write("gate.xml", passing);
    sandbox.expect(2, "gate t.toml --junit gate.xml");
    assert_has(&sandbox.read("gate.xml"), "not valid TOML");
    sandbox.write("t.toml", WEAKER);
    sandbox.expect(1, "gate t.toml --out unstartable");
}

#[test]
fn gates_that_start_together_get_a_folder_each() {
    let sandbox = Sandbox::new(WEAKER);
    let start = |_| sandbox.spawn("gate t.toml --pairs 1 --threads 1");
    let gates: Vec<_> = (0..12).map(start).collect();
    for gate in gates {
        assert_eq!(gate.wait_with_output().unwrap().status.code(), Some(3));
    }
    assert_eq!(fs::read_dir(sandbox.path("results")).unwrap().count(), 12);
}

#[cfg(unix)]
#[test]
fn forfeited_games_can_be_played_again() {
    let mock = "command = 'sh', args = ['mock.sh', 'dies-once'], nodes = 1";
    let sandbox = Sandbox::with_mock(&format!(
        "seed = 1\npairs = 2\nvariants = ['orthodox']\nopenings.random_plies = 0\n\
         max_fault_share = 1\nengine = [{{ name = 'a', {mock} }}, {{ name = 'b', {mock} }}]"
    ));
    sandbox.ok("run t.toml --threads 1 --out r");
    sandbox.prints(0, "export r games", "crash");
    sandbox.says(4, "gate r --set max_fault_share=0", "were forfeited");
    // An accident does not happen again, and that is no sign of a changed engine.
    sandbox.says(0, "run t.toml --out r", "and reused 4.");
    sandbox.says(0, "run t.toml --out r --replay-forfeits", "Played 1 game ");
    sandbox.ok("run t.toml --out whole");
    assert_eq!(sandbox.exports("r"), sandbox.exports("whole"));
    assert_has(&sandbox.read("r/faults/withdrawn.tsv"), "\tcrash\t");
}

#[cfg(unix)]
#[test]
fn a_variable_or_an_option_named_like_a_free_key_is_not_free() {
    let sandbox = bot_of_two_files();
    sandbox.ok("run t.toml --pairs 1 --set engine.new.env.book=a --out r");
    let changed = "run t.toml --pairs 1 --set engine.new.env.book=b --out r";
    sandbox.refuses(changed, "`engine.new.env.book` is not as it was");
}

#[test]
fn a_dry_run_of_a_calibration_counts_its_budget() {
    let sandbox = Sandbox::new(
        "anchor = 'a'\npairs = 700\nengine = [{ name = 'a' }]\n\
         calibrate = { vary = 'particles', spacing = 100, levels = 2 }",
    );
    sandbox.prints(0, "calibrate t.toml --dry-run", "0 games already stored, up to 1,400 to play");
}
