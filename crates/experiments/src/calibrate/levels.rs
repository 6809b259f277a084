//! From the fit to the levels and the curves of the result.

use kriegbench_game::EngineConfig;
use kriegbench_stats::Point;
use kriegbench_tournament::rounds::stages::{StopReason, pairs_of, repeats_of};

use super::family::Family;
use super::fit::{CalibrationFit, is_off, margin};
use super::order;
use super::result::{CalibratedLevel, Calibration, FittedCurve, LevelStatus};
use crate::curve::CurvePoint;

/// The points by which a curve is drawn.
const CURVE_POINTS: u32 = 40;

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
            pairs_to_go: 0,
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
        let point = self.point_if_played(level);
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
            stored: if pick.is_anchor {
                Some(self.anchor)
            } else {
                self.config.engine_index(&pick.engine.name)
            },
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
    pub(super) fn point_if_played(&self, level: usize) -> Option<Point> {
        let pick = &self.picks[level];
        let has_played = self.config.engine_index(&pick.engine.name).is_some_and(|engine| {
            let mut played = self.confirming.iter().filter(|played| played.counts.pairs() > 0);
            played.any(|played| played.stage.pairing.contains(&engine))
        });
        (has_played || pick.is_anchor).then(|| self.confirmation_point(level))
    }

    fn curve(&self, curve: usize, family: &Family) -> FittedCurve {
        let point = |value| {
            let place = family.parameter.place_of(value);
            CurvePoint { value, place, elo: self.curves.rating(Point::On(curve, place)) }
        };
        let fixed = family.fixed.iter().map(|(key, value)| format!("{key}={value}"));
        FittedCurve {
            setting: family.parameter.key.clone(),
            fixed: fixed.collect::<Vec<_>>().join(" "),
            points: family.parameter.values(CURVE_POINTS).into_iter().map(point).collect(),
        }
    }
}
