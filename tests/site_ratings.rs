//! `rate` for a site, where people play few games.

use crate::support::{Sandbox, assert_has, assert_near, pgn_game};

/// The first player wins so many of `games`, with the colours alternating.
fn games(first: &str, second: &str, wins: usize, games: usize) -> String {
    let game = |index: usize| {
        let [white, black] =
            if index.is_multiple_of(2) { [first, second] } else { [second, first] };
        let result = if (index < wins) == (white == first) { "1-0" } else { "0-1" };
        pgn_game(white, black, result, "")
    };
    (0..games).map(game).collect()
}

fn site() -> Sandbox {
    let sandbox = Sandbox::new("");
    let meetings = [("Regular", 140, 200), ("Lucky", 3, 4), ("Once", 1, 1), ("Weak", 60, 200)];
    sandbox
        .write("g.pgn", meetings.map(|(name, wins, all)| games(name, "bot", wins, all)).concat());
    sandbox
}

#[test]
fn under_a_prior_three_wins_in_four_games_make_no_champion() {
    let sandbox = site();
    assert_eq!(sandbox.standings("rate g.pgn").column("engine")[..3], ["Once", "Lucky", "Regular"]);
    let rated = sandbox.standings("rate g.pgn --prior 150 --anchor bot=1500");
    assert_eq!(rated.column("engine")[0], "Regular");
    // 70% is 147 Elo, and so many games leave the prior a thirtieth of the say.
    assert_near(rated[0]["elo"].number(), 1647.0, 147.0 / 30.0);
    assert!(rated.items().iter().all(|row| row["elo"].number().is_finite()));
}

#[test]
fn players_with_few_games_count_but_are_not_listed() {
    let sandbox = site();
    let listed = sandbox.standings("rate g.pgn --min-games 5 --anchor bot=0");
    assert_eq!(listed.column("engine"), ["Regular", "bot", "Weak"]);
    assert_eq!(listed[1]["games"], 405);
    sandbox.prints(0, "rate g.pgn --min-games 5", "are not listed: 2");
    assert!(sandbox.standings("rate g.pgn --min-games 1000").items().is_empty());
}

#[test]
fn aliases_join_names() {
    let sandbox = site();
    sandbox.write("names.csv", "Regular, Lucky\r\n\r\n\"Weak\",\"Nobody, Else\"\r\n");
    let joined = sandbox.standings("rate g.pgn --aliases names.csv --alias Once=Lucky");
    assert_eq!(joined.column("engine"), ["Regular", "bot", "Weak"]);
    assert_eq!(joined[0]["games"], 205);
    let refusal = sandbox.expect(2, "rate g.pgn --aliases names.csv --alias Lucky=Weak");
    assert_has(&refusal.stderr, "\"Lucky\" cannot be both \"Regular\" and \"Weak\"");
}

#[test]
fn a_file_of_aliases_may_have_a_title_a_separator_and_notes() {
    let sandbox = site();
    let plain = sandbox.standings("rate g.pgn --alias Lucky=Regular --alias Once=Weak");
    for (text, is_clean) in [
        ("Aliases of the club\n\nRegular,Lucky\nWeak,Once\n", true),
        ("sep=;\nRegular;Lucky\nWeak;Once\n", true),
        ("Name,Aliases,Notes\nRegular,Lucky,Weak\nWeak,Once,asked; twice\n", true),
        ("Club,2026\nId\tOther name\tPlayer\n1\tLucky\tRegular\n2\tOnce\tWeak\n", true),
        ("Regular,Lucky,new account\nWeak,Once,new account\n", false),
    ] {
        sandbox.write("names.csv", text);
        assert_eq!(sandbox.standings("rate g.pgn --aliases names.csv"), plain, "{text}");
        assert_eq!(sandbox.expect(0, "rate g.pgn --aliases names.csv").stderr.is_empty(), is_clean);
    }
    sandbox.write("names.csv", "Name,Alias\n");
    sandbox.prints(0, "rate g.pgn --aliases names.csv", "the file of aliases has none");
    sandbox.write("names.csv", "Regular Lucky\n");
    sandbox.refuses("rate g.pgn --aliases names.csv", "names.csv:1");
}

#[test]
fn an_alias_of_nobody_is_a_warning_in_every_format() {
    let sandbox = site();
    for (alias, name) in [("Luky=Regular", "Luky"), ("Lucky=Regula", "Regula")] {
        for format in ["table", "markdown", "json", "html"] {
            let report = sandbox.ok(&format!("rate g.pgn --alias {alias} --format {format}"));
            assert_has(report.split_once("join nobody: 1").unwrap().1, name);
        }
        sandbox.says(0, &format!("rate g.pgn --alias {alias} --format csv"), name);
    }
}

#[test]
fn a_run_puts_people_who_met_different_bots_on_one_scale() {
    let sandbox = Sandbox::new(
        "seed = 1\npairs = 30\nengine = [{ name = 'easy', kind = 'random' }, { name = 'hard', kind = 'recapture' }]",
    ).played().with("g.pgn", games("Alder", "easy", 10, 20) + &games("Birch", "hard", 10, 20));
    let rate = "rate g.pgn --variant kriegspiel --anchor easy=0";
    sandbox.prints(0, rate, "Group");
    let joined = sandbox.standings(&format!("{rate} r"));
    let elo = |name| joined.row("engine", name)["elo"].number();
    assert!(elo("hard") > 0.0 && (elo("Birch") - elo("Alder") - elo("hard")).abs() < 1.0);
}
