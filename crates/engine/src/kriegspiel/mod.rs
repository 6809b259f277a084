//! The Kriegspiel engine. `docs/engine.md` tells how it works.
//!
//! Everything in here takes the engine to be White. A Black engine sees the game in a mirror.

mod belief;
mod choice;
mod endgame;
mod facts;
mod mirror;
mod particle;
#[cfg(test)]
mod tests;
#[cfg(feature = "training")]
pub mod training;

use kriegbench_board::{BitBoard, Color, Ending, Limits, Piece};
use kriegbench_referee::{Answer, Attempt, Belief, Player, Setup, View, Whose};

use self::belief::Pool;
use self::choice::{Chooser, Gain, Judge};
use self::facts::Facts;
use self::mirror::Mirror;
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
    pool: Pool,
    chooser: Chooser,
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
            pool: Pool::new(settings.particles.clamp(1, Settings::MAX_PARTICLES), &setup.start),
            chooser: Chooser::default(),
            is_blundering: None,
        }
    }

    fn attempt_judged_by(&mut self, judge: &mut impl Judge) -> Attempt {
        let Self { settings, cpu, rng, view, facts, pool, chooser, .. } = self;
        let chosen = if *self.is_blundering.get_or_insert_with(|| rng.chance(settings.blunder_rate))
        {
            None
        } else if facts.is_enemy_king_bare() {
            endgame::choose(view, facts, settings.particles, *cpu, rng).map(Attempt::Move)
        } else {
            cpu.run(
                #[inline(always)]
                || chooser.choose(view, facts, pool.particles(), judge, rng),
            )
        };
        self.mirror.attempt(chosen.unwrap_or_else(|| random_attempt(view, rng)))
    }
}

impl Player for ParticlePlayer {
    fn attempt(&mut self, _: &Limits<'_>) -> Result<Attempt, Ending> {
        Ok(self.attempt_judged_by(&mut Gain::trained().charging(self.settings.probe_fee)))
    }

    fn hear(&mut self, whose: Whose, answer: &Answer) {
        if self.settings.deaf && whose == Whose::Opponent && !matches!(answer, Answer::Moved(_)) {
            return;
        }
        let (whose, answer) = (self.mirror.whose(whose), self.mirror.answer(answer));
        let Some(event) = self.facts.hear(&self.view, whose, &answer) else { return };
        self.view.hear(whose, &answer);
        self.chooser.remember(&event);
        if matches!(answer, Answer::Moved(_)) {
            self.is_blundering = None;
        }
        // Against a bare king the facts are the whole belief.
        if !self.facts.is_enemy_king_bare() {
            self.cpu.run(
                #[inline(always)]
                || {
                    self.pool.update(
                        &self.facts,
                        &event,
                        self.chooser.they_take_back(),
                        &mut self.rng,
                    )
                },
            );
        }
    }

    fn belief(&self) -> Option<Belief> {
        let mut belief = Belief::default();
        let mut add = |piece, squares: BitBoard, among: usize| {
            squares.iter().for_each(|square| {
                belief.add(piece, self.mirror.square(square), 1.0 / among as f32)
            });
        };
        if self.facts.is_enemy_king_bare() {
            add(Piece::King, self.facts.king, self.facts.king.len() as usize);
        } else {
            let particles = self.pool.particles();
            for particle in particles {
                Piece::ALL
                    .into_iter()
                    .for_each(|piece| add(piece, particle.army.of(piece), particles.len()));
            }
        }
        Some(belief)
    }
}
