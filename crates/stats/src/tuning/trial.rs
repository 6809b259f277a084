//! Games between two variations.

/// The pairs that two engines have played.
#[derive(Clone, Debug)]
pub struct Trial {
    /// The places of each one's settings. The anchor has none.
    pub places: [Option<Vec<f64>>; 2],
    /// The pairs in which the first scored 0, ½, 1, 1½ and 2 points.
    pub pentanomial: [u64; 5],
}

/// The pairs that two engines should play.
#[derive(Clone, Debug)]
pub struct PlannedTrial {
    /// As in [`Trial`].
    pub places: [Option<Vec<f64>>; 2],
    pub pairs: u64,
}
