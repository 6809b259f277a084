//! An open game, from the side that answers.

use kriegbench_board::{DrawRules, Game, Limits, OpenPlayer, Rules};

use crate::protocol::Info;

pub(super) const NO_MOVE: &str = "bestmove 0000";

/// One game that an engine serves, with the type of its positions hidden.
pub struct ServedGame {
    pub(super) game: Box<dyn Served>,
}

impl ServedGame {
    /// `new_player` is given the seed, and the limits of the game's first `go`.
    pub fn new<P: Rules + 'static>(
        new_player: impl Fn(u64, &Limits<'_>) -> Box<dyn OpenPlayer<P>> + 'static,
    ) -> Self {
        let game = Some(Game::new(P::start(), DrawRules::OPEN));
        Self { game: Box::new(OpenGame { game, player: None, new_player }) }
    }
}

pub(super) trait Served {
    /// Takes the words after `position`.
    fn set(&mut self, words: &str, draws: DrawRules) -> Result<(), String>;

    fn go(&mut self, seed: u64, limits: &Limits<'_>) -> String;
}

struct OpenGame<P: Rules, F> {
    /// `None` after a bad `position`, so that no move is given for an older one.
    game: Option<Game<P>>,
    player: Option<Box<dyn OpenPlayer<P>>>,
    new_player: F,
}

impl<P: Rules, F: Fn(u64, &Limits<'_>) -> Box<dyn OpenPlayer<P>>> Served for OpenGame<P, F> {
    fn set(&mut self, words: &str, draws: DrawRules) -> Result<(), String> {
        self.game = None;
        let (start, moves) = words.split_once("moves").unwrap_or((words, ""));
        let start = match start.strip_prefix("fen ") {
            Some(fen) => fen.parse().map_err(|error| format!("bad FEN: {error}"))?,
            None if start.trim() == "startpos" => P::start(),
            None => return Err("`position` needs `startpos` or `fen`".to_owned()),
        };
        let mut game = Game::new(start, draws);
        for text in moves.split_whitespace() {
            let mv = game.position().find_move(text);
            game.play(mv.ok_or_else(|| format!("{text} is not a legal move"))?);
        }
        self.game = Some(game);
        Ok(())
    }

    fn go(&mut self, seed: u64, limits: &Limits<'_>) -> String {
        let Some(game) = &self.game else { return NO_MOVE.to_owned() };
        if game.position().sorted_moves().is_empty() {
            return NO_MOVE.to_owned();
        }
        let player = self.player.get_or_insert_with(|| (self.new_player)(seed, limits));
        let Ok(choice) = player.choose(game, limits) else { return NO_MOVE.to_owned() };
        let info = Info { score: choice.score, depth: choice.depth };
        format!("{info} pv {0}\nbestmove {0}", choice.mv)
    }
}
