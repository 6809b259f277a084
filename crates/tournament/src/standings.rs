//! From a journal's rounds to the tables, in two passes that keep no games.

use std::collections::BTreeMap;

use kriegbench_board::{Color, Ending};
use kriegbench_stats::{Estimate, Fit, Meeting, Pool, Scores, misfit_p_value};

use crate::annotations::Mean;
use crate::journal::{Entry, Round};
use crate::{
    Caveat, Conditions, Config, Error, Pairing, Results, Run, Standing, Tables, Tally,
    VariantTables,
};

/// An anchor that scores less than this against every opponent, or leaves them less, is saturated.
const SATURATED_SHARE: f64 = 0.05;

/// Pairings this unlikely under one scale of ratings get a caveat.
const MISFIT_P_VALUE: f64 = 0.001;

pub(crate) fn tables(run: &Run) -> Result<Tables, Error> {
    let config = run.config();
    let engines = config.engines.len();
    let mut counts: Vec<Counts> = config.variants.iter().map(|_| Counts::new(engines)).collect();
    let mut pools: Vec<Pool> = config.variants.iter().map(|_| Pool::new(engines)).collect();
    for_each_round(run, |variant, pairs, meetings| {
        counts[variant].add_round(pairs);
        pools[variant].add_round(meetings);
    })?;
    let mut fits: Vec<Fit> = pools.into_iter().map(Pool::fit).collect();
    for_each_round(run, |variant, _, meetings| fits[variant].add_round(meetings))?;

    let variants: Vec<VariantTables> = (0..fits.len())
        .map(|index| counts[index].tables(config, &config.conditions[index], &fits[index]))
        .collect();
    Ok(Tables {
        name: config.name.clone(),
        seed: config.seed,
        games: variants.iter().map(|tables| tables.games).sum(),
        scheduled_games: config.games(),
        is_one_game: run.manifest.is_one_game,
        variants,
    })
}

/// Visits the whole pairs of each round and variant, and the same games as meetings.
fn for_each_round(
    run: &Run,
    mut visit: impl FnMut(usize, &[&[Entry]], &[Meeting]),
) -> Result<(), Error> {
    let meeting = |entry: &Entry| {
        let [white, black] = entry.slot.engines();
        Meeting { white, black, half_points: entry.outcome.half_points(Color::White) }
    };
    for round in run.rounds() {
        let Round { entries, .. } = round?;
        for games in entries.chunk_by(|a, b| a.slot.variant == b.slot.variant) {
            let pairs = games.chunk_by(|a, b| a.slot.pairing == b.slot.pairing);
            let pairs: Vec<&[Entry]> = pairs.filter(|pair| pair.len() == 2).collect();
            let meetings: Vec<Meeting> = pairs.iter().copied().flatten().map(meeting).collect();
            visit(games[0].slot.variant, &pairs, &meetings);
        }
    }
    Ok(())
}

#[derive(Clone, Default)]
struct EngineCounts {
    results: Results,
    tally: Tally,
    faults: u64,
    /// How many rounds gave it each Brier score, in ten-thousandths, which bounds the memory.
    brier: BTreeMap<u32, u64>,
    /// How many rounds it ended with so many half points from so many games.
    rounds: BTreeMap<(u32, u32), u64>,
}

#[derive(Default)]
struct PairingCounts {
    results: Results,
    pentanomial: [u64; 5],
}

/// The counts of one variant.
struct Counts {
    engines: Vec<EngineCounts>,
    pairings: BTreeMap<(usize, usize), PairingCounts>,
    endings: BTreeMap<Ending, u64>,
}

impl Counts {
    fn new(engines: usize) -> Self {
        Self {
            engines: vec![EngineCounts::default(); engines],
            pairings: BTreeMap::new(),
            endings: BTreeMap::new(),
        }
    }

    fn add_round(&mut self, pairs: &[&[Entry]]) {
        let mut round = vec![(0, 0); self.engines.len()];
        let mut briers = vec![Mean::default(); self.engines.len()];
        for &pair in pairs {
            let pairing = self.pairings.entry(pair[0].slot.pairing).or_default();
            let mut of_first = 0;
            for game in pair {
                *self.endings.entry(game.outcome.ending).or_default() += 1;
                for (engine, side) in game.slot.engines().into_iter().zip(Color::ALL) {
                    let half_points = game.outcome.half_points(side);
                    self.engines[engine].results.count(half_points);
                    self.engines[engine].faults +=
                        u64::from(game.outcome.ending.is_forfeit() && half_points == 0);
                    self.engines[engine].tally.add(game.tallies[side as usize]);
                    if let Some(score) = game.brier[side as usize].value() {
                        briers[engine].count(score);
                    }
                    round[engine] = (round[engine].0 + u32::from(half_points), round[engine].1 + 1);
                    if engine == game.slot.pairing.0 {
                        pairing.results.count(half_points);
                        of_first += usize::from(half_points);
                    }
                }
            }
            pairing.pentanomial[of_first] += 1;
        }
        for (counts, brier) in self.engines.iter_mut().zip(briers) {
            if let Some(score) = brier.value() {
                *counts.brier.entry((score * 1e4).round() as u32).or_default() += 1;
            }
        }
        for (counts, result) in self.engines.iter_mut().zip(round).filter(|entry| entry.1.1 > 0) {
            *counts.rounds.entry(result).or_default() += 1;
        }
    }

    fn tables(&self, config: &Config, conditions: &Conditions, fit: &Fit) -> VariantTables {
        let variant = conditions.variant;
        let name = |engine: usize| config.engines[engine].name.clone();
        let anchor = config.anchor.filter(|&anchor| config.engines[anchor].plays(variant));
        let ratings = fit.ratings(anchor);

        let standings = ratings.ranking.iter().map(|rating| {
            let counts = &self.engines[rating.engine];
            let Tally { moves, illegal, .. } = counts.tally;
            Standing {
                engine: name(rating.engine),
                spec: config.engines[rating.engine].spec(),
                faults: counts.faults,
                group: rating.group,
                results: counts.results,
                score: counts.score(),
                elo: rating.elo,
                gap: rating.gap,
                brier: Scores::new(
                    counts.brier.iter().map(|(&score, &rounds)| (f64::from(score) / 1e4, rounds)),
                )
                .sample_mean(),
                illegal_per_move: (!variant.is_open() && moves > 0)
                    .then(|| illegal as f64 / moves as f64),
            }
        });
        let pairings = self.pairings.iter().map(|(&(first, second), counts)| {
            let scores = Scores::from_counts(&counts.pentanomial);
            let PairingCounts { results, pentanomial } = *counts;
            Pairing {
                first: name(first),
                second: name(second),
                results,
                pentanomial,
                elo: scores.elo(),
                los: scores.los(),
            }
        });
        let mut endings: Vec<(Ending, u64)> =
            self.endings.iter().map(|(&ending, &games)| (ending, games)).collect();
        endings.sort_by_key(|&(_, games)| std::cmp::Reverse(games));

        let saturated =
            anchor.filter(|&anchor| ratings.ranking.len() > 2 && self.is_saturated(anchor));
        let caveats = [
            saturated.map(|anchor| Caveat::SaturatedAnchor(variant, name(anchor))),
            self.is_misfit(fit, ratings.ranking.len() - ratings.groups)
                .then_some(Caveat::Misfit(variant)),
            (ratings.groups > 1).then_some(Caveat::Unconnected(variant, ratings.groups)),
        ];
        VariantTables {
            variant,
            referee: (!variant.is_open()).then_some(conditions.referee.name),
            anchor: anchor.map(name),
            games: self.endings.values().sum(),
            attempts: self.engines.iter().map(|counts| counts.tally.attempts).sum(),
            endings,
            white_advantage: ratings.white_advantage,
            standings: standings.collect(),
            pairings: pairings.collect(),
            caveats: caveats.into_iter().flatten().collect(),
        }
    }

    fn is_saturated(&self, anchor: usize) -> bool {
        let mut its_own = self
            .pairings
            .iter()
            .filter(|(pairing, _)| pairing.0 == anchor || pairing.1 == anchor)
            .peekable();
        its_own.peek().is_some()
            && its_own
                .all(|(_, counts)| (counts.results.share() - 0.5).abs() > 0.5 - SATURATED_SHARE)
    }

    fn is_misfit(&self, fit: &Fit, free_ratings: usize) -> bool {
        let predictions: Vec<(Scores, f64)> = self
            .pairings
            .iter()
            .map(|(&(first, second), counts)| {
                (Scores::from_counts(&counts.pentanomial), fit.expected_score(first, second))
            })
            .collect();
        misfit_p_value(&predictions, free_ratings).is_some_and(|p_value| p_value < MISFIT_P_VALUE)
    }
}

impl EngineCounts {
    /// The share of all points, with the interval of the mean score of a round. Rounds of unequal
    /// size, as in an unfinished run, set the two apart, so the interval is stretched to hold both.
    fn score(&self) -> Estimate {
        let share = self.results.share();
        let rounds = self.rounds.iter().map(|(&(half_points, games), &count)| {
            (f64::from(half_points) / f64::from(2 * games), count)
        });
        let Estimate { low, high, .. } = Scores::new(rounds).score();
        Estimate {
            value: Some(share),
            low: low.map(|low| low.min(share)),
            high: high.map(|high| high.max(share)),
        }
    }
}
