//! One game of training, with a record of each decision that the learner made.

use kriegbench_board::{Color, DrawRules, Limits, Position, Rules};
use kriegbench_referee::{Answer, Attempt, Player, Referee, RuleSet, Setup, Whose};

use super::critic::{self, Odds};
use super::lesson::{Decision, Lesson, Turn};
use crate::kriegspiel::ParticlePlayer;
use crate::kriegspiel::choice::features::{Prospect, Situation};
use crate::kriegspiel::choice::{Gain, Judge};
use crate::{Kind, Rng, Settings};

/// In pawns: an option that is this much better is drawn e times as often.
pub(super) const TEMPERATURE: f32 = 0.1;

/// Draws an option by the softmax of the values, and keeps the decision.
struct Explorer<'a> {
    gain: &'a Gain,
    decisions: &'a mut Vec<Decision>,
}

impl Judge for Explorer<'_> {
    #[inline(always)]
    fn pick(&mut self, situation: &Situation, options: &[Prospect], rng: &mut Rng) -> usize {
        let (judge, common_sums) =
            (self.gain.charging(Settings::default().probe_fee), self.gain.common_sums(situation));
        let values: Vec<f32> = options
            .iter()
            .map(|option| judge.value(&self.gain.sums(common_sums, option), option))
            .collect();
        let best = values.iter().copied().fold(f32::MIN, f32::max);
        let odds: Vec<f32> =
            values.iter().map(|value| ((value - best) / TEMPERATURE).exp()).collect();
        let total: f32 = odds.iter().sum();
        let mut left = total * rng.below(1 << 24) as f32 / (1 << 24) as f32;
        let is_drawn = |&odds: &f32| {
            left -= odds;
            left < 0.0
        };
        let picked = odds.iter().position(is_drawn).unwrap_or(0);
        // Options that had next to no chance add next to nothing to the gradient.
        let kept =
            (0..options.len()).filter(|&index| index == picked || odds[index] > 0.002 * total);
        let options =
            kept.map(|index| (options[index], odds[index] / total, index == picked)).collect();
        self.decisions.push(Decision { situation: *situation, options });
        picked
    }
}

enum Seat<'a> {
    Learner(Box<ParticlePlayer>),
    Elder(Box<ParticlePlayer>, &'a Gain),
    Baseline(Box<dyn Player>),
}

impl Seat<'_> {
    fn hear(&mut self, whose: Whose, answer: &Answer) {
        match self {
            Self::Learner(player) | Self::Elder(player, _) => player.hear(whose, answer),
            Self::Baseline(player) => player.hear(whose, answer),
        }
    }
}

pub(super) fn play(gain: &Gain, elders: &[Gain], rng: &mut Rng) -> Lesson {
    // Most games are against itself and its elders, so that it is not fitted to the baselines.
    let opponent = [0, 0, 0, 0, 0, 1, 1, 1, 2, 3][rng.index(10)];
    let rules = if rng.below(3) == 0 {
        RuleSet::ALL[rng.index(RuleSet::ALL.len())]
    } else {
        RuleSet::STANDARD
    };
    let (learner, draws, mut truth) =
        (Color::ALL[rng.index(2)], DrawRules::KRIEGSPIEL, Position::start());
    let particles = Color::ALL.map(|_| [2, 4, 4, 5, 5, 5, 6, 6, 6, 6, 7, 8][rng.index(12)]);
    let mut seats = Color::ALL.map(|side| {
        let setup = Setup::new(side, rules, draws, truth, rng.word().into());
        let settings = Settings { particles: 1 << particles[side as usize], ..Settings::default() };
        let engine = || Box::new(ParticlePlayer::new(&settings, &setup, Rng::new(setup.seed, 0)));
        match if side == learner { 0 } else { opponent } {
            0 => Seat::Learner(engine()),
            1 => Seat::Elder(engine(), &elders[rng.index(elders.len())]),
            2 => Seat::Baseline(
                Settings { kind: Kind::Recapture, ..settings }.kriegspiel_player(&setup),
            ),
            _ => Seat::Baseline(
                Settings { kind: Kind::Random, ..settings }.kriegspiel_player(&setup),
            ),
        }
    });

    let mut turns: [Vec<Turn>; 2] = Default::default();
    let (mut referee, mut is_new_turn) = (Referee::new(rules, draws, truth), true);
    loop {
        if let Some(outcome) = referee.outcome() {
            return Lesson { turns, outcome, men_left: truth.occupied().len(), learner, opponent };
        }
        let side = referee.side_to_move();
        let attempt = match &mut seats[side as usize] {
            Seat::Learner(player) => {
                let turns = &mut turns[side as usize];
                if is_new_turn {
                    let odds = Odds {
                        opponent: [1, 2, 3].map(|kind| kind == opponent),
                        particles: [side, !side].map(|side| particles[side as usize]),
                    };
                    let truth = if side == Color::White { truth } else { truth.mirrored() };
                    turns.push(Turn {
                        inputs: critic::inputs(&truth, &player.facts, odds),
                        decisions: Vec::new(),
                        refusals: 0,
                    });
                }
                let decisions = &mut turns.last_mut().expect("a turn has begun").decisions;
                player.attempt_judged_by(&mut Explorer { gain, decisions })
            }
            Seat::Elder(player, gain) => {
                player.attempt_judged_by(&mut gain.charging(Settings::default().probe_fee))
            }
            Seat::Baseline(player) => {
                player.attempt(&Limits::default()).unwrap_or(Attempt::Unreadable)
            }
        };
        let answer = referee.judge(attempt);
        seats[side as usize].hear(Whose::Own(attempt), &answer);
        if rules.is_public(&answer) {
            seats[!side as usize].hear(Whose::Opponent, &answer);
        }
        if let Some(turn) = turns[side as usize].last_mut() {
            turn.refusals += u8::from(answer == Answer::Illegal);
        }
        is_new_turn = matches!(answer, Answer::Moved(_));
        if let (Attempt::Move(mv), true) = (attempt, is_new_turn) {
            truth.play(mv);
        }
    }
}
