//! Going through two games with one seed, side by side.

use kriegbench_board::{Color, Ending};
use kriegbench_game::{Conditions, Event, Events, Game, Moment, Record};
use kriegbench_stats::causes::{Observation, Study};

use super::coverage::{Coverage, Maker, first_heard};
use super::recent::Recent;

/// So many are kept, and are enough to name a cause.
pub const MAX_DEPARTURES: usize = 30;
/// The engines depart at once if they do so this early in nine of ten games, of at least so many.
const EARLY_PLIES: u64 = 16;
const LEAST_GAMES: u64 = 10;

#[derive(Clone, Debug)]
pub struct Departure {
    /// The game in which the first engine made this attempt, and the one in which the second did.
    pub games: [Game; 2],
    /// The index of the attempt among the steps of either.
    pub step: usize,
    pub ply: u64,
}

#[derive(Clone, Copy, Debug)]
pub struct Cause {
    pub event: Event,
    pub maker: Maker,
    pub departures: u64,
    pub occurrences: u64,
    /// Whether it acts only together with the cause before it.
    pub is_joint: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Departures {
    /// The candidate's name, and the baseline's.
    pub engines: [String; 2],
    /// How often the two had the same start.
    pub games: u64,
    /// The turns on which both were asked.
    pub turns: u64,
    /// The ply of each departure.
    pub plies: Vec<u64>,
    /// The earliest, and of those the ones with the shortest history.
    pub earliest: Vec<Departure>,
    pub causes: Vec<Cause>,
    pub coverage: Coverage,
    /// Whether nearly every game departs in its first moves, and no event explains that.
    pub are_at_once: bool,
}

impl Departures {
    /// Drops the departures and their causes, and keeps the counts of what was played.
    pub fn forget(&mut self) {
        (self.plies, self.earliest, self.causes) = Default::default();
        self.are_at_once = false;
    }
}

pub struct Comparer {
    conditions: Conditions,
    found: Departures,
    early: u64,
    study: Study,
}

impl Comparer {
    pub fn new(engines: [String; 2], conditions: &Conditions) -> Self {
        let found = Departures { engines, ..Departures::default() };
        Self { conditions: conditions.clone(), found, early: 0, study: Study::default() }
    }

    pub fn departures(&self) -> usize {
        self.found.plies.len()
    }

    /// Takes in a game of each engine, which has `side` against the same opponent. With `None`, they
    /// play each other, and the first has White in the first game.
    pub fn add(&mut self, games: [&Game; 2], side: Option<Color>) {
        let [own, other] = games.map(|game| &game.record);
        // Of two engines, only one may be able to take over from the test driver.
        let has_same_start = (&own.start, &own.opening, own.given_plies())
            == (&other.start, &other.opening, other.given_plies());
        if own.known_seed().is_none() || !has_same_start {
            return;
        }
        let step = own.first_different_step(other);
        let [Some(own_moments), Some(other_moments)] =
            [own, other].map(|record| self.moments(record))
        else {
            return;
        };
        // A game that is adjudicated may end sooner than its twin, and neither engine has departed.
        let different = step.and_then(|step| own_moments.get(step).zip(other_moments.get(step)));
        let mut moments = own_moments[..step.unwrap_or(own_moments.len())].to_vec();
        let departing = different.filter(|(own, _)| side.is_none_or(|side| side == own.side));
        let departing = departing
            .map(|(own, other)| Moment { attempted: own.attempted | other.attempted, ..*own });
        moments.extend(departing);

        self.found.games += 1;
        for each in Color::ALL.into_iter().filter(|&each| side.is_none_or(|side| side == each)) {
            self.observe(own, &moments, each, departing.is_some());
        }
        if let Some(Moment { ply, side: mover, .. }) = departing {
            let mut games = games;
            if side.is_none() && mover == Color::Black {
                games.reverse();
            }
            self.keep(games, moments.len() - 1, ply);
        }
    }

    /// The moments of a game, with one for a turn that an engine gave up or forfeited.
    fn moments(&self, record: &Record) -> Option<Vec<Moment>> {
        let mut moments = record.variant.game_loop().timeline(record, self.conditions.draws)?;
        let ending = record.outcome.ending;
        if ending.is_forfeit() || ending == Ending::Resignation {
            let ply = record.plies() + 1;
            let side = record.side_of_ply(ply);
            moments.push(Moment { ply, side, attempted: Events::NONE, events: Events::NONE });
        }
        Some(moments)
    }

    /// Adds each attempt of `side` among `moments` to the study. The last moment may be a departure.
    fn observe(&mut self, record: &Record, moments: &[Moment], side: Color, departs: bool) {
        let (first, given) = (first_heard(record), record.given_plies());
        let is_choice = |moment: &Moment| moment.side == side && moment.ply > given;
        let Some(last) = moments.iter().rposition(is_choice) else { return };
        self.found.coverage.add(&moments[first..last], side, &self.conditions);

        let mut recent = Recent::new();
        let mut last_turn = 0;
        for (index, moment) in moments.iter().enumerate().take(last + 1).skip(first) {
            if is_choice(moment) {
                // A change may act from some move on, by the game's count or by the engine's own.
                let plies = [moment.ply, moment.ply - given];
                let strata = plies.map(|ply| ply.div_ceil(2) as u32);
                let recency = recent.attempt(moment.ply, moment.attempted);
                self.study
                    .add(Observation { strata, recency }, departs && index + 1 == moments.len());
                self.found.turns += u64::from(moment.ply != last_turn);
                last_turn = moment.ply;
            }
            recent.hear(moment.ply, Maker::split(moment, side, &self.conditions));
        }
    }

    fn keep(&mut self, games: [&Game; 2], step: usize, ply: u64) {
        self.found.plies.push(ply);
        self.early += u64::from(ply <= games[0].record.given_plies() + EARLY_PLIES);
        let earliest = &mut self.found.earliest;
        let place = earliest.partition_point(|kept| (kept.ply, kept.step) <= (ply, step));
        if place < MAX_DEPARTURES {
            earliest.insert(place, Departure { games: games.map(Game::clone), step, ply });
            earliest.truncate(MAX_DEPARTURES);
        }
    }

    pub fn are_at_once(&self) -> bool {
        self.are_mostly_early() && self.study.causes().is_empty()
    }

    fn are_mostly_early(&self) -> bool {
        let games = self.found.games;
        games >= LEAST_GAMES && 10 * self.early >= 9 * games
    }

    pub fn finish(mut self) -> Departures {
        let causes = self.study.causes();
        self.found.are_at_once = self.are_mostly_early() && causes.is_empty();
        self.found.plies.sort_unstable();
        for cause in causes {
            let Some((maker, event)) = Recent::factor(cause.factor) else { continue };
            // An event that is the departing attempt itself has not been counted.
            let occurrences =
                self.found.coverage.count(maker, event).unwrap_or(0) + cause.coincident;
            let (departures, is_joint) = (cause.cases, cause.is_joint);
            self.found.causes.push(Cause { event, maker, departures, occurrences, is_joint });
        }
        self.found
    }
}
