//! Where a match asks for more than this machine has, fastchess plays all the same. So it gets less,
//! with a warning for each change.

use kriegbench_game::largest_whole_set;
use kriegbench_tournament::ConfigError;
use kriegbench_tournament::config::{Affinity, Origin};

use crate::Match;

/// The run stores the number of pieces, so its games do not depend on which other tables were there.
pub(crate) fn fit_tablebases(given: &mut Match) {
    if let Some(rule) = &mut given.config.conditions[0].adjudication.tablebases
        && let Some(pieces) = largest_whole_set(&rule.folders, rule.pieces)
    {
        rule.pieces = Some(pieces);
        given.warnings.push(format!(
            "-tb lacks tables of {} pieces, so games are adjudicated with up to {pieces}",
            pieces + 1
        ));
    }
}

pub(crate) fn fit_affinity(given: &mut Match) -> Result<(), ConfigError> {
    let Some(cpus) = given.config.affinity.cpus()? else { return Ok(()) };
    let (games, count) = (given.concurrency, cpus.len());
    if games > count {
        return Err(Origin::Named("-use-affinity".to_owned()).error(format!(
            "{games} games at once need {games} CPUs, and there are {count}; play fewer at once"
        )));
    }
    let needed = Affinity::cpus_per_game(&given.config.engines).saturating_mul(games);
    if needed > count {
        given.config.affinity = Affinity::Off;
        given.warnings.push(format!(
            "-use-affinity has no effect: the engines' Threads need {needed} CPUs, and there are {count}"
        ));
    }
    Ok(())
}
