//! The things that happen in games, and after which an engine's play may go wrong.

use std::ops::{BitOr, BitOrAssign};

use kriegbench_board::{DrawRules, MoveInfo, Piece};
use kriegbench_referee::{Answer, Any, CheckLine};

use crate::perfect_info_variant::PerfectInfoVariant;

/// One that implies another comes after it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Event {
    Capture,
    Check,
    CheckFile,
    CheckRank,
    CheckLong,
    CheckShort,
    CheckKnight,
    DiscoveredCheck,
    DoubleCheck,
    /// A double step after which a capture en passant is legal.
    EnPassantOffer,
    EnPassant,
    Castling,
    Promotion,
    Underpromotion,
    Merge,
    Split,
    /// The capture of the last man besides the king.
    BareKing,
    /// The count of plies without a capture or a pawn move reaches two fifths of its limit.
    NoProgress,
    /// It reaches four fifths.
    NearFiftyMoves,
    Illegal,
    AnyYes,
    AnyNo,
    AnyNoPawns,
    Tries,
}

impl Event {
    /// Each with its name in reports, and the same in words.
    const TABLE: [(Self, &'static str, &'static str); 24] = [
        (Self::Capture, "capture", "a capture"),
        (Self::Check, "check", "a check"),
        (Self::CheckFile, "check_file", "a check on the file"),
        (Self::CheckRank, "check_rank", "a check on the rank"),
        (Self::CheckLong, "check_long", "a check on the long diagonal"),
        (Self::CheckShort, "check_short", "a check on the short diagonal"),
        (Self::CheckKnight, "check_knight", "a knight's check"),
        (Self::DiscoveredCheck, "discovered_check", "a discovered check"),
        (Self::DoubleCheck, "double_check", "a double check"),
        (Self::EnPassantOffer, "en_passant_offer", "a double step that allows en passant"),
        (Self::EnPassant, "en_passant", "a capture en passant"),
        (Self::Castling, "castling", "castling"),
        (Self::Promotion, "promotion", "a promotion"),
        (Self::Underpromotion, "underpromotion", "an underpromotion"),
        (Self::Merge, "merge", "a merge"),
        (Self::Split, "split", "a split"),
        (Self::BareKing, "bare_king", "the capture that leaves a bare king"),
        (Self::NoProgress, "no_progress", "a long stretch without a capture or a pawn move"),
        (Self::NearFiftyMoves, "near_fifty_moves", "the approach of the fifty-move draw"),
        (Self::Illegal, "illegal", "an illegal attempt"),
        (Self::AnyYes, "any_yes", "a question answered \"any yes\""),
        (Self::AnyNo, "any_no", "a question answered \"any no\""),
        (Self::AnyNoPawns, "any_nopawns", "a question answered \"any nopawns\""),
        (Self::Tries, "tries", "a move that is announced with \"tries\""),
    ];
    pub const NUM: usize = Self::TABLE.len();

    pub fn all() -> impl Iterator<Item = Self> {
        Self::TABLE.into_iter().map(|(event, ..)| event)
    }

    pub fn name(self) -> &'static str {
        Self::TABLE[self as usize].1
    }

    pub fn phrase(self) -> &'static str {
        Self::TABLE[self as usize].2
    }

    pub(crate) fn of_check(line: CheckLine) -> Self {
        match line {
            CheckLine::File => Self::CheckFile,
            CheckLine::Rank => Self::CheckRank,
            CheckLine::Long => Self::CheckLong,
            CheckLine::Short => Self::CheckShort,
            CheckLine::Knight => Self::CheckKnight,
        }
    }
}

/// A set of events.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Events(u32);

impl Events {
    pub const NONE: Self = Self(0);
    /// Those of the fifty-move count, which both sides bring about together.
    pub const SHARED: Self = Self::of(&[Event::NoProgress, Event::NearFiftyMoves]);

    pub const fn of(events: &[Event]) -> Self {
        match events {
            [] => Self::NONE,
            [first, rest @ ..] => Self(1 << *first as u32 | Self::of(rest).0),
        }
    }

    #[inline]
    pub fn has(self, event: Event) -> bool {
        self.0 >> event as u32 & 1 == 1
    }

    /// Adds `event` if it `holds`.
    #[inline]
    pub fn add_if(&mut self, holds: bool, event: Event) {
        self.0 |= u32::from(holds) << event as u32;
    }

    #[must_use]
    pub fn without(self, other: Self) -> Self {
        Self(self.0 & !other.0)
    }

    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Event> {
        let mut bits = self.0;
        std::iter::from_fn(move || {
            let (event, ..) = *Event::TABLE.get(bits.trailing_zeros() as usize)?;
            bits &= bits - 1;
            Some(event)
        })
    }

    /// What a move is, whether or not it turns out to be legal.
    #[inline]
    pub(crate) fn of_attempt(info: &MoveInfo) -> Self {
        let mut events = Self::NONE;
        events.add_if(info.victim.is_some_and(|(square, _)| square != info.to), Event::EnPassant);
        events.add_if(info.castling.is_some(), Event::Castling);
        events.add_if(info.promotion.is_some(), Event::Promotion);
        events.add_if(info.promotion.is_some_and(|to| to != Piece::Queen), Event::Underpromotion);
        events.add_if(info.merges, Event::Merge);
        events.add_if(info.splits, Event::Split);
        events
    }

    /// All that a legal move does, which leads to the position `after`.
    #[inline(always)]
    pub(crate) fn of_move<P: PerfectInfoVariant>(
        info: &MoveInfo,
        after: &P,
        draws: DrawRules,
    ) -> Self {
        let mut events = Self::of_attempt(info);
        let defender = after.men_of(after.side_to_move());
        if info.victim.is_some() {
            events.add_if(true, Event::Capture);
            events.add_if(defender.men().len() == 1, Event::BareKing);
        }
        events.add_if(after.allows_en_passant(), Event::EnPassantOffer);

        let checkers = after.checking_men();
        for checker in checkers {
            let mover = info.castling.map_or(info.to, |castling| castling.rook_target());
            events.add_if(true, Event::Check);
            events.add_if(true, Event::of_check(CheckLine::between(defender.king(), checker)));
            events.add_if(checker != mover, Event::DiscoveredCheck);
            events.add_if(checkers.len() > 1, Event::DoubleCheck);
        }

        let (count, limit) = (after.reversible_plies(), draws.reversible_plies);
        if count > 0 {
            events.add_if(count == limit * 2 / 5, Event::NoProgress);
            events.add_if(count == limit * 4 / 5, Event::NearFiftyMoves);
        }
        events
    }

    /// What the referee's `answer` adds to that.
    pub(crate) fn of_answer(answer: &Answer) -> Self {
        Self::of(match answer {
            Answer::Moved(said) if said.tries.is_some() => &[Event::Tries],
            Answer::Illegal => &[Event::Illegal],
            Answer::Any(Any::Yes) => &[Event::AnyYes],
            Answer::Any(Any::No) => &[Event::AnyNo],
            Answer::Any(Any::NoPawns) => &[Event::AnyNoPawns],
            Answer::Moved(_) | Answer::Nonsense => &[],
        })
    }
}

impl BitOr for Events {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitOrAssign for Events {
    fn bitor_assign(&mut self, other: Self) {
        self.0 |= other.0;
    }
}
