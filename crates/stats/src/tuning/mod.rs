//! The best values of several settings, from games between variations of one engine.
//!
//! A setting's *place* is where its value lies in its range, from 0 to 1.

mod basis;
mod design;
mod surface;
mod trial;

use nalgebra::DVector;

use self::basis::Basis;
use self::surface::Surface;
pub use self::trial::{PlannedTrial, Trial};
use crate::random::Random;
use crate::{ELO_PER_LOGIT, Estimate};

/// The share of a budget that is kept for the confirmation.
pub const CONFIRMATION_SHARE: f64 = 0.15;
/// The search has about so many rounds, each of which is planned from all the games before it.
const ROUNDS: u64 = 16;
/// A trial has at least so many pairs, since each costs the start of two engines.
const LEAST_PAIRS: u64 = 8;

/// The steps of a climb to the best place, for each setting.
const CLIMB_STEPS: usize = 200;
/// A climb starts from the best of so many random places.
const CLIMB_STARTS: usize = 100;
/// The first and the last length of a climb's step, as a share of a range.
const STEP_LENGTHS: [f64; 2] = [0.3, 0.01];
/// What missing a goal's condition costs, for each unit of log-odds or of the logarithm of cost.
const PENALTY: f64 = 1e3;

/// What a place is charged for the variance of its lead, both in log-odds.
const CAUTION: f64 = 25.0;
/// The deviation of what the polynomial misses at a place, as a share of its drop below the best one.
const MISFIT: f64 = 0.15;

/// A peak may be sharper than the polynomial, so a band reaches so many margins down.
const SHARPER_PEAK: f64 = 3.0;
/// A slope may level out where few games were played, to this share of the least that the fit gives it.
const FLATTER_SLOPE: f64 = 0.6;

/// What is best.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Goal {
    Strongest,
    /// The most strength within this cost.
    StrongestWithin(f64),
    /// The least cost that is so many Elo above the anchor.
    CheapestAbove(f64),
}

#[derive(Clone, Debug)]
pub struct Problem {
    /// For each setting, the places that it can take, in ascending order.
    pub axes: Vec<Vec<f64>>,
    pub goal: Goal,
}

impl Problem {
    /// The nearest place to `x` that a setting can take.
    fn snap(&self, axis: usize, x: f64) -> f64 {
        let places = &self.axes[axis];
        let above = places.partition_point(|&place| place < x).min(places.len() - 1);
        let [low, high] = [places[above.saturating_sub(1)], places[above]];
        if x - low < high - x { low } else { high }
    }

    /// The mean place of `trials`, or with none the middle of the ranges.
    fn centre_of(&self, trials: &[Trial]) -> Vec<f64> {
        let places = || trials.iter().flat_map(|trial| trial.places.iter().flatten());
        let sum = |axis: usize| 0.5 + places().map(|place| place[axis]).sum::<f64>();
        let count = 1.0 + places().count() as f64;
        (0..self.axes.len()).map(|axis| self.snap(axis, sum(axis) / count)).collect()
    }

    fn random_place(&self, random: &mut Random) -> Vec<f64> {
        (0..self.axes.len()).map(|axis| self.snap(axis, random.uniform())).collect()
    }
}

/// What the trials so far say.
pub struct Tuner<'a> {
    problem: &'a Problem,
    basis: Basis,
    strength: Surface,
    /// The coefficients of the logarithm of cost.
    cost: DVector<f64>,
    best: Vec<f64>,
    seed: u64,
}

impl<'a> Tuner<'a> {
    /// `costs` are measurements above 0, each with its place. The result depends on nothing but the
    /// arguments.
    pub fn fit(
        problem: &'a Problem,
        trials: &[Trial],
        costs: &[(Vec<f64>, f64)],
        seed: u64,
    ) -> Self {
        let seed = seed.wrapping_add(trials.len() as u64);
        let mut random = Random::new(seed);
        let basis = Basis::new(problem.axes.len());
        let strength = Surface::fit(&basis, trials, &|_| 0.0, &mut random);
        let cost = surface::fit_cost(&basis, costs);
        let centre = problem.centre_of(&trials[trials.len() / 2..]);
        let mut tuner = Self { problem, basis, strength, cost, best: Vec::new(), seed };
        tuner.best = tuner.safest_best(&centre, &mut random);
        // Now that it is known which trials were far below the best, they can count for less.
        let misfit = |trial: &Trial| trial.places.iter().flatten().map(|at| tuner.misfit(at)).sum();
        tuner.strength = Surface::fit(&tuner.basis, trials, &misfit, &mut random);
        tuner.best = tuner.safest_best(&centre, &mut random);
        tuner
    }

    /// The same fit with this place as the best one, as when that has been confirmed.
    #[must_use]
    pub fn settled_on(self, best: Vec<f64>) -> Self {
        Self { best, ..self }
    }

    /// The best place, less a charge for the doubt about its lead over `centre`. Without that, the
    /// choice would jump to wherever the polynomial rises beyond the games.
    fn safest_best(&self, centre: &[f64], random: &mut Random) -> Vec<f64> {
        let reference = self.basis.at(centre);
        let merit = |place: &[f64]| {
            let contrast = self.basis.at(place) - &reference;
            self.merit(&self.strength.mean, place) - CAUTION * self.strength.variance_of(&contrast)
        };
        let mut starts = vec![centre.to_vec()];
        starts.extend((0..CLIMB_STARTS).map(|_| self.problem.random_place(random)));
        self.climb(&merit, best_of(&merit, &starts).to_vec(), None, CLIMB_STEPS, random)
    }

    /// The variance of what the polynomial misses at `place`. It is meant to fit near the best one.
    fn misfit(&self, place: &[f64]) -> f64 {
        let drop = (self.basis.at(&self.best) - self.basis.at(place)).dot(&self.strength.mean);
        (MISFIT * drop.max(0.0)).powi(2)
    }

    /// The place that meets the goal best, or comes nearest to its condition.
    pub fn best(&self) -> &[f64] {
        &self.best
    }

    /// The Elo of `place` above `other`, or above the anchor.
    pub fn lead(&self, place: &[f64], other: Option<&[f64]>) -> Estimate {
        let contrast = self.basis.at(place) - self.basis.at_or_anchor(other);
        let variance = self.strength.variance_of(&contrast);
        Estimate::normal(
            ELO_PER_LOGIT * contrast.dot(&self.strength.mean),
            ELO_PER_LOGIT.powi(2) * variance,
        )
    }

    /// The Elo of `place` above the best one, with room for what the polynomial misses. It reaches 0
    /// just when the interval of [`Self::lead`] does.
    pub fn band(&self, place: &[f64]) -> Estimate {
        let lead = self.lead(place, Some(&self.best));
        let room = (SHARPER_PEAK - 1.0) * lead.margin().unwrap_or(0.0);
        Estimate {
            value: lead.value,
            low: lead.low.map(|low| if low > 0.0 { FLATTER_SLOPE * low } else { low - room }),
            high: lead.high.map(|high| high.max(FLATTER_SLOPE * high)),
        }
    }

    /// Whether the games cannot tell `place` from the best one, and it costs no more than is allowed.
    pub fn rivals_best(&self, place: &[f64]) -> bool {
        let Estimate { low, high, .. } = self.lead(place, Some(&self.best));
        match self.problem.goal {
            Goal::Strongest => high >= Some(0.0),
            Goal::StrongestWithin(limit) => {
                high >= Some(0.0) && self.basis.at(place).dot(&self.cost) <= limit.ln()
            }
            Goal::CheapestAbove(_) => low <= Some(0.0) && high >= Some(0.0),
        }
    }

    /// The best place that has one setting at `x`. Where the goal fixes the strength, every such place
    /// would have the same, so there the other settings stay as they are in [`Self::best`].
    pub fn best_with(&self, axis: usize, x: f64) -> Vec<f64> {
        let mut start = self.best.clone();
        start[axis] = x;
        if start == self.best || matches!(self.problem.goal, Goal::CheapestAbove(_)) {
            return start;
        }
        let mut random = Random::new(self.seed);
        self.climb(
            &|place| self.merit(&self.strength.mean, place),
            start,
            Some(axis),
            CLIMB_STEPS,
            &mut random,
        )
    }

    /// The next round of a search of so many pairs in all, of which `spent` have been played. It has
    /// at most `max_trials`.
    pub fn next_round(&self, pairs: u64, spent: u64, max_trials: u64) -> Vec<PlannedTrial> {
        let left = pairs.saturating_sub(spent);
        let usual = pairs.div_ceil(ROUNDS).max(2 * LEAST_PAIRS);
        let size = if left < usual + usual / 2 { left } else { usual };
        let usual_trials = 4 + 3 * self.problem.axes.len() as u64;
        let trials = usual_trials.min(size.div_ceil(LEAST_PAIRS)).min(max_trials);
        let sizes = (0..trials).map(|trial| (size + trial) / trials);
        self.design(sizes, &mut Random::new(!self.seed))
    }

    /// How well `place` meets the goal if strength has these coefficients.
    fn merit(&self, strength: &DVector<f64>, place: &[f64]) -> f64 {
        let terms = self.basis.at(place);
        let rating = terms.dot(strength);
        match self.problem.goal {
            Goal::Strongest => rating,
            Goal::StrongestWithin(limit) => {
                rating - PENALTY * (terms.dot(&self.cost) - limit.ln()).max(0.0)
            }
            Goal::CheapestAbove(elo) => {
                -terms.dot(&self.cost) - PENALTY * (elo / ELO_PER_LOGIT - rating).max(0.0)
            }
        }
    }

    /// A hill climb by random steps that shrink. Unlike one that follows the axes or the gradient, it
    /// copes with ridges, whole numbers and the edge of a goal's condition.
    fn climb(
        &self,
        merit_of: &dyn Fn(&[f64]) -> f64,
        mut place: Vec<f64>,
        fixed_axis: Option<usize>,
        steps_per_axis: usize,
        random: &mut Random,
    ) -> Vec<f64> {
        let [longest, shortest] = STEP_LENGTHS;
        let steps = steps_per_axis * place.len();
        let mut merit = merit_of(&place);
        for step in 0..steps {
            let length = longest * (shortest / longest).powf(step as f64 / steps as f64);
            let mut next = place.clone();
            for (axis, x) in next.iter_mut().enumerate() {
                // A step moves about two settings.
                if Some(axis) != fixed_axis && random.uniform() * (place.len() as f64) < 2.0 {
                    *x = self.problem.snap(axis, *x + length * random.normal());
                }
            }
            let next_merit = merit_of(&next);
            if next_merit > merit {
                place = next;
                merit = next_merit;
            }
        }
        place
    }
}

fn best_of<'p>(merit: &dyn Fn(&[f64]) -> f64, places: &'p [Vec<f64>]) -> &'p [f64] {
    let merits = places.iter().map(|place| (merit(place), place));
    merits.max_by(|(a, _), (b, _)| a.total_cmp(b)).map_or(&[], |(_, place)| place)
}
