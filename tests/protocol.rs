//! What engines are told and what is made of their words, and our own engine's side of UCI.
#![cfg(unix)]

use std::io::{BufRead, BufReader, Write};

use crate::support::{MOCK, Sandbox, assert_has, assert_unsaid, quoted_binary, repository};

/// The lines that a short game sends to `a` and `b`, which have these keys and a few more options.
fn logged_game(a_keys: &str, b_keys: &str, flags: &str) -> String {
    let sandbox = Sandbox::new("");
    let options = "option name Threads type spin default 1 min 1 max 8\\n\
                   option name Style type combo default Solid var Solid var Risky\\n\
                   option name UCI_Chess960 type check default false\\nuciok";
    sandbox.write("mock.sh", MOCK.replacen("uciok", options, 1));
    sandbox.ok(&format!(
        "play --seed 1 --set openings.random_plies=0 --max-plies 2 --log-engine log {flags} \
         --white name=a,command=sh,args=[mock.sh],{a_keys} --black name=b,command=sh,args=[mock.sh],{b_keys}"
    ));
    sandbox.read("log")
}

#[test]
fn clocks_go_only_to_an_engine_that_has_one() {
    for (keys, go) in [
        ("depth=12", "a > go depth 12\n"),
        ("nodes=7", "a > go nodes 7\n"),
        ("movetime_ms=9000", "a > go movetime 9000\n"),
        ("tc=30", "a > go wtime 30000 btime 60000\n"),
    ] {
        let log = logged_game(keys, "tc=60", "--variant orthodox");
        assert_has(&log, go);
        assert_has(&log, " btime 60000\nb < bestmove");
    }
}

#[test]
fn options_go_as_the_engine_spelt_them_with_threads_first() {
    let keys = "depth=1,options.Hash=8,options.style=RISKY,options.threads=2";
    let options = ["Threads value 2", "Hash value 8", "Style value Risky"];
    let sent = options.map(|option| format!("a > setoption name {option}\n")).concat();
    assert_has(&logged_game(keys, "depth=1", "--variant orthodox"), &sent);
}

#[test]
fn chess960_is_sent_with_castling_rights_by_file() {
    let board = "brkrqbnn/pppppppp/8/8/8/8/PPPPPPPP/BRKRQBNN";
    let flags = format!("--variant chess960 --fen '{board} w KQkq - 0 1'");
    let log = logged_game("depth=1", "depth=1", &flags);
    assert_has(&log, &format!("a > position fen {board} w DBdb - 0 1\n"));
}

#[test]
fn an_option_by_which_castling_would_forfeit_is_refused() {
    let sandbox = Sandbox::new("");
    let spec = format!("command={},args=[engine],options.UCI_Chess960=true", quoted_binary());
    let play = format!("play --seed 1 --variant orthodox --white {spec} --black random");
    sandbox.refuses(&play, "cannot castle in orthodox chess");
}

/// Plays the attempts in the file `attempts`, and gives a score only with the first.
const KRIEGSPIEL_BOT: &str = r#"
while read -r command rest; do
    case $command in
    uci) printf 'option name UCI_Variant type combo default chess var kriegspiel\nuciok\n' ;;
    isready) echo readyok ;;
    ucinewgame) set -- $(cat attempts); echo_score='info depth 3 score cp 25' ;;
    go) printf '%s\nbestmove %s\n' "$echo_score" "$1"; echo_score=; shift ;;
    quit) exit ;;
    esac
done
"#;

fn stored_kriegspiel_game() -> Sandbox {
    let sandbox = Sandbox::new("");
    // Apart from its attempts, so that a change of those shows only in its play.
    sandbox.write("bot/bot.sh", KRIEGSPIEL_BOT);
    sandbox.write("attempts", "e2d3 g1f3 b1c3");
    sandbox.ok(
        "play --seed 1 --max-plies 4 --white command=sh,args=[bot/bot.sh] --black random --out r",
    );
    sandbox
}

#[test]
fn a_kriegspiel_bots_score_goes_with_the_move_of_that_turn() {
    let pgn = stored_kriegspiel_game().ok("export r pgn --annotations").replace('\n', " ");
    let (first_turn, rest) = pgn.split_once("1... ").unwrap();
    assert_has(first_turn, "+0.25/3 ");
    assert!(!rest.contains("+0.25"), "{pgn}");
}

#[test]
fn show_warns_where_a_bot_leaves_the_stored_game() {
    let sandbox = stored_kriegspiel_game();
    assert_unsaid(&sandbox.ok("show r --beliefs"), "no longer makes");
    sandbox.write("attempts", "e2d3 g1f3 a2a3");
    for format in ["table", "html"] {
        let shown = sandbox.ok(&format!("show r --beliefs --format {format}"));
        assert_has(&shown, "it no longer makes the stored attempts, so they end at ply 3");
    }
}

#[test]
fn the_engine_skips_unknown_words_before_a_command() {
    let lines =
        "joho isready\ngameover 1-0 go\nx y position startpos moves f2f3 e7e5 g2g4\nz go depth 2\n";
    let output = Sandbox::new("").feed("engine", lines).stdout;
    assert!(output.starts_with("readyok\n") && output.ends_with("bestmove d8h4\n"), "{output}");
    assert_eq!(output.matches("bestmove").count(), 1);
}

#[test]
fn a_flag_that_falls_against_a_lone_knight_draws_and_an_earlier_loss_stands() {
    let sandbox = Sandbox::with_mock("");
    let fen = include_str!("fixtures/books/flag.epd").trim();
    for variant in ["orthodox", "kriegspiel"] {
        let game = sandbox.json(&format!(
            "play --seed 1 --white command=sh,args=[mock.sh,deaf],tc=0.05 --black random \
             --variant {variant} --fen '{fen}' --out {variant}"
        ));
        assert_eq!(game.pick(["result", "ending"]), ["1/2-1/2", "time"]);
        assert_eq!(sandbox.json(&format!("show {variant}"))["result"], "1/2-1/2");

        let stored = repository().join("tests/fixtures/lost-on-time").join(variant);
        let game = sandbox.json(&format!("show {stored:?}"));
        assert_eq!(game.pick(["result", "ending"]), ["0-1", "time"]);
    }
}

#[test]
fn the_engine_keeps_to_searchmoves() {
    let mate_in_one = "position fen 6k1/5ppp/8/8/8/8/8/R3K3 w - - 0 1";
    for spec in ["builtin", "blunder_rate=1", "random", "recapture"] {
        let lines = format!("{mate_in_one}\ngo searchmoves a1a2 h7h8 a1b1 depth 3\n");
        let output = Sandbox::new("").feed(&format!("engine {spec}"), &lines).stdout;
        let last = output.lines().last().unwrap();
        assert!(["bestmove a1a2", "bestmove a1b1"].contains(&last), "{output}");
    }
    let lines = format!("{mate_in_one}\ngo depth 3 searchmoves e1e2\ngo depth 3\n");
    let output = Sandbox::new("").feed("engine", &lines).stdout;
    assert_has(&output, "bestmove e1e2\n");
    assert!(output.ends_with("bestmove a1a8\n"), "{output}");
}

#[test]
fn the_engine_ponders_and_reports_while_it_searches() {
    let sandbox = Sandbox::new("");
    let mut child = sandbox.spawn("engine");
    let mut input = child.stdin.take().unwrap();
    let mut output = BufReader::new(child.stdout.take().unwrap()).lines();
    // Gives the lines up to the awaited one, which no `bestmove` may come before.
    let mut ask = |lines: &str, awaited: &str| {
        writeln!(input, "{lines}").unwrap();
        let mut heard = String::new();
        loop {
            let line = output.next().unwrap().unwrap();
            heard += &line;
            if line.starts_with(awaited) {
                return heard;
            }
            assert!(!line.starts_with("bestmove"), "{lines}: {heard}");
        }
    };
    assert_has(&ask("position startpos\ngo infinite", "info depth 3 score cp"), "info depth 1 ");
    ask("ponderhit", "info depth 7");
    ask("stop", "bestmove");

    // `ponderhit` lets the search go on to its limit.
    assert_has(&ask("ucinewgame\ngo ponder depth 7\nponderhit", "bestmove"), "info depth 7 ");
    // Its time starts only then.
    ask("ucinewgame\ngo ponder movetime 1", "info depth 8");
    ask("ponderhit", "bestmove");
    // A search that is over waits.
    ask("go ponder depth 1", "info depth 1");
    ask("isready", "readyok");
    ask("stop", "bestmove");
    writeln!(input, "quit").unwrap();
    assert!(child.wait().unwrap().success());
}

#[cfg(unix)]
#[test]
fn candidates_spare_an_engine_its_move_generator() {
    let sandbox = Sandbox::new("");
    let script = repository().join("tests/first_candidate.sh");
    let checks = sandbox.ok(&format!("check-engine --rules wild16,standard -- sh {script:?}"));
    assert_eq!(checks.matches("plays both colours under").count(), 2);
    let stubborn = sandbox.expect(1, &format!("check-engine --rules rand -- sh {script:?} a1a3"));
    assert_has(&stubborn.stdout, "a1a3 was `nonsense`: one of the player's own men is in the way");

    let engine = format!("'command=sh,args=[{script:?},a1a3]'");
    let game = sandbox
        .feed(&format!("play --seed 1 --white {engine} --black random --log-engine log"), "");
    assert_has(&(game.stdout + &game.stderr), "Its last attempt was a1a3: one of the player's own");
    let log = sandbox.read("log");
    let first_go = log.lines().find_map(|line| line.split_once("go candidates ")).unwrap().1;
    // Twenty moves, fourteen pawn tries and the question.
    assert_eq!(first_go.split(' ').count(), 35);
}
