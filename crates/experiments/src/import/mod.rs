//! A run of games that were played elsewhere. Each goes through the referee, and none is kept in
//! memory.

mod attempts;
mod found;
mod numbering;
pub mod report;
mod site;
mod source;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};

use kriegbench_game::{EngineConfig, Error, Game, Variant, input};
use kriegbench_referee::RuleSet;
use kriegbench_tournament::config::{self, Design, MAX_GAMES, Node, Origin, spec};
use kriegbench_tournament::store::{ImportWriter, Manifest};
use kriegbench_tournament::{Config, Harness, Override};
use serde_json::json;

use self::found::Found;
use self::numbering::Numbering;
use self::source::Source;
use crate::load;
use crate::rate::players::{self, Players};

/// What to import, and what the files leave unsaid.
pub struct Request<'a> {
    pub files: &'a [PathBuf],
    pub folder: &'a Path,
    /// That of the games with no tag.
    pub variant: Option<Variant>,
    pub encoding: Option<&'a str>,
    /// A config whose engines are the players of those names, and whose `[rules]` are assumed.
    pub config: Option<&'a Path>,
    pub overrides: &'a [Override],
    /// More names of players, each with the spec of its engine.
    pub engines: &'a [(String, String)],
}

#[derive(Default)]
pub struct Imported {
    pub games: u64,
    pub left_out: u64,
    pub players: usize,
    /// The rule set, if there are games of Kriegspiel.
    pub rules: Option<RuleSet>,
    pub first_game: String,
    pub warnings: Vec<String>,
}

/// Makes the run. `on_dispute` is told of each game that is left out, with its place.
///
/// # Errors
/// If a file cannot be read, no game is good, the folder is taken or `stop` is set. Nothing has been
/// written then.
pub fn import(
    request: &Request<'_>,
    harness: &Harness,
    stop: &AtomicBool,
    mut on_rejection: impl FnMut(Error),
) -> Result<Imported, Error> {
    let (config, rules) = read_config(request)?;
    let mut importer = Importer {
        manifest: Manifest::new(config, harness, None)?,
        writer: ImportWriter::create(request.folder)?,
        rules,
        players: Players::default(),
        numbering: Numbering::default(),
        variants: Vec::new(),
        imported: Imported::default(),
    };
    for path in request.files {
        let mut source = Source::open(path, request.variant, request.encoding)?;
        while let Some(found) = source.next(importer.rules)? {
            if stop.load(Ordering::Relaxed) {
                return Err(Error::Interrupted);
            }
            match found.and_then(|found| importer.check(found, &mut source)) {
                Ok(game) => importer.add(&game)?,
                Err(rejection) => {
                    importer.imported.left_out += 1;
                    on_rejection(rejection);
                }
            }
        }
        importer.imported.warnings.extend(source.warnings());
    }
    importer.finish(request)
}

/// A config with every variant and the known engines, and the rule set if one is given.
fn read_config(request: &Request<'_>) -> Result<(Config, Option<RuleSet>), Error> {
    let origin = Origin::Named("import".to_owned());
    let file = match request.config {
        Some(path) => config::read_file(path)?,
        None => Node::empty_table("", &origin),
    };
    let given = load::assemble(file, request.config.unwrap_or(Path::new("")), request.overrides)?;
    let variants: Vec<&str> = Variant::ALL.iter().map(|variant| variant.name()).collect();
    let mut root = Node::from_json("", &json!({ "seed": 0, "variants": variants }), &origin);
    for table in ["engine", "rules"].into_iter().filter_map(|key| given.get(key)) {
        let mut table = table.clone();
        table.remove("start_fen");
        root.set(table)?;
    }
    let mut config = Config::read(&root, Path::new("import"))?;
    config.warnings.clear();
    config.engines.retain(|engine| !engine.is_human());
    for (name, text) in request.engines {
        let name = players::normalized(name);
        config.engines.retain(|engine| engine.name != name);
        config.engines.push(EngineConfig { name, ..spec::read("--engine", text)? });
    }
    let is_stated = root.get("rules").is_some_and(|rules| rules.get("referee").is_some());
    let rules = is_stated.then_some(config.conditions[0].referee);
    Ok((config, rules))
}

struct Importer {
    manifest: Manifest,
    writer: ImportWriter,
    /// A run has one rule set: the given one, or else that of its first game of Kriegspiel.
    rules: Option<RuleSet>,
    players: Players,
    numbering: Numbering,
    /// The games of each, in the order in which they first came.
    variants: Vec<(Variant, u64)>,
    imported: Imported,
}

impl Importer {
    fn check(&mut self, found: Found, source: &mut Source<'_>) -> Result<Game, Error> {
        let Found { variant, rules, names, game, round } = found;
        if let Some(known) =
            self.rules.filter(|&known| !variant.has_perfect_info() && known != rules)
        {
            return Err(source.reject(format!(
                "the rules are {}, and the run's are {}; import it into another folder",
                rules.name, known.name
            )));
        }
        let mut usual = self.manifest.config.conditions_of(variant).clone();
        usual.referee = rules;
        let record = game.into_record(&usual).map_err(|reason| source.reject(reason))?;
        source.check(&record)?;
        self.players.add_all(&names).map_err(|reason| source.reject(reason))?;
        if !variant.has_perfect_info() {
            self.rules = Some(rules);
        }
        let pair = self.numbering.next(round, variant, &names);
        Ok(Game { pair, names, record })
    }

    fn add(&mut self, game: &Game) -> Result<(), Error> {
        if self.imported.games == MAX_GAMES / 2 {
            let reason = format!("an import has a limit of {} games", MAX_GAMES / 2);
            return Err(Error::refused(Path::new("import"), reason));
        }
        if self.imported.games == 0 {
            self.imported.first_game = game.id();
        }
        self.imported.games += 1;
        match self.variants.iter_mut().find(|(variant, _)| *variant == game.record.variant) {
            Some((_, games)) => *games += 1,
            None => self.variants.push((game.record.variant, 1)),
        }
        self.writer.append(game)
    }

    fn finish(self, request: &Request<'_>) -> Result<Imported, Error> {
        let Self { mut manifest, writer, rules, players, variants, mut imported, .. } = self;
        if imported.games == 0 {
            let file = request.files.last().map_or(request.folder, |path| input::name_of(path));
            return Err(Error::refused(file, "no game could be imported, and nothing was written"));
        }
        if imported.left_out > 0 {
            manifest.warnings.push(format!(
                "games that the import left out, as unreadable or against the rules: {} of {}",
                imported.left_out,
                imported.left_out + imported.games
            ));
        }
        let config = &mut manifest.config;
        config.name = name_of(request.folder);
        "import".clone_into(&mut config.experiment.name);
        let (variants, games): (Vec<Variant>, Vec<u64>) = variants.into_iter().unzip();
        config.conditions =
            variants.iter().map(|&each| config.conditions_of(each).clone()).collect();
        for conditions in &mut config.conditions {
            conditions.referee = rules.unwrap_or(RuleSet::STANDARD);
        }
        imported.rules = rules.filter(|_| variants.contains(&Variant::Kriegspiel));
        config.variants = variants;
        config.design = Design::Imported(games);

        config.engines.retain(|engine| players.names.contains(&engine.name));
        manifest.programs.retain(|name, _| players.names.contains(name));
        let engines: HashSet<String> =
            config.engines.iter().map(|each| each.name.clone()).collect();
        for (name, _) in request.engines.iter().filter(|(name, _)| players.find(name).is_none()) {
            imported.warnings.push(format!("--engine has no effect: no player is called {name:?}"));
        }
        imported.players = players.names.len();
        let people = players.names.into_iter().filter(|name| !engines.contains(name));
        config.engines.extend(people.map(|name| EngineConfig::person(name, None)));
        writer.finish(&manifest)?;
        Ok(imported)
    }
}

fn name_of(folder: &Path) -> String {
    let name = players::normalized(&folder.file_name().unwrap_or_default().to_string_lossy());
    if name.is_empty() {
        return "import".to_owned();
    }
    name.chars().take(config::grid::MAX_NAME_LENGTH).collect()
}
