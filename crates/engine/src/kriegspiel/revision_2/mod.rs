//! Revision 2: a mixed policy that was trained against raids, and two uses for many particles.
//!
//! A [`correction`] improves the belief, the [`policy`] network scores the candidates, and the
//! [`search`] tries the best of them in each particle, by the [`value`] network. Against a bare king
//! the [`endgame`] search plays, and our own bare king has its [`defence`].

mod attack_map;
mod correction;
mod defence;
mod endgame;
mod math;
mod network;
mod plausibility;
mod policy;
mod search;
mod surplus;
#[cfg(feature = "training")]
pub mod training;
mod value;
mod weights;

use kriegbench_board::{Ending, Limits};
use kriegbench_referee::{Answer, Attempt, Belief, Player, Setup, Whose};

use self::correction::{Correction, Resampler};
use self::endgame::Endgame;
use self::search::Search;
use self::surplus::PLAIN_PARTICLES;
use self::weights::{ENDGAME_NET, WEIGHTS, Weights};
use super::facts::Observation;
use super::policy::features::{ActionFeature, ActionFeatures};
use super::policy::simulation::{Candidate, SquareCounts};
use super::policy::{MoveList, USUAL_MAX_MOVES, state_features};
use super::tracker::Tracker;
use crate::baseline::random_attempt;
use crate::{Rng, Settings};

/// In pawns: in the opening, an action that is this much better is played e times as often.
const OPENING_TEMPERATURE: f32 = 0.1;
/// The temperature falls to this between the two numbers of plies.
const FINAL_TEMPERATURE: f32 = 0.03;
const MIXED_PLIES: u32 = 20;
const COOLED_PLIES: u32 = 40;
/// A lower limit on the length of a game is taken as this. The policy has met a draw that is near
/// only in endings, and would play an opening like one.
const MIN_PLY_LIMIT: u32 = 200;
const CENTIPAWNS_PER_PAWN: f32 = 100.0;

/// One choice among actions: the moves, or whether to ask `any`.
struct Decision<'a> {
    encoder: &'a policy::Encoder<'a>,
    features: &'a [ActionFeatures],
    /// These two are empty in the decision on `any`.
    candidates: &'a [Candidate],
    counts: Option<&'a SquareCounts>,
}

/// Training explores, and takes note of each decision.
trait Observer {
    fn temperature(&self, plies: u32) -> f32;

    /// `scores` are without noise.
    fn decided(&mut self, _decision: &Decision<'_>, _scores: &[f32], _picked: usize) {}
}

struct Unobserved;

impl Observer for Unobserved {
    #[inline(always)]
    fn temperature(&self, plies: u32) -> f32 {
        let cooled = plies.clamp(MIXED_PLIES, COOLED_PLIES) - MIXED_PLIES;
        let share = cooled as f32 / (COOLED_PLIES - MIXED_PLIES) as f32;
        OPENING_TEMPERATURE + share * (FINAL_TEMPERATURE - OPENING_TEMPERATURE)
    }
}

/// The scores of the actions of a decision.
struct Scores {
    plain: Vec<f32>,
    noisy: Vec<f32>,
}

impl Scores {
    /// The network's output, less the probe fee times the probability of a refusal. Returns the
    /// index of the best action after noise.
    #[inline(always)]
    fn fill(
        &mut self,
        decision: &Decision<'_>,
        net: &policy::PolicyNet,
        probe_fee: u32,
        temperature: f32,
        rng: &mut Rng,
    ) -> usize {
        let probe_fee = probe_fee as f32 / CENTIPAWNS_PER_PAWN;
        let mut shared = net.accumulator();
        decision.encoder.state(decision.counts, &mut shared);
        self.plain.clear();
        self.noisy.clear();
        let mut best = 0;
        for (index, features) in decision.features.iter().enumerate() {
            let mut accumulator = shared;
            decision.encoder.action(features, decision.candidates.get(index), &mut accumulator);
            let score = accumulator.output() - features[ActionFeature::Refused] * probe_fee;
            self.plain.push(score);
            self.noisy.push(score + temperature * math::gumbel(rng));
            if self.noisy[index] > self.noisy[best] {
                best = index;
            }
        }
        best
    }
}

pub(crate) struct Engine<'a> {
    pub(super) tracker: Tracker,
    weights: &'a Weights,
    endgame: Endgame,
    /// The rest is working space, kept to be used again.
    resampler: Resampler,
    moves: MoveList,
    scores: Scores,
}

impl<'a> Engine<'a> {
    pub(crate) fn new(settings: &Settings, setup: &Setup, rng: Rng) -> Self {
        Self::with_weights(&WEIGHTS, settings, setup, rng)
    }

    fn with_weights(weights: &'a Weights, settings: &Settings, setup: &Setup, rng: Rng) -> Self {
        let mut setup = *setup;
        setup.draws.max_plies = setup.draws.max_plies.max(MIN_PLY_LIMIT);
        let tracker = Tracker::new(settings, &setup, rng);
        Self {
            weights,
            endgame: Endgame::default(),
            resampler: Resampler::with_capacity(tracker.settings.particles as usize),
            moves: MoveList::default(),
            scores: Scores {
                plain: Vec::with_capacity(USUAL_MAX_MOVES),
                noisy: Vec::with_capacity(USUAL_MAX_MOVES),
            },
            tracker,
        }
    }

    fn observed_attempt(&mut self, observer: &mut impl Observer) -> Attempt {
        let cpu = self.tracker.cpu;
        let chosen = if self.tracker.is_blundering() {
            None
        } else if self.tracker.facts.is_enemy_king_bare() {
            self.endgame.choose(&mut self.tracker, &ENDGAME_NET).map(Attempt::Move)
        } else if self.tracker.facts.own.men().len() == 1 {
            defence::choose(&mut self.tracker).map(Attempt::Move)
        } else {
            cpu.run(
                #[inline(always)]
                || self.choose_by_policy(observer),
            )
        };
        let Tracker { mirror, rng, view, .. } = &mut self.tracker;
        mirror.attempt(chosen.unwrap_or_else(|| random_attempt(view, rng)))
    }

    /// `None` if there is no particle, or no candidate move.
    #[inline(always)]
    fn choose_by_policy(&mut self, observer: &mut impl Observer) -> Option<Attempt> {
        let Self { tracker, weights, resampler, moves, scores, .. } = self;
        let Tracker { settings, rng, view, facts, history, filter, .. } = tracker;
        let mut particles = filter.particles();
        if particles.is_empty() {
            return None;
        }
        let temperature = observer.temperature(facts.game_plies());
        let state = &state_features::of_state(history, view, facts, particles);
        let encoder = &policy::Encoder::new(facts, history, state);

        // 1. Whether to ask `any`.
        if let Some(ask) = state_features::of_asking(view, facts, particles) {
            let features = &[ActionFeatures::default(), ask];
            let decision = Decision { encoder, features, candidates: &[], counts: None };
            let picked =
                scores.fill(&decision, &weights.policy, settings.probe_fee, temperature, rng);
            observer.decided(&decision, &scores.plain, picked);
            if picked == 1 {
                return Some(Attempt::Any);
            }
        }

        // 2. The corrected belief, and the policy's scores in it.
        let has_surplus = particles.len() > PLAIN_PARTICLES;
        if has_surplus {
            let correction =
                Correction::new(&weights.belief, facts, history, state, particles.len());
            particles = resampler.resample(&correction, particles, rng);
        }
        let counts = moves.fill(view, facts, history, particles);
        let MoveList { candidates, features, .. } = moves;
        if candidates.is_empty() {
            return None;
        }
        let decision = Decision { encoder, features, candidates, counts: Some(&counts) };
        let mut picked =
            scores.fill(&decision, &weights.policy, settings.probe_fee, temperature, rng);

        // 3. The search among the best of them.
        if has_surplus {
            let context = value::Context::new(facts, history, state, counts.particles, &counts.men);
            let search =
                Search { net: &weights.value, context, own: &facts.own, plies: facts.game_plies() };
            picked = search.pick(particles, candidates, &scores.noisy)?;
        }
        observer.decided(&decision, &scores.plain, picked);
        Some(Attempt::Move(candidates[picked].mv))
    }
}

impl Player for Engine<'_> {
    fn attempt(&mut self, _: &Limits<'_>) -> Result<Attempt, Ending> {
        Ok(self.observed_attempt(&mut Unobserved))
    }

    fn hear(&mut self, whose: Whose, answer: &Answer) {
        let Some(observation) = self.tracker.hear(whose, answer) else { return };
        let model = &self.weights.opponent_model;
        let particles = self.tracker.filter.particles().len();
        if particles <= PLAIN_PARTICLES || matches!(observation, Observation::TheirRefusal) {
            return self.tracker.update_filter(&observation, model);
        }
        let Tracker { cpu, rng, view, facts, history, filter, .. } = &mut self.tracker;
        cpu.run(
            #[inline(always)]
            || {
                let state = state_features::of_state(history, view, facts, filter.particles());
                let correction =
                    Correction::new(&self.weights.belief, facts, history, &state, particles);
                filter.update(
                    facts,
                    &observation,
                    model,
                    &correction,
                    history.expected_recapture_rate(),
                    rng,
                );
            },
        );
    }

    fn belief(&self) -> Option<Belief> {
        let Tracker { cpu, view, facts, history, filter, .. } = &self.tracker;
        let particles = filter.particles();
        if facts.is_enemy_king_bare() || particles.len() <= PLAIN_PARTICLES {
            return Some(self.tracker.belief(|_| 1.0 / particles.len() as f32));
        }
        let state = state_features::of_state(history, view, facts, particles);
        let mut weights = Vec::new();
        cpu.run(
            #[inline(always)]
            || {
                Correction::new(&self.weights.belief, facts, history, &state, particles.len())
                    .weigh(particles, &mut weights)
            },
        );
        Some(self.tracker.belief(|index| weights[index]))
    }
}
