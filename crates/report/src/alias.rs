//! The names that an experiment has for engines of its run, such as a calibration's for its levels.

use kriegbench_board::Color;
use kriegbench_tournament::analysis::filter::Seat;
use kriegbench_tournament::store::Entry;

#[derive(Clone, Debug)]
pub struct Alias {
    pub name: String,
    pub seat: Seat,
}

/// All the names of the player of `side`. The first is the one to show, and the last is the stored one.
pub(crate) fn names_of<'a>(
    entry: &'a Entry,
    side: Color,
    aliases: &'a [Alias],
) -> impl Iterator<Item = &'a str> {
    let own = aliases.iter().filter(move |alias| alias.seat.plays(entry.slot, side));
    own.map(|alias| alias.name.as_str()).chain([entry.game.name(side)])
}
