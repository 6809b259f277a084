//! `kriegbench`: arguments in, calls down, exit code out.
//!
//! It is a library only so that the Python wheel can hold the command too.

mod commands;
mod deadline;
mod driver;
mod exit;
mod experiment_args;
mod folder;
mod human;
mod junit_file;
mod meter;
mod options;
mod output;
mod progress;
mod selection_args;
mod signals;
mod stored_run;
pub mod tools;

use std::ffi::OsString;
use std::io::{self, BufWriter, Write};

use clap::Parser;

use crate::commands::{Cli, Command, fastchess};
use crate::exit::{Exit, Failure};
use crate::output::DeferredErrors;

/// Runs the command line `arguments`, the program's name first, and gives the exit code. It may end
/// the process itself, and takes over its signals.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let command = Cli::parse_from(fastchess::rewrite(arguments.into_iter().collect())).command;
    let mut out = BufWriter::new(io::stdout());
    // These may have no end of lines, and nothing to do but to print them.
    if matches!(command, Command::Export(_) | Command::Games(_) | Command::Referee(_)) {
        let ended = command.execute(&mut out);
        return exit_code(ended, out.flush());
    }
    let mut out = DeferredErrors::new(out);
    let ended = command.execute(&mut out);
    exit_code(ended, out.finish())
}

/// Reports what went wrong. The command's own code wins over a failure of its output.
fn exit_code(ended: Result<Exit, Failure>, written: io::Result<()>) -> u8 {
    let exit = ended.unwrap_or_else(Failure::report);
    // A command that broke may have done so by this very failure, and has said so.
    if let Err(error) = written
        && exit != Exit::Broke
    {
        let of_output = Failure::from(error).report();
        if exit == Exit::Done {
            return of_output as u8;
        }
    }
    exit as u8
}
