//! The binary `kriegbench`.

use std::process::ExitCode;

fn main() -> ExitCode {
    ExitCode::from(kriegbench_cli::run(std::env::args_os()))
}
