//! The parts of a document, and their layout for a terminal.

use std::io::{self, Write};

use super::table::Table;

pub enum Block<'a> {
    Title(String),
    Heading(String),
    Paragraph(String),
    /// Lines to copy as they are.
    Code(String),
    Table(Table<'a>),
}

/// Writes `blocks` with blank lines between them.
pub fn write_text(blocks: &[Block<'_>], out: &mut dyn Write) -> io::Result<()> {
    for (index, block) in blocks.iter().enumerate() {
        if index > 0 {
            writeln!(out)?;
        }
        match block {
            Block::Title(text) | Block::Paragraph(text) | Block::Code(text) => {
                writeln!(out, "{text}")?;
            }
            Block::Heading(text) => {
                writeln!(out, "\n{text}\n{}", "=".repeat(text.chars().count()))?;
            }
            Block::Table(table) => writeln!(out, "{}", table.to_text())?,
        }
    }
    Ok(())
}
