//! Pools of the largest size. Run one under `time` to see what it costs.

use kriegbench_stats::{MAX_PLAYERS, Meeting};

use crate::simulation::{Schedule, Tournament};

/// Checks that the intervals cover the true leads over each group's mean.
fn check_coverage(schedule: Schedule, games: usize, spread: f64) {
    let tournament = Tournament::simulate(schedule, MAX_PLAYERS, games, spread);
    let ratings = tournament.rate();
    let mut covered = 0;
    let mut intervals = 0;
    for group in ratings.ranking.chunk_by(|a, b| a.group == b.group) {
        let rated: Vec<_> = group.iter().filter(|rating| rating.elo.value.is_some()).collect();
        let sum: f64 = rated.iter().map(|rating| tournament.elos[rating.engine]).sum();
        for rating in &rated {
            let truth = tournament.elos[rating.engine] - sum / rated.len() as f64;
            covered += u32::from(rating.elo.low < Some(truth) && Some(truth) < rating.elo.high);
            intervals += 1;
        }
    }
    let coverage = f64::from(covered) / f64::from(intervals);
    println!("{covered} of {intervals} intervals cover the truth");
    assert!(coverage > 0.9, "{coverage}");
}

#[test]
#[ignore = "large"]
fn random_pairings() {
    check_coverage(Schedule::Random, 1_000_000, 2000.0);
}

#[test]
#[ignore = "large"]
fn near_neighbours() {
    // Along so long a chain the priors add up and shrink the whole scale, so only gaps are covered.
    let tournament = Tournament::simulate(Schedule::Neighbours(50), MAX_PLAYERS, 1_000_000, 2000.0);
    let ranking = tournament.rate().ranking;
    let mut covered = 0;
    for (rating, next) in ranking.iter().zip(&ranking[1..]) {
        let truth = tournament.elos[rating.engine] - tournament.elos[next.engine];
        covered += usize::from(rating.gap.low < Some(truth) && Some(truth) < rating.gap.high);
    }
    println!("{covered} of {} intervals cover the true gap", ranking.len() - 1);
    assert!(covered > MAX_PLAYERS * 9 / 10, "{covered}");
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
    // One round leaves the dispersion at 2, and an engine's lead over the mean has a variance of
    // (1 − 1/n) / (n/2) in log-odds.
    let variance = (1.0 - 1.0 / 1000.0) / 500.0_f64;
    let margin = 400.0 / 10f64.ln() * (2.0 * 3.841_459 * variance).sqrt();
    let ranking = tournament.rate().ranking;
    assert_eq!(ranking.len(), players);
    for rating in ranking {
        assert!((rating.elo.margin().unwrap() / margin - 1.0).abs() < 0.005, "{rating:?}");
    }
}
