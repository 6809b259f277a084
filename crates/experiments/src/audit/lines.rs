//! Choosing the lines that an audit measures, and the engine that plays them out.

use std::cmp::Reverse;

use kriegbench_board::Color;
use kriegbench_engine::Level;
use kriegbench_game::script::Script;
use kriegbench_game::{EngineConfig, Error};
use kriegbench_tournament::config::spec;

use super::arena::{Arena, built_in, with_line};
use super::findings::NamedSpec;
use super::sampling::{self, Seeding};
use super::search::{self, Sizes, ambush};
use super::workers::Workers;

/// The lines of each colour that are measured.
pub(super) const MEASURED_LINES: usize = 3;
/// The games with each colour by which a level is compared with the target.
const LEVEL_GAMES: u64 = 24;
/// The games of each line in the first heat at the usual effort. The better half then get twice as many.
const HEAT_GAMES: f64 = 60.0;

/// The built-in level whose score against the target is nearest to even.
pub(super) fn nearest_level(arena: &Arena<'_>, workers: &Workers<'_>) -> Result<NamedSpec, Error> {
    workers.begin("Finding the level that is nearest in strength", 2);
    let levels = Level::ALL.iter().map(|level| built_in(level.name));
    let levels = levels.collect::<Result<Vec<_>, _>>()?;
    let players: Vec<&EngineConfig> = levels.iter().collect();
    let as_white = arena.half_points(&players, Color::White, "level", 0..LEVEL_GAMES, workers)?;
    let as_black = arena.half_points(&players, Color::Black, "level", 0..LEVEL_GAMES, workers)?;
    let mut nearest = 0;
    let mut least_distance = u64::MAX;
    for (level, (white, black)) in as_white.iter().zip(as_black).enumerate() {
        let distance = (white + black).abs_diff(2 * LEVEL_GAMES);
        // Of levels that lose alike the strongest is nearest, and of those that win alike the weakest.
        let is_losing = white + black < 2 * LEVEL_GAMES;
        if distance < least_distance || (distance == least_distance && is_losing) {
            nearest = level;
            least_distance = distance;
        }
    }
    let level = &levels[nearest];
    Ok(NamedSpec { name: level.name.clone(), spec: spec::write(level) })
}

/// The best few lines for `side`, best first.
pub(super) fn find(
    arena: &Arena<'_>,
    side: Color,
    finisher: &EngineConfig,
    seeding: Seeding,
    effort: u32,
    workers: &Workers<'_>,
) -> Result<Vec<Script>, Error> {
    let phase = match side {
        Color::White => "Searching White's lines",
        Color::Black => "Searching Black's lines",
    };
    workers.begin(phase, search::STEPS + 2);
    let sizes = Sizes::of(effort);
    let mut stand_ins = Vec::new();
    if seeding == Seeding::Sampled {
        stand_ins = sampling::stand_ins(arena, !side, sizes.worlds(), workers)?;
    }
    let world = |number: usize| {
        let target = stand_ins.get(number).unwrap_or(arena.target);
        arena.game(arena.seed("search", number as u64), side, finisher, target)
    };
    let scripts =
        search::best_lines((0..sizes.worlds()).map(world).collect(), side, sizes, workers)?;
    race(arena, scripts, side, finisher, effort, workers)
}

fn heat_games(effort: u32) -> u64 {
    (HEAT_GAMES * (f64::from(effort) / 10.0).sqrt()) as u64
}

/// The games of both heats of one colour's [`race`].
pub(super) fn race_games(effort: u32) -> u64 {
    let lines = Sizes::of(effort).lines;
    heat_games(effort) * (lines + 2 * MEASURED_LINES.max(lines / 2)) as u64
}

/// The search only guesses what a position is worth, so whole games choose among its lines.
fn race(
    arena: &Arena<'_>,
    scripts: Vec<Script>,
    side: Color,
    finisher: &EngineConfig,
    effort: u32,
    workers: &Workers<'_>,
) -> Result<Vec<Script>, Error> {
    struct Runner {
        script: Script,
        player: EngineConfig,
        half_points: u64,
    }

    let runner =
        |script| Runner { player: with_line(finisher, side, &script), script, half_points: 0 };
    let mut runners: Vec<Runner> = scripts.into_iter().map(runner).collect();
    let is_ambush = |runner: &Runner| ambush::waits(&runner.script.steps);
    let games = heat_games(effort);
    for heat in [0..games, games..3 * games] {
        let players: Vec<&EngineConfig> = runners.iter().map(|runner| &runner.player).collect();
        let half_points = arena.half_points(&players, side, "race", heat, workers)?;
        for (runner, half_points) in runners.iter_mut().zip(half_points) {
            runner.half_points += half_points;
        }
        runners.sort_by_key(|runner| Reverse(runner.half_points));
        let count = MEASURED_LINES.max(runners.len() / 2);
        ambush::truncate(&mut runners, count, is_ambush);
    }
    ambush::truncate(&mut runners, MEASURED_LINES, is_ambush);
    Ok(runners.into_iter().map(|runner| runner.script).collect())
}
