//! Trains the Kriegspiel engine's weights further, by self-play. `docs/engine.md` has the command.

use std::process::ExitCode;
use std::{env, fs, thread};

use kriegbench_engine::training::{Summary, Trainer};

/// The steps in which only the critic learns, since its first opinions are noise.
const WARM_UP: u32 = 100;
const STEPS_PER_REPORT: u32 = 100;

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [path, steps, rate, seed, rivals @ ..] = &arguments[..] else {
        eprintln!("usage: train WEIGHTS_FILE STEPS LEARNING_RATE SEED [RIVAL_WEIGHTS_FILE...]");
        return ExitCode::from(2);
    };
    let (Ok(steps), Ok(rate), Ok(seed)) = (steps.parse::<u32>(), rate.parse::<f32>(), seed.parse())
    else {
        eprintln!("STEPS and SEED are whole numbers, and LEARNING_RATE is a number such as 0.002");
        return ExitCode::from(2);
    };
    let threads = thread::available_parallelism().map_or(1, |threads| threads.get() as u64);
    let read = |path: &String| {
        fs::read_to_string(path).inspect_err(|error| eprintln!("cannot read {path}: {error}"))
    };
    let Ok(rivals) = rivals.iter().map(read).collect::<Result<Vec<_>, _>>() else {
        return ExitCode::from(2);
    };
    let mut trainer = Trainer::new(seed, &rivals);
    (0..WARM_UP).for_each(|_| _ = trainer.step(threads, 0.0));

    println!(" step   self  elders  recapture  random  plies  entropy  critic's error");
    let mut summary = Summary::default();
    for step in 1..=steps {
        // The rate falls to nothing over the second half, which averages the noise away.
        let left = (steps - step) as f32 / steps as f32;
        summary.add(&trainer.step(threads, rate * (2.0 * left).min(1.0)));
        if step % STEPS_PER_REPORT == 0 || step == steps {
            let mean = |(count, sum): (f32, f32)| sum / count;
            let [own, elders, recapture, random] = summary.scores.map(mean);
            let (plies, entropy, error) =
                (mean(summary.length), mean(summary.entropy), mean(summary.critic_error).sqrt());
            println!(
                "{step:5} {own:6.3} {elders:7.3} {recapture:10.3} {random:7.3} {plies:6.0} {entropy:8.2} {error:15.3}"
            );
            summary = Summary::default();
            if let Err(error) = fs::write(path, trainer.weights()) {
                eprintln!("cannot write {path}: {error}");
                return ExitCode::from(4);
            }
        }
    }
    ExitCode::SUCCESS
}
