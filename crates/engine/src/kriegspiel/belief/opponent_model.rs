//! The opponent model: which quiet move a competent player makes, first the man and then its
//! target.
//!
//! It is log-linear. The weight of each choice is a product of factors, which were fitted to
//! played games.

use kriegbench_board::{Army, BitBoard, Piece, Square, attacks};

use crate::kriegspiel::THEM;
use crate::kriegspiel::weights_file::WeightsLayout;

const PHASE_NAMES: [&str; 3] = ["Opening", "Middlegame", "Endgame"];
const PIECE_NAMES: [&str; Piece::NUM] = ["Pawn", "Knight", "Bishop", "Rook", "Queen", "King"];
/// The most men that an army has in the middlegame, and in the endgame.
const PHASE_MAX_MEN: [u32; 2] = [14, 8];
/// There is a row for each kind of man in each phase.
pub(crate) const ROWS: usize = PHASE_NAMES.len() * Piece::NUM;

/// The yes-or-no features of a move's origin and of its target. Each combination has a factor.
const ORIGIN_FLAGS: usize = 4;
const TARGET_FLAGS: usize = 3;
const MAX_RANK_STEP: usize = 7;

/// The column at which each group of factors starts.
const BY_ORIGIN: usize = 0;
const BY_TARGET: usize = BY_ORIGIN + Square::NUM;
const BY_ORIGIN_FLAGS: usize = BY_TARGET + Square::NUM;
const BY_TARGET_FLAGS: usize = BY_ORIGIN_FLAGS + (1 << ORIGIN_FLAGS);
const BY_RANK_STEP: usize = BY_TARGET_FLAGS + (1 << TARGET_FLAGS);
pub(crate) const COLUMNS: usize = BY_RANK_STEP + 2 * MAX_RANK_STEP + 1;

#[derive(Clone)]
pub(crate) struct OpponentModel {
    pub(crate) factors: [[f32; COLUMNS]; ROWS],
}

/// The factors that multiply to the weight of one choice.
#[derive(Clone, Copy)]
pub(crate) struct ActiveFactors<const COUNT: usize> {
    pub(crate) row: usize,
    pub(crate) columns: [usize; COUNT],
}

impl OpponentModel {
    pub(crate) const UNIFORM: Self = Self { factors: [[1.0; COLUMNS]; ROWS] };

    fn layout() -> WeightsLayout {
        let names_of_phase = |phase| PIECE_NAMES.map(|piece| format!("{phase}{piece}"));
        let row_names = PHASE_NAMES.into_iter().flat_map(names_of_phase).collect();
        // A factor of 0 would rule a legal move out.
        WeightsLayout { row_noun: "row", row_names, range: 1..=u16::MAX.into(), unit: 0.01 }
    }

    pub(crate) fn parse(text: &str) -> Result<Self, String> {
        let mut model = Self::UNIFORM;
        model.factors.copy_from_slice(&Self::layout().parse(text)?);
        Ok(model)
    }

    /// The text of `opponent_model.txt`.
    #[cfg(any(test, feature = "training"))]
    pub(crate) fn to_text(&self) -> String {
        const HEADER: &str = "\
# Written by the `train` example. Each line is the factors of one kind of man in one
# phase of the game, in hundredths.
";
        Self::layout().write(HEADER, &self.factors)
    }

    #[inline(always)]
    pub(crate) fn weight<const COUNT: usize>(&self, active: ActiveFactors<COUNT>) -> f32 {
        let mut weight = 1.0;
        for column in active.columns {
            weight *= self.factors[active.row][column];
        }
        weight
    }
}

/// What the opponent knows when it chooses a move, as bitboards from which the features are read.
pub(crate) struct MoveContext {
    /// The row of the pawn in the present phase.
    first_row: usize,
    guarded_by_pawn: BitBoard,
    guarded: BitBoard,
    guarded_twice: BitBoard,
    last_moved: BitBoard,
    /// The square of the last capture, which both sides know of.
    last_capture: BitBoard,
    /// The pawns that have no free square before them.
    blocked_pawns: BitBoard,
}

impl MoveContext {
    #[inline(always)]
    pub(crate) fn new(
        army: &Army,
        our_men: BitBoard,
        last_moved: BitBoard,
        last_capture: BitBoard,
    ) -> Self {
        let phase = PHASE_MAX_MEN.iter().filter(|&&men| army.men().len() <= men).count();
        let pawns = army.of(Piece::Pawn);
        let guarded_by_pawn = attacks::of_pawns(pawns, THEM);
        let mut guarded = guarded_by_pawn;
        let mut guarded_twice = BitBoard::EMPTY;
        let mut add = |squares: BitBoard| {
            guarded_twice |= guarded & squares;
            guarded |= squares;
        };
        add(attacks::king(army.king()));
        for from in army.of(Piece::Knight) {
            add(attacks::knight(from));
        }
        for from in army.diagonal_sliders() {
            add(attacks::bishop(from, army.men()));
        }
        for from in army.orthogonal_sliders() {
            add(attacks::rook(from, army.men()));
        }
        Self {
            first_row: phase * Piece::NUM,
            guarded_by_pawn,
            guarded,
            guarded_twice,
            last_moved,
            last_capture,
            blocked_pawns: pawns & attacks::forward(army.men() | our_men, !THEM),
        }
    }

    #[inline(always)]
    pub(crate) fn movable(&self, army: &Army, piece: Piece) -> BitBoard {
        army.of(piece) - self.blocked_pawns
    }

    /// The factors of choosing the man on `from`.
    #[inline(always)]
    pub(crate) fn origin_factors(&self, piece: Piece, from: Square) -> ActiveFactors<2> {
        let sets = [self.guarded, self.guarded_by_pawn, self.last_moved, self.last_capture];
        let flags = membership_bits::<ORIGIN_FLAGS>(sets, from);
        ActiveFactors {
            row: self.first_row + piece as usize,
            columns: [BY_ORIGIN + from as usize, BY_ORIGIN_FLAGS + flags],
        }
    }

    /// The factors of then moving it to `to`.
    #[inline(always)]
    pub(crate) fn target_factors(
        &self,
        piece: Piece,
        from: Square,
        to: Square,
    ) -> ActiveFactors<3> {
        // A piece itself attacks the square that it moves to, so a guard there is a second attack.
        let guarded = if piece == Piece::Pawn { self.guarded } else { self.guarded_twice };
        let sets = [guarded, self.guarded_by_pawn, attacks::of_kings(self.last_capture)];
        let flags = membership_bits::<TARGET_FLAGS>(sets, to);
        let rank_step = MAX_RANK_STEP + from.rank() as usize - to.rank() as usize;
        ActiveFactors {
            row: self.first_row + piece as usize,
            columns: [BY_TARGET + to as usize, BY_TARGET_FLAGS + flags, BY_RANK_STEP + rank_step],
        }
    }
}

/// A number with one bit for each of `sets` that holds `square`, the first set's highest.
#[inline(always)]
fn membership_bits<const COUNT: usize>(sets: [BitBoard; COUNT], square: Square) -> usize {
    sets.iter().fold(0, |bits, set| 2 * bits + usize::from(set.has(square)))
}

#[cfg(test)]
mod tests {
    use super::*;

    const TEXT: &str = include_str!("../revision_1/opponent_model.txt");

    #[test]
    fn the_built_in_file_is_written_back_as_it_is() {
        let written = OpponentModel::parse(TEXT).unwrap().to_text();
        assert!(written.lines().skip(1).eq(TEXT.lines().skip(1)));
    }

    #[test]
    fn a_damaged_file_is_refused() {
        let cases = [
            ("OpeningRook", "OpeningRuck", r#"line 6: unknown row "OpeningRuck""#),
            ("OpeningRook", "OpeningPawn", r#"line 6: row "OpeningPawn" is already on line 3"#),
            ("OpeningRook", "#", r#"line 20: the file ends without row "OpeningRook""#),
            ("Rook 147", "Rook", r#"line 6: row "OpeningRook" needs 167 numbers, not 166"#),
            ("Rook 147", "Rook 0", r#"line 6: "0" is not a whole number from 1 to 65535"#),
        ];
        for (good, bad, message) in cases {
            let error = OpponentModel::parse(&TEXT.replacen(good, bad, 1)).err().unwrap();
            assert_eq!(error.to_string(), message);
        }
    }
}
