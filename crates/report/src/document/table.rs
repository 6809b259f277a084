//! A table whose rows are formatted as they are written, so that its size costs no memory.

use std::borrow::Cow;

use maud::{Markup, html};

use crate::row::Row;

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

    pub fn to_html(&self, max_rows: usize) -> Markup {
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
                        @for index in 0..self.row_count.min(max_rows) {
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
            @if self.row_count > max_rows {
                p.note { (self.row_count - max_rows) " more rows are in the run's CSV files." }
            }
        }
    }
}
