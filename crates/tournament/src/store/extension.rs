//! Whether a config may go on with a stored run: it may add games, but change none.

use std::fs;
use std::path::Path;

use kriegbench_game::{Book, EngineConfig, Error, Tablebases};

use super::journal::{Journal, line};
use super::{Harness, Manifest, Outputs, Run, folder};
use crate::config::{self, Config, engine};

const ADVICE: &str = "Nothing was changed. Undo the difference, or start a new run with --out.";

/// What a config would play with in some folder.
pub struct Prepared {
    /// With the engines' files as they are now.
    pub manifest: Manifest,
    pub book: Option<Book>,
    /// The manifest that the folder has, unless its engines have yet to play.
    pub played: Option<Manifest>,
}

/// Checks that `config` may play in `folder`. Nothing is written.
pub fn prepare(folder: &Path, mut config: Config, harness: &Harness) -> Result<Prepared, Error> {
    let mut stored = Manifest::read(folder, &[])?;
    if let Some(stored) = &mut stored {
        stored.trust_own();
        config.adopt(&stored.config, stored.harness.engine_revision)?;
    }
    for rule in config.conditions.iter().filter_map(|each| each.adjudication.tablebases.as_ref()) {
        Tablebases::open(rule)?;
    }
    let book = Book::load(&config.conditions, config.seed)?;
    let has_results = has_results(folder);
    let played = stored.as_ref().filter(|_| has_results);
    let manifest = Manifest::going_on_from(played, config, harness, book.as_ref())?;
    check_agrees(folder, stored.as_ref(), &manifest)?;
    Ok(Prepared { manifest, book, played: stored.filter(|_| has_results) })
}

/// The manifest that `folder` gets if `wanted` may go on with the one that is `stored` there.
pub fn reconcile(
    folder: &Path,
    stored: Option<&Manifest>,
    mut wanted: Manifest,
) -> Result<Manifest, Error> {
    check_agrees(folder, stored, &wanted)?;
    let Some(stored) = stored else { return Ok(wanted) };
    if has_results(folder) {
        if let Some(change) = changed_engine(stored, &wanted) {
            return Err(refuse_change(folder, &change));
        }
        // An engine keeps the digests that it first had: files that it has written since are no inputs.
        for (name, first) in &stored.programs {
            if let Some(own) = wanted.programs.get_mut(name) {
                own.digests.clone_from(&first.digests);
                own.commit.clone_from(&first.commit);
            }
        }
    }
    wanted.harness = stored.harness.clone();
    Ok(wanted)
}

pub fn refuse_change(folder: &Path, change: &str) -> Error {
    Error::refused(folder, format!("{change}.\n{ADVICE}"))
}

/// Whether the run in `folder` holds anything that its engines have played.
fn has_results(folder: &Path) -> bool {
    let journal = fs::metadata(folder.join(folder::JOURNAL));
    journal.is_ok_and(|file| file.len() > line::HEADER.len() as u64)
        || folder.join(folder::FINDINGS).exists()
}

fn check_agrees(folder: &Path, stored: Option<&Manifest>, wanted: &Manifest) -> Result<(), Error> {
    let Some(stored) = stored else { return check_is_vacant(folder) };
    let contradictions = contradictions(stored, wanted);
    if contradictions.is_empty() {
        return Ok(());
    }
    let list = contradictions.join("\n  ");
    let reason = format!("the config contradicts the run that is stored here:\n  {list}\n{ADVICE}");
    Err(Error::refused(folder, reason))
}

/// The first engine of `wanted` whose files are not those that played in `stored`, in words.
pub fn changed_engine(stored: &Manifest, wanted: &Manifest) -> Option<String> {
    // A new engine may have options that make the same program load another file.
    let has_new_engine = wanted.programs.keys().any(|name| !stored.programs.contains_key(name));
    wanted.config.engines.iter().find_map(|engine| {
        let name = &engine.name;
        let (then, now) = stored.programs.get(name).zip(wanted.programs.get(name))?;
        let external = engine.external()?;
        let is_watched = external.program.watch.is_some() && !has_new_engine;
        let files = then.files.as_ref().zip(now.files.as_ref()).filter(|_| is_watched);
        let at_start = files.and_then(|(then, now)| then.change_at_start(now));
        let change = then.change(now, external).or(at_start)?;
        Some(format!("the engine {name:?} is not the one that played: {change}"))
    })
}

/// The run in `folder` under a reconciled `manifest`, whose schedule must have every stored game.
pub(crate) fn open_as(folder: &Path, manifest: Manifest) -> Result<Run, Error> {
    let journal = Journal::scan(&folder.join(folder::JOURNAL), &manifest, u64::MAX)?;
    if let Some(reason) = &journal.mismatch {
        return Err(Error::refused(folder, format!("{reason}\n{ADVICE}")));
    }
    Ok(Run { folder: folder.to_owned(), manifest, journal })
}

/// Checks that a new run in `folder` would overwrite nothing.
pub(super) fn check_is_vacant(folder: &Path) -> Result<(), Error> {
    if fs::metadata(folder.join(folder::JOURNAL)).is_ok_and(|file| file.len() > 0) {
        let reason = "it holds journal.tsv but no manifest.json; choose another folder";
        return Err(Error::refused(folder, reason));
    }
    let outputs = Outputs::of(folder);
    folder::REPORTS.into_iter().chain([folder::SUMMARY]).try_for_each(|name| outputs.check(name))
}

/// Each way in which `wanted` would give other games than the stored ones.
pub(super) fn contradictions(stored: &Manifest, wanted: &Manifest) -> Vec<String> {
    if stored.is_one_game {
        return vec!["it holds a single game from `play`".to_owned()];
    }
    if stored.config.design.is_imported() {
        return vec!["it holds games from `import`".to_owned()];
    }
    let mut found = Vec::new();
    let old = &stored.config.experiment;
    let new = &wanted.config.experiment;
    if old.name != new.name && !(old.is_tournament() && new.policy.continues_tournaments) {
        found.push(format!("the stored run is a {}, and not a {}", old.name, new.name));
    }
    if wanted.config.engines.iter().any(EngineConfig::is_built_in) {
        let harness = &stored.harness;
        let is_unknown = |build: &&Harness| !engine::is_known_revision(build.engine_revision);
        if let Some(later) = [harness, &wanted.harness].into_iter().find(is_unknown) {
            found.push(format!("it was played by {later}, and this build lacks that revision"));
        } else if new.policy.needs_same_build && harness.commit != wanted.harness.commit {
            let name = &new.name;
            found.push(format!(
                "`{name}` reuses no games of another build, and these are from {harness}"
            ));
        }
    }
    found.extend(config::differences(&stored.config, &wanted.config));
    if stored.book_digest != wanted.book_digest {
        found.push("`openings.book` gives other openings than it did".to_owned());
    }
    found
}
