//! Games in and out, in every notation and variant.

use std::path::PathBuf;
use std::{env, fs};

use crate::support::{Sandbox, assert_has};

const NOTATIONS: [&str; 5] = ["san", "long", "uci", "descriptive", "iccf"];

#[test]
fn kriegspiel_games_come_back_from_pgn_with_every_attempt_and_answer() {
    let rule_sets =
        ["standard", "english", "berkeley", "berkeley-any", "cincinnati", "wild16", "rand"];
    for (rules, notation) in rule_sets.into_iter().zip(NOTATIONS.iter().cycle()) {
        let sandbox = Sandbox::new(
            "seed = 1\npairs = 25\nrules.max_plies = 400\nengine = [{ kind = ['random', 'recapture'] }]",
        );
        sandbox.ok(&format!("run t.toml --set rules.referee={rules} --out r"));
        let pgn = sandbox.ok(&format!("export r pgn --notation {notation}"));
        sandbox.write("games.pgn", &pgn);
        let rows = sandbox.rows("export r announcements");
        let games = rows.chunk_by(|a, b| a["game"] == b["game"]);
        let attempts: Vec<String> = games
            .map(|rows| Vec::from_iter(rows.iter().map(|row| row["attempt"].as_str())).join(" "))
            .collect();
        // Reading checks each answer against the comments, which were written from the stored ones.
        assert_eq!(sandbox.lines("convert games.pgn --to attempts"), attempts, "{rules}");

        sandbox.write("games.pgn", pgn.replacen("{(:)}", "{(Xe4:)}", 1));
        let output = sandbox.expect(2, "convert games.pgn --to uci");
        assert_has(&output.stderr, "the comment announces (Xe4) but the referee announces ()");
        assert_eq!(output.stdout.lines().count(), 49);
    }
}

#[test]
fn every_perfect_info_variant_goes_through_the_same_commands() {
    for variant in ["orthodox", "chess960", "chessplus", "midnight"] {
        let sandbox = Sandbox::new(&format!(
            "seed = 1\npairs = 10\nvariants = ['{variant}']\nengine = [{{ nodes = 500 }}, {{ kind = 'random' }}]\nsprt = {{ elo0 = 0, elo1 = 300 }}"
        ));
        let tables = &sandbox.tables("run t.toml --out r");
        assert!(tables["pairings"][0]["wins"].count() >= 18, "{variant}");
        sandbox.ok("reproduce r");
        sandbox.ok("gate r");
        let games = sandbox.rows("export r games");
        sandbox.ok(&format!("show r --game {} --format html", games[0]["game"]));
        sandbox.write("games.pgn", sandbox.ok("export r pgn --notation long"));
        assert_eq!(
            sandbox.lines("convert games.pgn --to uci"),
            sandbox.column("export r games", "moves")
        );

        let outside =
            format!("command={},args=[engine,nodes=500]", crate::support::quoted_binary());
        let played = sandbox.json(&format!(
            "play --variant {variant} --seed {} --white {outside} --black random",
            games[0]["seed"]
        ));
        assert_eq!(played["moves"], games[0]["moves"]);
    }
}

#[test]
fn a_bad_game_is_named_and_the_others_are_converted() {
    let sandbox = Sandbox::new("")
        .with("g.pgn", "1. e4 *\n[Variant \"Crazyhouse\"]\n1. e4 *\n\n1. d4\nd4 *\n1. c4 *");
    let output = sandbox.expect(2, "convert g.pgn --to descriptive");
    assert_eq!(output.stdout, "P-K4\nP-QB4\n");
    assert_has(&output.stderr, "g.pgn:2: in game 2, the variant \"Crazyhouse\" is not supported");
    assert_has(&output.stderr, "g.pgn:6: in game 3, 1...d4 is not a legal move");
    let refusal = sandbox.feed("convert - --to san --from iccf", "1. e4").stderr;
    assert_has(&refusal, "is not a move in the notation `iccf`");
    assert_has(&sandbox.feed("convert - --to san", "Just some words").stderr, "holds no game");
}

#[test]
fn a_book_reads_the_same_in_any_notation_and_however_it_was_saved() {
    let games = |book: &[u8]| {
        let sandbox = Sandbox::new(
            "seed = 1\npairs = 2\nvariants = ['orthodox']\nrules.max_plies = 8\nopenings.book = 'book'\nengine = [{ kind = ['random', 'recapture'] }]",
        ).with("book", book).played();
        sandbox.ok("export r games")
    };
    let positions = "4k3/8/8/8/8/8/8/4K2R w K -\n4k3/8/8/8/8/8/P7/4K3 b - - 3 9\n";
    for (clean, typed) in
        [("1. e4 c5 *\n1. d4 Nf6 *\n", "1. P-K4 P-QB4\n1) 4244 7866\n"), (positions, positions)]
    {
        let messy = format!("\u{feff}Eröffnungen für 2026\n\n{}\n\n", typed.replace(' ', "\u{a0}"))
            .replace('\n', "\r\n");
        let latin: Vec<u8> = messy.chars().skip(1).map(|mark| mark as u8).collect();
        for saved in [
            messy.as_bytes(),
            &latin,
            &Vec::from_iter(messy.encode_utf16().flat_map(u16::to_le_bytes)),
        ] {
            assert_eq!(games(saved), games(clean.as_bytes()));
        }
    }
}

#[test]
#[ignore = "needs KRIEGBENCH_CORPUS"]
fn corpus_games_are_read_to_their_expected_positions() {
    let sandbox = Sandbox::new("");
    let corpus = PathBuf::from(env::var_os("KRIEGBENCH_CORPUS").unwrap());
    let command = |file: &str, target| format!("convert {:?} --to {target}", corpus.join(file));
    let table = |name: &str| -> Vec<Vec<String>> {
        let text = fs::read_to_string(corpus.join(name)).unwrap();
        text.lines().skip(1).map(|line| line.split('\t').map(str::to_owned).collect()).collect()
    };
    for games in table("pgn/expected.tsv").chunk_by(|a, b| a[0] == b[0]) {
        let file = format!("pgn/{}", games[0][0]);
        let fens = Vec::from_iter(games.iter().map(|game| game[3].clone()));
        assert_eq!(sandbox.lines(&command(&file, "fen")), fens, "{file}");
        sandbox.write("again.pgn", sandbox.ok(&command(&file, "pgn")));
        assert_eq!(sandbox.lines("convert again.pgn --to fen"), fens, "{file}");
    }
    sandbox.refuses(&command("pgn/unsupported-crazyhouse.pgn", "fen"), "razyhouse");
    for game in table("descriptive/expected.tsv") {
        let file = format!("descriptive/{}", game[0]);
        assert_eq!(sandbox.lines(&command(&file, "uci")), game[2..3], "{file}");
    }
    let end = "r1b2r2/1pp2p1p/p1np1kpQ/2b1p1B1/P1B1P2N/3P4/1PP2PPP/R4RK1 b - - 1 14";
    for name in ["san", "long", "descriptive", "iccf"] {
        assert_eq!(sandbox.lines(&command(&format!("typed/{name}.txt"), "fen")), [end]);
    }
}
