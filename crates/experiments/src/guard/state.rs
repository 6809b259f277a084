//! The running test, and what it plays next. Both follow from the stored games alone.
//!
//! The test numbers its own engines: the anchor is 0, and the levels follow in their order.

use std::collections::BTreeMap;

use kriegbench_stats::Verdict;
use kriegbench_stats::guard::{Check, Guard as GuardTest};
use kriegbench_tournament::Config;
use kriegbench_tournament::rounds::stages::{self, PlayedStage, StopReason};
use kriegbench_tournament::runner::NewStage;

use super::result::{Guard, GuardedLevel, GuardedStep};
use super::spec::GuardSpec;
use crate::explain::EXPLAINING_PAIRS;

const ANCHOR: usize = 0;
const FIRST_LEVEL: usize = 1;
/// No forecast looks further than so many more pairs.
const MAX_FORECAST: u64 = 10_000_000;

/// The test after the whole rounds of some stages.
pub(super) struct GuardState<'a> {
    config: &'a Config,
    spec: &'a GuardSpec,
    stages: &'a [PlayedStage],
    test: GuardTest,
}

impl<'a> GuardState<'a> {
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
                let number = |engine| spec.engines.iter().position(|&known| known == engine);
                if let [Some(first), Some(second)] = played.stage.pairing.map(number) {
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
        let in_config = |numbers: [usize; 2]| numbers.map(|number| self.spec.engines[number]);
        let exhausted = self.stages.iter().filter(|played| played.is_exhausted());
        let exhausted: Vec<[usize; 2]> = exhausted.map(|played| played.stage.pairing).collect();
        let can_play = |numbers| {
            let [first, second] = in_config(numbers);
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
        let numbers = FIRST_LEVEL..self.spec.engines.len();
        let failed = numbers.filter(|&number| self.test.verdict_on(number) == Verdict::Fail);
        failed.filter_map(move |number| {
            let own =
                played.iter().filter(|(pairing, _)| pairing.contains(&self.spec.engines[number]));
            let (&pairing, &pairs): (_, &u64) = own.max_by_key(|&(_, &pairs)| pairs)?;
            (pairs < EXPLAINING_PAIRS).then(|| (pairing, EXPLAINING_PAIRS - pairs))
        })
    }

    /// The mean number of further pairs, if the undecided levels have not changed and there is no limit.
    pub(super) fn pairs_to_go(&self) -> u64 {
        let spent = stages::pairs_of(self.stages);
        let of_test = self.test.forecast(spent + MAX_FORECAST).saturating_sub(spent);
        of_test.max(stages::pairs_lacking(self.stages))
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
            higher: check.engines[0] - FIRST_LEVEL,
            lower: check.engines[1] - FIRST_LEVEL,
            target: check.target,
            lead: check.lead,
            verdict: check.verdict,
        };
        Guard {
            anchor: self.config.engines[self.spec.engines[ANCHOR]].name.clone(),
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
            pairs_to_go: 0,
            stop_reason: self.stop_reason(),
            error: None,
            anchor_shares_files: false,
            explanations: Vec::new(),
        }
    }

    fn level(&self, check: &Check) -> GuardedLevel {
        let number = check.engines[0];
        let engine = self.spec.engines[number];
        let own = self.stages.iter().filter(|played| played.stage.pairing.contains(&engine));
        GuardedLevel {
            name: self.config.engines[engine].name.clone(),
            target: check.target,
            margin: self.spec.targets[number - FIRST_LEVEL].margin,
            verdict: self.test.verdict_on(number),
            rating_verdict: check.verdict,
            elo: check.lead,
            pairs: own.map(|played| played.counts.pairs()).sum(),
            power: check.power(),
        }
    }
}
