//! From a journal's rounds to the tables, in two passes that keep no games.

use std::collections::BTreeMap;

use kriegbench_board::{Color, Ending};
use kriegbench_notation::Gbr;
use kriegbench_stats::{Estimate, Fit, Meeting, Pool, Scores, misfit_p_value};

use crate::game::Mean;
use crate::journal::{Entry, Round};
use crate::{
    Caveat, Conditions, Entrant, Error, Pairing, Results, Run, Standing, Tables, Tally, TurnTimes,
    Variant, VariantTables,
};

/// An anchor that scores less than this against every opponent, or leaves them less, is saturated.
const SATURATED_SHARE: f64 = 0.05;

/// Pairings this unlikely under one scale of ratings get a caveat.
const MISFIT_P_VALUE: f64 = 0.001;

/// More kinds of drawn material than this are not told apart, which bounds the memory.
const MAX_MATERIALS: usize = 20_000;
const LISTED_MATERIALS: usize = 8;

/// Who is rated in one variant, and against what.
pub(crate) struct Field<'a> {
    pub(crate) variant: Variant,
    pub(crate) referee: Option<&'static str>,
    pub(crate) names: Vec<&'a str>,
    /// The engines of `names`. Games from elsewhere have none.
    pub(crate) entrants: &'a [Entrant],
    pub(crate) anchors: Vec<(usize, f64)>,
}

/// Is given the games of one field that shared their luck: pairs, and any games that have no twin.
pub(crate) type Visitor<'a> = dyn FnMut(usize, &[&[Entry]]) + 'a;

/// The tables of each field. `pass` goes through all the rounds, and is called twice.
pub(crate) fn tabulate(
    fields: &[Field<'_>],
    pass: impl Fn(&mut Visitor<'_>) -> Result<(), Error>,
) -> Result<Vec<VariantTables>, Error> {
    let meetings = |pairs: &[&[Entry]]| -> Vec<Meeting> {
        let meeting = |entry: &Entry| {
            let [white, black] = entry.slot.engines();
            Meeting { white, black, half_points: entry.outcome.half_points(Color::White) }
        };
        pairs.iter().copied().flatten().map(meeting).collect()
    };
    let mut counts: Vec<Counts> =
        fields.iter().map(|field| Counts::new(field.names.len())).collect();
    let mut pools: Vec<Pool> = fields.iter().map(|field| Pool::new(field.names.len())).collect();
    pass(&mut |field, pairs| {
        counts[field].add_round(pairs);
        pools[field].add_round(&meetings(pairs));
    })?;
    let mut fits: Vec<Fit> =
        pools.into_iter().zip(fields).map(|(pool, field)| pool.fit(&field.anchors)).collect();
    pass(&mut |field, pairs| fits[field].add_round(&meetings(pairs)))?;
    Ok((0..fields.len()).map(|index| counts[index].tables(&fields[index], &fits[index])).collect())
}

pub(crate) fn tables(run: &Run) -> Result<Tables, Error> {
    let (config, gate) = (run.config(), run.gate()?);
    let field = |conditions: &Conditions| Field {
        variant: conditions.variant,
        referee: (!conditions.variant.is_open()).then_some(conditions.referee.name),
        names: config.engines.iter().map(|entrant| entrant.name.as_str()).collect(),
        entrants: &config.engines,
        anchors: config
            .anchor
            .filter(|&anchor| config.engines[anchor].plays(conditions.variant))
            .map(|anchor| (anchor, 0.0))
            .into_iter()
            .collect(),
    };
    // Pairs past a gate's stopping point do not count.
    let rounds = gate.as_ref().map_or(u64::MAX, |gate| gate.pairs);
    let variants = tabulate(&config.conditions.iter().map(field).collect::<Vec<_>>(), |visit| {
        for round in
            run.rounds().take_while(|round| !matches!(round, Ok(round) if round.pair >= rounds))
        {
            let Round { entries, .. } = round?;
            for games in entries.chunk_by(|a, b| a.slot.variant == b.slot.variant) {
                let pairs = games.chunk_by(|a, b| a.slot.pairing == b.slot.pairing);
                visit(
                    games[0].slot.variant,
                    &pairs.filter(|pair| pair.len() == 2).collect::<Vec<_>>(),
                );
            }
        }
        Ok(())
    })?;
    Ok(Tables {
        name: config.name.clone(),
        seed: Some(config.seed),
        games: variants.iter().map(|tables| tables.games).sum(),
        scheduled_games: config.games(),
        is_one_game: run.manifest.is_one_game,
        variants,
        gate,
        calibration: run.calibration()?,
    })
}

#[derive(Clone, Default)]
struct EngineCounts {
    results: Results,
    tally: Tally,
    faults: u64,
    times: TurnTimes,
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

impl PairingCounts {
    fn is_all_pairs(&self) -> bool {
        2 * self.pentanomial.iter().sum::<u64>() == self.results.games()
    }

    /// With any game that has no twin, all count one by one.
    fn scores(&self) -> Scores {
        let Results { wins, draws, losses } = self.results;
        if self.is_all_pairs() {
            Scores::from_counts(&self.pentanomial)
        } else {
            Scores::from_counts(&[losses, draws, wins])
        }
    }
}

/// The counts of one variant.
struct Counts {
    engines: Vec<EngineCounts>,
    pairings: BTreeMap<(usize, usize), PairingCounts>,
    endings: BTreeMap<Ending, u64>,
    materials: BTreeMap<Gbr, u64>,
}

impl Counts {
    fn new(engines: usize) -> Self {
        Self {
            engines: vec![EngineCounts::default(); engines],
            pairings: BTreeMap::new(),
            endings: BTreeMap::new(),
            materials: BTreeMap::new(),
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
                if let Some(material) = game.measured.material
                    && (self.materials.len() < MAX_MATERIALS
                        || self.materials.contains_key(&material))
                {
                    *self.materials.entry(material).or_default() += 1;
                }
                for (engine, side) in game.slot.engines().into_iter().zip(Color::ALL) {
                    let half_points = game.outcome.half_points(side);
                    self.engines[engine].results.count(half_points);
                    self.engines[engine].faults +=
                        u64::from(game.outcome.ending.is_forfeit() && half_points == 0);
                    self.engines[engine].tally.add(game.tallies[side as usize]);
                    self.engines[engine].times.add(game.measured.times[side as usize]);
                    if let Some(score) = game.measured.brier[side as usize].value() {
                        briers[engine].count(score);
                    }
                    round[engine] = (round[engine].0 + u32::from(half_points), round[engine].1 + 1);
                    if engine == game.slot.pairing.0 {
                        pairing.results.count(half_points);
                        of_first += usize::from(half_points);
                    }
                }
            }
            pairing.pentanomial[of_first] += u64::from(pair.len() == 2);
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

    fn tables(&self, field: &Field<'_>, fit: &Fit) -> VariantTables {
        let (variant, ratings) = (field.variant, fit.ratings());
        let name = |engine: usize| field.names[engine].to_owned();
        let anchor = field.anchors.first().map(|anchor| anchor.0);

        let standings = ratings.ranking.iter().map(|rating| {
            let counts = &self.engines[rating.engine];
            let Tally { moves, illegal, .. } = counts.tally;
            Standing {
                engine: name(rating.engine),
                spec: field.entrants.get(rating.engine).map(Entrant::spec),
                grid_place: field
                    .entrants
                    .get(rating.engine)
                    .filter(|_| !variant.is_open())
                    .and_then(Entrant::grid_place),
                times: counts.times,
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
            let (scores, results, pentanomial) = (
                counts.scores(),
                counts.results,
                counts.is_all_pairs().then_some(counts.pentanomial),
            );
            Pairing {
                first: name(first),
                second: name(second),
                results,
                pentanomial,
                elo: scores.elo(),
                los: scores.los(),
            }
        });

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
            referee: field.referee,
            anchors: field.anchors.iter().map(|&(engine, elo)| (name(engine), elo)).collect(),
            games: self.endings.values().sum(),
            attempts: self.engines.iter().map(|counts| counts.tally.attempts).sum(),
            endings: commonest_first(&self.endings),
            drawn_material: commonest_first(&self.materials)
                .into_iter()
                .take(LISTED_MATERIALS)
                .collect(),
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
            .map(|(&(first, second), counts)| (counts.scores(), fit.expected_score(first, second)))
            .collect();
        misfit_p_value(&predictions, free_ratings).is_some_and(|p_value| p_value < MISFIT_P_VALUE)
    }
}

fn commonest_first<K: Copy>(games: &BTreeMap<K, u64>) -> Vec<(K, u64)> {
    let mut listed: Vec<(K, u64)> = games.iter().map(|(&key, &games)| (key, games)).collect();
    listed.sort_by_key(|&(_, games)| std::cmp::Reverse(games));
    listed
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
