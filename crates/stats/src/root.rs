//! The root of a monotonic function.

/// Where `is_past`, false at `before` and true at `past`, changes. Neither end is evaluated.
pub(crate) fn bisect(
    mut before: f64,
    mut past: f64,
    steps: u32,
    mut is_past: impl FnMut(f64) -> bool,
) -> f64 {
    for _ in 0..steps {
        let middle = before.midpoint(past);
        if is_past(middle) { past = middle } else { before = middle }
    }
    before.midpoint(past)
}
