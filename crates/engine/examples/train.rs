//! Trains the Kriegspiel engine's weights further, by self-play. `docs/engine.md` has the command.

use std::fs::{self, File};
use std::io::Read;
use std::process::ExitCode;
use std::{env, thread};

use kriegbench_engine::training::{Mean, Summary, Trainer};

/// The steps in which only the critic learns, since its first values are noise.
const WARM_UP_STEPS: u32 = 100;
const STEPS_PER_REPORT: u32 = 100;
/// The limit on an opponent's file of weights.
const MAX_FILE_BYTES: u64 = 1 << 20;

const BAD_INPUT: u8 = 2;
const CANNOT_WRITE: u8 = 4;

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [path, steps, rate, seed, opponents @ ..] = &arguments[..] else {
        eprintln!("usage: train WEIGHTS_FILE STEPS LEARNING_RATE SEED [OPPONENT_WEIGHTS_FILE...]");
        return ExitCode::from(BAD_INPUT);
    };
    let (Ok(steps), Ok(rate), Ok(seed)) = (steps.parse::<u32>(), rate.parse::<f32>(), seed.parse())
    else {
        eprintln!("STEPS and SEED are whole numbers, and LEARNING_RATE is a number such as 0.002");
        return ExitCode::from(BAD_INPUT);
    };
    let threads = thread::available_parallelism().map_or(1, |threads| threads.get() as u64);
    let mut trainer = Trainer::new(seed);
    for opponent in opponents {
        if let Err(error) = add_opponent(&mut trainer, opponent) {
            eprintln!("cannot read {opponent}: {error}");
            return ExitCode::from(BAD_INPUT);
        }
    }
    for _ in 0..WARM_UP_STEPS {
        trainer.step(threads, 0.0);
    }

    println!(" step   self    past  recapture  random  plies  entropy  critic's error");
    let mut summary = Summary::default();
    for step in 1..=steps {
        // The rate falls to nothing over the second half, which averages the noise away.
        let share_left = (steps - step) as f32 / steps as f32;
        summary.merge(&trainer.step(threads, rate * (2.0 * share_left).min(1.0)));
        if step % STEPS_PER_REPORT == 0 || step == steps {
            report(step, &summary);
            summary = Summary::default();
            if let Err(error) = fs::write(path, trainer.weights()) {
                eprintln!("cannot write {path}: {error}");
                return ExitCode::from(CANNOT_WRITE);
            }
        }
    }
    ExitCode::SUCCESS
}

fn add_opponent(trainer: &mut Trainer, path: &str) -> Result<(), Box<dyn std::error::Error>> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_FILE_BYTES + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > MAX_FILE_BYTES {
        return Err(format!("it is longer than the limit of {MAX_FILE_BYTES} bytes").into());
    }
    Ok(trainer.add_opponent(str::from_utf8(&bytes)?)?)
}

fn report(step: u32, summary: &Summary) {
    let [own, past, recapture, random] = summary.scores.map(Mean::value);
    let plies = summary.plies.value();
    let entropy = summary.entropy.value();
    let error = summary.critic_error.value().sqrt();
    print!("{step:5} {own:6.3} {past:7.3} {recapture:10.3} {random:7.3} ");
    println!("{plies:6.0} {entropy:8.2} {error:15.3}");
}
