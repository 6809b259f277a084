//! An open game, from the side that answers.

use kriegbench_board::{DrawRules, Game, Limits, OpenPlayer, Rules};

use crate::protocol::Info;

pub(super) struct OpenGame<P: Rules> {
    /// `None` after a bad `position`, so that no move is given for an older one.
    game: Option<Game<P>>,
    player: Option<Box<dyn OpenPlayer<P>>>,
}

impl<P: Rules> Default for OpenGame<P> {
    fn default() -> Self {
        Self { game: Some(Game::new(P::start(), DrawRules::OPEN)), player: None }
    }
}

impl<P: Rules> OpenGame<P> {
    /// Takes the words after `position`.
    pub(super) fn set(&mut self, words: &str, draws: DrawRules) -> Result<(), String> {
        self.game = None;
        let (start, moves) = words.split_once("moves").unwrap_or((words, ""));
        let start = match start.strip_prefix("fen ") {
            Some(fen) => fen.parse().map_err(|error| format!("bad FEN: {error}"))?,
            None if start.trim() == "startpos" => P::start(),
            None => return Err("`position` needs `startpos` or `fen`".to_owned()),
        };
        let mut game = Game::new(start, draws);
        for text in moves.split_whitespace() {
            game.play(
                game.position()
                    .find_move(text)
                    .ok_or_else(|| format!("{text} is not a legal move"))?,
            );
        }
        self.game = Some(game);
        Ok(())
    }

    pub(super) fn go(
        &mut self,
        limits: &Limits<'_>,
        new_player: impl FnOnce() -> Box<dyn OpenPlayer<P>>,
    ) -> String {
        let game = self.game.as_ref().filter(|game| !game.position().sorted_moves().is_empty());
        match game.map(|game| self.player.get_or_insert_with(new_player).choose(game, limits)) {
            Some(Ok(choice)) => {
                let info = Info { score: choice.score, depth: choice.depth };
                format!("{info} pv {0}\nbestmove {0}", choice.mv)
            }
            _ => "bestmove 0000".to_owned(),
        }
    }
}
