//! From one variant's counts to its tables.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use kriegbench_game::{EngineConfig, Tally, Variant};
use kriegbench_stats::{
    Estimate, Fit, FitOptions, Meeting, MisfitTest, Rating, RatingPool, Ratings, Scores,
    is_saturated,
};

use super::tabulator::{BRIER_STEPS, EngineCounts, Tabulator};
use super::{PairCounts, Pairing, Results, Standing, VariantTables, Warning};
use crate::config::{Config, Slot, engine, spec};

const LISTED_MATERIALS: usize = 8;

/// Who is rated in one variant, and against what.
pub struct RatingField<'a> {
    pub variant: Variant,
    pub referee: Option<&'static str>,
    pub names: Vec<&'a str>,
    /// The engines of `names`. Games from elsewhere have none.
    pub engines: &'a [EngineConfig],
    /// Engines, each with the Elo that it is given.
    pub anchors: Vec<(usize, f64)>,
    pub options: FitOptions,
}

impl<'a> RatingField<'a> {
    pub(crate) fn of_run(config: &'a Config, variant: usize) -> Self {
        let conditions = &config.conditions[variant];
        let variant = conditions.variant;
        let anchor = config.anchor.filter(|&anchor| config.engines[anchor].plays(variant));
        Self {
            variant,
            referee: if variant.has_perfect_info() { None } else { Some(conditions.referee.name) },
            names: config.engines.iter().map(|engine| engine.name.as_str()).collect(),
            engines: &config.engines,
            anchors: anchor.map(|anchor| (anchor, 0.0)).into_iter().collect(),
            options: FitOptions::default(),
        }
    }

    fn name(&self, engine: usize) -> String {
        self.names[engine].to_owned()
    }
}

impl Tabulator {
    /// The tables. `rounds` gives the games that were added, for the two passes of the ratings.
    pub fn finish<I: Iterator<Item = Vec<Meeting>>>(
        mut self,
        field: &RatingField<'_>,
        rounds: impl Fn() -> I,
    ) -> VariantTables {
        self.end_round();
        let fit = fit(field, rounds);
        let ratings = fit.ratings();
        let warnings = self.warnings(field, &fit, &ratings);
        // The fit of a large pool is as large as the rows of its pairings, which are made next.
        drop(fit);
        let ranked: HashSet<u32> = ratings.ranking.iter().map(|each| each.engine as u32).collect();
        self.pairings.retain(|pairing, _| pairing.iter().all(|engine| ranked.contains(engine)));

        let standing = |rating: &Rating| self.engines[rating.engine].standing(field, rating);
        let mut drawn_material = commonest_first(&self.materials);
        drawn_material.truncate(LISTED_MATERIALS);
        VariantTables {
            variant: field.variant,
            referee: field.referee,
            anchors: field.anchors.iter().map(|&(engine, elo)| (field.name(engine), elo)).collect(),
            games: self.endings.values().sum(),
            attempts: self.engines.iter().map(|counts| counts.tally.attempts).sum(),
            endings: commonest_first(&self.endings),
            drawn_material,
            white_advantage: ratings.white_advantage,
            standings: ratings.ranking.iter().map(standing).collect(),
            pairings: pairing_rows(self.pairings, field),
            warnings,
        }
    }

    fn warnings(&self, field: &RatingField<'_>, fit: &Fit, ratings: &Ratings) -> Vec<Warning> {
        let mut warnings = Vec::new();
        if let Some(&(anchor, _)) = field.anchors.first()
            && ratings.ranking.len() > 2
            && is_saturated(&self.scores_of(anchor))
        {
            warnings.push(Warning::SaturatedAnchor(field.variant, field.name(anchor)));
        }
        // Each group has one rating that is given, and each further anchor is another.
        let given_ratings = ratings.groups + field.anchors.len().saturating_sub(1);
        let players =
            self.engines.iter().filter(|counts| counts.results != Results::default()).count();
        // A prior draws the ratings away from the scores on purpose.
        if field.options.prior.is_none()
            && self.is_misfit(fit, players.saturating_sub(given_ratings))
        {
            warnings.push(Warning::Misfit(field.variant));
        }
        if let unranked @ 1.. = players.saturating_sub(ratings.ranking.len()) {
            warnings.push(Warning::Other(format!(
                "players with fewer than {} games of {} are not listed: {unranked}. Their games count",
                field.options.min_games, field.variant
            )));
        }
        if ratings.groups > 1 {
            warnings.push(Warning::Unconnected(field.variant, ratings.groups));
        }
        warnings
    }

    /// Each pairing of `engine`, from its own side.
    fn scores_of(&self, engine: usize) -> Vec<Scores> {
        let mut scores = Vec::new();
        for (&[first, second], counts) in &self.pairings {
            if first as usize == engine {
                scores.push(counts.scores());
            } else if second as usize == engine {
                scores.push(counts.reversed().scores());
            }
        }
        scores
    }

    fn is_misfit(&self, fit: &Fit, free_ratings: usize) -> bool {
        let mut test = MisfitTest::new(self.pairings.len());
        for (&[first, second], counts) in &self.pairings {
            let expected = fit.expected_score_as_played(first as usize, second as usize);
            test.add(&counts.scores(), expected);
        }
        test.is_misfit(free_ratings)
    }
}

fn fit<I: Iterator<Item = Vec<Meeting>>>(field: &RatingField<'_>, rounds: impl Fn() -> I) -> Fit {
    let mut pool = RatingPool::new(field.names.len());
    for round in rounds() {
        pool.add_round(&round);
    }
    pool.options = field.options;
    let mut fit = pool.fit(&field.anchors);
    for round in rounds() {
        fit.add_round(&round);
    }
    fit
}

fn pairing_rows(pairings: BTreeMap<[u32; 2], PairCounts>, field: &RatingField<'_>) -> Vec<Pairing> {
    // An interval takes many iterations, and most pairings of a large pool have the same few counts.
    let mut figures: HashMap<PairCounts, (Estimate, Option<f64>)> = HashMap::new();
    let mut rows = Vec::with_capacity(pairings.len());
    for ([first, second], counts) in pairings {
        let (elo, los) = *figures.entry(counts).or_insert_with(|| {
            let scores = counts.scores();
            (scores.elo(), scores.los())
        });
        rows.push(Pairing {
            first: field.name(first as usize),
            second: field.name(second as usize),
            results: counts.results(),
            pentanomial: if counts.is_all_pairs() { Some(counts.pentanomial()) } else { None },
            elo,
            los,
        });
    }
    rows
}

fn commonest_first<K: Copy>(games: &BTreeMap<K, u64>) -> Vec<(K, u64)> {
    let mut listed: Vec<(K, u64)> = games.iter().map(|(&key, &games)| (key, games)).collect();
    listed.sort_by_key(|&(_, games)| Reverse(games));
    listed
}

fn varied_options(engine: &EngineConfig, field: &[EngineConfig]) -> Vec<(String, String)> {
    let Some(program) = engine.external().map(|external| &external.program) else {
        return Vec::new();
    };
    let others = field.iter().filter_map(|other| Some(&other.external()?.program));
    let siblings =
        others.filter(|other| other.command == program.command && other.args == program.args);
    let is_varied = |option: &&(String, String)| {
        let mut theirs = siblings.clone().flat_map(|sibling| &sibling.options);
        theirs.any(|(name, value)| *name == option.0 && *value != option.1)
    };
    program.options.iter().filter(is_varied).cloned().collect()
}

impl EngineCounts {
    fn standing(&self, field: &RatingField<'_>, rating: &Rating) -> Standing {
        let engine = field.engines.get(rating.engine);
        let mut standing = Standing {
            engine: field.name(rating.engine),
            spec: engine.map(spec::write_short),
            engine_revision: engine.and_then(engine::revision_of),
            grid_place: None,
            varied_options: engine.map_or(Vec::new(), |own| varied_options(own, field.engines)),
            times: self.times,
            group: rating.group,
            results: self.results,
            faults: self.faults,
            score: self.score(),
            elo: rating.elo,
            gap: rating.gap,
            illegal_per_move: None,
            brier: self.brier(),
        };
        if !field.variant.has_perfect_info() {
            standing.grid_place = engine.and_then(EngineConfig::grid_place);
            let Tally { moves, illegal, .. } = self.tally;
            if moves > 0 {
                standing.illegal_per_move = Some(illegal as f64 / moves as f64);
            }
        }
        standing
    }

    /// The share of all points, with the interval of the mean score of a round. Rounds of unequal
    /// size, as in an unfinished run, set the two apart, so the interval is stretched to hold both.
    fn score(&self) -> Estimate {
        let share = self.results.share();
        let rounds = self.rounds_by_score.iter().map(|(round, &count)| {
            (f64::from(round.half_points) / f64::from(2 * round.games), count)
        });
        let Estimate { low, high, .. } = Scores::new(rounds).score();
        Estimate {
            value: Some(share),
            low: low.map(|low| low.min(share)),
            high: high.map(|high| high.max(share)),
        }
    }

    fn brier(&self) -> Estimate {
        let rounds = self.rounds_by_brier.iter();
        Scores::new(rounds.map(|(&steps, &count)| (f64::from(steps) / BRIER_STEPS, count)))
            .sample_mean()
    }
}

/// A game for the ratings, in which White got so many `half_points`.
pub(super) fn meeting(slot: Slot, half_points: u8) -> Meeting {
    let [white, black] = slot.engines();
    Meeting { white, black, half_points }
}
