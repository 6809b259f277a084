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

pub(crate) struct Desk(TempDir);

pub(crate) fn repository() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../.."))
}

impl Desk {
    /// An empty folder with `config` as `t.toml`.
    pub(crate) fn new(config: &str) -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        desk.write("t.toml", config);
        desk
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub(crate) fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// The binary with `arguments`, which are split as a shell would split them.
    pub(crate) fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(BINARY);
        command.args(shlex::split(arguments).unwrap()).current_dir(self.0.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub(crate) fn feed(&self, arguments: &str, input: &str) -> Output {
        let mut child = self.command(arguments).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(!stderr.contains("panicked"), "{arguments}: {stderr}");
        Output { code: output.status.code(), stdout, stderr }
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
