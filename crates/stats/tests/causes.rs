//! The causes of rare outcomes, in simulated games whose truth is known.

use kriegbench_stats::causes::{Observation, Study, WINDOWS};
use kriegbench_stats::random::Random;

/// How often each factor comes up in a turn. The last is commoner late in a game.
const RATES: [f64; 5] = [0.01, 0.01, 0.05, 0.2, 0.004];

/// The factors that are named after 200 games, each of which ends at its first case. `hazard` is the
/// chance of one, by the turn and the factors that came up in it.
fn named(seed: u64, hazard: impl Fn(u32, [bool; 5]) -> f64) -> Vec<(usize, bool)> {
    let mut random = Random::new(seed);
    let mut study = Study::default();
    for _ in 0..200 {
        for turn in 0..60 {
            let mut rates = RATES;
            rates[4] *= f64::from(turn);
            let present = rates.map(|rate| random.uniform() < rate);
            let recency = present.map(|is_present| if is_present { 1 } else { WINDOWS as u8 });
            let is_case = random.uniform() < hazard(turn, present);
            study.add(Observation { strata: [turn; 2], recency: recency.into() }, is_case);
            if is_case {
                break;
            }
        }
    }
    study.causes().iter().map(|cause| (cause.factor, cause.is_joint)).collect()
}

fn chance_if(holds: bool, chance: f64) -> f64 {
    if holds { chance } else { 0.0 }
}

#[test]
fn one_cause_two_causes_and_a_joint_cause_are_named() {
    for seed in 0..5 {
        assert_eq!(named(seed, |_, present| chance_if(present[1], 0.2)), [(1, false)]);
        let mut both = named(seed, |_, present| chance_if(present[0] || present[1], 0.3));
        both.sort_unstable();
        assert_eq!(both, [(0, false), (1, false)]);
        let joint = named(seed, |_, present| chance_if(present[2] && present[3], 0.3));
        assert_eq!(joint, [(2, false), (3, true)]);
    }
}

#[test]
fn a_factor_that_only_goes_with_the_turn_is_named_in_at_most_one_run_of_twenty() {
    let hazards: [fn(u32) -> f64; 2] = [|_| 0.003, |turn| chance_if(turn > 50, 0.1)];
    for hazard in hazards {
        let wrong = (0..40).filter(|&seed| !named(seed, |turn, _| hazard(turn)).is_empty()).count();
        assert!(wrong <= 2, "{wrong} of 40");
    }
}

#[test]
fn thinning_out_the_controls_keeps_their_weight() {
    let causes = |exposed_one_in: u32| {
        let mut study = Study::default();
        for index in 0..300_000 {
            let is_case = index < 4;
            let recency = if is_case || index % exposed_one_in == 0 { 0 } else { WINDOWS as u8 };
            study.add(Observation { strata: [0; 2], recency: [recency].into() }, is_case);
        }
        study.causes().len()
    };
    // Four cases in a row have a chance of 1 in 81, or of 1 in 2,401. The limit is 1 in 100.
    assert_eq!([3, 7].map(causes), [0, 1]);
}
