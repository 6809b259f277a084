//! A run's folder: its manifest and its journal, opened for reading or locked for writing.

mod commit;
mod engine_files;
mod extension;
pub(crate) mod folder;
mod import;
mod inputs;
pub(crate) mod journal;
mod manifest;
mod mentions;
mod merge;
mod missing;
mod nearby;
mod older_env;
mod outputs;
mod platform;
mod provenance;
mod result_index;
mod run;
mod trust;
mod watching;
mod writer;

pub(crate) use self::commit::Commit;
pub(crate) use self::engine_files::EngineFiles;
pub(crate) use self::extension::{
    changed_engine, newer_engine, open_as, played_manifest, prepare, reconcile, refuse_change,
};
pub(crate) use self::import::ImportWriter;
pub use self::journal::Damage;
pub(crate) use self::journal::Entry;
pub use self::manifest::Harness;
pub(crate) use self::manifest::Manifest;
pub use self::merge::{Merged, merge};
pub use self::missing::Missing;
pub(crate) use self::nearby::script;
pub use self::outputs::Outputs;
pub(crate) use self::provenance::Provenance;
pub(crate) use self::result_index::ResultIndex;
pub use self::run::Run;
pub(crate) use self::writer::RunWriter;
