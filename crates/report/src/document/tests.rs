use std::cell::Cell;

use comfy_table::{CellAlignment, LineStyle, TableStyle};

use super::*;

fn table<'a>(rows: &'a [[&'a str; 3]]) -> Table<'a> {
    Table::new(&["Engine", "Plays"], &["Elo"], rows, |cells, row| {
        for cell in cells {
            row.push(cell);
        }
    })
}

/// The same layout by a library that holds every row.
fn by_comfy_table(rows: &[[&str; 3]]) -> String {
    let mut table = comfy_table::Table::new();
    table.load_style(TableStyle::new().header_separator(LineStyle::none().fill('-')));
    table.set_header(["Engine", "Plays", "Elo"]).add_rows(rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((if index == 0 { 0 } else { 2 }, 0));
        if index == 2 {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
}

#[test]
fn columns_line_up_whatever_the_cells_hold() {
    let cells = ["", "a", "日本語の名前", "e\u{301}", "👩‍🔬", "two\nlong lines", "a\tb\r", " x "];
    assert_eq!(to_text(&[Block::Table(table(&[]))]), by_comfy_table(&[]));
    for first in cells {
        for second in cells {
            let rows = [[first, second, "+1234"], ["plain", first, second]];
            assert_eq!(to_text(&[Block::Table(table(&rows))]), by_comfy_table(&rows));
        }
    }
}

#[test]
fn markdown_escapes_cells_and_drops_blank_columns() {
    let rows = [["a|<b>", "all", "+5"], ["c_d", "all", "all"]];
    let blocks = [Block::Title("#1".into()), Block::Table(table(&rows).without_columns_of("all"))];
    let expected = [
        r"# \#1",
        "",
        "| Engine | Elo |",
        "| --- | --: |",
        r"| a\|&lt;b&gt; | +5 |",
        r"| c\_d | all |",
        "",
    ];
    assert_eq!(to_markdown(&blocks), expected.join("\n"));
}

#[test]
fn a_page_formats_only_the_rows_that_it_shows() {
    let formatted = Cell::new(0);
    let table = Table::new(&[], &["Games"], vec![7; 1000], |games, row| {
        formatted.set(formatted.get() + 1);
        row.push_display(games);
    });
    assert!(table.to_html(3).into_string().contains("997 more rows"));
    assert_eq!(formatted.get(), 3);
}
