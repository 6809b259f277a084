//! A tapered evaluation of orthodox positions.

use std::ops::{Add, AddAssign, Mul};

use kriegbench_board::{Army, BitBoard, Color, Piece, Rules, Square, attacks};

/// Centipawns in the middlegame and in the endgame.
#[derive(Clone, Copy, Default)]
struct Score(i32, i32);

const MATERIAL: [Score; 5] =
    [Score(85, 110), Score(330, 320), Score(345, 335), Score(470, 560), Score(980, 1020)];
/// For each safe square that a piece attacks, above or below the usual number.
const MOBILITY: [(Score, i32); 5] =
    [(Score(0, 0), 0), (Score(5, 4), 4), (Score(5, 4), 6), (Score(3, 4), 6), (Score(1, 3), 12)];
/// For each step from a corner towards the centre.
const CENTRE: [Score; 6] =
    [Score(0, 0), Score(9, 7), Score(4, 3), Score(1, 0), Score(1, 5), Score(-10, 12)];
const PASSED_PAWN: [Score; 8] = [
    Score(0, 0),
    Score(0, 8),
    Score(2, 12),
    Score(8, 25),
    Score(22, 48),
    Score(48, 90),
    Score(90, 150),
    Score(0, 0),
];
const KING_ATTACK: [i32; 5] = [0, 2, 2, 3, 4];
const DOUBLED_PAWN: Score = Score(-10, -20);
const ISOLATED_PAWN: Score = Score(-10, -10);
const SUPPORTED_PAWN: Score = Score(7, 6);
const CENTRE_PAWN: Score = Score(18, 0);
const BISHOP_PAIR: Score = Score(25, 50);
const ROOK_WITHOUT_OWN_PAWN: Score = Score(16, 6);
const ROOK_ON_OPEN_FILE: Score = Score(16, 2);
const SLEEPING_MINOR: Score = Score(-12, 0);
const SHIELD_PAWN: Score = Score(14, 0);
const KING_ADVANCE: Score = Score(-18, 0);
const PIECE_ATTACKED_BY_PAWN: Score = Score(40, 30);
const TEMPO: i32 = 12;

/// What each kind of man counts towards the middlegame, and their sum at the start.
const PHASE: [i32; 5] = [0, 1, 1, 2, 4];
const FULL_PHASE: i32 = 24;

const PIECES: [Piece; 4] = [Piece::Knight, Piece::Bishop, Piece::Rook, Piece::Queen];
const CENTRE_SQUARES: BitBoard = BitBoard(0x18_1800_0000);

/// White's army and Black's, for the side to move in `position`.
#[inline]
pub(super) fn evaluate([white, black]: [&Army; 2], position: &impl Rules) -> i32 {
    // Each side is judged from its own end of the board, so that all terms are written for White.

    let (plus, minus) = (side(white, black), side(&black.mirrored(), &white.mirrored()));
    let phase = (phase(white) + phase(black)).min(FULL_PHASE);
    let lead =
        ((plus.0 - minus.0) * phase + (plus.1 - minus.1) * (FULL_PHASE - phase)) / FULL_PHASE;
    let lead =
        if lead >= 0 { conversion(lead, white, black) } else { -conversion(-lead, black, white) };
    // A lead fades as the fifty-move rule nears, which makes the search look for progress.
    let lead = lead * (300 - position.reversible_plies().min(100) as i32) / 300;
    TEMPO + if position.side_to_move() == Color::White { lead } else { -lead }
}

fn phase(army: &Army) -> i32 {
    PIECES.iter().map(|&piece| PHASE[piece as usize] * army.of(piece).len() as i32).sum()
}

fn side(ours: &Army, theirs: &Army) -> Score {
    pawns(ours, theirs) + pieces(ours, theirs) + king(ours)
}

fn pawns(ours: &Army, theirs: &Army) -> Score {
    let own = ours.of(Piece::Pawn);
    let guarded = attacks::of_pawns(own, Color::White);
    let mut score = MATERIAL[0] * own.len() as i32
        + SUPPORTED_PAWN * (own & guarded).len() as i32
        + CENTRE_PAWN * (own & CENTRE_SQUARES).len() as i32
        + PIECE_ATTACKED_BY_PAWN * (guarded & (theirs.men() - theirs.of(Piece::Pawn))).len() as i32;
    for square in own {
        let (file, rank) = (square.file(), square.rank() as i32);
        let ahead = BitBoard(u64::MAX << (8 * rank + 8));
        let is_doubled = !(own & file.bitboard() & ahead).is_empty();
        score += DOUBLED_PAWN * i32::from(is_doubled)
            + ISOLATED_PAWN * i32::from(own.is_disjoint(file.adjacent()));
        if !is_doubled
            && theirs.of(Piece::Pawn).is_disjoint((file.bitboard() | file.adjacent()) & ahead)
        {
            let stop = square.offset(0, 1);
            let escort = 2 * distance(theirs.king(), stop) - distance(ours.king(), stop);
            let blockade = i32::from(theirs.men().has(stop));
            score +=
                PASSED_PAWN[rank as usize] + Score(0, (rank - 1) * (2 * escort - 8 * blockade));
        }
    }
    score
}

fn pieces(ours: &Army, theirs: &Army) -> Score {
    let blockers = ours.men() | theirs.men();
    let safe = !(ours.men() | attacks::of_pawns(theirs.of(Piece::Pawn), Color::Black));
    let king_zone = attacks::king(theirs.king());
    let mut score = BISHOP_PAIR * i32::from(ours.of(Piece::Bishop).len() > 1);
    let mut pressure = 0;
    for piece in PIECES {
        let (per_square, usual) = MOBILITY[piece as usize];
        for square in ours.of(piece) {
            let reach = attacks::of(piece, Color::White, square, blockers);
            score += MATERIAL[piece as usize]
                + per_square * ((reach & safe).len() as i32 - usual)
                + CENTRE[piece as usize] * (centrality(square) - 3);
            pressure += KING_ATTACK[piece as usize] * (reach & king_zone).len() as i32;
            let file = square.file().bitboard();
            if piece == Piece::Rook && file.is_disjoint(ours.of(Piece::Pawn)) {
                score += ROOK_WITHOUT_OWN_PAWN
                    + ROOK_ON_OPEN_FILE * i32::from(file.is_disjoint(theirs.of(Piece::Pawn)));
            }
            score += SLEEPING_MINOR * i32::from(piece <= Piece::Bishop && square <= Square::H1);
        }
    }
    score + Score((pressure * pressure / 3).min(400), 0)
}

fn king(ours: &Army) -> Score {
    let square = ours.king();
    let zone = attacks::king(square);
    let shield = (zone | attacks::forward(zone, Color::White)) & ours.of(Piece::Pawn);
    CENTRE[Piece::King as usize] * centrality(square)
        + SHIELD_PAWN * shield.len().min(3) as i32
        + KING_ADVANCE * (square.rank() as i32).min(3)
}

/// What a lead is really worth: little without the men to mate, more as a lone king is cornered.
fn conversion(lead: i32, strong: &Army, weak: &Army) -> i32 {
    let (force, resistance) = (phase(strong), phase(weak));
    let cannot_mate = force <= 1 || (force == 2 && strong.of(Piece::Knight).len() == 2);
    if strong.of(Piece::Pawn).is_empty() && (cannot_mate || force - resistance <= 1) {
        return lead / if cannot_mate { 16 } else { 3 };
    }
    if resistance > 0 || force < 2 {
        return lead;
    }
    let (king, bishops) = (weak.king(), strong.of(Piece::Bishop));
    let mut hunt = 20 * (6 - centrality(king)) + 14 * (7 - distance(strong.king(), king));
    if force == 2 && bishops.len() == 1 {
        // Bishop and knight mate only in a corner of the bishop's colour.
        let colour = if bishops.is_subset(BitBoard::DARK_SQUARES) {
            BitBoard::DARK_SQUARES
        } else {
            BitBoard::LIGHT_SQUARES
        };
        let corners = (BitBoard::CORNERS & colour).iter();
        hunt += 40 * (7 - corners.map(|corner| distance(corner, king)).min().unwrap_or(0));
    }
    lead + hunt
}

/// From 0 in a corner to 6 in the centre.
pub(super) fn centrality(square: Square) -> i32 {
    let (file, rank) = (square.file() as i32, square.rank() as i32);
    file.min(7 - file) + rank.min(7 - rank)
}

pub(super) fn distance(a: Square, b: Square) -> i32 {
    (a.file() as i32 - b.file() as i32).abs().max((a.rank() as i32 - b.rank() as i32).abs())
}

impl Add for Score {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0, self.1 + other.1)
    }
}

impl AddAssign for Score {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Mul<i32> for Score {
    type Output = Self;

    fn mul(self, times: i32) -> Self {
        Self(self.0 * times, self.1 * times)
    }
}
