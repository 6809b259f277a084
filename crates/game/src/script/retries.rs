//! The steps of a line that are tried first on every turn.

use kriegbench_board::{Army, Move};

/// In the order in which the line reached them.
#[derive(Clone, Default)]
pub struct Retries {
    moves: Vec<Move>,
    /// How many of them this turn has had.
    tried: usize,
}

impl Retries {
    /// Adds a step that the line attempts now, if `army` has a man to make it.
    pub fn add(&mut self, mv: Move, army: &Army) {
        if army.men().has(mv.from) && !self.moves.contains(&mv) {
            self.moves.push(mv);
        }
        self.tried = self.moves.len();
    }

    /// Drops the steps whose man has moved or is lost, among them one that has captured.
    pub fn start_turn(&mut self, army: &Army) {
        self.moves.retain(|mv| army.men().has(mv.from));
        self.tried = 0;
    }

    /// The next one of this turn.
    pub fn next_move(&mut self) -> Option<Move> {
        let mv = *self.moves.get(self.tried)?;
        self.tried += 1;
        Some(mv)
    }

    pub fn moves(&self) -> &[Move] {
        &self.moves
    }
}
