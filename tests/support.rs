//! Running the binary in a folder of its own.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
#[cfg(unix)]
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::json::Json;

/// A quick tournament of both variants and every kind of player.
pub(crate) const MIXED: &str = r#"
seed = 11
variants = ["kriegspiel", "orthodox"]
pairs = 3
engine = [
    { name = "small", particles = 4, probe_fee = 0, nodes = 100, blunder_rate = 0.1 },
    { name = "large", particles = 16, probe_fee = 50, nodes = 300, salt = 7 },
    { kind = "recapture" },
]
"#;

pub(crate) const RULE_SETS: [&str; 7] =
    ["standard", "english", "berkeley", "berkeley-any", "cincinnati", "wild16", "rand"];

/// `match` between two copies of [`MOCK`].
pub(crate) const MOCKS: &str =
    "match -engine name=a -engine name=b -each cmd=sh args=mock.sh nodes=1";

pub(crate) const MOCK: &str = include_str!("mock_engine.sh");

/// With forward slashes, which Windows takes too, and which need no escape in a config.
pub(crate) const BINARY: &str =
    const_format::str_replace!(env!("CARGO_BIN_EXE_kriegbench"), '\\', "/");

pub(crate) fn quoted_binary() -> String {
    shlex::try_quote(BINARY).unwrap().into_owned()
}

/// `match` between two of our own engines, `A` and `B`, with these specs.
pub(crate) fn own_match(a: &str, b: &str) -> String {
    let each = format!("-each cmd={} -srand 1", quoted_binary());
    format!("match -engine name=A args='engine {a}' -engine name=B args='engine {b}' {each}")
}

pub(crate) fn pgn_game(white: &str, black: &str, result: &str, moves: &str) -> String {
    format!(
        "[White \"{white}\"]\n[Black \"{black}\"]\n[Result \"{result}\"]\n\n{moves} {result}\n\n"
    )
}

pub(crate) type Row = BTreeMap<String, String>;

pub(crate) struct Output {
    pub(crate) code: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Output {
    pub(crate) fn of(command: &mut Command, input: &str) -> Self {
        let mut child = command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!stderr.contains("panicked"), "{command:?}: {stderr}");
        Self { code: output.status.code(), stdout, stderr }
    }

    /// All that `command` prints, which must end with `code`.
    #[track_caller]
    pub(crate) fn expect(command: &mut Command, code: i32) -> String {
        let Self { code: found, stdout, stderr } = Self::of(command, "");
        assert_eq!(found, Some(code), "{command:?}: {stdout}{stderr}");
        stdout + &stderr
    }
}

/// Each command that plays into a folder, with a config of [`with_experiments`].
pub(crate) const PLAYING_COMMANDS: [&str; 7] =
    ["run", "diff", "gate", "guard", "calibrate", "tune", "audit"];

/// A config that is quick for each of [`PLAYING_COMMANDS`]. `bot` has the keys that start
/// `kriegbench engine`.
pub(crate) fn with_experiments(bot: &str) -> String {
    format!(
        "seed = 1
        pairs = 100
        anchor = 'base'
        rules = {{ start_fen = '4k3/8/8/8/8/8/4P3/4K3 w - -', max_plies = 4 }}
        engine = [{{ name = 'bot', {bot} }}, {{ name = 'base', kind = 'random' }}]
        diff = {{ pairs = 3 }}
        guard = {{ tolerance = 200, levels = {{ bot = 0 }} }}
        tune = {{ engine = 'bot', vary = {{ 'options.Particles' = [1, 4] }} }}
        audit = {{ engine = 'bot', effort = 1, games = 2, endgame_games = 0 }}
        [calibrate]
        engine = 'bot'
        vary = 'options.Particles'
        range = [1, 4]
        precision = 300
        levels = [{{ name = 'easy', elo = 0 }}]"
    )
}

/// The orthodox engines `new` and `old`, which search so many `nodes` and ignore their seed.
pub(crate) fn ignoring_seeds(nodes: [u32; 2], max_plies: u32, openings: &str) -> String {
    let keys = format!("command = {BINARY:?}, args = ['engine'], options.Seed = 1");
    let [new, old] = nodes.map(|nodes| format!("{keys}, nodes = {nodes}"));
    format!(
        "seed = 1\nvariants = ['orthodox']\nrules.max_plies = {max_plies}\nopenings = {{ {openings} }}
        engine = [{{ name = 'new', {new} }}, {{ name = 'old', {old} }}]"
    )
}

pub(crate) struct Sandbox(TempDir);

pub(crate) fn repository() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))
}

impl Sandbox {
    /// An empty folder with `config` as `t.toml`.
    pub(crate) fn new(config: &str) -> Self {
        let sandbox = Self(tempfile::tempdir().unwrap());
        sandbox.write("t.toml", config);
        sandbox
    }

    /// The same, with [`MOCK`] as `mock.sh`.
    pub(crate) fn with_mock(config: &str) -> Self {
        Self::new(config).with("mock.sh", MOCK)
    }

    pub(crate) fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        self.write(name, contents);
        self
    }

    /// The same folder, once its config has been run into `r`.
    #[track_caller]
    pub(crate) fn played(self) -> Self {
        self.ok("run t.toml --out r");
        self
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    pub(crate) fn edit_json(&self, name: &str, edit: impl FnOnce(&mut serde_json::Value)) {
        let mut json = serde_json::from_str(&self.read(name)).unwrap();
        edit(&mut json);
        self.write(name, json.to_string());
    }

    /// The contents of each file in `folder` and below it.
    pub(crate) fn snapshot(&self, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let mut files = BTreeMap::new();
        for entry in fs::read_dir(self.path(folder)).unwrap() {
            let name = format!("{folder}/{}", entry.unwrap().file_name().display());
            if self.path(&name).is_dir() {
                files.extend(self.snapshot(&name));
            } else {
                files.insert(PathBuf::from(&name), fs::read(self.path(&name)).unwrap());
            }
        }
        files
    }

    /// Copies the files of the folder `from`.
    pub(crate) fn copy(&self, from: &str, to: &str) {
        for (path, bytes) in self.snapshot(from) {
            self.write(&format!("{to}/{}", path.strip_prefix(from).unwrap().display()), bytes);
        }
    }

    /// The binary with `arguments`, which are split as a shell would split them.
    pub(crate) fn command(&self, arguments: &str) -> Command {
        self.program(BINARY, shlex::split(arguments).unwrap())
    }

    /// A shell with `line`, in which `$0` is the binary.
    #[cfg(unix)]
    pub(crate) fn shell(&self, line: &str) -> Command {
        self.program("sh", ["-c", line, BINARY].map(str::to_owned).into())
    }

    fn program(&self, program: &str, arguments: Vec<String>) -> Command {
        let mut command = Command::new(program);
        command.args(arguments).current_dir(self.0.path());
        // So that the key which signs the runs is not the developer's own.
        command.env("XDG_DATA_HOME", env!("CARGO_TARGET_TMPDIR"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub(crate) fn spawn(&self, arguments: &str) -> Child {
        self.command(arguments).spawn().unwrap()
    }

    pub(crate) fn feed(&self, arguments: &str, input: &str) -> Output {
        Output::of(&mut self.command(arguments), input)
    }

    /// Runs the arguments of a replay line, which are quoted for this system's shell.
    pub(crate) fn paste(&self, arguments: &str) {
        let mut command = self.command(if cfg!(windows) { "" } else { arguments });
        #[cfg(windows)]
        std::os::windows::process::CommandExt::raw_arg(&mut command, arguments);
        Output::expect(&mut command, 0);
    }

    #[track_caller]
    pub(crate) fn expect(&self, code: i32, arguments: &str) -> Output {
        let output = self.feed(arguments, "");
        assert_eq!(output.code, Some(code), "{arguments}: {}{}", output.stdout, output.stderr);
        output
    }

    /// Expects `text` on standard output.
    #[track_caller]
    pub(crate) fn prints(&self, code: i32, arguments: &str, text: &str) {
        assert_has(&self.expect(code, arguments).stdout, text);
    }

    /// Expects `text` on standard error.
    #[track_caller]
    pub(crate) fn says(&self, code: i32, arguments: &str, text: &str) {
        assert_has(&self.expect(code, arguments).stderr, text);
    }

    #[track_caller]
    pub(crate) fn refuses(&self, arguments: &str, cause: &str) {
        self.says(2, arguments, cause);
    }

    /// Expects `text` in each format of a report, or beside the CSV, which has no room for it.
    #[track_caller]
    pub(crate) fn warns_in_every_format(&self, arguments: &str, text: &str) {
        for format in ["table", "markdown", "json", "html"] {
            let report = self.ok(&format!("{arguments} --format {format}"));
            assert_has(&report.split_whitespace().collect::<Vec<_>>().join(" "), text);
        }
        self.says(0, &format!("{arguments} --format csv"), text);
    }

    #[track_caller]
    pub(crate) fn ok(&self, arguments: &str) -> String {
        self.expect(0, arguments).stdout
    }

    #[track_caller]
    pub(crate) fn lines(&self, arguments: &str) -> Vec<String> {
        self.ok(arguments).lines().map(str::to_owned).collect()
    }

    #[track_caller]
    pub(crate) fn json(&self, arguments: &str) -> Json {
        self.json_of(0, arguments)
    }

    /// The tables of the first variant.
    #[track_caller]
    pub(crate) fn tables(&self, arguments: &str) -> Json {
        self.json(arguments)["variants"][0].clone()
    }

    #[track_caller]
    pub(crate) fn standings(&self, arguments: &str) -> Json {
        self.tables(arguments)["standings"].clone()
    }

    #[track_caller]
    pub(crate) fn json_of(&self, code: i32, arguments: &str) -> Json {
        Json::parse(&self.expect(code, &format!("{arguments} --format json")).stdout)
    }

    pub(crate) fn rows(&self, arguments: &str) -> Vec<Row> {
        let text = self.ok(arguments);
        csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
    }

    pub(crate) fn column(&self, arguments: &str, name: &str) -> Vec<String> {
        self.rows(arguments).into_iter().map(|row| row[name].clone()).collect()
    }

    /// The id of the first game of the run in `folder`.
    pub(crate) fn first_game(&self, folder: &str) -> String {
        self.column(&format!("export {folder} games"), "game").remove(0)
    }

    /// The arguments of a game's replay line.
    pub(crate) fn replay(&self, folder: &str, game: &str) -> String {
        let story = self.ok(&format!("show {folder} --game {game}"));
        story.lines().last().unwrap().strip_prefix("kriegbench ").unwrap().to_owned()
    }

    /// All that can be exported from the run in `folder`.
    pub(crate) fn exports(&self, folder: &str) -> [String; 3] {
        ["export {} games", "export {} announcements", "report {} --format csv"]
            .map(|command| self.ok(&command.replace("{}", folder)))
    }
}

#[track_caller]
pub(crate) fn assert_has(text: &str, expected: &str) {
    assert!(text.contains(expected), "{expected:?} is not in:\n{text}");
}

/// Checks that `text` lacks the program's own `words`. Once those are reworded, that would always hold.
#[track_caller]
pub(crate) fn assert_unsaid(text: &str, words: &str) {
    static PROGRAM: LazyLock<Vec<u8>> = LazyLock::new(|| fs::read(BINARY).unwrap());
    assert!(memchr::memmem::find(&PROGRAM, words.as_bytes()).is_some(), "{words:?} is never said");
    assert!(!text.contains(words), "{words:?} is in:\n{text}");
}

#[track_caller]
pub(crate) fn assert_near(found: f64, expected: f64, tolerance: f64) {
    assert!((found - expected).abs() < tolerance, "{found} is not {expected} ± {tolerance}");
}

#[cfg(unix)]
pub(crate) fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    let started = Instant::now();
    while !holds() {
        assert!(started.elapsed() < Duration::from_secs(60), "gave up waiting until {what}");
        std::thread::sleep(Duration::from_millis(2));
    }
}

pub(crate) fn kill(mut child: Child) {
    child.kill().and_then(|()| child.wait()).unwrap();
}

/// Whether each of `targets` got the signal. A negative one is a process group.
#[cfg(unix)]
pub(crate) fn signal(name: &str, targets: impl std::fmt::Display) -> bool {
    let line = format!("kill -s {name} -- {targets}");
    Command::new("sh").args(["-c", &line]).stderr(Stdio::null()).status().unwrap().success()
}
