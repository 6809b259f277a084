//! The limit on forfeits, past which a verdict would measure the faults and not the play.

use kriegbench_game::Error;
use kriegbench_tournament::Run;

/// Why a test has no verdict, if so many `forfeits` in so many `games` are too many. It quotes the last
/// forfeit before the game with the index `end`.
pub(crate) fn excess(
    run: &Run,
    forfeits: u64,
    games: u64,
    end: u64,
) -> Result<Option<String>, Error> {
    if forfeits as f64 <= run.config().max_fault_share() * games as f64 {
        return Ok(None);
    }
    let mut indices = run.journal.forfeits.iter().map(|&index| u64::from(index));
    let mut latest = None;
    if let Some(index) = indices.rfind(|&index| index < end)
        && let Some(entry) = run.journal.entries_from(index).next().transpose()?
    {
        let game = entry.game;
        let ending = format!("game {} ended by {}", game.id(), game.record.outcome.ending.phrase());
        latest = Some(run.fault(&game).map_or(ending, |fault| fault.trim_end().to_owned()));
    }
    let error =
        Error::TooManyFaults { faults: forfeits, games, folder: run.faults_folder(), latest };
    Ok(Some(error.to_string()))
}
