//! Where a calibration stands, for those who show it.

use kriegbench_game::EngineConfig;
use kriegbench_stats::{Estimate, Point};

use super::audits::LevelAudit;
use super::family::Family;
use super::fit::{CalibrationFit, is_off, margin};
use super::order;
use super::order::LevelStep;
use crate::stages::{StopReason, pairs_of, repeats_of};

/// The points by which a curve is drawn.
const CURVE_POINTS: u32 = 40;

/// Where a calibration stands.
#[derive(Clone, Debug)]
pub struct Calibration {
    /// The engine that is rated 0.
    pub anchor: String,
    /// The half width of a 95% interval that was asked for.
    pub precision: f64,
    /// The pairs that have been played.
    pub pairs: u64,
    /// The pairs that may be played.
    pub budget: u64,
    /// The levels, in the order of the config.
    pub levels: Vec<CalibratedLevel>,
    /// Rating against the setting, for each family of levels that fix the same keys.
    pub curves: Vec<FittedCurve>,
    /// Those of `pairs` that repeated an earlier pair, and do not count.
    pub repeated_pairs: u64,
    /// The levels that are within reach, each against the next stronger.
    pub steps: Vec<LevelStep>,
    /// Why it has got no further.
    pub stop_reason: StopReason,
    /// The confirmed levels that have been audited, from the lowest target up.
    pub audits: Vec<LevelAudit>,
    /// Those levels against each other, by how they do against their raiders.
    pub raid_steps: Vec<LevelStep>,
}

/// The setting that was found for one target.
#[derive(Clone, Debug)]
pub struct CalibratedLevel {
    /// The engine, under the level's name.
    pub engine: EngineConfig,
    /// The Elo above the anchor that it should have.
    pub target: f64,
    /// An index into the curves.
    pub curve: usize,
    /// The value of that curve's setting.
    pub value: f64,
    /// Where that lies in the setting's range, from 0 to 1.
    pub place: f64,
    /// Its rating by the curve. The value was chosen by this, so it flatters.
    pub fitted: Estimate,
    /// Its rating from the games on fresh seeds alone.
    pub confirmed: Estimate,
    /// What came of it.
    pub status: LevelStatus,
    /// The index of a level that came out as the same engine, and is nearer to its target.
    pub same_as: Option<usize>,
    /// Whether the setting's range has values on both sides of the target.
    pub is_within_range: bool,
    /// The keys that move along with the setting, with their values.
    pub along: Vec<(String, f64)>,
}

/// What came of one target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LevelStatus {
    /// The fresh games agree with the target, to the precision, and show its place among the levels.
    Confirmed,
    /// No value in the range gives the target.
    OutOfReach,
    /// More games are needed.
    Undecided,
    /// It would be confirmed, but came out as the same engine as another level.
    Duplicate,
}

/// Rating against one setting.
#[derive(Clone, Debug)]
pub struct FittedCurve {
    /// The key that is varied.
    pub setting: String,
    /// The keys that its levels fix, as `key=value` words.
    pub fixed: String,
    /// Values with their places from 0 to 1 and their ratings, in ascending order.
    pub points: Vec<(f64, f64, Estimate)>,
}

impl CalibrationFit<'_> {
    pub(super) fn result(&self, stop_reason: StopReason) -> Calibration {
        let mut levels = self.levels();
        let steps = self.steps(&levels);
        for step in order::in_doubt(&levels, &steps) {
            levels[step.lower].status = LevelStatus::Undecided;
            levels[step.higher].status = LevelStatus::Undecided;
        }
        let families = self.spec.families.iter().enumerate();
        Calibration {
            anchor: self.config.engines[self.anchor].name.clone(),
            precision: self.spec.precision,
            pairs: pairs_of(self.stages),
            budget: self.config.pairs,
            repeated_pairs: repeats_of(self.stages),
            steps,
            stop_reason,
            audits: Vec::new(),
            raid_steps: Vec::new(),
            levels,
            curves: families.map(|(curve, family)| self.curve(curve, family)).collect(),
        }
    }

    /// Each level with the status that it has whatever the order is.
    pub(super) fn levels(&self) -> Vec<CalibratedLevel> {
        let mut levels: Vec<_> = (0..self.picks.len()).map(|level| self.level(level)).collect();
        self.mark_same_engines(&mut levels);
        levels
    }

    fn level(&self, level: usize) -> CalibratedLevel {
        let (pick, target) = (&self.picks[level], &self.spec.targets[level]);
        let point = self.confirmed_point(level);
        let confirmed = point.map(|point| self.confirmation.rating(point)).unwrap_or_default();
        let precision = self.spec.precision;
        let status = if pick.is_out_of_reach {
            LevelStatus::OutOfReach
        } else if margin(confirmed) <= precision && !is_off(confirmed, target.elo, precision) {
            LevelStatus::Confirmed
        } else {
            LevelStatus::Undecided
        };
        let family = &self.spec.families[target.family];
        let along = family.along_at(pick.value).map(|(along, value)| (along.key.clone(), value));
        CalibratedLevel {
            engine: EngineConfig { name: target.name.clone(), ..pick.engine.clone() },
            target: target.elo,
            curve: target.family,
            value: pick.value,
            place: family.parameter.place_of(pick.value),
            fitted: pick.rating,
            confirmed,
            status,
            same_as: None,
            is_within_range: pick.is_within_range,
            along: along.collect(),
        }
    }

    /// The point of a level in the confirmation, if it has played on fresh seeds or needs to play none.
    pub(super) fn confirmed_point(&self, level: usize) -> Option<Point> {
        let pick = &self.picks[level];
        let has_played = self.config.engine_index(&pick.engine.name).is_some_and(|engine| {
            let mut played = self.confirming.iter().filter(|played| played.counts.pairs() > 0);
            played.any(|played| played.stage.pairing.contains(&engine))
        });
        (has_played || pick.is_anchor).then(|| self.lone_point(level))
    }

    fn curve(&self, curve: usize, family: &Family) -> FittedCurve {
        let point = |value| {
            let place = family.parameter.place_of(value);
            (value, place, self.curves.rating(Point::On(curve, place)))
        };
        let fixed = family.fixed.iter().map(|(key, value)| format!("{key}={value}"));
        FittedCurve {
            setting: family.parameter.key.clone(),
            fixed: fixed.collect::<Vec<_>>().join(" "),
            points: family.parameter.values(CURVE_POINTS).into_iter().map(point).collect(),
        }
    }
}
