//! What the tables claim of games whose truth is known.

use crate::support::{Sandbox, assert_near, assert_unsaid, pgn_game};

const MISFIT: &str = "no one scale";

/// PGN of games that are tags alone.
#[derive(Default)]
struct Games {
    pgn: String,
}

impl Games {
    fn add(&mut self, round: usize, white: &str, black: &str, result: &str) {
        self.pgn += &format!("[Round \"{round}\"]\n{}", pgn_game(white, black, result, ""));
    }

    /// Pairs in which `winner` takes both games.
    fn sweep(&mut self, winner: &str, loser: &str, pairs: usize) {
        for round in 1..=pairs {
            self.add(round, winner, loser, "1-0");
            self.add(round, loser, winner, "0-1");
        }
    }

    fn drawn(&mut self, first: &str, second: &str, pairs: usize) {
        for round in 1..=pairs {
            self.add(round, first, second, "1/2-1/2");
            self.add(round, second, first, "1/2-1/2");
        }
    }

    /// A folder with the games as `g.pgn`.
    fn sandbox(&self) -> Sandbox {
        Sandbox::new("").with("g.pgn", &self.pgn)
    }
}

#[test]
fn los_agrees_with_the_interval() {
    let mut games = Games::default();
    games.add(1, "a", "b", "1-0");
    games.add(1, "b", "a", "1/2-1/2");
    let sandbox = games.sandbox();
    // One pair of 1½ points has a deviance of ln(3/2) at an even score, and Φ(0.9005) is 81.6%.
    for command in [
        "stats --counts 0,0,0,1,0",
        "rate g.pgn",
        "rate g.pgn --format markdown",
        "rate g.pgn --format html",
    ] {
        sandbox.prints(0, command, "81.6%");
    }
    let pairing = &sandbox.tables("rate g.pgn")["pairings"][0];
    for figures in [&sandbox.json("stats --counts 0,0,0,1,0"), pairing] {
        assert_eq!(format!("{:.3}", figures["los"].number()), "0.816");
    }
}

#[test]
fn thirty_equal_players_fit_one_scale() {
    let mut state = 1_u64;
    for _ in 0..3 {
        let mut games = Games::default();
        for white in 0..30 {
            for black in (0..30).filter(|&black| black != white) {
                for round in 1..=5 {
                    state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
                    let result = if state >> 63 == 0 { "1-0" } else { "0-1" };
                    games.add(round, &format!("p{white}"), &format!("p{black}"), result);
                }
            }
        }
        assert_unsaid(&games.sandbox().ok("rate g.pgn"), MISFIT);
    }
}

#[test]
fn rock_paper_scissors_fits_no_scale_and_has_no_strongest() {
    let mut games = Games::default();
    games.sweep("rock", "scissors", 30);
    games.sweep("scissors", "paper", 10);
    games.sweep("paper", "rock", 10);
    let sandbox = games.sandbox();
    sandbox.prints(0, "rate g.pgn", MISFIT);
    sandbox.prints(0, "rate g.pgn --format html", "comes first, but no one scale");
}

#[test]
fn white_advantage_is_no_misfit_where_colours_are_not_swapped() {
    let mut games = Games::default();
    for (white, black) in [("a", "b"), ("b", "c"), ("c", "a")] {
        for round in 0..200 {
            games.add(round, white, black, if round % 4 == 0 { "0-1" } else { "1-0" });
        }
    }
    assert_unsaid(&games.sandbox().ok("rate g.pgn"), MISFIT);
}

#[test]
fn the_strongest_is_named_only_against_all_the_others() {
    let mut games = Games::default();
    games.sweep("a", "b", 20);
    games.drawn("b", "c", 20);
    games.sandbox().prints(0, "rate g.pgn --format html", "a is the strongest");
    games.sweep("x", "y", 20);
    games.sandbox().prints(0, "rate g.pgn --format html", "only in its own group");
}

#[test]
fn an_anchor_is_too_far_only_after_enough_pairs() {
    for (pairs, is_warned) in [(2, false), (10, true)] {
        let mut games = Games::default();
        games.sweep("a", "base", pairs);
        games.sweep("b", "base", pairs);
        let text = games.sandbox().ok("rate g.pgn --anchor base=0");
        assert_eq!(text.contains("too far from every other engine"), is_warned, "{text}");
    }
}

#[test]
fn a_sweep_has_the_same_bound_among_40_players_and_41() {
    let bounds = [40, 41].map(|players| {
        let mut games = Games::default();
        for player in 2..players {
            games.drawn("base", &format!("p{player}"), 5);
        }
        for player in 2..8 {
            games.sweep("winner", &format!("p{player}"), 2);
        }
        let first = &games.sandbox().standings("rate g.pgn --anchor base=0")[0];
        assert_eq!(first["engine"], "winner");
        assert!(first["elo_high"].is_null());
        first["elo_low"].number()
    });
    assert!(bounds[0] > 100.0 && (bounds[0] - bounds[1]).abs() < 1.0, "{bounds:?}");
}

#[test]
fn the_end_of_a_long_chain_is_the_sum_of_its_links() {
    let mut games = Games::default();
    for player in 0..199 {
        let [weaker, stronger] = [player, player + 1].map(|player| format!("p{player}"));
        for round in 0..10 {
            games.add(round, &stronger, &weaker, if round < 6 { "1-0" } else { "0-1" });
            games.add(round, &weaker, &stronger, if round >= 4 { "0-1" } else { "1-0" });
        }
    }
    let last = games.sandbox().standings("rate g.pgn --anchor p0=0")[0]["elo"].number();
    let sum = 199.0 * 400.0 * 1.5_f64.log10();
    assert_near(last / sum, 1.0, 0.01);
}

#[test]
fn white_advantage_needs_five_openings() {
    for (rounds, is_given) in [(4, false), (5, true)] {
        let mut games = Games::default();
        games.drawn("a", "b", rounds);
        games.drawn("b", "c", rounds);
        let sandbox = games.sandbox();
        assert_eq!(sandbox.tables("rate g.pgn")["white_advantage"].is_null(), !is_given);
        assert_eq!(sandbox.ok("rate g.pgn").contains("Having White"), is_given);
    }
}

#[test]
fn a_game_that_is_given_twice_counts_once() {
    // The games are so short that some recur from fresh seeds.
    let sandbox = Sandbox::new(
        "seed = 1\npairs = 30\nvariants = ['orthodox']\nrules.max_plies = 1
         engine = [{ name = 'a', kind = 'random' }, { name = 'b', kind = 'random', salt = 1 }]",
    )
    .played();
    sandbox.ok("run t.toml --out other --seed 2");
    sandbox.ok("run t.toml --out start --pairs 10");
    let pgn = sandbox.ok("export r pgn");
    sandbox.write("r.pgn", &pgn);
    sandbox.write("twice.pgn", pgn.repeat(2));
    sandbox.write("long.pgn", sandbox.ok("export r pgn --notation descriptive"));
    let bare =
        pgn.lines().filter(|line| !line.starts_with("[Seed") && !line.starts_with("[GameId"));
    let bare = bare.collect::<Vec<_>>().join("\n");
    sandbox.write("bare.pgn", &bare);
    sandbox.write("part.pgn", &bare[..bare.match_indices("[Event").nth(20).unwrap().0]);
    sandbox.ok("import bare.pgn --out imported");

    let once = sandbox.standings("rate r");
    assert_eq!(once[0]["games"], 60);
    for sources in ["r r", "r r.pgn", "r.pgn r", "twice.pgn", "start r", "r long.pgn", "r bare.pgn"]
    {
        assert_eq!(sandbox.standings(&format!("rate {sources}")), once, "{sources}");
        sandbox.prints(0, &format!("rate {sources}"), "given twice count once");
    }
    for sources in
        ["bare.pgn bare.pgn", "part.pgn bare.pgn", "imported bare.pgn", "imported imported"]
    {
        assert_eq!(sandbox.standings(&format!("rate {sources}"))[0]["games"], 60, "{sources}");
    }
    assert_eq!(sandbox.standings("rate r other")[0]["games"], 120);
}

#[test]
fn bare_results_count_twice_only_from_two_different_files() {
    let mut games = Games::default();
    games.sweep("a", "b", 2);
    let sandbox = games.sandbox();
    games.drawn("a", "b", 1);
    sandbox.write("h.pgn", &games.pgn);
    assert_eq!(sandbox.standings("rate g.pgn g.pgn")[0]["games"], 4);
    assert_eq!(sandbox.standings("rate g.pgn h.pgn")[0]["games"], 10);
}

#[test]
fn the_same_pairs_again_have_the_interval_of_once() {
    let sandbox = Sandbox::new("");
    let game =
        |white, black, moves| format!("[White \"{white}\"]\n[Black \"{black}\"]\n\n{moves}\n\n");
    let pairs = [
        game("a", "b", "1. e4 {book} e5 1-0"),
        game("b", "a", "1. e4 {book} c5 0-1"),
        game("a", "b", "1. d4 {book} d5 1-0"),
        game("b", "a", "1. d4 {book} f5 1-0"),
    ];
    sandbox.write("once.pgn", pairs.concat());
    sandbox.write("often.pgn", pairs.concat().repeat(100));
    assert_eq!(sandbox.standings("rate often.pgn"), sandbox.standings("rate once.pgn"));
    sandbox.prints(0, "rate often.pgn", "move for move do not count: 396");
}
