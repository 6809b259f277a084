//! The pairs that each stage of a calibration has played.

use std::collections::BTreeMap;

use kriegbench_stats::{Curves, Duel, Point};

use crate::analysis::{Pair, PairCounts, StopRule};
use crate::config::{Config, Stage};

pub(super) struct PlayedStage {
    pub(super) stage: Stage,
    /// The pairs that are evidence, from the side of the pairing's first engine.
    pub(super) counts: PairCounts,
    /// The others, which were earlier pairs again.
    pub(super) repeats: u64,
}

/// A rule that never stops, since a stage ends where the schedule does.
pub(super) struct StageCounts {
    pub(super) stages: Vec<PlayedStage>,
}

impl StageCounts {
    pub(super) fn new(config: &Config) -> Self {
        let mut counts = Self { stages: Vec::new() };
        for &stage in config.format.stages() {
            counts.begin(stage);
        }
        counts
    }

    pub(super) fn begin(&mut self, stage: Stage) {
        self.stages.push(PlayedStage { stage, counts: PairCounts::default(), repeats: 0 });
    }
}

impl StopRule for StageCounts {
    fn add(&mut self, pair: &Pair<'_>) -> bool {
        let index = self.stages.partition_point(|played| played.stage.until_pair <= pair.number);
        let played = &mut self.stages[index];
        if pair.is_repeat {
            played.repeats += 1;
        } else {
            played.counts.add_pair(pair.half_points_of(pair.engines[0]));
        }
        !pair.is_repeat
    }

    fn has_seen_enough(&self) -> bool {
        false
    }
}

/// The pairs that were played, repeats included.
pub(super) fn pairs_of(stages: &[PlayedStage]) -> u64 {
    stages.iter().map(|played| played.counts.pairs() + played.repeats).sum()
}

pub(super) fn repeats_of(stages: &[PlayedStage]) -> u64 {
    stages.iter().map(|played| played.repeats).sum()
}

/// The curves through the games of `stages`, with each engine at its `point`.
pub(super) fn fit(stages: &[PlayedStage], point: impl Fn(usize) -> Point) -> Curves {
    let mut pairings = BTreeMap::<[usize; 2], PairCounts>::new();
    for played in stages {
        pairings.entry(played.stage.pairing).or_default().merge(&played.counts);
    }
    let mut duels = Vec::new();
    for (engines, counts) in pairings {
        duels.push(Duel { points: engines.map(&point), pentanomial: counts.pentanomial() });
    }
    Curves::fit(&duels)
}
