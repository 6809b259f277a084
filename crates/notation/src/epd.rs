//! Lines of EPD and FEN files.

/// The FEN of a line, whose counters may be fields or the operations `hmvc` and `fmvn`.
/// `None` for a blank line or a comment.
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
    // Spreadsheets quote whole lines. Otherwise, what is in quotation marks is an operand.
    let line = line.strip_prefix('"').and_then(|line| line.strip_suffix('"')).unwrap_or(line);
    let unquoted = line.split('"').step_by(2).flat_map(|part| part.split([' ', '\t', ';']));
    let words: Vec<&str> = unquoted.filter(|word| !word.is_empty()).collect();
    let Some((position, rest)) = words.split_at_checked(4) else { return Some(words.join(" ")) };
    let fields: Vec<&str> =
        rest.iter().copied().take_while(|word| !word.starts_with(char::is_alphabetic)).collect();
    let counter = |index: usize, opcode: &str, default| {
        let operand = rest.windows(2).find(|pair| pair[0] == opcode).map(|pair| pair[1]);
        fields.get(index).copied().or(operand).unwrap_or(default)
    };
    Some(format!("{} {} {}", position.join(" "), counter(0, "hmvc", "0"), counter(1, "fmvn", "1")))
}
