//! Revision 3: the neural engine with a search from the first particle, a belief that allows for an
//! opponent who waits, and networks of its own for endings.

use std::sync::LazyLock;

use super::belief::Inference;
use super::neural::{
    Cooling, CorrectionEffort, Design, InputSet, Phase, SearchEffort, Weights, built_in_files,
};
use super::weights_file::built_in;

const UNGUIDED_PARTICLES: usize = 256;
/// Above those, a change to a particle has one more proposal for each so many. Yet more gain nothing.
const PARTICLES_PER_RIVAL: f32 = 512.0;
const MAX_RIVALS: f32 = 1.5;
/// The weight of the search, and the worlds with which it has half of that.
const MAX_WEIGHT: f32 = 1.5;
const HALF_WEIGHT_WORLDS: f32 = 8.0;
/// In a won ending the values hardly differ, and the policy knows of risks that no particle shows.
const MAX_ENDING_WEIGHT: f32 = 0.4;

pub(crate) const DESIGN: Design = Design {
    inputs: InputSet::Extended,
    inference: Inference::Adaptive,
    // Lines are prepared for the usual start, and the mixture of openings was trained against those.
    has_opening: |facts| facts.has_usual_start && !facts.has_few_enemies(),
    cooling: Cooling { first_ply: 20, last_ply: 40, temperature: 0.015 },
    correction,
    search,
};

pub(crate) static WEIGHTS: LazyLock<Weights> = LazyLock::new(|| {
    let files = built_in_files![
        "policy.txt",
        "value.txt",
        "ending_policy.txt",
        "ending_value.txt",
        "belief.txt",
        "opponent_model.txt",
    ];
    built_in("weights of revision 3", Weights::parse(DESIGN.inputs, files)).with_integers()
});

/// The correction doubles the time, and gains most where the search has worlds enough.
fn correction(particles: usize) -> Option<CorrectionEffort> {
    let surplus = particles.checked_sub(UNGUIDED_PARTICLES).filter(|&surplus| surplus > 0)?;
    Some(CorrectionEffort {
        strength: 1.0,
        rivals: (surplus as f32 / PARTICLES_PER_RIVAL).min(MAX_RIVALS),
        resampling: 0.6,
        sample: UNGUIDED_PARTICLES.max(particles / 4),
    })
}

/// It takes one particle in sixteen up to 64, and an ever larger share above.
fn search(particles: usize, phase: Phase) -> Option<SearchEffort> {
    let worlds = (particles / 16).max(1) * particles.clamp(64, 512) / 64;
    let weight = MAX_WEIGHT * worlds as f32 / (worlds as f32 + HALF_WEIGHT_WORLDS);
    let weight = if phase == Phase::Ending { weight.min(MAX_ENDING_WEIGHT) } else { weight };
    let contenders = 3 + particles / 128;
    Some(SearchEffort { weight, contenders, margin: 0.25 + 0.3 * weight, worlds })
}
