//! What a tuning's games say so far, and which it plays next.

use std::collections::BTreeMap;

use kriegbench_game::{EngineConfig, TurnTimes};
use kriegbench_stats::tuning::{CONFIRMATION_SHARE, Goal, Trial, Tuner};
use kriegbench_tournament::config::grid::MAX_ENGINES;
use kriegbench_tournament::rounds::stages::{self, PlayedStage, StopReason};
use kriegbench_tournament::runner::NewStage;
use kriegbench_tournament::{Config, ConfigError};

use super::spec::TuningSpec;

/// The engines that the search leaves room for, so that a run can be confirmed and extended.
const SPARE_ENGINES: usize = 100;
/// A turn costs at least so many milliseconds, since a logarithm is taken.
const LEAST_COST: f64 = 1e-5;

pub(super) struct Search<'a> {
    pub(super) config: &'a Config,
    pub(super) spec: &'a TuningSpec,
    pub(super) stages: &'a [PlayedStage],
    /// By the games of the search alone.
    pub(super) tuner: Tuner<'a>,
    pub(super) best: EngineConfig,
}

impl<'a> Search<'a> {
    pub(super) fn new(
        config: &'a Config,
        spec: &'a TuningSpec,
        stages: &'a [PlayedStage],
    ) -> Result<Self, ConfigError> {
        let places: Vec<_> = config.engines.iter().map(|engine| spec.place_of(engine)).collect();
        let is_known = |engine: usize| places[engine].is_some() || config.anchor == Some(engine);
        let mut trials = Vec::new();
        let mut times = BTreeMap::<usize, TurnTimes>::new();
        let (searching, confirming) = stages::split(stages);
        for played in searching {
            let pairing = played.stage.pairing;
            if pairing.into_iter().all(is_known) {
                let places = pairing.map(|engine| places[engine].clone());
                trials.push(Trial { places, pentanomial: played.counts.pentanomial() });
            }
            for (engine, own) in pairing.into_iter().zip(played.times) {
                times.entry(engine).or_default().add(own);
            }
        }
        let cost = |(&engine, times): (&usize, &TurnTimes)| {
            Some((places[engine].clone()?, (1e3 * times.cost()?.as_secs_f64()).max(LEAST_COST)))
        };
        let costs: Vec<_> = times.iter().filter_map(cost).collect();
        let mut tuner = Tuner::fit(&spec.problem, &trials, &costs, config.seed);
        // What was confirmed stays the answer, whatever another build would make of the search.
        let mut confirmed = confirming.iter().flat_map(|played| played.stage.pairing);
        if let Some(place) = confirmed.find_map(|engine| places[engine].clone()) {
            tuner = tuner.settled_on(place);
        }
        Ok(Self { config, spec, stages, best: spec.engine_at(tuner.best())?, tuner })
    }

    /// The anchor, if the goal counts from it.
    pub(super) fn anchor(&self) -> Option<&'a EngineConfig> {
        let counts = matches!(self.spec.problem.goal, Goal::CheapestAbove(_));
        self.config.anchor.filter(|_| counts).map(|anchor| &self.config.engines[anchor])
    }

    pub(super) fn stop_reason(&self) -> StopReason {
        if !stages::are_complete(self.stages) {
            StopReason::Unfinished
        } else if stages::are_often_repeats(self.stages) {
            StopReason::Repeats
        } else if stages::pairs_of(self.stages) < self.config.pairs {
            StopReason::Unfinished
        } else {
            StopReason::Done
        }
    }

    /// The next round, once all before it is played. It is empty if there is no more to play.
    pub(super) fn next_round(&self) -> Result<Vec<NewStage>, ConfigError> {
        if self.stop_reason() != StopReason::Unfinished {
            return Ok(Vec::new());
        }
        let budget = self.config.pairs;
        let spent = stages::pairs_of(self.stages);
        let search_pairs = budget - (CONFIRMATION_SHARE * budget as f64).ceil() as u64;
        let room = (MAX_ENGINES - SPARE_ENGINES).saturating_sub(self.config.engines.len());
        let engine = |place: Option<Vec<f64>>| match place {
            Some(place) => self.spec.engine_at(&place),
            None => Ok(self.anchor().unwrap_or(&self.spec.base).clone()),
        };
        let mut round = Vec::new();
        for trial in self.tuner.next_round(search_pairs, spent, room as u64 / 2) {
            let [first, second] = trial.places.map(engine);
            round.push(NewStage {
                engines: [first?, second?],
                pairs: trial.pairs,
                confirms: false,
            });
        }
        Ok(if round.is_empty() { self.confirmation(budget - spent) } else { round })
    }

    /// The best settings against the starting ones, and against the anchor if that is another engine.
    fn confirmation(&self, pairs: u64) -> Vec<NewStage> {
        let base = &self.spec.base;
        let stage = |(opponent, pairs): (&EngineConfig, u64)| NewStage {
            engines: [self.best.clone(), opponent.clone()],
            pairs,
            confirms: true,
        };
        match self.anchor().filter(|anchor| anchor.name != base.name && pairs > 1) {
            Some(anchor) => [(base, pairs / 2), (anchor, pairs - pairs / 2)].map(stage).into(),
            None => vec![stage((base, pairs))],
        }
    }
}
