//! The inputs of the policy network, which scores an action in pawns: the features that all
//! revisions share, and the squares of the men, of the belief and of the move.

use kriegbench_board::{Army, BitBoard, Piece, Square, attacks};

use super::last_men::{self, LastMen, OFFSETS, offset};
use super::network::{InputSet, Inputs, Layout, Network, input_groups};
use super::queen_exposure::{self, QueenExposure};
use crate::geometry::distance;
use crate::kriegspiel::US;
use crate::kriegspiel::facts::Facts;
use crate::kriegspiel::particle::{Control, Particle, Style};
use crate::kriegspiel::policy::features::{
    ActionFeature, ActionFeatures, StateFeature, StateFeatures,
};
use crate::kriegspiel::policy::simulation::{Candidate, SquareCounts};
use crate::kriegspiel::policy::{History, PIECE_VALUE};

pub(super) const WIDTH: usize = 64;
pub(super) type PolicyNet = Network<WIDTH>;
pub(super) const UNIT: f32 = 1.0 / 1024.0;

const OPENING_MOVES: usize = 12;
const MAX_MOVES_SINCE_CAPTURE: usize = 7;
const MAX_GUARDS: usize = 3;
const SAFETY_FEATURES: usize = 5;
const MAX_REFUSED_TURNS: usize = 4;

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
    /// The extended inputs begin here: the opponent's latest turns in a row with a refusal, and the
    /// share of the particles in which it waits.
    RefusedTurns: MAX_REFUSED_TURNS + 1,
    Waiting: 1,
    /// The change that a move makes to each of [`QueenExposure::features`].
    QueenExposure: queen_exposure::FEATURES,
    /// The rest are for an ending. How sure we are of the prey's square and of their king's, and
    /// where each king stands from the prey.
    Certainty: 2,
    OurKingByPrey: OFFSETS,
    TheirKingByPrey: OFFSETS,
    /// The moving man's kind, with its new square from the prey and from their king.
    TargetByPrey: Piece::NUM * OFFSETS,
    TargetByKing: Piece::NUM * OFFSETS,
    /// The change that a move makes to each of [`LastMen::features`].
    Hunt: last_men::FEATURES,
}

pub(super) fn layout(inputs: InputSet) -> Layout {
    let groups = match inputs {
        InputSet::Basic => &GROUPS[..Group::RefusedTurns as usize],
        InputSet::Extended => GROUPS,
    };
    Layout { groups, unit: UNIT }
}

/// Describes the actions of one decision.
pub(super) struct Encoder<'a> {
    facts: &'a Facts,
    history: &'a History,
    state: &'a StateFeatures,
    /// Those of our army before the move.
    safety: [f32; SAFETY_FEATURES],
    extension: Option<Extension>,
}

/// What the extended inputs need.
struct Extension {
    waiting_share: f32,
    /// That before the move, as are the features of the last men.
    queen_exposure: QueenExposure,
    last_men: Option<(LastMen, [f32; last_men::FEATURES])>,
}

impl<'a> Encoder<'a> {
    #[inline(always)]
    pub(super) fn new(
        inputs: InputSet,
        facts: &'a Facts,
        history: &'a History,
        state: &'a StateFeatures,
        particles: &[Particle],
    ) -> Self {
        let mut extension = None;
        if inputs == InputSet::Extended {
            let waiting = particles.iter().filter(|particle| particle.style == Style::Waiting);
            extension = Some(Extension {
                waiting_share: waiting.count() as f32 / particles.len() as f32,
                queen_exposure: QueenExposure::of(&facts.own, home(facts, history)),
                last_men: None,
            });
        }
        let safety = safety(&facts.own, Control::of(&facts.own));
        Self { facts, history, state, safety, extension }
    }

    /// Adds the inputs of an ending.
    #[inline(always)]
    pub(super) fn locate_last_men(&mut self, counts: &SquareCounts) {
        if let Some(extension) = &mut self.extension {
            let last_men = LastMen::new(self.facts, counts);
            let before = last_men.features(&self.facts.own, Control::of(&self.facts.own));
            extension.last_men = Some((last_men, before));
        }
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
        if let Some(extension) = &self.extension {
            self.extend_state(extension, inputs);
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
        let Some(candidate @ Candidate { mv, piece, after, control, .. }) = candidate else {
            return;
        };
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
        if let Some(extension) = &self.extension {
            self.extend_action(extension, candidate, inputs);
        }
    }

    #[inline(always)]
    fn extend_state(&self, extension: &Extension, inputs: &mut impl Inputs) {
        let turns = self.history.their_refused_turns as usize;
        inputs.set(Group::RefusedTurns.at(turns.min(MAX_REFUSED_TURNS)));
        inputs.add(Group::Waiting.at(0), extension.waiting_share);
        if let Some((last_men, _)) = &extension.last_men {
            inputs.add_all(Group::Certainty.at(0), &last_men.certainty);
            inputs.set(Group::OurKingByPrey.at(offset(last_men.prey, self.facts.own.king())));
            inputs.set(Group::TheirKingByPrey.at(offset(last_men.prey, last_men.king)));
        }
    }

    #[inline(always)]
    fn extend_action(
        &self,
        extension: &Extension,
        candidate: &Candidate,
        inputs: &mut impl Inputs,
    ) {
        let Candidate { mv, piece, after, control, .. } = candidate;
        let exposure = self.queen_exposure(candidate);
        if exposure != extension.queen_exposure {
            let before = extension.queen_exposure.features();
            add_changes(Group::QueenExposure.at(0), before, exposure.features(), inputs);
        }
        if let Some((last_men, before)) = &extension.last_men {
            let first = *piece as usize * OFFSETS;
            inputs.set(Group::TargetByPrey.at(first + offset(last_men.prey, mv.to)));
            inputs.set(Group::TargetByKing.at(first + offset(last_men.king, mv.to)));
            add_changes(Group::Hunt.at(0), *before, last_men.features(after, *control), inputs);
        }
    }

    #[inline(always)]
    pub(super) fn queen_exposure(&self, candidate: &Candidate) -> QueenExposure {
        QueenExposure::of(
            &candidate.after,
            home(self.facts, self.history) - candidate.mv.to.bitboard(),
        )
    }

    #[cfg(feature = "training")]
    pub(super) fn may_stalemate(&self, candidate: &Candidate) -> bool {
        let last_men = self.extension.as_ref().and_then(|extension| extension.last_men.as_ref());
        last_men.is_some_and(|(last_men, _)| last_men.may_stalemate(candidate.control))
    }
}

/// The squares that have not changed since the usual start.
#[inline(always)]
fn home(facts: &Facts, history: &History) -> BitBoard {
    if facts.has_usual_start { history.unmoved } else { BitBoard::EMPTY }
}

/// The inputs from `first` on.
#[inline(always)]
fn add_changes<const COUNT: usize>(
    first: usize,
    before: [f32; COUNT],
    after: [f32; COUNT],
    inputs: &mut impl Inputs,
) {
    for index in 0..COUNT {
        inputs.add(first + index, after[index] - before[index]);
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
