//! `--time`, forecasts, and what a gate does with its time. How well they keep it is for `bench/timing.py`.

use crate::support::{PLAYING_COMMANDS, Sandbox, assert_has, assert_near, quoted_binary};

/// No command can finish this in seconds.
const ENDLESS: &str = "seed = 1\npairs = 1000000\nanchor = 'old'
    engine = [{ name = 'new', particles = 4, salt = 1 }, { name = 'old', particles = 4 }]
    sprt = { elo0 = -0.5, elo1 = 0.5 }
    guard = { tolerance = 2, levels = { new = 0 } }
    calibrate = { vary = 'blunder_rate', precision = 1, levels = [{ elo = -50 }] }
    tune = { vary = { probe_fee = [0, 100] } }
    audit = { engine = 'new', effort = 100 }
    diff.pairs = 1000000";
const WEAKER: &str =
    "seed = 1\nengine = [{ name = 'new', kind = 'random' }, { name = 'old', particles = 4 }]";

fn is_test(command: &str) -> bool {
    ["gate", "guard", "audit", "diff"].contains(&command)
}

#[test]
fn each_command_ends_undecided_with_its_outputs_when_the_time_is_up() {
    let check = |command: &str| {
        let sandbox = Sandbox::new(ENDLESS);
        let own = if command == "diff" { "--set engine.new.salt=0" } else { "" };
        let junit = if is_test(command) { "--junit t.xml" } else { "" };
        let line = format!("{command} t.toml --time 4s --threads 1 --out r {own} {junit}");
        let result = sandbox.json_of(3, &line);
        assert_has(&result["warnings"].to_string(), "the time of 4 seconds ran out");
        assert_has(&sandbox.read("r/report.html"), "the time of 4 seconds ran out");
        if is_test(command) {
            assert_has(&sandbox.read("r/summary.md"), "the time of 4 seconds ran out");
            assert_has(&sandbox.read("t.xml"), "<skipped");
        }
    };
    std::thread::scope(|scope| {
        for command in PLAYING_COMMANDS {
            scope.spawn(move || check(command));
        }
    });
}

#[test]
fn what_the_time_cut_short_resumes_to_the_same_games() {
    let sandbox = Sandbox::new(&format!("time = '1s'\n{ENDLESS}"));
    sandbox.expect(3, "run t.toml --out cut");
    let last =
        sandbox.column("export cut games", "pair").pop().map_or(0, |pair| pair.parse().unwrap());
    for folder in ["cut", "whole"] {
        sandbox.ok(&format!("run t.toml --time 1h --pairs {} --out {folder}", last + 5u64));
    }
    assert_eq!(sandbox.ok("export cut games"), sandbox.ok("export whole games"));
}

#[test]
fn the_printed_bounds_give_the_same_gate_with_no_time_and_a_resumed_gate_keeps_them() {
    let sandbox = Sandbox::new(WEAKER);
    let timed = sandbox.json_of(1, "gate t.toml --time 1m --out timed");
    assert_eq!(timed["method"], "2-sprt");
    let summary = sandbox.read("timed/summary.md");
    let flags = &summary[summary.find("--set sprt.elo0").unwrap()..];
    let flags = &flags[..flags.find("2-sprt").unwrap() + "2-sprt".len()];
    assert_eq!(sandbox.json_of(1, &format!("gate t.toml {flags} --out again")), timed);
    assert_eq!(sandbox.read("again/journal.tsv"), sandbox.read("timed/journal.tsv"));

    for time in ["", "--time 10h"] {
        assert_eq!(sandbox.json_of(1, &format!("gate t.toml {time} --out timed")), timed);
    }
    assert_eq!(sandbox.json("report timed"), timed);
    // One that was stored with the default bounds keeps those, and given ones are never fitted.
    let plain = sandbox.json_of(1, "gate t.toml --out plain");
    assert_eq!(sandbox.json_of(1, "gate t.toml --time 10h --out plain"), plain);
    assert_eq!(sandbox.json_of(1, "gate t.toml --time 10h --set sprt.elo0=-20"), plain);
}

#[test]
fn fitted_bounds_also_fit_a_given_limit_of_pairs() {
    let gate = Sandbox::new(WEAKER).json_of(1, "gate t.toml --time 100h --pairs 100");
    // A 2-SPRT of 100 pairs can tell about 90 Elo.
    assert_near(gate["elo0"].number(), -90.0, 10.0);
}

#[test]
fn a_gate_with_room_for_few_pairs_passes_no_large_loss_and_still_fails_a_huge_one() {
    let sandbox = Sandbox::new(WEAKER);
    let gate = "gate t.toml --time 100h --pairs 20";
    assert_near(sandbox.json_of(1, gate)["elo0"].number(), -100.0, 0.01);
    let twin = "--set engine.new.kind=builtin --set engine.new.particles=4 --set engine.new.salt=2";
    assert_eq!(sandbox.json_of(3, &format!("{gate} {twin}"))["verdict"], "undecided");
}

#[test]
fn max_loss_agrees_with_each_verdict() {
    let sandbox = Sandbox::new(&format!("{WEAKER}\nsprt.elo0 = -100"));
    let failed =
        sandbox.json_of(1, "gate t.toml --set engine.new.kind=recapture --set sprt.elo0=-30");
    assert!(failed["max_loss"].number() > -failed["elo_low"].number());
    let twins = "gate t.toml --set engine.new.kind=builtin --set engine.new.particles=4 --set engine.new.salt=2";
    assert!(sandbox.json_of(0, twins)["max_loss"].number() <= 100.0);
    let undecided = sandbox.json_of(3, &format!("{twins} --pairs 10"));
    let loss = undecided["max_loss"].number();
    assert!(loss > 100.0);
    sandbox.prints(
        3,
        &format!("{twins} --pairs 10"),
        &format!("new is at most {} Elo weaker", loss.ceil()),
    );
    sandbox.prints(0, "gate t.toml --set sprt.candidate=old", "old is not weaker at all");
}

#[test]
fn a_gate_that_fails_early_plays_on_for_its_explanation_and_keeps_its_figures() {
    let sandbox = Sandbox::new(&format!("{WEAKER}\nsprt.elo0 = -200"));
    let gate = sandbox.json_of(1, "gate t.toml --out g");
    let pairs = gate["pairs"].count();
    assert!(pairs < 20 && pairs + gate["explaining_pairs"].count() == 64);
    assert_eq!(sandbox.rows("export g games").len(), 128);
    let bare = sandbox.json_of(1, &format!("gate t.toml --pairs {pairs}"));
    for key in ["pairs", "llr", "elo", "pentanomial", "max_loss", "games"] {
        assert_eq!(bare[key], gate[key], "{key}");
    }
    assert!(bare["findings"].items().len() < gate["findings"].items().len());
}

#[cfg(unix)]
#[test]
fn a_crash_after_the_fail_leaves_the_verdict() {
    let bot = format!(
        "n=0; while read -r line; do [ \"$line\" != ucinewgame ] || n=$((n + 1))
        [ $n -lt 60 ] || [ \"$line\" != go ] || exit; echo \"$line\"; done | {} engine random",
        quoted_binary()
    );
    let config = WEAKER.replace("kind = 'random'", "command = 'sh', args = ['bot.sh']");
    let sandbox = Sandbox::new(&format!("{config}\nsprt.elo0 = -200")).with("bot.sh", bot);
    for _ in 0..2 {
        let gate = sandbox.json_of(1, "gate t.toml --threads 1 --out g");
        assert_has(&gate["warnings"].to_string(), "ended by a crash");
    }
}

#[cfg(unix)]
#[test]
fn on_undecided_counts_the_end_of_the_time_but_passes_nothing_unplayed() {
    Sandbox::new(ENDLESS).expect(1, "gate t.toml --time 3s --on-undecided fail");
    let hung = Sandbox::with_mock(
        "variants = ['orthodox']
        engine = [{ name = 'new', command = 'sh', args = ['mock.sh', 'deaf'], nodes = 1 }, { kind = 'random' }]",
    );
    for bounds in ["", "--set sprt.elo0=-20"] {
        let output = hung.expect(3, &format!("gate t.toml --time 1s --on-undecided pass {bounds}"));
        assert_has(&(output.stdout + &output.stderr), "ran out");
    }
}

#[test]
fn a_dry_run_foretells_games_and_with_a_time_minutes_and_writes_nothing() {
    let sandbox = Sandbox::new(
        &ENDLESS.replace("1000000", "200").replace("precision = 1", "precision = 100"),
    );
    for command in PLAYING_COMMANDS {
        let plain = &sandbox.json(&format!("{command} t.toml --dry-run"))["forecast"];
        let timed =
            &sandbox.json(&format!("{command} t.toml --dry-run --time 1h --threads 1"))["forecast"];
        assert!(plain["games"].count() > 0 && plain["games"] == timed["games"], "{command}");
        assert!(plain["seconds"].is_null() && timed["cpu_seconds"].number() > 0.0, "{command}");
    }
    sandbox.prints(0, "run t.toml --dry-run --time 1h", "That should take 400 games: ");
    assert!(!sandbox.path("results").exists());
}

#[test]
fn a_calibration_that_lacks_budget_names_the_pairs_that_finish_it() {
    let sandbox = Sandbox::new(
        "seed = 1\nanchor = 'base'\nengine = [{ name = 'base', particles = 1 }]\nrules.max_plies = 200
        calibrate = { vary = 'blunder_rate', precision = 60, levels = [{ elo = -150 }] }",
    );
    let short = sandbox.json_of(3, "calibrate t.toml --pairs 60");
    let advice = short["advice"][0].text();
    let pairs = advice.split("--pairs: ").nth(1).unwrap().split(' ').next().unwrap();
    let whole = sandbox.json_of(0, &format!("calibrate t.toml --pairs {pairs}"));
    assert!(pairs.parse::<u64>().unwrap() < 4 * whole["pairs"].count(), "{advice}");
}

#[test]
fn a_time_needs_its_unit_and_has_limits() {
    let sandbox = Sandbox::new(ENDLESS);
    for time in ["90", "0s", "10ms", "-5s", "2years", "soon", "''", "99999999999999999999h"] {
        sandbox.refuses(&format!("run t.toml --time {time}"), "such as 90s, 10m or 2h");
    }
    for (time, words) in [
        ("'1h 30m'", "90 minutes"),
        ("1.5h", "90 minutes"),
        ("2M", "2 minutes"),
        ("'45 seconds'", "45 seconds"),
    ] {
        sandbox.prints(0, &format!("run t.toml --dry-run --time {time}"), &format!("In {words},"));
    }
}
