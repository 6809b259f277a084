//! Whether a particle agrees with the facts, and if not, which men are to blame.
//!
//! This is the fast twin of putting each of this turn's attempts to the rules again.

use kriegbench_board::{Army, BitBoard, Move, Piece, Square, attacks};
use kriegbench_referee::{Checks, Tries};

use crate::kriegspiel::facts::{Event, Facts};
use crate::kriegspiel::particle::{Particle, Places};
use crate::kriegspiel::{THEM, US};

/// One contradiction. Moving a stray man away, or a man to a wanted place, may end it.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::kriegspiel) struct Flaw {
    pub(super) strays: BitBoard,
    pub(super) wanted: Places,
}

impl Flaw {
    /// The first contradiction between `particle` and `facts`.
    #[inline(always)]
    pub(in crate::kriegspiel) fn find(facts: &Facts, particle: &Particle) -> Option<Self> {
        let enemy = &particle.army;
        let misplaced = enemy.men() - facts.places().men_of(enemy);
        if !misplaced.is_empty() {
            return Self::stray(misplaced);
        }
        if !facts.held.is_subset(enemy.men()) {
            return Self::wanting(Places::for_all(facts.held - enemy.men()));
        }
        if let Some(square) = facts.vague_capture
            && !enemy.men().has(square)
            && !enemy.of(Piece::Pawn).has(square.offset(0, -1))
        {
            return Self::wanting(Places::for_all(square.bitboard()));
        }
        let (ours, theirs) = if facts.on_turn == US {
            (facts.turn.checks, Checks::default())
        } else {
            (Checks::default(), facts.turn.checks)
        };
        // Spelt out, since closures would not be compiled for this CPU's instructions.
        if let flaw @ Some(_) = Self::of_our_king(&facts.own, enemy, ours) {
            return flaw;
        }
        if let flaw @ Some(_) = Self::of_their_king(facts, enemy, theirs) {
            return flaw;
        }
        if let flaw @ Some(_) = Self::of_pawn_captures(facts, particle) {
            return flaw;
        }
        facts.refused.iter().rev().find_map(|&mv| Self::of_refusal(facts, particle, mv))
    }

    /// The same for a particle that had no flaw before `event`, which spares most of the work.
    #[inline(always)]
    pub(super) fn after(event: &Event, facts: &Facts, particle: &Particle) -> Option<Self> {
        match *event {
            Event::OwnRefusal(mv) => Self::of_refusal(facts, particle, mv),
            Event::Asked if facts.max_pawns > 0 => Self::of_pawn_captures(facts, particle),
            _ => Self::find(facts, particle),
        }
    }

    #[inline(always)]
    fn stray(strays: BitBoard) -> Option<Self> {
        Some(Self { strays, wanted: Places::default() })
    }

    #[inline(always)]
    fn wanting(wanted: Places) -> Option<Self> {
        Some(Self { strays: BitBoard::EMPTY, wanted })
    }

    #[inline(always)]
    fn of_our_king(own: &Army, enemy: &Army, heard: Checks) -> Option<Self> {
        let (king, blockers) = (own.king(), own.men() | enemy.men());
        let checkers = enemy.attackers(THEM, king, blockers);
        if checkers.is_empty() && heard.is_empty() {
            return None;
        }
        let mut unheard = checkers;
        for line in heard.lines() {
            let origins = line.origins(king);
            let Some(checker) = (checkers & origins).next_square() else {
                let mut wanted = Places::attacking(king, blockers).within(origins);
                wanted.0[Piece::King as usize] = BitBoard::EMPTY;
                let strays = wanted.of(Piece::Queen) & enemy.men();
                return Some(Self { strays, wanted });
            };
            unheard -= checker.bitboard();
        }
        let checker = unheard.next_square()?;
        Some(Self {
            strays: checker.bitboard(),
            wanted: Places::for_all(attacks::between(king, checker)),
        })
    }

    #[inline(always)]
    fn of_their_king(facts: &Facts, enemy: &Army, heard: Checks) -> Option<Self> {
        let (own, king) = (&facts.own, enemy.king());
        if !facts.control.has(king) && heard.is_empty() {
            return None;
        }
        let checkers = own.attackers(US, king, own.men() | enemy.men());
        let checks = Checks::of(king, checkers);
        if checks == heard && checks.lines().count() == checkers.len() as usize {
            return None;
        }
        // The king is elsewhere, or one of our lines to it is open where it should be shut, or shut
        // where it should be open.
        let lines = |men: BitBoard| {
            men.iter().fold(BitBoard::EMPTY, |all, man| all | attacks::between(king, man))
        };
        let shut = if heard.is_empty() {
            BitBoard::EMPTY
        } else {
            own.attackers(US, king, own.men()) - checkers
        };
        Some(Self {
            strays: king.bitboard() | (lines(shut) & enemy.men()),
            wanted: Places::for_all(lines(checkers)),
        })
    }

    #[inline(always)]
    fn of_pawn_captures(facts: &Facts, particle: &Particle) -> Option<Self> {
        let heard = facts.turn.tries?;
        let (own, enemy, side) = (&facts.own, &particle.army, facts.on_turn);
        let (mover, other, passed) = if side == US {
            (own, enemy, particle.en_passant())
        } else {
            (enemy, own, facts.own_passed)
        };
        let prey = other.men() | passed.into_iter().collect();
        let (mut count, mut pawns, mut victims) = (0, BitBoard::EMPTY, BitBoard::EMPTY);
        for from in attacks::of_pawns(prey, !side) & mover.of(Piece::Pawn) {
            for to in attacks::pawn(from, side) & prey {
                let victim =
                    if passed == Some(to) { Square::new(to.file(), from.rank()) } else { to };
                let blockers = ((own.men() | enemy.men()) - from.bitboard() - victim.bitboard())
                    | to.bitboard();
                if other.attackers(!side, mover.king(), blockers).is_subset(victim.bitboard()) {
                    (count, pawns, victims) =
                        (count + 1, pawns | from.bitboard(), victims | victim.bitboard());
                }
            }
        }
        // The pawns that have a capture and should not, and those of which one more should have.
        let (surplus, lacking) = match heard {
            None => (pawns, BitBoard::EMPTY),
            Some(Tries::Yes) => {
                (BitBoard::EMPTY, if count == 0 { BitBoard::FULL } else { BitBoard::EMPTY })
            }
            Some(Tries::Count(heard)) if count > heard => (pawns, BitBoard::EMPTY),
            Some(Tries::Count(heard)) => {
                (BitBoard::EMPTY, if count < heard { BitBoard::FULL } else { BitBoard::EMPTY })
            }
            Some(Tries::Pawns(heard)) => (pawns - heard, heard - pawns),
        };
        match (side, surplus.is_empty(), lacking.is_empty()) {
            (_, true, true) => None,
            (US, false, _) => {
                let beside = attacks::forward(attacks::of_pawns(surplus, US), THEM) & victims;
                let taken = attacks::of_pawns(surplus, US) & victims;
                Self::stray(if taken.is_empty() { beside } else { taken })
            }
            (US, true, false) => Self::wanting(Places::for_kinds(
                &Piece::ALL[..5],
                attacks::of_pawns(lacking & own.of(Piece::Pawn), US),
            )),
            (THEM, false, _) => Self::stray(surplus),
            (THEM, true, false) => {
                let origins = attacks::of_pawns(prey - own.of(Piece::King), US) & lacking;
                Self::wanting(Places::for_kinds(&[Piece::Pawn], origins))
            }
        }
    }

    /// The flaw of a particle in which our refused move would have been legal.
    #[inline(always)]
    fn of_refusal(facts: &Facts, particle: &Particle, mv: Move) -> Option<Self> {
        let (own, enemy) = (&facts.own, &particle.army);
        let (king, men) = (own.king(), own.men() | enemy.men());

        let mut victim = mv.to;
        let (mut strays, mut path) = (BitBoard::EMPTY, attacks::between(mv.from, mv.to));
        if own.of(Piece::Pawn).has(mv.from) {
            if mv.from.file() == mv.to.file() {
                path |= mv.to.bitboard();
            } else {
                if particle.en_passant() == Some(mv.to) {
                    victim = Square::new(mv.to.file(), mv.from.rank());
                }
                strays = victim.bitboard();
                if !enemy.men().has(victim) {
                    return None;
                }
            }
        }
        let exposed = match own.castling(mv) {
            Some(castling) => {
                path = castling.must_be_empty();
                castling.must_be_safe()
            }
            None => if mv.from == king { mv.to } else { king }.bitboard(),
        };
        let after = (men - mv.from.bitboard() - victim.bitboard()) | mv.to.bitboard();
        if !path.is_disjoint(enemy.men()) {
            return None;
        }
        let mut threats = Places::default();
        for square in exposed {
            threats = threats.or(Places::attacking(square, after).within(!victim.bitboard()));
        }
        if !threats.men_of(enemy).is_empty() {
            return None;
        }
        if !facts.turn.checks.is_empty() {
            // In check, the likeliest reason is that the checker is not where this particle has it.
            strays |= enemy.attackers(THEM, king, men);
        }
        // A man that would already give check cannot be the reason. What is left of the rest pins.
        let already = Places::attacking(king, men);
        let unheard = Places(Piece::ALL.map(|piece| threats.of(piece) - already.of(piece)));
        let is_explained = !(path | strays).is_empty() && mv.from != king;
        let blockers = Places::for_all(path);
        Some(Self {
            strays,
            wanted: if is_explained && facts.turn.refusals < 4 {
                blockers
            } else {
                blockers.or(unheard)
            },
        })
    }
}
