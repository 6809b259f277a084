//! A raid: a fixed line that aims at a quick mate or at winning material, and may end in a wait.

use std::fmt;
use std::str::FromStr;

use arrayvec::ArrayVec;
use kriegbench_board::Move;

/// A raid has at most twelve steps, and an opening twenty moves.
pub(super) type Line = ArrayVec<Move, 12>;
pub(super) type Opening = ArrayVec<Move, 20>;

/// A later mate is not the raid's doing, and neither is a later loss of the queen.
pub(super) const MATE_PLIES: u32 = 24;
pub(super) const QUEEN_PLIES: u32 = 40;

/// What a raid is judged by. By the score alone it is fine to fall for a trick one time in four, but
/// a person would see a trick that works.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Aim {
    Score,
    Queen,
}

impl Aim {
    pub(super) const ALL: [Self; 2] = [Self::Score, Self::Queen];

    /// `result` is the raider's, from −1 to 1.
    pub(super) fn credit(self, result: f32, has_mated: bool, has_taken_queen: bool) -> f32 {
        let flag = |holds: bool| f32::from(u8::from(holds));
        match self {
            Self::Score => result + 0.7 * flag(has_mated),
            Self::Queen => 0.3 * result + 2.0 * flag(has_taken_queen),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Raid {
    pub(super) line: Line,
    /// Tried on every turn after the line, until it is legal.
    pub(super) retry: Option<Move>,
}

impl Raid {
    /// The move that it is all for.
    pub(super) fn strike(&self) -> Option<Move> {
        self.retry.or(self.line.last().copied())
    }
}

/// As a script.
impl fmt::Display for Raid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut steps: Vec<String> = self.line.iter().map(Move::to_string).collect();
        steps.extend(self.retry.map(|mv| format!("{mv}*")));
        f.write_str(&steps.join(" "))
    }
}

impl FromStr for Raid {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut raid = Self::default();
        for word in text.split_whitespace() {
            let mv =
                word.trim_end_matches('*').parse().map_err(|_| format!("{word:?} is no move"))?;
            if word.ends_with('*') {
                raid.retry = Some(mv);
            } else {
                raid.line.try_push(mv).map_err(|_| "the raid is too long")?;
            }
        }
        Ok(raid)
    }
}
