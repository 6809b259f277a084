//! The revisions of the engine, through the public interface.

mod games;
mod revision_1;
mod revision_2;
mod revision_3;
mod revisions;
