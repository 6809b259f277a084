//! The events of a stored game, attempt by attempt.

use kriegbench_board::{Color, DrawRules, MoveInfo, Rules};
use kriegbench_referee::{Attempt, RuleSet};

use crate::kriegspiel::code;
use crate::perfect_info_variant::PerfectInfoVariant;
use crate::{Conditions, Event, Events, Record, read_start};

/// One attempt, or one move of the opening.
#[derive(Clone, Copy, Debug)]
pub struct Moment {
    /// From 1, the opening included.
    pub ply: u64,
    pub side: Color,
    /// What kind of move was attempted, legal or not.
    pub attempted: Events,
    /// What came of it.
    pub events: Events,
}

/// A moment for each step of `record`, unless its moves break the rules.
pub(crate) fn timeline<P: PerfectInfoVariant>(
    record: &Record,
    draws: DrawRules,
) -> Option<Vec<Moment>> {
    let mut position: P = read_start(record.start.as_deref()).ok()?;
    let mut moments = Vec::new();
    let mut ply = 1;
    let opening_plies = record.opening_plies();
    for (index, code) in record.codes().enumerate() {
        let side = position.side_to_move();
        let mut moment = Moment { ply, side, attempted: Events::NONE, events: Events::NONE };
        let mut legal_move = Some(code);
        if index >= opening_plies && !record.variant.has_perfect_info() {
            let (attempt, answer) = code::read(code, record.outcome.ending)?;
            if let Attempt::Move(mv) = attempt {
                moment.attempted = Events::of_attempt(&MoveInfo::of(position.men_of(side), mv));
            }
            moment.events = Events::of_answer(&answer);
            legal_move = code::legal_move(code);
        }
        if let Some(text) = legal_move {
            let mv = position.find_move(text)?;
            let info = position.move_info(mv);
            position.play(mv);
            moment.attempted = Events::of_attempt(&info);
            moment.events |= Events::of_move(&info, &position, draws);
            ply += 1;
        }
        moments.push(moment);
    }
    Some(moments)
}

/// Whether a game of `P` can have `event` and go on.
pub(crate) fn can_occur<P: Rules>(event: Event, conditions: &Conditions) -> bool {
    let referee = (!conditions.variant.has_perfect_info()).then_some(&conditions.referee);
    match event {
        Event::Merge | Event::Split => P::MERGES,
        Event::NoProgress | Event::NearFiftyMoves => conditions.draws.reversible_plies > 0,
        Event::Illegal => referee.is_some(),
        Event::AnyYes | Event::AnyNo => referee.is_some_and(RuleSet::has_any),
        Event::AnyNoPawns => referee.is_some_and(|rules| rules.says_no_pawns),
        Event::Tries => referee.is_some_and(RuleSet::has_tries),
        Event::Capture
        | Event::EnPassantOffer
        | Event::EnPassant
        | Event::Castling
        | Event::Promotion
        | Event::Underpromotion => true,
        // The checks, and a bare king.
        _ => P::WINS_BY_MATE,
    }
}
