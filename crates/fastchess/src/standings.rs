//! The running score of any number of engines.

use std::collections::HashMap;

use kriegbench_board::Color;
use kriegbench_stats::Scores;
use kriegbench_tournament::analysis::{PairCounts, Results};
use kriegbench_tournament::store::Entry;

use crate::Match;

/// Each engine against all its opponents, and each pairing.
pub struct Standings {
    names: Vec<String>,
    counts: Vec<PairCounts>,
    /// The results of each pairing's first engine.
    meetings: HashMap<[usize; 2], Results>,
    is_pentanomial: bool,
    /// The index of a pair's first game, and the half points of its pairing's first engine.
    waiting: Option<(u64, u8)>,
    trials: u64,
}

/// One engine's row.
pub struct Standing<'a> {
    pub name: &'a str,
    pub results: Results,
    pub pentanomial: Option<[u64; 5]>,
    pub scores: Scores,
}

impl Standings {
    pub(super) fn new(given: &Match) -> Self {
        let engines = &given.config.engines;
        Self {
            names: engines.iter().map(|engine| engine.name.clone()).collect(),
            counts: vec![PairCounts::default(); engines.len()],
            meetings: HashMap::new(),
            is_pentanomial: given.is_pentanomial,
            waiting: None,
            trials: 0,
        }
    }

    /// Takes in a game, and tells whether the rows have changed.
    pub(super) fn add(&mut self, entry: &Entry) -> bool {
        let side = if entry.slot.is_swapped { Color::Black } else { Color::White };
        let half_points = entry.game.record.outcome.half_points(side);
        let [first, second] = entry.slot.pairing;
        self.meetings.entry([first, second]).or_default().count(half_points);
        if self.is_pentanomial {
            let earlier = self.waiting.replace((entry.index, half_points));
            let Some((_, earlier)) = earlier.filter(|&(index, _)| index ^ 1 == entry.index) else {
                return false;
            };
            self.counts[first].add_pair([earlier, half_points]);
            self.counts[second].add_pair([2 - earlier, 2 - half_points]);
        } else {
            self.counts[first].add_game(half_points);
            self.counts[second].add_game(2 - half_points);
        }
        self.trials += 1;
        true
    }

    /// The pairs, or else the games, that count.
    pub(super) fn trials(&self) -> u64 {
        self.trials
    }

    /// The names of a pairing, and the results of the first.
    pub(super) fn meeting(&self, pairing: [usize; 2]) -> ([&str; 2], Results) {
        let results = self.meetings.get(&pairing).copied().unwrap_or_default();
        (pairing.map(|engine| self.names[engine].as_str()), results)
    }

    /// The rows, best first. Engines that have not played come last.
    pub fn rows(&self) -> Vec<Standing<'_>> {
        let mut rows = Vec::new();
        for (name, counts) in self.names.iter().zip(&self.counts) {
            let results @ Results { wins, draws, losses } = counts.results();
            let pentanomial = self.is_pentanomial.then(|| counts.pentanomial());
            let scores =
                Scores::from_counts(&pentanomial.map_or(vec![losses, draws, wins], Vec::from));
            rows.push(Standing { name, results, pentanomial, scores });
        }
        let share =
            |row: &Standing<'_>| if row.results.games() == 0 { -1.0 } else { row.results.share() };
        rows.sort_by(|a, b| share(b).total_cmp(&share(a)));
        rows
    }
}
