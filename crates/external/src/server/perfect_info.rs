//! A perfect-information game, from the side that answers.

use std::fmt::Display;
use std::sync::atomic::Ordering;

use kriegbench_board::{Choice, DrawRules, Game, Limits, PerfectInfoPlayer, Rules};

use super::search::{Reply, ServedSearch, wait_for};
use crate::protocol::Info;

/// One game that an engine serves, with the type of its positions hidden.
pub struct ServedGame {
    pub(super) game: Box<dyn Served>,
}

impl ServedGame {
    /// `new_player` is given the seed, and the limits of the game's first `go`.
    pub fn new<P: Rules + 'static>(
        new_player: impl Fn(u64, &Limits<'_>) -> Box<dyn PerfectInfoPlayer<P>> + 'static,
    ) -> Self {
        let game = Some(Game::new(P::start(), DrawRules::OPEN));
        Self { game: Box::new(PerfectInfoGame { game, player: None, new_player }) }
    }

    pub(super) fn go(&mut self, seed: u64, search: &ServedSearch<'_>) -> Reply {
        let limits = search.limits();
        let is_timed = limits.move_time.is_some() || limits.clocks != [None; 2];
        if !search.go.is_ponder || !is_timed {
            return self.game.search(seed, &limits, search);
        }

        // The clock starts at `ponderhit`. The second search finds the first one's work in the
        // transposition table.
        let untimed = Limits {
            clocks: [None; 2],
            move_time: None,
            depth: limits.depth.or(Some(u32::MAX)),
            stop: Some(&search.control.ponder_end),
            ..limits
        };
        let pondered = self.game.search(seed, &untimed, search);
        wait_for(&search.control.ponder_end);
        if search.control.stop.load(Ordering::SeqCst) {
            return pondered;
        }
        let searched = self.game.search(seed, &limits, search);
        if searched.depth < pondered.depth { pondered } else { searched }
    }
}

pub(super) trait Served {
    /// Takes the words after `position`.
    fn set(&mut self, words: &str, draws: DrawRules) -> Result<(), String>;

    fn search(&mut self, seed: u64, limits: &Limits<'_>, search: &ServedSearch<'_>) -> Reply;
}

struct PerfectInfoGame<P: Rules, F> {
    /// `None` after a bad `position`, so that no move is given for an older one.
    game: Option<Game<P>>,
    player: Option<Box<dyn PerfectInfoPlayer<P>>>,
    new_player: F,
}

impl<P: Rules, F: Fn(u64, &Limits<'_>) -> Box<dyn PerfectInfoPlayer<P>>> Served
    for PerfectInfoGame<P, F>
{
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

    fn search(&mut self, seed: u64, limits: &Limits<'_>, search: &ServedSearch<'_>) -> Reply {
        let Some(game) = &self.game else { return Reply::no_move() };
        let mut root_moves = game.position().sorted_moves();
        if root_moves.is_empty() {
            return Reply::no_move();
        }
        let listed = &search.go.search_moves;
        root_moves.retain(|mv| listed.iter().any(|text| *text == mv.to_string()));
        if root_moves.is_empty() && !listed.is_empty() {
            (search.say)("info string `searchmoves` has no legal move, so all moves are searched");
        }
        let mut on_iteration = |choice: &Choice<P::Move>| {
            if search.go.is_open_ended() {
                (search.say)(&info_line(choice));
            }
        };
        let player = self.player.get_or_insert_with(|| (self.new_player)(seed, limits));
        match player.analyse(game, limits, &root_moves, &mut on_iteration) {
            Ok(choice) => Reply {
                // Match runners warn of a line that has no score.
                info: choice.score.map(|_| info_line(&choice)),
                best_move: choice.mv.to_string(),
                depth: choice.depth,
            },
            Err(_) => Reply::no_move(),
        }
    }
}

fn info_line(choice: &Choice<impl Display>) -> String {
    format!("{} pv {}", Info { score: choice.score, depth: choice.depth }, choice.mv)
}
