//! One side's record of a game, and the gradients of the value network and the policy from it.
//!
//! The value network learns by TD(λ). For the policy it values every likely move in the true
//! position, which needs no sampling. What it cannot see, such as the worth of an answer, comes from
//! the difference between the λ-return and its value of the move that was made.

use kriegbench_board::{Move, Position, Square};

use super::charges;
use super::gradients::Gradients;
use super::learner::InputList;
use super::raid::{Aim, Raid};
use crate::kriegspiel::neural::decision::{Decision, Observer};
use crate::kriegspiel::neural::design::{Design, OPENING_TEMPERATURE, Phase};
use crate::kriegspiel::neural::math::squash;
use crate::kriegspiel::neural::network::{Inputs, Row, Sums};
use crate::kriegspiel::neural::search::value_of_move;
use crate::kriegspiel::neural::value;
use crate::kriegspiel::neural::weights::Weights;
use crate::kriegspiel::neural::world::{Context, World};
use crate::kriegspiel::particle::Style;
use crate::kriegspiel::policy::state_features;
use crate::kriegspiel::tracker::Tracker;

/// These three hold for each ply. The discount makes a quick win better than a slow one. The search
/// goes by small differences between values, which a short horizon estimates with less noise.
const DISCOUNT: f32 = 0.999;
const POLICY_LAMBDA: f32 = 0.92;
const VALUE_LAMBDAS: [f32; 2] = [0.65, 0.85];
/// The weight of the λ-return against that of the value network. Less is less noisy, and more
/// biased. It counts more where the value network cannot see what matters: in a raid, and in asking.
const RETURN_WEIGHT: f32 = 0.25;
const BLIND_RETURN_WEIGHT: f32 = 0.55;
/// A refusal takes time, so it has to be worth something.
const REFUSAL_PENALTY: f32 = 0.002;
/// Keeps the policy exploring in each phase, and above all keeps its openings mixed.
const ENTROPY_BONUS: [f32; 2] = [0.002, 0.001];
const OPENING_ENTROPY_BONUS: f32 = 0.02;
/// The opening's bonus fades over this many plies.
const OPENING_PLIES: u32 = 30;
/// Advantages are divided by the square root of this less the squared value. That is near the
/// result's standard deviation, so the turns of a game that is all but decided still count.
const MAX_RESULT_VARIANCE: f32 = 1.1;
/// Less likely actions add next to nothing to the gradient, and are not recorded.
const MIN_RECORDED_PROBABILITY: f32 = 0.004;

struct Action {
    inputs: InputList,
    probability: f32,
    was_taken: bool,
    /// The value after it in the true position, if it is a legal move.
    value: Option<f32>,
    penalty: f32,
}

struct Choice {
    state: InputList,
    actions: Vec<Action>,
    is_move: bool,
    return_weight: f32,
}

/// A position on either side's turn, and the choices that we made in it.
struct Step {
    phase: Phase,
    inputs: InputList,
    choices: Vec<Choice>,
    refusals: u32,
    plies: u32,
}

/// The turn that is being played.
struct Turn {
    phase: Phase,
    context: Context,
    world: World,
}

pub(super) struct Trajectory<'a> {
    design: Design,
    weights: &'a Weights,
    /// The value network's inputs on who the opponent is.
    opponent: [f32; 5],
    /// What a raider has yet to play, as we would see it as White.
    pub(super) raid: Option<(Aim, Raid)>,
    steps: Vec<Step>,
    turn: Option<Turn>,
}

impl<'a> Trajectory<'a> {
    pub(super) fn new(design: Design, weights: &'a Weights, opponent: [f32; 5]) -> Self {
        Self { design, weights, opponent, raid: None, steps: Vec::new(), turn: None }
    }

    #[inline(always)]
    fn encode_context(&self, context: &Context, inputs: &mut impl Inputs) {
        context.encode(inputs);
        inputs.add_all(value::Group::Opponent.at(0), &self.opponent);
    }

    #[inline(always)]
    fn push_step(&mut self, turn: &Turn, plies: u32) {
        let mut inputs = InputList::new();
        self.encode_context(&turn.context, &mut inputs);
        turn.world.encode(&mut inputs);
        self.steps.push(Step {
            phase: turn.phase,
            inputs,
            choices: Vec::new(),
            refusals: 0,
            plies,
        });
    }

    /// Starts our turn, unless it has begun. `truth` is as we would see it as White.
    #[inline(always)]
    pub(super) fn start_turn(&mut self, tracker: &Tracker, truth: Position, style: Style) {
        let Tracker { view, facts, history, filter, .. } = tracker;
        let particles = filter.particles();
        if self.turn.is_some() || particles.is_empty() {
            return;
        }
        let mut men = [0; Square::NUM];
        for square in particles.iter().flat_map(|particle| particle.army.men()) {
            men[square as usize] += 1;
        }
        let state = state_features::of_state(history, view, facts, particles);
        let context =
            Context::new(self.design.inputs, facts, history, &state, particles.len() as u32, &men);
        let phase = self.weights.phase(facts);
        let turn = Turn { phase, context, world: context.world(truth, style) };
        self.push_step(&turn, self.design.opening_plies(facts));
        self.turn = Some(turn);
    }

    pub(super) fn count_refusal(&mut self) {
        if let Some(step) = self.steps.last_mut() {
            step.refusals += 1;
        }
    }

    /// Ends our turn with a legal move, after which the game goes on.
    #[inline(always)]
    pub(super) fn end_turn(&mut self, mv: Move) {
        if let Some(Turn { phase, context, world }) = self.turn.take() {
            self.push_step(&Turn { phase, context, world: context.after(&world, mv) }, 0);
        }
    }

    /// The value of the last position, for a game that is cut short.
    pub(super) fn last_value(&self) -> f32 {
        let Some(step) = self.steps.last() else { return 0.0 };
        squash(step.inputs.added_to(self.weights.of(step.phase).value.accumulator()).output())
    }

    /// The value network learns the true `result`, and the policy that less `penalty`.
    #[inline(always)]
    pub(super) fn add_gradients(&self, result: f32, penalty: f32, gradients: &mut Gradients) {
        // Values are discounted towards a loss, which is −1.
        let discounted = |value: f32| DISCOUNT * (value + 1.0) - 1.0;
        let mut policy_return = result - penalty;
        let mut value_return = result;
        for step in self.steps.iter().rev() {
            let accumulator = step.inputs.added_to(self.weights.of(step.phase).value.accumulator());
            let value = squash(accumulator.output());
            let error = discounted(value_return) - value;
            let gradient = &mut gradients.phases[step.phase as usize].value;
            let deltas = gradient.add_output_gradient(&accumulator, error);
            gradient.add_input_gradients(&step.inputs, &deltas);
            gradients.summary.value_error.record(error * error);
            for choice in &step.choices {
                choice.add_gradient(self.weights, step, value, policy_return, gradients);
            }
            policy_return = value + POLICY_LAMBDA * (discounted(policy_return) - value);
            value_return = value + VALUE_LAMBDAS[step.phase as usize] * error;
        }
    }
}

impl Observer for Trajectory<'_> {
    #[inline(always)]
    fn decided(&mut self, decision: &Decision<'_>, scores: &[f32], picked: usize) {
        let Some(turn) = &self.turn else { return };
        let mut shared = self.weights.of(turn.phase).value.accumulator();
        self.encode_context(&turn.context, &mut shared);
        let best = scores.iter().copied().fold(f32::MIN, f32::max);
        let weight = |score: &f32| ((score - best) / OPENING_TEMPERATURE).max(-30.0).exp();
        let weights: Vec<f32> = scores.iter().map(weight).collect();
        let total: f32 = weights.iter().sum();
        let mut actions = Vec::new();
        for (index, weight) in weights.iter().enumerate() {
            let probability = weight / total;
            if index != picked && probability < MIN_RECORDED_PROBABILITY {
                continue;
            }
            let candidate = decision.candidates.get(index);
            let mut inputs = InputList::new();
            decision.encoder.action(&decision.features[index], candidate, &mut inputs);
            let value = match candidate {
                Some(candidate) => value_of_move(&turn.context, &shared, &turn.world, candidate.mv),
                None => None,
            };
            let penalty = match candidate.filter(|_| value.is_some()) {
                Some(legal) => {
                    charges::of(decision.encoder, legal, &turn.world.position, self.raid.as_ref())
                }
                None => 0.0,
            };
            actions.push(Action {
                inputs,
                probability,
                was_taken: index == picked,
                value,
                penalty,
            });
        }
        let mut state = InputList::new();
        decision.encoder.state(decision.counts, &mut state);
        if let Some(step) = self.steps.last_mut() {
            let is_move = decision.counts.is_some();
            let return_weight =
                if is_move && self.raid.is_none() { RETURN_WEIGHT } else { BLIND_RETURN_WEIGHT };
            step.choices.push(Choice { state, actions, is_move, return_weight });
        }
    }
}

impl Choice {
    /// `value` is that of `step`, and `achieved` the λ-return after our move in it.
    #[inline(always)]
    fn add_gradient(
        &self,
        weights: &Weights,
        step: &Step,
        value: f32,
        achieved: f32,
        gradients: &mut Gradients,
    ) {
        let total: f32 = self.actions.iter().map(|action| action.probability).sum();
        let mut entropy = 0.0;
        let mut legal_probability = 0.0;
        let mut legal_value = 0.0;
        let mut legal_penalty = 0.0;
        for action in &self.actions {
            entropy -= action.probability / total * (action.probability / total).ln();
            if let Some(value) = action.value {
                legal_probability += action.probability;
                legal_value += action.probability * value;
                legal_penalty += action.probability * action.penalty;
            }
        }
        if self.is_move {
            let summary = &mut gradients.summary;
            let mean = if step.plies < OPENING_PLIES / 2 {
                &mut summary.opening_entropy
            } else {
                &mut summary.entropy
            };
            mean.record(entropy);
        }
        if self.actions.len() < 2 {
            return;
        }
        // After a refusal or `any` the turn goes on, and is worth what its legal moves are.
        let mean_value =
            if legal_probability > 0.0 { legal_value / legal_probability } else { value };
        let mean_penalty = legal_penalty / legal_probability.max(f32::MIN_POSITIVE);
        let taken = self.actions.iter().find(|action| action.was_taken);
        let surprise = achieved - taken.and_then(|action| action.value).unwrap_or(mean_value);
        let scale = (MAX_RESULT_VARIANCE - value * value).sqrt().recip();
        let sampled_advantage =
            self.return_weight * surprise * scale - REFUSAL_PENALTY * step.refusals as f32;
        let opening = OPENING_PLIES.saturating_sub(step.plies) as f32 / OPENING_PLIES as f32;
        let opening_bonus = if self.is_move { opening * OPENING_ENTROPY_BONUS } else { 0.0 };
        let entropy_bonus = ENTROPY_BONUS[step.phase as usize] + opening_bonus;

        let shared = self.state.added_to(weights.of(step.phase).policy.accumulator());
        let gradient = &mut gradients.phases[step.phase as usize].policy;
        let mut shared_deltas = Row::ZERO;
        for action in &self.actions {
            // The derivatives by this action's logit.
            let probability = action.probability / total;
            let advantage = |value: f32| (value - mean_value) - (action.penalty - mean_penalty);
            let of_value = probability * scale * action.value.map_or(0.0, advantage);
            let of_log_likelihood = f32::from(u8::from(action.was_taken)) - probability;
            let of_entropy = -probability * (probability.ln() + entropy);
            let delta =
                of_value + sampled_advantage * of_log_likelihood + entropy_bonus * of_entropy;
            let accumulator = action.inputs.added_to(shared);
            let deltas = gradient.add_output_gradient(&accumulator, delta);
            gradient.add_input_gradients(&action.inputs, &deltas);
            shared_deltas.add_scaled(&deltas, 1.0);
        }
        gradient.add_input_gradients(&self.state, &shared_deltas);
    }
}
