use kriegbench_board::{Color, Position, Rules};
use kriegbench_notation::pgn::{Fault, Game, Item, Reader, Target, Writer};
use kriegbench_notation::{Gbr, MoveError, Notation, epd, kriegspiel, read_move, text};

use crate::released_export;

fn first_game(pgn: &str) -> Result<Game, Fault> {
    Reader::new(pgn.as_bytes())?.next().unwrap()
}

#[test]
fn moves_and_positions_are_read_and_written() {
    let start = Position::start();
    let mv = read_move(&start, "Kt - K B 3").unwrap();
    assert_eq!(Notation::Long.write(&start, mv), "Ng1-f3");
    assert!(matches!(read_move(&start, "e5"), Err(MoveError::Illegal(_))));
    assert_eq!(Gbr::of(&start).to_string(), "4888.88");
    assert!(
        epd::fen("4k3/8/8/8/8/8/8/4K2R w K - bm Rh8;")
            .unwrap()
            .starts_with("4k3/8/8/8/8/8/8/4K2R w K -")
    );
    assert_eq!(text::decode(b"\xff\xfee\x004\x00").unwrap(), "e4");
    assert!(matches!(text::decode(b"\0\0\0\0"), Err(text::DecodeError::Binary)));
}

#[test]
fn pgn_is_written_read_and_rewritten() {
    let mut pgn = String::new();
    let mut writer = Writer::new(&mut pgn);
    writer.tag("Event", "Test");
    writer.play(1, Color::White, "e4");
    writer.comment("best");
    writer.play(1, Color::Black, "c5");
    writer.finish("1-0");

    let game = first_game(&pgn).unwrap();
    assert_eq!(game.tag("Event"), Some("Test"));
    assert_eq!(game.result().unwrap(), "1-0");
    assert!(matches!(game.main_line().nth(1), Some(Item::Comment("best"))));
    let mut moves = String::new();
    game.rewrite::<Position>(None, Target::Moves(Notation::Uci), None, &mut moves).unwrap();
    assert_eq!(moves, "e2e4 c7c5\n");
}

#[test]
fn kriegspiel_pgn_gives_its_attempts_back() {
    let game = first_game(&released_export("game", "pgn --variant-tag --notation long")).unwrap();
    assert!(kriegspiel::is_kriegspiel(&game));
    assert_eq!(game.tag(kriegspiel::RULES_TAG), Some("rand"));
    let rows = released_export("game", "announcements").lines().count() - 1;
    assert_eq!(kriegspiel::replay(&game, None).unwrap().len(), rows);
}
