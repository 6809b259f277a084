//! Which opening of a book a lone game gets: the one that it has in the run of its config.

use std::path::Path;

use kriegbench_game::{Book, Conditions, EngineConfig, Error, Variant, seed};
use kriegbench_tournament::config::{Design, Node, Origin, Schedule};
use kriegbench_tournament::{Config, Override};

use crate::load;
use crate::registry::{self, ALL, PLAIN};

/// The pairs among which a seed is looked for. The least is for runs that `--pairs` made longer.
const MIN_PAIRS_SEARCHED: u64 = 200_000;
const MAX_PAIRS_SEARCHED: u64 = 10_000_000;

/// The configs of the runs that the file can give, and that have `variant`. An experiment whose table it has comes
/// before the plain tournament.
pub(super) fn candidate_runs(
    file: &Node,
    path: &Path,
    overrides: &[Override],
    variant: Variant,
) -> Vec<Config> {
    // The last seed is the game's, and one before it is the run's.
    let mut overrides = overrides.to_vec();
    if let Some(last) = overrides.iter().rposition(|change| change.key() == "seed") {
        overrides.remove(last);
    }
    // The last `variants` may pick one of the run's, or stand for them all.
    let mut without_pick = overrides.clone();
    if let Some(last) = overrides.iter().rposition(Override::picks_variant) {
        without_pick.remove(last);
    }
    let Ok(assembled) = load::assemble(file.clone(), path, &overrides) else { return Vec::new() };

    let mut runs = Vec::new();
    for experiment in ALL.iter().filter(|each| each.is_in(&assembled)).chain([&PLAIN]) {
        let resolve = |changes| {
            load::config_for(experiment, &load::assemble(file.clone(), path, changes).ok()?, path)
                .ok()
        };
        let mut readings = [&without_pick[..], &overrides[..]].into_iter().filter_map(resolve);
        runs.extend(readings.find(|run| run.variants.contains(&variant)));
    }
    runs
}

/// Puts the book's opening in the book's place, and gives a warning if it may not be the stored one.
/// `players` are White and Black under their own names.
pub(super) fn take_from_book(
    game_config: &mut Config,
    players: &[EngineConfig; 2],
    runs: &[Config],
) -> Result<Option<String>, Error> {
    let variant = game_config.variants[0];
    let found =
        runs.first().and_then(|run| Some((run, find_pair(run, variant, game_config.seed)?)));
    let Some((run, pair)) = found else {
        let book = Book::load(&game_config.conditions, game_config.seed)?;
        let opened = Book::conditions_for_game(book.as_ref(), &game_config.conditions[0], 0, 0);
        game_config.conditions[0] = opened.into_owned();
        return Ok(runs.first().map(|run| why_not_found(run, game_config)));
    };

    let book = Book::load(&game_config.conditions, run.seed)?;
    let openings_in = |run: &Config| {
        let mut openings: Vec<Conditions> = Vec::new();
        for index in schedule_indices(run, pair, variant, players) {
            let opened =
                Book::conditions_for_game(book.as_ref(), &game_config.conditions[0], pair, index);
            openings.push(opened.into_owned());
            openings.dedup();
        }
        openings
    };
    let Ok([opening]) = <[Conditions; 1]>::try_from(openings_in(run)) else {
        let reason = "the seed alone cannot tell the opening: under this `openings.advance` it \
                      depends on the game's place in the run, and these two engines do not show \
                      that. Use the replay line that `show` prints, or give --opening or --fen";
        return Err(Origin::Named("--seed".to_owned()).error(reason).into());
    };
    let has_game = |other: &&Config| players.iter().all(|each| index_of(other, each).is_some());
    let differs = |other: &&Config| openings_in(other) != std::slice::from_ref(&opening);
    let warning = runs[1..].iter().filter(has_game).find(differs).map(|other| {
        format!(
            "the seed alone cannot tell the opening: this is the one of `{}`, and `{}` gives the \
             game another. For that one, use the replay line that `show` prints",
            registry::find(run).command,
            registry::find(other).command
        )
    });
    game_config.conditions[0] = opening;
    Ok(warning)
}

fn find_pair(run: &Config, variant: Variant, pair_seed: u64) -> Option<u64> {
    if run.is_seed_drawn {
        return None;
    }
    let pairs = run.pairs.clamp(MIN_PAIRS_SEARCHED, MAX_PAIRS_SEARCHED);
    (0..pairs).find(|&pair| seed::of_pair(run.seed, variant, pair) == pair_seed)
}

fn why_not_found(run: &Config, game_config: &Config) -> String {
    let mut others = run.variants.iter().filter(|&&variant| variant != game_config.variants[0]);
    let advice = match others.find(|&&variant| find_pair(run, variant, game_config.seed).is_some())
    {
        Some(variant) => format!("It is one of {variant}: add --variant {variant}"),
        None => "For a stored game, add the run's own seed as --set seed=N".to_owned(),
    };
    format!(
        "no game of this config in {} has this seed, so the opening need not be that of a stored \
         game. {advice}",
        game_config.variants[0]
    )
}

/// The places in the schedule of `run` that a game of round `pair` between `players` could have.
fn schedule_indices(
    run: &Config,
    pair: u64,
    variant: Variant,
    players: &[EngineConfig; 2],
) -> Vec<u64> {
    let known = players.each_ref().map(|player| index_of(run, player));
    if matches!(run.design, Design::Stages(_)) {
        // The engine that joined the run first has White first, and the given ones joined before all.
        let rank = |index: Option<usize>| index.unwrap_or(usize::MAX);
        return match rank(known[0]).cmp(&rank(known[1])) {
            std::cmp::Ordering::Less => vec![2 * pair],
            std::cmp::Ordering::Greater => vec![2 * pair + 1],
            std::cmp::Ordering::Equal => vec![2 * pair, 2 * pair + 1],
        };
    }
    let mut fitting = Vec::new();
    let mut all = Vec::new();
    for (index, slot) in Schedule::of(run).round(pair) {
        if run.variants[slot.variant] != variant {
            continue;
        }
        all.push(index);
        let mut seats = known.iter().zip(slot.engines());
        if seats.all(|(known, engine)| known.is_none_or(|known| known == engine)) {
            fitting.push(index);
        }
    }
    if fitting.is_empty() { all } else { fitting }
}

/// The engine of `run` that `player` is: by its name, or else as the only one with its settings.
fn index_of(run: &Config, player: &EngineConfig) -> Option<usize> {
    let mut alike = Vec::new();
    for (index, engine) in run.engines.iter().enumerate() {
        if engine.player == player.player && engine.limits == player.limits {
            if engine.name == player.name {
                return Some(index);
            }
            alike.push(index);
        }
    }
    if alike.len() == 1 { Some(alike[0]) } else { None }
}
