//! Fitting the weights of the gain by self-play, with an actor and a critic.
//!
//! The engine plays as usual, from its belief alone, but draws its options at random by their
//! values. Afterwards a critic, which sees the true positions, says which turns went better than
//! expected, and their options become likelier. The critic plays no part in any game.

mod adam;
mod critic;
mod imitation;
mod lesson;
mod sparring;

use std::fmt::Write;

use self::adam::Adam;
use self::critic::Critic;
pub use self::imitation::fit_manner;
use self::lesson::Gradients;
use super::choice::Gain;
use crate::Rng;

const GAMES_PER_THREAD: u64 = 12;

/// The state of a training run.
pub struct Trainer {
    gain: Gain,
    critic: Critic,
    gain_optimiser: Adam<Gain>,
    critic_optimiser: Adam<Critic>,
    /// Earlier weights, which stay on as opponents so that what beat them is not forgotten.
    elders: Vec<Gain>,
    seed: u64,
    steps: u64,
}

/// Running totals of a stretch of training.
#[derive(Clone, Copy, Debug, Default)]
pub struct Summary {
    /// Games and points against itself, its elders, `recapture` and `random`.
    pub scores: [(f32, f32); 4],
    /// The decisions, and the sum of their entropies.
    pub entropy: (f32, f32),
    /// The games, and the sum of their plies.
    pub length: (f32, f32),
    /// The turns, and the sum of the critic's squared errors.
    pub critic_error: (f32, f32),
}

impl Summary {
    /// Adds `other` to these totals.
    pub fn add(&mut self, other: &Self) {
        let totals = self.scores.iter_mut().chain([
            &mut self.length,
            &mut self.entropy,
            &mut self.critic_error,
        ]);
        for (total, more) in totals.zip(other.scores.iter().chain([
            &other.length,
            &other.entropy,
            &other.critic_error,
        ])) {
            *total = (total.0 + more.0, total.1 + more.1);
        }
    }
}

impl Trainer {
    /// Goes on from the weights that the engine was built with. `rivals` are the texts of other
    /// weights to play against, the more unlike these the better.
    pub fn new(seed: u64, rivals: &[String]) -> Self {
        let mut rng = Rng::new(seed, 0);
        let (mut gain, mut critic) = (Gain::trained().clone(), Critic::ZERO);
        gain.wake_idle_units(&mut rng);
        critic.wake_idle_units(&mut rng);
        let elders =
            rivals.iter().map(|text| Gain::parse(text)).chain([Gain::trained().clone()]).collect();
        Self {
            gain,
            critic,
            gain_optimiser: Adam::new(),
            critic_optimiser: Adam::new(),
            elders,
            seed,
            steps: 0,
        }
    }

    /// Plays a batch of games and learns from them. With a `rate` of 0 only the critic learns.
    pub fn step(&mut self, threads: u64, rate: f32) -> Summary {
        let this = &*self;
        let batch = move |thread: u64| {
            let (mut gradients, mut rng) =
                (Gradients::new(), Rng::new(this.seed, 1 + this.steps * threads + thread));
            for _ in 0..GAMES_PER_THREAD {
                sparring::play(&this.gain, &this.elders, &mut rng).teach(
                    &this.gain,
                    &this.critic,
                    &mut gradients,
                );
            }
            gradients
        };
        let batches: Vec<Gradients> = std::thread::scope(|scope| {
            let running: Vec<_> =
                (0..threads).map(|thread| scope.spawn(move || batch(thread))).collect();
            running.into_iter().map(|thread| thread.join().expect("a game panicked")).collect()
        });
        self.gain_optimiser.ascend(&mut self.gain, batches.iter().map(|batch| &batch.gain), rate);
        self.critic_optimiser.ascend(
            &mut self.critic,
            batches.iter().map(|batch| &batch.critic),
            0.003,
        );
        self.steps += 1;
        if self.steps.is_multiple_of(1500) {
            self.elders.push(self.gain.clone());
        }
        let mut summary = Summary::default();
        batches.iter().for_each(|batch| summary.add(&batch.summary));
        summary
    }

    /// The text of `weights.txt`.
    pub fn weights(&self) -> String {
        let mut text = "# Written by the `train` example. Each line is a feature's weights, in 1024ths: first in\n\
                        # the weighted sum, and then into each hidden unit.\n"
            .to_owned();
        for (name, row) in Gain::row_names().zip(&self.gain.0) {
            let weights = row.map(|weight| ((weight / Gain::UNIT).round() as i16).to_string());
            let _ = writeln!(text, "{name} {}", weights.join(" "));
        }
        text
    }
}
