//! The endgame against a defender that no real one can beat: it is never on one square, but gives
//! whichever answer costs us most, and is never refused.

use kriegbench_board::{Army, BitBoard, Piece, Square};

use super::answers::{Sequel, Sequels};
use super::*;
use crate::cpu::Cpu;
use crate::kriegspiel::bare_king::pseudo_legal_moves;

const FIFTY_MOVES: u32 = 50;

/// Our king in a corner with `pieces` beside it, and the bare king anywhere.
fn start(pieces: &[Piece]) -> BeliefState {
    let mut own = Army::default();
    own.put(Piece::King, Square::A1);
    for (&piece, square) in pieces.iter().zip([Square::B2, Square::B1]) {
        own.put(piece, square);
    }
    let state = BeliefState::new(own, BitBoard::EMPTY);
    BeliefState { kings: !(state.control | own.men()), ..state }
}

fn mates(mut state: BeliefState, depth: u32, seed: u64) -> bool {
    let search =
        Search { cpu: Cpu::fastest(), net: &ENDGAME_NET, caution: CAUTION, stalemate_wins: false };
    let mut endgame = Endgame::default();
    let mut rng = Rng::new(seed, 0);
    let mut moves_made = 0;
    while moves_made < FIFTY_MOVES {
        let moves = pseudo_legal_moves(&state.own);
        let mv = endgame.best_attempt(&search, &state, depth, moves, false, &mut rng).unwrap();
        let mut sequels = Sequels::new();
        state.sequels(mv, &mut sequels);
        let costs = sequels.iter().map(|(_, sequel)| (search.sequel_cost(sequel, 2), *sequel));
        let (_, worst) = costs.max_by(|(a, _), (b, _)| a.total_cmp(b)).unwrap();
        match worst {
            Sequel::Mate => return true,
            Sequel::Refused(next) => state = next,
            Sequel::Continues(next) if next.own.men().len() == state.own.men().len() => {
                state = next;
                moves_made += 1;
            }
            Sequel::Continues(_) | Sequel::Stalemate => return false,
        }
    }
    false
}

#[test]
fn a_king_that_could_be_anywhere_is_mated_within_fifty_moves() {
    // The material, the depth, and the least wins in 20 games.
    let cases: [(&[Piece], u32, usize); 5] = [
        (&[Piece::Queen], 1, 20),
        (&[Piece::Queen], 3, 20),
        (&[Piece::Rook], 1, 20),
        (&[Piece::Rook], 3, 20),
        (&[Piece::Bishop, Piece::Bishop], 3, 15),
    ];
    for (pieces, depth, least) in cases {
        let wins = (0..20).filter(|&seed| mates(start(pieces), depth, seed)).count();
        assert!(wins >= least, "{pieces:?} at depth {depth}: {wins}");
    }
}
