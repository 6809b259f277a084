//! Playing each candidate in each particle, and counting what happens.

use kriegbench_board::{Army, BitBoard, Ending, Move, Piece, Rank, Rules, Square, attacks};

use super::planes::{LANES, Planes};
use crate::kriegspiel::US;
use crate::kriegspiel::facts::Facts;
use crate::kriegspiel::particle::{Control, Particle};

/// With more enemy men than this, a stalemate is too rare to look for.
const MAX_MEN_IN_STALEMATE: u32 = 7;

/// A move that our own men allow, and what is certain about it.
#[derive(Clone, Copy)]
pub(crate) struct Candidate {
    pub(crate) mv: Move,
    pub(crate) piece: Piece,
    /// Our army and its control after the move.
    pub(crate) after: Army,
    pub(crate) control: Control,
    /// What the man attacks from its new square, with no enemy man in the way.
    pub(crate) reach: BitBoard,
    pub(crate) counts: OutcomeCounts,
}

/// The particles in which a move is legal, and those among them in which each thing holds.
#[derive(Clone, Copy, Default)]
pub(crate) struct OutcomeCounts {
    pub(crate) legal: u32,
    pub(crate) captures: u32,
    pub(crate) captures_pawn: u32,
    pub(crate) captures_rook: u32,
    pub(crate) captures_queen: u32,
    /// Who attacks the man on its new square.
    pub(crate) attacked_by_pawn: u32,
    pub(crate) attacked_by_piece: u32,
    pub(crate) attacked_by_king: u32,
    pub(crate) attacked_twice: u32,
    /// It is attacked there, and a capture or a check has told the enemy so.
    pub(crate) attacked_after_capture: u32,
    pub(crate) attacked_after_check: u32,
    pub(crate) checks: u32,
    pub(crate) mates: u32,
    pub(crate) stalemates: u32,
    pub(crate) immobilises_king: u32,
}

/// For each square, the particles in which each thing holds.
pub(crate) struct SquareCounts {
    pub(crate) particles: u32,
    pub(crate) men: [u32; 64],
    pub(crate) pawns: [u32; 64],
    pub(crate) king: [u32; 64],
    pub(crate) attacked_by_pawn: [u32; 64],
    pub(crate) attacked_by_piece: [u32; 64],
    pub(crate) attacked_by_king: [u32; 64],
}

/// The squares whose count is over `threshold`.
#[inline(always)]
pub(crate) fn squares_above(counts: &[u32; 64], threshold: u32) -> BitBoard {
    let mut squares = 0;
    for (index, &count) in counts.iter().enumerate() {
        squares |= u64::from(count > threshold) << index;
    }
    BitBoard(squares)
}

impl Candidate {
    #[inline(always)]
    pub(crate) fn new(own: &Army, piece: Piece, mv: Move) -> Self {
        let mut after = *own;
        after.play(mv);
        let reach = attacks::of(mv.promotion.unwrap_or(piece), US, mv.to, after.men());
        Self {
            mv,
            piece,
            after,
            control: Control::of(&after),
            reach,
            counts: OutcomeCounts::default(),
        }
    }
}

/// Fills in the counts of each candidate.
#[inline(always)]
pub(crate) fn simulate(
    facts: &Facts,
    particles: &[Particle],
    planes: &mut Planes,
    candidates: &mut [Candidate],
) -> SquareCounts {
    let zeros = [0; 64];
    let mut square_counts = SquareCounts {
        particles: particles.len() as u32,
        men: zeros,
        pawns: zeros,
        king: zeros,
        attacked_by_pawn: zeros,
        attacked_by_piece: zeros,
        attacked_by_king: zeros,
    };
    for block in particles.chunks(LANES) {
        planes.fill(&facts.own, !facts.turn.checks.is_empty(), block);
        planes.men.count_into(&mut square_counts.men);
        planes.pawns.count_into(&mut square_counts.pawns);
        planes.king.count_into(&mut square_counts.king);
        planes.attacked_by_pawn.count_into(&mut square_counts.attacked_by_pawn);
        planes.attacked_by_piece.count_into(&mut square_counts.attacked_by_piece);
        planes.attacked_by_king.count_into(&mut square_counts.attacked_by_king);
        for candidate in candidates.iter_mut() {
            count_outcomes(facts, block, planes, candidate);
        }
    }
    square_counts
}

/// Adds to the counts of `candidate` the particles of `block`, which `planes` hold.
#[inline(always)]
fn count_outcomes(facts: &Facts, block: &[Particle], planes: &Planes, candidate: &mut Candidate) {
    let Candidate { mv, piece, .. } = *candidate;
    let to = mv.to;
    let may_be_en_passant =
        piece == Piece::Pawn && to.rank() == Rank::Sixth && mv.from.file() != to.file();
    let en_passant =
        if may_be_en_passant { lanes_with_en_passant(&facts.own, block, mv) } else { 0 };
    let legal = planes.legal(&facts.own, piece, mv) | en_passant;
    if legal == 0 {
        return;
    }
    let mut checks = 0;
    let mut may_end_game = 0;
    let mut immobile_king = 0;
    for king in planes.king_squares & candidate.reach {
        let checked = planes.king[king] & !planes.men.any(attacks::between(to, king));
        checks |= checked;
        may_end_game |= checked & lanes_without_flight(planes, candidate, king);
    }
    // Only what the planes cannot rule out goes to the full move generator. A check is taken to be
    // no mate if the checker is attacked.
    may_end_game &= !(planes.attacked_by_pawn[to] | planes.attacked_by_piece[to]);
    if facts.enemy_count <= MAX_MEN_IN_STALEMATE {
        for king in planes.king_squares - candidate.control.once {
            immobile_king |= planes.king[king] & lanes_without_flight(planes, candidate, king);
        }
        // `control` ignores their men, so a king on such a square may be shielded by a pinned man,
        // and be stalemated.
        for king in planes.king_squares & candidate.control.once {
            may_end_game |=
                planes.king[king] & !checks & lanes_without_flight(planes, candidate, king);
        }
    }
    let counts = &mut candidate.counts;
    // A `BitBoard` serves here only to iterate over the set bits.
    for lane in BitBoard((may_end_game | immobile_king) & legal) {
        match ending_after(&facts.own, &block[lane as usize], mv) {
            Some(Ending::Checkmate) => counts.mates += 1,
            Some(Ending::Stalemate) if facts.rules.stalemate_loses => counts.mates += 1,
            Some(Ending::Stalemate) => counts.stalemates += 1,
            _ => {}
        }
    }

    let among_legal = |lanes: u64| (lanes & legal).count_ones();
    let captures = planes.men[to] | en_passant;
    // Their king cannot take a guarded man.
    let attacked = if candidate.control.once.has(to) {
        planes.attacked_by_pawn[to] | planes.attacked_by_piece[to]
    } else {
        planes.attacked(to)
    };
    counts.legal += legal.count_ones();
    counts.captures += among_legal(captures);
    counts.captures_pawn += among_legal(planes.pawns[to] | en_passant);
    counts.captures_rook += among_legal(planes.rooks[to]);
    counts.captures_queen += among_legal(planes.queens[to]);
    counts.attacked_by_pawn += among_legal(planes.attacked_by_pawn[to]);
    counts.attacked_by_piece += among_legal(planes.attacked_by_piece[to]);
    counts.attacked_by_king += among_legal(planes.attacked_by_king[to]);
    counts.attacked_twice += among_legal(planes.attacked_twice[to]);
    counts.attacked_after_capture += among_legal(attacked & captures);
    counts.attacked_after_check += among_legal(attacked & checks);
    counts.immobilises_king += among_legal(immobile_king);
    counts.checks += among_legal(checks);
}

/// The particles in which a king on `king` has no flight: its own men stand on each neighbour that
/// we do not attack.
#[inline(always)]
fn lanes_without_flight(planes: &Planes, candidate: &Candidate, king: Square) -> u64 {
    let flights = attacks::king(king) - candidate.control.once;
    if flights.has(candidate.mv.to) {
        0
    } else {
        flights.iter().fold(u64::MAX, |lanes, square| lanes & planes.men[square])
    }
}

fn lanes_with_en_passant(own: &Army, block: &[Particle], mv: Move) -> u64 {
    let is_legal = |particle: &Particle| {
        particle.en_passant_square == Some(mv.to)
            && particle
                .position(own)
                .is_some_and(|position| position.en_passant().is_some() && position.is_legal(mv))
    };
    block
        .iter()
        .enumerate()
        .fold(0, |lanes, (lane, particle)| lanes | u64::from(is_legal(particle)) << lane)
}

fn ending_after(own: &Army, particle: &Particle, mv: Move) -> Option<Ending> {
    let mut position = particle.position(own)?;
    position.play(mv);
    Some(position.outcome()?.ending)
}
