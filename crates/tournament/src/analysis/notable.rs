//! The games that people look for in a run that is too large to show whole.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use kriegbench_game::Error;

use super::upsets::Upsets;
use crate::least::Least;
use crate::store::Run;

const UPSETS: usize = 40;
/// The games that are kept of each pairing, colour and result.
const GAMES_OF_A_KIND: usize = 8;
/// No page has room for more such kinds.
const MAX_KINDS: usize = 1000;

/// The indices of faults, upsets, the shortest and the longest games, and those of each ending, pairing and
/// result. The kinds take turns, so any first part of the list has as many kinds as it can. Each game
/// comes with the other of its pair.
pub fn notable_games(run: &Run, upsets: &Upsets) -> Result<Vec<u64>, Error> {
    let mut largest = Least::new(UPSETS);
    let mut by_result = BTreeMap::<_, Vec<u64>>::new();
    run.for_each_result(|index, slot, half_points| {
        largest.offer((Reverse(upsets.size(slot, half_points)), index), ());
        let kind = (slot, half_points);
        if by_result.len() < MAX_KINDS || by_result.contains_key(&kind) {
            let games = by_result.entry(kind).or_default();
            if games.len() < GAMES_OF_A_KIND {
                games.push(index);
            }
        }
    })?;
    let mut rare = run.journal.landmarks.kinds();
    rare.push(largest.keys().map(|&(_, index)| index).collect());
    // One game of each pairing comes before a second of any.
    let mut by_pairing = BTreeMap::<_, Vec<Vec<u64>>>::new();
    for ((slot, _), games) in by_result {
        by_pairing.entry((slot.variant, slot.pairing)).or_default().push(games);
    }
    let pairings: Vec<Vec<u64>> = by_pairing.values().map(|kinds| in_turns(kinds)).collect();

    // The first few of the rare kinds, and then as many games for those as for the pairings.
    let [rare_games, usual_games] = [&rare, &pairings].map(|kinds| in_turns(kinds));
    let leading = rare_games.iter().take(rare.len()).chain(usual_games.iter().take(pairings.len()));
    let mut games: Vec<u64> = leading.copied().collect();
    games.extend(in_turns(&[rare_games, usual_games]));
    let mut seen = HashSet::new();
    let with_twins =
        games.into_iter().flat_map(|index| [Some(index), run.twin_of(index)]).flatten();
    Ok(with_twins.filter(|&index| seen.insert(index)).collect())
}

/// The first of each list, then the second of each, and so on.
fn in_turns(lists: &[Vec<u64>]) -> Vec<u64> {
    let longest = lists.iter().map(Vec::len).max().unwrap_or(0);
    let turn = |place| lists.iter().filter_map(move |list: &Vec<u64>| list.get(place).copied());
    (0..longest).flat_map(turn).collect()
}
