//! Tag pairs: how one is read, and how they show where a game starts.

use super::Tag;

/// The tags that every game has, in their order.
pub(super) const SEVEN_TAG_ROSTER: [&str; 7] =
    ["Event", "Site", "Date", "Round", "White", "Black", "Result"];
/// No writer gives one game two of these.
const UNIQUE_TAGS: [&str; 4] = ["Event", "White", "Black", "FEN"];

/// The name of the tag that `text` starts with, and what follows it. `text` starts with `[`.
fn split_name(text: &str) -> Option<(&str, &str)> {
    let inside = text[1..].trim_start_matches([' ', '\t']);
    let is_in_name = |symbol: char| symbol.is_ascii_alphanumeric() || "_+#=:-".contains(symbol);
    let (name, rest) = inside.split_at(inside.find(|symbol| !is_in_name(symbol))?);
    if name.is_empty() { None } else { Some((name, rest.trim_start_matches([' ', '\t']))) }
}

/// Whether `text`, which starts with `[`, goes on with a name and the start of its value.
pub(super) fn is_start(text: &str) -> bool {
    split_name(text).is_some_and(|(_, rest)| rest.starts_with(['"', '“', '„']))
}

/// Whether a game could start with `text`, even within a tag's value. `text` starts with `[`.
fn is_start_of_roster(text: &str) -> bool {
    split_name(text).is_some_and(|(name, rest)| {
        SEVEN_TAG_ROSTER.contains(&name) && rest.starts_with('"') && !rest.starts_with("\"]")
    })
}

/// The place of the first tag in `text`.
pub(super) fn find(text: &str) -> Option<usize> {
    memchr::memchr_iter(b'[', text.as_bytes()).find(|&at| is_start(&text[at..]))
}

/// The length of the malformed tag that `text` starts with: up to the next tag or line.
pub(super) fn malformed_length(text: &str) -> usize {
    memchr::memchr2_iter(b'[', b'\n', text.as_bytes())
        .skip(1)
        .find(|&at| text[at..].starts_with('\n') || is_start(&text[at..]))
        .unwrap_or(text.len())
}

/// The name, the value and the length of the tag that `text` starts with.
pub(super) fn read(text: &str) -> Option<(&str, String, usize)> {
    let (name, rest) = split_name(text)?;
    let quoted = rest.strip_prefix(['"', '“', '„'])?;
    // The value ends at the quotation mark before the bracket: not all writers escape theirs.
    let closers: &[char] = if rest.starts_with('"') { &['"'] } else { &['"', '”', '“'] };
    let mut value = String::new();
    let mut symbols = quoted.chars();
    loop {
        let symbol = symbols.next().filter(|&symbol| symbol != '\n')?;
        let rest = symbols.as_str();
        match symbol {
            _ if closers.contains(&symbol)
                && rest.trim_start_matches([' ', '\t']).starts_with(']') =>
            {
                return Some((name, value, text.len() - rest.trim_start().len() + 1));
            }
            '\\' if rest.starts_with(['"', '\\']) && !rest.starts_with("\"]\n") => {
                value.extend(symbols.next())
            }
            // The tag was cut short, and another game was appended.
            '[' if is_start_of_roster(&text[text.len() - rest.len() - 1..]) => return None,
            _ => value.push(symbol),
        }
    }
}

/// A place among a game's tags at which the next game may turn out to have started.
#[derive(Clone, Copy)]
pub(super) struct Boundary {
    pub(super) place: usize,
    /// The tags and tokens before it.
    pub(super) tags: usize,
    pub(super) tokens: usize,
}

/// Tells games apart that have nothing but tags, by a tag that comes again.
#[derive(Default)]
pub(super) struct Splitter {
    /// The end of the last blank line or comment.
    gap: Option<Boundary>,
    /// The start of the latest tags, if they have all come before.
    repeats: Option<Boundary>,
}

impl Splitter {
    pub(super) fn mark_gap(&mut self, here: Boundary) {
        self.gap = Some(here);
    }

    /// Where the next game starts, if the tag `name`, which is `here`, cannot be one of `tags`.
    pub(super) fn split(&mut self, tags: &[Tag], name: &str, here: Boundary) -> Option<Boundary> {
        let Some(earlier) = tags.iter().rposition(|tag| tag.name.eq_ignore_ascii_case(name)) else {
            self.repeats = None;
            return None;
        };
        let repeats = *self.repeats.get_or_insert(here);
        let is_among = |names: &[&str]| names.iter().any(|known| known.eq_ignore_ascii_case(name));
        match self.gap {
            Some(gap) if gap.tags > earlier && is_among(&SEVEN_TAG_ROSTER) => Some(gap),
            _ if !is_among(&UNIQUE_TAGS) => None,
            Some(gap) if gap.tags > earlier => Some(gap),
            _ if repeats.tags > earlier => Some(repeats),
            _ => Some(here),
        }
    }
}
