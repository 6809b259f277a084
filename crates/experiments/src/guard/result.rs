//! Where a guard stands.

use kriegbench_stats::{Estimate, Lead, Verdict};
use kriegbench_tournament::rounds::stages::StopReason;

use crate::explain::Explanation;

#[derive(Clone, Debug)]
pub struct Guard {
    pub anchor: String,
    pub tolerance: f64,
    pub alpha: f64,
    pub beta: f64,
    pub verdict: Verdict,
    pub levels: Vec<GuardedLevel>,
    /// The neighbours that are near enough to change places within the tolerance.
    pub steps: Vec<GuardedStep>,
    /// By how much the levels are above their targets, on average.
    pub mean_shift: Estimate,
    /// The pairs that have been played, and those of them that repeated an earlier one.
    pub pairs: u64,
    pub repeated_pairs: u64,
    pub limit: u64,
    /// The further pairs that it would need, if that limit was too low.
    pub pairs_to_go: u64,
    pub stop_reason: StopReason,
    /// What broke, if it has no verdict for that reason.
    pub error: Option<String>,
    /// Whether the anchor runs the very files that a level does, and so changes when that does.
    pub anchor_shares_files: bool,
    /// For the first failed levels, how each plays beside its commonest opponent.
    pub explanations: Vec<Explanation>,
}

#[derive(Clone, Debug)]
pub struct GuardedLevel {
    pub name: String,
    pub target: f64,
    /// Half the width of the target's own 95% interval.
    pub margin: f64,
    /// On its rating, and on its lead over the level below.
    pub verdict: Verdict,
    /// On its rating alone.
    pub rating_verdict: Verdict,
    /// Its rating by the games up to that verdict.
    pub elo: Estimate,
    /// The pairs that it has played.
    pub pairs: u64,
    /// The least chance that a move of its true rating by the tolerance is caught.
    pub power: f64,
}

#[derive(Clone, Debug)]
pub struct GuardedStep {
    /// Indices into the levels.
    pub higher: usize,
    pub lower: usize,
    pub target: f64,
    pub lead: Estimate,
    pub verdict: Verdict,
}

impl GuardedLevel {
    /// By how much it is above its target. After a sweep, that is how much at the least.
    pub fn distance(&self) -> f64 {
        let Estimate { value, low, high } = self.elo;
        value.or(low).or(high).map_or(0.0, |elo| elo - self.target)
    }
}

impl Guard {
    /// What its own `verdict` or a level's counts as, with `fallback` for one that is undecided.
    pub(super) fn verdict_or(&self, verdict: Verdict, fallback: Option<Verdict>) -> Verdict {
        match fallback {
            // Repeated games are no reason to wave a level through.
            Some(Verdict::Pass) if self.stop_reason == StopReason::Repeats => verdict,
            Some(_) if self.stop_reason == StopReason::Unfinished => verdict,
            Some(fallback) if verdict == Verdict::Undecided => fallback,
            _ => verdict,
        }
    }

    /// The lead of one of its engines over another, by the figures that it gives. The anchor is never
    /// the first.
    pub(super) fn lead(&self, [first, second]: [&str; 2]) -> Option<Lead> {
        let level = |name| self.levels.iter().position(|level| level.name == name);
        let first = level(first)?;
        let own = self.levels[first].elo;
        let Some(second) = level(second) else { return Some(Lead::of_elo(own)) };
        let step = |higher, lower| {
            let found = self.steps.iter().find(|step| [step.higher, step.lower] == [higher, lower]);
            found.map(|step| Lead::of_elo(step.lead))
        };
        let tested = step(first, second).or(step(second, first).map(Lead::reversed));
        Some(tested.unwrap_or(Lead::of_elo(own.less(self.levels[second].elo))))
    }
}
