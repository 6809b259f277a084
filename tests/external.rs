//! Engines that behave: our own over the protocol, `match`, books and PGN.

use std::io::{BufRead, BufReader, Write};

use crate::support::{BINARY, Sandbox, assert_has, own_match, quoted_binary, repository};

const BOOK: &str = "[Event \"a\"]\n\n1. e4 e5 2. Nf3 {c} Nc6 (2... d6) 3. Bc4 Bc5 4. O-O *\n\n[Event \"b\"]\n1. d4 d5 1/2-1/2\n\n\
                    [FEN \"4k3/pppp4/8/8/8/8/4PPPP/4K3 b - - 0 20\"]\n20... c5 *\n";

#[test]
fn a_spec_plays_the_same_games_outside_the_process() {
    let tables = "seed = 4\npairs = 3\nvariants = ['kriegspiel', 'orthodox', 'chess960']\nadjudication = { resign_score = 900, resign_moves = 3 }";
    let inside = "{ name = 'a', particles = 24, probe_fee = 5, nodes = 400, blunder_rate = 0.05, salt = 3 }, { name = 'b', kind = 'recapture' }, { name = 'c', depth = 2, particles = 3 }";
    let served = |name: &str, spec: &str, limit: &str| {
        format!("{{ name = '{name}', command = {BINARY:?}, args = ['engine', '{spec}']{limit} }}")
    };
    let outside = [
        served("a", "particles=24,probe_fee=5,nodes=400,blunder_rate=0.05,salt=3", ", nodes = 400"),
        served("b", "recapture", ""),
        served("c", "particles=3", ", depth = 2"),
    ]
    .join(", ");
    for rules in [
        "referee = 'standard'",
        "referee = 'rand', reversible_plies = 30, repetition = true, max_plies = 90",
    ] {
        let config =
            |engines: &str| format!("{tables}\nrules = {{ {rules} }}\nengine = [{engines}]");
        let sandbox = Sandbox::new(&config(inside)).with("outside.toml", config(&outside));
        sandbox.ok("run t.toml --out in");
        sandbox.ok("run outside.toml --out out");
        assert_eq!(sandbox.exports("in")[..2], sandbox.exports("out")[..2]);
        sandbox.prints(0, "reproduce out", "Reproduced 54 games");
        for row in sandbox.rows("export out games").iter().step_by(17) {
            sandbox.paste(&sandbox.replay("out", &row["game"]));
        }
    }
}

#[test]
fn the_engine_heeds_stop_and_isready_while_it_searches() {
    let sandbox = Sandbox::new("");
    let mut child = sandbox.spawn("engine");
    let (mut input, mut output) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    let mut ask = |lines: &str, awaited: &str| {
        writeln!(input, "{lines}").unwrap();
        output.by_ref().map(Result::unwrap).find(|line| line.starts_with(awaited)).unwrap()
    };
    ask("uci", "uciok");
    ask("position startpos moves e2e4\ngo infinite\nisready", "readyok");
    ask("stop", "bestmove");
    let mate_in_one = "position fen 6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1\ngo wtime 1000 btime 1000";
    assert_has(&ask(mate_in_one, "info"), "score mate 1 pv a1a8");
    assert_has(&ask("position startpos moves e2e5", "info string"), "e2e5 is not a legal move");
    assert_eq!(ask("go", "bestmove"), "bestmove 0000");
    let belief = ask("ucinewgame\nkriegspiel side white colour blue seed 1\ngo", "info belief");
    assert_eq!(belief, format!("info belief {}{}", "0 ".repeat(48), "100 ".repeat(16).trim_end()));
    writeln!(input, "quit").unwrap();
    assert!(child.wait().unwrap().success());
}

#[test]
fn the_engine_refuses_an_answer_that_its_own_men_rule_out() {
    for lines in [
        "heard opponent moved capture d4 pawn",
        "heard opponent moved capture e8 piece",
        "heard opponent moved\ngo\nheard self moved capture a1 piece",
        "heard opponent moved\nattempt e7d6\nheard self moved",
    ] {
        let output =
            Sandbox::new("").feed("engine", &format!("kriegspiel side black\n{lines}\ngo\n"));
        assert_has(&output.stdout, "cannot be true of this side's men");
    }
}

#[test]
fn our_own_engine_passes_its_check() {
    for variant in ["kriegspiel", "orthodox", "chess960"] {
        Sandbox::new("")
            .ok(&format!("check-engine --variant {variant} -- {} engine cadet", quoted_binary()));
    }
}

#[test]
fn a_book_is_played_in_order_or_shuffled_and_need_not_be_kept() {
    let sandbox = Sandbox::new(
        "seed = 1\npairs = 4\nvariants = ['orthodox', 'kriegspiel', 'chess960']\nopenings = { book = 'b.pgn', order = 'sequential' }\nengine = [{ kind = ['random', 'recapture'] }]",
    ).with("b.pgn", BOOK);
    sandbox.says(0, "run t.toml --out r", "the run needs 4 openings and the book has 3");
    let games = sandbox.rows("export r games");
    for (index, opening) in [
        (0, "e2e4 e7e5 g1f3 b8c6 f1c4 f8c5 e1g1 "),
        (5, "e2e4 e7e5 g1f3 b8c6 f1c4 f8c5 e1h1 "),
        (8, "d2d4 d7d5 "),
        (12, "c7c5 "),
        (18, "e2e4 "),
    ] {
        assert!(games[index]["moves"].starts_with(opening), "{:?}", games[index]);
    }
    let play = "play --config t.toml --white random --black recapture";
    let again = sandbox.json(&format!("{play} --seed {}", games[12]["seed"]));
    assert_eq!(again["moves"], games[12]["moves"]);

    let orders = (1..6).map(|seed| {
        sandbox.ok(&format!("run t.toml --pairs 3 --seed {seed} --set openings.order=shuffle --set openings.plies=1 --set variants=orthodox --out s{seed}"));
        let games = sandbox.rows(&format!("export s{seed} games"));
        let order: Vec<String> = games.iter().step_by(2).map(|game| game["moves"][..4].to_owned()).collect();
        assert!(["e2e4", "d2d4", "c7c5"].iter().all(|first| order.iter().any(|other| other == first)));
        order
    });
    assert!(orders.collect::<std::collections::HashSet<_>>().len() > 1);

    sandbox.write("b.pgn", BOOK.replace("d5", "d6"));
    sandbox.refuses("run t.toml --out r", "other openings");
    std::fs::remove_file(sandbox.path("b.pgn")).unwrap();
    sandbox.prints(0, "reproduce r", "Reproduced 24 games");
}

#[test]
fn a_bad_book_is_refused_with_its_line() {
    let sandbox = Sandbox::new("engine = [{ kind = ['random', 'recapture'] }]");
    for (name, text, expected) in [
        ("b.pgn", "\n1. d4 d4".to_owned(), "b.pgn:2: in game 1, 1...d4 is not a legal move"),
        ("b.pgn", "[Variant \"Crazyhouse\"]\n*".to_owned(), "\"Crazyhouse\" is not supported"),
        (
            "b.epd",
            "\n8/8/8/8/8/8/8/K7 w - -".to_owned(),
            "b.epd:2: not a valid FEN of kriegspiel: Black has 0 kings",
        ),
        ("b.epd", "rkr5/8/8/8/8/8/8/RKR5 w KQkq -".to_owned(), "except in chess960"),
        ("b.epd", "# nothing".to_owned(), "holds no opening"),
    ] {
        sandbox.write(name, text);
        sandbox.refuses(&format!("run t.toml --set openings.book={name}"), expected);
    }
}

#[test]
fn kriegspiel_pgn_has_every_attempt_and_a_view_has_only_its_own() {
    let sandbox = Sandbox::new("");
    sandbox.ok(r#"play --seed 2 --rules standard --max-plies 6 --opening 'e2e4 d7d5' --white 'kind=recapture,name=a"\b' --black recapture --out r"#);
    let pgn = sandbox.ok("export r pgn");
    assert_has(&pgn, r#"[White "a\"\\b"]"#);
    assert_has(&pgn, "[KriegspielRules \"standard\"]");
    assert_has(&pgn, "1. e4 d5 {book} 2. exd5 {(Xd5,pawn:any=yes,");
    assert_has(&pgn.replace('\n', " "), "2... Qxd5 {(Xd5,pawn:");
    assert!(!pgn.contains("[Variant") && pgn.lines().all(|line| line.len() < 80));
    let view = sandbox.ok("export r pgn --view black --variant-tag").replace('\n', " ");
    assert_has(&view, "[Variant \"Kriegspiel\"]  1. e4 d5 {book} 2. ?? {(Xd5,pawn:any=yes,??");
}

#[test]
fn match_prints_the_lines_that_scripts_parse() {
    let sandbox = Sandbox::new("").with("b.pgn", BOOK);
    let engines = own_match("random", "builtin") + " -each proto=uci nodes=500";
    let sprt = "-rounds 500 -repeat -sprt elo0=0 elo1=50 alpha=0.05 beta=0.05 model=logistic -ratinginterval 0";
    let [one, two] =
        [1, 2].map(|threads| sandbox.ok(&format!("{engines} {sprt} -concurrency {threads}")));
    let start = "Started game 1 of 1000 (A vs B)\nFinished game 1 (A vs B): 0-1 {Black mates}\n";
    let end = "SPRT ([0.00, 50.00]) completed - H0 was accepted\nFinished match\n";
    assert!(one.starts_with(start) && one.ends_with(end) && !one.contains("\n\n"), "{one}");

    let score = "Games: 40, Wins: 0, Losses: 40, Draws: 0, Points: 0.0 (0.00 %)";
    assert_has(&one, &format!("{score}\nPtnml(0-2): [20, 0, 0, 0, 0]"));
    assert_eq!(one.split_once("Results of").unwrap().1, two.split_once("Results of").unwrap().1);

    let lone = sandbox.ok(&format!("{engines} -rounds 3 -games 1 -openings file=b.pgn format=pgn plies=1 -maxmoves 1 -pgnout file=o.pgn -event E"));
    assert_has(&lone, "Finished game 3 (A vs B): 1/2-1/2 {Draw by adjudication}");
    assert_has(&lone, "Games: 3, ");
    let pgn = sandbox.read("o.pgn");
    assert_eq!(pgn.matches("[Event \"E\"]").count(), 3);
    for opening in ["1. e4 {book}", "1. d4 {book}", "20... c5 {book}"] {
        assert_has(&pgn, opening);
    }
    for (flags, expected) in [
        ("-tb syzygy", "cannot read the tablebases"),
        ("-debug", "-debug: this flag is not supported; it is cutechess-cli's"),
        ("-each proto=xboard", "-each proto=xboard: this is not supported"),
    ] {
        sandbox.refuses(&format!("{engines} {flags}"), expected);
    }
}

#[test]
#[ignore = "needs python3"]
fn peer_the_example_bot_passes_its_check_and_beats_random() {
    let sandbox = Sandbox::new(
        "seed = 1\npairs = 100\nmax_fault_share = 0\nengine = [{ command = 'python3', args = ['bot.py'] }, { kind = 'random' }]",
    );
    std::fs::copy(repository().join("docs/bot.py"), sandbox.path("bot.py")).unwrap();
    sandbox.ok("check-engine -- python3 bot.py");
    assert!(sandbox.tables("run t.toml")["pairings"][0]["elo_low"].number() > 0.0);
}

/// Plays Stockfish, and has python-chess read the PGN back to the positions and results of the export.
fn play_stockfish(variant: &str, openings: &str, pairs: u32) {
    let sandbox = Sandbox::new(&format!(
        "seed = 1\npairs = {pairs}\nvariants = ['{variant}']\nmax_fault_share = 0\nopenings = {{ {openings} }}
         engine = [{{ command = 'stockfish', depth = [2, 3], options = {{ Hash = 1 }} }}]"
    ));
    assert_eq!(sandbox.json("run t.toml --out r")["games"], 2 * pairs);
    sandbox.write("games.pgn", sandbox.ok("export r pgn --annotations"));
    sandbox.write("games.csv", sandbox.ok("export r games"));
    let mut python = std::process::Command::new("python3");
    python.arg(repository().join("tests/read_pgn.py")).current_dir(sandbox.path(""));
    assert!(python.args(["games.pgn", "games.csv"]).status().unwrap().success());
}

#[test]
#[ignore = "needs stockfish, and python3 with chess"]
fn peer_stockfish_plays_both_perfect_info_variants() {
    play_stockfish("orthodox", "", 5);
    play_stockfish("chess960", "", 5);
    Sandbox::new("").ok("check-engine -- stockfish");
}

#[test]
#[ignore = "needs KRIEGBENCH_CORPUS, stockfish, and python3 with chess"]
fn corpus_books_are_played_without_a_fault() {
    let books = std::path::Path::new(&std::env::var_os("KRIEGBENCH_CORPUS").unwrap()).join("books");
    for (name, variant) in [
        ("4mvs.epd", "orthodox"),
        ("8moves_v3.head.pgn", "orthodox"),
        ("noob_2moves.head.epd", "orthodox"),
        ("FRC_openings.epd", "chess960"),
    ] {
        play_stockfish(variant, &format!("book = {:?}", books.join(name)), 100);
    }
}
