//! The tables agree with the games, in every format.

use serde_json::json;

use crate::support::{MIXED, Row, Sandbox, assert_has, assert_unsaid, ignoring_seeds};

#[test]
fn the_tables_are_a_recount_of_the_exported_games() {
    let sandbox = Sandbox::new(MIXED);
    let tables = sandbox.json("run t.toml --pairs 8 --out r");
    assert_eq!(tables, sandbox.json("report r"));
    assert_eq!(sandbox.ok("report r --format csv"), sandbox.read("r/standings.csv"));
    let all_games = sandbox.rows("export r games");
    for variant in tables["variants"].items() {
        let games: Vec<_> =
            all_games.iter().filter(|game| variant["variant"] == game["variant"]).collect();
        let half_points = |game: &Row, engine: &str| match game["result"].as_str() {
            "1/2-1/2" => 1,
            result => 2 * usize::from((result == "1-0") == (game["white"] == engine)),
        };
        let plays = |game: &Row, engine: &str| game["white"] == engine || game["black"] == engine;
        for row in variant["standings"].items() {
            let engine = row["engine"].text();
            let own = games.iter().filter(|game| plays(game, engine));
            let count =
                |points| own.clone().filter(|game| half_points(game, engine) == points).count();
            assert_eq!(row.pick(["losses", "draws", "wins"]), [0, 1, 2].map(count));
        }
        for row in variant["pairings"].items() {
            let [first, second] = ["first", "second"].map(|key| row[key].text());
            let theirs: Vec<_> =
                games.iter().filter(|game| plays(game, first) && plays(game, second)).collect();
            let mut pentanomial = [0; 5];
            for pair in theirs.chunks(2) {
                assert!(pair[0]["seed"] == pair[1]["seed"] && pair[0]["white"] == pair[1]["black"]);
                pentanomial[half_points(pair[0], first) + half_points(pair[1], first)] += 1;
            }
            assert_eq!(row["pentanomial"], json!(pentanomial));
        }
        for ending in variant["endings"].keys() {
            let count = games.iter().filter(|game| game["ending"] == ending).count();
            assert_eq!(variant["endings"][ending], count);
        }
        assert_eq!(variant["standings"][2]["engine"], "recapture");
    }
}

#[test]
fn a_sweep_is_one_bound_and_never_an_infinity() {
    let sandbox = Sandbox::new(
        "seed = 1\npairs = 10\nvariants = ['orthodox']\nengine = [{ nodes = 2000 }, { kind = 'random' }]",
    );
    let pairing = &sandbox.tables("run t.toml --out r")["pairings"][0];
    assert_eq!(pairing.pick(["wins", "elo", "elo_high"]), [json!(20), json!(null), json!(null)]);
    sandbox.prints(0, "report r", &format!("> +{:.0}", pairing["elo_low"].number()));
}

#[test]
fn four_pairs_played_again_and_again_have_the_figures_of_four() {
    for max_plies in [10, 80] {
        let sandbox = Sandbox::new(&ignoring_seeds([20, 200], max_plies, "book = 'book.txt'"))
            .with("book.txt", "1. e4 e5\n\n1. d4 d5\n\n1. c4 c5\n\n1. f4 f5\n");
        let [four, many] = [4, 20]
            .map(|pairs| sandbox.json(&format!("run t.toml --pairs {pairs} --out r{pairs}")));
        assert_eq!(many.pick(["games", "repeated_games", "scheduled_games"]), [8, 32, 40]);
        for file in ["standings.csv", "pairings.csv"] {
            assert_eq!(sandbox.read(&format!("r4/{file}")), sandbox.read(&format!("r20/{file}")));
        }
        let text = sandbox.ok("report r20");
        assert_has(&text, "16 pairs repeated an earlier pair");
        assert_unsaid(&text, "unfinished");

        sandbox.write("games.pgn", sandbox.ok("export r20 pgn"));
        sandbox.ok("import games.pgn --out imported");
        let imported = sandbox.json("report imported");
        assert_eq!(imported["variants"][0]["pairings"], four["variants"][0]["pairings"]);
    }
}

#[test]
fn short_games_that_recur_by_chance_are_samples() {
    // White has three moves, and then the game is over. So some seeds begin with one pair twice.
    let sandbox = Sandbox::new(
        "pairs = 30\nvariants = ['orthodox']\nengine = [{ kind = 'random', salt = [1, 2] }]\n\
         rules = { start_fen = '7k/7p/8/8/8/8/8/K7 w - -', max_plies = 1 }",
    );
    for seed in 0..30 {
        let tables = sandbox.json(&format!("run t.toml --seed {seed} --out r{seed}"));
        assert_eq!(tables.pick(["games", "repeated_games"]), [60, 0], "seed {seed}");
    }
}

#[test]
fn twins_are_warned_of() {
    let sandbox =
        Sandbox::new("variants = ['kriegspiel', 'orthodox']\nengine = [{ particles = [4, 8] }]");
    let warnings = sandbox.expect(0, "run t.toml --dry-run").stderr;
    assert_has(&warnings, "p4 and p8 play identically in orthodox");
    assert_eq!(warnings.lines().count(), 1);
}

#[test]
fn names_stay_text() {
    let sandbox = Sandbox::new(
        r#"name = "../up"
        pairs = 1
        engine = [
            { name = "=1+1", kind = "random" },
            { name = "<b>a|b</b>", kind = "random", salt = 1 },
            { name = "Züge \"象\", x", kind = "recapture" },
        ]"#,
    );
    sandbox.prints(0, "run t.toml --format markdown", r"| &lt;b&gt;a\|b&lt;/b&gt; |");
    let games = sandbox.rows("export results/_.._up games");
    assert_eq!([&games[0]["white"], &games[2]["black"]], ["'=1+1", "Züge \"象\", x"]);
    assert_has(&sandbox.read("results/_.._up/pairings.csv"), ",'=1+1,");
}

#[test]
fn names_stay_text_in_pages_xml_and_pgn() {
    let name = "</script><script>alert(1)</script> \"象\\";
    let sandbox = Sandbox::new(&format!(
        "seed = 1\nname = '{name}'\nengine = [{{ name = '{name}', kind = 'random' }}, {{ particles = 4 }}]"
    ));
    sandbox.expect(1, "gate t.toml --out r --junit gate.xml");
    let viewer = sandbox.ok(&format!("show r --format html --game {}", sandbox.first_game("r")));
    for text in [
        sandbox.read("r/report.html"),
        sandbox.read("r/summary.md"),
        sandbox.read("gate.xml"),
        viewer,
    ] {
        assert!(text.contains("alert(1)") && !text.contains("<script>alert"));
    }
    sandbox.write("games.pgn", sandbox.ok("export r pgn"));
    assert_eq!(sandbox.tables("rate games.pgn")["pairings"][0]["first"], name);
}

#[test]
fn a_grid_is_timed_and_drawn_material_is_listed() {
    let sandbox = Sandbox::new(
        "seed = 1\npairs = 3\nrules = { start_fen = '4k3/r7/8/8/8/8/1P6/4K3 w - -', max_plies = 2 }\nengine = [{ particles = [1, 8], probe_fee = [0, 50] }]",
    );
    sandbox.prints(0, "run t.toml --out r", "Mean turn  Worst turn");
    let drawn = format!("KR v KP     0100.01     {}", sandbox.json("report r")["games"]);
    sandbox.prints(0, "report r", &drawn);
    let row = &sandbox.standings("report r")[0];
    let [mean, worst] = ["mean_turn_ms", "worst_turn_ms"].map(|key| row[key].number());
    assert!(0.0 < mean && mean <= worst, "{row}");
}
