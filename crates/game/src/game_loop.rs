//! What the harness asks of a variant's games, whichever of the two loops plays them.

use kriegbench_board::Limits;
use kriegbench_engine::Settings;
use kriegbench_external::{Dialect, ServedGame};
use kriegbench_notation::Notation;
use kriegbench_notation::pgn::{self, PgnError, Target};
use kriegbench_referee::RuleSet;

use crate::foreign::{Judged, Moves};
use crate::positions::Positions;
use crate::{Conditions, Error, PlayerFactory, Record, ScheduledGame, Step};

/// Gives a served player its settings, from the limits of its game's first `go`.
pub(crate) type SettingsForLimits = Box<dyn Fn(&Limits<'_>) -> Settings>;

/// Plays, replays and converts the games of one variant. It hides the type of the variant's
/// positions, so that the rest of the crate need not be generic.
pub trait GameLoop: Positions + Sync {
    /// What an external engine is told that it plays.
    fn dialect(&self) -> Dialect;

    fn play(
        &self,
        scheduled: &ScheduledGame<'_>,
        factory: &PlayerFactory<'_>,
    ) -> Result<Record, Error>;

    /// Replays a stored game, checking each answer and the outcome against the rules. The error is
    /// a reason, to which the caller adds the place.
    fn steps(
        &self,
        conditions: &Conditions,
        record: &Record,
        notation: Notation,
    ) -> Result<Vec<Step>, String>;

    /// The moves of a game of PGN, with its announcements checked under `rules`.
    fn read_moves(&self, game: &pgn::Game, rules: RuleSet) -> Result<Moves, PgnError>;

    /// Makes `attempts` after the opening, until they or the game end.
    fn judge(&self, conditions: &Conditions, attempts: &str) -> Result<Judged, String>;

    /// The move that one stored attempt made, if it made one.
    fn legal_move<'a>(&self, attempt: &'a str) -> Option<&'a str>;

    /// Appends a PGN game to `text` in another notation, as [`pgn::Game::rewrite`] does.
    fn rewrite(
        &self,
        game: &pgn::Game,
        from: Option<Notation>,
        to: Target,
        variant_tag: Option<&str>,
        text: &mut String,
    ) -> Result<(), PgnError>;

    /// The built-in player's side of UCI. `None` for Kriegspiel, which has a protocol of its own.
    fn served_game(&self, settings: SettingsForLimits) -> Option<ServedGame>;
}
