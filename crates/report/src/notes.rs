//! Sentences about a run: its plan, its progress, and what to beware of.

use kriegbench_tournament::{Caveat, Config, Damage, Entrant, Harness, Progress, Reproduction};

use crate::figures::{count, count_of, percent};
use crate::sheet::Sheet;

/// A caveat in words.
pub fn caveat(caveat: &Caveat) -> String {
    match caveat {
        Caveat::Twins(variant, [first, second]) => format!(
            "{first} and {second} play identically in {variant}: they differ in no setting that counts there. \
             Set `{}` or `salt` to tell them apart",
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
    format!(
        "{}:{first}: {what} damaged and left out; `run` plays any missing game again",
        damage.path.display()
    )
}

/// What a run will play, in one line.
pub fn headline(config: &Config) -> String {
    let variants: Vec<&str> =
        config.conditions().iter().map(|conditions| conditions.variant.name()).collect();
    let (games, engines) = (count_of(config.games(), "game"), config.engines().len());
    format!(
        "{}: {games} of {} between {engines} engines, seed {}",
        config.name(),
        variants.join(" and "),
        config.seed()
    )
}

/// What a run would play, in full.
pub fn plan(config: &Config, progress: &Progress) -> String {
    let engines = config
        .engines()
        .iter()
        .map(|entrant| vec![entrant.name.clone(), Entrant::spec(&entrant.settings)]);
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
        Sheet::new(&["Engine", "Settings"], 2, engines).to_text(),
        Sheet::new(&["Variant", "Pairs a pairing", "Games"], 1, variants).to_text(),
        count_of(progress.stored, "game"),
        count(progress.total - progress.stored),
    )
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
    let (games, differing) = (count_of(reproduction.games, "game"), count(reproduction.differing));
    let verdict = match (reproduction.is_replayed, reproduction.differing) {
        _ if reproduction.games == 0 => return "The run has no games to reproduce yet.".to_owned(),
        (true, 0) => return format!("Reproduced {games}: every attempt and answer is the same."),
        (true, _) => {
            return format!("Played {games} again, of which {differing} came out differently.");
        }
        (false, 0) => "every stored attempt gets its stored answer".to_owned(),
        (false, _) => format!("{differing} failed"),
    };
    format!(
        "The run was made by {made_by}.\nThis is engine revision {}, which plays other games. \
         Build that commit to play them again.\nChecked {games} against the referee instead: {verdict}.",
        checked_by.engine_revision
    )
}
