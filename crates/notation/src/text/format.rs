//! Formats that are taken for text by mistake, known by their first bytes.

use super::DecodeError;

const UNPACK: &str = "unpack it first";
const SAVE: &str = "save it as plain text in UTF-8";

struct Format {
    offset: usize,
    magic: &'static [u8],
    name: &'static str,
    remedy: &'static str,
}

const fn format(magic: &'static [u8], name: &'static str, remedy: &'static str) -> Format {
    Format { offset: 0, magic, name, remedy }
}

const FORMATS: &[Format] = &[
    format(b"PK\x03\x04", "a zip archive", UNPACK),
    format(b"7z\xbc\xaf\x27\x1c", "a 7z archive", UNPACK),
    format(b"Rar!\x1a\x07", "a rar archive", UNPACK),
    format(b"\xfd7zXZ\0", "an xz archive", UNPACK),
    format(b"\x5d\0\0", "an lzma archive", UNPACK),
    format(b"\x28\xb5\x2f\xfd", "a zstd archive", UNPACK),
    // pzstd starts with a skippable frame.
    format(b"\x50\x2a\x4d\x18", "a zstd archive", UNPACK),
    format(b"\x04\x22\x4d\x18", "an lz4 archive", UNPACK),
    format(b"\x1f\x9d", "a compress (.Z) archive", UNPACK),
    Format { offset: 4, ..format(b"1AY&SY", "a bzip2 archive", UNPACK) },
    Format { offset: 257, ..format(b"ustar\0", "a tar archive", UNPACK) },
    Format { offset: 257, ..format(b"ustar  \0", "a tar archive", UNPACK) },
    format(b"\xff\xfe\0\0", "text in UTF-32", SAVE),
    format(b"\0\0\xfe\xff", "text in UTF-32", SAVE),
    format(b"%PDF-", "a PDF document", SAVE),
    format(b"{\\rtf", "an RTF document", SAVE),
    format(b"\xd0\xcf\x11\xe0", "an office document", SAVE),
    format(b"version https://git-lfs.", "a Git LFS pointer", "get the file with `git lfs pull`"),
];

/// An error that names the format of a file that starts with `head`, if it is a known one.
pub(super) fn refuse_others(head: &[u8]) -> Result<(), DecodeError> {
    for &Format { offset, magic, name, remedy } in FORMATS {
        if head.get(offset..).is_some_and(|rest| rest.starts_with(magic)) {
            return Err(DecodeError::OtherFormat { name, remedy });
        }
    }
    Ok(())
}
