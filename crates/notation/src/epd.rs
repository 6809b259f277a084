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
