//! Fixed lines, and the engines that take over from them.

use crate::support::{Sandbox, assert_has, quoted_binary};

/// White's attempts in one game between two engines with scripts.
fn white_attempts(white: &str, black: &str) -> Vec<String> {
    let sandbox = Sandbox::new(&format!(
        "pairs = 1\nseed = 1\nengine = [\
         {{ name = 'w', kind = 'random', white_script = '{white}' }},\
         {{ name = 'b', kind = 'random', black_script = '{black}' }}]"
    ))
    .played();
    let games = sandbox.rows("export r games");
    let game = &games.iter().find(|game| game["white"] == "w").unwrap()["game"];
    let rows = sandbox.rows("export r announcements");
    let own = rows.iter().filter(|row| row["game"] == *game && row["side"] == "white");
    own.map(|row| row["attempt"].clone()).collect()
}

#[test]
fn a_line_ends_or_branches_by_what_its_side_hears() {
    // Each line would go on with h2h4, h1h3 and h3h2, which a random mover does not guess.
    let waiting = "a7a6 a6a5 a8a7 a7a8 a8a7 a7a8";
    for (white, black, played, goes_on) in [
        ("e2e4", waiting, "e2e4", true),
        ("e2e4 e4e5", "e7e5 a7a6 a6a5 a8a7", "e2e4 e4e5", false),
        ("e2e4 e4e5?", "e7e5 a7a6 a6a5 a8a7", "e2e4 e4e5", true),
        ("e2e4 any", waiting, "e2e4 any", true),
        ("e2e4!", waiting, "e2e4", false),
        ("e2e4 e4d5!", "d7d5 a7a6 a6a5 a8a7", "e2e4 e4d5", true),
        ("e2e4 b1c3", "d7d5 d5e4 a7a6 a6a5 a8a7", "e2e4 b1c3", false),
        ("e2e4 b1c3 c3e4", "d7d5 d5e4 a7a6 a6a5 a8a7", "e2e4 b1c3 c3e4", true),
        ("f2f3 a2a3 g2g3", "e7e6 d8h4 h4d8 a7a6 a6a5", "f2f3 a2a3", false),
        ("e2e4 any (yes: e4d5 h2h4 h1h3 h3h2) a2a3", "d7d5 a7a6 a6a5 a8a7", "e2e4 any e4d5", true),
        ("e2e4 e4e5 (illegal: h2h4 h1h3 h3h2) a2a3", "e7e5 a7a6 a6a5", "e2e4 e4e5", true),
        ("e2e4 a2a3 (lost e4: h2h4 h1h3 h3h2) a3a4", "d7d5 d5e4 a7a6 a6a5", "e2e4 a2a3", true),
        (
            "d2d3 a2a4 (check: c2c3 h2h4 h1h3 h3h2)",
            "e7e6 f8b4 a7a6 a6a5 b7b6",
            "d2d3 a2a4 c2c3",
            true,
        ),
    ] {
        let attempts = white_attempts(&format!("{white} h2h4 h1h3 h3h2"), black).join(" ");
        assert!(attempts.starts_with(played), "{white}: {attempts}");
        assert_eq!(attempts.contains("h2h4 h1h3 h3h2"), goes_on, "{white}: {attempts}");
    }
}

#[test]
fn a_retry_comes_first_on_every_turn_until_its_man_has_gone() {
    let ambush = "d2d4 c1g5 g5h4 h4d8*";
    for (rest, black, attempts) in [
        // The line opens, and the bishop takes the queen. It is lost, which ends the script.
        ("a2a3 a3a4 a4a5", "a7a6 b7b6 c7c6 d7d6 e7e6 e8d8", "h4d8 a2a3 h4d8 a3a4 h4d8"),
        // Nobody takes back, and the script goes on where it was.
        ("a2a3 a3a4 a4a5", "a7a6 b7b6 c7c6 e7e6 h7h6 h6h5", "h4d8 a2a3 h4d8 a3a4 a4a5"),
        // The bishop leaves, and comes back to no retry.
        ("h4g3 g3h4 a2a3", "a7a6 b7b6 c7c6 d7d6 a8a7 a7a8", "h4d8 h4g3 g3h4 a2a3"),
        // Its own pawn is in the way for a turn.
        (
            "g2g4 g4g5 g5g6 a2a3",
            "a7a6 b7b6 c7c6 d7d6 a8a7 a7a8",
            "h4d8 g2g4 h4d8 g4g5 g5g6 h4d8 a2a3",
        ),
    ] {
        let played = white_attempts(&format!("{ambush} {rest}"), black).join(" ");
        assert!(played.starts_with(&format!("d2d4 c1g5 g5h4 {attempts}")), "{rest}: {played}");
    }
    // It goes on once the engine has taken over.
    let played = white_attempts(ambush, "a7a6 b7b6 c7c6 d7d6 a8a7 a7a8");
    assert_eq!(played[3], "h4d8");
    assert!(played[4..].contains(&"h4d8".to_owned()), "{played:?}");
}

#[test]
fn an_engine_takes_over_alike_inside_the_process_and_outside() {
    let sandbox = Sandbox::new("");
    let script = "white_script=e2e4 e4d5? any g1f3 f1c4 e1g1";
    for rules in ["standard", "wild16", "rand"] {
        let play = |white: &str| {
            let rest = format!("--seed 3 --rules {rules} --black evader");
            sandbox.json(&format!("play {rest} --white {white}'{script}'"))["digest"].clone()
        };
        let external = format!("command={},args=[engine,particles=4],", quoted_binary());
        assert_eq!(play("particles=4,"), play(&external), "{rules}");
    }
}

#[test]
fn a_scripted_engine_is_stored_replayed_and_gated_against() {
    let sandbox = Sandbox::new(
        "seed = 5\npairs = 60\nsprt = { candidate = 'plain', baseline = 'raider' }\nengine = [\
         { name = 'plain', particles = 16, engine_revision = 1 },\
         { name = 'raider', particles = 16, white_script = 'e2e3 f1d3 d1h5 d3g6 h5g6' }]",
    );
    sandbox.prints(1, "gate t.toml --out r --pairs 2000", "FAIL");
    sandbox.ok("reproduce r");
    let replay = sandbox.replay("r", &sandbox.first_game("r"));
    assert_has(&replay, "white_script=");
    sandbox.ok(&replay);
    let changed = "gate t.toml --out r --pairs 2000 --set engine.raider.white_script=e2e4";
    sandbox.refuses(changed, "white_script");
}

#[test]
fn a_script_that_cannot_be_played_is_refused_or_warned_of() {
    let sandbox = Sandbox::new("pairs = 1\n[[engine]]\nkind = 'random'\n[[engine]]\nname = 'x'");
    let run =
        |code, more: &str| sandbox.expect(code, &format!("run t.toml --dry-run {more}")).stderr;
    assert_has(&run(2, "--set 'engine.x.white_script=1. e4'"), "\"1.\" is neither");
    assert_has(&run(0, "--set engine.x.black_script=e2e4"), "ends before e2e4");
    let in_chess = "--set engine.x.white_script=e2e4 --set variants=orthodox";
    assert_has(&run(0, in_chess), "plays no Kriegspiel");
    sandbox.refuses("engine white_script=e2e4", "whoever runs the engine");
}

#[cfg(unix)]
#[test]
fn an_engine_that_cannot_take_over_gets_no_script() {
    let sandbox = Sandbox::new("");
    let script = format!("{} engine | grep --line-buffered -v Takeover", quoted_binary());
    sandbox.write("bot.sh", script);
    let play = "play --seed 1 --black random --white command=sh,args=[bot.sh],white_script=e2e4";
    sandbox.refuses(play, "`Takeover`");
}

#[test]
fn the_evader_tries_the_centre_first() {
    let sandbox = Sandbox::new(
        "seed = 1\npairs = 4\nrules.start_fen = '8/8/8/8/8/k7/7P/7K b - -'\n\
         engine = [{ kind = 'evader', salt = [1, 2] }]",
    )
    .played();
    let rows = sandbox.rows("export r announcements");
    for game in rows.chunk_by(|a, b| a["game"] == b["game"]) {
        let black: Vec<&str> = game
            .iter()
            .filter(|row| row["side"] == "black")
            .map(|row| &row["attempt"][..])
            .collect();
        assert_eq!(black[0], "a3b4");
        assert!(["b4c4", "b4c5"].contains(&black[1]), "{black:?}");
    }
}

#[test]
fn the_turtle_steps_to_and_fro_beside_its_pawn() {
    for variant in ["kriegspiel", "orthodox"] {
        let sandbox = Sandbox::new(&format!(
            "seed = 1\npairs = 4\nvariants = ['{variant}']\n\
             rules = {{ start_fen = '7k/8/8/3p4/8/8/P7/K7 b - -', max_plies = 14 }}\n\
             engine = [{{ kind = 'turtle', salt = [1, 2] }}]"
        ))
        .played();
        for game in sandbox.rows("export r games") {
            let moves: Vec<&str> = game["moves"].split(' ').collect();
            // Black's king walks to its pawn first.
            assert!(["e6", "e5"].contains(&&moves[4][2..]), "{moves:?}");
            assert!(moves.iter().all(|mv| !mv.starts_with("a2") && !mv.starts_with("d5")));
            let undone = |ply: usize| format!("{}{}", &moves[ply][2..], &moves[ply][..2]);
            assert_eq!([moves[8], moves[9]], [undone(6), undone(7)], "{moves:?}");
        }
    }
}
