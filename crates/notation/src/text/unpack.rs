//! Files by their first bytes: compressed ones read like plain ones, and other formats are named.

use std::io::{self, Read};

use infer::MatcherType;

use super::error::DecodeError;

/// Enough to tell any format by.
const HEAD_BYTES: u64 = 1 << 12;

/// The extensions of the formats that are unpacked.
pub const COMPRESSED_EXTENSIONS: [&str; 4] = ["gz", "bz2", "xz", "zst"];

/// The first bytes of `source`, and a reader that starts with them again.
pub(super) fn peek<R: Read>(mut source: R) -> io::Result<(Vec<u8>, impl Read + use<R>)> {
    let mut head = Vec::new();
    source.by_ref().take(HEAD_BYTES).read_to_end(&mut head)?;
    Ok((head.clone(), io::Cursor::new(head).chain(source)))
}

/// The bytes of `source`, unpacked if it is gzip, bzip2, xz or zstd.
///
/// Each decoder goes on past the end of the first stream, since `cat` and parallel packers write many.
pub(super) fn unpack<'a>(source: impl Read + 'a) -> io::Result<Box<dyn Read + 'a>> {
    let (head, source) = peek(source)?;
    let source: Box<dyn Read + 'a> = Box::new(io::BufReader::new(source));
    let (format, decoder): (_, Box<dyn Read + 'a>) =
        match infer::get(&head).map(|kind| kind.extension()) {
            Some("gz") => ("gzip", Box::new(flate2::read::MultiGzDecoder::new(source))),
            Some("bz2") => ("bzip2", Box::new(bzip2::read::MultiBzDecoder::new(source))),
            Some("xz") => ("xz", Box::new(lzma_rust2::XzReader::new(source, true))),
            Some("zst") => ("zstd", Box::new(zstd::Decoder::new(source)?)),
            _ => return Ok(source),
        };
    Ok(Box::new(Unpacked { format, decoder }))
}

/// A decoder whose errors say what has failed. Its own may be as bare as "unexpected end of file".
struct Unpacked<'a> {
    format: &'static str,
    decoder: Box<dyn Read + 'a>,
}

impl Read for Unpacked<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.decoder.read(buffer).map_err(|error| {
            let reason = format!("its {} data is cut short or damaged ({error})", self.format);
            io::Error::new(error.kind(), reason)
        })
    }
}

/// An error that names the format of a file that starts with `head`, if that is known and no text.
pub(super) fn refuse_other_formats(head: &[u8]) -> Result<(), DecodeError> {
    const SAVE: &str = "save it as plain text in UTF-8";
    let refuse = |name, remedy| Err(DecodeError::OtherFormat { name, remedy });
    if head.starts_with(b"version https://git-lfs.") {
        return refuse("a Git LFS pointer".to_owned(), "get the file with `git lfs pull`");
    }
    let Some(kind) = infer::get(head) else { return Ok(()) };
    let extension = kind.extension();
    match extension {
        "pdf" | "rtf" => refuse(format!("a .{extension} document"), SAVE),
        // Some signatures are as short as the `BM` of a bitmap, with which a name may start.
        _ if !head.contains(&0) => Ok(()),
        _ if kind.matcher_type() == MatcherType::Archive => {
            refuse(format!("a .{extension} archive"), "unpack it first")
        }
        _ => refuse(format!("a .{extension} file"), SAVE),
    }
}
