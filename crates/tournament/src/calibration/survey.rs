//! What a calibration's games say so far: the best value for each level, and how sure that is.

use std::collections::BTreeMap;

use kriegbench_board::Color;
use kriegbench_stats::{Curves, Duel, Estimate, Point};

use crate::config::calibrate::Brief;
use crate::schedule::Stage;
use crate::{Entrant, Error, Run};

/// How many margins beyond a rating a target may lie and still be worth a try.
const HOPE: f64 = 1.3;

/// How finely a range is searched for a level's value.
const SEARCH_STEPS: u32 = 300;

/// The games of a calibration, stage by stage.
pub(super) struct History<'a> {
    pub(super) run: &'a Run,
    pub(super) brief: &'a Brief,
    pub(super) anchor: usize,
    /// Each stage with the pairs that it has played.
    pub(super) stages: Vec<(Stage, [u64; 5])>,
    /// Where each engine of the run lies. One that belongs to no family has a curve of its own.
    pub(super) points: Vec<Point>,
}

/// The value that comes nearest to one level's target.
#[derive(Clone, Debug)]
pub(super) struct Pick {
    pub(super) entrant: Entrant,
    pub(super) value: f64,
    pub(super) point: Point,
    pub(super) rating: Estimate,
    /// Whether even this value surely misses the target by more than the precision.
    pub(super) is_out_of_reach: bool,
}

pub(super) fn margin(rating: Estimate) -> f64 {
    rating.margin().unwrap_or(f64::MAX)
}

fn miss(rating: Estimate, target: f64) -> f64 {
    rating.value.map_or(f64::MAX, |value| (value - target).abs())
}

/// Whether `rating` misses `target` by more than the errors of the search and of its own games explain.
pub(super) fn is_off(rating: Estimate, target: f64, precision: f64) -> bool {
    miss(rating, target) > precision.hypot(margin(rating))
}

impl<'a> History<'a> {
    pub(super) fn of(run: &'a Run, brief: &'a Brief, anchor: usize) -> Result<Self, Error> {
        let config = run.config();
        let mut stages: Vec<_> = config.stages.iter().map(|&stage| (stage, [0; 5])).collect();
        for round in run.rounds() {
            let round = round?;
            let index = config.stages.partition_point(|stage| stage.until_pair <= round.pair);
            if let [one, other] = &round.entries[..] {
                let half_points =
                    one.outcome.half_points(Color::White) + other.outcome.half_points(Color::Black);
                stages[index].1[usize::from(half_points)] += 1;
            }
        }
        let point = |(index, entrant): (usize, &Entrant)| {
            let on_curve = |(curve, family): (usize, &crate::config::calibrate::Family)| {
                Some(Point::On(curve, family.dial.place_of(family.value_of(entrant)?)))
            };
            let alone = if index == anchor {
                Point::Anchor
            } else {
                Point::On(brief.families.len() + index, 0.5)
            };
            brief.families.iter().enumerate().find_map(on_curve).unwrap_or(alone)
        };
        Ok(Self {
            run,
            brief,
            anchor,
            stages,
            points: config.engines.iter().enumerate().map(point).collect(),
        })
    }

    pub(super) fn pairs(&self) -> u64 {
        self.stages.iter().flat_map(|stage| stage.1).sum()
    }

    /// The stages before the present confirmation. An earlier one counts as search.
    pub(super) fn searched(&self) -> usize {
        self.stages.iter().rposition(|stage| !stage.0.confirms).map_or(0, |last| last + 1)
    }

    fn fit(stages: &[(Stage, [u64; 5])], point: impl Fn(usize) -> Point) -> Curves {
        let mut pairings = BTreeMap::<(usize, usize), [u64; 5]>::new();
        for (stage, pairs) in stages {
            pairings
                .entry(stage.pairing)
                .or_default()
                .iter_mut()
                .zip(pairs)
                .for_each(|(sum, count)| *sum += count);
        }
        let duels = pairings.into_iter().map(|((first, second), pentanomial)| Duel {
            points: [point(first), point(second)],
            pentanomial,
        });
        Curves::fit(&duels.collect::<Vec<_>>())
    }

    /// The curves through the first `stages` stages.
    pub(super) fn curves(&self, stages: usize) -> Curves {
        Self::fit(&self.stages[..stages], |engine| self.points[engine])
    }

    /// The ratings from the confirmation alone. Each engine is rated by itself, on no curve.
    pub(super) fn confirmation(&self) -> Curves {
        Self::fit(&self.stages[self.searched()..], |engine| self.lone_point(engine))
    }

    pub(super) fn lone_point(&self, engine: usize) -> Point {
        if engine == self.anchor { Point::Anchor } else { Point::On(engine, 0.5) }
    }

    pub(super) fn index_of(&self, entrant: &Entrant) -> Option<usize> {
        self.run.config().engines.iter().position(|known| known.name == entrant.name)
    }

    /// The pick for each level, in the order of the levels.
    pub(super) fn picks(&self, curves: &Curves) -> Result<Vec<Pick>, Error> {
        let ratings = |curve: usize| -> Vec<(f64, Estimate)> {
            let dial = &self.brief.families[curve].dial;
            dial.values(SEARCH_STEPS)
                .into_iter()
                .map(|value| (value, curves.rating(Point::On(curve, dial.place_of(value)))))
                .collect()
        };
        let ratings: Vec<_> = (0..self.brief.families.len()).map(ratings).collect();
        let pick = |target: &crate::config::calibrate::Target| {
            let family = &self.brief.families[target.family];
            let (value, rating) = nearest(&ratings[target.family], target.elo);
            Ok(Pick {
                entrant: family.member(value)?,
                value,
                point: Point::On(target.family, family.dial.place_of(value)),
                rating,
                is_out_of_reach: miss(rating, target.elo) > self.brief.precision + margin(rating),
            })
        };
        self.brief.targets.iter().map(pick).collect()
    }
}

/// The value at which the curve first crosses `target`, or else the one with the most hope of it.
fn nearest(ratings: &[(f64, Estimate)], target: f64) -> (f64, Estimate) {
    let is_above = |entry: &(f64, Estimate)| entry.1.value > Some(target);
    let (choices, hope) =
        match ratings.windows(2).find(|pair| is_above(&pair[0]) != is_above(&pair[1])) {
            Some(crossing) => (crossing, 0.0),
            None => (ratings, HOPE),
        };
    let distance = |entry: &&(f64, Estimate)| miss(entry.1, target) - hope * margin(entry.1);
    *choices.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(&ratings[0])
}
