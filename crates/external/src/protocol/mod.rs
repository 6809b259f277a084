//! The lines of the protocol, each read and written in one place.

mod go;
mod info;
mod option;
mod position;
mod setup;

pub(crate) use self::go::{Go, write_go};
pub use self::info::InfoLine;
pub(crate) use self::info::{Info, read_belief, write_belief};
pub(crate) use self::option::UciOption;
pub use self::position::shredder_fen;
pub(crate) use self::position::write_start;
pub(crate) use self::setup::{read_draws, read_setup, write_draws, write_setup};

/// The word after `key`. Keys that nobody asks for are thereby ignored.
fn value_of<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    line.split_whitespace().skip_while(|&word| word != key).nth(1)
}

/// How the line begins with which an engine says that it cannot take an option's value.
pub(crate) const REFUSED_OPTION: &str = "info string refused option";
