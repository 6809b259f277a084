//! Reading Kriegspiel PGN: each attempt goes through the referee again.

use kriegbench_board::{DrawRules, Ending, Move, Position, Rules};
use kriegbench_referee::{Announcement, Answer, Attempt, Checks, Referee, RuleSet};

use super::comment::{self, Lists};
use super::read_attempt;
use crate::Notation;
use crate::pgn::{Game, Item, PgnError, label};

/// The tag that names the referee's rule set.
pub const RULES_TAG: &str = "KriegspielRules";
/// The rule set whose announcements games from other programs come nearest to.
const FOREIGN_RULES: &str = "wild16";

/// Whether the game's tags or comments are those of Kriegspiel.
pub fn is_kriegspiel(game: &Game) -> bool {
    let is_announced = |item| match item {
        Item::Comment(text) if text.starts_with('(') => comment::split(text)
            .is_some_and(|lists| comment::are_announcements(&lists.announcements)),
        _ => false,
    };
    game.tag(RULES_TAG).is_some() || game.main_line().any(is_announced)
}

/// A move as it is written, its place, and the two lists of its comment.
struct Entry<'a> {
    text: &'a str,
    place: usize,
    lists: Option<Lists>,
}

struct Replay {
    referee: Referee,
    position: Position,
    /// Whether the game names its rule set. Otherwise it may leave out what other referees do.
    is_strict: bool,
    steps: Vec<(Attempt, Answer)>,
}

/// Every attempt after the opening, with its answer. The opening is the moves before the first one
/// that has announcements, and the moves are in the notation `only` or else in any.
///
/// # Errors
/// If a move is illegal, or the referee disagrees with an announcement or a failed attempt.
pub fn replay(game: &Game, only: Option<Notation>) -> Result<Vec<(Attempt, Answer)>, PgnError> {
    let name = game.tag(RULES_TAG).unwrap_or(FOREIGN_RULES);
    let rules = RuleSet::named(name.trim())
        .ok_or_else(|| game.fault(format!("the rule set {name:?} is not known")))?;
    let start = game.start()?.unwrap_or_else(Position::start);
    let moves = game.moves(&start, only, usize::MAX)?;
    let (entries, unfinished) = entries(game);
    let opening = entries.iter().position(|entry| entry.lists.is_some()).unwrap_or(entries.len());
    let mut position = start;
    for &mv in &moves[..opening] {
        position.play(mv);
    }
    let mut draws = DrawRules::KRIEGSPIEL;
    draws.reversible_plies = 0;
    draws.max_plies = u32::MAX;
    let mut replay = Replay {
        referee: Referee::new(rules, draws, position),
        position,
        is_strict: game.tag(RULES_TAG).is_some(),
        steps: Vec::new(),
    };
    // A file does not give the limits of its draw rules, only the one that ended the game.
    let draw = game.tag("Ending").and_then(Ending::from_word).filter(|ending| {
        matches!(ending, Ending::Reversible | Ending::Repetition | Ending::MaxPlies)
    });
    for (index, (entry, &mv)) in entries.iter().zip(&moves).enumerate().skip(opening) {
        let is_last = index + 1 == moves.len();
        let draw = if is_last { draw } else { None };
        replay.play_turn(mv, entry.lists.as_ref(), draw).map_err(|reason| {
            game.fault_at(entry.place, format!("at {}, {reason}", label(&start, index, entry.text)))
        })?;
    }
    let place = entries.last().map_or(0, |entry| entry.place);
    for item in &unfinished {
        replay
            .play_failed_attempt(item)
            .map_err(|reason| game.fault_at(place, format!("after the last move, {reason}")))?;
    }
    Ok(replay.steps)
}

/// The moves, and the attempts of a last turn that a forfeit cut short.
fn entries(game: &Game) -> (Vec<Entry<'_>>, Vec<String>) {
    let mut entries: Vec<Entry<'_>> = Vec::new();
    let mut unfinished = Vec::new();
    for item in game.main_line() {
        match item {
            Item::Move(text, place) => entries.push(Entry { text, place, lists: None }),
            Item::Comment(text) => {
                let Some(lists) = comment::split(text) else { continue };
                if text.trim_start().starts_with("unfinished") {
                    unfinished = lists.failed_attempts;
                } else if let Some(entry) = entries.last_mut() {
                    entry.lists.get_or_insert(lists);
                }
            }
        }
    }
    (entries, unfinished)
}

impl Replay {
    fn play_turn(
        &mut self,
        mv: Move,
        lists: Option<&Lists>,
        draw: Option<Ending>,
    ) -> Result<(), String> {
        if let Some(lists) = lists {
            for item in &lists.failed_attempts {
                self.play_failed_attempt(item)?;
            }
        }
        let Answer::Moved(mut said) = self.referee.judge(Attempt::Move(mv)) else {
            let reason = if self.referee.outcome().is_some() {
                "the game is already over"
            } else {
                "the rules do not allow this move after the attempts before it"
            };
            return Err(reason.to_owned());
        };
        if draw.is_some() && said.ending.is_none() {
            said = Announcement { ending: draw, checks: Checks::default(), tries: None, ..said };
        }
        self.position.play(mv);
        self.steps.push((Attempt::Move(mv), Answer::Moved(said)));
        match lists {
            Some(Lists { announcements: claimed, .. }) if !self.agrees(claimed, &said) => {
                Err(format!(
                    "the comment announces ({}) but the referee announces ({})",
                    claimed.join(","),
                    comment::items(&said).join(",")
                ))
            }
            None if self.is_strict => {
                Err("the comment with the announcements is missing".to_owned())
            }
            _ => Ok(()),
        }
    }

    fn agrees(&self, claimed: &[String], said: &Announcement) -> bool {
        let has_tries = claimed.iter().any(|item| item.starts_with('P'));
        let counts = |item: &&String| match item.chars().next() {
            _ if self.is_strict => true,
            // Other referees announce the check that mates, and some never count pawn tries.
            Some('C') => said.ending.is_none(),
            Some('P') => has_tries && said.ending.is_none() && *item != "P0",
            first => first == Some('X'),
        };
        let normal = |items: &[String]| {
            let letters = |item: &String| match item.strip_prefix('C') {
                Some(lines) => lines.chars().map(|line| format!("C{line}")).collect(),
                None => vec![item.clone()],
            };
            let mut items: Vec<String> = items.iter().filter(counts).flat_map(letters).collect();
            items.sort();
            items
        };
        normal(claimed) == normal(&comment::items(said))
    }

    /// Makes an attempt that is said to have made no move.
    fn play_failed_attempt(&mut self, item: &str) -> Result<(), String> {
        let side = self.position.side_to_move();
        let attempt = match item.strip_prefix("nonsense=") {
            Some(text) => Attempt::read(text),
            None if item.starts_with("any=") => Attempt::Any,
            None => Attempt::Move(
                read_attempt(self.position.army(side), side, item)
                    .map_err(|error| format!("the failed attempt {item:?} {error}"))?,
            ),
        };
        let answer = self.referee.judge(attempt);
        self.steps.push((attempt, answer));
        let is_as_said = match answer {
            Answer::Moved(_) => false,
            Answer::Illegal => !item.starts_with("nonsense="),
            Answer::Nonsense => item.starts_with("nonsense=") || !self.is_strict,
            Answer::Any(_) => comment::failed_attempt("", answer) == item,
        };
        if is_as_said {
            Ok(())
        } else {
            Err(format!(
                "the comment has {item:?} among the failed attempts, but the referee answers `{answer}`"
            ))
        }
    }
}
