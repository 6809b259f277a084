//! The Kriegspiel engine. `docs/engine.md` tells how it works.
//!
//! Each answer of the referee updates the certain [`facts`] and then the particle filter of the
//! [`belief`]. The [`policy`] picks an attempt from both, except against a bare king, where the
//! [`endgame`] search does.
//!
//! Everything in here takes the engine to be White. A Black engine sees the game in a mirror.
//!
//! | Word | Meaning |
//! |---|---|
//! | attempt | A move or the question `any` |
//! | refusal | The answer that a move is illegal |
//! | tries | The legal pawn captures of the side to move, as the referee announces them |
//! | man, piece | Any chessman, and one that is neither pawn nor king. A `Piece` is any kind of man |
//! | control | The squares that our men would attack with no enemy man in the way |
//! | loose | Guarded by no other man of its side |

mod belief;
mod endgame;
mod facts;
mod mirror;
mod particle;
mod policy;
#[cfg(test)]
mod tests;
#[cfg(feature = "training")]
pub mod training;
mod weights_file;

use kriegbench_board::{BitBoard, Color, Ending, Limits, Piece};
use kriegbench_referee::{Answer, Attempt, Belief, Player, Setup, View, Whose};

use self::belief::ParticleFilter;
use self::facts::Facts;
use self::mirror::Mirror;
use self::policy::{GreedySelector, Policy, PolicyNet, Selector};
use crate::baseline::random_attempt;
use crate::cpu::Cpu;
use crate::{Rng, Settings};

const US: Color = Color::White;
const THEM: Color = Color::Black;

pub(crate) struct ParticlePlayer {
    settings: Settings,
    cpu: Cpu,
    mirror: Mirror,
    rng: Rng,
    view: View,
    facts: Facts,
    filter: ParticleFilter,
    policy: Policy,
    /// Whether this turn is played at random. Decided at its first attempt.
    is_blundering: Option<bool>,
}

impl ParticlePlayer {
    pub(crate) fn new(settings: &Settings, setup: &Setup, rng: Rng) -> Self {
        let mirror = Mirror::of(setup.side);
        let setup = mirror.setup(setup);
        Self {
            settings: *settings,
            cpu: Cpu::fastest(),
            mirror,
            rng,
            view: View::new(&setup),
            facts: Facts::new(&setup),
            filter: ParticleFilter::new(
                settings.particles.clamp(1, Settings::MAX_PARTICLES),
                &setup.start,
            ),
            policy: Policy::default(),
            is_blundering: None,
        }
    }

    fn attempt_with(&mut self, selector: &mut impl Selector) -> Attempt {
        let Self { settings, cpu, rng, view, facts, filter, policy, .. } = self;
        let is_blundering =
            *self.is_blundering.get_or_insert_with(|| rng.chance(settings.blunder_rate));
        let chosen = if is_blundering {
            None
        } else if facts.is_enemy_king_bare() {
            endgame::choose(view, facts, settings.particles, *cpu, rng).map(Attempt::Move)
        } else {
            cpu.run(
                #[inline(always)]
                || policy.choose(view, facts, filter.particles(), selector, rng),
            )
        };
        self.mirror.attempt(chosen.unwrap_or_else(|| random_attempt(view, rng)))
    }
}

impl Player for ParticlePlayer {
    fn attempt(&mut self, _: &Limits<'_>) -> Result<Attempt, Ending> {
        let mut selector = GreedySelector::new(PolicyNet::trained(), self.settings.probe_fee);
        Ok(self.attempt_with(&mut selector))
    }

    fn hear(&mut self, whose: Whose, answer: &Answer) {
        if self.settings.deaf && whose == Whose::Opponent && !matches!(answer, Answer::Moved(_)) {
            return;
        }
        let whose = self.mirror.whose(whose);
        let answer = self.mirror.answer(answer);
        let Some(observation) = self.facts.hear(&self.view, whose, &answer) else { return };
        self.view.hear(whose, &answer);
        self.policy.observe(&observation);
        if matches!(answer, Answer::Moved(_)) {
            self.is_blundering = None;
        }
        // Against a bare king the facts are the whole belief.
        if !self.facts.is_enemy_king_bare() {
            let recapture_rate = self.policy.their_recapture_rate();
            self.cpu.run(
                #[inline(always)]
                || self.filter.update(&self.facts, &observation, recapture_rate, &mut self.rng),
            );
        }
    }

    fn belief(&self) -> Option<Belief> {
        let mut belief = Belief::default();
        let mut add = |piece, squares: BitBoard, equal_cases: usize| {
            for square in squares {
                belief.add(piece, self.mirror.square(square), 1.0 / equal_cases as f32);
            }
        };
        if self.facts.is_enemy_king_bare() {
            add(Piece::King, self.facts.king_squares, self.facts.king_squares.len() as usize);
        } else {
            let particles = self.filter.particles();
            for particle in particles {
                for piece in Piece::ALL {
                    add(piece, particle.army.of(piece), particles.len());
                }
            }
        }
        Some(belief)
    }
}
