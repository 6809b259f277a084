//! An engine of a tournament: who plays, and under what limits.

use kriegbench_engine::{Kind, Settings};

use super::{CustomPlayer, CustomSlot, External, SearchLimits};
use crate::Variant;
use crate::script::Script;

#[derive(Clone, Debug, PartialEq)]
pub struct EngineConfig {
    /// Its name, which is the user's text and has no control characters.
    pub name: String,
    /// The variants that it plays. `None` for all.
    pub variants: Option<Vec<Variant>>,
    pub player: PlayerKind,
    pub limits: SearchLimits,
    /// The lines with which it opens a game of Kriegspiel as White, and as Black.
    pub scripts: [Option<Script>; 2],
}

#[derive(Clone, Debug, PartialEq)]
pub enum PlayerKind {
    Builtin(Settings),
    External(Box<External>),
    /// A person, or a player that a program supplies through the library.
    Custom(CustomSlot),
    /// The test driver, which sees the board and is never rated.
    Driver,
}

impl PlayerKind {
    /// The `kind` of the test driver in a spec.
    pub const DRIVER: &str = "driver";
}

impl EngineConfig {
    pub fn is_human(&self) -> bool {
        matches!(&self.player, PlayerKind::Custom(slot) if slot.is_human)
    }

    /// Whoever sits in a person's slot, if this is one.
    pub fn human(&self) -> Option<&dyn CustomPlayer> {
        match &self.player {
            PlayerKind::Custom(slot) if slot.is_human => slot.player.as_deref(),
            _ => None,
        }
    }

    pub fn is_built_in(&self) -> bool {
        matches!(self.player, PlayerKind::Builtin(_))
    }

    pub fn is_driver(&self) -> bool {
        matches!(self.player, PlayerKind::Driver)
    }

    pub fn has_script(&self) -> bool {
        self.scripts.iter().any(Option::is_some)
    }

    pub fn plays(&self, variant: Variant) -> bool {
        self.variants.as_ref().is_none_or(|variants| variants.contains(&variant))
    }

    pub fn external(&self) -> Option<&External> {
        match &self.player {
            PlayerKind::Builtin(_) | PlayerKind::Custom(_) | PlayerKind::Driver => None,
            PlayerKind::External(external) => Some(external),
        }
    }

    pub fn external_mut(&mut self) -> Option<&mut External> {
        match &mut self.player {
            PlayerKind::Builtin(_) | PlayerKind::Custom(_) | PlayerKind::Driver => None,
            PlayerKind::External(external) => Some(external),
        }
    }

    /// The particles and the probe fee of the built-in engine, where no other setting weakens it.
    pub fn grid_place(&self) -> Option<(u32, u32)> {
        let PlayerKind::Builtin(settings) = &self.player else { return None };
        let is_plain = settings.kind == Kind::Builtin
            && !settings.deaf
            && settings.blunder_rate == 0.0
            && !self.has_script();
        if is_plain { Some((settings.particles, settings.probe_fee)) } else { None }
    }
}
