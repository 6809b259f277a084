//! Why bytes are not text.

use std::io;

/// Why a file cannot be read as text.
#[derive(Debug, thiserror::Error)]
pub enum DecodeError {
    /// The file holds a zero byte within a line, or several in a row.
    #[error("this is not a text file, or one in UTF-32: it holds zero bytes")]
    Binary,
    /// The file cannot be read, or its compression is damaged.
    #[error("cannot read the file: {0}")]
    Io(#[from] io::Error),
    /// The file starts as a format that is not read.
    #[error("this is {name}; {remedy}")]
    OtherFormat {
        /// With its article.
        name: String,
        /// What the user can do.
        remedy: &'static str,
    },
    /// No encoding has this name.
    #[error(
        "unknown encoding {0:?}; examples are utf-8, windows-1250, windows-1251, iso-8859-2, \
         koi8-r, macintosh, shift_jis and gbk"
    )]
    UnknownEncoding(String),
    /// The file is not in the encoding that the user or its byte-order mark has named.
    #[error("line {line} is not valid {encoding}")]
    NotInEncoding {
        /// The encoding's name.
        encoding: &'static str,
        /// From 1.
        line: usize,
    },
}
