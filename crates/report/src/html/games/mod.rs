//! The games that a page holds, with their list and their viewer.

mod beliefs;
mod choice;
mod data;
mod markup;
mod steps;

use kriegbench_board::Color;
use kriegbench_game::Step;
use kriegbench_tournament::Run;
use kriegbench_tournament::analysis::Beliefs;
use kriegbench_tournament::store::Entry;
use maud::{Markup, html};

pub use self::choice::{MAX_GAMES, PageGames};
use self::data::{PageData, Replay};
use self::markup::Home;
use super::page::page;
use crate::game::blind_side;

impl PageGames<'_> {
    /// A page that opens with `front`, whose links lead to the games.
    pub fn page_behind(&self, title: &str, front: &Markup) -> String {
        let body = html! {
            div #front { (front) }
            (markup::screens(Home::Front, &self.data()))
        };
        page(title, &body)
    }

    /// A page that opens with their list.
    pub fn list_page(&self) -> String {
        let title = format!("Games of {}", self.run.config().name);
        page(&title, &markup::screens(Home::List, &self.data()))
    }
}

/// A page with one game, as `viewer` knows it. The referee is `None`. It opens after `ply`.
pub fn viewer(
    run: &Run,
    entry: &Entry,
    steps: &[Step],
    beliefs: &[Beliefs; 2],
    viewer: Option<Color>,
    ply: Option<u64>,
) -> String {
    let game = &entry.game;
    let blind = blind_side(game, viewer);
    let mut data = PageData::new(run, 1, blind);
    data.add(entry, Replay::new(run, game, steps, Some(beliefs), blind), &[], 0, true);
    let title = format!("{} v {}", game.name(Color::White), game.name(Color::Black));
    page(&title, &markup::screens(Home::Viewer { ply: ply.unwrap_or(0) }, &data))
}
