//! The files beside an engine on which its play may depend, though nothing names them.

use std::env;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use ignore::{DirEntry, WalkBuilder};
use kriegbench_external::Program;

use super::folder;
use super::mentions::Mentions;
use crate::config;

/// A folder with more than this is not one engine's own.
const MAX_ENTRIES: usize = 2000;
const MAX_FILE_BYTES: u64 = 100 << 20;

const SOURCES: &str = "py pyw js cjs mjs ts mts cts sh bash bat cmd ps1 rb pl lua php jl r tcl jar";
/// The sources of Python and Node, which are seen to load their files.
const WATCHED: &str = "py pyw js cjs mjs ts mts cts";
const COMPILED_SOURCES: &str = "c cc cpp h hpp rs go zig";
/// Prose, what kriegbench and engines write, and what builds and editors leave.
const BY_PRODUCTS: &str = "md markdown rst adoc pdf png jpg svg html xml csv tsv pgn epd log out err \
                           tmp bak orig swp pyc o a d rlib";
const PROSE: &str = "readme license licence copying changelog authors notes todo kriegbench.schema";
const PACKAGE_FOLDERS: &str = "node_modules __pycache__";

/// The engine's script: an argument, or a program that is one and is not an installed command.
pub fn script(program: &Program) -> Option<PathBuf> {
    let dir = program.dir.as_deref().unwrap_or(Path::new(""));
    let own = Some(program.command.clone()).filter(|command| !is_installed(command));
    let mut files = program.args.iter().map(|word| dir.join(word)).chain(own);
    files.find(|path| path.is_file() && (is_source(path) || head(path).starts_with(b"#!")))
}

/// The program's file. Windows finds one whose `.exe` is left out.
pub(super) fn locate(command: &Path) -> Option<PathBuf> {
    let file_at = |path: PathBuf| {
        [path.with_added_extension(env::consts::EXE_EXTENSION), path]
            .into_iter()
            .find(|path| path.is_file())
    };
    if command.components().count() > 1 {
        return file_at(command.to_owned());
    }
    env::split_paths(&env::var_os("PATH")?).find_map(|folder| file_at(folder.join(command)))
}

fn is_installed(command: &Path) -> bool {
    let folder = command.parent().unwrap_or(command);
    folder == ""
        || folder.with_file_name("pyvenv.cfg").exists()
        || env::split_paths(&env::var_os("PATH").unwrap_or_default()).any(|each| each == folder)
}

/// The folder that holds the engine's own code: its script's, or else its program's. For a module, or an
/// installed command whose first argument is no file, it is the one that it is told to start in.
pub(super) fn own_folder(program: &Program) -> Option<PathBuf> {
    // An interpreter's own flags, such as `-u`, may come before its file.
    let argument = program.args.iter().find(|word| !word.starts_with('-') || word.len() > 2);
    let argument = argument.map(|word| program.dir.clone().unwrap_or_default().join(word));
    let code = match script(program) {
        None if is_module(program) => None,
        None if is_installed(&program.command) => argument.filter(|path| path.is_file()),
        None => Some(program.command.clone()),
        script => script,
    };
    let folder_of = |file| Some(std::path::absolute(file).ok()?.parent()?.to_owned());
    code.and_then(folder_of).or(program.dir.clone())
}

/// Where the names of the engine's files start: its [`own_folder`], or else ours.
pub(crate) fn home(program: &Program) -> PathBuf {
    dunce::canonicalize(own_folder(program).unwrap_or_else(|| ".".into())).unwrap_or_default()
}

fn is_module(program: &Program) -> bool {
    program.args.iter().any(|word| word == "-m")
}

/// For a script, the files of its folder that git does not ignore, less runs, configs, prose and
/// by-products, and those that it names as a launcher. For a compiled program, those of them
/// whose names it holds, there and where it starts.
pub(super) fn files(program: &Program) -> Vec<PathBuf> {
    let home = home(program);
    let script = script(program);
    if script.is_some() || is_module(program) {
        let name = script.as_deref().and_then(Path::file_name);
        let files_in =
            |folder: &Path| walk(folder, None, name).or_else(|| walk(folder, Some(1), name));
        let mut files = files_in(&home).unwrap_or_default();
        // A launcher may lie apart from what it starts, and git may ignore that.
        let launcher = Vec::from_iter(script.clone().filter(|path| !is_watched(path)));
        for path in Mentions::of(program, &home, &launcher).paths() {
            let folder = if path.is_dir() {
                Some(&*path)
            } else {
                path.parent().filter(|_| is_source(&path))
            };
            let folder = folder.and_then(|folder| dunce::canonicalize(folder).ok());
            if let Some(folder) =
                folder.filter(|folder| *folder != home && !is_foreign(folder, name))
            {
                files.extend(files_in(&folder).unwrap_or_default());
            }
            files.extend(may_be_input(&path).then_some(path));
        }
        return files;
    }
    if is_installed(&program.command) && program.dir.is_none() {
        return Vec::new();
    }
    let folders = [&home].into_iter().chain(&program.dir);
    let mut files: Vec<_> =
        folders.filter_map(|folder| walk(folder, Some(1), None)).flatten().collect();
    // A program may name its own sources, and holds any short word by chance.
    files.retain(|path| {
        path.extension().is_some()
            && !is_source(path)
            && !is_among(COMPILED_SOURCES, path.extension())
    });
    let binary = locate(&program.command).filter(|_| !files.is_empty());
    let binary = binary.and_then(|path| fs::read(path).ok()).unwrap_or_default();
    let is_named = |name: &OsStr| memchr::memmem::find(&binary, name.as_encoded_bytes()).is_some();
    files.retain(|path| path.file_name().is_some_and(is_named));
    files
}

/// Whether `folder` holds packages, a run, or another engine, as one with a `script` of this name does.
fn is_foreign(folder: &Path, script: Option<&OsStr>) -> bool {
    let marks = [folder::JOURNAL, folder::WRITTEN, "pyvenv.cfg"].map(OsStr::new);
    is_among(PACKAGE_FOLDERS, folder.file_name())
        || marks.into_iter().chain(script).any(|mark| folder.join(mark).exists())
}

/// `None` if there are too many.
fn walk(home: &Path, depth: Option<usize>, script: Option<&OsStr>) -> Option<Vec<PathBuf>> {
    let script = script.map(OsStr::to_owned);
    let is_own = move |entry: &DirEntry| {
        !entry.path().is_dir() || !is_foreign(entry.path(), script.as_deref())
    };
    let walk =
        WalkBuilder::new(home).max_depth(depth).git_global(false).filter_entry(is_own).build();
    let entries: Vec<_> = walk.flatten().take(MAX_ENTRIES + 1).map(DirEntry::into_path).collect();
    let is_small = entries.len() <= MAX_ENTRIES;
    let is_light =
        |path: &PathBuf| fs::metadata(path).is_ok_and(|file| file.len() <= MAX_FILE_BYTES);
    is_small
        .then(|| entries.into_iter().filter(|path| is_light(path) && may_be_input(path)).collect())
}

pub(super) fn may_be_input(path: &Path) -> bool {
    // An empty file is one that the shell has just made for our output.
    fs::metadata(path).is_ok_and(|file| file.is_file() && file.len() > 0)
        && !is_among(BY_PRODUCTS, path.extension())
        && (is_source(path) || !is_among(PROSE, path.file_stem()))
        && !path.to_string_lossy().ends_with('~')
        && !is_config(path)
}

fn is_config(path: &Path) -> bool {
    let has_engines = |root: config::Node| {
        ["engine", "include", "case"].iter().any(|key| root.get(key).is_some())
    };
    is_among("toml", path.extension()) && config::read_file(path).is_ok_and(has_engines)
}

fn is_source(path: &Path) -> bool {
    is_among(SOURCES, path.extension())
}

pub(super) fn is_watched(path: &Path) -> bool {
    is_among(WATCHED, path.extension())
}

/// Whether it is text other than code, or a database.
pub(super) fn may_be_log(path: &Path) -> bool {
    let head = head(path);
    !is_source(path) && (!head.contains(&0) || head.starts_with(b"SQLite format"))
}

fn head(path: &Path) -> Vec<u8> {
    let mut bytes = Vec::new();
    // A file that cannot be read is of no kind.
    let _ = File::open(path).and_then(|file| file.take(8192).read_to_end(&mut bytes));
    bytes
}

fn is_among(words: &str, word: Option<&OsStr>) -> bool {
    word.is_some_and(|word| words.split(' ').any(|each| word.eq_ignore_ascii_case(each)))
}
