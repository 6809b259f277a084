//! How often each warning and each printed probability is wrong.

mod chains;
mod curves;
mod duels;
mod forecasts;

mod history;
mod pools;
mod widths;

use kriegbench_stats::{Estimate, Scores, has_clear_leader, is_saturated};

use crate::games::{Luck, Simulator, round_robin};

#[test]
fn rock_paper_scissors_is_found() {
    for (engines, pairs, lead) in [(3, 10, 400.0), (3, 30, 200.0), (9, 5, 250.0), (30, 5, 120.0)] {
        // Each engine is rock, paper or scissors by its number.
        let cycle = |first: usize, second: usize| [0.0, lead, -lead][(second - first) % 3];
        let pairings = round_robin(engines, cycle);
        for luck in [Luck::Decisive, Luck::Drawish, Luck::Correlated] {
            let mut simulator = Simulator::new(1, luck);
            let mut warnings = 0;
            for _ in 0..100 {
                let played = simulator.play(engines, &pairings, pairs);
                warnings += u32::from(played.is_misfit(&played.fit()));
            }
            println!("{warnings}% for {engines} engines, {pairs} pairs, {lead} Elo, {luck:?}");
            assert!(warnings >= 90);
        }
    }
}

#[test]
fn los_is_beyond_its_limits_just_when_the_interval_leaves_out_zero() {
    let sizes = [0, 1, 3, 12, 200];
    for pattern in 1..5usize.pow(5) {
        let counts = [0, 1, 2, 3, 4].map(|digit| sizes[pattern / 5usize.pow(digit) % 5]);
        let scores = Scores::from_counts(&counts);
        let los = scores.los().unwrap();
        let elo = scores.elo();
        assert_eq!(los > 0.975, elo.low.is_some_and(|low| low > 0.0), "{counts:?}");
        assert_eq!(los < 0.025, elo.high.is_some_and(|high| high < 0.0), "{counts:?}");
    }
    let ordinary = Scores::from_counts(&[10, 40, 100, 50, 12]);
    assert!((ordinary.los().unwrap() - ordinary.normal_figures().los).abs() < 1e-12);
}

#[test]
fn an_anchor_is_saturated_only_on_enough_pairs() {
    let won = |pairs| Scores::from_counts(&[0, 0, 0, 0, pairs]);
    let lost = |pairs| Scores::from_counts(&[pairs, 0, 0, 0, 0]);
    assert!(is_saturated(&[lost(10), lost(10)]));
    assert!(is_saturated(&[lost(10), won(10)]));
    assert!(is_saturated(&vec![lost(1); 20]));
    assert!(!is_saturated(&[lost(2), lost(2)]));
    assert!(!is_saturated(&[vec![lost(1); 10], vec![won(1); 10]].concat()));
    assert!(!is_saturated(&[lost(50), Scores::from_counts(&[40, 0, 10, 0, 0])]));
    assert!(!is_saturated(&[]));
}

#[test]
fn a_leader_must_also_be_clear_of_an_engine_with_few_games() {
    let elo = |value: f64, margin: f64| Estimate {
        value: Some(value),
        low: Some(value - margin),
        high: Some(value + margin),
    };
    let gap = elo(50.0, 30.0);
    let is_clear = |third| has_clear_leader(&[elo(100.0, 20.0), elo(50.0, 20.0), third], gap);
    assert!(is_clear(elo(40.0, 20.0)));
    assert!(is_clear(elo(0.0, 90.0)));
    assert!(!is_clear(elo(0.0, 300.0)));
}
