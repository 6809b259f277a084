//! A run that this process may add games to.

use std::fs;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use crate::game::Book;
use crate::game::PlayerFactory;
use crate::journal::{Journal, Writer, line};
use crate::manifest::Manifest;
use crate::provenance::Provenance;
use crate::{
    Caveat, Config, Error, Follower, Game, Harness, Missing, Progress, Run, extension, folder,
    scheduler,
};

/// A run's folder, locked for writing.
#[derive(Debug)]
pub struct Tournament {
    pub(crate) run: Run,
    pub(crate) writer: Writer,
    pub(crate) progress: Progress,
    pub(crate) book: Option<Book>,
}

/// What opening a tournament would find.
#[derive(Debug)]
#[non_exhaustive]
pub struct Preview {
    /// The config, with the seed that would be used.
    pub config: Config,
    /// How far the run has come.
    pub progress: Progress,
    /// What to beware of.
    pub caveats: Vec<Caveat>,
    /// The pairs that lack a game.
    pub missing: Missing,
}

impl Tournament {
    /// Starts a run in `folder`, or takes up the one that is there to resume or extend it.
    ///
    /// # Errors
    /// If an external engine will not start, the book is bad, the folder cannot be written, another
    /// process has it, or `config` contradicts what it holds. A stored run is then left as it was.
    pub fn open(
        folder: &Path,
        config: Config,
        harness: &Harness,
        stop: &AtomicBool,
    ) -> Result<Self, Error> {
        let (manifest, book) = prepare(folder, config, harness, stop)?;
        Self::lock(folder, manifest, book)
    }

    pub(crate) fn lock(
        folder: &Path,
        manifest: Manifest,
        book: Option<Book>,
    ) -> Result<Self, Error> {
        fs::create_dir_all(folder).map_err(Error::io("create the folder", folder))?;
        let path = folder.join(folder::JOURNAL);
        let mut writer = Writer::lock(&path)?;
        // Again, since another process may have begun a run here before the lock was ours.
        let manifest = reconcile(folder, manifest)?;
        let run = Run { folder: folder.to_owned(), manifest, journal: Journal::scan(&path)? };
        let progress = stored_progress(&run)?;
        run.manifest.write(folder)?;
        writer.resume(&run.journal)?;
        Ok(Self { run, writer, progress, book })
    }

    /// Makes every check of [`Self::open`] that needs nothing written.
    ///
    /// # Errors
    /// As that does.
    pub fn preview(
        folder: &Path,
        config: Config,
        harness: &Harness,
        stop: &AtomicBool,
    ) -> Result<Preview, Error> {
        let (manifest, book) = prepare(folder, config, harness, stop)?;
        let (config, path) = (manifest.config.clone(), folder.join(folder::JOURNAL));
        let (progress, missing) = if path.exists() {
            let run = Run { folder: folder.to_owned(), manifest, journal: Journal::scan(&path)? };
            (stored_progress(&run)?, run.missing()?)
        } else {
            (Progress::new(&config), Missing::all_of(&config))
        };
        Ok(Preview { caveats: caveats(&config, book.as_ref()), config, progress, missing })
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
            let is_it = |stored: Game| stored.record.first_difference(&game.record).is_none();
            let is_stored = Run::open(folder)?.game(&game.id()).is_ok_and(is_it);
            return if is_stored {
                Ok(())
            } else {
                Err(Error::refused(folder, "it already holds a run; choose another folder"))
            };
        }
        let manifest =
            Manifest { is_one_game: true, ..Manifest::new(config.clone(), harness, None)? };
        let Self { run, mut writer, .. } = Self::lock(folder, reconcile(folder, manifest)?, None)?;
        run.store_fault(game)?;
        writer.append(line::write(game))?;
        writer.sync()
    }

    /// Goes on with `config`, which schedules all that the present one does and more.
    pub(crate) fn extend(&mut self, config: Config, stop: &AtomicBool) -> Result<(), Error> {
        let manifest = &mut self.run.manifest;
        for entrant in &config.engines[manifest.config.engines.len()..] {
            let Some(external) = entrant.external() else { continue };
            let mut program = Provenance::of(external)?;
            program.id_name = PlayerFactory::new(stop, None).probe(entrant, &config.variants)?;
            manifest.programs.insert(entrant.name.clone(), program);
        }
        manifest.config = config;
        manifest.write(&self.run.folder)?;
        self.progress = stored_progress(&self.run)?;
        Ok(())
    }

    /// The run, with the games that were stored when it was opened or last played.
    pub fn run(&self) -> &Run {
        &self.run
    }

    /// How far the run has come.
    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// What to beware of before any game is played.
    pub fn caveats(&self) -> Vec<Caveat> {
        caveats(self.run.config(), self.book.as_ref())
    }

    /// Plays the missing games on `threads` threads, until none is left or `stop` is set.
    /// `watch` is called several times a second.
    ///
    /// # Errors
    /// If the journal cannot be written, an engine will not start again, or too many games are
    /// forfeited. The games before that are kept, and `stop` is set.
    pub fn play(
        &mut self,
        threads: usize,
        stop: &AtomicBool,
        follower: Option<&mut dyn Follower>,
        watch: impl FnMut(&Progress),
    ) -> Result<(), Error> {
        let played = scheduler::play(self, threads, stop, follower, watch);
        let synced = self.writer.sync();
        self.run.journal = Journal::scan(&self.run.folder.join(folder::JOURNAL))?;
        played.and(synced)
    }
}

/// Reads the book, checks the config against the folder, and then starts each external engine once.
fn prepare(
    folder: &Path,
    mut config: Config,
    harness: &Harness,
    stop: &AtomicBool,
) -> Result<(Manifest, Option<Book>), Error> {
    if let Some(stored) = Manifest::read(folder, &[])? {
        config.take_up(&stored.config);
    }
    let book = Book::load(&config.conditions, config.seed)?;
    let mut manifest = reconcile(folder, Manifest::new(config, harness, book.as_ref())?)?;
    let pool = PlayerFactory::new(stop, None);
    for entrant in &manifest.config.engines {
        if let Some(program) = manifest.programs.get_mut(&entrant.name) {
            program.id_name = pool.probe(entrant, &manifest.config.variants)?;
        }
    }
    Ok((manifest, book))
}

fn caveats(config: &Config, book: Option<&Book>) -> Vec<Caveat> {
    let is_over = |conditions: &&crate::Conditions| {
        conditions.variant.game_loop().plays_on(conditions, 0) == Ok(false)
    };
    let over = config
        .conditions
        .iter()
        .filter(is_over)
        .map(|conditions| Caveat::OverAtOnce(conditions.variant));
    let short = book
        .map(|book| (book.openings_needed(config.pairs, config.games()), book.len()))
        .filter(|(needed, available)| needed > available);
    config
        .twins()
        .into_iter()
        .chain(over)
        .chain(short.map(|(needed, available)| Caveat::ShortBook { needed, available }))
        .collect()
}

/// The manifest that `folder` gets if `wanted` may go on with what it holds.
pub(crate) fn reconcile(folder: &Path, mut wanted: Manifest) -> Result<Manifest, Error> {
    let Some(stored) = Manifest::read(folder, &[])? else {
        let is_filled =
            |name: &&&str| fs::metadata(folder.join(name)).is_ok_and(|file| file.len() > 0);
        return match [
            folder::JOURNAL,
            "standings.csv",
            "pairings.csv",
            "report.json",
            "report.html",
            "summary.md",
            "levels.toml",
        ]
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

    let contradictions = extension::contradictions(&stored, &wanted);
    if contradictions.is_empty() {
        // An engine keeps the digests that it first had: files that it has written since are no inputs.
        let known: Vec<_> = stored
            .programs
            .into_iter()
            .filter(|(name, _)| wanted.programs.contains_key(name))
            .collect();
        wanted.programs.extend(known);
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
        if run.config().part.holds(round.pair) {
            round.entries.iter().for_each(|entry| progress.count(entry.slot, entry.outcome));
        }
    }
    Ok(progress)
}
