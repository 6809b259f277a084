//! Whether several levels are all still at their ratings, and in order.
//!
//! Engine 0 is the anchor, and the levels follow it. Their games are pooled, so a level that is far
//! from the anchor is measured through those between. Each check is a sequential test of one lead.

mod check;
mod pool;
mod stopping;
mod triangular;

use nalgebra::DVector;

pub use self::check::Check;
use self::check::GROWTH;
use self::pool::{Fit, Pool, contrast};
use self::triangular::{Demands, TriangularTest};
use crate::curve::variance_of_lead;
use crate::random::Random;
use crate::{CHI_SQUARED_95, ELO_PER_LOGIT, Estimate, Verdict};

/// A batch has at least so many pairs.
const LEAST_PAIRS: u64 = 16;

/// The rating at which a level was put.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Target {
    /// Its Elo above the anchor.
    pub elo: f64,
    /// Half the width of the 95% interval of that figure. It is 0 for one that was not measured.
    pub margin: f64,
}

impl Target {
    fn error(self) -> f64 {
        self.margin / CHI_SQUARED_95.sqrt()
    }
}

/// A level's rating is too loose to be held to the tolerance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LooseTarget {
    /// The level, as an engine.
    pub engine: usize,
    /// The least tolerance that would do.
    pub least_tolerance: f64,
}

/// So many pairs between two engines.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Batch {
    pub engines: [usize; 2],
    pub pairs: u64,
}

#[derive(Clone)]
pub struct Guard {
    pool: Pool,
    /// One for each level, and then those of their order.
    checks: Vec<Check>,
}

impl Guard {
    /// `alpha` is the chance of missing a level that is off by `tolerance`, and `beta` that of any
    /// false alarm. Both must be between 0 and ½.
    ///
    /// # Errors
    /// With the loosest target, if one is too loose.
    pub fn new(
        targets: &[Target],
        tolerance: f64,
        alpha: f64,
        beta: f64,
    ) -> Result<Self, LooseTarget> {
        let target_of = |engine: usize| targets[engine - 1];
        let mut ascending: Vec<usize> = (1..=targets.len()).collect();
        ascending.sort_by(|&a, &b| target_of(a).elo.total_cmp(&target_of(b).elo));
        // Levels that are further apart cannot change places while both are within the tolerance.
        let gap = |[higher, lower]: [usize; 2]| target_of(higher).elo - target_of(lower).elo;
        let mut steps: Vec<[usize; 2]> = ascending.windows(2).map(|two| [two[1], two[0]]).collect();
        steps.retain(|&step| gap(step) > 0.0 && gap(step) < 2.0 * tolerance);

        // Bonferroni's share, for each direction in which a check can fail.
        let beta = beta / (2 * targets.len() + steps.len()) as f64;
        let demands = |target_error| Demands { tolerance, target_error, alpha, beta };
        let loosest =
            ascending.iter().max_by(|&&a, &&b| target_of(a).margin.total_cmp(&target_of(b).margin));
        if let Some(&engine) = loosest
            && let least_tolerance = demands(target_of(engine).error()).least_tolerance()
            && least_tolerance > tolerance
        {
            return Err(LooseTarget { engine, least_tolerance });
        }

        let check = |engines, target, demands| Check {
            engines,
            target,
            verdict: Verdict::Undecided,
            lead: Estimate::default(),
            test: TriangularTest::new(demands),
            looks: Vec::new(),
            final_pool: None,
        };
        let mut checks = Vec::new();
        for (engine, target) in (1..).zip(targets) {
            checks.push(check([engine, 0], target.elo, demands(target.error())));
        }
        for step in steps {
            let [higher, lower] = step.map(target_of);
            let mut demands = demands(higher.error().hypot(lower.error()));
            demands.tolerance = tolerance.max(gap(step)).max(demands.least_tolerance());
            checks.push(check(step, gap(step), demands));
        }
        Ok(Self { pool: Pool::new(targets.iter().map(|target| target.elo)), checks })
    }

    pub fn checks(&self) -> &[Check] {
        &self.checks
    }

    /// A fail if any check has failed, even while others are undecided.
    pub fn verdict(&self) -> Verdict {
        worst(self.checks.iter())
    }

    /// The same for the checks of one level's own leads.
    pub fn verdict_on(&self, engine: usize) -> Verdict {
        worst(self.checks.iter().filter(|check| check.engines[0] == engine))
    }

    /// Takes in the pairs in which the first of `engines` scored 0, ½, 1, 1½ and 2 points.
    pub fn add(&mut self, engines: [usize; 2], pentanomial: [u64; 5]) {
        self.pool.add(engines, pentanomial);
    }

    pub fn decide(&mut self) {
        let fit = self.pool.fit();
        for check in self.checks.iter_mut().filter(|check| check.verdict == Verdict::Undecided) {
            if !self.pool.has_played(check.engines[0]) {
                continue;
            }
            let weights = contrast(self.pool.size(), check.engines);
            let (lead, variance) = fit.measure(&weights);
            check.lead = Estimate::normal(lead, variance);
            let direction = check.direction(lead);
            let threshold = check.target + direction * check.test.threshold;
            let (lead, variance) = self.pool.fit_near(&fit, &weights, threshold).measure(&weights);
            check.looks.push((lead, variance));
            check.verdict = check.test.verdict(direction * (lead - check.target), variance);
            check.final_pool = (check.verdict != Verdict::Undecided).then(|| self.pool.clone());
        }
    }

    /// Frees the lead of each check from the bias that its stopping gave it. No round may follow.
    pub fn allow_for_stopping(&mut self) {
        for check in &mut self.checks {
            check.lead = stopping::estimate(check, check.final_pool.as_ref().unwrap_or(&self.pool));
        }
    }

    /// By how much the levels are above their targets on average, by all the pairs.
    pub fn mean_shift(&self) -> Estimate {
        let levels = self.pool.size() - 1;
        if !(1..=levels).all(|engine| self.pool.has_played(engine)) {
            return Estimate::default();
        }
        let share = 1.0 / levels as f64;
        let weights =
            DVector::from_fn(levels + 1, |engine, _| if engine > 0 { share } else { 0.0 });
        let (mean, variance) = self.pool.fit().measure(&weights);
        let target: f64 = self.checks[..levels].iter().map(|check| share * check.target).sum();
        Estimate::normal(mean - target, variance)
    }

    /// The batches that say most about the undecided checks, of at most `max_pairs` in all. They are
    /// only between engines for which `can_play` holds. There are none once all is decided.
    pub fn next_round(&self, max_pairs: u64, can_play: impl Fn([usize; 2]) -> bool) -> Vec<Batch> {
        let open: Vec<&Check> =
            self.checks.iter().filter(|check| check.verdict == Verdict::Undecided).collect();
        let mut fit = self.pool.fit();
        let usual = (self.pool.pairs() / GROWTH / open.len().max(1) as u64).max(LEAST_PAIRS);
        let mut left = max_pairs;
        let mut round: Vec<Batch> = Vec::new();
        for _ in 0..open.len() {
            let pairs = usual.min(left);
            let Some(engines) = most_informative(&mut fit, &open, pairs, &can_play) else { break };
            match round.iter_mut().find(|batch| batch.engines == engines) {
                Some(batch) => batch.pairs += pairs,
                None => round.push(Batch { engines, pairs }),
            }
            left -= pairs;
        }
        round
    }

    /// Plays to the end with simulated games, in which each engine has its rating in `elos`, and gives
    /// the pairs that this took. Between equals, a share `draws` of the games is drawn.
    pub fn simulate(
        &mut self,
        elos: &[f64],
        draws: f64,
        max_pairs: u64,
        random: &mut Random,
    ) -> u64 {
        loop {
            let round = self.next_round(max_pairs - self.pool.pairs(), |_| true);
            if round.is_empty() {
                return self.pool.pairs();
            }
            for Batch { engines, pairs } in round {
                self.add(engines, random.pairs(elos[engines[0]] - elos[engines[1]], draws, pairs));
            }
            self.decide();
        }
    }

    /// The mean number of pairs if no level has changed and no game is drawn, up to `max_pairs`.
    pub fn forecast(&self, max_pairs: u64) -> u64 {
        const SIMULATED_LEVELS: usize = 300;
        let levels = &self.checks[..self.pool.size() - 1];
        let runs = SIMULATED_LEVELS.div_ceil(levels.len());
        let mut random = Random::new(0);
        let mut sum = 0;
        for _ in 0..runs {
            let mut elos = vec![0.0];
            for check in levels {
                elos.push(check.target + check.test.demands.target_error * random.normal());
            }
            sum += self.clone().simulate(&elos, 0.0, max_pairs, &mut random);
        }
        sum / runs as u64
    }
}

fn worst<'a>(checks: impl Iterator<Item = &'a Check> + Clone) -> Verdict {
    let is_given = |verdict: &Verdict| checks.clone().any(|check| check.verdict == *verdict);
    [Verdict::Fail, Verdict::Undecided].into_iter().find(is_given).unwrap_or(Verdict::Pass)
}

/// The pairing whose batch does most for the `open` checks. `fit` then takes it as played.
fn most_informative(
    fit: &mut Fit,
    open: &[&Check],
    pairs: u64,
    can_play: impl Fn([usize; 2]) -> bool,
) -> Option<[usize; 2]> {
    let size = fit.ratings.len();
    let covariance = |[a, b]: [usize; 2], [c, d]: [usize; 2]| {
        let of = &fit.covariance;
        of[(a, c)] - of[(a, d)] - of[(b, c)] + of[(b, d)]
    };
    let variance = |pairing: [usize; 2]| {
        let lead = fit.ratings[pairing[0]] - fit.ratings[pairing[1]];
        covariance(pairing, pairing) + variance_of_lead(fit.dispersion, lead, pairs as f64)
    };
    // Each check's variance counts in units of the variance at which it must end.
    let worth = |pairing: [usize; 2]| {
        let narrowing = |check: &&Check| {
            let unit = ELO_PER_LOGIT.powi(2) * check.test.final_information;
            unit * covariance(check.engines, pairing).powi(2)
        };
        open.iter().map(narrowing).sum::<f64>() / variance(pairing)
    };
    let pairings = (0..size).flat_map(|second| (0..second).map(move |first| [first, second]));
    let worths =
        pairings.filter(|&pairing| pairs > 0 && can_play(pairing)).map(|each| (worth(each), each));
    let (_, best) = worths.max_by(|(a, _), (b, _)| a.total_cmp(b))?;
    let gain = -1.0 / variance(best);
    let with_engines = &fit.covariance * contrast(size, best);
    fit.covariance.ger(gain, &with_engines, &with_engines, 1.0);
    Some(best)
}
