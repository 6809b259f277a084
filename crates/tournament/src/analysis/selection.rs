//! Some of a run's games, in some order.

use kriegbench_game::{Error, Game};

use super::filter::Filter;
use super::upsets::Upsets;
use crate::batches;
use crate::least::Least;
use crate::store::{Entry, Run};

/// Games that tie keep the order of the schedule.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    #[default]
    Schedule,
    ShortestFirst,
    LongestFirst,
    /// The least expected result first.
    Upset,
}

type Stream<'a, T> = Box<dyn Iterator<Item = Result<T, Error>> + 'a>;

pub struct Selection<'a> {
    pub run: &'a Run,
    /// The only game that may be selected.
    pub only: Option<Entry>,
    pub filter: Filter,
    pub order: Order,
    pub limit: Option<usize>,
    /// Is told for each game how many are done, and of how many.
    pub watch: &'a dyn Fn(u64, u64),
}

impl Selection<'_> {
    /// Whether it leaves out no game.
    pub fn is_whole_run(&self) -> bool {
        self.only.is_none() && self.filter == Filter::default() && self.limit.is_none()
    }

    /// The memory is bounded, unless they are sorted with no limit.
    pub fn games(&self) -> Result<impl Iterator<Item = Result<Game, Error>>, Error> {
        let limit = self.limit.unwrap_or(usize::MAX);
        Ok::<Stream<'_, Game>, _>(if self.order == Order::Schedule {
            Box::new(self.passing().take(limit).map(|entry| Ok(entry?.game)))
        } else {
            let (sorted, total) = self.first_as(limit, |entry| entry.game)?;
            Box::new(self.watched(sorted.into_iter().map(Ok), total))
        })
    }

    pub fn count(&self) -> Result<u64, Error> {
        if self.is_whole_run() {
            return Ok(self.run.journal.results.games());
        }
        let mut entries = self.passing().take(self.limit.unwrap_or(usize::MAX));
        entries.try_fold(0, |count, entry| entry.map(|_| count + 1))
    }

    /// The first `most` of the games, and the number of them all.
    pub fn first(&self, most: usize) -> Result<(Vec<Entry>, u64), Error> {
        if self.is_whole_run() && self.order == Order::Schedule {
            return Ok((self.passing().take(most).collect::<Result<_, _>>()?, self.count()?));
        }
        self.first_as(most, |entry| entry)
    }

    fn first_as<T>(&self, most: usize, keep: fn(Entry) -> T) -> Result<(Vec<T>, u64), Error> {
        let limit = self.limit.unwrap_or(usize::MAX);
        let upsets = (self.order == Order::Upset).then(|| Upsets::of(self.run)).transpose()?;
        let rank = |entry: &Entry| match (self.order, &upsets) {
            (Order::ShortestFirst, _) => entry.game.record.plies(),
            (Order::LongestFirst, _) => u64::MAX - entry.game.record.plies(),
            (_, Some(upsets)) => u64::MAX - u64::from(upsets.size_of(entry)),
            _ => 0,
        };
        let mut first = Least::new(most.min(limit));
        let mut total = 0;
        let needed = if self.order == Order::Schedule { limit } else { usize::MAX };
        for entry in self.passing().take(needed) {
            let entry = entry?;
            first.offer((rank(&entry), entry.index), keep(entry));
            total += 1;
        }
        Ok((first.into_values().collect(), limit.min(total) as u64))
    }

    fn passing(&self) -> Stream<'_, Entry> {
        let entries: Stream<'_, Entry> = match &self.only {
            Some(entry) => Box::new([Ok(entry.clone())].into_iter()),
            None => Box::new(self.watched(self.run.entries(), self.run.journal.results.games())),
        };
        let (run, filter) = (self.run, &self.filter);
        let passes =
            |entry: &Result<Entry, _>| entry.as_ref().map_or(true, |it| filter.passes(run, it));
        // Only an event takes a replay, and so is worth a thread.
        if filter.event.is_some() {
            Box::new(batches::map(entries, move |entry| Some(entry).filter(passes)).flatten())
        } else {
            Box::new(entries.filter(passes))
        }
    }

    fn watched<T>(&self, items: impl Iterator<Item = T>, total: u64) -> impl Iterator<Item = T> {
        (0..).zip(items).map(move |(done, item)| {
            (self.watch)(done, total);
            item
        })
    }
}
