//! A run's folder: its manifest and its journal, opened for reading or locked for writing.

mod commit;
mod extension;
pub(crate) mod folder;
mod import;
mod inputs;
pub(crate) mod journal;
mod manifest;
mod merge;
mod missing;
mod platform;
mod provenance;
mod result_index;
mod run;
mod writer;

pub(crate) use self::commit::Commit;
pub(crate) use self::extension::{open_as, prepare, reconcile};
pub(crate) use self::import::ImportWriter;
pub use self::journal::Damage;
pub(crate) use self::journal::Entry;
pub use self::manifest::Harness;
pub(crate) use self::manifest::Manifest;
pub use self::merge::{Merged, merge};
pub use self::missing::Missing;
pub(crate) use self::provenance::Provenance;
pub(crate) use self::result_index::ResultIndex;
pub use self::run::Run;
pub(crate) use self::writer::RunWriter;
