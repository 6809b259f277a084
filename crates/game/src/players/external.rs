//! An engine in another process, and whether it may be started.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use kriegbench_external::Program;

use super::Variable;

#[derive(Clone, Debug, Default, PartialEq)]
pub struct External {
    /// Its `env` is empty until [`Self::launch`] fills in the values.
    pub program: Program,
    pub env: Vec<Variable>,
    /// Free text for the record.
    pub revision: Option<String>,
    /// More files on which its play depends.
    pub inputs: Vec<PathBuf>,
    pub barrier: Option<Barrier>,
}

/// Why an engine of a stored run must not be started.
#[derive(Clone, Debug, PartialEq)]
pub enum Barrier {
    /// Only the run names it, and anyone may have made that.
    Untrusted,
    /// It is not the engine that played, in this way.
    Changed(String),
}

impl External {
    /// The program to start, or why there is none.
    pub fn launch(&self) -> Result<Cow<'_, Program>, String> {
        match &self.barrier {
            Some(Barrier::Untrusted) => {
                return Err(format!(
                    "nothing shows that you made this run, which names the command {}. If you trust \
                     that, give --trust, or else a --config that names the engine",
                    self.command_line()
                ));
            }
            Some(Barrier::Changed(change)) => return Err(change.clone()),
            None => {}
        }
        let mut program = Cow::Borrowed(&self.program);
        for variable in &self.env {
            let name = &variable.name;
            let value = variable.value().ok_or_else(|| {
                format!(
                    "only a digest of its {} is stored, and no value fits that. Set the variable in \
                     the environment, or give it under `env` in the config",
                    name.escape_debug()
                )
            })?;
            program.to_mut().env.push((name.clone(), value));
        }
        Ok(program)
    }

    /// Whether both start the same process, whatever their options are.
    pub fn starts_like(&self, other: &Self) -> bool {
        self.has_place_of(other) && self.program.args == other.program.args && self.env == other.env
    }

    pub fn has_place_of(&self, other: &Self) -> bool {
        self.program.command == other.program.command && self.program.dir == other.program.dir
    }

    /// What is started and where, with nothing in it that could steer a terminal.
    pub fn command_line(&self) -> String {
        let quote = |word: &str| {
            let is_plain = |mark: char| mark.is_alphanumeric() || r"/\:._+-=,".contains(mark);
            if word.chars().all(is_plain) { word.to_owned() } else { format!("{word:?}") }
        };
        let plain = |path: &Path| quote(&PathBuf::from_iter(path.components()).to_string_lossy());
        let mut words: Vec<_> = self.env.iter().map(|each| quote(&each.name) + "=…").collect();
        words.push(plain(&self.program.command));
        words.extend(self.program.args.iter().map(|word| quote(word)));
        let place = self.program.dir.as_deref().map(|dir| format!(" in {}", plain(dir)));
        format!("`{}`{}", words.join(" "), place.unwrap_or_default())
    }

    /// The names and values of its `env`, as far as they are known.
    pub fn secrets(&self) -> impl Iterator<Item = (String, String)> {
        self.env.iter().filter_map(|variable| Some((variable.name.clone(), variable.value()?)))
    }
}
