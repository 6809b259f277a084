//! `gate`, `stats` and `rate`.

use serde_json::json;

use crate::json::Json;
use crate::support::{MIXED, Sandbox, assert_has, assert_near, own_match};

const WEAKER: &str = "seed = 1\nengine = [{ name = 'new', particles = 2 }, { name = 'old', particles = 16 }]\nsprt = { elo0 = -40, elo1 = 0 }";

const TWINS: &str =
    "seed = 1\nengine = [{ name = 'new', particles = 1 }, { name = 'old', particles = 1 }]";
const WEAK_NEW: &str = "--set engine.new.blunder_rate=1 --set engine.old.particles=8";
const WEAK_OLD: &str = "--set engine.old.blunder_rate=1 --set engine.new.particles=8";

/// The pairs of a gate or a pairing, as `stats` takes them.
fn counts(figures: &Json) -> String {
    figures["pentanomial"].to_string().replace(['[', ']'], "")
}

#[test]
fn a_weaker_candidate_fails_at_the_same_pair_on_any_threads() {
    let sandbox = Sandbox::new(WEAKER);
    let [one, four] = [1, 4].map(|threads| {
        sandbox.json_of(1, &format!("gate t.toml --threads {threads} --junit gate.xml"))
    });
    assert_eq!(one, four);
    assert_eq!(one["verdict"], "fail");
    assert_eq!(sandbox.exports("results/t-1"), sandbox.exports("results/t-2"));

    let by_hand = sandbox.json(&format!("stats --counts {} --sprt -40,0", counts(&one)));
    assert_near(by_hand["llr"].number(), one["llr"].number(), 1e-6);
    assert_near(by_hand["elo"].number(), one["elo"].number(), 1e-3);
    let pairs = one["pairs"].count();
    let shorter = sandbox.json_of(3, &format!("gate t.toml --pairs {}", pairs - 1));
    assert_eq!(shorter["verdict"], "undecided");

    let line = one["replays"][0].text();
    sandbox.ok(line.strip_prefix("kriegbench ").unwrap().split("  #").next().unwrap());
    assert_has(&sandbox.read("gate.xml"), "<failure message=\"FAIL: new is weaker than old.");
    assert_has(&sandbox.read("results/t-1/summary.md"), line);
}

#[test]
fn a_gate_stops_at_the_first_pair_past_the_bound_of_its_own_error_rates() {
    let sandbox =
        Sandbox::new(&format!("{TWINS}\nsprt = {{ elo0 = -60, alpha = 0.2, beta = 0.01 }}"));
    for (weak, code, bound) in [(WEAK_NEW, 1, 0.01 / 0.8), (WEAK_OLD, 0, 0.99 / 0.2)] {
        let last = sandbox.json_of(code, &format!("gate t.toml {weak}"));
        let pairs = last["pairs"].count() - 1;
        let before = sandbox.json_of(3, &format!("gate t.toml {weak} --pairs {pairs}"));
        let [before, last] = [before, last].map(|gate| gate["llr"].number() / f64::ln(bound));
        assert!(before < 1.0 && 1.0 <= last, "{before} and {last} of the way");
    }
}

#[test]
fn a_gate_on_a_larger_run_counts_only_the_pairs_of_its_two_engines() {
    let sandbox = Sandbox::new(MIXED);
    let tables = sandbox.json("run t.toml --set variants=kriegspiel --out r");
    let gate =
        sandbox.json_of(3, "gate r --set sprt.candidate=large --set sprt.baseline=recapture");
    let pairing = tables["variants"][0]["pairings"].row("first", "large");
    assert_eq!(gate["pentanomial"], pairing["pentanomial"]);
}

#[test]
fn play_is_identical_only_if_it_was_in_every_pair() {
    let sandbox = Sandbox::new(
        "seed = 1\npairs = 2\nrules.max_plies = 3\nopenings = { book = 'b.txt', order = 'sequential' }
         engine = [{ name = 'new', white_script = 'h2h3' }, { name = 'old' }]",
    );
    // The second opening leaves the script no move.
    sandbox.write("b.txt", "1. e4 e5\n\n1. d4 d5 2. c4\n");
    assert_eq!(sandbox.json_of(3, "gate t.toml")["identical_play"], false);
}

#[test]
fn identical_pairs_are_evidence_like_any_other() {
    let sandbox = Sandbox::new(TWINS);
    let output = sandbox.expect(0, "gate t.toml --set sprt.elo0=-50");
    assert_has(&output.stdout, "PASS: new is not 50 Elo weaker than old.");
    assert_has(&output.stdout, "No difference in 48 games: every pair was the same game twice.");
    assert_has(&output.stdout, "That rules out a loss of 50 Elo, but not a fault");
    assert_has(&output.stdout, "They are the same program.");
    assert_has(&output.stderr, "Chance of passing");

    // A loss of 2 Elo may be one pair in 174.
    let close = sandbox.json_of(3, "gate t.toml --set sprt.elo0=-2 --pairs 150");
    assert_eq!(close.pick(["pairs", "identical_play"]), [json!(150), json!(true)]);
    assert!(close["elo_low"].number() < -5.4);
    assert_eq!(sandbox.json("gate t.toml")["elo"], 0.0);
}

#[test]
fn a_verdict_says_what_it_rules_out() {
    let sandbox = Sandbox::new(TWINS);
    for (code, [elo0, elo1], more, sentence) in [
        (0, [-200, -100], "", "PASS: new is not 200 Elo weaker than old."),
        (1, [0, 100], "", "FAIL: new is not 100 Elo stronger than old."),
        (1, [-100, -50], WEAK_NEW, "FAIL: new is more than 50 Elo weaker than old."),
        (0, [0, 100], WEAK_OLD, "PASS: new is stronger than old."),
        (0, [50, 150], WEAK_OLD, "PASS: new is more than 50 Elo stronger than old."),
    ] {
        let arguments = format!("gate t.toml --set sprt.elo0={elo0} --set sprt.elo1={elo1} {more}");
        sandbox.prints(code, &arguments, sentence);
    }
    let sentence = "UNDECIDED: new may be 20 Elo weaker than old, or as strong as it.";
    sandbox.prints(3, "gate t.toml --set sprt.elo0=-20 --set sprt.elo1=0 --pairs 2", sentence);
}

#[test]
fn a_gate_has_one_elo_in_every_format() {
    let sandbox = Sandbox::new(TWINS);
    let gate = sandbox.json("gate t.toml --out g --set engine.new.salt=1 --set sprt.elo0=-150");
    let plain = sandbox.json(&format!("stats --counts {}", counts(&gate)));
    assert!(gate["elo"].number() < plain["elo"].number() - 1.0);

    let tables = &gate["variants"][0];
    let place = usize::from(gate["elo"].number() < 0.0);
    let new = &tables["standings"][place];
    assert_eq!(tables["standings"][0]["gap"], gate["elo"].number().abs());
    let csv = sandbox.rows("report g --format csv");
    for key in ["elo", "elo_low", "elo_high"] {
        assert_eq!([&new[key], &tables["pairings"][0][key]], [&gate[key]; 2]);
        assert_eq!(csv[place][key], gate[key].to_string());
        assert_has(&sandbox.read("g/pairings.csv"), &csv[place][key]);
    }
    let [elo, low, high] = ["elo", "elo_low", "elo_high"].map(|key| gate[key].number());
    for text in
        [sandbox.ok("report g"), sandbox.read("g/summary.md"), sandbox.read("g/report.html")]
    {
        assert_has(&text, &format!("Elo {elo:+.0} ({low:+.0} to {high:+.0})"));
    }
}

#[test]
fn an_undecided_gate_counts_as_it_is_told_to() {
    let sandbox = Sandbox::new(WEAKER);
    for (flag, code, element) in [
        ("", 3, "<skipped"),
        ("--on-undecided pass", 0, "failures=\"0\""),
        ("--on-undecided fail", 1, "<failure"),
    ] {
        let gate = sandbox.json_of(code, &format!("gate t.toml --pairs 2 --junit gate.xml {flag}"));
        assert_eq!(gate["pairs"], 2);
        assert_has(&sandbox.read("gate.xml"), element);
    }
}

#[test]
fn a_gate_resumes_only_where_it_is_told_to_and_with_the_same_engines() {
    let sandbox = Sandbox::new(WEAKER);
    sandbox.expect(3, "gate t.toml --pairs 3 --out g");
    sandbox.says(1, "gate t.toml --out g", "reused 6.");
    sandbox.says(1, "gate t.toml", "reused 0.");
    sandbox.refuses("gate t.toml --out g --set engine.new.particles=64", "was 2 and is now 64");
}

#[test]
fn merged_shards_are_judged_on_their_unbroken_pairs() {
    let sandbox = Sandbox::new(WEAKER);
    let local = sandbox.json_of(1, "gate t.toml");
    for range in ["0..4", "4..5", "5..150"] {
        sandbox.ok(&format!("run t.toml --pair-range {range} --out {range}"));
    }
    sandbox.ok("merge 0..4 5..150 --out m");
    let broken = sandbox.json_of(3, "gate t.toml --out m --on-undecided pass --junit gate.xml");
    assert_eq!(broken["pairs"], 4);
    assert_has(&sandbox.read("gate.xml"), "<skipped");
    sandbox.ok("merge 4..5 --out m");
    for merged in ["gate m", "gate t.toml --out m"].map(|arguments| sandbox.json_of(1, arguments)) {
        for key in ["pairs", "llr", "games"] {
            assert_eq!(merged[key], local[key], "{key}");
        }
    }
}

#[cfg(unix)]
#[test]
fn one_engine_fault_breaks_a_gate() {
    let sandbox = Sandbox::with_mock(
        "variants = ['orthodox']\nopenings.random_plies = 0\nengine = [{ nodes = 10 }, { command = 'sh', args = ['mock.sh', 'dies'], env.PIDS = 'pids', nodes = 1 }]",
    );
    sandbox.says(4, "gate t.toml", "forfeited");
}

#[cfg(unix)]
#[test]
fn allowed_crashes_are_a_warning_in_every_format() {
    let sandbox = Sandbox::with_mock(
        "seed = 1\nmax_fault_share = 1\nvariants = ['orthodox']\nsprt.elo0 = -200\n\
         engine = [{ nodes = 10 }, { command = 'sh', args = ['mock.sh', 'dies'], nodes = 1 }]",
    );
    sandbox.ok("gate t.toml --out g --junit gate.xml");
    sandbox.ok("run t.toml --pairs 2 --out r");
    for file in ["gate.xml", "g/summary.md"] {
        assert_has(&sandbox.read(file), "games ended by a crash");
    }
    for report in ["report g", "report r"] {
        sandbox.warns_in_every_format(report, "games ended by a crash");
    }
}

#[test]
fn the_tables_of_a_match_that_a_test_ended_allow_for_that() {
    let sandbox = Sandbox::new("");
    let engines = own_match("blunder_rate=0.5", "blunder_rate=0.5,salt=1");
    let sprt = "-sprt elo0=-200 elo1=0 alpha=0.05 beta=0.05 model=logistic";
    sandbox.ok(&format!("{engines} -each nodes=20 -rounds 200 -repeat -out m {sprt}"));
    let pairing = &sandbox.tables("report m")["pairings"][0];
    let stats = |flags| sandbox.json(&format!("stats --counts {} {flags}", counts(pairing)));
    let [own, stopped, plain] =
        [pairing, &stats("--sprt -200,0"), &stats("")].map(|figures| figures["elo"].number());
    assert!((own - stopped).abs() < 1e-3 && (own - plain).abs() > 1.0, "{own} {stopped} {plain}");
    assert_has(&sandbox.read("m/pairings.csv"), &format!(",{},", pairing["elo"]));
}

#[test]
fn los_is_one_figure_in_every_format() {
    let sandbox = Sandbox::new("");
    for counts in ["0,0,0,1,0", "0,0,0,0,3", "10,40,100,50,12"] {
        let stats = sandbox.json(&format!("stats --counts {counts}"));
        let los = stats["los"].number();
        assert!(los < 0.975 && stats["elo_low"].number() < 0.0, "{stats}");
        sandbox.prints(0, &format!("stats --counts {counts}"), &format!("{:.1}%", 100.0 * los));
    }
    sandbox.write("t.toml", WEAKER);
    let run = sandbox.json("run t.toml --pairs 1 --out r");
    let los = &run["variants"][0]["pairings"][0]["los"];
    assert!((0.1..0.9).contains(&los.number()));
    sandbox.prints(0, "report r", &format!("{:.1}%", 100.0 * los.number()));
    assert_has(&sandbox.read("r/pairings.csv"), &format!(",{los}"));
}

#[test]
fn stats_gives_known_answers_and_refuses_bad_counts() {
    let sandbox = Sandbox::new("");
    sandbox.prints(0, "stats --counts 20,180,500,260,40", "+21 (+12 to +30)");
    let sweep = sandbox.json("stats --counts 0,0,0,0,100 --sprt 0,5");
    assert!(sweep["elo"].is_null());
    assert_near(sweep["elo_low"].number(), 570.0, 0.5);
    for (arguments, cause) in [
        ("1,2", "3 counts of games or 5 of pairs"),
        ("1,-2,3", "whole number"),
        ("1,2,3 --sprt 5,0", "--sprt"),
        ("1,2,3 --sprt 0,nan", "--sprt"),
    ] {
        sandbox.refuses(&format!("stats --counts {arguments}"), cause);
    }
}

#[test]
fn rate_finds_the_tables_of_a_run_in_its_pgn() {
    let sandbox = Sandbox::new(MIXED);
    let run = sandbox.json("run t.toml --pairs 8 --set anchor=small --out r");
    sandbox.write("games.pgn", sandbox.ok("export r pgn"));
    let rated = sandbox.json("rate games.pgn --anchor small=1500");
    for variant in 0..2 {
        let [run, rated] = [&run, &rated].map(|tables| &tables["variants"][variant]);
        assert_eq!(run.pick(["pairings", "endings"]), rated.pick(["pairings", "endings"]));
        let low = |tables: &Json| tables["standings"][0]["elo_low"].number();
        assert_near(low(rated), low(run) + 1500.0, 0.01);
    }
    sandbox.refuses("rate games.pgn --anchor smal=0", "did you mean `small`?");
}

/// On fewer pairs the intervals are wider on purpose, and cover more often than the upper limit here.
#[test]
#[ignore = "plays many games"]
fn lengthy_the_intervals_of_equal_engines_cover_zero() {
    let sandbox = Sandbox::new(
        "pairs = 100\nvariants = ['orthodox']\nrules.max_plies = 200\nengine = [{ nodes = 10, blunder_rate = 0.1, salt = [1, 2, 3, 4, 5] }]",
    );
    let (mut covered, mut all) = (0, 0);
    for seed in 0..20 {
        let tables = sandbox.json(&format!("run t.toml --seed {seed} --out r{seed}"));
        for pairing in tables["variants"][0]["pairings"].items() {
            let interval = pairing["elo_low"].number()..pairing["elo_high"].number();
            covered += u32::from(interval.contains(&0.0));
            all += 1;
        }
    }
    assert!(all == 200 && (181..=198).contains(&covered), "{covered} of {all}");
}
