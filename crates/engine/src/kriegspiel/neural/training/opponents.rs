//! The league's opponents that do not play as the engine does. Each hands over to it in the end.

use kriegbench_board::{Ending, Limits, Move};
use kriegbench_referee::{Answer, Any, Attempt, Player, Setup, View, Whose};

use super::raid::Raid;
use crate::kriegspiel::neural::engine::Engine;

/// How often a raider's engine is asked for another move, if it would move the man that waits.
const PATIENCE: u32 = 6;

/// Opens with a raid.
pub(super) struct Raider<'a> {
    engine: Engine<'a>,
    view: View,
    /// The steps that are still to come.
    line: &'a [Move],
    retry: Option<Move>,
    /// Whether it asks `any` during its line. Some do, or silence would give a raider away.
    asks: bool,
}

impl<'a> Raider<'a> {
    pub(super) fn new(engine: Engine<'a>, setup: &Setup, raid: &'a Raid, asks: bool) -> Self {
        Self { engine, view: View::new(setup), line: &raid.line, retry: raid.retry, asks }
    }

    /// What it has yet to play, on a board that is turned as its victim sees it.
    pub(super) fn remaining(&self) -> Raid {
        let turned = |mv: Move| {
            let victim = !self.view.side();
            Move { from: mv.from.relative_to(victim), to: mv.to.relative_to(victim), ..mv }
        };
        Raid {
            line: self.line.iter().copied().map(turned).collect(),
            retry: self.retry.map(turned),
        }
    }
}

impl Player for Raider<'_> {
    fn attempt(&mut self, limits: &Limits<'_>) -> Result<Attempt, Ending> {
        if let Some((&mv, rest)) = self.line.split_first() {
            if self.asks && self.view.may_ask() {
                return Ok(Attempt::Any);
            }
            if self.view.makes_sense(Attempt::Move(mv)) {
                self.line = rest;
                return Ok(Attempt::Move(mv));
            }
            self.line = &[];
        }
        let Some(retry) = self.retry else { return self.engine.attempt(limits) };
        if self.view.makes_sense(Attempt::Move(retry)) {
            return Ok(Attempt::Move(retry));
        }
        for _ in 0..PATIENCE {
            match self.engine.attempt(limits)? {
                Attempt::Move(mv) if mv.from == retry.from => {}
                attempt => return Ok(attempt),
            }
        }
        self.engine.attempt(limits)
    }

    fn hear(&mut self, whose: Whose, answer: &Answer) {
        let ends_line = match (whose, answer) {
            (Whose::Own(_), Answer::Illegal | Answer::Any(Any::Yes)) => true,
            (Whose::Opponent, Answer::Moved(announcement)) => {
                let takes_back = |square| self.line.first().is_some_and(|mv| mv.to == square);
                !announcement.checks.is_empty()
                    || announcement.capture.is_some_and(|capture| !takes_back(capture.square))
            }
            _ => false,
        };
        self.view.hear(whose, answer);
        self.engine.hear(whose, answer);
        if ends_line {
            self.line = &[];
        }
        if self.line.is_empty() {
            self.retry = self.retry.filter(|mv| self.view.army().men().has(mv.from));
        }
    }
}

/// Plays as `turtle` for some moves, or until it has captured a man.
pub(super) struct Waiter<'a> {
    pub(super) turtle: Box<dyn Player>,
    pub(super) engine: Engine<'a>,
    pub(super) moves_to_wait: u32,
    pub(super) wakes_at_capture: bool,
}

impl Waiter<'_> {
    pub(super) fn is_waiting(&self) -> bool {
        self.moves_to_wait > 0
    }
}

impl Player for Waiter<'_> {
    fn attempt(&mut self, limits: &Limits<'_>) -> Result<Attempt, Ending> {
        if self.is_waiting() { self.turtle.attempt(limits) } else { self.engine.attempt(limits) }
    }

    fn hear(&mut self, whose: Whose, answer: &Answer) {
        self.turtle.hear(whose, answer);
        self.engine.hear(whose, answer);
        if let (Whose::Own(_), Answer::Moved(announcement)) = (whose, answer) {
            let wakes = self.wakes_at_capture && announcement.capture.is_some();
            self.moves_to_wait = if wakes { 0 } else { self.moves_to_wait.saturating_sub(1) };
        }
    }
}
