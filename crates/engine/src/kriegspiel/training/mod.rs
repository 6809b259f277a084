//! Training the policy network by self-play, with an actor and a critic.
//!
//! The engine plays as usual, from its belief alone, but samples its actions by the softmax of
//! their scores. Afterwards a critic, which sees the true positions, gives each turn's advantage
//! for the policy gradient. The critic plays no part in any game.

mod adam;
mod critic;
mod episode;
mod imitation;
mod self_play;
mod summary;

use self::adam::Adam;
use self::critic::Critic;
use self::episode::Gradients;
pub use self::imitation::fit_opponent_model;
pub use self::summary::{Mean, Summary};
use super::policy::PolicyNet;
pub use super::weights_file::ParseError;
use crate::Rng;

const GAMES_PER_THREAD: u64 = 12;
const CRITIC_LEARNING_RATE: f32 = 0.003;
/// After this many steps, the present weights join the past opponents.
const STEPS_PER_SNAPSHOT: u64 = 1500;

/// The state of a training run.
pub struct Trainer {
    policy: PolicyNet,
    critic: Critic,
    policy_optimiser: Adam<PolicyNet>,
    critic_optimiser: Adam<Critic>,
    /// Earlier weights, which stay on as opponents so that what beat them is not forgotten.
    past_opponents: Vec<PolicyNet>,
    seed: u64,
    steps: u64,
}

impl Trainer {
    /// Goes on from the weights that the engine was built with.
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::new(seed, 0);
        let mut policy = PolicyNet::trained().clone();
        let mut critic = Critic::ZERO;
        policy.initialise_unused_units(&mut rng);
        critic.initialise_unused_units(&mut rng);
        Self {
            policy,
            critic,
            policy_optimiser: Adam::new(),
            critic_optimiser: Adam::new(),
            past_opponents: vec![PolicyNet::trained().clone()],
            seed,
            steps: 0,
        }
    }

    /// Adds other weights to play against, the more unlike these the better.
    ///
    /// # Errors
    /// If `weights` is not the text of a complete weights file.
    pub fn add_opponent(&mut self, weights: &str) -> Result<(), ParseError> {
        self.past_opponents.push(PolicyNet::parse(weights)?);
        Ok(())
    }

    /// Plays a batch of games and learns from them. With a rate of 0 only the critic learns.
    pub fn step(&mut self, threads: u64, learning_rate: f32) -> Summary {
        let trainer = &*self;
        let batches: Vec<Gradients> = std::thread::scope(|scope| {
            let spawn = |thread| {
                scope.spawn(move || trainer.play_batch(1 + trainer.steps * threads + thread))
            };
            let running: Vec<_> = (0..threads).map(spawn).collect();
            running.into_iter().map(|thread| thread.join().expect("a game panicked")).collect()
        });
        let policy_gradients = batches.iter().map(|batch| &batch.policy);
        let critic_gradients = batches.iter().map(|batch| &batch.critic);
        self.policy_optimiser.ascend(&mut self.policy, policy_gradients, learning_rate);
        self.critic_optimiser.ascend(&mut self.critic, critic_gradients, CRITIC_LEARNING_RATE);
        self.steps += 1;
        if self.steps.is_multiple_of(STEPS_PER_SNAPSHOT) {
            self.past_opponents.push(self.policy.clone());
        }
        let mut summary = Summary::default();
        for batch in &batches {
            summary.merge(&batch.summary);
        }
        summary
    }

    fn play_batch(&self, salt: u64) -> Gradients {
        let mut gradients = Gradients::new();
        let mut rng = Rng::new(self.seed, salt);
        for _ in 0..GAMES_PER_THREAD {
            let episode = self_play::play(&self.policy, &self.past_opponents, &mut rng);
            episode.add_gradients(&self.policy, &self.critic, &mut gradients);
        }
        gradients
    }

    /// The text of `weights.txt`.
    pub fn weights(&self) -> String {
        self.policy.to_text()
    }
}
