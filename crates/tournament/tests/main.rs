//! Configs and stored runs, through the public interface.

mod config;
mod store;
