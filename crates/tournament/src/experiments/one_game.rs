//! A lone game from its seed.

use std::borrow::Cow;
use std::io::Write;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use kriegbench_external::Log;

use super::load;
use super::tournament::PlainTournament;
use crate::config::{self, Config, Node, Override, Slot, spec};
use crate::error::{ConfigError, Error, Origin, suggest};
use crate::game::{Book, Entrant, Fixture, Game, Measures, PlayerFactory, seed};
use crate::store::{self, Entry, Harness, Manifest, Run, RunWriter};

const MAX_PAIRS_SEARCHED: u64 = 10_000_000;

/// As [`Config::of_one_game`], for the specs of a replay line. Those that release 0.1.0 wrote state
/// no engine revision, and mean the first.
///
/// # Errors
/// As that does.
pub fn config_of_replay(
    path: Option<&Path>,
    specs: [&str; 2],
    overrides: &[Override],
) -> Result<Config, Error> {
    let [white, black] = specs.map(spec::of_replay_line);
    config(path, [&white, &black], overrides)
}

pub(crate) fn config(
    path: Option<&Path>,
    [white, black]: [&str; 2],
    overrides: &[Override],
) -> Result<Config, Error> {
    let root = match path {
        Some(path) => config::read_file(path)?,
        None => Node::empty_table("", &Origin::Named("play".to_owned())),
    };
    let mut root = load::assemble(root, path.unwrap_or(Path::new("")), overrides)?;
    // Of a tournament's file, only the engines, the conditions and the first variant hold here.
    for key in ["name", "pairs", "schedule", "anchor"] {
        root.remove(key);
    }
    if let Some(variants) = root.get("variants") {
        config::read_variants(variants)?;
        root.set(variants.items()[0].clone())?;
    }
    let mut config = Config::read(&root, Path::new("game"))?;
    config.experiment.tables.clear();
    config.pairs = 1;
    config.measures = Measures { annotate: config.measures.annotate, ..Measures::default() };
    config.max_fault_share = Some(1.0);

    let mut white = find_engine("--white", white, &config.engines)?;
    let mut black = find_engine("--black", black, &config.engines)?;
    if white.name == black.name {
        white.name.push_str("-white");
        black.name.push_str("-black");
    }
    config.engines = vec![white, black];
    if config.book().is_some() {
        let tournament = path.and_then(|path| load(&PlainTournament, path, &[]).ok());
        take_opening_from_book(&mut config, tournament.as_ref())?;
    }
    Ok(config)
}

/// The one of `known` that `text` names, or else the engine of which it is the spec.
fn find_engine(argument: &str, text: &str, known: &[Entrant]) -> Result<Entrant, ConfigError> {
    // A name may come with the apostrophe that a CSV export puts before it.
    let is_named = |name: &str| name == text || Some(name) == text.strip_prefix('\'');
    if let Some(entrant) = known.iter().find(|entrant| is_named(&entrant.name)) {
        return Ok(Entrant { variants: None, ..entrant.clone() });
    }
    let read = spec::read(argument, text);
    if read.is_ok() || known.is_empty() || text.contains('=') {
        return read;
    }
    let names: Vec<&str> = known.iter().map(|entrant| entrant.name.as_str()).collect();
    let reason = format!("no engine, level or kind is called {text:?}; {}", suggest(text, &names));
    Err(Origin::Named(argument.to_owned()).error(reason))
}

/// Puts the book's opening in the book's place. A seed from `tournament` gets its own pair's.
fn take_opening_from_book(config: &mut Config, tournament: Option<&Config>) -> Result<(), Error> {
    let mut book_seed = config.seed;
    let mut pair = 0;
    if let Some(tournament) = tournament {
        let has_seed =
            |&pair: &u64| seed::of_pair(tournament.seed, config.variants[0], pair) == config.seed;
        if let Some(found) = (0..tournament.pairs.min(MAX_PAIRS_SEARCHED)).find(has_seed) {
            book_seed = tournament.seed;
            pair = found;
        }
    }
    let book = Book::load(&config.conditions, book_seed)?;
    let opened = Book::conditions_for_game(book.as_ref(), &config.conditions[0], pair, 2 * pair);
    config.conditions[0] = opened.into_owned();
    Ok(())
}

pub(crate) fn fixture(config: &Config) -> Fixture<'_> {
    Fixture {
        conditions: Cow::Borrowed(&config.conditions[0]),
        seed: config.seed,
        engines: [&config.engines[0], &config.engines[1]],
        measures: config.measures,
    }
}

pub(crate) fn play(
    config: &Config,
    stop: &AtomicBool,
    log: Option<impl Write + Send + 'static>,
) -> Result<Game, Error> {
    for entrant in &config.engines {
        PlayerFactory::new(stop, None).probe(entrant, &config.variants)?;
    }
    let fixture = fixture(config);
    let record = fixture.play(&PlayerFactory::new(stop, log.map(Log::new)))?;
    Ok(Game { pair: 0, names: fixture.engines.map(|entrant| entrant.name.clone()), record })
}

pub(crate) fn store(
    folder: &Path,
    config: &Config,
    harness: &Harness,
    game: &Game,
) -> Result<(), Error> {
    if Manifest::read(folder, &[])?.is_some() {
        let stored = Run::open(folder)?.game(&game.id());
        if stored.is_ok_and(|stored| stored.record.first_difference(&game.record).is_none()) {
            return Ok(());
        }
        return Err(Error::refused(folder, "it already holds a run; choose another folder"));
    }
    let manifest = Manifest { is_one_game: true, ..Manifest::new(config.clone(), harness, None)? };
    let manifest = store::reconcile(folder, manifest)?;
    let mut writer = RunWriter::open(folder, manifest, &mut |_, _, _| {})?;
    writer.append(&Entry::new(0, Slot::new(0, 0, 1), game.clone()))?;
    writer.sync()
}
