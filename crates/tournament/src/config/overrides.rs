//! Changes to a config from the command line.

use super::checked::Config;
use super::error::{ConfigError, Origin, suggest};
use super::tree::{Node, Value};
use super::{grid, settings};

#[derive(Clone, Debug)]
pub struct Override {
    /// The tables above the value, with dots between them.
    tables: String,
    node: Node,
}

impl Override {
    /// Reads the argument of `--set`: a dotted key, `=`, and a value whose text needs no quoting.
    /// An engine's keys are `engine.NAME.KEY`.
    pub fn parse(assignment: &str) -> Result<Self, ConfigError> {
        let argument = format!("--set {assignment}");
        match assignment.split_once('=') {
            Some((key, value)) => Ok(Self::new(&argument, key.trim(), value)),
            None => Err(Origin::Named(argument).error("expected KEY=VALUE")),
        }
    }

    /// Sets the dotted `key`. An error in `value` is blamed on `argument`.
    pub fn new(argument: &str, key: &str, value: &str) -> Self {
        let (tables, key) = key.rsplit_once('.').unwrap_or(("", key));
        let origin = Origin::Named(argument.to_owned());
        let node = Node::from_argument(key.trim_matches('"'), value, &origin);
        Self { tables: tables.to_owned(), node }
    }

    /// Its whole key, with dots.
    pub fn key(&self) -> String {
        if self.tables.is_empty() {
            self.node.key.clone()
        } else {
            format!("{}.{}", self.tables, self.node.key)
        }
    }

    /// Whether a user typed it, unlike a default that a command lays under the arguments.
    pub fn is_argument(&self) -> bool {
        self.node.origin.is_argument()
    }

    /// Whether it gave `node` as a whole.
    pub fn is_origin_of(&self, node: &Node) -> bool {
        let origins = (&self.node.origin, &node.origin);
        self.node.key == node.key
            && matches!(origins, (Origin::Named(own), Origin::Named(other)) if own == other)
    }

    /// Whether it names one variant, and no list of them.
    pub fn picks_variant(&self) -> bool {
        self.key() == "variants" && self.node.items().len() == 1
    }

    /// The name of the engine that it changes.
    pub fn engine(&self) -> Option<&str> {
        let path = self.tables.strip_prefix("engine.")?;
        let name = path.strip_suffix(".options").or(path.strip_suffix(".env")).unwrap_or(path);
        Some(name.trim_matches('"'))
    }

    /// A warning that it has no effect, for this `reason`.
    pub fn warning(&self, reason: &str) -> String {
        format!("{} has no effect: {reason}", self.node.origin)
    }

    /// Why it changes no move of any game of `config`, if that is so.
    pub fn why_no_effect(&self, config: &Config) -> Option<&'static str> {
        let key = self.node.key.as_str();
        let variants = &config.variants;
        match self.tables.as_str() {
            "" if matches!(key, "seed" | "variants" | "include" | "engine") => None,
            "" if matches!(key, "rules" | "openings" | "adjudication") => None,
            "rules" if key == "referee" && variants.iter().all(|each| each.has_perfect_info()) => {
                Some("only Kriegspiel has a referee")
            }
            "adjudication" if !variants.iter().any(|each| each.has_perfect_info()) => {
                Some("Kriegspiel games are not adjudicated")
            }
            "rules" | "openings" | "adjudication" => None,
            _ if self.is_of_engine() => {
                let engine = &config.engines[config.engine_index(self.engine()?)?];
                let setting = settings::find(key)?;
                let counts = variants.iter().any(|&variant| setting.counts_in(variant));
                if engine.is_built_in() && !counts {
                    return Some("this setting does not count in this variant");
                }
                None
            }
            _ => Some("this key is about a whole run, and changes no move of a game"),
        }
    }

    pub fn is_of_engine(&self) -> bool {
        self.tables.starts_with("engine.")
    }

    pub(super) fn is_of_conditions(&self) -> bool {
        matches!(self.tables.as_str(), "rules" | "openings" | "adjudication")
    }

    /// A start that is given on the command line takes the place of the config's own openings.
    pub(super) fn displace_openings(&self, root: &mut Node) {
        let has_book = root.get("openings").is_some_and(|openings| openings.get("book").is_some());
        if self.node.key == "moves" || (self.node.key == "start_fen" && has_book) {
            root.remove("openings");
        }
    }

    pub fn apply(&self, root: &mut Node) -> Result<(), ConfigError> {
        let origin = &self.node.origin;
        let table = if let Some(path) = self.tables.strip_prefix("engine.") {
            match path.rsplit_once('.') {
                Some((name, inner @ ("options" | "env"))) => {
                    engine_table(root, name, origin)?.entry(Node::empty_table(inner, origin))?
                }
                _ => engine_table(root, path, origin)?,
            }
        } else if self.tables == "engine" {
            return Err(self.node.error("expected engine.NAME.KEY=VALUE"));
        } else if self.tables.is_empty() {
            root
        } else {
            let mut names = self.tables.split('.');
            names.try_fold(root, |table, name| table.entry(Node::empty_table(name, origin)))?
        };
        table.set(self.node.clone())
    }
}

/// The table of the engine called `name`, which keeps that name whatever is changed in it.
fn engine_table<'a>(
    root: &'a mut Node,
    name: &str,
    origin: &Origin,
) -> Result<&'a mut Node, ConfigError> {
    let name = name.trim_matches('"');
    let engines = root.entry(Node::new("engine", Value::List(Vec::new()), origin))?;
    let is_named = |table: &Node| !name.is_empty() && grid::name_of(table) == name;
    let mut tables = engines.items().to_vec();
    // A grid answers to its own name as a whole. Otherwise its members are told apart.
    if !tables.iter().any(is_named) {
        tables = grid::expand(&tables)?;
    }
    let Some(index) = tables.iter().position(is_named) else {
        let names: Vec<&str> = tables.iter().map(grid::name_of).collect();
        let hint = suggest(name, &names);
        return Err(origin.error(format!("no engine is called {name:?}; {hint}")));
    };
    engines.value = Value::List(tables);
    Ok(&mut engines.items_mut()[index])
}
