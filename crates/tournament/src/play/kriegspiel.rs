//! The loop for Kriegspiel: the only holder of the referee.

use std::sync::atomic::{AtomicBool, Ordering};

use kriegbench_board::{Color, DrawRules, Game, Position, Rules};
use kriegbench_notation::san;
use kriegbench_referee::{Answer, Attempt, Referee, Setup, Whose};

use super::{Open, VariantLoop, opening};
use crate::annotations::Annotations;
use crate::{Conditions, Fixture, Record, Step, Tally, code, seed};

/// The men move as in orthodox chess, so that loop knows the positions and the openings.
const ORTHODOX: Open<Position> = Open::LOOP;

pub(crate) struct Kriegspiel;

/// The draw rules for the rest of a game, whose referee starts after the opening.
fn draws_after(opening: &Game<Position>) -> DrawRules {
    let mut draws = opening.draw_rules();
    draws.max_plies = draws.max_plies.saturating_sub(opening.moves().len() as u32);
    draws
}

impl VariantLoop for Kriegspiel {
    fn usual_start(&self) -> String {
        ORTHODOX.usual_start()
    }

    fn check_start(&self, fen: &str) -> Result<String, String> {
        ORTHODOX.check_start(fen)
    }

    fn check_opening(&self, conditions: &Conditions) -> Result<(), String> {
        ORTHODOX.check_opening(conditions)
    }

    fn perft(&self, fen: Option<&str>, depth: u32) -> Result<u64, String> {
        ORTHODOX.perft(fen, depth)
    }

    fn play(&self, fixture: &Fixture<'_>, stop: &AtomicBool) -> Result<Option<Record>, String> {
        let opening = opening::open::<Position>(fixture.conditions, fixture.seed)?;
        let (rules, draws, start) =
            (fixture.conditions.referee, draws_after(&opening), *opening.position());
        let mut referee = Referee::new(rules, draws, start);
        let mut players = Color::ALL.map(|side| {
            let setup = Setup::new(side, rules, draws, start, seed::of_player(fixture.seed, side));
            fixture.engines[side as usize].kriegspiel_player(&setup)
        });
        let mut attempts = String::with_capacity(4096);
        let mut tallies = [Tally::default(); 2];
        let mut annotations = Annotations::default();
        // The referee shows its board to nobody, so the scorer follows the moves on its own.
        let mut truth = fixture.scores_beliefs.then_some(start);
        let outcome = loop {
            if let Some(outcome) = referee.outcome() {
                break outcome;
            }
            if stop.load(Ordering::Relaxed) {
                return Ok(None);
            }
            let side = referee.side_to_move();
            let attempt = players[side as usize].attempt();
            let answer = referee.judge(attempt);
            players[side as usize].hear(Whose::Own(attempt), &answer);
            if rules.is_public(&answer) {
                players[!side as usize].hear(Whose::Opponent, &answer);
            }
            if let (Some(truth), Attempt::Move(mv), Answer::Moved(said)) =
                (&mut truth, attempt, &answer)
            {
                truth.play(mv);
                if let Some(belief) =
                    players[!side as usize].belief().filter(|_| said.ending.is_none())
                {
                    annotations.brier[!side as usize]
                        .count(belief.brier_score(truth.army(side).men()));
                }
            }
            code::write(&mut attempts, attempt, &answer);
            attempts.push(' ');
            let moves = u64::from(matches!(answer, Answer::Moved(_)));
            let illegal = u64::from(matches!(answer, Answer::Illegal));
            tallies[side as usize].add(Tally { attempts: 1, moves, illegal });
        };
        attempts.pop();
        Ok(Some(Record {
            variant: fixture.conditions.variant,
            seed: fixture.seed,
            start: fixture.conditions.start_fen.clone(),
            opening: opening::text_of(opening.moves()),
            attempts,
            outcome,
            tallies,
            annotations,
        }))
    }

    fn legal_move<'a>(&self, attempt: &'a str) -> Option<&'a str> {
        code::legal_move(attempt)
    }

    fn steps(&self, conditions: &Conditions, record: &Record) -> Result<Vec<Step>, String> {
        let mut opening =
            Game::new(opening::read_start(record.start.as_deref())?, conditions.draws);
        let mut steps = Vec::new();
        Open::<Position>::step_through(&mut opening, &record.opening, &mut steps)?;
        let (mut position, mut ply) = (*opening.position(), opening.moves().len() as u64 + 1);
        let mut referee = Referee::new(conditions.referee, draws_after(&opening), position);
        for code in record.attempts.split_whitespace() {
            let (attempt, stored) = code::read(code, record.outcome.ending)
                .ok_or_else(|| format!("at ply {ply}, {code:?} is not the code of an attempt"))?;
            let (side, answer) = (referee.side_to_move(), referee.judge(attempt));
            if answer != stored {
                return Err(format!(
                    "at ply {ply}, {attempt} is stored with `{stored}` but draws `{answer}`"
                ));
            }
            let mut made = None;
            if let (Attempt::Move(mv), Answer::Moved(_)) = (attempt, answer) {
                let notation = san::write(&position, mv);
                position.play(mv);
                made = Some((notation, position.to_string()));
            }
            let (is_public, moved) = (conditions.referee.is_public(&answer), made.is_some());
            steps.push(Step {
                ply,
                side,
                attempt: attempt.to_string(),
                answer: Some(answer),
                is_public,
                made,
            });
            ply += u64::from(moved);
        }
        record.check_outcome(referee.outcome())?;
        Ok(steps)
    }
}
