//! Entrants that play alike.

use crate::game::{Entrant, PlayerKind, Variant};

impl Entrant {
    /// Whether the two differ in nothing that bears on their play in `variant`.
    pub(crate) fn is_twin_of(&self, other: &Self, variant: Variant) -> bool {
        let is_same_brain = match (&self.player, &other.player) {
            (PlayerKind::Builtin(one), PlayerKind::Builtin(other)) => {
                one.relevant_part(variant.is_open()) == other.relevant_part(variant.is_open())
            }
            (PlayerKind::Custom(_), _) => false,
            (one, other) => one == other,
        };
        // Clocks make even equal engines play unequal games.
        is_same_brain && self.limits == other.limits && !self.limits.is_timed()
    }
}
