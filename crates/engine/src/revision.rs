//! The table of the engine's revisions: the defaults, the levels and the players of each.
//!
//! A seed must name its game for good, so a released revision never changes. A change of play is a
//! new row here, with code of its own wherever sharing would change an earlier revision's digest.

use kriegbench_board::{Choice, Ending, Game, Limits, PerfectInfoPlayer, Rules};
use kriegbench_referee::{Answer, Attempt, Player, Setup, Whose};

use crate::baseline::{KriegspielBaseline, PerfectInfoBaseline};
use crate::kriegspiel::{neural, revision_1, revision_2, revision_3};
use crate::perfect_info::AlphaBeta;
use crate::{Kind, Level, Rng, Searchable, Settings};

/// The newest revision of the engine. A seed names a game only together with a revision.
pub const REVISION: u32 = NEWEST.defaults.engine_revision;

const NEWEST: &Revision = &REVISIONS[REVISIONS.len() - 1];

/// Oldest first. `results/levels.md` tells how the levels were spaced.
const REVISIONS: &[Revision] = &[
    Revision {
        defaults: DEFAULTS_1,
        levels: &[
            level(
                "recruit",
                Settings { particles: 3, nodes: 60, blunder_rate: 0.221, ..DEFAULTS_1 },
            ),
            level(
                "cadet",
                Settings { particles: 3, nodes: 117, blunder_rate: 0.073, ..DEFAULTS_1 },
            ),
            level("captain", Settings { particles: 4, nodes: 199, ..DEFAULTS_1 }),
            level("colonel", Settings { particles: 13, nodes: 1514, ..DEFAULTS_1 }),
            level("general", Settings { particles: 1024, nodes: 8000, ..DEFAULTS_1 }),
        ],
        kriegspiel_player: |settings, setup, rng| {
            Box::new(revision_1::Engine::new(settings, setup, rng))
        },
    },
    Revision {
        defaults: DEFAULTS_2,
        levels: &[
            level("recruit", Settings { particles: 1, probe_fee: 0, nodes: 21, ..DEFAULTS_2 }),
            level("cadet", Settings { particles: 3, probe_fee: 5, nodes: 57, ..DEFAULTS_2 }),
            level("captain", Settings { particles: 9, probe_fee: 10, nodes: 199, ..DEFAULTS_2 }),
            level("colonel", Settings { particles: 55, probe_fee: 15, nodes: 1514, ..DEFAULTS_2 }),
            level("general", Settings { particles: 1024, nodes: 8000, ..DEFAULTS_2 }),
        ],
        kriegspiel_player: |settings, setup, rng| {
            let weights = &revision_2::WEIGHTS;
            Box::new(neural::Engine::new(revision_2::DESIGN, weights, settings, setup, rng))
        },
    },
    Revision {
        defaults: DEFAULTS_3,
        levels: &[
            level(
                "novice",
                Settings {
                    particles: 1,
                    probe_fee: 0,
                    nodes: 21,
                    blunder_rate: 0.125,
                    ..DEFAULTS_3
                },
            ),
            level("recruit", Settings { particles: 1, probe_fee: 4, nodes: 21, ..DEFAULTS_3 }),
            level("cadet", Settings { particles: 3, probe_fee: 8, nodes: 57, ..DEFAULTS_3 }),
            level("captain", Settings { particles: 10, probe_fee: 12, nodes: 199, ..DEFAULTS_3 }),
            level("colonel", Settings { particles: 91, probe_fee: 16, nodes: 1514, ..DEFAULTS_3 }),
            level("general", Settings { particles: 1024, nodes: 8000, ..DEFAULTS_3 }),
        ],
        kriegspiel_player: |settings, setup, rng| {
            let weights = &revision_3::WEIGHTS;
            Box::new(neural::Engine::new(revision_3::DESIGN, weights, settings, setup, rng))
        },
    },
];

const DEFAULTS_1: Settings = Settings {
    kind: Kind::Builtin,
    engine_revision: 1,
    particles: 64,
    probe_fee: 20,
    deaf: false,
    nodes: 2000,
    depth: None,
    blunder_rate: 0.0,
    salt: 0,
};

const DEFAULTS_2: Settings = Settings { engine_revision: 2, ..DEFAULTS_1 };
const DEFAULTS_3: Settings = Settings { engine_revision: 3, ..DEFAULTS_1 };

const fn level(name: &'static str, settings: Settings) -> Level {
    Level { name, settings }
}

struct Revision {
    /// Their `engine_revision` is the number of this revision.
    defaults: Settings,
    /// Weakest first.
    levels: &'static [Level],
    kriegspiel_player: fn(&Settings, &Setup, Rng) -> Box<dyn Player>,
}

impl Revision {
    fn find(number: u32) -> Option<&'static Self> {
        REVISIONS.iter().find(|revision| revision.defaults.engine_revision == number)
    }
}

impl Default for Settings {
    /// The defaults of the newest revision.
    fn default() -> Self {
        NEWEST.defaults
    }
}

impl Settings {
    /// The defaults of a revision of the engine, or `None` if this release has no such revision.
    pub fn of_revision(revision: u32) -> Option<Self> {
        Some(Revision::find(revision)?.defaults)
    }

    /// A player for one game of Kriegspiel.
    ///
    /// An engine whose `engine_revision` this release does not have forfeits at its first turn,
    /// with [`Ending::Crash`]. [`Settings::of_revision`] tells beforehand whether it exists.
    pub fn kriegspiel_player(&self, setup: &Setup) -> Box<dyn Player> {
        let rng = Rng::new(setup.seed, self.salt);
        match (self.kind, Revision::find(self.engine_revision)) {
            (Kind::Builtin, Some(revision)) => (revision.kriegspiel_player)(self, setup, rng),
            (Kind::Builtin, None) => Box::new(UnknownRevision),
            (baseline, _) => Box::new(KriegspielBaseline::new(baseline, setup, rng)),
        }
    }

    /// A player for one perfect-information game. All revisions so far share its search. An unknown
    /// `engine_revision` forfeits, as in [`Settings::kriegspiel_player`].
    pub fn open_player<P: Searchable + 'static>(&self, seed: u64) -> Box<dyn PerfectInfoPlayer<P>> {
        let rng = Rng::new(seed, self.salt);
        match (self.kind, Revision::find(self.engine_revision)) {
            (Kind::Builtin, Some(_)) => Box::new(AlphaBeta::new(self, rng)),
            (Kind::Builtin, None) => Box::new(UnknownRevision),
            (baseline, _) => Box::new(PerfectInfoBaseline::new(baseline, rng)),
        }
    }
}

#[cfg(feature = "training")]
impl neural::training::Trainer {
    /// Trains the newest revision, from the weights of the one before.
    pub fn of_newest_revision(plan: neural::training::Plan) -> Self {
        let (design, inherited) = (revision_3::DESIGN, &*revision_2::WEIGHTS);
        Self::new(neural::training::Lineage { design, predecessor: DEFAULTS_2, inherited }, plan)
    }
}

impl Level {
    /// The levels of the newest revision, weakest first.
    pub const ALL: &[Self] = NEWEST.levels;

    /// The levels of a revision, weakest first, or `None` if this release has no such revision.
    pub fn of_revision(revision: u32) -> Option<&'static [Self]> {
        Some(Revision::find(revision)?.levels)
    }
}

/// Forfeits at once, so that no game is played by one revision under the number of another.
struct UnknownRevision;

impl Player for UnknownRevision {
    fn attempt(&mut self, _: &Limits<'_>) -> Result<Attempt, Ending> {
        Err(Ending::Crash)
    }

    fn hear(&mut self, _: Whose, _: &Answer) {}
}

impl<P: Rules> PerfectInfoPlayer<P> for UnknownRevision {
    fn choose(&mut self, _: &Game<P>, _: &Limits<'_>) -> Result<Choice<P::Move>, Ending> {
        Err(Ending::Crash)
    }
}
