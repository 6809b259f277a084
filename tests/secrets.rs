//! No value of `env` is stored or printed.

use crate::release::V0_1_1;
use crate::support::{BINARY, Output, PLAYING_COMMANDS, Sandbox, assert_has, with_experiments};

/// That of the run which the latest release stored.
const TOKEN: &str = "dummy-token-4f9a27c1";

/// A bot that does not start without its token.
fn bot_with_token() -> Sandbox {
    let bot = format!("command = 'sh', args = ['bot.sh'], env = {{ API_TOKEN = '{TOKEN}' }}");
    let sandbox = Sandbox::new(&with_experiments(&bot));
    let check = format!("[ ${{#API_TOKEN}} = {} ] || exit 1; echo $API_TOKEN >&2", TOKEN.len());
    sandbox.write("bot.sh", format!("{check}; exec {BINARY:?} engine particles=1"));
    sandbox
}

#[track_caller]
fn printed(sandbox: &Sandbox, line: &str) -> String {
    let Output { stdout, stderr, .. } = sandbox.feed(line, "");
    let text = stdout + &stderr;
    assert!(!text.is_empty() && !text.contains(TOKEN), "{line}: {text}");
    text
}

#[track_caller]
fn assert_clean(sandbox: &Sandbox, folder: &str) {
    let files = sandbox.snapshot(folder);
    assert!(!files.is_empty());
    for (path, bytes) in files {
        assert!(!String::from_utf8_lossy(&bytes).contains(TOKEN), "{}", path.display());
    }
}

/// Goes through each command that reads the run in `folder`.
fn read_in_every_way(sandbox: &Sandbox, folder: &str) {
    for format in ["table", "json", "csv", "markdown", "html"] {
        printed(sandbox, &format!("report {folder} --format {format}"));
    }
    for what in ["games", "attempts", "announcements", "pgn"] {
        printed(sandbox, &format!("export {folder} {what}"));
    }
    let games = sandbox.rows(&format!("export {folder} games"));
    for game in games.iter().take(6).step_by(4) {
        for format in ["table", "json", "html"] {
            printed(sandbox, &format!("show {folder} --game {} --format {format}", game["game"]));
        }
    }
    for command in ["explain", "history", "rate", "gate"] {
        printed(sandbox, &format!("{command} {folder}"));
    }
    printed(sandbox, &format!("reproduce {folder} --game {}", games[0]["game"]));
}

#[test]
fn no_command_writes_or_prints_a_value() {
    let sandbox = bot_with_token();
    for command in PLAYING_COMMANDS {
        let line = format!("{command} t.toml --out out/{command}");
        printed(&sandbox, &format!("{line} --dry-run"));
        printed(&sandbox, &format!("{line} --dry-run --format json"));
        let has_junit = ["diff", "gate", "guard", "audit"].contains(&command);
        let junit = if has_junit { format!("--junit out/{command}.xml") } else { String::new() };
        assert_has(&printed(&sandbox, &format!("{line} {junit}")), "The run is in");
        read_in_every_way(&sandbox, &format!("out/{command}"));
    }
    let game = "--seed 1 --white bot --black base --config t.toml";
    printed(&sandbox, &format!("play {game} --out out/game --log-engine out/lines.txt"));
    assert_has(&sandbox.read("out/lines.txt"), "! $API_TOKEN");
    sandbox.write("game.pgn", sandbox.ok("export out/game pgn"));
    printed(&sandbox, "import game.pgn --config t.toml --out out/import");
    sandbox.write("cases.toml", sandbox.ok("show out/game --format case --ply 1"));
    printed(&sandbox, "suite cases.toml --config t.toml --engine bot --seeds 2 --out out/suite");
    assert_has(&sandbox.read("out/tune/tuned.toml"), "API_TOKEN");
    assert_clean(&sandbox, "out");
}

#[test]
fn a_level_with_a_value_of_its_own_keeps_it_secret() {
    let sandbox = bot_with_token();
    let level = format!("elo = 0, env = {{ OTHER = '{TOKEN}' }} }}]");
    sandbox.write("t.toml", sandbox.read("t.toml").replace("elo = 0 }]", &level));
    for _ in 0..2 {
        assert_has(&printed(&sandbox, "calibrate t.toml --out c"), "The run is in");
    }
    assert_clean(&sandbox, "c");
}

/// Release 0.1.1 stored it, with the value in the names of its engines.
#[test]
fn an_earlier_calibration_of_such_a_level_opens_whole() {
    let sandbox = Sandbox::new("")
        .with("c/manifest.json", include_str!("fixtures/level-env/manifest.json"))
        .with("c/journal.tsv", include_str!("fixtures/level-env/journal.tsv"));
    sandbox.prints(0, "report c", "1 of 1 level confirmed");
}

#[test]
fn no_error_quotes_a_value() {
    let sandbox = bot_with_token();
    for engine in [
        format!("{{ command = 'sh', env = {{ A = '{TOKEN}' }}, nodes = -1 }}"),
        format!("{{ command = 'sh', env = {{ A = {TOKEN} }} }}"),
        format!("{{ command = 'sh', env = 'A={TOKEN}' }}"),
        format!("{{ command = 'sh', env = ['A={TOKEN}'] }}"),
        format!("{{ command = 'sh', environment = {{ A = '{TOKEN}' }} }}"),
        format!("{{ particles = 1, env.A = '{TOKEN}' }}"),
    ] {
        sandbox.write("bad.toml", format!("engine = [{engine}]"));
        assert_has(&printed(&sandbox, "run bad.toml"), "bad.toml:1:");
    }
    for line in [
        format!("run t.toml --set engine.nobody.env.A={TOKEN}"),
        format!("run t.toml --set engine.bot.env={TOKEN}"),
        format!("play --seed 1 --black random --white command=sh,env.A={TOKEN},nodes=x"),
        format!("audit command=sh,env={{A={TOKEN}}}"),
    ] {
        assert_has(&printed(&sandbox, &line), "error: ");
    }
}

#[test]
fn a_changed_value_is_noticed_and_the_right_one_is_found_again() {
    let sandbox = bot_with_token();
    sandbox.ok("run t.toml --pairs 1 --out r");
    let refusal =
        printed(&sandbox, "run t.toml --pairs 1 --out r --set engine.bot.env.API_TOKEN=new");
    assert_has(&refusal, "`engine.bot.env.API_TOKEN` is not as it was");
    sandbox.ok("reproduce r");

    std::fs::rename(sandbox.path("t.toml"), sandbox.path("moved.toml")).unwrap();
    sandbox.ok("reproduce r --config moved.toml");
    let replay = &sandbox.replay("r", &sandbox.first_game("r"));
    for (line, refused) in [("reproduce r", 3), (replay, 2)] {
        assert_has(&Output::expect(&mut sandbox.command(line), refused), "digest of its API_TOKEN");
        Output::expect(sandbox.command(line).env("API_TOKEN", TOKEN.replace('4', "5")), refused);
        Output::expect(sandbox.command(line).env("API_TOKEN", TOKEN), 0);
        Output::expect(sandbox.command(line).env("API_TOKEN_2", TOKEN), 0);
    }
}

#[test]
fn the_run_of_an_earlier_release_gives_no_value_away() {
    let sandbox = V0_1_1.with_stored_runs();
    assert_has(&sandbox.read("token/manifest.json"), TOKEN);
    read_in_every_way(&sandbox, "token");
    assert_has(&printed(&sandbox, "reproduce token --trust"), "Reproduced 4 games");
    let crashed =
        sandbox.rows("export token games").into_iter().find(|row| row["ending"] == "crash");
    let shown = printed(&sandbox, &format!("show token --game {}", crashed.unwrap()["game"]));
    assert_has(&shown, "the server refused $API_TOKEN");
    printed(&sandbox, "merge token --out merged");
    assert_clean(&sandbox, "merged");

    let games = sandbox.ok("export token games");
    sandbox.write("token/levels.toml", format!("env = {{\"API_TOKEN\"=\"{TOKEN}\"}}"));
    assert_has(&printed(&sandbox, "run token.toml --out token"), "and reused 12.");
    assert_clean(&sandbox, "token");
    assert_eq!(sandbox.ok("export token games"), games);
    printed(&sandbox, "run token.toml --out token --pairs 3");
    assert_clean(&sandbox, "token");
}
