//! A table whose cells are formatted as they are written, so that a million rows take little memory.

use std::rc::Rc;

use comfy_table::{CellAlignment, LineStyle, TableStyle};
use maud::{Markup, html};

use super::code_spans::prose;
use crate::game_list::GameList;
use crate::numbers::{count, count_of};

/// The most rows of a table in a terminal or on a page, and the most engines in a chart.
pub(crate) const MAX_ROWS: usize = 200;
const COLUMN_GAP: u16 = 2;

pub(super) struct Column<'a> {
    pub(super) title: String,
    /// Names are aligned left, and numbers right.
    pub(super) is_name: bool,
    /// Gives the cell of the row with this index.
    cell: Box<dyn Fn(usize) -> String + 'a>,
    /// What a page has in its place.
    markup: Option<Box<dyn Fn(usize) -> Markup + 'a>>,
    /// Whether it tells the rows apart, and so stays in view on a page.
    is_key: bool,
}

pub struct Table<'a> {
    pub(super) columns: Vec<Column<'a>>,
    pub(super) row_count: usize,
    max_rows: usize,
}

/// Takes the columns of a table, each as its title and the way from a row's item to its cell.
pub struct TableBuilder<'a, T> {
    items: Rc<[T]>,
    columns: Vec<Column<'a>>,
}

impl<'a, T: Copy + 'a> TableBuilder<'a, T> {
    pub fn name<C: ToString>(self, title: &str, cell: impl Fn(T) -> C + 'a) -> Self {
        self.column(title, true, cell)
    }

    pub fn number(self, title: &str, cell: impl Fn(T) -> String + 'a) -> Self {
        self.column(title, false, cell)
    }

    fn column<C: ToString>(mut self, title: &str, is_name: bool, of: impl Fn(T) -> C + 'a) -> Self {
        let items = self.items.clone();
        let cell = Box::new(move |index: usize| of(items[index]).to_string());
        let is_key = self.columns.is_empty();
        self.columns.push(Column { title: title.to_owned(), is_name, cell, markup: None, is_key });
        self
    }

    /// Gives the last column other cells on a page, such as links.
    pub fn html(mut self, of: impl Fn(T) -> Markup + 'a) -> Self {
        let items = self.items.clone();
        if let Some(column) = self.columns.last_mut() {
            column.markup = Some(Box::new(move |index| of(items[index])));
        }
        self
    }

    /// Says that the rows are told apart by the last column as well as by the first.
    pub fn key(mut self) -> Self {
        self.columns.last_mut().into_iter().for_each(|column| column.is_key = true);
        self
    }

    /// A number of games, which on a page leads to their list.
    pub fn games(
        self,
        title: &str,
        number: impl Fn(T) -> u64 + Copy + 'a,
        list: impl Fn(T) -> GameList + 'a,
    ) -> Self {
        self.number(title, move |row| count(number(row)))
            .html(move |row| list(row).link_count(number(row)))
    }

    pub fn build(self) -> Table<'a> {
        Table { columns: self.columns, row_count: self.items.len(), max_rows: MAX_ROWS }
    }
}

impl<'a> Table<'a> {
    /// A table with a row for each of `items`.
    pub fn of<T>(items: impl IntoIterator<Item = T>) -> TableBuilder<'a, T> {
        TableBuilder { items: items.into_iter().collect(), columns: Vec::new() }
    }

    pub(super) fn row(&self, index: usize) -> impl Iterator<Item = String> {
        self.columns.iter().map(move |column| (column.cell)(index))
    }

    /// Drops each column whose cells all read `blank`.
    pub fn without_columns_of(mut self, blank: &str) -> Self {
        self.columns.retain(|column| (0..self.row_count).any(|row| (column.cell)(row) != blank));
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
        for index in 0..self.row_count.min(self.max_rows) {
            table.add_row(self.row(index));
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
        html! {
            div.scroll {
                table {
                    thead {
                        tr {
                            @for column in &self.columns {
                                th.name[column.is_name].key[column.is_key] scope="col" { (column.title) }
                            }
                        }
                    }
                    tbody {
                        @for index in 0..self.row_count.min(self.max_rows) {
                            tr {
                                @for column in &self.columns {
                                    td.name[column.is_name].key[column.is_key] {
                                        @match &column.markup {
                                            Some(markup) => (markup(index)),
                                            None => ((column.cell)(index)),
                                        }
                                    }
                                }
                            }
                        }
                    }
                }
            }
            @if let Some(note) = self.note_of_cut() {
                p.note { (prose(&note)) }
            }
        }
    }
}
