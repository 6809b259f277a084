//! `explain`, by itself and in a failed gate.

use crate::support::{Sandbox, assert_has, assert_unsaid};

fn duel(changes: &str) -> Sandbox {
    Sandbox::new(&format!(
        "seed = 1\npairs = 60\nengine = [\n\
         {{ name = 'new', particles = 2, engine_revision = 1, {changes} }},\n\
         {{ name = 'old', particles = 2, engine_revision = 1 }}]"
    ))
}

#[test]
fn equal_engines_have_no_findings() {
    let sandbox = duel("salt = 1");
    let with_findings = (0..20).filter(|seed| {
        sandbox.ok(&format!("run t.toml --seed {seed} --out {seed} --pairs 30 --set brier=true"));
        let found = sandbox.json(&format!("explain {seed}"));
        assert!(found["measures"].column("measure").len() > 25);
        !found["findings"].column("measure").is_empty()
    });
    // At the stated one run in 100, two of twenty would come up less than once in 50 times.
    assert!(with_findings.count() <= 1);
}

#[test]
fn a_failed_gate_says_why_and_its_examples_show_it() {
    let sandbox = duel("blunder_rate = 0.5");
    sandbox.expect(1, "gate t.toml --out run --pairs 999 --junit j.xml");
    let found = sandbox.json("explain run");
    assert_eq!(sandbox.json("report run")["findings"], found["findings"]);
    for file in ["run/summary.md", "run/report.html", "j.xml"] {
        assert_has(&sandbox.read(file), "misses more recaptures");
    }
    assert_unsaid(&sandbox.ok("explain run"), "Survives");
    sandbox.prints(0, "explain run --all", "Survives");
    let missed = found["findings"].row("measure", "recaptures_missed");
    let [first, second, low, high] =
        ["first", "second", "low", "high"].map(|key| missed[key].number());
    assert!(0.0 < low && low < first - second && first - second < high);

    let example = &missed["examples"][0];
    let (game, ply) = (example["game"].text(), example["ply"].count());
    let rows = sandbox.rows(&format!("export run announcements --game {game}"));
    let before = rows.iter().rfind(|row| row["ply"] == (ply - 1).to_string()).unwrap();
    assert_has(&format!("{before:?}"), "capture ");
    let show = |ply| format!("show run --game {game} --ply {ply}");
    sandbox.prints(0, &show(ply), &format!("After ply {ply} of"));
    sandbox.refuses(&show(9999), "the game has");
}

#[test]
fn beliefs_that_are_found_again_are_those_that_would_be_stored() {
    let sandbox = duel("deaf = true");
    let belief_error = |brier: bool| {
        sandbox.ok(&format!("run t.toml --pairs 20 --out {brier} --set brier={brier}"));
        let found = sandbox.json(&format!("explain {brier}"));
        let rows = found["measures"].items().iter();
        rows.filter(|row| row["measure"] == "belief_error").cloned().collect::<Vec<_>>()
    };
    let stored = belief_error(true);
    assert!(stored.len() >= 3);
    assert_eq!(belief_error(false), stored);
}

#[test]
fn an_engine_departs_where_its_script_does() {
    let sandbox = duel("");
    sandbox.ok("run t.toml --pairs 12 --out same");
    let departure = &sandbox.json("explain same")["departure"];
    assert_eq!(departure.pick(["starts", "identical"]), [12, 12]);
    sandbox.ok("run t.toml --pairs 12 --out line --set engine.new.black_script=g8h6");
    assert_eq!(sandbox.json("explain line")["departure"]["ply"], 2);
}

#[test]
fn perfect_info_games_get_the_measures_that_apply_and_a_third_engine_serves_as_a_yardstick() {
    let sandbox = Sandbox::new(
        "seed = 1\npairs = 25\nschedule = 'gauntlet'\nvariants = ['orthodox', 'chessplus']\n\
         rules = { max_plies = 80 }\nengine = [{ kind = 'recapture' }, { name = 'good', nodes = 100 },\n\
         { name = 'sloppy', nodes = 100, blunder_rate = 0.5 }]",
    );
    sandbox.ok("run t.toml --out run");
    sandbox.refuses("explain run", "name two engines");
    for variant in ["orthodox", "chessplus"] {
        let found = sandbox
            .json(&format!("explain run --engine sloppy --against good --variant {variant}"));
        assert!(found["findings"].column("measure").contains(&"material_won"), "{found}");
        let tried = found["measures"].column("measure").join(" ");
        assert_unsaid(&tried, "illegal");
        assert_unsaid(&tried, "belief");
        assert_eq!(found["games"], 50);
    }
}
