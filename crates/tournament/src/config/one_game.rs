//! The config of a lone game.

use std::borrow::Cow;
use std::io::Write;
use std::path::Path;
use std::sync::atomic::AtomicBool;

use kriegbench_external::Log;

use super::tree::Node;
use super::{
    Config, Format, Override, Purpose, conditions, engines, file, read_seed, read_variants,
};
use crate::error::{Origin, suggest};
use crate::game::Book;
use crate::game::Measures;
use crate::game::PlayerFactory;
use crate::schedule::Part;
use crate::{Entrant, Error, Fixture, Game, Variant, seed};

const MAX_PAIRS_SEARCHED: u64 = 10_000_000;

impl Config {
    /// The config of a lone game between two specs, which may also name engines of the file at
    /// `path`. That file's rules and openings hold, and its first variant.
    ///
    /// # Errors
    /// If the file, an override or a spec is wrong.
    pub fn of_one_game(
        path: Option<&Path>,
        specs: [&str; 2],
        overrides: &[Override],
    ) -> Result<Self, Error> {
        let blank = || Ok(Node::empty_table("", &Origin::Named("play".to_owned())));
        let root = Self::assemble(
            path.map_or_else(blank, file::read)?,
            path.unwrap_or(Path::new("")),
            overrides,
        )?;
        let known = engines::read_all(root.get("engine").map_or(&[], Node::items))?;
        // A name may come with the apostrophe that a CSV export puts before it.
        let entrant = |argument, spec: &str| match known.iter().find(|entrant| {
            entrant.name == spec || Some(entrant.name.as_str()) == spec.strip_prefix('\'')
        }) {
            Some(entrant) => Ok(Entrant { variants: None, ..entrant.clone() }),
            None => Entrant::from_spec(argument, spec).map_err(|error| {
                let names: Vec<&str> = known.iter().map(|entrant| entrant.name.as_str()).collect();
                if names.is_empty() || spec.contains('=') {
                    return error;
                }
                let message = format!(
                    "no engine, level or kind is called {spec:?}; {}",
                    suggest(spec, &names)
                );
                Origin::Named(argument.to_owned()).error(message)
            }),
        };
        let mut engines = vec![entrant("--white", specs[0])?, entrant("--black", specs[1])?];
        if engines[0].name == engines[1].name {
            engines[0].name.push_str("-white");
            engines[1].name.push_str("-black");
        }
        let variant = root
            .read("variants", read_variants)?
            .map_or(Variant::Kriegspiel, |variants| variants[0]);
        let (seed, is_seed_drawn) = read_seed(&root)?;
        let mut config = Self {
            name: "game".to_owned(),
            seed,
            is_seed_drawn,
            variants: vec![variant],
            conditions: vec![conditions::read(&root, variant)?],
            pairs: 1,
            format: Format::RoundRobin,
            anchor: None,
            measures: Measures {
                brier: false,
                annotate: root.read("annotate", Node::boolean)?,
                timing: false,
            },
            max_fault_share: Some(1.0),
            purpose: Purpose::Tournament,
            trial: None,
            brief: None,
            stages: Vec::new(),
            part: Part::WHOLE,

            engines,
        };
        if config.conditions[0].book.is_some() {
            config.take_opening_from_book(path.and_then(|path| Self::load(path, &[]).ok()))?;
        }
        Ok(config)
    }

    /// The game of a config made by [`Self::of_one_game`]. Its seed is the config's own.
    pub fn one_game(&self) -> Fixture<'_> {
        let (conditions, engines) =
            (Cow::Borrowed(&self.conditions[0]), [&self.engines[0], &self.engines[1]]);
        Fixture { conditions, seed: self.seed, engines, measures: self.measures }
    }

    /// Plays [`Self::one_game`], and writes all that is exchanged with external engines to `log`.
    ///
    /// # Errors
    /// If an external engine will not start, or `stop` is set.
    pub fn play_one_game(
        &self,
        stop: &AtomicBool,
        log: Option<impl Write + Send + 'static>,
    ) -> Result<Game, Error> {
        for entrant in &self.engines {
            PlayerFactory::new(stop, None).probe(entrant, &self.variants)?;
        }
        let record = self.one_game().play(&PlayerFactory::new(stop, log.map(Log::new)))?;
        Ok(Game { pair: 0, names: [0, 1].map(|index| self.engines[index].name.clone()), record })
    }

    /// Puts the book's opening in the book's place. A seed from `tournament` gets its own pair's.
    fn take_opening_from_book(&mut self, tournament: Option<Self>) -> Result<(), Error> {
        let variant = self.variants[0];
        let pair_in = |config: &Self| {
            (0..config.pairs.min(MAX_PAIRS_SEARCHED))
                .find(|&pair| seed::of_pair(config.seed, variant, pair) == self.seed)
        };
        let (seed, pair) = tournament
            .and_then(|config| Some((config.seed, pair_in(&config)?)))
            .unwrap_or((self.seed, 0));
        let book = Book::load(&self.conditions, seed)?;
        self.conditions[0] =
            Book::open(book.as_ref(), &self.conditions[0], pair, 2 * pair).into_owned();
        Ok(())
    }
}
