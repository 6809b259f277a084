//! `random`, `recapture`, `evader` and `turtle`. Their play never changes, so they anchor ratings
//! across releases.

use kriegbench_board::{
    BitBoard, Choice, Color, Ending, Game, Limits, Move, PerfectInfoPlayer, Piece, Square,
};
use kriegbench_referee::{Answer, Any, Attempt, Player, Setup, View, Whose};

use crate::geometry::{distance, distance_from_centre};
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

/// What `turtle` goes by: its men, and the squares of its last move.
#[derive(Clone, Copy, Default)]
struct Shell {
    men: BitBoard,
    pawns: BitBoard,
    king: Option<Square>,
    last_move: Option<(Square, Square)>,
}

impl Shell {
    /// The least is best: no pawn moves, the king stays near its men, the last move is taken back,
    /// and the step is short.
    fn restlessness(self, from: Square, to: Square) -> (bool, i32, bool, i32) {
        let king = self.king.map(|king| if king == from { to } else { king });
        let men = (self.men - from.bitboard()) | to.bitboard();
        let gap =
            |king: Square| (men - king.bitboard()).iter().map(|man| distance(king, man)).min();
        let goes_back = self.last_move == Some((to, from));
        (self.pawns.has(from), king.and_then(gap).unwrap_or(0), !goes_back, distance(from, to))
    }
}

/// A uniform choice among those of `moves` that have the least `cost`.
fn least_by<M, C: Ord, I: Iterator<Item = M>>(
    moves: impl Fn() -> I,
    cost: impl Fn(&M) -> C,
    rng: &mut Rng,
) -> Option<M> {
    let least = moves().map(|mv| cost(&mv)).min()?;
    let best = || moves().filter(|mv| cost(mv) == least);
    best().nth(rng.index(best().count()))
}

pub(crate) struct KriegspielBaseline {
    kind: Kind,
    view: View,
    rng: Rng,
    /// Where the opponent's last move captured.
    recapture_square: Option<Square>,
    has_pawn_capture: bool,
    last_move: Option<(Square, Square)>,
}

impl KriegspielBaseline {
    pub(crate) fn new(kind: Kind, setup: &Setup, rng: Rng) -> Self {
        Self {
            kind,
            view: View::new(setup),
            rng,
            recapture_square: None,
            has_pawn_capture: false,
            last_move: None,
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
        let moves = || self.view.moves().iter();
        least_by(moves, |mv| distance_from_centre(mv.to), &mut self.rng).map(Attempt::Move)
    }

    fn waiting_attempt(&mut self) -> Option<Attempt> {
        let army = self.view.army();
        let (men, pawns, king) = (army.men(), army.of(Piece::Pawn), Some(army.king()));
        let shell = Shell { men, pawns, king, last_move: self.last_move };
        let moves = || self.view.moves().iter();
        least_by(moves, |mv| shell.restlessness(mv.from, mv.to), &mut self.rng).map(Attempt::Move)
    }
}

impl Player for KriegspielBaseline {
    fn attempt(&mut self, _: &Limits<'_>) -> Result<Attempt, Ending> {
        let attempt = match self.kind {
            Kind::Random => None,
            Kind::Evader => self.capturing_attempt().or_else(|| self.evading_attempt()),
            Kind::Turtle => self.capturing_attempt().or_else(|| self.waiting_attempt()),
            _ => self.capturing_attempt(),
        };
        Ok(attempt.unwrap_or_else(|| random_attempt(&self.view, &mut self.rng)))
    }

    fn hear(&mut self, whose: Whose, answer: &Answer) {
        // `random` has no use for these notes, and their branches would slow it.
        if self.kind != Kind::Random {
            match (whose, answer) {
                (Whose::Opponent, Answer::Moved(announcement)) => {
                    self.recapture_square = announcement.capture.map(|capture| capture.square);
                    self.has_pawn_capture = announcement.tries.is_some();
                }
                (Whose::Own(_), Answer::Any(any)) => self.has_pawn_capture = *any == Any::Yes,
                (Whose::Own(Attempt::Move(mv)), Answer::Moved(_)) => {
                    self.last_move = Some((mv.from, mv.to));
                }
                _ => {}
            }
        }
        self.view.hear(whose, answer);
    }
}

pub(crate) struct PerfectInfoBaseline<P> {
    kind: Kind,
    rng: Rng,
    /// The position in which the opponent made its last move.
    after_own_move: Option<P>,
    last_move: Option<(Square, Square)>,
}

impl<P: Searchable> PerfectInfoBaseline<P> {
    pub(crate) fn new(kind: Kind, rng: Rng) -> Self {
        Self { kind, rng, after_own_move: None, last_move: None }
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

    fn waiting_move(&mut self, position: &P) -> Option<P::Move> {
        let mut shell = Shell { last_move: self.last_move, ..Shell::default() };
        let is_own = |color: Color| color == position.side_to_move();
        for square in Square::ALL {
            if let Some((_, unit)) = position.unit_on(square).filter(|&(color, _)| is_own(color)) {
                shell.men |= square.bitboard();
                match unit.piece {
                    Piece::Pawn => shell.pawns |= square.bitboard(),
                    Piece::King => shell.king = Some(square),
                    _ => {}
                }
            }
        }
        let moves = position.sorted_moves();
        let restlessness = |&mv: &P::Move| {
            let facts = position.facts(mv);
            shell.restlessness(facts.from, facts.to)
        };
        least_by(|| moves.iter().copied(), restlessness, &mut self.rng)
    }
}

impl<P: Searchable> PerfectInfoPlayer<P> for PerfectInfoBaseline<P> {
    fn choose(&mut self, game: &Game<P>, _: &Limits<'_>) -> Result<Choice<P::Move>, Ending> {
        let position = game.position();
        let mv = match self.kind {
            Kind::Random => None,
            Kind::Turtle => self.capturing_move(game).or_else(|| self.waiting_move(position)),
            _ => self.capturing_move(game),
        };
        let mv = mv.unwrap_or_else(|| random_move(position, &mut self.rng));
        let facts = position.facts(mv);
        self.last_move = Some((facts.from, facts.to));
        self.after_own_move.insert(position.clone()).play(mv);
        Ok(Choice::new(mv))
    }
}
