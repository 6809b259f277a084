//! Training the belief network to pick the true army from among particles.

use kriegbench_board::Army;

use super::gradients::Gradients;
use super::learner::InputList;
use crate::Rng;
use crate::kriegspiel::neural::network::{Row, Sums};
use crate::kriegspiel::neural::plausibility::{BeliefNet, Encoder};
use crate::kriegspiel::policy::state_features;
use crate::kriegspiel::tracker::Tracker;

/// The true army, and then particles.
const ARMIES: usize = 8;

/// Adds the gradient of the logarithm of the softmax at the true army.
#[inline(always)]
pub(super) fn add_gradient(
    net: &BeliefNet,
    tracker: &Tracker,
    truth: &Army,
    rng: &mut Rng,
    gradients: &mut Gradients,
) {
    let Tracker { view, facts, history, filter, .. } = tracker;
    let particles = filter.particles();
    if particles.is_empty() {
        return;
    }
    let mut state = InputList::new();
    Encoder::state(&state_features::of_state(history, view, facts, particles), &mut state);
    let shared = state.added_to(net.accumulator());
    let encoder = Encoder::new(facts, history);
    let mut inputs = [(); ARMIES].map(|()| InputList::new());
    let mut accumulators = [shared; ARMIES];
    let mut logits = [0.0; ARMIES];
    for index in 0..ARMIES {
        let army = if index == 0 { truth } else { &particles[rng.index(particles.len())].army };
        encoder.army(army, &mut inputs[index]);
        accumulators[index] = inputs[index].added_to(shared);
        logits[index] = accumulators[index].output();
    }

    let highest = logits.into_iter().fold(f32::MIN, f32::max);
    let weights = logits.map(|logit| (logit - highest).max(-30.0).exp());
    let total: f32 = weights.iter().sum();
    gradients.summary.belief_gain.record((ARMIES as f32 * weights[0] / total).ln());
    let mut shared_deltas = Row::ZERO;
    for index in 0..ARMIES {
        let delta = f32::from(u8::from(index == 0)) - weights[index] / total;
        let deltas = gradients.belief.add_output_gradient(&accumulators[index], delta);
        gradients.belief.add_input_gradients(&inputs[index], &deltas);
        shared_deltas.add_scaled(&deltas, 1.0);
    }
    gradients.belief.add_input_gradients(&state, &shared_deltas);
}
