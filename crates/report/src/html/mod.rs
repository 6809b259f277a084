//! Pages that open offline: each is one file, with its style, script and data inside.

pub mod board;
mod charts;
mod headline;
pub mod plot;
mod report;
mod viewer;
mod viewer_data;

use maud::{DOCTYPE, Markup, PreEscaped, html};

pub use self::report::{games_section, report};
pub use self::viewer::{viewer, viewer_at};

/// The most rows of a table, and the most engines in a chart.
pub const MAX_ROWS: usize = 200;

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
                    (PreEscaped(include_str!("viewer.css")))
                }
            }
            body {
                main { (body) }
            }
        }
    };
    page.into_string()
}
