//! Games from elsewhere as runs.

use serde_json::json;

use crate::support::{MIXED, RULE_SETS, Sandbox, assert_has, repository};

fn games_file(name: &str) -> String {
    format!("{:?}", repository().join("tests/fixtures/games").join(name))
}

const TRANSCRIPT: &str = include_str!("fixtures/games/site-transcript.json");
const SAVED: &str = include_str!("fixtures/games/site-saved-game.json");

/// The variant, the result, the ending and the plies of each game.
fn games_of(sandbox: &Sandbox, run: &str) -> Vec<String> {
    let rows = sandbox.rows(&format!("export {run} games"));
    let keys = ["variant", "result", "ending", "plies"];
    rows.iter().map(|row| keys.map(|key| row[key].as_str()).join(" ")).collect()
}

/// Plays `t.toml` with `flags` into `r`, and imports its PGN into `i`.
fn export_and_import(config: &str, flags: &str) -> Sandbox {
    let sandbox = Sandbox::new(config);
    sandbox.ok(&format!("run t.toml --out r {flags}"));
    sandbox.write("r.pgn", sandbox.ok("export r pgn --annotations"));
    sandbox.ok("import r.pgn --out i --config t.toml");
    for what in ["games", "announcements", "attempts"] {
        let [imported, played] = ["i", "r"].map(|run| sandbox.ok(&format!("export {run} {what}")));
        assert_eq!(imported, played, "{flags}");
    }
    sandbox
}

#[test]
fn a_run_comes_back_from_its_pgn_under_every_rule_set_and_draw_rule() {
    let config = "seed = 4\npairs = 4\nengine = [{ kind = ['random', 'recapture'] }]";
    let draws = [
        "rules.reversible_plies=0",
        "rules.reversible_plies=7",
        "rules.max_plies=31",
        "rules.repetition=true",
        "rules.max_plies=4 --set openings.random_plies=6",
        "openings.random_plies=5",
        "'rules.start_fen=4k3/8/8/8/8/8/8/R3K3 b Q - 90 70'",
    ];
    for (rules, draws) in RULE_SETS.iter().zip(draws) {
        let sets = format!("--set rules.referee={rules} --set {draws}");
        export_and_import(config, &format!("{sets} --set variants=[kriegspiel,orthodox]"));
    }
    export_and_import(config, "--set variants=[chess960,chessplus,midnight]");
}

#[test]
fn an_imported_run_has_the_same_tables_and_is_played_again() {
    let sandbox = export_and_import(MIXED, "");
    let [played, imported] = ["r", "i"].map(|run| sandbox.json(&format!("report {run}")));
    for variant in 0..2 {
        for key in ["pairings", "endings", "white_advantage"] {
            assert_eq!(played["variants"][variant][key], imported["variants"][variant][key]);
        }
    }
    let explain = |run| sandbox.json(&format!("explain {run} --engine small --against large"));
    assert_eq!(explain("i"), explain("r"));
    sandbox.prints(0, "reproduce i", "Reproduced 36 games");
    sandbox.refuses("run t.toml --out i", "games from `import`");
    sandbox.refuses("import r.pgn --out i", "already holds a run");

    sandbox.ok("import r.pgn r.pgn --out twice");
    let mut ids = sandbox.column("export twice games", "game");
    ids.sort();
    ids.dedup();
    assert_eq!(ids.len(), 72);
    sandbox.prints(0, "report twice", "attempt for attempt do not count: 36");
    sandbox.prints(3, "reproduce twice", "--engine NAME=SPEC");
}

#[test]
fn an_engine_gets_a_persons_attempts_again() {
    let sandbox = export_and_import(MIXED, "--set variants=kriegspiel --pairs 1");
    sandbox.ok("import r.pgn --out one --engine small=particles=4,probe_fee=0,blunder_rate=0.1");
    sandbox.prints(3, "reproduce one", "Reproduced 4 games");
    sandbox.ok("import r.pgn --out other --engine small=particles=5");
    sandbox.prints(1, "reproduce other", "differs: at ply 1, the attempt");

    sandbox.write("bare.pgn", sandbox.read("r.pgn").replace("[Seed ", "[Other "));
    sandbox.ok("import bare.pgn --out bare --engine small=particles=5");
    sandbox.prints(3, "reproduce bare", "no tag Seed");
    assert_eq!(sandbox.column("export bare games", "seed"), [""; 6]);
}

#[test]
fn each_dialect_gives_its_failed_attempts() {
    let sandbox = Sandbox::new("");
    for (file, expected) in [
        ("ludii.pgn", "e2e4 d7d5 e4f5 e4d5 e7d6 d8d5"),
        ("umd.pgn", "e2e4 d7d5 e4f5 e4d5 d8d5"),
        ("icc.pgn", "f2f3 e7e5 g2g4 d8h4 f2f3 e7e5 g2g4 d8h4"),
    ] {
        sandbox.prints(0, &format!("import {} --out {file}", games_file(file)), "wild16");
        let attempts = sandbox.column(&format!("export {file} attempts"), "attempt");
        assert_eq!(attempts.join(" "), expected);
    }
    assert_eq!(sandbox.column("export icc.pgn games", "ending"), ["checkmate"; 2]);
    assert_eq!(sandbox.column("export umd.pgn games", "result"), ["*"]);
    sandbox.prints(0, "show umd.pgn", "No result after 4 plies");
    sandbox.prints(0, "report umd.pgn --format html", "no result do not count");
    sandbox.prints(0, "export umd.pgn pgn", "[Result \"*\"]");
}

#[test]
fn ordinary_files_of_clubs_and_sites_come_in_whole() {
    let sandbox = Sandbox::new("");
    for (file, expected) in [
        ("ending.pgn", &["orthodox 0-1 checkmate 4", "orthodox 1-0 time 3"][..]),
        ("numbers.pgn", &["orthodox 1-0 unknown 10"]),
        ("dead.pgn", &["orthodox 1/2-1/2 insufficient 1"]),
        ("glued.pgn", &["orthodox 0-1 unknown 8"]),
        ("variant.pgn", &["orthodox 1-0 unknown 4"]),
        ("site-transcript.json", &["kriegspiel * unknown 3"]),
        ("site-saved-game.json", &["kriegspiel 0-1 checkmate 4"]),
    ] {
        let output = sandbox.expect(0, &format!("import {} --out {file}", games_file(file)));
        assert_eq!(output.stderr, "", "{file}");
        assert_eq!(games_of(&sandbox, file), expected);
        sandbox.ok(&format!("export {file} pgn"));
    }
    let rated = sandbox.json(&format!("rate {}", games_file("ending.pgn")));
    assert_eq!(rated["variants"][0]["endings"], json!({ "checkmate": 1, "time": 1 }));

    let odds = include_str!("fixtures/games/variant.pgn")
        .replace("RNB1KBNR", "1NBQKBNR")
        .replace("2. Nf3", "3. Nf3");
    sandbox.write("odds.pgn", odds);
    for command in ["import odds.pgn --out odds", "convert odds.pgn --to uci"] {
        let stderr = sandbox.expect(0, command).stderr;
        assert_has(&stderr, "odds.pgn:1: in game 1, the tag FEN has a castling right with no rook");
        assert_has(&stderr, "odds.pgn:9: in game 1, the move numbers are out of sequence");
    }
    sandbox.ok(&format!("import {} --out k --variant kriegspiel", games_file("dead.pgn")));
    assert_eq!(games_of(&sandbox, "k"), ["kriegspiel 1/2-1/2 insufficient 1"]);
}

#[test]
fn the_sites_games_have_their_rules_players_and_results() {
    let sandbox = Sandbox::new("");

    let review = format!(
        r#"{{"game": {{"white": {{"username": "alder"}}, "black": {{"username": "birch"}},
            "result": {{"winner": "white", "reason": "timeout"}}}}, "transcript": {TRANSCRIPT}}}"#
    );

    for (run, text) in
        [("list", format!("[{review}, {SAVED}]")), ("row", format!("{review}\n{SAVED}"))]
    {
        sandbox.write("g.json", text);
        assert_eq!(sandbox.json(&format!("import g.json --out {run}"))["rules"], "berkeley-any");
        let expected = ["kriegspiel 1-0 time 3", "kriegspiel 0-1 checkmate 4"];
        assert_eq!(games_of(&sandbox, run), expected);
    }
    assert_eq!(sandbox.column("export list games", "black"), ["birch", "Black"]);
    let attempts = sandbox.column("export list attempts", "attempt");
    assert_eq!(attempts.join(" "), "e2e4 d7d5 any e4f5 e4d5 f2f3 e7e5 g2g4 d8h4");
    sandbox.refuses("convert g.json --to uci", "`import` makes a run");
}

#[test]
fn the_sites_answers_are_held_against_the_referees() {
    let sandbox = Sandbox::new("");

    let refuses = |text: &str, from, to, cause| {
        sandbox.write("g.json", text.replace(from, to));
        sandbox.refuses("import g.json --out r", cause);
    };
    for (from, to, cause) in [
        ("HAS_ANY", "NO_ANY", "attempt 3 has the wrong main announcement"),
        ("\"d5\"", "\"e5\"", "attempt 5 has the wrong capture square"),
        ("\"special\": null", "\"special\": \"CHECK_FILE\"", "attempt 1 has the wrong special"),
        ("\"special\": null", "\"next_turn_pawn_tries\": 1", "attempt 1 has the wrong pawn tries"),
        ("\"black\"", "\"white\"", "attempt 2 is by white, but Black is on turn"),
        ("\"d7d5\"", "null", "attempt 2 has no move, so this is one player's view"),
        ("berkeley_any", "berkeley", "attempt 3 has the wrong main announcement"),
        ("berkeley_any", "crazykrieg", "the rule set \"crazykrieg\" is not supported"),
        ("\"main\"", "\"mane\"", "missing field `main` at line 15"),
        ("{\n \"game_id", "```\n{\"game_id", "no JSON of kriegspiel.org: expected value at line 1"),
    ] {
        refuses(TRANSCRIPT, from, to, cause);
    }
    for (from, to, cause) in [
        ("CHECKMATE_BLACK", "CHECKMATE_WHITE", "attempt 4 has the wrong special announcement"),
        ("6Pq/5P2", "6Pq/P4P2", "and not to `board_fen`"),
        ("game_state", "state", "a game needs `rule_variant` and `moves`, or else `game_state`"),
    ] {
        refuses(SAVED, from, to, cause);
    }
}

#[test]
fn lists_of_attempts_are_read_by_line_or_by_word() {
    let sandbox = Sandbox::new("");
    let expected = ["e2e4 d7d5 e4d5", "f2f3 e7e5 g2g4 d8h4"];
    for (name, text) in [
        ("lines", "e2e4 d7d5 any e4f5 e4d5 1-0\r\nf2f3,e7e5,g2g4,D8H4"),
        ("words", "# Two games\ne2e4\nd7d5\nany\ne4f5\ne4d5\n1-0\n\nf2f3\ne7e5\ng2g4\nd8h4\n"),
        ("console", "new\ne2e4 d7d5\n\nany e4f5 e4d5 1-0\nnew startpos\nf2f3 e7e5\ng2g4 d8h4\n"),
    ] {
        sandbox.write("a.txt", text);
        sandbox.ok(&format!("import a.txt --out {name}"));
        assert_eq!(sandbox.column(&format!("export {name} games"), "moves"), expected);
        assert_eq!(sandbox.column(&format!("export {name} games"), "result"), ["1-0", "0-1"]);
    }
    sandbox.write("a.txt", "e2e4 any e7e5");
    sandbox.says(0, "import a.txt --out b --rules berkeley", "attempt 2, any, is `nonsense`");
}

#[test]
fn a_disputed_game_is_reported_with_its_place_and_the_rest_are_kept() {
    let games = [
        "1. e4 {(:)} d5 {(:)} 2. exd5 {(Xd5:)} 1-0",
        "1. e4 {(:)} d5 {(:)}\n2. exd5 {(Xe5:)} 1-0",
        "1. f3 {(:)} e5 {(:)} 2. g4 {(:)} Qh4# {(:)} 1-0",
        "1. e4 {(:)} e5 {(:Nc6)} 1-0",
        "[KriegspielRules \"berkeley\"] 1. e4 {(:)} 1-0",
        "[Ending \"checkmate\"] 1. e4 {(:)} 1-0",
        "1. d4 {(:)} 0-1",
    ];
    let sandbox = Sandbox::new("");
    let games = games.map(|game| format!("[White \"A\"] [Black \"B\"]\n{game}\n\n"));
    sandbox.write("g.pgn", games.concat());
    let output = sandbox.expect(2, "import g.pgn --out r");
    for expected in [
        "g.pgn:6: in game 2, at 2. exd5, the comment announces (Xe5)",
        "g.pgn:8: in game 3, the result is 1-0, but the rules give 0-1 by checkmate at ply 4",
        "g.pgn:12: in game 4, at 1...e5, the comment has \"Nc6\" among the failed attempts",
        "g.pgn:14: in game 5, the rules are berkeley, and the run's are wild16",
        "g.pgn:17: in game 6, the tag Ending is checkmate",
    ] {
        assert_has(&output.stderr, expected);
    }
    assert_has(&output.stdout, "Left out 5 games");
    sandbox
        .warns_in_every_format("report r", "left out, as unreadable or against the rules: 5 of 7");
    sandbox.prints(0, "rate r --format json", "against the rules: 5 of 7");
    assert_eq!(sandbox.column("export r games", "moves"), ["e2e4 d7d5 e4d5", "d2d4"]);

    for (text, expected) in [
        (
            "e2e4 e7e5\nf2f3 e7e5 g2g4 d8h4 a2a3",
            "a.txt:2: in game 2, the game goes on after its end",
        ),
        ("e2e4 e7e9", "\"e7e9\" on line 1 is not a move"),
        ("", "holds no game"),
    ] {
        sandbox.write("a.txt", text);
        sandbox.refuses(&format!("import a.txt --out {}", text.len()), expected);
    }
    assert!(!sandbox.path("0").exists() && !sandbox.path("9").exists());
}

#[test]
fn a_bot_is_explained_beside_more_people_than_a_config_has_engines() {
    let sandbox = Sandbox::new(
        "seed = 1\npairs = 510\nrules.max_plies = 30\nengine = [{ name = 'bot', kind = 'recapture' }, { kind = 'random' }]",
    ).played();
    let pgn = sandbox.ok("export r pgn");
    let mut parts = pgn.split("\"random\"");
    let start = parts.next().unwrap().to_owned();
    let rest = (1..).zip(parts).map(|(number, part)| format!("\"person {number}\"{part}"));
    sandbox.write("site.pgn", start + &rest.collect::<String>());
    assert_eq!(sandbox.json("import site.pgn --out site")["players"], 1021);
    let found = sandbox.json("explain site");
    assert_eq!(found.pick(["engine", "against"]), ["bot", "opponents"]);
    assert_eq!(found["games"], 1020);
    assert_has(&found["findings"].to_string(), "recaptures_missed");
}
