//! Ratings of versions that each meet only the next, and White's advantage from few openings.

use kriegbench_stats::Estimate;

use crate::claims::{MOST_MISSES, is_within, misses};
use crate::games::{Luck, Pairing, Played, Simulator, elo_of, round_robin};

fn last_rating(played: &Played) -> Estimate {
    let ranking = played.fit().ratings().ranking;
    ranking.iter().find(|rating| rating.engine == played.engines - 1).unwrap().elo
}

/// Plays so many `runs` of each chain, in which each version is 70 Elo above the one before.
fn check_chains(lengths: &[usize], runs: u32) {
    for &engines in lengths {
        let links: Vec<Pairing> =
            (1..engines).map(|engine| Pairing::new([engine, engine - 1], 70.0)).collect();
        for luck in Luck::ALL {
            for pairs in [10, 30] {
                let mut simulator = Simulator::new(engines as u64, luck);
                let is_missed = |_: &u32| {
                    let played = simulator.play(engines, &links, pairs);
                    misses(last_rating(&played), 70.0 * links.len() as f64)
                };
                let missed = (0..runs).filter(is_missed).count() as f64;
                println!("{missed} of {runs} miss: {engines} versions, {pairs} pairs, {luck:?}");
                assert!(is_within(missed, f64::from(runs), MOST_MISSES));
            }
        }
    }
}

#[test]
fn the_end_of_a_chain_is_covered() {
    check_chains(&[10], 30);
}

#[test]
#[ignore = "takes minutes"]
fn full_simulation_of_chains() {
    check_chains(&[10, 30], 200);
    check_chains(&[200], 20);
}

#[test]
fn white_advantage_holds_where_some_openings_are_won_for_white() {
    const ENGINES: usize = 4;
    const RUNS: u32 = 200;
    let pairings = round_robin(ENGINES, |_, _| 0.0);
    for won_share in [0.1, 0.3] {
        let score = won_share + (1.0 - won_share) * pairings[0].true_scores[0];
        let truth = elo_of(score);
        for rounds in [1, 4, 5, 10, 30] {
            let mut simulator = Simulator::new(rounds as u64, Luck::Drawish);
            let mut missed = 0.0;
            for _ in 0..RUNS {
                let mut played = simulator.play(ENGINES, &pairings, rounds);
                for round in played.rounds.iter_mut().filter(|_| simulator.roll() < won_share) {
                    round.iter_mut().for_each(|game| game.half_points = 2);
                }
                let advantage = played.fit().ratings().white_advantage;
                assert_eq!(advantage == Estimate::default(), rounds < 5);
                missed += f64::from(misses(advantage, truth));
            }
            println!("{missed} of {RUNS} miss: {rounds} rounds, {won_share} of them won");
            assert!(is_within(missed, f64::from(RUNS), MOST_MISSES));
        }
    }
}
