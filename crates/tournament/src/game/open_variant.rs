//! What each open variant needs in a tournament, besides its rules and its evaluation.

use kriegbench_engine::{Dice, Searchable};
use kriegbench_external::Dialect;

pub(crate) trait OpenVariant: Searchable + 'static {
    /// What an external engine is told that it plays.
    const DIALECT: Dialect;

    /// The start of a game that is given none, if the variant draws it by lot.
    fn drawn_start(_dice: &mut Dice) -> Option<Self> {
        None
    }

    /// Why games cannot start from this well-formed position.
    fn flaw_as_start(&self) -> Option<&'static str> {
        None
    }
}
