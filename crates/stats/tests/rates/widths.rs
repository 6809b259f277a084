//! The allowance for few pairs costs ordinary samples little.

use kriegbench_stats::Estimate;

use crate::games::{Luck, Pairing, Simulator, round_robin};

const PAIRS: usize = 100;
const RUNS: usize = 20;
const MOST_GROWTH: f64 = 1.05;

/// The mean margins that release 0.1.1 gives these very games: of a rating, a gap and White's
/// advantage. There is a row for each of `pools` and each kind of luck.
const RELEASED: [[f64; 3]; 25] = [
    [49.56, 49.56, 50.23],
    [33.2, 33.2, 37.14],
    [53.71, 53.71, 36.0],
    [43.46, 43.46, 46.96],
    [66.58, 66.58, 26.03],
    [53.96, 53.96, 55.89],
    [41.88, 41.88, 45.02],
    [60.44, 60.44, 40.52],
    [50.15, 50.15, 52.01],
    [73.28, 73.28, 30.97],
    [40.86, 40.29, 29.84],
    [29.19, 28.6, 21.08],
    [45.13, 44.41, 19.83],
    [36.02, 35.69, 31.03],
    [54.79, 54.74, 13.32],
    [23.71, 22.69, 7.5],
    [17.47, 16.37, 5.54],
    [26.15, 25.18, 5.19],
    [23.32, 19.93, 18.41],
    [31.51, 30.76, 3.18],
    [50.27, 64.4, 25.28],
    [36.26, 47.83, 18.03],
    [55.82, 71.96, 17.26],
    [44.76, 58.24, 28.13],
    [68.42, 87.31, 10.95],
];

/// Two equals, two that are far apart, two round robins and a gauntlet.
fn pools() -> [(usize, Vec<Pairing>); 5] {
    let spaced = |engines, step: f64| round_robin(engines, |a, b| step * (a as f64 - b as f64));
    let gauntlet = spaced(5, 30.0)[..4].to_vec();
    [
        (2, spaced(2, 0.0)),
        (2, spaced(2, 150.0)),
        (3, spaced(3, 50.0)),
        (10, spaced(10, 30.0)),
        (5, gauntlet),
    ]
}

fn mean_margins(engines: usize, pairings: &[Pairing], luck: Luck) -> [f64; 3] {
    let mut simulator = Simulator::new(1, luck);
    let mut estimates: [Vec<Estimate>; 3] = Default::default();
    for _ in 0..RUNS {
        let ratings = simulator.play(engines, pairings, PAIRS).fit().ratings();
        estimates[0].extend(ratings.ranking.iter().map(|rating| rating.elo));
        estimates[1].extend(ratings.ranking.iter().map(|rating| rating.gap));
        estimates[2].push(ratings.white_advantage);
    }
    estimates.map(|all| {
        let margins: Vec<f64> = all.into_iter().filter_map(Estimate::margin).collect();
        margins.iter().sum::<f64>() / margins.len() as f64
    })
}

#[test]
fn a_hundred_pairs_have_about_the_intervals_of_release_0_1_1() {
    let mut released = RELEASED.into_iter();
    let mut most = 0.0_f64;
    for (engines, pairings) in pools() {
        for luck in Luck::ALL {
            let margins = mean_margins(engines, &pairings, luck);
            let then = released.next().unwrap();
            let growth = [0, 1, 2].map(|figure| margins[figure] / then[figure]);
            println!("{growth:.3?} times as wide: {engines} engines, {luck:?}");
            most = growth.into_iter().fold(most, f64::max);
        }
    }
    assert!(most <= MOST_GROWTH, "{most}");
}
