//! `tune`, and an external engine's options as dials.

use serde_json::json;

use crate::support::{BINARY, Sandbox, assert_has};

const QUICK: &str = r#"
seed = 5
pairs = 200
anchor = "base"
rules = { max_plies = 160 }
engine = [{ name = "base", particles = 1, engine_revision = 1, blunder_rate = 0.5 }]
"#;

fn served(options: &str) -> String {
    let args = r#"["engine", "particles=1,engine_revision=1"]"#;
    format!(
        "[[engine]]\nname = 'bot'\ncommand = {BINARY:?}\nargs = {args}\noptions = {{ {options} }}\n"
    )
}

#[test]
#[cfg(unix)]
#[ignore = "plays many games"]
fn lengthy_it_finds_a_peak_inside_the_ranges_of_two_options() {
    let script = crate::support::repository().join("tests/peaked_engine.sh");
    let sandbox = Sandbox::new(&format!(
        r#"seed = 1
        pairs = 1200
        engine = [{{ name = "bot", command = "sh", args = [{script:?}, {BINARY:?}] }}]
        tune.vary = {{ "options.Width" = [0.0, 1.0], options.Weight = [0, 100] }}"#
    ));
    let found = sandbox.json("tune t.toml --out run");

    // Each range has the peak, and rules out the start.
    for (key, peak, start) in [("options.Width", 0.7, 0.2), ("options.Weight", 30.0, 80.0)] {
        let [low, high] = [0, 1].map(|end| found["ranges"][key][end].number());
        assert!(low <= peak && peak <= high && !(low..=high).contains(&start), "{key}: {found}");
    }
    assert!(found["elo_low"].number() > 100.0, "{found}");
    assert_eq!(found.pick(["pairs", "confirming_pairs"]), [1200, 180]);
    assert_has(&sandbox.read("run/report.html"), "Strength against options.Width");

    let next = "include = ['run/tuned.toml']\npairs = 1\nengine = [{ kind = 'random' }]";
    sandbox.write("next.toml", next);
    let standings = &sandbox.standings("run next.toml");
    assert_has(&standings.to_string(), "bot-tuned");
}

#[test]
fn it_is_the_same_on_any_threads_and_goes_on_with_more_pairs() {
    let sandbox = Sandbox::new(&format!(
        "{QUICK}tune.vary = {{ blunder_rate = [0, 1], probe_fee = [0, 99] }}"
    ));
    let found = sandbox.json("tune t.toml --out one --threads 1");
    // The range has the true best, which is never to blunder, and rules out the start.
    let range = &found["ranges"]["blunder_rate"];
    assert!(range[0] == 0.0 && range[1].number() < 0.5, "{found}");
    assert!(found["best"]["blunder_rate"].number() <= range[1].number(), "{found}");
    assert_eq!(found["best"], sandbox.json("tune t.toml --out three --threads 3")["best"]);
    assert_eq!(sandbox.ok("export one games"), sandbox.ok("export three games"));
    assert_eq!(sandbox.json("report one"), found);
    sandbox.says(0, "tune t.toml --out one", "Played 0 games");
    assert_eq!(sandbox.json("tune t.toml --out one --pairs 300")["pairs"], 300);
    assert_eq!(sandbox.json("explain one")["against"], "base");
}

#[test]
fn a_goal_that_is_out_of_reach_fails_and_writes_no_engine() {
    let sandbox = Sandbox::new(&format!("{QUICK}[tune]\nvary = {{ particles = [1, 2] }}"));
    for (folder, goal) in [("rating", "min_elo=900"), ("cost", "max_turn_ms=0.00001")] {
        let output = sandbox.expect(1, &format!("tune t.toml --out {folder} --set tune.{goal}"));
        assert_has(&output.stdout, "No settings were found that meet the goal");
        assert!(!sandbox.read(&format!("{folder}/tuned.toml")).contains("[[engine]]"));
    }
}

#[test]
fn a_bad_table_is_refused_before_any_game() {
    let sandbox = Sandbox::new(QUICK);
    for (table, error) in [
        ("vary = { probe_fe = [0, 9] }", "did you mean `probe_fee`"),
        ("vary = { probe_fee = [9, 9] }", "must be two values"),
        ("vary = { particles = [0, 9] }", "`particles` must be a whole number from 1"),
        ("vary = { nodes = [10, 99] }", "`nodes` has no effect in kriegspiel"),
        ("vary = { options.Fee = [0, 9] }", "is for an external engine"),
        ("vary = 'probe_fee'", "must be a table of ranges"),
        ("vary = { probe_fee = [0, 9] }, min_elo = 1, max_turn_ms = 1", "not both"),
    ] {
        sandbox.write("bad.toml", format!("{QUICK}tune = {{ {table} }}"));
        sandbox.refuses("tune bad.toml", error);
    }
    sandbox.write("bad.toml", format!("tune.vary.options.Particles = [0, 9]\n{}", served("")));
    sandbox.refuses("tune bad.toml", "must be a number from 1");
    assert!(!sandbox.path("results").exists());
}

#[test]
fn lists_of_options_make_a_grid_that_plays_as_the_settings_do() {
    let head = "seed = 3\npairs = 2\nrules = { max_plies = 80 }\n";
    let sandbox =
        Sandbox::new(&format!("{head}{}", served("Particles = [1, 4], BlunderRate = [0.0, 0.25]")));
    let found = sandbox.json("run t.toml --out served");
    let own = found["variants"][0]["standings"].row("engine", "bot-particles4-blunderrate0.25");
    assert_eq!(own["varied_options"], json!({ "Particles": "4", "BlunderRate": "0.25" }));
    let cpu = &own["cpu_turn_ms"];
    assert!(if cfg!(target_os = "linux") { cpu.number() > 0.0 } else { cpu.is_null() });
    sandbox.prints(0, "report served", "Particles  BlunderRate");
    assert_has(&sandbox.read("served/report.html"), "Strength against BlunderRate");

    let inside =
        "engine = [{ particles = [1, 4], blunder_rate = [0.0, 0.25], engine_revision = 1 }]";
    sandbox.write("inside.toml", format!("{head}{inside}"));
    sandbox.ok("run inside.toml --out inside");
    let attempts = |folder| sandbox.column(&format!("export {folder} announcements"), "attempt");
    assert_eq!(attempts("served"), attempts("inside"));
}

#[test]
fn a_value_that_the_served_engine_cannot_take_stops_the_run() {
    let sandbox = Sandbox::new(&served("BlunderRate = [0.5, 2.0]"));
    sandbox.refuses("run t.toml", "refused the option BlunderRate");
}

#[test]
#[cfg(target_os = "linux")]
fn waiting_costs_time_but_no_cpu_time() {
    let slow = format!(
        r#"while read -r line; do case $line in go*) sleep 0.05;; esac; echo "$line"; done | {} engine random"#,
        crate::support::quoted_binary()
    );
    let sandbox = Sandbox::new(&format!(
        "pairs = 1\ntiming = true\nrules = {{ max_plies = 8 }}\n\
         engine = [{{ name = 'slow', command = 'sh', args = ['-c', {slow:?}] }}, {{ kind = 'random' }}]"
    ));
    let found = sandbox.json("run t.toml");
    let own = found["variants"][0]["standings"].row("engine", "slow");
    let [cpu, time] = ["cpu_turn_ms", "mean_turn_ms"].map(|key| own[key].number());
    assert!(cpu > 0.0 && cpu < time / 2.0, "{own}");
}
