//! A run that this process may add games to.

use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use kriegbench_game::{Book, EngineConfig, Error, Game};

use super::reuse::{self, Evidence, Reuse};
use super::sink::{ToObserver, ToPairs};
use super::{PlayOptions, Progress, Sink, scheduler};
use crate::analysis::{PairStream, StopRule, Warning, warnings_before_play};
use crate::config::{Config, Design, Schedule, Stage};
use crate::store::{
    self, Harness, Manifest, Missing, Prepared, ResultIndex, Run, RunWriter, folder,
};

/// A run's folder, locked for writing.
#[derive(Debug)]
pub struct Tournament {
    writer: RunWriter,
    progress: Progress,
    book: Option<Book>,
    reuse: Reuse,
}

#[derive(Debug)]
pub struct Preview {
    /// The config, with the seed that would be used.
    pub config: Config,
    pub progress: Progress,
    pub warnings: Vec<Warning>,
    /// The pairs that lack a game.
    pub missing: Missing,
    /// The run that it would go on with.
    pub run: Option<Run>,
}

/// So many more pairs between two engines, either of which may be new to the run.
pub struct NewStage {
    pub engines: [EngineConfig; 2],
    pub pairs: u64,
    pub confirms: bool,
}

impl Tournament {
    /// Starts a run in `folder`, or takes up the one that is there to resume or extend it.
    ///
    /// # Errors
    /// If an external engine will not start or is not the one that played, the book is bad, the folder
    /// cannot be written, another process has it, or `config` contradicts what it holds. A stored run
    /// is then left as it was.
    pub fn open(
        folder: &Path,
        config: Config,
        harness: &Harness,
        stop: &AtomicBool,
    ) -> Result<Self, Error> {
        Self::open_with(folder, config, harness, &PlayOptions::new(1, stop))
    }

    /// The same, with `options` for probing the engines and for checking the stored games.
    pub fn open_with(
        folder: &Path,
        config: Config,
        harness: &Harness,
        options: &PlayOptions<'_>,
    ) -> Result<Self, Error> {
        let Prepared { manifest, book, played } =
            prepare(folder, config.clone(), harness, options)?;
        let starts_again = config.experiment.policy.needs_same_build;
        let checked = match reuse::check(folder, played.as_ref(), &manifest, options)? {
            Evidence::Changed(reason) | Evidence::Lacking(reason) if starts_again => {
                let reuse = Reuse::SetAside { folder: RunWriter::set_aside(folder)?, reason };
                return Ok(Self { reuse, ..Self::open_with(folder, config, harness, options)? });
            }
            Evidence::Changed(reason) => return Err(store::refuse_change(folder, &reason)),
            Evidence::Lacking(_) => 0,
            Evidence::Same(games) => games,
        };
        let writer = RunWriter::open(folder, manifest)?;
        Ok(Self { progress: Progress::of(&writer.run), writer, book, reuse: Reuse::Kept(checked) })
    }

    /// Makes every check of [`Self::open`] that needs nothing written and no game played.
    pub fn preview(
        folder: &Path,
        config: Config,
        harness: &Harness,
        stop: &AtomicBool,
    ) -> Result<Preview, Error> {
        let Prepared { manifest, played, .. } =
            prepare(folder, config, harness, &PlayOptions::new(1, stop))?;
        let config = manifest.config.clone();
        let warnings = warnings_before_play(&manifest);
        let change = played.and_then(|played| store::changed_engine(&played, &manifest));
        let (mut progress, mut missing, run) = match change {
            Some(change) if !config.experiment.policy.needs_same_build => {
                return Err(store::refuse_change(folder, &change));
            }
            None if folder.join(folder::JOURNAL).exists() => {
                let run = store::open_as(folder, manifest)?;
                (Progress::of(&run), run.missing()?, Some(run))
            }
            _ => (
                Progress::new(&config),
                Missing::of(&Schedule::of(&config), &ResultIndex::default()),
                None,
            ),
        };
        if matches!(config.design, Design::Stages(_)) {
            // Stages are planned one at a time, so all of the budget may yet be played.
            missing.extend(Schedule::of(&config).rounds()..config.pairs, 2);
            progress.total = progress.stored + missing.games;
        }
        Ok(Preview { config, progress, warnings, missing, run })
    }

    /// The run, with the games that were stored when it was opened or last played.
    pub fn run(&self) -> &Run {
        &self.writer.run
    }

    pub fn reuse(&self) -> &Reuse {
        &self.reuse
    }

    pub fn progress(&self) -> &Progress {
        &self.progress
    }

    /// Takes the forfeited games out of the run, so that they are played again. Their lines are kept
    /// in `faults/withdrawn.tsv`. Gives their number.
    ///
    /// # Errors
    /// If the folder cannot be written. The journal is then left as it was.
    pub fn withdraw_forfeits(&mut self) -> Result<u64, Error> {
        let forfeits = self.run().journal.forfeits.len() as u64;
        if forfeits > 0 {
            self.writer.withdraw_forfeits()?;
            self.progress = Progress::of(self.run());
        }
        Ok(forfeits)
    }

    /// Plays the missing games on `threads` threads, until none is left or `stop` is set.
    /// `observer` is shown each game once it is stored, and `watch` is called several times a second.
    ///
    /// # Errors
    /// If the journal cannot be written, an engine will not start again, or too many games are
    /// forfeited. The games before that are kept, and `stop` is set.
    pub fn play(
        &mut self,
        threads: usize,
        stop: &AtomicBool,
        observer: Option<&mut dyn FnMut(&Game)>,
        watch: impl FnMut(&Progress),
    ) -> Result<(), Error> {
        let options = PlayOptions {
            earlier_from: u64::MAX,
            is_live: observer.is_some(),
            ..PlayOptions::new(threads, stop)
        };
        let observer = observer.map(|observer| observer as &mut dyn FnMut(&Game));
        self.play_into(&options, &mut ToObserver { observer, watch })
    }

    /// As [`Self::play`], with the stored games and the new ones going into `pairs` until its rule
    /// has seen enough.
    pub fn play_pairs<R: StopRule>(
        &mut self,
        options: &PlayOptions<'_>,
        pairs: &mut PairStream<R>,
        watch: impl FnMut(&Progress, &R),
    ) -> Result<(), Error> {
        self.play_into(options, &mut ToPairs { pairs, watch })
    }

    pub fn play_into(
        &mut self,
        options: &PlayOptions<'_>,
        sink: &mut dyn Sink,
    ) -> Result<(), Error> {
        let Self { writer, progress, book, .. } = self;
        let played = scheduler::play(writer, progress, book.as_ref(), options, sink);
        let synced = self.writer.sync();
        if synced.is_err() || matches!(played, Err(Error::Io { .. })) {
            // The first error is the one to report.
            if self.writer.recover().is_ok() {
                self.progress = Progress::of(self.run());
            }
        }
        if played.is_err() || synced.is_err() {
            options.stop.store(true, Ordering::Relaxed);
        }
        played.and(synced)
    }

    /// Appends these stages to the schedule, all or none, and gives them.
    pub fn add_stages(
        &mut self,
        planned: Vec<NewStage>,
        stop: &AtomicBool,
    ) -> Result<Vec<Stage>, Error> {
        let mut manifest = self.run().manifest.clone();
        let mut until_pair = self.run().journal.schedule.rounds();
        let count = planned.len();
        let mut stages = Vec::new();
        for NewStage { engines, pairs, confirms } in planned {
            let mut pairing = [0; 2];
            for (index, engine) in pairing.iter_mut().zip(engines) {
                *index = match manifest.config.engine_index(&engine.name) {
                    Some(known) => known,
                    None => add_engine(&mut manifest, engine, stop)?,
                };
            }
            pairing.sort_unstable();
            until_pair += pairs;
            let continues = stages.len() + 1 < count;
            stages.push(Stage { pairing, until_pair, confirms, continues });
        }
        manifest.config.design =
            Design::Stages([manifest.config.design.stages(), &stages].concat());
        self.progress.extend_to(&manifest.config);
        self.writer.extend(manifest)?;
        Ok(stages)
    }
}

/// As [`store::prepare`], with what the engines load as they start. Each is started once, so that one
/// that cannot play is found before any game.
fn prepare(
    folder: &Path,
    config: Config,
    harness: &Harness,
    options: &PlayOptions<'_>,
) -> Result<Prepared, Error> {
    config.affinity.shares(&config.engines)?;
    let mut prepared = store::prepare(folder, config, harness)?;
    let manifest = &mut prepared.manifest;
    manifest.watch_engines();
    for index in 0..manifest.config.engines.len() {
        probe(manifest, index, options)?;
    }
    manifest.note_opened_files()?;
    manifest.note_logs()?;
    Ok(prepared)
}

/// Records what the engine with this index calls itself, if it is external.
fn probe(manifest: &mut Manifest, index: usize, options: &PlayOptions<'_>) -> Result<(), Error> {
    let engine = &manifest.config.engines[index];
    if let Some(program) = manifest.programs.get_mut(&engine.name) {
        program.id_name = match options.id_names {
            Some(names) => names.get(index).cloned().flatten(),
            None => options.players().probe(engine, &manifest.config.variants)?,
        };
    }
    Ok(())
}

/// Gives the new engine's index.
fn add_engine(
    manifest: &mut Manifest,
    engine: EngineConfig,
    stop: &AtomicBool,
) -> Result<usize, Error> {
    let index = manifest.config.engines.len();
    manifest.config.engines.push(engine);
    manifest.record_program(index, None)?;
    manifest.watch_engines();
    probe(manifest, index, &PlayOptions::new(1, stop))?;
    Ok(index)
}
