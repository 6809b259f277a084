//! A turn of the engine, step by step, and what it does with each answer.

use kriegbench_board::{Ending, Limits};
use kriegbench_referee::{Answer, Attempt, Belief, Player, Setup, Whose};

use super::correction::{Correction, Resampler};
use super::decision::{Decision, Observer, Scores, Unobserved};
use super::design::{Design, Phase};
use super::endgame::{ENDGAME_NET, Endgame};
use super::search::Search;
use super::weights::Weights;
use super::world::Context;
use super::{defence, policy};
use crate::baseline::random_attempt;
use crate::kriegspiel::facts::Observation;
use crate::kriegspiel::policy::features::ActionFeatures;
use crate::kriegspiel::policy::{MoveList, state_features};
use crate::kriegspiel::tracker::Tracker;
use crate::{Rng, Settings};

/// A lower limit on the length of a game is taken as this. The policy has met a draw that is near
/// only in endings, and would play an opening like one.
const MIN_PLY_LIMIT: u32 = 200;

pub(crate) struct Engine<'a> {
    pub(in crate::kriegspiel) tracker: Tracker,
    pub(super) design: Design,
    pub(super) weights: &'a Weights,
    endgame: Endgame,
    /// The rest is working space, kept to be used again.
    resampler: Resampler,
    moves: MoveList,
    scores: Scores,
}

impl<'a> Engine<'a> {
    pub(crate) fn new(
        design: Design,
        weights: &'a Weights,
        settings: &Settings,
        setup: &Setup,
        rng: Rng,
    ) -> Self {
        let mut setup = *setup;
        setup.draws.max_plies = setup.draws.max_plies.max(MIN_PLY_LIMIT);
        let tracker = Tracker::new(settings, &setup, design.inference, rng);
        Self {
            design,
            weights,
            endgame: Endgame::default(),
            resampler: Resampler::with_capacity(tracker.settings.particles as usize),
            moves: MoveList::default(),
            scores: Scores::default(),
            tracker,
        }
    }

    pub(super) fn observed_attempt(&mut self, observer: &mut impl Observer) -> Attempt {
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
        let Self { tracker, design, weights, resampler, moves, scores, .. } = self;
        let cpu = tracker.cpu;
        let Tracker { settings, rng, view, facts, history, filter, .. } = tracker;
        let mut particles = filter.particles();
        if particles.is_empty() {
            return None;
        }
        let size = particles.len();
        let phase = weights.phase(facts);
        let networks = weights.of(phase);
        let plies = design.opening_plies(facts);
        let temperature = design.cooling.temperature_at(plies);
        let state = &state_features::of_state(history, view, facts, particles);
        let mut encoder = policy::Encoder::new(design.inputs, facts, history, state, particles);

        // 1. Whether to ask `any`.
        if let Some(ask) = state_features::of_asking(view, facts, particles) {
            let features = &[ActionFeatures::default(), ask];
            let decision =
                Decision { cpu, encoder: &encoder, features, candidates: &[], counts: None };
            let picked = scores.fill(&decision, networks, settings.probe_fee, temperature, rng);
            observer.decided(&decision, &scores.plain, picked);
            if picked == 1 {
                return Some(Attempt::Any);
            }
        }

        // 2. The corrected belief, and the policy's scores in it.
        if let Some(effort) = (design.correction)(size) {
            let correction = Correction::new(&weights.belief, facts, history, state, effort);
            particles = resampler.resample(&correction, particles, rng);
        }
        let counts = moves.fill(view, facts, history, particles);
        let MoveList { candidates, features, .. } = moves;
        if candidates.is_empty() {
            return None;
        }
        if phase == Phase::Ending {
            encoder.locate_last_men(&counts);
        }
        let decision =
            Decision { cpu, encoder: &encoder, features, candidates, counts: Some(&counts) };
        let mut picked = scores.fill(&decision, networks, settings.probe_fee, temperature, rng);

        // 3. The search among the best of them.
        if let Some(effort) = (design.search)(size, phase) {
            if phase == Phase::Ending {
                scores.urge_captures(features, state);
            }
            let (particle_count, men) = (counts.particles, &counts.men);
            let context = Context::new(design.inputs, facts, history, state, particle_count, men);
            let search = Search { context, own: &facts.own, effort, plies };
            let (net, scores) = (&networks.value, &scores.noisy);
            picked = match &networks.integers {
                Some(rows) => {
                    search.pick(rows.value.accumulator(net, cpu), particles, candidates, scores)?
                }
                None => search.pick(net.accumulator(), particles, candidates, scores)?,
            };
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
        let effort = (self.design.correction)(self.tracker.filter.particles().len());
        let Some(effort) = effort.filter(|_| !matches!(observation, Observation::TheirRefusal))
        else {
            return self.tracker.update_filter(&observation, model);
        };
        let Tracker { cpu, rng, view, facts, history, filter, .. } = &mut self.tracker;
        cpu.run(
            #[inline(always)]
            || {
                let state = state_features::of_state(history, view, facts, filter.particles());
                let correction =
                    Correction::new(&self.weights.belief, facts, history, &state, effort);
                let recapture_rate = history.expected_recapture_rate();
                filter.update(facts, &observation, model, &correction, recapture_rate, rng);
            },
        );
    }

    fn belief(&self) -> Option<Belief> {
        let Tracker { cpu, view, facts, history, filter, .. } = &self.tracker;
        let particles = filter.particles();
        let effort = (self.design.correction)(particles.len());
        let Some(effort) = effort.filter(|_| !facts.is_enemy_king_bare()) else {
            return Some(self.tracker.belief(|_| 1.0 / particles.len() as f32));
        };
        let state = state_features::of_state(history, view, facts, particles);
        let mut weights = Vec::new();
        cpu.run(
            #[inline(always)]
            || {
                Correction::new(&self.weights.belief, facts, history, &state, effort)
                    .weigh(particles, &mut weights)
            },
        );
        Some(self.tracker.belief(|index| weights[index]))
    }
}
