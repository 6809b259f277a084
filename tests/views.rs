//! A player's view holds only what that player could know.

use crate::games::page_games;
use crate::support::{Sandbox, assert_has};

/// Two games that sound alike to White. Black makes other moves, and has other private attempts.
fn games_that_sound_alike() -> Sandbox {
    let sandbox = Sandbox::new("");
    for (run, attempts) in [
        ("a", "seed=1 e2e4 a7a6 e4e5 h7h6 e5e6 d7e6 d1h5 b8c6 1-0"),
        ("b", "seed=2 e2e4 g8h6 e4e5 b7b5 e5e6 e7e5 d7e6 d1h5 a7a5 1-0"),
    ] {
        sandbox.write("game.txt", attempts);
        sandbox.ok(&format!("import game.txt --rules wild16 --out {run}"));
    }
    sandbox
}

#[test]
fn games_that_sound_alike_give_the_same_bytes() {
    let sandbox = games_that_sound_alike();
    for command in [
        "show RUN",
        "show RUN --ply 6 --beliefs",
        "show RUN --format json --beliefs",
        "show RUN --format html",
        "show RUN --format case --ply 7",
        "export RUN announcements",
        "export RUN attempts",
    ] {
        let both = |view: &str| {
            ["a", "b"]
                .map(|run| sandbox.ok(&format!("{} --view {view}", command.replace("RUN", run))))
        };
        let [one, other] = both("white");
        assert_eq!(one, other, "{command}");
        assert!(one.contains("e5e6") || one.contains("e6"), "{command}: {one}");
        if !command.contains("case") {
            let [one, other] = both("black");
            assert_ne!(one, other, "{command}");
        }
    }
}

#[test]
fn a_page_has_only_the_viewers_own_beliefs_and_no_replay_line() {
    let sandbox = Sandbox::new("");
    sandbox
        .ok("play --seed 918273645 --white particles=2 --black particles=3 --max-plies 8 --out r");
    let whole = sandbox.ok("show r --format html");
    assert_has(&whole, "918273645");
    let believers = |page: &str| {
        let (_, data) = page_games(page);
        let more = data["games"][0].items().last().unwrap();
        more["beliefs"].keys().collect::<Vec<_>>().join(" ")
    };
    assert_eq!(believers(&whole), "white black");
    let page = sandbox.ok("show r --format html --view white");
    assert_eq!(believers(&page), "white");
    assert!(!page.contains("918273645"));
}

#[test]
fn the_case_of_the_opponents_move_is_refused() {
    let sandbox = games_that_sound_alike();
    let refusal = sandbox.expect(2, "show a --view white --format case --ply 6");
    assert_has(&refusal.stderr, "this is Black's move");
    assert_eq!(refusal.stdout, "");
}
