//! Where a tuning stands, for those who show it.

use std::time::Duration;

use kriegbench_game::{EngineConfig, TurnTimes};
use kriegbench_stats::tuning::Goal;
use kriegbench_stats::{Estimate, Scores};
use kriegbench_tournament::config::grid::MAX_NAME_LENGTH;
use kriegbench_tournament::config::parameter::Parameter;
use kriegbench_tournament::rounds::stages::{self, StopReason};
use serde_json::Value as Json;

use super::search::Search;
use crate::curve::CurvePoint;

/// The steps by which a curve is drawn.
const CURVE_STEPS: u32 = 60;
/// A cost may be this many times its limit, since costs differ from one opponent to the next.
const COST_SLACK: f64 = 1.15;
const NAME_SUFFIX: &str = "-tuned";

#[derive(Clone, Debug)]
pub struct Tuning {
    /// The name of the engine that it started from.
    pub start: String,
    /// That engine with the best settings.
    pub tuned: EngineConfig,
    /// Its costs are in milliseconds.
    pub goal: Goal,
    pub settings: Vec<TunedSetting>,
    /// The lead of the best settings over the starting ones, on fresh seeds.
    pub gain: Estimate,
    /// The anchor, if the goal counts from it.
    pub anchor: Option<String>,
    /// Their lead over that on fresh seeds.
    pub above_anchor: Estimate,
    /// The cost of a turn on fresh seeds, with the best settings and with the starting ones.
    pub cost: Option<Duration>,
    pub start_cost: Option<Duration>,
    /// Whether the best settings surely miss the goal's cost or rating.
    pub misses_goal: bool,
    /// The pairs that have been played, those of them on fresh seeds, and those that were repeats.
    pub pairs: u64,
    pub confirming_pairs: u64,
    pub repeated_pairs: u64,
    pub stop_reason: StopReason,
}

#[derive(Clone, Debug)]
pub struct TunedSetting {
    /// As `vary` has it.
    pub key: String,
    /// Its starting value, unless that is the engine's own default.
    pub start: Option<f64>,
    pub best: f64,
    /// That as a config would give it.
    pub best_json: Json,
    /// Where it lies in the range, from 0 to 1.
    pub place: f64,
    pub range: [f64; 2],
    /// The lowest and the highest value that the games cannot tell from the best.
    pub near_best: [f64; 2],
    /// Each value's lead over the best, if the other settings suit it.
    pub curve: Vec<CurvePoint>,
}

impl Search<'_> {
    pub(super) fn result(&self) -> Tuning {
        let base = &self.spec.base;
        let (gain, times) = self.confirmed_against(base);
        let [cost, start_cost] = times.map(|times| times.cost());
        let above_anchor =
            self.anchor().map(|anchor| self.confirmed_against(anchor).0).unwrap_or_default();
        let stem: String = base.name.chars().take(MAX_NAME_LENGTH - NAME_SUFFIX.len()).collect();
        let settings = self.spec.parameters.iter().enumerate();
        let stop_reason = self.stop_reason();
        Tuning {
            start: base.name.clone(),
            tuned: EngineConfig { name: stem + NAME_SUFFIX, ..self.best.clone() },
            goal: self.spec.problem.goal,
            settings: settings.map(|(axis, parameter)| self.setting(axis, parameter)).collect(),
            misses_goal: stop_reason == StopReason::Done && self.misses_goal(cost, above_anchor),
            gain,
            anchor: self.anchor().map(|anchor| anchor.name.clone()),
            above_anchor,
            cost,
            start_cost,
            pairs: stages::pairs_of(self.stages),
            confirming_pairs: stages::pairs_of(stages::split(self.stages).1),
            repeated_pairs: stages::repeats_of(self.stages),
            stop_reason,
        }
    }

    /// The lead of the best settings over `opponent` on fresh seeds, and the times of both.
    fn confirmed_against(&self, opponent: &EngineConfig) -> (Estimate, [TurnTimes; 2]) {
        let engines = [&self.best, opponent].map(|each| self.config.engine_index(&each.name));
        let mut pentanomial = [0; 5];
        let mut times = [TurnTimes::default(); 2];
        for played in stages::split(self.stages).1 {
            let pairing = played.stage.pairing.map(Some);
            let Some(seat) = (0..2).find(|&seat| [pairing[seat], pairing[1 - seat]] == engines)
            else {
                continue;
            };
            for (points, count) in played.counts.pentanomial().into_iter().enumerate() {
                pentanomial[if seat == 0 { points } else { 4 - points }] += count;
            }
            times[0].add(played.times[seat]);
            times[1].add(played.times[1 - seat]);
        }
        if pentanomial == [0; 5] {
            return (Estimate::default(), times);
        }
        (Scores::from_counts(&pentanomial).elo(), times)
    }

    fn misses_goal(&self, cost: Option<Duration>, lead: Estimate) -> bool {
        match self.spec.problem.goal {
            Goal::Strongest => false,
            Goal::StrongestWithin(limit) => {
                cost.is_some_and(|cost| 1e3 * cost.as_secs_f64() > COST_SLACK * limit)
            }
            Goal::CheapestAbove(elo) => {
                // The search aims at the rating itself, so its own error is allowed for too.
                let search_margin =
                    self.tuner.lead(self.tuner.best(), None).margin().unwrap_or(0.0);
                let Estimate { value, high, .. } = lead;
                match (value, high) {
                    (Some(value), Some(high)) => elo - value > search_margin.hypot(high - value),
                    _ => high.is_some_and(|high| high < elo),
                }
            }
        }
    }

    fn setting(&self, axis: usize, parameter: &Parameter) -> TunedSetting {
        let place = self.tuner.best()[axis];
        let best = parameter.value_at(place);
        let mut values = parameter.values(CURVE_STEPS);
        values.push(best);
        values.sort_by(f64::total_cmp);
        values.dedup();
        let mut near_best = [best; 2];
        let mut curve = Vec::new();
        for value in values {
            let x = parameter.place_of(value);
            let settings = self.tuner.best_with(axis, x);
            if self.tuner.rivals_best(&settings) {
                near_best = [near_best[0].min(value), near_best[1].max(value)];
            }
            curve.push(CurvePoint { value, place: x, elo: self.tuner.band(&settings) });
        }
        TunedSetting {
            key: parameter.key.clone(),
            start: parameter.value_in(&self.spec.base),
            best,
            best_json: parameter.to_json(best),
            place,
            range: parameter.range,
            near_best,
            curve,
        }
    }
}
