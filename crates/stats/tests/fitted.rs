//! The test of bounded length, and bounds that are fitted to a number of pairs.

use kriegbench_stats::random::Random;
use kriegbench_stats::{Method, Model, Scores, Sprt, Verdict};

use crate::claims::{FORECAST_ERROR, is_at_most};
use crate::law::Law;

fn test(elo0: f64, method: Method) -> Sprt {
    Sprt::new(Model::Logistic, [elo0, 0.0], 0.05, 0.05).unwrap().with_method(method)
}

/// The share of `runs` tests that pass, the share that is undecided at `limit`, and their mean length.
fn rates(sprt: &Sprt, law: Law, limit: u64, runs: u32) -> [f64; 3] {
    let mut random = Random::new(limit);
    let mut sums = [0.0; 3];
    for _ in 0..runs {
        let (verdict, counts) = law.play(sprt, limit, &mut random);
        sums[0] += f64::from(verdict == Verdict::Pass);
        sums[1] += f64::from(verdict == Verdict::Undecided);
        sums[2] += counts.iter().sum::<u64>() as f64;
    }
    sums.map(|sum| sum / f64::from(runs))
}

#[test]
fn the_2_sprt_keeps_its_error_rates_and_its_forecast() {
    const RUNS: u32 = 1000;
    for [alpha, beta] in [[0.05, 0.05], [0.2, 0.01]] {
        let sprt = Sprt::new(Model::Logistic, [-80.0, 0.0], alpha, beta).unwrap();
        let sprt = sprt.with_method(Method::TwoSprt);
        let passes = [-80.0, -40.0, 0.0].map(|elo| {
            let [passes, undecided, pairs] = rates(&sprt, Law::of_games(elo, 0.02), 500, RUNS);
            let forecast = sprt.forecast(elo);
            assert_eq!(undecided, 0.0);
            assert!(
                (forecast.pass_chance - passes).abs() < FORECAST_ERROR,
                "{forecast:?}: {passes}"
            );
            assert!((0.8..1.25).contains(&(pairs / forecast.pairs)), "{forecast:?}: {pairs}");
            passes
        });
        let holds = is_at_most(passes[0], alpha, RUNS) && is_at_most(1.0 - passes[2], beta, RUNS);
        assert!(holds, "{passes:?}");
    }
}

#[test]
fn fitted_bounds_are_nearly_always_decided_and_are_the_tightest_that_are() {
    const RUNS: u32 = 600;
    for pairs in [90, 200] {
        let sprt = test(-20.0, Method::TwoSprt).fitted_to(pairs as f64);
        let [elo0, _] = sprt.elos();
        let undecided =
            |sprt: &Sprt| rates(sprt, Law::of_games(sprt.elos()[0] / 2.0, 0.02), pairs, RUNS)[1];
        assert!(is_at_most(undecided(&sprt), 0.05, RUNS), "{elo0}: {}", undecided(&sprt));
        assert!(undecided(&test(0.8 * elo0, Method::TwoSprt)) > 0.05, "{elo0}");
    }
}

#[test]
fn fitted_bounds_stay_within_what_makes_sense() {
    let elo0 = |sprt: Sprt, pairs| sprt.fitted_to(pairs).elos()[0];
    let normalised = Sprt::new(Model::Normalised, [-170.0, -150.0], 0.05, 0.05).unwrap();
    assert_eq!(elo0(test(-20.0, Method::TwoSprt), 0.0), -100.0);
    assert_eq!(elo0(normalised, 1.0), -200.0);
    assert!((-0.2..0.0).contains(&elo0(test(-20.0, Method::TwoSprt), 1e15)));
}

#[test]
fn the_pairs_to_go_are_those_that_tests_then_take() {
    let (law, mut random) = (Law::of_games(-30.0, 0.5), Random::new(1));
    for &method in Method::ALL {
        let sprt = test(-60.0, method);
        let (mut foretold, mut taken) = (0, 0);
        for _ in 0..200 {
            let (_, mut counts) = law.play(&sprt, 40, &mut random);
            foretold += sprt.pairs_to_go(&counts);
            while sprt.judge(&counts) == Verdict::Undecided {
                counts[law.roll(&mut random)] += 1;
                taken += 1;
            }
        }
        assert!((0.67..1.5).contains(&(foretold as f64 / f64::from(taken))), "{foretold} {taken}");
    }
}

/// A way to decide on the counts so far. It may keep a state.
type Rule = Box<dyn FnMut(&[u64; 5]) -> Verdict>;

/// Each bound moves in by the mean overshoot, which the ratio's new highs and lows tell.
fn with_overshoot_correction(sprt: Sprt) -> Rule {
    // For lows and for highs: the record, and the sums of the steps to new records and of their squares.
    let mut ladders = [[0.0; 3]; 2];
    Box::new(move |counts| {
        let llr = sprt.llr(counts);
        let [lower, upper] = sprt.bounds_after(counts);
        let [below, above] = [0, 1].map(|side| {
            let [record, sum, squares]: &mut [f64; 3] = &mut ladders[side];
            let step = if side == 0 { -llr } else { llr } - *record;
            if step > 0.0 {
                (*record, *sum, *squares) = (*record + step, *sum + step, *squares + step * step);
            }
            if *sum > 0.0 { *squares / *sum / 2.0 } else { 0.0 }
        });
        Verdict::within([lower + below, upper - above], llr)
    })
}

/// The shortest test of one length that has the same error rates.
fn of_fixed_length(elo0: f64) -> Rule {
    let pairs = (2.0 * 1.645 * 400.0 / 10f64.ln() * 2f64.sqrt() / elo0).powi(2).ceil() as u64;
    Box::new(move |counts| match Scores::from_counts(counts) {
        _ if counts.iter().sum::<u64>() < pairs => Verdict::Undecided,
        scores if scores.score().value > Some(crate::games::score_of(elo0 / 2.0)) => Verdict::Pass,
        _ => Verdict::Fail,
    })
}

#[test]
#[ignore = "takes minutes"]
fn simulation_of_tests_side_by_side() {
    const RUNS: usize = 4000;
    const ELO0: f64 = -60.0;
    /// The deviation of the logarithm of the pairs that really fit, over those that were foretold.
    const PACE_ERROR: f64 = 0.2;
    let plain = |method| -> Rule { Box::new(move |counts| test(ELO0, method).judge(counts)) };
    let rules: [(&str, &dyn Fn() -> Rule); 4] = [
        ("SPRT", &|| plain(Method::Sprt)),
        ("SPRT less the overshoot", &|| with_overshoot_correction(test(ELO0, Method::Sprt))),
        ("Fixed length", &|| of_fixed_length(ELO0)),
        ("2-SPRT", &|| plain(Method::TwoSprt)),
    ];
    let mut figures = Vec::new();
    for (name, new_rule) in rules {
        let mut random = Random::new(1);
        let [at_elo0, between, at_elo1] = [ELO0, ELO0 / 2.0, 0.0].map(|elo| {
            let law = Law::of_games(elo, 0.02);
            let mut play = |_| {
                let (mut rule, mut counts) = (new_rule(), [0; 5]);
                let mut verdict = Verdict::Undecided;
                while verdict == Verdict::Undecided {
                    counts[law.roll(&mut random)] += 1;
                    verdict = rule(&counts);
                }
                (verdict, counts.iter().sum::<u64>() as f64)
            };
            (0..RUNS).map(&mut play).collect::<Vec<_>>()
        });
        let percent = |ends: &[(Verdict, f64)], wrong| {
            100.0 * ends.iter().filter(|end| end.0 == wrong).count() as f64 / RUNS as f64
        };
        let [exact, rough] = [0.0, PACE_ERROR].map(|error| {
            let mut lengths: Vec<f64> =
                between.iter().map(|end| end.1 * (error * random.normal()).exp()).collect();
            lengths.sort_by(f64::total_cmp);
            lengths[RUNS * 95 / 100]
        });
        let mean = at_elo1.iter().map(|end| end.1).sum::<f64>() / RUNS as f64;
        println!(
            "{name}: wrong in {:.1}% and {:.1}%, {mean:.0} pairs between equals, 95% decided in \
             {exact:.0} pairs, or {rough:.0} at a rough pace; 1,000 pairs rule out {:.1} Elo",
            percent(&at_elo0, Verdict::Pass),
            percent(&at_elo1, Verdict::Fail),
            -ELO0 * (rough / 1000.0).sqrt()
        );
        figures.push([rough, mean]);
    }
    // Why a gate fits the 2-SPRT: none rules out much more, and the one that does as well takes longer.
    let [sprt, corrected, fixed, own] = figures[..] else { panic!("there are four") };
    assert!(own[0] < sprt[0].min(corrected[0]) && own[0] < 1.05 * fixed[0] && own[1] < fixed[1]);
}
