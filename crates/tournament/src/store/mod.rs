//! A run's folder: its manifest and its journal, opened for reading or locked for writing.

mod commit;
pub(crate) mod engine_files;
mod extension;
pub mod folder;
mod import;
pub(crate) mod inputs;
pub mod journal;
mod manifest;
mod mentions;
mod merge;
mod missing;
pub(crate) mod nearby;
mod outputs;
mod platform;
mod provenance;
mod result_index;
mod run;
mod trust;
mod watching;
mod writer;

pub use self::commit::Commit;
pub use self::engine_files::EngineFiles;
pub(crate) use self::extension::open_as;
pub use self::extension::{Prepared, changed_engine, prepare, reconcile, refuse_change};
pub use self::import::ImportWriter;
pub use self::journal::{Damage, Entry};
pub use self::manifest::{Harness, Manifest};
pub use self::merge::{Merged, merge};
pub use self::missing::Missing;
pub use self::nearby::script;
pub use self::outputs::Outputs;
pub use self::provenance::Provenance;
pub use self::result_index::ResultIndex;
pub use self::run::Run;
pub use self::writer::RunWriter;
