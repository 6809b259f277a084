//! Whom the learner plays, and from where. The raids are found afresh against its present openings.
//!
//! Each side has 1 to 64 particles, and plays by its policy alone. A quarter of the games have a
//! random rule set. `evader` is never an opponent, so figures against it are against a stranger.

use std::collections::VecDeque;
use std::fmt::Write;

use kriegbench_board::{Color, Position, Rules};
use kriegbench_referee::RuleSet;

use super::raid::{Aim, Opening, Raid};
use super::{raid_search, starts};
use crate::Rng;

/// For each colour, and of the raids for each aim too.
const OPENINGS_KEPT: usize = 192;
const RAIDS_KEPT: usize = 72;
/// The share of the raids that go for the queen.
const QUEEN_RAID_SHARE: f64 = 0.4;
/// A raid's result is a mean over about this many of its latest games. A new one starts with the
/// prior, which counts as a few games.
const RAID_MEMORY: f32 = 80.0;
const RAID_PRIOR: f32 = 0.4;
const RAID_PRIOR_GAMES: f32 = 5.0;
/// A raid is played if it is the best of this many random ones.
const RAID_TOURNAMENT_SIZE: u32 = 6;

/// Sampled uniformly for each side.
const PARTICLES: [u32; 16] = [1, 4, 8, 16, 16, 32, 32, 32, 32, 48, 48, 64, 64, 64, 64, 64];
/// One game in this many has a random rule set, and the others the standard one.
const RANDOM_RULES_ONE_IN: u32 = 4;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Opponent {
    Itself,
    /// The revision that training started from, so that what beat it is not forgotten.
    Predecessor,
    Raider,
    Waiter,
    Recapture,
    Random,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Start {
    Usual,
    RandomPlies,
    LopsidedEnding,
}

/// Each kind of game with its name and its share in percent. A raid is cut short and an ending is
/// short, so they cost little.
const GAMES: [(&str, Opponent, Start, u32); 9] = [
    ("self", Opponent::Itself, Start::Usual, 15),
    ("opened", Opponent::Itself, Start::RandomPlies, 27),
    ("older", Opponent::Predecessor, Start::RandomPlies, 4),
    ("raider", Opponent::Raider, Start::Usual, 33),
    ("waiter", Opponent::Waiter, Start::RandomPlies, 3),
    ("sitter", Opponent::Waiter, Start::LopsidedEnding, 8),
    ("ending", Opponent::Itself, Start::LopsidedEnding, 5),
    ("recap.", Opponent::Recapture, Start::Usual, 3),
    ("random", Opponent::Random, Start::Usual, 2),
];

pub(super) const KINDS: usize = GAMES.len();

pub(super) fn kind_names() -> [&'static str; KINDS] {
    GAMES.map(|(name, ..)| name)
}

/// The terms of one game.
pub(super) struct Matchup<'a> {
    /// Its index among the kinds of game.
    pub(super) kind: usize,
    pub(super) learner: Color,
    pub(super) opponent: Opponent,
    /// A raider's raid, with its index among those of its colour and aim.
    pub(super) raid: Option<(usize, &'a Raid)>,
    pub(super) aim: Aim,
    pub(super) rules: RuleSet,
    pub(super) start: Position,
    pub(super) particles: [u32; Color::NUM],
}

/// What the league learns from a game.
pub(super) enum Report {
    /// The first moves that the learner made from the usual start.
    Opening {
        side: Color,
        moves: Opening,
    },
    Raid {
        side: Color,
        aim: Aim,
        index: usize,
        result: f32,
    },
}

struct RatedRaid {
    raid: Raid,
    result: f32,
    games: f32,
}

#[derive(Default)]
pub(super) struct League {
    openings: [VecDeque<Opening>; Color::NUM],
    /// By aim and then by colour.
    raids: [[Vec<RatedRaid>; Color::NUM]; Aim::ALL.len()],
}

impl League {
    pub(super) fn matchup(&self, rng: &mut Rng) -> Matchup<'_> {
        let learner = Color::ALL[rng.index(Color::NUM)];
        let aim = if rng.chance(QUEEN_RAID_SHARE) { Aim::Queen } else { Aim::Score };
        let raids = &self.raids[aim as usize][!learner as usize];
        let mut kind = sample_kind(rng);
        if GAMES[kind].1 == Opponent::Raider && raids.is_empty() {
            kind = 0;
        }
        let (_, opponent, start, _) = GAMES[kind];
        let raid = (0..RAID_TOURNAMENT_SIZE)
            .map(|_| rng.index(raids.len()))
            .filter(|_| opponent == Opponent::Raider)
            .max_by(|&a, &b| raids[a].result.total_cmp(&raids[b].result));
        let has_random_rules = rng.below(RANDOM_RULES_ONE_IN) == 0;
        Matchup {
            kind,
            learner,
            opponent,
            raid: raid.map(|index| (index, &raids[index].raid)),
            aim,
            rules: if has_random_rules {
                RuleSet::ALL[rng.index(RuleSet::ALL.len())]
            } else {
                RuleSet::STANDARD
            },
            start: match start {
                Start::Usual => Position::start(),
                Start::RandomPlies => starts::after_random_plies(rng),
                Start::LopsidedEnding => starts::lopsided_ending(learner, rng),
            },
            particles: Color::ALL.map(|_| PARTICLES[rng.index(PARTICLES.len())]),
        }
    }

    pub(super) fn learn_from(&mut self, report: Report) {
        match report {
            Report::Opening { side, moves } => {
                let openings = &mut self.openings[side as usize];
                openings.push_front(moves);
                openings.truncate(OPENINGS_KEPT);
            }
            Report::Raid { side, aim, index, result } => {
                let raid = &mut self.raids[aim as usize][side as usize][index];
                raid.games = (raid.games + 1.0).min(RAID_MEMORY);
                raid.result += (result - raid.result) / raid.games;
            }
        }
    }

    /// Puts new raids in the place of those that have done worst.
    pub(super) fn renew_raids(&mut self, aim: Aim, seed: u64, step: u64) {
        std::thread::scope(|scope| {
            for (side, raids) in Color::ALL.into_iter().zip(&mut self.raids[aim as usize]) {
                let openings: Vec<_> = self.openings[!side as usize].iter().cloned().collect();
                let mut rng = Rng::new(!seed, 2 * step + side as u64);
                scope.spawn(move || add_raids(raids, side, aim, &openings, &mut rng));
            }
        });
    }

    /// The raid that does best at present for each aim and colour, after its mean result.
    pub(super) fn best_raids(&self) -> String {
        let best = |raids: &Vec<RatedRaid>| {
            let tried = raids.iter().filter(|raid| raid.games > RAID_MEMORY / 2.0);
            let best = tried.max_by(|a, b| a.result.total_cmp(&b.result))?;
            Some(format!("{:+.2} {}", best.result, best.raid))
        };
        self.raids.iter().flatten().filter_map(best).collect::<Vec<_>>().join("  ")
    }

    /// A line for each raid. The openings are not kept, since a few steps renew them.
    pub(super) fn to_text(&self) -> String {
        let mut text = String::new();
        for (pool, raids) in self.raids.iter().flatten().enumerate() {
            for RatedRaid { raid, result, games } in raids {
                let _ = writeln!(text, "{pool} {result} {games} {raid}");
            }
        }
        text
    }

    pub(super) fn parse(text: &str) -> Result<Self, String> {
        let mut league = Self::default();
        for (number, line) in (1..).zip(text.lines()) {
            league.add_stored(line).ok_or(format!("line {number}: this is no raid"))?;
        }
        Ok(league)
    }

    fn add_stored(&mut self, line: &str) -> Option<()> {
        let mut fields = line.splitn(4, ' ');
        let pool = self.raids.as_flattened_mut().get_mut(fields.next()?.parse::<usize>().ok()?)?;
        let (result, games) = (fields.next()?.parse().ok()?, fields.next()?.parse().ok()?);
        pool.push(RatedRaid { raid: fields.next()?.parse().ok()?, result, games });
        Some(())
    }
}

fn add_raids(
    raids: &mut Vec<RatedRaid>,
    side: Color,
    aim: Aim,
    openings: &[Opening],
    rng: &mut Rng,
) {
    raids.sort_by(|a, b| b.result.total_cmp(&a.result));
    let known: Vec<Raid> = raids.iter().map(|rated| rated.raid.clone()).collect();
    let mut found = raid_search::search(side, aim, openings, &known, rng);
    found.retain(|raid| !known.contains(raid));
    raids.truncate(RAIDS_KEPT - found.len());
    let rated = |raid| RatedRaid { raid, result: RAID_PRIOR, games: RAID_PRIOR_GAMES };
    raids.extend(found.into_iter().map(rated));
}

fn sample_kind(rng: &mut Rng) -> usize {
    let mut percent = rng.below(100);
    for (kind, (.., share)) in GAMES.into_iter().enumerate() {
        if percent < share {
            return kind;
        }
        percent -= share;
    }
    0
}
