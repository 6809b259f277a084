//! How a person who had played an engine all evening would beat it.

mod arena;
mod endgame_starts;
mod endgames;
mod findings;
mod forecast;
mod lines;
mod play;
mod predictability;
mod report;
pub mod request;
mod result;
mod sampling;
mod scores;
mod search;
mod spec;
mod workers;

use std::path::Path;
use std::sync::atomic::AtomicBool;

use kriegbench_board::Color;
use kriegbench_game::{EngineConfig, Error, Opening, PlayerKind, Variant};
use kriegbench_report::junit::TestCase;
use kriegbench_report::numbers::{count_of, roughly};
use kriegbench_stats::Verdict;
use kriegbench_tournament::analysis::filter::Seat;
use kriegbench_tournament::analysis::{PairStream, Results, Warning};
use kriegbench_tournament::config::grid::MAX_NAME_LENGTH;
use kriegbench_tournament::config::{Design, ExperimentConfig, Node, Origin};
use kriegbench_tournament::runner::{Pace, Pilot};
use kriegbench_tournament::store::folder;
use kriegbench_tournament::{Config, ConfigError, Run, Tables, Tournament};

use self::arena::{Arena, with_line};
pub use self::endgames::Endgame;
use self::findings::Findings;
use self::lines::MEASURED_LINES;
use self::play::{PAR, opponent_name};
pub use self::predictability::{Placement, Predictability};
pub use self::result::{Audit, Line};
pub use self::sampling::Seeding;
use self::scores::AuditScores;
use self::spec::{AuditSpec, TABLE};
use crate::experiment::{Control, Experiment, Forecast, Status};
use crate::table::{self, TableSpec};

/// The config of an audit with the seed and the rules of `model`, which plays Kriegspiel, but with no
/// openings. `table` is an `[audit]`, whose engines are ignored.
pub(crate) fn config_like(
    model: &Config,
    target: &EngineConfig,
    finisher: &EngineConfig,
    table: Option<&Node>,
) -> Result<Config, ConfigError> {
    let origin = Origin::Named("audit".to_owned());
    let mut config = model.clone();
    config.is_seed_drawn = false;
    config.engines = vec![target.clone(), finisher.clone()];
    if finisher.name == target.name {
        config.engines[1].name = "finisher".to_owned();
    }
    config.conditions[0].book = None;
    config.conditions[0].opening = Opening::default();
    let mut table = table.cloned().unwrap_or_else(|| Node::empty_table(TABLE.name, &origin));
    for (key, engine) in ["engine", "finisher"].into_iter().zip(&config.engines) {
        table.set(Node::text_node(key, &engine.name, &origin))?;
    }
    config.experiment = ExperimentConfig::named(Audit::NAME);
    config.experiment.tables.push(table);
    Audit::configure(&Node::empty_table("", &origin), &mut config)?;
    Ok(config)
}

impl Experiment for Audit {
    const NAME: &'static str = "audit";
    const COMMAND: &'static str = "audit";
    const TABLE: Option<TableSpec> = Some(TABLE);
    const HAS_ALIASES: bool = true;
    const IS_TEST: bool = true;

    fn configure(root: &Node, config: &mut Config) -> Result<(), ConfigError> {
        let spec = AuditSpec::of(config)?;
        config.experiment.set_table(TABLE.name, &serde_json::json!(spec));
        let mut engines = vec![config.engines[spec.target].clone()];
        if let Some(finisher) = spec.finisher
            && finisher != spec.target
        {
            engines.push(config.engines[finisher].clone());
        }
        if engines.iter().any(|engine| matches!(engine.player, PlayerKind::Custom(_))) {
            let reason = "a person or a guest cannot play in an audit";
            return Err(root.blame(TABLE.name).error(reason));
        }
        if root.get("name").is_none() {
            config.name =
                format!("audit-{}", engines[0].name).chars().take(MAX_NAME_LENGTH).collect();
        }
        config.engines = engines;
        config.anchor = Some(0);
        config.design = Design::Stages(Vec::new());
        config.pairs = spec.games * (1 + MEASURED_LINES as u64);
        // The change that is to be audited may be in this very build.
        config.experiment.policy.needs_same_build = true;
        keep_kriegspiel(root, config)?;
        table::single_variant(Self::COMMAND, TABLE, root, config)?;
        Ok(())
    }

    fn preflight(config: &Config, folder: &Path, _stop: &AtomicBool) -> Result<(), Error> {
        play::check_same_search(folder, config)
    }

    fn forecast(
        config: &Config,
        stored: Option<&Run>,
        _pace: Option<&Pace>,
    ) -> Result<Forecast, Error> {
        let games = forecast::games(config, stored)?;
        let words =
            format!("Besides its search, it plays about {}.", count_of(roughly(games), "game"));
        Ok(Forecast { games: Some(games), words: (games > 0).then_some(words) })
    }

    fn pace(config: &Config, stored: Option<&Run>, pilot: &mut Pilot<'_>) -> Result<Pace, Error> {
        forecast::pace(config, stored, pilot)
    }

    fn play(tournament: &mut Tournament, control: Control<'_>) -> Result<(Tables, Self), Error> {
        play::play(tournament, control)?;
        Self::read(tournament.run())
    }

    fn read(run: &Run) -> Result<(Tables, Self), Error> {
        let config = run.config();
        let spec = AuditSpec::of(config)?;
        let findings = Findings::read(&run.folder)?.unwrap_or_default();
        let arena = Arena::new(config, spec.target);
        let start = arena.start(0)?;
        let scores = AuditScores::new(&config.engines, spec.target, arena.conditions, start);
        let (mut tables, scores) = PairStream::of_stored(run, scores)?.finish(run);
        tables.warnings.extend(seeding_warning(findings.seeding, &arena.target.name));

        let finisher = play::finisher_of(config, &spec, &findings)?;
        let endgames = findings.endgames.iter().map(|endgame| endgame.read(&arena));
        let endgames = endgames.collect::<Option<Vec<_>>>().ok_or_else(|| {
            Error::refused(&run.folder.join(folder::FINDINGS), "an ending is damaged")
        })?;
        let games = run.journal.results.games();
        let par = config.engine_index(&opponent_name(&finisher.name, PAR));
        let par = par.map(|par| scores.by_engine[par].each_ref().map(|side| side.results));
        let lines = par.map_or(Vec::new(), |par| measured_lines(config, &finisher, &scores, par));
        let audit = Audit {
            target: arena.target.clone(),
            finisher: findings.seeding.map(|_| finisher.name.clone()),
            seeding: findings.seeding,
            effort: spec.effort,
            max_gain: spec.max_gain,
            max_thrown: spec.max_thrown,
            start,
            is_finished: games > 0
                && games == run.journal.schedule.games()
                && play::has_endgames(&findings, &spec),
            is_out_of_time: false,
            error: None,
            lines,
            par: par.unwrap_or_default(),
            endgames,
            predictability: scores.predictability,
        };
        Ok((tables, audit))
    }

    fn set_error(&mut self, error: String) {
        self.is_finished = false;
        self.error = Some(error);
    }

    fn set_out_of_time(&mut self) {
        self.is_out_of_time = true;
    }

    fn status(&self, _fallback: Option<Verdict>) -> Status {
        match &self.error {
            Some(error) => Status::Broken(error.clone()),
            None if self.is_finished || self.is_out_of_time => Status::Finished(self.verdict()),
            None => Status::Unfinished,
        }
    }

    fn test_cases(&self, run: &Run, _fallback: Option<Verdict>) -> Vec<TestCase> {
        report::test_cases(self, run)
    }

    fn given_engines(config: &Config) -> Vec<&EngineConfig> {
        // The target comes first, and then the finisher if that is another engine.
        let finisher = AuditSpec::of(config).ok().and_then(|spec| spec.finisher);
        config.engines[..=finisher.unwrap_or(0)].iter().collect()
    }
}

/// Of a file's variants only Kriegspiel is audited, and a fixed line needs a fixed start.
fn keep_kriegspiel(root: &Node, config: &mut Config) -> Result<(), ConfigError> {
    config.variants.retain(|&variant| variant == Variant::Kriegspiel);
    config.conditions.retain(|conditions| conditions.variant == Variant::Kriegspiel);
    let Some(conditions) = config.conditions.first() else {
        return Err(root.blame("variants").error("only an engine's Kriegspiel can be audited"));
    };
    if conditions.book.is_some() || conditions.opening.is_seeded() {
        return Err(root.blame("openings").error(
            "a fixed line needs a fixed start, so an audit takes no `book`, `random_plies` or `steered_plies`",
        ));
    }
    Ok(())
}

fn seeding_warning(seeding: Option<Seeding>, name: &str) -> Option<Warning> {
    let text = match seeding? {
        Seeding::Seeded => return None,
        Seeding::Constant => format!(
            "{name} opened alike for every seed that was tried, so it may ignore its seed. The \
             games then sample one way of playing, and a line that wins once wins always"
        ),
        Seeding::Sampled => format!(
            "{name} has a clock or ignores its seed, so it was sampled: the search met stand-ins \
             that open as it did, and may have missed lines. The scores are against {name} itself, \
             and the same seed will not give the same audit"
        ),
    };
    Some(Warning::Other(text))
}

/// White's lines and then Black's, each best first.
fn measured_lines(
    config: &Config,
    finisher: &EngineConfig,
    scores: &AuditScores,
    par: [Results; 2],
) -> Vec<Line> {
    let opponent = |rank| config.engine_index(&opponent_name(&finisher.name, rank));
    let of_side = |side: Color| {
        let mut lines = Vec::new();
        for engine in (1..=MEASURED_LINES).filter_map(opponent) {
            let own = &scores.by_engine[engine][side as usize];
            if let Some(script) = &config.engines[engine].scripts[side as usize]
                && own.results.games() > 0
            {
                let seat = Seat { engine, side: Some(side) };
                let (engine, par) = (with_line(finisher, side, script), par[side as usize]);
                lines.push(Line::new(&scores.start, side, script, engine, seat, own, par));
            }
        }
        lines.sort_by(|a, b| b.results.share().total_cmp(&a.results.share()));
        for (rank, line) in (1..).zip(&mut lines) {
            line.engine.name = format!("{side:?}-line-{rank}").to_lowercase();
        }
        lines
    };
    Color::ALL.into_iter().flat_map(of_side).collect()
}
