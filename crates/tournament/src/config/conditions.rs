//! The `[rules]` and `[openings]` tables.

use kriegbench_referee::RuleSet;
use serde_json::{Value as Json, json};

use super::ConfigError;
use super::tree::Node;
use crate::{Conditions, Opening, Variant};

pub(super) const RULES_KEYS: &[&str] =
    &["referee", "reversible_plies", "max_plies", "repetition", "start_fen"];
pub(super) const OPENINGS_KEYS: &[&str] = &["random_plies", "moves"];

const MAX_PLIES: u32 = 1_000_000;

/// What the two tables of `root` mean for one variant.
pub(super) fn read(root: &Node, variant: Variant) -> Result<Conditions, ConfigError> {
    let absent = Node::empty_table("", &root.origin);
    let rules = root.get("rules").unwrap_or(&absent).expect_keys(RULES_KEYS)?;
    let openings = root.get("openings").unwrap_or(&absent).expect_keys(OPENINGS_KEYS)?;

    let referee = rules.read("referee", |node| node.choice(RuleSet::ALL, |rules| rules.name))?;
    let mut draws = variant.default_draws();
    let plies = |key, least| rules.read(key, |node| node.integer(least..=MAX_PLIES));
    draws.reversible_plies = plies("reversible_plies", 0)?.unwrap_or(draws.reversible_plies);
    draws.max_plies = plies("max_plies", 1)?.unwrap_or(draws.max_plies);
    draws.repetition = rules.read("repetition", Node::boolean)?.unwrap_or(draws.repetition);
    let start_fen = rules.read("start_fen", |node| {
        let checked = variant.game_loop().check_start(node.text()?);
        checked.map_err(|reason| node.error(format!("`start_fen` is not a valid FEN: {reason}")))
    })?;

    let opening = match (openings.get("moves"), openings.get("random_plies")) {
        (Some(moves), Some(_)) => {
            return Err(moves.error("give the opening's `moves` or `random_plies`, not both"));
        }
        (Some(moves), None) => {
            let moves: Vec<&str> =
                moves.text()?.split([' ', ',', '\t', '\n']).filter(|mv| !mv.is_empty()).collect();
            if moves.is_empty() { Opening::Random(0) } else { Opening::Moves(moves.join(" ")) }
        }
        (None, Some(plies)) => Opening::Random(plies.integer(0..=1000)?),
        (None, None) => Opening::default_for(variant, start_fen.is_some()),
    };
    let conditions = Conditions {
        variant,
        referee: referee.unwrap_or(RuleSet::STANDARD),
        draws,
        start_fen,
        opening,
    };
    if let Some(moves) = openings.get("moves") {
        let checked = variant.game_loop().check_opening(&conditions);
        checked.map_err(|reason| moves.error(format!("in the opening, {reason}")))?;
    }
    Ok(conditions)
}

/// The two tables with every default spelt out.
pub(crate) fn to_json(conditions: &Conditions) -> Json {
    let (random_plies, moves) = match &conditions.opening {
        Opening::Random(plies) => (Some(plies), None),
        Opening::Moves(moves) => (None, Some(moves)),
    };
    json!({
        "rules": {
            "referee": conditions.referee.name,
            "reversible_plies": conditions.draws.reversible_plies,
            "max_plies": conditions.draws.max_plies,
            "repetition": conditions.draws.repetition,
            "start_fen": conditions.start_fen,
        },
        "openings": { "random_plies": random_plies, "moves": moves },
    })
}
