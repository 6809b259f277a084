//! Mending a particle one man at a time, so that the rest of its army keeps its structure.
//!
//! Where a donor fits the answer, the particle takes over the donor's place for the man at fault.
//! Otherwise that man goes somewhere near.

use kriegbench_board::{Army, BitBoard, Piece, Square, attacks};

use super::{Donors, Flaw};
use crate::Rng;
use crate::kriegspiel::THEM;
use crate::kriegspiel::facts::Facts;
use crate::kriegspiel::particle::{Particle, Places};

/// The changes after which a particle is given up.
const MAX_STEPS: u32 = 10;
const MAX_STEPS_OF_INVENTION: u32 = 60;

/// How much likelier a man is to be summoned if one move would bring it, and if it is a pawn.
const NEAR_MAN: u32 = 6;
const PAWN: u32 = 3;

pub(super) struct Repairer<'a> {
    facts: &'a Facts,
    allowed: Places,
}

impl<'a> Repairer<'a> {
    pub(super) fn new(facts: &'a Facts) -> Self {
        Self { facts, allowed: facts.places() }
    }

    /// Changes `particle` until it has no flaw, and tells whether that worked.
    pub(super) fn repair(
        &self,
        particle: &mut Particle,
        donors: Donors<'_>,
        rng: &mut Rng,
    ) -> bool {
        self.repair_within(MAX_STEPS, particle, donors.pick(rng), rng)
    }

    fn repair_within(
        &self,
        steps: u32,
        particle: &mut Particle,
        donor: Option<&Army>,
        rng: &mut Rng,
    ) -> bool {
        for _ in 0..steps {
            let Some(mut flaw) = Flaw::find(self.facts, particle) else { return true };
            flaw.wanted = flaw.wanted.and(self.allowed).within(!particle.army.men());
            if donor.and_then(|donor| copy_from(donor, particle, &flaw, rng)).is_none() {
                self.guess(particle, &flaw, rng);
            }
        }
        Flaw::find(self.facts, particle).is_none()
    }

    /// Puts a man of a wanted kind on `square`, in place of any that is there.
    pub(super) fn supply(
        &self,
        particle: &mut Particle,
        wanted: Places,
        square: Square,
        donors: Donors<'_>,
        rng: &mut Rng,
    ) {
        if particle.army.men().has(square) {
            self.displace(particle, square, rng);
        }
        let flaw = Flaw { strays: BitBoard::EMPTY, wanted: wanted.within(!particle.army.men()) };
        if donors.pick(rng).and_then(|donor| copy_from(donor, particle, &flaw, rng)).is_none() {
            self.summon(particle, flaw.wanted, rng);
        }
    }

    /// A fresh army of the right size, which fits the facts if luck allows.
    pub(super) fn invent(&self, rng: &mut Rng) -> Option<Particle> {
        let (facts, mut army) = (self.facts, self.facts.first_army);
        while army.men().len() > facts.men {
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
            if rng.below(64) < facts.plies {
                self.displace(&mut particle, square, rng);
            }
        }
        self.repair_within(MAX_STEPS_OF_INVENTION, &mut particle, None, rng).then_some(particle)
    }

    fn guess(&self, particle: &mut Particle, flaw: &Flaw, rng: &mut Rng) {
        let is_wanting = flaw.wanted.0.iter().any(|squares| !squares.is_empty());
        match rng.square(flaw.strays) {
            Some(stray) if !is_wanting || rng.below(2) == 0 => self.displace(particle, stray, rng),
            _ => self.summon(particle, flaw.wanted, rng),
        };
    }

    /// Moves the man on `from` to where it could have been instead: a move away, if possible.
    fn displace(&self, particle: &mut Particle, from: Square, rng: &mut Rng) -> Option<()> {
        let army = &particle.army;
        let piece = army.piece_on(from)?;
        let free = self.allowed.of(piece) - army.men();
        let (piece, choices) = match piece {
            Piece::Pawn if free.is_empty() => {
                (Piece::Queen, self.allowed.of(Piece::Queen) - army.men())
            }
            Piece::Pawn => {
                let on_file = free & from.file().bitboard();
                (piece, nearest(if on_file.is_empty() { free } else { on_file }, from))
            }
            Piece::King => (piece, nearest(free, from)),
            _ => {
                let a_move_away =
                    free & attacks::of(piece, THEM, from, self.facts.own.men() | army.men());
                (
                    piece,
                    if a_move_away.is_empty() {
                        nearest(free & same_domain(piece, from), from)
                    } else {
                        a_move_away
                    },
                )
            }
        };
        // Men are found more often near their home than far from it.
        let to = rng.square(choices)?.max(rng.square(choices)?);
        particle.relocate(from, piece, to);
        Some(())
    }

    /// Brings a man to one of the `wanted` places, which are free.
    fn summon(&self, particle: &mut Particle, wanted: Places, rng: &mut Rng) -> Option<()> {
        let army = &particle.army;
        let blockers = army.men() | self.facts.own.men();
        let (mut total, mut chosen) = (0, None);
        for from in army.men() - self.facts.held {
            let piece = army.piece_on(from)?;
            let (far, near) = match piece {
                Piece::Pawn => {
                    let on_file = wanted.of(piece) & from.file().bitboard();
                    (on_file, on_file & attacks::king(from))
                }
                _ => {
                    let far = wanted.of(piece) & same_domain(piece, from);
                    (far, far & attacks::of(piece, THEM, from, blockers))
                }
            };
            let (weight, targets) =
                if near.is_empty() { (u32::from(!far.is_empty()), far) } else { (NEAR_MAN, near) };
            let weight = weight * if piece == Piece::Pawn { PAWN } else { 1 };
            total += weight;
            if weight > 0 && rng.below(total) < weight {
                chosen = Some((from, piece, targets));
            }
        }
        // Now and then, and whenever no man will do, the particle was wrong about who is left.
        let converted =
            if rng.below(total + 1) == 0 { self.convert(army, wanted, rng) } else { None };
        let (from, piece, targets) = converted.or(chosen)?;
        particle.relocate(from, piece, rng.square(targets)?);
        Some(())
    }

    /// A man that could be of a wanted kind instead, that kind, and its wanted squares.
    fn convert(
        &self,
        army: &Army,
        wanted: Places,
        rng: &mut Rng,
    ) -> Option<(Square, Piece, BitBoard)> {
        let first = rng.index(5);
        let kinds = (0..5)
            .map(|offset| Piece::index((first + offset) % 5))
            .filter(|&piece| !wanted.of(piece).is_empty());
        let is_missing =
            |piece: &Piece| army.of(*piece).len() < self.facts.first_army.of(*piece).len();
        let piece = kinds.clone().find(is_missing).or_else(|| kinds.max())?;
        let movable = army.men() - army.of(Piece::King) - self.facts.held;
        let (pawns, pieces) = (movable & army.of(Piece::Pawn), movable - army.of(Piece::Pawn));
        let others = pieces - army.of(piece);
        let sources = match piece {
            Piece::Pawn if army.of(piece).len() < self.facts.max_pawns && !pieces.is_empty() => {
                if army.of(Piece::Queen).is_disjoint(pieces) {
                    pieces
                } else {
                    pieces & army.of(Piece::Queen)
                }
            }
            Piece::Pawn => pawns,
            _ if is_missing(&piece) && !others.is_empty() => others,
            _ if pieces.is_empty() || (piece == Piece::Queen && self.may_have_promoted()) => {
                pawns | (pieces & army.of(piece))
            }
            _ => pieces,
        };
        Some((rng.square(sources)?, piece, wanted.of(piece)))
    }

    fn may_have_promoted(&self) -> bool {
        self.facts.plies > 40
            && self.facts.pawns.next_square().is_some_and(|square| square <= Square::H2)
    }
}

/// Mends `flaw` by making one man stand as it does in `donor`, if the two differ there.
fn copy_from(donor: &Army, particle: &mut Particle, flaw: &Flaw, rng: &mut Rng) -> Option<()> {
    let army = &particle.army;
    let agreed = Places(Piece::ALL.map(|piece| donor.of(piece))).men_of(army);
    let square = rng.square((flaw.strays - agreed) | flaw.wanted.men_of(donor))?;
    let (from, piece, to) = if army.men().has(square) {
        let piece = army.piece_on(square)?;
        let to = counterpart(piece, square, donor, army, donor.men() - army.men(), rng)?;
        (square, donor.piece_on(to)?, to)
    } else {
        let piece = donor.piece_on(square)?;
        (counterpart(piece, square, army, donor, army.men() - agreed, rng)?, piece, square)
    };
    particle.relocate(from, piece, to);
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
        return rng.square(Places(Piece::ALL.map(surplus)).men_of(army) & candidates);
    }
    let of_kind = candidates & army.of(piece);
    let alike = of_kind & same_domain(piece, square);
    rng.square(nearest(if alike.is_empty() { of_kind } else { alike }, square))
}

/// The squares that a man keeps to unless it captures: a pawn's file, a bishop's colour.
fn same_domain(piece: Piece, square: Square) -> BitBoard {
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
