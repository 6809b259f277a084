//! Rating as a smooth function of one setting: a Gaussian process under the Bradley–Terry
//! likelihood, by Laplace's approximation (Rasmussen and Williams, 2006, chapter 3).

use std::ops::RangeInclusive;

use nalgebra::{DMatrix, DVector};

use crate::logistic::logistic;
use crate::{ELO_PER_LOGIT, Estimate, Scores};

/// The prior's deviations in Elo: of a curve's height, of its rise over the whole range, of its
/// bends, and of the roughness from one value to the next.
const HEIGHT: f64 = 1500.0;
const RISE: f64 = 1500.0;
const BEND: f64 = 300.0;
const ROUGHNESS: f64 = 6.0;
/// The share of the range over which a curve bends.
const BEND_LENGTH: f64 = 0.4;
/// The pairs for which games are assumed to be independent and never drawn, before any is seen.
const PRIOR_PAIRS: f64 = 30.0;
const MAX_NEWTON_STEPS: usize = 100;
/// A batch of a round has at least so many pairs, and one in this many of those before it.
const LEAST_BATCH: u64 = 16;
const BATCH_SHARE: u64 = 100;

/// An engine, as far as the curves know it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Point {
    /// The engine that is rated 0.
    Anchor,
    /// An engine on the curve with this number, at a place from 0 to 1 in the setting's range.
    On(usize, f64),
}

/// The pairs that two engines played.
#[derive(Clone, Copy, Debug)]
pub struct Duel {
    pub points: [Point; 2],
    /// The pairs in which the first scored 0, ½, 1, 1½ and 2 points.
    pub pentanomial: [u64; 5],
}

/// An engine that could play in the next round.
#[derive(Clone, Copy, Debug)]
pub struct Contender {
    pub point: Point,
    /// The rating that it is taken to have.
    pub elo: f64,
    /// The margin that its rating should have after the round, if that matters.
    pub wanted_margin: Option<f64>,
}

/// What limits a round.
pub struct Round<'a> {
    pub pairs: RangeInclusive<u64>,
    /// The dispersion that its games are taken to have.
    pub dispersion: f64,
    /// Whether two contenders may meet.
    pub can_play: &'a dyn Fn([usize; 2]) -> bool,
}

/// What some duels say about the rating of every point.
///
/// ```
/// use kriegbench_stats::{Curves, Duel, Point};
///
/// let curves = Curves::fit(&[
///     Duel { points: [Point::On(0, 0.2), Point::Anchor], pentanomial: [250, 0, 500, 0, 250] },
///     Duel { points: [Point::On(0, 0.4), Point::Anchor], pentanomial: [58, 0, 365, 0, 577] },
/// ]);
/// let between = curves.rating(Point::On(0, 0.3));
/// assert!(between.low < Some(100.0) && Some(100.0) < between.high);
/// ```
#[derive(Clone, Debug)]
pub struct Curves {
    duels: Vec<[Point; 2]>,
    /// The inverse of the duels' covariance, their noise included, and that times what they measured.
    precision: DMatrix<f64>,
    weights: DVector<f64>,
    dispersion: f64,
    /// For each duel, the noise that it may have beyond that of `dispersion`.
    excess_noise: DVector<f64>,
}

/// The prior covariance of two ratings, in log-odds.
fn kernel(one: Point, other: Point) -> f64 {
    match (one, other) {
        (Point::On(curve, a), Point::On(other_curve, b)) if curve == other_curve => {
            // Matérn 5/2: smooth, but less sure of it than a Gaussian kernel.
            let apart = 5f64.sqrt() * (a - b).abs() / BEND_LENGTH;
            let bend = (1.0 + apart + apart * apart / 3.0) * (-apart).exp();
            let in_elo = HEIGHT.powi(2)
                + RISE.powi(2) * (a - 0.5) * (b - 0.5)
                + BEND.powi(2) * bend
                + ROUGHNESS.powi(2) * f64::from(a == b);
            in_elo / ELO_PER_LOGIT.powi(2)
        }
        _ => 0.0,
    }
}

/// The same for two differences of ratings.
fn covariance([a, b]: [Point; 2], [c, d]: [Point; 2]) -> f64 {
    kernel(a, c) - kernel(a, d) - kernel(b, c) + kernel(b, d)
}

fn expected_score(lead: f64) -> f64 {
    logistic(lead).clamp(1e-4, 1.0 - 1e-4)
}

/// By how much `scores` measure more than `lead`, in log-odds, if the logistic were straight there.
pub(crate) fn surprise(scores: &Scores, lead: f64) -> f64 {
    let expected = expected_score(lead);
    (scores.mean() - expected) / (expected * (1.0 - expected))
}

/// The variance with which so many pairs measure such a lead, in log-odds.
pub(crate) fn variance_of_lead(dispersion: f64, lead: f64, pairs: f64) -> f64 {
    let score = expected_score(lead);
    dispersion / (2.0 * pairs * score * (1.0 - score))
}

/// The variance of a pair's score, over that of two independent games with no draws.
///
/// Duels whose pairs all scored alike, as those of twins do, say nothing of the others' scatter.
pub(crate) fn dispersion(duels: &[Scores]) -> f64 {
    // Two independent games between equals, with no draws, have a mean score of variance ⅛.
    let mut seen = PRIOR_PAIRS / 8.0;
    let mut independent = PRIOR_PAIRS / 8.0;
    for scores in duels {
        let (mean, deviation) = scores.mean_and_deviation();
        if deviation > 0.0 {
            seen += scores.trials() * deviation.powi(2);
            independent += scores.trials() * mean * (1.0 - mean) / 2.0;
        }
    }
    seen / independent
}

/// For each duel, the dispersion that intervals allow for. Few pairs may all have been won or lost as a
/// whole, and a duel may scatter more than the others.
fn cautious_dispersions(duels: &[Scores]) -> Vec<f64> {
    // In points squared: what the pairs show, and what independent games with no draws would.
    let squares = |scores: &Scores| {
        let (mean, deviation) = scores.mean_and_deviation();
        let pairs = scores.trials();
        let seen = 4.0 * pairs * deviation.powi(2) * pairs / (pairs - 1.0).max(1.0);
        [seen, if deviation > 0.0 { 2.0 * pairs * mean * (1.0 - mean) } else { 0.0 }]
    };
    let total = |part: usize| duels.iter().map(|scores| squares(scores)[part]).sum::<f64>();
    // One more pair is imagined, whose two games went to the same engine.
    let pooled = (total(0) + 2.0) / (total(1) + 1.0);
    let of_duel = |scores: &Scores| {
        let [seen, independent] = squares(scores);
        // Less half a standard error, so that chance alone does little to set a duel apart.
        pooled.max(seen / independent * (1.0 - 0.5 / scores.trials().sqrt()))
    };
    duels.iter().map(of_duel).collect()
}

impl Curves {
    pub fn fit(duels: &[Duel]) -> Self {
        let duels: Vec<Duel> =
            duels.iter().copied().filter(|duel| duel.pentanomial != [0; 5]).collect();
        let scores: Vec<Scores> =
            duels.iter().map(|duel| Scores::from_counts(&duel.pentanomial)).collect();
        let size = duels.len();
        let prior = DMatrix::from_fn(size, size, |row, column| {
            covariance(duels[row].points, duels[column].points)
        });
        let mut curves = Self {
            duels: duels.iter().map(|duel| duel.points).collect(),
            precision: DMatrix::zeros(size, size),
            weights: DVector::zeros(size),
            dispersion: dispersion(&scores),
            excess_noise: DVector::zeros(size),
        };
        if size == 0 {
            return curves;
        }
        let mut leads = DVector::zeros(size);
        for _ in 0..MAX_NEWTON_STEPS {
            // Newton's method: each duel acts as a noisy measurement of its lead.
            let noise = DVector::from_fn(size, |index, _| {
                variance_of_lead(curves.dispersion, leads[index], scores[index].trials())
            });
            let measured = DVector::from_fn(size, |index, _| {
                leads[index] + surprise(&scores[index], leads[index])
            });
            curves.precision = (&prior + DMatrix::from_diagonal(&noise))
                .cholesky()
                .expect("the noise makes it positive definite")
                .inverse();
            curves.weights = &curves.precision * measured;
            let step = &prior * &curves.weights - &leads;
            leads += &step / step.amax().max(1.0);
            if step.amax() < 1e-4 {
                break;
            }
        }
        for (index, cautious) in cautious_dispersions(&scores).into_iter().enumerate() {
            let excess = (cautious - curves.dispersion).max(0.0);
            curves.excess_noise[index] =
                variance_of_lead(excess, leads[index], scores[index].trials());
        }
        curves
    }

    fn with_duels(&self, points: [Point; 2]) -> DVector<f64> {
        DVector::from_fn(self.duels.len(), |index, _| covariance(points, self.duels[index]))
    }

    fn posterior_covariance(&self, one: [Point; 2], other: [Point; 2]) -> f64 {
        covariance(one, other)
            - self.with_duels(one).dot(&(&self.precision * self.with_duels(other)))
    }

    /// The Elo of `point` above the anchor. All three parts exist.
    pub fn rating(&self, point: Point) -> Estimate {
        self.lead(point, Point::Anchor)
    }

    /// The Elo of `point` above `other`.
    pub fn lead(&self, point: Point, other: Point) -> Estimate {
        let lead = [point, other];
        let with_duels = self.with_duels(lead);
        let influence = &self.precision * &with_duels;
        let variance = covariance(lead, lead) - with_duels.dot(&influence)
            + influence.component_mul(&influence).dot(&self.excess_noise);
        let value = ELO_PER_LOGIT * with_duels.dot(&self.weights);
        Estimate::normal(value, ELO_PER_LOGIT.powi(2) * variance)
    }

    /// The pairs between `points` that would halve the variance of the lead of one over the other.
    pub fn pairs_to_double(&self, points: [Point; 2]) -> u64 {
        let lead = self.with_duels(points).dot(&self.weights);
        let variance = self.posterior_covariance(points, points);
        (variance_of_lead(self.dispersion, lead, 1.0) / variance).ceil() as u64
    }

    /// The variance of a pair's score, over that of two independent games with no draws.
    pub fn dispersion(&self) -> f64 {
        self.dispersion
    }

    /// The pairs between the `field` that soonest make each rating as sure as it should be. They are
    /// chosen batch by batch, each of which is then taken as played.
    pub fn plan(&self, field: &[Contender], round: &Round<'_>) -> Vec<([usize; 2], u64)> {
        let rating = |index: usize| [field[index].point, Point::Anchor];
        let with_duels: Vec<_> =
            (0..field.len()).map(|index| self.with_duels(rating(index))).collect();
        let influences: Vec<_> = with_duels.iter().map(|each| &self.precision * each).collect();
        let mut doubt = DMatrix::from_fn(field.len(), field.len(), |row, column| {
            covariance(rating(row), rating(column)) - with_duels[row].dot(&influences[column])
        });
        // An interval allows for more scatter than the fit does, and will still do so.
        let goal = |(index, contender): (usize, &Contender)| {
            let share = (contender.wanted_margin? / self.rating(contender.point).margin()?).powi(2);
            (doubt[(index, index)] > 0.0).then(|| (index, share * doubt[(index, index)]))
        };
        let goals: Vec<(usize, f64)> = field.iter().enumerate().filter_map(goal).collect();
        let mut pairings: Vec<([usize; 2], u64)> = (0..field.len())
            .flat_map(|first| (0..first).map(move |second| ([first, second], 0)))
            .filter(|&(pairing, _)| (round.can_play)(pairing))
            .collect();

        let mut planned = 0;
        while planned < *round.pairs.end() {
            let mut open: Vec<_> =
                goals.iter().filter(|&&(at, most)| doubt[(at, at)] > most).collect();
            if open.is_empty() && planned >= *round.pairs.start() {
                break;
            } else if open.is_empty() {
                open = goals.iter().collect();
            }
            let pairs = LEAST_BATCH.max(planned / BATCH_SHARE).min(round.pairs.end() - planned);
            let variance = |[a, b]: [usize; 2]| {
                let lead = (field[a].elo - field[b].elo) / ELO_PER_LOGIT;
                (doubt[(a, a)] + doubt[(b, b)] - 2.0 * doubt[(a, b)]).max(0.0)
                    + variance_of_lead(round.dispersion, lead, pairs as f64)
            };
            // Each rating's variance counts in units of that which it should have.
            let worth = |[a, b]: [usize; 2]| {
                let narrowing =
                    |&&(at, most): &&(usize, f64)| (doubt[(at, a)] - doubt[(at, b)]).powi(2) / most;
                open.iter().map(narrowing).sum::<f64>() / variance([a, b])
            };
            let worths = pairings.iter_mut().map(|each| (worth(each.0), each));
            let Some((_, best)) = worths.max_by(|a, b| a.0.total_cmp(&b.0)) else { break };
            let gain = -1.0 / variance(best.0);
            let with_best = doubt.column(best.0[0]) - doubt.column(best.0[1]);
            doubt.ger(gain, &with_best, &with_best, 1.0);
            best.1 += pairs;
            planned += pairs;
        }
        pairings.retain(|&(_, pairs)| pairs > 0);
        pairings
    }
}
