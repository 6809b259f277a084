//! Finding the settings that hit target ratings. `docs/calibration.md` tells how.

mod dial;
mod planner;
mod survey;

use std::sync::atomic::{AtomicBool, Ordering};

use kriegbench_stats::{Estimate, Point};

pub(crate) use self::dial::Dial;
use self::survey::{History, Pick, is_off, margin};
use crate::config::Purpose;
use crate::schedule::Stage;
use crate::{Entrant, Error, Run, Tournament};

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

impl Run {
    fn history(&self) -> Result<Option<History<'_>>, Error> {
        let config = self.config();
        let asked = config
            .brief
            .as_ref()
            .zip(config.anchor)
            .filter(|_| config.purpose == Purpose::Calibration);
        asked.map(|(brief, anchor)| History::of(self, brief, anchor)).transpose()
    }

    /// Where the run stands, if it is a calibration.
    pub(crate) fn calibration(&self) -> Result<Option<Calibration>, Error> {
        self.history()?.map(|history| history.summary()).transpose()
    }
}

impl History<'_> {
    fn summary(&self) -> Result<Calibration, Error> {
        let (curves, confirmation, precision) =
            (self.curves(self.searched()), self.confirmation(), self.brief.precision);
        let level = |(pick, target): (Pick, &crate::config::calibrate::Target)| {
            let is_in = |stage: &(Stage, _), engine| {
                stage.1 != [0; 5] && (stage.0.pairing.0 == engine || stage.0.pairing.1 == engine)
            };
            let engine = self.index_of(&pick.entrant).filter(|&engine| {
                self.stages[self.searched()..].iter().any(|stage| is_in(stage, engine))
            });
            let confirmed = engine
                .map(|engine| confirmation.rating(self.lone_point(engine)))
                .unwrap_or_default();
            let is_met =
                margin(confirmed) <= precision && !is_off(confirmed, target.elo, precision);
            CalibratedLevel {
                entrant: Entrant { name: target.name.clone(), ..pick.entrant },
                target: target.elo,
                curve: target.family,
                value: pick.value,
                place: self.brief.families[target.family].dial.place_of(pick.value),
                fitted: pick.rating,
                confirmed,
                status: match (pick.is_out_of_reach, is_met) {
                    (true, _) => LevelStatus::OutOfReach,
                    (false, true) => LevelStatus::Confirmed,
                    (false, false) => LevelStatus::Undecided,
                },
            }
        };
        let drawn = self.brief.families.iter().enumerate().map(|(curve, family)| {
            let point = |value| {
                let place = family.dial.place_of(value);
                (value, place, curves.rating(Point::On(curve, place)))
            };
            let fixed: Vec<String> =
                family.fixed.iter().map(|(key, value)| format!("{key}={value}")).collect();
            FittedCurve {
                setting: family.dial.key.clone(),
                fixed: fixed.join(" "),
                points: family.dial.values(CURVE_POINTS).into_iter().map(point).collect(),
            }
        });
        Ok(Calibration {
            anchor: self.run.config().engines[self.anchor].name.clone(),
            precision,
            pairs: self.pairs(),
            budget: self.run.config().pairs,
            levels: self.picks(&curves)?.into_iter().zip(&self.brief.targets).map(level).collect(),
            curves: drawn.collect(),
        })
    }
}

impl Tournament {
    /// Plays stage after stage of a config from [`Config::load_calibration`](crate::Config::load_calibration),
    /// until the levels are confirmed, the budget is spent or `stop` is set. `watch` is told the
    /// games so far, and where the calibration stood after the last stage.
    ///
    /// # Errors
    /// As [`Self::play`].
    pub fn calibrate(
        &mut self,
        threads: usize,
        stop: &AtomicBool,
        mut watch: impl FnMut(u64, &Calibration),
    ) -> Result<(), Error> {
        while let Some(standing) = self.run.calibration()? {
            self.play(threads, stop, None, |progress| watch(progress.stored, &standing))?;
            let history = self.run.history()?.filter(|_| !stop.load(Ordering::Relaxed));
            let Some(next) = history.map(|history| history.next_stage()).transpose()?.flatten()
            else {
                break;
            };
            let mut config = self.run.config().clone();
            let [one, other] = next.engines.map(|entrant| {
                config.engines.iter().position(|known| known.name == entrant.name).unwrap_or_else(
                    || {
                        config.engines.push(entrant);
                        config.engines.len() - 1
                    },
                )
            });
            let until_pair = config.stages.last().map_or(0, |stage| stage.until_pair) + next.pairs;
            config.stages.push(Stage {
                pairing: (one.min(other), one.max(other)),
                until_pair,
                confirms: next.confirms,
            });
            self.extend(config, stop)?;
        }
        Ok(())
    }
}
