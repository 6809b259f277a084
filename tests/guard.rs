//! `guard`, from a calibration to a verdict on each level.

use crate::support::{Sandbox, assert_has, assert_near};

const LEVELS: &str = r#"
seed = 4
anchor = "base"
engine = [
    { name = "base", particles = 2, engine_revision = 1 },
    { name = "twin", particles = 2, engine_revision = 1, salt = 1 },
    { name = "other", particles = 2, engine_revision = 1, salt = 2 },
]
guard = { tolerance = 120, levels = { twin = 0, other = 0 } }
"#;

#[test]
fn calibrated_levels_pass_until_one_is_changed() {
    let sandbox = Sandbox::new(
        r#"seed = 2
        anchor = "base"
        engine = [{ name = "base", particles = 1, engine_revision = 1 }]
        [calibrate]
        vary = "particles"
        range = [1, 16]
        along = { probe_fee = [0, 60] }
        precision = 60
        levels = [{ name = "easy", elo = 0 }, { name = "hard", elo = 220 }]
        [guard]
        tolerance = 160"#,
    );
    let found = sandbox.json("calibrate t.toml --out levels");
    let particles = found["levels"][1]["value"].number();
    let fee = (20.0 * 4f64.powf(particles.ln() / 16f64.ln()) - 20.0).round();
    let settings = format!("particles = {particles}\nprobe_fee = {fee}\n");
    assert_has(&sandbox.read("levels/levels.toml"), &settings);

    let config = "guard t.toml --set include=levels/levels.toml";
    let passed = sandbox.json(config);
    assert_near(passed["levels"][1]["target"].number(), found["levels"][1]["elo"].number(), 0.1);
    let [low, high] = ["elo_low", "elo_high"].map(|key| found["levels"][1][key].number());
    assert_near(passed["levels"][1]["target_margin"].number(), (high - low) / 2.0, 0.1);

    let weakened = format!("{config} --set engine.hard.blunder_rate=0.6");
    let failed = sandbox.json_of(1, &format!("{weakened} --junit j.xml --out bad"));
    assert_eq!(failed["levels"].column("verdict"), ["pass", "fail"]);
    assert_has(&sandbox.read("j.xml"), r#"tests="2" failures="1""#);
    assert_has(&sandbox.read("bad/summary.md"), "hard is too weak");
    assert_has(&sandbox.read("bad/summary.md"), "1. hard ");
    assert_eq!(sandbox.json("explain bad")["findings"], failed["levels"][1]["findings"]);

    sandbox
        .refuses(&format!("{config} --set guard.tolerance=40"), "too loose for a tolerance of 40");
}

#[test]
fn a_level_that_has_become_stronger_fails_too() {
    let sandbox = Sandbox::new(LEVELS);
    sandbox.prints(1, "guard t.toml --set engine.twin.particles=12", "twin is too strong");
}

#[test]
fn a_guard_says_what_it_rules_out_and_has_one_elo_in_every_format() {
    let sandbox = Sandbox::new(LEVELS);
    let guard = sandbox.json("guard t.toml --out g");
    sandbox.prints(0, "report g", "PASS: no level is 120 Elo off its rating");
    let csv = sandbox.rows("report g --format csv");
    let tables = &guard["variants"][0];
    for level in guard["levels"].items() {
        let standing = tables["standings"].row("engine", level["name"].text());
        let pairing = tables["pairings"].row("second", level["name"].text());
        assert_eq!(pairing["first"], "base");
        let line = csv.iter().find(|row| level["name"] == row["engine"]).unwrap();
        for (key, opposite) in [("elo", "elo"), ("elo_low", "elo_high"), ("elo_high", "elo_low")] {
            assert_eq!(standing[key], level[key]);
            assert_eq!(line[key], level[key].to_string());
            assert_eq!(-pairing[opposite].number(), level[key].number());
        }
    }
}

#[test]
fn the_verdict_is_the_same_on_any_threads_and_after_a_break() {
    let sandbox = Sandbox::new(LEVELS);
    let whole = sandbox.json("guard t.toml --out one --threads 1");
    assert_eq!(sandbox.json("guard t.toml --out three --threads 3"), whole);
    let journal = sandbox.read("three/journal.tsv");
    let kept: Vec<&str> = journal.split_inclusive('\n').take(90).collect();
    sandbox.write("three/journal.tsv", kept.concat());
    assert_eq!(sandbox.json("report three")["verdict"], "undecided");
    assert_eq!(sandbox.json("guard t.toml --out three"), whole);
}

#[test]
fn a_limit_leaves_it_undecided_and_a_dry_run_only_forecasts() {
    let sandbox = Sandbox::new(LEVELS);
    sandbox.says(0, "guard t.toml --dry-run", "that takes about");
    assert!(!sandbox.path("results").exists());
    sandbox.prints(3, "guard t.toml --pairs 20 --junit j.xml", "It reached its limit of 20 pairs");
    assert_has(&sandbox.read("j.xml"), r#"skipped="2""#);
    sandbox.expect(1, "guard t.toml --pairs 20 --on-undecided fail");
}

#[test]
fn a_broken_engine_gives_no_verdict() {
    let sandbox = Sandbox::new(
        "anchor = 'random'\nguard.levels = { bot = 0 }\n\
         engine = [{ kind = 'random' }, { name = 'bot', command = 'no-such-program' }]",
    );
    sandbox.expect(4, "guard t.toml --out run --junit j.xml");
    assert_has(&sandbox.read("run/summary.md"), "Guard: broken");
    assert_has(&sandbox.read("j.xml"), r#"errors="1""#);
}

#[test]
fn a_bad_table_is_refused() {
    let sandbox = Sandbox::new(LEVELS);
    for (change, error) in [
        ("guard.levels={base=0}", "so it is no level"),
        ("guard.levels={twim=0}", "did you mean `twin`"),
        ("guard.levels.twin=high", "must be a number"),
        ("guard.alpha=0", "`alpha` must be from 0.0001 to 0.25"),
        ("guard={}", "no engine has a `rating`"),
        (
            "guard={} --set 'engine.twin.rating={elo=0,anchor=\"old\"}'",
            "rated with the anchor \"old\"",
        ),
    ] {
        sandbox.refuses(&format!("guard t.toml --set {change}"), error);
    }
}
