use std::io::Write;
use std::path::PathBuf;

use kriegbench_experiments::rate::{self, RateOptions};
use kriegbench_game::Variant;
use kriegbench_report::tables::{self, ReportFormat};
use kriegbench_report::{Report, messages};
use kriegbench_stats::FitOptions;

use crate::exit::{Exit, Failure, warn};
use crate::options;
use crate::progress::Progress;

/// Print the tables of games that were played elsewhere
#[derive(clap::Args)]
#[command(after_help = "Example: kriegbench rate games.pgn more.pgn.gz --anchor base=2000")]
pub(crate) struct Args {
    /// PGN files, folders of runs, or - for standard input
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Fix a player's rating. May be given for several [default: the pool's mean is 0]
    #[arg(long = "anchor", value_name = "NAME=ELO", value_parser = anchor)]
    anchors: Vec<(String, f64)>,
    /// Draw players with few games towards the mean, as if true ratings had this standard deviation. 200 suits a site
    #[arg(long, value_name = "ELO", value_parser = prior)]
    prior: Option<f64>,
    /// List only the players with so many games. The games of the others still count
    #[arg(long, value_name = "N", default_value_t = 0, hide_default_value = true)]
    min_games: u64,
    /// Count the games of one name for another. May be given for several
    #[arg(long = "alias", value_name = "OTHER=NAME", value_parser = options::assignment)]
    aliases: Vec<(String, String)>,
    /// The same from CSV, with a name and then its other names on each row
    #[arg(long = "aliases", value_name = "FILE")]
    alias_file: Option<PathBuf>,
    /// The variant of the games that have no Variant tag [default: detected, else orthodox]
    #[arg(long, ignore_case = true, value_parser = options::variants())]
    variant: Option<Variant>,
    /// The encoding of the text, such as windows-1251 [default: UTF-8 or UTF-16, else a guess]
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,
    /// How to print the tables
    #[arg(long, default_value = "table", ignore_case = true)]
    format: ReportFormat,
}

fn anchor(text: &str) -> Result<(String, f64), &'static str> {
    let (name, elo) = text.rsplit_once('=').unwrap_or((text, "0"));
    let elo = elo.trim().parse::<f64>().ok().filter(|elo| elo.abs() <= 10_000.0);
    Ok((
        name.trim().to_owned(),
        elo.ok_or("expected NAME=ELO, with a rating from -10000 to 10000")?,
    ))
}

fn prior(text: &str) -> Result<f64, &'static str> {
    let elo = text.trim().parse().ok().filter(|elo| (10.0..=2000.0).contains(elo));
    elo.ok_or("expected a standard deviation from 10 to 2000 Elo")
}

pub(crate) fn execute(args: &Args, out: &mut dyn Write) -> Result<Exit, Failure> {
    let options = RateOptions {
        anchors: &args.anchors,
        variant: args.variant,
        encoding: args.encoding.as_deref(),
        aliases: &args.aliases,
        alias_file: args.alias_file.as_deref(),
        fit: FitOptions { prior: args.prior, min_games: args.min_games },
    };
    let results = Progress::during("Rating the games", || rate::rate(&args.files, &options))?;
    for warning in &results.warnings {
        warn(messages::warning(warning));
    }
    tables::write(&Report::of_tables(&results), args.format, out)?;
    Ok(Exit::Done)
}
