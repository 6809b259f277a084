//! Text for people, before it is laid out for a terminal or as Markdown.

use crate::sheet::{Sheet, escape_markdown};

pub(crate) enum Block {
    Title(String),
    Heading(String),
    Paragraph(String),
    /// Lines to copy as they are.
    Code(String),
    Table(Sheet),
}

pub(crate) fn text(blocks: Vec<Block>) -> String {
    let blocks = blocks.into_iter().map(|block| match block {
        Block::Title(text) | Block::Paragraph(text) | Block::Code(text) => text,
        Block::Heading(text) => format!("\n{text}\n{}", "=".repeat(text.chars().count())),
        Block::Table(sheet) => sheet.to_text(),
    });
    blocks.collect::<Vec<_>>().join("\n\n")
}

pub(crate) fn markdown(blocks: Vec<Block>) -> String {
    let blocks = blocks.into_iter().map(|block| match block {
        Block::Title(text) => format!("# {}", escape_markdown(&text)),
        Block::Heading(text) => format!("## {}", escape_markdown(&text)),
        Block::Paragraph(text) => escape_markdown(&text),
        // Indented, since users' text could close a fence.
        Block::Code(text) => format!("    {}", text.replace('\n', "\n    ")),
        Block::Table(sheet) => sheet.to_markdown(),
    });
    blocks.collect::<Vec<_>>().join("\n\n")
}
