//! The strength of successive versions, from tests that each compared two of them.

mod measure;
mod network;
mod strengths;

pub use measure::Measure;
pub use strengths::{Link, Strengths};
