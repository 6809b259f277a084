//! The one file in a zip archive, as a stream.

use std::fs::File;
use std::io::{
    Read, Seek, SeekFrom, {self},
};

use flate2::CrcReader;
use flate2::read::DeflateDecoder;
use zip::{CompressionMethod, ZipArchive};

const MAX_UNPACKED_BYTES: u64 = 16 << 30;
const MAX_LISTED_NAMES: usize = 5;

/// Whether `file` starts as a zip archive does. A pipe is left unread, as it cannot be rewound.
pub(super) fn is_zip(mut file: &File) -> io::Result<bool> {
    if !file.metadata()?.is_file() {
        return Ok(false);
    }
    let start = file.stream_position()?;
    let mut head = Vec::new();
    file.take(4).read_to_end(&mut head)?;
    file.seek(SeekFrom::Start(start))?;
    Ok(head == b"PK\x03\x04" || head == b"PK\x05\x06")
}

/// The `zip` crate's own reader borrows its archive, so it cannot be handed on. This one owns it.
pub(super) struct Member {
    pub(super) name: String,
    data: CrcReader<Box<dyn Read>>,
    bytes_left: u64,
    crc: u32,
}

impl Member {
    /// The archive's only file, or why there is none that can be read.
    pub(super) fn open(file: File) -> Result<Self, String> {
        let mut archive = ZipArchive::new(file).map_err(damaged)?;
        let (index, name) = only_file(&archive)?;
        let entry = archive.by_index_raw(index).map_err(damaged)?;
        let refuse = |reason: &str| format!("{name:?} in this zip archive {reason}");
        if entry.encrypted() {
            return Err(refuse("is encrypted; unpack it first"));
        }
        if entry.size() > MAX_UNPACKED_BYTES {
            return Err(refuse("is past the limit of 16 GiB unpacked"));
        }
        let method = entry.compression();
        let start = entry.data_start().ok_or_else(|| damaged("its file has no data"))?;
        let packed_bytes = entry.compressed_size();
        let bytes_left = entry.size();
        let crc = entry.crc32();
        drop(entry);
        let mut file = archive.into_inner();
        file.seek(SeekFrom::Start(start)).map_err(damaged)?;
        let packed = file.take(packed_bytes);
        let data: Box<dyn Read> = if method == CompressionMethod::STORE {
            Box::new(packed)
        } else if method == CompressionMethod::DEFLATE {
            Box::new(DeflateDecoder::new(packed))
        } else {
            return Err(refuse("is packed by a method other than Deflate; unpack it first"));
        };
        Ok(Self { name, data: CrcReader::new(data), bytes_left, crc })
    }
}

impl Read for Member {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let fail = |reason: &str| io::Error::other(damaged(reason));
        let count = self.data.read(buffer).map_err(|error| fail(&error.to_string()))?;
        let left = self.bytes_left.checked_sub(count as u64);
        self.bytes_left = left.ok_or_else(|| fail("its file is longer than stated"))?;
        let is_at_end = count == 0 && !buffer.is_empty();
        if is_at_end && (self.bytes_left > 0 || self.data.crc().sum() != self.crc) {
            return Err(fail("its checksum is wrong"));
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

fn damaged(reason: impl ToString) -> String {
    format!("the zip archive is cut short or damaged ({})", reason.to_string())
}
