//! Seeded tournaments between players of known strength.

use kriegbench_stats::{Meeting, Ratings};

use crate::games::{WHITE_ADVANTAGE, fit, rolls, score_of};

/// Who meets whom.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Schedule {
    Random,
    /// Players at most so many places apart.
    Neighbours(usize),
    /// Player 0 is in every game.
    Hub,
    /// Only players of the same group of this size.
    Groups(usize),
    /// A few players have most of the games, and many have hardly any.
    Skewed,
}

pub(crate) struct Tournament {
    /// The true ratings, which rise with the players' numbers.
    pub(crate) elos: Vec<f64>,
    pub(crate) games: Vec<Meeting>,
    /// How many games in a row make a round.
    pub(crate) round_length: usize,
    pub(crate) anchors: Vec<(usize, f64)>,
}

impl Tournament {
    /// The true ratings are spread evenly over `spread` Elo.
    pub(crate) fn simulate(schedule: Schedule, players: usize, games: usize, spread: f64) -> Self {
        let mut uniform = rolls((players * games) as u64);
        let elos: Vec<f64> =
            (0..players).map(|player| spread * player as f64 / players as f64).collect();
        let mut played = Vec::with_capacity(games);
        while played.len() < games {
            let mut below = |end: usize| (uniform() * end as f64) as usize;
            let anyone = below(players);
            let mut pairing = match schedule {
                Schedule::Random => [anyone, below(players)],
                Schedule::Neighbours(places) => [anyone, anyone + 1 + below(places)],
                Schedule::Hub => [anyone, 0],
                Schedule::Groups(size) => [anyone, anyone / size * size + below(size)],
                Schedule::Skewed => {
                    [0; 2].map(|_| (uniform().powi(8) * players as f64) as usize * 7919 % players)
                }
            };
            if uniform() < 0.5 {
                pairing.reverse();
            }
            let [white, black] = pairing;
            if white == black || white.max(black) >= players {
                continue;
            }
            let score = score_of(elos[white] - elos[black] + WHITE_ADVANTAGE);
            let half_draw = score * (1.0 - score) / 2.0;
            let roll = uniform();
            let half_points =
                u8::from(roll < score - half_draw) + u8::from(roll < score + half_draw);
            played.push(Meeting { white, black, half_points });
        }
        Self { elos, games: played, round_length: 1, anchors: Vec::new() }
    }

    pub(crate) fn rounds(&self) -> impl Iterator<Item = &[Meeting]> {
        self.games.chunks(self.round_length)
    }

    pub(crate) fn rate(&self) -> Ratings {
        fit(self.elos.len(), &self.anchors, &Vec::from_iter(self.rounds())).ratings()
    }
}
