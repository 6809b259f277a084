//! Where a guard stands, and what it plays next. Both follow from its stored games alone.

use std::collections::BTreeMap;

use kriegbench_stats::guard::{Check, Guard as GuardTest};
use kriegbench_stats::{Estimate, Lead, Verdict};
use kriegbench_tournament::Config;
use kriegbench_tournament::runner::NewStage;

use super::spec::GuardSpec;
use crate::explain::Explanation;
use crate::stages;
use crate::stages::{PlayedStage, StopReason};

/// The pairs from which a failed level is explained, at the least.
const EXPLAINING_PAIRS: u64 = 64;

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
    pub(super) fn counted(&self, verdict: Verdict, fallback: Option<Verdict>) -> Verdict {
        match fallback {
            // Repeated games are no reason to wave a level through.
            Some(Verdict::Pass) if self.stop_reason == StopReason::Repeats => verdict,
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

/// The test after the whole rounds of some stages.
pub(super) struct RunningTest<'a> {
    config: &'a Config,
    spec: &'a GuardSpec,
    stages: &'a [PlayedStage],
    test: GuardTest,
}

impl<'a> RunningTest<'a> {
    pub(super) fn new(config: &'a Config, spec: &'a GuardSpec, stages: &'a [PlayedStage]) -> Self {
        let mut test = spec.test.clone();
        let mut pairs = 0;
        for round in stages.split_inclusive(|played| !played.stage.continues) {
            pairs += stages::pairs_of(round);
            // The gaps in a round could choose the verdict.
            if round.iter().any(|played| played.stage.until_pair > pairs) {
                break;
            }
            for played in round {
                let seat = |engine| spec.engines.iter().position(|&known| known == engine);
                if let [Some(first), Some(second)] = played.stage.pairing.map(seat) {
                    test.add([first, second], played.counts.pentanomial());
                }
            }
            test.decide();
        }
        Self { config, spec, stages, test }
    }

    /// The next round, once all before it is played. It is empty if there is no more to play.
    pub(super) fn next_round(&self) -> Vec<NewStage> {
        if stages::are_often_repeats(self.stages) {
            return Vec::new();
        }
        let in_config = |seats: [usize; 2]| seats.map(|seat| self.spec.engines[seat]);
        let exhausted = self.stages.iter().filter(|played| played.is_exhausted());
        let exhausted: Vec<[usize; 2]> = exhausted.map(|played| played.stage.pairing).collect();
        let can_play = |seats| {
            let [first, second] = in_config(seats);
            !exhausted.contains(&[first.min(second), first.max(second)])
        };
        let left = self.config.pairs.saturating_sub(stages::pairs_of(self.stages));
        let batches = self.test.next_round(left, can_play).into_iter();
        let mut round: Vec<_> =
            batches.map(|batch| (in_config(batch.engines), batch.pairs)).collect();
        if round.is_empty() {
            let wanted = self.pairs_to_explain().find(|(pairing, _)| !exhausted.contains(pairing));
            round.extend(wanted.filter(|&(_, pairs)| pairs <= left));
        }
        let stages = round.into_iter().map(|(engines, pairs)| NewStage {
            engines: engines.map(|engine| self.config.engines[engine].clone()),
            pairs,
            confirms: false,
        });
        stages.collect()
    }

    /// A gross change fails within a few games, which cannot show its cause. This is what each failed
    /// level still lacks against its commonest opponent.
    fn pairs_to_explain(&self) -> impl Iterator<Item = ([usize; 2], u64)> {
        let mut played = BTreeMap::new();
        for stage in self.stages {
            *played.entry(stage.stage.pairing).or_default() += stage.counts.pairs() + stage.repeats;
        }
        let seats = 1..self.spec.engines.len();
        let failed = seats.filter(|&seat| self.test.verdict_on(seat) == Verdict::Fail);
        failed.filter_map(move |seat| {
            let own =
                played.iter().filter(|(pairing, _)| pairing.contains(&self.spec.engines[seat]));
            let (&pairing, &pairs): (_, &u64) = own.max_by_key(|&(_, &pairs)| pairs)?;
            (pairs < EXPLAINING_PAIRS).then(|| (pairing, EXPLAINING_PAIRS - pairs))
        })
    }

    fn stop_reason(&self) -> StopReason {
        if self.test.checks().iter().all(|check| check.verdict != Verdict::Undecided) {
            StopReason::Done
        } else if !stages::are_complete(self.stages) || !self.next_round().is_empty() {
            StopReason::Unfinished
        } else if stages::pairs_of(self.stages) >= self.config.pairs {
            StopReason::Budget
        } else {
            StopReason::Repeats
        }
    }

    /// The same as [`Self::result`], with figures that allow for the stopping, which take longer.
    pub(super) fn final_result(mut self) -> Guard {
        self.test.allow_for_stopping();
        self.result()
    }

    pub(super) fn result(&self) -> Guard {
        let checks = self.test.checks();
        let (levels, steps) = checks.split_at(self.spec.targets.len());
        let step = |check: &Check| GuardedStep {
            higher: check.engines[0] - 1,
            lower: check.engines[1] - 1,
            target: check.target,
            lead: check.lead,
            verdict: check.verdict,
        };
        Guard {
            anchor: self.config.engines[self.spec.engines[0]].name.clone(),
            tolerance: self.spec.tolerance,
            alpha: self.spec.alpha,
            beta: self.spec.beta,
            verdict: self.test.verdict(),
            levels: levels.iter().map(|check| self.level(check)).collect(),
            steps: steps.iter().map(step).collect(),
            mean_shift: self.test.mean_shift(),
            pairs: stages::pairs_of(self.stages),
            repeated_pairs: stages::repeats_of(self.stages),
            limit: self.config.pairs,
            stop_reason: self.stop_reason(),
            error: None,
            anchor_shares_files: false,
            explanations: Vec::new(),
        }
    }

    fn level(&self, check: &Check) -> GuardedLevel {
        let seat = check.engines[0];
        let engine = self.spec.engines[seat];
        let own = self.stages.iter().filter(|played| played.stage.pairing.contains(&engine));
        GuardedLevel {
            name: self.config.engines[engine].name.clone(),
            target: check.target,
            margin: self.spec.targets[seat - 1].margin,
            verdict: self.test.verdict_on(seat),
            rating_verdict: check.verdict,
            elo: check.lead,
            pairs: own.map(|played| played.counts.pairs()).sum(),
            power: check.power(),
        }
    }
}
