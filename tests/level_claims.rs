//! What a calibration claims of its levels, and the advice that it gives.

use serde_json::json;

use crate::support::{Sandbox, assert_has, assert_unsaid};

/// A calibration by this `table`, of games that are over in a few moves.
fn quick(table: &str) -> Sandbox {
    Sandbox::new(&format!(
        "seed = 7\nvariants = ['orthodox']\nanchor = 'base'\nrules.max_plies = 24
        openings.random_plies = 2\nadjudication = {{ resign_score = 200, resign_moves = 1 }}
        engine = [{{ name = 'base', nodes = 50, blunder_rate = 0.4 }}]\n[calibrate]\n{table}"
    ))
}

/// Checks the text, Markdown, HTML and `levels.toml` of the run in `c`.
fn assert_everywhere(sandbox: &Sandbox, expected: &str) {
    sandbox.prints(0, "report c", expected);
    sandbox.prints(0, "report c --format markdown", expected);
    assert_has(&sandbox.read("c/report.html"), expected);
    assert_has(&sandbox.read("c/levels.toml"), expected);
}

#[test]
fn a_ladder_is_undecided_until_its_order_is_shown() {
    let sandbox = quick("vary = 'blunder_rate'\nprecision = 100\nspacing = 30\nlevels = 2");
    let found = sandbox.json_of(3, "calibrate t.toml --out c --pairs 150");
    assert_eq!(found.pick(["order_shown", "pairs"]), [json!(false), json!(150)]);
    for level in found["levels"].items() {
        assert_eq!(level["status"], "undecided");
        assert!(level["elo_high"].number() - level["elo_low"].number() < 200.0);
    }
    assert_everywhere(&sandbox, "The order of the levels is not shown");
    assert_eq!(sandbox.json("calibrate t.toml --out c")["order_shown"], true);
}

#[test]
fn a_level_that_is_the_anchor_plays_no_games() {
    let sandbox = quick("vary = 'blunder_rate'\nprecision = 100\nspacing = 200\nlevels = 2");
    let found = sandbox.json("calibrate t.toml --out c");
    let level = &found["levels"][0];
    assert_eq!(level.pick(["value", "elo_low", "elo_high"]), [0.4, 0.0, 0.0]);
    assert_everywhere(&sandbox, "0 (anchor)");
    let games = sandbox.ok("export c games");
    assert!(games.contains("blunder_rate=") && !games.contains("blunder_rate=0.4,"));
}

#[test]
fn levels_far_apart_are_shown_to_be_in_order() {
    let sandbox = quick(
        "vary = 'blunder_rate'\nprecision = 60
         levels = [{ name = 'hard', elo = 150 }, { name = 'easy', elo = -100 }]",
    );
    let found = sandbox.json("calibrate t.toml --out c");
    assert_eq!(found["order_shown"], true);
    assert_eq!(found["order"][0]["higher"], "hard");
    assert_eq!(found["warnings"], json!([]));
    assert_everywhere(&sandbox, "The order of the levels is shown");
}

#[test]
fn levels_that_are_one_engine_are_not_all_confirmed() {
    let sandbox =
        quick("vary = 'nodes'\nrange = [50, 51]\nprecision = 150\nspacing = 1\nlevels = 6");
    let found = sandbox.json_of(1, "calibrate t.toml --out c");
    let levels = found["levels"].items();
    for level in levels {
        let same = || levels.iter().filter(|other| other["spec"] == level["spec"]);
        assert_eq!(same().filter(|other| other["status"] == "confirmed").count(), 1, "{found}");
        assert_eq!(level["status"] == "duplicate", !level["same_as"].is_null());
    }
    assert_everywhere(&sandbox, "are one engine, nodes=5");
}

#[test]
fn the_advised_budget_plays_on() {
    let sandbox = quick("vary = 'blunder_rate'\nprecision = 10\nspacing = 50\nlevels = 2");
    let first = sandbox.json_of(3, "calibrate t.toml --out c --pairs 40");
    assert_has(
        &first["advice"].to_string(),
        "pairs more. Run the same command with a higher --pairs: ",
    );
    assert_eq!(sandbox.json_of(3, "calibrate t.toml --out c --pairs 80")["pairs"], 80);
}

#[test]
fn engines_that_repeat_their_games_end_undecided_and_early() {
    // A game of one ply has few ways to go.
    let sandbox = Sandbox::new(
        "seed = 1\nvariants = ['orthodox']\nanchor = 'base'\nrules.max_plies = 1
         rules.start_fen = 'k7/8/8/8/8/8/P7/K7 w - - 0 1'\nengine = [{ name = 'base', nodes = 50 }]
         [calibrate]\nvary = 'nodes'\nrange = [60, 200]\nlevels = [{ elo = 0 }]",
    );
    let found = sandbox.json_of(3, "calibrate t.toml --out c");
    assert_eq!(found["levels"][0]["status"], "undecided");
    let [pairs, repeated] = ["pairs", "repeated_pairs"].map(|key| found[key].count());
    assert!(pairs < 200 && 3 * repeated > pairs, "{found}");
    assert_everywhere(&sandbox, "the engines repeat their games");
    assert_unsaid(&sandbox.ok("report c"), "--pairs");
}
