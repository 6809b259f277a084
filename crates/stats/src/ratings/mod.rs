//! Ratings for a pool of engines, with the round as the unit of chance.
//!
//! An interval is the profile likelihood's, scaled by how much more or less the rounds scatter
//! than independent won-or-lost games would (Royall and Tsou, 2003). With many rounds that is the
//! sandwich interval. With few rounds, sweeps or nothing but ties, it still does not collapse.
//!
//! | File | Its job |
//! |---|---|
//! | `pool` | The first pass, which counts games |
//! | `fit` | The second pass, and the table of ratings |
//! | `connectivity` | Which differences the games determine at all |
//! | `likelihood` | The Bradley–Terry model and its maximum |
//! | `prior` | The fit and the intervals under a prior that is meant to count |
//! | `covariance` | The inverse of the information matrix |
//! | `scatter` | How the rounds scatter about the fit |
//! | `dispersion` | How much scatter each interval allows for |
//! | `intervals` | From a difference of ratings to its estimate |
//! | `profile`, `subspace`, `screen` | The bound at which that deviance is reached |

mod connectivity;
mod covariance;
mod dispersion;
mod fit;
mod intervals;
mod likelihood;
mod meeting;
mod pool;
mod prior;
mod profile;
mod scatter;
mod screen;
mod subspace;

pub use fit::{Fit, FitOptions, Rating, Ratings};
pub use meeting::Meeting;
use nalgebra::DVector;
pub use pool::{MAX_PLAYERS, RatingPool};

/// `sum += factor · vector`. Unlike nalgebra's `axpy`, which allows for strides, it compiles to SIMD.
fn add_scaled(sum: &mut DVector<f64>, factor: f64, vector: &[f64]) {
    for (total, entry) in sum.as_mut_slice().iter_mut().zip(vector) {
        *total += factor * entry;
    }
}
