use std::io::Write;
use std::path::PathBuf;

use kriegbench_report::{messages, tables};
use kriegbench_tournament::Variant;

use crate::exit::{Exit, Failure, warn};
use crate::options::{self, TableFormat};

/// Print the tables of games that were played elsewhere
#[derive(clap::Args)]
#[command(after_help = "Example: kriegbench rate games.pgn more.pgn.gz --anchor base=2000")]
pub(crate) struct Args {
    /// PGN files, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Fix a player's rating. May be given for several [default: the pool's mean is 0]
    #[arg(long = "anchor", value_name = "NAME=ELO", value_parser = anchor)]
    anchors: Vec<(String, f64)>,
    /// The variant of the games that have no Variant tag [default: detected, else orthodox]
    #[arg(long, ignore_case = true, value_parser = options::variants())]
    variant: Option<Variant>,
    /// The encoding of the text, such as windows-1251 [default: UTF-8 or UTF-16, else windows-1252]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// How to print the tables
    #[arg(long, default_value = "table", ignore_case = true)]
    format: TableFormat,
}

fn anchor(text: &str) -> Result<(String, f64), &'static str> {
    let (name, elo) = text.rsplit_once('=').unwrap_or((text, "0"));
    let elo = elo.trim().parse::<f64>().ok().filter(|elo| elo.abs() <= 10_000.0);
    Ok((
        name.trim().to_owned(),
        elo.ok_or("expected NAME=ELO, with a rating from -10000 to 10000")?,
    ))
}

pub(crate) fn execute(args: &Args, out: &mut impl Write) -> Result<Exit, Failure> {
    let encoding = args.encoding.as_deref();
    let (results, _) =
        kriegbench_tournament::rate_with(&args.files, &args.anchors, args.variant, encoding)?;
    for caveat in &results.caveats {
        warn(messages::caveat(caveat));
    }
    tables::write(&results, None, args.format.into(), out)?;
    Ok(Exit::Done)
}
