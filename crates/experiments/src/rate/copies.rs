//! Games that are given twice: in one file twice, in files that overlap, or in a run and its PGN.

use std::collections::{HashMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use kriegbench_game::Game;
use kriegbench_notation::pgn;

use super::tags;

/// The tags that tell when and where a game was played.
const OCCASION: [&str; 8] =
    ["Event", "Site", "Date", "Round", "Time", "UTCTime", "StartTime", "GameStartTime"];

/// What tells one game from another of the same players and result.
pub(super) struct Traits {
    /// A hash of the squares that were moved to, if there are moves.
    squares: Option<u64>,
    seed: Option<u64>,
    /// The tag `GameId`. Ours ends in a digest, which also tells a game whose moves are hidden.
    id: Option<String>,
    /// A hash of [`OCCASION`], for a game from PGN.
    occasion: Option<u64>,
    /// Whether few other games can have that occasion and those moves.
    is_occasion_telling: bool,
}

impl Traits {
    pub(super) fn of_pgn(game: &pgn::Game) -> Self {
        let squares = squares(tags::moves(game).0.into_iter());
        let has = |tag| tags::known(game, tag).is_some_and(|value| !value.contains('?'));
        let known = [has("Date"), has("Round"), squares.is_some()];
        Self {
            squares,
            seed: tags::known(game, "Seed").map(tags::key_of_seed),
            id: tags::known(game, "GameId").map(str::to_owned),
            occasion: Some(hash(OCCASION.map(|tag| tags::known(game, tag)))),
            is_occasion_telling: known.into_iter().filter(|&is_known| is_known).count() > 1,
        }
    }

    pub(super) fn of_stored(game: &Game) -> Self {
        Self {
            squares: squares(game.record.moves()),
            seed: game.record.known_seed().map(|seed| tags::key_of_seed(&seed.to_string())),
            id: Some(game.pgn_id()),
            occasion: None,
            is_occasion_telling: false,
        }
    }
}

/// It is the same in every algebraic notation. Those differ on castling, so back ranks are left blank.
fn squares<'a>(moves: impl Iterator<Item = &'a str>) -> Option<u64> {
    let destination = |text: &'a str| {
        let square =
            text.as_bytes().windows(2).rfind(|it| matches!(it, [b'a'..=b'h', b'1'..=b'8']));
        square.filter(|square| !b"18".contains(&square[1]))
    };
    let squares: Vec<_> = moves.map(destination).collect();
    (!squares.is_empty()).then(|| hash(squares))
}

fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Knows the games of the sources, which are read one after another.
#[derive(Default)]
pub(super) struct Copies {
    /// With one source, only a seed or an id can show a copy, and the rest needs no memory.
    has_several_sources: bool,
    identities: HashSet<u64>,
    /// How often each occasion came in the present source, and at most in any.
    occasions: HashMap<u64, Occasion>,
    /// For each game's moves, how many more have counted from runs than from PGN without seeds.
    balances: HashMap<u64, i32>,
    /// A hash of each source that has ended, and of the present one.
    sources: Vec<u64>,
    source: u64,
}

#[derive(Default)]
struct Occasion {
    source: u32,
    count: u32,
    most: u32,
}

impl Copies {
    pub(super) fn new(sources: usize) -> Self {
        Self { has_several_sources: sources > 1, ..Self::default() }
    }

    /// Takes in a game. `key` stands for its variant, players and result.
    pub(super) fn is_copy(&mut self, key: u64, traits: &Traits) -> bool {
        let Traits { squares, seed, ref id, occasion, is_occasion_telling } = *traits;
        self.source = hash((self.source, key, squares, seed, id, occasion));
        let digest = id.as_deref().map(|id| id.rsplit('/').next());
        let identities = match seed {
            Some(_) => [Some(hash((key, seed, squares))), digest.map(|it| hash((key, seed, it)))],
            None => [id.as_ref().zip(squares).map(|(id, _)| hash((key, id))), None],
        };
        let mut is_known = false;
        for identity in identities.into_iter().flatten() {
            is_known |= !self.identities.insert(identity);
        }
        if is_known {
            return true;
        }
        let is_pgn = occasion.is_some();
        if !self.has_several_sources || (is_pgn && seed.is_some()) {
            return false;
        }
        (is_occasion_telling && self.is_known_occasion(hash((key, squares, occasion))))
            || (squares.is_some() && self.has_counterpart(hash((key, squares)), is_pgn))
    }

    /// Within one source, games may well share their tags and a few moves.
    fn is_known_occasion(&mut self, occasion: u64) -> bool {
        let source = self.sources.len() as u32;
        let known = self.occasions.entry(occasion).or_default();
        let count = if known.source == source { known.count + 1 } else { 1 };
        let is_known = count <= known.most;
        *known = Occasion { source, count, most: known.most.max(count) };
        is_known
    }

    /// A run has no tags, and the PGN of `match` has no seeds, so those are matched one to one by moves.
    fn has_counterpart(&mut self, moves: u64, is_pgn: bool) -> bool {
        let step = if is_pgn { -1 } else { 1 };
        let balance = self.balances.entry(moves).or_default();
        *balance += step;
        *balance * step <= 0
    }

    /// Ends a source. Tells whether it was an earlier one again, game for game.
    pub(super) fn end_source(&mut self) -> bool {
        let source = std::mem::take(&mut self.source);
        let is_copy = self.sources.contains(&source);
        self.sources.push(source);
        is_copy
    }
}
