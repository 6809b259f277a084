//! A person's game, and what the terminal shows of beliefs.

use crate::json::Json;
use crate::support::{Sandbox, assert_has, quoted_binary};

fn play(sandbox: &Sandbox, arguments: &str, typed: &str) -> (Json, String) {
    let output = sandbox.feed(&format!("play --seed 1 --format json {arguments}"), typed);
    assert_eq!(output.code, Some(0), "{}", output.stderr);
    (Json::parse(&output.stdout), output.stderr)
}

#[test]
fn a_scripted_game_runs_to_its_end_through_typos() {
    let sandbox = Sandbox::new("");
    let typed = "belief\nRz9\n\u{0}\u{fffd}\n\nRg7\nany\nany\nR-QN7\nboard\nRa8#\n";
    let arguments = "--fen '7k/8/8/8/8/8/8/RR2K3 w - -' --white human --black cadet --out r";
    let (game, told) = play(&sandbox, arguments, typed);
    assert_eq!(game.pick(["result", "ending"]), ["1-0", "checkmate"]);
    for said in [
        "\"Rz9\" is not a move",
        "Your men cannot make that move.",
        "Hell no.",
        "You cannot ask that now.",
        "1  100 100   .   . 100",
    ] {
        assert_has(&told, said);
    }
    let mut ranks = told.lines().filter(|line| line.starts_with(char::is_numeric));
    assert!(ranks.all(|rank| !rank.contains('k')), "{told}");
    assert_eq!(sandbox.expect(2, "play --seed 2 --white human --black cadet --out r").stdout, "");
    sandbox.prints(0, "reproduce r", "Reproduced 1 game");
}

#[test]
fn hidden_men_do_not_help_to_read_a_move() {
    // Only one knight can legally go to c3, and the player must not be told which.
    let arguments = "--fen '4r1k1/8/8/8/8/8/4N3/1N2K3 w - -' --white human --black random";
    let (_, told) = play(&Sandbox::new(""), arguments, "Nc3\nNec3\nNec3\n");
    assert_has(&told, "could be Nbc3 or Nec3");
    assert_has(&told, "Referee to White: No.");
    assert_has(&told, "You have tried that this turn.");
}

#[test]
fn resigning_and_the_end_of_input_lose_the_game() {
    for variant in ["kriegspiel", "orthodox", "chessplus"] {
        for typed in ["e4\nresign\n", "moves\ne2e4", &format!("{}\nP-K4\n", "x".repeat(9000))] {
            let arguments = format!("--variant {variant} --white human --black random");
            let (game, _) = play(&Sandbox::new(""), &arguments, typed);
            assert_eq!(game.pick(["result", "ending"]), ["0-1", "resignation"]);
            assert_eq!(game["plies"], 2);
        }
    }
    let sandbox = Sandbox::new("engine = [{ kind = 'human' }, {}]");
    sandbox.refuses("run t.toml", "only in `play`");
}

#[test]
fn an_external_engine_shows_the_beliefs_of_the_same_engine_inside() {
    let maps = |white: &str| {
        let sandbox = Sandbox::new("");
        sandbox.ok(&format!("play --seed 3 --max-plies 30 --white {white} --black random --out r"));
        let page = sandbox.ok("show r --beliefs");
        assert_has(&page, "Black gives no beliefs.");
        let maps = page.split("White expects a man on (%)").skip(1).take(10);
        maps.map(|map| map.lines().take(9).collect()).collect::<Vec<String>>()
    };
    let inside = maps("particles=4");
    assert!(inside.len() == 10 && inside[0] != inside[9]);
    assert_eq!(maps(&format!("command={},args=[engine,particles=4]", quoted_binary())), inside);
}
