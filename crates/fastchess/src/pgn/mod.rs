//! The games of `-pgnout`.

pub(crate) mod file;
mod scan;
pub(crate) mod text;
