//! A run that this process may add games to.

use std::fs;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use crate::journal::{Journal, Writer, line};
use crate::manifest::Manifest;
use crate::{Config, Error, Game, Harness, Progress, Run, extension, folder, scheduler};

/// A run's folder, locked for writing.
#[derive(Debug)]
pub struct Tournament {
    run: Run,
    writer: Writer,
    progress: Progress,
}

impl Tournament {
    /// Starts a run in `folder`, or takes up the one that is there to resume or extend it.
    ///
    /// # Errors
    /// If the folder cannot be written, another process has it, or `config` contradicts what it
    /// holds. A stored run is then left as it was.
    pub fn open(folder: &Path, config: Config, harness: &Harness) -> Result<Self, Error> {
        Self::open_as(folder, Manifest { harness: harness.clone(), config, is_one_game: false })
    }

    fn open_as(folder: &Path, manifest: Manifest) -> Result<Self, Error> {
        fs::create_dir_all(folder).map_err(Error::io("create the folder", folder))?;
        // Once before the lock, whose file would litter a folder that is not ours, and once under it.
        let manifest = reconcile(folder, manifest)?;
        let path = folder.join(folder::JOURNAL);
        let mut writer = Writer::lock(&path)?;
        let manifest = reconcile(folder, manifest)?;
        let run = Run { folder: folder.to_owned(), manifest, journal: Journal::scan(&path)? };
        let progress = stored_progress(&run)?;
        run.manifest.write(folder)?;
        writer.resume(&run.journal)?;
        Ok(Self { run, writer, progress })
    }

    /// What [`Self::open`] would find, with nothing written: the config with the seed that would
    /// be used, and how far the run has come.
    ///
    /// # Errors
    /// If `config` contradicts what the folder holds.
    pub fn preview(
        folder: &Path,
        config: Config,
        harness: &Harness,
    ) -> Result<(Config, Progress), Error> {
        let manifest =
            reconcile(folder, Manifest { harness: harness.clone(), config, is_one_game: false })?;
        let path = folder.join(folder::JOURNAL);
        if !path.exists() {
            let progress = Progress::new(&manifest.config);
            return Ok((manifest.config, progress));
        }
        let run = Run { folder: folder.to_owned(), manifest, journal: Journal::scan(&path)? };
        let progress = stored_progress(&run)?;
        Ok((run.manifest.config, progress))
    }

    /// Stores what [`Config::play_one_game`] gave as a run of its own.
    ///
    /// # Errors
    /// If the folder cannot be written, or holds another game or a tournament.
    pub fn store_one_game(
        folder: &Path,
        config: &Config,
        harness: &Harness,
        game: &Game,
    ) -> Result<(), Error> {
        if Manifest::read(folder, &[])?.is_some() {
            let is_stored = Run::open(folder)?.game(&game.id()).is_ok_and(|stored| stored == *game);
            return if is_stored {
                Ok(())
            } else {
                Err(Error::refused(folder, "it already holds a run; choose another folder"))
            };
        }
        let manifest =
            Manifest { harness: harness.clone(), config: config.clone(), is_one_game: true };
        let mut writer = Self::open_as(folder, manifest)?.writer;
        writer.append(&line::write(game.pair, [&game.names[0], &game.names[1]], &game.record))?;
        writer.sync()
    }

    /// The run, with the games that were stored when it was opened or last played.
    pub fn run(&self) -> &Run {
        &self.run
    }

    /// How far the run has come.
    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// Plays the missing games on `threads` threads, until none is left or `stop` is set.
    /// `watch` is called several times a second.
    ///
    /// # Errors
    /// If the journal cannot be written. The games before that are kept.
    pub fn play(
        &mut self,
        threads: usize,
        stop: &AtomicBool,
        watch: impl FnMut(&Progress),
    ) -> Result<(), Error> {
        scheduler::play(&self.run, &mut self.writer, &mut self.progress, threads, stop, watch)?;
        self.writer.sync()?;
        self.run.journal = Journal::scan(&self.run.folder.join(folder::JOURNAL))?;
        Ok(())
    }
}

/// The manifest that `folder` gets if `wanted` may go on with what it holds.
fn reconcile(folder: &Path, mut wanted: Manifest) -> Result<Manifest, Error> {
    let Some(stored) = Manifest::read(folder, &[])? else {
        let is_filled =
            |name: &&&str| fs::metadata(folder.join(name)).is_ok_and(|file| file.len() > 0);
        return match [folder::JOURNAL, "standings.csv", "pairings.csv", "report.json"]
            .iter()
            .find(is_filled)
        {
            Some(name) => Err(Error::refused(
                folder,
                format!("it holds {name} but no manifest.json; choose another folder"),
            )),
            None => Ok(wanted),
        };
    };
    if wanted.config.is_seed_drawn {
        wanted.config.seed = stored.config.seed;
    }
    let contradictions = extension::contradictions(&stored, &wanted.config, &wanted.harness);
    if contradictions.is_empty() {
        return Ok(Manifest { harness: stored.harness, ..wanted });
    }
    let list = contradictions.join("\n  ");
    Err(Error::refused(
        folder,
        format!("the config contradicts the run that is stored here:\n  {list}\n{ADVICE}"),
    ))
}

const ADVICE: &str = "Nothing was changed. Undo the difference, or start a new run with --out.";

fn stored_progress(run: &Run) -> Result<Progress, Error> {
    let mut progress = Progress::new(run.config());
    for round in run.rounds() {
        let round = round.map_err(|error| match error {
            Error::Refused { reason, .. } => {
                Error::refused(&run.folder, format!("{reason}\n{ADVICE}"))
            }
            other => other,
        })?;
        round.entries.iter().for_each(|entry| progress.count(entry.slot, entry.outcome));
    }
    Ok(progress)
}
