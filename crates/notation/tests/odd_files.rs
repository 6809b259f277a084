//! Files in which games run together, are cut short, or come from other programs.

use kriegbench_board::Position;
use kriegbench_notation::pgn::{Game, Reader, Target};
use kriegbench_notation::{Notation, kriegspiel};

fn reader(text: &str) -> Reader<'_> {
    Reader::new(text.as_bytes()).unwrap()
}

fn first_game(text: &str) -> Game {
    reader(text).next().unwrap().unwrap()
}

/// Each game's moves, or its error after its line.
fn san(text: &str) -> Vec<String> {
    let games = reader(text).map(|game| {
        let mut text = String::new();
        let target = Target::Moves(Notation::San);
        match game.and_then(|game| game.rewrite::<Position>(None, target, None, &mut text)) {
            Ok(()) => text.trim_end().to_owned(),
            Err(error) => format!("{}: {error}", error.line),
        }
    });
    games.collect()
}

/// The values of those of `names` that each game has.
fn tags(text: &str, names: &[&str]) -> Vec<String> {
    let values = |game: Game| names.iter().filter_map(|name| game.tag(name)).collect();
    reader(text).map(|game| game.map_or_else(|error| error.to_string(), values)).collect()
}

#[test]
fn games_are_told_apart_with_or_without_moves_results_and_blank_lines() {
    let heads = ["", "[Event \"E\"]\n", "[Round \"1\"]\n", "[Site \"S\"]\n[Date \"?\"]\n"];
    let bodies = ["", "1-0", "{walkover}", "1. e4 e5", "1. e4 (1. d4) 1-0", "; no moves\n"];
    for head in heads {
        for body in bodies {
            for gap in ["", "\n", "\n\n", "\u{feff}"] {
                let game = |white| {
                    format!("{head}[White \"{white}\"]\n[Black \"z\"]\n[Result \"1-0\"]\n{body}")
                };
                let text = ["a", "b", "c"].map(game).join(gap);
                let names = ["Event", "Round", "Site", "White", "Black", "Result"];
                let expected = ["a", "b", "c"].map(|white| tags(&game(white), &names).concat());
                for line_end in ["\n", "\r", "\r\n", "\n\n"] {
                    assert_eq!(tags(&text.replace('\n', line_end), &names), expected, "{text:?}");
                }
            }
        }
    }
}

#[test]
fn a_tag_goes_to_its_own_game() {
    let names = ["Variant", "White", "Date"];
    for (text, expected) in [
        ("[White \"a\"]\n\n[Variant \"V\"]\n[White \"b\"]", &["a", "Vb"][..]),
        ("[Date \"1\"]\n[Date \"2\"]\n[White \"a\"]\n1. e4 *", &["a1"]),
        ("[White \"a\"]\n[White \"a\"]\n[Date \"1\"]", &["a1"]),
        ("[white \"a\"]\n[WHITE \"b\"]", &["a", "b"]),
        ("First game: [White \"a\"] *\nSecond game: [White \"b\"] *", &["a", "b"]),
    ] {
        assert_eq!(tags(text, &names), expected, "{text}");
    }
    assert_eq!(tags("[FEN \"x\"]\n[FEN \"y\"]\n[FEN \"y\"]", &["FEN"]), ["x", "y", "y"]);
    let error = first_game("[Result \"1-0\"]\n[Result \"0-1\"]").result().unwrap_err();
    assert_eq!(error.to_string(), "in game 1, the Result is both 1-0 and 0-1");
    let many: String = (0..1001).map(|number| format!("[T{number} \"\"]\n")).collect();
    assert_eq!(san(&many), ["1001: in game 1, the tags are past the limit of 1,000"]);
}

#[test]
fn a_game_that_is_cut_anywhere_is_reported_and_costs_no_other() {
    let game = "[Event \"E\"]\n[White \"a\"]\n[Black \"b\"]\n[Result \"1-0\"]\n\n\
                1. e4 {+0.2/9} e5 (1... c5 {sharp}) 2. Nf3 $1 {0.1} 1-0";
    let other = "[Event \"F\"]\n[White \"c\"]\n[Black \"d\"]\n[Result \"0-1\"]\n\n1. d4 {x} 0-1\n";
    for length in 1..game.len() {
        for after in [String::new(), other.to_owned(), format!("\n\n{other}")] {
            let text = format!("{other}{}{after}", &game[..length]);
            let mut games = reader(&text);
            let read: Vec<_> = games.by_ref().collect();
            assert!(read[1].is_err() || !games.warnings().is_empty(), "{text}");
            if !after.is_empty() {
                assert_eq!(tags(&text, &["Event", "White", "Black"])[2..], ["Fcd"], "{text}");
                assert_eq!(san(&text)[2], "d4", "{text}");
            }
        }
    }
}

#[test]
fn a_comment_may_quote_tags_and_braces() {
    for comment in ["see\n[Event \"x\"]\n[White \"y\"]", "a { b", "[%clk 0:01] {"] {
        assert_eq!(san(&format!("[Event \"E\"]\n1. e4 {{{comment}}} e5 *")), ["e4 e5"]);
    }
}

#[test]
fn bare_games_survive_an_open_bracket_before_them() {
    for (bad, kind) in [("{oops", "comment"), ("(1... c5 2. Nf3 1-0", "variation")] {
        let read = san(&format!("1. e4 e5 {bad}\n1. d4 {{fine}} d5\n1. c4"));
        assert_eq!(read, [&format!("1: in game 1, this {kind} is never closed"), "d4 d5", "c4"]);
    }
}

#[test]
fn moves_after_a_name_or_a_tagged_game_are_a_game() {
    for text in [
        "Open game: 1. e4 e5\nQueen's Gambit 1. d4 d5 2. c4",
        "eco\tname\tpgn\nC20\tKing's Pawn Game\t1. e4 e5\nD06\tQueen's Gambit\t1. d4 d5 2. c4\n",
        "# Not 1. c4 c5\nOpen: 1. e4 e5\nby Alder\n1. e4 e5\n\nClosed: 1. d4 d5\n[Event \"E\"] 1. d4 d5 2. c4",
        "Games with 1. e4\n1. e4 e5 1 – 0\n1. d4 d5 2. c4",
        "[Event \"E\"]\n1. e4 e5\n\n1. d4 d5 2. c4",
        "[Event \"E\"]\n1. e4 e5 1/2 - 1/2\n[Event \"E\"]\n1. d4 d5 2. c4 0 - 1",
    ] {
        assert_eq!(san(text), ["e4 e5", "d4 d5 c4"], "{text}");
    }
}

#[test]
fn move_numbers_are_checked_in_tagged_games() {
    let setup = "[FEN \"4k3/p7/8/8/8/8/P7/4K3 b - - 0 30\"]";
    for moves in ["30... a5 31. a4 Kd7", "1... a5 2. a4 Kd7", "1. a5 a4 2. Kd7", "a5 9. a4 Kd7"] {
        assert_eq!(san(&format!("{setup} {moves}")), ["a5 a4 Kd7"]);
    }
    for text in [
        &format!("{setup} 30... a5 32. a5"),
        "[White \"a\"] 1. e4 2. Nf3 *",
        "[White \"a\"] 1. e4 e5 3. Ng5 Nc6 *",
        "[White \"a\"] 1. e4 e5 3. d4 exd4 2. Nf3 Nc6 4. Bc4 *",
        "[White \"a\"] 1. e4 {lost e5 2. Nf3 {brace} Nc6 3. d4 *",
        "[White \"a\"] 1. e4 e5 2. Nf3 Nc6 1. d4 d5 *",
    ] {
        assert!(san(text)[0].contains("this move number is out of sequence"), "{text}");
    }
    // The result does not rest on them.
    assert_eq!(first_game("[White \"a\"] 1. e4 e5 3. Nf3 1-0").result(), Ok("1-0"));
}

#[test]
fn a_slip_in_a_number_costs_no_game_and_one_that_lasts_is_pointed_out() {
    for (numbers, lasts) in [
        (["1.", "2.", "1...", "3.", "4."], false),
        (["1.", "2...", "", "3.", "4."], false),
        (["1.", "22.", "", "3.", "4."], false),
        (["1.", "2.", "", "1.", "4."], false),
        (["11.", "2.", "3.", "3.", "4."], false),
        (["1.", "2.", "", "3.", "3."], true),
        (["1.", "2.", "", "4.", "5."], true),
    ] {
        let [a, b, c, d, e] = numbers;
        let text = format!("[White \"a\"]\n{a} e4 e5\n{b} Nf3 {c} Nc6\n{d} Bb5 a6\n{e} Ba4 *");
        assert_eq!(san(&text), ["e4 e5 Nf3 Nc6 Bb5 a6 Ba4"], "{text}");
        assert_eq!(first_game(&text).wrong_numbers(usize::MAX).is_some(), lasts, "{text}");
    }
}

#[test]
fn a_result_needs_no_space_before_it() {
    for last in ["Ng5", "Rg1", "O-O", "0-0", "Bxf7+", "a3!?", "K-B1"] {
        let game = |end| format!("[White \"a\"] 1. e4 e5 2. Nf3 Nc6 3. Bc4 a6 4. {last}{end}\n");
        for result in ["1-0", "0-1", "1/2-1/2", "½–½", "*"] {
            let [glued, apart] = ["", " "].map(|gap| game(format!("{gap}{result}")));
            assert_eq!(san(&glued), san(&apart), "{glued}");
            assert_eq!(first_game(&glued).result(), first_game(&apart).result(), "{glued}");
        }
    }
}

#[test]
fn one_players_view_is_refused() {
    for text in [
        "[Filtered \"white\"] 1. e4 *",
        "[White \"a\"] 1. e4 {(:)} ?? {(:0)} *",
        "[White \"a\"] 1. e4 ?? 2. e5 ?? *",
        "[White \"a\"] 1. ?? {(:0)} e5 {(:)} *",
    ] {
        assert!(san(text)[0].ends_with("one player's view and cannot be replayed"), "{text}");
    }
    assert_eq!(san("[Filtered \"no\"] 1. f3 e5 2. g4 ?? Qh4# *"), ["f3 e5 g4 Qh4#"]);
}

#[test]
fn moves_with_spaces_are_read_or_quoted_whole() {
    let opening = "1. d4 d5 2. Nc3 Nc6 3. Bf4 Bf5 4. Qd2 Qd7 5.";
    for castling in ["O - O - O", "0 - 0 - 0", "o – o – o", "O-O - O"] {
        let read = san(&format!("{opening} {castling} {castling} 6. Ng1 – f3"));
        assert_eq!(read, ["d4 d5 Nc3 Nc6 Bf4 Bf5 Qd2 Qd7 O-O-O O-O-O Nf3"]);
    }
    for (line, quoted) in [
        ("2. P Q 4   P - Q 4", "2. P Q 4"),
        ("2. P - Q 4 Kt K B 3", "2...Kt K B 3"),
        ("2. P - Q 4 and P - Q 4", "2...and"),
    ] {
        let read = san(&format!("1. P - K 4   P - K 3\n{line}\n3. P - K 5"));
        assert_eq!(read, [format!("2: in game 1, {quoted} is not a move in any known notation")]);
    }
}

fn attempts(text: &str) -> Result<String, String> {
    let game = first_game(text);
    assert!(kriegspiel::is_kriegspiel(&game), "{text}");
    assert_eq!(kriegspiel::unread_comment(&game), None);
    let steps = kriegspiel::replay(&game, None).map_err(|error| error.to_string())?;
    Ok(Vec::from_iter(steps.iter().map(|(attempt, _)| attempt.to_string())).join(" "))
}

#[test]
fn failed_attempts_are_read_in_other_programs_forms() {
    let expected = "e2e4 f7f5 e4d5 d1h5 a7a6 g7g6 e4f5";
    for text in [
        "1. e4 { (:) } f5 { (P1:) } 2. Qh5+ { (CS:exd5) } g6 { (:a6) } 3. exf5 { (Xf5:) }",
        "1. e4 {:} f5 {P1:} 2. Qh5 {CS:e4-d5} g6 {:a7-a6} 3. exf5 {Xf5}",
        "1. e4 {(K::)} f5 {(K::)} 2. Qh5+ {(K:exd5:CD)} g6 {(K:a6:)} 3. exf5 {(K::Tf5)}",
    ] {
        assert_eq!(attempts(text).as_deref(), Ok(expected));
    }
    assert_eq!(attempts("1. e4 {} d5 {P1:Ng8-g4}").as_deref(), Ok("g8g4 d7d5"));
    for wrong in ["1. e4 {(K::Te4)}", "1. e4 {(K::CK)}", "1. e4 {CF:}"] {
        assert!(attempts(wrong).unwrap_err().contains("but the referee announces ()"));
    }
    let unknown = first_game("[Variant \"Kriegspiel\"]\n1. e4 {fine}\nd5 {tried e7-d6}");
    assert_eq!(kriegspiel::unread_comment(&unknown).unwrap().line, 3);
    for remark in ["(: nice :)", ":)", "C42", "Plan: e5", "P1", "(PS: no)"] {
        assert!(!kriegspiel::is_kriegspiel(&first_game(&format!("1. e4 {{{remark}}}"))));
    }
}
