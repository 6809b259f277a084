//! A game between a line and the target, in one world, stopped where the line is to move.

use std::rc::Rc;

use kriegbench_board::{Color, Move, Piece, Position, Rules, Square, attacks};
use kriegbench_game::Error;
use kriegbench_game::script::{Cursor, Heard, Mark, Retries, ScriptStep};
use kriegbench_referee::{Answer, Attempt, Referee, Whose};

use super::cache::{History, Oracle, World};

/// The lead in pawns that is worth one unit of log-odds to the engine that takes over.
const PAWNS_PER_LOGIT: f64 = 5.0;
/// The share of its value that a man counts as lost while the enemy could win it. A blind enemy
/// seldom knows.
const HANGING_SHARE: f64 = 0.25;
/// The most turns that a retry is waited for after the end of its line.
const WAITING_TURNS: u32 = 12;

/// The auditor sees the true position. That only guides the search: a line is valued by playing it
/// blind, and alike in every world.
#[derive(Clone)]
pub(super) struct State<'a> {
    world: &'a World<'a>,
    history: Rc<History>,
    referee: Referee,
    pub(super) position: Position,
    pub(super) heard: Heard,
    retries: Retries,
    /// Set if the target's next attempt is not known.
    is_cut_off: bool,
}

impl<'a> State<'a> {
    pub(super) fn start(world: &'a World<'a>, oracle: &Oracle<'a>) -> Result<Self, Error> {
        let (referee, position) = world.scheduled.referee()?;
        let history = History::start(world);
        let (heard, retries) = (Heard::default(), Retries::default());
        let mut state =
            Self { world, history, referee, position, heard, retries, is_cut_off: false };
        state.let_target_move(oracle)?;
        Ok(state)
    }

    /// The line's side.
    pub(super) fn side(&self) -> Color {
        !self.world.side
    }

    pub(super) fn is_over(&self) -> bool {
        self.is_cut_off || self.referee.outcome().is_some()
    }

    /// Makes one attempt for the line, and lets the target reply if it was a legal move.
    pub(super) fn advance(
        &mut self,
        attempt: Attempt,
        mark: Mark,
        oracle: &Oracle<'a>,
    ) -> Result<(), Error> {
        if let (Mark::Retry, Attempt::Move(mv)) = (mark, attempt) {
            self.retries.add(mv, self.position.army(!self.world.side));
        }
        let mut answer = self.attempt(attempt);
        self.heard = Heard::after_own(mark, &answer);
        while matches!(answer, Answer::Moved(_)) {
            self.let_target_move(oracle)?;
            answer = self.retry();
        }
        Ok(())
    }

    /// Begins the line's turn with its retries, and gives the answer to the last.
    fn retry(&mut self) -> Answer {
        self.retries.start_turn(self.position.army(!self.world.side));
        while !self.is_over()
            && let Some(mv) = self.retries.next_move()
        {
            if let answer @ Answer::Moved(_) = self.attempt(Attempt::Move(mv)) {
                return answer;
            }
        }
        Answer::Illegal
    }

    /// Plays `steps` until the line ends, and then waits for its retries.
    pub(super) fn play(&mut self, steps: &[ScriptStep], oracle: &Oracle<'a>) -> Result<(), Error> {
        let mut cursor = Cursor::new(steps);
        while !self.is_over()
            && let Some(step) = cursor.next_step(self.heard)
        {
            self.advance(step.attempt, step.mark, oracle)?;
        }
        for _ in 0..WAITING_TURNS {
            if self.is_over() || self.retries.moves().is_empty() {
                break;
            }
            let Some(mv) = self.waiting_move() else { break };
            self.advance(Attempt::Move(mv), Mark::None, oracle)?;
        }
        Ok(())
    }

    /// Stands in for the engine that takes over: it takes back, or makes a quiet step at home.
    fn waiting_move(&self) -> Option<Move> {
        let own = self.position.army(self.side());
        let cost = |mv: &Move| {
            let takes_back = self.heard.lost == Some(mv.to);
            let is_waiting = self.retries.moves().iter().any(|retry| retry.from == mv.from);
            let is_quiet = self.position.victim(*mv).is_none() && !own.of(Piece::Pawn).has(mv.from);
            let rank = mv.to.rank().relative_to(self.side());
            (!takes_back, is_waiting, !is_quiet, rank, own.piece_on(mv.from))
        };
        self.position.sorted_moves().into_iter().min_by_key(cost)
    }

    /// Makes an attempt for the line, and lets the target hear what it may.
    fn attempt(&mut self, attempt: Attempt) -> Answer {
        let answer = self.judge(attempt);
        if self.world.scheduled.conditions.referee.is_public(&answer) {
            self.history = self.history.then(Whose::Opponent, answer);
        }
        answer
    }

    fn judge(&mut self, attempt: Attempt) -> Answer {
        let answer = self.referee.judge(attempt);
        if let (Attempt::Move(mv), Answer::Moved(_)) = (attempt, &answer) {
            self.position.play(mv);
        }
        answer
    }

    fn let_target_move(&mut self, oracle: &Oracle<'a>) -> Result<(), Error> {
        while !self.is_over() && self.referee.side_to_move() == self.world.side {
            let Some(attempt) = oracle.attempt(self.world, &self.history)? else {
                self.is_cut_off = true;
                break;
            };
            let answer = self.judge(attempt);
            self.heard.hear_opponent(&answer);
            self.history = self.history.then(Whose::Own(attempt), answer);
        }
        Ok(())
    }

    /// The score that the line's side can expect if an engine takes over here, from 0 to 1.
    pub(super) fn value(&self) -> f64 {
        if let Some(outcome) = self.referee.outcome() {
            return f64::from(outcome.half_points(self.side())) / 2.0;
        }
        let lead = self.material(self.side()) - self.material(!self.side()) + self.recapture()
            - HANGING_SHARE * self.hanging();
        // Not the logistic curve, since `exp` may differ between platforms and the search must not.
        let logit = lead / PAWNS_PER_LOGIT;
        0.5 + logit / (2.0 * (4.0 + logit * logit).sqrt())
    }

    /// How the line's men bear on the squares beside the enemy king, most of all several on one.
    /// Enemy pieces do not block, since they come and go unseen.
    pub(super) fn pressure(&self) -> u32 {
        let side = self.side();
        let own = self.position.army(side);
        let enemy = self.position.army(!side);
        let blockers = own.men() | enemy.of(Piece::Pawn);
        let on = |square| own.attackers(side, square, blockers).len().pow(2);
        attacks::king(enemy.king()).iter().map(on).sum()
    }

    fn material(&self, side: Color) -> f64 {
        let army = self.position.army(side);
        Piece::ALL.into_iter().map(|piece| f64::from(army.of(piece).len()) * worth(piece)).sum()
    }

    /// What taking back would gain, since the engine that takes over has heard where.
    fn recapture(&self) -> f64 {
        self.heard.lost.map_or(0.0, |square| self.gain_by_capture(self.side(), square))
    }

    /// The most that the enemy could win by one capture.
    fn hanging(&self) -> f64 {
        let army = self.position.army(self.side());
        let pieces = army.men() - army.of(Piece::Pawn) - army.of(Piece::King);
        pieces.iter().map(|square| self.gain_by_capture(!self.side(), square)).fold(0.0, f64::max)
    }

    /// What `side` gains by taking on `square` with its cheapest man, and being taken back once.
    fn gain_by_capture(&self, side: Color, square: Square) -> f64 {
        let occupied = self.position.occupied();
        let own = self.position.army(side);
        let attackers = own.attackers(side, square, occupied);
        if attackers.is_empty() {
            return 0.0;
        }
        let other = self.position.army(!side);
        let victim = other.piece_on(square).map_or(0.0, worth);
        if other.attackers(!side, square, occupied).is_empty() {
            return victim;
        }
        match Piece::ALL.into_iter().find(|&piece| !(own.of(piece) & attackers).is_empty()) {
            Some(cheapest) if cheapest != Piece::King => (victim - worth(cheapest)).max(0.0),
            _ => 0.0,
        }
    }
}

/// In pawns.
fn worth(piece: Piece) -> f64 {
    match piece {
        Piece::Pawn => 1.0,
        Piece::Knight | Piece::Bishop => 3.0,
        Piece::Rook => 5.0,
        Piece::Queen => 9.0,
        Piece::King => 0.0,
    }
}
