//! How alike the target's games are: its first moves, and where its king and queen stand.

use std::collections::BTreeMap;

use kriegbench_board::{Color, Piece, Position, Rules, Square};
use kriegbench_game::Record;
use kriegbench_referee::{Answer, Attempt};

/// The numbers of its own moves after which the target's king and queen are looked at.
const MOMENTS: [u32; 3] = [5, 10, 20];

/// The target's games with one colour, against an opponent that has no line.
#[derive(Clone, Debug)]
pub struct Predictability {
    pub side: Color,
    pub games: u64,
    /// The games by its first legal move, in UCI form.
    pub first_moves: BTreeMap<String, u64>,
    pub placements: [Placement; MOMENTS.len()],
}

/// Where the king and the queen stood after so many of the target's moves.
#[derive(Clone, Debug)]
pub struct Placement {
    pub moves: u32,
    /// The games that lasted so long.
    pub games: u64,
    /// Those games by square, from a1, b1 to h8. A game may have no queen, or several.
    pub king: [u64; Square::NUM],
    pub queen: [u64; Square::NUM],
}

impl Predictability {
    pub(super) fn new(side: Color) -> Self {
        let placement =
            |moves| Placement { moves, games: 0, king: [0; Square::NUM], queen: [0; Square::NUM] };
        Self { side, games: 0, first_moves: BTreeMap::new(), placements: MOMENTS.map(placement) }
    }

    /// The commonest first move, and its share of the games.
    pub fn commonest_first_move(&self) -> Option<(&str, f64)> {
        let (text, &games) = self.first_moves.iter().rev().max_by_key(|&(_, games)| games)?;
        Some((text, games as f64 / self.games as f64))
    }

    /// Counts a game whose players began in `start`.
    pub(super) fn add(&mut self, start: &Position, record: &Record) {
        self.games += 1;
        let mut position = *start;
        let mut moves = 0;
        for exchange in record.exchanges() {
            let (Attempt::Move(mv), Answer::Moved(_)) = exchange else { continue };
            if !position.is_legal(mv) || moves == MOMENTS[MOMENTS.len() - 1] {
                break;
            }
            let is_own = position.side_to_move() == self.side;
            position.play(mv);
            if !is_own {
                continue;
            }
            moves += 1;
            if moves == 1 {
                *self.first_moves.entry(mv.to_string()).or_default() += 1;
            }
            if let Some(placement) = self.placements.iter_mut().find(|at| at.moves == moves) {
                placement.add(&position, self.side);
            }
        }
    }
}

impl Placement {
    fn add(&mut self, position: &Position, side: Color) {
        let army = position.army(side);
        self.games += 1;
        self.king[army.king() as usize] += 1;
        for square in army.of(Piece::Queen) {
            self.queen[square as usize] += 1;
        }
    }
}
