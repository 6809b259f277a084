//! Sentences about a run: its plan, its progress, and what to beware of.

use std::path::Path;

use kriegbench_board::Color;
use kriegbench_game::EngineConfig;
use kriegbench_tournament::analysis::{Beliefs, ReplayBlocker, Warning};
use kriegbench_tournament::runner::{Preview, Progress, Reuse};
use kriegbench_tournament::store::{Damage, Merged, Missing};
use kriegbench_tournament::{Config, Harness, config};
use serde_json::{Value, json};

use crate::document::{self, Block, Table};
use crate::forecast::TimeForecast;
use crate::numbers::{count, count_of, percent};

pub const MORE_VARIETY: &str =
    "Give the run more openings, by a larger `book` or by `random_plies`";

/// The most ranges of missing pairs that a merge lists.
const MAX_LISTED_RANGES: usize = 8;

/// A warning in words.
pub fn warning(warning: &Warning) -> String {
    match warning {
        Warning::Twins(variant, [first, second]) => format!(
            "{first} and {second} play identically in {variant}: \
             they differ in no setting that counts there. For the built-in engine `{}` does, and so does `salt`",
            if variant.has_perfect_info() { "nodes" } else { "particles" },
        ),
        Warning::SaturatedAnchor(variant, anchor) => format!(
            "in {variant} the anchor {anchor} is too far from every other engine to measure them \
             well. Trust the gaps between neighbours, or anchor on a nearer engine"
        ),
        Warning::Misfit(variant) => format!(
            "in {variant} no one scale of ratings fits all the pairings. Read the pairings too"
        ),
        Warning::Unconnected(variant, groups) => format!(
            "in {variant} the engines form {groups} groups that have not met. \
             Each group has its own zero"
        ),
        Warning::OverAtOnce(variant) => format!(
            "in {variant} the game is over before the engines' first move. \
             Check `start_fen`, the opening and `max_plies`"
        ),
        Warning::ShortBook { needed, available } => format!(
            "the run needs {} and the book has {}, so they come round again. \
             Engines that ignore their seed will repeat games, which do not count",
            count_of(*needed, "opening"),
            count(*available)
        ),
        Warning::RepeatsLeftOut(repeated) => format!(
            "{} repeated an earlier pair move for move, and did not count. \
             Give the run a book with more openings",
            count_of(*repeated, "pair")
        ),
        Warning::Forfeits { forfeited, games } => format!(
            "{} of {} ended by a crash, a stall, an illegal move, nonsense or time, and not over \
             the board. The figures count such games, so they measure those faults too",
            count(*forfeited),
            count_of(*games, "game")
        ),
        Warning::Damaged(lines) => format!(
            "the journal has {}, and lacks games. Playing the run again restores them",
            count_of(*lines, "damaged line")
        ),
        Warning::Other(text) => text.clone(),
    }
}

/// What to tell of an experiment that stopped because so many of its `pairs` were `repeated`.
pub fn why_repeats(repeated: u64, pairs: u64) -> String {
    format!(
        "The engines repeat their games: {} of {} were earlier pairs again. {MORE_VARIETY}.",
        count(repeated),
        count_of(pairs, "pair")
    )
}

/// Where a journal is damaged.
pub fn damage(damage: &Damage) -> String {
    let place = format!("{}:{}", damage.path.display(), damage.lines.start);
    match damage.lines.end - damage.lines.start {
        1 => format!("{place}: this line is damaged and left out"),
        lines => format!("{place}: {} lines from here are damaged and left out", count(lines)),
    }
}

/// What a run will play, in one line.
pub fn headline(config: &Config) -> String {
    let variants: Vec<&str> =
        config.conditions.iter().map(|conditions| conditions.variant.name()).collect();
    let schedule = if config.experiment.is_tournament() {
        let games = count_of(config.games(), "game");
        let engines = config.engines.len();
        format!("{games} of {} between {engines} engines", variants.join(" and "))
    } else {
        format!("up to {} of {}", count_of(2 * config.pairs, "game"), variants[0])
    };
    format!("{}: {schedule}, seed {}", config.name, config.seed)
}

/// What became of a folder's earlier games, if there is anything to say.
pub fn reuse(reuse: &Reuse) -> Option<String> {
    match reuse {
        Reuse::Kept(0) => None,
        Reuse::Kept(games) => Some(format!(
            "Played {} of the stored games again. They came out the same, so all of them count.",
            count(*games)
        )),
        Reuse::SetAside { folder, reason } => Some(format!(
            "The stored games do not count, since {reason}. They are now in {}, and a new run begins.",
            folder.display()
        )),
    }
}

/// What a run would play, in full, and how long that takes if it was timed.
pub fn plan(config: &Config, progress: &Progress, timing: Option<&TimeForecast>) -> String {
    let state = format!(
        "{} already stored, {}{} to play.",
        count_of(progress.stored, "game"),
        if config.experiment.is_tournament() { "" } else { "up to " },
        count(progress.total - progress.stored),
    );
    let time =
        timing.map_or("For a forecast in minutes, add --time.".to_owned(), |it| it.words(config));
    document::to_text(&[
        Block::Title(headline(config)),
        Block::Table(engines_table(config)),
        Block::Table(variants_table(config)),
        Block::Paragraph(state),
        Block::Paragraph(time),
    ])
}

fn engines_table(config: &Config) -> Table<'_> {
    const ALL_VARIANTS: &str = "all";
    let plays = |engine: &EngineConfig| {
        let variants: Vec<&str> = engine.variants.iter().flatten().map(|it| it.name()).collect();
        if variants.is_empty() { ALL_VARIANTS.to_owned() } else { variants.join(", ") }
    };
    Table::of(&config.engines)
        .name("Engine", |engine| &engine.name)
        .name("Settings", config::spec::write)
        .name("Plays", plays)
        .build()
        .without_columns_of(ALL_VARIANTS)
}

fn variants_table(config: &Config) -> Table<'_> {
    let is_fixed = config.experiment.is_tournament();
    let titles = if is_fixed { ["Pairs a pairing", "Games"] } else { ["Most pairs", "Most games"] };
    Table::of(&config.variants)
        .name("Variant", |variant| variant)
        .number(titles[0], |_| count(config.pairs))
        // An experiment that plans as it goes has scheduled less than its budget.
        .number(titles[1], |&variant| count(config.games_of(variant).max(2 * config.pairs)))
        .build()
}

/// The same as [`plan`], as JSON, with the `toml` of the config and the `games` that it should take.
pub fn plan_json(
    preview: &Preview,
    toml: String,
    folder: &Path,
    harness: &Harness,
    games: u64,
    timing: Option<&TimeForecast>,
) -> String {
    let Preview { config, progress, missing, .. } = preview;
    let of_engine = |engine: &EngineConfig| json!({ "engine": engine.name, "spec": config::spec::write(engine) });
    let plan = json!({
        "name": config.name,
        "seed": config.seed.to_string(),
        "games": progress.stored,
        "scheduled_games": progress.total,
        "pairs": config.pairs,
        "missing_pairs": missing.pairs.iter().map(|pairs| [pairs.start, pairs.end]).collect::<Value>(),
        "engine_revision": harness.engine_revision,
        "folder": folder.to_string_lossy(),
        "book": config.book().map(Path::to_string_lossy),
        "config": toml,
        "engines": config.engines.iter().map(of_engine).collect::<Value>(),
        "warnings": preview.warnings.iter().map(warning).collect::<Value>(),
        "forecast": TimeForecast::json(games, timing),
    });
    format!("{plan:#}")
}

/// What a merge did, and what the run still lacks.
pub fn merge(merged: &Merged, missing: &Missing) -> String {
    format!(
        "Added {} to {} and dropped {}. {}",
        count_of(merged.added, "game"),
        merged.run.folder.display(),
        count_of(merged.duplicates, "duplicate"),
        still_missing(missing)
    )
}

fn still_missing(missing: &Missing) -> String {
    if missing.games == 0 {
        return "The run is complete.".to_owned();
    }
    let ranges: Vec<String> = missing
        .pairs
        .iter()
        .take(MAX_LISTED_RANGES)
        .map(|pairs| format!("{}..{}", pairs.start, pairs.end))
        .collect();
    format!(
        "Still missing: {}, in the pairs {}{}.",
        count_of(missing.games, "game"),
        ranges.join(", "),
        if missing.pairs.len() > MAX_LISTED_RANGES { " and more" } else { "" }
    )
}

/// Why a player's beliefs are missing, or are not the ones that it had.
pub fn beliefs_warning(side: Color, beliefs: &Beliefs) -> Option<String> {
    let warning = match &beliefs.blocker {
        Some(ReplayBlocker::Revision) => {
            format!("{side:?}'s beliefs need an engine revision that this kriegbench lacks.")
        }
        Some(ReplayBlocker::Program(_, change) | ReplayBlocker::Changed(_, change)) => {
            format!("{side:?}'s engine cannot be asked for its beliefs: {change}.")
        }
        None if beliefs.after.is_empty() => {
            format!("{side:?}'s beliefs are left out here. `kriegbench show` has them.")
        }
        _ if beliefs.after.iter().all(Option::is_none) => format!("{side:?} gives no beliefs."),
        _ => return None,
    };
    Some(warning)
}

/// How many games a command played, and how many it found stored.
pub fn games_played(played: u64, reused: u64, seconds: f64) -> String {
    format!("Played {} in {seconds:.1} s and reused {}.", count_of(played, "game"), count(reused))
}

/// The leader of each variant so far.
pub fn running_score(progress: &Progress) -> String {
    let leaders = progress.leaders().map(|leader| {
        format!("{}: {} {}", leader.variant, leader.engine, percent(leader.results.share()))
    });
    leaders.collect::<Vec<_>>().join(", ")
}
