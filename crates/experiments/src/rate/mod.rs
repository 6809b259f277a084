//! Tables for games that were played elsewhere, from their PGN tags.

mod alias_file;
mod aliases;
mod archive;
mod copies;
mod left_out;
pub(crate) mod players;
pub(crate) mod tags;

use std::path::{Path, PathBuf};

use kriegbench_game::{Error, Variant};
use kriegbench_stats::FitOptions;
use kriegbench_tournament::analysis::standings::RatingField;
use kriegbench_tournament::analysis::unpaired::{self, Round};
use kriegbench_tournament::analysis::{Repeats, Warning};
use kriegbench_tournament::config::suggest;
use kriegbench_tournament::store::folder;
use kriegbench_tournament::{Run, Tables};

use self::aliases::Aliases;
use self::archive::{Archive, ArchivedGame};

#[derive(Clone, Copy, Default)]
pub struct RateOptions<'a> {
    /// Names, each with the Elo that it is given.
    pub anchors: &'a [(String, f64)],
    /// That of the games with no tag.
    pub variant: Option<Variant>,
    pub encoding: Option<&'a str>,
    /// Other names, each with the one that it stands for.
    pub aliases: &'a [(String, String)],
    /// More of those: on each row of CSV a name, and then its other names.
    pub alias_file: Option<&'a Path>,
    pub fit: FitOptions,
}

pub fn rate(paths: &[PathBuf], options: &RateOptions<'_>) -> Result<Tables, Error> {
    let mut archive =
        Archive::new(Aliases::read(options.aliases, options.alias_file)?, paths.len());
    for path in paths {
        if path.join(folder::MANIFEST).is_file() {
            archive.read_run(&Run::open(path)?)?;
        } else {
            archive.read_pgn(path, options.variant, options.encoding)?;
        }
    }
    let mut warnings = archive.warnings()?;
    archive.games.sort_by_key(|game| (game.slot().variant, game.pair_key, game.slot()));
    let names: Vec<&str> = archive.players.names.iter().map(String::as_str).collect();
    let anchors = find_anchors(options.anchors, &archive, &names)?;

    let mut variants = Vec::new();
    let mut repeated = 0;
    for games in archive.games.chunk_by(|a, b| a.slot().variant == b.slot().variant) {
        let plays = |player| games.iter().any(|game| game.slot().pairing.contains(&player));
        let variant = archive.variants[games[0].slot().variant];
        let field = RatingField {
            variant,
            referee: archive.rule_set(variant),
            names: names.clone(),
            engines: &[],
            anchors: anchors.iter().copied().filter(|&(player, _)| plays(player)).collect(),
            options: options.fit,
        };
        let (tables, repeats) =
            unpaired::tables(&field, Repeats::for_verdict(), || rounds(games).map(Ok))?;
        variants.push(tables);
        repeated += repeats;
    }
    if repeated > 0 {
        warnings.push(Warning::Other(format!(
            "games that repeat earlier ones move for move do not count: {repeated}. Engines that ignore their seed need more openings"
        )));
    }
    Ok(Tables::of_foreign_games(name_of(paths), variants, warnings))
}

fn find_anchors(
    anchors: &[(String, f64)],
    archive: &Archive,
    names: &[&str],
) -> Result<Vec<(usize, f64)>, Error> {
    let refuse = |reason: String| Error::refused(Path::new("--anchor"), reason);
    let mut found: Vec<(usize, f64)> = Vec::new();
    for (name, elo) in anchors {
        let main_name = archive.aliases.main_name(players::normalized(name));
        let Some(player) = archive.players.find(&main_name) else {
            return Err(refuse(format!("no player is called {name:?}; {}", suggest(name, names))));
        };
        if found.iter().any(|&(known, _)| known == player) {
            return Err(refuse(format!("{name:?} is given twice")));
        }
        found.push((player, *elo));
    }
    Ok(found)
}

fn name_of(paths: &[PathBuf]) -> String {
    let names = paths.iter().map(|path| path.file_name().unwrap_or(path.as_os_str()));
    let names: Vec<_> = names.map(|name| name.to_string_lossy()).collect();
    names.join(", ").replace(char::is_control, " ")
}

fn rounds(games: &[ArchivedGame]) -> impl Iterator<Item = Round> {
    games.chunk_by(|a, b| a.pair_key.is_some() && a.pair_key == b.pair_key).flat_map(rounds_of_key)
}

/// Among games with one key, the kth of each pairing and colour make the kth round. A game that is
/// in no pair is a round by itself.
fn rounds_of_key(games: &[ArchivedGame]) -> impl Iterator<Item = Round> {
    let mut pairings = Vec::new();
    for pairing in games.chunk_by(|a, b| a.slot().pairing == b.slot().pairing) {
        pairings.push(pairing.split_at(pairing.partition_point(|game| !game.slot().is_swapped)));
    }
    let singles = pairings.clone().into_iter().flat_map(|(firsts, seconds)| {
        let pairs = firsts.len().min(seconds.len());
        firsts[pairs..].iter().chain(&seconds[pairs..]).map(|game| vec![vec![game.result()]])
    });
    let paired = (0..).map_while(move |k| {
        pairings.retain(|(firsts, seconds)| k < firsts.len().min(seconds.len()));
        let mut round = Round::new();
        for (firsts, seconds) in &pairings {
            round.push(vec![firsts[k].result(), seconds[k].result()]);
        }
        if round.is_empty() { None } else { Some(round) }
    });
    paired.chain(singles)
}
