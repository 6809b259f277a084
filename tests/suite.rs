//! Moments of games as tests.

use crate::support::{BINARY, Sandbox, assert_has};

/// Black's queen can take back on d5, and `recapture` always tries a man that can.
const RECAPTURE: &str = r#"
[[case]]
name = "takes back"
side = "black"
rules = "wild16"
history = ["opponent: moved", "d7d5: moved tries 1", "opponent: moved capture d5 pawn"]
best = ["Qxd5"]
"#;

#[test]
fn a_lost_game_becomes_a_failing_case_in_three_commands() {
    let sandbox = Sandbox::new("")
        .with("lost.pgn", "1. e4 {(:)} d5 {(:)} 2. exd5 {(Xd5:)} Qxd5 {(Xd5:)} 1-0");
    sandbox.ok("import lost.pgn --out lost");
    let case = sandbox.ok("show lost --ply 4 --format case");
    assert_has(&case, "\"opponent: moved capture d5 pawn\",\n]\navoid = [\"d8d5\"]");
    assert!(!case.contains("e2e4") && !case.contains("e4d5"), "{case}");
    sandbox.write("cases.toml", case);
    let output = sandbox.expect(1, "suite cases.toml --engine recapture --junit j.xml --out s");
    assert_has(&output.stdout, "d8d5 100.0% (bad)");
    assert_has(&sandbox.read("j.xml"), r#"tests="1" failures="1""#);
    assert_has(&sandbox.read("s/summary.md"), "0 of 1 case passed");
    sandbox.ok("suite cases.toml --engine random --set min_share=0.8");
}

#[test]
fn an_external_engine_is_given_the_history_and_threads_change_nothing() {
    let sandbox = Sandbox::new(RECAPTURE);
    let suite = |engine: &str, threads| {
        let flags = format!("--threads {threads} --seeds 40 --set min_share=0");
        sandbox.json(&format!("suite t.toml --engine '{engine}' {flags}"))["cases"].clone()
    };
    let built_in = suite("particles=2,blunder_rate=0.5", 1);
    assert!(built_in[0]["attempts"].items().len() > 3);
    let external = format!("command={BINARY:?},args=[engine,\"particles=2,blunder_rate=0.5\"]");
    assert_eq!(suite(&external, 2), built_in);
    assert_eq!(suite("recapture", 2)[0]["share"], 1.0);
}

#[test]
fn every_ply_of_a_game_makes_a_case_that_can_be_read() {
    let sandbox = Sandbox::new("");
    for (run, flags) in [
        ("k", "--rules standard"),
        ("w", "--rules wild16 --opening e4"),
        ("o", "--variant chess960"),
    ] {
        sandbox.ok(&format!(
            "play --seed 5 --white random --black recapture --max-plies 40 {flags} --out {run}"
        ));
        let cases =
            (1..=40).map(|ply| sandbox.ok(&format!("show {run} --ply {ply} --format case")));
        sandbox.write("cases.toml", cases.collect::<String>());
        let found = sandbox.json("suite cases.toml --engine recruit --seeds 2 --set min_share=0");
        assert_eq!(found["cases"].items().len(), 40);
        sandbox.refuses(&format!("show {run} --ply 41 --format case"), "from 1 to 40");
    }
}

#[test]
fn a_perfect_info_case_asks_for_a_move() {
    let sandbox =
        Sandbox::new("[[case]]\nvariant = 'orthodox'\nopening = 'f3 e5 g4'\nbest = 'Qh4#'");
    sandbox.ok("suite t.toml --engine nodes=500 --seeds 3");
    sandbox.expect(1, "suite t.toml --engine random");
}

#[test]
fn a_case_that_cannot_be_is_refused_with_its_place() {
    for (old, new, expected) in [
        (
            "d7d5:",
            "d6d5:",
            "t.toml:6:31: \"d6d5: moved tries 1\" cannot be heard: d6d5 is `nonsense`: the player has no man on d6",
        ),
        ("capture d5", "capture e8", "no man to lose on e8"),
        ("d5 pawn", "d5 prawn", "the referee has no such answer"),
        ("\"opponent: moved\",", "\"opponent: illegal\",", "wild16 rules never let this be heard"),
        (", \"opponent: moved capture d5 pawn\"", "", "ends on the opponent's turn"),
        (
            "Qxd5",
            "e7d6",
            "t.toml:7:9: \"e7d6\" in `best` would be `nonsense`: by the last announcement",
        ),
        ("best = [\"Qxd5\"]", "", "needs attempts under `best` or `avoid`"),
        ("best", "bets", "did you mean `best`"),
    ] {
        let sandbox = Sandbox::new(&RECAPTURE.replace(old, new));
        sandbox.refuses("suite t.toml --engine random", expected);
    }
}

#[cfg(unix)]
#[test]
fn an_engine_that_crashes_or_hangs_ends_a_suite_and_an_audit_with_its_fault() {
    let sandbox = Sandbox::with_mock("[[case]]\nside = 'white'\nhistory = []\nbest = ['e4']");
    for (mode, fault) in [("dies", "assertion failed"), ("deaf", "did not send `bestmove`")] {
        let engine = format!("command=sh,args=[mock.sh,{mode}],timeout_ms=500");
        for command in ["suite t.toml --engine", "audit"] {
            let error = sandbox.expect(4, &format!("{command} {engine} --threads 2")).stderr;
            assert_has(&error, "forfeited a game");
            assert_has(&error, fault);
        }
    }
}

#[test]
fn a_suite_in_epd_has_its_best_moves_its_bad_ones_and_its_names() {
    let sandbox = Sandbox::new("");
    let mate = include_str!("fixtures/books/suite.epd");
    let others = "6k1/5ppp/8/8/8/8/8/R5K1 w KQ - am Ra8+! Rb1; id \"a; b\";\n\
                  6k1/5ppp/8/8/8/8/8/R5K1 w - - 3 9 bm Rb1, a1a8; c0 Ra8\n";
    for name in ["s.epd", "s.txt"] {
        sandbox.write(name, format!("# Mates\n{mate}\n{others}"));
        let report = sandbox.json_of(1, &format!("suite {name} --engine depth=2 --seeds 2"));
        assert_eq!(report["cases"].column("name"), ["back rank", "a; b", "case 3"]);
        assert_eq!(report["cases"].column("verdict"), ["pass", "fail", "pass"]);
    }
    for (from, to, expected) in [
        ("Ra8#", "Rb8", "\"Rb8\" in `best` is not a legal move"),
        ("id ", "4k3/8/8/8/8/8/8/R3K3 w - - id ", "this line has a second position"),
        ("bm Ra8#;", "dm 1;", "needs moves after `bm` or `am`"),
    ] {
        sandbox.write("s.epd", format!("{mate}{}", mate.replace(from, to)));
        let stderr = sandbox.expect(2, "suite s.epd --engine random").stderr;
        assert_has(&stderr, "s.epd:2:");
        assert_has(&stderr, expected);
    }
}
