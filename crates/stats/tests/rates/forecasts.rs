//! A sequential test's forecast, against how often it passes.

use kriegbench_stats::{Model, Sprt, Verdict};

use crate::claims::{FORECAST_ERROR, is_within};
use crate::games::{Luck, Simulator, score_of};

fn passes(sprt: &Sprt, simulator: &mut Simulator, elo: f64) -> bool {
    let score = score_of(elo);
    let mut counts = [0; 5];
    loop {
        let round_roll = simulator.roll();
        let [as_white, as_black] = simulator.pair([score; 2], round_roll);
        counts[usize::from(as_white + as_black)] += 1;
        match Verdict::within(sprt.bounds(), sprt.llr(&counts)) {
            Verdict::Undecided => {}
            verdict => return verdict == Verdict::Pass,
        }
    }
}

/// Runs so many `tests` at each of the five leads for which a gate prints a forecast.
fn check([elo0, elo1]: [f64; 2], tests: u32) {
    let sprt = Sprt::new(Model::Logistic, [elo0, elo1], 0.05, 0.05).unwrap();
    let elos = [-1.0, 0.0, 0.5, 1.0, 2.0].map(|way| elo0 + way * (elo1 - elo0));
    let forecasts = elos.map(|elo| sprt.forecast(elo).pass_chance);
    println!("{elo0} to {elo1}, forecast: {forecasts:.3?}");
    let tests_run = f64::from(tests);
    for luck in Luck::ALL {
        let mut simulator = Simulator::new(1, luck);
        let passed = elos
            .map(|elo| (0..tests).filter(|_| passes(&sprt, &mut simulator, elo)).count() as f64);
        println!("    {luck:?}: {:.3?}", passed.map(|passed| passed / tests_run));
        assert!(is_within(passed[1], tests_run, 0.05), "alpha");
        assert!(is_within(tests_run - passed[3], tests_run, 0.05), "beta");
        for (passed, forecast) in passed.into_iter().zip(forecasts) {
            assert!(is_within(passed, tests_run, forecast + FORECAST_ERROR));
            assert!(is_within(tests_run - passed, tests_run, 1.0 - forecast + FORECAST_ERROR));
        }
    }
}

#[test]
fn a_forecast_keeps_its_stated_error() {
    check([0.0, 150.0], 300);
}

#[test]
#[ignore = "takes a minute"]
fn full_simulation_of_forecasts() {
    check([0.0, 200.0], 2000);
    check([-50.0, 0.0], 1000);
    check([-20.0, 0.0], 200);
}
