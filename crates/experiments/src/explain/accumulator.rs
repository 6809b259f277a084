//! The sums over a run's rounds from which an explanation is made.

use std::sync::atomic::AtomicBool;
use std::time::Instant;

use kriegbench_board::Color;
use kriegbench_game::{Error, Game, PhaseBrier, PlayerFactory, PlayerKind, brier_by_phase};
use kriegbench_notation::Notation;
use kriegbench_stats::rates::{Rate, RateComparison, RunningMean};
use kriegbench_tournament::Run;
use kriegbench_tournament::analysis::departures::Comparer;
use kriegbench_tournament::analysis::{Pair, StopRule, beliefs};
use kriegbench_tournament::config::engine;

use super::examples::Candidates;
use super::measure::{GameCounts, Measure, SCOPES};
use super::result::Subject;

/// Later rounds are not read. So many show differences far too small to matter.
pub(super) const MAX_ROUNDS: u64 = 5000;
/// A built-in engine's beliefs cost as much as its games did. So they come from its first games, of which
/// an engine with many particles gets fewer.
const MIN_REPLAYED_GAMES: u32 = 60;
const MAX_REPLAYED_GAMES: u32 = 200;
const REPLAYED_PARTICLES: u32 = 25_000;
/// The plies of the chart of material.
const MAX_PLIES: usize = 160;

/// One measure in one scope.
#[derive(Clone, Default)]
pub(super) struct Sums {
    pub(super) comparison: RateComparison,
    /// For each engine.
    pub(super) examples: [Candidates; 2],
}

/// The games of one engine in a pair, the one with White first, or its one game that is in no pair.
type GamesByColor = Vec<(Color, Game)>;

/// A pair that one of the two engines played against a third.
struct HeldPair {
    /// 0 for the first engine, and 1 for the second.
    who: usize,
    /// An index into the config's engines.
    opponent: usize,
    games_by_color: GamesByColor,
}

/// Each engine's games count if they are against the other, or against one that both met in that
/// round. A round is one sample.
pub(super) struct Accumulator<'a> {
    run: &'a Run,
    subject: Subject,
    /// A round is all the pairs that have one number, and so one seed.
    round: u64,
    held: Vec<HeldPair>,
    /// The games of this round that the two played against each other.
    mutual: Vec<[GamesByColor; 2]>,
    is_past_end: bool,
    /// For each engine, how many more games it may hear again.
    replays_left: [u32; 2],
    /// From then on there are none left.
    deadline: Option<Instant>,
    pub(super) error: Option<Error>,
    pub(super) rounds: u64,
    /// Of each engine.
    pub(super) games: u64,
    pub(super) half_points: [u64; 2],
    pub(super) is_head_to_head: bool,
    /// By measure and scope.
    pub(super) sums: Vec<[Sums; SCOPES.len()]>,
    /// By ply, each engine's lead in material. A game that has ended keeps its last.
    pub(super) leads: Vec<[RunningMean; 2]>,
    pub(super) longest_game: usize,
    /// Of each two games that the engines played with the same colour and seed.
    pub(super) comparer: Comparer,
}

impl<'a> Accumulator<'a> {
    pub(super) fn new(run: &'a Run, subject: Subject, deadline: Option<Instant>) -> Self {
        let particles = |engine: usize| match &run.config().engines[engine].player {
            PlayerKind::Builtin(settings) => settings.particles,
            _ => 1,
        };
        let most = particles(subject.engine).max(subject.against.map_or(1, particles));
        let games = (REPLAYED_PARTICLES / most).clamp(MIN_REPLAYED_GAMES, MAX_REPLAYED_GAMES);
        // Whole pairs, so that both colours count alike.
        let games = games - games % 2;
        Self {
            run,
            subject,
            round: 0,
            held: Vec::new(),
            mutual: Vec::new(),
            is_past_end: false,
            replays_left: [games; 2],
            deadline,
            error: None,
            rounds: 0,
            games: 0,
            half_points: [0; 2],
            is_head_to_head: true,
            sums: vec![Default::default(); Measure::ALL.len()],
            leads: vec![Default::default(); MAX_PLIES + 1],
            longest_game: 0,
            comparer: Comparer::new(
                subject.names(run.config()),
                run.config().conditions_of(subject.variant),
            ),
        }
    }

    /// Takes in a pair or a lone game. The first of `engines` has White in the first of `games`.
    pub(super) fn add_games(&mut self, engines: [usize; 2], games: &[&Game]) {
        if games[0].pair != self.round {
            self.end_round();
            self.round = games[0].pair;
        }
        self.is_past_end =
            self.subject.end.is_some_and(|end| self.round >= end) || self.rounds == MAX_ROUNDS;
        if self.is_past_end || games[0].record.variant != self.subject.variant {
            return;
        }
        let games_of = |seat: usize| {
            let side = Color::index(seat);
            let mut games_by_color: GamesByColor =
                [side, !side].into_iter().zip(games.iter().copied().cloned()).collect();
            games_by_color.sort_by_key(|&(side, _)| side as usize);
            games_by_color
        };
        let Subject { engine, against, .. } = self.subject;
        let seat_of = |wanted| engines.iter().position(|&each| Some(each) == wanted);
        let (who, seat) = match (seat_of(Some(engine)), seat_of(against)) {
            (Some(seat), other) if other.is_some() || against.is_none() => {
                self.mutual.push([seat, 1 - seat].map(games_of));
                return;
            }
            (Some(seat), _) => (0, seat),
            (None, Some(seat)) => (1, seat),
            (None, None) => return,
        };
        if games.len() == 2 {
            self.held.push(HeldPair {
                who,
                opponent: engines[1 - seat],
                games_by_color: games_of(seat),
            });
        }
    }

    pub(super) fn end_round(&mut self) {
        let held = std::mem::take(&mut self.held);
        let mutual = std::mem::take(&mut self.mutual);
        let mut matched: Vec<[&GamesByColor; 2]> =
            mutual.iter().map(<[GamesByColor; 2]>::each_ref).collect();
        // Against each other, both colours give the same two games.
        for [own, other] in mutual.iter().filter(|[own, _]| own.len() == 2) {
            self.comparer.add([&own[0].1, &other[0].1], None);
        }
        for own in held.iter().filter(|pair| pair.who == 0) {
            let is_match = |other: &&HeldPair| other.who == 1 && other.opponent == own.opponent;
            let Some(other) = held.iter().find(is_match) else { continue };
            for ((side, own), (_, other)) in own.games_by_color.iter().zip(&other.games_by_color) {
                self.comparer.add([own, other], Some(*side));
            }
            self.is_head_to_head = false;
            matched.push([&own.games_by_color, &other.games_by_color]);
        }
        if !matched.is_empty()
            && let Err(error) = self.add_round(&matched)
        {
            self.error = Some(error);
        }
    }

    fn add_round(&mut self, matched: &[[&GamesByColor; 2]]) -> Result<(), Error> {
        if self.deadline.is_some_and(|deadline| deadline <= Instant::now()) {
            self.replays_left = [0; 2];
        }
        let mut rates = [[[Rate::default(); 2]; SCOPES.len()]; Measure::ALL.len()];
        let mut leads = [[0.0; 2]; MAX_PLIES + 1];
        let games: u64 = matched.iter().map(|[own, _]| own.len() as u64).sum();
        for (who, games_by_color) in matched.iter().flat_map(|both| both.iter().enumerate()) {
            for &(side, ref game) in *games_by_color {
                let Some(review) = game.record.variant.game_loop().review(&game.record) else {
                    let reason = format!("game {} breaks the rules", game.id());
                    return Err(Error::refused(&self.run.folder, reason));
                };
                let brier = self.brier(game, side, who)?;
                let counts = GameCounts::new(&game.record, &review, side, brier);
                let cells = rates.iter_mut().flatten().zip(self.sums.iter_mut().flatten());
                for ((rates, sums), count) in cells.zip(counts.0.iter().flatten()) {
                    rates[who].add(count.rate);
                    if let Some(instance) = count.instance {
                        sums.examples[who].offer(instance, game, side);
                    }
                }
                self.half_points[who] += u64::from(game.record.outcome.half_points(side));
                let last = review.white_leads.len() - 1;
                self.longest_game = self.longest_game.max(last);
                let sign = if side == Color::White { 1.0 } else { -1.0 };
                for (ply, sums) in leads.iter_mut().enumerate() {
                    sums[who] += sign * f64::from(review.white_leads[ply.min(last)]);
                }
            }
        }
        for (sums, &rates) in self.sums.iter_mut().flatten().zip(rates.iter().flatten()) {
            sums.comparison.add_round(rates);
        }
        for (mean, sum) in self.leads.iter_mut().flatten().zip(leads.iter().flatten()) {
            mean.add(sum / games as f64);
        }
        self.rounds += 1;
        self.games += games;
        Ok(())
    }

    /// The stored scores, or else those of a built-in engine that hears the game again. No external
    /// engine is started.
    fn brier(&mut self, game: &Game, side: Color, who: usize) -> Result<[PhaseBrier; 3], Error> {
        let stored = game.record.annotations.phase_brier[side as usize];
        let scheduled = self.run.scheduled(game)?;
        let engine = scheduled.engines[side as usize];
        let has_beliefs = engine::revision_of(engine).is_some()
            && !game.record.variant.has_perfect_info()
            && beliefs::blocker(self.run, engine).is_none();
        let is_stored = stored.iter().any(|phase| phase.worst().is_some());
        if is_stored || !has_beliefs || self.replays_left[who] == 0 {
            return Ok(stored);
        }
        self.replays_left[who] -= 1;
        let steps = self.run.steps(game, Notation::San)?;
        let stop = AtomicBool::new(false);
        let factory = PlayerFactory::new(&stop, None);
        let beliefs = scheduled.replay_beliefs(side, &steps, &game.record, &factory)?;
        Ok(brier_by_phase(side, &steps, &beliefs.after))
    }
}

impl StopRule for Accumulator<'_> {
    fn add(&mut self, pair: &Pair<'_>) -> bool {
        if !pair.is_repeat {
            self.add_games(pair.engines, &pair.games);
        }
        false
    }

    fn has_seen_enough(&self) -> bool {
        self.is_past_end || self.error.is_some()
    }
}
