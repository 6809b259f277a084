//! The one loop for all games in which both players see the board.

use std::marker::PhantomData;
use std::sync::atomic::{AtomicBool, Ordering};

use kriegbench_board::{Color, Ending, Game, Outcome, Position, perft};
use kriegbench_engine::Searchable;
use kriegbench_notation::san;

use super::{VariantLoop, opening};
use crate::annotations::Annotations;
use crate::{Conditions, Fixture, Record, Step, Tally, seed};

/// What an open variant needs besides its rules and its evaluation.
pub(crate) trait OpenVariant: Searchable + 'static {
    /// Why games cannot start from this well-formed position.
    fn flaw_as_start(&self) -> Option<&'static str>;

    /// A legal move as people write it.
    fn notate(&self, mv: Self::Move) -> String;
}

impl OpenVariant for Position {
    fn flaw_as_start(&self) -> Option<&'static str> {
        let flaw = "castling rights need the king on the e-file and the rook in its corner";
        (!self.has_orthodox_castling()).then_some(flaw)
    }

    fn notate(&self, mv: Self::Move) -> String {
        san::write(self, mv)
    }
}

/// The loop for the variant whose positions are `P`.
pub(crate) struct Open<P>(PhantomData<fn() -> P>);

impl<P> Open<P> {
    pub(crate) const LOOP: Self = Self(PhantomData);
}

impl<P: OpenVariant> Open<P> {
    /// Makes the stored `moves`, and appends a step for each.
    pub(super) fn step_through(
        game: &mut Game<P>,
        moves: &str,
        steps: &mut Vec<Step>,
    ) -> Result<(), String> {
        for text in moves.split_whitespace() {
            let before = game.position().clone();
            opening::play_text(game, text)?;
            steps.push(Step {
                ply: game.moves().len() as u64,
                side: before.side_to_move(),
                attempt: text.to_owned(),
                answer: None,
                is_public: true,
                made: game
                    .moves()
                    .last()
                    .map(|&mv| (before.notate(mv), game.position().to_string())),
            });
        }
        Ok(())
    }
}

impl<P: OpenVariant> VariantLoop for Open<P> {
    fn usual_start(&self) -> String {
        P::start().to_string()
    }

    fn check_start(&self, fen: &str) -> Result<String, String> {
        let start: P = opening::read_start(Some(fen))?;
        start.flaw_as_start().map_or_else(|| Ok(start.to_string()), |flaw| Err(flaw.to_owned()))
    }

    fn check_opening(&self, conditions: &Conditions) -> Result<(), String> {
        opening::open::<P>(conditions, 0).map(drop)
    }

    fn perft(&self, fen: Option<&str>, depth: u32) -> Result<u64, String> {
        Ok(perft(&opening::read_start::<P>(fen)?, depth))
    }

    fn play(&self, fixture: &Fixture<'_>, stop: &AtomicBool) -> Result<Option<Record>, String> {
        let mut game = opening::open::<P>(fixture.conditions, fixture.seed)?;
        let opening_plies = game.moves().len();
        let mut players = Color::ALL.map(|side| {
            fixture.engines[side as usize].open_player(seed::of_player(fixture.seed, side))
        });
        let mut tallies = [Tally::default(); 2];
        let outcome = loop {
            if let Some(outcome) = game.outcome() {
                break outcome;
            }
            if stop.load(Ordering::Relaxed) {
                return Ok(None);
            }
            let side = game.position().side_to_move();
            let mv = players[side as usize].choose(&game);
            if !game.position().is_legal(mv) {
                break Outcome::win(!side, Ending::IllegalMove);
            }
            game.play(mv);
            tallies[side as usize].add(Tally { attempts: 1, moves: 1, illegal: 0 });
        };
        let (opening, played) = game.moves().split_at(opening_plies);
        Ok(Some(Record {
            variant: fixture.conditions.variant,
            seed: fixture.seed,
            start: fixture.conditions.start_fen.clone(),
            opening: opening::text_of(opening),
            attempts: opening::text_of(played),
            outcome,
            tallies,
            annotations: Annotations::default(),
        }))
    }

    fn legal_move<'a>(&self, attempt: &'a str) -> Option<&'a str> {
        Some(attempt)
    }

    fn steps(&self, conditions: &Conditions, record: &Record) -> Result<Vec<Step>, String> {
        let mut game =
            Game::new(opening::read_start::<P>(record.start.as_deref())?, conditions.draws);
        let mut steps = Vec::new();
        Self::step_through(&mut game, &record.opening, &mut steps)?;
        Self::step_through(&mut game, &record.attempts, &mut steps)?;
        let forfeit = Outcome::win(!game.position().side_to_move(), Ending::IllegalMove);
        record.check_outcome(game.outcome().or(Some(forfeit)))?;
        Ok(steps)
    }
}
