use std::io::Write;

use kriegbench_report::statistics;
use kriegbench_stats::{Model, Sprt};

use crate::exit::{Exit, Failure};
use crate::options::TextOrJson;

const MAX_COUNT: u64 = 1_000_000_000_000_000;

/// Print the statistics of bare counts
#[derive(clap::Args)]
#[command(after_help = "Example: kriegbench stats --counts 20,180,500,260,40 --sprt 0,5")]
pub(crate) struct Args {
    /// Losses, draws and wins; or the pairs that scored 0, ½, 1, 1½ and 2 points
    #[arg(long, required = true, value_name = "A,B,C[,D,E]", value_delimiter = ',', allow_hyphen_values = true, value_parser = count)]
    counts: Vec<u64>,
    /// Also test these two Elo differences against each other
    #[arg(long, value_name = "ELO0,ELO1", value_delimiter = ',', allow_hyphen_values = true)]
    sprt: Option<Vec<f64>>,
    /// The scale of those two: logistic or normalised
    #[arg(long, default_value = "logistic", value_parser = model)]
    model: Model,
    /// The chance of passing at ELO0
    #[arg(long, default_value_t = 0.05)]
    alpha: f64,
    /// The chance of failing at ELO1
    #[arg(long, default_value_t = 0.05)]
    beta: f64,
    /// How to print the figures
    #[arg(long, default_value = "table", ignore_case = true)]
    format: TextOrJson,
}

fn count(text: &str) -> Result<u64, &'static str> {
    text.trim()
        .parse()
        .ok()
        .filter(|&count| count <= MAX_COUNT)
        .ok_or("a count is a whole number from 0 to 10^15")
}

fn model(text: &str) -> Result<Model, &'static str> {
    let name = text.to_lowercase().replace('z', "s");
    Model::ALL
        .iter()
        .copied()
        .find(|model| model.name() == name)
        .ok_or("expected logistic or normalised")
}

pub(crate) fn execute(args: &Args, out: &mut dyn Write) -> Result<Exit, Failure> {
    if !matches!(args.counts.len(), 3 | 5) {
        return Err(Failure::bad_input(format_args!(
            "--counts takes 3 counts of games or 5 of pairs, not {}",
            args.counts.len()
        )));
    }
    let test = args.sprt.as_deref().map(|elos| {
        let elos =
            elos.try_into().map_err(|_| "it takes two bounds, as in --sprt -20,0".to_owned())?;
        Sprt::new(args.model, elos, args.alpha, args.beta).map_err(|error| error.to_string())
    });
    let test =
        test.transpose().map_err(|reason| Failure::bad_input(format_args!("--sprt: {reason}")))?;
    let write = match args.format {
        TextOrJson::Table => statistics::text,
        TextOrJson::Json => statistics::json,
    };
    writeln!(out, "{}", write(&args.counts, test.as_ref()))?;
    Ok(Exit::Done)
}
