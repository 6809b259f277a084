//! A link from a finding to the moment that shows it, which `html/games/viewer.js` opens.

use kriegbench_board::{Color, Square, side_name};
use kriegbench_game::Game;
use maud::{Markup, Render, html};

#[derive(Clone, Debug)]
pub struct Example {
    pub game: Game,
    /// From 1, or 0 for the start.
    pub ply: u64,
    /// How many attempts of that ply have been made, or `None` for all up to its move.
    pub attempt: Option<usize>,
    /// The side whose belief is laid over the board.
    pub believer: Option<Color>,
    /// What to look at, and where.
    pub note: String,
    pub squares: Vec<Square>,
}

impl Example {
    /// The board after the move of `ply`.
    pub fn at(game: Game, ply: u64, note: String) -> Self {
        Self { game, ply, attempt: None, believer: None, note, squares: Vec::new() }
    }

    pub fn address(&self) -> String {
        let mut address = format!("#game={}&ply={}", self.game.id(), self.ply);
        address.extend(self.attempt.map(|attempt| format!("&attempt={attempt}")));
        address.extend(self.believer.map(|side| format!("&believer={}", side_name(side))));
        address
    }

    pub fn link(&self, text: impl Render) -> Markup {
        html! { a.example href=(self.address()) { (text) } }
    }
}
