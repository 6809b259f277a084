//! The layout as Markdown.

use std::io::{self, Write};

use super::block::Block;
use super::code_spans::code_spans;
use super::table::Table;

/// Writes `blocks` with blank lines between them.
pub(crate) fn write_markdown(blocks: &[Block<'_>], out: &mut dyn Write) -> io::Result<()> {
    for (index, block) in blocks.iter().enumerate() {
        if index > 0 {
            writeln!(out)?;
        }
        match block {
            Block::Title(text) => writeln!(out, "# {}", escaped(text))?,
            Block::Heading(text) => writeln!(out, "## {}", escaped(text))?,
            Block::Paragraph(text) => writeln!(out, "{}", paragraph(text))?,
            // Indented, since users' text could close a fence.
            Block::Code(text) => writeln!(out, "    {}", text.replace('\n', "\n    "))?,
            Block::Table(table) => write_table(table, out)?,
        }
    }
    Ok(())
}

fn write_table(table: &Table<'_>, out: &mut dyn Write) -> io::Result<()> {
    let mut write_row = |cells: Vec<String>| writeln!(out, "| {} |", cells.join(" | "));
    let rule = |is_name| if is_name { "---" } else { "--:" }.to_owned();
    write_row(table.columns.iter().map(|column| escaped(&column.title)).collect())?;
    write_row(table.columns.iter().map(|column| rule(column.is_name)).collect())?;
    for index in 0..table.row_count {
        write_row(table.row(index).map(|cell| escaped(&cell)).collect())?;
    }
    Ok(())
}

fn paragraph(text: &str) -> String {
    let write = |(part, is_code): (&str, bool)| match is_code {
        // A reader of Markdown shows these as they are in code, but a log that is pasted into a page may not.
        true if !part.contains(['<', '\n']) => format!("`{part}`"),
        true => escaped(&format!("`{part}`")),
        false => escaped(part),
    };
    code_spans(text).into_iter().map(write).collect()
}

/// Keeps users' text from becoming markup, HTML or a cell's border.
fn escaped(text: &str) -> String {
    let mut markdown = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '<' => markdown.push_str("&lt;"),
            '>' => markdown.push_str("&gt;"),
            '&' => markdown.push_str("&amp;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' | '@' => {
                markdown.extend(['\\', character])
            }
            _ => markdown.push(character),
        }
    }
    markdown
}
