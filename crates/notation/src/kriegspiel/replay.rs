//! Reading Kriegspiel PGN: each attempt goes through the referee again.

use kriegbench_board::{DrawRules, Ending, Move, Position, Rules, Square};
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
    let is_announced = |item| matches!(item, Item::Comment(text) if comment::is_announcement(text));
    rule_set_name(game).is_some() || game.main_line().any(is_announced)
}

/// The rule set that the game's tags name.
pub fn rule_set_name(game: &Game) -> Option<&str> {
    if let Some(name) = game.tag(RULES_TAG) {
        return Some(name.trim());
    }
    // The Internet Chess Club plays Kriegspiel as its wild variant 16.
    let mut event = game.tag("Event").unwrap_or_default().split_whitespace();
    let is_icc_event = event.next() == Some("ICC") && event.any(|word| word == "w16");
    let variant = game.tag("Variant").unwrap_or_default().to_lowercase();
    let variant = variant.replace(|symbol: char| !symbol.is_alphanumeric(), "");
    let is_icc_variant = matches!(variant.trim_start_matches("kriegspiel"), "wild16" | "w16");
    if is_icc_event || is_icc_variant { Some("wild16") } else { None }
}

/// A warning of the first comment that names a square and that [`replay`] passes over, since it
/// may list failed attempts in an unknown form.
pub fn unread_comment(game: &Game) -> Option<PgnError> {
    let mut last_move = None;
    let mut has_lists = false;
    for item in game.main_line() {
        match item {
            Item::Move(_, place) => {
                last_move = Some(place);
                has_lists = false;
            }
            Item::Comment(text) if text.trim_start().starts_with("unfinished") => {}
            Item::Comment(text) => {
                if last_move.is_some() && !has_lists && comment::split(text).is_some() {
                    has_lists = true;
                } else if names_a_square(text) {
                    let start: String = text.trim().chars().take(40).collect();
                    let reason = format!(
                        "the comment {start:?} was not read, so any failed attempts in it are missing"
                    );
                    return Some(match last_move {
                        Some(place) => game.fault_at(place, reason),
                        None => game.fault(reason),
                    });
                }
            }
        }
    }
    None
}

fn names_a_square(text: &str) -> bool {
    text.as_bytes().windows(2).any(|pair| matches!(pair, [b'a'..=b'h', b'1'..=b'8']))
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
    let rules = rules_named(game, rule_set_name(game).unwrap_or(FOREIGN_RULES))?;
    let (entries, _) = entries(game);
    let opening = entries.iter().position(|entry| entry.lists.is_some()).unwrap_or(entries.len());
    replay_under(game, only, rules, opening)
}

/// The rule set that the game names, or else the `assumed` one, or else the nearest to its comments.
///
/// # Errors
/// If it names an unknown one.
pub fn likely_rules(game: &Game, assumed: Option<RuleSet>) -> Result<RuleSet, PgnError> {
    match (rule_set_name(game), assumed) {
        (Some(name), _) => rules_named(game, name),
        (None, Some(rules)) => Ok(rules),
        (None, None) if is_kriegspiel(game) => rules_named(game, FOREIGN_RULES),
        (None, None) => Ok(RuleSet::STANDARD),
    }
}

fn rules_named(game: &Game, name: &str) -> Result<RuleSet, PgnError> {
    RuleSet::named(name).ok_or_else(|| game.fault(format!("the rule set {name:?} is not known")))
}

/// [`replay`] under these `rules`, after an `opening` of so many plies.
pub fn replay_under(
    game: &Game,
    only: Option<Notation>,
    rules: RuleSet,
    opening: usize,
) -> Result<Vec<(Attempt, Answer)>, PgnError> {
    let start = game.start()?.unwrap_or_else(Position::start);
    let moves = game.moves(&start, only, usize::MAX)?;
    let (entries, unfinished) = entries(game);
    let has_lists = !unfinished.is_empty() || entries.iter().any(|entry| entry.lists.is_some());
    let mut position = start;
    for &mv in moves.iter().take(opening) {
        position.play(mv);
    }
    let mut replay = Replay {
        referee: Referee::new(rules, DrawRules::NONE, position),
        position,
        is_strict: has_lists && game.tag(RULES_TAG).is_some(),
        steps: Vec::new(),
    };
    // A file does not give the limits of its draw rules, only the one that ended the game.
    let draw = game.tag("Ending").and_then(Ending::from_word).filter(|ending| {
        matches!(ending, Ending::Reversible | Ending::Repetition | Ending::MaxPlies)
    });
    for (index, (entry, &mv)) in entries.iter().zip(&moves).enumerate().skip(opening) {
        if replay.is_dead() {
            // Some programs play on. Their moves are legal, and there is no more to announce.
            replay.steps.push((Attempt::Move(mv), Answer::Moved(Announcement::default())));
            continue;
        }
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

/// Whether one announcement of a comment that need not have them all holds for `mv`.
fn is_true(item: &str, said: &Announcement, mv: Move) -> bool {
    if let Some(square) = item.strip_prefix('X') {
        // A capture en passant may be given on either of its squares.
        let is_there = |victim: Square| square == victim.to_string() || square == mv.to.to_string();
        return said.capture.is_some_and(|capture| is_there(capture.square));
    }
    let Some(lines) = item.strip_prefix('C') else {
        // Ludii's games count only the pawn tries against the man that has just moved.
        return item.starts_with('P');
    };
    let items = comment::items(said);
    let checks = items.iter().find_map(|item| item.strip_prefix('C')).unwrap_or_default();
    let is_said =
        |line| if line == 'D' { checks.contains(['L', 'S']) } else { checks.contains(line) };
    said.ending.is_some() || lines.chars().all(is_said)
}

impl Replay {
    fn is_dead(&self) -> bool {
        self.referee.outcome().is_some_and(|outcome| outcome.ending == Ending::Insufficient)
    }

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
            Some(lists) if !self.agrees(lists, &said, mv) => Err(format!(
                "the comment announces ({}) but the referee announces ({})",
                lists.announcements.join(","),
                comment::items(&said).join(",")
            )),
            None if self.is_strict => {
                Err("the comment with the announcements is missing".to_owned())
            }
            _ => Ok(()),
        }
    }

    fn agrees(&self, lists: &Lists, said: &Announcement, mv: Move) -> bool {
        let claimed = &lists.announcements;
        if !lists.is_complete {
            return claimed.iter().all(|item| is_true(item, said, mv));
        }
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

    /// Other programs list a promotion that failed before its piece was chosen, and moves that the
    /// men could never make, by their two squares.
    fn foreign_attempt(&self, item: &str) -> Option<Attempt> {
        if self.is_strict {
            return None;
        }
        let side = self.position.side_to_move();
        if let Ok(mv) = read_attempt(self.position.army(side), side, &format!("{item}=Q")) {
            return Some(Attempt::Move(mv));
        }
        let squares = item.trim_start_matches(['K', 'Q', 'R', 'B', 'N']).replace('-', "");
        match Attempt::read(&squares) {
            attempt @ Attempt::Move(_) => Some(attempt),
            _ => None,
        }
    }

    /// Makes an attempt that is said to have made no move.
    fn play_failed_attempt(&mut self, item: &str) -> Result<(), String> {
        let side = self.position.side_to_move();
        let attempt = match item.strip_prefix("nonsense=") {
            Some(text) => Attempt::read(text),
            None if item.starts_with("any=") => Attempt::Any,
            None => match read_attempt(self.position.army(side), side, item) {
                Ok(mv) => Attempt::Move(mv),
                Err(error) => self
                    .foreign_attempt(item)
                    .ok_or_else(|| format!("the failed attempt {item:?} {error}"))?,
            },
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
