//! One round in the league: some hundreds of steps, each of which plays games and learns from them.

use super::game::{self, Pupil};
use super::gradients::Gradients;
use super::imitation::Tally;
use super::league::League;
use super::learner::{Adam, RowRates};
use super::raid::Aim;
use super::summary::Summary;
use crate::cpu::Cpu;
use crate::kriegspiel::neural::design::Design;
use crate::kriegspiel::neural::weights::Weights;
use crate::kriegspiel::neural::{plausibility, policy, value};
use crate::{Rng, Settings};

/// A step is this many batches, each on a thread of its own, whatever the machine.
const BATCHES: usize = 2;
const GAMES_PER_BATCH: u32 = 32;
const STEPS_PER_IMITATION: u64 = 50;
const STEPS_PER_RAID_SEARCH: u64 = 30;
/// The learning rates rise over a round's first steps, while the optimisers learn the gradients' scale.
const WARM_UP_STEPS: u64 = 12;

/// The learning rates at the height of the schedule, by phase. An ending has more that is new to learn.
const POLICY_RATES: [f32; 2] = [0.0006, 0.0013];
const VALUE_RATES: [f32; 2] = [0.00045, 0.001];
const BELIEF_RATE: f32 = 0.0008;

pub(super) struct Round {
    design: Design,
    predecessor: Settings,
    pub(super) weights: Weights,
    pub(super) league: League,
    pub(super) summary: Summary,
    optimisers: Vec<(Adam<{ policy::WIDTH }>, Adam<{ value::WIDTH }>)>,
    belief_optimiser: Adam<{ plausibility::WIDTH }>,
    /// Those of each batch. They are zero between steps.
    gradients: [Gradients; BATCHES],
    seed: u64,
    steps: u64,
}

impl Round {
    pub(super) fn new(
        design: Design,
        predecessor: Settings,
        weights: Weights,
        league: League,
        seed: u64,
    ) -> Self {
        // An input for one square is rare, so its gradient is mostly noise.
        let policy_rates = |group: &str| match group {
            "Origin" | "Target" => RowRates { learning: 0.5, decay: 0.05 },
            "OwnMan" | "EnemyPiece" | "EnemyKing" => RowRates { learning: 0.3, decay: 0.1 },
            "QueenExposure" | "Hunt" => RowRates { learning: 3.0, decay: 0.05 },
            _ => RowRates { learning: 1.0, decay: 0.0 },
        };
        let supervised_rates = |_: &str| RowRates { learning: 1.0, decay: 0.1 };
        let optimisers = |_| {
            let policy = Adam::new(policy::layout(design.inputs), policy_rates);
            (policy, Adam::new(value::layout(design.inputs), supervised_rates))
        };
        Self {
            design,
            predecessor,
            optimisers: weights.phases.iter().map(optimisers).collect(),
            belief_optimiser: Adam::new(plausibility::LAYOUT, supervised_rates),
            gradients: [(); BATCHES].map(|()| Gradients::new(&weights)),
            weights,
            league,
            summary: Summary::default(),
            seed,
            steps: 0,
        }
    }

    /// Plays some games and learns from them, at a share of the full learning rates.
    pub(super) fn step(&mut self, rate: f32) {
        self.steps += 1;
        self.play_batches();
        let rate = rate * self.steps.min(WARM_UP_STEPS) as f32 / WARM_UP_STEPS as f32;
        let [total, others @ ..] = &mut self.gradients;
        Cpu::fastest().run(
            #[inline(always)]
            || {
                others.iter_mut().for_each(|other| total.absorb(other));
                for (phase, (policy, value)) in self.optimisers.iter_mut().enumerate() {
                    let (nets, gradients) =
                        (&mut self.weights.phases[phase], &mut total.phases[phase]);
                    policy.ascend(
                        &mut nets.policy,
                        &mut gradients.policy,
                        rate * POLICY_RATES[phase],
                    );
                    value.ascend(&mut nets.value, &mut gradients.value, rate * VALUE_RATES[phase]);
                }
                let belief = &mut self.weights.belief;
                self.belief_optimiser.ascend(belief, &mut total.belief, rate * BELIEF_RATE);
            },
        );
        if self.steps.is_multiple_of(STEPS_PER_IMITATION) {
            let tally = std::mem::replace(&mut total.tally, Tally::new());
            tally.improve(&mut self.weights.opponent_model);
        }
        self.summary.merge(&std::mem::take(&mut total.summary));
        total.reports.drain(..).for_each(|report| self.league.learn_from(report));
        // Half a period in, there are openings enough to search against.
        if self.steps % STEPS_PER_RAID_SEARCH == STEPS_PER_RAID_SEARCH / 2 {
            let aim = Aim::ALL[(self.steps / STEPS_PER_RAID_SEARCH) as usize % Aim::ALL.len()];
            self.league.renew_raids(aim, self.seed, self.steps);
        }
    }

    fn play_batches(&mut self) {
        let Self { design, predecessor, seed, steps, .. } = *self;
        let pupil = Pupil { design, weights: &self.weights, predecessor };
        let league = &self.league;
        std::thread::scope(|scope| {
            for (batch, gradients) in (0..).zip(&mut self.gradients) {
                scope.spawn(move || {
                    let mut rng = Rng::new(seed, steps * BATCHES as u64 + batch);
                    for _ in 0..GAMES_PER_BATCH {
                        game::play(pupil, &league.matchup(&mut rng), &mut rng, gradients);
                    }
                });
            }
        });
    }
}
