//! Counts of games and of pairs.

use kriegbench_stats::Scores;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Results {
    pub wins: u64,
    pub draws: u64,
    pub losses: u64,
}

impl Results {
    pub fn count(&mut self, half_points: u8) {
        match half_points {
            0 => self.losses += 1,
            1 => self.draws += 1,
            _ => self.wins += 1,
        }
    }

    pub fn games(self) -> u64 {
        self.wins + self.draws + self.losses
    }

    pub fn scores(self) -> Scores {
        Scores::from_counts(&[self.losses, self.draws, self.wins])
    }

    /// The share of the points, from 0 to 1. It is 0 with no games.
    pub fn share(self) -> f64 {
        (self.wins as f64 + self.draws as f64 / 2.0) / self.games().max(1) as f64
    }
}

/// One engine's games against one opponent, by their half points and by those of their pairs.
///
/// The counts are narrow, since a large pool has a million of these.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct PairCounts {
    games: [u32; 3],
    pairs: [u32; 5],
    double_draws: u32,
}

impl PairCounts {
    /// Counts the games of a pair, or one that is in no pair.
    pub fn add(&mut self, half_points: &[u8]) {
        for &game in half_points {
            self.games[usize::from(game)] += 1;
        }
        if let [first, second] = *half_points {
            self.pairs[usize::from(first + second)] += 1;
            self.double_draws += u32::from(first == 1 && second == 1);
        }
    }

    /// The same games from the opponent's side.
    pub fn reversed(mut self) -> Self {
        self.games.reverse();
        self.pairs.reverse();
        self
    }

    pub fn merge(&mut self, other: &Self) {
        for (sum, count) in self.games.iter_mut().zip(other.games) {
            *sum += count;
        }
        for (sum, count) in self.pairs.iter_mut().zip(other.pairs) {
            *sum += count;
        }
        self.double_draws += other.double_draws;
    }

    pub fn results(&self) -> Results {
        let [losses, draws, wins] = self.games.map(u64::from);
        Results { wins, draws, losses }
    }

    /// The pairs that scored 0, ½, 1, 1½ and 2 points.
    pub fn pentanomial(&self) -> [u64; 5] {
        self.pairs.map(u64::from)
    }

    pub fn pairs(&self) -> u64 {
        self.pentanomial().iter().sum()
    }

    /// Of the pairs that scored 1 point, those that were two draws.
    pub fn double_draws(&self) -> u64 {
        self.double_draws.into()
    }

    pub(crate) fn is_all_pairs(&self) -> bool {
        2 * self.pairs() == self.results().games()
    }

    /// The pairs by their points, worst first. If any game is in no pair, the games instead.
    pub fn trials(&self) -> Vec<u64> {
        if self.is_all_pairs() {
            self.pentanomial().into()
        } else {
            self.games.map(u64::from).into()
        }
    }

    pub fn scores(&self) -> Scores {
        Scores::from_counts(&self.trials())
    }
}
