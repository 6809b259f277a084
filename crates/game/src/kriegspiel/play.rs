//! The game loop of Kriegspiel. It holds the referee, and the players get only answers.

use kriegbench_board::Color;
use kriegbench_notation::Gbr;
use kriegbench_referee::{Answer, Attempt, Player, Whose};

use super::code::CodeWriter;
use super::monitor::Monitor;
use super::setup::{new_referee, player_setup};
use crate::players::{Timer, mover_and_opponent};
use crate::{Annotations, Error, Note, PlayerFactory, Record, ScheduledGame, Tally, opening};

/// A player with its clock and its counts.
struct Side<'a> {
    player: Box<dyn Player + 'a>,
    timer: Timer<'a>,
    tally: Tally,
}

impl Side<'_> {
    #[inline(always)]
    fn hear(&mut self, whose: Whose, answer: &Answer) {
        self.timer.listen(|| self.player.hear(whose, answer));
    }
}

pub(super) fn play(
    scheduled: &ScheduledGame<'_>,
    factory: &PlayerFactory<'_>,
) -> Result<Record, Error> {
    let conditions = &*scheduled.conditions;
    let opening = opening::play(conditions, scheduled.seed).map_err(Error::Unplayable)?;
    let mut referee = new_referee(conditions, &opening.game);
    let mut monitor = Monitor::if_needed(scheduled, &opening.game);

    let new_side = |side: Color| -> Result<Side<'_>, Error> {
        let setup = player_setup(scheduled, &opening.game, side);
        let engine = scheduled.engine(side);
        let player = match &monitor {
            Some(monitor) if engine.is_driver() => Box::new(monitor.seat_driver(&setup)),
            _ => factory.kriegspiel_player(engine, &setup)?,
        };
        Ok(Side { player, timer: scheduled.timer(side, factory), tally: Tally::default() })
    };
    let mut sides = [new_side(Color::White)?, new_side(Color::Black)?];
    let mut codes = CodeWriter::new(conditions.draws.max_plies);
    let mut annotations = Annotations::default();
    let is_annotated = scheduled.is_annotated();

    let outcome = loop {
        if let Some(outcome) = referee.outcome() {
            break outcome;
        }
        let side = referee.side_to_move();
        let (mover, opponent) = mover_and_opponent(&mut sides, side);

        // 1. The side to move makes an attempt, or forfeits. The test driver may make its first for it.
        let mut led = None;
        if let Some(monitor) = &mut monitor {
            monitor.show_to_human(side, &*opponent.player);
            led = monitor
                .lead(side, scheduled.engine(side).is_built_in() || mover.player.takes_over());
            annotations.led_moves += u32::from(led.is_some());
        }
        let attempt = match led {
            Some(mv) => Ok(Attempt::Move(mv)),
            None => mover.timer.think(|limits| mover.player.attempt(limits)),
        };
        factory.check_stop()?;
        let attempt = match attempt {
            Ok(attempt) => attempt,
            Err(ending) => break referee.forfeit(ending),
        };
        if let Some(monitor) = &mut monitor {
            monitor.score(side, &*mover.player, &mut annotations);
        }

        // 2. The referee answers. The rule set says whether the opponent hears it too.
        let answer = referee.judge(attempt);
        mover.hear(Whose::Own(attempt), &answer);
        if conditions.referee.is_public(&answer) {
            opponent.hear(Whose::Opponent, &answer);
        }

        // 3. Record the attempt. Only a legal move ends the turn.
        codes.push(attempt, &answer);
        mover.tally.attempts += 1;
        match (attempt, &answer) {
            (Attempt::Move(mv), Answer::Moved(announcement)) => {
                mover.tally.moves += 1;
                let time = mover.timer.complete_move();
                if is_annotated {
                    let (score, depth) = factory.turn_evaluation(scheduled.engine(side));
                    annotations.push(Note { score, depth, time });
                }
                if let Some(monitor) = &mut monitor {
                    monitor.play(mv, announcement);
                }
            }
            (_, Answer::Illegal) => mover.tally.illegal += 1,
            _ => {}
        }
    };

    for side in &mut sides {
        side.player.finish(outcome);
    }
    annotations.measured.times = sides.each_ref().map(|side| side.timer.turn_times());
    if outcome.winner.is_none() {
        annotations.measured.material = referee.final_position().map(Gbr::stronger_side_first);
    }
    Ok(Record {
        variant: conditions.variant,
        seed: scheduled.seed,
        start: opening.start_fen,
        opening: opening::join_moves(opening.game.moves()),
        attempts: codes.finish(),
        outcome,
        tallies: sides.each_ref().map(|side| side.tally),
        annotations,
        fault: factory.pool.take_fault(),
    })
}
