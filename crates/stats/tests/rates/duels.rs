//! The exact rate at which the rating in a pool of two misses. Where a pair has only two results,
//! every match can be listed, and those are the coarsest matches that there are.

use kriegbench_stats::{Estimate, Meeting};
use statrs::distribution::{Binomial, Discrete};

use crate::claims::{MOST_MISSES, misses};
use crate::games::{elo_of, fit};

/// The two results of a pair, as engine 1's half points with White and with Black.
const KINDS: [[[u8; 2]; 2]; 6] = [
    [[0, 0], [2, 2]],
    [[1, 1], [0, 0]],
    [[2, 0], [0, 0]],
    [[1, 1], [1, 0]],
    [[2, 1], [0, 0]],
    [[1, 0], [2, 1]],
];

/// Engine 1's rating after so many pairs of each result. The colours of a result take turns.
fn rating(results: [[u8; 2]; 2], counts: [u64; 2]) -> Estimate {
    let mut rounds = Vec::new();
    for (mut result, count) in results.into_iter().zip(counts) {
        for _ in 0..count {
            rounds.push(vec![
                Meeting { white: 1, black: 0, half_points: result[0] },
                Meeting { white: 0, black: 1, half_points: 2 - result[1] },
            ]);
            result.reverse();
        }
    }
    rating_in(rounds)
}

fn rating_in(rounds: Vec<Vec<Meeting>>) -> Estimate {
    let ranking = fit(2, &[(0, 0.0)], &rounds).ratings().ranking;
    ranking.iter().find(|rating| rating.engine == 1).unwrap().elo
}

/// Holds each size to the limit, for every chance of the second result in steps of ½%.
fn check(sizes: impl Iterator<Item = u64> + Clone) {
    let mut failures = Vec::new();
    for results in KINDS {
        let [first, second] = results.map(|[white, black]| f64::from(white + black) / 4.0);
        let mut worst = 0.0_f64;
        for pairs in sizes.clone() {
            let ratings: Vec<Estimate> =
                (0..=pairs).map(|count| rating(results, [pairs - count, count])).collect();
            for chance in (1..200).map(|step| f64::from(step) / 200.0) {
                let truth = elo_of(first + chance * (second - first));
                let binomial = Binomial::new(chance, pairs).unwrap();
                let missed = (0..).zip(&ratings).filter(|&(_, &rating)| misses(rating, truth));
                let rate: f64 = missed.map(|(count, _)| binomial.pmf(count)).sum();
                worst = worst.max(rate);
                if rate > MOST_MISSES {
                    failures.push(format!("{rate:.4} for {results:?}, {pairs} pairs, {chance}"));
                }
            }
        }
        println!("{results:?}: at most {:.2}%", 100.0 * worst);
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn a_rating_from_few_pairs_keeps_its_rate() {
    check(1..=25);
}

#[test]
#[ignore = "takes a minute"]
fn full_simulation_of_duels() {
    check((1..=120).chain([150, 200, 300, 500]));
}

#[test]
fn three_won_pairs_show_no_lead() {
    assert!(rating(KINDS[0], [0, 3]).low.unwrap() < 0.0);
}

#[test]
fn a_rating_from_single_games_keeps_its_rate() {
    // The games with each colour are two samples of one chance, since White has no advantage.
    for each in 1..=12 {
        let mut ratings = Vec::new();
        for wins in (0..=each).flat_map(|white| (0..=each).map(move |black| [white, black])) {
            let games = (0..each).flat_map(|game| {
                [
                    Meeting { white: 1, black: 0, half_points: 2 * u8::from(game < wins[0]) },
                    Meeting { white: 0, black: 1, half_points: 2 * u8::from(game >= wins[1]) },
                ]
            });
            ratings.push((wins, rating_in(games.map(|game| vec![game]).collect())));
        }
        for chance in (1..100).map(|step| f64::from(step) / 100.0) {
            let binomial = Binomial::new(chance, each).unwrap();
            let missed = ratings.iter().filter(|(_, rating)| misses(*rating, elo_of(chance)));
            let rate: f64 =
                missed.map(|([white, black], _)| binomial.pmf(*white) * binomial.pmf(*black)).sum();
            assert!(rate <= MOST_MISSES, "{rate:.4} for {each} games a colour, {chance}");
        }
    }
}
