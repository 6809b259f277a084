//! The results of games that were played elsewhere, read from PGN.

use std::collections::BTreeSet;
use std::path::Path;

use kriegbench_board::{Color, Outcome};
use kriegbench_notation::kriegspiel;
use kriegbench_notation::pgn;
use kriegbench_referee::RuleSet;
use kriegbench_stats::Meeting;

use super::aliases::Aliases;
use super::left_out::{LeftOut, Reason, Rejection, located};
use super::players::{self, Players};
use super::repeats::Repeats;
use super::tags;
use crate::analysis::Caveat;
use crate::config::Slot;
use crate::error::Error;
use crate::game::{Variant, input};
use crate::store::Run;

/// The warnings about whole files that are listed. The rest are counted.
const MAX_FILE_WARNINGS: usize = 10;
/// All games are held at once.
const MAX_GAMES: usize = 50_000_000;

/// A game in few bytes.
#[derive(Clone, Copy)]
pub(super) struct ArchivedGame {
    /// Games with one seed or opening have the same key.
    pub(super) pair_key: Option<u64>,
    pub(super) outcome: Outcome,
    /// An index into the variants.
    variant: u8,
    /// Indices into the names.
    white: u16,
    black: u16,
}

impl ArchivedGame {
    pub(super) fn slot(&self) -> Slot {
        Slot::new(self.variant.into(), self.white.into(), self.black.into())
    }

    /// A number that only games of the same variant, players and result have.
    pub(super) fn key(&self) -> u64 {
        let half_points = self.outcome.half_points(Color::White);
        let parts = [self.variant.into(), self.white, self.black, half_points.into()];
        parts.into_iter().fold(0, |key, part: u16| key << 16 | u64::from(part))
    }

    pub(super) fn meeting(&self) -> Meeting {
        let half_points = self.outcome.half_points(Color::White);
        Meeting { white: self.white.into(), black: self.black.into(), half_points }
    }
}

/// What a game that counts is rated by.
struct Header {
    variant: Variant,
    white: String,
    black: String,
    outcome: Outcome,
    /// The name of the rule set, in Kriegspiel, if it is known.
    rules: Option<&'static str>,
    pair_key: Option<u64>,
}

impl Header {
    fn of(
        game: &pgn::Game,
        assumed: Option<Variant>,
        aliases: &Aliases,
    ) -> Result<Self, Rejection> {
        let because = |reason| move |error| Rejection { reason, error };
        let winner = match game.result() {
            Ok("1-0") => Some(Color::White),
            Ok("0-1") => Some(Color::Black),
            Ok("1/2-1/2") => None,
            Ok(_) => {
                let error = game.fault("the result is missing or *");
                return Err(Rejection { reason: Reason::Unfinished, error });
            }
            Err(error) if tags::is_unplayed(game) => {
                return Err(Rejection { reason: Reason::Unplayed, error });
            }
            Err(error) => return Err(Rejection { reason: Reason::UnclearResult, error }),
        };
        let variant = Variant::of_game(game, assumed).map_err(because(Reason::UnknownVariant))?;
        let white = players::name_in(game, "White").map_err(because(Reason::UnknownPlayer))?;
        let black = players::name_in(game, "Black").map_err(because(Reason::UnknownPlayer))?;
        let [white, black] = [white, black].map(|name| aliases.main_name(name));
        if white == black {
            let error = game.fault(format!("{white:?} has both colours, so the game rates nobody"));
            return Err(Rejection { reason: Reason::SamePlayer, error });
        }
        Ok(Self {
            variant,
            white,
            black,
            outcome: Outcome { winner, ending: tags::ending(game) },
            rules: kriegspiel::rule_set_name(game).and_then(RuleSet::named).map(|rules| rules.name),
            pair_key: tags::pair_key(game),
        })
    }
}

#[derive(Default)]
pub(super) struct Archive {
    pub(super) variants: Vec<Variant>,
    pub(super) players: Players,
    pub(super) aliases: Aliases,
    pub(super) games: Vec<ArchivedGame>,
    pub(super) left_out: LeftOut,
    repeats: Repeats,
    /// Those of the Kriegspiel games, with `None` for a game that names no known one.
    rule_sets: BTreeSet<Option<&'static str>>,
    file_warnings: Vec<String>,
}

impl Archive {
    /// Adds the games of a file. Those with no tag `Variant` are of the `assumed` one, if any.
    pub(super) fn read(
        &mut self,
        path: &Path,
        assumed: Option<Variant>,
        encoding: Option<&str>,
    ) -> Result<(), Error> {
        let before = self.games.len();
        let mut first_rejection = None;
        let mut games = input::games(path, encoding)?;
        for game in &mut games {
            let rejection = match game {
                Ok(game) => match Header::of(&game, assumed, &self.aliases) {
                    Ok(header) => {
                        let added = self.add(header).map_err(|reason| game.fault(reason));
                        self.repeats.add(path, &game, &added.map_err(input::blame(path))?);
                        continue;
                    }
                    Err(rejection) => rejection,
                },
                Err(error) if error.game.is_none() => return Err(input::blame(path)(error)),
                Err(error) => Rejection { reason: Reason::Malformed, error },
            };
            self.left_out.add(path, &rejection);
            first_rejection.get_or_insert(rejection.error);
        }
        if self.games.len() == before {
            let reason = "the file holds no finished game";
            return Err(match first_rejection {
                Some(error) => {
                    let reason = format!("{reason} that can be rated: {error}");
                    input::refuse_line(path, error.line, reason)
                }
                None => Error::refused(input::name_of(path), reason),
            });
        }
        self.file_warnings.extend(games.warnings().iter().map(|warning| located(path, warning)));
        Ok(())
    }

    /// Adds the games of a run that have a result.
    pub(super) fn read_run(&mut self, run: &Run) -> Result<(), Error> {
        let before = self.games.len();
        for game in run.games() {
            let game = game?;
            let record = &game.record;
            let [white, black] =
                game.names.each_ref().map(|name| self.aliases.main_name(players::normalized(name)));
            if white == black || !record.has_result() {
                continue;
            }
            let header = Header {
                variant: record.variant,
                white,
                black,
                outcome: record.outcome,
                rules: Some(run.config().conditions_of(record.variant).referee.name),
                pair_key: record.known_seed().map(|seed| tags::key_of_seed(&seed.to_string())),
            };
            self.add(header).map_err(|reason| Error::refused(&run.folder, reason))?;
        }
        if self.games.len() == before {
            return Err(Error::refused(&run.folder, "the run holds no game that can be rated"));
        }
        Ok(())
    }

    /// # Errors
    /// With the reason, if the game is past a limit.
    fn add(&mut self, header: Header) -> Result<ArchivedGame, String> {
        if self.games.len() == MAX_GAMES {
            return Err(format!("this game is past the limit of {MAX_GAMES}"));
        }
        let known = self.variants.iter().position(|&known| known == header.variant);
        let index = known.unwrap_or(self.variants.len());
        if known.is_none() {
            self.variants.push(header.variant);
        }
        if header.variant == Variant::Kriegspiel {
            self.rule_sets.insert(header.rules);
        }
        let archived = ArchivedGame {
            pair_key: header.pair_key,
            outcome: header.outcome,
            variant: index as u8,
            white: self.players.add(header.white)?,
            black: self.players.add(header.black)?,
        };
        self.games.push(archived);
        Ok(archived)
    }

    /// The rule set that all games of `variant` name.
    pub(super) fn rule_set(&self, variant: Variant) -> Option<&'static str> {
        if variant != Variant::Kriegspiel || self.rule_sets.len() != 1 {
            return None;
        }
        *self.rule_sets.first()?
    }

    pub(super) fn caveats(&self) -> Vec<Caveat> {
        let mut caveats: Vec<Caveat> = self.left_out.caveats().collect();
        let listed = self.file_warnings.iter().take(MAX_FILE_WARNINGS);
        caveats.extend(listed.cloned().map(Caveat::Other));
        let unlisted = self.file_warnings.len().saturating_sub(MAX_FILE_WARNINGS);
        if unlisted > 0 {
            caveats.push(Caveat::Other(format!("further warnings about files: {unlisted}")));
        }
        let rule_sets: Vec<&str> = self.rule_sets.iter().flatten().copied().collect();
        if rule_sets.len() > 1 {
            let names = rule_sets.join(", ");
            caveats.push(Caveat::Other(format!("games of several rule sets are pooled: {names}")));
        }
        caveats.extend(self.players.caveat());
        caveats.extend(self.repeats.caveat());
        caveats
    }
}
