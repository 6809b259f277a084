//! `random` and `recapture`. Their play never changes, so they anchor ratings across releases.

use kriegbench_board::{Choice, Ending, Game, Limits, Move, OpenPlayer, Piece, Square};
use kriegbench_referee::{Answer, Any, Attempt, Player, Setup, View, Whose};

use crate::{Kind, Rng, Searchable};

/// A uniform choice among the moves that are not `nonsense`.
#[inline]
pub(crate) fn random_attempt(view: &View, rng: &mut Rng) -> Attempt {
    view.moves().get(rng.below(view.moves().len())).map_or(Attempt::Unreadable, Attempt::Move)
}

/// A uniform choice among the legal moves, of which there is at least one.
pub(crate) fn random_move<P: Searchable>(position: &P, rng: &mut Rng) -> P::Move {
    let moves = position.sorted_moves();
    moves[rng.index(moves.len())]
}

pub(crate) struct KriegspielBaseline {
    recaptures: bool,
    view: View,
    rng: Rng,
    /// Where the opponent's last move captured.
    capturer: Option<Square>,
    has_pawn_capture: bool,
}

impl KriegspielBaseline {
    pub(crate) fn new(kind: Kind, setup: &Setup, rng: Rng) -> Self {
        Self {
            recaptures: kind == Kind::Recapture,
            view: View::new(setup),
            rng,
            capturer: None,
            has_pawn_capture: false,
        }
    }

    fn purposeful_attempt(&mut self) -> Option<Attempt> {
        let (moves, pawns) = (self.view.moves(), self.view.army().of(Piece::Pawn));
        let is_pawn_capture = |mv: &Move| pawns.has(mv.from) && mv.from.file() != mv.to.file();
        let takes_back = |mv: &Move| {
            Some(mv.to) == self.capturer && (is_pawn_capture(mv) || !pawns.has(mv.from))
        };
        // Moves are listed by kind of man, which is cheapest first.
        if let Some(mv) = moves.iter().find(takes_back) {
            return Some(Attempt::Move(mv));
        }
        if self.view.may_ask() && !pawns.is_empty() {
            return Some(Attempt::Any);
        }
        let tries = || {
            moves
                .iter()
                .filter(is_pawn_capture)
                .filter(|mv| mv.promotion.is_none_or(|piece| piece == Piece::Queen))
        };
        if !self.has_pawn_capture {
            return None;
        }
        tries().nth(self.rng.index(tries().count())).map(Attempt::Move)
    }
}

impl Player for KriegspielBaseline {
    fn attempt(&mut self, _: &Limits<'_>) -> Result<Attempt, Ending> {
        let purposeful = if self.recaptures { self.purposeful_attempt() } else { None };
        Ok(purposeful.unwrap_or_else(|| random_attempt(&self.view, &mut self.rng)))
    }

    fn hear(&mut self, whose: Whose, answer: &Answer) {
        self.view.hear(whose, answer);
        match (whose, answer) {
            (Whose::Opponent, Answer::Moved(announcement)) => {
                self.capturer = announcement.capture.map(|capture| capture.square);
                self.has_pawn_capture = announcement.tries.is_some();
            }
            (Whose::Own(_), Answer::Any(any)) => self.has_pawn_capture = *any == Any::Yes,
            _ => {}
        }
    }
}

pub(crate) struct OpenBaseline<P> {
    recaptures: bool,
    rng: Rng,
    /// The position in which the opponent made its last move.
    after_own_move: Option<P>,
}

impl<P: Searchable> OpenBaseline<P> {
    pub(crate) fn new(kind: Kind, rng: Rng) -> Self {
        Self { recaptures: kind == Kind::Recapture, rng, after_own_move: None }
    }

    fn purposeful_move(&mut self, game: &Game<P>) -> Option<P::Move> {
        let position = game.position();
        let last = self
            .after_own_move
            .as_ref()
            .zip(game.moves().last())
            .filter(|(before, mv)| before.is_legal(**mv))
            .map(|(before, &mv)| before.facts(mv));
        let capturer = last.filter(|facts| facts.victim > 0).map(|facts| facts.to);
        let mut captures = position.sorted_moves();
        captures.retain(|&mv| position.facts(mv).victim > 0);
        let best_promotion_first =
            |mv: &P::Move| (position.facts(*mv).mover, -position.facts(*mv).promotion);
        let takes_back =
            captures.iter().copied().filter(|&mv| Some(position.facts(mv).to) == capturer);
        takes_back.min_by_key(best_promotion_first).or_else(|| {
            captures.retain(|&mv| position.facts(mv).is_pawn_move);
            captures.get(self.rng.index(captures.len())).copied()
        })
    }
}

impl<P: Searchable> OpenPlayer<P> for OpenBaseline<P> {
    fn choose(&mut self, game: &Game<P>, _: &Limits<'_>) -> Result<Choice<P::Move>, Ending> {
        let purposeful = if self.recaptures { self.purposeful_move(game) } else { None };
        let mv = purposeful.unwrap_or_else(|| random_move(game.position(), &mut self.rng));
        self.after_own_move.insert(game.position().clone()).play(mv);
        Ok(Choice::new(mv))
    }
}
