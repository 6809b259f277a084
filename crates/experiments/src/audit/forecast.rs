//! What an audit will cost.

use kriegbench_game::Error;
use kriegbench_tournament::runner::{Pace, Pairing, Pilot};
use kriegbench_tournament::{Config, Run};

use super::findings::Findings;
use super::lines::{self, MEASURED_LINES};
use super::spec::AuditSpec;
use super::{endgames, play};

/// What the search for both colours costs for each unit of `effort`, in whole games, by measurement.
const SEARCH_GAMES: f64 = 300.0;
/// What an ending costs, as a share of a whole game.
const ENDING_SHARE: f64 = 0.3;

/// The whole games that it will still play, with its search and its endings counted as so many more.
pub(super) fn games(config: &Config, stored: Option<&Run>) -> Result<u64, Error> {
    let spec = AuditSpec::of(config)?;
    let findings =
        stored.map(|run| Findings::read(&run.folder)).transpose()?.flatten().unwrap_or_default();
    let sides = findings.lines.iter().filter(|lines| lines.is_none()).count() as f64;
    let searching =
        SEARCH_GAMES * f64::from(spec.effort) / 2.0 + lines::race_games(spec.effort) as f64;
    let measuring = 2 * spec.games * (1 + MEASURED_LINES as u64);
    let measuring = measuring.saturating_sub(stored.map_or(0, |run| run.journal.results.games()));
    let endings = if play::has_endgames(&findings, &spec) {
        0
    } else {
        endgames::KINDS as u64 * spec.endgame_games
    };
    Ok((sides * searching + ENDING_SHARE * endings as f64) as u64 + measuring)
}

/// That of the target against its finisher, or else against itself.
pub(super) fn pace(config: &Config, pilot: &mut Pilot<'_>) -> Result<Pace, Error> {
    let spec = AuditSpec::of(config)?;
    let engines =
        [spec.target, spec.finisher.unwrap_or(spec.target)].map(|index| &config.engines[index]);
    Ok(pilot.play(&[Pairing { variant: 0, engines, weight: 1.0 }], 1.0)?.pace)
}
