//! What users of other runners ran into, each with a mock engine.
#![cfg(unix)]

use std::process::{Child, Stdio};
use std::time::Duration;
use std::{fs, thread};

use crate::support::{Sandbox, assert_has, kill, quoted_binary, signal, wait_until};

fn mock(name: &str, mode: &str) -> String {
    let program = format!("command = 'sh'\nargs = ['mock.sh', '{mode}']\nenv.PIDS = 'pids'");
    format!("[[engine]]\nname = '{name}'\n{program}\nnodes = 1")
}

/// A sandbox whose `t.toml` sets the mock `good` against one with this mode and these further keys.
fn sandbox(mode: &str, keys: &str) -> Sandbox {
    Sandbox::with_mock(&format!(
        "seed = 1\npairs = 1\nvariants = ['orthodox']\nmax_fault_share = 1\nopenings.random_plies = 0\n{}\n{keys}\n{}",
        mock("bad", mode),
        mock("good", "good")
    ))
}

fn endings(sandbox: &Sandbox) -> Vec<String> {
    let games = sandbox.rows("export r games");
    games.iter().map(|row| format!("{} {}", row["result"], row["ending"])).collect()
}

/// The mocks and their children that still run. An orphan that nobody has reaped does not.
fn alive(sandbox: &Sandbox) -> usize {
    let is_zombie = |pid: &str| {
        fs::read_to_string(format!("/proc/{pid}/stat")).is_ok_and(|stat| stat.contains(") Z "))
    };
    let pids = fs::read_to_string(sandbox.path("pids")).unwrap_or_default();
    pids.lines().filter(|pid| signal("0", pid) && !is_zombie(pid)).count()
}

/// Waits for `child`, and gives its peak memory in kilobytes where the system tells it.
fn peak_memory(mut child: Child) -> u64 {
    let mut peak = 0;
    while child.try_wait().unwrap().is_none() {
        let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let mark = status
            .lines()
            .find_map(|line| line.strip_prefix("VmHWM:")?.split_whitespace().next()?.parse().ok());
        peak = mark.unwrap_or(peak);
        thread::sleep(Duration::from_millis(2));
    }
    peak
}

#[test]
fn a_stall_a_crash_and_an_illegal_move_are_told_apart() {
    for (mode, ending, reason) in [
        ("deaf", "stall", "did not send `bestmove` within 1500 ms"),
        ("dies", "crash", "! assertion failed"),
        ("illegal", "illegalmove", "it played \"e2e5\""),
    ] {
        let sandbox = sandbox(mode, "timeout_ms = 1500");
        let tables = sandbox.json("run t.toml --out r");
        assert_eq!(endings(&sandbox), [format!("0-1 {ending}"), format!("1-0 {ending}")]);
        assert_eq!(tables["variants"][0]["standings"][1]["faults"], 2);
        sandbox.prints(0, "report r", "Faults");
        sandbox.prints(0, &format!("show r --game {}", sandbox.first_game("r")), reason);
        assert_eq!(alive(&sandbox), 0);
    }
}

#[test]
fn an_engine_that_never_starts_ends_the_run_before_any_game() {
    let sandbox = sandbox("unstartable", "");
    sandbox.says(4, "run t.toml --out r", "libweights.so: not found");
    sandbox.says(4, "run t.toml --out r --set engine.bad.command=./none", "cannot run");
    let mute =
        "--set engine.bad.command=sleep --set engine.bad.args=[60] --set engine.bad.timeout_ms=100";
    sandbox.says(4, &format!("run t.toml --out r {mute}"), "did not send `uciok`");
    assert!(!sandbox.path("r").exists());
}

#[test]
fn a_run_of_forfeits_is_broken_off() {
    let sandbox = sandbox("dies", "");
    let output = sandbox.expect(4, "run t.toml --out r --pairs 100000 --set max_fault_share=0.02");
    assert_has(&output.stderr, "more than `max_fault_share` allows");
    assert!(output.stdout.is_empty() && endings(&sandbox).len() < 20);
    sandbox.expect(4, "run t.toml --out r --pairs 100000 --set max_fault_share=0.02");
}

#[test]
fn a_late_move_loses_on_time_and_reaches_no_other_game() {
    let sandbox = sandbox("late-once", "tc = '0.5'");
    sandbox.ok("run t.toml --out r --pairs 2 --threads 1");
    assert_eq!(endings(&sandbox)[0], "0-1 time");
    assert_eq!(endings(&sandbox)[1..], ["1/2-1/2 repetition"; 3]);
    assert!(!sandbox.ok("export r games").contains("a2a3"));
    sandbox.prints(3, "reproduce r", "\"bad\" played on a clock");
}

#[test]
fn nobody_loses_on_time_to_a_bare_king() {
    let sandbox = sandbox("deaf", "tc = '0.05'");
    for variant in ["orthodox", "kriegspiel"] {
        let game = sandbox.json(&format!("play --seed 1 --config t.toml --white bad --black good --variant {variant} --fen '4k3/8/8/8/8/8/8/R3K3 w - -'"));
        assert_eq!(game.pick(["result", "ending"]), ["1/2-1/2", "time"]);
    }
}

#[test]
fn floods_take_no_memory_and_block_nothing() {
    for (mode, ending) in [
        ("floods", "1/2-1/2 repetition"),
        ("floods-stderr", "1/2-1/2 repetition"),
        ("endless", "0-1 crash"),
    ] {
        let sandbox = sandbox(mode, "");
        let peak = peak_memory(sandbox.spawn("run t.toml --out r"));
        // The million lines of a flood would take more than that, if they were kept.
        assert!(peak < 50_000, "{mode}: {peak} kB");
        assert_eq!((endings(&sandbox)[0].as_str(), alive(&sandbox)), (ending, 0));
    }
}

#[test]
fn sloppy_output_is_tolerated_and_a_bound_is_no_score() {
    let sandbox = sandbox("sloppy", "");
    sandbox.ok("run t.toml --out r --set adjudication.resign_score=20");
    assert_eq!(endings(&sandbox), ["1/2-1/2 repetition"; 2]);
    sandbox.prints(0, "export r pgn --annotations", "1. Nf3 {+0.25/3 ");
    sandbox.prints(0, "export r pgn", "1. Nf3 Nf6 2. Ng1");
}

#[test]
fn options_are_checked_against_the_engines_own() {
    let sandbox = sandbox("good", "options.'Skill Level' = 3");
    sandbox.ok("play --seed 1 --config t.toml --white bad --black good --log-engine log");
    assert_has(&sandbox.read("log"), "bad > setoption name Skill Level value 3\n");
    for (set, cause) in [
        ("engine.bad.options.Hsah=1", "its options are: Skill Level, UCI_Variant, Hash"),
        ("engine.bad.options.Hash=99", "from 1 to 64"),
        ("variants=chess960", "no option UCI_Chess960"),
    ] {
        sandbox.refuses(&format!("run t.toml --set {set}"), cause);
    }
    let unlimited =
        "play --seed 1 --variant orthodox --white 'command=sh,args=[mock.sh]' --black random";
    sandbox.refuses(unlimited, "needs a limit");
}

#[test]
fn neither_ctrl_c_nor_kill_9_leaves_a_child() {
    for (name, code) in [("INT", Some(130)), ("KILL", None)] {
        let sandbox = sandbox("sleeps", "");
        let mut child = sandbox.spawn("run t.toml --out r");
        wait_until("the search starts", || sandbox.path("searching").exists());
        assert!(signal(name, child.id()));
        wait_until("all have ended", || {
            child.try_wait().unwrap().is_some() && alive(&sandbox) == 0
        });
        assert_eq!((child.wait().unwrap().code(), endings(&sandbox).len()), (code, 0));
    }
}

#[test]
fn processes_are_reused_and_bounded() {
    let sandbox = sandbox("good", "");
    sandbox.ok("run t.toml --out r --pairs 20 --threads 1");
    // One start of each to check it, and one to play.
    assert_eq!(sandbox.read("pids").lines().count(), 2 + 2);

    let mut config = "variants = ['orthodox']\nopenings.random_plies = 0\n".to_owned();
    for level in 1..=12 {
        config +=
            &(mock(&format!("m{level}"), "good") + &format!("\noptions.'Skill Level' = {level}\n"));
    }
    sandbox.write("t.toml", config + &mock("last", "sleeps"));
    let child = sandbox.spawn("run t.toml --out many --threads 1");
    wait_until("the first engine has met all the others", || sandbox.path("searching").exists());
    let running = alive(&sandbox);
    kill(child);
    assert!(running <= 4 + 1, "{running} processes, of which one is the sleep");
}

#[test]
fn mate_outranks_the_fifty_move_rule() {
    let game = sandbox("mates", "").json("play --seed 1 --config t.toml --white bad --black good --fen '8/8/2p5/3b1K1k/4p3/4PpR1/5P2/8 w - - 99 113'");
    assert_eq!(game.pick(["result", "ending"]), ["1-0", "checkmate"]);
}

#[test]
fn a_books_en_passant_square_reaches_the_engine() {
    let sandbox = sandbox("good", "");
    let fen = "rnbqkbnr/ppp1p1pp/8/3pPp2/8/8/PPPP1PPP/RNBQKBNR w KQkq f6";
    sandbox.write("book.epd", format!("{fen}\r\n"));
    sandbox.ok("play --seed 1 --config t.toml --white bad --black good --set openings.book=book.epd --log-engine log");
    assert_has(&sandbox.read("log"), &format!("bad > position fen {fen} 0 1\n"));
}

#[test]
fn a_killed_match_resumes_with_each_game_once_in_its_pgn() {
    let sandbox = sandbox("good", "");
    let flags = "match -engine name=a -engine name=b -each cmd=sh args=mock.sh nodes=1 -rounds 300 -concurrency 2 -pgnout file=out.pgn -out r";
    let child = sandbox.command(flags).stdout(Stdio::null()).spawn().unwrap();
    wait_until("a game is written", || {
        fs::metadata(sandbox.path("out.pgn")).is_ok_and(|file| file.len() > 0)
    });
    kill(child);
    sandbox.prints(0, flags, "Games: 600, Wins: 0, Losses: 0, Draws: 600");
    let pgn = sandbox.read("out.pgn");
    let ids: Vec<&str> = pgn.lines().filter(|line| line.starts_with("[GameId")).collect();
    assert_eq!((ids.len(), ids.iter().collect::<std::collections::HashSet<_>>().len()), (600, 600));
}

#[test]
fn only_the_faulty_game_keeps_its_last_lines() {
    let sandbox = sandbox("dies-once", "");
    sandbox.ok("run t.toml --out r --pairs 60 --threads 1 --set max_fault_share=0.02");

    let name = format!("{}.log", sandbox.first_game("r"));
    assert_eq!(sandbox.snapshot("r/faults").len(), 1);
    assert_has(&sandbox.read(&format!("r/faults/{name}")), "> position startpos\n> go nodes 1");
}

#[test]
fn match_stops_at_a_crash_unless_it_may_recover() {
    let sandbox = sandbox("good", "");
    let flags =
        "match -engine name=a 'args=mock.sh dies' -engine name=b args=mock.sh -each cmd=sh nodes=1";
    sandbox.says(4, flags, "-recover is not given");
    let recovered = sandbox.ok(&format!("{flags} -recover"));
    assert_has(&recovered, "Finished game 4 (b vs a): 1-0 {Black disconnects}");
}

#[test]
fn a_changed_program_is_neither_resumed_nor_taken_for_the_old_one() {
    let sandbox = sandbox("good", "").played();
    sandbox.prints(0, "reproduce r", "Reproduced 2 games");
    assert_has(&sandbox.read("r/manifest.json"), "\"id_name\": \"Mock\"");
    sandbox.write("mock.sh", format!("{}\n# edited", sandbox.read("mock.sh")));
    sandbox.refuses("run t.toml --out r --pairs 2", "mock.sh has changed");
    sandbox.prints(3, "reproduce r", "mock.sh has changed");
}

#[test]
fn check_engine_names_what_is_wrong() {
    let sandbox = sandbox("good", "");
    let report = sandbox.expect(1, "check-engine -- sh mock.sh").stdout;
    assert_has(&report, "ok    offers kriegspiel");
    assert_has(
        &report,
        "FAIL  plays both colours under standard rules\n      as White at ply 3, g1f3 was `nonsense`",
    );
    sandbox.prints(1, "check-engine -- sh mock.sh unstartable", "libweights.so");
    // An engine whose seed is its process id forgets nothing.
    sandbox.write("forgetful.sh", "exec \"$1\" engine kind=random,salt=$$");
    let check = format!("check-engine -- sh forgetful.sh {}", quoted_binary());
    sandbox.prints(1, &check, "in a fresh process and then in a used one, at ply ");
}
