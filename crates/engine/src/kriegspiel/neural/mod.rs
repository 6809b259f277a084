//! The engine from revision 2 on. A revision is a [`Design`] and its [`Weights`].
//!
//! A [`correction`] improves the belief, the [`policy`] network scores the candidates, and the
//! [`search`] tries the best of them in sampled worlds, by the [`value`] network. Against a bare king
//! the [`endgame`] search plays, and our own bare king has its [`defence`].

mod attack_map;
mod correction;
mod decision;
mod defence;
mod design;
mod endgame;
mod engine;
mod integer;
mod last_men;
mod math;
mod network;
mod plausibility;
mod policy;
mod queen_exposure;
mod search;
#[cfg(feature = "training")]
pub mod training;
mod value;
mod weights;
mod world;

pub(crate) use self::design::{Cooling, CorrectionEffort, Design, Phase, SearchEffort};
pub(crate) use self::engine::Engine;
pub(crate) use self::network::InputSet;
pub(crate) use self::weights::{Weights, built_in_files};
