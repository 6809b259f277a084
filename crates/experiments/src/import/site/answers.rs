//! The site's answers, held against the referee's.

use kriegbench_board::{BitBoard, Color, Outcome};
use kriegbench_referee::{Announcement, Answer, Any, CheckLine, Tries, Victim};

use super::forms::{Place, Reply};

/// The site's draw after 2,000 reversible plies.
pub(super) const REVERSIBLE_DRAW: &str = "DRAW_TOOMANYREVERSIBLEMOVES";

/// The key of `reply` that contradicts `answer`, if one does. `outcome` is the game's after it.
pub(super) fn contradiction(
    reply: &Reply,
    answer: &Answer,
    outcome: Option<Outcome>,
) -> Option<&'static str> {
    let fitting: &[&str] = match answer {
        Answer::Moved(said) if said.capture.is_some() => &["CAPTURE_DONE"],
        Answer::Moved(_) => &["REGULAR_MOVE"],
        Answer::Any(Any::Yes) => &["HAS_ANY"],
        Answer::Any(_) => &["NO_ANY"],
        // The site draws the line between these elsewhere. None of them makes a move.
        Answer::Illegal | Answer::Nonsense => {
            &["ILLEGAL_MOVE", "IMPOSSIBLE_TO_ASK", "NONSENSE", "INVALID_UCI"]
        }
    };
    let said = if let Answer::Moved(said) = answer { *said } else { Announcement::default() };
    let capture = said.capture;
    let victim = capture.and_then(|capture| capture.victim);
    let victim = victim.map(|victim| if victim == Victim::Pawn { "PAWN" } else { "PIECE" });
    let is_en_passant = capture.is_some_and(|capture| capture.en_passant);
    let their_square = reply.capture_square.as_ref().map(Place::square);
    let their_victim = reply.captured_piece_announcement.as_deref();
    // Earlier versions of the site lack the keys that only some rule sets have.
    let agreements = [
        ("main announcement", fitting.contains(&reply.main.as_str())),
        ("capture square", their_square == capture.map(|capture| Some(capture.square))),
        ("captured piece", their_victim.is_none_or(|theirs| victim == Some(theirs))),
        ("en passant", reply.en_passant_announced.is_none_or(|theirs| theirs == is_en_passant)),
        ("promotion", reply.promotion_announced.is_none_or(|theirs| theirs == said.promotion)),
        ("special announcement", is_special_true(reply, &said, outcome)),
        ("pawn tries", are_tries_true(reply, said.tries)),
    ];
    agreements.into_iter().find(|(_, agrees)| !agrees).map(|(key, _)| key)
}

fn is_special_true(reply: &Reply, said: &Announcement, outcome: Option<Outcome>) -> bool {
    let theirs = reply.special.as_deref().unwrap_or("NONE");
    if let Some(Outcome { winner, ending }) = outcome {
        let ending = ending.word().to_uppercase();
        return match winner {
            Some(Color::White) => theirs == format!("{ending}_WHITE_WINS"),
            Some(Color::Black) => theirs == format!("{ending}_BLACK_WINS"),
            None => theirs == format!("DRAW_{ending}"),
        };
    }
    let ours: Vec<&str> = said.checks.lines().map(name_of).collect();
    let listed = || reply.checks.iter().flatten().chain(&reply.check_1).chain(&reply.check_2);
    let is_listed = |line: &&str| listed().any(|listed| listed == line);
    match ours[..] {
        _ if theirs == REVERSIBLE_DRAW => true,
        [] => theirs == "NONE",
        [line] => theirs == line,
        _ => theirs == "CHECK_DOUBLE" && (listed().next().is_none() || ours.iter().all(is_listed)),
    }
}

fn name_of(line: CheckLine) -> &'static str {
    match line {
        CheckLine::File => "CHECK_FILE",
        CheckLine::Rank => "CHECK_RANK",
        CheckLine::Long => "CHECK_LONG_DIAGONAL",
        CheckLine::Short => "CHECK_SHORT_DIAGONAL",
        CheckLine::Knight => "CHECK_KNIGHT",
    }
}

fn are_tries_true(reply: &Reply, ours: Option<Tries>) -> bool {
    let located = reply.next_turn_pawn_try_squares.as_ref().map(|places| {
        let pawns: BitBoard = places.iter().filter_map(Place::square).collect();
        (!places.is_empty()).then_some(Tries::Pawns(pawns))
    });
    let counted =
        reply.next_turn_pawn_tries.map(|count| (count > 0).then_some(Tries::Count(count)));
    let announced = reply.next_turn_has_pawn_capture.map(|has| has.then_some(Tries::Yes));
    [located, counted, announced].into_iter().flatten().all(|theirs| theirs == ours)
}
