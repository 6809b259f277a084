//! Trains the weights of the Kriegspiel engine's newest revision. `docs/engine.md` has the command.

use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

use kriegbench_engine::training::{EndgameTrainer, Mean, Summary, Trainer};

const USAGE: &str = "usage: train FOLDER SEED LEAGUE_STEPS ENDGAME_STEPS";
const LEAGUE_STEPS_PER_REPORT: u32 = 200;
const ENDGAME_STEPS_PER_REPORT: u32 = 2000;
/// The second stage in the league is this many times shorter than the first.
const STAGE_RATIO: u32 = 10;
const ENDGAME_RATE: f32 = 0.003;

const BAD_INPUT: u8 = 2;
const CANNOT_WRITE: u8 = 4;

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let [folder, seed, league_steps, endgame_steps] = &arguments[..] else {
        eprintln!("{USAGE}");
        return ExitCode::from(BAD_INPUT);
    };
    let (Ok(seed), Ok(league_steps), Ok(endgame_steps)) =
        (seed.parse(), league_steps.parse(), endgame_steps.parse())
    else {
        eprintln!("{USAGE}\nThe last three are whole numbers. With 0 steps, a part is left out.");
        return ExitCode::from(BAD_INPUT);
    };
    let folder = Path::new(folder);
    let trained = fs::create_dir_all(folder)
        .and_then(|()| train_endgame(folder, seed, endgame_steps))
        .and_then(|()| train_in_league(folder, seed, league_steps));
    if let Err(error) = trained {
        eprintln!("cannot write to {}: {error}", folder.display());
        return ExitCode::from(CANNOT_WRITE);
    }
    ExitCode::SUCCESS
}

/// The share of the full learning rate. It falls to nothing over the last two thirds, which
/// averages the noise away.
fn schedule(step: u32, steps: u32) -> f32 {
    (1.5 * (steps - step) as f32 / steps as f32).min(1.0)
}

fn train_endgame(folder: &Path, seed: u64, steps: u32) -> std::io::Result<()> {
    let mut trainer = EndgameTrainer::new(seed);
    for step in 1..=steps {
        trainer.step(ENDGAME_RATE * schedule(step, steps));
        if step % ENDGAME_STEPS_PER_REPORT == 0 || step == steps {
            let error = std::mem::take(&mut trainer.error).value();
            let cost = std::mem::take(&mut trainer.first_cost).value();
            println!(
                "endgame step {step}: a new game is {cost:.1} moves from mate, and the error is {error:.2}"
            );
            fs::write(folder.join("endgame.txt"), trainer.weights())?;
        }
    }
    Ok(())
}

fn train_in_league(folder: &Path, seed: u64, steps: u32) -> std::io::Result<()> {
    let mut trainer = Trainer::new(seed);
    train_stage(folder, &mut trainer, steps)?;
    train_stage(folder, &mut trainer.second_stage(), steps / STAGE_RATIO)
}

fn train_stage(folder: &Path, trainer: &mut Trainer, steps: u32) -> std::io::Result<()> {
    let mut summary = Summary::default();
    for step in 1..=steps {
        if step == 1 {
            println!(
                " step   self   past  rev.1 raider recap. random plies   entropy  value belief  best raids"
            );
        }
        summary.merge(&trainer.step(schedule(step, steps)));
        if step % LEAGUE_STEPS_PER_REPORT == 0 || step == steps {
            report(step, &std::mem::take(&mut summary), &trainer.best_raids());
            for (name, text) in trainer.files() {
                fs::write(folder.join(name), text)?;
            }
        }
    }
    Ok(())
}

fn report(step: u32, summary: &Summary, raids: &str) {
    print!("{step:5}");
    for result in summary.results.map(Mean::value) {
        print!(" {result:+6.2}");
    }
    print!(" {:5.0}", summary.plies.value());
    print!(" {:4.2} {:4.2}", summary.opening_entropy.value(), summary.entropy.value());
    println!(
        " {:6.3} {:6.3}  {raids}",
        summary.value_error.value().sqrt(),
        summary.belief_gain.value()
    );
}
