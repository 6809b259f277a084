//! The one loop for all games in which both players see the board.

use std::marker::PhantomData;

use kriegbench_board::{Color, Ending, Game, Outcome, Square, perft};
use kriegbench_engine::Dice;
use kriegbench_external::{Dialect, Service};
use kriegbench_notation::pgn::{self, Fault, Target};
use kriegbench_notation::{Gbr, Notation};

use super::adjudication::{Adjudicator, Report};
use super::fixture::{SettingsForLimits, VariantLoop};
use super::open_variant::OpenVariant;
use super::{
    Annotations, Conditions, Fixture, Note, PlayerFactory, Record, Step, Tally, opening, seed,
};
use crate::error::Error;

/// The loop for the variant whose positions are `P`.
pub(crate) struct Open<P>(PhantomData<fn() -> P>);

impl<P> Open<P> {
    pub(crate) const LOOP: Self = Self(PhantomData);
}

/// The outcome when the side to move forfeits.
pub(super) fn forfeit<P: OpenVariant>(position: &P, ending: Ending) -> Outcome {
    let other = !position.side_to_move();
    let men = Square::ALL
        .into_iter()
        .filter(|&square| position.unit_on(square).is_some_and(|unit| unit.0 == other));
    Outcome { winner: (ending != Ending::Time || men.count() > 1).then_some(other), ending }
}

/// Makes the stored `moves`, and appends a step for each.
pub(super) fn step_through<P: OpenVariant>(
    game: &mut Game<P>,
    moves: &str,
    notation: Notation,
    steps: &mut Vec<Step>,
) -> Result<(), String> {
    for text in moves.split_whitespace() {
        let before = game.position().clone();
        opening::play_text(game, text)?;
        steps.push(Step {
            ply: game.moves().len() as u64,
            side: before.side_to_move(),
            attempt: text.to_owned(),
            notation: game
                .moves()
                .last()
                .map(|&mv| notation.write(&before, mv))
                .unwrap_or_default(),
            own_notation: None,
            answer: None,
            is_public: true,
            fen_after: Some(game.position().to_string()),
            note: None,
        });
    }
    Ok(())
}

impl<P: OpenVariant> VariantLoop for Open<P> {
    fn dialect(&self) -> Dialect {
        P::DIALECT
    }

    fn usual_start(&self) -> String {
        P::start().to_string()
    }

    fn fixed_start(&self) -> Option<String> {
        P::drawn_start(&mut Dice::new(0, 0)).map(|_| self.usual_start())
    }

    fn check_start(&self, fen: &str) -> Result<String, String> {
        let start: P = opening::read_start(Some(fen))?;
        start.flaw_as_start().map_or_else(|| Ok(start.to_string()), |flaw| Err(flaw.to_owned()))
    }

    fn outcome_at(&self, fen: &str) -> Option<Outcome> {
        fen.parse::<P>().ok()?.outcome()
    }

    fn plays_on(&self, conditions: &Conditions, seed: u64) -> Result<bool, String> {
        Ok(opening::open::<P>(conditions, seed)?.0.outcome().is_none())
    }

    fn perft(&self, fen: Option<&str>, depth: u32) -> Result<u64, String> {
        Ok(perft(&opening::read_start::<P>(fen)?, depth))
    }

    fn play(&self, fixture: &Fixture<'_>, factory: &PlayerFactory<'_>) -> Result<Record, Error> {
        let (mut game, start) =
            opening::open::<P>(&fixture.conditions, fixture.seed).map_err(Error::Unplayable)?;
        let opening_plies = game.moves().len();
        let new_player = |side: Color| {
            let seed = seed::of_player(fixture.seed, side);
            factory.open_player::<P>(
                fixture.engines[side as usize],
                side,
                seed,
                fixture.conditions.draws,
            )
        };
        let mut players = [new_player(Color::White)?, new_player(Color::Black)?];
        let [mut white_timer, mut black_timer] = fixture.timekeepers(factory);
        let mut adjudicator = Adjudicator::new(fixture.conditions.adjudication);
        let (mut tallies, mut annotations, mut verdict) =
            ([Tally::default(); 2], Annotations::default(), None);
        let outcome = loop {
            if let Some(outcome) = game.outcome().or(verdict) {
                break outcome;
            }
            let side = game.position().side_to_move();
            let (timer, other) = if side == Color::White {
                (&mut white_timer, &black_timer)
            } else {
                (&mut black_timer, &white_timer)
            };
            timer.look_at(other);
            let choice = timer.time(|limits| players[side as usize].choose(&game, limits));
            factory.check_stop()?;
            let choice = match choice {
                Ok(choice) if game.position().is_legal(choice.mv) => choice,
                refused => {
                    break forfeit(game.position(), refused.err().unwrap_or(Ending::IllegalMove));
                }
            };
            game.play(choice.mv);
            tallies[side as usize].add(Tally { attempts: 1, moves: 1, illegal: 0 });
            let time = timer.complete_move();
            if fixture.is_annotated() {
                annotations.push(Note { score: choice.score, depth: choice.depth, time });
            }
            let (is_irreversible, whole_moves) =
                (game.position().reversible_plies() == 0, game.position().move_number() - 1);
            verdict = adjudicator.hear(&Report {
                mover: side,
                score: choice.score,
                is_irreversible,
                whole_moves,
            });
        };
        players.iter_mut().for_each(|player| player.finish(outcome));
        annotations.measured.times = [white_timer.times, black_timer.times];
        annotations.measured.material =
            outcome.winner.is_none().then(|| Gbr::stronger_side_first(game.position()));
        let (opening, played) = game.moves().split_at(opening_plies);
        let (variant, opening, attempts) =
            (fixture.conditions.variant, opening::text_of(opening), opening::text_of(played));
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
        Some(attempt)
    }

    fn service(&self, settings: SettingsForLimits) -> Option<Service> {
        Some(Service::new::<P>(move |seed, limits| settings(limits).open_player(seed)))
    }

    fn is_written_in(&self, notation: Notation) -> bool {
        notation.suits::<P>()
    }

    fn rewrite(
        &self,
        game: &pgn::Game,
        from: Option<Notation>,
        to: Target,
        tag: Option<&str>,
        text: &mut String,
    ) -> Result<(), Fault> {
        game.rewrite::<P>(from, to, tag, text)
    }

    fn opening_of(&self, game: &pgn::Game, plies: usize) -> Result<String, Fault> {
        let mut position = game.start()?.unwrap_or_else(P::start);
        let moves = game.moves(&position, None, plies)?;
        let is_undecided = |&&mv: &&P::Move| {
            position.play(mv);
            position.outcome().is_none()
        };
        Ok(opening::text_of(&moves[..moves.iter().take_while(is_undecided).count()]))
    }

    fn steps(
        &self,
        conditions: &Conditions,
        record: &Record,
        notation: Notation,
    ) -> Result<Vec<Step>, String> {
        let mut game =
            Game::new(opening::read_start::<P>(record.start.as_deref())?, conditions.draws);
        let mut steps = Vec::new();
        step_through(&mut game, &record.opening, notation, &mut steps)?;
        let opening_plies = steps.len();
        step_through(&mut game, &record.attempts, notation, &mut steps)?;
        steps[opening_plies..]
            .iter_mut()
            .zip(record.annotations.notes())
            .for_each(|(step, note)| step.note = note);
        let by_the_harness = match record.outcome.ending {
            Ending::Adjudication => Some(record.outcome),
            ending => (ending.is_forfeit() || ending == Ending::Resignation)
                .then(|| forfeit(game.position(), ending)),
        };
        record.check_outcome(game.outcome().or(by_the_harness))?;
        Ok(steps)
    }
}
