//! Changes to a config from the command line.

use super::ConfigError;
use super::tree::{Node, Value};
use crate::error::{Origin, suggest};

/// A value that replaces a config's own.
#[derive(Clone, Debug)]
pub struct Override {
    /// The tables above the value, with dots between them.
    tables: String,
    node: Node,
}

impl Override {
    /// Reads the argument of `--set`: a dotted key, `=`, and a value whose text needs no quoting.
    /// An engine's keys are `engine.NAME.KEY`.
    ///
    /// # Errors
    /// If there is no `=`.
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
        let node =
            Node::from_argument(key.trim_matches('"'), value, &Origin::Named(argument.to_owned()));
        Self { tables: tables.to_owned(), node }
    }

    pub(super) fn is_of_engine(&self) -> bool {
        self.tables.starts_with("engine.")
    }

    pub(super) fn is_of_conditions(&self) -> bool {
        matches!(self.tables.as_str(), "rules" | "openings" | "adjudication")
    }

    /// A start that is given on the command line takes the place of the config's own openings.
    pub(super) fn displace_openings(&self, root: &mut Node) {
        let has_book = root.get("openings").is_some_and(|openings| openings.get("book").is_some());
        if let (Value::Table(entries), "moves", _) | (Value::Table(entries), "start_fen", true) =
            (&mut root.value, self.node.key.as_str(), has_book)
        {
            entries.retain(|entry| entry.key != "openings");
        }
    }

    pub(super) fn apply(&self, root: &mut Node) -> Result<(), ConfigError> {
        let origin = &self.node.origin;
        let table = match self.tables.strip_prefix("engine.") {
            Some(path) => {
                match path.rsplit_once('.').filter(|split| matches!(split.1, "options" | "env")) {
                    Some((name, inner)) => {
                        self.engine_table(root, name)?.entry(Node::empty_table(inner, origin))?
                    }
                    None => self.engine_table(root, path)?,
                }
            }
            None if self.tables == "engine" => {
                return Err(self.node.error("expected engine.NAME.KEY=VALUE"));
            }
            None if self.tables.is_empty() => root,
            None => root.entry(Node::empty_table(&self.tables, origin))?,
        };
        *table.entry(self.node.clone())? = self.node.clone();
        Ok(())
    }

    /// The table of the engine called `name`, which keeps that name whatever is changed in it.
    fn engine_table<'a>(
        &self,
        root: &'a mut Node,
        name: &str,
    ) -> Result<&'a mut Node, ConfigError> {
        let (origin, name) = (&self.node.origin, name.trim_matches('"'));
        let none = Node { value: Value::List(Vec::new()), ..Node::empty_table("engine", origin) };
        let engines = root.entry(none)?;
        let tables = engines.items().to_vec();
        let is_named = |table: &Node| {
            table.get("name").is_some_and(|given| given.text().is_ok_and(|given| given == name))
        };
        // A grid answers to its own name as a whole. Otherwise its members are told apart.
        let tables =
            if tables.iter().any(is_named) { tables } else { super::engines::expand(&tables)? };
        let Some(index) = tables.iter().position(is_named) else {
            let names: Vec<&str> =
                tables.iter().filter_map(|table| table.get("name")?.text().ok()).collect();
            return Err(
                origin.error(format!("no engine is called {name:?}; {}", suggest(name, &names)))
            );
        };
        engines.value = Value::List(tables);
        match &mut engines.value {
            Value::List(tables) => Ok(&mut tables[index]),
            _ => unreachable!("a list was just put there"),
        }
    }
}
