//! Whether a config may go on with a stored run: it may add games, but change none.

use std::fs;
use std::path::Path;

use super::journal::{Journal, Visitor};
use super::{Harness, Manifest, Provenance, Run, folder};
use crate::config::{self, Config, engine};
use crate::error::Error;
use crate::game::{Book, Entrant, Tablebases};

const ADVICE: &str = "Nothing was changed. Undo the difference, or start a new run with --out.";

/// The manifest and the book with which `config` would play in `folder`. Nothing is written.
pub(crate) fn prepare(
    folder: &Path,
    mut config: Config,
    harness: &Harness,
) -> Result<(Manifest, Option<Book>), Error> {
    if let Some(stored) = Manifest::read(folder, &[])? {
        config.adopt(&stored.config, stored.harness.engine_revision)?;
    }
    for rule in config.conditions.iter().filter_map(|each| each.adjudication.tablebases.as_ref()) {
        Tablebases::open(rule)?;
    }
    let book = Book::load(&config.conditions, config.seed)?;
    let manifest = reconcile(folder, Manifest::new(config, harness, book.as_ref())?)?;
    Ok((manifest, book))
}

/// The manifest that `folder` gets if `wanted` may go on with what it holds.
pub(crate) fn reconcile(folder: &Path, mut wanted: Manifest) -> Result<Manifest, Error> {
    let Some(stored) = Manifest::read(folder, &[])? else {
        check_is_vacant(folder)?;
        return Ok(wanted);
    };
    let contradictions = contradictions(&stored, &wanted);
    if !contradictions.is_empty() {
        let list = contradictions.join("\n  ");
        let reason =
            format!("the config contradicts the run that is stored here:\n  {list}\n{ADVICE}");
        return Err(Error::refused(folder, reason));
    }
    // An engine keeps the digests that it first had: files that it has written since are no inputs.
    for (name, program) in stored.programs {
        if let Some(own) = wanted.programs.get_mut(&name) {
            *own = program;
        }
    }
    wanted.harness = stored.harness;
    Ok(wanted)
}

/// The run in `folder` under a reconciled `manifest`, whose schedule must have every stored game.
pub(crate) fn open_as(folder: &Path, manifest: Manifest, visit: Visitor<'_>) -> Result<Run, Error> {
    let journal = Journal::scan(&folder.join(folder::JOURNAL), &manifest, u64::MAX, visit)?;
    if let Some(reason) = &journal.mismatch {
        return Err(Error::refused(folder, format!("{reason}\n{ADVICE}")));
    }
    Ok(Run { folder: folder.to_owned(), manifest, journal })
}

/// Checks that a new run in `folder` would overwrite nothing.
pub(super) fn check_is_vacant(folder: &Path) -> Result<(), Error> {
    for name in [folder::JOURNAL].iter().chain(folder::DERIVED) {
        let path = folder.join(name);
        // A gate or a guard that broke before its first game leaves only its summary.
        let is_own_note = || {
            let text = fs::read_to_string(&path).unwrap_or_default();
            matches!(text.lines().next(), Some("## Gate: broken" | "## Guard: broken"))
        };
        if fs::metadata(&path).is_ok_and(|file| file.len() > 0)
            && !(*name == folder::SUMMARY && is_own_note())
        {
            let reason = format!("it holds {name} but no manifest.json; choose another folder");
            return Err(Error::refused(folder, reason));
        }
    }
    Ok(())
}

/// Each way in which `wanted` would give other games than the stored ones.
pub(super) fn contradictions(stored: &Manifest, wanted: &Manifest) -> Vec<String> {
    if stored.is_one_game {
        return vec!["it holds a single game from `play`".to_owned()];
    }
    if stored.config.format.is_imported() {
        return vec!["it holds games from `import`".to_owned()];
    }
    let mut found = Vec::new();
    let old = &stored.config.experiment;
    let new = &wanted.config.experiment;
    if old.name != new.name && !(old.is_tournament() && new.policy.continues_tournaments) {
        found.push(format!("the stored run is a {}, and not a {}", old.name, new.name));
    }
    if wanted.config.engines.iter().any(Entrant::is_built_in) {
        let harness = &stored.harness;
        let is_unknown = |build: &&Harness| !engine::is_known_revision(build.engine_revision);
        if let Some(later) = [harness, &wanted.harness].into_iter().find(is_unknown) {
            found.push(format!("it was played by {later}, and this build lacks that revision"));
        } else if new.policy.needs_same_build && harness.commit != wanted.harness.commit {
            let name = &new.name;
            found.push(format!(
                "a {name} reuses no games of another build, and these are from {harness}"
            ));
        }
    }
    found.extend(config::differences(&stored.config, &wanted.config));
    if stored.book_digest != wanted.book_digest {
        found.push("`openings.book` gives other openings than it did".to_owned());
    }
    for (name, then) in &stored.programs {
        let absent = Provenance::default();
        if wanted.config.engine_index(name).is_some()
            && let Some(change) = then.change(wanted.programs.get(name).unwrap_or(&absent))
        {
            found.push(format!("the engine {name:?} is not the same: {change}"));
        }
    }
    found
}
