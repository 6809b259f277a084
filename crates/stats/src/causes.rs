//! Which factors come before rare outcomes far more often than chance would have it.
//!
//! This is a matched case-control study. Each *case* is held against all the observations of its
//! stratum, so a factor that merely goes with the stratum shows nothing.
//!
//! The factor with the smallest p-value is named if Chernoff's bound on that survives Bonferroni's
//! correction, and if it comes before 80% of the cases and 1.5 times as often as chance would have
//! it, or before 25% and ten times as often.

use std::collections::BTreeMap;

/// A bound on the chance that any factor passes the test when none bears on the cases.
const FALSE_CAUSE_CHANCE: f64 = 0.05;
/// A factor may go with the cases and yet not cause them. So a cause must also come before nearly
/// all of them, or else before many while it is rare. Each is a share of the cases, and a multiple of
/// what chance would give.
const TELLING: [(f64, f64); 2] = [(0.8, 1.5), (0.25, 10.0)];
/// The odds ratios that are tried are the powers of 2 up to this one.
const MAX_DOUBLINGS: i32 = 24;
/// Past this many, the observations that are no cases are thinned out, and each stands for several.
const MAX_CONTROLS: usize = 100_000;

/// The number of windows in which a factor may have come up. Each holds the ones before it.
pub const WINDOWS: usize = 5;

#[derive(Clone, Debug)]
pub struct Observation {
    /// Its stratum by each of two ways of matching. A cause must show in both.
    pub strata: [u32; 2],
    /// For each factor, the narrowest window in which it came up, or [`WINDOWS`] for none.
    pub recency: Box<[u8]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cause {
    pub factor: usize,
    /// The cases that it came before, and no earlier cause accounts for.
    pub cases: u64,
    /// Those of them in which it came up in the narrowest window.
    pub coincident: u64,
    /// Whether it acts only together with the cause before it.
    pub is_joint: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Study {
    cases: Vec<Observation>,
    controls: Vec<Observation>,
    /// The controls that were added, of which one in `1 << thinnings` is kept.
    added: u64,
    thinnings: u32,
}

impl Study {
    pub fn add(&mut self, observation: Observation, is_case: bool) {
        if is_case {
            return self.cases.push(observation);
        }
        if self.added.is_multiple_of(1 << self.thinnings) {
            self.controls.push(observation);
        }
        self.added += 1;
        if self.controls.len() > MAX_CONTROLS {
            self.controls = self.controls.drain(..).step_by(2).collect();
            self.thinnings += 1;
        }
    }

    /// The most telling first. Of factors that tell alike, the last is named.
    pub fn causes(&self) -> Vec<Cause> {
        let mut left = Sample {
            cases: self.cases.iter().collect(),
            controls: self.controls.iter().collect(),
            control_weight: f64::from(1 << self.thinnings),
        };
        let mut causes = Vec::new();
        while let Some(cause) = left.strongest(|observation| observation.strata) {
            let exposed = left.filter(|observation| cause.holds_for(observation));
            // Matched on how lately the cause came up, what merely goes with it shows nothing.
            let joint =
                exposed.strongest(|observation| [observation.recency[cause.factor].into(); 2]);
            causes.push(exposed.count(cause, false));
            causes.extend(joint.map(|joint| exposed.count(joint, true)));
            left = left.filter(|observation| !cause.holds_for(observation));
        }
        causes
    }
}

/// A factor within a window.
#[derive(Clone, Copy)]
struct Exposure {
    factor: usize,
    window: usize,
}

impl Exposure {
    fn holds_for(self, observation: &Observation) -> bool {
        usize::from(observation.recency[self.factor]) <= self.window
    }
}

struct Sample<'a> {
    cases: Vec<&'a Observation>,
    controls: Vec<&'a Observation>,
    control_weight: f64,
}

/// The observations that are matched with some cases.
struct Stratum {
    cases: f64,
    observations: f64,
    /// By factor and recency.
    counts: Vec<[f64; WINDOWS + 1]>,
}

impl<'a> Sample<'a> {
    fn filter(&self, keep: impl Fn(&Observation) -> bool) -> Self {
        let kept =
            |all: &[&'a Observation]| all.iter().copied().filter(|each| keep(each)).collect();
        Self { cases: kept(&self.cases), controls: kept(&self.controls), ..*self }
    }

    fn exposed_cases(&self, exposure: Exposure) -> u64 {
        self.cases.iter().filter(|case| exposure.holds_for(case)).count() as u64
    }

    fn count(&self, exposure: Exposure, is_joint: bool) -> Cause {
        let coincident = self.exposed_cases(Exposure { window: 0, ..exposure });
        Cause { factor: exposure.factor, cases: self.exposed_cases(exposure), coincident, is_joint }
    }

    /// The factor with the most evidence, in the widest window in which it is a cause.
    fn strongest(&self, strata_of: impl Fn(&Observation) -> [u32; 2]) -> Option<Exposure> {
        let factors = self.cases.first()?.recency.len();
        let ways =
            [0, 1].map(|way| self.stratify(factors, |observation| strata_of(observation)[way]));
        // Bonferroni's correction.
        let least_evidence = ((factors * WINDOWS) as f64 / FALSE_CAUSE_CHANCE).ln();
        let mut significant = Vec::new();
        for test in 0..factors * WINDOWS {
            let exposure = Exposure { factor: test / WINDOWS, window: test % WINDOWS };
            let exposed = self.exposed_cases(exposure) as f64;
            let [first, second] = ways.each_ref().map(|strata| weigh(exposed, exposure, strata));
            let (evidence, expected) = (first.0.min(second.0), first.1.max(second.1));
            let tells = |&(share, lift): &(f64, f64)| {
                exposed >= share * self.cases.len() as f64 && exposed >= lift * expected
            };
            if evidence > least_evidence {
                significant.push((exposure, evidence, TELLING.iter().any(tells)));
            }
        }
        let (best, ..) = *significant.iter().max_by(|a, b| a.1.total_cmp(&b.1))?;
        let widest =
            significant.iter().rfind(|&&(each, _, tells)| each.factor == best.factor && tells);
        widest.map(|&(exposure, ..)| exposure)
    }

    /// The strata that have a case.
    fn stratify(&self, factors: usize, key: impl Fn(&Observation) -> u32) -> Vec<Stratum> {
        let mut strata = BTreeMap::new();
        for case in &self.cases {
            let counts = || vec![[0.0; WINDOWS + 1]; factors];
            let empty = || Stratum { cases: 0.0, observations: 0.0, counts: counts() };
            strata.entry(key(case)).or_insert_with(empty).cases += 1.0;
        }
        let cases = self.cases.iter().map(|case| (case, 1.0));
        for (each, weight) in cases.chain(self.controls.iter().map(|it| (it, self.control_weight)))
        {
            let Some(stratum) = strata.get_mut(&key(each)) else { continue };
            stratum.observations += weight;
            for (counts, &recency) in stratum.counts.iter_mut().zip(&each.recency) {
                counts[usize::from(recency)] += weight;
            }
        }
        strata.into_values().collect()
    }
}

/// The evidence of so many `exposed` cases, and the number that chance would give. The evidence is the
/// negative logarithm of Chernoff's bound on the p-value, which holds for draws without replacement too.
fn weigh(exposed: f64, Exposure { factor, window }: Exposure, strata: &[Stratum]) -> (f64, f64) {
    let share = |of: &Stratum| of.counts[factor][..=window].iter().sum::<f64>() / of.observations;
    let trials: Vec<(f64, f64)> = strata.iter().map(|each| (each.cases, share(each))).collect();
    let expected = trials.iter().map(|(cases, share)| cases * share).sum();
    let at_odds = |odds: f64| {
        let of_trials = |&(cases, share): &(f64, f64)| cases * (share * (odds - 1.0)).ln_1p();
        exposed * odds.ln() - trials.iter().map(of_trials).sum::<f64>()
    };
    let doublings = if exposed > expected { MAX_DOUBLINGS } else { 0 };
    ((1..=doublings).map(|power| at_odds(2.0_f64.powi(power))).fold(0.0, f64::max), expected)
}
