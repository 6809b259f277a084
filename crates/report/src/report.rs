//! All that a report shows, whatever its format.

use kriegbench_tournament::analysis::{VariantTables, Warning};
use kriegbench_tournament::{Run, Tables};

use crate::messages;
use crate::numbers::count;
use crate::section::Section;

pub struct Report<'a> {
    pub tables: &'a Tables,
    /// Games from PGN files have no run.
    pub stored: Option<Stored<'a>>,
}

/// The run that a report is of, which gives its games and replay lines.
pub struct Stored<'a> {
    pub run: &'a Run,
    /// The result of its experiment.
    pub section: &'a dyn Section,
    /// The command that plays it again, and the text of the config for that.
    pub command: &'static str,
    pub config: String,
}

impl<'a> Report<'a> {
    /// The report of nothing but `tables`.
    pub fn of_tables(tables: &'a Tables) -> Self {
        Self { tables, stored: None }
    }

    /// The warnings of the run, and those of each variant that is shown.
    pub fn warnings(&self) -> Vec<String> {
        let of_ratings = self.shown_variants().into_iter().flat_map(|variant| &variant.warnings);
        self.tables.warnings.iter().chain(of_ratings).map(messages::warning).collect()
    }

    pub(crate) fn section(&self) -> Option<&'a dyn Section> {
        self.stored.as_ref().map(|stored| stored.section)
    }

    pub(crate) fn shows_standings(&self) -> bool {
        self.section().is_none_or(Section::shows_standings)
    }

    /// The variants that get a section of their own.
    pub(crate) fn shown_variants(&self) -> Vec<&'a VariantTables> {
        let is_shown = |variant: &&VariantTables| self.shows_standings() && variant.games > 0;
        self.tables.variants.iter().filter(is_shown).collect()
    }

    /// The games of the pairs that were played and do not count, since they were earlier pairs again.
    pub(crate) fn repeated_games(&self) -> u64 {
        let games = |warning: &Warning| match warning {
            Warning::RepeatsLeftOut(pairs) => 2 * pairs,
            _ => 0,
        };
        self.tables.warnings.iter().map(games).sum()
    }

    /// Why the tables count fewer games than the schedule has.
    pub(crate) fn unfinished_notice(&self) -> Option<String> {
        if self.tables.is_one_game {
            let notice = "The folder holds one game from `play`, which makes no pair. \
                          `show` and `export` give it.";
            return Some(notice.to_owned());
        }
        let games = self.tables.games() + self.repeated_games();
        if self.section().is_some_and(Section::stops_early) || games >= self.tables.scheduled_games
        {
            return None;
        }
        Some(format!(
            "The run is unfinished: {} of its {} games are in whole pairs, and only those count.",
            count(games),
            count(self.tables.scheduled_games)
        ))
    }
}
