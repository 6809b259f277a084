//! Tables for games that were played elsewhere, from their PGN tags.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use kriegbench_board::{Color, Ending, Outcome};
use kriegbench_notation::pgn::{self, Fault, Item};

use crate::config::{MAX_ENGINES, suggest};
use crate::game::Measured;
use crate::journal::Entry;
use crate::schedule::Slot;
use crate::standings::{Field, tabulate};
use crate::{Error, Tables, Tally, Variant, input, seed};

/// A game, in few bytes: all of them are held at once.
#[derive(Clone, Copy)]
struct Played {
    /// Games with the same cause of shared luck have the same key.
    luck: Option<u64>,
    slot: Slot,
    outcome: Outcome,
}

#[derive(Default)]
struct Archive {
    variants: Vec<Variant>,
    names: Vec<String>,
    numbers: HashMap<String, usize>,
    games: Vec<Played>,
}

/// The tables of the PGN files at `paths`, and the number of unfinished games, which do not count.
/// Each of `anchors` is a name and the Elo that it is given.
///
/// # Errors
/// If a file is malformed, a game lacks a player or a result, or an anchor has no games.
pub fn rate(paths: &[PathBuf], anchors: &[(String, f64)]) -> Result<(Tables, u64), Error> {
    let (mut archive, mut unfinished) = (Archive::default(), 0);
    for path in paths {
        let before = archive.games.len();
        for game in input::games(path)? {
            let is_finished =
                game.and_then(|game| archive.add(&game)).map_err(input::blame(path))?;
            unfinished += u64::from(!is_finished);
        }
        if archive.games.len() == before {
            return Err(Error::refused(input::name_of(path), "the file holds no finished game"));
        }
    }
    let names: Vec<&str> = archive.names.iter().map(String::as_str).collect();
    let mut given: Vec<(usize, f64)> = Vec::new();
    for (name, elo) in anchors {
        let refuse = |reason: String| Error::refused(Path::new("--anchor"), reason);
        let &number = archive.numbers.get(name).ok_or_else(|| {
            refuse(format!("no player is called {name:?}; {}", suggest(name, &names)))
        })?;
        if given.iter().any(|anchor| anchor.0 == number) {
            return Err(refuse(format!("{name:?} is given twice")));
        }
        given.push((number, *elo));
    }
    let field = |(index, &variant): (usize, &Variant)| {
        let plays = |engine| {
            archive
                .games
                .iter()
                .any(|game| game.slot.variant == index && game.slot.engines().contains(&engine))
        };
        Field {
            variant,
            referee: None,
            names: names.clone(),
            entrants: &[],
            anchors: given.iter().copied().filter(|anchor| plays(anchor.0)).collect(),
        }
    };
    let fields: Vec<Field<'_>> = archive.variants.iter().enumerate().map(field).collect();
    archive.games.sort_by_key(|game| (game.slot.variant, game.luck, game.slot));
    let variants = tabulate(&fields, |visit| {
        for alike in archive.games.chunk_by(|a, b| {
            a.luck.is_some() && (a.slot.variant, a.luck) == (b.slot.variant, b.luck)
        }) {
            for round in rounds_of(alike) {
                visit(alike[0].slot.variant, &round.iter().map(Vec::as_slice).collect::<Vec<_>>());
            }
        }
        Ok(())
    })?;
    let stems: Vec<_> = paths
        .iter()
        .map(|path| path.file_name().unwrap_or(path.as_os_str()).to_string_lossy())
        .collect();
    let games = archive.games.len() as u64;
    let tables = Tables {
        name: stems.join(", ").replace(char::is_control, " "),
        seed: None,
        games,
        scheduled_games: games,
        is_one_game: false,
        variants,
        gate: None,
        calibration: None,
    };
    Ok((tables, unfinished))
}

/// Among games of one luck, the kth of each pairing and colour make the kth round. A game with no
/// twin is a round by itself.
fn rounds_of(alike: &[Played]) -> Vec<Vec<Vec<Entry>>> {
    let entry = |game: &Played| Entry {
        slot: game.slot,
        outcome: game.outcome,
        tallies: [Tally::default(); 2],
        measured: Measured::default(),
        bytes: 0..0,
    };
    let (mut rounds, mut singles): (Vec<Vec<Vec<Entry>>>, _) = (Vec::new(), Vec::new());
    for pairing in alike.chunk_by(|a, b| a.slot.pairing == b.slot.pairing) {
        let (firsts, seconds) =
            pairing.split_at(pairing.partition_point(|game| !game.slot.is_swapped));
        let pairs = firsts.len().min(seconds.len());
        rounds.resize(rounds.len().max(pairs), Vec::new());
        for (round, (first, second)) in rounds.iter_mut().zip(firsts.iter().zip(seconds)) {
            round.push(vec![entry(first), entry(second)]);
        }
        singles.extend(
            firsts[pairs..].iter().chain(&seconds[pairs..]).map(|game| vec![vec![entry(game)]]),
        );
    }
    rounds.append(&mut singles);
    rounds
}

impl Archive {
    /// Tells whether the game has a result.
    fn add(&mut self, game: &pgn::Game) -> Result<bool, Fault> {
        let winner = match game.result()? {
            "1-0" => Some(Color::White),
            "0-1" => Some(Color::Black),
            "1/2-1/2" => None,
            _ => return Ok(false),
        };
        let variant = Variant::of_game(game, None)?;
        let mut number_of = |tag| self.number_of(game, tag).map_err(|reason| game.fault(reason));
        let [white, black] = [number_of("White")?, number_of("Black")?];
        if white == black {
            return Err(game.fault(format!(
                "{:?} has both colours, so the game rates nobody",
                self.names[white]
            )));
        }
        let index = self.variants.iter().position(|&known| known == variant).unwrap_or_else(|| {
            self.variants.push(variant);
            self.variants.len() - 1
        });
        self.games.push(Played {
            luck: luck_of(game),
            slot: Slot::new(index, white, black),
            outcome: Outcome { winner, ending: ending_of(game) },
        });
        Ok(true)
    }

    fn number_of(&mut self, game: &pgn::Game, tag: &str) -> Result<usize, String> {
        let name = known(game, tag)
            .ok_or_else(|| format!("the tag {tag} names no player"))?
            .replace(char::is_control, " ");
        if !self.numbers.contains_key(&name) {
            if self.names.len() == MAX_ENGINES {
                return Err(format!("{name:?} is past the limit of {MAX_ENGINES} players"));
            }
            self.numbers.insert(name.clone(), self.names.len());
            self.names.push(name.clone());
        }
        Ok(self.numbers[&name])
    }
}

fn known<'a>(game: &'a pgn::Game, tag: &str) -> Option<&'a str> {
    game.tag(tag).map(str::trim).filter(|value| !matches!(*value, "" | "?" | "-"))
}

/// The two games of a pair share their seed, or else their opening, or else at least their round.
fn luck_of(game: &pgn::Game) -> Option<u64> {
    let key =
        |parts: &[&str]| seed::hash(&parts.iter().map(|part| part.as_bytes()).collect::<Vec<_>>());
    if let Some(seed) = known(game, "Seed") {
        return Some(key(&["seed", seed]));
    }
    let (mut opening, mut book_length) = (vec![known(game, "FEN").unwrap_or_default()], 1);
    for item in game.main_line() {
        match item {
            Item::Move(text, _) => opening.push(text),
            Item::Comment(text) if text.trim_start().starts_with("book") => {
                book_length = opening.len()
            }
            _ => {}
        }
    }
    if opening[..book_length] != [""] {
        return Some(key(&opening[..book_length]));
    }
    let round = known(game, "Round")?;
    Some(key(&[
        "round",
        known(game, "Event").unwrap_or_default(),
        round.split('.').next().unwrap_or(round),
    ]))
}

fn ending_of(game: &pgn::Game) -> Ending {
    let last_words = game.main_line().filter_map(|item| match item {
        Item::Move(text, _) | Item::Comment(text) => Some(text),
        _ => None,
    });
    let said = format!(
        "{} {}",
        last_words.last().unwrap_or_default(),
        game.tag("Termination").unwrap_or_default()
    )
    .to_lowercase();
    let clues = [
        ("#", Ending::Checkmate),
        (" mates", Ending::Checkmate),
        ("stalemate", Ending::Stalemate),
        ("time forfeit", Ending::Time),
        ("insufficient", Ending::Insufficient),
        ("fifty", Ending::Reversible),
        ("repetition", Ending::Repetition),
        ("adjudication", Ending::Adjudication),
        ("disconnects", Ending::Crash),
        ("stall", Ending::Stall),
        ("illegal move", Ending::IllegalMove),
        ("resign", Ending::Resignation),
    ];
    let guessed = || clues.iter().find(|clue| said.contains(clue.0)).map(|clue| clue.1);
    game.tag("Ending").and_then(Ending::from_word).or_else(guessed).unwrap_or(Ending::Unknown)
}
