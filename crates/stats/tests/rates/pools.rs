//! How often each figure and warning of a round robin is wrong.

use std::collections::BTreeMap;

use kriegbench_stats::{Estimate, Ratings, Scores, has_clear_leader, is_saturated};

use crate::claims::{MOST_MISSES, is_within, misses};
use crate::games::{Luck, Pairing, Played, Simulator, WHITE_ADVANTAGE, round_robin};

const ENGINES: [usize; 5] = [2, 3, 10, 30, 100];
const PAIRS: [usize; 7] = [1, 2, 3, 4, 5, 10, 30];
/// The true ratings are spread evenly over so many Elo.
const SPREADS: [f64; 3] = [0.0, 100.0, 800.0];

/// A way to be wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Error {
    /// A warning, though one scale fits.
    Misfit,
    /// A warning, though all opponents are within 100 Elo.
    Saturated,
    /// An engine is called the strongest, though none is or another is.
    Leader,
    /// Between equals, LOS is above 97.5% or below 2.5%.
    Los,
    // The intervals that miss the truth.
    PairingElo,
    Score,
    Elo,
    Gap,
    WhiteAdvantage,
}

impl Error {
    /// The most that results/statistics.md allows.
    fn stated_rate(self) -> f64 {
        if matches!(self, Self::Misfit | Self::Saturated) { 0.001 } else { MOST_MISSES }
    }
}

#[derive(Clone, Copy, Default)]
struct Tally {
    runs: f64,
    /// The sum of each run's share of wrong figures.
    errors: f64,
}

#[derive(Clone, Copy, Debug)]
struct Setting {
    engines: usize,
    pairs: usize,
    luck: Luck,
    spread: f64,
}

fn share(errors: impl Iterator<Item = bool>) -> f64 {
    let errors: Vec<f64> = errors.map(f64::from).collect();
    errors.iter().sum::<f64>() / errors.len() as f64
}

impl Setting {
    fn lead(&self, first: usize, second: usize) -> f64 {
        self.spread * (first as f64 - second as f64) / (self.engines - 1) as f64
    }

    /// Plays so many runs. Intervals cost more than warnings, so only the first `rated` get them.
    fn measure(&self, seed: u64, runs: usize, rated: usize) -> BTreeMap<Error, Tally> {
        let pairings = round_robin(self.engines, |first, second| self.lead(first, second));
        let mut simulator = Simulator::new(seed, self.luck);
        let mut tallies = BTreeMap::<Error, Tally>::new();
        for run in 0..runs {
            let played = simulator.play(self.engines, &pairings, self.pairs);
            let fit = played.fit();
            let mut errors = Vec::new();
            if self.engines > 2 {
                errors.push((Error::Misfit, f64::from(played.is_misfit(&fit))));
            }
            if self.engines > 2 && self.spread <= 100.0 {
                let own = played.pairings[..self.engines - 1].iter().map(Pairing::scores);
                let is_warned = is_saturated(&own.collect::<Vec<Scores>>());
                errors.push((Error::Saturated, f64::from(is_warned)));
            }
            if run < rated {
                errors.extend(self.errors_of_scores(&played));
                errors.extend(self.errors_of_ratings(&fit.ratings()));
            }
            for (error, share) in errors {
                let tally = tallies.entry(error).or_default();
                tally.runs += 1.0;
                tally.errors += share;
            }
        }
        tallies
    }

    /// Those of the anchor, which meets every other engine.
    fn errors_of_scores(&self, played: &Played) -> Vec<(Error, f64)> {
        let own = &played.pairings[..self.engines - 1];
        let true_score = own.iter().map(Pairing::true_score).sum::<f64>() / own.len() as f64;
        let is_missed = |pairing: &Pairing| misses(pairing.scores().score(), pairing.true_score());
        let mut errors = vec![
            (Error::Score, f64::from(misses(played.anchor_rounds().score(), true_score))),
            (Error::PairingElo, share(own.iter().map(is_missed))),
        ];
        if self.spread == 0.0 {
            let figures = own.iter().map(|pairing| pairing.scores().los().unwrap());
            errors.push((Error::Los, share(figures.map(|los| !(0.025..=0.975).contains(&los)))));
        }
        errors
    }

    fn errors_of_ratings(&self, ratings: &Ratings) -> Vec<(Error, f64)> {
        let ranking = &ratings.ranking;
        let rated = ranking.iter().filter(|rating| rating.engine != 0);
        let elo_misses = rated.map(|rating| misses(rating.elo, self.lead(rating.engine, 0)));
        let neighbours = ranking.iter().zip(&ranking[1..]);
        let gap_misses =
            neighbours.map(|(one, next)| misses(one.gap, self.lead(one.engine, next.engine)));
        let elos: Vec<Estimate> = ranking.iter().map(|rating| rating.elo).collect();
        let is_strongest = self.spread > 0.0 && ranking[0].engine == self.engines - 1;
        vec![
            (Error::Elo, share(elo_misses)),
            (Error::Gap, share(gap_misses)),
            (Error::WhiteAdvantage, f64::from(misses(ratings.white_advantage, WHITE_ADVANTAGE))),
            (Error::Leader, f64::from(has_clear_leader(&elos, ranking[0].gap) && !is_strongest)),
        ]
    }
}

fn settings() -> Vec<Setting> {
    let mut settings = Vec::new();
    for engines in ENGINES {
        for pairs in PAIRS {
            for luck in Luck::ALL {
                settings.extend(SPREADS.map(|spread| Setting { engines, pairs, luck, spread }));
            }
        }
    }
    settings
}

/// Holds each setting to the stated rates, and then all sizes and spreads together, which is the
/// sharper check. A pool of two gets `effort` runs with intervals, and larger ones get fewer.
fn check(settings: impl Iterator<Item = Setting>, effort: usize) {
    let mut totals = BTreeMap::<(Error, Luck), BTreeMap<usize, Tally>>::new();
    let mut failures = Vec::new();
    for (seed, setting) in (0..).zip(settings) {
        let Setting { engines, pairs, luck, .. } = setting;
        let rated = (2 * effort / engines).min(30 * effort / engines.pow(2)).max(1);
        let runs = if engines == 2 { rated } else { 5 * rated };
        for (error, tally) in setting.measure(seed, runs, rated) {
            if !is_within(tally.errors, tally.runs, error.stated_rate()) {
                let Tally { errors, runs } = tally;
                failures.push(format!("{error:?}: {errors:.1} in {runs} runs of {setting:?}"));
            }
            let total = totals.entry((error, luck)).or_default().entry(pairs).or_default();
            total.runs += tally.runs;
            total.errors += tally.errors;
        }
    }
    println!("Percent wrong with {PAIRS:?} pairs");
    for ((error, luck), by_pairs) in totals {
        print!("{:28}", format!("{error:?}, {luck:?}"));
        for (pairs, Tally { errors, runs }) in by_pairs {
            print!("{:7.2}", 100.0 * errors / runs);
            if !is_within(errors, runs, error.stated_rate()) {
                failures.push(format!("{error:?}: {errors:.1} in {runs}, {luck:?}, {pairs} pairs"));
            }
        }
        println!();
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

#[test]
fn pools_keep_the_stated_rates() {
    // The step shares no factor with the numbers of kinds of luck and of spreads.
    check(settings().into_iter().step_by(13), 150);
}

#[test]
#[ignore = "takes minutes"]
fn full_simulation_of_pools() {
    check(settings().into_iter(), 500);
}
