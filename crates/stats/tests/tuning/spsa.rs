//! SPSA as fishtest and OpenBench run it: a pair of games for each step, with Spall's decay of gains.

use kriegbench_stats::random::Random;

use super::landscape::Landscape;

const ALPHA: f64 = 0.602;
const GAMMA: f64 = 0.101;
const STABILITY: f64 = 0.1;

/// The two values that its user chooses.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Spsa {
    /// The last perturbation, as a share of a range.
    pub(crate) c_end: f64,
    /// The last learning rate.
    pub(crate) r_end: f64,
}

impl Spsa {
    /// The values with the least mean regret on the landscapes of `seeds`, from a grid of 63.
    pub(crate) fn well_set(settings: usize, pairs: u64, seeds: std::ops::Range<u64>) -> Self {
        let landscapes: Vec<Landscape> = seeds.map(|seed| Landscape::new(settings, seed)).collect();
        let mut best = (f64::MAX, Self { c_end: 0.0, r_end: 0.0 });
        for c_end in [0.05, 0.08, 0.12, 0.16, 0.2, 0.25, 0.32] {
            for doublings in 0..9 {
                let spsa = Self { c_end, r_end: 0.0005 * 2f64.powi(doublings) };
                let regret = |(landscape, seed): (&Landscape, u64)| {
                    landscape.regret(&spsa.run(landscape, pairs, seed))
                };
                let sum: f64 = landscapes.iter().zip(0..).map(regret).sum();
                if sum < best.0 {
                    best = (sum, spsa);
                }
            }
        }
        best.1
    }

    /// Where it ends, from the middle of the ranges.
    pub(crate) fn run(self, landscape: &Landscape, pairs: u64, seed: u64) -> Vec<f64> {
        let mut random = Random::new(seed);
        let mut place = vec![0.5; landscape.peak.len()];
        let steps = pairs as f64;
        for step in (1..=pairs).map(|step| step as f64) {
            let c = self.c_end * (steps / step).powf(GAMMA);
            let decay = ((1.0 + STABILITY) * steps / (STABILITY * steps + step)).powf(ALPHA);
            let a = self.r_end * self.c_end.powi(2) * decay;
            let signs: Vec<f64> = place.iter().map(|_| (random.uniform() - 0.5).signum()).collect();
            let moved = |by: f64| -> Vec<f64> {
                place.iter().zip(&signs).map(|(x, sign)| (x + by * sign).clamp(0.0, 1.0)).collect()
            };
            let counts = landscape.play([&moved(c), &moved(-c)], 1, &mut random);
            let wins_less_losses = counts.iter().position(|&count| count > 0).unwrap() as f64 - 2.0;
            place = moved(a / c * wins_less_losses);
        }
        place
    }
}
