//! The tables `[rules]`, `[openings]` and `[adjudication]`. Files and manifests have the same ones.

use std::path::PathBuf;

use kriegbench_board::DrawRules;
use kriegbench_game::{
    Adjudication, Advance, BookSpec, Conditions, DrawAdjudication, MAX_PLIES, Opening, Order,
    ResignAdjudication, TablebaseRule, Variant, Verdicts,
};
use kriegbench_referee::RuleSet;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::error::ConfigError;
use super::tree::Node;

/// The three tables with every default spelt out.
#[derive(Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(super) struct ConditionTables {
    /// The referee, the draws and the start
    rules: RulesTable,
    /// The moves that are made for the players
    openings: OpeningsTable,
    /// Ends games of perfect information early
    #[serde(default)]
    #[schemars(!default)]
    adjudication: AdjudicationTable,
}

#[derive(Debug, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct RulesTable {
    /// The rule set of Kriegspiel
    #[schemars(extend("enum" = Vec::from_iter(RuleSet::ALL.iter().map(|rules| rules.name))))]
    referee: String,
    /// Plies without a capture or pawn move that draw
    #[schemars(range(max = MAX_PLIES))]
    reversible_plies: u32,
    /// Plies after which a game is drawn
    #[schemars(range(min = 1, max = MAX_PLIES))]
    max_plies: u32,
    /// Whether threefold repetition draws
    repetition: bool,
    /// The start position
    start_fen: Option<String>,
}

#[derive(Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct OpeningsTable {
    /// Random moves, drawn from the seed
    #[schemars(range(max = 1000))]
    random_plies: u32,
    /// The most plies that the test driver then plays for both sides, towards a rare event
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(max = 1000))]
    steered_plies: Option<u32>,
    /// A fixed opening
    moves: Option<String>,
    /// A file of positions or games
    book: Option<String>,
    /// The order of the book's openings
    #[schemars(extend("enum" = Order::ALL.map(Order::name)))]
    order: Option<String>,
    /// The most plies of each opening in the book
    #[schemars(range(max = MAX_PLIES))]
    plies: Option<u32>,
    /// The first opening to use
    #[schemars(range(min = 1, max = u32::MAX))]
    start: Option<u32>,
    /// How many openings to use
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 1, max = u32::MAX))]
    count: Option<u32>,
    /// When the next opening is taken
    #[schemars(extend("enum" = Advance::ALL.map(Advance::name)))]
    advance: Option<String>,
}

#[derive(Debug, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct AdjudicationTable {
    /// Scores within so many centipawns draw
    #[schemars(range(max = MAX_PLIES))]
    draw_score: Option<u32>,
    /// For how many moves they must hold
    #[schemars(range(min = 1, max = MAX_PLIES))]
    draw_moves: Option<u32>,
    /// The move number after which they count
    #[schemars(range(max = MAX_PLIES))]
    draw_after_move: Option<u32>,
    /// A side so many centipawns behind loses
    #[schemars(range(max = MAX_PLIES))]
    resign_score: Option<u32>,
    /// For how many moves that must hold
    #[schemars(range(min = 1, max = MAX_PLIES))]
    resign_moves: Option<u32>,
    /// Whether both engines must agree
    resign_two_sided: Option<bool>,
    /// Moves after the opening that draw
    #[schemars(range(min = 1, max = MAX_PLIES))]
    max_moves: Option<u32>,
    /// Folders of Syzygy tables
    #[serde(skip_serializing_if = "Option::is_none")]
    tablebases: Option<Vec<String>>,
    /// The most pieces with which they are asked
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(range(min = 3, max = 7))]
    tablebase_pieces: Option<u32>,
    /// Whether a win that takes too long is a draw
    #[serde(skip_serializing_if = "Option::is_none")]
    tablebase_fifty_moves: Option<bool>,
    /// Which of their verdicts end a game
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(extend("enum" = Verdicts::ALL.map(Verdicts::name)))]
    tablebase_verdicts: Option<String>,
}

pub fn read(root: &Node, variant: Variant) -> Result<Conditions, ConfigError> {
    let rules = root.table("rules");
    let defaults = RulesTable::new(RuleSet::STANDARD, variant.default_draws(), None);
    let RulesTable { referee, reversible_plies, max_plies, repetition, start_fen } =
        rules.deserialize_over(&defaults)?;
    let draws = DrawRules { reversible_plies, repetition, max_plies };
    let adjudication = read_adjudication(&root.table("adjudication"), draws)?;
    let start_fen = start_fen.map(|fen| variant.game_loop().check_start(&fen)).transpose();
    let start_fen = start_fen.map_err(|reason| {
        rules.blame("start_fen").error(format!("`start_fen` is not a valid FEN: {reason}"))
    })?;

    let openings = root.table("openings");
    let given_start = rules.get("start_fen").or(openings.get("moves"));
    let has_start = given_start.or(openings.get("book")).is_some();
    let random_plies = Opening::default_for(variant, has_start).random_plies;
    let keys = openings.deserialize_over(&OpeningsTable { random_plies, ..Default::default() })?;
    let book = read_book(&openings, &keys)?;
    if let (Some(_), Some(rival)) = (&book, given_start) {
        return Err(rival.error(format!("give `{}` or a `book`, not both", rival.key)));
    }
    let moves = keys.moves.unwrap_or_default().replace(',', " ");
    let moves = moves.split_whitespace().collect::<Vec<_>>().join(" ");

    let conditions = Conditions {
        variant,
        referee: RuleSet::named(&referee).unwrap_or(RuleSet::STANDARD),
        draws,
        start_fen,
        opening: Opening {
            moves,
            random_plies: keys.random_plies,
            steered_plies: keys.steered_plies.unwrap_or(0),
        },
        book,
        adjudication: if variant.has_perfect_info() {
            adjudication
        } else {
            Adjudication::default()
        },
    };
    if let Some(moves) = openings.get("moves") {
        // Where the start is drawn from the seed, only the game itself can tell.
        let seed = root.get("seed").and_then(|node| node.seed().ok()).unwrap_or(0);
        let checked = variant.game_loop().plays_on(&conditions, seed);
        checked.map_err(|reason| moves.error(format!("in the opening, {reason}")))?;
    }
    Ok(conditions)
}

fn read_book(table: &Node, keys: &OpeningsTable) -> Result<Option<BookSpec>, ConfigError> {
    table.require("book", &["order", "plies", "start", "count", "advance"])?;
    Ok(table.read("book", Node::path)?.map(|path| BookSpec {
        path,
        order: named(&keys.order, &Order::ALL, Order::name).unwrap_or(Order::Shuffle),
        plies: keys.plies,
        start: keys.start.unwrap_or(1),
        count: keys.count,
        advance: named(&keys.advance, &Advance::ALL, Advance::name).unwrap_or(Advance::Round),
    }))
}

fn read_adjudication(table: &Node, draws: DrawRules) -> Result<Adjudication, ConfigError> {
    let keys: AdjudicationTable = table.deserialize()?;
    table.require("draw_score", &["draw_moves", "draw_after_move"])?;
    table.require("resign_score", &["resign_moves", "resign_two_sided"])?;
    let folders = table.read("tablebases", |list| match list.items() {
        [] => Err(list.must_be("a folder, or a list of folders")),
        _ => list.read_items(Node::path),
    })?;
    if folders.is_none() {
        let dependents = ["tablebase_pieces", "tablebase_fifty_moves", "tablebase_verdicts"];
        table.refuse_keys(&dependents, "needs `tablebases`")?;
    }
    let draw = keys.draw_score.map(|score| DrawAdjudication {
        score,
        moves: keys.draw_moves.unwrap_or(1),
        after_move: keys.draw_after_move.unwrap_or(0),
    });
    let resign = keys.resign_score.map(|score| ResignAdjudication {
        score,
        moves: keys.resign_moves.unwrap_or(1),
        is_two_sided: keys.resign_two_sided.unwrap_or(false),
    });
    let tablebases = folders.map(|folders| TablebaseRule {
        folders,
        pieces: keys.tablebase_pieces,
        heeds_fifty_moves: keys.tablebase_fifty_moves.or(TablebaseRule::fifty_moves_under(draws)),
        verdicts: named(&keys.tablebase_verdicts, &Verdicts::ALL, Verdicts::name)
            .unwrap_or(Verdicts::Both),
    });
    Ok(Adjudication { tablebases, draw, resign, max_moves: keys.max_moves })
}

/// The one of `choices` that has the `given` name, which the schema has checked.
fn named<T: Copy>(given: &Option<String>, choices: &[T], name: fn(T) -> &'static str) -> Option<T> {
    choices.iter().copied().find(|&choice| given.as_deref() == Some(name(choice)))
}

impl RulesTable {
    fn new(referee: RuleSet, draws: DrawRules, start_fen: Option<String>) -> Self {
        let DrawRules { reversible_plies, repetition, max_plies } = draws;
        Self {
            referee: referee.name.to_owned(),
            reversible_plies,
            max_plies,
            repetition,
            start_fen,
        }
    }
}

impl ConditionTables {
    pub(super) fn of(conditions: &Conditions) -> Self {
        let Conditions { referee, draws, start_fen, opening, book, adjudication, .. } = conditions;
        let as_text = |path: &PathBuf| path.to_string_lossy().into_owned();
        let book = book.as_ref();
        let openings = OpeningsTable {
            random_plies: opening.random_plies,
            steered_plies: Some(opening.steered_plies).filter(|&plies| plies > 0),
            moves: Some(opening.moves.clone()).filter(|moves| !moves.is_empty()),
            book: book.map(|book| as_text(&book.path)),
            order: book.map(|book| book.order.name().to_owned()),
            plies: book.and_then(|book| book.plies),
            start: book.map(|book| book.start),
            count: book.and_then(|book| book.count),
            advance: book.map(|book| book.advance.name().to_owned()),
        };
        let Adjudication { draw, resign, max_moves, ref tablebases } = *adjudication;
        let tablebases = tablebases.as_ref();
        let adjudication = AdjudicationTable {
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
        Self { rules: RulesTable::new(*referee, *draws, start_fen.clone()), openings, adjudication }
    }
}

/// The adjudication in force, as arguments for `--set`.
pub fn adjudication_overrides(conditions: &Conditions) -> Vec<String> {
    let table = json!(ConditionTables::of(conditions).adjudication);
    let given = table.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null());
    given.map(|(key, value)| format!("adjudication.{key}={value}")).collect()
}
