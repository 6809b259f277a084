//! A lone game from its seed.

mod opening;

use std::borrow::Cow;
use std::io::Write;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use kriegbench_external::Log;
use kriegbench_game::{EngineConfig, Error, Game, Measures, PlayerFactory, ScheduledGame};
use kriegbench_tournament::config::{self, Node, Origin, Slot, engine, spec, suggest};
use kriegbench_tournament::store::{self, Entry, Manifest, RunWriter};
use kriegbench_tournament::{Config, ConfigError, Harness, Override, Run, older};

use crate::load;

/// The config of a lone game.
pub struct LoneGame {
    pub config: Config,
    /// What was given and has no effect, and any doubt about the opening.
    pub warnings: Vec<String>,
    /// The keys that were given for White and for Black.
    tables: [Option<Node>; 2],
}

impl LoneGame {
    /// If `folder` holds a lone game, an engine that states no revision gets the one that played it.
    /// So the command that stored a game still finds that game there after an upgrade.
    ///
    /// # Errors
    /// If an engine's keys are not valid in that revision.
    pub fn adopt_revisions(&mut self, folder: &Path) -> Result<(), Error> {
        // A folder that cannot be read is reported once the game is to be stored.
        let Ok(Some(stored)) = Manifest::read(folder, &[]) else { return Ok(()) };
        let players = self.config.engines.iter_mut().zip(&self.tables);
        for ((engine, table), stored_engine) in players.zip(&stored.config.engines) {
            if stored.is_one_game
                && let Some(table) = table
                && let Some(revision) = engine::revision_of(stored_engine)
            {
                engine::adopt_revision(engine, table, revision)?;
            }
        }
        Ok(())
    }
}

/// As [`read`], for the specs of a replay line. Those that release 0.1.0 wrote state no engine
/// revision, and mean the first.
pub fn read_replay(
    path: Option<&Path>,
    specs: [&str; 2],
    overrides: &[Override],
) -> Result<LoneGame, Error> {
    let [white, black] = specs.map(older::engines::of_replay_line);
    read(path, [&white, &black], overrides)
}

/// The config of a lone game between two specs, which may also name engines of the file at `path`.
/// That file's rules and openings hold, and its first variant.
pub fn read(
    path: Option<&Path>,
    [white, black]: [&str; 2],
    overrides: &[Override],
) -> Result<LoneGame, Error> {
    let file = match path {
        Some(path) => config::read_file(path)?,
        None => Node::empty_table("", &Origin::Named("play".to_owned())),
    };
    let mut root = load::assemble(file.clone(), path.unwrap_or(Path::new("")), overrides)?;
    // Of a tournament's file, only the engines, the conditions and the first variant hold here.
    for key in ["name", "pairs", "schedule", "anchor"] {
        root.remove(key);
    }
    if let Some(variants) = root.get("variants") {
        config::read_variants(variants)?;
        root.set(variants.items()[0].clone())?;
    }
    let mut config = Config::read(&root, Path::new("game"))?;
    let players = [
        named_or_spec("--white", white, &config.engines)?,
        named_or_spec("--black", black, &config.engines)?,
    ];
    let tables = [white, black].map(|text| {
        let name = text.strip_prefix('\'').unwrap_or(text);
        config
            .engine_table(text)
            .or(config.engine_table(name))
            .cloned()
            .or_else(|| spec::table("play", text).ok())
    });
    let mut runs = Vec::new();
    if let Some(path) = path
        && config.book().is_some()
    {
        runs = opening::candidate_runs(&file, path, overrides, config.variants[0]);
    }
    let mut warnings = unused_keys_of_file(&root, &config);
    warnings.extend(unused_overrides(overrides, &config, &players, !runs.is_empty()));

    config.experiment.tables.clear();
    config.pairs = 1;
    config.measures = Measures { annotate: config.measures.annotate, ..Measures::default() };
    config.max_fault_share = Some(1.0);
    if config.book().is_some() {
        warnings.extend(opening::take_from_book(&mut config, &players, &runs)?);
    }
    let [mut white, mut black] = players;
    if white.name == black.name {
        white.name.push_str("-white");
        black.name.push_str("-black");
    }
    config.engines = vec![white, black];
    Ok(LoneGame { config, warnings, tables })
}

/// A warning for each key of the file that asks for something of each game, and does not get it.
fn unused_keys_of_file(root: &Node, config: &Config) -> Vec<String> {
    let mut warnings = Vec::new();
    let mut warn = |key: &str, reason: &str| {
        if let Some(Node { origin: origin @ Origin::At(..), .. }) = root.get(key) {
            warnings.push(format!("{origin}: `{key}` has no effect: {reason}"));
        }
    };
    for (key, is_set) in [("brier", config.measures.brier), ("timing", config.measures.timing)] {
        if is_set {
            warn(key, "a lone game has no tables");
        }
    }
    if !config.variants[0].has_perfect_info() {
        warn("adjudication", "Kriegspiel games are not adjudicated");
    }
    warnings
}

/// A warning for each override that changes nothing. With `finds_opening`, the keys that shape the
/// config's run serve to find the game's place in it.
fn unused_overrides(
    overrides: &[Override],
    config: &Config,
    players: &[EngineConfig; 2],
    finds_opening: bool,
) -> Vec<String> {
    let mut warnings = Vec::new();
    for (index, change) in overrides.iter().enumerate() {
        let key = change.key();
        let top = key.split('.').next().unwrap_or_default();
        let shapes_run = ["seed", "variants", "pairs", "schedule", "anchor"].contains(&top)
            || load::tables().any(|table| table.name == top);
        if key == "annotate" || !change.is_argument() || (finds_opening && shapes_run) {
            continue;
        }
        // A grid answers to the name with which those of its members begin.
        let plays = |name| players.iter().any(|player| player.name.starts_with(name));
        let sits_out = |name| match config.engine_index(name) {
            Some(_) => players.iter().all(|player| player.name != name),
            None => !plays(name),
        };
        let reason = if overrides[index + 1..].iter().any(|later| later.key() == key) {
            Some("another argument sets the same key")
        } else if change.engine().is_some_and(sits_out) && !key.ends_with(".name") {
            Some("that engine does not play in this game")
        } else if key == "variants" && !change.picks_variant() {
            Some("a lone game has only the first of these variants")
        } else {
            change.why_no_effect(config)
        };
        warnings.extend(reason.map(|reason| change.warning(reason)));
    }
    warnings
}

/// The one of `known` that `text` names, or else the engine of which it is the spec.
pub(super) fn named_or_spec(
    argument: &str,
    text: &str,
    known: &[EngineConfig],
) -> Result<EngineConfig, ConfigError> {
    // A name may come with the apostrophe that a CSV export puts before it.
    let is_named = |name: &str| name == text || Some(name) == text.strip_prefix('\'');
    if let Some(engine) = known.iter().find(|engine| is_named(&engine.name)) {
        return Ok(EngineConfig { variants: None, ..engine.clone() });
    }
    let read = spec::read(argument, text);
    if read.is_ok() || known.is_empty() || text.contains('=') {
        return read;
    }
    let names: Vec<&str> = known.iter().map(|engine| engine.name.as_str()).collect();
    let reason = format!("no engine, level or kind is called {text:?}; {}", suggest(text, &names));
    Err(Origin::Named(argument.to_owned()).error(reason))
}

/// The game of such a config. Its seed is the config's own.
pub fn scheduled(config: &Config) -> ScheduledGame<'_> {
    ScheduledGame {
        conditions: Cow::Borrowed(&config.conditions[0]),
        seed: config.seed,
        engines: [&config.engines[0], &config.engines[1]],
        measures: config.measures,
    }
}

/// Plays that game, and writes all that is exchanged with external engines to `log`.
pub fn play(
    config: &Config,
    stop: &AtomicBool,
    log: Option<impl Write + Send + 'static>,
) -> Result<Game, Error> {
    for engine in &config.engines {
        PlayerFactory::new(stop, None).probe(engine, &config.variants)?;
    }
    let scheduled = scheduled(config);
    let record = scheduled.play(&PlayerFactory::new(stop, log.map(Log::new)))?;
    Ok(Game { pair: 0, names: scheduled.engines.map(|engine| engine.name.clone()), record })
}

/// Stores the `game` as a run of its own.
pub fn store(folder: &Path, config: &Config, harness: &Harness, game: &Game) -> Result<(), Error> {
    if Manifest::read(folder, &[])?.is_some() {
        let stored = Run::open(folder)?.game(&game.id());
        if stored.is_ok_and(|stored| stored.record.first_difference(&game.record).is_none()) {
            return Ok(());
        }
        return Err(Error::refused(folder, "it already holds a run; choose another folder"));
    }
    let manifest = Manifest { is_one_game: true, ..Manifest::new(config.clone(), harness, None)? };
    let manifest = store::reconcile(folder, None, manifest)?;
    let mut writer = RunWriter::open(folder, manifest)?;
    writer.append(&Entry::new(0, Slot::new(0, 0, 1), game.clone()))?;
    writer.sync()
}
