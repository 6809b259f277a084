//! Measurements that go with a game but are no part of it: comparisons and exports ignore them.

use std::fmt;

const BRIER_KEYS: [&str; 2] = ["white_brier", "black_brier"];

/// A running mean of numbers from 0 to 1, in whole millionths so that it is stored exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Mean {
    millionths: u64,
    count: u64,
}

impl Mean {
    pub(crate) fn count(&mut self, value: f64) {
        self.millionths += (value * 1e6).round() as u64;
        self.count += 1;
    }

    pub(crate) fn value(self) -> Option<f64> {
        (self.count > 0).then(|| self.millionths as f64 / 1e6 / self.count as f64)
    }
}

/// In the journal these are words of the form `key=value`, or `-` where there is none.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Annotations {
    /// The Brier scores of White's and Black's beliefs at the start of their turns.
    pub(crate) brier: [Mean; 2],
}

impl Annotations {
    /// Skips the keys that it does not know, so that later releases can add some.
    pub(crate) fn read(text: &str) -> Option<Self> {
        let mut annotations = Self::default();
        for (key, value) in text.split_whitespace().filter_map(|word| word.split_once('=')) {
            if let Some(side) = BRIER_KEYS.iter().position(|&known| known == key) {
                let (millionths, count) = value.split_once('/')?;
                annotations.brier[side] =
                    Mean { millionths: millionths.parse().ok()?, count: count.parse().ok()? };
            }
        }
        Some(annotations)
    }
}

impl fmt::Display for Annotations {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let measured = BRIER_KEYS.iter().zip(self.brier).filter(|entry| entry.1.count > 0);
        let words: Vec<String> = measured
            .map(|(key, mean)| format!("{key}={}/{}", mean.millionths, mean.count))
            .collect();
        if words.is_empty() { f.write_str("-") } else { f.write_str(&words.join(" ")) }
    }
}
