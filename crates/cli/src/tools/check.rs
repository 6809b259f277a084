//! Testing an external engine against the protocol, one thing at a time.

use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};

use kriegbench_board::Color;
use kriegbench_external::{Dialect, EnginePool, Program};
use kriegbench_game::{Error, PlayerFactory, Variant};
use kriegbench_referee::RuleSet;

use super::test_games::{Abilities, Findings, TestGame, test_games};

/// The seed of the game that is played twice. No other test game has it.
const REPEATED_SEED: u64 = 999;

/// Checks the engine that `program` starts, prints each check as it is made, and tells whether all
/// passed. Without a `variant` it is checked for Kriegspiel if it offers that, and else for orthodox chess.
///
/// # Errors
/// Only if `stop` is set.
pub(crate) fn check_engine(
    program: Program,
    variant: Option<Variant>,
    rule_sets: &[RuleSet],
    stop: &AtomicBool,
    out: &mut dyn Write,
) -> Result<bool, Error> {
    let mut checker = Checker { program, stop, out, checks: 0, passed: 0 };
    if let Some(abilities) = checker.check_handshake(variant)? {
        checker.check_games(abilities, rule_sets)?;
    }
    checker.print(format!("{} of {} checks passed.", checker.passed, checker.checks));
    Ok(checker.passed == checker.checks)
}

struct Checker<'a> {
    program: Program,
    stop: &'a AtomicBool,
    out: &'a mut dyn Write,
    checks: u32,
    passed: u32,
}

impl Checker<'_> {
    fn print(&mut self, line: String) {
        // `out` keeps a failure to write for the end.
        let _ = writeln!(self.out, "{line}").and_then(|()| self.out.flush());
    }

    /// Reports one check, and returns whether the engine passed.
    fn expect(&mut self, expectation: &str, result: Result<(), String>) -> Result<bool, Error> {
        // A check that was interrupted says nothing about the engine.
        if self.stop.load(Ordering::Relaxed) {
            return Err(Error::Interrupted);
        }
        self.checks += 1;
        self.passed += u32::from(result.is_ok());
        self.print(match &result {
            Ok(()) => format!("ok    {expectation}"),
            Err(failure) => format!("FAIL  {expectation}\n{failure}").replace('\n', "\n      "),
        });
        Ok(result.is_ok())
    }

    /// Checks all that needs no game. Returns what is left to check, if the engine is fit to go on.
    fn check_handshake(&mut self, variant: Option<Variant>) -> Result<Option<Abilities>, Error> {
        let stop = self.stop;
        let pool = EnginePool::new(stop, None);
        let starts = "starts, and answers `uci` with `uciok`";
        let mut engine = match pool.start(&self.program, "engine") {
            Ok(engine) => engine,
            Err(error) => {
                self.expect(starts, Err(error.to_string()))?;
                return Ok(None);
            }
        };
        self.expect(starts, Ok(()))?;

        let has_name = require(engine.name.is_some(), "no such line came before `uciok`");
        self.expect("gives its `id name`", has_name)?;

        let variant = match variant {
            Some(variant) => variant,
            None if engine.speaks(Dialect::Kriegspiel) => Variant::Kriegspiel,
            None => Variant::Orthodox,
        };
        let dialect = variant.game_loop().dialect();
        let lack = format!("it does not offer {}", dialect.requirement());
        let is_offered =
            self.expect(&format!("offers {variant}"), require(engine.speaks(dialect), &lack))?;

        let takes_over = engine.takes_over();
        let mut ping = |line| engine.ping_after(line, stop).map_err(|error| error.to_string());
        let is_ready = self.expect("answers `isready` with `readyok`", ping("ucinewgame"))?;
        if !is_ready || !is_offered {
            return Ok(None);
        }
        if self.expect("ignores a line that it does not know", ping("no such command"))? {
            let quits = require(engine.quit(), "it was still running half a second later");
            self.expect("ends at `quit`", quits)?;
        }
        Ok(Some(Abilities { variant, takes_over }))
    }

    fn check_games(&mut self, abilities: Abilities, rule_sets: &[RuleSet]) -> Result<(), Error> {
        let factory = PlayerFactory::new(self.stop, None);
        let tests = test_games(abilities, rule_sets);
        let mut findings = Findings::default();
        let mut seeds = 0..;
        for (index, test) in tests.iter().enumerate() {
            let mut sides = Color::ALL.into_iter().cycle().take(test.games).zip(&mut seeds);
            let result = sides.try_for_each(|(side, seed)| {
                test.play(&self.program, side, seed, &factory, &mut findings).map(drop)
            });
            let passed = self.expect(&test.expectation, result)?;
            // If it cannot play the plainest game, the others would only fail in the same way.
            if !passed && index == 0 {
                return Ok(());
            }
        }
        let result = self.play_twice(&tests[0], &factory);
        self.expect("plays one seed alike in a fresh process and in a used one", result)?;
        // A sample of positions may lose track of the board by chance, so this fails no check.
        if let Some(belief) = findings.impossible_belief {
            self.print(format!("warn  {belief}").replace('\n', "\n      "));
        }
        findings.coverage.gaps().into_iter().for_each(|gaps| self.print(gaps));
        Ok(())
    }

    /// Plays one game in a new process and then in that of `used`, and compares the two.
    fn play_twice(&self, test: &TestGame, used: &PlayerFactory<'_>) -> Result<(), String> {
        let fresh = PlayerFactory::new(self.stop, None);
        let play = |factory| {
            test.play(&self.program, Color::White, REPEATED_SEED, factory, &mut Findings::default())
        };
        let (first, second) = (play(&fresh)?, play(used)?);
        match first.first_difference(&second) {
            Some(difference) => Err(format!(
                "in a fresh process and then in a used one, {difference}.\n\
                 Forget everything at `ucinewgame`, and take all chance from the seed."
            )),
            None => Ok(()),
        }
    }
}

fn require(holds: bool, failure: &str) -> Result<(), String> {
    if holds { Ok(()) } else { Err(failure.to_owned()) }
}
