//! The loop for Kriegspiel: the only holder of the referee.

use kriegbench_board::{Color, DrawRules, Ending, Game, Outcome, Position, Rules};
use kriegbench_external::{Dialect, Service};
use kriegbench_notation::pgn::{self, Fault, Target};
use kriegbench_notation::{Gbr, Notation, kriegspiel};
use kriegbench_referee::{Answer, Attempt, Referee, Setup, Whose};

use super::fixture::{SettingsForLimits, VariantLoop};
use super::open::{self, Open};
use super::{
    Annotations, Conditions, Fixture, Note, PlayerFactory, PlayerKind, Record, Step, Tally, code,
    opening, seed,
};
use crate::error::Error;

/// The men move as in orthodox chess, so that loop knows the positions and the openings.
const ORTHODOX: Open<Position> = Open::LOOP;

pub(crate) struct Kriegspiel;

/// The draw rules for the rest of a game, whose referee starts after the opening.
pub(super) fn draws_after(opening: &Game<Position>) -> DrawRules {
    let mut draws = opening.draw_rules();
    draws.max_plies = draws.max_plies.saturating_sub(opening.moves().len() as u32);
    draws
}

impl VariantLoop for Kriegspiel {
    fn dialect(&self) -> Dialect {
        Dialect::Kriegspiel
    }

    fn usual_start(&self) -> String {
        ORTHODOX.usual_start()
    }

    fn fixed_start(&self) -> Option<String> {
        ORTHODOX.fixed_start()
    }

    fn check_start(&self, fen: &str) -> Result<String, String> {
        ORTHODOX.check_start(fen)
    }

    fn outcome_at(&self, fen: &str) -> Option<Outcome> {
        ORTHODOX.outcome_at(fen)
    }

    fn plays_on(&self, conditions: &Conditions, seed: u64) -> Result<bool, String> {
        ORTHODOX.plays_on(conditions, seed)
    }

    fn perft(&self, fen: Option<&str>, depth: u32) -> Result<u64, String> {
        ORTHODOX.perft(fen, depth)
    }

    fn play(&self, fixture: &Fixture<'_>, factory: &PlayerFactory<'_>) -> Result<Record, Error> {
        let (opening, start) = opening::open::<Position>(&fixture.conditions, fixture.seed)
            .map_err(Error::Unplayable)?;
        let (rules, draws, first) =
            (fixture.conditions.referee, draws_after(&opening), *opening.position());
        let mut referee = Referee::new(rules, draws, first);
        let seat = |side: Color| {
            factory.kriegspiel_player(
                fixture.engines[side as usize],
                &Setup::new(side, rules, draws, first, seed::of_player(fixture.seed, side)),
            )
        };
        let (mut players, mut timers) =
            ([seat(Color::White)?, seat(Color::Black)?], fixture.timekeepers(factory));
        let (mut attempts, mut tallies) = (String::with_capacity(4096), [Tally::default(); 2]);
        let (mut annotations, is_annotated) = (Annotations::default(), fixture.is_annotated());
        let humans = fixture.engines.map(|entrant| match &entrant.player {
            PlayerKind::Custom(seat) if seat.is_human => seat.player.as_deref(),
            _ => None,
        });
        // The referee shows its board to nobody, so whoever handles beliefs follows the moves itself.
        let needs_truth = fixture.measures.brier || humans.iter().any(Option::is_some);
        let (mut truth, mut is_scored) = (needs_truth.then_some(first), true);
        let outcome = loop {
            if let Some(outcome) = referee.outcome() {
                break outcome;
            }
            let side = referee.side_to_move();
            let (mover, other) = (side as usize, !side as usize);
            if let Some((human, truth)) = humans[mover].zip(truth.as_ref()) {
                human.overhear(
                    players[other].belief().map(|belief| belief.only_on(truth.army(side).men())),
                );
            }
            let attempt = timers[mover].time(|limits| players[mover].attempt(limits));
            factory.check_stop()?;
            let attempt = match attempt {
                Ok(attempt) => attempt,
                Err(ending) => break referee.forfeit(ending),
            };
            if let Some(truth) = truth.as_ref().filter(|_| !std::mem::replace(&mut is_scored, true))
                && let Some(belief) = players[mover].belief()
            {
                annotations.measured.brier[mover]
                    .count(belief.brier_score(truth.army(!side).men()));
            }

            let answer = referee.judge(attempt);
            timers[mover].listen(|| players[mover].hear(Whose::Own(attempt), &answer));
            if rules.is_public(&answer) {
                timers[other].listen(|| players[other].hear(Whose::Opponent, &answer));
            }
            code::write(&mut attempts, attempt, &answer);
            attempts.push(' ');
            tallies[mover].add(Tally {
                attempts: 1,
                moves: 0,
                illegal: matches!(answer, Answer::Illegal).into(),
            });
            if let (Attempt::Move(mv), Answer::Moved(_)) = (attempt, &answer) {
                tallies[mover].moves += 1;
                let time = timers[mover].complete_move();
                if is_annotated {
                    annotations.push(Note { score: None, depth: None, time });
                }
                truth.iter_mut().for_each(|truth| truth.play(mv));
                is_scored = !fixture.measures.brier;
            }
        };
        players.iter_mut().for_each(|player| player.finish(outcome));
        attempts.pop();
        annotations.measured.times = timers.map(|timer| timer.times);
        let drawn = referee.final_position().filter(|_| outcome.winner.is_none());
        annotations.measured.material = drawn.map(Gbr::stronger_side_first);
        let (variant, opening) = (fixture.conditions.variant, opening::text_of(opening.moves()));
        Ok(Record {
            variant,
            seed: fixture.seed,
            start,
            opening,
            attempts,
            outcome,
            tallies,
            annotations,
            fault: None,
        })
    }

    fn legal_move<'a>(&self, attempt: &'a str) -> Option<&'a str> {
        code::legal_move(attempt)
    }

    fn service(&self, _: SettingsForLimits) -> Option<Service> {
        None
    }

    fn is_written_in(&self, _: Notation) -> bool {
        true
    }

    fn rewrite(
        &self,
        game: &pgn::Game,
        from: Option<Notation>,
        to: Target,
        tag: Option<&str>,
        text: &mut String,
    ) -> Result<(), Fault> {
        let steps = kriegspiel::replay(game, from)?;
        if to != Target::Attempts {
            return ORTHODOX.rewrite(game, from, to, tag, text);
        }
        let moves = game.moves(&game.start()?.unwrap_or_else(Position::start), from, usize::MAX)?;
        let played = steps.iter().filter(|step| matches!(step.1, Answer::Moved(_))).count();
        let opening = moves[..moves.len() - played].iter().map(|&mv| Attempt::Move(mv));
        let attempts: Vec<Attempt> = opening.chain(steps.iter().map(|step| step.0)).collect();
        text.extend([&opening::text_of(&attempts), "\n"]);
        Ok(())
    }

    fn opening_of(&self, game: &pgn::Game, plies: usize) -> Result<String, Fault> {
        ORTHODOX.opening_of(game, plies)
    }

    fn steps(
        &self,
        conditions: &Conditions,
        record: &Record,
        notation: Notation,
    ) -> Result<Vec<Step>, String> {
        let mut opening =
            Game::<Position>::new(opening::read_start(record.start.as_deref())?, conditions.draws);
        let mut steps = Vec::new();
        open::step_through(&mut opening, &record.opening, notation, &mut steps)?;
        let (mut position, mut ply) = (*opening.position(), opening.moves().len() as u64 + 1);
        let mut referee = Referee::new(conditions.referee, draws_after(&opening), position);
        let mut notes = record.annotations.notes();
        for code in record.attempts.split_whitespace() {
            let (attempt, stored) = code::read(code, record.outcome.ending)
                .ok_or_else(|| format!("at ply {ply}, {code:?} is not the code of an attempt"))?;
            let (side, answer) = (referee.side_to_move(), referee.judge(attempt));
            if answer != stored {
                return Err(format!(
                    "at ply {ply}, {attempt} is stored with `{stored}` but draws `{answer}`"
                ));
            }
            let (text, is_public) = (attempt.to_string(), conditions.referee.is_public(&answer));
            let mut step = Step {
                ply,
                side,
                attempt: text.clone(),
                notation: text,
                own_notation: None,
                answer: Some(answer),
                is_public,
                fen_after: None,
                note: None,
            };
            match (attempt, answer) {
                (Attempt::Move(mv), Answer::Moved(said)) => {
                    step.notation = notation.write(&position, mv);
                    step.own_notation = Some(kriegspiel::write_attempt(
                        notation,
                        position.army(side),
                        side,
                        mv,
                        Some(&said),
                    ));
                    position.play(mv);
                    (step.fen_after, step.note) =
                        (Some(position.to_string()), notes.next().flatten());
                    ply += 1;
                }
                (Attempt::Move(mv), Answer::Illegal) => {
                    step.notation =
                        kriegspiel::write_attempt(notation, position.army(side), side, mv, None)
                }
                _ => {}
            }
            steps.push(step);
        }
        let ending = record.outcome.ending;
        let is_the_harness_own =
            (ending.is_forfeit() && ending != Ending::Nonsense) || ending == Ending::Resignation;
        record.check_outcome(
            referee.outcome().or(is_the_harness_own.then(|| referee.forfeit(ending))),
        )?;
        Ok(steps)
    }
}
