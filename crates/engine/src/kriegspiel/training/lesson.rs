//! From one finished game to gradients, by generalised advantage estimation (Schulman et al., 2016).

use kriegbench_board::{Color, Outcome};

use super::Summary;
use super::critic::{Critic, Inputs};
use super::sparring::TEMPERATURE;
use crate::kriegspiel::choice::Gain;
use crate::kriegspiel::choice::features::{OfSituation, Prospect, Situation};
use crate::kriegspiel::choice::network::WIDTH;

/// For each turn. It makes a quick win better than a slow one.
const DISCOUNT: f32 = 0.998;
/// How far a turn is judged by what followed, and not by the critic's next opinion.
const TRACE: f32 = 0.85;
/// The same for the critic's own targets.
const CRITIC_TRACE: f32 = 0.95;
const DRAW: f32 = -0.4;
/// A draw with more men on the board than this counts as a loss for both.
const MAX_MEN_AFTER_A_FIGHT: u32 = 14;
/// A refusal takes time, so it has to be worth something.
const REFUSAL_COST: f32 = 0.002;
/// Keeps every option in play for a while.
const ENTROPY_BONUS: f32 = 0.0025;

pub(super) struct Decision {
    pub(super) situation: Situation,
    /// Each option with its chance, and whether it was drawn.
    pub(super) options: Vec<(Prospect, f32, bool)>,
}

pub(super) struct Turn {
    pub(super) inputs: Inputs,
    pub(super) decisions: Vec<Decision>,
    pub(super) refusals: u8,
}

pub(super) struct Lesson {
    /// White's and Black's. A side that is not learning has none.
    pub(super) turns: [Vec<Turn>; 2],
    pub(super) outcome: Outcome,
    pub(super) men_left: u32,
    pub(super) learner: Color,
    /// An index into [`Summary::scores`].
    pub(super) opponent: usize,
}

pub(super) struct Gradients {
    pub(super) gain: Gain,
    pub(super) critic: Critic,
    pub(super) summary: Summary,
}

impl Gradients {
    pub(super) fn new() -> Self {
        Self { gain: Gain::ZERO, critic: Critic::ZERO, summary: Summary::default() }
    }
}

impl Lesson {
    /// From −1 to 1. If a draw were worth half a win, both sides would learn to sit still.
    fn reward(&self, side: Color) -> f32 {
        match self.outcome.winner {
            Some(winner) if winner == side => 1.0,
            None if self.men_left <= MAX_MEN_AFTER_A_FIGHT => DRAW,
            _ => -1.0,
        }
    }
    pub(super) fn teach(&self, gain: &Gain, critic: &Critic, gradients: &mut Gradients) {
        let score = &mut gradients.summary.scores[self.opponent];
        *score = (score.0 + 1.0, score.1 + f32::from(self.outcome.half_points(self.learner)) / 2.0);
        let length = &mut gradients.summary.length;
        *length = (length.0 + 1.0, length.1 + 2.0 * self.turns[self.learner as usize].len() as f32);
        for side in Color::ALL {
            let mut next_value = self.reward(side);
            let (mut advantage, mut error) = (0.0, 0.0);
            for turn in self.turns[side as usize].iter().rev() {
                let sums = critic.add([0.0; WIDTH], 0, &turn.inputs);
                let value = critic.output(&sums).tanh();
                let surprise = DISCOUNT * (next_value + 1.0) - 1.0 - value;
                advantage = surprise + DISCOUNT * TRACE * advantage;
                error = surprise + DISCOUNT * CRITIC_TRACE * error;
                next_value = value;

                let slopes = critic.backward(&sums, error, &mut gradients.critic);
                gradients.critic.blame(0, &turn.inputs, &slopes);
                let totals = &mut gradients.summary.critic_error;
                *totals = (totals.0 + 1.0, totals.1 + error * error);
                // Little is at stake in a game that is all but decided, yet it too must be finished.
                let emphasis = (1.15 - value * value).sqrt().recip();
                let merit = advantage * emphasis - REFUSAL_COST * f32::from(turn.refusals);
                turn.decisions.iter().for_each(|decision| decision.teach(merit, gain, gradients));
            }
        }
    }
}

impl Decision {
    fn teach(&self, advantage: f32, gain: &Gain, gradients: &mut Gradients) {
        let entropy: f32 =
            self.options.iter().map(|&(_, chance, _)| -chance * chance.max(1e-20).ln()).sum();
        let totals = &mut gradients.summary.entropy;
        *totals = (totals.0 + 1.0, totals.1 + entropy);
        if self.options.len() < 2 {
            return;
        }
        let (common_sums, mut common_slopes) = (gain.common_sums(&self.situation), [0.0; WIDTH]);
        for (option, chance, is_drawn) in &self.options {
            let towards_drawn = f32::from(u8::from(*is_drawn)) - chance;
            let towards_even = -chance * (chance.max(1e-20).ln() + entropy);
            let slope = (advantage * towards_drawn + ENTROPY_BONUS * towards_even) / TEMPERATURE;
            let slopes = gain.backward(&gain.sums(common_sums, option), slope, &mut gradients.gain);
            gradients.gain.blame(OfSituation::COUNT, &option.0, &slopes);
            common_slopes.iter_mut().zip(slopes).for_each(|(sum, slope)| *sum += slope);
        }
        gradients.gain.blame(0, &self.situation.0, &common_slopes);
    }
}
