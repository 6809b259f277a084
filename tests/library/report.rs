use kriegbench_board::Color;
use kriegbench_notation::Notation;
use kriegbench_report::diagram::Diagram;
use kriegbench_report::export::{Announcements, Games};
use kriegbench_report::game::Boards;
use kriegbench_report::tables::Format;
use kriegbench_report::{calibration, fastchess, game, gate, html, notes, pgn, statistics, tables};
use kriegbench_stats::Verdict;
use serde_json::Value as Json;

use crate::{MATE_IN_ONE, released_export, stop_flag, stored_run};

#[track_caller]
fn assert_has(text: &str, expected: &str) {
    assert!(text.contains(expected), "{expected:?} is not in:\n{text}");
}

#[test]
fn exports_are_those_of_the_released_binary() {
    let run = stored_run("kriegspiel");
    let mut games_csv = Vec::new();
    let mut announcements_csv = Vec::new();
    let mut games_pgn = String::new();
    let mut games = Games::new(&mut games_csv).unwrap();
    let mut announcements = Announcements::new(&mut announcements_csv).unwrap();
    let mut style = pgn::Style::default();
    style.event = Some("kriegspiel".to_owned());
    for game in run.select(None).unwrap() {
        let game = game.unwrap();
        games.write(&game).unwrap();
        announcements.write(&game, &run.steps(&game, Notation::Uci).unwrap(), None).unwrap();
        let conditions = run.fixture(&game).unwrap().conditions;
        let steps = game.record.steps(&conditions, Notation::San).unwrap();
        games_pgn += &pgn::game(&game, &steps, &conditions, &style);
        assert_has(&games_pgn, &pgn::identity(&game));
    }
    games.finish().unwrap();
    announcements.finish().unwrap();
    assert_eq!(str::from_utf8(&games_csv).unwrap(), released_export("kriegspiel", "games"));
    assert_eq!(
        str::from_utf8(&announcements_csv).unwrap(),
        released_export("kriegspiel", "announcements")
    );
    assert_eq!(games_pgn, released_export("kriegspiel", "pgn"));
}

#[test]
fn tables_are_written_in_each_format() {
    let run = stored_run("kriegspiel");
    let results = run.tables().unwrap();
    for (format, expected) in [
        (Format::Text, "wild16 rules: 6 games"),
        (Format::Markdown, "| recapture"),
        (Format::Json, "\"attempts\": 170"),
        (Format::StandingsCsv, "\nkriegspiel,small,4,0,4,0,0.5,"),
        (Format::PairingsCsv, "\nkriegspiel,small,large,2,0,2,0,0 0 1 0 0,"),
        (Format::Html, "<svg"),
    ] {
        let mut text = Vec::new();
        tables::write(&results, Some(&run), format, &mut text).unwrap();
        assert_has(str::from_utf8(&text).unwrap(), expected);
    }
}

#[test]
fn a_gate_and_a_calibration_are_put_into_words() {
    let run = stored_run("gate");
    let test = run.tables().unwrap().gate.unwrap();
    assert_has(&gate::junit(&test, &run, Verdict::Fail), "<failure");
    assert_has(&gate::progress(&test), "-1.48");
    assert_has(&gate::forecast(&test), "80.0%");
    let levels = stored_run("calibration").tables().unwrap().calibration.unwrap();
    assert_has(&calibration::progress(&levels), "hard");
}

#[test]
fn one_game_is_told_in_each_way() {
    let run = stored_run("game");
    let played = run.games().next().unwrap().unwrap();
    let line = game::replay_line(&run.fixture(&played).unwrap(), &played.record, run.harness());
    assert_has(&line, "--expect 8e14f7592b5036fb");
    let json: Json = serde_json::from_str(&game::json(&played, &line)).unwrap();
    assert_eq!(json["plies"], 24);

    let steps = run.steps(&played, Notation::San).unwrap();
    let beliefs = run.beliefs(&played, &steps, None, &stop_flag()).unwrap();
    assert_has(&game::story(&played, &steps, None, Boards::Last, &[]), "Pawn captured on b5.");
    assert_has(&html::viewer(&run, &played, &steps, &beliefs, Some(Color::White)), "axb5");
    assert_eq!(fastchess::started(1, 4, ["a", "b"]), "Started game 1 of 4 (a vs b)");
    assert_has(&fastchess::finished(1, &played), "Finished game 1 (cadet vs random): 1/2-1/2");
}

#[test]
fn notes_figures_and_diagrams_are_text() {
    assert_has(&notes::headline(stored_run("kriegspiel").config()), "6 games of kriegspiel");
    assert_has(&notes::stretch(4, 2, 1.0), "reused 2");
    assert_has(&statistics::text(&[20, 180, 500, 260, 40], None), "+21 (+12 to +30)");
    let json: Json = serde_json::from_str(&statistics::json(&[5, 0, 5], None)).unwrap();
    assert!((json["los"].as_f64().unwrap() - 0.5).abs() < 1e-9);
    assert_has(&Diagram::of_fen(MATE_IN_ONE, None).lines(Color::White)[7], "R . . . K . . .");
}
