//! The key `affinity`: which CPUs the games are pinned to. It belongs to the machine, so no run
//! stores it.

use serde_json::{Value as Json, json};

use super::{Node, Value};
use crate::error::ConfigError;

const MAX_CPU: usize = 4095;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) enum Affinity {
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

    pub(super) fn schema() -> Json {
        json!({ "type": ["boolean", "string", "integer"] })
    }
}

/// Reads `3,5,7-11`. A CPU that is named twice counts once.
fn read_list(list: &str) -> Option<Vec<usize>> {
    let number = |text: &str| text.trim().parse().ok().filter(|&cpu| cpu <= MAX_CPU);
    let mut cpus = Vec::new();
    for item in list.split(',') {
        let (first, last) = item.split_once('-').unwrap_or((item, item));
        let range = Some(number(first)?..=number(last)?).filter(|range| !range.is_empty())?;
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
