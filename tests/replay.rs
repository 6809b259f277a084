//! A game comes back from its seed, from its replay line and from its run.

use crate::json::Json;
use crate::support::{MIXED, RULE_SETS, Row, Sandbox, assert_has};

fn assert_same_game(played: &Json, row: &Row) {
    let figures = ["seed", "plies", "white_illegal", "black_illegal"];
    for key in ["variant", "result", "ending", "start_fen", "moves"].into_iter().chain(figures) {
        assert_eq!(played[key].to_string().trim_matches('"'), row[key], "{key} of {}", row["game"]);
    }
}

#[test]
fn a_seed_and_the_settings_give_the_game_of_a_row() {
    let sandbox = Sandbox::new(MIXED);
    sandbox.ok("run t.toml --pairs 2 --out r");
    let spec = |name: &str| match name {
        "small" => "particles=4,probe_fee=0,nodes=100,blunder_rate=0.1",
        "large" => "particles=16,probe_fee=50,nodes=300,salt=7",
        _ => "recapture",
    };
    for row in sandbox.rows("export r games") {
        let game = format!("play --seed {} --variant {}", row["seed"], row["variant"]);
        let (white, black) = (&row["white"], &row["black"]);
        for players in [
            format!("--white {} --black {}", spec(white), spec(black)),
            format!("--config t.toml --white {white} --black {black}"),
        ] {
            assert_same_game(&sandbox.json(&format!("{game} {players}")), &row);
        }
    }
}

#[test]
fn a_replay_line_carries_every_rule() {
    let elsewhere = Sandbox::new("");
    for tables in [
        "",
        "[rules]\nreferee = 'rand'\nmax_plies = 41\nreversible_plies = 0\nrepetition = true\n[openings]\nrandom_plies = 3",
        "[rules]\nstart_fen = 'r3k3/1p6/8/8/8/8/6P1/4K2R b Kq - 7 30'\nrepetition = false",
        "[openings]\nrandom_plies = 0",
        "[rules]\nmax_plies = 4\n[openings]\nrandom_plies = 9",
    ] {
        let sandbox = Sandbox::new(&format!("{MIXED}\n{tables}"));
        sandbox.ok("run t.toml --pairs 1 --out r");
        for row in sandbox.rows("export r games").iter().step_by(3) {
            let line = sandbox.replay("r", &row["game"]);
            let arguments = line.split("  # engine revision").next().unwrap();
            assert_same_game(&elsewhere.json(arguments), row);
        }
    }
}

#[test]
fn a_replay_line_that_gives_another_game_exits_1() {
    let sandbox = Sandbox::new("");
    sandbox.ok("play --seed 3 --white cadet --black random --out one");
    let arguments = sandbox.replay("one", &sandbox.first_game("one"));
    sandbox.ok(&arguments);
    sandbox.prints(0, "reproduce one", "Reproduced 1 game:");
    sandbox.says(1, &arguments.replace("--seed 3", "--seed 4"), "not the expected game");
}

#[test]
fn reproduce_confirms_a_run_and_finds_a_difference() {
    let sandbox = Sandbox::new(MIXED).played();
    sandbox.prints(0, "reproduce r", "Reproduced 36 games");
    let changed = sandbox.expect(1, "reproduce r --set engine.large.particles=17").stdout;
    assert_has(&changed, "Played 36 games again, of which 12 came out differently");
    assert_has(&changed, "particles=16");
}

#[test]
fn another_engine_revision_is_only_checked_against_the_referee() {
    let sandbox = Sandbox::new(MIXED).played();
    sandbox.edit_json("r/manifest.json", |manifest| {
        manifest["harness"]["engine_revision"] = 0.into();
        manifest["harness"]["commit"] = "0123abcd".into();
    });
    let verdict = sandbox.expect(3, "reproduce r").stdout;
    assert_has(&verdict, "engine revision 0");
    assert_has(&verdict, "commit 0123abcd");
    assert_has(&verdict, "Checked 36 games against the referee");
    sandbox.prints(1, "reproduce r --set rules.referee=english", "is stored with");
    sandbox.refuses("run t.toml --out r --pairs 4", "engine revision 0");
}

/// One digest for all the games that `specs` play among themselves, under every rule set.
fn signature(specs: [&str; 2]) -> String {
    let sandbox = Sandbox::new("");
    let games = RULE_SETS
        .iter()
        .map(|rules| format!("--rules {rules}"))
        .chain(["--variant orthodox".to_owned(), "--fen '8/8/8/4k3/8/8/8/KR6 w - -'".to_owned()]);
    let mut signature = 0u64;
    for (index, game) in games.enumerate() {
        for [white, black] in [specs, [specs[1], specs[0]]] {
            let played = sandbox
                .json(&format!("play --seed {index} {game} --white {white} --black {black}"));
            signature = signature.rotate_left(7)
                ^ u64::from_str_radix(played["digest"].text(), 16).unwrap();
        }
    }
    format!("{signature:016x}")
}

/// If this fails, the engine's play has changed. If that is meant, add a revision in the engine
/// crate, and its signature here.
#[test]
fn the_engine_plays_as_its_revision_does() {
    let sandbox = Sandbox::new("");
    let line = sandbox.json("play --seed 1 --white random --black random")["replay"].to_string();
    assert_eq!(line.contains("  # engine revision 3,"), cfg!(unix), "{line}");
    for (revision, expected) in
        [(1, "193cc2f0d7ed39a9"), (2, "b3702e4b65737c27"), (3, "bd42f605b2dac158")]
    {
        let strong = format!("particles=70,probe_fee=20,nodes=1500,engine_revision={revision}");
        let weak = format!(
            "particles=5,probe_fee=0,nodes=200,blunder_rate=0.1,engine_revision={revision}"
        );
        assert_eq!(signature([&strong, &weak]), expected, "revision {revision}");
    }
}

/// No revision may change these values: stored ratings and replay lines rest on them.
#[test]
fn seeds_openings_and_baselines_never_change() {
    assert_eq!(signature(["random", "kind=recapture,salt=9"]), "b34fa493b8e14ec8");
    assert_eq!(signature(["evader", "kind=evader,salt=9"]), "7afe8d01447a47c7");
    assert_eq!(signature(["turtle", "kind=turtle,salt=9"]), "86ef395b24b1b811");
    let sandbox = Sandbox::new(
        "seed = 2026\npairs = 2\nvariants = ['orthodox']\nengine = [{ kind = ['random', 'recapture'] }]",
    ).played();
    let row = &sandbox.rows("export r games")[3];
    assert_eq!([&row["game"], &row["seed"]], ["orthodox-1-413e8bc12487", "11348965048649637249"]);
    assert_eq!(&row["moves"][..39], "d2d3 e7e5 g2g3 d8e7 c1d2 e7a3 d2f4 a3e7");
}
