//! What a player thinks of the hidden men.

use kriegbench_board::{BitBoard, Color, Piece, Rank, Square, attacks};

use crate::{Announcement, EnPassant, RuleSet};

/// For each square and kind of man, the chance that a player gives to such an enemy man there.
#[derive(Clone, Debug, PartialEq)]
pub struct Belief {
    /// A row for each kind of man, and a last one for men of no stated kind.
    chances: [[f32; Square::NUM]; Piece::NUM + 1],
}

impl Default for Belief {
    fn default() -> Self {
        Self { chances: [[0.0; Square::NUM]; Piece::NUM + 1] }
    }
}

impl Belief {
    /// A belief about men of no stated kind, on the squares from a1 to h8.
    pub fn of_men(chances: [f32; Square::NUM]) -> Self {
        let mut belief = Self::default();
        belief.chances[Piece::NUM] = chances;
        belief
    }

    /// Adds to the chance of `piece` on `square`.
    pub fn add(&mut self, piece: Piece, square: Square, chance: f32) {
        self.chances[piece as usize][square as usize] += chance;
    }

    /// The same belief with nothing said of the squares outside `squares`.
    #[must_use]
    pub fn only_on(mut self, squares: BitBoard) -> Self {
        for chances in &mut self.chances {
            for square in !squares {
                chances[square as usize] = 0.0;
            }
        }
        self
    }

    /// The chance of `piece` on `square`.
    pub fn of(&self, piece: Piece, square: Square) -> f32 {
        self.chances[piece as usize][square as usize]
    }

    /// The chance of any enemy man on `square`.
    pub fn of_any(&self, square: Square) -> f32 {
        self.chances.iter().map(|chances| chances[square as usize]).sum()
    }

    /// Whether it gives no chance to a man that the opponent's last move has made certain: the one
    /// that captured, or one that checks the `king` of `side`.
    pub fn rules_out(
        &self,
        said: &Announcement,
        rules: &RuleSet,
        side: Color,
        king: Square,
    ) -> bool {
        let capturer = said.capture.map(|capture| {
            let square = capture.square.bitboard();
            // Such rules announce en passant as a capture on the pawn's own square.
            let may_be_beyond = rules.en_passant == EnPassant::Victim
                && capture.square.rank() == Rank::Fourth.relative_to(side);
            if may_be_beyond { square | attacks::forward(square, !side) } else { square }
        });
        let mut certain = said.checks.lines().map(|line| line.origins(king)).chain(capturer);
        certain.any(|squares| squares.iter().all(|square| self.of_any(square) <= 0.0))
    }

    /// The Brier score against the enemy's true squares: the mean, over all 64 squares, of the
    /// squared error of [`Self::of_any`]. It is 0 for a player who knows the board.
    ///
    /// ```
    /// use kriegbench_board::{Piece, Square};
    /// use kriegbench_referee::Belief;
    ///
    /// let mut belief = Belief::default();
    /// belief.add(Piece::King, Square::A8, 0.5);
    /// belief.add(Piece::King, Square::H8, 0.5);
    /// assert_eq!(belief.brier_score(Square::A8.bitboard()), (0.25 + 0.25) / 64.0);
    /// ```
    pub fn brier_score(&self, men: BitBoard) -> f64 {
        let error = |square| f64::from(self.of_any(square)) - f64::from(u8::from(men.has(square)));
        Square::ALL.into_iter().map(error).map(|error| error * error).sum::<f64>() / 64.0
    }
}
