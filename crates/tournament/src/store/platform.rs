//! All that storing a run does differently on each system.

pub(super) use self::system::{open_locked, replace_open};

#[cfg(unix)]
mod system {
    use std::fs::{File, TryLockError};
    use std::io;
    use std::path::Path;

    /// Opens or makes a file for this process alone to write, or gives `None` if another has it.
    pub(crate) fn open_locked(path: &Path) -> io::Result<Option<File>> {
        let file = File::options().append(true).create(true).open(path)?;
        // A file system that has no locks gives the other error, and is used without one.
        let is_taken = matches!(file.try_lock(), Err(TryLockError::WouldBlock));
        Ok((!is_taken).then_some(file))
    }

    /// Gives `new` the name of `old`, though both are open.
    pub(crate) fn replace_open(new: &Path, old: &Path) -> io::Result<()> {
        std::fs::rename(new, old)
    }
}

#[cfg(windows)]
mod system {
    use std::fs::{self, File};
    use std::io;
    use std::os::windows::fs::OpenOptionsExt;
    use std::path::Path;

    const FILE_SHARE_READ: u32 = 1;
    const FILE_SHARE_DELETE: u32 = 4;
    const ERROR_SHARING_VIOLATION: i32 = 32;

    /// A lock would keep readers out too, so the file is only not shared for writing. It is not
    /// opened to append, since it could then not be cut short: the caller seeks to its end.
    pub(crate) fn open_locked(path: &Path) -> io::Result<Option<File>> {
        let mut options = File::options();
        options.write(true).create(true).truncate(false);
        match options.share_mode(FILE_SHARE_READ | FILE_SHARE_DELETE).open(path) {
            Err(error) if error.raw_os_error() == Some(ERROR_SHARING_VIOLATION) => Ok(None),
            opened => opened.map(Some),
        }
    }

    /// Only NTFS lets an open file be replaced in one step. Elsewhere it must move aside first.
    pub(crate) fn replace_open(new: &Path, old: &Path) -> io::Result<()> {
        fs::rename(new, old).or_else(|_| {
            let aside = old.with_added_extension("old");
            fs::rename(old, &aside)?;
            fs::rename(new, old)?;
            fs::remove_file(aside)
        })
    }
}
