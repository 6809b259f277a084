//! How the levels stand to each other: whether they are distinct engines, and in the right order.

use kriegbench_stats::Estimate;

use super::fit::{CalibrationFit, are_one_engine, miss};
use super::result::{CalibratedLevel, LevelStatus, LevelStep};

impl CalibrationFit<'_> {
    /// Of the levels that came out as one engine, only the nearest to its target stays confirmed.
    pub(super) fn mark_same_engines(&self, levels: &mut [CalibratedLevel]) {
        let distance = |level: &CalibratedLevel| {
            let rating =
                if level.confirmed.value.is_some() { level.confirmed } else { level.fitted };
            miss(rating, level.target)
        };
        let mut nearest_first = reachable(levels);
        nearest_first.sort_by(|&a, &b| distance(&levels[a]).total_cmp(&distance(&levels[b])));
        for (place, &index) in nearest_first.iter().enumerate() {
            let mut nearer = nearest_first[..place].iter().copied();
            let level = &mut levels[index];
            level.same_as = nearer.find(|&other| self.are_one_engine(index, other));
            if level.same_as.is_some() && level.status == LevelStatus::Confirmed {
                level.status = LevelStatus::Duplicate;
            }
        }
    }

    fn are_one_engine(&self, level: usize, other: usize) -> bool {
        are_one_engine(self.config, [level, other].map(|index| &self.picks[index].engine))
    }

    /// Each level that is within reach, against each with the next higher target.
    pub(super) fn steps(&self, levels: &[CalibratedLevel]) -> Vec<LevelStep> {
        let mut ascending = reachable(levels);
        ascending.sort_by(|&a, &b| levels[a].target.total_cmp(&levels[b].target));
        let tiers: Vec<&[usize]> =
            ascending.chunk_by(|&a, &b| levels[a].target == levels[b].target).collect();
        let mut steps = Vec::new();
        for two in tiers.windows(2) {
            for &lower in two[0] {
                for &higher in two[1] {
                    steps.push(LevelStep { lower, higher, lead: self.lead(higher, lower) });
                }
            }
        }
        steps
    }

    fn lead(&self, higher: usize, lower: usize) -> Estimate {
        match [higher, lower].map(|level| self.point_if_played(level)) {
            [Some(point), Some(other)] if !self.are_one_engine(higher, lower) => {
                self.confirmation.lead(point, other)
            }
            _ => Estimate::default(),
        }
    }
}

/// The steps that keep a ladder undecided: those between confirmed levels whose order is not shown. A
/// ladder with duplicates has failed, whatever its order is.
pub(super) fn in_doubt<'a>(
    levels: &[CalibratedLevel],
    steps: &'a [LevelStep],
) -> Vec<&'a LevelStep> {
    if levels.iter().any(|level| level.status == LevelStatus::Duplicate) {
        return Vec::new();
    }
    let is_confirmed = |level: usize| levels[level].status == LevelStatus::Confirmed;
    let is_in_doubt = |step: &&LevelStep| {
        !step.is_shown() && is_confirmed(step.lower) && is_confirmed(step.higher)
    };
    steps.iter().filter(is_in_doubt).collect()
}

fn reachable(levels: &[CalibratedLevel]) -> Vec<usize> {
    (0..levels.len()).filter(|&index| levels[index].status != LevelStatus::OutOfReach).collect()
}
