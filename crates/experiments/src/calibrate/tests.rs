//! Whole calibrations of simulated engines, whose true ratings are known.

use kriegbench_game::EngineConfig;
use kriegbench_stats::Estimate;
use kriegbench_stats::random::Random;
use kriegbench_tournament::Config;
use kriegbench_tournament::rounds::rehearsal::Rehearsal;
use kriegbench_tournament::rounds::stages::PlayedStage;

use super::fit::CalibrationFit;
use super::spec::CalibrationSpec;
use super::{Calibration, LevelStatus};
use crate::load::load;

/// Five levels that are 100 Elo apart, of which the middle one is the anchor.
const LADDER: &str = "seed = 1\nvariants = ['orthodox']\nanchor = 'base'
engine = [{ name = 'base', nodes = 500 }]
[calibrate]\nvary = 'nodes'\nrange = [20, 20000]\nprecision = 50\nspacing = 100
levels = [{ elo = -200 }, {}, {}, {}, {}]";

fn true_elo(spec: &CalibrationSpec, engine: &EngineConfig) -> f64 {
    let doublings = (spec.families[0].parameter.value_in(engine).unwrap() / 500.0).log2();
    90.0 * doublings - 4.0 * doublings * doublings
}

/// The result, the true rating of each level, and the names of the engines that played.
fn calibrate(seed: u64) -> (Calibration, Vec<f64>, Vec<String>) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("ladder.toml");
    std::fs::write(&path, LADDER).unwrap();
    let config = load::<Calibration>(&path, &[]).unwrap();
    let spec = CalibrationSpec::of(&config).unwrap();
    let planner = &|config: &Config, played: &[PlayedStage]| spec.next_round(config, played);
    let elo_of = |engine: &EngineConfig| true_elo(&spec, engine);
    let Rehearsal { config, stages } = Rehearsal::new(&config, &[])
        .simulate(planner, elo_of, 0.15, &mut Random::new(seed))
        .unwrap();
    let fit = CalibrationFit::new(&config, &spec, &stages).unwrap();
    let result = fit.result(fit.stop_reason().unwrap());
    let truths = result.levels.iter().map(|level| elo_of(&level.engine)).collect();
    (result, truths, config.engines.into_iter().map(|engine| engine.name).collect())
}

#[test]
fn a_ladder_is_confirmed_only_in_order_and_the_anchor_meets_no_twin() {
    for seed in 0..5 {
        let (result, _, names) = calibrate(seed);
        assert!(result.levels.iter().all(|level| level.status == LevelStatus::Confirmed));
        assert!(result.steps.len() == 4 && result.steps.iter().all(|step| step.is_shown()));
        assert_eq!(result.levels[2].value, 500.0);
        assert_eq!(result.levels[2].confirmed.margin(), Some(0.0));
        assert!(names.iter().all(|name| name != "base nodes=500"), "{names:?}");
    }
}

#[test]
#[ignore = "takes a minute"]
fn simulation_of_calibrations_keeps_the_rate_of_their_intervals() {
    const RUNS: u64 = 400;
    let is_missed = |estimate: Estimate, truth: f64| {
        !(estimate.low.unwrap()..=estimate.high.unwrap()).contains(&truth)
    };
    let mut missed = [0; 3];
    let mut pairs = 0;
    for seed in 0..RUNS {
        let (result, truths, _) = calibrate(seed);
        for level in [0, 1, 3, 4] {
            missed[0] += u32::from(is_missed(result.levels[level].fitted, truths[level]));
            missed[1] += u32::from(is_missed(result.levels[level].confirmed, truths[level]));
        }
        for step in &result.steps {
            missed[2] += u32::from(is_missed(step.lead, truths[step.higher] - truths[step.lower]));
        }
        pairs += result.pairs;
    }
    let shares = missed.map(|missed| f64::from(missed) / (4 * RUNS) as f64);
    println!(
        "{shares:.3?} miss by the curve, on fresh seeds and for a step, in {} pairs",
        pairs / RUNS
    );
    assert!(shares.iter().all(|&share| share <= 0.07));
}
