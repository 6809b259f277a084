//! The cases for files that earlier releases wrote. Each is read as that release meant it.

pub(crate) mod env;
pub(crate) mod manifest;
pub mod run;
