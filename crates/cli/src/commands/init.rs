use std::fs::File;
use std::io::{ErrorKind, Write};
use std::path::PathBuf;

use crate::exit::{Exit, Failure};

/// The config that `run` plays if it is given none.
pub(crate) const FILE: &str = "kriegbench.toml";

/// Write a commented config to start from
#[derive(clap::Args)]
#[command(after_help = "Example: kriegbench init && kriegbench run")]
pub(crate) struct Args {
    /// The file to make, or - for standard output
    #[arg(default_value = FILE)]
    file: PathBuf,
}

pub(crate) fn execute(args: &Args, out: &mut impl Write) -> Result<Exit, Failure> {
    let starter = include_bytes!("starter.toml");
    if args.file.as_os_str() == "-" {
        out.write_all(starter)?;
        return Ok(Exit::Done);
    }
    let path = if args.file.is_dir() { args.file.join(FILE) } else { args.file.clone() };
    File::create_new(&path).and_then(|mut file| file.write_all(starter)).map_err(|error| {
        match error.kind() {
            ErrorKind::AlreadyExists => Failure::new(
                Exit::BadInput,
                format_args!("{} exists already, and is left as it is", path.display()),
            ),
            _ => Failure::new(
                Exit::BadInput,
                format_args!("cannot write {}: {error}", path.display()),
            ),
        }
    })?;
    writeln!(out, "Wrote {0}. Play it with: kriegbench run {0}", path.display())?;
    Ok(Exit::Done)
}
