//! Repairing an inconsistent particle by local search, one man at a time, so that the rest of its
//! army keeps its structure.
//!
//! A donor is another particle that is consistent as it stands. Where there is one, the man in
//! conflict takes its square from the donor. Otherwise it goes somewhere near.

use kriegbench_board::{Army, BitBoard, Piece, Square, attacks};

use super::conflict::{CAPTURABLE, Conflict};
use crate::Rng;
use crate::kriegspiel::THEM;
use crate::kriegspiel::facts::Facts;
use crate::kriegspiel::particle::{Particle, PieceSquares};

/// The changes after which a particle is given up.
const MAX_STEPS: u32 = 10;
const MAX_STEPS_FROM_SCRATCH: u32 = 60;
/// A particle that is made from scratch moves each man with a probability of plies over this.
const PLIES_UNTIL_ALL_HAVE_MOVED: u32 = 64;
/// Before this many plies, no enemy pawn is assumed to have promoted.
const MIN_PLIES_FOR_PROMOTION: u32 = 40;

/// How much likelier a man is to be brought to a square if it is one move away, and if it is a
/// pawn.
const ONE_MOVE_AWAY_WEIGHT: u32 = 6;
const PAWN_WEIGHT: u32 = 3;

/// The man on `from` becomes a `piece` on one of `targets`.
#[derive(Clone, Copy)]
struct Relocation {
    from: Square,
    piece: Piece,
    targets: BitBoard,
}

pub(super) struct Repairer<'a> {
    facts: &'a Facts,
    allowed: PieceSquares,
}

impl<'a> Repairer<'a> {
    pub(super) fn new(facts: &'a Facts) -> Self {
        Self { facts, allowed: facts.allowed_squares() }
    }

    /// Changes `particle` until it has no conflict, and tells whether that worked.
    pub(super) fn repair(
        &self,
        particle: &mut Particle,
        donors: Donors<'_>,
        rng: &mut Rng,
    ) -> bool {
        self.repair_within(MAX_STEPS, particle, donors.sample(rng), rng)
    }

    fn repair_within(
        &self,
        steps: u32,
        particle: &mut Particle,
        donor: Option<&Army>,
        rng: &mut Rng,
    ) -> bool {
        for _ in 0..steps {
            let Some(mut conflict) = Conflict::find(self.facts, particle) else { return true };
            conflict.wanted = conflict.wanted.and(self.allowed).within(!particle.army.men());
            if !copy_from_donor(donor, particle, &conflict, rng) {
                self.random_step(particle, &conflict, rng);
            }
        }
        Conflict::find(self.facts, particle).is_none()
    }

    /// Puts a man of a wanted kind on `square`, in place of any that is there.
    pub(super) fn force_man_onto(
        &self,
        particle: &mut Particle,
        wanted: PieceSquares,
        square: Square,
        donors: Donors<'_>,
        rng: &mut Rng,
    ) {
        if particle.army.men().has(square) {
            self.displace(particle, square, rng);
        }
        let conflict =
            Conflict { misplaced: BitBoard::EMPTY, wanted: wanted.within(!particle.army.men()) };
        let donor = donors.sample(rng);
        if !copy_from_donor(donor, particle, &conflict, rng) {
            self.bring_man(particle, conflict.wanted, rng);
        }
    }

    /// A particle that owes nothing to the others: the start army, thinned, scattered and repaired.
    pub(super) fn sample_from_scratch(&self, rng: &mut Rng) -> Option<Particle> {
        let facts = self.facts;
        let mut army = facts.start_army;
        while army.men().len() > facts.enemy_count {
            let pawns = army.of(Piece::Pawn);
            let pieces = army.men() - pawns - army.of(Piece::King);
            let lost = if pawns.len() > facts.max_pawns {
                pawns
            } else if facts.rules.names_victim && !pieces.is_empty() {
                pieces
            } else {
                pawns | pieces
            };
            army.remove(rng.square(lost)?);
        }
        let mut particle = Particle::new(army);
        for square in army.men() {
            if particle.army.of(Piece::Pawn).len() > facts.max_pawns
                && army.of(Piece::Pawn).has(square)
            {
                particle.relocate(square, Piece::Queen, square);
            }
            if rng.below(PLIES_UNTIL_ALL_HAVE_MOVED) < facts.plies {
                self.displace(&mut particle, square, rng);
            }
        }
        let is_consistent = self.repair_within(MAX_STEPS_FROM_SCRATCH, &mut particle, None, rng);
        if is_consistent { Some(particle) } else { None }
    }

    /// Moves a misplaced man away or brings a wanted one, with equal odds if either would do.
    fn random_step(&self, particle: &mut Particle, conflict: &Conflict, rng: &mut Rng) {
        if let Some(square) = rng.square(conflict.misplaced)
            && (conflict.wanted.is_empty() || rng.below(2) == 0)
        {
            self.displace(particle, square, rng);
        } else {
            self.bring_man(particle, conflict.wanted, rng);
        }
    }

    /// Moves the man on `from` to where it could have been instead: a move away, if possible.
    fn displace(&self, particle: &mut Particle, from: Square, rng: &mut Rng) -> Option<()> {
        let army = &particle.army;
        let mut piece = army.piece_on(from)?;
        let free = self.allowed.of(piece) - army.men();
        let targets = match piece {
            Piece::Pawn if free.is_empty() => {
                piece = Piece::Queen;
                self.allowed.of(piece) - army.men()
            }
            Piece::Pawn => {
                let on_file = free & from.file().bitboard();
                nearest(if on_file.is_empty() { free } else { on_file }, from)
            }
            Piece::King => nearest(free, from),
            _ => {
                let blockers = self.facts.own.men() | army.men();
                let one_move_away = free & attacks::of(piece, THEM, from, blockers);
                if one_move_away.is_empty() {
                    nearest(free & file_or_colour(piece, from), from)
                } else {
                    one_move_away
                }
            }
        };
        // Of two samples, take the one nearer to the enemy's back rank, where men more often stand.
        let to = rng.square(targets)?.max(rng.square(targets)?);
        particle.relocate(from, piece, to);
        Some(())
    }

    /// Brings a man to one of the `wanted` squares, which are free, by weighted reservoir sampling.
    fn bring_man(
        &self,
        particle: &mut Particle,
        wanted: PieceSquares,
        rng: &mut Rng,
    ) -> Option<()> {
        let army = &particle.army;
        let blockers = army.men() | self.facts.own.men();
        let mut total = 0;
        let mut chosen = None;
        for from in army.men() - self.facts.enemy_occupied {
            let piece = army.piece_on(from)?;
            let reachable = wanted.of(piece) & file_or_colour(piece, from);
            if reachable.is_empty() {
                continue;
            }
            let is_pawn = piece == Piece::Pawn;
            let steps = if is_pawn {
                attacks::king(from)
            } else {
                attacks::of(piece, THEM, from, blockers)
            };
            let mut targets = reachable;
            let mut weight = if is_pawn { PAWN_WEIGHT } else { 1 };
            if !reachable.is_disjoint(steps) {
                targets &= steps;
                weight *= ONE_MOVE_AWAY_WEIGHT;
            }
            total += weight;
            if rng.below(total) < weight {
                chosen = Some(Relocation { from, piece, targets });
            }
        }
        // The particle may be wrong about which kinds of men are left. That possibility has a
        // weight of 1, so it is always taken if no man will do.
        if rng.below(total + 1) == 0 {
            chosen = self.change_kind(army, wanted, rng).or(chosen);
        }
        let Relocation { from, piece, targets } = chosen?;
        particle.relocate(from, piece, rng.square(targets)?);
        Some(())
    }

    /// Picks a man that could be of a wanted kind instead, and prefers a kind that `army` has lost.
    fn change_kind(&self, army: &Army, wanted: PieceSquares, rng: &mut Rng) -> Option<Relocation> {
        // Start at a random kind, so that none is favoured among the missing ones.
        let first = rng.index(CAPTURABLE.len());
        let mut kinds = CAPTURABLE[first..]
            .iter()
            .chain(&CAPTURABLE[..first])
            .copied()
            .filter(|&piece| !wanted.of(piece).is_empty());
        let is_missing =
            |piece: &Piece| army.of(*piece).len() < self.facts.start_army.of(*piece).len();
        let most_valuable = kinds.clone().max();
        let piece = kinds.find(is_missing).or(most_valuable)?;
        let movable = army.men() - army.of(Piece::King) - self.facts.enemy_occupied;
        let pawns = movable & army.of(Piece::Pawn);
        let pieces = movable - pawns;
        let others = pieces - army.of(piece);
        // The men that may be changed. A new pawn undoes a promotion if the bound on pawns allows
        // it, a missing piece replaces another piece, and a further queen is a promoted pawn.
        let origins = match piece {
            Piece::Pawn if army.of(piece).len() < self.facts.max_pawns && !pieces.is_empty() => {
                let queens = pieces & army.of(Piece::Queen);
                if queens.is_empty() { pieces } else { queens }
            }
            Piece::Pawn => pawns,
            _ if is_missing(&piece) && !others.is_empty() => others,
            _ if pieces.is_empty() || (piece == Piece::Queen && self.may_have_promoted()) => {
                pawns | (pieces & army.of(piece))
            }
            _ => pieces,
        };
        Some(Relocation { from: rng.square(origins)?, piece, targets: wanted.of(piece) })
    }

    /// Whether the game is old enough, and an enemy pawn may have come within a step of promoting.
    fn may_have_promoted(&self) -> bool {
        self.facts.plies > MIN_PLIES_FOR_PROMOTION
            && self.facts.pawn_squares.next_square().is_some_and(|square| square <= Square::H2)
    }
}

/// Whether there is a donor, and a man was copied from it.
fn copy_from_donor(
    donor: Option<&Army>,
    particle: &mut Particle,
    conflict: &Conflict,
    rng: &mut Rng,
) -> bool {
    donor.is_some_and(|donor| copy_man(donor, particle, conflict, rng).is_some())
}

/// Makes one man of `conflict` stand as it does in `donor`. `None` if no man was moved.
fn copy_man(
    donor: &Army,
    particle: &mut Particle,
    conflict: &Conflict,
    rng: &mut Rng,
) -> Option<()> {
    let army = &particle.army;
    let agreed = PieceSquares::new(Piece::ALL.map(|piece| donor.of(piece))).men_of(army);
    let square = rng.square((conflict.misplaced - agreed) | conflict.wanted.men_of(donor))?;
    if army.men().has(square) {
        let piece = army.piece_on(square)?;
        let to = counterpart(piece, square, donor, army, donor.men() - army.men(), rng)?;
        particle.relocate(square, donor.piece_on(to)?, to);
    } else {
        let piece = donor.piece_on(square)?;
        let from = counterpart(piece, square, army, donor, army.men() - agreed, rng)?;
        particle.relocate(from, piece, square);
    }
    Some(())
}

/// The man of `army`, among `candidates`, that stands for the `piece` that `other` has on `square`.
fn counterpart(
    piece: Piece,
    square: Square,
    army: &Army,
    other: &Army,
    candidates: BitBoard,
    rng: &mut Rng,
) -> Option<Square> {
    if army.of(piece).len() < other.of(piece).len() {
        // The two disagree about who was captured or has promoted.
        let surplus = |kind| {
            if army.of(kind).len() > other.of(kind).len() { army.of(kind) } else { BitBoard::EMPTY }
        };
        return rng.square(PieceSquares::new(Piece::ALL.map(surplus)).men_of(army) & candidates);
    }
    let of_kind = candidates & army.of(piece);
    let alike = of_kind & file_or_colour(piece, square);
    rng.square(nearest(if alike.is_empty() { of_kind } else { alike }, square))
}

/// The squares that a man keeps to unless it captures: a pawn's file, a bishop's colour.
fn file_or_colour(piece: Piece, square: Square) -> BitBoard {
    match piece {
        Piece::Pawn => square.file().bitboard(),
        Piece::Bishop if BitBoard::DARK_SQUARES.has(square) => BitBoard::DARK_SQUARES,
        Piece::Bishop => BitBoard::LIGHT_SQUARES,
        _ => BitBoard::FULL,
    }
}

/// Those of `squares` that are the fewest king's steps from `centre`.
fn nearest(squares: BitBoard, centre: Square) -> BitBoard {
    let mut around = centre.bitboard();
    while squares.len() > 1 && squares.is_disjoint(around) {
        around |= attacks::of_kings(around);
    }
    if squares.len() > 1 { squares & around } else { squares }
}

/// The particles that were consistent with an observation as they stood. A repair copies from them.
#[derive(Clone, Copy)]
pub(super) struct Donors<'a> {
    pub(super) particles: &'a [Particle],
    pub(super) indices: &'a [u32],
    /// Whether the particle that is being resampled is itself one of them, and so needs no repair.
    pub(super) is_parent_consistent: bool,
}

impl<'a> Donors<'a> {
    /// One of them, or now and then none: the fewer they are, the less they are trusted.
    fn sample(self, rng: &mut Rng) -> Option<&'a Army> {
        let index = rng.index(self.indices.len() + 1);
        self.indices.get(index).map(|&index| &self.particles[index as usize].army)
    }
}
