//! How often the intervals of a history miss, where only the candidates that pass are built upon.

use kriegbench_stats::history::{Link, Measure, Strengths};
use kriegbench_stats::{Lead, Method, Model, Sprt, Verdict};

use crate::claims::{MOST_MISSES, is_within, misses};
use crate::games::{Luck, Simulator, elo_of, score_of};

/// How many gates of each kind are played. Histories are drawn from those.
const GATES: usize = 400;

/// The gates of one kind of change.
#[derive(Clone, Copy, Debug)]
struct Change {
    luck: Luck,
    /// The share of the pairs in which the two versions play differently, and the lead in those.
    share: f64,
    elo: f64,
}

impl Change {
    fn truth(self) -> f64 {
        elo_of(0.5 + self.share * (score_of(self.elo) - 0.5))
    }

    fn gate(self, sprt: &Sprt, simulator: &mut Simulator) -> Measure {
        let mut counts = [0; 5];
        while sprt.judge(&counts) == Verdict::Undecided {
            let [differs, round_roll] = [simulator.roll(), simulator.roll()];
            let [white, black] = simulator.pair([score_of(self.elo); 2], round_roll);
            counts[if differs < self.share { usize::from(white + black) } else { 2 }] += 1;
        }
        Measure::of_test(sprt, counts).unwrap_or_else(|| panic!("{counts:?} has no measure"))
    }
}

/// The share of the histories of so many `commits` whose last version is missed.
fn missed_share(gates: &[Measure], truth: f64, commits: usize, histories: u32) -> f64 {
    let mut simulator = Simulator::new(2, Luck::Decisive);
    let mut missed = 0.0;
    for _ in 0..histories {
        let mut links = Vec::new();
        let mut baseline = 0;
        let mut steps = 1.0;
        for candidate in 1..=commits {
            let measure = gates[(simulator.roll() * gates.len() as f64) as usize];
            links.push(Link { versions: [candidate, baseline], measure });
            if measure.verdict == Verdict::Pass && candidate < commits {
                baseline = candidate;
                steps += 1.0;
            }
        }
        missed +=
            f64::from(misses(Strengths::fit(commits + 1, &links).lead(commits, 0), steps * truth));
    }
    missed / f64::from(histories)
}

fn check(method: Method, elo0: f64, changes: &[Change], gates: usize, lengths: &[usize]) {
    let sprt = Sprt::new(Model::Logistic, [elo0, 0.0], 0.05, 0.05).unwrap().with_method(method);
    let mut failures = Vec::new();
    for &change in changes {
        let mut simulator = Simulator::new(1, change.luck);
        let played: Vec<Measure> = (0..gates).map(|_| change.gate(&sprt, &mut simulator)).collect();
        let shares: Vec<f64> = lengths
            .iter()
            .map(|&commits| missed_share(&played, change.truth(), commits, 1000))
            .collect();
        println!(
            "{shares:.3?} miss after {lengths:?} commits: {method:?}, elo0 {elo0}, {change:?}"
        );
        if shares.iter().any(|share| !is_within(share * gates as f64, gates as f64, MOST_MISSES)) {
            failures.push(change);
        }
    }
    assert!(failures.is_empty(), "{failures:?}");
}

#[test]
fn a_chain_of_the_gates_that_passed_keeps_its_rate() {
    let changes = [0.0, -75.0].map(|elo| Change { luck: Luck::Drawish, share: 1.0, elo });
    for &method in Method::ALL {
        check(method, -150.0, &changes, GATES, &[1, 20]);
    }
}

#[test]
#[ignore = "takes minutes"]
fn full_simulation_of_histories() {
    for (method, elo0) in [(Method::Sprt, -50.0), (Method::Sprt, -200.0), (Method::TwoSprt, -100.0)]
    {
        let mut changes = Vec::new();
        for luck in [Luck::Decisive, Luck::Drawish, Luck::Locked] {
            let elos = [-0.5, 0.0, 0.25, 0.5, 1.0, 3.0].map(|way| way * elo0);
            changes.extend(elos.map(|elo| Change { luck, share: 1.0, elo }));
        }
        for share in [0.1, 0.01] {
            changes.extend([0.0, -400.0].map(|elo| Change { luck: Luck::Decisive, share, elo }));
        }
        check(method, elo0, &changes, 3 * GATES, &[1, 5, 20, 50]);
    }
}

#[test]
fn one_gate_is_no_surer_in_a_history_than_by_itself() {
    let sprt = Sprt::new(Model::Logistic, [-50.0, 0.0], 0.05, 0.05).unwrap();
    for counts in [[0, 0, 30, 0, 0], [1, 0, 60, 0, 0], [9, 20, 40, 22, 11], [30, 0, 0, 0, 0]] {
        let own = Lead::of_test(&sprt, &counts).elo;
        let link = Link { versions: [1, 0], measure: Measure::of_test(&sprt, counts).unwrap() };
        let lead = Strengths::fit(2, &[link]).lead(1, 0);
        match own.margin() {
            Some(margin) => assert!(lead.margin().unwrap() > margin - 1e-6, "{lead:?}"),
            None => {
                assert_eq!([lead.value, lead.low], [None; 2]);
                assert!((lead.high.unwrap() - own.high.unwrap()).abs() < 1e-6);
            }
        }
    }
}
