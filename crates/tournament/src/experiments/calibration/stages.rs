//! The pairs that each stage of a calibration has played.

use std::collections::BTreeMap;

use kriegbench_stats::{Curves, Duel, Point};

use crate::analysis::{Pair, PairCounts, StopRule};
use crate::config::{Config, Stage};

pub(super) struct PlayedStage {
    pub(super) stage: Stage,
    /// From the side of the pairing's first engine.
    pub(super) counts: PairCounts,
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
        self.stages.push(PlayedStage { stage, counts: PairCounts::default() });
    }
}

impl StopRule for StageCounts {
    fn add(&mut self, pair: &Pair<'_>) -> bool {
        let index = self.stages.partition_point(|played| played.stage.until_pair <= pair.number);
        self.stages[index].counts.add_pair(pair.half_points_of(pair.engines[0]));
        true
    }

    fn has_seen_enough(&self) -> bool {
        false
    }
}

pub(super) fn pairs_of(stages: &[PlayedStage]) -> u64 {
    stages.iter().map(|played| played.counts.pairs()).sum()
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
