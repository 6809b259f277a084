//! A file of aliases, as people and spreadsheets write it.

use std::path::Path;

use kriegbench_game::{Error, input};

const MAX_FILE_BYTES: usize = 16 << 20;
/// Spreadsheets save with any of these. A name may well hold a comma, so the later wins a tie.
const DELIMITERS: [u8; 4] = [b'|', b',', b';', b'\t'];
/// Words in the heading of a column of other names, and in that of the main names.
const ALIAS_WORDS: [&str; 10] =
    ["alias", "nickname", "handle", "synonym", "other", "aka", "also", "old", "former", "alt"];
const NAME_WORDS: [&str; 5] = ["name", "player", "engine", "main", "canonical"];

pub(super) struct Row {
    pub(super) line: usize,
    pub(super) main: String,
    pub(super) aliases: Vec<String>,
}

/// The cells of a row, and its line.
type Cells = (Vec<String>, usize);

/// The rows that name a player. Titles above them and the columns that a heading sets apart are left out.
pub(super) fn read(path: &Path) -> Result<Vec<Row>, Error> {
    let refuse = |reason: String| Error::refused(input::name_of(path), reason);
    let mut text = String::new();
    let has_more = input::open(path, None)?.decoder.read_into(&mut text, MAX_FILE_BYTES + 1);
    if has_more.map_err(|error| refuse(error.to_string()))? {
        return Err(refuse("a file of aliases has a limit of 16 MiB".to_owned()));
    }
    let rows = split(&text).map_err(|error| refuse(error.to_string()))?;
    let Some(first) = rows.iter().position(has_two_names) else {
        let reason = "a row needs a name, and then its other names, with commas between them";
        let Some(&(_, line)) = rows.first() else { return Ok(Vec::new()) };
        return Err(input::refuse_line(path, line, reason));
    };
    let heading = rows.iter().enumerate().find_map(|(at, row)| Some((at, Columns::of(&row.0)?)));
    let mut named = Vec::new();
    for (cells, line) in &rows[heading.as_ref().map_or(first, |(at, _)| at + 1)..] {
        let names = match &heading {
            Some((at, _)) if *cells == rows[*at].0 => continue,
            Some((_, columns)) => {
                columns.pick(cells).map_err(|it| input::refuse_line(path, *line, it))?
            }
            None => cells.iter().collect(),
        };
        let mut names = names.into_iter().filter(|name| !name.is_empty()).cloned();
        named.extend(names.next().map(|main| Row { line: *line, main, aliases: names.collect() }));
    }
    Ok(named)
}

fn has_two_names((cells, _): &Cells) -> bool {
    cells.iter().filter(|cell| !cell.is_empty()).count() > 1
}

/// The rows that are not empty, by the delimiter that a line `sep=` names or that splits the most.
fn split(text: &str) -> Result<Vec<Cells>, csv::Error> {
    if let Some((start, [named, ..])) = text.trim_start_matches('"').as_bytes().split_at_checked(4)
        && start.eq_ignore_ascii_case(b"sep=")
    {
        return Ok(split_by(text, *named)?.into_iter().filter(|&(_, line)| line > 1).collect());
    }
    let splits = DELIMITERS.iter().map(|&delimiter| split_by(text, delimiter));
    let splits = splits.collect::<Result<Vec<_>, _>>()?;
    let count = |rows: &Vec<Cells>| rows.iter().filter(|row| has_two_names(row)).count();
    Ok(splits.into_iter().max_by_key(count).unwrap_or_default())
}

fn split_by(text: &str, delimiter: u8) -> Result<Vec<Cells>, csv::Error> {
    let mut builder = csv::ReaderBuilder::new();
    builder.has_headers(false).flexible(true).delimiter(delimiter).comment(Some(b'#'));
    let mut rows = Vec::new();
    for row in builder.from_reader(text.as_bytes()).records() {
        let row = row?;
        let cells: Vec<String> =
            row.iter().map(|cell| cell.trim().trim_matches('"').to_owned()).collect();
        if cells.iter().any(|cell| !cell.is_empty()) {
            rows.push((cells, row.position().map_or(1, |position| position.line() as usize)));
        }
    }
    Ok(rows)
}

/// What a row of headings says of each column.
struct Columns {
    main: usize,
    /// One with no heading is like the one before it.
    are_aliases: Vec<bool>,
}

impl Columns {
    /// There are none unless `cells` are headings: one for the names, and one for other names.
    fn of(cells: &[String]) -> Option<Self> {
        let mut main = None;
        let mut are_aliases: Vec<bool> = Vec::new();
        for (index, cell) in cells.iter().enumerate() {
            let cell = cell.to_lowercase();
            let words = cell.split(|mark: char| !mark.is_alphabetic()).filter(|it| !it.is_empty());
            let words: Vec<&str> = words.collect();
            let is_among = |word: &str, known: &[&str]| {
                let mut endings = known.iter().filter_map(|stem| word.strip_prefix(stem));
                endings.any(|end| ["", "s", "es"].contains(&end))
            };
            let is_name = |word: &&str| is_among(word, &NAME_WORDS);
            let is_alias = |word: &&str| is_among(word, &ALIAS_WORDS);
            are_aliases.push(match words.first() {
                None if cell.is_empty() => are_aliases.last() == Some(&true),
                Some(_) if words.iter().all(is_name) => {
                    main.get_or_insert(index);
                    false
                }
                _ => {
                    words.iter().any(is_alias) && words.iter().all(|it| is_alias(it) || is_name(it))
                }
            });
        }
        main.filter(|_| are_aliases.contains(&true)).map(|main| Self { main, are_aliases })
    }

    /// The main name of a row, and then its others.
    fn pick<'a>(&self, cells: &'a [String]) -> Result<Vec<&'a String>, &'static str> {
        let is_alias = |index: usize| self.are_aliases[index.min(self.are_aliases.len() - 1)];
        let aliases = (0..cells.len()).filter(|&index| is_alias(index)).map(|index| &cells[index]);
        let mut names: Vec<&String> = aliases.filter(|name| !name.is_empty()).collect();
        match cells.get(self.main).filter(|main| !main.is_empty()) {
            Some(main) => names.insert(0, main),
            None if names.is_empty() => {}
            None => return Err("this row has other names, and no name that they stand for"),
        }
        Ok(names)
    }
}
