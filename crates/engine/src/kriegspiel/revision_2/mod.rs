//! Revision 2, which is frozen: the neural engine, with its correction and its search only above
//! 64 particles.

use std::sync::LazyLock;

use super::belief::Inference;
use super::neural::{
    Cooling, CorrectionEffort, Design, InputSet, SearchEffort, Weights, built_in_files,
};
use super::weights_file::built_in;

const PLAIN_PARTICLES: usize = 64;
/// With this many more, the correction and the search have half their full weight.
const HALF_WEIGHT_SURPLUS: f32 = 100.0;

pub(crate) const DESIGN: Design = Design {
    inputs: InputSet::Basic,
    inference: Inference::Lenient,
    has_opening: |_| true,
    cooling: Cooling { first_ply: 20, last_ply: 40, temperature: 0.03 },
    correction: |particles| {
        let strength = surplus_share(particles)?;
        Some(CorrectionEffort { strength, rivals: 1.0, resampling: 0.7, sample: particles })
    },
    search: |particles, _| {
        let weight = surplus_share(particles)?;
        Some(SearchEffort { weight, contenders: 8, margin: 0.9, worlds: particles })
    },
};

pub(crate) static WEIGHTS: LazyLock<Weights> = LazyLock::new(|| {
    let files = built_in_files!["policy.txt", "value.txt", "belief.txt", "opponent_model.txt"];
    built_in("weights of revision 2", Weights::parse(DESIGN.inputs, files))
});

/// From 0 to 1. It rises smoothly, so that strength has no step where it begins.
fn surplus_share(particles: usize) -> Option<f32> {
    let surplus = particles.checked_sub(PLAIN_PARTICLES).filter(|&surplus| surplus > 0)? as f32;
    Some(surplus / (surplus + HALF_WEIGHT_SURPLUS))
}
