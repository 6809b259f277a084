//! A table of text, laid out for a terminal, as Markdown or as HTML.

use comfy_table::{CellAlignment, LineStyle, Table, TableStyle};
use maud::{Markup, html};

pub(crate) struct Sheet {
    header: Vec<&'static str>,
    /// The first columns hold names and are aligned left. The rest hold figures.
    name_columns: usize,
    rows: Vec<Vec<String>>,
}

impl Sheet {
    pub(crate) fn new(
        header: &[&'static str],
        name_columns: usize,
        rows: impl Iterator<Item = Vec<String>>,
    ) -> Self {
        Self { header: header.to_vec(), name_columns, rows: rows.collect() }
    }

    /// Drops each column whose cells all read `blank`.
    pub(crate) fn without_columns_of(mut self, blank: &str) -> Self {
        for column in (0..self.header.len()).rev() {
            if self.rows.iter().all(|row| row[column] == blank) {
                self.header.remove(column);
                self.rows.iter_mut().for_each(|row| drop(row.remove(column)));
                self.name_columns -= usize::from(column < self.name_columns);
            }
        }
        self
    }

    pub(crate) fn to_text(&self) -> String {
        let mut table = Table::new();
        table.load_style(TableStyle::new().header_separator(LineStyle::none().fill('-')));
        table.set_header(&self.header).add_rows(&self.rows);
        for (index, column) in table.column_iter_mut().enumerate() {
            column.set_padding((if index == 0 { 0 } else { 2 }, 0));
            if index >= self.name_columns {
                column.set_cell_alignment(CellAlignment::Right);
            }
        }
        table.trim_fmt()
    }

    /// At most `limit` rows.
    pub(crate) fn to_html(&self, limit: usize) -> Markup {
        html! {
            div.scroll { table {
                thead { tr { @for (index, title) in self.header.iter().enumerate() {
                    th.name[index < self.name_columns] scope="col" { (title) }
                } } }
                tbody { @for row in self.rows.iter().take(limit) {
                    tr { @for (index, cell) in row.iter().enumerate() {
                        td.name[index < self.name_columns] { (cell) }
                    } }
                } }
            } }
            @if self.rows.len() > limit {
                p.note { (self.rows.len() - limit) " more rows are in the run's CSV files." }
            }
        }
    }

    pub(crate) fn to_markdown(&self) -> String {
        let line = |cells: Vec<String>| format!("| {} |", cells.join(" | "));
        let rule = (0..self.header.len())
            .map(|index| if index < self.name_columns { "---" } else { "--:" }.to_owned());
        let header = self.header.iter().map(|&title| title.to_owned());
        let rows = self
            .rows
            .iter()
            .map(|row| line(row.iter().map(|cell| escape_markdown(cell)).collect()));
        [line(header.collect()), line(rule.collect())]
            .into_iter()
            .chain(rows)
            .collect::<Vec<_>>()
            .join("\n")
    }
}

/// Keeps users' text from becoming markup, HTML or a cell's border.
pub(crate) fn escape_markdown(text: &str) -> String {
    let escape = |character| match character {
        '<' => "&lt;".to_owned(),
        '>' => "&gt;".to_owned(),
        '&' => "&amp;".to_owned(),
        '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '#' | '$' | '@' => {
            format!("\\{character}")
        }
        _ => character.to_string(),
    };
    text.chars().map(escape).collect()
}
