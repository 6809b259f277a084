//! The inputs of the policy network, which scores an action in pawns: the features that all
//! revisions share, and the squares of the men, of the belief and of the move.

use kriegbench_board::{Army, BitBoard, Piece, Square, attacks};

use super::network::{Inputs, Layout, Network, input_groups};
use crate::geometry::distance;
use crate::kriegspiel::US;
use crate::kriegspiel::facts::Facts;
use crate::kriegspiel::particle::Control;
use crate::kriegspiel::policy::features::{
    ActionFeature, ActionFeatures, StateFeature, StateFeatures,
};
use crate::kriegspiel::policy::simulation::{Candidate, SquareCounts};
use crate::kriegspiel::policy::{History, PIECE_VALUE};

pub(super) const WIDTH: usize = 64;
pub(super) type PolicyNet = Network<WIDTH>;
pub(super) const LAYOUT: Layout = Layout { groups: GROUPS, unit: 1.0 / 1024.0 };

const OPENING_MOVES: usize = 12;
const MAX_MOVES_SINCE_CAPTURE: usize = 7;
const MAX_GUARDS: usize = 3;
const SAFETY_FEATURES: usize = 5;

input_groups! {
    State: StateFeature::COUNT,
    Action: ActionFeature::COUNT,
    /// The change that a move makes to each of the [`safety`] features.
    Safety: SAFETY_FEATURES,
    /// The moving man's kind, with its guards on the new square.
    Guards: Piece::NUM * (MAX_GUARDS + 1),
    /// Its kind, with the new square's distance from our king, and from the last capture.
    KingDistance: Piece::NUM * 8,
    CaptureDistance: Piece::NUM * 8,
    MoveNumber: OPENING_MOVES + 1,
    MovesSinceCapture: MAX_MOVES_SINCE_CAPTURE + 1,
    /// Its kind, with the square that it leaves, and that it goes to.
    Origin: Piece::NUM * Square::NUM,
    Target: Piece::NUM * Square::NUM,
    OwnMan: Piece::NUM * Square::NUM,
    /// For each square, the probability of an enemy piece and of the enemy king.
    EnemyPiece: Square::NUM,
    EnemyKing: Square::NUM,
}

/// Describes the actions of one decision.
pub(super) struct Encoder<'a> {
    facts: &'a Facts,
    history: &'a History,
    state: &'a StateFeatures,
    /// Those of our army before the move.
    safety: [f32; SAFETY_FEATURES],
}

impl<'a> Encoder<'a> {
    #[inline(always)]
    pub(super) fn new(facts: &'a Facts, history: &'a History, state: &'a StateFeatures) -> Self {
        Self { facts, history, state, safety: safety(&facts.own, Control::of(&facts.own)) }
    }

    /// What all actions share. The decision on `any` comes before the squares are counted.
    #[inline(always)]
    pub(super) fn state(&self, counts: Option<&SquareCounts>, inputs: &mut impl Inputs) {
        inputs.add_all(Group::State.at(0), &self.state.values);
        inputs.set(Group::MoveNumber.at((self.facts.game_plies() as usize / 2).min(OPENING_MOVES)));
        let moves = self.history.moves_since_capture as usize;
        inputs.set(Group::MovesSinceCapture.at(moves.min(MAX_MOVES_SINCE_CAPTURE)));
        for piece in Piece::ALL {
            for square in self.facts.own.of(piece) {
                inputs.set(Group::OwnMan.at(piece as usize * Square::NUM + square as usize));
            }
        }
        if let Some(counts) = counts {
            let per_particle = 1.0 / counts.particles as f32;
            for square in 0..Square::NUM {
                let pieces = counts.men[square] - counts.pawns[square] - counts.king[square];
                inputs.add(Group::EnemyPiece.at(square), pieces as f32 * per_particle);
                inputs.add(Group::EnemyKing.at(square), counts.king[square] as f32 * per_particle);
            }
        }
    }

    /// `candidate` is `None` for asking `any`, and for not asking.
    #[inline(always)]
    pub(super) fn action(
        &self,
        features: &ActionFeatures,
        candidate: Option<&Candidate>,
        inputs: &mut impl Inputs,
    ) {
        inputs.add_all(Group::Action.at(0), &features.values);
        let Some(Candidate { mv, piece, after, control, .. }) = candidate else { return };
        let kind = *piece as usize;
        for (index, after) in safety(after, *control).into_iter().enumerate() {
            inputs.add(Group::Safety.at(index), after - self.safety[index]);
        }
        let guards = after.attackers(US, mv.to, after.men()).len() as usize;
        inputs.set(Group::Guards.at(kind * (MAX_GUARDS + 1) + guards.min(MAX_GUARDS)));
        inputs.set(
            Group::KingDistance.at(kind * 8 + distance(self.facts.own.king(), mv.to) as usize),
        );
        if let Some(square) = self.facts.last_capture.next_square() {
            inputs.set(Group::CaptureDistance.at(kind * 8 + distance(square, mv.to) as usize));
        }
        inputs.set(Group::Origin.at(kind * Square::NUM + mv.from as usize));
        inputs.set(Group::Target.at(kind * Square::NUM + mv.to as usize));
    }
}

/// How open our army is to an attack that the belief does not expect.
#[inline(always)]
fn safety(own: &Army, control: Control) -> [f32; SAFETY_FEATURES] {
    let count = |squares: BitBoard| squares.len() as f32;
    let king = own.king();
    let zone = attacks::king(king);
    let open_lines = attacks::bishop(king, own.men()) | attacks::compact_rook(king, own.men());
    let loose = |piece: Piece| PIECE_VALUE[piece as usize] * count(own.of(piece) - control.once);
    [
        // The squares beside our king that only it guards, and those among them before it.
        count(zone - control.twice) / 2.0,
        count((zone & attacks::forward(zone, US)) - control.twice),
        count(open_lines - own.men()) / 5.0,
        count(attacks::knight(king) - control.once) / 2.0,
        (loose(Piece::Rook) + loose(Piece::Queen)) / 2.0,
    ]
}
