//! A game that was played elsewhere, from its moves to a [`Record`].

use kriegbench_board::{Color, DrawRules, Ending, Outcome, Rules};
use kriegbench_notation::Gbr;
use kriegbench_notation::pgn::{self, Item};

use crate::annotations::ImportNote;
use crate::{Annotations, Conditions, Opening, Record, Tally};

/// No game is longer.
pub const MAX_PLIES: u32 = 1_000_000;

/// Moves in UCI form, with spaces between them.
#[derive(Default)]
pub struct Moves {
    /// The FEN, if one is given.
    pub start: Option<String>,
    pub opening: String,
    /// In Kriegspiel, the failed attempts too.
    pub attempts: String,
}

/// A game as a file gives it.
pub struct ForeignGame {
    pub moves: Moves,
    /// The outcome that the file claims, if it has a result.
    pub outcome: Option<Outcome>,
    pub seed: Option<u64>,
}

/// What the rules make of a game's attempts.
pub struct Judged {
    /// As a record has them.
    pub(super) attempts: String,
    pub(super) tallies: [Tally; 2],
    /// Set if the rules ended the game.
    pub(super) outcome: Option<Outcome>,
    /// Whether the moves go on after that.
    pub(super) goes_on: bool,
    pub(super) end: FinalPosition,
}

pub(super) struct FinalPosition {
    plies: u32,
    reversible_plies: u32,
    material: Gbr,
}

impl FinalPosition {
    pub(super) fn new(position: &impl Rules, plies: usize) -> Self {
        Self {
            plies: plies as u32,
            reversible_plies: position.reversible_plies(),
            material: Gbr::stronger_side_first(position),
        }
    }
}

/// The plies up to the last comment `book`, which were made for the players.
pub fn book_plies(game: &pgn::Game) -> usize {
    let mut plies = 0;
    let mut book_plies = 0;
    for item in game.main_line() {
        match item {
            Item::Move(..) => plies += 1,
            Item::Comment(text)
                if text.split([' ', ',']).find(|word| !word.is_empty()) == Some("book") =>
            {
                book_plies = plies
            }
            _ => {}
        }
    }
    book_plies
}

impl ForeignGame {
    /// Puts the game to the rules. It has the `usual` draw rules as far as it keeps to them.
    ///
    /// # Errors
    /// With the reason, if the rules dispute it.
    pub fn into_record(self, usual: &Conditions) -> Result<Record, String> {
        let game_loop = usual.variant.game_loop();
        let start =
            self.moves.start.as_deref().map(|fen| game_loop.check_start(fen)).transpose()?;
        let mut conditions = Conditions {
            start_fen: start.or_else(|| game_loop.fixed_start()),
            opening: Opening::fixed(&self.moves.opening),
            ..usual.clone()
        };
        let judged = self.judge(&mut conditions)?;
        let outcome = self.outcome_after(&judged)?;

        let mut annotations = Annotations::default();
        annotations.import = Some(ImportNote {
            draws: conditions.draws,
            has_result: outcome.is_some(),
            has_seed: self.seed.is_some(),
        });
        if outcome.is_some_and(|outcome| outcome.winner.is_none()) {
            annotations.measured.material = Some(judged.end.material);
        }
        Ok(Record {
            variant: usual.variant,
            seed: self.seed.unwrap_or(0),
            start: conditions.start_fen,
            opening: self.moves.opening,
            attempts: judged.attempts,
            outcome: outcome.unwrap_or(Outcome::draw(Ending::Unknown)),
            tallies: judged.tallies,
            annotations,
            fault: None,
        })
    }

    /// A file does not give its draw rules. So each that the game ignores is turned off, and one by
    /// which it is said to end is set to end it there.
    fn judge(&self, conditions: &mut Conditions) -> Result<Judged, String> {
        let game_loop = conditions.variant.game_loop();
        let claimed = self.outcome.unwrap_or(Outcome::draw(Ending::Unknown));
        let ends_as_claimed = |judged: &Judged| {
            let fits = |found| claimed == found || claimed == Outcome::draw(Ending::Unknown);
            !judged.goes_on && judged.outcome.is_some_and(fits)
        };
        let mut judged = game_loop.judge(conditions, &self.moves.attempts)?;
        while let Some(outcome) = judged.outcome
            && !ends_as_claimed(&judged)
            && let Some(draws) = without(conditions.draws, outcome.ending)
        {
            conditions.draws = draws;
            judged = game_loop.judge(conditions, &self.moves.attempts)?;
        }
        if judged.outcome.is_none()
            && let Some(draws) = ending_at(conditions.draws, claimed.ending, &judged.end)
        {
            let stricter = Conditions { draws, ..conditions.clone() };
            let again = game_loop.judge(&stricter, &self.moves.attempts)?;
            if ends_as_claimed(&again) {
                *conditions = stricter;
                return Ok(again);
            }
        }
        Ok(judged)
    }

    fn outcome_after(&self, judged: &Judged) -> Result<Option<Outcome>, String> {
        let Some(found) = judged.outcome else {
            // A comment such as "White mates in three" tells of no ending.
            let by_rules =
                [Ending::Checkmate, Ending::Annihilation, Ending::Stalemate, Ending::Insufficient];
            return Ok(self.outcome.map(|claimed| match claimed.ending {
                ending if by_rules.contains(&ending) => {
                    Outcome { ending: Ending::Unknown, ..claimed }
                }
                _ => claimed,
            }));
        };
        let end = format!("{} by {} at ply {}", found.result(), found.ending, judged.end.plies);
        match self.outcome {
            // Not all programs stop where neither side can mate, and no later move can matter.
            _ if judged.goes_on && found.ending != Ending::Insufficient => {
                Err(format!("the game goes on after its end, {end}"))
            }
            Some(claimed) if claimed.winner != found.winner => {
                Err(format!("the result is {}, but the rules give {end}", claimed.result()))
            }
            _ => Ok(Some(found)),
        }
    }
}

/// `draws` without the rule that gives `ending`, if it has that.
fn without(mut draws: DrawRules, ending: Ending) -> Option<DrawRules> {
    match ending {
        Ending::Reversible => draws.reversible_plies = 0,
        Ending::Repetition => draws.repetition = false,
        Ending::MaxPlies if draws.max_plies < MAX_PLIES => draws.max_plies = MAX_PLIES,
        _ => return None,
    }
    Some(draws)
}

/// `draws` with the rule that would give `ending` at `end`, if there is one.
fn ending_at(mut draws: DrawRules, ending: Ending, end: &FinalPosition) -> Option<DrawRules> {
    match ending {
        Ending::Reversible => draws.reversible_plies = end.reversible_plies,
        Ending::Repetition => draws.repetition = true,
        Ending::MaxPlies => draws.max_plies = end.plies,
        _ => return None,
    }
    Some(draws)
}

/// The winner by a result of PGN, which is `None` for a draw. `*` is no result.
pub fn winner_of(result: &str) -> Option<Option<Color>> {
    Outcome::from_words(result, Ending::Unknown.word()).map(|outcome| outcome.winner)
}
