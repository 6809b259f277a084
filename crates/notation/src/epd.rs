//! Lines of EPD and FEN files.

use crate::book::PositionLine;

/// The FEN of a line, whose counters may be fields or the operations `hmvc` and `fmvn`.
/// `None` for a blank line or a comment. A line with no position comes back as its words.
///
/// ```
/// use kriegbench_notation::epd;
///
/// let line = "4k3/8/8/8/8/8/8/4K2R w K - id \"a; b\"; fmvn 40; hmvc 7;";
/// assert_eq!(epd::fen(line).unwrap(), "4k3/8/8/8/8/8/8/4K2R w K - 7 40");
/// ```
pub fn fen(line: &str) -> Option<String> {
    let line = line.trim_start_matches('\u{feff}').trim();
    if line.is_empty() || line.starts_with(['#', '%', ';']) || line.starts_with("//") {
        return None;
    }
    match PositionLine::read(line) {
        Some(position) => Some(position.fen),
        None => Some(line.split_whitespace().collect::<Vec<_>>().join(" ")),
    }
}

/// `fen` without each castling right that `is_valid` refuses, if only these make it invalid.
/// Programs that take a rook off the board, as for odds, often leave its right.
///
/// ```
/// use kriegbench_board::Position;
/// use kriegbench_notation::epd;
///
/// let is_valid = |fen: &str| fen.parse::<Position>().is_ok();
/// let mended = epd::without_void_rights("4k3/8/8/8/8/8/8/4K2R w KQq -", is_valid);
/// assert_eq!(mended.unwrap(), "4k3/8/8/8/8/8/8/4K2R w K -");
/// ```
pub fn without_void_rights(fen: &str, is_valid: impl Fn(&str) -> bool) -> Option<String> {
    /// Two for each side.
    const MAX_RIGHTS: usize = 4;
    if is_valid(fen) {
        return None;
    }
    let fields: Vec<&str> = fen.split_whitespace().collect();
    let is_right = |right: char| matches!(right.to_ascii_lowercase(), 'k' | 'q' | 'a'..='h');
    let rights = fields
        .get(2)
        .filter(|rights| rights.len() <= MAX_RIGHTS && rights.chars().all(is_right))?;
    let with = |rights: &str| {
        let rights = if rights.is_empty() { "-" } else { rights };
        [&fields[..2], &[rights], &fields[3..]].concat().join(" ")
    };
    let kept: String = rights.matches(is_right).filter(|right| is_valid(&with(right))).collect();
    Some(with(&kept)).filter(|mended| is_valid(mended))
}
