//! A world: a whole position as the value network is shown it, with what each side knows there.

use kriegbench_board::{BitBoard, Ending, Move, Position, Rules, Square};

use super::network::InputSet;
use crate::kriegspiel::facts::Facts;
use crate::kriegspiel::particle::Style;
use crate::kriegspiel::policy::History;
use crate::kriegspiel::policy::features::{StateFeature, StateFeatures};
use crate::kriegspiel::policy::simulation::squares_above;
use crate::kriegspiel::policy::state_features::material;
use crate::kriegspiel::{THEM, US};

/// If a draw were worth half a win, both sides would learn to sit still.
pub(super) const DRAW_VALUE: f32 = -0.3;
/// With the extended inputs, a stalemate from over a piece ahead counts as far worse than a loss. There
/// is time to avoid it, and few particles may show it.
const THROWN_WIN_VALUE: f32 = -4.0;
/// We are taken to know of a man on a square if more than this percentage of the particles has one.
const KNOWN_PERCENT: u32 = 50;
/// Above these we suspect one, and are sure of it.
const SUSPECTED_PERCENT: u32 = 15;
const SURE_PERCENT: u32 = 85;

/// The features of the decision that say nothing of the position itself.
pub(super) const CONTEXT: [StateFeature; 7] = [
    StateFeature::Bias,
    StateFeature::EarlyGame,
    StateFeature::KingSquares,
    StateFeature::TheirRecaptureRate,
    StateFeature::TheirCaptureRate,
    StateFeature::PawnTriesAnnounced,
    StateFeature::SamplingNoise,
];

/// What the extended inputs need besides the position.
#[derive(Clone, Copy)]
pub(super) struct Extension {
    pub(super) waits: bool,
    pub(super) is_ending: bool,
    pub(super) suspected: BitBoard,
    pub(super) sure: BitBoard,
}

/// A whole position, and what has just been announced in it.
#[derive(Clone, Copy)]
pub(super) struct World {
    pub(super) position: Position,
    /// Where the last move captured.
    pub(super) capture: Option<Square>,
    /// The men that the other side knows of.
    pub(super) known: BitBoard,
    pub(super) draw_nearness: f32,
    pub(super) extension: Option<Extension>,
}

/// What the worlds of one decision share.
#[derive(Clone, Copy)]
pub(super) struct Context {
    pub(super) features: [f32; CONTEXT.len()],
    capture: Option<Square>,
    known_enemies: BitBoard,
    revealed: BitBoard,
    draw_nearness: f32,
    stalemate_wins: bool,
    extension: Option<Extension>,
}

impl Context {
    /// `men` counts, for each square, the `particles` that have a man there.
    #[inline(always)]
    pub(super) fn new(
        inputs: InputSet,
        facts: &Facts,
        history: &History,
        state: &StateFeatures,
        particles: u32,
        men: &[u32; Square::NUM],
    ) -> Self {
        let mut extension = None;
        if inputs == InputSet::Extended {
            extension = Some(Extension {
                waits: false,
                is_ending: facts.has_few_enemies(),
                suspected: squares_above(men, particles * SUSPECTED_PERCENT / 100),
                sure: squares_above(men, particles * SURE_PERCENT / 100),
            });
        }
        Self {
            features: CONTEXT.map(|feature| state[feature]),
            capture: facts.turn.recapture_square,
            known_enemies: squares_above(men, particles * KNOWN_PERCENT / 100),
            revealed: history.revealed_square,
            draw_nearness: state[StateFeature::DrawNearness],
            stalemate_wins: facts.rules.stalemate_loses,
            extension,
        }
    }

    /// The world of a `position` on our turn, against an opponent of this `style`.
    #[inline(always)]
    pub(super) fn world(&self, position: Position, style: Style) -> World {
        let known = (self.known_enemies & position.army(THEM).men()) | self.revealed;
        let waits = style == Style::Waiting;
        let extension = self.extension.map(|extension| Extension { waits, ..extension });
        World {
            position,
            capture: self.capture,
            known,
            draw_nearness: self.draw_nearness,
            extension,
        }
    }

    /// The world after our legal move.
    #[inline(always)]
    pub(super) fn after(&self, world: &World, mv: Move) -> World {
        let mut position = world.position;
        let capture = position.victim(mv).map(|_| mv.to);
        position.play(mv);
        let mut known = (world.known - mv.to.bitboard()) | position.checkers();
        known |= capture.into_iter().collect();
        let is_reset = position.reversible_plies() == 0;
        World {
            position,
            capture,
            known,
            draw_nearness: if is_reset { 0.0 } else { self.draw_nearness },
            extension: world.extension,
        }
    }

    /// The value of a world after our move, if that has ended the game.
    #[inline(always)]
    pub(super) fn final_value(&self, world: &World) -> Option<f32> {
        Some(match world.position.outcome()?.ending {
            Ending::Checkmate => 1.0,
            Ending::Stalemate if self.stalemate_wins => 1.0,
            Ending::Stalemate if self.extension.is_some() && world.lead() > 1.0 => THROWN_WIN_VALUE,
            _ => DRAW_VALUE,
        })
    }
}

impl World {
    /// In units of three pawns.
    fn lead(&self) -> f32 {
        material(self.position.army(US)) - material(self.position.army(THEM))
    }
}
