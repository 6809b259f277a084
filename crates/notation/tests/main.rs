//! Moves and games in text, through the public interface.

mod notation;
mod odd_files;
