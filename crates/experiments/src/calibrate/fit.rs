//! What a calibration's games say so far: the best value for each level, and how sure that is.

use std::collections::BTreeMap;

use kriegbench_game::EngineConfig;
use kriegbench_stats::{Curves, Duel, Estimate, Point};
use kriegbench_tournament::analysis::PairCounts;
use kriegbench_tournament::config::{Origin, engine};
use kriegbench_tournament::rounds::stages::{self, PlayedStage};
use kriegbench_tournament::{Config, ConfigError};

use super::family::Family;
use super::spec::{CalibrationSpec, Target};

/// How many margins beyond a rating a target may lie and still be worth a try.
const OPTIMISM: f64 = 1.3;

/// How finely a range is searched for a level's value.
const SEARCH_STEPS: u32 = 300;

pub(super) struct CalibrationFit<'a> {
    pub(super) config: &'a Config,
    pub(super) spec: &'a CalibrationSpec,
    pub(super) anchor: usize,
    pub(super) stages: &'a [PlayedStage],
    /// The stages of the present confirmation. An earlier one counts as search.
    pub(super) confirming: &'a [PlayedStage],
    /// Where each engine of the run lies. One that belongs to no family has a curve of its own.
    pub(super) points: Vec<Point>,
    /// The curves through the games of the search.
    pub(super) curves: Curves,
    /// The ratings from the confirmation alone. Each engine is rated by itself, on no curve.
    pub(super) confirmation: Curves,
    /// By `curves`, in the order of the levels.
    pub(super) picks: Vec<Pick>,
}

/// The value that comes nearest to one level's target.
pub(super) struct Pick {
    pub(super) engine: EngineConfig,
    pub(super) value: f64,
    pub(super) point: Point,
    pub(super) rating: Estimate,
    /// Whether even this value surely misses the target by more than the precision.
    pub(super) is_out_of_reach: bool,
    /// Whether the range has values on both sides of the target.
    pub(super) is_within_range: bool,
    /// Whether it is the anchor by another name, and so needs no confirmation.
    pub(super) is_anchor: bool,
}

#[derive(Clone, Copy)]
struct RatedValue {
    value: f64,
    rating: Estimate,
}

/// The point of an engine that is rated by itself: the middle of a curve that no other is on. In the
/// search, such curves are numbered after those of the families. In the confirmation, all are such.
fn alone(curve: usize) -> Point {
    Point::On(curve, 0.5)
}

pub(super) fn margin(rating: Estimate) -> f64 {
    rating.margin().unwrap_or(f64::MAX)
}

pub(super) fn miss(rating: Estimate, target: f64) -> f64 {
    rating.value.map_or(f64::MAX, |value| (value - target).abs())
}

/// Whether `rating` misses `target` by more than the errors of the search and of its own games explain.
pub(super) fn is_off(rating: Estimate, target: f64, precision: f64) -> bool {
    miss(rating, target) > precision.hypot(margin(rating))
}

impl<'a> CalibrationFit<'a> {
    pub(super) fn new(
        config: &'a Config,
        spec: &'a CalibrationSpec,
        stages: &'a [PlayedStage],
    ) -> Result<Self, ConfigError> {
        let Some(anchor) = config.anchor else {
            return Err(Origin::Named(config.name.clone()).error("the `anchor` is missing"));
        };
        let engines = 0..config.engines.len();
        let points: Vec<Point> = engines.map(|index| point_of(config, spec, index)).collect();
        let (searching, confirming) = stages::split(stages);
        let curves = curves_through(searching, |engine| points[engine]);
        let confirmation_point = |index: usize| {
            if is_anchor(config, &config.engines[index]) { Point::Anchor } else { alone(index) }
        };
        Ok(Self {
            config,
            spec,
            anchor,
            stages,
            confirming,
            confirmation: curves_through(confirming, confirmation_point),
            picks: picks(config, spec, &curves)?,
            points,
            curves,
        })
    }

    /// The point of a level in [`Self::confirmation`].
    pub(super) fn confirmation_point(&self, level: usize) -> Point {
        let pick = &self.picks[level];
        // One that has not played yet gets a number that no engine has.
        let engine =
            self.config.engine_index(&pick.engine.name).unwrap_or(self.points.len() + level);
        if pick.is_anchor { Point::Anchor } else { alone(engine) }
    }
}

/// The curves through the games of `stages`, with each engine at its `point`.
pub(super) fn curves_through(stages: &[PlayedStage], point: impl Fn(usize) -> Point) -> Curves {
    let mut pairings = BTreeMap::<[usize; 2], PairCounts>::new();
    for played in stages {
        pairings.entry(played.stage.pairing).or_default().merge(&played.counts);
    }
    let mut duels = Vec::new();
    for (engines, counts) in pairings {
        duels.push(Duel { points: engines.map(&point), pentanomial: counts.pentanomial() });
    }
    Curves::fit(&duels)
}

/// Engines can have the same settings under two names.
pub(super) fn are_one_engine(config: &Config, engines: [&EngineConfig; 2]) -> bool {
    match engines.map(|engine| engine::play_signature(engine, config.variants[0])) {
        [Some(signature), Some(other)] => signature == other,
        _ => engine::write_settings(engines[0]) == engine::write_settings(engines[1]),
    }
}

pub(super) fn is_anchor(config: &Config, engine: &EngineConfig) -> bool {
    config.anchor.is_some_and(|anchor| are_one_engine(config, [engine, &config.engines[anchor]]))
}

/// The value for which the member of `family` is the anchor, if its range has one.
fn anchor_value(config: &Config, family: &Family) -> Option<f64> {
    let value = family.parameter.value_in(&config.engines[config.anchor?])?;
    let [low, high] = family.parameter.range;
    ((low..=high).contains(&value) && is_anchor(config, &family.member(value).ok()?))
        .then_some(value)
}

fn point_of(config: &Config, spec: &CalibrationSpec, engine: usize) -> Point {
    for (curve, family) in spec.families.iter().enumerate() {
        if let Some(value) = family.value_of(&config.engines[engine]) {
            return Point::On(curve, family.parameter.place_of(value));
        }
    }
    if Some(engine) == config.anchor { Point::Anchor } else { alone(spec.families.len() + engine) }
}

/// The pick for each level by `curves`.
pub(super) fn picks(
    config: &Config,
    spec: &CalibrationSpec,
    curves: &Curves,
) -> Result<Vec<Pick>, ConfigError> {
    let mut ratings = Vec::new();
    for (curve, family) in spec.families.iter().enumerate() {
        let rate = |value| {
            let rating = curves.rating(Point::On(curve, family.parameter.place_of(value)));
            RatedValue { value, rating }
        };
        let values = family.parameter.values(SEARCH_STEPS);
        ratings.push(values.into_iter().map(rate).collect::<Vec<_>>());
    }
    let pick = |target: &Target| {
        let family = &spec.families[target.family];
        let RatedValue { value, rating } = nearest(&ratings[target.family], target.elo);
        let value = anchor_value(config, family).filter(|_| target.elo == 0.0).unwrap_or(value);
        let engine = family.member(value)?;
        let is_anchor = is_anchor(config, &engine);
        // The anchor is rated 0 by definition. Where that is too far, the curve must show if it is the nearest.
        let (point, rating) = if is_anchor && target.elo.abs() <= spec.precision {
            (Point::Anchor, curves.rating(Point::Anchor))
        } else {
            (Point::On(target.family, family.parameter.place_of(value)), rating)
        };
        Ok(Pick {
            engine,
            is_anchor,
            value,
            point,
            rating,
            is_out_of_reach: miss(rating, target.elo) > spec.precision + margin(rating),
            is_within_range: crossing(&ratings[target.family], target.elo).is_some(),
        })
    };
    spec.targets.iter().map(pick).collect()
}

/// The value at which the curve first crosses `target`, or else the one most likely to reach it.
fn nearest(curve: &[RatedValue], target: f64) -> RatedValue {
    let crossing = crossing(curve, target);
    let optimism = if crossing.is_some() { 0.0 } else { OPTIMISM };
    let distance =
        |point: &RatedValue| miss(point.rating, target) - optimism * margin(point.rating);
    let choices = crossing.unwrap_or(curve).iter().copied();
    choices.min_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(curve[0])
}

/// The first two neighbouring values that have `target` between them.
fn crossing(curve: &[RatedValue], target: f64) -> Option<&[RatedValue]> {
    let is_above = |point: &RatedValue| point.rating.value.is_some_and(|elo| elo > target);
    curve.windows(2).find(|ends| is_above(&ends[0]) != is_above(&ends[1]))
}
