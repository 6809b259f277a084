use std::io::Write;

use crate::exit::{Exit, Failure};

/// Print the completions of commands and options for a shell
#[derive(clap::Args)]
#[command(after_help = "Example: source <(kriegbench completions bash)")]
pub(crate) struct Args {
    /// The shell
    #[arg(ignore_case = true)]
    shell: clap_complete::Shell,
}

pub(crate) fn execute(
    args: &Args,
    mut cli: clap::Command,
    out: &mut dyn Write,
) -> Result<Exit, Failure> {
    // Into memory first, since the generator panics on a closed pipe.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut cli, "kriegbench", &mut script);
    out.write_all(&script)?;
    Ok(Exit::Done)
}
