//! The second pass over the games, and the table of ratings.

use std::slice;

use nalgebra::DVector;

use super::connectivity::Connectivity;
use super::covariance::covariance;
use super::dispersion::Dispersion;
use super::intervals::{Quantity, estimates};
use super::likelihood::{Cell, Likelihood};
use super::meeting::Meeting;
use super::prior::Population;
use super::profile::{Contrast, Profiler};
use super::scatter::Scatter;
use crate::{CHI_SQUARED_95, ELO_PER_LOGIT, Estimate};

/// What a pool of people needs.
#[derive(Clone, Copy, Debug, Default)]
pub struct FitOptions {
    /// The standard deviation of the players' true ratings, in Elo.
    pub prior: Option<f64>,
    /// A player with fewer games is not in the ranking, unless it is an anchor. Its games count.
    pub min_games: u64,
}

/// The second pass, which measures how the rounds scatter about the fit.
#[derive(Debug)]
pub struct Fit {
    likelihood: Likelihood,
    connectivity: Connectivity,
    /// The most likely parameters.
    theta: DVector<f64>,
    scatter: Scatter,
    /// For each engine, the Elo that it is given, if it is an anchor.
    given: Vec<Option<f64>>,
    anchor_mean: f64,
    population: Option<Population>,
    /// For each engine, whether it has the games to be in the ranking.
    is_ranked: Vec<bool>,
}

#[derive(Clone, Debug)]
pub struct Ratings {
    /// The engines that have played, group by group, best first.
    pub ranking: Vec<Rating>,
    /// How many groups there are. No games connect two groups, so each has its own zero.
    pub groups: usize,
    /// What having White is worth, in Elo. It is not given if the games have too few openings.
    pub white_advantage: Estimate,
}

/// One engine's place in [`Ratings`].
#[derive(Clone, Copy, Debug)]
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

/// Engines that games connect.
struct Group {
    /// Best first.
    members: Vec<usize>,
    /// Those of them that are in the ranking.
    ranked: Vec<usize>,
    /// The engines whose mean has the rating `reference_elo`.
    reference: Vec<usize>,
    reference_elo: f64,
}

impl Fit {
    pub(super) fn new(
        engines: usize,
        cells: Vec<Cell>,
        anchors: &[(usize, f64)],
        options: FitOptions,
    ) -> Self {
        let anchored: Vec<usize> = anchors.iter().map(|&(engine, _)| engine).collect();
        let connectivity = Connectivity::new(engines, &cells, &anchored);
        let anchor_mean =
            anchors.iter().map(|&(_, elo)| elo).sum::<f64>() / anchors.len().max(1) as f64;
        let mut games = vec![0; engines];
        for cell in &cells {
            games[cell.white()] += cell.games as u64;
            games[cell.black()] += cell.games as u64;
        }
        let mut likelihood = Likelihood::new(engines, cells);
        let mut given = vec![None; engines];
        for &(engine, elo) in anchors {
            given[engine].get_or_insert(elo);
            // One anchor only shifts the scale. Several also hold their differences.
            if anchors.len() > 1 {
                likelihood.pin(engine, (elo - anchor_mean) / ELO_PER_LOGIT);
            }
        }
        let population = options.prior.map(|deviation| {
            let members = (0..engines).filter(|&each| games[each] > 0 && given[each].is_none());
            Population::new(members.collect(), deviation, anchors.len() > 1)
        });
        let theta = match &population {
            Some(population) => population.maximise(&mut likelihood),
            None => {
                likelihood.move_priors_to_cells();
                likelihood.maximise()
            }
        };
        let is_ranked = (0..engines)
            .map(|each| games[each] >= options.min_games || given[each].is_some())
            .collect();
        let scatter = Scatter::new(theta.len());
        Self { likelihood, connectivity, theta, scatter, given, anchor_mean, population, is_ranked }
    }

    /// Takes in games that shared their luck. The rounds must hold the games of the first pass.
    pub fn add_round(&mut self, round: &[Meeting]) {
        for game in round {
            let cell = Cell::new(game.white, game.black);
            let surplus = game.white_points() - cell.expected_score(self.theta.as_slice());
            for (parameter, sign) in cell.terms(self.theta.len()) {
                self.scatter.add_slope(parameter, sign * surplus);
            }
        }
        self.scatter.end_round(round.len());
    }

    /// The score that the fit predicts for White.
    pub fn expected_score(&self, white: usize, black: usize) -> f64 {
        Cell::new(white, black).expected_score(self.theta.as_slice())
    }

    /// The score that the fit predicts for `first` against `second`, with the colours in the shares in
    /// which they were played.
    pub fn expected_score_as_played(&self, first: usize, second: usize) -> f64 {
        let as_white = |white, black| self.expected_score(white, black);
        let whites = self.likelihood.games_of(first, second);
        let blacks = self.likelihood.games_of(second, first);
        let points = whites * as_white(first, second) + blacks * (1.0 - as_white(second, first));
        points / (whites + blacks)
    }

    /// The ratings. A group without an anchor has its mean at 0, leaving out
    /// the engines that only a sweep ties to the rest.
    pub fn ratings(&self) -> Ratings {
        let groups: Vec<Group> =
            self.connectivity.groups.iter().map(|members| self.group(members)).collect();

        // Every engine's rating, then every engine's gap, then White's advantage.
        let mut quantities = Vec::new();
        let mut gap_quantities = Vec::new();
        for group in &groups {
            for (place, &engine) in group.ranked.iter().enumerate() {
                quantities.push(self.lead(engine, &group.reference));
                let next = group.ranked.get(place + 1).map_or(&[][..], slice::from_ref);
                gap_quantities.push(self.lead(engine, next));
            }
        }
        let rated_engines = quantities.len();
        quantities.append(&mut gap_quantities);
        let has_games = !groups.is_empty();
        quantities.push(Quantity {
            parameter: self.theta.len() - 1,
            others: &[],
            has_low: has_games,
            has_high: has_games,
        });

        if let Some(population) = &self.population {
            let estimates =
                population.estimates(&quantities, &self.likelihood, &self.theta, &self.scatter);
            return self.table(&groups, &estimates);
        }
        let theta = self.theta.as_slice();
        let covariance = covariance(&self.likelihood, theta, &self.connectivity.groups);
        let order = self.order(&groups);
        let mut profiler =
            Profiler::new(&self.likelihood, theta, &covariance, order, rated_engines);
        let margin = |contrast: &Contrast<'_>, sign, dispersion: &Dispersion| {
            profiler.margin(contrast, sign, CHI_SQUARED_95 * dispersion.cautious())
        };
        self.table(
            &groups,
            &estimates(&quantities, &self.theta, &covariance, &self.scatter, margin),
        )
    }

    /// `estimates` are in the order of the quantities of [`Self::ratings`].
    fn table(&self, groups: &[Group], estimates: &[Estimate]) -> Ratings {
        let rated_engines = estimates.len() / 2;
        let mut ranking = Vec::new();
        for (number, group) in groups.iter().enumerate() {
            for (place, &engine) in group.ranked.iter().enumerate() {
                let mut elo = estimates[ranking.len()].map(|lead| lead + group.reference_elo);
                let mut gap = estimates[rated_engines + ranking.len()];
                if let Some(given) = self.given[engine] {
                    elo.value = Some(given);
                    if let Some(&next) = group.ranked.get(place + 1)
                        && let Some(next_given) = self.given[next]
                    {
                        gap.value = Some(given - next_given);
                    }
                }
                ranking.push(Rating { engine, group: number, elo, gap });
            }
        }
        let white_advantage = estimates[2 * rated_engines];
        Ratings { ranking, groups: groups.len(), white_advantage }
    }

    fn group(&self, members: &[usize]) -> Group {
        let mut sorted = members.to_vec();
        // Rounded, so that equal engines keep their order whatever the last bits say.
        sorted.sort_by_key(|&engine| (self.theta[engine] * -1e6).round() as i64);
        let anchors: Vec<usize> =
            members.iter().copied().filter(|&engine| self.given[engine].is_some()).collect();
        let (reference, reference_elo) = match &self.population {
            _ if !anchors.is_empty() => (anchors, self.anchor_mean),
            Some(_) => (members.to_vec(), 0.0),
            None => (self.connectivity.core(members), 0.0),
        };
        let ranked = sorted.iter().copied().filter(|&engine| self.is_ranked[engine]).collect();
        Group { members: sorted, ranked, reference, reference_elo }
    }

    /// Every engine: those of the groups by rank, and then the idle ones.
    fn order(&self, groups: &[Group]) -> Vec<usize> {
        let mut order: Vec<usize> =
            groups.iter().flat_map(|group| &group.members).copied().collect();
        let mut is_idle = vec![true; self.given.len()];
        for &engine in &order {
            is_idle[engine] = false;
        }
        order.extend((0..is_idle.len()).filter(|&engine| is_idle[engine]));
        order
    }

    /// The lead of `engine` over the mean of `others`. It has no bounds if there are no others, or
    /// if all are anchors.
    fn lead<'a>(&self, engine: usize, others: &'a [usize]) -> Quantity<'a> {
        let is_anchor = |engine: usize| self.given[engine].is_some();
        let is_given = is_anchor(engine) && others.iter().all(|&other| is_anchor(other));
        let is_estimated = !others.is_empty() && !is_given;
        // A prior bounds even a sweep.
        let has_scored = |winner, loser| {
            self.population.is_some() || self.connectivity.has_scored_against(winner, loser)
        };
        Quantity {
            parameter: engine,
            others,
            has_low: is_estimated && others.iter().all(|&other| has_scored(engine, other)),
            has_high: is_estimated && others.iter().all(|&other| has_scored(other, engine)),
        }
    }
}
