//! Pools of the largest size. Run one under `time` to see what it costs.

use kriegbench_stats::{MAX_PLAYERS, Meeting};

use super::simulation::{Schedule, Tournament};
use crate::claims::{MOST_MISSES, covers};

/// Checks that the intervals cover the true leads over each group's mean.
fn check_coverage(schedule: Schedule, games: usize, spread: f64) {
    let coverage = coverage(&Tournament::simulate(schedule, MAX_PLAYERS, games, spread));
    println!("{coverage:.3} of the intervals cover the truth");
    assert!(coverage >= 1.0 - MOST_MISSES, "{coverage}");
}

fn coverage(tournament: &Tournament) -> f64 {
    let ratings = tournament.rate();
    let mut covered = 0;
    let mut intervals = 0;
    for group in ratings.ranking.chunk_by(|a, b| a.group == b.group) {
        let rated: Vec<_> = group.iter().filter(|rating| rating.elo.value.is_some()).collect();
        let sum: f64 = rated.iter().map(|rating| tournament.elos[rating.engine]).sum();
        for rating in &rated {
            let truth = tournament.elos[rating.engine] - sum / rated.len() as f64;
            covered += u32::from(covers(rating.elo, truth));
            intervals += 1;
        }
    }
    f64::from(covered) / f64::from(intervals)
}

#[test]
#[ignore = "large"]
fn random_pairings() {
    check_coverage(Schedule::Random, 1_000_000, 2000.0);
}

#[test]
#[ignore = "large"]
fn near_neighbours() {
    // The ratings share one error of scale, so a single pool says nothing of their rate. The gaps do not.
    let tournament = Tournament::simulate(Schedule::Neighbours(50), MAX_PLAYERS, 1_000_000, 2000.0);
    let ranking = tournament.rate().ranking;
    let mut covered = 0;
    for (rating, next) in ranking.iter().zip(&ranking[1..]) {
        let truth = tournament.elos[rating.engine] - tournament.elos[next.engine];
        covered += usize::from(covers(rating.gap, truth));
    }
    println!("{covered} of {} intervals cover the true gap", ranking.len() - 1);
    assert!(covered as f64 >= (1.0 - MOST_MISSES) * MAX_PLAYERS as f64, "{covered}");
}

#[test]
#[ignore = "takes a minute"]
fn simulation_of_many_pools_of_near_neighbours() {
    const POOLS: usize = 100;
    for games in [6000, 60_000] {
        // The number of games is the seed.
        let pool = |more| Tournament::simulate(Schedule::Neighbours(5), 300, games + more, 2000.0);
        let mean = (0..POOLS).map(|more| coverage(&pool(more))).sum::<f64>() / POOLS as f64;
        println!("{mean:.3} of the intervals cover the truth, with {games} games");
        assert!(mean >= 1.0 - MOST_MISSES, "{mean}");
    }
}

#[test]
#[ignore = "large"]
fn a_hub_with_leaves() {
    check_coverage(Schedule::Hub, 1_000_000, 1000.0);
}

#[test]
#[ignore = "large"]
fn many_groups() {
    check_coverage(Schedule::Groups(10), 1_000_000, 2000.0);
}

#[test]
#[ignore = "large"]
fn uneven_numbers_of_games() {
    check_coverage(Schedule::Skewed, 1_000_000, 2000.0);
}

#[test]
#[ignore = "large"]
fn six_games_each() {
    check_coverage(Schedule::Random, 15_000, 1000.0);
}

#[test]
#[ignore = "large"]
fn a_drawn_round_robin() {
    let players = 1000;
    let mut tournament = Tournament::simulate(Schedule::Random, players, 0, 0.0);
    for white in 0..players {
        for black in (0..players).filter(|&black| black != white) {
            tournament.games.push(Meeting { white, black, half_points: 1 });
        }
    }
    tournament.round_length = tournament.games.len();
    // One round leaves the dispersion at 4.4, and an engine's lead over the mean has a variance of
    // (1 − 1/n) / (n/2) in log-odds.
    let variance = (1.0 - 1.0 / 1000.0) / 500.0_f64;
    let margin = 400.0 / 10f64.ln() * (4.4 * 3.841_459 * variance).sqrt();
    let ranking = tournament.rate().ranking;
    assert_eq!(ranking.len(), players);
    for rating in ranking {
        assert!((rating.elo.margin().unwrap() / margin - 1.0).abs() < 0.005, "{rating:?}");
    }
}
