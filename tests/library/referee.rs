use kriegbench_board::{Color, DrawRules, Ending, Piece, Position, Rules, Square};
use kriegbench_referee::{
    Announcement, Answer, Any, Attempt, Belief, Capture, CheckLine, Checks, EnPassant, MoveSet,
    PawnCaptures, Referee, RuleSet, Setup, Tries, Victim, View, Whose, answer,
};

#[test]
fn a_referee_answers_attempts() {
    let mut referee = Referee::new(RuleSet::STANDARD, DrawRules::KRIEGSPIEL, Position::start());
    let [.., any, illegal, capture] =
        ["e2e4", "d7d5", "any", "e4f5", "e4d5"].map(|text| referee.judge(Attempt::read(text)));
    assert_eq!([any, illegal], [Answer::Any(Any::Yes), Answer::Illegal]);
    let expected = Announcement {
        capture: Some(Capture {
            square: Square::D5,
            victim: Some(Victim::Pawn),
            en_passant: false,
        }),
        promotion: false,
        checks: Checks::default(),
        tries: None,
        ending: None,
    };
    assert_eq!(capture, Answer::Moved(expected));
    assert_eq!(Answer::read("moved capture d5 pawn"), Some(capture));
    assert_eq!(capture.sentence(Color::White), "Pawn captured on d5.");
    assert_eq!(referee.forfeit(Ending::Resignation).winner, Some(Color::White));
}

#[test]
fn rule_sets_differ_in_what_is_announced() {
    let wild16 = RuleSet::named("wild16").unwrap();
    assert_eq!(wild16.pawn_captures, PawnCaptures::Counted);
    assert_eq!(wild16.en_passant, EnPassant::Victim);
    let position = "4k3/8/8/3p4/8/8/4P3/4K3 w - -".parse().unwrap();
    let Answer::Moved(said) = answer(&wild16, &position, Attempt::read("e2e4")) else {
        panic!("the move is legal");
    };
    assert_eq!(said.tries, Some(Tries::Count(1)));
    assert_eq!(CheckLine::between(Square::E8, Square::E1), CheckLine::File);
}

#[test]
fn a_view_and_a_belief_hold_what_one_side_knows() {
    let setup =
        Setup::new(Color::White, RuleSet::STANDARD, DrawRules::KRIEGSPIEL, Position::start(), 0);
    let mut view = View::new(&setup);
    let moves: &MoveSet = view.moves();
    // Twenty moves, and fourteen captures that the pawns may try.
    assert_eq!(moves.len(), 34);
    view.hear(Whose::Own(Attempt::read("e2d3")), &Answer::Illegal);
    assert_eq!(view.refused()[0].to_string(), "e2d3");

    let mut belief = Belief::default();
    belief.add(Piece::King, Square::A8, 0.5);
    assert_eq!(belief.of_any(Square::A8), 0.5);
    assert_eq!(belief.brier_score(Square::A8.bitboard()), 0.25 / 64.0);
}
