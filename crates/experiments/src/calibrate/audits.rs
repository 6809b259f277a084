//! Audits of the confirmed levels, each in a folder of its own inside the calibration's.

use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicBool;

use kriegbench_game::{Error, PlayerFactory, Variant};
use kriegbench_tournament::analysis::Warning;
use kriegbench_tournament::config::{Node, spec};
use kriegbench_tournament::store::folder;
use kriegbench_tournament::{Config, ConfigError, Run};

use super::result::{CalibratedLevel, Calibration, LevelAudit, LevelStatus, LevelStep};
use crate::audit::{self, Audit};
use crate::experiment::Experiment;

/// The level that plays the lines out if the anchor cannot take over.
const USUAL_FINISHER: &str = "captain";

/// The wish to audit a calibration's levels, with the `[audit]` of its config.
pub struct AuditPlan {
    table: Option<Node>,
}

impl AuditPlan {
    /// The plan for the calibration of `config`, which was read from `root`.
    ///
    /// # Errors
    /// If its `[audit]` is wrong, or it does not play Kriegspiel.
    pub fn new(root: &Node, config: &Config) -> Result<Self, ConfigError> {
        if config.variants != [Variant::Kriegspiel] {
            return Err(root.blame("variants").error("only levels of Kriegspiel can be audited"));
        }
        let table = root.get("audit");
        audit::config_like(config, &config.engines[0], &config.engines[0], table)?;
        Ok(Self { table: table.cloned() })
    }

    /// The folder and the config of each confirmed level's audit. All have one finisher, so that
    /// their scores can be compared.
    ///
    /// # Errors
    /// If an external anchor will not start.
    pub fn configs(
        &self,
        run: &Run,
        calibration: &Calibration,
        stop: &AtomicBool,
    ) -> Result<Vec<(PathBuf, Config)>, Error> {
        let config = run.config();
        let mut finisher = config.engines[config.anchor.unwrap_or_default()].clone();
        if !PlayerFactory::new(stop, None).can_take_over(&finisher)? {
            finisher = spec::read("audit", USUAL_FINISHER)?;
        }
        let mut configs = Vec::new();
        for (index, level) in confirmed_levels(calibration) {
            let table = self.table.as_ref();
            let audit = audit::config_like(config, &level.engine, &finisher, table)?;
            configs.push((run.folder.join(folder_of(index, level)), audit));
        }
        Ok(configs)
    }
}

/// From the lowest target up.
fn confirmed_levels(calibration: &Calibration) -> Vec<(usize, &CalibratedLevel)> {
    let mut levels: Vec<_> = calibration.levels.iter().enumerate().collect();
    levels.retain(|(_, level)| level.status == LevelStatus::Confirmed);
    levels.sort_by(|(_, a), (_, b)| a.target.total_cmp(&b.target));
    levels
}

/// With the setting's value, so that a level that a longer calibration moves is audited anew.
fn folder_of(index: usize, level: &CalibratedLevel) -> PathBuf {
    Path::new("audits").join(format!("level-{}-at-{}", index + 1, level.value))
}

/// The finished audits in the folder of `run`, from the lowest target up.
pub(super) fn read(run: &Run, calibration: &Calibration) -> Result<Vec<LevelAudit>, Error> {
    let mut audits = Vec::new();
    for (index, level) in confirmed_levels(calibration) {
        let folder = folder_of(index, level);
        let path = run.folder.join(&folder);
        if !path.join(folder::FINDINGS).exists() {
            continue;
        }
        let (_, audit) = Audit::read(&Run::open(&path)?)?;
        if audit.is_finished {
            let elo = audit.elo_against_raider();
            audits.push(LevelAudit { level: index, folder, audit, elo });
        }
    }
    Ok(audits)
}

/// Each audited level against the next, and the highest against the lowest, by their Elo above
/// their raiders.
pub(super) fn steps(audits: &[LevelAudit]) -> Vec<LevelStep> {
    let step = |lower: &LevelAudit, higher: &LevelAudit| LevelStep {
        lower: lower.level,
        higher: higher.level,
        lead: higher.elo.less(lower.elo),
    };
    let mut steps: Vec<LevelStep> = audits.windows(2).map(|two| step(&two[0], &two[1])).collect();
    if let [lowest, _, .., highest] = audits {
        steps.push(step(lowest, highest));
    }
    steps
}

/// A warning for the levels that a fixed line beats, and one for those that a raider orders otherwise.
pub(super) fn warnings(calibration: &Calibration) -> Vec<Warning> {
    let name = |level: usize| calibration.levels[level].engine.name.as_str();
    let mut warnings = Vec::new();
    let beaten = calibration.audits.iter().filter(|each| each.audit.is_beaten_by_a_line());
    let beaten: Vec<&str> = beaten.map(|each| name(each.level)).collect();
    if !beaten.is_empty() {
        warnings.push(Warning::Other(format!(
            "a fixed line beats {}, so a person who learns it meets a weaker level than these \
             ratings say",
            beaten.join(", ")
        )));
    }
    let mut reversals = Vec::new();
    for step in calibration.raid_steps.iter().filter(|step| step.is_reversed()) {
        reversals.push(format!("{} does worse than {}", name(step.higher), name(step.lower)));
    }
    if !reversals.is_empty() {
        warnings.push(Warning::Other(format!(
            "against prepared lines, the levels are not in the order of their ratings: {}",
            reversals.join("; ")
        )));
    }
    warnings
}
