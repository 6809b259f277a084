//! Revision 1, which is frozen: a small policy network, and a search against a bare king.

mod endgame;
mod network;
mod policy_net;

use std::sync::LazyLock;

use kriegbench_board::{Ending, Limits};
use kriegbench_referee::{Answer, Attempt, Belief, Player, Setup, Whose};

use self::policy_net::{GreedySelector, PolicyNet};
use super::belief::Inference;
use super::belief::opponent_model::OpponentModel;
use super::policy::features::ActionFeatures;
use super::policy::{MoveList, state_features};
use super::tracker::Tracker;
use super::weights_file::built_in;
use crate::baseline::random_attempt;
use crate::{Rng, Settings};

static OPPONENT_MODEL: LazyLock<OpponentModel> = LazyLock::new(|| {
    built_in("opponent_model.txt", OpponentModel::parse(include_str!("opponent_model.txt")))
});

pub(crate) struct Engine {
    pub(super) tracker: Tracker,
    moves: MoveList,
}

impl Engine {
    pub(crate) fn new(settings: &Settings, setup: &Setup, rng: Rng) -> Self {
        let tracker = Tracker::new(settings, setup, Inference::Lenient, rng);
        Self { tracker, moves: MoveList::default() }
    }

    /// `None` if there is no particle, or no candidate move.
    #[inline(always)]
    fn choose_by_policy(&mut self) -> Option<Attempt> {
        let Tracker { settings, rng, view, facts, history, filter, .. } = &mut self.tracker;
        let particles = filter.particles();
        if particles.is_empty() {
            return None;
        }
        let selector = GreedySelector::new(PolicyNet::trained(), settings.probe_fee);
        let state = state_features::of_state(history, view, facts, particles);
        if let Some(ask) = state_features::of_asking(view, facts, particles) {
            let do_not_ask = ActionFeatures::default();
            let picks_asking = selector.pick(&state, &[do_not_ask, ask], rng) == 1;
            if picks_asking {
                return Some(Attempt::Any);
            }
        }
        self.moves.fill(view, facts, history, particles);
        let picked = selector.pick(&state, &self.moves.features, rng);
        Some(Attempt::Move(self.moves.candidates.get(picked)?.mv))
    }
}

impl Player for Engine {
    fn attempt(&mut self, _: &Limits<'_>) -> Result<Attempt, Ending> {
        let cpu = self.tracker.cpu;
        let chosen = if self.tracker.is_blundering() {
            None
        } else if self.tracker.facts.is_enemy_king_bare() {
            let Tracker { settings, rng, view, facts, .. } = &mut self.tracker;
            endgame::choose(view, facts, settings.particles, cpu, rng).map(Attempt::Move)
        } else {
            cpu.run(
                #[inline(always)]
                || self.choose_by_policy(),
            )
        };
        let Tracker { mirror, rng, view, .. } = &mut self.tracker;
        Ok(mirror.attempt(chosen.unwrap_or_else(|| random_attempt(view, rng))))
    }

    fn hear(&mut self, whose: Whose, answer: &Answer) {
        if let Some(observation) = self.tracker.hear(whose, answer) {
            self.tracker.update_filter(&observation, &OPPONENT_MODEL);
        }
    }

    fn belief(&self) -> Option<Belief> {
        let probability = 1.0 / self.tracker.filter.particles().len() as f32;
        Some(self.tracker.belief(|_| probability))
    }
}
