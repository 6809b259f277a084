//! The counts of one variant, taken in one pass that keeps no games.

use std::collections::BTreeMap;

use kriegbench_board::{Color, Ending, Outcome};
use kriegbench_game::{Mean, Measured, Tally, TurnTimes};
use kriegbench_notation::Gbr;

use super::{PairCounts, Results};
use crate::config::Slot;
use crate::store::Entry;

/// More kinds of drawn material than this are not told apart, which bounds the memory.
const MAX_MATERIALS: usize = 20_000;

/// Brier scores are counted in these steps, which bounds the memory.
pub(crate) const BRIER_STEPS: f64 = 1e4;

/// What the tables need of a game.
#[derive(Clone, Copy)]
pub struct GameResult {
    pub slot: Slot,
    pub outcome: Outcome,
    pub tallies: [Tally; 2],
    pub measured: Measured,
}

impl GameResult {
    pub fn of(entry: &Entry) -> Self {
        let record = &entry.game.record;
        Self {
            slot: entry.slot,
            outcome: record.outcome,
            tallies: record.tallies,
            measured: record.annotations.measured,
        }
    }

    /// The half points of the pairing's first engine.
    pub fn half_points_of_first(&self) -> u8 {
        self.outcome.half_points(if self.slot.is_swapped { Color::Black } else { Color::White })
    }
}

/// One engine's games in one round.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct RoundScore {
    pub half_points: u32,
    pub games: u32,
}

#[derive(Clone, Default)]
pub struct EngineCounts {
    pub results: Results,
    pub tally: Tally,
    pub faults: u64,
    pub times: TurnTimes,
    /// How many rounds gave it each Brier score, in steps.
    pub rounds_by_brier: BTreeMap<u32, u64>,
    pub rounds_by_score: BTreeMap<RoundScore, u64>,
    round_score: RoundScore,
    round_brier: Mean,
}

/// The games of a round share a seed or an opening, so an engine's intervals take the round as one
/// independent sample. Those of a pairing take the pair.
#[derive(Default)]
pub struct Tabulator {
    pub engines: Vec<EngineCounts>,
    /// From the side of the first engine, which has the lower index.
    pub pairings: BTreeMap<[u32; 2], PairCounts>,
    pub endings: BTreeMap<Ending, u64>,
    pub materials: BTreeMap<Gbr, u64>,
    /// The engines that have played in the present round.
    in_round: Vec<usize>,
}

impl Tabulator {
    /// Adds a pair to the present round, or a game that is in no pair.
    pub fn add(&mut self, games: &[GameResult]) {
        let pairing = games[0].slot.pairing.map(|engine| engine as u32);
        let counts = self.pairings.entry(pairing).or_default();
        match games {
            [first, second] => counts.add(&[first, second].map(GameResult::half_points_of_first)),
            _ => counts.add(&[games[0].half_points_of_first()]),
        }
        for game in games {
            self.add_ending(game);
            for (engine, side) in game.slot.engines().into_iter().zip(Color::ALL) {
                self.add_side(game, engine, side);
            }
        }
    }

    fn add_ending(&mut self, game: &GameResult) {
        *self.endings.entry(game.outcome.ending).or_default() += 1;
        if let Some(material) = game.measured.material
            && (self.materials.len() < MAX_MATERIALS || self.materials.contains_key(&material))
        {
            *self.materials.entry(material).or_default() += 1;
        }
    }

    fn add_side(&mut self, game: &GameResult, engine: usize, side: Color) {
        if engine >= self.engines.len() {
            self.engines.resize_with(engine + 1, EngineCounts::default);
        }
        let counts = &mut self.engines[engine];
        let half_points = game.outcome.half_points(side);
        counts.results.count(half_points);
        counts.faults += u64::from(game.outcome.ending.is_forfeit() && half_points == 0);
        counts.tally.add(game.tallies[side as usize]);
        counts.times.add(game.measured.times[side as usize]);
        if let Some(score) = game.measured.brier[side as usize].value() {
            counts.round_brier.count(score);
        }
        if counts.round_score.games == 0 {
            self.in_round.push(engine);
        }
        counts.round_score.half_points += u32::from(half_points);
        counts.round_score.games += 1;
    }

    pub fn end_round(&mut self) {
        for engine in self.in_round.drain(..) {
            let counts = &mut self.engines[engine];
            let score = std::mem::take(&mut counts.round_score);
            *counts.rounds_by_score.entry(score).or_default() += 1;
            if let Some(brier) = std::mem::take(&mut counts.round_brier).value() {
                let steps = (brier * BRIER_STEPS).round() as u32;
                *counts.rounds_by_brier.entry(steps).or_default() += 1;
            }
        }
    }
}
