//! The one file in a zip archive, as a stream.

use std::fs::File;
use std::io::{self, PipeReader, Read, Seek};
use std::thread::{self, JoinHandle};

use zip::ZipArchive;

const MAX_UNPACKED_BYTES: u64 = 16 << 30;
const MAX_LISTED_NAMES: usize = 5;

/// Whether `file` starts as a zip archive does. A pipe is left unread, as it cannot be rewound.
pub(super) fn is_zip(mut file: &File) -> io::Result<bool> {
    if !file.metadata()?.is_file() {
        return Ok(false);
    }
    let mut head = Vec::new();
    file.take(4).read_to_end(&mut head)?;
    file.seek_relative(-(head.len() as i64))?;
    Ok(infer::archive::is_zip(&head))
}

/// The reader of a zip archive borrows it and cannot be handed on, so a thread feeds a pipe from it.
pub(super) struct Member {
    pub(super) name: String,
    pipe: PipeReader,
    unpacker: Option<JoinHandle<io::Result<u64>>>,
}

impl Member {
    /// The archive's only file, or why there is none that can be read.
    pub(super) fn open(file: File) -> Result<Self, String> {
        let mut archive = ZipArchive::new(file).map_err(refusal)?;
        let (index, name) = only_file(&archive)?;
        // The reader stops at the stated size.
        if archive.by_index(index).map_err(refusal)?.size() > MAX_UNPACKED_BYTES {
            return Err(format!(
                "{name:?} in this zip archive is past the limit of 16 GiB unpacked"
            ));
        }
        let (pipe, mut feed) = io::pipe().map_err(|error| error.to_string())?;
        let unpack = move || io::copy(&mut archive.by_index(index)?, &mut feed);
        let unpacker = thread::Builder::new().spawn(unpack).map_err(|error| error.to_string())?;
        Ok(Self { name, pipe, unpacker: Some(unpacker) })
    }
}

impl Read for Member {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.pipe.read(buffer)?;
        if count == 0
            && !buffer.is_empty()
            && let Some(unpacker) = self.unpacker.take()
        {
            let unpacked = unpacker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            unpacked.map_err(|error| io::Error::other(refusal(error)))?;
        }
        Ok(count)
    }
}

/// The index and the name of the one entry that is neither a folder nor a file manager's own.
fn only_file(archive: &ZipArchive<File>) -> Result<(usize, String), String> {
    let mut indices = Vec::new();
    let mut names = Vec::new();
    for (index, name) in archive.file_names_raw().enumerate() {
        let name = String::from_utf8_lossy(name);
        if name == "[Content_Types].xml" || name == "META-INF/manifest.xml" {
            return Err("this is an office document; save it as plain text in UTF-8".to_owned());
        }
        let file_name = name.rsplit(['/', '\\']).next().unwrap_or_default();
        if !file_name.starts_with("._") && !["", ".DS_Store", "Thumbs.db"].contains(&file_name) {
            indices.push(index);
            names.push(name.into_owned());
        }
    }
    match indices[..] {
        [] => Err("this zip archive holds no file".to_owned()),
        [index] => Ok((index, names.remove(0))),
        _ => {
            let listed: Vec<_> =
                names.iter().take(MAX_LISTED_NAMES).map(|name| format!("{name:?}")).collect();
            let more = if names.len() > listed.len() { ", …" } else { "" };
            Err(format!(
                "this zip archive holds {} files ({}{more}); unpack the one that you mean",
                names.len(),
                listed.join(", ")
            ))
        }
    }
}

fn refusal(error: impl Into<io::Error>) -> String {
    let error = error.into();
    match error.kind() {
        io::ErrorKind::Unsupported => {
            format!("the zip archive cannot be read ({error}); unpack it first")
        }
        _ => format!("the zip archive is cut short or damaged ({error})"),
    }
}
