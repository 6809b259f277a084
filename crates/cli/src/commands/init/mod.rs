mod bot;

use std::io::Write;
use std::path::{Path, PathBuf};

use self::bot::Language;
use crate::exit::{Exit, Failure};
use crate::experiment_args::DEFAULT_CONFIG;
use crate::folder::create;

/// Write a commented config to start from, or a particle bot with its configs and its CI workflow
#[derive(clap::Args)]
#[command(after_help = "Example: kriegbench init && kriegbench run")]
pub(crate) struct Args {
    /// The file to make, or - for standard output [default: kriegbench.toml]. With --bot, the folder
    file: Option<PathBuf>,
    /// Write a bot in this language
    #[arg(long, value_name = "LANGUAGE", ignore_case = true)]
    bot: Option<Language>,
}

pub(crate) fn execute(args: &Args, out: &mut dyn Write) -> Result<Exit, Failure> {
    let starter = include_str!("starter.toml");
    let given = args.file.as_deref();
    let path = match (args.bot, given) {
        (None, Some(file)) if file == "-" => {
            out.write_all(starter.as_bytes())?;
            return Ok(Exit::Done);
        }
        (Some(_), Some(file)) if file == "-" => {
            return Err(Failure::bad_input("a bot is several files, so it needs a folder"));
        }
        (Some(language), _) => return bot::write(language, given.unwrap_or(Path::new(".")), out),
        (None, Some(folder)) if folder.is_dir() => folder.join(DEFAULT_CONFIG),
        (None, _) => given.unwrap_or(Path::new(DEFAULT_CONFIG)).to_owned(),
    };
    create(&path, starter)?;
    writeln!(out, "Wrote {0}. Play it with: kriegbench run {0}", path.display())?;
    Ok(Exit::Done)
}
