//! A test suite in EPD, as the tables that a file of cases would have.

use std::path::Path;
use std::sync::Arc;

use kriegbench_game::{Error, Variant, input};
use kriegbench_notation::book::{PositionLine, is_blank_or_comment};
use kriegbench_notation::epd;
use kriegbench_tournament::ConfigError;
use kriegbench_tournament::config::{Node, Origin, Source, Value};

const MAX_BYTES: usize = 1 << 20;

/// The tree of the file at `path`, unless that is no EPD. Standard input is left unread.
pub(super) fn read(path: &Path) -> Result<Option<Node>, Error> {
    if !path.is_file() {
        return Ok(None);
    }
    let (mut text, mut decoder) = input::open_head(path, None)?;
    let starts_with_position =
        |line| PositionLine::read(line).is_some_and(|line| line.label.trim().is_empty());
    let is_named_so = input::text_extension(path) == "epd";
    if !is_named_so
        && !text.lines().find(|line| !is_comment(line)).is_some_and(starts_with_position)
    {
        return Ok(None);
    }
    let has_more = decoder.read_into(&mut text, MAX_BYTES);
    if has_more.map_err(|error| Error::refused(path, error.to_string()))? || text.len() > MAX_BYTES
    {
        return Err(Error::refused(path, "a suite has a limit of 1 MiB"));
    }
    let source = Arc::new(Source { name: path.display().to_string(), text });
    let mut cases = Vec::new();
    let mut offset = 0;
    for line in source.text.split_inclusive('\n') {
        let origin = Origin::At(source.clone(), offset);
        offset += line.len();
        match PositionLine::read(line.trim()) {
            _ if is_comment(line) => {}
            Some(position) => cases.push(case_of(&position, &origin)?),
            // A title.
            None if cases.is_empty() => {}
            None => {
                let reason = "this line holds no position; if it is a remark, start it with #";
                return Err(origin.error(reason).into());
            }
        }
    }
    if cases.is_empty() {
        return Err(Error::refused(path, "the suite holds no position"));
    }
    let origin = Origin::Named(source.name.clone());
    let mut root = Node::empty_table("", &origin);
    root.set(Node::new("case", Value::List(cases), &origin))?;
    Ok(Some(root))
}

fn is_comment(line: &str) -> bool {
    is_blank_or_comment(line) || line.trim_start().starts_with(';')
}

fn case_of(position: &PositionLine, origin: &Origin) -> Result<Node, ConfigError> {
    if position.has_second_position {
        return Err(origin.error("this line has a second position"));
    }
    let starts = |variant: Variant, fen: &str| variant.game_loop().check_start(fen).is_ok();
    let mended = epd::without_void_rights(&position.fen, |fen| starts(Variant::Chess960, fen));
    let fen = mended.as_ref().unwrap_or(&position.fen);
    let variant =
        if starts(Variant::Orthodox, fen) { Variant::Orthodox } else { Variant::Chess960 };
    let name = position.operands("id").next().unwrap_or_default();

    let mut case = Node::empty_table("case", origin);
    for (key, text) in
        [("variant", variant.name()), ("fen", fen), ("opening", &position.moves), ("name", name)]
    {
        if !text.is_empty() {
            case.set(Node::text_node(key, text, origin))?;
        }
    }
    let mut has_moves = false;
    for (key, opcode) in [("best", "bm"), ("avoid", "am")] {
        let moves: Vec<Node> =
            position.moves_after(opcode).map(|mv| Node::text_node(key, mv, origin)).collect();
        has_moves |= !moves.is_empty();
        case.set(Node::new(key, Value::List(moves), origin))?;
    }
    if has_moves {
        Ok(case)
    } else {
        Err(origin.error("a position needs moves after `bm` or `am`"))
    }
}
