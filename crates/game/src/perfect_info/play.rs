//! The game loop of the perfect-information variants.

use kriegbench_board::{Color, Ending, Outcome};
use kriegbench_notation::Gbr;

use super::adjudication::{Adjudicator, PlayedMove};
use super::tablebases::Tablebases;
use crate::opening::{self, PlayedOpening};
use crate::perfect_info_variant::PerfectInfoVariant;
use crate::players::mover_and_opponent;
use crate::{Annotations, Error, Note, PlayerFactory, Record, ScheduledGame, Tally, seed};

pub(super) fn play<P: PerfectInfoVariant>(
    scheduled: &ScheduledGame<'_>,
    factory: &PlayerFactory<'_>,
) -> Result<Record, Error> {
    let conditions = &*scheduled.conditions;
    let PlayedOpening { mut game, start_fen } =
        opening::play::<P>(conditions, scheduled.seed).map_err(Error::Unplayable)?;
    let opening_plies = game.moves().len();

    let new_player = |side: Color| {
        let seed = seed::of_player(scheduled.seed, side);
        factory.perfect_info_player::<P>(scheduled.engine(side), side, seed, conditions.draws)
    };
    let mut players = [new_player(Color::White)?, new_player(Color::Black)?];
    let mut timers = Color::ALL.map(|side| scheduled.timer(side, factory));
    let mut tallies = [Tally::default(); 2];
    let mut annotations = Annotations::default();
    let is_annotated = scheduled.is_annotated();
    let mut adjudicator = Adjudicator::new(conditions.adjudication.clone());
    let tablebases =
        conditions.adjudication.tablebases.as_ref().map(Tablebases::open).transpose()?;
    let mut adjudicated = None;

    let outcome = loop {
        // 1. An ending by the rules comes first, then one by tablebases, then one by scores.
        if let Some(outcome) = game.outcome() {
            break outcome;
        }
        if let (Some(tablebases), Some(position)) = (&tablebases, game.position().as_chess())
            && let Some(outcome) = tablebases.adjudicate(position, conditions.draws)?
        {
            annotations.is_by_tablebase = true;
            break outcome;
        }
        if let Some(outcome) = adjudicated {
            break outcome;
        }

        // 2. The side to move thinks, with both clocks in view.
        let side = game.position().side_to_move();
        let (timer, opponent_timer) = mover_and_opponent(&mut timers, side);
        timer.show_opponent_clock(opponent_timer);
        let choice = timer.think(|limits| players[side as usize].choose(&game, limits));
        factory.check_stop()?;

        // 3. Anything but a legal move in time forfeits the game.
        let choice = match choice {
            Ok(choice) => choice,
            Err(ending) => break Outcome::of_forfeit(game.position(), ending),
        };
        if !game.position().is_legal(choice.mv) {
            break Outcome::of_forfeit(game.position(), Ending::IllegalMove);
        }

        // 4. Make the move and record it.
        game.play(choice.mv);
        tallies[side as usize].add(Tally::LEGAL_MOVE);
        let time = timer.complete_move();
        if is_annotated {
            annotations.push(Note { score: choice.score, depth: choice.depth, time });
        }

        // 5. Adjudicate on the player's score.
        adjudicated = adjudicator.update(&PlayedMove {
            mover: side,
            score: choice.score,
            is_irreversible: game.position().reversible_plies() == 0,
            full_moves: game.position().move_number() - 1,
        });
    };

    for player in &mut players {
        player.finish(outcome);
    }
    annotations.measured.times = timers.each_ref().map(|timer| timer.turn_times());
    if outcome.winner.is_none() {
        annotations.measured.material = Some(Gbr::stronger_side_first(game.position()));
    }
    let (opening_moves, played_moves) = game.moves().split_at(opening_plies);
    Ok(Record {
        variant: conditions.variant,
        seed: scheduled.seed,
        start: start_fen,
        opening: opening::join_moves(opening_moves),
        attempts: opening::join_moves(played_moves),
        outcome,
        tallies,
        annotations,
        fault: factory.pool.take_fault(),
    })
}
