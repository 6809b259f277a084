//! A new run's folder, written in one pass. Its manifest comes last, since only the games tell it.

use std::fs::{self, File};
use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use kriegbench_game::{Error, Game};

use super::folder::{self, SyncedFile};
use super::journal::line;
use super::{Manifest, extension};

/// If it is dropped before [`Self::finish`], it leaves nothing behind.
pub struct ImportWriter {
    /// Dropped first, since Windows keeps the folder of a file that is open.
    file: BufWriter<SyncedFile>,
    draft: Draft,
}

struct Draft {
    path: PathBuf,
    folder: PathBuf,
    is_folder_new: bool,
}

impl ImportWriter {
    pub fn create(folder: &Path) -> Result<Self, Error> {
        check_is_free(folder)?;
        let is_folder_new = !folder.exists();
        fs::create_dir_all(folder).map_err(Error::io("create the folder", folder))?;
        let path = folder.join(format!("{}.{}.tmp", folder::JOURNAL, std::process::id()));
        let file = File::create(&path).map_err(Error::io("write", &path))?;
        let draft = Draft { path, folder: folder.to_owned(), is_folder_new };
        let mut writer = Self { file: SyncedFile::buffered(file), draft };
        writer.write(line::HEADER.as_bytes())?;
        Ok(writer)
    }

    pub fn append(&mut self, game: &Game) -> Result<(), Error> {
        self.write(&line::write(game))
    }

    fn write(&mut self, bytes: &[u8]) -> Result<(), Error> {
        self.file.write_all(bytes).map_err(Error::io("write", &self.draft.path))
    }

    pub fn finish(mut self, manifest: &Manifest) -> Result<(), Error> {
        let journal = self.draft.folder.join(folder::JOURNAL);
        self.file
            .flush()
            .and_then(|()| self.file.get_mut().sync())
            .map_err(Error::io("write", &journal))?;
        // Another process may have begun a run here since.
        check_is_free(&self.draft.folder)?;
        fs::rename(&self.draft.path, &journal).map_err(Error::io("write", &journal))?;
        manifest.write(&self.draft.folder)
    }
}

impl Drop for Draft {
    fn drop(&mut self) {
        // Both fail once the run is there.
        let _ = fs::remove_file(&self.path);
        if self.is_folder_new {
            let _ = fs::remove_dir(&self.folder);
        }
    }
}

fn check_is_free(folder: &Path) -> Result<(), Error> {
    if folder.join(folder::MANIFEST).exists() {
        return Err(Error::refused(folder, "it already holds a run; choose another folder"));
    }
    extension::check_is_vacant(folder)
}
