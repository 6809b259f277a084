//! The referee's answers: known cases, properties of random games, and outside transcripts.

use std::path::Path;
use std::{env, fs};

use kriegbench_board::{Color, DrawRules, Ending, Move, Outcome, Piece, Position, Rules, Square};
use kriegbench_referee::{Answer, Attempt, Belief, Referee, RuleSet, Setup, View, Whose, answer};
use proptest::prelude::*;

fn referee(rules: &str, draws: DrawRules, fen: &str) -> Referee {
    let start = if fen == "start" { Position::start() } else { fen.parse().expect(fen) };
    Referee::new(RuleSet::named(rules).unwrap(), draws, start)
}

#[test]
fn known_cases_get_their_words_and_sentences() {
    let mut game = referee("standard", DrawRules::KRIEGSPIEL, "start");
    for (index, line) in include_str!("cases.txt").lines().enumerate() {
        let place = format!("cases.txt:{}: {line}", index + 1);
        match line.split(" | ").collect::<Vec<_>>()[..] {
            [text, ..] if text.is_empty() || text.starts_with('#') => {}
            [heading] => {
                let (rules, fen) = heading.split_once(' ').unwrap();
                game = referee(rules, DrawRules::KRIEGSPIEL, fen);
            }
            [attempt, words, ref sentence @ ..] => {
                let mover = game.side_to_move();
                let answer = game.judge(Attempt::read(attempt));
                assert_eq!(answer.to_string(), words, "{place}");
                if let [sentence] = sentence {
                    assert_eq!(answer.sentence(mover), *sentence, "{place}");
                }
            }
            [] => unreachable!(),
        }
    }
}

#[test]
fn the_fiftieth_nonsense_of_a_turn_forfeits() {
    let mut game = referee("standard", DrawRules::KRIEGSPIEL, "start");
    let babble = |game: &mut Referee, times| {
        for _ in 0..times {
            assert_eq!(game.judge(Attempt::Unreadable), Answer::Nonsense);
        }
    };
    babble(&mut game, 49);
    game.judge(Attempt::read("e2e4"));
    babble(&mut game, 49);
    assert_eq!(game.judge(Attempt::read("e7d6")), Answer::Illegal);
    assert_eq!(game.outcome(), None);
    babble(&mut game, 1);
    assert_eq!(game.outcome(), Some(Outcome::win(Color::White, Ending::Nonsense)));
}

#[test]
fn stalemate_loses_only_under_rand() {
    for rules in RuleSet::ALL {
        let mut game = referee(rules.name, DrawRules::KRIEGSPIEL, "k7/8/8/1Q6/8/8/8/K7 w - -");
        assert_eq!(game.judge(Attempt::read("b5b6")).to_string(), "moved end stalemate");
        let winner = if rules.name == "rand" { Some(Color::White) } else { None };
        assert_eq!(game.outcome().unwrap().winner, winner);
    }
}

#[test]
fn only_wild16_keeps_refusals_private_and_nonsense_always_is() {
    for rules in RuleSet::ALL {
        assert_eq!(rules.is_public(&Answer::Illegal), rules.name != "wild16");
        assert!(!rules.is_public(&Answer::Nonsense));
    }
}

#[test]
fn refused_moves_leave_the_others_in_order_at_every_index() {
    // Eight pawns about to promote, so that the set is as large as it can be.
    let start: Position = "8/PPPPPPPP/6k1/8/8/8/8/RNBQKBNR w KQ -".parse().unwrap();
    let setup = Setup::new(Color::White, RuleSet::STANDARD, DrawRules::KRIEGSPIEL, start, 0);
    let mut view = View::new(&setup);
    let mut expected: Vec<Move> = view.moves().iter().collect();
    let first: Vec<String> = expected[..3].iter().map(Move::to_string).collect();
    assert_eq!(first, ["a7a8q", "a7b8q", "a7a8r"]);
    while !expected.is_empty() {
        let refused = expected.remove(97 % expected.len());
        // The second refusal is of a move that is no longer in the set.
        for _ in 0..2 {
            view.hear(Whose::Own(Attempt::Move(refused)), &Answer::Illegal);
        }
        let indexed: Vec<Move> = (0..).map_while(|index| view.moves().get(index)).collect();
        assert_eq!(indexed, expected);
        assert_eq!(view.moves().len() as usize, expected.len());
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 42,
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_view_knows_its_men_and_exactly_what_is_nonsense(
        rules in prop::sample::select(RuleSet::ALL),
        picks in prop::collection::vec(any::<u32>(), 300),
    ) {
        let mut truth = Position::start();
        let draws = DrawRules::KRIEGSPIEL;
        let mut game = Referee::new(rules, draws, truth);
        let mut views = Color::ALL.map(|side| View::new(&Setup::new(side, rules, draws, truth, 0)));
        for pick in picks {
            let side = game.side_to_move();
            let view = &views[side as usize];
            prop_assert_eq!(view.army(), truth.army(side));
            let listed: Vec<Move> = view.moves().iter().collect();
            let men = truth.army(side).men();
            let from = men.iter().nth((pick % men.len()) as usize).unwrap();
            for (to, promotion) in Square::ALL.into_iter().flat_map(|to| [(to, None), (to, Some(Piece::Rook))]) {
                let mv = Move { from, to, promotion };
                let is_nonsense = game.clone().judge(Attempt::Move(mv)) == Answer::Nonsense;
                prop_assert_eq!(is_nonsense, !listed.contains(&mv), "{} in {}", mv, truth);
            }

            let attempt = if view.may_ask() && pick % 5 == 0 {
                Attempt::Any
            } else {
                Attempt::Move(view.moves().get(pick % view.moves().len()).unwrap())
            };
            let heard = game.judge(attempt);
            if game.outcome().is_some() {
                break;
            }
            prop_assert_eq!(heard, answer(&rules, &truth, attempt));
            if let (Attempt::Move(mv), Answer::Moved(_)) = (attempt, heard) {
                truth.play(mv);
            }
            views[side as usize].hear(Whose::Own(attempt), &heard);
            if rules.is_public(&heard) {
                views[!side as usize].hear(Whose::Opponent, &heard);
            }
        }
    }
}

#[test]
#[ignore = "needs KRIEGBENCH_CORPUS"]
fn corpus_transcripts_match() {
    let path =
        Path::new(&env::var_os("KRIEGBENCH_CORPUS").unwrap()).join("referee/transcripts.jsonl");
    let draws = DrawRules::NONE;
    let mut checked = 0;
    for (index, line) in fs::read_to_string(path).unwrap().lines().enumerate() {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let texts =
            |key: &str| case[key].as_array().unwrap().iter().map(|text| text.as_str().unwrap());
        let mut game =
            referee(case["rules"].as_str().unwrap(), draws, case["fen"].as_str().unwrap());
        for (attempt, words) in texts("attempts").zip(texts("answers")) {
            let answer = game.judge(Attempt::read(attempt));
            assert_eq!(answer.to_string(), words, "game {}, attempt {attempt}", index + 1);
            checked += 1;
        }
    }
    assert_eq!(checked, 125_339);
}

#[test]
fn nonsense_has_its_reason() {
    use kriegbench_board::{Color, DrawRules};
    use kriegbench_referee::{Attempt, Referee, RuleSet, Setup, View, Whose};

    let start = "4k3/1P6/8/8/8/3p4/4P3/R3K3 w - - 0 1".parse().unwrap();
    for (attempts, expected) in [
        ("e2-e4", "neither a move"),
        ("h2h3", "no man on h2"),
        ("a1b2", "a rook cannot go from a1 to b2"),
        ("a1f1", "in the way"),
        ("a1e1", "own man stands on e1"),
        ("e1c1", "castling needs the right"),
        ("b7b8", "as in b7b8q"),
        ("e2e4q", "only a pawn that reaches the last rank"),
        ("e2f3 e2f3", "refused this turn"),
        ("any e2e4", "owes a pawn capture"),
        ("any any", "has been asked"),
    ] {
        let mut referee = Referee::new(RuleSet::STANDARD, DrawRules::KRIEGSPIEL, start);
        let mut view = View::new(&Setup::new(
            Color::White,
            RuleSet::STANDARD,
            DrawRules::KRIEGSPIEL,
            start,
            0,
        ));
        let mut reason = None;
        for attempt in attempts.split(' ').map(Attempt::read) {
            reason = view.why_nonsense(attempt);
            assert_eq!(reason.is_none(), view.candidates().any(|candidate| candidate == attempt));
            view.try_hear(Whose::Own(attempt), &referee.judge(attempt)).unwrap();
        }
        let is_named = reason.as_ref().is_some_and(|reason| reason.contains(expected));
        assert!(is_named, "{attempts}: {reason:?}");
    }
}

#[test]
fn a_belief_is_refuted_only_by_what_an_announcement_makes_certain() {
    for (rules, said, believed, is_refuted) in [
        ("standard", "moved", Square::A8, false),
        ("standard", "moved capture d4 pawn", Square::D4, false),
        ("standard", "moved capture d4 pawn", Square::D3, true),
        ("berkeley", "moved capture d4", Square::D3, false),
        ("berkeley", "moved capture d5", Square::D4, true),
        ("standard", "moved check file", Square::E7, false),
        ("standard", "moved check file knight", Square::E7, true),
    ] {
        let Some(Answer::Moved(announcement)) = Answer::read(said) else { panic!("{said}") };
        let mut belief = Belief::default();
        belief.add(Piece::Queen, believed, 0.1);
        let rules = RuleSet::named(rules).unwrap();
        assert_eq!(
            belief.rules_out(&announcement, &rules, Color::White, Square::E1),
            is_refuted,
            "{said}"
        );
    }
}
