//! The rule sets: rows of data for one referee.

use crate::Answer;

/// What one tradition of Kriegspiel announces and demands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct RuleSet {
    /// The name in configs and on the command line.
    pub name: &'static str,
    /// Whether the opponent hears `illegal` too.
    pub illegal_is_public: bool,
    /// Whether a capture says `pawn` or `piece`.
    pub names_victim: bool,
    /// How a capture en passant is announced.
    pub en_passant: EnPassant,
    pub pawn_captures: PawnCaptures,
    /// Whether `any` from a player without pawns gets `any nopawns`.
    pub says_no_pawns: bool,
    pub announces_promotion: bool,
    pub stalemate_loses: bool,
}

/// The square that is announced for a capture en passant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum EnPassant {
    /// Where the capturing pawn lands, like any other capture.
    Landing,
    /// Where the capturing pawn lands, with the word `enpassant`.
    LandingMarked,
    /// Where the captured pawn stood.
    Victim,
}

/// How a player learns of pawn captures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PawnCaptures {
    /// Only by attempting them.
    Unannounced,
    /// By asking `any`. A yes obliges one attempt at a pawn capture, legal or not.
    AskThenTry,
    /// By asking `any`. A yes obliges a completed pawn capture.
    AskThenCapture,
    /// From `tries yes`.
    Announced,
    /// From `tries 2`.
    Counted,
    /// From `tries c4,e4`.
    Located,
}

impl RuleSet {
    /// The project's own rules, and the default.
    pub const STANDARD: Self = Self {
        name: "standard",
        illegal_is_public: true,
        names_victim: true,
        en_passant: EnPassant::Landing,
        pawn_captures: PawnCaptures::AskThenTry,
        says_no_pawns: true,
        announces_promotion: false,
        stalemate_loses: false,
    };

    const BERKELEY: Self = Self {
        name: "berkeley",
        names_victim: false,
        en_passant: EnPassant::Victim,
        pawn_captures: PawnCaptures::Unannounced,
        says_no_pawns: false,
        ..Self::STANDARD
    };

    const CINCINNATI: Self = Self {
        name: "cincinnati",
        names_victim: true,
        pawn_captures: PawnCaptures::Announced,
        ..Self::BERKELEY
    };

    pub const ALL: &[Self] = &[
        Self::STANDARD,
        Self {
            name: "english",
            names_victim: false,
            en_passant: EnPassant::LandingMarked,
            says_no_pawns: false,
            ..Self::STANDARD
        },
        Self::BERKELEY,
        Self {
            name: "berkeley-any",
            pawn_captures: PawnCaptures::AskThenCapture,
            ..Self::BERKELEY
        },
        Self::CINCINNATI,
        Self {
            name: "wild16",
            illegal_is_public: false,
            pawn_captures: PawnCaptures::Counted,
            ..Self::CINCINNATI
        },
        Self {
            name: "rand",
            pawn_captures: PawnCaptures::Located,
            announces_promotion: true,
            stalemate_loses: true,
            ..Self::CINCINNATI
        },
    ];

    /// The rule set of this name, in any letter case.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|rules| rules.name.eq_ignore_ascii_case(name))
    }

    /// Whether a player may ask `any`.
    #[inline]
    pub fn has_any(&self) -> bool {
        matches!(self.pawn_captures, PawnCaptures::AskThenTry | PawnCaptures::AskThenCapture)
    }

    /// Whether the referee announces `tries`.
    #[inline]
    pub fn has_tries(&self) -> bool {
        !self.has_any() && self.pawn_captures != PawnCaptures::Unannounced
    }

    /// Whether the mover's opponent hears `answer` too.
    #[inline]
    pub fn is_public(&self, answer: &Answer) -> bool {
        match answer {
            Answer::Moved(_) | Answer::Any(_) => true,
            Answer::Illegal => self.illegal_is_public,
            Answer::Nonsense => false,
        }
    }
}
