//! Boards as text.

use kriegbench_board::{Army, Color, File, Piece, Rank, Square};
use kriegbench_referee::Belief;

/// What is shown on each square, from a1 to h8.
#[derive(Clone, Debug)]
pub struct Diagram([String; Square::NUM]);

impl Diagram {
    /// The men of a FEN, or only those of one side. A merged piece is its two letters.
    pub fn of_fen(fen: &str, only: Option<Color>) -> Self {
        let mut squares = std::array::from_fn(|_| String::new());
        let is_shown =
            |man: char| only.is_none_or(|side| man.is_uppercase() == (side == Color::White));
        for (row, cells) in
            fen.split(' ').next().unwrap_or_default().split('/').zip(squares.rchunks_mut(File::NUM))
        {
            let (mut file, mut is_merged) = (0, false);
            for mark in row.chars() {
                is_merged = mark == '(' || (is_merged && mark != ')');
                if let Some(cell) =
                    cells.get_mut(file).filter(|_| mark.is_alphabetic() && is_shown(mark))
                {
                    cell.push(mark);
                }
                file += mark.to_digit(10).unwrap_or((!is_merged).into()) as usize;
            }
        }
        Self(squares)
    }

    /// One side's men.
    pub fn of_army(army: &Army, side: Color) -> Self {
        let letter = |piece: Piece| {
            if side == Color::White { piece.to_string().to_uppercase() } else { piece.to_string() }
        };
        Self(Square::ALL.map(|square| army.piece_on(square).map(letter).unwrap_or_default()))
    }

    /// The chance of an enemy man on each square, in percent.
    pub fn of_belief(belief: &Belief) -> Self {
        Self(Square::ALL.map(|square| {
            Some((100.0 * belief.of_any(square)).round())
                .filter(|&percent| percent > 0.0)
                .map(|percent| percent.to_string())
                .unwrap_or_default()
        }))
    }

    /// Nine lines of equal length, with `bottom`'s home rank last.
    pub fn lines(&self, bottom: Color) -> Vec<String> {
        let is_numeric = self.0.iter().any(|cell| cell.starts_with(char::is_numeric));
        let width =
            if is_numeric { 3 } else { self.0.iter().map(String::len).max().unwrap_or(1).max(1) };
        let mut files = File::ALL;
        if bottom == Color::Black {
            files.reverse();
        }
        let line = |label: char, cell: &dyn Fn(File) -> String| {
            files
                .iter()
                .fold(format!("{label} "), |text, &file| format!("{text} {:>width$}", cell(file)))
        };
        let ranks = Rank::ALL.into_iter().rev().map(|rank| rank.relative_to(bottom)).map(|rank| {
            line(rank.into(), &|file| {
                Some(self.0[Square::new(file, rank) as usize].clone())
                    .filter(|cell| !cell.is_empty())
                    .unwrap_or(".".to_owned())
            })
        });
        ranks.chain([line(' ', &|file| file.to_string())]).collect()
    }
}

/// Blocks of lines next to each other, and a blank line under them.
pub(crate) fn side_by_side(blocks: &[Vec<String>]) -> Vec<String> {
    let width =
        |block: &Vec<String>| block.iter().map(|line| line.chars().count() + 4).max().unwrap_or(0);
    let line = |index: usize| {
        blocks
            .iter()
            .map(|block| {
                format!("{:<1$}", block.get(index).map_or("", String::as_str), width(block))
            })
            .collect::<String>()
            .trim_end()
            .to_owned()
    };
    (0..=blocks.iter().map(Vec::len).max().unwrap_or(0)).map(line).collect()
}
