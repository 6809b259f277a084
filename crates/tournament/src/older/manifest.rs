//! The manifests of release 0.1.0.

use serde_json::Value as Json;

use crate::config::StoredConfig;
use crate::config::settings::REVISION_KEY;

/// States what that release left unsaid. It had one `engine_revision` for the whole run, and knew its
/// experiments by name.
pub(crate) fn migrate(config: &mut StoredConfig, engine_revision: u32) {
    for engine in &mut config.engines {
        if !engine.contains_key("command") && !engine.contains_key("kind") {
            engine.entry(REVISION_KEY).or_insert(engine_revision.into());
        }
    }
    config.staged |= config.experiment == "calibration";
    if config.experiment == "gate" {
        config.policy.forbids_faults = true;
        config.policy.continues_tournaments = true;
        config.policy.needs_same_build = true;
    }
    if let Some(Json::Object(table)) = config.tables.get_mut("calibrate") {
        table.entry("precision").or_insert(25.into());
    }
    // These keys have always been there, if only as null.
    for key in ["sprt", "calibrate"] {
        config.tables.entry(key).or_insert(Json::Null);
    }
}
