//! What the games of an audit's journal say of each line, and of par.
//!
//! Each game is a trial, and one that comes twice counts twice, since each seed is a fair sample of
//! the engine. A gain combines the margins of the score and of par.

use kriegbench_board::{Color, Ending, Position, Rules};
use kriegbench_game::script::{Script, ScriptReader};
use kriegbench_game::{Conditions, EngineConfig, Game, Record};
use kriegbench_referee::{Answer, Setup, Whose};
use kriegbench_tournament::analysis::{Pair, Results, StopRule};

use super::predictability::Predictability;

/// One of the target's opponents with one colour.
#[derive(Clone, Default)]
pub(super) struct SideScore {
    pub(super) results: Results,
    /// The games in which the line itself gave mate.
    pub(super) mates: u64,
    /// The first game that went best: a mate by the line, or else a win, or else a draw.
    pub(super) example: Option<Game>,
    example_rank: u8,
}

/// Counts every pair, since each seed is a fair sample of the target even if two give one game.
pub(super) struct AuditScores {
    target: usize,
    pub(super) start: Position,
    /// What White and Black are told before a game.
    setups: [Setup; 2],
    /// The scripts of each engine of the run, and its scores as White and as Black.
    scripts: Vec<[Option<Script>; 2]>,
    pub(super) by_engine: Vec<[SideScore; 2]>,
    /// By the target's colour.
    pub(super) predictability: [Predictability; 2],
}

impl AuditScores {
    pub(super) fn new(
        engines: &[EngineConfig],
        target: usize,
        conditions: &Conditions,
        start: Position,
    ) -> Self {
        let setup = |side| Setup::new(side, conditions.referee, conditions.draws, start, 0);
        Self {
            target,
            start,
            setups: Color::ALL.map(setup),
            scripts: engines.iter().map(|engine| engine.scripts.clone()).collect(),
            by_engine: vec![Default::default(); engines.len()],
            predictability: Color::ALL.map(Predictability::new),
        }
    }
}

impl StopRule for AuditScores {
    fn add(&mut self, pair: &Pair<'_>) -> bool {
        let [first, second] = pair.engines;
        let opponent = if first == self.target { second } else { first };
        let scripts = &self.scripts[opponent];
        for (game, side) in pair.games.into_iter().zip(pair.sides_of(opponent)) {
            let record = &game.record;
            let is_mate = scripts[side as usize]
                .as_ref()
                .is_some_and(|script| is_mate_by(script, &self.setups[side as usize], record));
            let half_points = record.outcome.half_points(side);
            let score = &mut self.by_engine[opponent][side as usize];
            score.results.count(half_points);
            score.mates += u64::from(is_mate);
            let rank = 1 + half_points + u8::from(is_mate);
            if rank > score.example_rank {
                score.example = Some(game.clone());
                score.example_rank = rank;
            }
            if *scripts == [None, None] {
                self.predictability[!side as usize].add(&self.start, record);
            }
        }
        true
    }
}

/// Whether the side of `setup` gave mate with every attempt of its own coming from `script`.
fn is_mate_by(script: &Script, setup: &Setup, record: &Record) -> bool {
    let Setup { side, start, .. } = *setup;
    if record.outcome.ending != Ending::Checkmate || record.outcome.winner != Some(side) {
        return false;
    }
    let mut reader = ScriptReader::new(script, setup);
    let mut mover = start.side_to_move();
    for (attempt, answer) in record.exchanges() {
        if mover == side && reader.next_attempt() != Some(attempt) {
            return false;
        }
        reader.hear(if mover == side { Whose::Own(attempt) } else { Whose::Opponent }, &answer);
        if matches!(answer, Answer::Moved(_)) {
            mover = !mover;
        }
    }
    true
}
