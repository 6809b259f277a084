//! The results of games that were played elsewhere, read from PGN.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use kriegbench_board::{Color, Outcome};
use kriegbench_game::{Error, Measured, Tally, Variant, input, winner_of};
use kriegbench_notation::{kriegspiel, pgn};
use kriegbench_referee::RuleSet;
use kriegbench_tournament::Run;
use kriegbench_tournament::analysis::tabulator::GameResult;
use kriegbench_tournament::analysis::warning::warnings_of_stored;
use kriegbench_tournament::analysis::{Fingerprint, Warning};
use kriegbench_tournament::config::Slot;

use super::aliases::Aliases;
use super::copies::{Copies, Traits};
use super::left_out::{LeftOut, Reason, Rejection, located};
use super::players::{self, Players};
use super::tags;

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
    /// A bare result has none.
    pub(super) fingerprint: Option<Fingerprint>,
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
    fn key(&self) -> u64 {
        let half_points = self.outcome.half_points(Color::White);
        let parts = [self.variant.into(), self.white, self.black, half_points.into()];
        parts.into_iter().fold(0, |key, part: u16| key << 16 | u64::from(part))
    }

    pub(super) fn result(&self) -> (GameResult, Option<Fingerprint>) {
        let result = GameResult {
            slot: self.slot(),
            outcome: self.outcome,
            tallies: [Tally::default(); 2],
            measured: Measured::default(),
        };
        (result, self.fingerprint)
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
        aliases: &mut Aliases,
    ) -> Result<Self, Rejection> {
        let because = |reason| move |error| Rejection { reason, error };
        let unclear =
            if tags::is_unplayed(game) { Reason::Unplayed } else { Reason::UnclearResult };
        let Some(winner) = winner_of(game.result().map_err(because(unclear))?) else {
            let error = game.fault("the result is missing or *");
            return Err(Rejection { reason: Reason::Unfinished, error });
        };
        let variant = Variant::of_game(game, assumed).map_err(because(Reason::UnknownVariant))?;
        let white = players::name_in(game, "White").map_err(because(Reason::UnknownPlayer))?;
        let black = players::name_in(game, "Black").map_err(because(Reason::UnknownPlayer))?;
        let [white, black] = [white, black].map(|name| aliases.resolve(name));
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
    copies: Copies,
    /// The games that were given before, and the first source that has any.
    copied: u64,
    first_with_copies: Option<PathBuf>,
    /// Those of the Kriegspiel games, with `None` for a game that names no known one.
    rule_sets: BTreeSet<Option<&'static str>>,
    file_warnings: Vec<String>,
    run_warnings: Vec<Warning>,
}

impl Archive {
    pub(super) fn new(aliases: Aliases, sources: usize) -> Self {
        Self { aliases, copies: Copies::new(sources), ..Self::default() }
    }

    /// Adds the games of a file. Those with no tag `Variant` are of the `assumed` one, if any.
    pub(super) fn read_pgn(
        &mut self,
        path: &Path,
        assumed: Option<Variant>,
        encoding: Option<&str>,
    ) -> Result<(), Error> {
        let before = self.games.len();
        let mut read = 0;
        let mut first_rejection = None;
        let mut games = input::games(path, encoding)?;
        for game in &mut games {
            let rejection = match game {
                Ok(game) => match Header::of(&game, assumed, &mut self.aliases) {
                    Ok(header) => {
                        let winner = header.outcome.winner;
                        let fingerprint = |is_swapped| tags::fingerprint(&game, winner, is_swapped);
                        let added = self.add(header, &Traits::of_pgn(&game), fingerprint);
                        added.map_err(|reason| input::blame(path)(game.fault(reason)))?;
                        read += 1;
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
        if read == 0 {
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
        self.end_source(input::name_of(path), before, read);
        Ok(())
    }

    pub(super) fn read_run(&mut self, run: &Run) -> Result<(), Error> {
        let before = self.games.len();
        let mut read = 0;
        for game in run.games() {
            let game = game?;
            let record = &game.record;
            let [white, black] =
                game.names.each_ref().map(|name| self.aliases.resolve(players::normalized(name)));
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
            let fingerprint = |is_swapped| {
                (!record.attempts.is_empty()).then(|| Fingerprint::of(record, is_swapped))
            };
            let added = self.add(header, &Traits::of_stored(&game), fingerprint);
            added.map_err(|reason| Error::refused(&run.folder, reason))?;
            read += 1;
        }
        if read == 0 {
            return Err(Error::refused(&run.folder, "the run holds no game that can be rated"));
        }
        let is_of_games = |warning: &Warning| match warning {
            // An import stores only how many games it left out.
            Warning::Other(_) => run.config().design.is_imported(),
            _ => matches!(warning, Warning::Damaged(_) | Warning::Forfeits { .. }),
        };
        self.run_warnings.extend(warnings_of_stored(run).into_iter().filter(is_of_games));
        self.end_source(&run.folder, before, read);
        Ok(())
    }

    /// Ends the source at `path`. The archive had so many games `before` it, and so many were `read`
    /// from it, copies included.
    fn end_source(&mut self, path: &Path, before: usize, read: usize) {
        if self.copies.end_source() {
            self.games.truncate(before);
        }
        if let copied @ 1.. = read - (self.games.len() - before) {
            self.copied += copied as u64;
            self.first_with_copies.get_or_insert_with(|| path.to_owned());
        }
    }

    /// Adds a game, unless it is a copy. Its `fingerprint` depends on whether Black is the first of its pairing.
    ///
    /// # Errors
    /// With the reason, if the game is past a limit.
    fn add(
        &mut self,
        header: Header,
        traits: &Traits,
        fingerprint: impl FnOnce(bool) -> Option<Fingerprint>,
    ) -> Result<(), String> {
        if self.games.len() == MAX_GAMES {
            return Err(format!("this game is past the limit of {MAX_GAMES}"));
        }
        let known = self.variants.iter().position(|&known| known == header.variant);
        let index = known.unwrap_or_else(|| {
            self.variants.push(header.variant);
            self.variants.len() - 1
        });
        if header.variant == Variant::Kriegspiel {
            self.rule_sets.insert(header.rules);
        }
        let mut archived = ArchivedGame {
            pair_key: header.pair_key,
            outcome: header.outcome,
            fingerprint: None,
            variant: index as u8,
            white: self.players.add(header.white)?,
            black: self.players.add(header.black)?,
        };
        if !self.copies.is_copy(archived.key(), traits) {
            archived.fingerprint = fingerprint(archived.slot().is_swapped);
            self.games.push(archived);
        }
        Ok(())
    }

    /// The rule set that all games of `variant` name.
    pub(super) fn rule_set(&self, variant: Variant) -> Option<&'static str> {
        if variant != Variant::Kriegspiel || self.rule_sets.len() != 1 {
            return None;
        }
        *self.rule_sets.first()?
    }

    pub(super) fn warnings(&mut self) -> Result<Vec<Warning>, Error> {
        let mut warnings: Vec<Warning> = self.left_out.warnings().collect();
        let listed = self.file_warnings.iter().take(MAX_FILE_WARNINGS);
        warnings.extend(listed.cloned().map(Warning::Other));
        let unlisted = self.file_warnings.len().saturating_sub(MAX_FILE_WARNINGS);
        if unlisted > 0 {
            warnings.push(Warning::Other(format!("further warnings about files: {unlisted}")));
        }
        let rule_sets: Vec<&str> = self.rule_sets.iter().flatten().copied().collect();
        if rule_sets.len() > 1 {
            let names = rule_sets.join(", ");
            warnings
                .push(Warning::Other(format!("games of several rule sets are pooled: {names}")));
        }
        warnings.extend(self.players.warning());
        warnings.extend(self.aliases.check()?);
        warnings.append(&mut self.run_warnings);
        if let Some(path) = &self.first_with_copies {
            let (copied, path) = (self.copied, path.display());
            let text =
                format!("games that are given twice count once: {copied}. The first is in {path}");
            warnings.push(Warning::Other(text.replace(char::is_control, " ")));
        }
        Ok(warnings)
    }
}
