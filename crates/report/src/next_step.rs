//! What a command suggests doing after it.

use std::fmt::Display;
use std::path::Path;

use crate::game::shell_quote;

/// A need, and what to type for it.
pub struct NextStep {
    need: String,
    action: String,
}

impl NextStep {
    /// `need` goes on from "To", as in "see all tables".
    pub fn new(need: impl Display, action: impl Display) -> Self {
        Self { need: format!("To {need}:"), action: action.to_string() }
    }

    /// The step `kriegbench COMMAND PATH FLAGS`.
    pub fn command(need: impl Display, command: &str, path: &Path, flags: &str) -> Self {
        let path = shell_quote(&path.to_string_lossy());
        Self::new(need, format!("kriegbench {command} {path} {flags}").trim_end())
    }

    /// The step that takes the engines of `file` into another config.
    pub fn include(engines: &str, file: &Path) -> Self {
        // A string of JSON is one of TOML too.
        let file = serde_json::Value::from(file.to_string_lossy());
        Self::new(format_args!("use {engines} in a config"), format_args!("include = [{file}]"))
    }

    /// A line for each of `steps`, with the actions in one column.
    pub fn lines(steps: &[Self]) -> String {
        let width = steps.iter().map(|step| step.need.chars().count()).max().unwrap_or(0);
        let line = |Self { need, action }: &Self| format!("{need:width$}  {action}");
        steps.iter().map(line).collect::<Vec<_>>().join("\n")
    }
}
