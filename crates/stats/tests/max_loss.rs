//! The greatest loss that a test leaves possible.

use kriegbench_stats::random::Random;
use kriegbench_stats::{Method, Model, Sprt, Verdict};

use crate::claims::is_at_most;
use crate::law::Law;

fn test(elo0: f64, alpha: f64, method: Method) -> Sprt {
    Sprt::new(Model::Logistic, [elo0, 0.0], alpha, 0.05).unwrap().with_method(method)
}

/// The share of tests in which it is ever too low, which is how often the worst of all stops is wrong.
fn ever_wrong(sprt: &Sprt, law: Law, runs: u32) -> f64 {
    let loss = -law.elo(Model::Logistic);
    let mut random = Random::new(loss.to_bits());
    let mut is_ever_wrong = || {
        let mut counts = [0; 5];
        while sprt.judge(&counts) == Verdict::Undecided {
            counts[law.roll(&mut random)] += 1;
            if sprt.max_loss(&counts).is_some_and(|most| most < loss - 1e-6) {
                return true;
            }
        }
        false
    };
    (0..runs).filter(|_| is_ever_wrong()).count() as f64 / f64::from(runs)
}

#[test]
fn it_is_seldom_too_low_at_any_pair() {
    const RUNS: u32 = 200;
    for &method in Method::ALL {
        for elo in [-60.0, -151.0, -200.0] {
            let share = ever_wrong(&test(-150.0, 0.05, method), Law::of_games(elo, 0.1), RUNS);
            assert!(is_at_most(share, 0.05, RUNS), "{method:?} at {elo}: {share}");
        }
    }
}

#[test]
fn it_agrees_with_the_verdict() {
    let mut random = Random::new(1);
    for run in 0..200 {
        let sprt = test(-100.0, 0.05, Method::ALL[run % 2]);
        let (verdict, counts) = Law::of_games(-50.0, 0.1).play(&sprt, 80, &mut random);
        let loss = sprt.max_loss(&counts).unwrap();
        assert_eq!(loss <= 100.0 + 1e-6, verdict == Verdict::Pass, "{counts:?}: {loss}");
    }
}

#[test]
fn known_answers() {
    let sprt = Sprt::new(Model::Logistic, [-2000.0, -1999.0], 0.05, 0.05).unwrap();
    assert_eq!(sprt.max_loss(&[0; 5]), None);
    assert_eq!(test(-20.0, 0.05, Method::Sprt).max_loss(&[9, 0, 0, 0, 0]), None);
    assert!(test(-20.0, 0.05, Method::Sprt).max_loss(&[0, 0, 0, 0, 60]).unwrap() < 1e-6);
    // Bounds this wide have two bets. At a score of ¼, six ties turn them into (2⁶ + 1.5⁶)/2 = 37.7.
    let wide = Sprt::new(Model::Logistic, [-2000.0, -1000.0], 2.0 / (64.0 + 1.5f64.powi(6)), 0.05);
    let loss = wide.unwrap().max_loss(&[0, 0, 6, 0, 0]).unwrap();
    assert!((loss - 400.0 * 3f64.log10()).abs() < 1e-6, "{loss}");
}

#[test]
#[ignore = "takes minutes"]
fn simulation_of_max_loss() {
    const RUNS: u32 = 1000;
    println!("Percent of tests in which it is too low at any pair");
    let mut holds = true;
    for (elo0, alpha) in [(-80.0, 0.05), (-200.0, 0.05), (-200.0, 0.2)] {
        for &method in Method::ALL {
            let mut laws = Vec::new();
            for elo in [0.3, 0.9, 1.001, 1.1, 1.5, 3.0].map(|share| share * elo0) {
                laws.extend([Law::of_games(elo, 0.1), Law::of_games(elo, 0.7), Law::locked(elo)]);
            }
            laws.extend(
                [3.0, 4.0, 10.0].map(|pairs| Law([1.0, 0.0, 0.0, 0.0, 0.0]).in_one_of(pairs)),
            );
            let sprt = test(elo0, alpha, method);
            let shares: Vec<f64> = laws.iter().map(|&law| ever_wrong(&sprt, law, RUNS)).collect();
            let percents: Vec<f64> = shares.iter().map(|share| 100.0 * share).collect();
            println!("{elo0}, alpha {alpha}, {}: {percents:.1?}", method.name());
            holds &= shares.iter().all(|&share| is_at_most(share, alpha, RUNS));
        }
    }
    // It is likeliest to be wrong just past `elo0`, where each pass is. This takes more tests to tell.
    const CLOSER_RUNS: u32 = 40_000;
    for &method in Method::ALL {
        let sprt = test(-80.0, 0.05, method);
        let laws = [Law::of_games(-80.1, 0.1), Law::of_games(-80.1, 0.7), Law::locked(-80.1)];
        let shares = laws.map(|law| {
            let mut random = Random::new(2);
            let mut is_wrong = || {
                let (_, counts) = law.play(&sprt, 5000, &mut random);
                sprt.max_loss(&counts).is_some_and(|most| most < 80.1)
            };
            (0..CLOSER_RUNS).filter(|_| is_wrong()).count() as f64 / f64::from(CLOSER_RUNS)
        });
        println!(
            "At the verdict, just past -80, {}: {:.2?}",
            method.name(),
            shares.map(|share| 100.0 * share)
        );
        holds &= shares.iter().all(|&share| is_at_most(share, 0.05, CLOSER_RUNS));
    }
    assert!(holds);
}
