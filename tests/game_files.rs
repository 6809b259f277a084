//! Files of games as other programs and people leave them, through `rate` and `convert`.

use std::fs;

use crate::json::Json;
use crate::support::{Sandbox, assert_has, pgn_game, repository};

/// A folder with the files of tests/fixtures/games.
fn sandbox() -> Sandbox {
    let sandbox = Sandbox::new("");
    for file in fs::read_dir(repository().join("tests/fixtures/games")).unwrap() {
        let file = file.unwrap();
        fs::copy(file.path(), sandbox.path(file.file_name().to_str().unwrap())).unwrap();
    }
    sandbox
}

fn players(tables: &Json) -> Vec<&str> {
    let mut names = tables["variants"][0]["standings"].column("engine");
    names.sort_unstable();
    names
}

#[test]
fn games_with_nothing_but_tags_all_count() {
    let sandbox = sandbox();
    assert_eq!(sandbox.json("rate tags-only.pgn")["games"], 3);
    assert_eq!(sandbox.expect(0, "rate tags-only.pgn").stderr, "");
}

#[test]
fn an_odd_game_is_left_out_and_reported_in_every_format() {
    let sandbox = sandbox();
    let two = sandbox.read("forfeit.pgn").replace("Cedar", "Birch").replace("+/-", "1-0");
    sandbox.write("same.pgn", &two);
    sandbox.write("unfinished.pgn", sandbox.read("forfeit.pgn").replace("+/-", "*"));
    sandbox.write("unclear.pgn", sandbox.read("forfeit.pgn").replace("+/-", "2-1"));
    for (file, line, kind) in [
        ("cut-comment.pgn", 6, "that are malformed or cut short"),
        ("forfeit.pgn", 15, "that were forfeited unplayed"),
        ("unknown-player.pgn", 15, "with an unknown player"),
        ("other-variant.pgn", 15, "of an unsupported variant"),
        ("same.pgn", 15, "of a player against the same name"),
        ("unfinished.pgn", 15, "with no result"),
        ("unclear.pgn", 15, "with an unclear result"),
    ] {
        let warning =
            format!("games {kind} are left out: 1. The first is at {file}:{line}: in game");
        let output = sandbox.expect(0, &format!("rate {file} --format json"));
        assert_has(&output.stderr, &warning);
        assert_has(&output.stdout, &warning);
        assert_eq!(output.stderr.lines().count(), 1, "{}", output.stderr);
        let tables = Json::parse(&output.stdout);
        assert_eq!(tables["games"], 2, "{file}");
        assert_eq!(players(&tables), ["Alder", "Birch"]);
    }
    for format in ["table", "markdown"] {
        sandbox.prints(0, &format!("rate forfeit.pgn --format {format}"), "forfeited unplayed");
    }
    sandbox.write("none.pgn", pgn_game("a", "?", "1-0", ""));
    sandbox.refuses(
        "rate nfd.pgn none.pgn",
        "none.pgn:1: the file holds no finished game that can be rated: in game 1, the tag Black",
    );
}

#[test]
fn a_last_game_that_stops_short_is_reported() {
    let sandbox = sandbox();
    sandbox.write("cut.pgn", sandbox.read("nfd.pgn").trim_end().strip_suffix(" e5 1-0").unwrap());
    for command in ["rate cut.pgn", "convert cut.pgn --to uci"] {
        sandbox.says(0, command, "cut.pgn:8: in game 2, no result follows");
    }
}

#[test]
fn games_are_converted_whole_or_refused_with_the_cause() {
    let sandbox = sandbox();
    for (arguments, expected) in [
        ("ludii.pgn --to attempts", "e2e4 d7d5 e4f5 e4d5 e7d6 d8d5\n"),
        ("umd.pgn --to attempts", "e2e4 d7d5 e4f5 e4d5 d8d5\n"),
        ("wild16.pgn --to attempts", "e2e4 e7e5\n"),
        ("icc.pgn --to san", "f3 e5 g4 Qh4#\nf3 e5 g4 Qh4#\n"),
        ("long-castling.txt --to san", "d4 d5 Nc3 Nc6 Bf4 Bf5 Qd2 Qd7 O-O-O e6 e3 a6\n"),
    ] {
        let output = sandbox.expect(0, &format!("convert {arguments}"));
        assert_eq!([output.stdout, output.stderr], [expected, ""]);
    }
    for (file, expected, cause) in [
        ("one-view.pgn", "", "one player's view"),
        ("no-dash.txt", "", "no-dash.txt:2: in game 1, 2. P Q 4 is not a move"),
        ("cut-comment.pgn", "d4 d5\nc4 e5\n", "pgn:6: in game 1, this comment is never closed"),
    ] {
        let output = sandbox.expect(2, &format!("convert {file} --to san"));
        assert_eq!(output.stdout, expected);
        assert_has(&output.stderr, cause);
    }
    sandbox.write("other.pgn", sandbox.read("ludii.pgn").replace("Xd5:e4", "tried e4"));
    sandbox.says(
        0,
        "convert other.pgn --to attempts",
        "other.pgn:8: in game 1, the comment \"tried e4-f5\" was not read",
    );
}

#[test]
fn the_variant_comes_from_the_tags_or_the_option() {
    let sandbox = sandbox();
    sandbox.write("won.pgn", sandbox.read("wild16.pgn").replace('*', "1-0"));
    let tables = sandbox.json("rate icc.pgn won.pgn");
    assert_eq!(tables["variants"][0]["variant"], "kriegspiel");
    assert_eq!(tables["variants"][0]["referee"], "wild16");
    assert_eq!(tables["variants"][0]["games"], 3);
    let tables = sandbox.json("rate tags-only.pgn --variant kriegspiel");
    assert_eq!(tables["variants"][0]["variant"], "kriegspiel");
    sandbox.write("atomic.pgn", sandbox.read("icc.pgn").replacen("w16", "w27", 1));
    sandbox.says(0, "rate atomic.pgn", "unsupported variant are left out: 1");
}

#[test]
fn a_name_is_one_player_however_it_is_encoded() {
    let sandbox = sandbox();
    let tables = sandbox.json("rate nfd.pgn --anchor 'Zoe\u{308} Bru\u{308}ck=0'");
    assert_eq!(players(&tables), ["Birch", "Zoë Brück"]);
    for command in ["rate cp1251.pgn", "convert cp1251.pgn --to pgn"] {
        sandbox.says(0, command, "cp1251.pgn:2: the file is not UTF-8");
        let output = sandbox.expect(0, &format!("{command} --encoding windows-1251"));
        assert!(output.stdout.contains(|symbol| ('а'..='я').contains(&symbol)));
        assert_eq!(output.stderr, "");
        sandbox.expect(2, &format!("{command} --encoding klingon"));
    }
    sandbox
        .write("case.pgn", pgn_game("Li, Na", "b", "1-0", "") + &pgn_game("LI,Na", "b", "1-0", ""));
    sandbox.says(0, "rate case.pgn", "\"Li, Na\" and \"LI,Na\"");
}

#[test]
fn repeated_games_count_once_unless_they_may_recur_by_chance() {
    let sandbox = sandbox();
    sandbox.says(0, "rate nfd.pgn nfd.pgn", "given twice count once: 2");
    let draw = pgn_game("a", "b", "1/2-1/2", "1. e4 e5");
    sandbox.write("engines.pgn", draw.repeat(5));
    sandbox.says(0, "rate engines.pgn", "move for move do not count: 4");
    sandbox.write("people.pgn", draw.repeat(2) + &pgn_game("a", "b", "1-0", "1. d4 d5"));
    assert_eq!(sandbox.expect(0, "rate people.pgn").stderr, "");
}

#[test]
fn short_games_that_differ_are_no_repeats() {
    let sandbox = Sandbox::new("");
    let mut text = String::new();
    for white in 0..16 {
        for black in 0..16 {
            for file in 'a'..='h' {
                let moves = format!("{file}4 e5");
                text += &pgn_game(&format!("a{white}"), &format!("b{black}"), "1-0", &moves);
            }
        }
    }
    sandbox.write("short.pgn", text);
    assert_eq!(sandbox.expect(0, "rate short.pgn").stderr, "");
}
