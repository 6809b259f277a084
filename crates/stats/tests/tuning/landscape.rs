//! Seeded landscapes of Elo against settings, each of which runs from 0 to 1.

use kriegbench_stats::random::Random;

/// The share of the games between equals that are drawn.
pub(crate) const DRAWS: f64 = 0.15;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Shape {
    /// A parabola in each setting.
    Bowl,
    /// Steep on one side of the peak, and gentle on the other.
    Skewed,
    /// It levels out far from the peak.
    Hill,
    /// Skewed, with axes that are turned, and of which every other is nearly flat.
    Ridge,
    /// Skewed, and every other setting has no effect.
    Idle,
}

pub(crate) const SHAPES: [Shape; 5] =
    [Shape::Bowl, Shape::Skewed, Shape::Hill, Shape::Ridge, Shape::Idle];

struct Slope {
    direction: Vec<f64>,
    /// The Elo that half a range costs, by the curvature at the peak.
    depth: f64,
    skew: f64,
}

pub(crate) struct Landscape {
    shape: Shape,
    pub(crate) peak: Vec<f64>,
    slopes: Vec<Slope>,
}

impl Landscape {
    pub(crate) fn new(settings: usize, seed: u64) -> Self {
        let shape = SHAPES[seed as usize % SHAPES.len()];
        let mut random = Random::new(seed << 8 | settings as u64);
        let peak = (0..settings).map(|_| 0.1 + 0.8 * random.uniform()).collect();
        let mut slopes: Vec<Slope> = Vec::new();
        for axis in 0..settings {
            let mut direction: Vec<f64> = (0..settings).map(|at| f64::from(at == axis)).collect();
            if shape == Shape::Ridge {
                direction = orthogonal_to(&slopes, settings, &mut random);
            }
            // From 25 to 400 Elo.
            let depth = 25.0 * 16f64.powf(random.uniform());
            let depth = match (shape, axis % 2) {
                (Shape::Ridge, 0) => 2.0 * depth,
                (Shape::Ridge, _) => depth / 10.0,
                (Shape::Idle, 1) => 0.0,
                _ => depth,
            };
            let skew = (0.5 + 1.5 * random.uniform()).copysign(random.normal());
            slopes.push(Slope { direction, depth, skew });
        }
        Self { shape, peak, slopes }
    }

    /// The Elo by which `place` is below the peak.
    pub(crate) fn regret(&self, place: &[f64]) -> f64 {
        let offset: Vec<f64> = place.iter().zip(&self.peak).map(|(x, peak)| x - peak).collect();
        let loss = |slope: &Slope| {
            let distance = 2.0 * dot(&slope.direction, &offset);
            let skewed = slope.skew * distance;
            let share = match self.shape {
                Shape::Bowl => distance.powi(2),
                Shape::Hill => 1.0 - (-3.0 * distance.powi(2)).exp(),
                _ => 2.0 * (skewed.exp_m1() - skewed) / slope.skew.powi(2),
            };
            slope.depth * share
        };
        self.slopes.iter().map(loss).sum()
    }

    /// The pentanomial counts of `first` against `second`.
    pub(crate) fn play(
        &self,
        [first, second]: [&[f64]; 2],
        pairs: u64,
        random: &mut Random,
    ) -> [u64; 5] {
        random.pairs(self.regret(second) - self.regret(first), DRAWS, pairs)
    }
}

fn dot(one: &[f64], other: &[f64]) -> f64 {
    one.iter().zip(other).map(|(a, b)| a * b).sum()
}

fn orthogonal_to(slopes: &[Slope], settings: usize, random: &mut Random) -> Vec<f64> {
    let mut direction: Vec<f64> = (0..settings).map(|_| random.normal()).collect();
    for slope in slopes {
        let overlap = dot(&direction, &slope.direction);
        for (x, other) in direction.iter_mut().zip(&slope.direction) {
            *x -= overlap * other;
        }
    }
    let length = dot(&direction, &direction).sqrt();
    direction.iter().map(|x| x / length).collect()
}
