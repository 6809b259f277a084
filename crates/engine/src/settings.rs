//! What can be set on a built-in player, and the named levels.

use kriegbench_board::PerfectInfoPlayer;
use kriegbench_referee::{Player, Setup};

use crate::baseline::{KriegspielBaseline, PerfectInfoBaseline};
use crate::revision::{self, NEWEST, Revision};
use crate::{Rng, Searchable};

/// Which player it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// The engine: a particle filter in Kriegspiel, alpha-beta in perfect-information games.
    Builtin,
    /// A baseline that picks uniformly among the moves that it does not know to be illegal.
    Random,
    /// A baseline that recaptures, captures with pawns, and otherwise plays as [`Kind::Random`].
    Recapture,
    /// A baseline that plays as [`Kind::Recapture`], but whose bare king in Kriegspiel tries the most
    /// central square first.
    Evader,
}

impl Kind {
    /// Every kind.
    pub const ALL: &[Self] = &[Self::Builtin, Self::Random, Self::Recapture, Self::Evader];

    /// The name in configs.
    pub fn name(self) -> &'static str {
        match self {
            Self::Builtin => "builtin",
            Self::Random => "random",
            Self::Recapture => "recapture",
            Self::Evader => "evader",
        }
    }
}

/// All that sets one built-in player apart from another. A baseline uses only `salt`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
    /// Which player it is.
    pub kind: Kind,
    /// Which revision of the engine plays, from 1 to [`REVISION`](crate::REVISION). To change it,
    /// start from [`Settings::of_revision`], since each revision has defaults of its own.
    pub engine_revision: u32,
    /// The number of sampled positions that make up its belief in Kriegspiel. It also sets the
    /// depth of the search against a bare king.
    pub particles: u32,
    /// The centipawns that it charges itself for an illegal attempt.
    pub probe_fee: u32,
    /// Whether it ignores the opponent's illegal attempts and answers to `any`.
    pub deaf: bool,
    /// The most positions that it searches for a move in a perfect-information game.
    pub nodes: u32,
    /// The most plies that it searches, if that is limited too.
    pub depth: Option<u32>,
    /// The share of its moves that it makes at random.
    pub blunder_rate: f64,
    /// Mixed into its seed, so that equal players can play unequal games.
    pub salt: u64,
}

impl Default for Settings {
    /// The defaults of the newest revision.
    fn default() -> Self {
        NEWEST.defaults
    }
}

impl Settings {
    /// The limit on `particles`.
    pub const MAX_PARTICLES: u32 = 1_000_000;
    /// The limit on `probe_fee`.
    pub const MAX_PROBE_FEE: u32 = 1_000_000;
    /// The limit on `nodes`.
    pub const MAX_NODES: u32 = 1_000_000_000;

    /// The defaults of a revision of the engine, or `None` if this release has no such revision.
    pub fn of_revision(revision: u32) -> Option<Self> {
        Some(Revision::find(revision)?.defaults)
    }

    /// A player for one game of Kriegspiel.
    ///
    /// An engine whose `engine_revision` this release does not have forfeits at its first turn,
    /// with [`Ending::Crash`](kriegbench_board::Ending::Crash). [`Settings::of_revision`] tells
    /// beforehand whether a revision exists.
    pub fn kriegspiel_player(&self, setup: &Setup) -> Box<dyn Player> {
        let rng = Rng::new(setup.seed, self.salt);
        match self.kind {
            Kind::Builtin => revision::kriegspiel_player(self, setup, rng),
            kind => Box::new(KriegspielBaseline::new(kind, setup, rng)),
        }
    }

    /// A player for one perfect-information game. An unknown `engine_revision` forfeits, as in
    /// [`Settings::kriegspiel_player`].
    pub fn open_player<P: Searchable + 'static>(&self, seed: u64) -> Box<dyn PerfectInfoPlayer<P>> {
        let rng = Rng::new(seed, self.salt);
        match self.kind {
            Kind::Builtin => revision::open_player(self, rng),
            kind => Box::new(PerfectInfoBaseline::new(kind, rng)),
        }
    }
}

/// Settings under a name. A level belongs to the revision that its settings state.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Level {
    /// The name in configs.
    pub name: &'static str,
    /// What it stands for.
    pub settings: Settings,
}

impl Level {
    /// The levels of the newest revision, weakest first.
    pub const ALL: &[Self] = NEWEST.levels;

    /// The levels of a revision, weakest first, or `None` if this release has no such revision.
    pub fn of_revision(revision: u32) -> Option<&'static [Self]> {
        Some(Revision::find(revision)?.levels)
    }
}
