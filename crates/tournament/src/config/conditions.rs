//! The tables `[rules]`, `[openings]` and `[adjudication]`.

use std::path::PathBuf;

use kriegbench_board::DrawRules;
pub use kriegbench_game::MAX_PLIES;
use kriegbench_game::{
    Adjudication, Advance, BookSpec, Conditions, DrawAdjudication, Opening, Order,
    ResignAdjudication, TablebaseRule, Variant, Verdicts,
};
use kriegbench_referee::RuleSet;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::Node;
use super::keys::{Key, Shape};
use crate::config::ConfigError;

pub(super) const RULES_KEYS: &[Key] = &[
    Key::new("referee", RULE_SET, "The rule set of Kriegspiel"),
    Key::new("reversible_plies", FROM_ZERO, "Plies without a capture or pawn move that draw"),
    Key::new("max_plies", FROM_ONE, "Plies after which a game is drawn"),
    Key::new("repetition", Shape::Flag, "Whether threefold repetition draws"),
    Key::new("start_fen", Shape::Text, "The start position"),
];
pub(super) const OPENINGS_KEYS: &[Key] = &[
    Key::new(
        "random_plies",
        Shape::Count(0, MAX_RANDOM_PLIES as u64),
        "Random moves, drawn from the seed",
    ),
    Key::new("moves", Shape::Text, "A fixed opening"),
    Key::new("book", Shape::Text, "A file of positions or games"),
    Key::new(
        "order",
        Shape::Choice(|| Order::ALL.map(Order::name).to_vec()),
        "The order of the book's openings",
    ),
    Key::new("plies", FROM_ZERO, "The most plies of each opening in the book"),
    Key::new("start", Shape::Count(1, u32::MAX as u64), "The first opening to use"),
    Key::new("count", Shape::Count(1, u32::MAX as u64), "How many openings to use"),
    Key::new(
        "advance",
        Shape::Choice(|| Advance::ALL.map(Advance::name).to_vec()),
        "When the next opening is taken",
    ),
];
pub(super) const ADJUDICATION_KEYS: &[Key] = &[
    Key::new("draw_score", FROM_ZERO, "Scores within so many centipawns draw"),
    Key::new("draw_moves", FROM_ONE, "For how many moves they must hold"),
    Key::new("draw_after_move", FROM_ZERO, "The move number after which they count"),
    Key::new("resign_score", FROM_ZERO, "A side so many centipawns behind loses"),
    Key::new("resign_moves", FROM_ONE, "For how many moves that must hold"),
    Key::new("resign_two_sided", Shape::Flag, "Whether both engines must agree"),
    Key::new("max_moves", FROM_ONE, "Moves after the opening that draw"),
    Key::new("tablebases", Shape::Many(&Shape::Text), "Folders of Syzygy tables"),
    Key::new("tablebase_pieces", Shape::Count(3, 7), "The most pieces with which they are asked"),
    Key::new("tablebase_fifty_moves", Shape::Flag, "Whether a win that takes too long is a draw"),
    Key::new(
        "tablebase_verdicts",
        Shape::Choice(|| Verdicts::ALL.map(Verdicts::name).to_vec()),
        "Which of their verdicts end a game",
    ),
];

const RULE_SET: Shape = Shape::Choice(|| RuleSet::ALL.iter().map(|rules| rules.name).collect());
const FROM_ZERO: Shape = Shape::Count(0, MAX_PLIES as u64);
const FROM_ONE: Shape = Shape::Count(1, MAX_PLIES as u64);
const MAX_RANDOM_PLIES: u32 = 1000;

/// What the three tables of `root` mean for one variant.
pub fn read(root: &Node, variant: Variant) -> Result<Conditions, ConfigError> {
    let absent = Node::empty_table("", &root.origin);
    let table = |name, keys: &[Key]| root.get(name).unwrap_or(&absent).expect_keys(keys);
    let rules = table("rules", RULES_KEYS)?;
    let openings = table("openings", OPENINGS_KEYS)?;

    let referee = rules.read("referee", |node| node.choice(RuleSet::ALL, |rules| rules.name))?;
    let mut draws = variant.default_draws();
    let plies = |key, least| rules.read(key, |node| node.integer(least..=MAX_PLIES));
    draws.reversible_plies = plies("reversible_plies", 0)?.unwrap_or(draws.reversible_plies);
    draws.max_plies = plies("max_plies", 1)?.unwrap_or(draws.max_plies);
    draws.repetition = rules.read("repetition", Node::boolean)?.unwrap_or(draws.repetition);
    let adjudication = read_adjudication(table("adjudication", ADJUDICATION_KEYS)?, draws)?;
    let start_fen = rules.read("start_fen", |node| {
        let checked = variant.game_loop().check_start(node.text()?);
        checked.map_err(|reason| node.error(format!("`start_fen` is not a valid FEN: {reason}")))
    })?;

    let book = read_book(openings)?;
    if book.is_some()
        && let Some(rival) = rules.get("start_fen").or(openings.get("moves"))
    {
        return Err(rival.error(format!("give `{}` or a `book`, not both", rival.key)));
    }
    let opening = read_opening(openings, variant, start_fen.is_some() || book.is_some())?;
    let conditions = Conditions {
        variant,
        referee: referee.unwrap_or(RuleSet::STANDARD),
        draws,
        start_fen,
        opening,
        book,
        adjudication: if variant.is_open() { adjudication } else { Adjudication::default() },
    };
    if let Some(moves) = openings.get("moves") {
        // Where the start is drawn from the seed, only the game itself can tell.
        let seed = root.get("seed").and_then(|node| node.seed().ok()).unwrap_or(0);
        let checked = variant.game_loop().plays_on(&conditions, seed);
        checked.map_err(|reason| moves.error(format!("in the opening, {reason}")))?;
    }
    Ok(conditions)
}

fn read_opening(
    openings: &Node,
    variant: Variant,
    has_start: bool,
) -> Result<Opening, ConfigError> {
    let moves = openings.read("moves", Node::text)?;
    let mut opening = Opening::default_for(variant, has_start || moves.is_some());
    let moves = moves.unwrap_or_default().replace(',', " ");
    opening.moves = moves.split_whitespace().collect::<Vec<_>>().join(" ");
    if let Some(node) = openings.get("random_plies") {
        opening.random_plies = node.integer(0..=MAX_RANDOM_PLIES)?;
    }
    Ok(opening)
}

fn read_book(openings: &Node) -> Result<Option<BookSpec>, ConfigError> {
    let Some(path) = openings.read("book", Node::path)? else {
        openings.refuse_keys(&["order", "plies", "start", "count", "advance"], "needs a `book`")?;
        return Ok(None);
    };
    let order = openings.read("order", |node| node.choice(&Order::ALL, Order::name))?;
    let advance = openings.read("advance", |node| node.choice(&Advance::ALL, Advance::name))?;
    Ok(Some(BookSpec {
        path,
        order: order.unwrap_or(Order::Shuffle),
        plies: openings.read("plies", |node| node.integer(0..=MAX_PLIES))?,
        start: openings.read("start", |node| node.integer(1..=u32::MAX))?.unwrap_or(1),
        count: openings.read("count", |node| node.integer(1..=u32::MAX))?,
        advance: advance.unwrap_or(Advance::Round),
    }))
}

fn read_tablebases(table: &Node, draws: DrawRules) -> Result<Option<TablebaseRule>, ConfigError> {
    let Some(node) = table.get("tablebases") else {
        let keys = ["tablebase_pieces", "tablebase_fifty_moves", "tablebase_verdicts"];
        table.refuse_keys(&keys, "needs `tablebases`")?;
        return Ok(None);
    };
    if node.items().is_empty() {
        return Err(node.must_be("a folder, or a list of folders"));
    }
    let verdicts =
        table.read("tablebase_verdicts", |node| node.choice(&Verdicts::ALL, Verdicts::name))?;
    Ok(Some(TablebaseRule {
        folders: node.items().iter().map(Node::path).collect::<Result<_, _>>()?,
        pieces: table.read("tablebase_pieces", |node| node.integer(3..=7))?,
        heeds_fifty_moves: table
            .read("tablebase_fifty_moves", Node::boolean)?
            .or(TablebaseRule::fifty_moves_under(draws)),
        verdicts: verdicts.unwrap_or(Verdicts::Both),
    }))
}

fn read_adjudication(table: &Node, draws: DrawRules) -> Result<Adjudication, ConfigError> {
    let count = |key, least| table.read(key, |node| node.integer(least..=MAX_PLIES));
    let mut adjudication =
        Adjudication { tablebases: read_tablebases(table, draws)?, ..Adjudication::default() };
    if let Some(score) = count("draw_score", 0)? {
        adjudication.draw = Some(DrawAdjudication {
            score,
            moves: count("draw_moves", 1)?.unwrap_or(1),
            after_move: count("draw_after_move", 0)?.unwrap_or(0),
        });
    } else {
        table.refuse_keys(&["draw_moves", "draw_after_move"], "needs a `draw_score`")?;
    }
    if let Some(score) = count("resign_score", 0)? {
        adjudication.resign = Some(ResignAdjudication {
            score,
            moves: count("resign_moves", 1)?.unwrap_or(1),
            is_two_sided: table.read("resign_two_sided", Node::boolean)?.unwrap_or(false),
        });
    } else {
        table.refuse_keys(&["resign_moves", "resign_two_sided"], "needs a `resign_score`")?;
    }
    adjudication.max_moves = count("max_moves", 1)?;
    Ok(adjudication)
}

/// The three tables with every default spelt out.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct StoredConditions {
    rules: StoredRules,
    openings: StoredOpenings,
    #[serde(default)]
    adjudication: StoredAdjudication,
}

#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredRules {
    referee: String,
    reversible_plies: u32,
    max_plies: u32,
    repetition: bool,
    start_fen: Option<String>,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredOpenings {
    random_plies: u32,
    moves: Option<String>,
    book: Option<String>,
    order: Option<String>,
    plies: Option<u32>,
    start: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    count: Option<u32>,
    advance: Option<String>,
}

#[derive(Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredAdjudication {
    draw_score: Option<u32>,
    draw_moves: Option<u32>,
    draw_after_move: Option<u32>,
    resign_score: Option<u32>,
    resign_moves: Option<u32>,
    resign_two_sided: Option<bool>,
    max_moves: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tablebases: Option<Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tablebase_pieces: Option<u32>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tablebase_fifty_moves: Option<bool>,
    #[serde(skip_serializing_if = "Option::is_none")]
    tablebase_verdicts: Option<String>,
}

impl StoredConditions {
    pub(super) fn of(conditions: &Conditions) -> Self {
        let Conditions { referee, draws, start_fen, opening, book, adjudication, .. } = conditions;
        let rules = StoredRules {
            referee: referee.name.to_owned(),
            reversible_plies: draws.reversible_plies,
            max_plies: draws.max_plies,
            repetition: draws.repetition,
            start_fen: start_fen.clone(),
        };
        let mut openings =
            StoredOpenings { random_plies: opening.random_plies, ..StoredOpenings::default() };
        if !opening.moves.is_empty() {
            openings.moves = Some(opening.moves.clone());
        }
        if let Some(book) = book {
            openings.book = Some(book.path.to_string_lossy().into_owned());
            openings.order = Some(book.order.name().to_owned());
            openings.plies = book.plies;
            openings.start = Some(book.start);
            openings.count = book.count;
            openings.advance = Some(book.advance.name().to_owned());
        }
        let Adjudication { draw, resign, max_moves, ref tablebases } = *adjudication;
        let tablebases = tablebases.as_ref();
        let as_text = |path: &PathBuf| path.to_string_lossy().into_owned();
        let adjudication = StoredAdjudication {
            draw_score: draw.map(|draw| draw.score),
            draw_moves: draw.map(|draw| draw.moves),
            draw_after_move: draw.map(|draw| draw.after_move),
            resign_score: resign.map(|resign| resign.score),
            resign_moves: resign.map(|resign| resign.moves),
            resign_two_sided: resign.map(|resign| resign.is_two_sided),
            max_moves,
            tablebases: tablebases.map(|rule| rule.folders.iter().map(as_text).collect()),
            tablebase_pieces: tablebases.and_then(|rule| rule.pieces),
            tablebase_fifty_moves: tablebases.and_then(|rule| rule.heeds_fifty_moves),
            tablebase_verdicts: tablebases.map(|rule| rule.verdicts.name().to_owned()),
        };
        Self { rules, openings, adjudication }
    }
}

/// The adjudication in force, as arguments for `--set`.
pub fn adjudication_overrides(conditions: &Conditions) -> Vec<String> {
    let table = json!(StoredConditions::of(conditions).adjudication);
    let mut overrides = Vec::new();
    for (key, value) in table.as_object().into_iter().flatten() {
        if !value.is_null() {
            overrides.push(format!("adjudication.{key}={value}"));
        }
    }
    overrides
}
