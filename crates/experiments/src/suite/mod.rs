//! Moments of games as tests of what an engine attempts there, over many seeds.

mod case;
mod epd;
pub mod report;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use kriegbench_game::{EngineConfig, Error, PlayerFactory, Variant, seed};
use kriegbench_stats::{Estimate, Scores};
use kriegbench_tournament::config::{self, Node};
use kriegbench_tournament::runner::{PlayOptions, parallel};
use kriegbench_tournament::{Config, Override};

use self::case::Case;
use crate::{load, play};

const KEYS: &[&str] = &["seed", "seeds", "min_share", "case"];
const DEFAULT_SEEDS: u64 = 200;
const MAX_SEEDS: u64 = 1_000_000;
const DEFAULT_MIN_SHARE: f64 = 0.95;

pub struct Suite {
    pub name: String,
    pub engine: EngineConfig,
    pub seed: u64,
    /// How often each case is put to the engine.
    pub seeds: u64,
    cases: Vec<Case>,
}

pub struct CaseResult {
    pub name: String,
    /// Of the seeds on which the engine's attempt was good.
    pub share: Estimate,
    pub min_share: f64,
    pub passes: bool,
    /// The commonest first.
    pub attempts: Vec<AttemptCount>,
}

pub struct AttemptCount {
    pub attempt: String,
    pub count: u64,
    pub is_good: bool,
}

impl Suite {
    /// `engine` is a spec, or the name of an engine in the file `config`.
    pub fn load(
        path: &Path,
        engine: &str,
        config: Option<&Path>,
        overrides: &[Override],
    ) -> Result<Self, Error> {
        let mut root = match epd::read(path)? {
            Some(root) => root,
            None => config::read_file(path)?,
        };
        for change in overrides {
            change.apply(&mut root)?;
        }
        root.expect_keys(KEYS)?;
        let min_share = root.read("min_share", Node::share)?.unwrap_or(DEFAULT_MIN_SHARE);
        let tables = root.list("case");
        if tables.is_empty() {
            return Err(root.error("there is no [[case]]; `show --format case` prints one").into());
        }
        let read = |(number, table)| Case::read(table, number, min_share);
        let cases = (1..).zip(tables).map(read).collect::<Result<_, _>>()?;

        let mut known = Vec::new();
        if let Some(path) = config {
            known =
                Config::read(&load::assemble(config::read_file(path)?, path, &[])?, path)?.engines;
        }
        let mut engine = play::named_or_spec("--engine", engine, &known)?;
        // The history takes the place of any fixed line.
        engine.scripts = [None, None];
        Ok(Self {
            name: path.file_stem().unwrap_or_default().to_string_lossy().into_owned(),
            engine,
            seed: root.read("seed", Node::seed)?.unwrap_or(0),
            seeds: root.read("seeds", |node| node.integer(1..=MAX_SEEDS))?.unwrap_or(DEFAULT_SEEDS),
            cases,
        })
    }

    pub fn case_names(&self) -> impl Iterator<Item = &str> {
        self.cases.iter().map(|case| case.name.as_str())
    }

    /// Checks that the engine starts, and can be given the cases.
    pub fn check_engine(&self, stop: &AtomicBool) -> Result<(), Error> {
        let mut variants = Variant::ALL.to_vec();
        variants.retain(|&variant| self.cases.iter().any(|case| case.variant() == variant));
        let factory = PlayerFactory::new(stop, None);
        factory.probe(&self.engine, &variants)?;
        if self.cases.iter().any(Case::needs_takeover) && !factory.can_take_over(&self.engine)? {
            return Err(Error::UnsuitableEngine {
                engine: self.engine.name.clone(),
                reason: "to be given a history, it must declare the option `Takeover`".to_owned(),
            });
        }
        Ok(())
    }

    /// The result of each case, which does not depend on `threads`.
    ///
    /// # Errors
    /// If `stop` is set, or the engine forfeits, which sets it.
    pub fn run(&self, threads: usize, stop: &AtomicBool) -> Result<Vec<CaseResult>, Error> {
        PlayerFactory::reserve(std::slice::from_ref(&self.engine), threads)?;
        let trials =
            self.cases.iter().flat_map(|case| (0..self.seeds).map(move |number| (case, number)));
        let ask = |(case, number): (&Case, u64), players: &PlayerFactory<'_>| {
            case.ask(&self.engine, seed::of_pair(self.seed, case.variant(), number), players)
        };
        parallel::map(&PlayOptions::new(threads, stop), trials, ask, |attempts| {
            let mut results = Vec::new();
            for case in &self.cases {
                let mut counts = BTreeMap::new();
                for attempt in attempts.take(self.seeds as usize) {
                    // The other threads may be waiting for an engine that hangs.
                    let attempt = attempt.inspect_err(|_| stop.store(true, Ordering::Relaxed))?;
                    *counts.entry(attempt).or_default() += 1;
                }
                results.push(self.judge(case, counts));
            }
            Ok(results)
        })
    }

    fn judge(&self, case: &Case, counts: BTreeMap<String, u64>) -> CaseResult {
        let judged = |(attempt, count): (String, u64)| AttemptCount {
            is_good: case.is_good(&attempt),
            attempt,
            count,
        };
        let mut attempts: Vec<AttemptCount> = counts.into_iter().map(judged).collect();
        attempts.sort_by_key(|each| std::cmp::Reverse(each.count));
        let good: u64 = attempts.iter().filter(|each| each.is_good).map(|each| each.count).sum();
        CaseResult {
            name: case.name.clone(),
            share: Scores::from_counts(&[self.seeds - good, good]).score(),
            min_share: case.min_share,
            passes: good as f64 / self.seeds as f64 >= case.min_share,
            attempts,
        }
    }
}
