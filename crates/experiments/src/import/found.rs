//! A game as a file gives it, before the rules have checked it.

use kriegbench_game::{ForeignGame, Variant};
use kriegbench_referee::RuleSet;
use kriegbench_tournament::config::grid::MAX_NAME_LENGTH;

use super::numbering::Round;

/// The names of players whom a file does not name.
pub(super) const UNNAMED: [&str; 2] = ["White", "Black"];

pub(super) struct Found {
    pub(super) variant: Variant,
    pub(super) rules: RuleSet,
    pub(super) names: [String; 2],
    pub(super) game: ForeignGame,
    pub(super) round: Round,
}

impl Found {
    /// A game of Kriegspiel from a file that has no rounds.
    pub(super) fn of_kriegspiel(
        rules: RuleSet,
        names: [Option<String>; 2],
        game: ForeignGame,
    ) -> Result<Self, String> {
        let names = distinct_names(names)?;
        Ok(Self { variant: Variant::Kriegspiel, rules, names, game, round: Round::Unknown })
    }
}

/// White's name and Black's, which are never the same.
pub(super) fn distinct_names(given: [Option<String>; 2]) -> Result<[String; 2], String> {
    let mut names = [0, 1].map(|side| given[side].as_deref().unwrap_or(UNNAMED[side]).to_owned());
    if names[0] == names[1] {
        names[0].push_str("-white");
        names[1].push_str("-black");
    }
    if names.iter().any(|name| name.chars().count() > MAX_NAME_LENGTH) {
        return Err(format!("a name is past the limit of {MAX_NAME_LENGTH} characters"));
    }
    Ok(names)
}
