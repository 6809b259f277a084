//! A tapered evaluation of orthodox positions.

use std::ops::{Add, AddAssign, Mul};

use kriegbench_board::{Army, BitBoard, Color, Piece, Rank, Rules, Square, attacks};

use crate::geometry::distance;

/// Centipawns in the middlegame and in the endgame.
#[derive(Clone, Copy, Default)]
struct TaperedScore {
    mg: i32,
    eg: i32,
}

const fn tapered(mg: i32, eg: i32) -> TaperedScore {
    TaperedScore { mg, eg }
}

const MATERIAL: [TaperedScore; 5] =
    [tapered(85, 110), tapered(330, 320), tapered(345, 335), tapered(470, 560), tapered(980, 1020)];
/// For each safe square that a piece attacks, above or below its `USUAL_MOBILITY`.
const MOBILITY: [TaperedScore; 5] =
    [tapered(0, 0), tapered(5, 4), tapered(5, 4), tapered(3, 4), tapered(1, 3)];
const USUAL_MOBILITY: [i32; 5] = [0, 4, 6, 6, 12];
/// For each step from a corner towards the centre. A piece's are counted from `USUAL_CENTRALITY`.
const CENTRE_STEP: [TaperedScore; 6] =
    [tapered(0, 0), tapered(9, 7), tapered(4, 3), tapered(1, 0), tapered(1, 5), tapered(-10, 12)];
const USUAL_CENTRALITY: i32 = 3;
/// By rank.
const PASSED_PAWN: [TaperedScore; 8] = [
    tapered(0, 0),
    tapered(0, 8),
    tapered(2, 12),
    tapered(8, 25),
    tapered(22, 48),
    tapered(48, 90),
    tapered(90, 150),
    tapered(0, 0),
];
/// In the endgame, times a passed pawn's rank: the kings' distances to it, and a man in its way.
const PASSED_PAWN_KING_DISTANCE: i32 = 2;
const PASSED_PAWN_BLOCKED: i32 = 8;
/// Attack units for each attacked square next to the king. The bonus grows with their square.
const KING_ATTACK: [i32; 5] = [0, 2, 2, 3, 4];
const KING_ATTACK_DIVISOR: i32 = 3;
const MAX_KING_ATTACK: i32 = 400;
const DOUBLED_PAWN: TaperedScore = tapered(-10, -20);
const ISOLATED_PAWN: TaperedScore = tapered(-10, -10);
const SUPPORTED_PAWN: TaperedScore = tapered(7, 6);
const CENTRE_PAWN: TaperedScore = tapered(18, 0);
const BISHOP_PAIR: TaperedScore = tapered(25, 50);
const ROOK_ON_SEMI_OPEN_FILE: TaperedScore = tapered(16, 6);
/// On top of the bonus for a semi-open file.
const ROOK_ON_OPEN_FILE: TaperedScore = tapered(16, 2);
const UNDEVELOPED_MINOR: TaperedScore = tapered(-12, 0);
const SHIELD_PAWN: TaperedScore = tapered(14, 0);
const MAX_SHIELD_PAWNS: u32 = 3;
/// For each rank that the king has left behind it.
const KING_ADVANCE: TaperedScore = tapered(-18, 0);
const MAX_KING_ADVANCE_RANKS: i32 = 3;
const PIECE_ATTACKED_BY_PAWN: TaperedScore = tapered(40, 30);
const TEMPO: i32 = 12;

/// What a lead without pawns is divided by: with too little to mate, and with one minor piece more.
const NO_MATING_MATERIAL_DIVISOR: i32 = 16;
const DRAWISH_DIVISOR: i32 = 3;
/// Mop-up terms, for each step: the losing king to the edge, the kings together, and the losing
/// king to a corner of the bishop's colour.
const MOP_UP_EDGE: i32 = 20;
const MOP_UP_KING_DISTANCE: i32 = 14;
const MOP_UP_CORNER: i32 = 40;
/// The score loses one part in this many for each ply on the halfmove clock.
const HALFMOVE_CLOCK_SCALE: i32 = 300;
const FIFTY_MOVE_PLIES: u32 = 100;

/// What each kind of man counts towards the middlegame, and their sum at the start.
const PHASE: [i32; 5] = [0, 1, 1, 2, 4];
const FULL_PHASE: i32 = 24;

const PIECES: [Piece; 4] = [Piece::Knight, Piece::Bishop, Piece::Rook, Piece::Queen];
const MAX_CENTRALITY: i32 = 6;
const MAX_DISTANCE: i32 = 7;
/// d4, e4, d5 and e5.
const CENTRE_SQUARES: BitBoard = BitBoard(0x18_1800_0000);

/// The score of the two armies, for the side to move in `position`.
#[inline]
pub(super) fn evaluate([white, black]: [&Army; 2], position: &impl Rules) -> i32 {
    // Black is evaluated in a mirror, so that all terms are written for White.
    let white_score = evaluate_side(white, black);
    let black_score = evaluate_side(&black.mirrored(), &white.mirrored());
    let mg = white_score.mg - black_score.mg;
    let eg = white_score.eg - black_score.eg;
    let phase = (phase(white) + phase(black)).min(FULL_PHASE);
    let lead = (mg * phase + eg * (FULL_PHASE - phase)) / FULL_PHASE;
    let lead = if lead >= 0 {
        adjust_for_endgame(lead, white, black)
    } else {
        -adjust_for_endgame(-lead, black, white)
    };
    let lead = scale_by_halfmove_clock(lead, position);
    TEMPO + if position.side_to_move() == Color::White { lead } else { -lead }
}

/// A lead shrinks as the fifty-move rule nears, which makes the search look for progress.
#[inline]
pub(super) fn scale_by_halfmove_clock(lead: i32, position: &impl Rules) -> i32 {
    let plies = position.reversible_plies().min(FIFTY_MOVE_PLIES) as i32;
    lead * (HALFMOVE_CLOCK_SCALE - plies) / HALFMOVE_CLOCK_SCALE
}

fn phase(army: &Army) -> i32 {
    PIECES.iter().map(|&piece| PHASE[piece as usize] * army.of(piece).len() as i32).sum()
}

fn evaluate_side(ours: &Army, theirs: &Army) -> TaperedScore {
    pawns(ours, theirs) + pieces(ours, theirs) + king(ours)
}

fn pawns(ours: &Army, theirs: &Army) -> TaperedScore {
    let own = ours.of(Piece::Pawn);
    let guarded = attacks::of_pawns(own, Color::White);
    let mut score = MATERIAL[0] * own.len() as i32
        + SUPPORTED_PAWN * (own & guarded).len() as i32
        + CENTRE_PAWN * (own & CENTRE_SQUARES).len() as i32
        + PIECE_ATTACKED_BY_PAWN * (guarded & (theirs.men() - theirs.of(Piece::Pawn))).len() as i32;
    for square in own {
        let file = square.file();
        let rank = square.rank() as i32;
        let ahead = BitBoard(u64::MAX << (8 * rank + 8));
        let is_doubled = !(own & file.bitboard() & ahead).is_empty();
        score += DOUBLED_PAWN * i32::from(is_doubled)
            + ISOLATED_PAWN * i32::from(own.is_disjoint(file.adjacent()));
        if !is_doubled
            && theirs.of(Piece::Pawn).is_disjoint((file.bitboard() | file.adjacent()) & ahead)
        {
            let stop = square.offset(0, 1);
            // The defending king's distance counts double.
            let king_distance = 2 * distance(theirs.king(), stop) - distance(ours.king(), stop);
            let is_blocked = theirs.men().has(stop);
            let per_rank = PASSED_PAWN_KING_DISTANCE * king_distance
                - PASSED_PAWN_BLOCKED * i32::from(is_blocked);
            score += PASSED_PAWN[rank as usize] + tapered(0, (rank - 1) * per_rank);
        }
    }
    score
}

fn pieces(ours: &Army, theirs: &Army) -> TaperedScore {
    let blockers = ours.men() | theirs.men();
    let safe = !(ours.men() | attacks::of_pawns(theirs.of(Piece::Pawn), Color::Black));
    let king_zone = attacks::king(theirs.king());
    let mut score = BISHOP_PAIR * i32::from(ours.of(Piece::Bishop).len() > 1);
    let mut attack_units = 0;
    for piece in PIECES {
        for square in ours.of(piece) {
            let reach = attacks::of(piece, Color::White, square, blockers);
            let mobility = (reach & safe).len() as i32 - USUAL_MOBILITY[piece as usize];
            score += MATERIAL[piece as usize]
                + MOBILITY[piece as usize] * mobility
                + CENTRE_STEP[piece as usize] * (centrality(square) - USUAL_CENTRALITY);
            attack_units += KING_ATTACK[piece as usize] * (reach & king_zone).len() as i32;
            let file = square.file().bitboard();
            if piece == Piece::Rook && file.is_disjoint(ours.of(Piece::Pawn)) {
                score += ROOK_ON_SEMI_OPEN_FILE
                    + ROOK_ON_OPEN_FILE * i32::from(file.is_disjoint(theirs.of(Piece::Pawn)));
            }
            let is_minor = matches!(piece, Piece::Knight | Piece::Bishop);
            score += UNDEVELOPED_MINOR * i32::from(is_minor && square.rank() == Rank::First);
        }
    }
    score + tapered((attack_units * attack_units / KING_ATTACK_DIVISOR).min(MAX_KING_ATTACK), 0)
}

fn king(ours: &Army) -> TaperedScore {
    let square = ours.king();
    let zone = attacks::king(square);
    let shield = (zone | attacks::forward(zone, Color::White)) & ours.of(Piece::Pawn);
    CENTRE_STEP[Piece::King as usize] * centrality(square)
        + SHIELD_PAWN * shield.len().min(MAX_SHIELD_PAWNS) as i32
        + KING_ADVANCE * (square.rank() as i32).min(MAX_KING_ADVANCE_RANKS)
}

/// Scales a lead down in drawish endings, and adds mop-up terms against a king with no piece.
fn adjust_for_endgame(lead: i32, strong: &Army, weak: &Army) -> i32 {
    // A minor piece counts 1, a rook 2 and a queen 4.
    let strong_material = phase(strong);
    let weak_material = phase(weak);
    if strong.of(Piece::Pawn).is_empty() {
        let has_two_knights = strong_material == 2 && strong.of(Piece::Knight).len() == 2;
        if strong_material <= 1 || has_two_knights {
            return lead / NO_MATING_MATERIAL_DIVISOR;
        }
        if strong_material - weak_material <= 1 {
            return lead / DRAWISH_DIVISOR;
        }
    }
    if weak_material > 0 || strong_material < 2 {
        return lead;
    }
    let king = weak.king();
    let bishops = strong.of(Piece::Bishop);
    let mut mop_up = MOP_UP_EDGE * (MAX_CENTRALITY - centrality(king))
        + MOP_UP_KING_DISTANCE * (MAX_DISTANCE - distance(strong.king(), king));
    if strong_material == 2 && bishops.len() == 1 {
        // Bishop and knight mate only in a corner of the bishop's colour.
        let colour = if bishops.is_subset(BitBoard::DARK_SQUARES) {
            BitBoard::DARK_SQUARES
        } else {
            BitBoard::LIGHT_SQUARES
        };
        let corners = (BitBoard::CORNERS & colour).iter();
        let corner_distance = corners.map(|corner| distance(corner, king)).min().unwrap_or(0);
        mop_up += MOP_UP_CORNER * (MAX_DISTANCE - corner_distance);
    }
    lead + mop_up
}

/// From 0 in a corner to 6 in the centre.
pub(super) fn centrality(square: Square) -> i32 {
    let file = square.file() as i32;
    let rank = square.rank() as i32;
    file.min(7 - file) + rank.min(7 - rank)
}

impl Add for TaperedScore {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        tapered(self.mg + other.mg, self.eg + other.eg)
    }
}

impl AddAssign for TaperedScore {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Mul<i32> for TaperedScore {
    type Output = Self;

    fn mul(self, times: i32) -> Self {
        tapered(self.mg * times, self.eg * times)
    }
}
