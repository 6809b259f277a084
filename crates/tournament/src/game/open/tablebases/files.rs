//! Whether folders hold a whole and sound set of WDL tables.

use std::collections::{BTreeSet, HashMap};
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::checksum;
use crate::error::Error;

const EXTENSION: &str = "rtbw";
const MAGIC: [u8; 4] = [0x71, 0xe8, 0x23, 0x5d];
const MAX_PIECES: u32 = 7;
/// Larger sets would take minutes to read.
const MAX_PIECES_READ: u32 = 5;
/// In the order in which a table's name has them.
const MEN: &str = "QRBNP";

/// Checks every table of up to `pieces` men, or else up to the largest, and gives that number.
pub(super) fn check(folders: &[PathBuf], pieces: Option<u32>) -> Result<u32, Error> {
    let mut tables = HashMap::new();
    for folder in folders {
        let refuse = |error| Error::refused(folder, format!("cannot read the tablebases: {error}"));
        for entry in fs::read_dir(folder).map_err(refuse)? {
            let path = entry.map_err(refuse)?.path();
            if path.extension().is_some_and(|extension| extension == EXTENSION) {
                let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
                tables.entry(name).or_insert(path);
            }
        }
    }
    let is_present = |name: &String| tables.contains_key(name);
    let largest = (3..=MAX_PIECES).rfind(|&men| names(men).iter().flatten().any(is_present));
    let largest =
        largest.ok_or_else(|| Error::refused(&folders[0], "it holds no Syzygy tables (.rtbw)"))?;
    let pieces = pieces.unwrap_or(largest);
    let mut paths = BTreeSet::new();
    for men in 3..=pieces {
        for [name, mirrored] in names(men) {
            let Some(path) = tables.get(&name).or(tables.get(&mirrored)) else {
                let reason = format!(
                    "the table {name}.{EXTENSION} is missing; add it, or adjudicate only with fewer \
                     than {men} pieces (`tablebase_pieces`, or -tbpieces)"
                );
                return Err(Error::refused(&folders[0], reason));
            };
            paths.insert((path, men <= MAX_PIECES_READ));
        }
    }
    paths.into_iter().try_for_each(|(path, reads_all)| check_table(path, reads_all))?;
    Ok(pieces)
}

/// A table ends with a checksum of 16 bytes, after blocks of 64.
fn check_table(path: &Path, reads_all: bool) -> Result<(), Error> {
    let refuse = |error| Error::refused(path, format!("cannot read this table: {error}"));
    let file = File::open(path).map_err(refuse)?;
    let length = file.metadata().map_err(refuse)?.len();
    let reads_all = reads_all && length <= checksum::MAX_BYTES as u64;
    let mut bytes = Vec::new();
    let wanted = if reads_all { length } else { MAGIC.len() as u64 };
    file.take(wanted).read_to_end(&mut bytes).map_err(refuse)?;
    let flaw = if length % 64 != 16 || length < 64 {
        "it is cut short"
    } else if !bytes.starts_with(&MAGIC) {
        "it does not begin as a Syzygy table does"
    } else if let Some((body, &stated)) = bytes.split_last_chunk()
        && checksum::of(body) != u128::from_le_bytes(stated)
    {
        "it does not match its checksum"
    } else {
        return Ok(());
    };
    Err(Error::refused(path, format!("this table is damaged: {flaw}; fetch it again")))
}

/// The two names that each table of so many men could have.
fn names(men: u32) -> Vec<[String; 2]> {
    let mut names = Vec::new();
    for weaker in 0..=(men - 2) / 2 {
        for first in armies(men - 2 - weaker, MEN) {
            for second in armies(weaker, MEN) {
                names.push([format!("K{first}vK{second}"), format!("K{second}vK{first}")]);
            }
        }
    }
    names
}

/// Each choice of `count` of `kinds`, any of which may come more than once.
fn armies(count: u32, kinds: &str) -> Vec<String> {
    if count == 0 {
        return vec![String::new()];
    }
    let with_first = |(at, kind): (usize, char)| {
        armies(count - 1, &kinds[at..]).into_iter().map(move |rest| format!("{kind}{rest}"))
    };
    kinds.char_indices().flat_map(with_first).collect()
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn the_sets_have_their_known_sizes() {
        let size = |men| {
            let sorted = names(men).into_iter().map(|[a, b]| a.max(b));
            sorted.collect::<HashSet<_>>().len()
        };
        assert_eq!([3, 4, 5, 6, 7].map(size), [5, 30, 110, 365, 1001]);
    }
}
