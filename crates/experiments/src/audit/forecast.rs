//! What an audit will cost.

use kriegbench_game::Error;
use kriegbench_tournament::runner::{Pace, Pairing, Pilot};
use kriegbench_tournament::{Config, Run};

use super::findings::Findings;
use super::lines::{self, MEASURED_LINES};
use super::spec::AuditSpec;
use super::{endgames, play};

/// One colour's search asks the target for attempts in the opening. By measurement it costs as much as
/// so many openings of so many plies, and so many more for each unit of `effort`.
const SEARCH_OPENINGS: f64 = 4000.0;
const OPENING_PLIES: u32 = 32;
const OPENINGS_PER_EFFORT: f64 = 6500.0;
/// What an ending costs, as a share of a whole game.
const ENDING_SHARE: f64 = 0.4;

/// The games that it will still play, with each ending counted as its share of one.
pub(super) fn games(config: &Config, stored: Option<&Run>) -> Result<u64, Error> {
    let (spec, findings) = (AuditSpec::of(config)?, findings_of(stored)?);
    let racing = sides_to_search(&findings) * lines::race_games(spec.effort);
    let measuring = 2 * spec.games * (1 + MEASURED_LINES as u64);
    let measured = stored.map_or(0, |run| run.journal.results.games());
    let endings = if play::has_endgames(&findings, &spec) { 0 } else { endgames::kinds() as u64 };
    let endings = (ENDING_SHARE * (endings * spec.endgame_games) as f64) as u64;
    Ok(racing + measuring.saturating_sub(measured) + endings)
}

/// That of the target against its finisher, or else against itself. The search is its fixed cost.
pub(super) fn pace(
    config: &Config,
    stored: Option<&Run>,
    pilot: &mut Pilot<'_>,
) -> Result<Pace, Error> {
    let spec = AuditSpec::of(config)?;
    let [target, finisher] =
        [spec.target, spec.finisher.unwrap_or(spec.target)].map(|at| &config.engines[at]);
    let whole = &config.conditions[0];
    let mut short = whole.clone();
    short.draws.max_plies = short.draws.max_plies.min(OPENING_PLIES);
    let mut time =
        |conditions, engines| pilot.play(&[Pairing { conditions, engines, weight: 1.0 }], 0.5);
    let (pace, opening) =
        (time(whole, [target, finisher])?.pace, time(&short, [target; 2])?.pace.game);
    let openings = SEARCH_OPENINGS + OPENINGS_PER_EFFORT * f64::from(spec.effort);
    let sides = sides_to_search(&findings_of(stored)?) as f64;
    Ok(Pace { fixed: pace.fixed + opening * (sides * openings), ..pace })
}

fn findings_of(stored: Option<&Run>) -> Result<Findings, Error> {
    Ok(stored.map(|run| Findings::read(&run.folder)).transpose()?.flatten().unwrap_or_default())
}

fn sides_to_search(findings: &Findings) -> u64 {
    findings.lines.iter().filter(|lines| lines.is_none()).count() as u64
}
