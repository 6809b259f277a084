//! Boards as text.

use kriegbench_board::{Army, Color, File, Rank, Square};
use kriegbench_referee::Belief;

const PERCENT_WIDTH: usize = 3;
const BLOCK_GAP: usize = 4;

/// What is shown on each square.
#[derive(Clone, Debug)]
pub struct Diagram {
    /// From a1 to h8.
    cells: [String; Square::NUM],
}

impl Diagram {
    /// The men of a FEN, or only those of one side. A merged piece is its two letters.
    pub fn of_fen(fen: &str, only: Option<Color>) -> Self {
        let mut cells = std::array::from_fn(|_| String::new());
        let is_shown = |letter: char| {
            let side = if letter.is_uppercase() { Color::White } else { Color::Black };
            letter.is_alphabetic() && only.is_none_or(|only| only == side)
        };
        let placement = fen.split(' ').next().unwrap_or_default();
        for (rank_text, rank) in placement.split('/').zip(cells.rchunks_mut(File::NUM)) {
            let mut file = 0;
            // The letters of a merged piece stand in brackets, and share a square.
            let mut is_in_brackets = false;
            for character in rank_text.chars() {
                match character {
                    '(' => is_in_brackets = true,
                    ')' => is_in_brackets = false,
                    _ => {}
                }
                if is_shown(character) && file < rank.len() {
                    rank[file].push(character);
                }
                if let Some(empty_squares) = character.to_digit(10) {
                    file += empty_squares as usize;
                } else if !is_in_brackets {
                    file += 1;
                }
            }
        }
        Self { cells }
    }

    /// One side's men.
    pub fn of_army(army: &Army, side: Color) -> Self {
        let cells = Square::ALL.map(|square| match army.piece_on(square) {
            Some(piece) if side == Color::White => piece.to_string().to_uppercase(),
            Some(piece) => piece.to_string(),
            None => String::new(),
        });
        Self { cells }
    }

    /// The chance of an enemy man on each square, in percent.
    pub fn of_belief(belief: &Belief) -> Self {
        let cells = Square::ALL.map(|square| {
            let percent = (100.0 * belief.of_any(square)).round();
            if percent > 0.0 { percent.to_string() } else { String::new() }
        });
        Self { cells }
    }

    /// Nine lines of equal length, with `bottom`'s home rank last.
    pub fn lines(&self, bottom: Color) -> Vec<String> {
        let width = self.cell_width();
        let mut files = File::ALL;
        if bottom == Color::Black {
            files.reverse();
        }
        let line = |label: char, cells: [String; File::NUM]| {
            format!("{label}  {}", cells.map(|cell| format!("{cell:>width$}")).join(" "))
        };
        let mut lines = Vec::new();
        for rank in Rank::ALL.into_iter().rev() {
            let rank = rank.relative_to(bottom);
            let cells = files.map(|file| self.cell(Square::new(file, rank)).to_owned());
            lines.push(line(rank.into(), cells));
        }
        lines.push(line(' ', files.map(|file| file.to_string())));
        lines
    }

    fn cell(&self, square: Square) -> &str {
        let cell = &self.cells[square as usize];
        if cell.is_empty() { "." } else { cell }
    }

    fn cell_width(&self) -> usize {
        if self.cells.iter().any(|cell| cell.starts_with(char::is_numeric)) {
            return PERCENT_WIDTH;
        }
        self.cells.iter().map(String::len).fold(1, usize::max)
    }
}

/// Blocks of lines next to each other, and a blank line under them.
pub fn side_by_side(blocks: &[Vec<String>]) -> Vec<String> {
    let height = blocks.iter().map(Vec::len).max().unwrap_or(0);
    let mut lines = vec![String::new(); height + 1];
    for block in blocks {
        let width = block.iter().map(|text| text.chars().count() + BLOCK_GAP).max().unwrap_or(0);
        for (index, line) in lines.iter_mut().enumerate() {
            let text = block.get(index).map_or("", String::as_str);
            *line += &format!("{text:<width$}");
        }
    }
    for line in &mut lines {
        line.truncate(line.trim_end().len());
    }
    lines
}
