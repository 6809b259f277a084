//! The games with which an external engine is checked.

use kriegbench_board::Color;
use kriegbench_experiments::diff::STEERED_PLIES;
use kriegbench_experiments::play;
use kriegbench_external::Program;
use kriegbench_game::{Error, External, PlayerFactory, PlayerKind, Record, Variant};
use kriegbench_notation::Notation;
use kriegbench_referee::RuleSet;
use kriegbench_report::game::replay_line;
use kriegbench_tournament::analysis::departures::{Coverage, Flaw, FlawKind};
use kriegbench_tournament::store::Commit;
use kriegbench_tournament::{Config, Override};

use crate::stored_run;

/// A position with castling, en passant and promotions.
const SPECIAL_MOVES_FEN: &str = "r3k2r/1P4p1/8/3pP3/8/8/1p4P1/R3K2R w KQkq d6 0 30";
/// Here the opponent of White can neither capture nor check for as long as White's script lasts.
const TAKEOVER_FEN: &str = "7k/1P4pp/8/3pP3/8/8/8/R3K3 w Q d6 0 30";
const SCRIPTS_WITH_SPECIAL_MOVES: &str = "white_script=e5d6 e1c1 b7b8n";
const SCRIPTS_WITH_PROBES: &str =
    "white_script=e2d3? g1f3 any b1c3,black_script=e7d6? g8f6 any b8c6";
/// The games against the test driver, over all rule sets. They meet most events more than once.
const DRIVEN_GAMES: usize = 42;

/// What an engine is checked for.
#[derive(Clone, Copy)]
pub(super) struct Abilities {
    pub(super) variant: Variant,
    pub(super) takes_over: bool,
}

/// What the games have shown, besides failures.
#[derive(Default)]
pub(super) struct Findings {
    pub(super) coverage: Coverage,
    /// The first, in words.
    pub(super) impossible_belief: Option<String>,
}

/// Some games under the same conditions, with each colour in turn.
pub(super) struct TestGame {
    variant: Variant,
    rules: RuleSet,
    /// The test driver, or a baseline that leaves a script alone.
    opponent: &'static str,
    pub(super) games: usize,
    /// What the games show that the engine can do.
    pub(super) expectation: String,
    /// A change to the config, as `--set` takes it.
    config_override: Option<String>,
    /// The end of the engine's spec, which holds its limits.
    engine_keys: &'static str,
}

/// The plainest game comes first. All but those of each rule set are played under the first.
pub(super) fn test_games(
    Abilities { variant, takes_over }: Abilities,
    rule_sets: &[RuleSet],
) -> Vec<TestGame> {
    let test = |expectation: &str, config_override: Option<&str>, engine_keys| TestGame {
        variant,
        rules: rule_sets.first().copied().unwrap_or(RuleSet::STANDARD),
        opponent: "recapture",
        games: 2,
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
        let steered = format!("openings.steered_plies={STEERED_PLIES}");
        return vec![
            test("plays both colours under `go depth`", None, usual_keys),
            TestGame {
                opponent: PlayerKind::DRIVER,
                games: DRIVEN_GAMES,
                ..test(
                    "plays on after the rare events of the test driver",
                    Some(&steered),
                    usual_keys,
                )
            },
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
        let (opponent, games) = (PlayerKind::DRIVER, DRIVEN_GAMES.div_ceil(rule_sets.len()));
        tests.push(TestGame { rules, opponent, games, ..test(&expectation, None, usual_keys) });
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
    pub(super) fn play(
        &self,
        program: &Program,
        side: Color,
        seed: u64,
        factory: &PlayerFactory<'_>,
        findings: &mut Findings,
    ) -> Result<Record, String> {
        let to_text = |error: Error| error.to_string();
        let config = self.config(program, side, seed).map_err(to_text)?;
        let scheduled = play::scheduled(&config);
        let record = scheduled.play(factory).map_err(to_text)?;
        let conditions = &scheduled.conditions;
        findings.coverage.add_game(&record, side, conditions);
        for flaw in Flaw::of(&record) {
            if flaw.kind == FlawKind::Belief && findings.impossible_belief.is_some() {
                continue;
            }
            let commit = Commit::of_program(program);
            let commits = Color::ALL.map(|each| commit.as_ref().filter(|_| each == side));
            let steps = record.steps(conditions, Notation::San).map_err(to_text)?;
            let what = match &record.fault {
                Some(fault) if flaw.step == steps.len() => fault.trim_end().to_owned(),
                _ => flaw.describe(&record, conditions, &steps) + ".",
            };
            let last_fen = steps[..flaw.step].iter().rev().find_map(|step| step.fen_after.clone());
            let report = format!(
                "as {side:?} at ply {}, {what}\nThe true position was {}\n{}",
                record.ply_of_step(flaw.step),
                last_fen.unwrap_or_else(|| record.start_fen()),
                replay_line(&scheduled, &record, &stored_run::harness(), commits),
            );
            // Even one `nonsense` is a failure: an engine that tracks its own men can always avoid it.
            if flaw.kind != FlawKind::Belief {
                return Err(report);
            }
            findings.impossible_belief = Some(report);
        }
        // An engine may also break once the game is decided.
        record.fault.clone().map_or(Ok(record), |fault| Err(format!("as {side:?}, {fault}")))
    }

    fn config(&self, program: &Program, side: Color, seed: u64) -> Result<Config, Error> {
        let mut overrides = vec![
            Override::parse(&format!("seed={seed}"))?,
            Override::parse(&format!("variants={}", self.variant))?,
            Override::parse(&format!("rules.referee={}", self.rules.name))?,
        ];
        // The driver ends its games by itself.
        if self.opponent != PlayerKind::DRIVER {
            overrides.push(Override::parse("rules.max_plies=160")?);
        }
        if let Some(text) = &self.config_override {
            overrides.push(Override::parse(text)?);
        }
        // The command in the spec is a placeholder, so that the real one needs no quoting.
        let engine_spec = format!("name=engine,command=engine,{}", self.engine_keys);
        let mut specs = [self.opponent; 2];
        specs[side as usize] = &engine_spec;
        let mut config = play::read(None, specs, &overrides)?.config;
        let external = External { program: program.clone(), ..External::default() };
        config.engines[side as usize].player = PlayerKind::External(Box::new(external));
        Ok(config)
    }
}
