//! Mating a bare king, by an expectimax search over belief states: the set of squares that the
//! king can be on.
//!
//! Each attempt splits the set by the answer that it would get. The search minimises the expected
//! cost: roughly the moves that are still needed, with a draw as a very long game.

use arrayvec::ArrayVec;
use kriegbench_board::{Army, BitBoard, Move, Piece, Rank, attacks};
use kriegbench_referee::View;

use crate::Rng;
use crate::cpu::Cpu;
use crate::geometry::distance;
use crate::kriegspiel::bare_king::{pseudo_legal_moves, refusing_squares};
use crate::kriegspiel::facts::Facts;
use crate::kriegspiel::particle::Control;

/// The cost of one move. The costs below are on this scale.
const MOVE: i32 = 100;
const REFUSAL: i32 = 60;
/// Added to what the loss of a man costs by the evaluation.
const LOST_MAN: i32 = 400;
/// The most noise that is added to an attempt's cost. It keeps the engine out of cycles.
const MAX_NOISE: u32 = 30;

/// A draw costs less as the moves run out, so that risks become worth taking.
const DRAW_BASE: i32 = 40 * MOVE;
const DRAW_PER_MOVE_LEFT: i32 = 20 * MOVE;
const MAX_MOVES_LEFT: i32 = 30;
/// With fewer moves than this before a draw, a pawn move earns the bonus for resetting the clock.
const FEW_MOVES_LEFT: i32 = 12;
const CLOCK_RESET_BONUS: i32 = 10 * MOVE;

/// The terms of the evaluation. Each but the first is a cost for one unit of what it names.
const NOT_YET_MATE: i32 = 300;
const MISSING_MATERIAL: i32 = 300;
const PAWN_STEP: i32 = 60;
const SQUARE_OF_ROOM: i32 = 40;
const POSSIBLE_SQUARE: i32 = 20;
const MEAN_DISTANCE: i32 = 60;
const FARTHEST_DISTANCE: i32 = 20;
const CENTRALITY: i32 = 100;
const OWN_KING_ON_EDGE: i32 = 40;
const LOOSE_MAN: i32 = 30;

/// The terms while we have pawns and no major piece, and so must promote first.
const MUST_PROMOTE: i32 = 40 * MOVE;
const STEP_TO_PROMOTION: i32 = 2 * MOVE;
const KING_STEP_TO_PAWN: i32 = MOVE / 2;
/// Divided by the number of our pawns.
const FEW_PAWNS: i32 = 20 * MOVE;
const POSSIBLE_SQUARE_BEFORE_PROMOTION: i32 = 4;

/// Material, on a scale on which a minor piece counts 1.
const QUEEN_MATERIAL: i32 = 4;
const ROOK_MATERIAL: i32 = 3;
const MIN_MATING_MATERIAL: i32 = 2;
const MATERIAL_WITHOUT_NEED_TO_PROMOTE: i32 = 7;
const FULL_MATERIAL: i32 = 8;

/// The bare king's room is the squares that it could reach in this many moves.
const ROOM_MOVES: u32 = 3;
/// How many of the best moves of a position are searched more deeply.
const BEAM_WIDTH: usize = 4;

/// From c3 to f6.
const EXTENDED_CENTRE: BitBoard = BitBoard(0x0000_3c3c_3c3c_0000);

/// The best attempt, searched the more deeply the more `particles` the engine has.
pub(super) fn choose(
    view: &View,
    facts: &Facts,
    particles: u32,
    cpu: Cpu,
    rng: &mut Rng,
) -> Option<Move> {
    let own = &facts.own;
    let depth = match particles {
        0..16 => 1,
        16..64 => 2,
        64..1024 => 3,
        _ => 4,
    };
    // With two major pieces, the mate is near whatever is played.
    let depth = if own.orthogonal_sliders().len() > 1 { depth.min(2) } else { depth };
    let moves_left = (facts.plies_left() / 2) as i32;
    let search = Search {
        cpu,
        draw_cost: DRAW_BASE + DRAW_PER_MOVE_LEFT * moves_left.min(MAX_MOVES_LEFT),
        stalemate_wins: facts.rules.stalemate_loses,
    };
    let mut bias = |mv: Move| {
        let resets_clock = moves_left < FEW_MOVES_LEFT && own.of(Piece::Pawn).has(mv.from);
        let noise = rng.below(MAX_NOISE) as i32;
        if resets_clock { noise - CLOCK_RESET_BONUS } else { noise }
    };
    let moves =
        view.moves().iter().filter(|mv| mv.promotion.is_none_or(|piece| piece >= Piece::Rook));
    let best = search.best_move(own, facts.king_squares, depth, moves.map(|mv| (mv, bias(mv))))?;
    Some(best.mv)
}

#[derive(Clone, Copy)]
struct ScoredMove {
    mv: Move,
    /// The part of `cost` that does not come from the search.
    bias: i32,
    cost: i32,
}

/// In its methods, `kings` is the belief state: the squares that the bare king can be on.
struct Search {
    cpu: Cpu,
    draw_cost: i32,
    stalemate_wins: bool,
}

impl Search {
    /// The cheapest of `moves`, each of which comes with its bias, by a beam search.
    fn best_move(
        &self,
        own: &Army,
        kings: BitBoard,
        depth: u32,
        moves: impl Iterator<Item = (Move, i32)>,
    ) -> Option<ScoredMove> {
        let mut beam = ArrayVec::<ScoredMove, { BEAM_WIDTH + 1 }>::new();
        for (mv, bias) in moves {
            if kings.is_subset(refusing_squares(own, mv)) {
                continue;
            }
            let cost = self.move_cost(own, kings, mv, 0) + bias;
            let place = beam.partition_point(|scored| scored.cost <= cost);
            beam.insert(place, ScoredMove { mv, bias, cost });
            beam.truncate(BEAM_WIDTH);
        }
        if depth > 1 {
            for scored in &mut beam {
                scored.cost = self.move_cost(own, kings, scored.mv, depth - 1) + scored.bias;
            }
        }
        beam.iter().copied().min_by_key(|scored| scored.cost)
    }

    /// The cost of a belief state in which we are to move.
    #[inline(always)]
    fn state_cost(&self, own: &Army, control: BitBoard, kings: BitBoard, depth: u32) -> i32 {
        if depth > 0
            && let Some(best) =
                self.best_move(own, kings, depth, pseudo_legal_moves(own).map(|mv| (mv, 0)))
        {
            return best.cost;
        }
        self.evaluate(own, control, kings)
    }

    /// The mean cost, over `kings`, of attempting `mv`.
    fn move_cost(&self, own: &Army, kings: BitBoard, mv: Move, depth: u32) -> i32 {
        self.cpu.run(
            #[inline(always)]
            || self.mean_over_answers(own, kings, mv, depth),
        )
    }

    #[inline(always)]
    fn mean_over_answers(&self, own: &Army, kings: BitBoard, mv: Move, depth: u32) -> i32 {
        let count = |squares: BitBoard| squares.len() as i32;
        let mut total = 0;

        // The move is refused, and we attempt another.
        let refusing = kings & refusing_squares(own, mv);
        if !refusing.is_empty() {
            let cost = self.state_cost(own, Control::of(own).once, refusing, depth);
            total += count(refusing) * (REFUSAL + cost);
        }

        // The king has no move. A mate costs nothing.
        let mut after = *own;
        after.play(mv);
        let control = Control::of(&after).once;
        let allowing = kings - refusing;
        let immobile = allowing - attacks::of_kings(!control);
        if !self.stalemate_wins {
            total += count(immobile - control) * self.draw_cost;
        }

        // The game goes on, and the announcement tells which check was given, if any.
        let unchecked = allowing - control - immobile;
        let checked = (allowing & control) - immobile;
        let on_file = checked & mv.to.file().bitboard();
        let on_rank = checked & mv.to.rank().bitboard();
        let loose_men = after.men() - control - after.of(Piece::King);
        for group in [unchecked, on_file, on_rank, checked - on_file - on_rank] {
            if group.is_empty() {
                continue;
            }
            let steps = attacks::of_kings(group) - control;
            let next = steps - after.men();
            let quiet_cost = if next.is_empty() {
                0
            } else {
                MOVE + self.state_cost(&after, control, next, depth)
            };
            total += count(group) * quiet_cost;
            for victim in steps & loose_men {
                let mut remaining = after;
                remaining.remove(victim);
                let cost =
                    self.evaluate(&remaining, Control::of(&remaining).once, victim.bitboard());
                let loss = MOVE + cost + LOST_MAN - quiet_cost;
                // The king cannot see the man, so it takes it half the time unless it must.
                let expected_loss = if next.is_empty() { loss } else { loss.max(MOVE) / 2 };
                total += count(group & attacks::king(victim)) * expected_loss;
            }
        }
        total / count(kings).max(1)
    }

    /// The static evaluation: from our material, and how far the king has been confined and
    /// located.
    #[inline(always)]
    fn evaluate(&self, own: &Army, control: BitBoard, kings: BitBoard) -> i32 {
        let count = |piece| own.of(piece).len() as i32;
        let pawns = own.of(Piece::Pawn);
        let own_king = own.king();
        let material = QUEEN_MATERIAL * count(Piece::Queen)
            + ROOK_MATERIAL * count(Piece::Rook)
            + count(Piece::Bishop)
            + count(Piece::Knight);
        let has_major_piece = !own.orthogonal_sliders().is_empty();
        let has_only_minor_pieces = !has_major_piece && pawns.is_empty();
        if has_only_minor_pieces && material < MIN_MATING_MATERIAL {
            return self.draw_cost;
        }
        let mut cost = MISSING_MATERIAL * (FULL_MATERIAL - material).max(0);
        if has_only_minor_pieces {
            cost += self.draw_cost / 2;
        }
        if material < MATERIAL_WITHOUT_NEED_TO_PROMOTE
            && let Some(foremost) = pawns.iter().last()
        {
            let steps_left = Rank::Eighth as i32 - foremost.rank() as i32;
            if !has_major_piece {
                let king_steps =
                    distance(own_king, foremost.offset(0, 1)) + distance(own_king, foremost);
                return cost
                    + MUST_PROMOTE
                    + STEP_TO_PROMOTION * steps_left
                    + KING_STEP_TO_PAWN * king_steps
                    + FEW_PAWNS / count(Piece::Pawn)
                    + POSSIBLE_SQUARE_BEFORE_PROMOTION * kings.len() as i32;
            }
            cost -= PAWN_STEP * (foremost.rank() as i32 - Rank::Second as i32);
        }

        // A flood fill of the squares that the king could reach if we stood still.
        let open = !(control | own.men());
        let mut room = kings;
        for _ in 0..ROOM_MOVES {
            room |= attacks::of_kings(room) & open;
        }
        // The distances from our king, less 1, by rings that grow until they hold all of `kings`.
        let mut total_distance = 0;
        let mut farthest_distance = 0;
        let mut rings = attacks::king(own_king);
        while !kings.is_subset(rings) {
            total_distance += (kings - rings).len() as i32;
            farthest_distance += 1;
            rings |= attacks::of_kings(rings);
        }
        let size = kings.len() as i32;
        // A square counts 0 on the edge, 1 next to it and 2 further in.
        let total_centrality =
            (kings - BitBoard::EDGES).len() as i32 + (kings & EXTENDED_CENTRE).len() as i32;
        cost + SQUARE_OF_ROOM * room.len() as i32
            + POSSIBLE_SQUARE * size
            + MEAN_DISTANCE * total_distance / size
            + FARTHEST_DISTANCE * farthest_distance
            + CENTRALITY * total_centrality / size
            + OWN_KING_ON_EDGE * i32::from(BitBoard::EDGES.has(own_king))
            + LOOSE_MAN * (own.men() - control).len() as i32
            + NOT_YET_MATE
    }
}
