//! One game of training, with a record of each decision that the learner made.

use kriegbench_board::{Color, DrawRules, Limits, Position, Rules};
use kriegbench_referee::{Answer, Attempt, Player, Referee, RuleSet, Setup, Whose};

use super::critic::{self, Matchup};
use super::episode::{Action, Decision, Episode, Timestep};
use crate::kriegspiel::ParticlePlayer;
use crate::kriegspiel::policy::features::{ActionFeatures, StateFeatures};
use crate::kriegspiel::policy::{GreedySelector, PolicyNet, Selector};
use crate::{Kind, Rng, Settings};

/// In pawns: an action that is this much better is sampled e times as often.
pub(super) const TEMPERATURE: f32 = 0.1;
/// Less likely actions add next to nothing to the gradient, and are not recorded.
const MIN_RECORDED_PROBABILITY: f32 = 0.002;
/// The number of equally likely values that an action is sampled from.
const RESOLUTION: u32 = 1 << 24;

/// Sampled uniformly. Few games are against the baselines, so that the policy is not fitted to
/// them.
const OPPONENTS: [Opponent; 10] = {
    use Opponent::{Itself, PastWeights, Random, Recapture};
    [
        Itself,
        Itself,
        Itself,
        Itself,
        Itself,
        PastWeights,
        PastWeights,
        PastWeights,
        Recapture,
        Random,
    ]
};
/// Sampled uniformly for each side.
const LOG2_PARTICLES: [u32; 12] = [2, 4, 4, 5, 5, 5, 6, 6, 6, 6, 7, 8];
/// One game in this many has a random rule set, and the others the standard one.
const RANDOM_RULES_ONE_IN: u32 = 3;

/// In the order of [`Summary::scores`](super::Summary::scores).
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Opponent {
    Itself,
    PastWeights,
    Recapture,
    Random,
}

/// Samples an action by the softmax of the scores, and records the decision.
struct SoftmaxSelector<'a> {
    policy: &'a PolicyNet,
    decisions: &'a mut Vec<Decision>,
}

impl Selector for SoftmaxSelector<'_> {
    #[inline(always)]
    fn pick(&mut self, state: &StateFeatures, actions: &[ActionFeatures], rng: &mut Rng) -> usize {
        let greedy = GreedySelector::new(self.policy, Settings::default().probe_fee);
        let state_sums = self.policy.state_sums(state);
        let scores: Vec<f32> =
            actions.iter().map(|action| greedy.score(state_sums, action)).collect();
        let best = scores.iter().copied().fold(f32::MIN, f32::max);
        let weights: Vec<f32> =
            scores.iter().map(|score| ((score - best) / TEMPERATURE).exp()).collect();
        let total: f32 = weights.iter().sum();

        let mut remaining = total * rng.below(RESOLUTION) as f32 / RESOLUTION as f32;
        let mut picked = 0;
        for (index, weight) in weights.iter().enumerate() {
            remaining -= weight;
            if remaining < 0.0 {
                picked = index;
                break;
            }
        }

        let mut recorded = Vec::new();
        for (index, &weight) in weights.iter().enumerate() {
            let was_taken = index == picked;
            if was_taken || weight > MIN_RECORDED_PROBABILITY * total {
                recorded.push(Action {
                    features: actions[index],
                    probability: weight / total,
                    was_taken,
                });
            }
        }
        self.decisions.push(Decision { state: *state, actions: recorded });
        picked
    }
}

enum Agent<'a> {
    Learner(Box<ParticlePlayer>),
    PastWeights(Box<ParticlePlayer>, &'a PolicyNet),
    Baseline(Box<dyn Player>),
}

impl Agent<'_> {
    fn hear(&mut self, whose: Whose, answer: &Answer) {
        match self {
            Self::Learner(player) | Self::PastWeights(player, _) => player.hear(whose, answer),
            Self::Baseline(player) => player.hear(whose, answer),
        }
    }
}

pub(super) fn play(policy: &PolicyNet, past_opponents: &[PolicyNet], rng: &mut Rng) -> Episode {
    let opponent = OPPONENTS[rng.index(OPPONENTS.len())];
    let rules = if rng.below(RANDOM_RULES_ONE_IN) == 0 {
        RuleSet::ALL[rng.index(RuleSet::ALL.len())]
    } else {
        RuleSet::STANDARD
    };
    let learner = Color::ALL[rng.index(Color::NUM)];
    let draws = DrawRules::KRIEGSPIEL;
    let mut truth = Position::start();
    let log2_particles = Color::ALL.map(|_| LOG2_PARTICLES[rng.index(LOG2_PARTICLES.len())]);
    let mut agents = Color::ALL.map(|side| {
        let setup = Setup::new(side, rules, draws, truth, rng.next_u32().into());
        let settings =
            Settings { particles: 1 << log2_particles[side as usize], ..Settings::default() };
        let engine = || Box::new(ParticlePlayer::new(&settings, &setup, Rng::new(setup.seed, 0)));
        let baseline =
            |kind| Agent::Baseline(Settings { kind, ..settings }.kriegspiel_player(&setup));
        match opponent {
            _ if side == learner => Agent::Learner(engine()),
            Opponent::Itself => Agent::Learner(engine()),
            Opponent::PastWeights => {
                Agent::PastWeights(engine(), &past_opponents[rng.index(past_opponents.len())])
            }
            Opponent::Recapture => baseline(Kind::Recapture),
            Opponent::Random => baseline(Kind::Random),
        }
    });

    let mut trajectories: [Vec<Timestep>; 2] = Default::default();
    let mut referee = Referee::new(rules, draws, truth);
    let mut is_new_turn = true;
    loop {
        if let Some(outcome) = referee.outcome() {
            let men_left = truth.occupied().len();
            return Episode { trajectories, outcome, men_left, learner, opponent };
        }
        let side = referee.side_to_move();
        let trajectory = &mut trajectories[side as usize];
        let attempt = match &mut agents[side as usize] {
            Agent::Learner(player) => {
                if is_new_turn {
                    let matchup = Matchup {
                        opponent,
                        own_log2_particles: log2_particles[side as usize],
                        their_log2_particles: log2_particles[!side as usize],
                    };
                    let truth = if side == Color::White { truth } else { truth.mirrored() };
                    let critic_inputs = critic::inputs(&truth, &player.facts, matchup);
                    trajectory.push(Timestep { critic_inputs, decisions: Vec::new(), refusals: 0 });
                }
                let decisions = &mut trajectory.last_mut().expect("a turn has begun").decisions;
                player.attempt_with(&mut SoftmaxSelector { policy, decisions })
            }
            Agent::PastWeights(player, net) => {
                player.attempt_with(&mut GreedySelector::new(net, Settings::default().probe_fee))
            }
            Agent::Baseline(player) => {
                player.attempt(&Limits::default()).unwrap_or(Attempt::Unreadable)
            }
        };
        let answer = referee.judge(attempt);
        agents[side as usize].hear(Whose::Own(attempt), &answer);
        if rules.is_public(&answer) {
            agents[!side as usize].hear(Whose::Opponent, &answer);
        }
        if let Some(step) = trajectory.last_mut() {
            step.refusals += u8::from(answer == Answer::Illegal);
        }
        is_new_turn = matches!(answer, Answer::Moved(_));
        if is_new_turn && let Attempt::Move(mv) = attempt {
            truth.play(mv);
        }
    }
}
