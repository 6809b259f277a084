//! The tables `[rules]`, `[openings]` and `[adjudication]`.

use kriegbench_referee::RuleSet;
use serde_json::{Value as Json, json};

use super::ConfigError;
use super::tree::Node;
use crate::game::{Adjudication, DrawOffer, Resignation};
use crate::game::{Advance, BookSpec};
use crate::{Conditions, Opening, Variant};

pub(super) const RULES_KEYS: &[&str] =
    &["referee", "reversible_plies", "max_plies", "repetition", "start_fen"];
pub(super) const OPENINGS_KEYS: &[&str] =
    &["random_plies", "moves", "book", "order", "plies", "start", "advance"];
pub(super) const ADJUDICATION_KEYS: &[&str] = &[
    "draw_score",
    "draw_moves",
    "draw_after_move",
    "resign_score",
    "resign_moves",
    "resign_two_sided",
    "max_moves",
];

pub(super) const MAX_PLIES: u32 = 1_000_000;

/// What the three tables of `root` mean for one variant.
pub(super) fn read(root: &Node, variant: Variant) -> Result<Conditions, ConfigError> {
    let absent = Node::empty_table("", &root.origin);
    let rules = root.get("rules").unwrap_or(&absent).expect_keys(RULES_KEYS)?;
    let openings = root.get("openings").unwrap_or(&absent).expect_keys(OPENINGS_KEYS)?;
    let adjudication = read_adjudication(
        root.get("adjudication").unwrap_or(&absent).expect_keys(ADJUDICATION_KEYS)?,
    )?;

    let referee = rules
        .read("referee", |node| node.choice(RuleSet::ALL, |rules| rules.name))?
        .unwrap_or(RuleSet::STANDARD);
    let mut draws = variant.default_draws();
    let plies = |key, least| rules.read(key, |node| node.integer(least..=MAX_PLIES));
    draws.reversible_plies = plies("reversible_plies", 0)?.unwrap_or(draws.reversible_plies);
    draws.max_plies = plies("max_plies", 1)?.unwrap_or(draws.max_plies);
    draws.repetition = rules.read("repetition", Node::boolean)?.unwrap_or(draws.repetition);
    let start_fen = rules.read("start_fen", |node| {
        let checked = variant.game_loop().check_start(node.text()?);
        checked.map_err(|reason| node.error(format!("`start_fen` is not a valid FEN: {reason}")))
    })?;

    let book = read_book(openings)?;
    if let Some(rival) = rules.get("start_fen").or(openings.get("moves")).filter(|_| book.is_some())
    {
        return Err(rival.error(format!("give `{}` or a `book`, not both", rival.key)));
    }
    let moves = openings.read("moves", Node::text)?;
    let usual =
        Opening::default_for(variant, start_fen.is_some() || moves.is_some() || book.is_some());
    let opening = Opening {
        moves: moves
            .unwrap_or_default()
            .replace(',', " ")
            .split_whitespace()
            .collect::<Vec<_>>()
            .join(" "),
        random_plies: openings
            .read("random_plies", |node| node.integer(0..=1000))?
            .unwrap_or(usual.random_plies),
    };
    let adjudication = if variant.is_open() { adjudication } else { Adjudication::default() };
    let conditions = Conditions { variant, referee, draws, start_fen, opening, book, adjudication };
    if let Some(moves) = openings.get("moves") {
        // Where the start is drawn from the seed, only the game itself can tell.
        let seed = root.get("seed").and_then(|node| node.seed().ok()).unwrap_or(0);
        let checked = variant.game_loop().plays_on(&conditions, seed);
        checked.map_err(|reason| moves.error(format!("in the opening, {reason}")))?;
    }
    Ok(conditions)
}

fn read_book(openings: &Node) -> Result<Option<BookSpec>, ConfigError> {
    let Some(path) = openings.read("book", Node::path)? else {
        let stray = ["order", "plies", "start", "advance"].iter().find_map(|key| openings.get(key));
        return stray
            .map_or(Ok(None), |node| Err(node.error(format!("`{}` needs a `book`", node.key))));
    };
    Ok(Some(BookSpec {
        path,
        is_shuffled: openings
            .read("order", |node| node.choice(&[true, false], order_name))?
            .unwrap_or(true),
        plies: openings.read("plies", |node| node.integer(0..=MAX_PLIES))?,
        start: openings.read("start", |node| node.integer(1..=u32::MAX))?.unwrap_or(1),
        advance: openings
            .read("advance", |node| node.choice(&Advance::ALL, Advance::name))?
            .unwrap_or(Advance::Round),
    }))
}

fn order_name(is_shuffled: bool) -> &'static str {
    if is_shuffled { "shuffle" } else { "sequential" }
}

fn read_adjudication(table: &Node) -> Result<Adjudication, ConfigError> {
    for key in ADJUDICATION_KEYS {
        let score = format!("{}_score", key.split('_').next().unwrap_or_default());
        if let Some(node) =
            table.get(key).filter(|_| *key != "max_moves" && table.get(&score).is_none())
        {
            return Err(node.error(format!("`{key}` needs a `{score}`")));
        }
    }
    let count = |key, least| table.read(key, |node| node.integer(least..=MAX_PLIES));
    let (draw_moves, after_move) =
        (count("draw_moves", 1)?.unwrap_or(1), count("draw_after_move", 0)?.unwrap_or(0));
    let (resign_moves, is_two_sided) = (
        count("resign_moves", 1)?.unwrap_or(1),
        table.read("resign_two_sided", Node::boolean)?.unwrap_or(false),
    );
    Ok(Adjudication {
        draw: count("draw_score", 0)?.map(|score| DrawOffer {
            score,
            moves: draw_moves,
            after_move,
        }),
        resign: count("resign_score", 0)?.map(|score| Resignation {
            score,
            moves: resign_moves,
            is_two_sided,
        }),
        max_moves: count("max_moves", 1)?,
    })
}

/// The three tables with every default spelt out.
pub(crate) fn to_json(conditions: &Conditions) -> Json {
    let Conditions { referee, draws, start_fen, opening, book, adjudication, .. } = conditions;
    let (Adjudication { draw, resign, max_moves }, book) = (adjudication, book.as_ref());
    json!({
        "rules": {
            "referee": referee.name,
            "reversible_plies": draws.reversible_plies,
            "max_plies": draws.max_plies,
            "repetition": draws.repetition,
            "start_fen": start_fen,
        },
        "openings": {
            "random_plies": opening.random_plies,
            "moves": (!opening.moves.is_empty()).then_some(&opening.moves),
            "book": book.map(|book| book.path.to_string_lossy()),
            "order": book.map(|book| order_name(book.is_shuffled)),
            "plies": book.and_then(|book| book.plies),
            "start": book.map(|book| book.start),
            "advance": book.map(|book| book.advance.name()),
        },
        "adjudication": {
            "draw_score": draw.map(|draw| draw.score),
            "draw_moves": draw.map(|draw| draw.moves),
            "draw_after_move": draw.map(|draw| draw.after_move),
            "resign_score": resign.map(|resign| resign.score),
            "resign_moves": resign.map(|resign| resign.moves),
            "resign_two_sided": resign.map(|resign| resign.is_two_sided),
            "max_moves": max_moves,
        },
    })
}

impl Conditions {
    /// The adjudication in force, as arguments for `--set`.
    pub fn adjudication_overrides(&self) -> Vec<String> {
        let tables = to_json(self);
        let set = tables["adjudication"]
            .as_object()
            .into_iter()
            .flatten()
            .filter(|entry| !entry.1.is_null());
        set.map(|(key, value)| format!("adjudication.{key}={value}")).collect()
    }
}
