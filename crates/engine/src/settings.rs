//! What can be set on a built-in player, and the named levels.

use kriegbench_board::OpenPlayer;
use kriegbench_referee::{Player, Setup};

use crate::baseline::{KriegspielBaseline, OpenBaseline};
use crate::kriegspiel::ParticlePlayer;
use crate::open::AlphaBeta;
use crate::{Dice, Searchable};

/// Which player it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// The engine: a particle filter in Kriegspiel, alpha-beta in open games.
    Builtin,
    /// A baseline that picks uniformly among the moves that make sense.
    Random,
    /// A baseline that takes back, takes with pawns, and otherwise plays as [`Kind::Random`].
    Recapture,
}

impl Kind {
    /// Every kind.
    pub const ALL: &[Self] = &[Self::Builtin, Self::Random, Self::Recapture];

    /// The name in configs.
    pub fn name(self) -> &'static str {
        match self {
            Self::Builtin => "builtin",
            Self::Random => "random",
            Self::Recapture => "recapture",
        }
    }
}

/// All that sets one built-in player apart from another. A baseline heeds only `salt`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// Which player it is.
    pub kind: Kind,
    /// The imagined positions that it holds in Kriegspiel.
    pub particles: u32,
    /// The centipawns that it charges itself for an illegal attempt.
    pub probe_fee: u32,
    /// Whether it ignores the opponent's illegal attempts and answers to `any`.
    pub deaf: bool,
    /// The positions that it searches for a move in an open game.
    pub nodes: u32,
    /// The most plies that it searches, if that is limited too.
    pub depth: Option<u32>,
    /// The share of its moves that it makes at random.
    pub blunder_rate: f64,
    /// Mixed into its seed, so that equal players can play unequal games.
    pub salt: u64,
}

impl Default for Settings {
    fn default() -> Self {
        Self::engine(64, 20, 2000, 0.0)
    }
}

impl Settings {
    /// The limit on `particles`.
    pub const MAX_PARTICLES: u32 = 1_000_000;
    /// The limit on `probe_fee`.
    pub const MAX_PROBE_FEE: u32 = 1_000_000;
    /// The limit on `nodes`.
    pub const MAX_NODES: u32 = 1_000_000_000;

    const fn engine(particles: u32, probe_fee: u32, nodes: u32, blunder_rate: f64) -> Self {
        Self {
            kind: Kind::Builtin,
            particles,
            probe_fee,
            deaf: false,
            nodes,
            depth: None,
            blunder_rate,
            salt: 0,
        }
    }

    /// A player for one game of Kriegspiel.
    pub fn kriegspiel_player(&self, setup: &Setup) -> Box<dyn Player> {
        let dice = Dice::new(setup.seed, self.salt);
        match self.kind {
            Kind::Builtin => Box::new(ParticlePlayer::new(self, setup, dice)),
            kind => Box::new(KriegspielBaseline::new(kind, setup, dice)),
        }
    }

    /// A player for one open game.
    pub fn open_player<P: Searchable + 'static>(&self, seed: u64) -> Box<dyn OpenPlayer<P>> {
        let dice = Dice::new(seed, self.salt);
        match self.kind {
            Kind::Builtin => Box::new(AlphaBeta::new(self, dice)),
            kind => Box::new(OpenBaseline::new(kind, dice)),
        }
    }

    /// These settings with defaults in place of those that have no effect in open games, or in
    /// Kriegspiel. Two players for which this is equal play those games alike.
    #[must_use]
    pub fn relevant_part(&self, is_open: bool) -> Self {
        let Self { kind, blunder_rate, salt, .. } = *self;
        let common = Self { kind, blunder_rate, salt, ..Self::default() };
        if is_open {
            Self { nodes: self.nodes, depth: self.depth, ..common }
        } else {
            Self { nodes: common.nodes, depth: None, ..*self }
        }
    }
}

/// Settings under a name.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Level {
    /// The name in configs.
    pub name: &'static str,
    /// What it stands for.
    pub settings: Settings,
}

impl Level {
    /// The levels, weakest first. `results/levels.md` tells how they were spaced.
    pub const ALL: &[Self] = &[
        Self { name: "recruit", settings: Settings::engine(3, 20, 60, 0.221) },
        Self { name: "cadet", settings: Settings::engine(3, 20, 117, 0.073) },
        Self { name: "captain", settings: Settings::engine(4, 20, 199, 0.0) },
        Self { name: "colonel", settings: Settings::engine(13, 20, 1514, 0.0) },
        Self { name: "general", settings: Settings::engine(1024, 20, 8000, 0.0) },
    ];
}
