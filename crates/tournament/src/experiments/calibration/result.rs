//! Where a calibration stands, for those who show it.

use kriegbench_stats::{Estimate, Point};

use super::family::Family;
use super::fit::{CalibrationFit, Pick, is_off, margin};
use super::spec::Target;
use super::stages::pairs_of;
use crate::game::Entrant;

/// The points by which a curve is drawn.
const CURVE_POINTS: u32 = 40;

/// Where a calibration stands.
#[derive(Clone, Debug)]
#[non_exhaustive]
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
}

/// The setting that was found for one target.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct CalibratedLevel {
    /// The engine, under the level's name.
    pub entrant: Entrant,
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
}

/// What came of one target.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LevelStatus {
    /// The fresh games agree with the target, to the precision.
    Confirmed,
    /// No value in the range gives the target.
    OutOfReach,
    /// More games are needed.
    Undecided,
}

/// Rating against one setting.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FittedCurve {
    /// The key that is varied.
    pub setting: String,
    /// The keys that its levels fix, as `key=value` words.
    pub fixed: String,
    /// Values with their places from 0 to 1 and their ratings, in ascending order.
    pub points: Vec<(f64, f64, Estimate)>,
}

impl CalibrationFit<'_> {
    pub(super) fn result(&self) -> Calibration {
        let levels = self.picks.iter().zip(&self.spec.targets);
        let families = self.spec.families.iter().enumerate();
        Calibration {
            anchor: self.config.engines[self.anchor].name.clone(),
            precision: self.spec.precision,
            pairs: pairs_of(self.stages),
            budget: self.config.pairs,
            levels: levels.map(|(pick, target)| self.level(pick, target)).collect(),
            curves: families.map(|(curve, family)| self.curve(curve, family)).collect(),
        }
    }

    fn level(&self, pick: &Pick, target: &Target) -> CalibratedLevel {
        let confirmed = self.confirmed_rating(&pick.entrant).unwrap_or_default();
        let precision = self.spec.precision;
        let status = if pick.is_out_of_reach {
            LevelStatus::OutOfReach
        } else if margin(confirmed) <= precision && !is_off(confirmed, target.elo, precision) {
            LevelStatus::Confirmed
        } else {
            LevelStatus::Undecided
        };
        CalibratedLevel {
            entrant: Entrant { name: target.name.clone(), ..pick.entrant.clone() },
            target: target.elo,
            curve: target.family,
            value: pick.value,
            place: self.spec.families[target.family].parameter.place_of(pick.value),
            fitted: pick.rating,
            confirmed,
            status,
        }
    }

    /// The rating of `entrant` on fresh seeds, if it has played any.
    fn confirmed_rating(&self, entrant: &Entrant) -> Option<Estimate> {
        let engine = self.config.engine_index(&entrant.name)?;
        let mut played = self.confirming.iter().filter(|played| played.counts.pairs() > 0);
        if !played.any(|played| played.stage.pairing.contains(&engine)) {
            return None;
        }
        Some(self.confirmation.rating(self.lone_point(engine)))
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
