//! The rounds that an experiment would plan, on games that are simulated or only timed. Nothing is stored.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use crate::Config;
use crate::analysis::PairCounts;
use crate::config::Stage;
use crate::runner::{Cost, NewStage, Pace, Pairing, Pilot};
use kriegbench_game::{EngineConfig, Error, TurnTimes};
use kriegbench_stats::random::Random;

use super::stages::{self, PlayedStage};

/// The stages of a round that are timed if its engines are external, of which a thread keeps only four.
const EXTERNAL_STAGES: usize = 2;

/// What an experiment plays next, after some stages.
pub type Planner<'a> = &'a dyn Fn(&Config, &[PlayedStage]) -> Result<Vec<NewStage>, Error>;

pub struct Rehearsal {
    pub config: Config,
    pub stages: Vec<PlayedStage>,
}

impl Rehearsal {
    /// It goes on from the stages that were `played`, as far as they were.
    pub fn new(config: &Config, played: &[PlayedStage]) -> Self {
        let mut rehearsal = Self { config: config.clone(), stages: Vec::new() };
        for each in played {
            rehearsal.push(each.clone());
        }
        rehearsal
    }

    fn push(&mut self, mut played: PlayedStage) {
        played.stage.until_pair =
            stages::pairs_of(&self.stages) + played.counts.pairs() + played.repeats;
        self.stages.push(played);
    }

    /// Takes a stage as played, with these `counts` and `times` from the side of its first engine.
    fn add(
        &mut self,
        stage: NewStage,
        mut counts: PairCounts,
        mut times: [TurnTimes; 2],
        continues: bool,
    ) {
        let mut pairing = stage.engines.map(|engine| {
            self.config.engine_index(&engine.name).unwrap_or_else(|| {
                self.config.engines.push(engine);
                self.config.engines.len() - 1
            })
        });
        if pairing[0] > pairing[1] {
            pairing.reverse();
            times.reverse();
            counts = counts.reversed();
        }
        let stage = Stage { pairing, until_pair: 0, confirms: stage.confirms, continues };
        self.push(PlayedStage { stage, counts, repeats: 0, times });
    }

    /// Plays to the end, as if each engine had the rating `elo_of` it, and equals drew this share of `draws`.
    pub fn simulate(
        mut self,
        planner: Planner<'_>,
        elo_of: impl Fn(&EngineConfig) -> f64,
        draws: f64,
        random: &mut Random,
    ) -> Result<Self, Error> {
        loop {
            let mut round = planner(&self.config, &self.stages)?.into_iter().peekable();
            if round.peek().is_none() {
                return Ok(self);
            }
            while let Some(stage) = round.next() {
                let lead = elo_of(&stage.engines[0]) - elo_of(&stage.engines[1]);
                let mut counts = PairCounts::default();
                for (points, pairs) in (0..).zip(random.pairs(lead, draws, stage.pairs)) {
                    (0..pairs).for_each(|_| counts.add(&[points / 2, points - points / 2]));
                }
                self.add(stage, counts, Default::default(), round.peek().is_some());
            }
        }
    }
}

/// The pace of an experiment, from its first rounds cut short. Their results steer it towards the engines
/// that it will play most, whose cost may be far from that of the first. Each round has one of the
/// `weights`, which add up to 1.
pub fn pace(
    config: &Config,
    planner: Planner<'_>,
    weights: &[f64],
    pilot: &mut Pilot<'_>,
) -> Result<Pace, Error> {
    let mut rehearsal = Rehearsal::new(config, &[]);
    let mut pace = Pace { game: Cost::default(), fixed: Cost::default(), threads: 1 };
    let mut game = Cost::default();
    for &weight in weights {
        let mut round = planner(&rehearsal.config, &rehearsal.stages)?;
        let games: u64 = round.iter().map(|stage| 2 * stage.pairs).sum();
        let externals = external_engines(&round);
        if externals > 0 {
            round.sort_by_key(|stage| Reverse(stage.pairs));
            round.truncate(EXTERNAL_STAGES);
        }
        if !round.is_empty() {
            let pairings = round.iter().map(|stage| Pairing {
                conditions: &config.conditions[0],
                engines: stage.engines.each_ref(),
                weight: stage.pairs as f64,
            });
            let timing = pilot.play(&pairings.collect::<Vec<_>>(), 1.0 / weights.len() as f64)?;
            // Each round starts its engines anew.
            let starts =
                timing.pace.fixed * (externals as f64 / external_engines(&round).max(1) as f64);
            game = timing.pace.game + starts * (1.0 / games as f64);
            pace.threads = timing.pace.threads;
            for (stage, (counts, times)) in round.into_iter().zip(timing.played) {
                rehearsal.add(stage, counts, times, false);
            }
        }
        pace.game = pace.game + game * weight;
    }
    Ok(pace)
}

fn external_engines(round: &[NewStage]) -> usize {
    let engines =
        round.iter().flat_map(|stage| &stage.engines).filter(|each| each.external().is_some());
    engines.map(|engine| &engine.name).collect::<BTreeSet<_>>().len()
}
