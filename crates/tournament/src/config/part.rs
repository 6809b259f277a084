//! `--shard` and `--pair-range`.

use super::{Config, ConfigError};
use crate::error::Origin;
use crate::schedule::Part;

impl Config {
    /// The same tournament, of which only a part is to be played here: shard `I/N`, which has every
    /// Nth pair from the Ith on, and the pair numbers `A..B`, from 0 and without B.
    ///
    /// # Errors
    /// If either is malformed, or the config leaves its seed to chance.
    pub fn with_part(
        self,
        shard: Option<&str>,
        pair_range: Option<&str>,
    ) -> Result<Self, ConfigError> {
        let number = |text: &str| text.trim().parse::<u32>().ok().map(u64::from);
        let mut part = Part::WHOLE;
        let mut blamed = None;
        if let Some(text) = shard {
            let origin = blamed.insert(Origin::Named(format!("--shard {text}")));
            let read = text.split_once('/').and_then(|(shard, shards)| {
                Some((number(shard)?.checked_sub(1)?, number(shards)?))
            });
            (part.shard, part.shards) = read
                .filter(|(shard, shards)| shard < shards)
                .ok_or_else(|| origin.error("expected I/N with I from 1 to N, such as 2/8"))?;
        }
        if let Some(text) = pair_range {
            let origin = blamed.insert(Origin::Named(format!("--pair-range {text}")));
            let read =
                text.split_once("..").and_then(|(start, end)| Some(number(start)?..number(end)?));
            part.range = read.filter(|range| !range.is_empty()).ok_or_else(|| {
                origin.error("expected A..B with A below B, such as 0..100; pair B is left out")
            })?;
            if part.range.start >= self.pairs {
                return Err(origin.error(format!("the run has only the pairs 0..{}", self.pairs)));
            }
        }
        match blamed.filter(|_| self.is_seed_drawn) {
            Some(origin) => {
                Err(origin
                    .error("the parts of a run must share its seed; set `seed` or give --seed N"))
            }
            None => Ok(Self { part, ..self }),
        }
    }
}
