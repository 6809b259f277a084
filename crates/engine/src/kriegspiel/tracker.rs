//! Following a game from the referee's answers: the part of the engine that all revisions share.

use kriegbench_board::{BitBoard, Piece};
use kriegbench_referee::{Answer, Belief, Setup, View, Whose};

use super::belief::opponent_model::OpponentModel;
use super::belief::{Inference, ParticleFilter, Unguided};
use super::facts::{Facts, Observation};
use super::mirror::Mirror;
use super::policy::History;
use crate::cpu::Cpu;
use crate::{Rng, Settings};

pub(super) struct Tracker {
    pub(super) settings: Settings,
    pub(super) cpu: Cpu,
    pub(super) mirror: Mirror,
    pub(super) rng: Rng,
    pub(super) view: View,
    pub(super) facts: Facts,
    pub(super) history: History,
    pub(super) filter: ParticleFilter,
    /// Whether this turn is played at random. Decided at its first attempt.
    is_blundering: Option<bool>,
}

impl Tracker {
    pub(super) fn new(settings: &Settings, setup: &Setup, inference: Inference, rng: Rng) -> Self {
        let mirror = Mirror { side: setup.side };
        let setup = mirror.setup(setup);
        let particles = settings.particles.clamp(1, Settings::MAX_PARTICLES);
        Self {
            settings: Settings { particles, ..*settings },
            cpu: Cpu::fastest(),
            mirror,
            rng,
            view: View::new(&setup),
            facts: Facts::new(&setup),
            history: History::default(),
            filter: ParticleFilter::new(particles, inference, &setup.start),
            is_blundering: None,
        }
    }

    pub(super) fn is_blundering(&mut self) -> bool {
        *self.is_blundering.get_or_insert_with(|| self.rng.chance(self.settings.blunder_rate))
    }

    /// Takes an answer into all but the filter, and returns what the filter must then take in.
    pub(super) fn hear(&mut self, whose: Whose, answer: &Answer) -> Option<Observation> {
        if self.settings.deaf && whose == Whose::Opponent && !matches!(answer, Answer::Moved(_)) {
            return None;
        }
        let whose = self.mirror.whose(whose);
        let answer = self.mirror.answer(answer);
        let observation = self.facts.hear(&self.view, whose, &answer)?;
        self.view.hear(whose, &answer);
        self.history.observe(&observation);
        if matches!(answer, Answer::Moved(_)) {
            self.is_blundering = None;
        }
        // Against a bare king the facts are the whole belief.
        if self.facts.is_enemy_king_bare() { None } else { Some(observation) }
    }

    /// Updates the filter, with each hidden move as it is first sampled.
    pub(super) fn update_filter(&mut self, observation: &Observation, model: &OpponentModel) {
        let Self { cpu, rng, facts, history, filter, .. } = self;
        let recapture_rate = history.expected_recapture_rate();
        cpu.run(
            #[inline(always)]
            || filter.update(facts, observation, model, &Unguided, recapture_rate, rng),
        );
    }

    /// The belief in which the particle of each index has the given probability.
    pub(super) fn belief(&self, probability: impl Fn(usize) -> f32) -> Belief {
        let mut belief = Belief::default();
        let mut add = |piece, squares: BitBoard, chance: f32| {
            for square in squares {
                belief.add(piece, self.mirror.square(square), chance);
            }
        };
        if self.facts.is_enemy_king_bare() {
            add(Piece::King, self.facts.king_squares, 1.0 / self.facts.king_squares.len() as f32);
        } else {
            for (index, particle) in self.filter.particles().iter().enumerate() {
                for piece in Piece::ALL {
                    add(piece, particle.army.of(piece), probability(index));
                }
            }
        }
        belief
    }
}
