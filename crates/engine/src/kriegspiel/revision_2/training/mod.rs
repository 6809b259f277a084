//! Training revision 2's weights. `docs/engine.md` has the command.
//!
//! In the league the engine plays as usual, from its belief alone. The true positions are used only
//! afterwards: as examples for the belief network and the opponent model, and for the value network,
//! which is the critic of the policy gradient. The endgame network is trained apart.

mod discrimination;
mod game;
mod gradients;
mod imitation;
mod league;
mod learner;
mod raids;
mod stage;
mod summary;
mod trajectory;
mod value_iteration;

use self::gradients::Gradients;
use self::imitation::Tally;
use self::league::League;
use self::learner::{Adam, RowRates};
use self::stage::Stage;
pub use self::summary::{Mean, Summary};
pub use self::value_iteration::EndgameTrainer;
use super::network::Network;
use super::weights::Weights;
use super::{plausibility, policy, value};
use crate::Rng;
use crate::cpu::Cpu;
use crate::kriegspiel::revision_1;

/// A step is this many batches, each on a thread of its own, whatever the machine.
const BATCHES: u64 = 2;
const GAMES_PER_BATCH: u32 = 20;
const STEPS_PER_IMITATION: u64 = 80;

/// The state of a training run in the league.
pub struct Trainer {
    stage: Stage,
    weights: Weights,
    policy_optimiser: Adam<{ policy::WIDTH }>,
    value_optimiser: Adam<{ value::WIDTH }>,
    belief_optimiser: Adam<{ plausibility::WIDTH }>,
    tally: Tally,
    league: League,
    seed: u64,
    steps: u64,
}

impl Trainer {
    /// Starts from revision 1's policy and opponent model, and random weights for the rest.
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::new(seed, 0);
        let weights = Weights {
            policy: widened(revision_1::PolicyNet::trained(), &mut rng),
            value: Network::random(value::LAYOUT, 0.05, 0.1, &mut rng),
            belief: Network::random(plausibility::LAYOUT, 0.05, 0.1, &mut rng),
            opponent_model: revision_1::OPPONENT_MODEL.clone(),
        };
        Self::of_stage(stage::STRENGTH, weights, seed)
    }

    /// Goes on from the present weights, as their files have them, to guard against early mates.
    #[must_use]
    pub fn second_stage(&self) -> Self {
        let [policy, value, belief, opponent_model] = self.files().map(|(_, text)| text);
        let weights = Weights::parse(&policy, &value, &belief, &opponent_model);
        Self::of_stage(stage::SAFETY, weights, self.seed.wrapping_add(1))
    }

    fn of_stage(stage: Stage, weights: Weights, seed: u64) -> Self {
        // An input for one square is rare, so its gradient is mostly noise.
        let policy_rates = |group: &str| match group {
            "Origin" | "Target" => RowRates { learning: 0.5, decay: 0.05 },
            "OwnMan" | "EnemyPiece" | "EnemyKing" => RowRates { learning: 0.3, decay: 0.1 },
            _ => RowRates { learning: 1.0, decay: 0.0 },
        };
        let supervised_rates = |_: &str| RowRates { learning: 1.0, decay: 0.1 };
        Self {
            stage,
            league: League::new(stage, &weights),
            weights,
            policy_optimiser: Adam::new(policy::LAYOUT, policy_rates),
            value_optimiser: Adam::new(value::LAYOUT, supervised_rates),
            belief_optimiser: Adam::new(plausibility::LAYOUT, supervised_rates),
            tally: Tally::new(),
            seed,
            steps: 0,
        }
    }

    /// Plays some games and learns from them, at a share of the full learning rates.
    pub fn step(&mut self, rate: f32) -> Summary {
        self.league.renew(self.steps, &self.weights, self.seed);
        let trainer = &*self;
        let mut total = std::thread::scope(|scope| {
            let spawn = |batch| {
                scope.spawn(move || trainer.play_batch(1 + trainer.steps * BATCHES + batch))
            };
            let others: Vec<_> = (1..BATCHES).map(spawn).collect();
            let mut total = trainer.play_batch(1 + trainer.steps * BATCHES);
            for other in others {
                total.merge(other.join().expect("a game panicked"));
            }
            total
        });
        self.steps += 1;
        Cpu::fastest().run(
            #[inline(always)]
            || {
                let Weights { policy, value, belief, .. } = &mut self.weights;
                if self.steps > self.stage.warm_up_steps {
                    self.policy_optimiser.ascend(
                        policy,
                        &mut total.policy,
                        rate * self.stage.policy_rate,
                    );
                }
                self.value_optimiser.ascend(value, &mut total.value, rate * self.stage.value_rate);
                self.belief_optimiser.ascend(
                    belief,
                    &mut total.belief,
                    rate * self.stage.belief_rate,
                );
            },
        );
        self.tally.merge(&total.tally);
        if self.steps.is_multiple_of(STEPS_PER_IMITATION) {
            std::mem::replace(&mut self.tally, Tally::new())
                .improve(&mut self.weights.opponent_model);
        }
        for report in total.reports {
            self.league.learn_from(report);
        }
        total.summary
    }

    fn play_batch(&self, salt: u64) -> Gradients {
        let mut gradients = Gradients::new();
        let mut rng = Rng::new(self.seed, salt);
        for _ in 0..GAMES_PER_BATCH {
            game::play(&self.weights, &self.league.matchup(&mut rng), &mut rng, &mut gradients);
        }
        gradients
    }

    /// The name and the text of each file of weights.
    pub fn files(&self) -> [(&'static str, String); 4] {
        [
            ("policy.txt", self.weights.policy.to_text(policy::LAYOUT)),
            ("value.txt", self.weights.value.to_text(value::LAYOUT)),
            ("belief.txt", self.weights.belief.to_text(plausibility::LAYOUT)),
            ("opponent_model.txt", self.weights.opponent_model.to_text()),
        ]
    }

    /// The raid that does best at present for each colour, and its mean result.
    pub fn best_raids(&self) -> String {
        self.league.best_raids()
    }
}

/// A network that plays as `narrow` does, with new inputs and hidden units that have yet to learn.
fn widened(narrow: &revision_1::PolicyNet, rng: &mut Rng) -> policy::PolicyNet {
    let mut wide = policy::PolicyNet::random(policy::LAYOUT, 0.15, 0.01, rng);
    let shared_inputs = narrow.rows.len() - 1;
    let output = wide.rows.len() - 1;
    for (index, row) in wide.rows.iter_mut().enumerate() {
        if index < shared_inputs || index == output {
            let old = &narrow.rows[index.min(shared_inputs)];
            row.units[..old.len()].copy_from_slice(old);
        } else {
            row.units.fill(0.0);
        }
    }
    wide
}
