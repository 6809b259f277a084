//! Taking the values of `env` out of a run that a release before 0.2.0 stored.

use std::fs;
use std::path::Path;

use kriegbench_external::redact;
use kriegbench_game::{Error, Variable};
use serde_json::json;

use super::run::RESULTS;
use crate::config::{env, text};
use crate::store::{Manifest, folder};

/// Leaves no value in the files of the run in `folder`, if its manifest still has them.
pub(crate) fn scrub(folder: &Path, stored: Option<Manifest>) -> Result<(), Error> {
    let Some(stored) = stored.filter(|stored| stored.has_env_values) else {
        return Ok(());
    };
    let secrets = stored.config.secrets();
    // These quote a value in many ways, and are made again from the journal.
    for path in folder::REPORTS.map(|name| folder.join(name)).iter().filter(|path| path.exists()) {
        fs::remove_file(path).map_err(Error::io("remove", path))?;
    }
    let logs = fs::read_dir(folder.join(folder::FAULTS)).into_iter().flatten().flatten();
    let logs =
        logs.map(|entry| entry.path()).filter(|path| path.extension() == Some("log".as_ref()));
    for path in logs.chain(RESULTS.map(|name| folder.join(name))) {
        let Ok(Ok(old)) = folder::read(&path).map(String::from_utf8) else { continue };
        let mut new = secrets.iter().fold(old.clone(), |text, secret| seal_in(&text, secret));
        // In a config, a value such as 1000 may be that of another key too.
        if path.extension() != Some("toml".as_ref()) {
            new = redact(&new, &secrets);
        }
        if new != old {
            folder::replace(&path, |file| file.write_all(new.as_bytes()))?;
        }
    }
    stored.write(folder)
}

/// `text` with a variable as it is written now, in the place of how it was written then.
fn seal_in(text: &str, (name, value): &(String, String)) -> String {
    let forms = [json!({ name: value }), env::write(&[Variable::seal(name, value, None)])];
    let [then, now] = forms.map(|table| text::inline_toml(&table));
    text.replace(&then[1..then.len() - 1], &now[1..now.len() - 1])
}
