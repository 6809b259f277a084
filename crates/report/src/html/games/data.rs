//! The JSON of a page's games, which `games.js` reads. What many games share is in it once.

use std::collections::{BTreeMap, HashMap};
use std::hash::Hash;

use kriegbench_board::{Color, Ending, side_name};
use kriegbench_game::{Game, Step};
use kriegbench_tournament::Run;
use kriegbench_tournament::analysis::Beliefs;
use kriegbench_tournament::store::Entry;
use serde_json::{Map, Value, json};

use super::beliefs::frames;
use super::steps::{Board, ShortStep, shorten};
use crate::alias::names_of;
use crate::game::{
    annotation, describe_ending, describe_result, first_move_number, shell_quote,
    stored_replay_line,
};
use crate::{Alias, Example, messages};

/// A list of numbers is a string. Each number ends in one of the first 64 digits, and the others lead up to that.
const DIGITS: &str =
    "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz-_!#$%&()*+,./:;=?@[]^{|}~";
const LAST_DIGITS: usize = 64;
/// Each game is an array of these. `twin` is White's half points in the other game of the pair, and `more` is
/// an object with what few games have.
const COLUMNS: [&str; 13] = [
    "id", "white", "black", "result", "twin", "ending", "plies", "upset", "outcome", "setup",
    "steps", "replay", "more",
];
const MAX_FAULT_CHARS: usize = 300;

/// All of one game that takes time to work out. It holds only what the `blind` side knows.
pub(super) struct Replay {
    setup: String,
    steps: Vec<ShortStep>,
    line: String,
    more: Map<String, Value>,
}

impl Replay {
    pub(super) fn new(
        run: &Run,
        game: &Game,
        steps: &[Step],
        beliefs: Option<&[Beliefs; 2]>,
        blind: Option<Color>,
    ) -> Self {
        let record = &game.record;
        let mut more = Map::new();
        let mut add = |key: &str, value| more.insert(key.to_owned(), value);
        if let number @ 2.. = first_move_number(record) {
            add("number", json!(number));
        }
        if let Some(beliefs) = beliefs.filter(|_| !record.variant.has_perfect_info()) {
            let known =
                Color::ALL.into_iter().zip(beliefs).filter(|&(side, _)| blind != Some(!side));
            let warnings = known.clone().filter(|(_, own)| own.blocker.is_some());
            let warnings = warnings.filter_map(|(side, own)| messages::beliefs_warning(side, own));
            add("warnings", warnings.collect());
            let asked = known.filter(|(_, own)| !own.after.is_empty());
            let of_side = |(side, own)| (side_name(side), json!(frames(own, steps, blind)));
            add("beliefs", asked.map(of_side).collect());
        }
        let mut line = String::new();
        if blind.is_none() {
            line = stored_replay_line(run, game).unwrap_or_default();
            if steps.iter().any(|step| step.note.is_some()) {
                let notes = steps.iter().map(|step| step.note.map(annotation).unwrap_or_default());
                add("notes", json!(notes.collect::<Vec<_>>().join(",")));
            }
            if let Some(log) = run.fault(game) {
                let first_line = log.chars().take_while(|&mark| mark != '\n');
                add("fault", json!(first_line.take(MAX_FAULT_CHARS).collect::<String>()));
            }
        }
        let board = Board::of_fen(&record.start_fen(), blind);
        Self { setup: board.setup(), steps: shorten(board, steps, blind), line, more }
    }
}

/// Numbers its values in the order in which they first come.
#[derive(Default)]
struct Numbering<T>(HashMap<T, usize>);

impl<T: Hash + Eq> Numbering<T> {
    fn of(&mut self, value: T) -> usize {
        let next = self.0.len();
        *self.0.entry(value).or_insert(next)
    }

    fn values(&self) -> impl Iterator<Item = &T> {
        self.0
            .iter()
            .map(|(value, number)| (number, value))
            .collect::<BTreeMap<_, _>>()
            .into_values()
    }
}

pub(super) struct PageData<'a> {
    run: &'a Run,
    /// The games that the page would hold if it had the room.
    total: u64,
    pub(super) blind: Option<Color>,
    shapes: Numbering<String>,
    texts: Numbering<String>,
    /// Each as all its names.
    players: Numbering<Vec<String>>,
    games: Vec<Value>,
    examples: Vec<Value>,
}

impl<'a> PageData<'a> {
    pub(super) fn new(run: &'a Run, total: u64, blind: Option<Color>) -> Self {
        let (shapes, texts, players, games, examples) = Default::default();
        Self { run, total, blind, shapes, texts, players, games, examples }
    }

    pub(super) fn add(
        &mut self,
        entry: &Entry,
        Replay { setup, steps, line, mut more }: Replay,
        aliases: &[Alias],
        upset: u8,
        is_counted: bool,
    ) {
        let record = &entry.game.record;
        let [white, black] = Color::ALL.map(|side| {
            self.players.of(names_of(entry, side, aliases).map(str::to_owned).collect())
        });
        let mut packed_steps = String::new();
        for ShortStep { shape, squares } in steps {
            pack(self.shapes.of(shape), &mut packed_steps);
            squares.into_iter().flatten().for_each(|it| pack(it as usize, &mut packed_steps));
        }
        // Most of its flags are those of other games.
        let mut packed_line = String::new();
        for part in line.split_inclusive("--").flat_map(|flag| flag.split_inclusive('#')) {
            pack(self.texts.of(part.to_owned()), &mut packed_line);
        }
        if !is_counted {
            more.insert("uncounted".to_owned(), json!(true));
        }
        let row: [Value; COLUMNS.len()] = [
            json!(entry.game.id()),
            json!(white),
            json!(black),
            json!(record.result()),
            json!(self.run.half_points_of_twin(entry.index).filter(|_| self.blind.is_none())),
            json!(record.outcome.ending as usize),
            json!(record.plies()),
            json!(upset),
            json!(self.texts.of(describe_result(record))),
            json!(self.texts.of(setup)),
            json!(packed_steps),
            json!(packed_line),
            more.into(),
        ];
        self.games.push(Vec::from(row).into());
    }

    pub(super) fn add_example(&mut self, example: &Example) {
        let squares: Vec<String> = example.squares.iter().map(ToString::to_string).collect();
        let json =
            json!({ "address": example.address(), "note": example.note, "squares": squares });
        if !self.examples.contains(&json) {
            self.examples.push(json);
        }
    }

    /// JSON that is safe inside a `script` element.
    pub(super) fn to_json(&self) -> String {
        let ending = |ending: Ending| json!({ "word": ending.word(), "text": describe_ending(ending), "isFault": ending.is_forfeit() });
        let names = self.players.values().flatten();
        let json = json!({
            "total": self.total,
            "stored": self.run.journal.results.games(),
            "digits": [&DIGITS[..LAST_DIGITS], &DIGITS[LAST_DIGITS..]],
            "endings": Ending::all().map(ending).collect::<Value>(),
            "players": self.players.values().collect::<Vec<_>>(),
            "quotedNames": names.map(|name| json!([name, shell_quote(name)])).collect::<Value>(),
            "shapes": self.shapes.values().collect::<Vec<_>>(),
            "texts": self.texts.values().collect::<Vec<_>>(),
            "examples": self.examples,
            "columns": COLUMNS,
            "games": self.games,
        });
        json.to_string().replace('<', "\\u003c")
    }
}

fn pack(number: usize, text: &mut String) {
    const LEADING_DIGITS: usize = DIGITS.len() - LAST_DIGITS;
    let digit = |value: usize| char::from(DIGITS.as_bytes()[value]);
    // The lowest first.
    let mut high = number / LAST_DIGITS;
    while high > 0 {
        text.push(digit(LAST_DIGITS + high % LEADING_DIGITS));
        high /= LEADING_DIGITS;
    }
    text.push(digit(number % LAST_DIGITS));
}
