//! What the driver is after in one game. Most events need a whole game's preparation, and games
//! that differ in their events are what tells a cause from its companions.

use crate::Event;

/// Weights are in the points of a move's score, in which chance has a say of 100.
#[derive(Clone, Copy)]
pub(super) struct Plan {
    /// The event that counts for more than the others.
    pub(super) goal: Option<Event>,
    /// For the capture of a pawn, and for that of a piece.
    pub(super) greed: [i32; 2],
    /// For each pawn's worth that a move saves from attack.
    pub(super) caution: i32,
    /// For a pawn's move, and each rank that it has then come.
    pub(super) advance: i32,
    /// For a check.
    pub(super) harassment: i32,
    /// The moves after which the driver resigns.
    pub(super) moves: u32,
}

const BALANCED: Plan =
    Plan { goal: None, greed: [60; 2], caution: 20, advance: 8, harassment: 0, moves: 50 };

/// An open king is easier to check twice.
const DOUBLE_CHECK: Plan = Plan { goal: Some(Event::DoubleCheck), greed: [120; 2], ..BALANCED };
const EN_PASSANT: Plan =
    Plan { goal: Some(Event::EnPassant), greed: [-60; 2], advance: -10, moves: 25, ..BALANCED };
const CASTLING: Plan = Plan { goal: Some(Event::Castling), greed: [0; 2], moves: 25, ..BALANCED };
const PROMOTION: Plan =
    Plan { goal: Some(Event::Promotion), greed: [150; 2], advance: 40, moves: 40, ..BALANCED };
const UNDERPROMOTION: Plan = Plan { goal: Some(Event::Underpromotion), ..PROMOTION };
/// Takes all the engine's men, and then lets the fifty-move count run.
const STRIP: Plan = Plan {
    goal: Some(Event::BareKing),
    greed: [400; 2],
    caution: 40,
    advance: -40,
    harassment: -60,
    moves: 130,
};
/// Gives all its men away, so that the engine hunts a bare king.
const SACRIFICE: Plan =
    Plan { greed: [-200; 2], caution: -20, advance: 20, harassment: 60, moves: 110, ..BALANCED };
/// Leaves the engine only its pawns, so that it promotes.
const DISARM: Plan =
    Plan { greed: [-400, 400], caution: 10, advance: 0, harassment: -60, moves: 80, goal: None };
/// Keeps out of the way, so that the count runs on a full board.
const WAIT: Plan = Plan {
    goal: Some(Event::NearFiftyMoves),
    greed: [-400; 2],
    caution: 60,
    advance: -100,
    harassment: -200,
    moves: 100,
};

/// Each game draws one of these.
pub(super) const OF_GAMES: &[Plan] = &[
    DOUBLE_CHECK,
    DOUBLE_CHECK,
    DOUBLE_CHECK,
    EN_PASSANT,
    EN_PASSANT,
    CASTLING,
    PROMOTION,
    UNDERPROMOTION,
    STRIP,
    STRIP,
    STRIP,
    SACRIFICE,
    SACRIFICE,
    SACRIFICE,
    DISARM,
    DISARM,
    WAIT,
];

/// Each steered opening draws one of these. With no goal, it has no moves.
pub(super) const OF_OPENINGS: &[Plan] = &[
    BALANCED,
    BALANCED,
    CASTLING,
    CASTLING,
    EN_PASSANT,
    DOUBLE_CHECK,
    PROMOTION,
    UNDERPROMOTION,
    STRIP,
    WAIT,
];

/// What an event is worth until it has been seen. Those that ordinary games seldom have count most.
pub(super) fn rarity(event: Event) -> i32 {
    match event {
        Event::DoubleCheck | Event::EnPassant => 1200,
        Event::EnPassantOffer | Event::Castling => 400,
        Event::DiscoveredCheck | Event::Promotion => 200,
        Event::CheckFile
        | Event::CheckRank
        | Event::CheckLong
        | Event::CheckShort
        | Event::CheckKnight
        | Event::Underpromotion
        | Event::Merge
        | Event::Split => 30,
        _ => 0,
    }
}
