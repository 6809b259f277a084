//! `calibrate`, on players that are quick.

use crate::support::{Sandbox, assert_has, assert_near, kill};

const CONFIG: &str = "seed = 1\nvariants = ['orthodox']\nanchor = 'full'\nengine = [{ name = 'full', nodes = 30 }]
[calibrate]\nvary = 'blunder_rate'\nprecision = 45\nlevels = [{ name = 'easy', elo = -400 }, { name = 'fair', elo = -200 }]";

#[test]
fn the_levels_hit_their_targets_in_a_run_of_their_own() {
    let sandbox = Sandbox::new(CONFIG);
    sandbox.ok("calibrate t.toml --out c");
    sandbox.write("check.toml", "seed = 2\npairs = 400\nvariants = ['orthodox']\nanchor = 'full'\ninclude = ['c/levels.toml']\nengine = [{ name = 'full', nodes = 30 }]");
    let standings = &sandbox.standings("run check.toml");
    for (level, target) in [("fair", -200.0), ("easy", -400.0)] {
        // A confirmed level is off its target by at most 1.4 times the precision.
        assert_near(standings.row("engine", level)["elo"].number(), target, 1.4 * 45.0);
    }
    assert_has(&sandbox.read("c/report.html"), "Strength against blunder_rate");
}

#[test]
fn a_killed_calibration_ends_as_an_unbroken_one() {
    let sandbox = Sandbox::new(CONFIG);
    sandbox.ok("calibrate t.toml --out whole --threads 1");
    for pause in [30, 100, 200] {
        let child = sandbox.spawn("calibrate t.toml --out c");
        std::thread::sleep(std::time::Duration::from_millis(pause));
        kill(child);
    }
    sandbox.ok("calibrate t.toml --out c");
    assert_eq!(sandbox.read("c/levels.toml"), sandbox.read("whole/levels.toml"));
    assert_eq!(sandbox.exports("c"), sandbox.exports("whole"));
}

#[test]
fn a_target_out_of_reach_and_a_spent_budget_have_their_exit_codes() {
    let sandbox = Sandbox::new(&CONFIG.replace("-200", "300"));
    let found = sandbox.json_of(1, "calibrate t.toml --out far");
    assert_eq!(found["levels"].column("status"), ["confirmed", "out_of_reach"]);
    assert_eq!(sandbox.read("far/levels.toml").matches("[[engine]]").count(), 1);
    sandbox.write("t.toml", CONFIG);
    let idle = "calibrate t.toml --set calibrate.vary=particles";
    sandbox.refuses(idle, "`particles` has no effect in orthodox");
    sandbox.prints(3, "calibrate t.toml --pairs 40 --out short", "higher --pairs");
}

#[test]
#[ignore = "needs stockfish"]
fn peer_an_option_of_an_external_engine_is_varied() {
    let sandbox = Sandbox::new("seed = 1\npairs = 48\nvariants = ['orthodox']\nanchor = 'stockfish'\nengine = [{ command = 'stockfish', depth = 2, options.Hash = 1 }]
[calibrate]\nvary = 'options.Skill Level'\nrange = [0, 20]\nprecision = 5\nlevels = [{ name = 'mild', elo = -100 }]");
    sandbox.expect(3, "calibrate t.toml --out c");
    assert_has(&sandbox.read("c/levels.toml"), "\"Skill Level\"=");
}
