//! One game of the league.

use kriegbench_board::{Army, Color, DrawRules, Limits, Move, Piece, Position, Rules};
use kriegbench_referee::{Answer, Any, Attempt, Player, Referee, Setup, Whose};

use super::discrimination;
use super::gradients::Gradients;
use super::imitation::RecentMoves;
use super::league::{Matchup, Report};
use super::raids::Line;
use super::stage::Opponent;
use super::trajectory::Trajectory;
use crate::cpu::Cpu;
use crate::kriegspiel::revision_2::Engine;
use crate::kriegspiel::revision_2::value::DRAW_VALUE;
use crate::kriegspiel::revision_2::weights::Weights;
use crate::kriegspiel::{THEM, revision_1};
use crate::{Kind, Rng, Settings};

/// A game against a raider ends here, with the value network's verdict.
const RAID_PLIES: u32 = 36;
/// A later mate is not the line's doing.
const MAX_PLIES_OF_RAID_MATE: u32 = 24;
/// A draw with more men on the board than this counts as a loss for both.
const MAX_MEN_IN_REWARDED_DRAW: u32 = 14;
/// The belief network learns from one attempt in this many, of filters with at least so many
/// particles.
const BELIEF_EXAMPLE_ONE_IN: u32 = 3;
const MIN_PARTICLES_FOR_BELIEF: u32 = 64;

/// A player with the present weights, whose game is learned from.
struct Learner<'a> {
    engine: Engine<'a>,
    trajectory: Trajectory<'a>,
    /// The steps of its raid that are still to come.
    line: &'a [Move],
    /// Whether it asks `any` during its raid. Some do, or silence would give a raider away.
    asks: bool,
}

enum Agent<'a> {
    Learner(Box<Learner<'a>>),
    Fixed(Box<dyn Player + 'a>),
}

impl Learner<'_> {
    /// `truth` is as it would see it as White, and is only recorded.
    fn attempt(&mut self, truth: Position, rng: &mut Rng, gradients: &mut Gradients) -> Attempt {
        let tracker = &self.engine.tracker;
        tracker.cpu.run(
            #[inline(always)]
            || {
                self.trajectory.start_turn(tracker, truth);
                if tracker.settings.particles >= MIN_PARTICLES_FOR_BELIEF
                    && rng.below(BELIEF_EXAMPLE_ONE_IN) == 0
                {
                    discrimination::add_gradient(
                        &self.engine.weights.belief,
                        tracker,
                        truth.army(THEM),
                        rng,
                        gradients,
                    );
                }
            },
        );
        if let Some((&mv, rest)) = self.line.split_first() {
            let step = Attempt::Move(mv);
            if self.asks && tracker.view.may_ask() {
                return Attempt::Any;
            }
            if tracker.view.makes_sense(tracker.mirror.attempt(step)) {
                self.line = rest;
                return step;
            }
            self.line = &[];
        }
        self.engine.observed_attempt(&mut self.trajectory)
    }

    fn hear(&mut self, whose: Whose, answer: &Answer) {
        let ends_line = match (whose, answer) {
            (Whose::Own(_), Answer::Illegal | Answer::Any(Any::Yes)) => true,
            (Whose::Opponent, Answer::Moved(announcement)) => {
                let takes_back = |square| self.line.first().is_some_and(|mv| mv.to == square);
                !announcement.checks.is_empty()
                    || announcement.capture.is_some_and(|capture| !takes_back(capture.square))
            }
            _ => false,
        };
        if ends_line {
            self.line = &[];
        }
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
    fn new(side: Color, weights: &'a Weights, matchup: &Matchup<'a>, rng: &mut Rng) -> Self {
        let Matchup { learner, opponent, log2_particles, .. } = *matchup;
        let setup = Setup::new(
            side,
            matchup.rules,
            DrawRules::KRIEGSPIEL,
            matchup.start,
            rng.next_u32().into(),
        );
        let settings =
            Settings { particles: 1 << log2_particles[side as usize], ..Settings::default() };
        let own_rng = Rng::new(setup.seed, 0);
        let baseline = |kind| Settings { kind, ..settings }.kriegspiel_player(&setup);
        let role = if side == learner { Opponent::Itself } else { opponent };
        Self::Fixed(match role {
            Opponent::Itself | Opponent::Raider => {
                let faces = |kind| f32::from(u8::from(side == learner && opponent == kind));
                let their_noise = 4.0 / ((1 << log2_particles[!side as usize]) as f32 + 3.0);
                let is_baseline = faces(Opponent::Recapture) + faces(Opponent::Random);
                let description = vec![
                    faces(Opponent::PastWeights),
                    faces(Opponent::Revision1),
                    faces(Opponent::Recapture),
                    faces(Opponent::Random),
                    their_noise * (1.0 - is_baseline),
                ];
                return Self::Learner(Box::new(Learner {
                    engine: Engine::with_weights(weights, &settings, &setup, own_rng),
                    trajectory: Trajectory::new(weights, description),
                    line: if role == Opponent::Raider { matchup.line } else { &[] },
                    asks: rng.chance(0.4),
                }));
            }
            Opponent::PastWeights => {
                Box::new(Engine::with_weights(matchup.past_weights, &settings, &setup, own_rng))
            }
            Opponent::Revision1 => Box::new(revision_1::Engine::new(&settings, &setup, own_rng)),
            Opponent::Recapture => baseline(Kind::Recapture),
            Opponent::Random => baseline(Kind::Random),
        })
    }

    fn hear(&mut self, whose: Whose, answer: &Answer) {
        match self {
            Self::Learner(learner) => learner.hear(whose, answer),
            Self::Fixed(player) => player.hear(whose, answer),
        }
    }
}

/// Plays the game, and adds what it teaches to `gradients`.
pub(super) fn play(
    weights: &Weights,
    matchup: &Matchup<'_>,
    rng: &mut Rng,
    gradients: &mut Gradients,
) {
    let mut agents = Color::ALL.map(|side| Agent::new(side, weights, matchup, rng));
    let mut truth = matchup.start;
    let mut referee = Referee::new(matchup.rules, DrawRules::KRIEGSPIEL, truth);
    let mut recent = RecentMoves::default();
    let mut openings: [Line; Color::NUM] = Default::default();
    let mut plies = 0;
    let is_raid = matchup.opponent == Opponent::Raider;
    while referee.outcome().is_none() && !(is_raid && plies == RAID_PLIES) {
        let side = referee.side_to_move();
        if truth.army(!side).men().len() == 1 {
            break;
        }
        let attempt = match &mut agents[side as usize] {
            Agent::Learner(learner) => learner.attempt(
                if side == Color::White { truth } else { truth.mirrored() },
                rng,
                gradients,
            ),
            Agent::Fixed(player) => {
                player.attempt(&Limits::default()).unwrap_or(Attempt::Unreadable)
            }
        };
        let answer = referee.judge(attempt);
        agents[side as usize].hear(Whose::Own(attempt), &answer);
        if matchup.rules.is_public(&answer) {
            agents[!side as usize].hear(Whose::Opponent, &answer);
        }
        if let (Attempt::Move(mv), Answer::Moved(_)) = (attempt, answer) {
            // The filter has a random mover of its own.
            if side == matchup.learner
                || !matches!(matchup.opponent, Opponent::Random | Opponent::Recapture)
            {
                gradients.tally.add_move(&weights.opponent_model, &truth, &recent, mv);
            }
            if !openings[side as usize].is_full() {
                openings[side as usize].push(mv);
            }
            recent.record(&truth, mv);
            truth.play(mv);
            plies += 1;
        }
    }

    let winner = referee.outcome().and_then(|outcome| outcome.winner);
    let raid_has_mated =
        is_raid && plies <= MAX_PLIES_OF_RAID_MATE && winner == Some(!matchup.learner);
    for (side, agent) in Color::ALL.into_iter().zip(&agents) {
        let Agent::Learner(learner) = agent else { continue };
        let result =
            result(side, &referee, &truth).unwrap_or_else(|| learner.trajectory.last_value());
        let is_penalised = raid_has_mated && side == matchup.learner;
        let penalty = if is_penalised { matchup.stage.mate_penalty } else { 0.0 };
        Cpu::fastest().run(
            #[inline(always)]
            || learner.trajectory.add_gradients(result, penalty, gradients),
        );
        if side == matchup.learner {
            gradients.summary.results[matchup.opponent as usize].record(result);
        } else if is_raid {
            let result = if raid_has_mated { result + matchup.stage.mate_bonus } else { result };
            gradients.reports.push(Report::Raid { side, index: matchup.raid, result });
        }
        if !is_raid && matchup.start == Position::start() {
            gradients
                .reports
                .push(Report::Opening { side, moves: openings[side as usize].clone() });
        }
    }
    if !is_raid {
        gradients.summary.plies.record(plies as f32);
    }
}

/// From −1 to 1, or `None` for a game that was cut short with no bare king.
fn result(side: Color, referee: &Referee, truth: &Position) -> Option<f32> {
    if let Some(outcome) = referee.outcome() {
        return Some(match outcome.winner {
            Some(winner) if winner == side => 1.0,
            None if truth.occupied().len() <= MAX_MEN_IN_REWARDED_DRAW => DRAW_VALUE,
            _ => -1.0,
        });
    }
    let stronger = truth.side_to_move();
    if truth.army(!stronger).men().len() > 1 {
        return None;
    }
    let decisive = chance_of_mating(truth.army(stronger));
    let win = if side == stronger { 1.0 } else { -1.0 };
    Some(decisive * win + (1.0 - decisive) * DRAW_VALUE)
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
