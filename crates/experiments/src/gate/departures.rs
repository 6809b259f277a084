//! Where the two games of each of a gate's pairs part.

use kriegbench_game::Error;
use kriegbench_tournament::Run;
use kriegbench_tournament::analysis::departures::{Comparer, Departures};
use kriegbench_tournament::analysis::{Pair, PairStream, StopRule};

use super::rule::Gate;

/// Later pairs are not read. So many are enough to name the cause of one departure in a thousand.
const MAX_PAIRS: u64 = 5000;

/// There are none to find if a clock makes each game its own.
pub(super) fn of(run: &Run, gate: &Gate) -> Result<Departures, Error> {
    let config = run.config();
    let engines = gate.engines();
    if engines.iter().any(|&engine| config.engines[engine].limits.is_timed()) {
        return Ok(Departures::default());
    }
    let comparer =
        Comparer::new([gate.candidate.clone(), gate.baseline.clone()], &config.conditions[0]);
    let rule =
        Twins { comparer, engines, end: gate.explained().min(MAX_PAIRS), is_past_end: false };
    Ok(PairStream::of_stored(run, rule)?.rule.comparer.finish())
}

struct Twins {
    comparer: Comparer,
    /// The candidate and the baseline.
    engines: [usize; 2],
    end: u64,
    is_past_end: bool,
}

impl StopRule for Twins {
    fn add(&mut self, pair: &Pair<'_>) -> bool {
        self.is_past_end = pair.number >= self.end;
        let is_own = self.engines.iter().all(|engine| pair.engines.contains(engine));
        if is_own && !self.is_past_end && !pair.is_repeat {
            let mut games = pair.games;
            if pair.engines != self.engines {
                games.reverse();
            }
            self.comparer.add(games, None);
        }
        false
    }

    fn has_seen_enough(&self) -> bool {
        self.is_past_end
    }
}
