//! A link from a figure to the list of its games, which `html/games/list.js` shows.

use std::fmt::Display;

use maud::{Markup, Render, html};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use crate::numbers::count;

/// The values of the filter `pair-score`, by half points.
pub const PAIR_SCORES: [&str; 5] = ["0", "0.5", "1", "1.5", "2"];

/// `text` as one value or one step of a path in a URL.
pub fn url_encoded(text: &str) -> impl Display {
    const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'.').remove(b'_');
    utf8_percent_encode(text, RESERVED)
}

/// The address of some of a page's games. The default is for a page that has none, and links nothing.
#[derive(Clone, Default)]
pub struct GameList(Option<String>);

impl GameList {
    pub fn all() -> Self {
        Self(Some("#games".to_owned()))
    }

    /// Those of them that pass a filter, which is named as the flag of `kriegbench games` is.
    #[must_use]
    pub fn with(&self, filter: &str, value: &str) -> Self {
        Self(self.0.as_ref().map(|address| format!("{address}&{filter}={}", url_encoded(value))))
    }

    pub fn link(&self, text: impl Render) -> Markup {
        html! {
            @if let Some(address) = &self.0 { a href=(address) { (text) } } @else { (text) }
        }
    }

    /// A count of its games or pairs, which is a link unless there are none.
    pub fn link_count(&self, number: u64) -> Markup {
        if number == 0 {
            html! { "0" }
        } else {
            self.link(count(number))
        }
    }

    /// The five counts of pairs, each with a link. The list must have an `engine`.
    pub fn link_pentanomial(&self, pairs: [u64; 5]) -> Markup {
        html! {
            @for (score, number) in PAIR_SCORES.into_iter().zip(pairs) {
                @if score != "0" { " " }
                (self.with("pair-score", score).link_count(number))
            }
        }
    }
}
