//! `random`, `recapture` and `evader`. Their play never changes, so they anchor ratings across
//! releases.

use kriegbench_board::{Choice, Ending, Game, Limits, Move, PerfectInfoPlayer, Piece, Square};
use kriegbench_referee::{Answer, Any, Attempt, Player, Setup, View, Whose};

use crate::geometry::distance_from_centre;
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
    evades: bool,
    view: View,
    rng: Rng,
    /// Where the opponent's last move captured.
    recapture_square: Option<Square>,
    has_pawn_capture: bool,
}

impl KriegspielBaseline {
    pub(crate) fn new(kind: Kind, setup: &Setup, rng: Rng) -> Self {
        Self {
            recaptures: kind != Kind::Random,
            evades: kind == Kind::Evader,
            view: View::new(setup),
            rng,
            recapture_square: None,
            has_pawn_capture: false,
        }
    }

    /// A recapture with the least valuable man, the question `any`, or a pawn capture.
    fn capturing_attempt(&mut self) -> Option<Attempt> {
        let moves = self.view.moves();
        let pawns = self.view.army().of(Piece::Pawn);
        let is_pawn_capture = |mv: &Move| pawns.has(mv.from) && mv.from.file() != mv.to.file();
        let is_recapture = |mv: &Move| {
            Some(mv.to) == self.recapture_square && (is_pawn_capture(mv) || !pawns.has(mv.from))
        };
        // Moves are listed by kind of man, which is cheapest first.
        if let Some(mv) = moves.iter().find(is_recapture) {
            return Some(Attempt::Move(mv));
        }
        if self.view.may_ask() && !pawns.is_empty() {
            return Some(Attempt::Any);
        }
        if !self.has_pawn_capture {
            return None;
        }
        let tries = || {
            moves
                .iter()
                .filter(is_pawn_capture)
                .filter(|mv| mv.promotion.is_none_or(|piece| piece == Piece::Queen))
        };
        tries().nth(self.rng.index(tries().count())).map(Attempt::Move)
    }

    /// A bare king's step to one of the most central squares that it has not tried.
    fn evading_attempt(&mut self) -> Option<Attempt> {
        if self.view.army().men().len() > 1 {
            return None;
        }
        let moves = self.view.moves();
        let least = moves.iter().map(|mv| distance_from_centre(mv.to)).min()?;
        let best = || moves.iter().filter(|mv| distance_from_centre(mv.to) == least);
        best().nth(self.rng.index(best().count())).map(Attempt::Move)
    }
}

impl Player for KriegspielBaseline {
    fn attempt(&mut self, _: &Limits<'_>) -> Result<Attempt, Ending> {
        let mut attempt = if self.recaptures { self.capturing_attempt() } else { None };
        if self.evades && attempt.is_none() {
            attempt = self.evading_attempt();
        }
        Ok(attempt.unwrap_or_else(|| random_attempt(&self.view, &mut self.rng)))
    }

    fn hear(&mut self, whose: Whose, answer: &Answer) {
        // `random` has no use for these notes, and their branches would slow it.
        if self.recaptures {
            match (whose, answer) {
                (Whose::Opponent, Answer::Moved(announcement)) => {
                    self.recapture_square = announcement.capture.map(|capture| capture.square);
                    self.has_pawn_capture = announcement.tries.is_some();
                }
                (Whose::Own(_), Answer::Any(any)) => self.has_pawn_capture = *any == Any::Yes,
                _ => {}
            }
        }
        self.view.hear(whose, answer);
    }
}

pub(crate) struct PerfectInfoBaseline<P> {
    recaptures: bool,
    rng: Rng,
    /// The position in which the opponent made its last move.
    after_own_move: Option<P>,
}

impl<P: Searchable> PerfectInfoBaseline<P> {
    pub(crate) fn new(kind: Kind, rng: Rng) -> Self {
        Self { recaptures: kind != Kind::Random, rng, after_own_move: None }
    }

    /// Where the opponent's last move captured.
    fn recapture_square(&self, game: &Game<P>) -> Option<Square> {
        let before = self.after_own_move.as_ref()?;
        let last_move = *game.moves().last()?;
        if !before.is_legal(last_move) {
            return None;
        }
        let facts = before.facts(last_move);
        if facts.victim > 0 { Some(facts.to) } else { None }
    }

    /// A recapture with the least valuable man, or a pawn capture.
    fn capturing_move(&mut self, game: &Game<P>) -> Option<P::Move> {
        let position = game.position();
        let recapture_square = self.recapture_square(game);
        let mut captures = position.sorted_moves();
        captures.retain(|&mv| position.facts(mv).victim > 0);
        let recapture = captures
            .iter()
            .copied()
            .filter(|&mv| Some(position.facts(mv).to) == recapture_square)
            .min_by_key(|&mv| (position.facts(mv).mover, -position.facts(mv).promotion));
        if recapture.is_some() {
            return recapture;
        }
        captures.retain(|&mv| position.facts(mv).is_pawn_move);
        captures.get(self.rng.index(captures.len())).copied()
    }
}

impl<P: Searchable> PerfectInfoPlayer<P> for PerfectInfoBaseline<P> {
    fn choose(&mut self, game: &Game<P>, _: &Limits<'_>) -> Result<Choice<P::Move>, Ending> {
        let capture = if self.recaptures { self.capturing_move(game) } else { None };
        let mv = capture.unwrap_or_else(|| random_move(game.position(), &mut self.rng));
        self.after_own_move.insert(game.position().clone()).play(mv);
        Ok(Choice::new(mv))
    }
}
