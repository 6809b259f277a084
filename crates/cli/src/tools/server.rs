//! A built-in player, as an engine that other programs can run.

use kriegbench_board::Limits;
use kriegbench_engine::Settings;
use kriegbench_external::{Dialect, ServedGame};
use kriegbench_game::{EngineConfig, PlayerKind, Variant};
use kriegbench_referee::{Player, Setup};
use kriegbench_tournament::ConfigError;
use kriegbench_tournament::config::{Node, engine, spec, uci_options};

/// Serves one spec over UCI and its Kriegspiel extension.
#[derive(Clone, Debug)]
pub struct Server {
    /// The spec, with the options that have been set since.
    table: Node,
    engine: EngineConfig,
    settings: Settings,
    /// Whether the spec sets the nodes, which then cap every search.
    has_own_nodes: bool,
}

impl Server {
    /// A server for the player that `spec` describes.
    ///
    /// # Errors
    /// If `spec` is not that of a built-in player without a clock.
    pub fn new(spec: &str) -> Result<Self, ConfigError> {
        Self::of_table(spec::table("engine", spec)?)
    }

    fn of_table(table: Node) -> Result<Self, ConfigError> {
        let engine = engine::read(&table)?;
        let has_own_nodes = ["nodes", "level"].iter().any(|key| table.get(key).is_some());
        if engine.has_script() {
            return Err(table.error("a script is played by whoever runs the engine; give it there"));
        }
        match engine.player {
            PlayerKind::Builtin(settings) if !engine.limits.is_timed() => {
                Ok(Self { table, engine, settings, has_own_nodes })
            }
            _ => {
                Err(table
                    .error("this serves a built-in player, whose time is set by whoever runs it"))
            }
        }
    }

    /// The settings that a player inside the process would have under these limits.
    fn settings_for(&self, limits: &Limits<'_>) -> Settings {
        let mut settings = self.settings;
        let has_limit = limits.nodes.is_some()
            || limits.depth.is_some()
            || limits.move_time.is_some()
            || limits.clocks != [None; 2];
        if has_limit && !self.has_own_nodes {
            settings.nodes = Settings::MAX_NODES;
        }
        settings
    }
}

impl kriegbench_external::ServedEngine for Server {
    fn name(&self) -> String {
        let version = env!("CARGO_PKG_VERSION");
        let revision = self.settings.engine_revision;
        format!("kriegbench {version} {} (revision {revision})", self.engine.name)
    }

    fn options(&self) -> Vec<String> {
        uci_options::of(&self.engine).iter().map(uci_options::UciOption::declaration).collect()
    }

    fn with_option(&self, name: &str, value: &str) -> Result<Option<Self>, String> {
        let options = uci_options::of(&self.engine);
        let Some(option) = options.iter().find(|own| own.name.eq_ignore_ascii_case(name)) else {
            return Ok(None);
        };
        let mut table = self.table.clone();
        let changed = option.set(&mut table, value).and_then(|()| Self::of_table(table));
        changed.map(Some).map_err(|error| error.message().to_owned())
    }

    fn kriegspiel(&self, setup: &Setup) -> Box<dyn Player> {
        self.settings.kriegspiel_player(setup)
    }

    fn dialects(&self) -> Vec<Dialect> {
        let mut dialects: Vec<Dialect> =
            Variant::ALL.iter().map(|variant| variant.game_loop().dialect()).collect();
        // Those of standard UCI come first.
        dialects.sort_by_key(|dialect| !matches!(dialect, Dialect::Chess | Dialect::Chess960));
        dialects
    }

    fn perfect_info(&self, dialect: Dialect) -> Option<ServedGame> {
        let variant =
            Variant::ALL.iter().find(|variant| variant.game_loop().dialect() == dialect)?;
        let server = self.clone();
        variant.game_loop().served_game(Box::new(move |limits| server.settings_for(limits)))
    }
}
