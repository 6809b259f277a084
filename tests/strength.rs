//! What results/strength.md and results/levels.md claim of strength, as far as a few games can tell.

use std::collections::BTreeMap;

use crate::json::Json;
use crate::support::{RULE_SETS, Sandbox, repository};

fn tables(config: &str) -> Json {
    Sandbox::new(&format!("seed = 1\n{config}")).json("run t.toml")["variants"][0].clone()
}

#[test]
fn particles_beat_random_under_every_rule_set() {
    for rules in RULE_SETS {
        let tables = tables(&format!(
            "pairs = 40\nrules.referee = '{rules}'\nengine = [{{ particles = 64 }}, {{ kind = 'random' }}]"
        ));
        // An engine that wins 98.7% fails to win six games of 80 less than once in 1,000 times.
        assert!(tables["pairings"][0]["wins"].count() >= 75, "{rules}: {tables}");
    }
}

#[test]
fn more_particles_and_more_nodes_win() {
    for config in [
        "engine = [{ particles = [64, 4] }]",
        "variants = ['orthodox']\nengine = [{ nodes = [1000, 250] }]",
    ] {
        let tables = tables(&format!("pairs = 60\n{config}"));
        assert!(tables["pairings"][0]["elo_low"].number() > 0.0, "{tables}");
    }
}

#[test]
fn a_higher_fee_gives_fewer_illegal_attempts() {
    let tables = tables("pairs = 30\nengine = [{ particles = 32, probe_fee = [0, 50, 400] }]");
    let rate = |engine| tables["standings"].row("engine", engine)["illegal_per_move"].number();
    let [low, middle, high] = ["p32-fee0", "p32-fee50", "p32-fee400"].map(rate);
    assert!(low > middle && middle > high, "{tables}");
}

#[test]
fn listening_gives_a_better_belief_and_scoring_it_changes_no_game() {
    let sandbox =
        Sandbox::new("seed = 1\npairs = 150\nengine = [{ particles = 32, deaf = [false, true] }]");
    let plain = sandbox.json("run t.toml --out plain");
    let scored = sandbox.json("run t.toml --set brier=true --out scored");
    assert_eq!(sandbox.ok("export plain games"), sandbox.ok("export scored games"));
    sandbox.ok("reproduce scored");
    assert!(plain["variants"][0]["standings"].row("engine", "p32-deaf")["brier"].is_null());
    let figure =
        |engine, key: &str| scored["variants"][0]["standings"].row("engine", engine)[key].number();
    assert!(figure("p32-hearing", "brier_high") < figure("p32-deaf", "brier"), "{scored}");
}

/// The most games of 100 in which one of the known lines mates `engine`, by move 10.
fn most_mates_by_a_known_line(engine: &str) -> usize {
    let sandbox = Sandbox::new(&format!(
        "seed = 1\npairs = 100\nschedule = 'gauntlet'\ninclude = ['lines.toml']\n\
         rules.max_plies = 20\nengine = [{{ name = 'target', {engine} }}]"
    ));
    std::fs::copy(repository().join("configs/known-lines.toml"), sandbox.path("lines.toml"))
        .unwrap();
    sandbox.ok("run t.toml --out lines");
    let mut mates = BTreeMap::new();
    for game in sandbox.rows("export lines games") {
        let lost = if game["white"] == "target" { "0-1" } else { "1-0" };
        let count = mates.entry([game["white"].clone(), game["black"].clone()]).or_insert(0);
        *count += usize::from(game["result"] == lost);
    }
    mates.into_values().max().unwrap()
}

#[test]
#[ignore = "plays 15,000 openings"]
fn no_known_raider_mates_a_level_in_too_many_of_its_games() {
    let limits = [(["novice", "recruit", "cadet"], 40), (["captain", "colonel", "general"], 25)];
    for (levels, limit) in limits {
        for level in levels {
            let mates = most_mates_by_a_known_line(&format!("level = '{level}'"));
            assert!(mates <= limit, "{level} is mated in {mates} of 100");
        }
    }
    assert!(most_mates_by_a_known_line("engine_revision = 1") > 75);
}
