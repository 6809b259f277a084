//! Which two engines of a stored run `explain` compares.

use kriegbench_game::{Error, Variant};
use kriegbench_tournament::Run;
use kriegbench_tournament::config::{Node, Origin, find_engine};
use kriegbench_tournament::rounds::stages::usual_opponent;

use super::result::{Explanation, Subject};
use crate::registry;

/// How the play of `engine` differs from that of `against`. Left out, they are those that the run's
/// experiment compares, and the variant is the first that both play.
///
/// # Errors
/// If it is not clear which engines are meant, or they have no games to compare.
pub fn explain_named(
    run: &Run,
    engine: Option<&str>,
    against: Option<&str>,
    variant: Option<Variant>,
) -> Result<Explanation, Error> {
    let config = run.config();
    let refuse = |reason: String| Error::refused(&run.folder, reason);
    let find = |flag: &str, name| {
        let node = Node::text_node("name", name, &Origin::Named(flag.to_owned()));
        find_engine(&node, &config.engines)
    };
    let engine = engine.map(|name| find("--engine", name)).transpose()?;
    let against = against.map(|name| find("--against", name)).transpose()?;
    let compared = match (engine, against) {
        (Some(engine), Some(against)) => Some((engine, Some(against))),
        (Some(engine), None) => match usual_opponent(run, engine) {
            None if !config.design.is_imported() => None,
            other => Some((engine, other)),
        },
        (None, Some(against)) => usual_opponent(run, against).map(|other| (other, Some(against))),
        (None, None) => match (registry::find(config).compared_engines)(run)? {
            Some([engine, against]) => Some((engine, Some(against))),
            None if config.design.is_imported() => Some((busiest_player(run)?, None)),
            None => None,
        },
    };
    let Some((engine, against)) = compared else {
        let names: Vec<_> = config.engines.iter().take(20).map(|each| each.name.as_str()).collect();
        let names = names.join(", ");
        return Err(refuse(format!("name two engines with --engine and --against: {names}")));
    };
    if against == Some(engine) {
        return Err(refuse("--engine and --against name the same engine".to_owned()));
    }
    let [first, second] = [engine, against.unwrap_or(engine)].map(|each| &config.engines[each]);
    let shared = config.variants.iter().find(|&&each| first.plays(each) && second.plays(each));
    let variant = variant.or(shared.copied()).unwrap_or(config.variants[0]);
    let subject = Subject { engine, against, variant, end: None };
    let explanation = super::explain(run, subject, None)?;
    if explanation.games > 0 {
        return Ok(explanation);
    }
    Err(refuse(match against {
        None => format!("{:?} has no game of {variant}", first.name),
        Some(_) => format!(
            "{:?} and {:?} have no pair of {variant} against each other, or against a third engine \
             on the same seed",
            first.name, second.name
        ),
    }))
}

/// The player with the most games.
fn busiest_player(run: &Run) -> Result<usize, Error> {
    let mut games = vec![0_u64; run.config().engines.len()];
    for entry in run.entries() {
        for player in entry?.slot.pairing {
            games[player] += 1;
        }
    }
    Ok((0..games.len()).rev().max_by_key(|&player| games[player]).unwrap_or(0))
}
