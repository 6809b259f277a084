//! Running the binary in a folder of its own.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value as Json;
use tempfile::TempDir;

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

/// With forward slashes, which Windows takes too, and which need no escape in a config.
pub(crate) const BINARY: &str =
    const_format::str_replace!(env!("CARGO_BIN_EXE_kriegbench"), '\\', "/");

pub(crate) fn quoted_binary() -> String {
    shlex::try_quote(BINARY).unwrap().into_owned()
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
pub(crate) const PLAYING_COMMANDS: [&str; 6] =
    ["run", "gate", "guard", "calibrate", "tune", "audit"];

/// A config that is quick for each of [`PLAYING_COMMANDS`]. `bot` has the keys that start
/// `kriegbench engine`.
pub(crate) fn with_experiments(bot: &str) -> String {
    format!(
        "seed = 1
        pairs = 100
        anchor = 'base'
        rules = {{ start_fen = '4k3/8/8/8/8/8/4P3/4K3 w - -', max_plies = 4 }}
        engine = [{{ name = 'bot', {bot} }}, {{ name = 'base', kind = 'random' }}]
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
        let mut command = Command::new(BINARY);
        command.args(shlex::split(arguments).unwrap()).current_dir(self.0.path());
        // So that the key which signs the runs is not the developer's own.
        command.env("XDG_DATA_HOME", env!("CARGO_TARGET_TMPDIR"));
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub(crate) fn feed(&self, arguments: &str, input: &str) -> Output {
        Output::of(&mut self.command(arguments), input)
    }

    /// Runs a replay line, which is quoted for this system's shell.
    pub(crate) fn paste(&self, line: &str) {
        let arguments = line.strip_prefix("kriegbench ").unwrap();
        let mut command = self.command(if cfg!(windows) { "" } else { arguments });
        #[cfg(windows)]
        std::os::windows::process::CommandExt::raw_arg(&mut command, arguments);
        let output = command.output().unwrap();
        assert!(output.status.success(), "{line}: {output:?}");
    }

    pub(crate) fn expect(&self, code: i32, arguments: &str) -> Output {
        let output = self.feed(arguments, "");
        assert_eq!(output.code, Some(code), "{arguments}: {}{}", output.stdout, output.stderr);
        output
    }

    pub(crate) fn ok(&self, arguments: &str) -> String {
        self.expect(0, arguments).stdout
    }

    pub(crate) fn json(&self, arguments: &str) -> Json {
        serde_json::from_str(&self.ok(&format!("{arguments} --format json"))).unwrap()
    }

    pub(crate) fn rows(&self, arguments: &str) -> Vec<Row> {
        let text = self.ok(arguments);
        csv::Reader::from_reader(text.as_bytes()).deserialize().map(Result::unwrap).collect()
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
