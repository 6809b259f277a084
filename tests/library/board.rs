use kriegbench_board::{
    Army, BitBoard, Castling, Chess960, Chessplus, ChessplusMove, Color, Deed, DrawRules,
    DrawTracker, Ending, FenError, File, Game, ImpossiblePosition, Midnight, Move, Outcome, Piece,
    Position, Rank, Rules, Square, Unit, attacks, parse_uci, perft,
};

const KIWIPETE: &str = "r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq - 0 1";

#[test]
fn moves_are_counted_in_each_variant() {
    assert_eq!(perft(&KIWIPETE.parse::<Position>().unwrap(), 2), 2039);
    assert_eq!(Chess960::STARTS, 960);
    let Chess960(usual) = Chess960::numbered(518);
    assert_eq!(perft(&usual, 3), 8902);
    assert_eq!(perft(&Midnight::start(), 1), 20);
    let merge: ChessplusMove = Chessplus::start().find_move("c1d2").unwrap();
    assert!(Chessplus::start().deed(merge).merges);
}

#[test]
fn a_deed_tells_what_a_move_does() {
    let position: Position = KIWIPETE.parse().unwrap();
    let capture: Move = parse_uci("e2a6").unwrap();
    let Deed { from, to, unit, victim, promotion, .. } = position.deed(capture);
    assert_eq!((from, to, promotion), (Square::E2, Square::A6, None));
    assert_eq!(unit, Unit::lone(Piece::Bishop));
    assert_eq!(victim, Some((Square::A6, Unit::lone(Piece::Bishop))));

    let army: &Army = position.army(Color::White);
    let castling: Castling = Deed::of(army, parse_uci("e1g1").unwrap()).castling.unwrap();
    assert!(castling.is_short());
    assert_eq!(castling.rook_target(), Square::F1);
    assert_eq!(army.king(), Square::new(File::E, Rank::First));
    assert_eq!(army.screens(Square::E1, position.occupied()), BitBoard::EMPTY);
    assert_eq!(position.man_on(Square::E7), Some((Color::Black, Piece::Queen)));
    assert_eq!(position.after_passing().unwrap().side_to_move(), Color::Black);
    assert_eq!(attacks::of(Piece::Rook, Color::White, Square::A1, BitBoard::EMPTY).len(), 14);
}

#[test]
fn a_game_ends_by_its_rules() {
    let mut game = Game::new(Position::start(), DrawRules::OPEN);
    let mut tracker = DrawTracker::new(game.draw_rules(), game.start());
    for text in ["g1f3", "g8f6", "f3g1", "f6g8"].repeat(2) {
        assert_eq!(game.outcome(), None);
        game.play(game.position().find_move(text).unwrap());
        tracker.record(game.position());
    }
    assert_eq!(game.outcome(), Some(Outcome::draw(Ending::Repetition)));
    assert_eq!(tracker.draw(game.position()), Some(Ending::Repetition));
    assert_eq!(Outcome::win(Color::Black, Ending::Checkmate).result(), "0-1");
}

#[test]
fn a_bad_fen_names_its_fault() {
    assert!(matches!("8/8 w".parse::<Position>(), Err(FenError::Fields(2))));
    assert!(matches!(
        "4k3/8/8/8/8/8/8/8 w - -".parse::<Position>(),
        Err(FenError::Impossible(ImpossiblePosition::Kings(Color::White, 0)))
    ));
}
