//! The site's documents, as far as they are read.

use kriegbench_board::Square;
use serde::Deserialize;

/// One game in any form. A review has `game` and `transcript`, a transcript has `rule_variant` and
/// `moves`, and a saved game has `game_state`.
#[derive(Deserialize)]
pub(super) struct Document {
    pub(super) game: Option<Metadata>,
    pub(super) transcript: Option<Box<Document>>,
    pub(super) rule_variant: Option<String>,
    pub(super) moves: Option<Vec<Entry>>,
    pub(super) game_state: Option<State>,
}

#[derive(Default, Deserialize)]
pub(super) struct Metadata {
    pub(super) white: Option<Player>,
    pub(super) black: Option<Player>,
    pub(super) result: Option<GameResult>,
}

#[derive(Deserialize)]
pub(super) struct Player {
    pub(super) username: String,
}

#[derive(Deserialize)]
pub(super) struct GameResult {
    pub(super) winner: Option<String>,
    pub(super) reason: String,
}

#[derive(Deserialize)]
pub(super) struct State {
    /// The first saved games have only `any_rule`.
    pub(super) ruleset_id: Option<String>,
    pub(super) any_rule: Option<bool>,
    pub(super) board_fen: String,
    pub(super) white_scoresheet: Scoresheet,
    pub(super) black_scoresheet: Scoresheet,
}

#[derive(Deserialize)]
pub(super) struct Scoresheet {
    /// The attempts of each turn.
    pub(super) moves_own: Vec<Vec<(Question, Reply)>>,
}

#[derive(Deserialize)]
pub(super) struct Question {
    pub(super) question_type: String,
    pub(super) chess_move: Option<String>,
}

#[derive(Deserialize)]
pub(super) struct Entry {
    pub(super) color: String,
    pub(super) question_type: String,
    pub(super) uci: Option<String>,
    pub(super) answer: Reply,
    pub(super) move_done: Option<bool>,
}

/// An answer, by the keys of a transcript or else of a saved game.
#[derive(Deserialize)]
pub(super) struct Reply {
    #[serde(alias = "main_announcement")]
    pub(super) main: String,
    #[serde(alias = "capture_at_square")]
    pub(super) capture_square: Option<Place>,
    pub(super) captured_piece_announcement: Option<String>,
    pub(super) en_passant_announced: Option<bool>,
    pub(super) promotion_announced: Option<bool>,
    #[serde(alias = "special_announcement")]
    pub(super) special: Option<String>,
    /// The two lines of a double check.
    pub(super) checks: Option<Vec<String>>,
    pub(super) check_1: Option<String>,
    pub(super) check_2: Option<String>,
    pub(super) next_turn_pawn_tries: Option<u8>,
    pub(super) next_turn_has_pawn_capture: Option<bool>,
    pub(super) next_turn_pawn_try_squares: Option<Vec<Place>>,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a square's name or number")]
pub(super) enum Place {
    Name(String),
    /// From 0 for a1 and 1 for b1.
    Index(usize),
}

impl Place {
    pub(super) fn square(&self) -> Option<Square> {
        match self {
            Self::Name(name) => name.parse().ok(),
            Self::Index(index) => Square::try_index(*index),
        }
    }
}
