//! The pair numbers of imported games. They never fall, and no two games get the same id.

use std::collections::HashSet;

use kriegbench_game::{Variant, seed};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Round {
    /// The pair number that it had in a run, which it keeps if it can.
    Number(u64),
    /// A hash of the seed or the opening that the games of a pair share.
    Key(u64),
    Unknown,
}

#[derive(Default)]
pub(super) struct Numbering {
    /// The last game's round, its pair number and its players.
    last: Option<(Round, u64, [String; 2])>,
    /// The games with that number.
    ids: HashSet<String>,
}

impl Numbering {
    pub(super) fn next(&mut self, round: Round, variant: Variant, names: &[String; 2]) -> u64 {
        let id = seed::game_id(variant, 0, names.each_ref().map(String::as_str));
        let (goes_on, least) = match &self.last {
            None => (false, 0),
            Some((last, pair, [white, black])) => {
                let is_return_game = (black, white) == (&names[0], &names[1]);
                let may_share = match round {
                    Round::Number(_) => true,
                    Round::Key(_) => is_return_game,
                    Round::Unknown => false,
                };
                let goes_on = may_share && round == *last && !self.ids.contains(&id);
                (goes_on, pair + u64::from(!goes_on))
            }
        };
        if !goes_on {
            self.ids.clear();
        }
        self.ids.insert(id);
        let pair = if let Round::Number(own) = round { own.max(least) } else { least };
        self.last = Some((round, pair, names.clone()));
        pair
    }
}
