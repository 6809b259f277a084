//! What each move of a game did and left undone.

use kriegbench_board::{Ending, Outcome};
use kriegbench_game::{Record, Turn, Variant};

fn turns(moves: &str) -> Vec<Turn> {
    let record = Record {
        variant: Variant::Orthodox,
        seed: 0,
        start: None,
        opening: String::new(),
        attempts: moves.to_owned(),
        outcome: Outcome::draw(Ending::Adjudication),
        tallies: Default::default(),
        annotations: Default::default(),
        fault: None,
    };
    record.variant.game_loop().review(&record).unwrap().turns
}

#[test]
fn captures_that_are_made_and_missed() {
    let turns = turns("e2e4 d7d5 g1f3 d5e4 f3g1 d8d3 a2a3 d3f1 e1f1");
    let of = |fact: fn(&Turn) -> i32| turns.iter().map(fact).collect::<Vec<_>>();
    assert_eq!(of(|turn| turn.captured), [0, 0, 0, 1, 0, 0, 0, 3, 9]);
    assert_eq!(of(|turn| turn.lead), [0, 0, 0, 0, -1, 1, -1, 1, -4]);
    assert_eq!(of(|turn| turn.newly_hanging.len() as i32), [0, 0, 1, 0, 0, 1, 0, 1, 0]);
    assert_eq!(of(|turn| turn.takes_back.into()), [0, 0, 0, 0, 1, 0, 0, 0, 0]);
}

#[test]
fn chances_count_only_where_they_exist() {
    let trade = turns("e2e4 d7d5 a2a3 d5e4 b1c3 g8f6 c3e4 a7a6");
    let missed: Vec<_> =
        trade.iter().map(|turn| turn.pawn_capture.map(|it| it.is_missed)).collect();
    assert_eq!(missed[1..5], [None, Some(true), Some(false), None]);
    assert_eq!([6, 7].map(|at| trade[at].recapture.map(|it| it.is_missed)), [None, Some(true)]);
    for (last, missed) in [("d8h4", false), ("a7a6", true)] {
        assert_eq!(
            turns(&format!("f2f3 e7e5 g2g4 {last}"))[3].mate.map(|it| it.is_missed),
            Some(missed)
        );
    }
}
