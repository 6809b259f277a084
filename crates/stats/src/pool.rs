//! Ratings for a pool of engines, with the round as the unit of chance.
//!
//! An interval is the profile likelihood's, scaled by how much more or less the rounds scatter
//! than independent won-or-lost games would (Royall and Tsou, 2003). With many rounds that is the
//! sandwich interval. With few rounds, sweeps or nothing but ties, it still does not collapse.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};

use nalgebra::{DMatrix, DVector};

use crate::bradley_terry::{Cell, Model};
use crate::links::Links;
use crate::{CHI_SQUARED_95, ELO_PER_LOGIT, Estimate};

/// The dispersion assumed before any is seen, with the weight of one round: that of pairs whose
/// two games always go to the same engine.
const PRIOR_DISPERSION: f64 = 2.0;

/// Profiling takes time in the fourth power of the engines. Larger pools get symmetric intervals.
const MAX_PROFILED_ENGINES: usize = 40;

/// The most players that a pool is meant for. Memory grows with their square.
pub const MAX_PLAYERS: usize = 5_000;

/// One game between two engines of a pool, which are numbered from 0.
#[derive(Clone, Copy, Debug)]
pub struct Meeting {
    /// The engine that had White.
    pub white: usize,
    /// The engine that had Black.
    pub black: usize,
    /// White's result: 2 for a win, 1 for a draw, 0 for a loss.
    pub half_points: u8,
}

impl Meeting {
    fn cell(self) -> Cell {
        let white_points = f64::from(self.half_points) / 2.0;
        Cell { white: self.white, black: self.black, games: 1.0, white_points }
    }
}

/// The first of two passes over the games, neither of which keeps them.
///
/// ```
/// use kriegbench_stats::{Meeting, RatingPool};
///
/// let round = [
///     Meeting { white: 0, black: 1, half_points: 2 },
///     Meeting { white: 1, black: 0, half_points: 1 },
/// ];
/// let mut pool = RatingPool::new(2);
/// (0..100).for_each(|_| pool.add_round(&round));
/// let mut fit = pool.fit(&[(1, 0.0)]);
/// (0..100).for_each(|_| fit.add_round(&round));
/// assert!(fit.ratings().ranking[0].elo.low > Some(100.0));
/// ```
#[derive(Debug)]
pub struct RatingPool {
    engines: usize,
    cells: BTreeMap<(usize, usize), Cell>,
}

impl RatingPool {
    /// A pool with no games.
    pub fn new(engines: usize) -> Self {
        Self { engines, cells: BTreeMap::new() }
    }

    /// Counts games.
    pub fn add_round(&mut self, round: &[Meeting]) {
        for game in round.iter().map(|meeting| meeting.cell()) {
            let empty = Cell { games: 0.0, white_points: 0.0, ..game };
            let cell = self.cells.entry((game.white, game.black)).or_insert(empty);
            cell.games += game.games;
            cell.white_points += game.white_points;
        }
    }

    /// [`Self::fit`], or `None` once `stop` is set.
    pub fn fit_until(self, anchors: &[(usize, f64)], stop: &AtomicBool) -> Option<Fit> {
        let fit = self.fit(anchors);
        if stop.load(Ordering::Relaxed) { None } else { Some(fit) }
    }

    /// Finds the most likely ratings. Each of `anchors` is an engine and the Elo that it is given.
    pub fn fit(self, anchors: &[(usize, f64)]) -> Fit {
        let cells: Vec<Cell> = self.cells.into_values().collect();
        let anchored: Vec<usize> = anchors.iter().map(|anchor| anchor.0).collect();
        let links = Links::new(self.engines, &cells, &anchored);
        let mut model = Model::new(self.engines, cells);
        let base = anchors.iter().map(|anchor| anchor.1).sum::<f64>() / anchors.len().max(1) as f64;
        // One anchor only shifts the scale. Several also hold their differences.
        if anchors.len() > 1 {
            anchors
                .iter()
                .for_each(|&(engine, elo)| model.pin(engine, (elo - base) / ELO_PER_LOGIT));
        }
        let best = model.maximise(model.prior_mean(), &model.zeros());
        let scatter = DMatrix::zeros(best.len(), best.len());
        Fit {
            covariance: model.covariance(&best),
            model,
            links,
            best,
            scatter,
            rounds: 0.0,
            anchors: anchors.to_vec(),
            base,
        }
    }
}

/// The second pass, which measures how the rounds scatter about the fit.
#[derive(Debug)]
pub struct Fit {
    model: Model,
    links: Links,
    best: DVector<f64>,
    covariance: DMatrix<f64>,
    /// The sum over rounds of the outer product of each round's gradient.
    scatter: DMatrix<f64>,
    rounds: f64,
    anchors: Vec<(usize, f64)>,
    /// The mean of the anchors' ratings.
    base: f64,
}

/// The ratings of a pool.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Ratings {
    /// The engines that have played, group by group, best first.
    pub ranking: Vec<Rating>,
    /// How many groups there are. No games connect two groups, so each has its own zero.
    pub groups: usize,
    /// What having White is worth, in Elo.
    pub white_advantage: Estimate,
}

/// One engine's place in [`Ratings`].
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Rating {
    /// The engine's number.
    pub engine: usize,
    /// Its group, from 0.
    pub group: usize,
    /// Its Elo. An anchor has a value and no interval.
    pub elo: Estimate,
    /// Its lead over the next engine of the group, if there is one.
    pub gap: Estimate,
}

impl Fit {
    /// Takes in games that shared their luck. The rounds must hold the games of the first pass.
    pub fn add_round(&mut self, round: &[Meeting]) {
        let mut gradient = self.model.zeros();
        round.iter().for_each(|game| game.cell().add_gradient(&self.best, &mut gradient));
        // In a large pool a round may touch only a few engines.
        for (column, &slope) in gradient.iter().enumerate().filter(|entry| *entry.1 != 0.0) {
            self.scatter.column_mut(column).axpy(slope, &gradient, 1.0);
        }
        self.rounds += f64::from(!round.is_empty());
    }

    /// The score that the fit predicts for `first` against `second`, over both colours.
    pub fn expected_score(&self, first: usize, second: usize) -> f64 {
        let as_white = |white, black| {
            Meeting { white, black, half_points: 0 }.cell().expected_score(&self.best)
        };
        as_white(first, second).midpoint(1.0 - as_white(second, first))
    }

    /// [`Self::ratings`], or `None` once `stop` is set.
    pub fn ratings_until(&self, stop: &AtomicBool) -> Option<Ratings> {
        let ratings = self.ratings();
        if stop.load(Ordering::Relaxed) { None } else { Some(ratings) }
    }

    /// The ratings. A group without an anchor has its mean at 0, leaving out
    /// the engines that only a sweep ties to the rest.
    pub fn ratings(&self) -> Ratings {
        let mut groups = self.links.groups();
        groups.retain(|group| group.len() > 1);
        let mut ranking = Vec::new();
        for (group, members) in groups.iter_mut().enumerate() {
            let anchors: Vec<usize> = self
                .anchors
                .iter()
                .map(|anchor| anchor.0)
                .filter(|anchor| members.contains(anchor))
                .collect();
            let (zero, base) = if anchors.is_empty() {
                (self.links.core(members), 0.0)
            } else {
                (anchors, self.base)
            };
            // Rounded, so that equal engines keep their order whatever the last bits say.
            members.sort_by_key(|&engine| (self.best[engine] * -1e6).round() as i64);
            for (place, &engine) in members.iter().enumerate() {
                let next = members.get(place + 1);
                let gap = next.map(|&next| self.lead(engine, &[next])).unwrap_or_default();
                let elo = match self.anchors.iter().find(|anchor| anchor.0 == engine) {
                    Some(&(_, given)) => Estimate { value: Some(given), low: None, high: None },
                    None => self.lead(engine, &zero).shifted(base),
                };
                ranking.push(Rating { engine, group, elo, gap });
            }
        }
        let mut advantage = self.model.zeros();
        advantage[self.best.len() - 1] = 1.0;
        let has_games = !groups.is_empty();
        let white_advantage = self.estimate(&advantage, has_games, has_games);
        Ratings { ranking, groups: groups.len(), white_advantage }
    }

    /// The lead of `engine` over the mean of `others`.
    fn lead(&self, engine: usize, others: &[usize]) -> Estimate {
        let given =
            |engine| self.anchors.iter().find(|anchor| anchor.0 == engine).map(|anchor| anchor.1);
        if let (Some(own), [Some(other)]) =
            (given(engine), &others.iter().map(|&other| given(other)).collect::<Vec<_>>()[..])
        {
            return Estimate { value: Some(own - other), low: None, high: None };
        }
        let mut contrast = self.model.zeros();
        others.iter().for_each(|&other| contrast[other] = -1.0 / others.len() as f64);
        contrast[engine] += 1.0;
        let has_low = others.iter().all(|&other| self.links.has_scored_against(engine, other));
        let has_high = others.iter().all(|&other| self.links.has_scored_against(other, engine));
        self.estimate(&contrast, has_low, has_high)
    }

    fn estimate(&self, contrast: &DVector<f64>, has_low: bool, has_high: bool) -> Estimate {
        let influence = &self.covariance * contrast;
        let variance = contrast.dot(&influence);
        let sandwich = influence.dot(&(&self.scatter * &influence));
        let freedom = (self.rounds - 1.0).max(0.0);
        let measured = sandwich / variance * self.rounds / freedom.max(1.0);
        // In a lopsided match only the few points that the loser took say anything of the scatter.
        let evidence = freedom.min((contrast.lp_norm(1) / 2.0).powi(2) / variance);
        let limit = CHI_SQUARED_95 * (evidence * measured + PRIOR_DISPERSION) / (evidence + 1.0);

        let value = contrast.dot(&self.best);
        let bound = |sign: f64| {
            if self.best.len() > MAX_PROFILED_ENGINES + 1 {
                value + sign * (limit * variance).sqrt()
            } else {
                sign * self.model.profile_bound(&self.best, &(contrast * sign), variance, limit)
            }
        };
        Estimate {
            value: (has_low && has_high).then_some(ELO_PER_LOGIT * value),
            low: has_low.then(|| ELO_PER_LOGIT * bound(-1.0)),
            high: has_high.then(|| ELO_PER_LOGIT * bound(1.0)),
        }
    }
}
