//! Games that are in the files twice, or that engines played twice.

use std::path::Path;

use kriegbench_notation::pgn::{Game, Item};
use twox_hash::XxHash3_64;

use super::archive::ArchivedGame;
use super::left_out::located;
use super::tags;
use crate::analysis::{Caveat, RepeatDetector};

/// People agree on the same draw of up to so many plies now and then.
const SHORT_DRAW_PLIES: usize = 60;
/// Repeated short draws are no accident once there are several, and they are a quarter of the games.
const FEWEST_SHORT_DRAWS: u64 = 3;
const GAMES_PER_SHORT_DRAW: u64 = 4;

pub(super) struct Repeats {
    detector: RepeatDetector,
    /// The games that have moves, those of them that came before, and the short draws among those.
    games: u64,
    repeated: u64,
    short_draws: u64,
    first: Option<String>,
    /// The present game's moves. It is kept for its memory.
    moves: String,
}

impl Default for Repeats {
    fn default() -> Self {
        Self {
            // A file that is given twice may be long, and all its games should be counted.
            detector: RepeatDetector::for_verdict(),
            games: 0,
            repeated: 0,
            short_draws: 0,
            first: None,
            moves: String::new(),
        }
    }
}

impl Repeats {
    pub(super) fn add(&mut self, path: &Path, game: &Game, archived: &ArchivedGame) {
        self.moves.clear();
        let mut plies = 0;
        for item in game.main_line() {
            if let Item::Move(text, _) = item {
                self.moves.extend([text.trim_end_matches(['+', '#']), " "]);
                plies += 1;
            }
        }
        if plies == 0 {
            return;
        }
        // The move counters do not make it another position.
        self.moves.extend(tags::known(game, "FEN").unwrap_or_default().split(' ').take(4));
        self.games += 1;
        // With a plain number as its seed, the hashes of short texts would collide.
        let seed = XxHash3_64::oneshot(&archived.key().to_le_bytes());
        let fingerprint = XxHash3_64::oneshot_with_seed(seed, self.moves.as_bytes());
        if !self.detector.is_repeat(fingerprint) {
            return;
        }
        self.repeated += 1;
        if archived.outcome.winner.is_none() && plies <= SHORT_DRAW_PLIES {
            self.short_draws += 1;
        }
        self.first.get_or_insert_with(|| {
            located(path, &game.fault("the players, moves and result are an earlier game's"))
        });
    }

    pub(super) fn caveat(&self) -> Option<Caveat> {
        let first = self.first.as_ref()?;
        let Self { games, repeated, short_draws, .. } = *self;
        let are_draws_a_habit =
            short_draws >= FEWEST_SHORT_DRAWS && short_draws * GAMES_PER_SHORT_DRAW >= games;
        if repeated == short_draws && !are_draws_a_habit {
            return None;
        }
        Some(Caveat::Other(format!(
            "games that repeat an earlier one move for move: at least {repeated} of {games}. \
             They count, but are no new evidence, so the intervals are too narrow. \
             Look for a file that is given twice, or engines that need more openings. \
             The first is at {first}"
        )))
    }
}
