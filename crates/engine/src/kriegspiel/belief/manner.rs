//! Which silent move a purposeful player makes: first the man, and then its target.
//!
//! The odds of each choice are a product of factors, which were fitted to played games.

use std::sync::LazyLock;

use kriegbench_board::{Army, BitBoard, Piece, Square, attacks};

use crate::kriegspiel::THEM;

/// With more men than these, an army is in the opening or the middle game.
const STAGES: [u32; 2] = [14, 8];

/// The factors of one kind of man at one stage: where each group starts, and their number.
const FROM: usize = 0;
const TO: usize = 64;
const STANDING: usize = 128;
const LANDING: usize = 144;
const STEP: usize = 152;
pub(crate) const FACTORS: usize = 167;
pub(crate) const ROWS: usize = (STAGES.len() + 1) * Piece::NUM;

pub(crate) struct Manner(pub(crate) [[f32; FACTORS]; ROWS]);

/// The row of a choice, and the factors in it that multiply to its odds.
pub(crate) type Terms<const COUNT: usize> = (usize, [usize; COUNT]);

impl Manner {
    /// The file holds whole numbers of this unit.
    pub(crate) const UNIT: f32 = 0.01;

    pub(crate) fn trained() -> &'static Self {
        static TRAINED: LazyLock<Manner> =
            LazyLock::new(|| Manner::parse(include_str!("manner.txt")));
        &TRAINED
    }

    fn parse(text: &str) -> Self {
        let mut manner = Self([[1.0; FACTORS]; ROWS]);
        let words =
            text.lines().filter(|line| !line.starts_with('#')).flat_map(str::split_whitespace);
        for (factor, word) in manner.0.as_flattened_mut().iter_mut().zip(words) {
            *factor =
                f32::from(word.parse::<u16>().expect("factors are whole numbers")) * Self::UNIT;
        }
        manner
    }

    #[inline(always)]
    pub(crate) fn odds<const COUNT: usize>(&self, (row, factors): Terms<COUNT>) -> f32 {
        factors.iter().fold(1.0, |odds, &factor| odds * self.0[row][factor])
    }
}

/// What the opponent sees of its own army when it chooses.
pub(crate) struct Stance {
    first_row: usize,
    by_pawn: BitBoard,
    guarded: BitBoard,
    twice_guarded: BitBoard,
    last_moved: BitBoard,
    /// The square of the last capture, which both sides know of.
    exposed: BitBoard,
    /// The pawns that have no free square before them.
    blocked: BitBoard,
}

impl Stance {
    #[inline(always)]
    pub(crate) fn of(army: &Army, ours: BitBoard, last_moved: BitBoard, exposed: BitBoard) -> Self {
        let stage = STAGES.iter().filter(|&&men| army.men().len() <= men).count();
        let by_pawn = attacks::of_pawns(army.of(Piece::Pawn), THEM);
        let (mut guarded, mut twice_guarded) = (by_pawn, BitBoard::EMPTY);
        let mut add = |squares: BitBoard| {
            twice_guarded |= guarded & squares;
            guarded |= squares;
        };
        add(attacks::king(army.king()));
        army.of(Piece::Knight).iter().for_each(|from| add(attacks::knight(from)));
        army.diagonal_sliders().iter().for_each(|from| add(attacks::bishop(from, army.men())));
        army.orthogonal_sliders().iter().for_each(|from| add(attacks::rook(from, army.men())));
        let blocked = army.of(Piece::Pawn) & attacks::forward(army.men() | ours, !THEM);
        Self {
            first_row: stage * Piece::NUM,
            by_pawn,
            guarded,
            twice_guarded,
            last_moved,
            exposed,
            blocked,
        }
    }

    #[inline(always)]
    pub(crate) fn movable(&self, army: &Army, piece: Piece) -> BitBoard {
        army.of(piece) - self.blocked
    }

    #[inline(always)]
    pub(crate) fn of_man(&self, piece: Piece, from: Square) -> Terms<2> {
        let traits = [self.guarded, self.by_pawn, self.last_moved, self.exposed];
        (self.first_row + piece as usize, [FROM + from as usize, STANDING + index(traits, from)])
    }

    #[inline(always)]
    pub(crate) fn of_target(&self, piece: Piece, from: Square, to: Square) -> Terms<3> {
        // A piece attacks its own target, and that is no guard.
        let guarded = if piece == Piece::Pawn { self.guarded } else { self.twice_guarded };
        let landing = index([guarded, self.by_pawn, attacks::of_kings(self.exposed)], to);
        let step = 7 + from.rank() as usize - to.rank() as usize;
        (self.first_row + piece as usize, [TO + to as usize, LANDING + landing, STEP + step])
    }
}

/// A number with one bit for each of `sets` that holds `square`.
#[inline(always)]
fn index<const COUNT: usize>(sets: [BitBoard; COUNT], square: Square) -> usize {
    sets.iter().fold(0, |index, set| 2 * index + usize::from(set.has(square)))
}
