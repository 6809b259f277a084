//! The config of a plain tournament, which plays all of its schedule.

use std::path::Path;

use super::checked::Config;
use super::design::{Design, MAX_GAMES};
use super::error::{ConfigError, closest};
use super::overrides::Override;
use super::read::assemble;
use super::top_level;
use super::tree::{Node, Value};

impl Config {
    /// Reads `text` as if it were the file at `path`. The tables of experiments, such as `[sprt]`,
    /// are stored with the run unread.
    pub fn parse(
        path: impl AsRef<Path>,
        text: &str,
        overrides: &[Override],
    ) -> Result<Self, ConfigError> {
        let path = path.as_ref();
        let file = Node::from_toml(&path.display().to_string(), text)?;
        let own_keys = top_level::keys();
        let is_foreign = |entry: &&Node| {
            matches!(entry.value, Value::Table(_)) && closest(&entry.key, &own_keys).is_none()
        };
        let foreign: Vec<&str> =
            file.entries().iter().filter(is_foreign).map(|table| table.key.as_str()).collect();
        let root = assemble(file.clone(), path, overrides, &foreign)?;
        let mut config = Self::read(&root, path)?;
        for table in foreign {
            config.warnings.push(format!("[{table}] has no effect on a plain tournament"));
        }
        config.plan_tournament(&root)?;
        Ok(config)
    }

    /// Checks that the whole schedule can be played, and turns `timing` on for a grid of costs.
    pub fn plan_tournament(&mut self, root: &Node) -> Result<(), ConfigError> {
        // Whoever compares particles, fees or options wants to know what they cost.
        if root.get("timing").is_none() && root.list("engine").iter().any(varies_cost) {
            self.measures.timing = true;
        }
        check_size(root, self)
    }
}

/// Whether an engine's `table` makes a grid of particles, probe fees or options.
fn varies_cost(table: &Node) -> bool {
    let keys = ["particles", "probe_fee"].into_iter().filter_map(|key| table.get(key));
    let options = table.get("options").map_or(&[][..], Node::entries);
    keys.chain(options).any(|axis| axis.items().len() > 1)
}

fn check_size(root: &Node, config: &Config) -> Result<(), ConfigError> {
    let count = config.engines.len();
    if count < 2 {
        let reason = format!("a tournament needs at least two engines, and this has {count}");
        return Err(root.blame("engine").error(format!("{reason}; add an [[engine]] table")));
    }
    if let Some(&variant) = config.variants.iter().find(|&&variant| config.games_of(variant) == 0) {
        let first = &config.engines[0];
        let reason = if config.design == Design::Gauntlet && !first.plays(variant) {
            format!("{:?} runs the gauntlet, but its `variants` lack {variant}", first.name)
        } else {
            format!("fewer than two engines play {variant}")
        };
        return Err(root.blame("variants").error(reason));
    }
    let games = config.games();
    if games > MAX_GAMES {
        let reason = format!("{games} games are past the limit of {MAX_GAMES} in a run");
        return Err(root.blame("pairs").error(reason));
    }
    Ok(())
}
