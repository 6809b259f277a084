//! One file for each command.

pub(crate) mod check_engine;
pub(crate) mod engine;
pub(crate) mod export;
pub(crate) mod fastchess;
pub(crate) mod perft;
pub(crate) mod play;
pub(crate) mod referee;
pub(crate) mod report;
pub(crate) mod reproduce;
pub(crate) mod run;
pub(crate) mod show;
