//! How the levels stand to each other: whether they are distinct engines, and in the right order.

use std::f64::consts::SQRT_2;

use kriegbench_stats::Estimate;

use super::fit::{CalibrationFit, miss};
use super::result::{CalibratedLevel, LevelStatus};
use super::spec::CalibrationSpec;
use crate::analysis::Caveat;
use crate::config::engine;

/// Two levels with neighbouring targets.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LevelStep {
    /// The level that should be weaker, as an index into the levels.
    pub lower: usize,
    /// The one that should be stronger.
    pub higher: usize,
    /// The lead of `higher` on fresh seeds, if the two are distinct engines that have played any.
    pub lead: Estimate,
}

impl LevelStep {
    /// Whether the fresh games show `higher` to be the stronger.
    pub fn is_shown(&self) -> bool {
        self.lead.low > Some(0.0)
    }

    /// Whether they show it to be the weaker.
    pub fn is_reversed(&self) -> bool {
        self.lead.high.is_some_and(|high| high < 0.0)
    }
}

/// A warning if two targets are nearer than the margin of a difference between two levels.
pub(super) fn caveat_of_spacing(spec: &CalibrationSpec) -> Option<Caveat> {
    let mut targets: Vec<_> = spec.targets.iter().collect();
    targets.sort_by(|a, b| a.elo.total_cmp(&b.elo));
    targets.dedup_by_key(|target| target.elo);
    let neighbours = targets.windows(2).map(|two| (two[1].elo - two[0].elo, two));
    let (spacing, two) = neighbours.min_by(|(a, _), (b, _)| a.total_cmp(b))?;
    if spacing >= SQRT_2 * spec.precision {
        return None;
    }
    Some(Caveat::Other(format!(
        "a precision of {} Elo cannot order levels as close as {} and {}, which are {} Elo apart. \
         To show their order, space the levels by three times the `precision` or more",
        spec.precision,
        two[0].name,
        two[1].name,
        (spacing * 100.0).round() / 100.0
    )))
}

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

    /// Levels of two families can have the same settings under two names.
    fn are_one_engine(&self, level: usize, other: usize) -> bool {
        let entrants = [level, other].map(|index| &self.picks[index].entrant);
        let variant = self.config.variants[0];
        match entrants.map(|entrant| engine::play_signature(entrant, variant)) {
            [Some(signature), Some(other)] => signature == other,
            _ => engine::write_settings(entrants[0]) == engine::write_settings(entrants[1]),
        }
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
        match [higher, lower].map(|level| self.confirmed_point(&self.picks[level].entrant)) {
            [Some(point), Some(other)] if !self.are_one_engine(higher, lower) => {
                self.confirmation.lead(point, other)
            }
            _ => Estimate::default(),
        }
    }
}

fn reachable(levels: &[CalibratedLevel]) -> Vec<usize> {
    (0..levels.len()).filter(|&index| levels[index].status != LevelStatus::OutOfReach).collect()
}
