//! The words of a message that stand between backticks.

use maud::{Markup, html};

/// The parts of `text`, each with whether it is code. A backtick inside a word, as a name may have, is text.
pub(super) fn code_spans(text: &str) -> Vec<(&str, bool)> {
    let mut parts = Vec::new();
    let mut done = 0;
    for (start, _) in text.match_indices('`') {
        let (before, after) = (&text[..start], &text[start + 1..]);
        if start >= done
            && (before.is_empty() || before.ends_with([' ', '(']))
            && let Some((code, rest)) = after.split_once('`')
            && !code.is_empty()
            && !rest.starts_with(|mark: char| mark == '`' || mark.is_alphanumeric())
        {
            parts.extend([(&text[done..start], false), (code, true)]);
            done = text.len() - rest.len();
        }
    }
    parts.push((&text[done..], false));
    parts
}

/// A message, in which words between backticks are code.
pub fn prose(text: &str) -> Markup {
    html! {
        @for (part, is_code) in code_spans(text) {
            @if is_code { code { (part) } } @else { (part) }
        }
    }
}
