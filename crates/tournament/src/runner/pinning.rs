//! Shares the CPUs of `affinity` out among the workers.

use kriegbench_external::platform;

use crate::config::{Affinity, Config};
use crate::error::{ConfigError, Origin};
use crate::game::Entrant;

/// The CPUs of each of `workers`: as many as the engine with the most `Threads` needs. There are
/// none if nothing is to be pinned, or if the system cannot do it.
pub(super) fn shares(config: &Config, workers: usize) -> Result<Vec<Vec<usize>>, ConfigError> {
    let refuse = |reason: String| Origin::Named("affinity".to_owned()).error(reason);
    let cpus = match &config.affinity {
        Affinity::Off => return Ok(Vec::new()),
        Affinity::Available => None,
        Affinity::Listed(cpus) => Some(cpus),
    };
    let Some(available) = platform::available_cpus() else { return Ok(Vec::new()) };
    let cpus = cpus.unwrap_or(&available);
    if let Some(cpu) = cpus.iter().find(|cpu| !available.contains(cpu)) {
        return Err(refuse(format!("this process may not use CPU {cpu}")));
    }
    let width = config.engines.iter().filter_map(threads_of).fold(1, usize::max);
    let needed = width.saturating_mul(workers);
    if needed > cpus.len() {
        let count = cpus.len();
        return Err(refuse(format!(
            "{workers} games at once need {needed} CPUs, and there are {count}; play fewer at once"
        )));
    }
    Ok(cpus.chunks(width).map(<[usize]>::to_vec).collect())
}

fn threads_of(entrant: &Entrant) -> Option<usize> {
    let options = &entrant.external()?.program.options;
    options.iter().find(|(name, _)| name.eq_ignore_ascii_case("Threads"))?.1.parse().ok()
}
