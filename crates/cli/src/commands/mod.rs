//! One file for each command.

pub(crate) mod audit;
pub(crate) mod calibrate;
pub(crate) mod check_engine;
pub(crate) mod completions;
pub(crate) mod convert;
pub(crate) mod engine;
pub(crate) mod explain;
pub(crate) mod export;
pub(crate) mod fastchess;
pub(crate) mod gate;
pub(crate) mod guard;
pub(crate) mod history;
pub(crate) mod init;
pub(crate) mod merge;
pub(crate) mod perft;
pub(crate) mod play;
pub(crate) mod rate;
pub(crate) mod referee;
pub(crate) mod report;
pub(crate) mod reproduce;
pub(crate) mod run;
pub(crate) mod show;
pub(crate) mod stats;
pub(crate) mod tune;
