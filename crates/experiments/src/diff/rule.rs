//! Holding each of the candidate's games against the baseline's, until enough has shown.

use std::collections::BTreeMap;
use std::time::Instant;

use kriegbench_board::Ending;
use kriegbench_game::Game;
use kriegbench_tournament::Config;
use kriegbench_tournament::analysis::departures::{Comparer, Flaw, FlawKind, MAX_DEPARTURES};
use kriegbench_tournament::analysis::{Pair, StopRule};

use super::spec::ENGINES;

/// The share of its time for which a diff that has a finding looks for more.
const SEARCH_SHARE: f64 = 0.6;

/// The games in which one engine had one kind of flaw.
#[derive(Clone, Debug)]
pub(super) struct FlawedGames {
    pub(super) games: u64,
    /// The earliest flaw, and its game.
    pub(super) flaw: Flaw,
    pub(super) game: Game,
}

pub(super) struct DiffRule {
    pub(super) comparer: Comparer,
    /// By kind, and then the candidate's before the baseline's.
    pub(super) flaws: BTreeMap<(FlawKind, usize), FlawedGames>,
    /// The pair numbers that both engines have played, with no gap before them.
    pub(super) rounds: u64,
    /// The candidate's games of the next round, and whether they are a repeat.
    held: Option<([Game; 2], bool)>,
    forfeits: usize,
    /// From then on, any finding is enough.
    hurry_from: Option<Instant>,
    is_done: bool,
}

impl DiffRule {
    pub(super) fn new(config: &Config) -> Self {
        let names = ENGINES.map(|engine| config.engines[engine].name.clone());
        let comparer = Comparer::new(names, &config.conditions[0]);
        Self {
            comparer,
            flaws: BTreeMap::new(),
            rounds: 0,
            held: None,
            forfeits: 0,
            hurry_from: None,
            is_done: false,
        }
    }

    /// With a finding, it stops soon enough before the `deadline` for that to be checked.
    pub(super) fn ending_in_time(self, deadline: Option<Instant>) -> Self {
        let now = Instant::now();
        let hurry_from =
            deadline.map(|end| now + end.saturating_duration_since(now).mul_f64(SEARCH_SHARE));
        Self { hurry_from, ..self }
    }

    fn note_flaws(&mut self, who: usize, game: &Game) {
        for flaw in Flaw::of(&game.record) {
            let first = || FlawedGames { games: 0, flaw, game: game.clone() };
            let known = self.flaws.entry((flaw.kind, who)).or_insert_with(first);
            if flaw.step < known.flaw.step {
                *known = FlawedGames { games: known.games, ..first() };
            }
            known.games += 1;
        }
        let ending = game.record.outcome.ending;
        self.forfeits += usize::from(ending.is_forfeit());
        // Each further one would cost another wait.
        self.is_done |= matches!(ending, Ending::Stall | Ending::Time);
    }
}

impl StopRule for DiffRule {
    /// No pair counts in the tables, since the driver is never rated.
    fn add(&mut self, pair: &Pair<'_>) -> bool {
        if pair.number != self.rounds || self.is_done {
            return false;
        }
        if pair.engines[1] == ENGINES[0] {
            self.held = Some((pair.games.map(Game::clone), pair.is_repeat));
            return false;
        }
        let Some((candidates, is_repeat)) = self.held.take() else { return false };
        self.rounds += 1;
        if is_repeat && pair.is_repeat {
            return false;
        }
        let twins = candidates.iter().zip(pair.games).zip(pair.sides_of(ENGINES[1]));
        for ((candidate, baseline), side) in twins {
            if self.comparer.departures() < MAX_DEPARTURES {
                self.comparer.add([candidate, baseline], Some(side));
                self.note_flaws(0, candidate);
                self.note_flaws(1, baseline);
            }
        }
        let is_late = self.hurry_from.is_some_and(|from| from <= Instant::now());
        let enough = if is_late { 1 } else { MAX_DEPARTURES };
        self.is_done |=
            self.comparer.departures().max(self.forfeits) >= enough || self.comparer.are_at_once();
        false
    }

    fn has_seen_enough(&self) -> bool {
        self.is_done
    }
}
