//! Testing an external engine against the protocol, one thing at a time.

use std::io::Write;
use std::sync::atomic::{AtomicBool, Ordering};

use kriegbench_board::Color;
use kriegbench_experiments::play;
use kriegbench_external::{Dialect, EnginePool, Program};
use kriegbench_game::{
    Conditions, Error, External, PlayerFactory, PlayerKind, Record, ScheduledGame, Step, Variant,
};
use kriegbench_notation::Notation;
use kriegbench_referee::{Answer, Attempt, RuleSet, View, Whose};
use kriegbench_tournament::{Config, Override};

/// A position with castling, en passant and promotions.
const SPECIAL_MOVES_FEN: &str = "r3k2r/1P4p1/8/3pP3/8/8/1p4P1/R3K2R w KQkq d6 0 30";
/// Here the opponent of White can neither capture nor check for as long as White's script lasts.
const TAKEOVER_FEN: &str = "7k/1P4pp/8/3pP3/8/8/8/R3K3 w Q d6 0 30";
const SCRIPTS_WITH_SPECIAL_MOVES: &str = "white_script=e5d6 e1c1 b7b8n";
const SCRIPTS_WITH_PROBES: &str =
    "white_script=e2d3? g1f3 any b1c3,black_script=e7d6? g8f6 any b8c6";
/// The seed of the game that is played twice. No other test game has it.
const REPEATED_SEED: u64 = 99;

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

/// What an engine is checked for.
#[derive(Clone, Copy)]
struct Abilities {
    variant: Variant,
    takes_over: bool,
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
        for (index, test) in tests.iter().enumerate() {
            let play = |side| test.play(&self.program, side, index as u64, &factory).map(drop);
            let result = play(Color::White).and_then(|()| play(Color::Black));
            let passed = self.expect(&test.expectation, result)?;
            // If it cannot play the plainest game, the others would only fail in the same way.
            if !passed && index == 0 {
                return Ok(());
            }
        }
        let result = self.play_twice(&tests[0], &factory);
        self.expect("plays one seed alike in a fresh process and in a used one", result)?;
        Ok(())
    }

    /// Plays one game in a new process and then in that of `used`, and compares the two.
    fn play_twice(&self, test: &TestGame, used: &PlayerFactory<'_>) -> Result<(), String> {
        let fresh = PlayerFactory::new(self.stop, None);
        let first = test.play(&self.program, Color::White, REPEATED_SEED, &fresh)?;
        let second = test.play(&self.program, Color::White, REPEATED_SEED, used)?;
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

/// A short game against the baseline `recapture`.
struct TestGame {
    variant: Variant,
    rules: RuleSet,
    /// What the game shows that the engine can do.
    expectation: String,
    /// A change to the config, as `--set` takes it.
    config_override: Option<String>,
    /// The end of the engine's spec, which holds its limits.
    engine_keys: &'static str,
}

/// The plainest game comes first. All but those of each rule set are played under the first.
fn test_games(
    Abilities { variant, takes_over }: Abilities,
    rule_sets: &[RuleSet],
) -> Vec<TestGame> {
    let test = |expectation: &str, config_override: Option<&str>, engine_keys| TestGame {
        variant,
        rules: rule_sets.first().copied().unwrap_or(RuleSet::STANDARD),
        expectation: expectation.to_owned(),
        config_override: config_override.map(str::to_owned),
        engine_keys,
    };
    // A Kriegspiel engine needs no limit. A default only fills the place after the comma of its spec.
    let usual_keys = if variant.has_perfect_info() { "depth=2" } else { "restart=false" };
    let from_fen = test(
        "starts from a FEN with castling, en passant and promotions",
        Some(&format!("rules.start_fen={SPECIAL_MOVES_FEN}")),
        usual_keys,
    );
    let on_clock = test("keeps to a clock", Some("rules.max_plies=30"), "tc=3+0.05,margin_ms=500");
    if variant.has_perfect_info() {
        return vec![
            test("plays both colours under `go depth`", None, usual_keys),
            from_fen,
            test("keeps to `go nodes`", Some("rules.max_plies=30"), "nodes=1000"),
            test(
                "keeps to `go movetime`",
                Some("rules.max_plies=16"),
                "movetime_ms=30,margin_ms=500",
            ),
            on_clock,
        ];
    }
    let mut tests = Vec::new();
    for &rules in rule_sets {
        let expectation = format!("plays both colours under {} rules", rules.name);
        tests.push(TestGame { rules, ..test(&expectation, None, usual_keys) });
    }
    tests.extend([from_fen, on_clock]);
    if takes_over {
        let from_start = test("takes over after refusals and `any`", None, SCRIPTS_WITH_PROBES);
        let expectation = "takes over after castling, en passant and an underpromotion";
        let start = format!("rules.start_fen={TAKEOVER_FEN}");
        tests.extend([from_start, test(expectation, Some(&start), SCRIPTS_WITH_SPECIAL_MOVES)]);
    }
    tests
}

impl TestGame {
    /// Plays the game with `program` as `side`. The error is what the engine did wrong.
    fn play(
        &self,
        program: &Program,
        side: Color,
        seed: u64,
        factory: &PlayerFactory<'_>,
    ) -> Result<Record, String> {
        let to_text = |error: Error| error.to_string();
        let config = self.config(program, side, seed).map_err(to_text)?;
        let scheduled = play::scheduled(&config);
        let record = scheduled.play(factory).map_err(to_text)?;
        let steps = record.steps(&scheduled.conditions, Notation::San).map_err(to_text)?;
        // Even one `nonsense` is a failure: an engine that tracks its own men can always avoid it.
        if let Some(nonsense) = describe_first_nonsense(&scheduled, &record, &steps) {
            return Err(format!("as {side:?} {nonsense}"));
        }
        if let Some(fault) = &record.fault {
            return Err(format!("as {side:?}, {fault}"));
        }
        Ok(record)
    }

    fn config(&self, program: &Program, side: Color, seed: u64) -> Result<Config, Error> {
        let mut overrides = vec![
            Override::parse(&format!("seed={seed}"))?,
            Override::parse(&format!("variants={}", self.variant))?,
            Override::parse(&format!("rules.referee={}", self.rules.name))?,
            Override::parse("rules.max_plies=160")?,
        ];
        if let Some(text) = &self.config_override {
            overrides.push(Override::parse(text)?);
        }
        // The command in the spec is a placeholder, so that the real one needs no quoting.
        let engine_spec = format!("name=engine,command=engine,{}", self.engine_keys);
        let mut specs = ["recapture"; 2];
        specs[side as usize] = &engine_spec;
        let mut config = play::read(None, specs, &overrides)?.config;
        let external = External { program: program.clone(), ..External::default() };
        config.engines[side as usize].player = PlayerKind::External(Box::new(external));
        Ok(config)
    }
}

/// The first attempt that was `nonsense`, with the earlier ones of its turn and the true position.
fn describe_first_nonsense(
    scheduled: &ScheduledGame<'_>,
    record: &Record,
    steps: &[Step],
) -> Option<String> {
    let index = steps.iter().position(|step| step.answer == Some(Answer::Nonsense))?;
    let step = &steps[index];
    let earlier_steps = &steps[..index];

    let attempt = if step.attempt == "0000" { "an unreadable attempt" } else { &step.attempt };
    let mut text = format!("at ply {}, {attempt} was `nonsense`", step.ply);
    for earlier in earlier_steps {
        if earlier.ply == step.ply
            && let Some(answer) = earlier.answer
        {
            text += &format!(", after {} drew `{answer}`", earlier.attempt);
        }
    }
    let last_fen = earlier_steps.iter().rev().find_map(|step| step.fen_after.clone());
    let fen = last_fen.unwrap_or_else(|| record.start_fen());
    if let Some(reason) = why_nonsense(&scheduled.conditions, earlier_steps, step) {
        text += &format!(": {reason}");
    }
    Some(format!("{text}.\nThe true position was {fen}"))
}

fn why_nonsense(conditions: &Conditions, earlier_steps: &[Step], step: &Step) -> Option<String> {
    let mut view = View::new(&conditions.kriegspiel_setup(step.side).ok()?);
    for earlier in earlier_steps.iter().filter(|earlier| earlier.is_heard_by(Some(step.side))) {
        let own = Whose::Own(Attempt::read(&earlier.attempt));
        view.hear(if earlier.side == step.side { own } else { Whose::Opponent }, &earlier.answer?);
    }
    view.why_nonsense(Attempt::read(&step.attempt))
}
