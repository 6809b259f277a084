//! Whether folders hold a whole and sound set of WDL tables.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use super::checksum;
use crate::Error;

const EXTENSION: &str = "rtbw";
const MAGIC: [u8; 4] = [0x71, 0xe8, 0x23, 0x5d];
/// Enough for the list of the men.
const HEADER_BYTES: u64 = 16;
const MAX_PIECES: u32 = 7;
/// Larger sets would take minutes to read.
const MAX_PIECES_READ: u32 = 5;
/// In the order in which a table's name has them.
const MEN: &str = "QRBNP";

/// The path of each table, by its name.
struct Tables(HashMap<String, PathBuf>);

impl Tables {
    fn list(folders: &[PathBuf]) -> Result<Self, Error> {
        let mut tables = HashMap::new();
        for folder in folders {
            let refuse =
                |error| Error::refused(folder, format!("cannot read the tablebases: {error}"));
            for entry in fs::read_dir(folder).map_err(refuse)? {
                let path = entry.map_err(refuse)?.path();
                if path.extension().is_some_and(|extension| extension == EXTENSION) {
                    let name = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
                    tables.entry(name).or_insert(path);
                }
            }
        }
        Ok(Self(tables))
    }

    /// The file of this name, or else of the name with its sides exchanged.
    fn find(&self, name: &str) -> Option<&PathBuf> {
        let (stronger, weaker) = name.split_once('v')?;
        self.0.get(name).or_else(|| self.0.get(&format!("{weaker}v{stronger}")))
    }

    /// The men of the largest table.
    fn largest(&self) -> Option<u32> {
        (3..=MAX_PIECES).rfind(|&men| names(men).iter().any(|name| self.find(name).is_some()))
    }
}

/// If tables of up to `pieces` men are missing, or else of up to the largest, the most men for which
/// none is.
pub fn largest_whole_set(folders: &[PathBuf], pieces: Option<u32>) -> Option<u32> {
    let tables = Tables::list(folders).ok()?;
    let lacks_table = |&men: &u32| names(men).iter().any(|name| tables.find(name).is_none());
    let incomplete = (3..=pieces.or(tables.largest())?).find(lacks_table)?;
    (incomplete > 3).then_some(incomplete - 1)
}

/// Checks every table of up to `pieces` men, or else up to the largest, and gives that number.
pub(super) fn check(folders: &[PathBuf], pieces: Option<u32>) -> Result<u32, Error> {
    let tables = Tables::list(folders)?;
    folders.iter().try_for_each(|folder| check_folder(folder))?;
    let largest = tables
        .largest()
        .ok_or_else(|| Error::refused(&folders[0], "it holds no Syzygy tables (.rtbw)"))?;
    let pieces = pieces.unwrap_or(largest);
    let mut found = Vec::new();
    for men in 3..=pieces {
        for name in names(men) {
            let Some(path) = tables.find(&name) else {
                let reason = format!(
                    "the table {name}.{EXTENSION} is missing; add it, or adjudicate only with fewer \
                     than {men} pieces (`tablebase_pieces`, or -tbpieces)"
                );
                return Err(Error::refused(&folders[0], reason));
            };
            found.push((path, name, men <= MAX_PIECES_READ));
        }
    }
    found
        .into_iter()
        .try_for_each(|(path, name, reads_all)| check_table(path, &name, reads_all))?;
    Ok(pieces)
}

/// The prober takes a path as text and splits it at each colon, even that of a drive. It does not
/// report a folder that it then fails to find.
fn check_folder(folder: &Path) -> Result<(), Error> {
    let text = folder.to_string_lossy();
    let as_probed = text.rsplit(':').next().unwrap_or_default();
    if fs::canonicalize(as_probed).ok() == fs::canonicalize(folder).ok() {
        return Ok(());
    }
    let reason =
        "tablebases need a path in Unicode with no colon, and on Windows the current drive";
    Err(Error::refused(folder, reason))
}

/// A table ends with a checksum of 16 bytes, after blocks of 64.
fn check_table(path: &Path, name: &str, reads_all: bool) -> Result<(), Error> {
    let refuse = |error| Error::refused(path, format!("cannot read this table: {error}"));
    let file = File::open(path).map_err(refuse)?;
    let length = file.metadata().map_err(refuse)?.len();
    let reads_all = reads_all && length <= checksum::MAX_BYTES as u64;
    let mut bytes = Vec::new();
    let wanted = if reads_all { length } else { HEADER_BYTES };
    file.take(wanted).read_to_end(&mut bytes).map_err(refuse)?;
    let flaw = if length % 64 != 16 || length < 64 {
        "it is cut short"
    } else if !bytes.starts_with(&MAGIC) {
        "it does not begin as a Syzygy table does"
    } else if reads_all
        && let Some((body, &stated)) = bytes.split_last_chunk()
        && checksum::of(body) != u128::from_le_bytes(stated)
    {
        "it does not match its checksum"
    } else {
        return check_name(path, name, &bytes);
    };
    Err(Error::refused(path, format!("this table is damaged: {flaw}; fetch it again")))
}

/// The prober goes by a table's name alone, and would read past the end of another's data.
fn check_name(path: &Path, name: &str, header: &[u8]) -> Result<(), Error> {
    let is_named = |name: &str| path.file_stem().is_some_and(|stem| stem == name);
    let reason = if !holds(header, name) {
        format!("this is not the table {name}, but another under its name; fetch it again")
    } else if !is_named(name) {
        format!("the sides in this name are exchanged; call the table {name}.{EXTENSION}")
    } else {
        return Ok(());
    };
    Err(Error::refused(path, reason))
}

/// Whether `header` lists the men of `name`. After the magic number come their count, a byte of
/// order (two if both sides have pawns), and a byte for each man. Either side may be White there.
fn holds(header: &[u8], name: &str) -> bool {
    /// By the low half of a man's byte.
    const LETTERS: &[u8; 16] = b"?PNBRQK??pnbrqk?";
    let (white, black) = name.split_once('v').unwrap_or_default();
    let start = MAGIC.len() + 2 + usize::from(white.contains('P') && black.contains('P'));
    let men = header.iter().skip(start).take(usize::from(header[MAGIC.len()] >> 4));
    let mut listed: Vec<u8> = men.map(|man| LETTERS[usize::from(man & 0xf)]).collect();
    listed.sort_unstable();
    [(white, black), (black, white)].into_iter().any(|(white, black)| {
        let mut expected = [white, &black.to_lowercase()].concat().into_bytes();
        expected.sort_unstable();
        listed == expected
    })
}

/// The name of each table of so many men. It starts with the larger army, or else the stronger.
fn names(men: u32) -> Vec<String> {
    let mut names = Vec::new();
    for weaker in 0..=(men - 2) / 2 {
        let stronger = men - 2 - weaker;
        for (rank, first) in armies(stronger, MEN).iter().enumerate() {
            let mirrors = if stronger == weaker { rank } else { 0 };
            let seconds = armies(weaker, MEN).into_iter().skip(mirrors);
            names.extend(seconds.map(|second| format!("K{first}vK{second}")));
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
    use super::*;

    #[test]
    fn the_sets_have_their_known_sizes_and_names() {
        assert_eq!([3, 4, 5, 6, 7].map(|men| names(men).len()), [5, 30, 110, 365, 1001]);
        for name in ["KBvKN", "KPPvKQ", "KQPvKRR", "KRNvKBB", "KPPPvKQQ"] {
            assert!(names(name.len() as u32 - 1).iter().any(|known| known == name), "{name}");
        }
    }

    /// Writes what passes for the table of three men in which White has the `code` of a header.
    fn write_table(folder: &Path, name: &str, code: u8) {
        let mut bytes = [&MAGIC[..], &[0x31, 0, 0xee, 0x66, 0x11 * code]].concat();
        bytes.resize(64, 0);
        bytes.extend(checksum::of(&bytes).to_le_bytes());
        fs::write(folder.join(name).with_extension(EXTENSION), bytes).unwrap();
    }

    fn whole_set(folder: PathBuf) -> [PathBuf; 1] {
        fs::create_dir(&folder).unwrap();
        for (name, code) in names(3).iter().zip([5, 4, 3, 2, 1]) {
            write_table(&folder, name, code);
        }
        [folder]
    }

    #[test]
    fn a_table_that_the_prober_would_misread_or_miss_is_refused() {
        let home = tempfile::tempdir().unwrap();
        let refusal = |folders: &[PathBuf]| check(folders, None).unwrap_err().to_string();
        let folders = whole_set(home.path().join("tables"));
        let [folder] = &folders;
        assert_eq!(check(&folders, None).unwrap(), 3);

        write_table(folder, "KQvK", 4);
        assert!(refusal(&folders).contains("KQvK.rtbw: this is not the table KQvK"));
        fs::remove_file(folder.join("KQvK.rtbw")).unwrap();
        write_table(folder, "KvKQ", 5);
        assert!(refusal(&folders).contains("call the table KQvK.rtbw"));
        if cfg!(unix) {
            assert!(refusal(&whole_set(home.path().join("a:b"))).contains("no colon"));
        }
    }

    #[test]
    fn the_largest_whole_set_ends_below_the_first_gap() {
        let home = tempfile::tempdir().unwrap();
        let folders = whole_set(home.path().join("tables"));
        assert_eq!([None, Some(5)].map(|men| largest_whole_set(&folders, men)), [None, Some(3)]);
        write_table(&folders[0], "KQvKR", 5);
        assert_eq!([None, Some(3)].map(|men| largest_whole_set(&folders, men)), [Some(3), None]);
    }
}
