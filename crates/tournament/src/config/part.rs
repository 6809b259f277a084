//! The share of a run that one process plays: `--shard` and `--pair-range`.

use std::ops::Range;

use super::error::{ConfigError, Origin};

/// The pair numbers that one process plays. The games are the same whoever plays them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    pub range: Range<u64>,
    /// Its pair numbers leave this remainder when they are divided by `shards`.
    shard: u64,
    shards: u64,
}

impl Part {
    pub const WHOLE: Self = Self { range: 0..u64::MAX, shard: 0, shards: 1 };

    pub fn holds(&self, pair: u64) -> bool {
        self.range.contains(&pair) && pair % self.shards == self.shard
    }

    /// Its pair numbers in a run of so many rounds.
    pub fn pairs(&self, rounds: u64) -> impl ExactSizeIterator<Item = u64> + Send + use<> {
        let start = self.range.start.min(rounds);
        let end = self.range.end.min(rounds);
        let first = start + (self.shard + self.shards - start % self.shards) % self.shards;
        (first.min(end) as u32..end as u32).step_by(self.shards as usize).map(u64::from)
    }

    /// Reads the shard `I/N`, which has every Nth pair from the Ith on, and the pair numbers `A..B`,
    /// from 0 and without B, of a run of so many `pairs`.
    pub(super) fn read(
        shard: Option<&str>,
        pair_range: Option<&str>,
        pairs: u64,
        is_seed_drawn: bool,
    ) -> Result<Self, ConfigError> {
        let mut part = Self::WHOLE;
        let mut first_argument = None;
        if let Some(text) = shard {
            let origin = Origin::Named(format!("--shard {text}"));
            match two_numbers(text, "/") {
                Some([shard, shards]) if (1..=shards).contains(&shard) => {
                    part.shard = shard - 1;
                    part.shards = shards;
                }
                _ => return Err(origin.error("expected I/N with I from 1 to N, such as 2/8")),
            }
            first_argument = Some(origin);
        }
        if let Some(text) = pair_range {
            let origin = Origin::Named(format!("--pair-range {text}"));
            match two_numbers(text, "..") {
                Some([start, end]) if start < end => part.range = start..end,
                _ => {
                    let form = "expected A..B with A below B, such as 0..100; pair B is left out";
                    return Err(origin.error(form));
                }
            }
            if part.range.start >= pairs {
                return Err(origin.error(format!("the run has only the pairs 0..{pairs}")));
            }
            first_argument.get_or_insert(origin);
        }
        if is_seed_drawn && let Some(origin) = first_argument {
            let reason = "the parts of a run must share its seed; set `seed` or give --seed N";
            return Err(origin.error(reason));
        }
        Ok(part)
    }
}

fn two_numbers(text: &str, separator: &str) -> Option<[u64; 2]> {
    let number = |text: &str| text.trim().parse::<u32>().ok().map(u64::from);
    let (first, second) = text.split_once(separator)?;
    Some([number(first)?, number(second)?])
}
