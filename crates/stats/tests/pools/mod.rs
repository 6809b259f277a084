//! Ratings of simulated pools, against a slow exact reference and against the truth.

mod large;
mod reference;
mod simulation;

use kriegbench_stats::{Estimate, Meeting};
use reference::Reference;
use simulation::{Schedule, Tournament};

/// The tolerance that results/statistics.md states, as a share of a bound's distance from the estimate.
const TOLERANCE: f64 = 0.005;
/// Small pools are solved to more digits.
const SMALL_POOL_TOLERANCE: f64 = 2e-5;
const SWEEP_TOLERANCE: f64 = 1e-3;

/// Compares White's advantage, and about `samples` players' ratings and gaps, with the reference.
/// Player 0 is an anchor. Returns how many of the intervals were one-sided.
fn compare(tournament: &Tournament, samples: usize, tolerance: f64) -> usize {
    let players = tournament.elos.len();
    let ratings = tournament.rate();
    let reference = Reference::new(tournament);
    let mut compared = 0;
    let mut one_sided = 0;
    let mut check = |estimate: Estimate, parameter: usize, others: &[usize], zero: f64| {
        let value = reference.value(parameter, others);
        if let (Some(ours), Some(_)) = (estimate.value, estimate.margin()) {
            assert!((ours - zero - value).abs() < 1e-4, "{estimate:?}, not {value}");
        }
        for (bound, sign) in [(estimate.low, -1.0), (estimate.high, 1.0)] {
            let Some(bound) = bound else { continue };
            let exact = reference.bound(parameter, others, sign);
            let error = (bound - zero - exact) / (exact - value);
            assert!(error.abs() < tolerance, "{parameter} of {players}: {bound}, not {exact}");
            compared += 1;
        }
        one_sided += usize::from(estimate.low.is_some() != estimate.high.is_some());
    };

    check(ratings.white_advantage, players, &[], 0.0);
    let anchors: Vec<usize> = tournament.anchors.iter().map(|&(player, _)| player).collect();
    let zero = tournament.anchors.iter().map(|&(_, elo)| elo).sum::<f64>() / anchors.len() as f64;
    for (place, rating) in ratings.ranking.iter().enumerate().step_by(players / samples) {
        if rating.group == 0 {
            check(rating.elo, rating.engine, &anchors, zero);
        }
        if let Some(next) = ratings.ranking.get(place + 1) {
            check(rating.gap, rating.engine, &[next.engine], 0.0);
        }
    }
    assert!(compared > samples, "only {compared} bounds exist");
    one_sided
}

/// Compares pools of every schedule, with so many games for each player.
fn compare_schedules(players: usize, games_each: usize, samples: usize, tolerance: f64) -> usize {
    let schedules = [
        Schedule::Random,
        Schedule::Neighbours(3),
        Schedule::Hub,
        Schedule::Groups(10),
        Schedule::Skewed,
    ];
    let mut one_sided = 0;
    for (index, schedule) in schedules.into_iter().enumerate() {
        let mut tournament = Tournament::simulate(schedule, players, games_each * players, 900.0);
        tournament.round_length = 1 + index % 3;
        tournament.anchors = vec![(0, 0.0)];
        one_sided += compare(&tournament, samples, tolerance);
    }
    one_sided
}

#[test]
fn small_pools_have_the_exact_profile() {
    assert!(compare_schedules(5, 3, 5, SWEEP_TOLERANCE) > 0);
    compare_schedules(5, 200, 5, SMALL_POOL_TOLERANCE);
    assert!(compare_schedules(41, 4, 10, SWEEP_TOLERANCE) > 0);
    compare_schedules(41, 30, 5, SWEEP_TOLERANCE);
}

#[test]
fn larger_pools_are_within_the_tolerance() {
    assert!(compare_schedules(150, 4, 2, TOLERANCE) > 0);
    assert!(compare_schedules(210, 6, 2, TOLERANCE) > 0);
}

#[test]
#[ignore = "takes minutes"]
fn many_bounds_of_larger_pools_are_within_the_tolerance() {
    for games_each in [2, 5, 40] {
        compare_schedules(250, games_each, 25, TOLERANCE);
    }
}

/// The likelihood then all but vanishes in most directions, which magnifies any rounding error.
#[test]
fn a_pool_in_which_white_always_wins_has_the_right_bounds() {
    for (players, games) in [(7, 95), (8, 32), (10, 49), (12, 55), (12, 726), (110, 600)] {
        let mut tournament = Tournament::simulate(Schedule::Random, players, games, 0.0);
        for game in &mut tournament.games {
            game.half_points = 2;
        }
        tournament.anchors = vec![(0, 0.0)];
        compare(&tournament, 7, SWEEP_TOLERANCE);
    }
}

#[test]
fn several_anchors_hold_their_differences() {
    let mut tournament = Tournament::simulate(Schedule::Random, 12, 100, 600.0);
    tournament.anchors = vec![(0, 2000.0), (7, 2400.0)];
    compare(&tournament, 12, SMALL_POOL_TOLERANCE);
}

#[test]
fn a_sweep_has_the_same_bound_whatever_the_size_of_the_pool() {
    let bounds = [39, 40, 41, 42, 199, 200, 201, 400].map(|players| {
        // The last player beats twelve of the others, who draw with the anchor.
        let mut tournament = Tournament::simulate(Schedule::Hub, players, 0, 0.0);
        for player in 1..players - 1 {
            for _ in 0..10 {
                tournament.games.push(Meeting { white: 0, black: player, half_points: 1 });
                tournament.games.push(Meeting { white: player, black: 0, half_points: 1 });
            }
        }
        for loser in 1..=6 {
            tournament.games.push(Meeting { white: players - 1, black: loser, half_points: 2 });
            tournament.games.push(Meeting { white: loser + 6, black: players - 1, half_points: 0 });
        }
        tournament.anchors = vec![(0, 0.0)];
        let winner = tournament.rate().ranking[0];
        assert_eq!((winner.engine, winner.elo.high), (players - 1, None));
        winner.elo.low.unwrap()
    });
    for bound in bounds {
        assert!(bound > 150.0 && (bound - bounds[0]).abs() < 3.0, "{bounds:?}");
    }
}

#[test]
fn a_pool_without_games_has_no_ratings() {
    for players in [0, 1, 3] {
        let ratings = Tournament::simulate(Schedule::Random, players, 0, 0.0).rate();
        assert!(ratings.ranking.is_empty());
        assert_eq!(ratings.white_advantage, Estimate::default());
    }
}

/// Few games leave many sweeps, which only the weak priors keep finite.
#[test]
#[ignore = "takes ten seconds"]
fn simulation_of_sparse_pools_gives_ordered_bounds() {
    for schedule in [Schedule::Neighbours(1), Schedule::Neighbours(3), Schedule::Random] {
        for (games, spread) in [(600, 1000.0), (2400, 1000.0), (2400, 60_000.0)] {
            for rating in Tournament::simulate(schedule, 600, games, spread).rate().ranking {
                for Estimate { value, low, high } in [rating.elo, rating.gap] {
                    let parts: Vec<f64> = [low, value, high].into_iter().flatten().collect();
                    let is_sound = parts.is_sorted() && parts.iter().all(|part| part.abs() < 1e6);
                    assert!(is_sound, "{rating:?}");
                }
            }
        }
    }
}
