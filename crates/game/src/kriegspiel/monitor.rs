//! What needs the true position during a game: the checks on beliefs, and the test driver.

use std::cell::Cell;
use std::rc::Rc;

use kriegbench_board::{Color, Game, Move, Position, Rules};
use kriegbench_referee::{Announcement, Player, RuleSet, Setup};

use crate::driver::{self, KriegspielDriver};
use crate::{Annotations, CustomPlayer, EngineConfig, Phase, ScheduledGame};

/// The referee shows its board to nobody, so this makes the moves on a board of its own.
pub(super) struct Monitor<'a> {
    board: Rc<Cell<Position>>,
    /// The plies so far, the opening included.
    plies: u64,
    rules: RuleSet,
    humans: [Option<&'a dyn CustomPlayer>; 2],
    measures_brier: bool,
    /// An external engine's beliefs come with its attempts, and may not be had again later.
    is_external: [bool; 2],
    has_driver: bool,
    /// For each side, the moves that the driver has yet to make for it, the last first.
    lines: [Vec<Move>; 2],
    /// That of the last move, until the next attempt. So a belief is looked at once a turn, and not in
    /// the first, when nothing is hidden yet.
    announcement: Option<Announcement>,
}

impl<'a> Monitor<'a> {
    /// A monitor, if Brier scores are measured, or a person, an external engine or the driver plays.
    pub(super) fn if_needed(
        scheduled: &ScheduledGame<'a>,
        opening: &Game<Position>,
    ) -> Option<Self> {
        let engines = scheduled.engines;
        let measures_brier = scheduled.measures.brier;
        let needs_board = |engine: &EngineConfig| {
            engine.human().is_some() || engine.external().is_some() || engine.is_driver()
        };
        let is_needed = measures_brier || engines.into_iter().any(needs_board);
        is_needed.then(|| Self {
            board: Rc::new(Cell::new(*opening.position())),
            plies: opening.moves().len() as u64,
            rules: scheduled.conditions.referee,
            humans: engines.map(|engine| engine.human()),
            measures_brier,
            is_external: engines.map(|engine| engine.external().is_some()),
            has_driver: engines.iter().any(|engine| engine.is_driver()),
            lines: Color::ALL.map(|side| {
                let is_led =
                    scheduled.engine(!side).is_driver() && !scheduled.engine(side).has_script();
                let line = is_led.then(|| driver::line(scheduled.seed, side));
                line.into_iter().flatten().rev().collect()
            }),
            announcement: None,
        })
    }

    pub(super) fn seat_driver(&self, setup: &Setup) -> KriegspielDriver {
        KriegspielDriver::new(setup, self.board.clone())
    }

    /// The next move that the driver makes for `side`. Its line ends at the first that is not legal.
    pub(super) fn lead(&mut self, side: Color, takes_over: bool) -> Option<Move> {
        let line = &mut self.lines[side as usize];
        let Some(mv) = line.pop().filter(|&mv| takes_over && self.board.get().is_legal(mv)) else {
            line.clear();
            return None;
        };
        self.announcement = None;
        Some(mv)
    }

    /// If a person plays `side`, tells them what `opponent` believes of the squares of their men.
    pub(super) fn show_to_human(&self, side: Color, opponent: &dyn Player) {
        if let Some(human) = self.humans[side as usize] {
            let own_men = self.board.get().army(side).men();
            human.overhear(opponent.belief().map(|belief| belief.only_on(own_men)));
        }
    }

    /// At the first attempt of a turn, adds what the mover's belief is worth to `annotations`.
    pub(super) fn score(&mut self, side: Color, mover: &dyn Player, annotations: &mut Annotations) {
        let Some(said) = self.announcement.take() else { return };
        let is_scored = self.measures_brier || self.is_external[side as usize];
        let is_checked = self.has_driver && (said.capture.is_some() || !said.checks.is_empty());
        let Some(belief) = (is_scored || is_checked).then(|| mover.belief()).flatten() else {
            return;
        };
        let position = self.board.get();
        if is_checked && belief.rules_out(&said, &self.rules, side, position.army(side).king()) {
            annotations.refuted_belief.get_or_insert(self.plies + 1);
        }
        if is_scored {
            let score = belief.brier_score(position.army(!side).men());
            let phases = &mut annotations.phase_brier[side as usize];
            phases[Phase::of(&position) as usize].count(score, self.plies + 1);
            if self.measures_brier {
                annotations.measured.brier[side as usize].count(score);
            }
        }
    }

    pub(super) fn play(&mut self, mv: Move, announcement: &Announcement) {
        self.board.set(self.board.get().after(mv));
        self.plies += 1;
        self.announcement = Some(*announcement);
    }
}
