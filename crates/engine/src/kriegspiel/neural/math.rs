//! Functions from IEEE 754's basic operations alone. Those of the standard library differ between
//! platforms in their last bits, which would change games.

use crate::Rng;

const GUMBEL_QUANTILES: usize = 2048;

/// e to the `x`, for `x` up to 0. It is within 2% down to −3.
#[inline(always)]
pub(super) fn exp(x: f32) -> f32 {
    const SQUARINGS: u32 = 8;
    // Lower powers would be subnormal, and slow.
    const MIN_EXPONENT: f32 = -40.0;
    let mut power = 1.0 + x.max(MIN_EXPONENT) / (1 << SQUARINGS) as f32;
    for _ in 0..SQUARINGS {
        power *= power;
    }
    power
}

/// A sigmoid from −1 to 1. Its tails are heavy, so positions that are all but won still differ.
#[inline(always)]
pub(super) fn squash(x: f32) -> f32 {
    x / (1.0 + x * x).sqrt()
}

/// Standard Gumbel noise. The best of scores with such noise is a sample of their softmax.
#[inline(always)]
pub(super) fn gumbel(rng: &mut Rng) -> f32 {
    static QUANTILES: [f32; GUMBEL_QUANTILES] = {
        let mut quantiles = [0.0; GUMBEL_QUANTILES];
        let mut index = 0;
        while index < GUMBEL_QUANTILES {
            let probability = (index as f64 + 0.5) / GUMBEL_QUANTILES as f64;
            quantiles[index] = -ln(-ln(probability)) as f32;
            index += 1;
        }
        quantiles
    };
    QUANTILES[rng.index(GUMBEL_QUANTILES) % GUMBEL_QUANTILES]
}

/// The natural logarithm of a positive number, by the series of the inverse hyperbolic tangent.
const fn ln(mut x: f64) -> f64 {
    let mut sum = 0.0;
    while x < 0.7 {
        x *= 2.0;
        sum -= std::f64::consts::LN_2;
    }
    while x > 1.4 {
        x /= 2.0;
        sum += std::f64::consts::LN_2;
    }
    let ratio = (x - 1.0) / (x + 1.0);
    let mut power = ratio;
    let mut divisor = 1.0;
    while divisor < 16.0 {
        sum += 2.0 * power / divisor;
        power *= ratio * ratio;
        divisor += 2.0;
    }
    sum
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_functions_are_near_to_the_standard_ones() {
        for step in 1..=300 {
            let x = f64::from(step) / 100.0;
            assert!((ln(x) - x.ln()).abs() < 1e-9, "{x}");
            assert!((f64::from(exp(-x as f32)) / (-x).exp() - 1.0).abs() < 0.02, "{x}");
        }
    }

    #[test]
    fn gumbel_noise_samples_the_softmax() {
        let mut rng = Rng::new(1, 0);
        let lead = 3f32.ln();
        let wins = (0..20_000).filter(|_| lead + gumbel(&mut rng) > gumbel(&mut rng)).count();
        assert!((14_750..15_250).contains(&wins), "{wins}");
    }
}
