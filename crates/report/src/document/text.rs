//! The layout for a terminal.

use std::io::{
    Write, {self},
};

use unicode_width::UnicodeWidthStr;

use super::table::Column;
use super::{Block, Table};
use crate::row::Row;

const COLUMN_GAP: usize = 2;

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
            Block::Table(table) => write_table(table, out)?,
        }
    }
    Ok(())
}

/// Each row is formatted twice, to measure it and to write it, so that none has to be kept.
fn write_table(table: &Table<'_>, out: &mut dyn Write) -> io::Result<()> {
    let mut layout = Layout::of(table);
    layout.write_line(|column| &column.title, out)?;
    writeln!(out, "{}", "-".repeat(layout.total_width()))?;
    let mut buffer = Row::default();
    for index in 0..table.row_count {
        let cells = table.row(index, &mut buffer);
        if layout.has_line_breaks {
            layout.write_lines(cells, out)?;
        } else {
            layout.write_line(|column| &cells[column.cell], out)?;
        }
    }
    Ok(())
}

struct Layout<'a> {
    columns: &'a [Column],
    widths: Vec<usize>,
    /// Whether any cell has several lines, as an engine's arguments may.
    has_line_breaks: bool,
    /// As many as the widest padding needs.
    spaces: String,
    line: String,
}

impl<'a> Layout<'a> {
    fn of(table: &'a Table<'_>) -> Self {
        let columns = &table.columns;
        let mut widths: Vec<usize> = columns.iter().map(|column| width(&column.title)).collect();
        let mut has_line_breaks = false;
        let mut buffer = Row::default();
        for index in 0..table.row_count {
            let cells = table.row(index, &mut buffer);
            for (column, widest) in columns.iter().zip(&mut widths) {
                let cell = &cells[column.cell];
                if cell.bytes().any(|byte| byte == b'\n') {
                    has_line_breaks = true;
                    *widest = cell.split('\n').map(width).fold(*widest, usize::max);
                } else {
                    *widest = width(cell).max(*widest);
                }
            }
        }
        let spaces = " ".repeat(widths.iter().max().unwrap_or(&0) + COLUMN_GAP);
        Self { columns, widths, has_line_breaks, spaces, line: String::new() }
    }

    fn total_width(&self) -> usize {
        self.widths.iter().sum::<usize>() + COLUMN_GAP * self.widths.len().saturating_sub(1)
    }

    fn write_line<'t>(
        &mut self,
        text_of: impl Fn(&'a Column) -> &'t str,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        self.line.clear();
        for (column, column_width) in self.columns.iter().zip(&self.widths) {
            let text = text_of(column);
            let padding = column_width - width(text);
            let before = if column.is_name { 0 } else { padding };
            self.line.push_str(&self.spaces[..before]);
            self.line.push_str(text);
            self.line.push_str(&self.spaces[..padding - before + COLUMN_GAP]);
        }
        self.line.truncate(self.line.trim_end().len());
        self.line.push('\n');
        out.write_all(self.line.as_bytes())
    }

    /// A row whose cells may have several lines each.
    fn write_lines(&mut self, cells: &[String], out: &mut dyn Write) -> io::Result<()> {
        let lines: Vec<Vec<&str>> = cells.iter().map(|cell| cell.split('\n').collect()).collect();
        let height = lines.iter().map(Vec::len).max().unwrap_or(0);
        for index in 0..height {
            self.write_line(|column| lines[column.cell].get(index).unwrap_or(&""), out)?;
        }
        Ok(())
    }
}

/// The columns that one line takes in a terminal.
fn width(text: &str) -> usize {
    if text.is_ascii() { text.len() } else { text.width() }
}
