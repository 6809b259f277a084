//! The key `affinity`: which CPUs the games are pinned to. It belongs to the machine, so no run
//! stores it.

use kriegbench_external::platform;
use kriegbench_game::EngineConfig;

use super::error::{ConfigError, Origin};
use super::tree::{Node, Value};

const MAX_CPU: usize = 4095;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Affinity {
    #[default]
    Off,
    /// Those that the process may use.
    Available,
    Listed(Vec<usize>),
}

impl Affinity {
    pub(super) fn read(node: &Node) -> Result<Self, ConfigError> {
        if let Value::Boolean(is_on) = node.value {
            return Ok(if is_on { Self::Available } else { Self::Off });
        }
        let cpus = node.word().ok().and_then(|list| read_list(&list));
        cpus.map(Self::Listed).ok_or_else(|| node.must_be("true, false or CPUs such as \"0-3,6\""))
    }

    /// The CPUs to pin games to, unless nothing is to be pinned or the system cannot do it.
    pub fn cpus(&self) -> Result<Option<Vec<usize>>, ConfigError> {
        match (self, platform::available_cpus()) {
            (Self::Off, _) | (_, None) => Ok(None),
            (Self::Available, available) => Ok(available),
            (Self::Listed(cpus), Some(available)) => {
                match cpus.iter().find(|cpu| !available.contains(cpu)) {
                    Some(cpu) => Err(refuse(format!("this process may not use CPU {cpu}"))),
                    None => Ok(Some(cpus.clone())),
                }
            }
        }
    }

    /// As many as the engine with the most `Threads` needs.
    pub fn cpus_per_game(engines: &[EngineConfig]) -> usize {
        engines.iter().filter_map(threads_of).fold(1, usize::max)
    }

    /// The CPUs of each game that can be played at once. There are none if nothing is pinned.
    pub fn shares(&self, engines: &[EngineConfig]) -> Result<Vec<Vec<usize>>, ConfigError> {
        let Some(cpus) = self.cpus()? else { return Ok(Vec::new()) };
        let (needed, count) = (Self::cpus_per_game(engines), cpus.len());
        if needed > count {
            return Err(refuse(format!(
                "an engine's `Threads` need {needed} CPUs, and there are {count}"
            )));
        }
        Ok(cpus.chunks_exact(needed).map(<[usize]>::to_vec).collect())
    }
}

fn refuse(reason: String) -> ConfigError {
    Origin::Named("affinity".to_owned()).error(reason)
}

fn threads_of(engine: &EngineConfig) -> Option<usize> {
    let options = &engine.external()?.program.options;
    options.iter().find(|(name, _)| name.eq_ignore_ascii_case("Threads"))?.1.parse().ok()
}

/// Reads `3,5,7-11`. A CPU that is named twice counts once.
fn read_list(list: &str) -> Option<Vec<usize>> {
    let number = |text: &str| text.trim().parse().ok().filter(|&cpu| cpu <= MAX_CPU);
    let mut cpus = Vec::new();
    for item in list.split(',') {
        let (first, last) = item.split_once('-').unwrap_or((item, item));
        let range = number(first)?..=number(last)?;
        if range.is_empty() {
            return None;
        }
        for cpu in range {
            if !cpus.contains(&cpu) {
                cpus.push(cpu);
            }
        }
    }
    Some(cpus)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_of_cpus_is_read() {
        assert_eq!(read_list("3, 7-9,3"), Some(vec![3, 7, 8, 9]));
        for bad in ["", "9-7", "1,", "-1", "0-99999999"] {
            assert_eq!(read_list(bad), None, "{bad}");
        }
    }
}
