//! The `Warning;` lines about a game, in the words that test frameworks look for.

use kriegbench_board::{Color, Ending, Score};
use kriegbench_external::{InfoLine, Search};
use kriegbench_game::{FlawKind, Game, Note, PvFlaw};

use super::game::start_fen;
use crate::Match;

/// A game that has just been played, with its engines' searches.
struct PlayedGame<'a> {
    given: &'a Match,
    game: &'a Game,
    searches: &'a [Search],
}

pub(crate) fn of_game(given: &Match, game: &Game, searches: &[Search]) -> Vec<String> {
    let played = PlayedGame { given, game, searches };
    let checks_mates = given.output.checks_mates;
    let flaws = game.record.variant.game_loop().pv_flaws(&game.record, searches, checks_mates);
    let mut flaws = flaws.iter().peekable();
    let mut warnings = Vec::new();
    let mut previous = None;
    for (index, search) in searches.iter().enumerate() {
        let conclusion = search.conclusion();
        let has_move = search.best_move.as_ref().is_some_and(|word| !word.is_empty());
        if has_move && search.lines().nth(1).is_some() {
            warnings.extend(played.lack_of_score(index, conclusion));
        }
        while let Some(flaw) = flaws.next_if(|flaw| flaw.search == index) {
            warnings.push(played.describe(flaw));
        }
        if let (Some(before), Some(now)) = (previous, conclusion) {
            warnings.extend(played.contradiction(index, [before, now]));
        }
        previous = conclusion;
    }
    warnings.extend(played.forfeit());
    warnings
}

fn side_of(game: &Game, search: usize) -> Color {
    let is_black_first = game.record.start_fen().split(' ').nth(1) == Some("b");
    let first = if is_black_first { Color::Black } else { Color::White };
    let plies = game.record.opening_plies() + search;
    if plies.is_multiple_of(2) { first } else { !first }
}

/// An engine's text, with nothing in it that could steer a terminal.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

impl PlayedGame<'_> {
    fn name(&self, search: usize) -> &str {
        self.game.name(side_of(self.game, search))
    }

    fn lack_of_score(&self, search: usize, conclusion: Option<InfoLine<'_>>) -> Option<String> {
        let lack = match conclusion {
            None => "No info line available to extract score",
            Some(InfoLine { score: None, .. }) => "Could not extract score",
            Some(_) => return None,
        };
        Some(format!("Warning; {lack} from engine {}", self.name(search)))
    }

    fn describe(&self, flaw: &PvFlaw<'_>) -> String {
        let what = match flaw.kind {
            FlawKind::IllegalMove(mv) => format!("Illegal PV move - move {mv}"),
            FlawKind::ContinuesAfter(ending, mv) => {
                let ending = match ending {
                    Ending::Repetition => "threefold repetition",
                    Ending::Reversible => "fifty-move rule",
                    Ending::Checkmate => "checkmate",
                    _ => "stalemate",
                };
                format!("PV continues after {ending} - move {mv}")
            }
            FlawKind::ShortMate => "Incomplete mating PV -".to_owned(),
            FlawKind::LongMate => "Too long mating PV -".to_owned(),
            FlawKind::NoMate => "Mating PV does not end with checkmate -".to_owned(),
            FlawKind::OtherBestMove(mv) => {
                format!("Bestmove does not match beginning of last PV - move {}", printable(mv))
            }
        };
        let warning = format!("Warning; {what} from {}", self.name(flaw.search));
        self.with_position(warning, &format!("Info; {}", flaw.line), flaw.search)
    }

    /// Both engines say that they mate, or both that they are mated.
    fn contradiction(&self, search: usize, lines: [InfoLine<'_>; 2]) -> Option<String> {
        let [Some(Score::Mate(theirs)), Some(Score::Mate(ours))] = lines.map(|line| line.score)
        else {
            return None;
        };
        if theirs.signum() * ours.signum() <= 0 {
            return None;
        }
        let side = side_of(self.game, search);
        let [them, us] = [!side, side].map(|side| format!("{} ({side:?})", self.game.name(side)));
        let warning = format!(
            "Warning; Sign mismatch in mate scores {theirs} and {ours} from {them} and {us}"
        );
        let infos = format!("Infos; {} ; {}", lines[0].text, lines[1].text);
        Some(self.with_position(warning, &infos, search + 1))
    }

    /// `warning` with the engine's line, and the position after so many searches.
    fn with_position(&self, warning: String, line: &str, searches: usize) -> String {
        let record = &self.game.record;
        let start = if record.has_own_start() {
            format!("fen {}", start_fen(record))
        } else {
            "startpos".to_owned()
        };
        let plies = record.opening_plies() + searches;
        let moves = record.moves().take(plies).collect::<Vec<_>>().join(" ");
        let separator = if self.given.output.joins_warnings { " :: " } else { "\n" };
        [warning, printable(line), format!("Position; {start}"), format!("Moves; {moves}")]
            .join(separator)
    }

    fn forfeit(&self) -> Vec<String> {
        let outcome = self.game.record.outcome;
        let Some(winner) = outcome.winner else { return Vec::new() };
        let name = self.game.name(!winner);
        let mut warnings = Vec::new();
        match (outcome.ending, self.searches.last().and_then(|search| search.best_move.as_ref())) {
            (Ending::Stall, _) => {
                warnings.push(format!("Warning; Engine {name} is not responsive"))
            }
            (Ending::IllegalMove, Some(word)) => {
                let mv = if word.is_empty() { "<none>".to_owned() } else { printable(word) };
                if word.is_empty() {
                    warnings.push(format!(
                        "Warning; No bestmove found from {name} because: Element 'bestmove' not \
                         found. Last line was: bestmove"
                    ));
                } else if !InfoLine::is_move(word) {
                    warnings.push(format!(
                        "Warning; Move does not match uci move format, lowercase and 4/5 chars. \
                         Move {mv} played by {name}"
                    ));
                }
                warnings.push(format!("Warning; Illegal move {mv} played by {name}"));
            }
            _ => {}
        }
        warnings
    }
}

/// For each move, the time that we measured beside that which its engine reported.
pub(crate) fn latencies(game: &Game, searches: &[Search]) -> Vec<String> {
    let notes = game.record.annotations.notes().map_while(|note| note);
    let line = |(index, (search, note)): (usize, (&Search, Note))| {
        let elapsed = note.time.as_millis() as i64;
        let reported = search.conclusion().map_or(0, |line| line.count("time"));
        let latency = elapsed.saturating_sub(reported);
        let name = game.name(side_of(game, index));
        format!("Engine {name} latency: {latency}ms (elapsed: {elapsed}, reported: {reported})")
    };
    searches.iter().zip(notes).enumerate().map(line).collect()
}
