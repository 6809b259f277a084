//! How `diff`, a gate and `explain` show departures and their causes.

mod scene;
mod shown;
pub(crate) mod summary;

pub(crate) use self::scene::Scene;
pub(crate) use self::shown::Shown;
