//! The layout as Markdown.

use std::io::{self, Write};

use super::block::Block;
use super::table::Table;
use crate::row::Row;

/// Writes `blocks` with blank lines between them.
pub(crate) fn write_markdown(blocks: &[Block<'_>], out: &mut dyn Write) -> io::Result<()> {
    for (index, block) in blocks.iter().enumerate() {
        if index > 0 {
            writeln!(out)?;
        }
        match block {
            Block::Title(text) => writeln!(out, "# {}", escaped(text))?,
            Block::Heading(text) => writeln!(out, "## {}", escaped(text))?,
            Block::Paragraph(text) => writeln!(out, "{}", escaped(text))?,
            // Indented, since users' text could close a fence.
            Block::Code(text) => writeln!(out, "    {}", text.replace('\n', "\n    "))?,
            Block::Table(table) => write_table(table, out)?,
        }
    }
    Ok(())
}

fn write_table(table: &Table<'_>, out: &mut dyn Write) -> io::Result<()> {
    for column in &table.columns {
        write!(out, "| {} ", escaped(&column.title))?;
    }
    writeln!(out, "|")?;
    for column in &table.columns {
        write!(out, "| {} ", if column.is_name { "---" } else { "--:" })?;
    }
    writeln!(out, "|")?;

    let mut buffer = Row::default();
    let mut line = String::new();
    for index in 0..table.row_count {
        let cells = table.row(index, &mut buffer);
        line.clear();
        for column in &table.columns {
            line.push_str("| ");
            push_escaped(&mut line, &cells[column.cell]);
            line.push(' ');
        }
        line.push_str("|\n");
        out.write_all(line.as_bytes())?;
    }
    Ok(())
}

fn escaped(text: &str) -> String {
    let mut markdown = String::new();
    push_escaped(&mut markdown, text);
    markdown
}

/// Keeps users' text from becoming markup, HTML or a cell's border.
fn push_escaped(markdown: &mut String, text: &str) {
    for character in text.chars() {
        match character {
            '<' => markdown.push_str("&lt;"),
            '>' => markdown.push_str("&gt;"),
            '&' => markdown.push_str("&amp;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' | '@' => {
                markdown.push('\\');
                markdown.push(character);
            }
            _ => markdown.push(character),
        }
    }
}
