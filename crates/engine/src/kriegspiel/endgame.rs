//! Mating a bare king, by a search over the set of squares that it can be on.
//!
//! Each attempt splits the set by the answer that it would draw. A line of play is judged by its
//! expected cost: roughly the moves that are still needed, with a draw as a very long game.

use arrayvec::ArrayVec;
use kriegbench_board::{Army, BitBoard, Move, Piece, Rank, Square, attacks};
use kriegbench_referee::View;

use super::US;
use super::facts::Facts;
use super::particle::Control;
use crate::Rng;
use crate::cpu::Cpu;

/// The cost of one move. The costs below are on this scale.
const MOVE: i32 = 100;
const REFUSAL: i32 = 60;
/// Added to what the loss of a man costs by the estimate.
const LOST_MAN: i32 = 400;
/// The most that chance adds to an attempt's cost, which keeps the engine out of cycles.
const WHIM: u32 = 30;

/// The terms of the estimate.
const MATE: i32 = 300;
const MISSING_FORCE: i32 = 300;
const PAWN_STEP: i32 = 60;
const SQUARE_IN_REACH: i32 = 40;
const POSSIBLE_SQUARE: i32 = 20;
const MEAN_DISTANCE: i32 = 60;
const GREATEST_DISTANCE: i32 = 20;
const CENTRALITY: i32 = 100;
const OWN_KING_ON_EDGE: i32 = 40;
const LOOSE_MAN: i32 = 30;

/// With fewer moves than this before a draw, a pawn move is worth much.
const FEW_MOVES: i32 = 12;
/// The moves of each position that are searched more deeply.
const BEAM: usize = 4;

/// The squares on which a bare king makes `mv` illegal. It is not in check, so it blocks no slider.
pub(super) fn forbidding(own: &Army, mv: Move) -> BitBoard {
    if let Some(castling) = own.castling(mv) {
        return attacks::of_kings(castling.must_be_safe()) | castling.must_be_empty();
    }
    match own.piece_on(mv.from) {
        Some(Piece::King) => attacks::king(mv.to) | mv.to.bitboard(),
        Some(Piece::Pawn) if mv.from.file() != mv.to.file() => BitBoard::FULL,
        _ => attacks::between(mv.from, mv.to) | mv.to.bitboard(),
    }
}

/// The best attempt, searched the more deeply the more `particles` the engine has.
pub(super) fn choose(
    view: &View,
    facts: &Facts,
    particles: u32,
    cpu: Cpu,
    rng: &mut Rng,
) -> Option<Move> {
    let (own, kings) = (&facts.own, facts.king);
    let depth = match particles {
        0..16 => 1,
        16..64 => 2,
        64..1024 => 3,
        _ => 4,
    };
    // With two heavy pieces, the mate is near whatever is played.
    let depth = if own.orthogonal_sliders().len() > 1 { depth.min(2) } else { depth };
    let moves_left = (facts.plies_left() / 2) as i32;
    let search = Search {
        cpu,
        // As time runs out a draw costs less, so that risks become worth taking.
        draw: MOVE * (40 + 20 * moves_left.min(30)),
        stalemate_wins: facts.rules.stalemate_loses,
    };
    let is_pressed = moves_left < FEW_MOVES;
    let mut bias = |mv: Move| {
        let resets_clock = is_pressed && own.of(Piece::Pawn).has(mv.from);
        rng.below(WHIM) as i32 - if resets_clock { 10 * MOVE } else { 0 }
    };
    let moves =
        view.moves().iter().filter(|mv| mv.promotion.is_none_or(|piece| piece >= Piece::Rook));
    search.best(own, kings, depth, moves.map(|mv| (mv, bias(mv)))).map(|best| best.1)
}

struct Search {
    cpu: Cpu,
    draw: i32,
    stalemate_wins: bool,
}

impl Search {
    /// The cheapest of `moves`, each of which comes with a cost to add.
    fn best(
        &self,
        own: &Army,
        kings: BitBoard,
        depth: u32,
        moves: impl Iterator<Item = (Move, i32)>,
    ) -> Option<(i32, Move)> {
        let mut beam = ArrayVec::<(i32, Move, i32), { BEAM + 1 }>::new();
        for (mv, bias) in moves.filter(|&(mv, _)| !kings.is_subset(forbidding(own, mv))) {
            let cost = self.cost(own, kings, mv, 0) + bias;
            beam.insert(beam.partition_point(|entry| entry.0 <= cost), (cost, mv, bias));
            beam.truncate(BEAM);
        }
        let deeper = |&(cost, mv, bias): &(i32, Move, i32)| {
            (if depth > 1 { self.cost(own, kings, mv, depth - 1) + bias } else { cost }, mv)
        };
        beam.iter().map(deeper).min_by_key(|entry| entry.0)
    }

    /// The cost of a position in which we are to move.
    #[inline(always)]
    fn value(&self, own: &Army, control: BitBoard, kings: BitBoard, depth: u32) -> i32 {
        let searched = if depth == 0 {
            None
        } else {
            self.best(own, kings, depth, sensible_moves(own).map(|mv| (mv, 0)))
        };
        searched.map_or_else(|| self.estimate(own, control, kings), |best| best.0)
    }

    /// The mean cost, over `kings`, of attempting `mv`.
    fn cost(&self, own: &Army, kings: BitBoard, mv: Move, depth: u32) -> i32 {
        self.cpu.run(
            #[inline(always)]
            || self.cost_over_answers(own, kings, mv, depth),
        )
    }

    #[inline(always)]
    fn cost_over_answers(&self, own: &Army, kings: BitBoard, mv: Move, depth: u32) -> i32 {
        let share = |squares: BitBoard| squares.len() as i32;
        let refusing = kings & forbidding(own, mv);
        let mut total = 0;
        if !refusing.is_empty() {
            total += share(refusing)
                * (REFUSAL + self.value(own, Control::of(own).once, refusing, depth));
        }
        let mut after = *own;
        after.play(mv);
        let control = Control::of(&after).once;
        let standing = kings - refusing;
        let stuck = standing - attacks::of_kings(!control);
        total += if self.stalemate_wins { 0 } else { share(stuck - control) * self.draw };

        let (checked, loose) =
            ((standing & control) - stuck, after.men() - control - after.of(Piece::King));
        let (on_file, on_rank) =
            (checked & mv.to.file().bitboard(), checked & mv.to.rank().bitboard());
        for group in [standing - control - stuck, on_file, on_rank, checked - on_file - on_rank] {
            if group.is_empty() {
                continue;
            }
            let steps = attacks::of_kings(group) - control;
            let next = steps - after.men();
            let going_on =
                if next.is_empty() { 0 } else { MOVE + self.value(&after, control, next, depth) };
            total += share(group) * going_on;
            for man in steps & loose {
                let mut poorer = after;
                poorer.remove(man);
                let loss = MOVE
                    + self.estimate(&poorer, Control::of(&poorer).once, man.bitboard())
                    + LOST_MAN
                    - going_on;
                // A blind king finds the man only some of the time, unless it has no other move.
                total += share(group & attacks::king(man))
                    * if next.is_empty() { loss } else { loss.max(MOVE) / 2 };
            }
        }
        total / share(kings).max(1)
    }

    /// A guess at the cost, from our force and from how far the king has been driven and found.
    #[inline(always)]
    fn estimate(&self, own: &Army, control: BitBoard, kings: BitBoard) -> i32 {
        let count = |piece| own.of(piece).len() as i32;
        let (pawns, king) = (own.of(Piece::Pawn), own.king());
        let force = 4 * count(Piece::Queen)
            + 3 * count(Piece::Rook)
            + count(Piece::Bishop)
            + count(Piece::Knight);
        let has_heavy_piece = !own.orthogonal_sliders().is_empty();
        if !has_heavy_piece && pawns.is_empty() && force < 2 {
            return self.draw;
        }
        let mut cost = MISSING_FORCE * (8 - force).max(0);
        if let Some(pawn) = pawns.iter().last().filter(|_| force < 7) {
            let to_go = 7 - pawn.rank() as i32;
            if !has_heavy_piece {
                let escort = distance(king, pawn.offset(0, 1)) + distance(king, pawn);
                return cost
                    + 40 * MOVE
                    + 2 * MOVE * to_go
                    + MOVE * escort / 2
                    + 20 * MOVE / count(Piece::Pawn)
                    + 4 * kings.len() as i32;
            }
            cost += PAWN_STEP * (to_go - 6);
        }
        if !has_heavy_piece {
            cost += if pawns.is_empty() { self.draw / 2 } else { 0 };
        }

        // The squares that the king could reach in three moves if we stood still.
        let open = !(control | own.men());
        let mut region = kings;
        for _ in 0..3 {
            region |= attacks::of_kings(region) & open;
        }
        // Rings around our king, counted until they hold every square of theirs.
        let (mut near, mut reach, mut far) = (0, attacks::king(king), 0);
        while !kings.is_subset(reach) {
            near += (kings - reach).len() as i32;
            far += 1;
            reach |= attacks::of_kings(reach);
        }
        let size = kings.len() as i32;
        let inner = (kings - BitBoard::EDGES).len() as i32 + (kings & CENTRE).len() as i32;
        let on_edge = i32::from(BitBoard::EDGES.has(king));
        cost + SQUARE_IN_REACH * region.len() as i32
            + POSSIBLE_SQUARE * size
            + MEAN_DISTANCE * near / size
            + GREATEST_DISTANCE * far
            + CENTRALITY * inner / size
            + OWN_KING_ON_EDGE * on_edge
            + LOOSE_MAN * (own.men() - control).len() as i32
            + MATE
    }
}

const CENTRE: BitBoard = BitBoard(0x0000_3c3c_3c3c_0000);

fn distance(a: Square, b: Square) -> i32 {
    (a.file() as i32 - b.file() as i32).abs().max((a.rank() as i32 - b.rank() as i32).abs())
}

fn sensible_moves(own: &Army) -> impl Iterator<Item = Move> {
    own.men().iter().flat_map(move |from| {
        let piece = own.piece_on(from).unwrap_or(Piece::King);
        let is_pawn = piece == Piece::Pawn;
        let targets = if is_pawn {
            attacks::pawn_pushes(from, US, own.men())
        } else {
            attacks::of(piece, US, from, own.men()) - own.men()
        };
        let promotion = (is_pawn && from.rank() == Rank::Seventh).then_some(Piece::Queen);
        targets.iter().map(move |to| Move { from, to, promotion })
    })
}
