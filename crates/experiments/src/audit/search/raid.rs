//! A raid is a run of captures and checks. The search for the best from a group of worlds is a
//! quiescence search for a blind side.

use kriegbench_board::{BitBoard, Move, Piece, Rank, Square, attacks};
use kriegbench_game::Error;
use kriegbench_game::script::ScriptStep;
use kriegbench_referee::Attempt;

use super::group::Group;
use super::line::{STEP_COST, ValuedLine};
use super::state::State;

/// The worlds from which the captures and checks are gathered.
const SURVEYED_WORLDS: usize = 12;
/// From so many worlds on, a move is tried only if it captures or checks in two of them.
const CROWD: usize = 5;
/// A step that loses this much of the value is a sacrifice. Only one more step may justify it.
const SACRIFICE: f64 = 0.04;

/// The best line of at most `depth` captures and checks. It may be empty.
pub(super) fn best_raid(group: &Group<'_, '_>, depth: u32) -> Result<ValuedLine, Error> {
    search(group, group.value(), depth)
}

fn search(group: &Group<'_, '_>, stand_pat: f64, depth: u32) -> Result<ValuedLine, Error> {
    let mut best = ValuedLine { steps: Vec::new(), value: stand_pat };
    if depth == 0 {
        return Ok(best);
    }
    for mv in noisy_moves(&group.live) {
        if group.best_case() <= best.value + STEP_COST {
            break;
        }
        let attempt = Attempt::Move(mv);
        let next = group.after(attempt)?;
        let value = next.value();
        let depth = if value < stand_pat - SACRIFICE { (depth - 1).min(1) } else { depth - 1 };
        let mut raid = search(&next, value, depth)?;
        raid.value -= STEP_COST;
        if raid.value > best.value {
            raid.steps.insert(0, ScriptStep::plain(attempt));
            best = raid;
        }
    }
    Ok(best)
}

/// The moves that capture or give a direct check, in a fixed order.
pub(super) fn noisy_moves(states: &[State<'_>]) -> Vec<Move> {
    let states = &states[..states.len().min(SURVEYED_WORLDS)];
    let mut once = [BitBoard::EMPTY; Square::NUM];
    let mut twice = [BitBoard::EMPTY; Square::NUM];
    let mut origins = BitBoard::EMPTY;
    let mut promoting = BitBoard::EMPTY;
    for state in states {
        let side = state.side();
        let own = state.position.army(side);
        let enemy = state.position.army(!side);
        let occupied = state.position.occupied();
        // After the loss of a man, a line can only take back.
        let allowed = state.heard.lost.map_or(!own.men(), Square::bitboard) - enemy.of(Piece::King);
        for piece in Piece::ALL {
            let mut wanted = enemy.men();
            if piece != Piece::Pawn && piece != Piece::King {
                wanted |= attacks::of(piece, side, enemy.king(), occupied);
            }
            for from in own.of(piece) {
                let targets = attacks::of(piece, side, from, occupied) & wanted & allowed;
                twice[from as usize] |= once[from as usize] & targets;
                once[from as usize] |= targets;
            }
        }
        origins |= own.men();
        promoting |= own.of(Piece::Pawn) & Rank::Seventh.relative_to(side).bitboard();
    }
    let targets = if states.len() >= CROWD { &twice } else { &once };
    let mut moves = Vec::new();
    for from in origins {
        let promotion = if promoting.has(from) { Some(Piece::Queen) } else { None };
        moves.extend(targets[from as usize].iter().map(|to| Move { from, to, promotion }));
    }
    moves
}
