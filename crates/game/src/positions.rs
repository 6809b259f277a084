//! Questions about a variant's positions and openings, which need no players.

use kriegbench_board::{DrawRules, Outcome, Rules, perft};
use kriegbench_external::Search;
use kriegbench_notation::pgn::{self, PgnError};
use kriegbench_notation::{Notation, read_move};

use crate::perfect_info_variant::PerfectInfoVariant;
use crate::step::fen_of;
use crate::{
    Conditions, Event, Moment, PvFlaw, Record, Review, opening, pv, read_start, review, timeline,
};

/// Names the type of a game loop's positions, from which the loop gets [`Positions`].
pub trait PlayedOn {
    type Position: PerfectInfoVariant;
}

/// An error that is a `String` is a reason, to which the caller adds the place.
pub trait Positions {
    /// The FEN of the usual start position.
    fn usual_start(&self) -> String;

    /// The same, if it has to be spelt out because the variant would otherwise start at random.
    fn fixed_start(&self) -> Option<String>;

    /// `fen` in its strict form, if games can start from it.
    fn check_start(&self, fen: &str) -> Result<String, String> {
        self.start_and_outcome(fen).map(|(strict, _)| strict)
    }

    /// The same, with the outcome if `fen` is a final position.
    fn start_and_outcome(&self, fen: &str) -> Result<(String, Option<Outcome>), String>;

    /// The FEN after the last move of `record`.
    fn final_position(&self, record: &Record) -> Option<String>;

    /// What is wrong with the principal variations of `searches`, which are those of `record`.
    fn pv_flaws<'a>(
        &self,
        record: &Record,
        searches: &'a [Search],
        checks_mates: bool,
    ) -> Vec<PvFlaw<'a>>;

    /// Whether the game of this seed is still undecided after its opening.
    fn plays_on(&self, conditions: &Conditions, seed: u64) -> Result<bool, String>;

    /// The UCI form of the move that `text` names after the opening.
    fn move_after_opening(&self, conditions: &Conditions, text: &str) -> Result<String, String>;

    /// The first `plies` moves of `game` in UCI form, without one that ends it.
    fn opening_of(&self, game: &pgn::Game, plies: usize) -> Result<String, PgnError>;

    /// What each move of `record` did and left undone, unless the moves break the rules.
    fn review(&self, record: &Record) -> Option<Review>;

    /// The events of each step of `record`, unless its moves break the rules.
    fn timeline(&self, record: &Record, draws: DrawRules) -> Option<Vec<Moment>>;

    /// Whether a game under `conditions` can have `event`, and go on after it.
    fn can_have(&self, event: Event, conditions: &Conditions) -> bool;

    /// The number of ways to play `depth` legal moves from `fen`, or from the usual start.
    fn perft(&self, fen: Option<&str>, depth: u32) -> Result<u64, String>;

    fn is_written_in(&self, notation: Notation) -> bool;
}

impl<Loop: PlayedOn> Positions for Loop {
    fn usual_start(&self) -> String {
        Loop::Position::start().to_string()
    }

    fn fixed_start(&self) -> Option<String> {
        if Loop::Position::RANDOM_START.is_some() { Some(self.usual_start()) } else { None }
    }

    fn start_and_outcome(&self, fen: &str) -> Result<(String, Option<Outcome>), String> {
        let start = read_start::<Loop::Position>(Some(fen))?;
        start.check_as_start()?;
        Ok((fen_of(&start), start.outcome()))
    }

    fn final_position(&self, record: &Record) -> Option<String> {
        let mut position = read_start::<Loop::Position>(record.start.as_deref()).ok()?;
        for text in record.moves() {
            position.play(position.find_move(text)?);
        }
        Some(position.to_string())
    }

    fn pv_flaws<'a>(
        &self,
        record: &Record,
        searches: &'a [Search],
        checks_mates: bool,
    ) -> Vec<PvFlaw<'a>> {
        pv::flaws::<Loop::Position>(record, searches, checks_mates).unwrap_or_default()
    }

    fn plays_on(&self, conditions: &Conditions, seed: u64) -> Result<bool, String> {
        let opening = opening::play::<Loop::Position>(conditions, seed)?;
        Ok(opening.game.outcome().is_none())
    }

    fn move_after_opening(&self, conditions: &Conditions, text: &str) -> Result<String, String> {
        let opening = opening::play::<Loop::Position>(conditions, 0)?;
        let found = read_move(opening.game.position(), text);
        found.map(|mv| mv.to_string()).map_err(|error| error.to_string())
    }

    fn opening_of(&self, game: &pgn::Game, plies: usize) -> Result<String, PgnError> {
        let mut position = game.start()?.unwrap_or_else(Loop::Position::start);
        let mut moves = Vec::new();
        for mv in game.moves(&position, None, plies)? {
            position.play(mv);
            if position.outcome().is_some() {
                break;
            }
            moves.push(mv);
        }
        Ok(opening::join_moves(&moves))
    }

    fn review(&self, record: &Record) -> Option<Review> {
        review::review::<Loop::Position>(record)
    }

    fn timeline(&self, record: &Record, draws: DrawRules) -> Option<Vec<Moment>> {
        timeline::timeline::<Loop::Position>(record, draws)
    }

    fn can_have(&self, event: Event, conditions: &Conditions) -> bool {
        timeline::can_occur::<Loop::Position>(event, conditions)
    }

    fn perft(&self, fen: Option<&str>, depth: u32) -> Result<u64, String> {
        Ok(perft(&read_start::<Loop::Position>(fen)?, depth))
    }

    fn is_written_in(&self, notation: Notation) -> bool {
        notation.suits::<Loop::Position>()
    }
}
