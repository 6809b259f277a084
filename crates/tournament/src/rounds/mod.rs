//! Runs whose pairings are planned round by round, by whichever experiment.

pub mod rehearsal;
pub mod stages;
