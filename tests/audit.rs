//! `audit`, on targets that are cheap to ask.

use std::thread::sleep;
use std::time::Duration;

use serde_json::json;

use crate::json::Json;
use crate::support::{Sandbox, assert_has, kill, quoted_binary};

/// Black walls in its own king, so that a knight mates it on f6.
const SMOTHERED: &str = "
seed = 1
audit = { effort = 1, games = 40, endgame_games = 4 }
engine = [{ name = 'bot', kind = 'recapture', black_script = 'e7e6 g8e7 g7g6 a7a6 h7h6 a6a5' }]
";

/// So few men that a search takes a moment.
const SMALL: &str = "
seed = 2
rules = { start_fen = '4k1n1/4p3/8/8/8/8/4P3/1N2K3 w - -', max_plies = 40 }
audit = { effort = 1, games = 30, endgame_games = 2, max_gain = 2000 }
engine = [{ name = 'bot', particles = 1 }]
";

#[test]
fn a_planted_hole_is_found_and_each_finding_can_be_replayed() {
    let sandbox = Sandbox::new(SMOTHERED);
    let found = sandbox.json_of(1, "audit t.toml --out r --junit audit.xml");
    assert_eq!(found["verdict"], "fail");
    let line = &found["lines"][0];
    assert_eq!(line["side"], "white");
    assert_eq!(line["mates"], 1.0, "{line}");
    assert!(line["script"].text().trim_end_matches('!').ends_with("f6"), "{line}");
    assert_eq!(found["openings"]["black"]["commonest_first_move"], 1.0);
    // White has no habit, but twenty moves to choose from.
    assert!(found["openings"]["white"]["commonest_first_move"].number() < 0.3);
    assert_eq!(found["endgames"].items().len(), 12);

    for finding in [line, &found["endgames"][3]] {
        sandbox.ok(finding["replay"].text().strip_prefix("kriegbench ").unwrap());
        let table = finding["toml"].text();
        sandbox.write("gate.toml", format!("pairs = 1\n{table}\n[[engine]]\nlevel = 'recruit'"));
        assert_eq!(sandbox.expect(0, "run gate.toml --dry-run").stderr, "");
    }
    assert_eq!(sandbox.json("report r"), found);
    assert_has(&sandbox.read("audit.xml"), "<failure");
    assert_has(&sandbox.read("r/summary.md"), "FAIL: a fixed line beats bot");
    sandbox.ok("reproduce r");

    // The stored findings are judged anew, but not searched for anew.
    let lenient = sandbox.json_of(3, "audit t.toml --out r --max-gain 2000");
    assert_eq!(lenient["lines"][0]["mates"], 1.0);
    sandbox.refuses("audit t.toml --out r --effort 2", "`effort` was 1");
}

#[test]
#[ignore = "a queen has many lines to search"]
fn lengthy_a_wait_for_a_shielded_queen_is_found() {
    // Black's pawn shields its queen until the ninth move, and a move later she has left d8.
    let sandbox = Sandbox::new(
        "seed = 1\naudit = { effort = 1, games = 20, endgame_games = 0, max_gain = 2000 }\n\
         rules = { start_fen = '2rqk2r/2ppp3/8/8/7B/8/8/K7 w - -', max_plies = 40 }\n\
         engine = [{ name = 'bot', kind = 'turtle', \
         black_script = 'h8g8 g8h8 h8g8 g8h8 h8g8 g8h8 h8g8 g8h8 e7e6 d8e7' }]",
    );
    let found = sandbox.json_of(3, "audit t.toml");
    let scripts: Vec<&str> =
        found["lines"].items().iter().map(|line| line["script"].text()).collect();
    assert!(scripts.iter().any(|script| script.contains("d8*")), "{scripts:?}");
}

#[test]
fn an_ending_that_is_thrown_away_fails() {
    let sandbox = Sandbox::new(SMALL);
    let audit = |code, more: &str| {
        let more = format!("--set audit.endgame_games=60 --set engine.bot.particles=8 {more}");
        sandbox.json_of(code, &format!("audit t.toml --set rules.max_plies=200 {more}"))
    };
    let old = "--set engine.bot.engine_revision=2 --out old --junit old.xml";
    let found = audit(1, old);
    let rook = found["endgames"].row("material", "KR v KP");
    assert_eq!(rook.pick(["defender", "thrown"]), [json!("turtle"), json!(true)]);
    assert!(found["endgames"][0]["thrown"].is_null());
    sandbox.ok(rook["replay"].text().strip_prefix("kriegbench ").unwrap());
    assert_has(&sandbox.read("old/summary.md"), "FAIL: bot throws away a won ending");
    assert_has(&sandbox.read("old.xml"), "In KR v KP against turtle, bot wins");
    audit(0, &format!("{old} --set audit.max_thrown=1"));
    assert_eq!(audit(0, "")["endgames"][11]["thrown"], false);
}

#[test]
#[ignore = "plays many games"]
fn lengthy_threads_and_kills_change_nothing() {
    let sandbox = Sandbox::new(SMALL);
    let whole = sandbox.json("audit t.toml --out whole --threads 1");
    assert!(!whole["lines"].items().is_empty());
    assert_eq!(sandbox.json("audit t.toml --out two --threads 2"), whole);
    for milliseconds in [20, 100, 200, 300] {
        let child = sandbox.spawn("audit t.toml --out killed");
        sleep(Duration::from_millis(milliseconds));
        kill(child);
    }
    assert_eq!(sandbox.json("audit t.toml --out killed"), whole);
    assert_eq!(sandbox.exports("killed"), sandbox.exports("whole"));
}

#[test]
#[ignore = "plays many games"]
fn lengthy_an_external_engine_is_audited_as_the_same_engine_inside() {
    let sandbox = Sandbox::new(SMALL);
    let figures = |found: Json| -> Vec<_> {
        found["lines"].items().iter().map(|line| line.pick(["script", "score", "par"])).collect()
    };
    let external = format!("name=bot2,command={},args=[engine,particles=1]", quoted_binary());
    let outside = sandbox.json(&format!("audit {external} --config t.toml"));
    assert_eq!(outside["seeding"], "seeded");
    let inside = sandbox.json("audit name=bot2,particles=1 --config t.toml");
    assert_eq!(figures(outside), figures(inside));
}

#[cfg(unix)]
#[test]
#[ignore = "plays many games"]
fn lengthy_an_engine_that_ignores_its_seed_is_sampled_and_a_level_plays_its_lines_out() {
    let sandbox = Sandbox::new(SMALL);
    // The shell puts a count of its games in the place of each seed.
    let script = r#"while read -r line; do
        case $line in kriegspiel*)
            n=$((n + 1)); line="${line%% seed *} seed $n fen ${line##* fen }"
        esac
        echo "$line"; [ "$line" = quit ] && break
    done | BINARY engine recapture | grep --line-buffered -v Takeover"#;
    sandbox.write("bot.sh", script.replace("BINARY", &quoted_binary()));
    let found = sandbox.json("audit name=dice,command=sh,args=[bot.sh] --config t.toml");
    assert_eq!(found["seeding"], "sampled");
    assert_ne!(found["finisher"], "dice");
    assert_has(&found["warnings"].to_string(), "ignores its seed, so it was sampled");
}

#[test]
fn what_cannot_be_audited_is_refused_before_any_folder_is_made() {
    let sandbox = Sandbox::new("engine = [{ name = 'one' }, { name = 'two', particles = 4 }]");
    for (arguments, expected) in [
        ("t.toml", "name the `engine`"),
        ("onee --config t.toml", "did you mean `one`"),
        ("cadet --effort 0", "effort"),
        ("cadet --max-gain -1", "from 0 to 2000"),
        ("cadet --set variants=orthodox", "only an engine's Kriegspiel"),
        ("cadet --set openings.random_plies=2", "a fixed start"),
        ("human", "a person"),
    ] {
        sandbox.refuses(&format!("audit {arguments}"), expected);
    }
    assert!(!sandbox.path("results").exists());
}

#[test]
#[ignore = "it takes a minute"]
fn a_calibration_says_when_a_raider_orders_its_levels_otherwise() {
    let sandbox = Sandbox::new(
        "seed = 1\nanchor = 'base'\nengine = [{ name = 'base', particles = 2 }]\n\
         audit = { effort = 1, games = 150, endgame_games = 0 }\n\
         [calibrate]\nvary = 'blunder_rate'\nprecision = 60\nlevels = [\n\
         { name = 'easy', elo = -250 },\n\
         { name = 'hard', elo = -100, white_script = 'e2e3 g1e2 g2g3 a2a3', \
           black_script = 'e7e6 g8e7 g7g6 a7a6' }]",
    );
    let found = sandbox.json("calibrate t.toml --out r --audit");
    assert_eq!(found["audits"][1]["verdict"], "fail");
    assert!(found["order"][0]["elo"].number() > 0.0);
    assert!(found["order_against_raiders"][0]["elo_high"].number() < 0.0, "{found}");
    let reversal = "not in the order of their ratings: hard does worse than easy";
    assert_has(&found["warnings"].to_string(), reversal);
    assert_has(&sandbox.read("r/levels.toml"), reversal);
    assert_eq!(sandbox.json("report r"), found);
}
