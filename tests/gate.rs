//! `gate`, `stats` and `rate`.

use serde_json::Value as Json;

use crate::support::{Desk, MIXED, assert_has};

const WEAKER: &str = "seed = 1\nengine = [{ name = 'new', particles = 2 }, { name = 'old', particles = 16 }]\nsprt = { elo0 = -40, elo1 = 0 }";

fn verdict(desk: &Desk, code: i32, arguments: &str) -> Json {
    serde_json::from_str(&desk.expect(code, &format!("gate {arguments} --format json")).stdout)
        .unwrap()
}

#[test]
fn a_weaker_candidate_fails_at_the_same_pair_on_any_threads() {
    let desk = Desk::new(WEAKER);
    let [one, four] = [1, 4]
        .map(|threads| verdict(&desk, 1, &format!("t.toml --threads {threads} --junit gate.xml")));
    assert_eq!((&one, &one["verdict"]), (&four, &"fail".into()));
    assert_eq!(desk.exports("results/t-1"), desk.exports("results/t-2"));

    let counts = one["pentanomial"].to_string().replace(['[', ']'], "");
    let by_hand = desk.json(&format!("stats --counts {counts} --sprt -40,0"));
    assert!((by_hand["llr"].as_f64().unwrap() - one["llr"].as_f64().unwrap()).abs() < 1e-6);
    let pairs = one["pairs"].as_u64().unwrap();
    assert_eq!(verdict(&desk, 3, &format!("t.toml --pairs {}", pairs - 1))["verdict"], "undecided");

    let line = one["replays"][0].as_str().unwrap();
    desk.ok(line.strip_prefix("kriegbench ").unwrap().split("  #").next().unwrap());
    assert_has(&desk.read("gate.xml"), "<failure message=\"FAIL: the lead of new over old");
    assert_has(&desk.read("results/t-1/summary.md"), line);
}

#[test]
fn an_engine_against_itself_is_known_for_that() {
    let desk = Desk::new(&WEAKER.replace("16", "2"));
    let output = desk.expect(0, "gate t.toml --set sprt.model=normalised --set sprt.elo0=-2");
    assert_has(
        &output.stdout,
        "PLAY WAS IDENTICAL: every pair was the same game twice. They are the same program.",
    );
    assert_has(&output.stdout, "after 100 pairs");
    assert_has(&output.stderr, "Chance of passing");
    desk.expect(1, "gate t.toml --set sprt.elo0=0 --set sprt.elo1=5");
}

#[test]
fn an_undecided_gate_counts_as_it_is_told_to() {
    let desk = Desk::new(WEAKER);
    for (flag, code, element) in [
        ("", 3, "<skipped"),
        ("--on-undecided pass", 0, "failures=\"0\""),
        ("--on-undecided fail", 1, "<failure"),
    ] {
        assert_eq!(
            verdict(&desk, code, &format!("t.toml --pairs 2 --junit gate.xml {flag}"))["pairs"],
            2
        );
        assert_has(&desk.read("gate.xml"), element);
    }
}

#[test]
fn a_gate_resumes_only_where_it_is_told_to_and_with_the_same_engines() {
    let desk = Desk::new(WEAKER);
    desk.expect(3, "gate t.toml --pairs 3 --out g");
    assert_has(&desk.expect(1, "gate t.toml --out g").stderr, "reused 6.");
    assert_has(&desk.expect(1, "gate t.toml").stderr, "reused 0.");
    assert_has(
        &desk.expect(2, "gate t.toml --out g --set engine.new.particles=64").stderr,
        "was 2 and is now 64",
    );
}

#[test]
fn merged_shards_are_judged_on_their_unbroken_pairs() {
    let desk = Desk::new(WEAKER);
    let local = verdict(&desk, 1, "t.toml");
    for range in ["0..4", "4..5", "5..150"] {
        desk.ok(&format!("run t.toml --pair-range {range} --out {range}"));
    }
    desk.ok("merge 0..4 5..150 --out m");
    assert_eq!(verdict(&desk, 3, "t.toml --out m --on-undecided pass")["pairs"], 4);
    desk.ok("merge 4..5 --out m");
    for merged in ["m", "t.toml --out m"].map(|arguments| verdict(&desk, 1, arguments)) {
        assert_eq!(
            [&merged["pairs"], &merged["llr"], &merged["games"]],
            [&local["pairs"], &local["llr"], &local["games"]]
        );
    }
}

#[cfg(unix)]
#[test]
fn one_engine_fault_breaks_a_gate() {
    let desk = Desk::new(
        "variants = ['orthodox']\nopenings.random_plies = 0\nengine = [{ nodes = 10 }, { command = 'sh', args = ['mock.sh', 'dies'], env.PIDS = 'pids', nodes = 1 }]",
    );
    desk.write("mock.sh", include_str!("mock_engine.sh"));
    assert_has(&desk.expect(4, "gate t.toml").stderr, "forfeited");
}

#[test]
fn stats_gives_known_answers_and_refuses_bad_counts() {
    let desk = Desk::new("");
    assert_has(&desk.ok("stats --counts 20,180,500,260,40"), "+21 (+12 to +30)");
    let sweep = desk.json("stats --counts 0,0,0,0,100 --sprt 0,5");
    assert_eq!((&sweep["elo"], sweep["elo_low"].as_f64().unwrap().round()), (&Json::Null, 685.0));
    for (arguments, cause) in [
        ("1,2", "3 counts of games or 5 of pairs"),
        ("1,-2,3", "whole number"),
        ("1,2,3 --sprt 5,0", "--sprt"),
        ("1,2,3 --sprt 0,nan", "--sprt"),
    ] {
        assert_has(&desk.expect(2, &format!("stats --counts {arguments}")).stderr, cause);
    }
}

#[test]
fn rate_finds_the_tables_of_a_run_in_its_pgn() {
    let desk = Desk::new(MIXED);
    let run = desk.json("run t.toml --pairs 8 --set anchor=small --out r");
    desk.write("games.pgn", desk.ok("export r pgn"));
    let rated = desk.json("rate games.pgn --anchor small=1500");
    for (run, rated) in
        run["variants"].as_array().unwrap().iter().zip(rated["variants"].as_array().unwrap())
    {
        assert_eq!([&run["pairings"], &run["endings"]], [&rated["pairings"], &rated["endings"]]);
        let low = |tables: &Json| tables["standings"][0]["elo_low"].as_f64().unwrap();
        assert!((low(rated) - low(run) - 1500.0).abs() < 0.01, "{run}\n{rated}");
    }
    assert_has(&desk.expect(2, "rate games.pgn --anchor smal=0").stderr, "did you mean `small`?");
}

#[test]
#[ignore = "plays many games"]
fn lengthy_the_intervals_of_equal_engines_cover_zero() {
    let desk = Desk::new(
        "pairs = 20\nvariants = ['orthodox']\nrules.max_plies = 200\nengine = [{ nodes = 10, blunder_rate = 0.1, salt = [1, 2, 3, 4, 5] }]",
    );
    let (mut covered, mut all) = (0, 0);
    for seed in 0..20 {
        for pairing in desk.json(&format!("run t.toml --seed {seed} --out r{seed}"))["variants"][0]
            ["pairings"]
            .as_array()
            .unwrap()
        {
            covered += u32::from(
                pairing["elo_low"].as_f64() < Some(0.0) && pairing["elo_high"].as_f64() > Some(0.0),
            );
            all += 1;
        }
    }
    assert!(all == 200 && (181..=198).contains(&covered), "{covered} of {all}");
}
