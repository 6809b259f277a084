use std::cell::Cell;

use super::*;

fn table<'a>(rows: &'a [[&'a str; 3]]) -> Table<'a> {
    let table = Table::of(rows).name("Engine", |row| row[0]).name("Plays", |row| row[1]);
    table.number("Elo", |row| row[2].to_owned()).build()
}

#[test]
fn columns_line_up_whatever_the_cells_hold() {
    let rows = [["日本語", "two\nlines", "+1234"], ["e\u{301}", "", "-5"]];
    let expected = [
        "Engine  Plays    Elo",
        "--------------------",
        "日本語  two    +1234",
        "        lines",
        "e\u{301}                 -5",
    ];
    assert_eq!(to_text(&[Block::Table(table(&rows))]), expected.join("\n"));
}

#[test]
fn a_terminal_gets_the_first_rows_of_a_long_table() {
    let rows = vec![["a", "b", "0"]; MAX_ROWS + 3];
    let count_rows = |text: &str| text.lines().filter(|line| line.contains('0')).count();
    let text = to_text(&[Block::Table(table(&rows))]);
    assert_eq!(count_rows(&text), MAX_ROWS);
    assert!(text.ends_with("\n3 rows left out. `--format json` gives all."), "{text}");
    assert_eq!(count_rows(&to_text(&[Block::Table(table(&rows).in_full())])), rows.len());
    assert_eq!(count_rows(&to_markdown(&[Block::Table(table(&rows))])), rows.len());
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
    let table = Table::of([7; 1000]).name("Games", |_| formatted.replace(formatted.get() + 1));
    assert!(table.build().to_html().into_string().contains("800 rows left out"));
    assert_eq!(formatted.get(), MAX_ROWS);
}

#[test]
fn words_between_backticks_are_code_and_a_name_keeps_its_own() {
    let text = "a`b asks `any` (`x_y`) of c`d, and `<i>`";
    let page = "a`b asks <code>any</code> (<code>x_y</code>) of c`d, and <code>&lt;i&gt;</code>";
    assert_eq!(prose(text).into_string(), page);
    let markdown = r"a\`b asks `any` (`x_y`) of c\`d, and \`&lt;i&gt;\`";
    assert_eq!(to_markdown(&[Block::Paragraph(text.into())]).trim_end(), markdown);
}
