//! The sums over a run's rounds from which an explanation is made.

use std::sync::atomic::AtomicBool;

use kriegbench_board::Color;
use kriegbench_notation::Notation;
use kriegbench_stats::rates::{Rate, RateComparison, RunningMean};

use super::measure::{GameCounts, Measure, SCOPES};
use super::{Example, Subject};
use crate::analysis::{Pair, StopRule, beliefs};
use crate::config::engine;
use crate::error::Error;
use crate::game::{Game, Mean, PlayerFactory, PlayerKind, brier_by_phase};
use crate::store::Run;

/// Later rounds are not read. So many show differences far too small to matter.
pub(super) const MAX_ROUNDS: u64 = 5000;
/// A built-in engine's beliefs cost as much as its games did. So they come from its first games, of which
/// an engine with many particles gets fewer.
const REPLAYED_GAMES: [u32; 2] = [60, 200];
const REPLAYED_PARTICLES: u32 = 25_000;
const MAX_EXAMPLES: usize = 3;
/// The plies of the chart of material.
const MAX_PLIES: usize = 160;

/// One measure in one scope.
#[derive(Clone, Default)]
pub(super) struct Sums {
    pub(super) comparison: RateComparison,
    /// For each engine, its largest events, each from another game.
    pub(super) examples: [Vec<(f64, Example)>; 2],
}

/// A pair that one of the two engines played.
struct HeldPair {
    /// 0 for the first engine, and 1 for the second.
    who: usize,
    /// An index into the config's engines.
    opponent: usize,
    /// The game in which it had White, and the one in which it had Black.
    games: [Game; 2],
}

/// Each engine's games count if they are against the other, or against one that both met in that
/// round. A round is one sample.
pub(super) struct Rounds<'a> {
    run: &'a Run,
    subject: Subject,
    round: u64,
    held: Vec<HeldPair>,
    is_past_end: bool,
    /// For each engine, how many more games it may hear again.
    replays_left: [u32; 2],
    pub(super) error: Option<Error>,
    pub(super) rounds: u64,
    /// Of each engine.
    pub(super) games: u64,
    pub(super) is_head_to_head: bool,
    /// By measure and scope.
    pub(super) sums: Vec<[Sums; SCOPES.len()]>,
    /// By ply, each engine's lead in material. A game that has ended keeps its last.
    pub(super) leads: Vec<[RunningMean; 2]>,
    pub(super) longest_game: usize,
    /// For each two games that the engines played in the same seat, the ply at which they part.
    pub(super) departures: Vec<Option<u64>>,
    pub(super) earliest_departure: Option<[Example; 2]>,
}

impl<'a> Rounds<'a> {
    pub(super) fn new(run: &'a Run, subject: Subject) -> Self {
        let particles = subject.engines.map(|engine| match &run.config().engines[engine].player {
            PlayerKind::Builtin(settings) => settings.particles,
            _ => 1,
        });
        let games = REPLAYED_PARTICLES / particles[0].max(particles[1]);
        Self {
            run,
            subject,
            round: 0,
            held: Vec::new(),
            is_past_end: false,
            replays_left: [games.clamp(REPLAYED_GAMES[0], REPLAYED_GAMES[1]) / 2 * 2; 2],
            error: None,
            rounds: 0,
            games: 0,
            is_head_to_head: true,
            sums: vec![Default::default(); Measure::ALL.len()],
            leads: vec![Default::default(); MAX_PLIES + 1],
            longest_game: 0,
            departures: Vec::new(),
            earliest_departure: None,
        }
    }

    pub(super) fn end_round(&mut self) {
        let held = std::mem::take(&mut self.held);
        let [first, second] = self.subject.engines;
        let mut matched = Vec::new();
        for own in held.iter().filter(|pair| pair.who == 0) {
            let opponent = if own.opponent == second { first } else { own.opponent };
            let is_match = |other: &&HeldPair| other.who == 1 && other.opponent == opponent;
            matched.extend(held.iter().find(is_match).map(|other| [own, other]));
        }
        if !matched.is_empty()
            && let Err(error) = self.add_round(&matched)
        {
            self.error = Some(error);
        }
    }

    fn add_round(&mut self, matched: &[[&HeldPair; 2]]) -> Result<(), Error> {
        let mut rates = [[[Rate::default(); 2]; SCOPES.len()]; Measure::ALL.len()];
        let mut leads = [[0.0; 2]; MAX_PLIES + 1];
        let games = 2 * matched.len() as u64;
        for pair in matched.iter().flatten() {
            for (game, side) in pair.games.iter().zip(Color::ALL) {
                let Some(review) = game.record.variant.game_loop().review(&game.record) else {
                    let reason = format!("game {} breaks the rules", game.id());
                    return Err(Error::refused(&self.run.folder, reason));
                };
                let brier = self.brier(game, side, pair.who)?;
                let counts = GameCounts::new(&game.record, &review, side, brier);
                let cells = rates.iter_mut().flatten().zip(self.sums.iter_mut().flatten());
                for ((rates, sums), count) in cells.zip(counts.0.iter().flatten()) {
                    rates[pair.who].add(count.rate);
                    if let Some((size, ply)) = count.worst {
                        keep_if_large(&mut sums.examples[pair.who], size, game, ply);
                    }
                }
                let last = review.white_leads.len() - 1;
                self.longest_game = self.longest_game.max(last);
                let sign = if side == Color::White { 1.0 } else { -1.0 };
                for (ply, sums) in leads.iter_mut().enumerate() {
                    sums[pair.who] += sign * f64::from(review.white_leads[ply.min(last)]);
                }
            }
        }
        for (sums, &rates) in self.sums.iter_mut().flatten().zip(rates.iter().flatten()) {
            sums.comparison.add_round(rates);
        }
        for (mean, sum) in self.leads.iter_mut().flatten().zip(leads.iter().flatten()) {
            mean.add(sum / games as f64);
        }
        for &[own, other] in matched {
            // Against each other, both colours give the same two games.
            let is_head_to_head = own.opponent == self.subject.engines[1];
            for side in 0..if is_head_to_head { 1 } else { 2 } {
                self.add_departure([&own.games[side], &other.games[side]]);
            }
            self.is_head_to_head &= is_head_to_head;
        }
        self.rounds += 1;
        self.games += games;
        Ok(())
    }

    fn add_departure(&mut self, games: [&Game; 2]) {
        let [own, other] = games.map(|game| &game.record);
        if (&own.start, &own.opening) != (&other.start, &other.opening) {
            return;
        }
        let departure = own.ply_of_departure(other);
        self.departures.push(departure);
        if let Some(ply) = departure
            && self.earliest_departure.as_ref().is_none_or(|[known, _]| ply < known.ply)
        {
            self.earliest_departure = Some(games.map(|game| Example { game: game.id(), ply }));
        }
    }

    /// The stored scores, or else those of a built-in engine that hears the game again. No external
    /// engine is started.
    fn brier(&mut self, game: &Game, side: Color, who: usize) -> Result<[Mean; 3], Error> {
        let stored = game.record.annotations.phase_brier[side as usize];
        let entrant = &self.run.config().engines[self.subject.engines[who]];
        let has_beliefs = engine::revision_of(entrant).is_some()
            && !game.record.variant.is_open()
            && beliefs::obstacle(self.run, entrant).is_none();
        let is_stored = stored.iter().any(|mean| mean.values() > 0);
        if is_stored || !has_beliefs || self.replays_left[who] == 0 {
            return Ok(stored);
        }
        self.replays_left[who] -= 1;
        let steps = self.run.steps(game, Notation::San)?;
        let stop = AtomicBool::new(false);
        let factory = PlayerFactory::new(&stop, None);
        let fixture = self.run.fixture(game)?;
        let beliefs = fixture.replay_beliefs(side, &steps, game.record.outcome, &factory)?;
        Ok(brier_by_phase(side, &steps, &beliefs.after))
    }
}

fn keep_if_large(examples: &mut Vec<(f64, Example)>, size: f64, game: &Game, ply: u64) {
    let place = examples.partition_point(|&(known, _)| known >= size);
    if place < MAX_EXAMPLES {
        examples.insert(place, (size, Example { game: game.id(), ply }));
        examples.truncate(MAX_EXAMPLES);
    }
}

impl StopRule for Rounds<'_> {
    fn add(&mut self, pair: &Pair<'_>) -> bool {
        if pair.number != self.round {
            self.end_round();
            self.round = pair.number;
        }
        self.is_past_end = pair.number >= self.subject.end || self.rounds == MAX_ROUNDS;
        if self.is_past_end
            || pair.is_repeat
            || pair.games[0].record.variant != self.subject.variant
        {
            return false;
        }
        for (who, engine) in self.subject.engines.into_iter().enumerate() {
            if let Some(seat) = pair.engines.iter().position(|&each| each == engine) {
                let games = [seat, 1 - seat].map(|game| pair.games[game].clone());
                self.held.push(HeldPair { who, opponent: pair.engines[1 - seat], games });
            }
        }
        false
    }

    fn has_seen_enough(&self) -> bool {
        self.is_past_end || self.error.is_some()
    }
}
