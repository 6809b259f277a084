//! The frame of every page.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::document::prose;

/// Lets the browser itself guarantee that a page asks for nothing.
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

pub fn page(title: &str, body: &Markup) -> String {
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                link rel="icon" href="data:,";
                title { (title) }
                style {
                    (PreEscaped(include_str!("page.css")))
                    (PreEscaped(include_str!("board.css")))
                }
            }
            body {
                main { (body) }
            }
        }
    };
    page.into_string()
}

pub fn warning(text: &str) -> Markup {
    html! { p.warning { strong { "Warning: " } (prose(text)) } }
}
