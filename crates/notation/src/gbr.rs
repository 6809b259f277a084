//! The GBR code of a position's material.

use std::fmt;
use std::iter::repeat_n;

use kriegbench_board::{Color, Piece, Rules, Square};

const PIECES: [(Piece, char); 4] =
    [(Piece::Queen, 'Q'), (Piece::Rook, 'R'), (Piece::Bishop, 'B'), (Piece::Knight, 'N')];
/// The digit of a kind of piece of which a side has more than two.
const MANY: u8 = 9;

/// Material as `qrbn.wb`: for each kind of piece White's count plus three times Black's, and then
/// the two counts of pawns.
///
/// ```
/// use kriegbench_board::{Position, Rules};
/// use kriegbench_notation::Gbr;
///
/// assert_eq!(Gbr::of(&Position::start()).to_string(), "4888.88");
/// let ending: Position = "r3k3/8/8/8/8/8/P7/4K3 w - -".parse()?;
/// assert_eq!(Gbr::of(&ending).to_string(), "0300.10");
/// assert_eq!(Gbr::stronger_side_first(&ending).men(), "KR v KP");
/// # Ok::<(), kriegbench_board::FenError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Gbr {
    digits: [u8; 6],
}

type Counts = [u8; Piece::NUM];

impl Gbr {
    /// The code of `position`. Both men of a merged piece count.
    pub fn of(position: &impl Rules) -> Self {
        Self::of_counts(count(position))
    }

    /// The same, as if the side with more material were White.
    pub fn stronger_side_first(position: &impl Rules) -> Self {
        let value = |counts: &Counts| -> u32 {
            counts.iter().zip([1, 3, 3, 5, 9]).map(|(&count, value)| u32::from(count) * value).sum()
        };
        let mut sides = count(position);
        sides.sort_by_key(|counts| std::cmp::Reverse((value(counts), *counts)));
        Self::of_counts(sides)
    }

    fn of_counts([white, black]: [Counts; 2]) -> Self {
        let [q, r, b, n] =
            PIECES.map(|(piece, _)| match (white[piece as usize], black[piece as usize]) {
                (white @ ..=2, black @ ..=2) => white + 3 * black,
                _ => MANY,
            });
        Self { digits: [q, r, b, n, white[Piece::Pawn as usize], black[Piece::Pawn as usize]] }
    }

    /// Reads what `Display` writes.
    pub fn read(text: &str) -> Option<Self> {
        let &[q, r, b, n, b'.', white, black] = text.as_bytes() else { return None };
        let digits = [q, r, b, n, white, black];
        if !digits.iter().all(u8::is_ascii_digit) {
            return None;
        }
        Some(Self { digits: digits.map(|digit| digit - b'0') })
    }

    /// The men in letters. A kind that the code does not count is named at the end.
    pub fn men(self) -> String {
        let mut text = format!("{} v {}", self.men_of(Color::White), self.men_of(Color::Black));
        for ((_, letter), digit) in PIECES.into_iter().zip(self.digits) {
            if digit == MANY {
                text.push_str(", 3 or more ");
                text.push(letter);
            }
        }
        text
    }

    fn men_of(self, color: Color) -> String {
        let mut text = "K".to_owned();
        for ((_, letter), digit) in PIECES.into_iter().zip(self.digits) {
            let count = if color == Color::White { digit % 3 } else { digit / 3 % 3 };
            text.extend(repeat_n(letter, count.into()));
        }
        let pawns = self.digits[PIECES.len() + color as usize];
        text.extend(repeat_n('P', pawns.into()));
        text
    }
}

fn count(position: &impl Rules) -> [Counts; Color::NUM] {
    let mut counts = [Counts::default(); Color::NUM];
    for (color, unit) in Square::ALL.into_iter().filter_map(|square| position.unit_on(square)) {
        for piece in unit.men() {
            counts[color as usize][piece as usize] += 1;
        }
    }
    counts
}

impl fmt::Display for Gbr {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [q, r, b, n, white, black] = self.digits;
        write!(f, "{q}{r}{b}{n}.{white}{black}")
    }
}
