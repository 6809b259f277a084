//! Bit slicing: 64 particles, transposed so that one word holds one square of them all. Each
//! particle is a lane, which is one bit of every word.
//!
//! Our men are the same in every particle, so a question about a move becomes a few ANDs.

use kriegbench_board::{Army, BitBoard, Move, Piece, Square, attacks};

use crate::kriegspiel::THEM;
use crate::kriegspiel::particle::Particle;

pub(super) const LANES: usize = 64;

/// For each square, one bit for each particle. Before transposing, a bitboard for each particle.
#[derive(Clone, Copy)]
#[repr(align(64))]
pub(in crate::kriegspiel) struct Plane {
    words: [u64; 64],
}

impl std::ops::Index<Square> for Plane {
    type Output = u64;

    #[inline(always)]
    fn index(&self, square: Square) -> &u64 {
        &self.words[square as usize]
    }
}

impl Default for Plane {
    fn default() -> Self {
        Self { words: [0; 64] }
    }
}

impl Plane {
    /// The particles that have a bit on any of `squares`.
    #[inline(always)]
    pub(super) fn any(&self, squares: BitBoard) -> u64 {
        squares.iter().fold(0, |lanes, square| lanes | self[square])
    }

    /// Adds to each square's count the particles that have a bit there.
    #[inline(always)]
    pub(super) fn count_into(&self, counts: &mut [u32; 64]) {
        for (count, lanes) in counts.iter_mut().zip(&self.words) {
            *count += lanes.count_ones();
        }
    }

    /// Transposes the matrix of bits, by swapping ever smaller blocks across its diagonal.
    #[inline(always)]
    fn transpose(&mut self) {
        self.swap_blocks::<32>(0x0000_0000_ffff_ffff);
        self.swap_blocks::<16>(0x0000_ffff_0000_ffff);
        self.swap_blocks::<8>(0x00ff_00ff_00ff_00ff);
        self.swap_blocks::<4>(0x0f0f_0f0f_0f0f_0f0f);
        self.swap_blocks::<2>(0x3333_3333_3333_3333);
        self.swap_blocks::<1>(0x5555_5555_5555_5555);
    }

    #[inline(always)]
    fn swap_blocks<const WIDTH: usize>(&mut self, mask: u64) {
        for rows in self.words.chunks_exact_mut(2 * WIDTH) {
            let (upper, lower) = rows.split_at_mut(WIDTH);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let difference = (*upper >> WIDTH ^ *lower) & mask;
                *upper ^= difference << WIDTH;
                *lower ^= difference;
            }
        }
    }
}

#[derive(Default)]
pub(crate) struct Planes {
    /// The lanes that hold a particle.
    pub(super) lanes: u64,
    /// The squares on which any of the particles has its king.
    pub(super) king_squares: BitBoard,
    pub(super) men: Plane,
    pub(super) pawns: Plane,
    pub(super) rooks: Plane,
    pub(super) queens: Plane,
    pub(super) king: Plane,
    /// The squares that enemy pawns attack, that its pieces do, and that its king does.
    pub(super) attacked_by_pawn: Plane,
    pub(super) attacked_by_piece: Plane,
    pub(super) attacked_by_king: Plane,
    /// The squares that it attacks in more than one way.
    pub(super) attacked_twice: Plane,
    /// Our men that are pinned.
    pinned: Plane,
    /// The squares on which a man neither blocks a check on our king nor captures the checker.
    ignores_check: Plane,
}

#[inline(always)]
fn bits(BitBoard(bits): BitBoard) -> u64 {
    bits
}

const NOT_FILE_A: u64 = 0xfefe_fefe_fefe_fefe;
const NOT_FILE_H: u64 = 0x7f7f_7f7f_7f7f_7f7f;

/// `squares` shifted by `STEP` in the order a1 … h8, keeping only those that land in `mask`.
#[inline(always)]
fn shift<const STEP: i32>(squares: u64, mask: u64) -> u64 {
    mask & if STEP > 0 { squares << STEP.unsigned_abs() } else { squares >> STEP.unsigned_abs() }
}

/// What `sliders` attack in one direction, by a Kogge–Stone fill, which vectorises.
#[inline(always)]
fn ray<const STEP: i32>(mut sliders: u64, empty: u64, mask: u64) -> u64 {
    let step = |bits: u64, times: u32| {
        if STEP > 0 {
            bits << (STEP.unsigned_abs() * times)
        } else {
            bits >> (STEP.unsigned_abs() * times)
        }
    };
    let mut open = empty & mask;
    sliders |= open & step(sliders, 1);
    open &= step(open, 1);
    sliders |= open & step(sliders, 2);
    open &= step(open, 2);
    sliders |= open & step(sliders, 4);
    step(sliders, 1) & mask
}

impl Planes {
    /// Takes in up to [`LANES`] particles.
    #[inline(always)]
    pub(super) fn fill(&mut self, own: &Army, is_in_check: bool, particles: &[Particle]) {
        let king = own.king();
        let mut knights = Plane::default();
        let mut diagonal = Plane::default();
        self.lanes = u64::MAX >> (LANES - particles.len());
        self.king_squares = BitBoard::EMPTY;
        for plane in [
            &mut self.men,
            &mut self.pawns,
            &mut self.rooks,
            &mut self.queens,
            &mut self.king,
            &mut self.pinned,
            &mut self.ignores_check,
        ] {
            plane.words[particles.len()..].fill(0);
        }
        for (lane, Particle { army, .. }) in particles.iter().enumerate().take(LANES) {
            let blockers = own.men() | army.men();
            self.men.words[lane] = bits(army.men());
            self.pawns.words[lane] = bits(army.of(Piece::Pawn));
            knights.words[lane] = bits(army.of(Piece::Knight));
            diagonal.words[lane] = bits(army.diagonal_sliders());
            self.rooks.words[lane] = bits(army.of(Piece::Rook));
            self.queens.words[lane] = bits(army.of(Piece::Queen));
            self.king.words[lane] = bits(army.of(Piece::King));
            self.king_squares |= army.of(Piece::King);
            self.pinned.words[lane] = bits(army.slider_blockers(king, blockers));
            let checkers =
                if is_in_check { army.attackers(THEM, king, blockers) } else { BitBoard::EMPTY };
            let unanswered =
                |checker: Square| !(attacks::between(king, checker) | checker.bitboard());
            self.ignores_check.words[lane] =
                checkers.iter().fold(0, |squares, checker| squares | bits(unanswered(checker)));
        }
        // Our king hides no square from a slider: it could not retreat along the line.
        self.fill_attacks(bits(own.men() - king.bitboard()), &knights, &diagonal);
        for plane in [
            &mut self.men,
            &mut self.pawns,
            &mut self.rooks,
            &mut self.queens,
            &mut self.king,
            &mut self.attacked_by_pawn,
            &mut self.attacked_by_piece,
            &mut self.attacked_by_king,
            &mut self.attacked_twice,
            &mut self.pinned,
        ] {
            plane.transpose();
        }
        if is_in_check {
            self.ignores_check.transpose();
        }
    }

    #[inline(always)]
    fn fill_attacks(&mut self, own: u64, knights: &Plane, diagonal: &Plane) {
        for lane in 0..LANES {
            let empty = !(own | self.men.words[lane]);
            let knights = knights.words[lane];
            let diagonal = diagonal.words[lane];
            let pawns = self.pawns.words[lane];
            let orthogonal = self.rooks.words[lane] | self.queens.words[lane];
            let one_aside = shift::<1>(knights, NOT_FILE_A) | shift::<-1>(knights, NOT_FILE_H);
            let two_aside = shift::<2>(knights, NOT_FILE_A & NOT_FILE_A << 1)
                | shift::<-2>(knights, NOT_FILE_H & NOT_FILE_H >> 1);
            let mut once = 0;
            let mut twice = 0;
            // Counts `squares` as attacked once more, and passes them on.
            let mut add = |squares: u64| {
                twice |= once & squares;
                once |= squares;
                squares
            };
            self.attacked_by_piece.words[lane] =
                add(one_aside << 16 | one_aside >> 16 | two_aside << 8 | two_aside >> 8)
                    | add(ray::<8>(orthogonal, empty, u64::MAX)
                        | ray::<-8>(orthogonal, empty, u64::MAX))
                    | add(ray::<1>(orthogonal, empty, NOT_FILE_A)
                        | ray::<-1>(orthogonal, empty, NOT_FILE_H))
                    | add(ray::<9>(diagonal, empty, NOT_FILE_A)
                        | ray::<-9>(diagonal, empty, NOT_FILE_H))
                    | add(ray::<7>(diagonal, empty, NOT_FILE_H)
                        | ray::<-7>(diagonal, empty, NOT_FILE_A));
            self.attacked_by_pawn.words[lane] =
                add(shift::<-7>(pawns, NOT_FILE_A)) | add(shift::<-9>(pawns, NOT_FILE_H));
            self.attacked_by_king.words[lane] =
                add(bits(attacks::of_kings(BitBoard(self.king.words[lane]))));
            self.attacked_twice.words[lane] = twice;
        }
    }

    /// The particles in which the enemy attacks `square`.
    #[inline(always)]
    pub(super) fn attacked(&self, square: Square) -> u64 {
        self.attacked_by_pawn[square]
            | self.attacked_by_piece[square]
            | self.attacked_by_king[square]
    }

    /// The particles in which a candidate move is legal, captures en passant aside.
    #[inline(always)]
    pub(super) fn legal(&self, own: &Army, piece: Piece, mv: Move) -> u64 {
        let blocked = self.men.any(attacks::between(mv.from, mv.to));
        let forbidden = match (piece, own.castling(mv)) {
            (_, Some(castling)) => castling
                .must_be_safe()
                .iter()
                .fold(self.men.any(castling.must_be_empty()), |lanes, square| {
                    lanes | self.attacked(square)
                }),
            (Piece::King, None) => self.attacked(mv.to),
            _ => {
                let pinned = if attacks::line(own.king(), mv.from).has(mv.to) {
                    0
                } else {
                    self.pinned[mv.from]
                };
                let pawn_cannot_land = match piece {
                    Piece::Pawn if mv.from.file() == mv.to.file() => self.men[mv.to],
                    Piece::Pawn => !self.men[mv.to],
                    _ => 0,
                };
                blocked | pinned | pawn_cannot_land | self.ignores_check[mv.to]
            }
        };
        self.lanes & !forbidden
    }
}
