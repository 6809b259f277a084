//! Runs are the same however they were played: on any threads, killed, resumed or extended.

#[cfg(unix)]
use std::process::Child;
use std::time::Duration;
use std::{fs, thread};

use crate::support::{MIXED, RULE_SETS, Sandbox, assert_has, kill};

const BASELINES: &str = "seed = 1\nengine = [{ kind = ['random', 'recapture'] }]\n";

fn stored_games(sandbox: &Sandbox, folder: &str) -> usize {
    let journal = fs::read(sandbox.path(folder).join("journal.tsv")).unwrap_or_default();
    memchr::memchr_iter(b'\n', &journal).count().saturating_sub(1)
}

/// Starts a run, and waits until it has stored a new game or has ended.
#[cfg(unix)]
fn start(sandbox: &Sandbox, arguments: &str) -> Child {
    let before = stored_games(sandbox, "r");
    let mut child = sandbox.spawn(arguments);
    while stored_games(sandbox, "r") == before && child.try_wait().unwrap().is_none() {
        thread::sleep(Duration::from_millis(2));
    }
    child
}

#[test]
fn the_number_of_threads_changes_no_byte() {
    let sandbox = Sandbox::new(MIXED);
    let tables = [1, 2, 7]
        .map(|threads| sandbox.ok(&format!("run t.toml --threads {threads} --out r{threads}")));
    assert!(tables[0] == tables[1] && tables[0] == tables[2]);
    assert_eq!(sandbox.exports("r1"), sandbox.exports("r2"));
    assert_eq!(sandbox.exports("r1"), sandbox.exports("r7"));
}

#[test]
fn a_run_that_is_killed_again_and_again_stores_each_game_once() {
    let sandbox = Sandbox::new(&format!("{BASELINES}pairs = 12000"));
    let (mut intact, mut cut_short) = (Vec::new(), 0);
    for trial in 0..100u64 {
        let mut child = sandbox.spawn("run t.toml --out r");
        let length = || fs::metadata(sandbox.path("r/journal.tsv")).map_or(0, |file| file.len());
        // Every other kill waits for new games, and the rest fall anywhere in the start-up.
        let before = length();
        while trial % 2 == 1 && length() <= before && child.try_wait().unwrap().is_none() {
            thread::sleep(Duration::from_micros(200));
        }
        thread::sleep(Duration::from_micros(trial * 7919 % 4000));
        kill(child);
        let journal = fs::read(sandbox.path("r/journal.tsv")).unwrap_or_default();
        assert!(journal.starts_with(&intact), "kill {trial} lost an intact game");
        intact = journal;
        intact.truncate(memchr::memrchr(b'\n', &intact).map_or(0, |last| last + 1));
        cut_short += u32::from(stored_games(&sandbox, "r") < 24_000);
    }
    assert!(cut_short > 20, "the run was seldom caught unfinished");
    sandbox.ok("run t.toml --out r");
    sandbox.ok("run t.toml --out whole");
    assert!(sandbox.read("r/journal.tsv") == sandbox.read("whole/journal.tsv"));
}

#[test]
fn a_last_record_that_is_cut_at_any_byte_is_played_again() {
    let sandbox = Sandbox::new(&format!("{BASELINES}pairs = 2\nrules.max_plies = 4")).played();
    let journal = sandbox.read("r/journal.tsv");
    for length in journal.trim_end().rfind('\n').unwrap()..journal.len() {
        sandbox.write("r/journal.tsv", &journal[..length]);
        sandbox.ok("run t.toml --out r");
        assert_eq!(sandbox.read("r/journal.tsv"), journal, "cut to {length}");
    }
}

/// A limit on the size of files fails a write just as a full disk does, and needs no privilege.
#[cfg(unix)]
#[test]
fn a_full_disk_exits_4_and_the_run_resumes() {
    let sandbox = Sandbox::new(&format!("{BASELINES}pairs = 200"));
    let mut run = sandbox.shell("trap '' XFSZ; ulimit -f 200; exec \"$0\" run t.toml --out r");
    assert_has(&crate::support::Output::expect(&mut run, 4), "cannot write r/journal.tsv");
    let stored = stored_games(&sandbox, "r");
    assert!(stored > 0);
    sandbox.says(0, "run t.toml --out r", &format!("reused {stored}."));
    sandbox.ok("run t.toml --out whole");
    assert!(sandbox.read("r/journal.tsv") == sandbox.read("whole/journal.tsv"));
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_the_games_and_a_second_process_is_refused() {
    let sandbox = Sandbox::new(MIXED);
    let child = start(&sandbox, "run t.toml --pairs 1000000 --out r");
    let second = sandbox.feed("run t.toml --pairs 1000000 --out r", "");
    crate::support::signal("INT", child.id());
    assert_eq!(child.wait_with_output().unwrap().status.code(), Some(130));
    assert_has(&second.stderr, "another process is playing this run");
    sandbox.prints(0, "report r", "unfinished");

    let stored = stored_games(&sandbox, "r");
    let pairs = sandbox.rows("export r games").last().unwrap()["pair"].parse::<u32>().unwrap() + 2;
    sandbox.says(0, &format!("run t.toml --pairs {pairs} --out r"), &format!("reused {stored}."));
    sandbox.ok(&format!("run t.toml --pairs {pairs} --out whole"));
    assert_eq!(sandbox.exports("r"), sandbox.exports("whole"));
}

#[test]
fn more_pairs_engines_and_variants_extend_a_run() {
    let config = MIXED.replace("seed = 11", "");
    let sandbox = Sandbox::new(&config);
    sandbox.ok("run t.toml --pairs 2 --set variants=orthodox --out r");
    let seed = sandbox.json("report r")["seed"].text().to_owned();
    let before = sandbox.rows("export r games");
    sandbox.write("t.toml", config.replace("engine = [", "engine = [{ kind = 'random' },"));
    sandbox.says(0, "run t.toml --out r", "Played 60 games");
    sandbox.ok(&format!("run t.toml --seed {seed} --out whole"));
    assert_eq!(sandbox.exports("r"), sandbox.exports("whole"));
    let after = sandbox.rows("export r games");
    assert!(before.iter().all(|row| after.contains(row)));
}

#[test]
fn a_contradicting_config_is_refused_and_changes_nothing() {
    let sandbox = Sandbox::new(MIXED).played();
    let files = || {
        ["manifest.json", "journal.tsv", "report.json"]
            .map(|name| sandbox.read(&format!("r/{name}")))
    };
    let before = files();
    for (change, expected) in [
        ("--seed 12", "`seed` was 11 and is now 12"),
        ("--set engine.small.particles=5", "`engine.small.particles` was 4 and is now 5"),
        ("--set rules.referee=rand", "`rules.referee` was \"standard\" and is now \"rand\""),
        (
            "--set openings.random_plies=2",
            "in orthodox, `openings.random_plies` was 8 and is now 2",
        ),
        ("--pairs 2", "`pairs` is only 2"),
        ("--set variants=orthodox", "`variants` lacks kriegspiel"),
        ("--set engine.small.name=tiny", "the engine \"small\" is missing"),
        ("--set schedule=gauntlet", "\"large\" does not meet \"recapture\""),
    ] {
        sandbox.refuses(&format!("run t.toml --out r {change}"), expected);
        assert!(files() == before, "{change} changed the run");
    }
    sandbox.write("r/manifest.json", before[0].replace("\"format\": 1", "\"format\": 2"));
    sandbox.refuses("report r", "the run has format 2");
}

#[test]
fn a_torn_or_damaged_record_is_played_again() {
    let sandbox = Sandbox::new(MIXED).played();
    let (exports, mut journal) = (sandbox.exports("r"), sandbox.read("r/journal.tsv").into_bytes());
    let fifth_line =
        journal.split_inclusive(|&byte| byte == b'\n').take(4).map(<[u8]>::len).sum::<usize>();
    journal[fifth_line + 200] ^= 1;
    sandbox.write("r/journal.tsv", &journal[..journal.len() - 30]);
    let notes = sandbox.expect(0, "run t.toml --out r").stderr;
    assert_has(&notes, "journal.tsv:5: this line is damaged");
    assert_has(&notes, "Played 2 games");
    assert_eq!(sandbox.exports("r"), exports);
}

#[test]
fn every_rule_set_survives_the_journal_in_12_bytes_an_attempt() {
    for rules in RULE_SETS {
        let sandbox = Sandbox::new(&format!("{BASELINES}pairs = 60"));
        sandbox.ok(&format!("run t.toml --set rules.referee={rules} --out r"));
        // An export checks each stored answer against the referee.
        let attempts = sandbox.ok("export r announcements").lines().count() - 1;
        assert_eq!(sandbox.tables("report r")["attempts"], attempts);
        assert!(sandbox.read("r/journal.tsv").len() <= 12 * attempts);
    }
}
