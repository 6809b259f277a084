//! Trains the weights of the Kriegspiel engine's newest revision. `CONTRIBUTING.md` has the command.

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;
use std::{env, fs, io};

use kriegbench_engine::training::{EndgameTrainer, Plan, Trainer, schedule};

const USAGE: &str = "\
usage: train league FOLDER SEED ROUNDS
       train endgame FOLDER SEED STEPS";
const STEPS_PER_ROUND: u32 = 300;
const ENDGAME_STEPS_PER_REPORT: u32 = 2000;
const ENDGAME_RATE: f32 = 0.003;

const BAD_INPUT: u8 = 2;
const CANNOT_GO_ON: u8 = 4;

type Outcome = Result<(), Box<dyn Error>>;

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [part, folder, seed, length] = &arguments[..] else {
        eprintln!("{USAGE}");
        return ExitCode::from(BAD_INPUT);
    };
    let folder = Path::new(folder);
    let trained = match (part.as_str(), seed.parse(), length.parse()) {
        ("league", Ok(seed), Ok(rounds @ 1..=100_000)) => train_in_league(folder, seed, rounds),
        ("endgame", Ok(seed), Ok(steps @ 1..)) => train_endgame(folder, seed, steps),
        _ => {
            eprintln!("{USAGE}\nThe last two are whole numbers, with 1 to 100,000 rounds.");
            return ExitCode::from(BAD_INPUT);
        }
    };
    if let Err(error) = trained {
        eprintln!("{}: {error}", folder.display());
        return ExitCode::from(CANNOT_GO_ON);
    }
    ExitCode::SUCCESS
}

/// Goes on from the folder's checkpoint, if it has one. The weights are written only at the end.
fn train_in_league(folder: &Path, seed: u32, rounds: u32) -> Outcome {
    fs::create_dir_all(folder)?;
    let checkpoint = folder.join("checkpoint.txt");
    let mut trainer =
        Trainer::of_newest_revision(Plan { seed, rounds, steps_per_round: STEPS_PER_ROUND });
    match fs::read_to_string(&checkpoint) {
        Ok(text) => trainer.resume(text).map_err(|cause| format!("checkpoint.txt: {cause}"))?,
        Err(error) if error.kind() == io::ErrorKind::NotFound => {}
        Err(error) => return Err(error.into()),
    }
    println!("{}", Trainer::heading());
    while !trainer.is_finished() {
        println!("{}", trainer.train_round()?);
        let draft = checkpoint.with_extension("tmp");
        fs::write(&draft, trainer.checkpoint())?;
        fs::rename(&draft, &checkpoint)?;
    }
    for (name, text) in trainer.files()? {
        fs::write(folder.join(name), text)?;
    }
    Ok(fs::remove_file(checkpoint)?)
}

fn train_endgame(folder: &Path, seed: u32, steps: u32) -> Outcome {
    fs::create_dir_all(folder)?;
    let mut trainer = EndgameTrainer::new(seed.into());
    for step in 1..=steps {
        trainer.step(ENDGAME_RATE * schedule(step, steps));
        if step % ENDGAME_STEPS_PER_REPORT == 0 || step == steps {
            let error = std::mem::take(&mut trainer.error).value();
            let cost = std::mem::take(&mut trainer.first_cost).value();
            println!(
                "step {step}: a new game is {cost:.1} moves from mate, and the error is {error:.2}"
            );
        }
    }
    Ok(fs::write(folder.join("weights.txt"), trainer.weights())?)
}
