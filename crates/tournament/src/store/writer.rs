//! A run's folder, locked for adding games.

use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, BufWriter, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use kriegbench_game::Error;

use super::extension::{self, reconcile};
use super::folder::{self, SyncedFile};
use super::journal::{Journal, line};
use super::{Entry, Manifest, Outputs, Run, platform};
use crate::config::Schedule;
use crate::older;

/// Among the logs of faults, the lines of the forfeited games that were played again.
const WITHDRAWN: &str = "withdrawn.tsv";
/// The stem of the folders that hold the earlier runs of a folder.
const SUPERSEDED: &str = "superseded";

/// The only writer of a run. Its lock goes with the process, however that ends.
#[derive(Debug)]
pub struct RunWriter {
    /// It knows of each game as soon as that is appended, and can read it once it is flushed.
    pub run: Run,
    file: BufWriter<SyncedFile>,
}

impl RunWriter {
    /// Starts a run in `folder`, or takes up the one that is there if `manifest` may go on with it.
    pub fn open(folder: &Path, manifest: Manifest) -> Result<Self, Error> {
        fs::create_dir_all(folder).map_err(Error::io("create the folder", folder))?;
        let file = lock(&folder.join(folder::JOURNAL))?;
        // Only now, since another process may have begun a run here before the lock was ours.
        let stored = Manifest::read(folder, &[])?;
        let manifest = reconcile(folder, stored.as_ref(), manifest)?;
        let run = extension::open_as(folder, manifest)?;
        older::env::scrub(folder, stored)?;
        if !folder.join(folder::WRITTEN).exists() {
            Outputs::of(folder).save()?;
        }
        run.manifest.write(folder)?;
        let mut writer = Self { run, file };
        writer.begin_line().map_err(writer.write_error())?;
        Ok(writer)
    }

    /// Drops a last record that was cut short, so that the next starts a line of its own.
    fn begin_line(&mut self) -> io::Result<()> {
        let journal = &mut self.run.journal;
        self.file.get_ref().file.set_len(journal.whole_bytes)?;
        self.file.get_mut().file.seek(SeekFrom::End(0))?;
        let lacking = match (journal.whole_bytes, journal.is_unterminated) {
            (0, _) => line::HEADER,
            (_, true) => "\n",
            (_, false) => "",
        };
        journal.whole_bytes += lacking.len() as u64;
        journal.is_unterminated = false;
        self.file.write_all(lacking.as_bytes())
    }

    /// Adds a game, and the report of an engine that forfeited it.
    pub fn append(&mut self, entry: &Entry) -> Result<(), Error> {
        self.run.log_forfeit(&entry.game)?;
        self.file.write_all(&entry.line).map_err(self.write_error())?;
        let (record, length) = (&entry.game.record, entry.line.len() as u64);
        self.run.journal.note_game(entry.index, entry.slot, record.outcome, record.plies(), length);
        Ok(())
    }

    /// Hands the games so far to the system, after which killing the process cannot lose them.
    pub fn flush(&mut self) -> Result<(), Error> {
        self.file.flush().map_err(self.write_error())
    }

    /// Records the files that the engines have opened since the last call.
    pub(crate) fn note_opened_files(&mut self) -> Result<(), Error> {
        let Run { manifest, folder, .. } = &mut self.run;
        if manifest.note_opened_files()? { manifest.write(folder) } else { Ok(()) }
    }

    /// Waits until the games so far are on the disk, with all that is known of their engines.
    pub fn sync(&mut self) -> Result<(), Error> {
        self.flush()?;
        self.file.get_mut().sync().map_err(self.write_error())?;
        self.note_opened_files()?;
        let Run { manifest, folder, .. } = &mut self.run;
        let has_new_logs = manifest.note_logs()?;
        let has_new_state = manifest.note_state()?;
        if has_new_logs || has_new_state { manifest.write(folder) } else { Ok(()) }
    }

    /// After a failed write, finds out which games the journal really has.
    pub fn recover(&mut self) -> Result<(), Error> {
        let file = self.file.get_ref().file.try_clone().map_err(self.write_error())?;
        // Taken apart, since dropping it would try to write what it still holds.
        let _ = std::mem::replace(&mut self.file, SyncedFile::buffered(file)).into_parts();
        self.scan()
    }

    fn scan(&mut self) -> Result<(), Error> {
        self.run.journal = Journal::scan(&self.run.journal.path, &self.run.manifest, u64::MAX)?;
        self.begin_line().map_err(self.write_error())
    }

    /// Moves the forfeited games out of the journal, to a file beside their logs, so that the run
    /// lacks them again.
    pub fn withdraw_forfeits(&mut self) -> Result<(), Error> {
        self.flush()?;
        let faults = self.run.faults_folder();
        let draft = self.run.journal.path.with_added_extension("tmp");
        // Locked before it takes the journal's name, so that no other process gets in between.
        let mut kept = lock(&draft)?;
        let mut split = || {
            kept.get_ref().file.set_len(0)?;
            fs::create_dir_all(&faults)?;
            let path = faults.join(WITHDRAWN);
            let mut withdrawn = File::options().append(true).create(true).open(path)?;
            let mut journal = BufReader::new(File::open(&self.run.journal.path)?);
            let mut text = Vec::new();
            while journal.read_until(b'\n', &mut text)? > 0 {
                if line::is_forfeit(&text) {
                    withdrawn.write_all(&text)?;
                } else {
                    kept.write_all(&text)?;
                }
                text.clear();
            }
            withdrawn.sync_data()?;
            kept.flush()?;
            kept.get_mut().sync()?;
            platform::replace_open(&draft, &self.run.journal.path)
        };
        split().map_err(self.write_error())?;
        self.file = kept;
        self.scan()
    }

    /// Moves the whole run in `home` into a new folder inside it, and gives that.
    pub(crate) fn set_aside(home: &Path) -> Result<PathBuf, Error> {
        let _lock = lock(&home.join(folder::JOURNAL))?;
        older::env::scrub(home, Manifest::read(home, &[])?)?;
        let outputs = Outputs::of(home);
        let aside = folder::create_numbered(&home.join(SUPERSEDED))?;
        // The manifest goes last, so that a kill leaves a folder that can be resumed.
        let files =
            [folder::WRITTEN, folder::FINDINGS, folder::FAULTS, folder::JOURNAL, folder::MANIFEST];
        for name in outputs.names().chain(files) {
            let path = home.join(name);
            if path.exists() {
                fs::rename(&path, aside.join(name)).map_err(Error::io("move", &path))?;
            }
        }
        Ok(aside)
    }

    /// Goes on with a manifest that has more stages, so that the stored games keep their indices.
    pub fn extend(&mut self, manifest: Manifest) -> Result<(), Error> {
        manifest.write(&self.run.folder)?;
        self.run.journal.schedule = Arc::new(Schedule::of(&manifest.config));
        self.run.manifest = manifest;
        Ok(())
    }

    fn write_error(&self) -> impl FnOnce(io::Error) -> Error + '_ {
        Error::io("write", &self.run.journal.path)
    }
}

/// Opens the journal, or makes an empty one. Nothing in it is changed yet.
fn lock(path: &Path) -> Result<BufWriter<SyncedFile>, Error> {
    let file = platform::open_locked(path).map_err(Error::io("write", path))?;
    let file = file.ok_or_else(|| Error::refused(path, "another process is playing this run"))?;
    Ok(SyncedFile::buffered(file))
}
