//! The variables of an engine's `env`, whose values may be secrets.
//!
//! An engine holds only their digests, so nothing that writes one out can give a value away. The values
//! stay here, in memory, from which they go only to the engine's process.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use argon2::Argon2;

static KNOWN: Mutex<Vec<Known>> = Mutex::new(Vec::new());

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Variable {
    pub name: String,
    pub digest: String,
}

#[derive(Clone)]
struct Known {
    variable: Variable,
    value: String,
    /// The config that gave it.
    file: Option<PathBuf>,
}

impl Variable {
    pub fn seal(name: &str, value: &str, file: Option<PathBuf>) -> Self {
        let mut all = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        let is_same = |known: &&mut Known| known.variable.name == name && known.value == value;
        if let Some(known) = all.iter_mut().find(is_same) {
            known.file = file.or(known.file.take());
            return known.variable.clone();
        }
        let variable = Self { name: name.to_owned(), digest: digest(name, value) };
        all.push(Known { variable: variable.clone(), value: value.to_owned(), file });
        variable
    }

    /// Its value, if a config that has been read has it, or the environment does. Two engines may
    /// need different values, so it may be there as `NAME_2` too.
    pub fn value(&self) -> Option<String> {
        self.known().map(|known| known.value).or_else(|| {
            std::env::vars_os().find_map(|(name, value)| {
                let suffix = name.to_str()?.strip_prefix(&self.name)?;
                let value = value.into_string().ok()?;
                let is_named = suffix.is_empty() || suffix.starts_with('_');
                (is_named && Self::seal(&self.name, &value, None) == *self).then_some(value)
            })
        })
    }

    pub fn file(&self) -> Option<PathBuf> {
        self.known()?.file
    }

    fn known(&self) -> Option<Known> {
        let all = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        all.iter().find(|known| known.variable == *self).cloned()
    }
}

/// A digest is published with its run, so it is slow to make, as that of a password is. It has no random
/// salt, since shards and other runs must agree on it.
fn digest(name: &str, value: &str) -> String {
    let salt = blake3::derive_key("kriegbench env", name.as_bytes());
    let mut digest = [0; 8];
    Argon2::default()
        .hash_password_into(value.as_bytes(), &salt, &mut digest)
        .expect("a config is shorter than Argon2's limit");
    format!("{:016x}", u64::from_be_bytes(digest))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Stored runs hold these digests.
    #[test]
    fn a_digest_never_changes() {
        assert_eq!(digest("API_TOKEN", "secret"), "6bd2b9a2c4872525");
    }
}
