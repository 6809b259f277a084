//! Where a calibration stands, for those who show it.

use std::path::PathBuf;

use kriegbench_game::EngineConfig;
use kriegbench_stats::Estimate;
use kriegbench_tournament::rounds::stages::StopReason;

use crate::audit::Audit;
use crate::curve::CurvePoint;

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
    /// The further pairs that it would need, if those were too few.
    pub pairs_to_go: u64,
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
    /// Its index among the run's engines, if it has played.
    pub stored: Option<usize>,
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

impl LevelStatus {
    pub(super) fn words(self) -> &'static str {
        match self {
            Self::Confirmed => "confirmed",
            Self::OutOfReach => "out of reach",
            Self::Undecided => "undecided",
            Self::Duplicate => "duplicate",
        }
    }
}

/// Rating against one setting.
#[derive(Clone, Debug)]
pub struct FittedCurve {
    /// The key that is varied.
    pub setting: String,
    /// The keys that its levels fix, as `key=value` words.
    pub fixed: String,
    /// In ascending order.
    pub points: Vec<CurvePoint>,
}

/// Two levels with neighbouring targets.
#[derive(Clone, Debug)]
pub struct LevelStep {
    /// The level that should be weaker, as an index into the levels.
    pub lower: usize,
    /// The one that should be stronger.
    pub higher: usize,
    /// The lead of `higher` on fresh seeds, if the two are distinct engines that have played any.
    pub lead: Estimate,
}

impl LevelStep {
    /// Whether the fresh games show `higher` to be the stronger.
    pub fn is_shown(&self) -> bool {
        self.lead.low.is_some_and(|low| low > 0.0)
    }

    /// Whether they show it to be the weaker.
    pub fn is_reversed(&self) -> bool {
        self.lead.high.is_some_and(|high| high < 0.0)
    }
}

/// How a level does against its raider: the anchor, opening with the best lines that an audit found
/// against that level.
#[derive(Clone, Debug)]
pub struct LevelAudit {
    /// An index into the levels.
    pub level: usize,
    /// Its folder, inside the calibration's.
    pub folder: PathBuf,
    pub audit: Audit,
    /// The level's Elo above its raider, over both colours.
    pub elo: Estimate,
}
