//! The intervals straight from their definition, with dense matrices and no approximation.

use std::collections::BTreeSet;
use std::f64::consts::LN_10;

use nalgebra::{DMatrix, DVector};

use super::simulation::Tournament;

const ELO_PER_LOGIT: f64 = 400.0 / LN_10;

/// The log-posterior with its gradient and its negated Hessian.
struct Expansion {
    value: f64,
    gradient: DVector<f64>,
    information: DMatrix<f64>,
}

pub(crate) struct Reference<'a> {
    tournament: &'a Tournament,
    /// For each pairing and assignment of colours, the precision of the prior on its log-odds.
    cell_priors: Vec<(usize, usize, f64)>,
    peak: DVector<f64>,
}

impl<'a> Reference<'a> {
    pub(crate) fn new(tournament: &'a Tournament) -> Self {
        let players = tournament.elos.len();
        let cells: BTreeSet<(usize, usize)> =
            tournament.games.iter().map(|game| (game.white, game.black)).collect();
        let moved = (ELO_PER_LOGIT / 4000.0).powi(2) - weak_precision(players);
        let share = |player| {
            let anchors = &tournament.anchors;
            let is_pinned = anchors.len() > 1 && anchors.iter().any(|anchor| anchor.0 == player);
            let degree = cells.iter().filter(|cell| cell.0 == player || cell.1 == player).count();
            if is_pinned { 0.0 } else { moved / degree as f64 }
        };
        let prior = |&(white, black)| (white, black, share(white).max(share(black)));
        let cell_priors = cells.iter().map(prior).collect();
        let mut reference = Self { tournament, cell_priors, peak: DVector::zeros(players + 1) };
        reference.peak = reference.maximise(&reference.peak, &reference.peak);
        reference
    }

    /// The most likely value in Elo of one parameter less the mean of `others`.
    pub(crate) fn value(&self, parameter: usize, others: &[usize]) -> f64 {
        ELO_PER_LOGIT * self.contrast(parameter, others).dot(&self.peak)
    }

    /// Its upper bound if `sign` is 1, and its lower bound if `sign` is −1.
    pub(crate) fn bound(&self, parameter: usize, others: &[usize], sign: f64) -> f64 {
        let contrast = self.contrast(parameter, others) * sign;
        let at_peak = self.expand(&self.peak);
        let influence = at_peak.information.cholesky().unwrap().solve(&contrast);
        let limit = self.limit(&contrast, &influence);

        // Each tilt along the contrast gives one point of its profile. Newton's method finds the
        // tilt at which the deviance is the limit, and bisection keeps it within bounds.
        let mut bracket = 0.0..f64::INFINITY;
        let mut tilt = (limit / contrast.dot(&influence)).sqrt();
        let mut theta = self.peak.clone();
        for _ in 0..100 {
            theta = self.maximise(&theta, &(&contrast * tilt));
            let here = self.expand(&theta);
            let excess = 2.0 * (at_peak.value - here.value) - limit;
            if excess.abs() < 1e-8 * limit {
                return sign * ELO_PER_LOGIT * contrast.dot(&theta);
            }
            if excess > 0.0 {
                bracket.end = tilt;
            } else {
                bracket.start = tilt;
            }
            let variance = contrast.dot(&here.information.cholesky().unwrap().solve(&contrast));
            tilt -= excess / (2.0 * tilt * variance);
            if !bracket.contains(&tilt) {
                tilt = bracket.start.midpoint(bracket.end);
            }
        }
        panic!("the reference found no bound");
    }

    fn contrast(&self, parameter: usize, others: &[usize]) -> DVector<f64> {
        let mut contrast = DVector::zeros(self.peak.len());
        contrast[parameter] = 1.0;
        for &other in others {
            contrast[other] -= 1.0 / others.len() as f64;
        }
        contrast
    }

    fn limit(&self, contrast: &DVector<f64>, influence: &DVector<f64>) -> f64 {
        let mut sandwich = 0.0;
        let mut powers = [0.0_f64; 2];
        for round in self.tournament.rounds() {
            let mut gradient = DVector::<f64>::zeros(contrast.len());
            for game in round {
                let expected = 1.0 / (1.0 + (-logit(&self.peak, game.white, game.black)).exp());
                let surplus = f64::from(game.half_points) / 2.0 - expected;
                gradient[game.white] += surplus;
                gradient[game.black] -= surplus;
                gradient[contrast.len() - 1] += surplus;
            }
            sandwich += gradient.dot(influence).powi(2);
            let square = gradient.rows(0, contrast.len() - 1).norm_squared();
            powers[0] += square;
            powers[1] += square * square;
        }
        let variance = contrast.dot(influence);
        let rounds = self.tournament.rounds().count() as f64;
        let freedom = rounds - if self.tournament.round_length > 1 { 1.0 } else { 2.0 };
        let dispersion = sandwich / variance * rounds / freedom;
        let mut information = (contrast.lp_norm(1) / 2.0).powi(2) / variance;
        let mut locked_pairs = if self.tournament.round_length > 1 { 1.0 } else { 0.5 };
        if contrast[contrast.len() - 1] != 0.0 {
            let games = self.tournament.games.len() as f64;
            let sizes = self.tournament.rounds().map(|round| (round.len() as f64).powi(2));
            let size = sizes.sum::<f64>() / games;
            locked_pairs += (size / 2.0 - 1.0).max(0.0) * (1.0 - games / size / 100.0).max(0.0);
            information = 1.0 / variance;
        }
        let evidence = freedom.min(information / locked_pairs);
        let imagined = 1.0 + 1.2 / (1.0 + (evidence * dispersion / locked_pairs / 9.0).powi(2));
        let carriers = powers[0].powi(2) / powers[1];
        let sum = (evidence + (2.0 * evidence / carriers).max(1.0)) * dispersion
            + 2.0 * imagined * locked_pairs;
        3.841_458_820_694_124 * sum / (evidence + 1.0)
    }

    fn maximise(&self, start: &DVector<f64>, tilt: &DVector<f64>) -> DVector<f64> {
        let mut theta = start.clone();
        for _ in 0..500 {
            let here = self.expand(&theta);
            let mut step = here.information.cholesky().unwrap().solve(&(here.gradient + tilt));
            while step.amax() > 0.1
                && self.expand(&(&theta + &step)).value + tilt.dot(&step) < here.value
            {
                step /= 2.0;
            }
            theta += &step;
            if step.amax() < 1e-6 {
                return theta;
            }
        }
        panic!("the reference found no maximum");
    }

    fn expand(&self, theta: &DVector<f64>) -> Expansion {
        let advantage = theta.len() - 1;
        let mut precision = DVector::from_element(theta.len(), weak_precision(advantage));
        precision[advantage] = (ELO_PER_LOGIT / 400.0).powi(2);
        let mut offset = theta.clone();
        let anchors = &self.tournament.anchors;
        if anchors.len() > 1 {
            let mean = anchors.iter().map(|&(_, elo)| elo).sum::<f64>() / anchors.len() as f64;
            for &(player, elo) in anchors {
                precision[player] = (ELO_PER_LOGIT / 0.01).powi(2);
                offset[player] -= (elo - mean) / ELO_PER_LOGIT;
            }
        }
        let mut gradient = -offset.component_mul(&precision);
        let mut value = gradient.dot(&offset) / 2.0;
        let mut information = DMatrix::from_diagonal(&precision);
        let mut add = |white, black, slope: f64, curvature: f64| {
            let terms = [(white, 1.0), (black, -1.0), (advantage, 1.0)];
            for (row, row_sign) in terms {
                gradient[row] += row_sign * slope;
                for (column, column_sign) in terms {
                    information[(row, column)] += row_sign * column_sign * curvature;
                }
            }
        };
        for &(white, black, precision) in &self.cell_priors {
            let logit = logit(theta, white, black);
            value -= precision * logit * logit / 2.0;
            add(white, black, -precision * logit, precision);
        }
        for game in &self.tournament.games {
            let logit = logit(theta, game.white, game.black);
            let points = f64::from(game.half_points) / 2.0;
            let expected = 1.0 / (1.0 + (-logit).exp());
            value += points * logit - logit.max(0.0) - (-logit.abs()).exp().ln_1p();
            add(game.white, game.black, points - expected, expected * (1.0 - expected));
        }
        Expansion { value, gradient, information }
    }
}

fn weak_precision(players: usize) -> f64 {
    (ELO_PER_LOGIT / (800.0 * players.max(5) as f64)).powi(2)
}

fn logit(theta: &DVector<f64>, white: usize, black: usize) -> f64 {
    theta[white] - theta[black] + theta[theta.len() - 1]
}
