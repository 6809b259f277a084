//! One game of the league.

use kriegbench_board::{Army, Color, DrawRules, Limits, Piece, Position, Rules};
use kriegbench_referee::{Answer, Attempt, Player, Referee, Setup, Whose};

use super::discrimination;
use super::gradients::Gradients;
use super::imitation::RecentMoves;
use super::league::{Matchup, Opponent, Report};
use super::opponents::{Raider, Waiter};
use super::raid::{MATE_PLIES, Opening, QUEEN_PLIES};
use super::trajectory::Trajectory;
use crate::cpu::Cpu;
use crate::kriegspiel::THEM;
use crate::kriegspiel::neural::design::Design;
use crate::kriegspiel::neural::engine::Engine;
use crate::kriegspiel::neural::weights::Weights;
use crate::kriegspiel::neural::world::DRAW_VALUE;
use crate::kriegspiel::particle::Style;
use crate::{Kind, Rng, Settings};

/// A draw with more men on the board than this counts as a loss for both.
const MAX_MEN_IN_REWARDED_DRAW: u32 = 14;
/// What the policy is charged beyond the result, for a raid's mate and for losing the queen to a raid.
const MATE_PENALTY: f32 = 2.0;
const QUEEN_PENALTY: f32 = 0.8;
/// The belief network learns from one attempt in this many, of filters with at least so many
/// particles.
const BELIEF_EXAMPLE_ONE_IN: u32 = 3;
const MIN_PARTICLES_FOR_BELIEF: u32 = 48;
/// The moves that a waiter waits for, sampled uniformly.
const MOVES_TO_WAIT: [u32; 4] = [8, 25, u32::MAX, u32::MAX];

/// The engine that is trained, as it plays in the league.
#[derive(Clone, Copy)]
pub(super) struct Pupil<'a> {
    pub(super) design: Design,
    pub(super) weights: &'a Weights,
    /// The revision that it started from.
    pub(super) predecessor: Settings,
}

/// A player with the present weights, whose game is learned from.
struct Learner<'a> {
    engine: Engine<'a>,
    trajectory: Trajectory<'a>,
}

enum Agent<'a> {
    Learner(Box<Learner<'a>>),
    Raider(Box<Raider<'a>>),
    Waiter(Box<Waiter<'a>>),
    Fixed(Box<dyn Player + 'a>),
}

impl Learner<'_> {
    /// `truth` is as it would see it as White. That and the opponent's `style` are only recorded.
    fn attempt(
        &mut self,
        truth: Position,
        style: Style,
        rng: &mut Rng,
        gradients: &mut Gradients,
    ) -> Attempt {
        let Engine { tracker, weights, .. } = &self.engine;
        tracker.cpu.run(
            #[inline(always)]
            || {
                self.trajectory.start_turn(tracker, truth, style);
                if tracker.settings.particles >= MIN_PARTICLES_FOR_BELIEF
                    && rng.below(BELIEF_EXAMPLE_ONE_IN) == 0
                {
                    let army = truth.army(THEM);
                    discrimination::add_gradient(&weights.belief, tracker, army, rng, gradients);
                }
            },
        );
        self.engine.observed_attempt(&mut self.trajectory)
    }

    fn hear(&mut self, whose: Whose, answer: &Answer) {
        if let Whose::Own(attempt) = self.engine.tracker.mirror.whose(whose) {
            match (attempt, answer) {
                (_, Answer::Illegal) => self.trajectory.count_refusal(),
                (Attempt::Move(mv), Answer::Moved(announcement))
                    if announcement.ending.is_none() =>
                {
                    self.trajectory.end_turn(mv)
                }
                _ => {}
            }
        }
        self.engine.hear(whose, answer);
    }
}

impl<'a> Agent<'a> {
    fn new(side: Color, pupil: Pupil<'a>, matchup: &Matchup<'a>, rng: &mut Rng) -> Self {
        let Matchup { learner, opponent, particles, rules, start, .. } = *matchup;
        let setup = Setup::new(side, rules, DrawRules::KRIEGSPIEL, start, rng.next_u32().into());
        let settings = Settings { particles: particles[side as usize], ..pupil.predecessor };
        let engine =
            || Engine::new(pupil.design, pupil.weights, &settings, &setup, Rng::new(setup.seed, 0));
        let fixed = |kind| Settings { kind, ..settings }.kriegspiel_player(&setup);
        match (if side == learner { Opponent::Itself } else { opponent }, matchup.raid) {
            (Opponent::Raider, Some((_, raid))) => {
                Self::Raider(Box::new(Raider::new(engine(), &setup, raid, rng.chance(0.3))))
            }
            (Opponent::Itself | Opponent::Raider, _) => {
                let faces = |kind| f32::from(u8::from(side == learner && opponent == kind));
                let their_noise = 4.0 / (particles[!side as usize] as f32 + 3.0);
                let is_baseline = faces(Opponent::Recapture) + faces(Opponent::Random);
                let description = [
                    faces(Opponent::Raider),
                    faces(Opponent::Waiter),
                    faces(Opponent::Recapture),
                    faces(Opponent::Random),
                    their_noise * (1.0 - is_baseline),
                ];
                let trajectory = Trajectory::new(pupil.design, pupil.weights, description);
                Self::Learner(Box::new(Learner { engine: engine(), trajectory }))
            }
            (Opponent::Waiter, _) => Self::Waiter(Box::new(Waiter {
                turtle: fixed(Kind::Turtle),
                engine: engine(),
                moves_to_wait: MOVES_TO_WAIT[rng.index(MOVES_TO_WAIT.len())],
                wakes_at_capture: rng.chance(0.5),
            })),
            (Opponent::Predecessor, _) => Self::Fixed(fixed(Kind::Builtin)),
            (Opponent::Recapture, _) => Self::Fixed(fixed(Kind::Recapture)),
            (Opponent::Random, _) => Self::Fixed(fixed(Kind::Random)),
        }
    }

    fn style(&self) -> Style {
        match self {
            Self::Waiter(waiter) if waiter.is_waiting() => Style::Waiting,
            _ => Style::Active,
        }
    }

    fn hear(&mut self, whose: Whose, answer: &Answer) {
        match self {
            Self::Learner(learner) => learner.hear(whose, answer),
            Self::Raider(raider) => raider.hear(whose, answer),
            Self::Waiter(waiter) => waiter.hear(whose, answer),
            Self::Fixed(player) => player.hear(whose, answer),
        }
    }
}

/// A game of the league, which stops at a bare king, and against a raider once the raid is decided.
struct Game<'a> {
    matchup: &'a Matchup<'a>,
    agents: [Agent<'a>; Color::NUM],
    referee: Referee,
    truth: Position,
    plies: u32,
    openings: [Opening; Color::NUM],
    /// The ply after which a raider had taken the learner's queen.
    queen_lost_at: Option<u32>,
}

/// Plays the game, and adds what it teaches to `gradients`.
pub(super) fn play(
    pupil: Pupil<'_>,
    matchup: &Matchup<'_>,
    rng: &mut Rng,
    gradients: &mut Gradients,
) {
    let mut game = Game {
        matchup,
        agents: Color::ALL.map(|side| Agent::new(side, pupil, matchup, rng)),
        referee: Referee::new(matchup.rules, DrawRules::KRIEGSPIEL, matchup.start),
        truth: matchup.start,
        plies: 0,
        openings: Default::default(),
        queen_lost_at: None,
    };
    game.play(pupil.weights, rng, gradients);
    game.learn(gradients);
}

impl Game<'_> {
    fn is_over(&self) -> bool {
        // The learner's reply shows what the queen has cost the raider.
        let last_ply = self.queen_lost_at.map_or(QUEEN_PLIES, |ply| ply + 1);
        self.referee.outcome().is_some()
            || self.truth.army(!self.truth.side_to_move()).men().len() == 1
            || (self.matchup.raid.is_some() && self.plies >= last_ply)
    }

    fn play(&mut self, weights: &Weights, rng: &mut Rng, gradients: &mut Gradients) {
        let Matchup { learner, opponent, rules, .. } = *self.matchup;
        let mut recent = RecentMoves::default();
        while !self.is_over() {
            let side = self.referee.side_to_move();
            let style = self.agents[!side as usize].style();
            let raid = match &self.agents[!side as usize] {
                Agent::Raider(raider) => Some((self.matchup.aim, raider.remaining())),
                _ => None,
            };
            let limits = &Limits::default();
            let attempt = match &mut self.agents[side as usize] {
                Agent::Learner(learner) => {
                    let truth =
                        if side == Color::White { self.truth } else { self.truth.mirrored() };
                    learner.trajectory.raid = raid;
                    Ok(learner.attempt(truth, style, rng, gradients))
                }
                Agent::Raider(raider) => raider.attempt(limits),
                Agent::Waiter(waiter) => waiter.attempt(limits),
                Agent::Fixed(player) => player.attempt(limits),
            };
            let attempt = attempt.unwrap_or(Attempt::Unreadable);
            let answer = self.referee.judge(attempt);
            self.agents[side as usize].hear(Whose::Own(attempt), &answer);
            if rules.is_public(&answer) {
                self.agents[!side as usize].hear(Whose::Opponent, &answer);
            }
            let (Attempt::Move(mv), Answer::Moved(_)) = (attempt, answer) else { continue };
            // The filter has a random mover of its own, and a style for waiting.
            if matches!(opponent, Opponent::Itself | Opponent::Predecessor) {
                gradients.tally.add_move(&weights.opponent_model, &self.truth, &recent, mv);
            }
            let _ = self.openings[side as usize].try_push(mv);
            recent.record(&self.truth, mv);
            self.plies += 1;
            if self.matchup.raid.is_some() && self.truth.army(learner).of(Piece::Queen).has(mv.to) {
                self.queen_lost_at.get_or_insert(self.plies);
            }
            self.truth.play(mv);
        }
    }

    fn learn(&self, gradients: &mut Gradients) {
        let Matchup { kind, learner, raid, aim, start, .. } = *self.matchup;
        let outcome = self.referee.outcome();
        let is_lost = outcome.is_some_and(|outcome| outcome.winner == Some(!learner));
        let is_mated = raid.is_some() && is_lost && self.plies <= MATE_PLIES;
        let has_lost_queen = self.queen_lost_at.is_some();
        let flag = |holds: bool| f32::from(u8::from(holds));
        let penalty = MATE_PENALTY * flag(is_mated) + QUEEN_PENALTY * flag(has_lost_queen);
        for (side, agent) in Color::ALL.into_iter().zip(&self.agents) {
            let Agent::Learner(agent) = agent else { continue };
            let result = self.result(side).unwrap_or_else(|| agent.trajectory.last_value());
            Cpu::fastest().run(
                #[inline(always)]
                || agent.trajectory.add_gradients(result, penalty, gradients),
            );
            if side == learner {
                gradients.summary.results[kind].record(result);
            }
            if let Some((index, _)) = raid {
                let result = aim.credit(-result, is_mated, has_lost_queen);
                gradients.reports.push(Report::Raid { side: !side, aim, index, result });
                gradients.summary.queens_lost.record(flag(has_lost_queen));
            }
            if start == Position::start() {
                let moves = self.openings[side as usize].clone();
                gradients.reports.push(Report::Opening { side, moves });
            }
        }
    }

    /// From −1 to 1, or `None` for a game that was cut short with no bare king.
    fn result(&self, side: Color) -> Option<f32> {
        if let Some(outcome) = self.referee.outcome() {
            return Some(match outcome.winner {
                Some(winner) if winner == side => 1.0,
                None if self.truth.occupied().len() <= MAX_MEN_IN_REWARDED_DRAW => DRAW_VALUE,
                _ => -1.0,
            });
        }
        let stronger = self.truth.side_to_move();
        if self.truth.army(!stronger).men().len() > 1 {
            return None;
        }
        let decisive = chance_of_mating(self.truth.army(stronger));
        let win = if side == stronger { 1.0 } else { -1.0 };
        Some(decisive * win + (1.0 - decisive) * DRAW_VALUE)
    }
}

/// About how often the endgame search mates a bare king with `army`.
fn chance_of_mating(army: &Army) -> f32 {
    let count = |piece| army.of(piece).len();
    if !army.orthogonal_sliders().is_empty() {
        0.98
    } else if count(Piece::Pawn) > 0 {
        if army.men().len() > 2 { 0.93 } else { 0.7 }
    } else if count(Piece::Bishop) > 0 && army.men().len() > 2 {
        0.5
    } else {
        0.0
    }
}
