//! From counts of particles to the features of a move.

use kriegbench_board::{Army, BitBoard, Piece, Rank, Square, attacks};

use super::features::{OfOption as Is, Prospect};
use super::memory::Memory;
use super::survey::{Candidate, Census};
use crate::kriegspiel::facts::Facts;
use crate::kriegspiel::particle::Control;
use crate::kriegspiel::{THEM, US};

/// In units of three pawns. A king is never at stake.
pub(super) const WORTH: [f32; Piece::NUM] = [0.33, 1.0, 1.0, 1.6, 3.0, 0.0];

const THEIR_HALF: BitBoard = BitBoard(0xffff_ffff_0000_0000);

/// What is worked out once for all candidates.
pub(super) struct Appraiser<'a> {
    facts: &'a Facts,
    memory: &'a Memory,
    census: &'a Census,
    per_particle: f32,
    /// The squares on which the enemy's pieces, its men, and its king are somewhat and very likely.
    pieces: [BitBoard; 2],
    men: [BitBoard; 2],
    king_zone: [BitBoard; 2],
    /// The squares that are likely to be attacked.
    threatened: BitBoard,
    /// The squares on and before the enemy pawns that may have crossed the middle.
    runners: BitBoard,
    /// The mean file and rank of the enemy's king.
    king_centre: (f32, f32),
    may_lack_pieces: bool,
    before: Posture,
}

/// How our army as a whole stands.
#[derive(Clone, Copy, Default)]
struct Posture {
    loose_men: f32,
    loose_stakes: f32,
    twice_guarded_men: f32,
    threatened_guards: f32,
    known_guards: f32,
    space: f32,
    pressure: f32,
    pawn_pressure: f32,
    king_pressure: f32,
    king_freedom: f32,
    shelter: f32,
    double_pressure: f32,
    pawn_watch: f32,
    own_king_danger: f32,
    own_king_flights: f32,
}

#[inline(always)]
fn count(squares: BitBoard) -> f32 {
    squares.len() as f32
}

#[inline(always)]
fn graded(squares: BitBoard, [some, most]: [BitBoard; 2]) -> f32 {
    count(squares & some) + 2.0 * count(squares & most)
}

#[inline(always)]
pub(super) fn flag(holds: bool) -> f32 {
    f32::from(u8::from(holds))
}

#[inline(always)]
fn centrality(square: Square) -> f32 {
    let file = square.file() as u8;
    f32::from(file.min(7 - file)) / 3.0
}

#[inline(always)]
fn distance(square: Square, (file, rank): (f32, f32)) -> f32 {
    let (across, up) = (
        (f32::from(square.file() as u8) - file).abs(),
        (f32::from(square.rank() as u8) - rank).abs(),
    );
    (across + up + across.max(up)) / 8.0
}

impl<'a> Appraiser<'a> {
    #[inline(always)]
    pub(super) fn new(facts: &'a Facts, memory: &'a Memory, census: &'a Census) -> Self {
        let above =
            |counts: &[u32; 64], percent: u32| {
                let least = census.particles * percent / 100;
                BitBoard(counts.iter().enumerate().fold(0, |squares, (index, &count)| {
                    squares | u64::from(count > least) << index
                }))
            };
        let pieces = std::array::from_fn(|index| {
            census.men[index] - census.pawns[index] - census.king[index]
        });
        let threats = std::array::from_fn(|index| census.by_pawn[index] + census.by_piece[index]);
        let mean = |coordinate: fn(u32) -> u32| {
            (0..).zip(&census.king).map(|(index, count)| coordinate(index) * count).sum::<u32>()
                as f32
        };
        let runners = above(&census.pawns, 15) - THEIR_HALF;
        let per_particle = 1.0 / census.particles as f32;
        let mut appraiser = Self {
            facts,
            memory,
            census,
            per_particle,
            pieces: [above(&pieces, 10), above(&pieces, 35)],
            men: [above(&census.men, 15), above(&census.men, 45)],
            king_zone: [above(&census.by_king, 12), above(&census.by_king, 40)],
            threatened: above(&threats, 30),
            runners: runners | attacks::forward(runners, THEM),
            king_centre: (
                mean(|index| index % 8) * per_particle,
                mean(|index| index / 8) * per_particle,
            ),
            may_lack_pieces: facts.men <= facts.max_pawns + 2,
            before: Posture::default(),
        };
        appraiser.before = appraiser.posture(&facts.own, Control::of(&facts.own));
        appraiser
    }

    #[inline(always)]
    fn chance(&self, counts: &[u32; 64], square: Square) -> f32 {
        counts[square as usize] as f32 * self.per_particle
    }

    #[inline(always)]
    fn posture(&self, own: &Army, control: Control) -> Posture {
        let men = own.men() - own.of(Piece::King);
        let (loose, own_zone) = (men - control.once, attacks::king(own.king()));
        let mut loose_stakes = 0.0;
        for square in loose {
            let threat = self.chance(&self.census.by_piece, square)
                + self.chance(&self.census.by_king, square);
            loose_stakes +=
                (threat + 0.1) * own.piece_on(square).map_or(0.0, |piece| WORTH[piece as usize]);
        }
        let guards = |squares: BitBoard| {
            count(squares & men & control.once) + count(squares & men & control.twice)
        };
        Posture {
            loose_men: count(loose) / 2.0,
            loose_stakes,
            twice_guarded_men: count(men & control.twice) / 3.0,
            threatened_guards: guards(self.threatened) / 2.0,
            known_guards: guards(self.memory.known_square),
            space: count(control.once & THEIR_HALF) / 6.0,
            pressure: graded(control.once, self.men) / 8.0,
            pawn_pressure: graded(attacks::of_pawns(own.of(Piece::Pawn), US), self.men) / 3.0,
            king_pressure: graded(control.once, self.king_zone) / 8.0,
            king_freedom: count(attacks::of_kings(self.facts.king) - control.once) / 8.0,
            shelter: count(own_zone & own.men()) / 2.0,
            double_pressure: graded(control.twice, self.men) / 6.0,
            pawn_watch: count((control.once | own.men()) & self.runners) / 2.0,
            own_king_danger: count((own_zone | own.of(Piece::King)) & self.threatened) / 2.0,
            own_king_flights: count(own_zone - own.men() - self.threatened).min(3.0) / 2.0,
        }
    }

    #[inline(always)]
    pub(super) fn prospect(&self, candidate: &Candidate) -> Prospect {
        let mut prospect = Prospect::default();
        self.describe_move(candidate, &mut prospect);
        self.describe_chances(candidate, &mut prospect);
        self.describe_posture(candidate, &mut prospect);
        prospect
    }

    #[inline(always)]
    fn describe_move(&self, candidate: &Candidate, is: &mut Prospect) {
        let Candidate { mv, piece, .. } = *candidate;
        let (own, rank) = (&self.facts.own, f32::from(mv.to.rank() as u8));
        let path = attacks::between(mv.from, mv.to) | mv.to.bitboard();
        is[[Is::Pawn, Is::Minor, Is::Minor, Is::Rook, Is::Queen, Is::King][piece as usize]] = 1.0;
        is[Is::Knight] = flag(piece == Piece::Knight);
        is[Is::Castles] = flag(piece == Piece::King && path.len() > 1);
        is[Is::Promotes] = flag(mv.promotion.is_some());
        is[Is::Underpromotes] = flag(mv.promotion == Some(Piece::Rook));
        is[Is::Rank] = rank / 4.0;
        is[Is::Advance] = (rank - f32::from(mv.from.rank() as u8)) / 2.0;
        is[Is::Centre] = centrality(mv.to);
        is[Is::Centralises] = centrality(mv.to) - centrality(mv.from);
        is[Is::Length] = count(path) / 3.0;
        is[Is::LeavesHome] = flag(self.memory.unmoved.has(mv.from));
        is[Is::Scouts] =
            (count(path - self.memory.seen[0]) + count(path - self.memory.seen[1])) / 4.0;
        is[Is::KingDistance] = distance(mv.to, self.king_centre);
        is[Is::Approaches] = 2.0 * (distance(mv.from, self.king_centre) - is[Is::KingDistance]);
        is[Is::SameMan] = flag(self.memory.last_target.has(mv.from));
        is[Is::Returns] = flag(self.memory.left[piece as usize].has(mv.to));
        is[Is::RefusedLately] = flag(self.memory.was_refused(mv));
        is[Is::TakesBack] = flag(self.facts.held.has(mv.to));
        is[Is::FleesKnownSquare] =
            flag(self.memory.known_square.has(mv.from)) * WORTH[piece as usize];
        is[Is::Prey] = graded(candidate.reach, self.pieces) / 4.0;
        if piece == Piece::Pawn {
            let ahead = mv.to.file().bitboard() & BitBoard((u64::MAX << mv.to as u8) << 1);
            let blockers: f32 =
                ahead.iter().map(|square| self.chance(&self.census.pawns, square)).sum();
            is[Is::PawnRank] = rank * rank / 25.0;
            is[Is::PawnPathClear] =
                (1.0 - blockers).max(0.0) * flag(ahead.is_disjoint(own.of(Piece::Pawn)));
            is[Is::ResetsClock] = super::situation::clock(self.facts);
        } else if let Some(pawn) = (own.of(Piece::Pawn) - Rank::Second.bitboard())
            .iter()
            .last()
            .filter(|_| piece == Piece::King)
        {
            let ahead = (f32::from(pawn.file() as u8), f32::from(pawn.rank() as u8) + 1.0);
            is[Is::Escorts] = 3.0 * (distance(mv.from, ahead) - distance(mv.to, ahead));
        }
    }

    #[inline(always)]
    fn describe_chances(&self, candidate: &Candidate, is: &mut Prospect) {
        let Candidate { mv, piece, counts, control, .. } = candidate;
        let (worth, worth_after) =
            (WORTH[*piece as usize], WORTH[mv.promotion.unwrap_or(*piece) as usize]);
        let legal = counts.legal as f32 * self.per_particle;
        let per_legal = 1.0 / counts.legal.max(1) as f32;
        let share = |count: u32| count as f32 * per_legal;
        let guarded = flag(control.once.has(mv.to));
        is[Is::Refused] = 1.0 - legal;
        is[Is::Doubt] = 4.0 * legal * (1.0 - legal);
        is[Is::NeverLegal] = flag(counts.legal == 0);
        is[Is::Takes] = share(counts.takes);
        is[Is::Booty] = share(counts.takes) - 0.67 * share(counts.takes_pawn)
            + 0.6 * share(counts.takes_rook)
            + 2.0 * share(counts.takes_queen);
        is[Is::LikelyBooty] = legal * is[Is::Booty];
        is[Is::Checks] = share(counts.checks);
        is[Is::Mates] = 4.0 * share(counts.mates);
        is[Is::Stalemates] = 4.0 * share(counts.stalemates);
        is[Is::Stifles] = 2.0 * share(counts.stifles);
        is[Is::MetByPawn] = share(counts.met_by_pawn);
        is[Is::MetByPiece] = share(counts.met_by_piece);
        is[Is::MetTwice] = share(counts.met_twice);
        is[Is::StakeToPawn] = worth_after * is[Is::MetByPawn];
        is[Is::StakeIfLoose] =
            worth_after * (is[Is::MetByPiece] + share(counts.met_by_king)) * (1.0 - guarded);
        is[Is::StakeIfGuarded] = worth_after * is[Is::MetByPiece] * guarded;
        is[Is::StakeAfterCapture] = worth_after * share(counts.met_after_capture);
        is[Is::LooseStakeAfterCapture] = share(counts.met_after_capture) * (1.0 - guarded);
        is[Is::StakeAfterCheck] = worth_after * share(counts.met_after_check);
        is[Is::Guarded] = guarded;
        is[Is::GuardedTwice] = flag(control.twice.has(mv.to));
        is[Is::GuardedByPawn] =
            flag(attacks::of_pawns(candidate.after.of(Piece::Pawn), US).has(mv.to));
        is[Is::FleesPawn] = worth * self.chance(&self.census.by_pawn, mv.from);
        is[Is::FleesPiece] = worth * self.chance(&self.census.by_piece, mv.from);
        if self.may_lack_pieces && !self.facts.rules.stalemate_loses {
            let stuck = self.facts.king - control.once - attacks::of_kings(!control.once);
            is[Is::MayStalemate] = flag(!stuck.is_empty()) / 2.0
                + 2.0 * count(stuck) / count(self.facts.king).max(1.0);
        }
    }

    #[inline(always)]
    fn describe_posture(&self, candidate: &Candidate, is: &mut Prospect) {
        let (before, after) = (&self.before, self.posture(&candidate.after, candidate.control));
        is[Is::LooseMen] = after.loose_men - before.loose_men;
        is[Is::LooseStakes] = after.loose_stakes - before.loose_stakes;
        is[Is::TwiceGuardedMen] = after.twice_guarded_men - before.twice_guarded_men;
        is[Is::ThreatenedGuards] = after.threatened_guards - before.threatened_guards;
        is[Is::GuardsKnownSquare] = after.known_guards - before.known_guards;
        is[Is::Space] = after.space - before.space;
        is[Is::Pressure] = after.pressure - before.pressure;
        is[Is::PawnPressure] = after.pawn_pressure - before.pawn_pressure;
        is[Is::KingPressure] = after.king_pressure - before.king_pressure;
        is[Is::KingFreedom] = after.king_freedom - before.king_freedom;
        is[Is::Shelter] = after.shelter - before.shelter;
        is[Is::DoublePressure] = after.double_pressure - before.double_pressure;
        is[Is::PawnWatch] = after.pawn_watch - before.pawn_watch;
        is[Is::OwnKingDanger] = after.own_king_danger - before.own_king_danger;
        is[Is::OwnKingFlights] = after.own_king_flights - before.own_king_flights;
    }
}
