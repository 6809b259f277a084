//! Whether a particle is consistent with the facts, and if not, which men cause the conflict.
//!
//! It is a fast equivalent of asking the referee about each of this turn's attempts in the
//! particle.

use kriegbench_board::{Army, BitBoard, Move, Piece, Square, attacks};
use kriegbench_referee::{Checks, Tries};

use crate::kriegspiel::facts::{Facts, Observation, PawnTries};
use crate::kriegspiel::particle::{Particle, PieceSquares};
use crate::kriegspiel::{THEM, US};

pub(super) const CAPTURABLE: &[Piece] =
    &[Piece::Pawn, Piece::Knight, Piece::Bishop, Piece::Rook, Piece::Queen];

/// From this many refusals in a turn, a pin is suspected even where a blocker would explain one.
const REFUSALS_THAT_SUGGEST_A_PIN: u32 = 4;

/// One contradiction. Moving a misplaced man away, or a man to a wanted square, may end it.
#[derive(Clone, Copy, Debug, Default)]
pub(in crate::kriegspiel) struct Conflict {
    pub(super) misplaced: BitBoard,
    pub(super) wanted: PieceSquares,
}

impl Conflict {
    /// The first contradiction between `particle` and `facts`.
    #[inline(always)]
    pub(in crate::kriegspiel) fn find(facts: &Facts, particle: &Particle) -> Option<Self> {
        let enemy = &particle.army;
        let misplaced = enemy.men() - facts.allowed_squares().men_of(enemy);
        if !misplaced.is_empty() {
            return Self::with_misplaced(misplaced);
        }
        if !facts.enemy_occupied.is_subset(enemy.men()) {
            return Self::with_wanted(PieceSquares::for_all(facts.enemy_occupied - enemy.men()));
        }
        if let Some(square) = facts.ambiguous_capture
            && !enemy.men().has(square)
            && !enemy.of(Piece::Pawn).has(square.offset(0, -1))
        {
            return Self::with_wanted(PieceSquares::for_all(square.bitboard()));
        }
        let checks_on_us =
            if facts.side_to_move == US { facts.turn.checks } else { Checks::default() };
        let checks_on_them =
            if facts.side_to_move == US { Checks::default() } else { facts.turn.checks };
        // Not a chain of `or_else`: a closure that is not inlined into `Cpu::run` would be compiled
        // without the wider instructions.
        if let Some(conflict) = Self::of_our_king(&facts.own, enemy, checks_on_us) {
            return Some(conflict);
        }
        if let Some(conflict) = Self::of_their_king(facts, enemy, checks_on_them) {
            return Some(conflict);
        }
        if let Some(conflict) = Self::of_pawn_captures(facts, particle) {
            return Some(conflict);
        }
        facts.refused.iter().rev().find_map(|&mv| Self::of_refusal(facts, particle, mv))
    }

    /// The same for a particle that had no conflict before `observation`, which spares most of
    /// the work.
    #[inline(always)]
    pub(super) fn after(
        observation: &Observation,
        facts: &Facts,
        particle: &Particle,
    ) -> Option<Self> {
        match *observation {
            Observation::OwnRefusal(mv) => Self::of_refusal(facts, particle, mv),
            Observation::Asked if facts.max_pawns > 0 => Self::of_pawn_captures(facts, particle),
            _ => Self::find(facts, particle),
        }
    }

    #[inline(always)]
    fn with_misplaced(misplaced: BitBoard) -> Option<Self> {
        Some(Self { misplaced, wanted: PieceSquares::default() })
    }

    #[inline(always)]
    fn with_wanted(wanted: PieceSquares) -> Option<Self> {
        Some(Self { misplaced: BitBoard::EMPTY, wanted })
    }

    /// The conflict of a particle whose checks on our king differ from those that were `heard`.
    #[inline(always)]
    fn of_our_king(own: &Army, enemy: &Army, heard: Checks) -> Option<Self> {
        let king = own.king();
        let blockers = own.men() | enemy.men();
        let checkers = enemy.attackers(THEM, king, blockers);
        if checkers.is_empty() && heard.is_empty() {
            return None;
        }
        let mut unheard = checkers;
        for line in heard.lines() {
            let origins = line.origins(king);
            let Some(checker) = (checkers & origins).next_square() else {
                let mut wanted = PieceSquares::attacking(king, blockers).within(origins);
                wanted.set(Piece::King, BitBoard::EMPTY);
                let misplaced = wanted.of(Piece::Queen) & enemy.men();
                return Some(Self { misplaced, wanted });
            };
            unheard -= checker.bitboard();
        }
        let checker = unheard.next_square()?;
        Some(Self {
            misplaced: checker.bitboard(),
            wanted: PieceSquares::for_all(attacks::between(king, checker)),
        })
    }

    /// The same for our checks on its king.
    #[inline(always)]
    fn of_their_king(facts: &Facts, enemy: &Army, heard: Checks) -> Option<Self> {
        let own = &facts.own;
        let king = enemy.king();
        if !facts.control.has(king) && heard.is_empty() {
            return None;
        }
        let checkers = own.attackers(US, king, own.men() | enemy.men());
        let checks = Checks::of(king, checkers);
        if checks == heard && checks.lines().count() == checkers.len() as usize {
            return None;
        }
        // The king is elsewhere, or one of our lines to it is open where it should be blocked, or
        // blocked where it should be open.
        let lines = |men: BitBoard| {
            men.iter().fold(BitBoard::EMPTY, |all, man| all | attacks::between(king, man))
        };
        let blocked = if heard.is_empty() {
            BitBoard::EMPTY
        } else {
            own.attackers(US, king, own.men()) - checkers
        };
        Some(Self {
            misplaced: king.bitboard() | (lines(blocked) & enemy.men()),
            wanted: PieceSquares::for_all(lines(checkers)),
        })
    }

    /// The conflict of a particle whose pawn captures differ from the announced tries.
    #[inline(always)]
    fn of_pawn_captures(facts: &Facts, particle: &Particle) -> Option<Self> {
        let heard = match facts.turn.tries {
            PawnTries::Unknown => return None,
            PawnTries::Absent => Tries::Count(0),
            PawnTries::Present(tries) => tries,
        };
        let own = &facts.own;
        let enemy = &particle.army;
        let side = facts.side_to_move;
        let mover = if side == US { own } else { enemy };
        let other = if side == US { enemy } else { own };
        let en_passant =
            if side == US { particle.en_passant() } else { facts.own_en_passant_square };
        let targets = other.men() | en_passant.into_iter().collect();

        // The legal pawn captures in this particle.
        let mut count = 0;
        let mut pawns = BitBoard::EMPTY;
        let mut victims = BitBoard::EMPTY;
        for from in attacks::of_pawns(targets, !side) & mover.of(Piece::Pawn) {
            for to in attacks::pawn(from, side) & targets {
                let victim =
                    if en_passant == Some(to) { Square::new(to.file(), from.rank()) } else { to };
                let vacated = from.bitboard() | victim.bitboard();
                let blockers = ((own.men() | enemy.men()) - vacated) | to.bitboard();
                if other.attackers(!side, mover.king(), blockers).is_subset(victim.bitboard()) {
                    count += 1;
                    pawns |= from.bitboard();
                    victims |= victim.bitboard();
                }
            }
        }

        // The pawns that have a capture and should not.
        let surplus = match heard {
            Tries::Count(heard) if count > heard => pawns,
            Tries::Pawns(heard) => pawns - heard,
            _ => BitBoard::EMPTY,
        };
        if !surplus.is_empty() {
            if side == THEM {
                return Self::with_misplaced(surplus);
            }
            let attacked = attacks::of_pawns(surplus, US);
            let direct = attacked & victims;
            let by_en_passant = attacks::forward(attacked, THEM) & victims;
            return Self::with_misplaced(if direct.is_empty() { by_en_passant } else { direct });
        }

        // The squares from which one more pawn should have a capture.
        let lacking = match heard {
            Tries::Yes if count == 0 => BitBoard::FULL,
            Tries::Count(heard) if count < heard => BitBoard::FULL,
            Tries::Pawns(heard) => heard - pawns,
            _ => BitBoard::EMPTY,
        };
        if lacking.is_empty() {
            None
        } else if side == US {
            let attacked = attacks::of_pawns(lacking & own.of(Piece::Pawn), US);
            Self::with_wanted(PieceSquares::for_kinds(CAPTURABLE, attacked))
        } else {
            let origins = attacks::of_pawns(targets - own.of(Piece::King), US) & lacking;
            Self::with_wanted(PieceSquares::for_kinds(&[Piece::Pawn], origins))
        }
    }

    /// The conflict of a particle in which our refused move would have been legal.
    #[inline(always)]
    fn of_refusal(facts: &Facts, particle: &Particle, mv: Move) -> Option<Self> {
        let own = &facts.own;
        let enemy = &particle.army;
        let king = own.king();
        let men = own.men() | enemy.men();

        // Each early return below has found a reason for the refusal, and so no conflict.
        let mut victim = mv.to;
        let mut misplaced = BitBoard::EMPTY;
        let mut path = attacks::between(mv.from, mv.to);
        if own.of(Piece::Pawn).has(mv.from) {
            if mv.from.file() == mv.to.file() {
                path |= mv.to.bitboard();
            } else {
                if particle.en_passant() == Some(mv.to) {
                    victim = Square::new(mv.to.file(), mv.from.rank());
                }
                misplaced = victim.bitboard();
                if !enemy.men().has(victim) {
                    return None;
                }
            }
        }
        let must_be_safe = match own.castling(mv) {
            Some(castling) => {
                path = castling.must_be_empty();
                castling.must_be_safe()
            }
            None if mv.from == king => mv.to.bitboard(),
            None => king.bitboard(),
        };
        let after = (men - mv.from.bitboard() - victim.bitboard()) | mv.to.bitboard();
        if !path.is_disjoint(enemy.men()) {
            return None;
        }
        let mut threats = PieceSquares::default();
        for square in must_be_safe {
            threats = threats.or(PieceSquares::attacking(square, after).within(!victim.bitboard()));
        }
        if !threats.men_of(enemy).is_empty() {
            return None;
        }
        if !facts.turn.checks.is_empty() {
            // In check, the likeliest reason is that the checker is not where this particle has it.
            misplaced |= enemy.attackers(THEM, king, men);
        }
        // A check before the move would have been announced, so only new threats count.
        let checking = PieceSquares::attacking(king, men);
        let new_threats =
            PieceSquares::new(Piece::ALL.map(|piece| threats.of(piece) - checking.of(piece)));
        let has_simpler_reason = !(path | misplaced).is_empty() && mv.from != king;
        let mut wanted = PieceSquares::for_all(path);
        if !has_simpler_reason || facts.turn.refusals >= REFUSALS_THAT_SUGGEST_A_PIN {
            wanted = wanted.or(new_threats);
        }
        Some(Self { misplaced, wanted })
    }
}
