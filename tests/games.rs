//! `games`, the same filters on `export` and `reproduce`, short ids, and the games that a page holds.

use std::collections::{BTreeMap, BTreeSet};

use kriegbench_engine::Rng;

use crate::json::Json;
use crate::support::{Row, Sandbox, assert_has, pgn_game};

const FIELD: &str = "
seed = 7
pairs = 6
variants = ['kriegspiel', 'orthodox', 'midnight']
rules.max_plies = 150
engine = [{ name = 'good', particles = 2, nodes = 60 }, { kind = 'recapture' }, { kind = 'random' }]
";
const ENGINES: [&str; 3] = ["good", "recapture", "random"];

fn number(row: &Row, column: &str) -> u64 {
    row[column].parse().unwrap()
}

fn ids(rows: &[Row]) -> Vec<&str> {
    rows.iter().map(|row| row["game"].as_str()).collect()
}

fn points(row: &Row, side: &str) -> f64 {
    match (row["result"].as_str(), side) {
        ("1/2-1/2", _) => 0.5,
        ("1-0", "white") | ("0-1", "black") => 1.0,
        _ => 0.0,
    }
}

/// The list of games in a page's data, and that data.
pub(crate) fn page_games(page: &str) -> (Vec<String>, Json) {
    let (_, rest) = page.split_once("id=\"data\"").unwrap();
    let data = Json::parse(rest.split_once('>').unwrap().1.split_once("</script>").unwrap().0);
    (data["games"].items().iter().map(|row| row[0].text().to_owned()).collect(), data)
}

/// What the filters mean, by the exports alone.
struct Oracle {
    games: Vec<Row>,
    /// Each game's id with an event that it has.
    events: BTreeSet<(String, &'static str)>,
}

impl Oracle {
    fn of(sandbox: &Sandbox) -> Self {
        let mut events = BTreeSet::new();
        for row in sandbox.rows("export r attempts") {
            let is_legal = row["legal"] == "true";
            let promotes = is_legal && row["attempt"].len() == 5;
            for (event, holds) in [
                ("illegal", row["legal"] == "false"),
                ("promotion", promotes),
                ("underpromotion", promotes && !row["attempt"].ends_with('q')),
                ("any_yes", row["any"] == "yes"),
            ] {
                events.extend(holds.then(|| (row["game"].clone(), event)));
            }
        }
        Self { games: sandbox.rows("export r games"), events }
    }

    fn holds(&self, row: &Row, side: &str, flag: &str, value: &str) -> bool {
        let other = if side == "white" { "black" } else { "white" };
        match flag {
            "engine" => row[side] == value,
            "against" => row[other] == value,
            "side" => side == value,
            "result" => {
                row["result"] == value
                    || ["loss", "draw", "win"][(2.0 * points(row, side)) as usize] == value
            }
            "pair-score" => {
                let is_twin = |it: &&Row| {
                    [&it["variant"], &it["pair"], &it["white"], &it["black"]]
                        == [&row["variant"], &row["pair"], &row["black"], &row["white"]]
                };
                let sum =
                    points(row, side) + points(self.games.iter().find(is_twin).unwrap(), other);
                value == sum.to_string()
                    || value == if sum < 1.0 { "lost" } else { "won" } && sum != 1.0
            }
            "variant" | "ending" => row[flag] == value,
            "min-plies" => number(row, "plies") >= value.parse().unwrap(),
            "max-plies" => number(row, "plies") <= value.parse().unwrap(),
            "event" => self.events.contains(&(row["game"].clone(), value)),
            _ => true,
        }
    }

    fn select(&self, flags: &BTreeMap<&str, &str>) -> Vec<Row> {
        let passes = |row: &&Row| {
            let all_hold = |side| flags.iter().all(|(flag, it)| self.holds(row, side, flag, it));
            all_hold("white") || all_hold("black")
        };
        let mut rows: Vec<Row> = self.games.iter().filter(passes).cloned().collect();
        match flags.get("sort") {
            Some(&"plies") => rows.sort_by_key(|row| number(row, "plies")),
            Some(&"longest") => rows.sort_by_key(|row| u64::MAX - number(row, "plies")),
            _ => {}
        }
        rows.truncate(flags.get("limit").map_or(usize::MAX, |limit| limit.parse().unwrap()));
        rows
    }
}

fn random_flags(rng: &mut Rng) -> BTreeMap<&'static str, &'static str> {
    let choices: [(&str, &[&str]); 12] = [
        ("engine", &ENGINES),
        ("against", &ENGINES),
        ("side", &["white", "black"]),
        ("result", &["win", "draw", "loss", "1-0", "0-1", "1/2-1/2"]),
        ("pair-score", &["lost", "won", "0", "0.5", "1", "1.5", "2"]),
        ("variant", &["kriegspiel", "orthodox", "midnight"]),
        ("ending", &["checkmate", "maxplies", "annihilation"]),
        ("min-plies", &["0", "60", "100"]),
        ("max-plies", &["100", "149", "150"]),
        ("event", &["illegal", "promotion", "underpromotion", "any_yes"]),
        ("sort", &["schedule", "plies", "longest"]),
        ("limit", &["1", "5", "40"]),
    ];
    let mut flags = BTreeMap::new();
    for (flag, values) in choices {
        if rng.index(4) == 0 {
            flags.insert(flag, values[rng.index(values.len())]);
        }
    }
    let needs_engine = ["side", "result", "pair-score"].iter().any(|it| flags.contains_key(it));
    if needs_engine && !flags.contains_key("against") {
        flags.entry("engine").or_insert(ENGINES[rng.index(ENGINES.len())]);
    }
    flags
}

#[test]
fn any_filters_select_what_they_would_of_the_export() {
    let sandbox = Sandbox::new(FIELD).played();
    let oracle = Oracle::of(&sandbox);
    let mut rng = Rng::new(25, 0);
    let mut telling = BTreeSet::new();
    for trial in 0..200 {
        let flags = random_flags(&mut rng);
        let line: String = flags.iter().map(|(flag, value)| format!(" --{flag} {value}")).collect();
        let expected = oracle.select(&flags);
        assert_eq!(sandbox.rows(&format!("games r --format csv{line}")), expected, "{line}");
        if (1..oracle.games.len()).contains(&expected.len()) {
            telling.extend(flags.keys().copied());
        }
        if trial % 10 != 0 {
            continue;
        }
        assert_eq!(sandbox.rows(&format!("export r games{line}")), expected, "{line}");
        let table = sandbox.lines(&format!("games r{line}"));
        let listed = table.iter().skip(2).map_while(|row| row.split_whitespace().next());
        assert_eq!(listed.collect::<Vec<_>>(), ids(&expected), "{line}");
        assert_eq!(
            page_games(&sandbox.ok(&format!("games r --format html{line}"))).0,
            ids(&expected)
        );
        let json = sandbox.json(&format!("games r{line}"));
        assert_eq!(json.items().len(), expected.len());
        for (object, row) in json.items().iter().zip(&expected) {
            let cell = |key: &str| (key.to_owned(), object[key].to_string().replace('"', ""));
            assert_eq!(&object.keys().map(cell).collect::<Row>(), row);
        }
        let pgn = sandbox.ok(&format!("export r pgn{line}"));
        assert_eq!(pgn.matches("[GameId ").count(), expected.len(), "{line}");
        match expected.len() {
            0 => sandbox.prints(3, &format!("reproduce r{line}"), "no games to reproduce"),
            games => sandbox.prints(
                0,
                &format!("reproduce r{line}"),
                &format!("Reproduced {games} game"),
            ),
        }
    }
    assert_eq!(telling.len(), 12, "only {telling:?} selected some games and not others");
}

#[test]
fn the_least_expected_result_comes_first() {
    let mut pgn = String::new();
    for (white, black, result, games) in [
        ("top", "middle", "1-0", 6),
        ("middle", "bottom", "1-0", 6),
        ("middle", "top", "0-1", 6),
        ("bottom", "middle", "0-1", 6),
        ("top", "bottom", "1/2-1/2", 1),
        ("middle", "top", "1-0", 1),
        ("bottom", "top", "1-0", 1),
        ("bottom", "top", "*", 1),
    ] {
        pgn += &pgn_game(white, black, result, "1. e4").repeat(games);
    }
    let sandbox = Sandbox::new("").with("g.pgn", pgn);
    sandbox.ok("import g.pgn --out r");
    let rows = sandbox.rows("games r --sort upset --format csv");
    let games: Vec<_> =
        rows.iter().map(|row| format!("{} {}", row["white"], row["result"])).collect();
    assert_eq!(games[..3], ["bottom 1-0", "middle 1-0", "top 1/2-1/2"]);
    assert_eq!(games[games.len() - 1], "bottom *");
    assert_eq!(sandbox.rows("games r --result draw --format csv").len(), 1);
    sandbox.refuses("games r --engine top --pair-score lost", "not played in pairs");
}

#[test]
fn a_part_of_an_id_names_a_game_if_no_other_has_it() {
    let sandbox = Sandbox::new(FIELD).played();
    let id = sandbox.column("export r games --variant midnight --sort plies", "game").remove(0);
    let part = &id[6..15];
    assert_has(
        &sandbox.ok(&format!("show r --game {}", part.to_uppercase())),
        &format!("Game {id}"),
    );
    assert_eq!(sandbox.column(&format!("export r games --game {part}"), "game"), [&*id]);
    sandbox.prints(0, &format!("reproduce r --game {part}"), "Reproduced 1 game");
    let of_every_pair = &id[id.len() - 13..];
    sandbox
        .refuses(&format!("show r --game {of_every_pair}"), "a part of several ids: kriegspiel-0-");
    for lacking in ["zzz", "''"] {
        sandbox.refuses(&format!("games r --game {lacking}"), "`kriegbench games` lists the ids");
    }
}

#[test]
fn a_filter_that_cannot_be_meant_is_refused() {
    let sandbox = Sandbox::new(FIELD).played();
    for (flags, cause) in [
        ("--engine god", "did you mean `good`?"),
        ("--against nobody", "is not one of the engines"),
        ("--result win", "name one with --engine"),
        ("--side white", "name one with --engine"),
        ("--variant chess960", "has only kriegspiel, orthodox, midnight"),
        ("--min-plies 9 --max-plies 8", "--min-plies is above --max-plies"),
        ("--ending mate", "checkmate"),
        ("--limit 0", "0 is not in"),
    ] {
        for command in ["games r", "export r games", "reproduce r"] {
            sandbox.refuses(&format!("{command} {flags}"), cause);
        }
    }
    sandbox.prints(0, "games r --max-plies 0", "No game is like that");
    assert_eq!(sandbox.ok("games r --side black --result win"), sandbox.ok("games r --result 0-1"));
}

#[test]
fn a_report_holds_two_thousand_games_and_of_more_the_notable_ones() {
    let sandbox = Sandbox::new(
        "seed = 1\npairs = 100\nrules = { max_plies = 40, start_fen = '7k/8/5K2/8/8/8/8/R7 w - -' }
        engine = [{ particles = 1, engine_revision = 1 }, { kind = 'random', salt = [1, 2, 3, 4] }]",
    )
    .played();
    let all = sandbox.column("export r games", "game");
    assert_eq!((all.len(), &page_games(&sandbox.read("r/report.html")).0), (2000, &all));

    sandbox.ok("run t.toml --out r --pairs 101");
    let page = sandbox.read("r/report.html");
    assert_eq!(sandbox.ok("report r --format html"), page);
    assert_has(&page, "Of the run's 2,020 games, this page holds");
    let held: BTreeSet<String> = page_games(&page).0.into_iter().collect();
    assert!(held.len() <= 400);
    for order in ["plies", "longest", "upset"] {
        let first = sandbox.column(&format!("export r games --sort {order} --limit 5"), "game");
        assert!(first.iter().all(|id| held.contains(id)), "{order}");
    }
    let rows = sandbox.rows("export r games");
    let kinds = |rows: &mut dyn Iterator<Item = &Row>| -> BTreeSet<String> {
        rows.flat_map(|row| [row["ending"].clone(), format!("{} {}", row["white"], row["black"])])
            .collect()
    };
    let all_kinds = kinds(&mut rows.iter());
    assert!(all_kinds.len() >= 20 + 3);
    assert_eq!(kinds(&mut rows.iter().filter(|row| held.contains(&row["game"]))), all_kinds);
    sandbox.prints(0, "games r", "2,020 games of 2,020. These are the first 200");
}

#[test]
fn a_late_fault_is_found_among_many_games() {
    let lost_on_time =
        format!("[Termination \"time forfeit\"]\n{}", pgn_game("a", "b", "1-0", "1. e4"));
    let pgn = pgn_game("a", "b", "1-0", "1. e4").repeat(2500) + &lost_on_time;
    let sandbox = Sandbox::new("").with("g.pgn", pgn);
    sandbox.ok("import g.pgn --out r");
    let faults = sandbox.column("export r games --ending fault", "game");
    assert_eq!(faults.len(), 1);
    let (held, _) = page_games(&sandbox.ok("report r --format html"));
    assert!(held.len() < 100 && held.contains(&faults[0]));
}

#[test]
fn a_journal_that_cannot_be_read_is_not_called_empty() {
    let sandbox = Sandbox::new(FIELD).played();
    sandbox.edit_json("r/manifest.json", |manifest| manifest["config"]["pairs"] = 1.into());
    for command in ["show r", "show r --game zzz", "games r"] {
        sandbox.refuses(command, "is not in the config's schedule");
    }
}
