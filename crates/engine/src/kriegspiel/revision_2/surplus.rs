//! How much the particles beyond those of a plain engine count.

/// An engine with no more particles than this has neither the correction nor the search. They would
/// triple its time, and it has too few worlds for them.
pub(super) const PLAIN_PARTICLES: usize = 64;
/// With this many more, both have half their full weight.
const HALF_WEIGHT_SURPLUS: f32 = 100.0;

/// The weight of the correction and of the search, from 0 to 1. It rises smoothly, so that strength
/// has no step where they begin.
#[inline(always)]
pub(super) fn surplus_share(particles: usize) -> f32 {
    let surplus = particles.saturating_sub(PLAIN_PARTICLES) as f32;
    surplus / (surplus + HALF_WEIGHT_SURPLUS)
}
