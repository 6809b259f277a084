//! Trying an external engine against the protocol, one thing at a time.

use std::sync::atomic::AtomicBool;
use std::time::Duration;

use kriegbench_board::Color;
use kriegbench_external::{Dialect, Pool, Program};
use kriegbench_notation::Notation;
use kriegbench_referee::{Answer, RuleSet};

use crate::config::{Config, Override};
use crate::error::Error;
use crate::game::{External, PlayerFactory, PlayerKind, Record, Variant};

/// What came of one check.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Finding {
    /// What the engine should do.
    pub expectation: String,
    /// What it did instead, if it failed.
    pub failure: Option<String>,
}

/// A short game: what it shows, its overrides, and the engine's limit.
type Trial = (String, Vec<String>, &'static str);

/// Checks the engine that `command` starts, and tells `report` each finding as it is made. Without a
/// `variant` it is checked for Kriegspiel if it offers that, and otherwise for orthodox chess.
///
/// # Errors
/// Only if `stop` is set.
pub fn check_engine(
    command: &[String],
    variant: Option<Variant>,
    timeout: Duration,
    stop: &AtomicBool,
    mut report: impl FnMut(Finding),
) -> Result<(), Error> {
    let mut program = Program::default();
    (program.command, program.args) = command
        .split_first()
        .map(|(first, rest)| (first.into(), rest.to_vec()))
        .unwrap_or_default();
    program.timeout = Some(timeout);
    let mut passes = |expectation: &str, result: Result<(), String>| {
        if stop.load(std::sync::atomic::Ordering::Relaxed) {
            return Err(Error::Interrupted);
        }
        report(Finding { expectation: expectation.to_owned(), failure: result.clone().err() });
        Ok(result.is_ok())
    };
    let demand = |holds: bool, failure: &str| if holds { Ok(()) } else { Err(failure.to_owned()) };

    let pool = Pool::new(stop, None);
    let started = pool.start(&program, "engine").map_err(|error| error.to_string());
    passes(
        "starts, and answers `uci` with `uciok`",
        started.as_ref().map(drop).map_err(String::clone),
    )?;
    let Ok(mut engine) = started else { return Ok(()) };
    passes(
        "gives its `id name`",
        demand(engine.name().is_some(), "no such line came before `uciok`"),
    )?;
    let variant = variant.unwrap_or(if engine.speaks(Dialect::Kriegspiel) {
        Variant::Kriegspiel
    } else {
        Variant::Orthodox
    });
    let dialect = variant.game_loop().dialect();
    let is_offered = passes(
        &format!("offers {variant}"),
        demand(engine.speaks(dialect), &format!("it does not offer {}", dialect.requirement())),
    )?;
    let mut ping = |line| engine.ping_after(line, stop).map_err(|error| error.to_string());
    if !passes("answers `isready` with `readyok`", ping("ucinewgame"))? || !is_offered {
        return Ok(());
    }
    if passes("ignores a line that it does not know", ping("no such command"))? {
        passes(
            "ends at `quit`",
            demand(engine.quit(), "it was still running half a second later"),
        )?;
    }

    let pool = PlayerFactory::new(stop, None);
    let checker = Checker { program, variant };
    for (index, trial) in trials(variant).iter().enumerate() {
        let result = Color::ALL
            .into_iter()
            .try_for_each(|side| checker.play(&pool, trial, side, index as u64).map(drop));
        // If it cannot play the plainest game, the others would only fail in the same way.
        if !passes(&trial.0, result)? && index == 0 {
            return Ok(());
        }
    }
    let trial = &trials(variant)[0];
    let games = [&PlayerFactory::new(stop, None), &pool]
        .map(|pool| checker.play(pool, trial, Color::White, 99));
    let same = match games {
        [Ok(fresh), Ok(used)] => fresh.first_difference(&used).map_or(Ok(()), |difference| {
            Err(format!("in a fresh process and then in a used one, {difference}.\nForget everything at `ucinewgame`, and take all chance from the seed."))
        }),
        [Err(failure), _] | [_, Err(failure)] => Err(failure),
    };
    passes("plays one seed alike in a fresh process and in a used one", same).map(drop)
}

fn trials(variant: Variant) -> Vec<Trial> {
    let trial = |title: &str, sets: &[&str], limit| {
        (title.to_owned(), sets.iter().map(|&set| set.to_owned()).collect(), limit)
    };
    let special = "rules.start_fen=r3k2r/1P4p1/8/3pP3/8/8/1p4P1/R3K2R w KQkq d6 0 30";
    let clock = trial("keeps to a clock", &["rules.max_plies=30"], "tc=3+0.05,margin_ms=500");
    if variant.is_open() {
        return vec![
            trial("plays both colours under `go depth`", &[], "depth=2"),
            trial(
                "starts from a FEN with castling, en passant and promotions",
                &[special],
                "depth=2",
            ),
            trial("keeps to `go nodes`", &["rules.max_plies=30"], "nodes=1000"),
            trial(
                "keeps to `go movetime`",
                &["rules.max_plies=16"],
                "movetime_ms=30,margin_ms=500",
            ),
            clock,
        ];
    }
    let under = |rules: &RuleSet| {
        trial(
            &format!("plays both colours under {} rules", rules.name),
            &[&format!("rules.referee={}", rules.name)],
            "restart=false",
        )
    };
    let from_fen = trial(
        "starts from a FEN with castling, en passant and promotions",
        &[special],
        "restart=false",
    );
    RuleSet::ALL.iter().map(under).chain([from_fen, clock]).collect()
}

struct Checker {
    program: Program,
    variant: Variant,
}

impl Checker {
    /// Plays the engine against `recapture`. Even one `nonsense` is a failure, since an engine that
    /// tracks its own men can always avoid it.
    fn play(
        &self,
        pool: &PlayerFactory<'_>,
        (_, sets, limit): &Trial,
        side: Color,
        seed: u64,
    ) -> Result<Record, String> {
        let own = [
            format!("seed={seed}"),
            format!("variants={}", self.variant),
            "rules.max_plies=160".to_owned(),
        ];
        let overrides =
            own.iter().chain(sets).map(|set| Override::parse(set)).collect::<Result<Vec<_>, _>>();
        let mut specs = ["recapture".to_owned(), "recapture".to_owned()];
        specs[side as usize] = format!("name=engine,command=engine,{limit}");
        let config = overrides
            .map_err(Error::from)
            .and_then(|overrides| Config::of_one_game(None, [&specs[0], &specs[1]], &overrides));
        let mut config = config.map_err(|error| error.to_string())?;
        config.engines[side as usize].player = PlayerKind::External(Box::new(External {
            program: self.program.clone(),
            revision: None,
            inputs: Vec::new(),
        }));

        let fixture = config.one_game();
        let record = fixture.play(pool).map_err(|error| error.to_string())?;
        let steps =
            record.steps(&fixture.conditions, Notation::San).map_err(|error| error.to_string())?;
        let nonsense = steps.iter().position(|step| step.answer == Some(Answer::Nonsense)).map(|index| {
            let (step, start) = (&steps[index], record.start_fen());
            let fen = steps[..index].iter().rev().find_map(|step| step.fen_after.as_ref()).unwrap_or(&start);
            let this_turn = steps[..index].iter().filter(|earlier| earlier.ply == step.ply);
            let earlier: String = this_turn.filter_map(|step| Some(format!(", after {} drew `{}`", step.attempt, step.answer?))).collect();
            let what = if step.attempt == "0000" { "an unreadable attempt" } else { &step.attempt };
            format!("as {side:?} at ply {}, {what} was `nonsense`{earlier}.\nThe true position was {fen}", step.ply)
        });
        match nonsense.or(record.fault.as_ref().map(|fault| format!("as {side:?}, {fault}"))) {
            Some(failure) => Err(failure),
            None => Ok(record),
        }
    }
}
