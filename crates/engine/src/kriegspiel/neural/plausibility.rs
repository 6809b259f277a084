//! The inputs of the belief network. It was trained to pick the true army from among particles, so
//! its output is the logarithm of how much likelier an army is than the plain filter thinks.

use kriegbench_board::{Army, BitBoard, Piece, Square, attacks};

use super::attack_map::{AttackMap, LEVELS};
use super::network::{Inputs, Layout, Network, input_groups};
use crate::geometry::distance;
use crate::kriegspiel::THEM;
use crate::kriegspiel::facts::Facts;
use crate::kriegspiel::policy::History;
use crate::kriegspiel::policy::features::{StateFeature, StateFeatures};

pub(super) const WIDTH: usize = 32;
pub(super) type BeliefNet = Network<WIDTH>;
pub(super) const LAYOUT: Layout = Layout { groups: GROUPS, unit: 1.0 / 1024.0 };

/// The plies at which the phases after the first begin.
const PHASE_PLIES: [u32; 2] = [24, 80];
const PHASES: usize = PHASE_PLIES.len() + 1;
const MAX_COUNT: usize = 8;
const MAX_REFUSALS: usize = 3;

input_groups! {
    State: StateFeature::COUNT,
    Count: Piece::NUM * (MAX_COUNT + 1),
    /// Each man's kind and square, by the phase of the game.
    Man: PHASES * Piece::NUM * Square::NUM,
    /// Its kind, our attacks on it, its guards, and what it could take: nothing, a guarded man or a
    /// loose one.
    Safety: Piece::NUM * LEVELS * LEVELS * 3,
    /// Its kind, and its distance from the last capture, by how long ago that was.
    CaptureDistance: 3 * Piece::NUM * 8,
    /// Its kind, and its distance from its own king, and from ours.
    KingDistance: Piece::NUM * 8,
    OurKingDistance: Piece::NUM * 8,
    /// A pawn's rank, whether it is doubled, and whether our man or its own blocks it.
    Pawn: 8 * 2 * 3,
    /// Its kind, and how lately our men have been on its square.
    Visited: Piece::NUM * 3,
    /// The refusals on its last turn, with its blocked pawns, and with its king's forbidden steps.
    BlockedPawns: (MAX_REFUSALS + 1) * (MAX_COUNT + 1),
    ForbiddenSteps: (MAX_REFUSALS + 1) * (MAX_COUNT + 1),
    BishopColours: 3,
    Space: 1,
}

/// Describes enemy armies in the light of what we know.
pub(super) struct Encoder<'a> {
    facts: &'a Facts,
    history: &'a History,
    /// With no enemy man in the way.
    our_attacks: AttackMap,
    phase: usize,
    capture_age: usize,
}

impl<'a> Encoder<'a> {
    #[inline(always)]
    pub(super) fn new(facts: &'a Facts, history: &'a History) -> Self {
        Self {
            facts,
            history,
            our_attacks: AttackMap::of(&facts.own, !THEM, facts.own.men()),
            phase: PHASE_PLIES.iter().filter(|&&plies| facts.game_plies() >= plies).count(),
            capture_age: [2, 6]
                .iter()
                .filter(|&&moves| history.moves_since_capture >= moves)
                .count(),
        }
    }

    #[inline(always)]
    pub(super) fn state(state: &StateFeatures, inputs: &mut impl Inputs) {
        inputs.add_all(Group::State.at(0), &state.values);
    }

    #[inline(always)]
    pub(super) fn army(&self, army: &Army, inputs: &mut impl Inputs) {
        let own = &self.facts.own;
        let blockers = own.men() | army.men();
        let guards = AttackMap::of(army, THEM, blockers);
        let loose = own.men() - self.our_attacks.once;
        let last_capture = self.facts.last_capture.next_square();
        for piece in Piece::ALL {
            let kind = piece as usize;
            let count = (army.of(piece).len() as usize).min(MAX_COUNT);
            inputs.set(Group::Count.at(kind * (MAX_COUNT + 1) + count));
            for square in army.of(piece) {
                inputs.set(
                    Group::Man.at((self.phase * Piece::NUM + kind) * Square::NUM + square as usize),
                );
                let reach = attacks::of(piece, THEM, square, blockers);
                let prey = usize::from(!reach.is_disjoint(own.men()))
                    + usize::from(!reach.is_disjoint(loose));
                let levels = (kind * LEVELS + self.our_attacks.level(square)) * LEVELS
                    + guards.level(square);
                inputs.set(Group::Safety.at(levels * 3 + prey));
                if let Some(capture) = last_capture {
                    let aged_kind = self.capture_age * Piece::NUM + kind;
                    inputs.set(
                        Group::CaptureDistance
                            .at(aged_kind * 8 + distance(square, capture) as usize),
                    );
                }
                if piece == Piece::Pawn {
                    inputs.set(Group::Pawn.at(self.pawn_structure(army, square)));
                } else {
                    inputs.set(
                        Group::KingDistance.at(kind * 8 + distance(square, army.king()) as usize),
                    );
                    inputs.set(
                        Group::OurKingDistance.at(kind * 8 + distance(square, own.king()) as usize),
                    );
                    let visits = usize::from(self.history.visited_short.squares.has(square))
                        + usize::from(self.history.visited_long.squares.has(square));
                    inputs.set(Group::Visited.at(kind * 3 + visits));
                }
            }
        }
        let refusals = (self.history.their_refusals as usize).min(MAX_REFUSALS);
        let with_refusals = |squares: BitBoard| {
            refusals * (MAX_COUNT + 1) + (squares.len() as usize).min(MAX_COUNT)
        };
        let blocked = attacks::forward(army.of(Piece::Pawn), THEM) & own.men();
        let forbidden = (attacks::king(army.king()) & self.our_attacks.once) - army.men();
        inputs.set(Group::BlockedPawns.at(with_refusals(blocked)));
        inputs.set(Group::ForbiddenSteps.at(with_refusals(forbidden)));
        let bishops = army.of(Piece::Bishop);
        let colours = usize::from(!bishops.is_disjoint(BitBoard::DARK_SQUARES))
            + usize::from(!bishops.is_disjoint(BitBoard::LIGHT_SQUARES));
        inputs.set(Group::BishopColours.at(colours));
        inputs.add(Group::Space.at(0), (guards.once - army.men()).len() as f32 / 16.0);
    }

    #[inline(always)]
    fn pawn_structure(&self, army: &Army, square: Square) -> usize {
        let is_doubled = (army.of(Piece::Pawn) & square.file().bitboard()).len() > 1;
        let stop = attacks::forward(square.bitboard(), THEM);
        let blocker = usize::from(stop.is_subset(self.facts.own.men()))
            + 2 * usize::from(stop.is_subset(army.men()));
        (square.rank() as usize * 2 + usize::from(is_doubled)) * 3 + blocker
    }
}
