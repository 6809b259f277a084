//! The tuner on simulated landscapes, beside SPSA.

mod landscape;
mod spsa;

use kriegbench_stats::Estimate;
use kriegbench_stats::random::Random;
use kriegbench_stats::rates::RunningMean;
use kriegbench_stats::tuning::{CONFIRMATION_SHARE, Goal, Problem, Trial, Tuner};

use self::landscape::{Landscape, SHAPES};
use self::spsa::Spsa;
use crate::claims::{MOST_MISSES, covers};

const PAIRS: u64 = 4000;

fn problem(settings: usize, goal: Goal) -> Problem {
    let places: Vec<f64> = (0..=200).map(|step| f64::from(step) / 200.0).collect();
    Problem { axes: vec![places; settings], goal }
}

/// The search of a budget of `pairs`, where `elo` gives the rating above the anchor.
fn search(
    problem: &Problem,
    pairs: u64,
    seed: u64,
    elo: impl Fn(&[f64]) -> f64,
    cost: impl Fn(&[f64]) -> f64,
) -> Tuner<'_> {
    let pairs = (pairs as f64 * (1.0 - CONFIRMATION_SHARE)) as u64;
    let mut random = Random::new(!seed << 8);
    let mut trials = Vec::new();
    let mut costs = Vec::new();
    let mut spent = 0;
    loop {
        let tuner = Tuner::fit(problem, &trials, &costs, seed << 16);
        if spent == pairs {
            return tuner;
        }
        for planned in tuner.next_round(pairs, spent, u64::MAX) {
            let [first, second] =
                planned.places.each_ref().map(|at| at.as_deref().map_or(0.0, &elo));
            let pentanomial = random.pairs(first - second, landscape::DRAWS, planned.pairs);
            if problem.goal != Goal::Strongest {
                for place in planned.places.iter().flatten() {
                    costs.push((place.clone(), cost(place) * (0.05 * random.normal()).exp()));
                }
            }
            trials.push(Trial { places: planned.places, pentanomial });
            spent += planned.pairs;
        }
    }
}

/// Strength rises with the first setting, and so does cost. The second has a peak at 0.3.
fn elo(place: &[f64]) -> f64 {
    400.0 * place[0] - 600.0 * (place[1] - 0.3).powi(2)
}

fn cost(place: &[f64]) -> f64 {
    (4.0 * place[0]).exp()
}

#[test]
fn the_strongest_within_a_cost_lies_at_that_cost() {
    let problem = problem(2, Goal::StrongestWithin(cost(&[0.6])));
    let tuner = search(&problem, PAIRS, 1, elo, cost);
    let best = tuner.best();
    assert!((best[0] - 0.6).abs() < 0.02 && (best[1] - 0.3).abs() < 0.1, "{best:?}");
}

#[test]
fn the_cheapest_for_a_rating_has_that_rating() {
    let problem = problem(2, Goal::CheapestAbove(150.0));
    let tuner = search(&problem, PAIRS, 1, elo, cost);
    let best = tuner.best();
    assert!((elo(best) - 150.0).abs() < 20.0 && (best[1] - 0.3).abs() < 0.15, "{best:?}");
}

#[test]
fn a_round_never_goes_past_the_budget() {
    let problem = problem(3, Goal::Strongest);
    let tuner = Tuner::fit(&problem, &[], &[], 1);
    for (spent, left) in [(999, 1), (980, 20), (1000, 0)] {
        let round = tuner.next_round(1000, spent, u64::MAX);
        assert_eq!(round.iter().map(|trial| trial.pairs).sum::<u64>(), left);
        assert!(round.iter().all(|trial| trial.pairs > 0 && trial.places[0] != trial.places[1]));
    }
}

/// The share of the points of a setting's curve whose band misses the truth, for each shape.
fn band_misses(settings: usize, pairs: u64, landscapes: u64) -> [f64; SHAPES.len()] {
    const POINTS: u32 = 10;
    let problem = problem(settings, Goal::Strongest);
    let mut misses = [0.0; SHAPES.len()];
    for seed in 20_000..20_000 + landscapes {
        let landscape = Landscape::new(settings, seed);
        let tuner = search(&problem, pairs, seed, |place| -landscape.regret(place), cost);
        for point in 0..POINTS {
            let place = tuner.best_with(0, f64::from(point) / f64::from(POINTS - 1));
            let truth = landscape.regret(tuner.best()) - landscape.regret(&place);
            let lead = tuner.band(&place);
            misses[seed as usize % SHAPES.len()] += f64::from(!covers(lead, truth));
        }
    }
    misses.map(|sum| sum * SHAPES.len() as f64 / f64::from(POINTS) / landscapes as f64)
}

#[test]
#[ignore = "takes a minute"]
fn simulation_of_the_bands_of_the_curves() {
    let mut worst = 0.0;
    for (settings, pairs, landscapes) in
        [(1, 400, 200), (1, PAIRS, 150), (2, PAIRS, 100), (4, PAIRS, 50)]
    {
        let misses = band_misses(settings, pairs, landscapes);
        let all = misses.iter().sum::<f64>() / SHAPES.len() as f64;
        println!("{settings} settings, {pairs} pairs: {all:.3} miss. {SHAPES:?}: {misses:.3?}");
        worst = f64::max(worst, all);
    }
    assert!(worst <= MOST_MISSES);
}

/// The landscapes from `FIRST` on have served to choose nothing, for either method.
///
/// Gives the ratio of the tuner's regret to SPSA's, and their difference.
fn compare(settings: usize) -> (f64, Estimate) {
    const FIRST: u64 = 10_000;
    const LANDSCAPES: u64 = 200;
    let spsa = Spsa::well_set(settings, PAIRS, 0..100);
    let problem = problem(settings, Goal::Strongest);
    let mut by_shape = [[0.0; SHAPES.len()]; 2];
    let mut regrets = [RunningMean::default(); 2];
    let mut covered = 0;
    for seed in FIRST..FIRST + LANDSCAPES {
        let landscape = Landscape::new(settings, seed);
        let tuner = search(&problem, PAIRS, seed, |place| -landscape.regret(place), cost);
        for (method, end) in
            [tuner.best(), &spsa.run(&landscape, PAIRS, seed)].into_iter().enumerate()
        {
            let regret = landscape.regret(end);
            regrets[method].add(regret);
            by_shape[method][seed as usize % SHAPES.len()] +=
                regret * SHAPES.len() as f64 / LANDSCAPES as f64;
        }
        covered += u64::from(tuner.rivals_best(&tuner.best_with(0, landscape.peak[0])));
    }
    let [own, other] = regrets.map(|mean| mean.estimate());
    let excess = own.less(other);
    let ratio = own.value.unwrap() / other.value.unwrap();
    let [own, other] = [own, other]
        .map(|mean| format!("{:.2} ± {:.2}", mean.value.unwrap(), mean.margin().unwrap()));
    println!(
        "{settings} settings: regret {own} against {other} Elo, ratio {ratio:.2}. \
         The range has the peak {covered} times in {LANDSCAPES}. {spsa:?}\n  \
         {SHAPES:?}: {:.1?} against {:.1?}",
        by_shape[0], by_shape[1]
    );
    (ratio, excess)
}

#[test]
#[ignore = "takes minutes"]
fn simulation_of_regret_beside_spsa_with_few_settings() {
    assert!([1, 2, 4].map(compare).iter().all(|&(ratio, _)| ratio < 1.0));
}

#[test]
#[ignore = "takes minutes"]
fn simulation_of_regret_beside_spsa_with_eight_settings() {
    // "About as good": the landscapes cannot show that it is worse.
    assert!(compare(8).1.low.unwrap() < 0.0);
}
