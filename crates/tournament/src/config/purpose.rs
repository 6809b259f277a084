//! What a config is read for, and what each use demands of it.

use std::path::Path;

use super::tree::Node;
use super::{Config, ConfigError, Format, MAX_GAMES, Override, file};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Purpose {
    #[default]
    Tournament,
    Gate,
    Calibration,
}

impl Purpose {
    pub(crate) fn command(self) -> &'static str {
        ["run", "gate", "calibrate"][self as usize]
    }
}

impl Config {
    /// Reads a file for a gate. Only the candidate and the baseline will play.
    ///
    /// # Errors
    /// As [`Self::load`], and if the config has several variants or no two engines to test.
    pub fn load_gate(path: &Path, overrides: &[Override]) -> Result<Self, ConfigError> {
        let config = Self::resolve(file::read(path)?, path, overrides, Purpose::Gate)?;
        let names = config.trial.clone().map(|trial| [trial.baseline, trial.candidate]);
        Ok(config.narrowed_to(&names.unwrap_or_default()))
    }

    /// Reads a file for a calibration. Only the anchor and variations of one engine will play.
    ///
    /// # Errors
    /// As [`Self::load`], and if the config has several variants, no anchor or no `[calibrate]`.
    pub fn load_calibration(path: &Path, overrides: &[Override]) -> Result<Self, ConfigError> {
        let config = Self::resolve(file::read(path)?, path, overrides, Purpose::Calibration)?;
        let names = config
            .anchor
            .zip(config.brief.clone())
            .map(|(anchor, brief)| [config.engines[anchor].name.clone(), brief.engine]);
        Ok(config.narrowed_to(&names.unwrap_or_default()))
    }

    /// The same with two engines, of which the first is the anchor.
    fn narrowed_to(mut self, names: &[String; 2]) -> Self {
        self.engines.retain(|entrant| names.contains(&entrant.name));
        self.anchor = self.engines.iter().position(|entrant| entrant.name == names[0]);
        self.trial = self.trial.filter(|_| self.purpose == Purpose::Gate);
        self.brief = self.brief.filter(|_| self.purpose == Purpose::Calibration);
        self.format = Format::RoundRobin;
        self
    }

    pub(super) fn check_purpose(&self, root: &Node) -> Result<(), ConfigError> {
        let (table, players) = match (self.purpose, &self.trial, &self.brief, self.anchor) {
            (Purpose::Gate, Some(trial), ..) => ("sprt", [&trial.candidate, &trial.baseline]),
            (Purpose::Calibration, _, Some(brief), Some(anchor)) => {
                ("calibrate", [&brief.engine, &self.engines[anchor].name])
            }
            (Purpose::Calibration, _, None, _) => {
                return Err(root.error("a calibration needs a [calibrate] table"));
            }
            (Purpose::Calibration, ..) => {
                return Err(root.error(
                    "a calibration needs an `anchor`: the engine that its ratings count from",
                ));
            }
            _ => return self.check_size(root),
        };
        let [variant] = self.variants[..] else {
            let message = format!(
                "`{}` takes one variant; give --set variants={}",
                self.purpose.command(),
                self.variants[0]
            );
            return Err(root.get("variants").unwrap_or(root).error(message));
        };
        for family in self
            .brief
            .iter()
            .flat_map(|brief| &brief.families)
            .filter(|_| self.purpose == Purpose::Calibration)
        {
            let [low, high] = family.dial.range;
            if family.member(low)?.is_twin_of(&family.member(high)?, variant) {
                return Err(root.get(table).unwrap_or(root).error(format!(
                    "`{}` has no effect in {variant}, so it cannot be varied there",
                    family.dial.key
                )));
            }
        }
        match self
            .engines
            .iter()
            .find(|entrant| players.contains(&&entrant.name) && !entrant.plays(variant))
        {
            Some(absent) => Err(root
                .get(table)
                .unwrap_or(root)
                .error(format!("the `variants` of {:?} lack {variant}", absent.name))),
            None => Ok(()),
        }
    }

    fn check_size(&self, root: &Node) -> Result<(), ConfigError> {
        let blame = |key| root.get(key).unwrap_or(root);
        if self.engines.len() < 2 {
            let count = self.engines.len();
            let advice = if self.brief.is_some() {
                "use `calibrate` for this config"
            } else {
                "add an [[engine]] table"
            };
            let message =
                format!("a tournament needs at least two engines, and this has {count}; {advice}");
            return Err(blame("engine").error(message));
        }
        if let Some(variant) = self.variants.iter().find(|&&variant| self.games_of(variant) == 0) {
            return Err(blame("variants").error(
                if self.format == Format::Gauntlet && !self.engines[0].plays(*variant) {
                    format!(
                        "{:?} runs the gauntlet, but its `variants` lack {variant}",
                        self.engines[0].name
                    )
                } else {
                    format!("fewer than two engines play {variant}")
                },
            ));
        }
        if self.games() > MAX_GAMES {
            return Err(blame("pairs").error(format!(
                "{} games are past the limit of {MAX_GAMES} in a run",
                self.games()
            )));
        }
        Ok(())
    }
}
