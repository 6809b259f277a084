use std::io::Write;

use kriegbench_experiments::schema;

use crate::exit::{Exit, Failure};

/// Print the JSON Schema of a config, by which editors complete and check it
///
/// Most editors find it by a first line in the config: #:schema ./kriegbench.schema.json
#[derive(clap::Args)]
#[command(after_help = "Example: kriegbench schema > kriegbench.schema.json")]
pub(crate) struct Args;

pub(crate) fn execute(out: &mut dyn Write) -> Result<Exit, Failure> {
    out.write_all(schema::schema().as_bytes())?;
    Ok(Exit::Done)
}
