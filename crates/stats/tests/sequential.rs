//! The sequential test, along seeded simulations.

use kriegbench_stats::{Estimate, Lead, Model, Scores, Sprt, Verdict};

use crate::claims::FORECAST_ERROR;
use crate::games::{rolls, score_of};

#[derive(Debug)]
struct Simulated {
    pass_rate: f64,
    mean_pairs: f64,
}

/// Runs so many `tests` at a true lead of `elo`.
fn simulate(sprt: &Sprt, elo: f64, tests: u32) -> Simulated {
    let mut roll = rolls(1);
    let score = score_of(elo);
    let mut game = || {
        let roll = roll();
        usize::from(roll < score - 0.02) + usize::from(roll < score + 0.02)
    };
    let mut passes = 0;
    let mut pairs = 0;
    for _ in 0..tests {
        let mut counts = [0; 5];
        let mut verdict = Verdict::Undecided;
        while verdict == Verdict::Undecided {
            counts[game() + game()] += 1;
            verdict = sprt.judge(&counts);
            pairs += 1;
        }
        passes += u32::from(verdict == Verdict::Pass);
    }
    Simulated {
        pass_rate: f64::from(passes) / f64::from(tests),
        mean_pairs: f64::from(pairs) / f64::from(tests),
    }
}

#[test]
fn error_rates_and_forecasts_hold() {
    // With so few draws, one normalised Elo is 0.98 logistic.
    for (model, scale, tests) in [(Model::Logistic, 1.0, 1000), (Model::Normalised, 0.98, 300)] {
        let sprt = Sprt::new(model, [-50.0, 0.0], 0.05, 0.1).unwrap();
        let slack = |rate: f64| 2.5 * (rate * (1.0 - rate) / f64::from(tests)).sqrt();
        let [at_elo0, between, at_elo1] =
            [-50.0, -25.0, 0.0].map(|elo| simulate(&sprt, elo * scale, tests));
        assert!(at_elo0.pass_rate <= 0.05 + slack(0.05), "{model:?}: {at_elo0:?}");
        assert!(1.0 - at_elo1.pass_rate <= 0.1 + slack(0.1), "{model:?}: {at_elo1:?}");
        for (elo, seen) in [(-50.0, at_elo0), (-25.0, between), (0.0, at_elo1)] {
            let forecast = sprt.forecast(elo);
            let error = forecast.pass_chance - seen.pass_rate;
            assert!(error.abs() < FORECAST_ERROR, "{forecast:?}: {seen:?}");
            let ratio = seen.mean_pairs / forecast.pairs;
            assert!((0.8..1.25).contains(&ratio), "{forecast:?}: {seen:?}");
        }
    }
}

#[test]
fn no_counts_or_bounds_give_a_figure_that_is_not_finite() {
    let sizes = [0, 1, 1000, u64::MAX];
    let bounds = [[0.0, 1e-9], [-200.0, 200.0], [199.0, 200.0], [-2000.0, -1999.0], [0.0, 2000.0]];
    let tests =
        Model::ALL.iter().flat_map(|&model| bounds.map(|elos| Sprt::new(model, elos, 1e-300, 0.5)));
    let tests: Vec<Sprt> = tests.flatten().collect();
    assert_eq!(tests.len(), 8);
    for pattern in 0..1024 {
        let counts = [0, 2, 4, 6, 8].map(|shift| sizes[pattern >> shift & 3]);
        for counts in [&counts[..], &counts[..3]].into_iter().take(if pattern < 64 { 2 } else { 1 })
        {
            let scores = Scores::from_counts(counts);
            let elo = scores.elo();
            let stopped = Lead::of_test(&tests[pattern % tests.len()], counts);
            let Estimate { value, low, high } = stopped.score;
            assert!([low, value, high].into_iter().flatten().is_sorted(), "{counts:?}");
            let is_well_formed =
                low.is_some() == high.is_some() && !stopped.los.is_some_and(f64::is_nan);
            assert!(is_well_formed, "{counts:?}");
            let figures =
                [elo.value, elo.low, elo.high, scores.los(), scores.nelo()].into_iter().flatten();
            for figure in figures.chain(tests.iter().map(|sprt| sprt.llr(counts))) {
                assert!(figure.is_finite(), "{counts:?}");
            }
        }
    }
    for forecast in tests.iter().flat_map(|sprt| [-1e4, 0.0, 1e4].map(|elo| sprt.forecast(elo))) {
        let is_well_formed =
            (0.0..=1.0).contains(&forecast.pass_chance) && forecast.pairs.is_finite();
        assert!(is_well_formed, "{forecast:?}");
    }
}
