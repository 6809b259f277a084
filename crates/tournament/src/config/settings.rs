//! The one table of an engine's keys.
//!
//! A row gives a key its type, its range, the players that have it and the variants in which it
//! counts. Configs, specs, grids, manifests, replay lines, calibrations and the comparison with a
//! stored run all read this table. A built-in player's defaults belong to its engine revision.

use std::ops::RangeInclusive;

use kriegbench_engine::{Kind, Level, REVISION, Settings};
use kriegbench_game::{CustomSlot, Variant};
use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value as Json, json};

use self::Class::{Baseline, Custom, Engine, External};
use super::schema;
use super::value_type::ValueType;

/// In the order in which a spec states them.
pub const SETTINGS: &[Setting] = &[
    Setting::new("name", ALL, ValueType::Identity(schema::of::<String>))
        .free()
        .about("Its name in the tables"),
    Setting::new("kind", &[Engine, Baseline, Custom], ValueType::Identity(kind_schema))
        .grid(0, "")
        .about("The built-in engine, or a fixed baseline"),
    Setting::new("level", &[Engine], ValueType::Identity(level_schema))
        .grid(1, "")
        .about("A built-in level to start from"),
    Setting::new("command", &[External], ValueType::Identity(schema::of::<String>))
        .free()
        .about("The program of an external engine"),
    Setting::new("args", &[External], ValueType::Words(|v| &mut v.external.program.args))
        .about("That program's arguments"),
    Setting::new("dir", &[External], ValueType::Path(|v| &mut v.external.program.dir))
        .free()
        .about("The folder in which it starts"),
    Setting::new("env", &[External], ValueType::Env)
        .about("More variables for its environment. Their values are never stored or printed"),
    Setting::new("options", &[External], ValueType::Table(|v| &mut v.external.program.options))
        .about("Its UCI options. Lists multiply into a grid"),
    Setting::new(
        "particles",
        &[Engine],
        ValueType::Count(PARTICLES, |v| &mut v.settings.particles),
    )
    .only_in(Games::Kriegspiel)
    .grid(2, "p")
    .search(Scale::Logarithmic { offset: 0.0 }, [1.0, 1024.0])
    .about("Strength in Kriegspiel: the positions that it imagines"),
    Setting::new(
        "probe_fee",
        &[Engine],
        ValueType::Count(PROBE_FEES, |v| &mut v.settings.probe_fee),
    )
    .only_in(Games::Kriegspiel)
    .grid(3, "fee")
    .search(Scale::Logarithmic { offset: 20.0 }, [0.0, 2000.0])
    .about("Centipawns that it charges itself for an illegal attempt"),
    Setting::new("nodes", &[Engine, External], ValueType::Limit(NODES, |v| &mut v.nodes))
        .only_in(Games::PerfectInfo)
        .grid(5, "n")
        .search(Scale::Logarithmic { offset: 0.0 }, [10.0, 32_000.0])
        .about("Strength outside Kriegspiel: the positions that it searches"),
    Setting::new("depth", &[Engine, External], ValueType::Limit(1..=1000, |v| &mut v.depth))
        .only_in(Games::PerfectInfo)
        .grid(6, "d")
        .search(Scale::Linear, [1.0, 10.0])
        .about("The plies that it searches"),
    Setting::new("deaf", &[Engine], ValueType::Flag(|v| &mut v.settings.deaf))
        .only_in(Games::Kriegspiel)
        .grid(4, "deaf")
        .about("Ignore the opponent's illegal attempts and questions"),
    Setting::new("blunder_rate", &[Engine], ValueType::Share(|v| &mut v.settings.blunder_rate))
        .grid(9, "blunder")
        .search(Scale::SquareRoot, [0.0, 1.0])
        .about("The share of its moves that it makes at random"),
    Setting::new("salt", &[Engine, Baseline], ValueType::Seed(|v| &mut v.settings.salt))
        .grid(10, "salt")
        .about("Mixed into its seed"),
    Setting::new(
        "timeout_ms",
        &[External],
        ValueType::Millis(1, |v| &mut v.external.program.timeout),
    )
    .free()
    .about("The limit on any one wait for it"),
    Setting::new("restart", &[External], ValueType::Flag(|v| &mut v.external.program.restart))
        .free()
        .about("Start it afresh for each game"),
    Setting::new("revision", &[External], ValueType::Text(|v| &mut v.external.revision))
        .about("Its version, for the record"),
    Setting::new("inputs", &[External], ValueType::Paths(|v| &mut v.external.inputs))
        .free()
        .about("More files, folders or globs on which its play depends"),
    Setting::new("movetime_ms", ALL, ValueType::Millis(1, |v| &mut v.move_time))
        .grid(7, "ms")
        .search(Scale::Logarithmic { offset: 0.0 }, [1.0, 100.0])
        .about("The time for each move"),
    Setting::new("tc", ALL, ValueType::TimeControl(|v| &mut v.time_control))
        .grid(8, "tc")
        .about("A time control in seconds, such as 10+0.1"),
    Setting::new("margin_ms", ALL, ValueType::Millis(0, |v| &mut v.margin))
        .about("By how much it may overstep its time"),
    Setting::new("white_script", NOT_CUSTOM, ValueType::Script(|v| &mut v.scripts[0]))
        .only_in(Games::Kriegspiel)
        .about("A fixed line with which it opens as White"),
    Setting::new("black_script", NOT_CUSTOM, ValueType::Script(|v| &mut v.scripts[1]))
        .only_in(Games::Kriegspiel)
        .about("A fixed line with which it opens as Black"),
    Setting::new(
        REVISION_KEY,
        &[Engine, Baseline],
        ValueType::Identity(|| schema::count(1, REVISION.into())),
    )
    .grid(11, "rev")
    .about("Which revision of the built-in engine plays"),
    Setting::new("variants", ALL, ValueType::Identity(|| schema::list_of(&variant_schema())))
        .free()
        .about("The variants that it plays"),
    Setting::new("rating", ALL, ValueType::Identity(schema::of::<Rating>))
        .free()
        .about("Where a calibration put it"),
];

pub(crate) const REVISION_KEY: &str = "engine_revision";
/// No rating is further than this from its anchor.
pub const MAX_ELO: f64 = 4000.0;

const ALL: &[Class] = &[Engine, Baseline, External, Custom];
const NOT_CUSTOM: &[Class] = &[Engine, Baseline, External];
const PARTICLES: RangeInclusive<u32> = 1..=Settings::MAX_PARTICLES;
const PROBE_FEES: RangeInclusive<u32> = 0..=Settings::MAX_PROBE_FEE;
const NODES: RangeInclusive<u32> = 1..=Settings::MAX_NODES;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Rating {
    /// Its Elo above the anchor
    #[schemars(range(min = -MAX_ELO, max = MAX_ELO))]
    pub elo: Option<f64>,
    /// Half the width of the 95% interval
    #[serde(default)]
    #[schemars(range(min = 0, max = MAX_ELO))]
    pub margin: f64,
    /// The engine that it was measured from
    pub anchor: Option<String>,
    /// The variant that it was measured in
    #[schemars(extend("enum" = variant_schema()["enum"]))]
    pub variant: Option<String>,
}

pub fn find(key: &str) -> Option<&'static Setting> {
    SETTINGS.iter().find(|setting| setting.key == key)
}

pub fn keys() -> Vec<&'static str> {
    SETTINGS.iter().map(|setting| setting.key).collect()
}

pub fn schema() -> Json {
    let key = |setting: &Setting| {
        let value = setting.value_type.schema();
        let values = if setting.grid.is_some() { schema::list_of(&value) } else { value };
        (setting.key, schema::described(values, setting.about))
    };
    schema::table_of(&SETTINGS.iter().map(key).collect())
}

pub(super) fn variant_schema() -> Json {
    json!({ "enum": Vec::from_iter(Variant::ALL.iter().map(|variant| variant.name())) })
}

fn kind_schema() -> Json {
    let kinds = Kind::ALL.iter().map(|kind| kind.name()).chain(CustomSlot::KINDS);
    json!({ "enum": Vec::from_iter(kinds) })
}

fn level_schema() -> Json {
    json!({ "enum": Vec::from_iter(Level::ALL.iter().map(|level| level.name)) })
}

pub struct Setting {
    pub key: &'static str,
    about: &'static str,
    /// The players that have it.
    pub(super) classes: &'static [Class],
    pub(super) value_type: ValueType,
    /// The games in which it changes a built-in player's play.
    games: Games,
    /// Set if a list of values multiplies into a grid.
    pub(super) grid: Option<GridAxis>,
    /// Set if `calibrate` and `tune` can vary it.
    pub search: Option<SearchRange>,
    /// Whether it may change while a run is resumed. Files are held to their digests instead of
    /// their paths, so that a run can be moved.
    pub(super) is_free: bool,
}

/// The sorts of player, as far as their keys differ.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Class {
    Engine,
    /// A built-in player whose play never changes, such as `random`.
    Baseline,
    External,
    /// A person, a player that a program brings along, or the test driver.
    Custom,
}

#[derive(Clone, Copy)]
enum Games {
    All,
    Kriegspiel,
    PerfectInfo,
}

#[derive(Clone, Copy)]
pub(super) struct GridAxis {
    /// Its place in the names of a grid's engines. Game ids rest on those, so it never changes.
    pub(super) order: u32,
    /// What stands before its value in a name.
    pub(super) prefix: &'static str,
}

/// Where a calibration looks for a setting's value unless it is told otherwise. Stored calibrations
/// rest on it, so it never changes.
#[derive(Clone, Copy)]
pub struct SearchRange {
    pub scale: Scale,
    pub range: [f64; 2],
}

/// The scale on which a setting's effect is about even.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Scale {
    Linear,
    /// The logarithm of the value plus `offset`.
    Logarithmic {
        offset: f64,
    },
    /// For a share, whose first few percent matter most.
    SquareRoot,
}

impl Setting {
    const fn new(key: &'static str, classes: &'static [Class], value_type: ValueType) -> Self {
        Self {
            key,
            about: "",
            classes,
            value_type,
            games: Games::All,
            grid: None,
            search: None,
            is_free: false,
        }
    }

    const fn about(mut self, about: &'static str) -> Self {
        self.about = about;
        self
    }

    const fn only_in(mut self, games: Games) -> Self {
        self.games = games;
        self
    }

    const fn grid(mut self, order: u32, prefix: &'static str) -> Self {
        self.grid = Some(GridAxis { order, prefix });
        self
    }

    const fn search(mut self, scale: Scale, range: [f64; 2]) -> Self {
        self.search = Some(SearchRange { scale, range });
        self
    }

    const fn free(mut self) -> Self {
        self.is_free = true;
        self
    }

    /// Whether it changes a built-in player's play in `variant`.
    pub(super) fn counts_in(&self, variant: Variant) -> bool {
        match self.games {
            Games::All => true,
            Games::Kriegspiel => !variant.has_perfect_info(),
            Games::PerfectInfo => variant.has_perfect_info(),
        }
    }
}
