//! The config of a lone game.

use std::path::Path;
use std::sync::atomic::AtomicBool;

use super::error::{Origin, suggest};
use super::tree::Node;
use super::{
    Config, ConfigError, Entrant, Format, Override, conditions, engines, file, read_seed,
    read_variants,
};
use crate::{Error, Fixture, Game, Variant};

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
    ) -> Result<Self, ConfigError> {
        let blank = || Ok(Node::empty_table("", &Origin::Named("play".to_owned())));
        let root = Self::assemble(
            path.map_or_else(blank, file::read)?,
            path.unwrap_or(Path::new("")),
            overrides,
        )?;
        let known = engines::read_all(root.get("engine").map_or(&[], Node::items))?;
        let entrant = |argument, spec: &str| match known.iter().find(|entrant| entrant.name == spec)
        {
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
        Ok(Self {
            name: "game".to_owned(),
            seed,
            is_seed_drawn,
            variants: vec![variant],
            conditions: vec![conditions::read(&root, variant)?],
            pairs: 1,
            format: Format::RoundRobin,
            anchor: None,
            brier: false,
            engines,
        })
    }

    /// The game of a config made by [`Self::of_one_game`]. Its seed is the config's own.
    pub fn one_game(&self) -> Fixture<'_> {
        let engines = [0, 1].map(|index| self.engines[index].settings);
        Fixture {
            conditions: &self.conditions[0],
            seed: self.seed,
            engines,
            scores_beliefs: self.brier,
        }
    }

    /// Plays [`Self::one_game`].
    ///
    /// # Errors
    /// As [`Fixture::play`].
    pub fn play_one_game(&self) -> Result<Game, Error> {
        let record = self.one_game().play(&AtomicBool::new(false))?.expect("nothing can stop it");
        Ok(Game { pair: 0, names: [0, 1].map(|index| self.engines[index].name.clone()), record })
    }
}
