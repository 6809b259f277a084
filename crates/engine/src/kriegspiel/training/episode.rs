//! From one finished game to gradients, by generalised advantage estimation (Schulman et al.,
//! 2016).

use kriegbench_board::{Color, Outcome};

use super::Summary;
use super::critic::{Critic, Inputs};
use super::self_play::{Opponent, TEMPERATURE};
use crate::kriegspiel::policy::PolicyNet;
use crate::kriegspiel::policy::features::{ActionFeatures, StateFeature, StateFeatures};
use crate::kriegspiel::policy::network::WIDTH;

/// For each turn. It makes a quick win better than a slow one.
const DISCOUNT: f32 = 0.998;
/// The λ of the advantages, and that of the critic's TD(λ) targets.
const GAE_LAMBDA: f32 = 0.85;
const CRITIC_LAMBDA: f32 = 0.95;
const DRAW_REWARD: f32 = -0.4;
/// A draw with more men on the board than this counts as a loss for both.
const MAX_MEN_IN_REWARDED_DRAW: u32 = 14;
/// A refusal takes time, so it has to be worth something.
const REFUSAL_PENALTY: f32 = 0.002;
/// Keeps the policy exploring.
const ENTROPY_BONUS: f32 = 0.0025;
/// Advantages are divided by the square root of this less the squared value. That is near the
/// result's standard deviation, so the turns of a game that is all but decided still count.
const MAX_RESULT_VARIANCE: f32 = 1.15;
/// Keeps logarithms finite.
const MIN_PROBABILITY: f32 = 1e-20;

pub(super) struct Action {
    pub(super) features: ActionFeatures,
    pub(super) probability: f32,
    pub(super) was_taken: bool,
}

pub(super) struct Decision {
    pub(super) state: StateFeatures,
    pub(super) actions: Vec<Action>,
}

/// One turn, which holds a decision for each attempt.
pub(super) struct Timestep {
    pub(super) critic_inputs: Inputs,
    pub(super) decisions: Vec<Decision>,
    pub(super) refusals: u8,
}

pub(super) struct Episode {
    /// White's and Black's. That of a side that is not learning is empty.
    pub(super) trajectories: [Vec<Timestep>; 2],
    pub(super) outcome: Outcome,
    pub(super) men_left: u32,
    pub(super) learner: Color,
    pub(super) opponent: Opponent,
}

pub(super) struct Gradients {
    pub(super) policy: PolicyNet,
    pub(super) critic: Critic,
    pub(super) summary: Summary,
}

impl Gradients {
    pub(super) fn new() -> Self {
        Self { policy: PolicyNet::ZERO, critic: Critic::ZERO, summary: Summary::default() }
    }
}

impl Episode {
    /// From −1 to 1. If a draw were worth half a win, both sides would learn to sit still.
    fn reward(&self, side: Color) -> f32 {
        match self.outcome.winner {
            Some(winner) if winner == side => 1.0,
            None if self.men_left <= MAX_MEN_IN_REWARDED_DRAW => DRAW_REWARD,
            _ => -1.0,
        }
    }

    pub(super) fn add_gradients(
        &self,
        policy: &PolicyNet,
        critic: &Critic,
        gradients: &mut Gradients,
    ) {
        let score = f32::from(self.outcome.half_points(self.learner)) / 2.0;
        gradients.summary.scores[self.opponent as usize].record(score);
        gradients.summary.plies.record(2.0 * self.trajectories[self.learner as usize].len() as f32);
        for side in Color::ALL {
            let mut next_value = self.reward(side);
            let mut advantage = 0.0;
            let mut critic_error = 0.0;
            for step in self.trajectories[side as usize].iter().rev() {
                let sums = critic.accumulate([0.0; WIDTH], 0, &step.critic_inputs);
                let value = critic.output(&sums).tanh();
                // Values are discounted towards a loss, which is −1.
                let td_error = DISCOUNT * (next_value + 1.0) - 1.0 - value;
                advantage = td_error + DISCOUNT * GAE_LAMBDA * advantage;
                critic_error = td_error + DISCOUNT * CRITIC_LAMBDA * critic_error;
                next_value = value;

                let deltas = critic.backward(&sums, critic_error, &mut gradients.critic);
                gradients.critic.add_input_gradients(0, &step.critic_inputs, &deltas);
                gradients.summary.critic_error.record(critic_error * critic_error);

                let scale = (MAX_RESULT_VARIANCE - value * value).sqrt().recip();
                let shaped_advantage =
                    advantage * scale - REFUSAL_PENALTY * f32::from(step.refusals);
                for decision in &step.decisions {
                    decision.add_policy_gradient(shaped_advantage, policy, gradients);
                }
            }
        }
    }
}

impl Action {
    fn log_probability(&self) -> f32 {
        self.probability.max(MIN_PROBABILITY).ln()
    }
}

impl Decision {
    fn add_policy_gradient(&self, advantage: f32, policy: &PolicyNet, gradients: &mut Gradients) {
        let entropy: f32 =
            self.actions.iter().map(|action| -action.probability * action.log_probability()).sum();
        gradients.summary.entropy.record(entropy);
        if self.actions.len() < 2 {
            return;
        }
        let state_sums = policy.state_sums(&self.state);
        let mut state_deltas = [0.0; WIDTH];
        for action in &self.actions {
            // The derivatives by this action's logit.
            let of_log_likelihood = f32::from(u8::from(action.was_taken)) - action.probability;
            let of_entropy = -action.probability * (action.log_probability() + entropy);
            let output_delta =
                (advantage * of_log_likelihood + ENTROPY_BONUS * of_entropy) / TEMPERATURE;
            let sums = policy.action_sums(state_sums, &action.features);
            let deltas = policy.backward(&sums, output_delta, &mut gradients.policy);
            gradients.policy.add_input_gradients(
                StateFeature::COUNT,
                &action.features.values,
                &deltas,
            );
            for (total, delta) in state_deltas.iter_mut().zip(deltas) {
                *total += delta;
            }
        }
        gradients.policy.add_input_gradients(0, &self.state.values, &state_deltas);
    }
}
