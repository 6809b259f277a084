//! `kriegbench`: arguments in, calls down, exit code out.
//!
//! It is a library only so that the Python wheel can hold the command too.

mod commands;
mod driver;
mod exit;
mod folder;
mod human;
mod junit_file;
mod meter;
mod options;
mod output;
mod play_args;
mod signals;
pub mod tools;

use std::ffi::OsString;
use std::io::{
    BufWriter, Write, {self},
};

use clap::Parser;

use crate::commands::{Cli, Command, fastchess};
use crate::exit::{Exit, Failure};
use crate::output::Deferred;

/// Runs the command line `arguments`, the program's name first, and gives the exit code. It may end
/// the process itself, and takes over its signals.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let command = Cli::parse_from(fastchess::rewrite(arguments.into_iter().collect())).command;
    let mut out = BufWriter::new(io::stdout());
    // These two may have no end of lines, and nothing to do but to print them.
    let (result, written) = if matches!(command, Command::Export(_) | Command::Referee(_)) {
        (command.execute(&mut out), out.flush())
    } else {
        let mut out = Deferred::new(out);
        (command.execute(&mut out), out.finish())
    };
    let exit = result.unwrap_or_else(Failure::report);
    let exit_of_output = match written {
        Err(error) if exit != Exit::Broke => Failure::from(error).report(),
        _ => Exit::Done,
    };
    (if exit == Exit::Done { exit_of_output } else { exit }) as u8
}
