//! Seeded games whose true expected scores are known, whatever luck they share.

use kriegbench_stats::{Fit, Meeting, MisfitTest, RatingPool, Scores};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

pub(crate) const WHITE_ADVANTAGE: f64 = 30.0;

/// How the games come out, beyond their expected scores.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Luck {
    /// Independent games, none drawn.
    Decisive,
    /// Independent games, 60% of them drawn between equals.
    Drawish,
    /// 20% draws, and in half of the pairs one roll decides both games for the same engine.
    Correlated,
    /// 20% draws, and one roll decides 30% of a round's games for the same colour.
    Openings,
    /// No draws, and one roll decides both games of every pair: the widest scatter of pairs.
    Locked,
}

impl Luck {
    pub(crate) const ALL: [Self; 5] =
        [Self::Decisive, Self::Drawish, Self::Correlated, Self::Openings, Self::Locked];

    fn draw_rate(self) -> f64 {
        match self {
            Self::Decisive | Self::Locked => 0.0,
            Self::Drawish => 0.6,
            Self::Correlated | Self::Openings => 0.2,
        }
    }
}

pub(crate) fn score_of(elo: f64) -> f64 {
    1.0 / (1.0 + 10f64.powf(-elo / 400.0))
}

pub(crate) fn elo_of(score: f64) -> f64 {
    400.0 * (score / (1.0 - score)).log10()
}

/// Both passes of a fit over `rounds`.
pub(crate) fn fit(
    engines: usize,
    anchors: &[(usize, f64)],
    rounds: &[impl AsRef<[Meeting]>],
) -> Fit {
    let mut pool = RatingPool::new(engines);
    for round in rounds {
        pool.add_round(round.as_ref());
    }
    let mut fit = pool.fit(anchors);
    for round in rounds {
        fit.add_round(round.as_ref());
    }
    fit
}

/// Numbers from 0 up to 1.
pub(crate) fn rolls(seed: u64) -> impl FnMut() -> f64 {
    let mut simulator = Simulator::new(seed, Luck::Decisive);
    move || simulator.roll()
}

pub(crate) struct Simulator {
    rng: ChaCha8Rng,
    luck: Luck,
}

impl Simulator {
    pub(crate) fn new(seed: u64, luck: Luck) -> Self {
        Self { rng: ChaCha8Rng::seed_from_u64(seed), luck }
    }

    pub(crate) fn roll(&mut self) -> f64 {
        f64::from(self.rng.next_u32()) / 2f64.powi(32)
    }

    /// An engine's half points as White and as Black, from its expected `scores` with those colours.
    /// A low `round_roll` favours White.
    pub(crate) fn pair(&mut self, scores: [f64; 2], round_roll: f64) -> [u8; 2] {
        let mut rolls = [self.roll(), self.roll()];
        if self.luck == Luck::Locked || (self.luck == Luck::Correlated && self.roll() < 0.5) {
            rolls[1] = rolls[0];
        }
        if self.luck == Luck::Openings {
            for (roll, shared) in rolls.iter_mut().zip([round_roll, 1.0 - round_roll]) {
                if self.roll() < 0.3 {
                    *roll = shared;
                }
            }
        }
        [0, 1].map(|game| {
            let score = scores[game];
            let half_draw = self.luck.draw_rate() * score.min(1.0 - score);
            u8::from(rolls[game] < score - half_draw) + u8::from(rolls[game] < score + half_draw)
        })
    }

    /// So many pairs of each of `pairings`.
    pub(crate) fn play(&mut self, engines: usize, pairings: &[Pairing], pairs: usize) -> Played {
        let mut pairings = pairings.to_vec();
        let mut rounds = Vec::new();
        for _ in 0..pairs {
            let round_roll = self.roll();
            let mut round = Vec::with_capacity(2 * pairings.len());
            for pairing in &mut pairings {
                let [first, second] = pairing.engines;
                let [as_white, as_black] = self.pair(pairing.true_scores, round_roll);
                round.push(Meeting { white: first, black: second, half_points: as_white });
                round.push(Meeting { white: second, black: first, half_points: 2 - as_black });
                pairing.counts[usize::from(as_white + as_black)] += 1;
            }
            rounds.push(round);
        }
        Played { engines, pairings, rounds }
    }
}

/// Two engines, from the side of the first.
#[derive(Clone, Copy)]
pub(crate) struct Pairing {
    pub(crate) engines: [usize; 2],
    /// As White and as Black.
    pub(crate) true_scores: [f64; 2],
    pub(crate) counts: [u64; 5],
}

impl Pairing {
    pub(crate) fn new(engines: [usize; 2], lead: f64) -> Self {
        let true_scores = [lead + WHITE_ADVANTAGE, lead - WHITE_ADVANTAGE].map(score_of);
        Self { engines, true_scores, counts: [0; 5] }
    }

    pub(crate) fn true_score(&self) -> f64 {
        self.true_scores[0].midpoint(self.true_scores[1])
    }

    pub(crate) fn scores(&self) -> Scores {
        Scores::from_counts(&self.counts)
    }
}

/// Every pairing, with the true `lead` of the engine of the lower number.
pub(crate) fn round_robin(engines: usize, lead: impl Fn(usize, usize) -> f64) -> Vec<Pairing> {
    let mut pairings = Vec::new();
    for first in 0..engines {
        for second in first + 1..engines {
            pairings.push(Pairing::new([first, second], lead(first, second)));
        }
    }
    pairings
}

pub(crate) struct Played {
    pub(crate) engines: usize,
    pub(crate) pairings: Vec<Pairing>,
    pub(crate) rounds: Vec<Vec<Meeting>>,
}

impl Played {
    /// Engine 0 is the anchor.
    pub(crate) fn fit(&self) -> Fit {
        fit(self.engines, &[(0, 0.0)], &self.rounds)
    }

    pub(crate) fn is_misfit(&self, fit: &Fit) -> bool {
        let mut test = MisfitTest::new(self.pairings.len());
        for pairing in &self.pairings {
            let [first, second] = pairing.engines;
            test.add(&pairing.scores(), fit.expected_score_as_played(first, second));
        }
        test.is_misfit(self.engines - 1)
    }

    /// The share of the points that engine 0 took in each round.
    pub(crate) fn anchor_rounds(&self) -> Scores {
        let games = 2 * (self.engines - 1);
        Scores::new(self.rounds.iter().map(|round| {
            let own = |game: &Meeting| {
                u32::from(if game.white == 0 { game.half_points } else { 2 - game.half_points })
            };
            let half_points: u32 = round[..games].iter().map(own).sum();
            (f64::from(half_points) / (2 * games) as f64, 1)
        }))
    }
}
