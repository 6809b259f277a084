//! The cases for files that earlier releases wrote. Each is read as that release meant it.

pub mod engines;
pub(crate) mod env;
pub(crate) mod manifest;
pub mod run;
