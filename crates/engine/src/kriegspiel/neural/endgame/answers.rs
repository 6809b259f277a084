//! The answers that a move can get against a bare king, and the belief state after each.

use arrayvec::ArrayVec;
use kriegbench_board::{Army, BitBoard, Move, Piece, attacks};
use kriegbench_referee::Checks;

use crate::kriegspiel::US;
use crate::kriegspiel::bare_king::refusing_squares;
use crate::kriegspiel::particle::Control;

/// The king cannot see a loose man, so it is taken to capture one this often.
const CAPTURE_PROBABILITY: f32 = 0.5;
/// Checks of more kinds than this are not told apart.
const MAX_GROUPS: usize = 6;

/// Our turn against a bare king.
#[derive(Clone, Copy)]
pub(crate) struct BeliefState {
    pub(crate) own: Army,
    pub(crate) control: BitBoard,
    /// The squares that the king can be on.
    pub(crate) kings: BitBoard,
}

#[derive(Clone, Copy)]
pub(crate) enum Sequel {
    Refused(BeliefState),
    Mate,
    Stalemate,
    /// The king has replied.
    Continues(BeliefState),
}

/// The squares on which the king would hear the same checks.
struct CheckGroup {
    checks: Checks,
    kings: BitBoard,
}

impl BeliefState {
    #[inline(always)]
    pub(crate) fn new(own: Army, kings: BitBoard) -> Self {
        Self { own, control: Control::of(&own).once, kings }
    }

    #[inline(always)]
    pub(crate) fn may_be_legal(&self, mv: Move) -> bool {
        !self.kings.is_subset(refusing_squares(&self.own, mv))
    }

    /// Lists what can follow the attempt `mv`, each with a weight in proportion to its probability.
    #[inline(always)]
    pub(crate) fn sequels(&self, mv: Move, sequels: &mut Sequels) {
        sequels.clear();
        let mut add = |squares: BitBoard, probability: f32, sequel: Sequel| {
            if !squares.is_empty() && !sequels.is_full() {
                sequels.push((squares.len() as f32 * probability, sequel));
            }
        };
        let refusing = self.kings & refusing_squares(&self.own, mv);
        add(refusing, 1.0, Sequel::Refused(Self { kings: refusing, ..*self }));

        let mut own = self.own;
        own.play(mv);
        let control = Control::of(&own).once;
        let allowing = self.kings - refusing;
        let immobile = allowing - attacks::of_kings(!control);
        add(immobile & control, 1.0, Sequel::Mate);
        add(immobile - control, 1.0, Sequel::Stalemate);

        let mobile = allowing - immobile;
        let mut groups = ArrayVec::<CheckGroup, MAX_GROUPS>::new();
        groups.push(CheckGroup { checks: Checks::default(), kings: mobile - control });
        for king in mobile & control {
            let checks = Checks::of(king, own.attackers(US, king, own.men()));
            match groups.iter().position(|group| group.checks == checks) {
                Some(index) => groups[index].kings |= king.bitboard(),
                None if groups.is_full() => groups[MAX_GROUPS - 1].kings |= king.bitboard(),
                None => groups.push(CheckGroup { checks, kings: king.bitboard() }),
            }
        }
        for group in groups {
            let steps = attacks::of_kings(group.kings) - control;
            let kings = steps - own.men();
            if !kings.is_empty() {
                add(group.kings, 1.0, Sequel::Continues(Self { own, control, kings }));
            }
            for victim in (steps & own.men()) - own.of(Piece::King) {
                let mut remaining = own;
                remaining.remove(victim);
                let sequel = Sequel::Continues(Self::new(remaining, victim.bitboard()));
                add(group.kings & attacks::king(victim), CAPTURE_PROBABILITY, sequel);
            }
        }
    }
}

/// Only an army of many loose men has more sequels, and it wins whatever it loses.
pub(crate) type Sequels = ArrayVec<(f32, Sequel), 12>;
