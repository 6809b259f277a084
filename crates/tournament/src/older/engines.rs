//! The engines that release 0.1.0 wrote out. It had only revision 1, and did not state it.

use crate::config::settings::REVISION_KEY;
use crate::config::{ConfigError, Node, Value, engine};

/// The keys that release 0.1.0 wrote for each built-in engine, in their order.
const SPELT_OUT_KEYS: [&str; 3] = ["particles", "probe_fee", "nodes"];

/// The spec of a replay line, with its revision stated.
pub fn of_replay_line(spec: &str) -> String {
    let keys: Vec<&str> =
        spec.split(',').filter_map(|part| part.trim().split('=').next()).collect();
    let is_spelt_out = keys.starts_with(&SPELT_OUT_KEYS);
    if is_spelt_out && !keys.contains(&REVISION_KEY) {
        format!("{spec},{REVISION_KEY}=1")
    } else {
        spec.to_owned()
    }
}

/// States the revision in a `levels.toml`, as later releases do themselves.
/// A table that a user has added to such a file is left alone.
pub(crate) fn pin_levels(root: &mut Node) -> Result<(), ConfigError> {
    if let Some(Node { value: Value::List(tables), .. }) = root.get_mut("engine") {
        for table in tables {
            if SPELT_OUT_KEYS.iter().all(|key| table.get(key).is_some()) {
                engine::set_default_revision(table, 1)?;
            }
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::config::{LEVELS_HEADER, read_file};

    #[test]
    fn levels_of_release_0_1_0_get_revision_1() {
        let tables = "[[engine]]\nparticles = 2\nprobe_fee = 20\nnodes = 9\n[[engine]]\nnodes = 5";
        let file = tempfile::NamedTempFile::new().unwrap();
        for (header, expected) in [(LEVELS_HEADER, [Some(1), None]), ("# Mine", [None, None])] {
            std::fs::write(&file, format!("{header}\n{tables}")).unwrap();
            let root = read_file(file.path()).unwrap().to_json();
            assert_eq!([0, 1].map(|at| root["engine"][at]["engine_revision"].as_u64()), expected);
        }
    }

    #[test]
    fn only_a_spec_as_release_0_1_0_wrote_it_gets_revision_1() {
        let old = "particles=4,probe_fee=20,nodes=250,salt=7";
        assert_eq!(of_replay_line(old), format!("{old},engine_revision=1"));
        for spec in
            ["cadet", "particles=4", "command=x,nodes=5", &format!("{old},engine_revision=2")]
        {
            assert_eq!(of_replay_line(spec), spec);
        }
    }
}
