//! A table whose rows are formatted as they are written, so that its size costs no memory.

use std::borrow::Cow;

use comfy_table::{CellAlignment, LineStyle, TableStyle};
use maud::{Markup, html};

use crate::numbers::count_of;
use crate::row::Row;

/// The most rows of a table in a terminal or on a page, and the most engines in a chart.
pub(crate) const MAX_ROWS: usize = 200;
const COLUMN_GAP: u16 = 2;

pub(super) struct Column {
    pub(super) title: String,
    /// Its place among the cells of a row.
    pub(super) cell: usize,
    /// Names are aligned left, and numbers right.
    pub(super) is_name: bool,
}

/// Adds the cells of the row with this index.
type FillRow<'a> = Box<dyn Fn(usize, &mut Row) + 'a>;

pub struct Table<'a> {
    pub(super) columns: Vec<Column>,
    pub(super) row_count: usize,
    max_rows: usize,
    fill_row: FillRow<'a>,
}

impl<'a> Table<'a> {
    /// A row for each of `items`, to which `fill_row` adds a cell for each title: first the names,
    /// and then the numbers.
    pub fn new<T: Clone + 'a>(
        name_titles: &[&str],
        number_titles: &[&str],
        items: impl Into<Cow<'a, [T]>>,
        fill_row: impl Fn(&T, &mut Row) + 'a,
    ) -> Self {
        let items = items.into();
        let columns = name_titles
            .iter()
            .chain(number_titles)
            .enumerate()
            .map(|(cell, &title)| Column {
                title: title.to_owned(),
                cell,
                is_name: cell < name_titles.len(),
            })
            .collect();
        Self {
            columns,
            row_count: items.len(),
            max_rows: MAX_ROWS,
            fill_row: Box::new(move |index, row| fill_row(&items[index], row)),
        }
    }

    /// Formats one row into `buffer`, and gives its cells.
    pub(super) fn row<'r>(&self, index: usize, buffer: &'r mut Row) -> &'r [String] {
        buffer.clear();
        (self.fill_row)(index, buffer);
        buffer.cells()
    }

    /// Drops each column whose cells all read `blank`.
    pub fn without_columns_of(mut self, blank: &str) -> Self {
        let mut is_used = vec![false; self.columns.len()];
        let mut buffer = Row::default();
        for index in 0..self.row_count {
            for (is_used, cell) in is_used.iter_mut().zip(self.row(index, &mut buffer)) {
                *is_used |= cell != blank;
            }
        }
        self.columns.retain(|column| is_used[column.cell]);
        self
    }

    /// Lifts the limit of [`MAX_ROWS`], for a table in which any row may be the one that matters.
    pub fn in_full(self) -> Self {
        Self { max_rows: usize::MAX, ..self }
    }

    pub(super) fn to_text(&self) -> String {
        let mut table = comfy_table::Table::new();
        table.load_style(TableStyle::new().header_separator(LineStyle::none().fill('-')));
        table.set_header(self.columns.iter().map(|column| &column.title));
        let mut buffer = Row::default();
        for index in 0..self.row_count.min(self.max_rows) {
            let cells = self.row(index, &mut buffer);
            table.add_row(self.columns.iter().map(|column| &cells[column.cell]));
        }
        for (layout, column) in table.column_iter_mut().zip(&self.columns) {
            layout.set_padding((if layout.index == 0 { 0 } else { COLUMN_GAP }, 0));
            if !column.is_name {
                layout.set_cell_alignment(CellAlignment::Right);
            }
        }
        let note = self.note_of_cut().map(|note| format!("\n{note}"));
        table.trim_fmt() + &note.unwrap_or_default()
    }

    fn note_of_cut(&self) -> Option<String> {
        let rows = self.row_count.checked_sub(self.max_rows).filter(|&rows| rows > 0)?;
        Some(format!("{} left out. `--format json` gives all.", count_of(rows as u64, "row")))
    }

    pub fn to_html(&self) -> Markup {
        let mut buffer = Row::default();
        html! {
            div.scroll {
                table {
                    thead {
                        tr {
                            @for column in &self.columns {
                                th.name[column.is_name] scope="col" { (column.title) }
                            }
                        }
                    }
                    tbody {
                        @for index in 0..self.row_count.min(self.max_rows) {
                            @let cells = self.row(index, &mut buffer);
                            tr {
                                @for column in &self.columns {
                                    td.name[column.is_name] { (cells[column.cell]) }
                                }
                            }
                        }
                    }
                }
            }
            @if let Some(note) = self.note_of_cut() {
                p.note { (note) }
            }
        }
    }
}
