//! The flags that stand for other flags: `-quick`, and `-config` with a saved match.

use std::fs::File;
use std::io::{Read, Write};
use std::path::{Path, PathBuf};

use kriegbench_game::Error;
use kriegbench_tournament::ConfigError;
use kriegbench_tournament::store::Outputs;
use serde::{Deserialize, Serialize};

use super::flags::{Flag, Flags, is_on};

/// The name of the saved match in its run's folder.
pub(crate) const SAVED_FILE: &str = "match.json";
const MAX_SAVED_BYTES: u64 = 1 << 22;
const QUICK: &str = "-rounds 25000 -concurrency -2 -recover -draw movenumber=30 movecount=8 score=8 \
                     -output format=cutechess";

#[derive(Serialize, Deserialize)]
struct Saved {
    arguments: Vec<String>,
    folder: String,
}

/// A command line without shorthands.
#[derive(Default)]
pub(crate) struct Expanded {
    pub(crate) arguments: Vec<String>,
    /// The folder of the saved match that it goes on with.
    pub(crate) resumed: Option<PathBuf>,
    /// Where it is to be saved, besides its own folder.
    pub(crate) save_to: Option<PathBuf>,
}

pub(crate) fn expand(arguments: &[String]) -> Result<Expanded, ConfigError> {
    let flags = Flags::read(arguments)?;
    let mut expanded = Expanded::default();
    for &flag in &flags.in_order {
        match flag.name {
            "-quick" => expanded.arguments.extend(quick(flag)?),
            "-config" => expanded.add_config(flag)?,
            name => {
                expanded.arguments.push(name.to_owned());
                expanded.arguments.extend_from_slice(flag.words);
            }
        }
    }
    Ok(expanded)
}

fn quick(flag: Flag<'_>) -> Result<Vec<String>, ConfigError> {
    flag.table(&["cmd", "book"])?;
    let commands: Vec<_> = flag.values("cmd").collect();
    let (&[first, second], Some(book)) = (&commands[..], flag.values("book").last()) else {
        return Err(flag.origin().error("expected `cmd` twice, and `book`"));
    };
    let mut words = Vec::new();
    for (command, number) in [(first, "1"), (second, "2")] {
        let name = format!("name={command}{}", if first == second { number } else { "" });
        words.extend(["-engine".into(), format!("cmd={command}"), name, "tc=10+0.1".into()]);
    }
    words.extend(["-openings".into(), format!("file={book}"), "order=random".into()]);
    words.extend(QUICK.split(' ').map(str::to_owned));
    Ok(words)
}

impl Expanded {
    fn add_config(&mut self, flag: Flag<'_>) -> Result<(), ConfigError> {
        let table = flag.table(&["file", "discard", "outname", "stats"])?;
        self.save_to = flag.values("outname").last().map(PathBuf::from);
        let Some(path) = flag.values("file").last() else { return Ok(()) };
        if is_on(&table, "discard", false)? {
            return Ok(());
        }
        let mut bytes = Vec::new();
        let read =
            File::open(path).and_then(|file| file.take(MAX_SAVED_BYTES).read_to_end(&mut bytes));
        read.map_err(|error| table.error(format!("cannot read {path}: {error}; {ADVICE}")))?;
        let saved: Saved = serde_json::from_slice(
            bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(&bytes),
        )
        .map_err(|error| table.error(format!("{path} is no saved match ({error}); {ADVICE}")))?;
        self.arguments.extend(saved.arguments);
        if is_on(&table, "stats", true)? {
            self.resumed = Some(saved.folder.into());
        }
        Ok(())
    }
}

const ADVICE: &str = "give the match.json in a match's folder, or the file of its -config outname=";

/// Writes what `-config file=` reads into the match's `folder`, and to any `other` path.
pub(crate) fn save(arguments: &[String], folder: &Path, other: Option<&Path>) -> Result<(), Error> {
    let saved =
        Saved { arguments: arguments.to_vec(), folder: folder.to_string_lossy().into_owned() };
    let write = |file: &mut dyn Write| Ok(serde_json::to_writer_pretty(file, &saved)?);
    Outputs::of(folder).write(SAVED_FILE, write)?;
    let Some(path) = other else { return Ok(()) };
    File::create(path).and_then(|mut file| write(&mut file)).map_err(Error::io("write", path))
}
