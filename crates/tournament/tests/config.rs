//! Reading configs, and storing them.

use std::sync::atomic::AtomicBool;

use kriegbench_game::Variant;
use kriegbench_tournament::analysis::Warning;
use kriegbench_tournament::config::{spec, text};
use kriegbench_tournament::{Config, ConfigError, Harness, Override, Run, Tournament};

static GO: AtomicBool = AtomicBool::new(false);

const TWO: &str = "[[engine]]\nlevel = 'cadet'\n[[engine]]\nkind = 'random'\n";

fn parse(text: &str, sets: &[&str]) -> Result<Config, ConfigError> {
    let overrides = sets.iter().map(|set| Override::parse(set)).collect::<Result<Vec<_>, _>>()?;
    Config::parse("dir/trial.toml", text, &overrides)
}

fn names(config: &Config) -> Vec<&str> {
    config.engines.iter().map(|engine| engine.name.as_str()).collect()
}

#[test]
fn defaults_depend_on_the_variant() {
    let config = parse(&format!("variants = ['Kriegspiel', 'ORTHODOX']\n{TWO}"), &[]).unwrap();
    assert_eq!((config.name.as_str(), config.games(), config.is_seed_drawn), ("trial", 400, true));
    let defaults: Vec<_> = config
        .conditions
        .iter()
        .map(|each| (each.draws.repetition, each.opening.random_plies))
        .collect();
    assert_eq!(defaults, [(false, 0), (true, 8)]);
}

#[test]
fn lists_multiply_into_named_grids() {
    let text = "engine = [
        { particles = [16, 256], probe_fee = [0, 50] },
        { name = 'deep', particles = 9, nodes = [10] },
        { level = 'General', particles = 3 },
    ]";
    let config = parse(text, &[]).unwrap();
    let expected = ["p16-fee0", "p16-fee50", "p256-fee0", "p256-fee50", "deep-n10", "general-p3"];
    assert_eq!(names(&config), expected);
    let written = spec::write(&config.engines[1]);
    assert_eq!(written, "particles=16,probe_fee=50,nodes=2000,engine_revision=3");
    assert!(spec::write(&config.engines[5]).starts_with("particles=3,"));
}

#[test]
fn schedules_leave_out_what_is_not_played() {
    let text = "variants = ['kriegspiel', 'orthodox']\npairs = 1
        engine = [{ particles = [1, 2, 3] }, { kind = 'random', variants = ['orthodox'] }]";
    assert_eq!(parse(text, &[]).unwrap().games(), 6 + 12);
    assert_eq!(parse(text, &["schedule=gauntlet"]).unwrap().games(), 4 + 6);
    let twins =
        |second: &str| Warning::Twins(Variant::Orthodox, ["p1".to_owned(), second.to_owned()]);
    let folder = tempfile::tempdir().unwrap();
    let config = parse(text, &[]).unwrap();
    let preview = Tournament::preview(folder.path(), config, &Harness::default(), &GO).unwrap();
    assert_eq!(preview.warnings, [twins("p2"), twins("p3")]);
}

#[test]
fn overrides_reach_any_key_and_rename_nothing() {
    let sets = [
        "seed=18446744073709551615",
        "rules.referee=wild16",
        "engine.cadet.particles=7",
        "variants=[orthodox]",
    ];
    let config = parse(TWO, &sets).unwrap();
    assert_eq!((config.seed, config.conditions[0].referee.name), (u64::MAX, "wild16"));
    assert_eq!(names(&config), ["cadet", "random"]);
    assert!(spec::write(&config.engines[0]).starts_with("particles=7,"));
    assert_eq!(config.conditions[0].variant, Variant::Orthodox);
}

#[test]
fn a_stored_config_and_a_spec_read_back_the_same() {
    let text =
        "seed = '18446744073709551615'\nanchor = 'random'\nvariants = ['orthodox', 'kriegspiel']
        engine = [{ level = 'recruit', salt = 5, blunder_rate = 0.123 }, { kind = 'random' },
            { command = 'a b', args = ['-x,', '\"'], options = { 'Skill Level' = 3, 'a=b' = true }, tc = '1+0.1', variants = ['chess960'] }]";
    let config = parse(text, &["openings.moves=e2e4 e7e5"]).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let run = store_without_games(folder.path(), &config);
    assert_eq!(run.config(), &config);
    for engine in &config.engines {
        let mut again = spec::read("--white", &spec::write(engine)).unwrap();
        again.name.clone_from(&engine.name);
        again.variants.clone_from(&engine.variants);
        assert_eq!(&again, engine);
    }
}

fn store_without_games(folder: &std::path::Path, config: &Config) -> Run {
    Tournament::open(folder, config.clone(), &Harness::default(), &GO).unwrap();
    Run::open(folder).unwrap()
}

#[test]
fn a_lone_revision_renames_no_engine() {
    let text = "engine = [
        { level = 'cadet', engine_revision = 1 },
        { particles = 8, engine_revision = [1] },
        { kind = 'random', engine_revision = 1 },
    ]";
    let config = parse(text, &[]).unwrap();
    assert_eq!(names(&config), ["cadet", "p8-rev1", "random"]);
    assert!(text::of_engine(&config.engines[0]).ends_with("engine_revision = 1\n"));
    assert_eq!(spec::write(&config.engines[2]), "kind=random");
}

#[test]
fn a_stored_config_is_never_filled_from_defaults() {
    let folder = tempfile::tempdir().unwrap();
    store_without_games(folder.path(), &parse(&format!("seed = 1\n{TWO}"), &[]).unwrap());
    let path = folder.path().join("manifest.json");
    let manifest = std::fs::read_to_string(&path).unwrap();
    for key in ["pairs", "schedule", "referee", "max_plies", "reversible_plies"] {
        let quoted = format!("\"{key}\":");
        let lines: Vec<&str> = manifest.lines().filter(|line| !line.contains(&quoted)).collect();
        std::fs::write(&path, lines.join("\n")).unwrap();
        let error = Run::open(folder.path()).unwrap_err().to_string();
        assert!(error.contains(&format!("missing field `{key}`")), "{error}");
    }
}

#[test]
fn errors_name_the_place_and_the_cause() {
    let many = format!("{:?}", (1..=40).collect::<Vec<_>>());
    for (text, expected) in [
        (
            "[[engine]]\n  partcles = 4",
            "dir/trial.toml:2:3: unknown key `partcles`; did you mean `particles`?",
        ),
        ("[[engine]]\nfee = 4", "did you mean `probe_fee`?"),
        ("[[engine]]\npairs = 4", ":2:1: unknown key `pairs`; it belongs at the top"),
        (
            "[[engine]]\nparticles = [4, 0]",
            ":2:17: `particles` must be a whole number from 1 to 1000000, not 0",
        ),
        ("[[engine]]\nprobe_fee = -5", "`probe_fee` must be a whole number from 0"),
        ("[[engine]]\nparticles = '64'", "not the text \"64\""),
        ("[[engine]]\nparticles = []", "not an empty list"),
        ("[[engine]]\nblunder_rate = nan", "from 0 to 1"),
        ("[[engine]]\nlevel = 'kadet'", "did you mean `cadet`?"),
        ("[[engine]]\nkind = 'random'\nnodes = 5", "does not apply"),
        ("[[engine]]\nname = \"a\\tb\"", "without tabs"),
        (
            "[[engine]]\nname = 'cadet'",
            ":3:1: duplicate engine name \"cadet\", first used at dir/trial.toml:2:1",
        ),
        (&format!("[[engine]]\nparticles = {many}\nnodes = {many}"), "limit of 1000 engines"),
        ("pairs = 500000000\n[[engine]]", "past the limit of 1000000000"),
        ("[[engine]]\nargs = ['x']", "needs a `command`"),
        ("[[engine]]\ncommand = 'x'\nparticles = 4", "is for the built-in engine"),
        ("[[engine]]\ncommand = 'x'\ntc = 'fast'", "a time control in seconds"),
        ("[[engine]]\ncommand = 'x'\noptions.A = \"1\\nquit\"", "on one line"),
        ("[rules]\nmax_plies = 0", ":2:1: `max_plies` must be a whole number from 1 to 1000000"),
        (
            "[rules]\nreferee = 'wild61'",
            ":2:1: unknown value \"wild61\" for `referee`; did you mean",
        ),
        ("[openings]\nmax_plies = 9", ":2:1: unknown key `max_plies`; it belongs under [rules]"),
        ("particles = 4", ":1:1: unknown key `particles`; it belongs in an [[engine]] table"),
        ("rules = 'wild16'", ":1:1: `rules` must be a table"),
        ("max_fault_share = 2", ":1:1: `max_fault_share` must be from 0 to 1, not 2"),
        ("[adjudication]\ntablebases = ['a', 5]", ":2:20: `tablebases` must be text"),
        ("[adjudication]\ndraw_moves = 3", "needs a `draw_score`"),
        ("[openings]\norder = 'shuffle'", "needs a `book`"),
        ("[[engine]]\nengine_revision = 99", "has no engine revision 99; its newest is"),
        ("[[engine]]\ncommand = 'x'\nengine_revision = 1", "is for the built-in engine"),
        ("seed = -1", "`seed` must be a whole number from 0"),
        ("anchor = 'randon'", "did you mean `random`?"),
        ("variants = ['orthodox', 'orthodox']", "listed twice"),
        ("name = “x”", "curly"),
        ("include = ['none.toml']", "none.toml: there is no such file"),
        (
            "[rules]\nstart_fen = '8/8 w - -'",
            ":2:1: `start_fen` is not a valid FEN: a board has 8 ranks",
        ),
        ("[rules]\nstart_fen = '4k3/8/8/8/8/8/8/3K3R w K -'", "king on the e-file"),
        ("[openings]\nmoves = 'e2e4 e2e4'", "ply 2, \"e2e4\", is not a legal move"),
    ] {
        let error = parse(&format!("{text}\n{TWO}"), &[]).unwrap_err().to_string();
        assert!(error.contains(expected), "{text}\n{error}");
    }
    for (set, expected) in [
        ("pairs", "--set pairs: expected KEY=VALUE"),
        ("rule.referee=rand", "--set rule.referee=rand: unknown key `rule`; did you mean `rules`?"),
        ("engine.cadett.nodes=1", "did you mean `cadet`?"),
    ] {
        let error = parse(TWO, &[set]).unwrap_err().to_string();
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn a_library_passes_over_an_experiments_table_but_not_over_a_misspelling() {
    assert!(parse(&format!("{TWO}[sprt]\nelo0 = -5"), &[]).is_ok());
    let error = parse(&format!("{TWO}[rule]\nmax_plies = 5"), &[]).unwrap_err();
    assert!(error.to_string().contains("did you mean `rules`?"), "{error}");
}
