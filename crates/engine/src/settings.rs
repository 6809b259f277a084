//! What can be set on a built-in player, and the named levels.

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
    /// A baseline that plays as [`Kind::Recapture`] where that captures, but otherwise steps to and fro
    /// and keeps its king beside its men.
    Turtle,
}

impl Kind {
    pub const ALL: &[Self] =
        &[Self::Builtin, Self::Random, Self::Recapture, Self::Evader, Self::Turtle];

    /// The name in configs.
    pub fn name(self) -> &'static str {
        match self {
            Self::Builtin => "builtin",
            Self::Random => "random",
            Self::Recapture => "recapture",
            Self::Evader => "evader",
            Self::Turtle => "turtle",
        }
    }
}

/// All that sets one built-in player apart from another. A baseline uses only `salt`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Settings {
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

impl Settings {
    pub const MAX_PARTICLES: u32 = 1_000_000;
    pub const MAX_PROBE_FEE: u32 = 1_000_000;
    pub const MAX_NODES: u32 = 1_000_000_000;
}

/// Settings under a name. A level belongs to the revision that its settings state.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Level {
    /// The name in configs.
    pub name: &'static str,
    pub settings: Settings,
}
