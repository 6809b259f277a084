//! Stored games count only for the engine that played them, by one rule in every command.

use std::fs;

use crate::support::{BINARY, Output, PLAYING_COMMANDS, Sandbox, assert_has, with_experiments};

const MATCH: &str = "match -engine cmd=sh args=bot.sh name=bot -engine cmd=sh args=bot.sh name=twin \
                     -each nodes=5 -maxmoves 2 -rounds 1 -out match";

/// A bot that reads `lib/settings.sh`, which its config does not name.
fn shell_bot() -> Sandbox {
    let sandbox = Sandbox::new(&with_experiments("command = 'sh', args = ['bot.sh']"));
    sandbox.write("bot.sh", format!(". lib/settings.sh; exec {BINARY:?} engine $SPEC"));
    sandbox.write("lib/settings.sh", "SPEC=particles=1\n");
    sandbox.write("README.md", "A bot.");
    sandbox
}

/// Adds a line that changes no game, so that only the file itself can tell.
fn touch_up(sandbox: &Sandbox, name: &str) {
    sandbox.write(name, sandbox.read(name) + "\n");
}

/// Leaves the manifest in `folder` as releases before 0.2.0 stored it.
fn forget_files(sandbox: &Sandbox, folder: &str) {
    sandbox.edit_json(&format!("{folder}/manifest.json"), |manifest| {
        manifest.as_object_mut().unwrap().remove("files").unwrap();
    });
}

/// Plays `command` into its folder, and checks what each edit does to the stored games.
fn check_edits(sandbox: &Sandbox, command: &str, inputs: &[&str]) {
    let (line, folder) = match command {
        "match" => (MATCH.to_owned(), "match"),
        _ => (format!("{command} t.toml --out {command}"), command),
    };
    let first = sandbox.feed(&line, "");
    assert!(matches!(first.code, Some(0 | 1 | 3)), "{line}: {}", first.stderr);
    let journal = format!("{folder}/journal.tsv");
    let games = sandbox.read(&journal);

    touch_up(sandbox, "README.md");
    touch_up(sandbox, "t.toml");
    assert_eq!(sandbox.feed(&line, "").code, first.code, "{line}");
    assert_eq!(sandbox.read(&journal), games, "{line}");
    assert!(!sandbox.path(&format!("{folder}/superseded-1")).exists(), "{line}");

    for (number, input) in (1..).zip(inputs) {
        let (text, before) = (sandbox.read(input), sandbox.snapshot(folder));
        touch_up(sandbox, input);
        let again = sandbox.feed(&line, "");
        let name = input.rsplit('/').next().unwrap();
        assert_has(&again.stderr, &format!("{name} has changed"));
        if ["diff", "gate", "guard", "audit"].contains(&command) {
            assert_has(&again.stderr, "reused 0.");
            assert_eq!(sandbox.read(&format!("{folder}/superseded-{number}/journal.tsv")), games);
        } else {
            assert_eq!(again.code, Some(2), "{line}");
            assert_eq!(sandbox.snapshot(folder), before, "{line}");
            sandbox.write(input, text);
        }
    }
}

#[test]
fn each_command_notices_an_edit_to_a_file_of_the_bot_and_none_to_its_prose() {
    for command in PLAYING_COMMANDS.into_iter().chain(["match"]) {
        check_edits(&shell_bot(), command, &["lib/settings.sh"]);
    }
}

#[test]
fn what_a_launcher_starts_counts_wherever_it_is() {
    let sandbox =
        Sandbox::new(&with_experiments("command = 'sh', args = ['scripts/run.sh', '--env=.env']"));
    fs::create_dir(sandbox.path(".git")).unwrap();
    let launcher =
        format!("HERE=scripts; LIB=src; : $HERE/../build/engine; exec {BINARY:?} engine random");
    sandbox.write("scripts/run.sh", launcher);
    sandbox.write(".gitignore", "build");
    let inputs = ["src/deep/bot.py", "build/engine", ".env"];
    for name in inputs.into_iter().chain(["README.md"]) {
        sandbox.write(name, "1");
    }
    check_edits(&sandbox, "run", &inputs);

    touch_up(&sandbox, ".env");
    sandbox.refuses("run t.toml --out run", "list what it does as its `inputs`");
    sandbox.says(0, "run t.toml --out run --set engine.bot.inputs=src", "Played 0");
}

#[test]
fn more_pairs_and_the_outputs_of_earlier_commands_cost_no_game() {
    let sandbox = shell_bot();
    sandbox.write("bot.sh", format!("echo started >>debug.txt; {}", sandbox.read("bot.sh")));
    sandbox.write("baseline/bot.sh", sandbox.read("bot.sh"));
    sandbox.feed("gate t.toml --pairs 1 --junit gate.xml", "");
    sandbox.ok("run t.toml --pairs 2 --out r");
    sandbox.feed("gate t.toml --pairs 2 --junit gate.xml --out results/t-1", "");
    touch_up(&sandbox, "baseline/bot.sh");
    sandbox.write("t.toml", sandbox.read("t.toml").replace("pairs = 100", "pairs = 3"));
    sandbox.says(0, "run t.toml --out r", "and reused 4.");
}

#[test]
fn a_dry_run_a_merge_and_a_gate_on_stored_games_notice_too() {
    let sandbox = shell_bot();
    sandbox.ok("run t.toml --pairs 2 --shard 1/2 --out a");
    touch_up(&sandbox, "lib/settings.sh");
    sandbox.ok("run t.toml --pairs 2 --shard 2/2 --out b");
    for command in ["run t.toml --out a --dry-run", "merge a b --out m", "gate t.toml --out a"] {
        sandbox.refuses(command, "lib/settings.sh has changed");
    }
}

#[test]
fn a_change_outside_the_bots_files_shows_when_its_games_are_played_again() {
    let sandbox = shell_bot();
    sandbox.write("lib/settings.sh", "");
    let play = |command: &str, spec: &str, code| {
        let mut command = sandbox.command(&format!("{command} t.toml --pairs 6 --out {command}"));
        Output::expect(command.env("SPEC", spec), code)
    };
    play("run", "random,salt=1", 0);
    assert_has(&play("run", "random,salt=1", 0), "Played 12 of the stored games again");
    assert_has(&play("run", "random,salt=2", 2), "an engine has changed");
    play("gate", "random,salt=1", 3);
    assert_has(&play("gate", "random,salt=2", 3), "The stored games do not count");
}

#[test]
fn the_games_that_are_played_again_come_from_all_over_the_run_and_from_each_pairing() {
    let sandbox = Sandbox::new(
        "seed = 1\npairs = 20\nschedule = 'gauntlet'\nrules.max_plies = 4\nengine = [{ kind = 'random' },
         { name = 'a', command = 'sh', args = ['bot.sh'] },
         { name = 'b', command = 'sh', args = ['bot.sh', 'b'] }]",
    ).with("bot.sh", format!("exec {BINARY:?} engine random,salt=1${{1:+$DRIFT}}"));
    // Only `b` has drifted, and only in the second half.
    sandbox.ok("run t.toml --pair-range 0..10 --out r");
    let mut late = sandbox.command("run t.toml --pair-range 10..20 --out late");
    Output::expect(late.env("DRIFT", "1"), 0);
    sandbox.ok("merge late --out r");
    sandbox.refuses("run t.toml --out r", "an engine has changed");
}

#[test]
fn an_engine_that_goes_by_chance_needs_a_record_of_its_files() {
    let sandbox = shell_bot();
    sandbox.write("lib/settings.sh", "SPEC=random,salt=$$");
    sandbox.expect(3, "gate t.toml --pairs 4 --out g");
    forget_files(&sandbox, "g");
    sandbox.says(3, "gate t.toml --pairs 4 --out g", "does not play one seed alike");
}

#[test]
fn an_engine_that_goes_by_chance_or_a_clock_is_known_by_its_files() {
    for (spec, clock) in [("random,salt=$$", ""), ("random", "--set engine.bot.movetime_ms=9000")] {
        let sandbox = shell_bot();
        sandbox.write("lib/settings.sh", format!("SPEC={spec}\n"));
        for (command, code) in [("run", 0), ("gate", 3)] {
            let line = format!("{command} t.toml --pairs 4 --out {command} {clock}");
            sandbox.expect(code, &line);
            sandbox.says(code, &line, "and reused 8.");
        }
    }
}

#[test]
fn short_games_that_repeat_by_chance_show_no_change() {
    let sandbox = shell_bot();
    sandbox
        .write("lib/settings.sh", "echo >>starts.log; SPEC=random,salt=$(grep -c '' starts.log)");
    let three_games = "--set rules.max_plies=1 --set 'rules.start_fen=7k/7p/8/8/8/8/8/K7 w - -'";
    for _ in 0..10 {
        sandbox.ok(&format!("run t.toml --pairs 10 {three_games} --threads 1 --out r"));
    }
}

#[test]
fn a_bot_that_is_edited_during_a_run_is_not_started_again() {
    let sandbox = shell_bot();
    let edit = "echo x >>starts.log; [ $(wc -l <starts.log) != 3 ] || echo >>bot.sh";
    sandbox.write("bot.sh", format!("{edit}; {}", sandbox.read("bot.sh")));
    let run = "run t.toml --threads 1 --set engine.bot.restart=true --out r";
    sandbox.says(4, run, "bot.sh has changed since its games began");
    assert_eq!(sandbox.rows("export r games").len(), 2);
}

#[test]
fn a_bot_that_has_played_nothing_may_be_mended() {
    let sandbox = shell_bot();
    sandbox.ok("run t.toml --pairs 1 --pair-range 0..1 --out r");
    sandbox.write("r/journal.tsv", "");
    touch_up(&sandbox, "lib/settings.sh");
    sandbox.ok("run t.toml --pairs 1 --out r");
    sandbox.ok("reproduce r");
}

#[test]
fn reproduce_takes_the_bot_from_where_the_user_is_and_its_advice_works() {
    let sandbox = Sandbox::new("");
    for (name, bytes) in shell_bot().snapshot(".") {
        sandbox.write(&format!("first/{}", name.display()), bytes);
    }
    let in_folder = |folder: &str, code, line: &str| {
        Output::expect(sandbox.command(line).current_dir(sandbox.path(folder)), code)
    };
    in_folder("first", 0, "run t.toml --pairs 4 --out r");
    sandbox.copy("first", "clone");
    assert_has(&in_folder("clone", 0, "reproduce r"), "/clone for");
    assert_has(&in_folder(".", 0, "reproduce clone/r"), "`sh bot.sh` in ");

    sandbox.write("clone/lib/settings.sh", "SPEC=random,salt=5");
    let refusal = in_folder("clone", 3, "reproduce r");
    assert_has(&refusal, "lib/settings.sh has changed");
    assert_has(&refusal, "  --set engine.bot.dir=.\n");
    assert_has(&in_folder("clone", 1, "reproduce r --set engine.bot.dir=."), "differs");
    assert_has(&in_folder("clone", 1, "reproduce r --config t.toml"), "differs");
    assert_has(&in_folder("clone", 0, "reproduce r --set engine.bot.dir=../first"), "/first for");

    touch_up(&sandbox, "first/bot.sh");
    assert_has(&in_folder("first", 3, "reproduce r"), "bot.sh has changed");
    fs::remove_dir_all(sandbox.path("first")).unwrap();
    assert_has(&in_folder(".", 3, "reproduce clone/r"), "--set engine.bot.dir=FOLDER");
}

#[test]
fn a_calibration_that_has_moved_plays_the_bot_beside_its_config() {
    let (first, moved) = (shell_bot(), Sandbox::new(""));
    first.feed("calibrate t.toml --out c", "");
    for (name, bytes) in first.snapshot(".") {
        moved.write(name.to_str().unwrap(), bytes);
    }
    drop(first);
    let journal = moved.read("c/journal.tsv");
    moved.write("c/journal.tsv", journal.split_inclusive('\n').take(4).collect::<String>());
    assert_has(&moved.feed("calibrate t.toml --out c", "").stderr, "and reused 3.");
}

/// Data files that git ignores, that look like prose or output, or that lie outside the bot's folder.
const DATA: [&str; 5] =
    ["bot/weights.bin", "bot/book.md", "bot/.hidden", "bot/settings.toml", "data/table.csv"];

/// A bot in `bot/` that loads `modules` and [`DATA`], and leaves its play to `kriegbench engine`.
fn check_loaded_files(command: &str, script: &str, source: &str, modules: &[(&str, &str)]) {
    let sandbox =
        Sandbox::new(&with_experiments(&format!("command = '{command}', args = ['{script}']")));
    fs::create_dir(sandbox.path(".git")).unwrap();
    sandbox.write(".gitignore", "*.bin\nnode_modules\n");
    sandbox.write("README.md", "A bot.");
    sandbox.write(
        script,
        source.replace("BINARY", &format!("{BINARY:?}")).replace("DATA", &format!("{DATA:?}")),
    );
    let unused =
        ["bot/notes.txt", "bot/README.md", "bot/train.sh", &script.replace("main", "other")];
    for (name, text) in
        DATA.iter().chain(&unused).map(|&name| (name, "1")).chain(modules.iter().copied())
    {
        sandbox.write(name, text);
    }
    let inputs: Vec<&str> =
        modules.iter().map(|&(name, _)| name).chain(DATA).chain([script]).collect();
    check_edits(&sandbox, "run", &inputs);
    unused.iter().for_each(|name| touch_up(&sandbox, name));
    sandbox.says(0, "run t.toml --out run", "Played 0 games");

    sandbox.write("bot/override.json", "{}");
    sandbox.refuses("run t.toml --out run", "it now loads override.json");
    for command in ["gate", "calibrate"] {
        check_edits(&sandbox, command, &inputs[..1]);
    }
}

#[test]
#[ignore = "needs Python"]
fn peer_each_file_that_a_python_bot_loads_counts() {
    let source = "import os, pathlib, sys
sys.path.append(str(pathlib.Path(__file__).parent.parent / 'common'))
import shared, package.deep
for name in DATA: pathlib.Path(name).read_bytes()
if os.path.exists('bot/override.json'): open('bot/override.json')
print('started', file=open('bot/trace.txt', 'a'), flush=True)
os.execv(BINARY, ['kriegbench', 'engine', 'particles=1'])";
    let modules = [("common/shared.py", "X = 1"), ("bot/package/deep.py", "Y = 2")];
    check_loaded_files("python3", "bot/main.py", source, &modules);
}

#[test]
#[ignore = "needs Node"]
fn peer_each_file_that_a_node_bot_loads_counts() {
    let source = "import fs, { readFileSync } from 'node:fs';
import { spawnSync } from 'node:child_process';
import '../common/shared.mjs';
import 'leftpad';
for (const name of DATA) await fs.promises.readFile(name);
if (fs.existsSync('bot/override.json')) readFileSync('bot/override.json');
fs.appendFileSync('bot/trace.txt', 'started');
spawnSync(BINARY, ['engine', 'particles=1'], { stdio: 'inherit' });";
    let modules = [
        ("common/shared.mjs", "export {};"),
        ("node_modules/leftpad/index.js", "require('./table.json');"),
        ("node_modules/leftpad/table.json", "{}"),
    ];
    check_loaded_files("node", "bot/main.mjs", source, &modules);
}

#[test]
#[ignore = "needs Python"]
fn peer_a_file_that_a_bot_loads_only_in_a_game_counts() {
    let sandbox = Sandbox::new(
        "seed = 1\npairs = 1\nvariants = ['orthodox']\nopenings.random_plies = 0\nrules.max_plies = 2
        engine = [{ command = 'python3', args = ['bot.py'], nodes = 1 }, { kind = 'random' }]",
    ).with("late.py", "MOVES = ['a2a3', 'a7a6']");
    sandbox.write(
        "bot.py",
        "import sys
for line in sys.stdin:
    word = line.split()[0]
    if word == 'position': is_black = 'moves' in line
    if word == 'go': import late; print('bestmove', late.MOVES[is_black], flush=True)
    if word in ('uci', 'isready'): print('uciok' if word == 'uci' else 'readyok', flush=True)
    if word == 'quit': break",
    );
    sandbox.ok("run t.toml --out r");
    touch_up(&sandbox, "late.py");
    sandbox.refuses("run t.toml --out r", "late.py has changed");
}

/// A Python bot that runs `source`, and leaves its play to `kriegbench engine` with this `spec`.
fn python_bot(source: &str, spec: &str) -> Sandbox {
    let sandbox = Sandbox::new(&with_experiments("command = 'python3', args = ['bot.py']"));
    let play = format!("os.execv({BINARY:?}, ['kriegbench', 'engine', {spec}])");
    sandbox.write("bot.py", format!("import os, pathlib, sqlite3\n{source}\n{play}"));
    sandbox
}

#[test]
#[ignore = "needs Python"]
fn peer_what_a_bot_saves_counts_only_if_another_edits_it() {
    let source = "settings, count = pathlib.Path('settings.json'), pathlib.Path('count.txt')
if not settings.exists(): settings.write_text('1')
settings.read_text()
pathlib.Path('draft').write_text(count.read_text() + 'x'); os.replace('draft', count)
with sqlite3.connect('log.db') as log: log.execute(f'create table t{os.getpid()} (a)')
sqlite3.connect('book.db')";
    let sandbox = python_bot(source, "'random'");
    sandbox.write("count.txt", "x");
    sandbox.write("book.db", "1");
    sandbox.write("unused.pt", "\0");
    let run = "run t.toml --pairs 1 --threads 1 --out r";
    for line in ["run t.toml --pairs 1 --threads 1", run, "reproduce r", "reproduce r", run] {
        sandbox.ok(line);
        touch_up(&sandbox, "unused.pt");
    }
    for name in ["settings.json", "book.db"] {
        touch_up(&sandbox, name);
        sandbox.refuses(run, &format!("{name} has changed"));
        sandbox.write(name, "1");
    }
    sandbox.ok(run);
}

#[test]
#[ignore = "needs Python"]
fn peer_data_that_is_edited_during_a_run_ends_it() {
    let edit = "echo x >>starts.log; [ $(wc -l <starts.log) != 3 ] || echo 2 >weights.json";
    let sandbox = python_bot(&format!("open('weights.json'); os.system({edit:?})"), "'random'");
    sandbox.write("weights.json", "1");
    let run = "run t.toml --threads 1 --set engine.bot.restart=true";
    sandbox.says(4, run, "weights.json has changed since its games began");
}

#[test]
#[ignore = "needs Python"]
fn peer_an_earlier_run_that_cannot_be_repeated_goes_by_the_dates_of_its_files() {
    let sandbox = python_bot("import helper", "f'random,salt={os.getpid()}'");
    sandbox.write("helper.py", "");
    let run = "run t.toml --pairs 4 --out r";
    for (is_edited, code) in [(false, 0), (true, 2)] {
        sandbox.ok(run);
        forget_files(&sandbox, "r");
        if is_edited {
            touch_up(&sandbox, "helper.py");
        }
        sandbox.expect(code, run);
    }
}
