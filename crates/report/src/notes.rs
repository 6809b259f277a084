//! Sentences about a run: its plan, its progress, and what to beware of.

use std::path::Path;

use kriegbench_board::Color;
use kriegbench_tournament::{
    Beliefs, Caveat, Config, Damage, Finding, Harness, Merged, Missing, Obstacle, Preview,
    Progress, Reproduction,
};

use serde_json::json;

use crate::figures::{count, count_of, percent};
use crate::sheet::Sheet;

/// A caveat in words.
pub fn caveat(caveat: &Caveat) -> String {
    match caveat {
        Caveat::Twins(variant, [first, second]) => format!(
            "{first} and {second} play identically in {variant}: they differ in no setting that counts there. \
             `{}` does, and so does `salt`",
            if variant.is_open() { "nodes" } else { "particles" },
        ),
        Caveat::SaturatedAnchor(variant, anchor) => format!(
            "in {variant} the anchor {anchor} is too far from every other engine to measure them well. \
             Trust the gaps between neighbours, or anchor on a nearer engine"
        ),
        Caveat::Misfit(variant) => {
            format!(
                "in {variant} no one scale of ratings fits all the pairings. Read the pairings too"
            )
        }
        Caveat::Unconnected(variant, groups) => {
            format!(
                "in {variant} the engines form {groups} groups that have not met. Each group has its own zero"
            )
        }
        Caveat::OverAtOnce(variant) => format!(
            "in {variant} the game is over before the engines' first move. Check `start_fen`, the opening and `max_plies`"
        ),
        Caveat::ShortBook { needed, available } => format!(
            "the run needs {} and the book has {}, so they come round again. Engines that ignore their seed will repeat games, which makes the intervals too narrow",
            count_of(*needed, "opening"),
            count(*available)
        ),
        _ => format!("{caveat:?}"),
    }
}

/// Where a journal is damaged.
pub fn damage(damage: &Damage) -> String {
    let (first, lines) = (damage.lines.start, damage.lines.end - damage.lines.start);
    let what = if lines == 1 {
        "this line is".to_owned()
    } else {
        format!("{} lines from here are", count(lines))
    };
    format!("{}:{first}: {what} damaged and left out", damage.path.display())
}

/// What a run will play, in one line.
pub fn headline(config: &Config) -> String {
    let variants: Vec<&str> =
        config.conditions().iter().map(|conditions| conditions.variant.name()).collect();
    let (games, engines) = (count_of(config.games(), "game"), config.engines().len());
    if config.command() != "run" {
        return format!(
            "{}: up to {} of {}, seed {}",
            config.name(),
            count_of(2 * config.pairs(), "game"),
            variants[0],
            config.seed()
        );
    }
    format!(
        "{}: {games} of {} between {engines} engines, seed {}",
        config.name(),
        variants.join(" and "),
        config.seed()
    )
}

/// What a run would play, in full.
pub fn plan(config: &Config, progress: &Progress) -> String {
    let engines = config.engines().iter().map(|entrant| {
        let variants =
            entrant.variants.iter().flatten().map(|variant| variant.name()).collect::<Vec<_>>();
        vec![
            entrant.name.clone(),
            entrant.spec(),
            if variants.is_empty() { "all".to_owned() } else { variants.join(", ") },
        ]
    });
    let variants = config.conditions().iter().map(|conditions| {
        vec![
            conditions.variant.to_string(),
            count(config.pairs()),
            count(config.games_of(conditions.variant)),
        ]
    });
    format!(
        "{}\n\n{}\n\n{}\n\n{} already stored, {} to play.",
        headline(config),
        Sheet::new(&["Engine", "Settings", "Plays"], 3, engines)
            .without_columns_of("all")
            .to_text(),
        Sheet::new(&["Variant", "Pairs a pairing", "Games"], 1, variants).to_text(),
        count_of(progress.stored, "game"),
        count(progress.total - progress.stored),
    )
}

/// The same as JSON.
pub fn plan_json(preview: &Preview, folder: &Path, harness: &Harness) -> String {
    let Preview { config, progress, missing, .. } = preview;
    let engines = config
        .engines()
        .iter()
        .map(|entrant| json!({ "engine": entrant.name, "spec": entrant.spec() }));
    let plan = json!({
        "name": config.name(),
        "seed": config.seed().to_string(),
        "games": progress.stored,
        "scheduled_games": progress.total,
        "pairs": config.pairs(),
        "missing_pairs": missing.pairs.iter().map(|pairs| [pairs.start, pairs.end]).collect::<Vec<_>>(),
        "engine_revision": harness.engine_revision,
        "folder": folder.to_string_lossy(),
        "book": config.book().map(Path::to_string_lossy),
        "config": config.to_toml(),
        "engines": engines.collect::<Vec<_>>(),
    });
    format!("{plan:#}")
}

/// What a merge did, and what the run still lacks.
pub fn merge(merged: &Merged, missing: &Missing) -> String {
    const LISTED: usize = 8;
    let (added, duplicates) =
        (count_of(merged.added, "game"), count_of(merged.duplicates, "duplicate"));
    let ranges: Vec<String> = missing
        .pairs
        .iter()
        .take(LISTED)
        .map(|pairs| format!("{}..{}", pairs.start, pairs.end))
        .collect();
    let state = match missing.games {
        0 => "The run is complete.".to_owned(),
        games => format!(
            "Still missing: {}, in the pairs {}{}.",
            count_of(games, "game"),
            ranges.join(", "),
            if missing.pairs.len() > LISTED { " and more" } else { "" }
        ),
    };
    format!("Added {added} to {} and dropped {duplicates}. {state}", merged.run.folder().display())
}

/// Why a player's beliefs are missing, or are not the ones that it had.
pub(crate) fn beliefs(side: Color, beliefs: &Beliefs) -> Option<String> {
    match &beliefs.obstacle {
        Some(Obstacle::Revision) => Some(format!(
            "The engine's revision has changed since this game. {side:?}'s beliefs are those of today's engine on hearing it, not those that it had."
        )),
        Some(Obstacle::Program(_, change)) => {
            Some(format!("{side:?}'s engine cannot be asked for its beliefs: {change}."))
        }
        _ if beliefs.after.is_empty() && beliefs.obstacle.is_none() => {
            Some(format!("{side:?}'s beliefs are left out here. `kriegbench show` has them."))
        }
        _ => {
            beliefs.after.iter().all(Option::is_none).then(|| format!("{side:?} gives no beliefs."))
        }
    }
}

/// What one stretch of play did.
pub fn stretch(played: u64, reused: u64, seconds: f64) -> String {
    format!("Played {} in {seconds:.1} s and reused {}.", count_of(played, "game"), count(reused))
}

/// One line for a check that passed, and the reason under one that failed.
pub fn finding(finding: &Finding) -> String {
    match &finding.failure {
        None => format!("ok    {}", finding.expectation),
        Some(failure) => {
            format!("FAIL  {}\n      {}", finding.expectation, failure.replace('\n', "\n      "))
        }
    }
}

/// The leader of each variant so far.
pub fn running_score(progress: &Progress) -> String {
    let leaders = progress.leaders().map(|leader| {
        format!("{}: {} {}", leader.variant, leader.engine, percent(leader.results.share()))
    });
    leaders.collect::<Vec<_>>().join(", ")
}

/// The verdict on games that `made_by` stored and `checked_by` has gone through.
pub fn reproduction(
    reproduction: &Reproduction,
    made_by: &Harness,
    checked_by: &Harness,
) -> String {
    let Reproduction { replayed, checked, differing, .. } = *reproduction;
    let advice =
        if made_by.commit.is_some() { " Build that commit to play them again." } else { "" };
    let obstacles = reproduction.obstacles.iter().map(|obstacle| match obstacle {
        Obstacle::Revision => format!("The run was made by {made_by}.\nThis is engine revision {}, which plays other games.{advice}", checked_by.engine_revision),
        Obstacle::Program(engine, change) => format!("The engine {engine:?} is not the one that played: {change}. To use another, give --set engine.NAME.command=PATH."),
        Obstacle::Clock(engine) => format!("The engine {engine:?} played on a clock. Its moves depend on timing, so its games cannot be played again."),
        Obstacle::Guest(engine) => format!("{engine:?} was played by a person or by another program's own player, so its games cannot be played again."),
Obstacle::Accident => "A game that ended in a crash, a stall or a loss on time cannot be played again.".to_owned(),
        _ => "The journal is damaged and games are missing. `run` plays them again.".to_owned(),
    });
    let mut lines: Vec<String> = obstacles.collect();
    let (replayed_games, checked_games) = (count_of(replayed, "game"), count_of(checked, "game"));
    match differing {
        _ if replayed + checked == 0 => lines.push("The run has no games to reproduce.".to_owned()),
        0 => {
            lines.extend((replayed > 0).then(|| format!("Reproduced {replayed_games}: every attempt and answer is the same.")));
            lines.extend((checked > 0).then(|| format!("Checked {checked_games} against the referee instead: every stored move and answer follows the rules.")));
        }
        _ if checked == 0 => lines.push(format!("Played {replayed_games} again, of which {} came out differently.", count(differing))),
        _ => lines.push(format!("Played {replayed_games} again and checked {checked_games} against the referee: {} failed.", count(differing))),
    }
    lines.join("\n")
}
