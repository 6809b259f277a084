//! Paragraphs and tables, and their layout for a terminal or as Markdown.

mod block;
mod code_spans;
mod markdown;
mod table;
#[cfg(test)]
mod tests;

use std::io;

pub use self::block::{Block, write_text};
pub use self::code_spans::prose;
pub(crate) use self::markdown::write_markdown;
pub(crate) use self::table::MAX_ROWS;
pub use self::table::{Table, TableBuilder};

/// A way to write any other document than the report of a run. `--help` shows the comments.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum DocumentFormat {
    /// Aligned text
    #[value(name = "table")]
    Text,
    Json,
    Markdown,
    /// One page with charts
    Html,
}

impl DocumentFormat {
    pub fn write(
        self,
        blocks: &[Block<'_>],
        json: impl FnOnce() -> serde_json::Value,
        page: impl FnOnce() -> io::Result<String>,
        out: &mut dyn io::Write,
    ) -> io::Result<()> {
        match self {
            Self::Text => write_text(blocks, out),
            Self::Markdown => write_markdown(blocks, out),
            Self::Json => writeln!(out, "{:#}", json()),
            Self::Html => writeln!(out, "{}", page()?),
        }
    }
}

/// A short document for a terminal, without its last line break.
pub fn to_text(blocks: &[Block<'_>]) -> String {
    let mut text = in_memory(|out| write_text(blocks, out));
    text.pop();
    text
}

/// A short document as the contents of a Markdown file.
pub(crate) fn to_markdown(blocks: &[Block<'_>]) -> String {
    in_memory(|out| write_markdown(blocks, out))
}

fn in_memory(write: impl FnOnce(&mut Vec<u8>) -> io::Result<()>) -> String {
    let mut bytes = Vec::new();
    // Writing to a vector cannot fail.
    let _ = write(&mut bytes);
    String::from_utf8_lossy(&bytes).into_owned()
}
