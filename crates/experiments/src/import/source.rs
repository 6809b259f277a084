//! One file of games, in PGN, as plain lists of attempts, or in the JSON of kriegspiel.org.

use std::fmt::Display;
use std::path::Path;

use kriegbench_board::{Ending, Outcome};
use kriegbench_game::input::{self, Doubt, Doubts};
use kriegbench_game::{Error, ForeignGame, Record, Variant, winner_of};
use kriegbench_notation::{kriegspiel, pgn};
use kriegbench_referee::{Answer, RuleSet};

use super::attempts::{self, AttemptLists};
use super::found::{Found, UNNAMED, distinct_names};
use super::numbering::Round;
use super::site;
use crate::rate::{players, tags};

enum Reader {
    Pgn(Box<pgn::Reader<'static>>),
    Lists(Box<AttemptLists>),
    Site(std::vec::IntoIter<Result<Found, String>>),
}

pub(super) struct Source<'a> {
    path: &'a Path,
    assumed: Option<Variant>,
    reader: Reader,
    games: u64,
    /// The last game, if the file is PGN.
    last: Option<pgn::Game>,
    doubts: Doubts,
}

impl<'a> Source<'a> {
    pub(super) fn open(
        path: &'a Path,
        assumed: Option<Variant>,
        encoding: Option<&str>,
    ) -> Result<Self, Error> {
        let (head, decoder) = input::open_head(path, encoding)?;
        let reader = if input::is_json(&head) {
            Reader::Site(site::read(path, head, decoder)?.into_iter())
        } else if !assumed.is_some_and(Variant::has_perfect_info) && attempts::is_list(&head) {
            Reader::Lists(Box::new(AttemptLists::after(head, decoder)))
        } else {
            Reader::Pgn(Box::new(pgn::Reader::after(head, decoder)))
        };
        Ok(Self { path, assumed, reader, games: 0, last: None, doubts: Doubts::default() })
    }

    /// The next game, or why that one is left out. `rules` are assumed where a game names none.
    ///
    /// # Errors
    /// If the file cannot be read any further, or holds no game.
    pub(super) fn next(
        &mut self,
        rules: Option<RuleSet>,
    ) -> Result<Option<Result<Found, Error>>, Error> {
        let blame = input::blame(self.path);
        self.games += 1;
        let found = match &mut self.reader {
            Reader::Pgn(games) => match games.next() {
                Some(Ok(game)) => Some(self.read_pgn(game, rules).map_err(blame)),
                Some(Err(error)) if error.game.is_none() => return Err(blame(error)),
                Some(Err(error)) => Some(Err(blame(error))),
                None => None,
            },
            Reader::Lists(lists) => {
                let read = lists.next_game();
                let game =
                    read.map_err(|reason| input::refuse_line(self.path, lists.line(), reason))?;
                let found = |game| {
                    Found::of_kriegspiel(rules.unwrap_or(RuleSet::STANDARD), [None, None], game)
                };
                game.map(|game| game.and_then(found).map_err(|reason| self.reject(reason)))
            }
            Reader::Site(games) => {
                games.next().map(|game| game.map_err(|reason| self.reject(reason)))
            }
        };
        if found.is_none() && self.games == 1 {
            return Err(Error::refused(input::name_of(self.path), "the file holds no game"));
        }
        Ok(found)
    }

    fn read_pgn(
        &mut self,
        game: pgn::Game,
        rules: Option<RuleSet>,
    ) -> Result<Found, pgn::PgnError> {
        let variant = Variant::of_game(&game, self.assumed)?;
        let rules = match variant {
            Variant::Kriegspiel => kriegspiel::likely_rules(&game, rules)?,
            _ => RuleSet::STANDARD,
        };
        let moves = variant.game_loop().read_moves(&game, rules)?;
        let ending = tags::ending(&game);
        let outcome = winner_of(game.result()?).map(|winner| Outcome { winner, ending });
        let read_seed = |text: &str| {
            text.parse().map_err(|_| game.fault("the tag Seed is not a whole number below 2^64"))
        };
        let seed = tags::known(&game, "Seed").map(read_seed).transpose()?;
        let pair = game
            .tag("GameId")
            .and_then(|id| id.strip_prefix(variant.name())?.split('-').nth(1)?.parse::<u32>().ok());
        let round = match pair {
            Some(pair) => Round::Number(pair.into()),
            None => tags::pair_key(&game).map_or(Round::Unknown, Round::Key),
        };
        let names = UNNAMED.map(|tag| players::name_in(&game, tag).ok());
        let names = distinct_names(names).map_err(|reason| game.fault(reason))?;
        self.doubts.note_moves(self.path, &game);
        self.doubts.note_attempts(self.path, &game, variant);
        self.last = Some(game);
        Ok(Found { variant, rules, names, game: ForeignGame { moves, outcome, seed }, round })
    }

    /// Holds what the rules made of the last game against the file.
    pub(super) fn check(&mut self, record: &Record) -> Result<(), Error> {
        match &self.last {
            Some(game) => match game.tag("Ending").and_then(Ending::from_word) {
                Some(stated) if record.has_result() && stated != record.outcome.ending => {
                    let reason = format!("the tag Ending is {stated}, but the moves do not end so");
                    Err(self.reject(reason))
                }
                _ => Ok(()),
            },
            None if matches!(self.reader, Reader::Site(_)) => Ok(()),
            None => {
                // Any list is a game, so this is the one sign of a wrong start or of wrong rules.
                let mut numbered = (1..).zip(record.exchanges());
                let nonsense = numbered.find(|(_, (_, answer))| *answer == Answer::Nonsense);
                let case = nonsense.map(|(number, (attempt, _))| {
                    self.reject(format!("attempt {number}, {attempt}, is `nonsense`"))
                });
                self.doubts.note(Doubt::Nonsense, case);
                Ok(())
            }
        }
    }

    /// An error that names the place of the last game.
    pub(super) fn reject(&self, reason: impl Display) -> Error {
        let in_game = format!("in game {}, {reason}", self.games);
        match (&self.reader, &self.last) {
            (Reader::Lists(lists), _) => input::refuse_line(self.path, lists.line(), in_game),
            (_, Some(game)) => input::blame(self.path)(game.fault(reason.to_string())),
            (_, None) => Error::refused(input::name_of(self.path), in_game),
        }
    }

    pub(super) fn warnings(&self) -> Vec<String> {
        let mut warnings = Vec::new();
        if let Reader::Pgn(games) = &self.reader {
            let located = |warning| input::blame(self.path)(warning).to_string();
            warnings.extend(games.warnings().into_iter().map(located));
        }
        warnings.extend(self.doubts.warnings());
        warnings
    }
}
