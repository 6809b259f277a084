//! Ends the engines even if this process is killed before it can.
//!
//! A small shell holds a pipe from this process, and is told each change to the list of engines.
//! When the pipe closes, for whatever reason, it kills the process groups that are still listed.

use std::io::Write;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::kernel::GroupClock;

/// It ignores the signals that may be sent to a whole process tree, which an engine may ignore too.
const SCRIPT: &str = r#"trap '' HUP INT TERM
while read -r line; do groups=$line; done
[ -z "$groups" ] || kill -s KILL -- $groups"#;

static GUARDIAN: Mutex<Guardian> = Mutex::new(Guardian { shell: None, groups: Vec::new() });

struct Guardian {
    shell: Option<Child>,
    groups: Vec<u32>,
}

/// An engine's process group, which holds whatever the engine has started too.
pub(crate) struct Group {
    leader: u32,
    /// Made when it is first read, by when a launcher has started the engine itself.
    clock: Option<GroupClock>,
}

impl Group {
    pub(crate) fn watch(engine: &tokio::process::Child) -> Option<Self> {
        let leader = engine.id()?;
        change(|groups| groups.push(leader));
        Some(Self { leader, clock: None })
    }

    pub(crate) fn cpu_time(&mut self) -> Option<Duration> {
        self.clock.get_or_insert_with(|| GroupClock::of(self.leader)).read()
    }
}

impl Drop for Group {
    fn drop(&mut self) {
        if let Some(group) = rustix::process::Pid::from_raw(self.leader as i32) {
            // It fails if the group has already gone.
            let _ = rustix::process::kill_process_group(group, rustix::process::Signal::KILL);
        }
        change(|groups| groups.retain(|&group| group != self.leader));
    }
}

/// Without a shell there is no guardian, and engines are left to notice that their input has closed.
fn change(edit: impl FnOnce(&mut Vec<u32>)) {
    let Guardian { shell, groups } = &mut *GUARDIAN.lock().unwrap_or_else(PoisonError::into_inner);
    edit(groups);
    if shell.is_none() {
        let mut command = Command::new("/bin/sh");
        command
            .args(["-c", SCRIPT])
            .stdin(Stdio::piped())
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .process_group(0);
        *shell = command.spawn().ok();
    }
    if let Some(input) = shell.as_mut().and_then(|shell| shell.stdin.as_mut()) {
        let line: String =
            groups.iter().map(|group| format!("-{group} ")).chain(["\n".to_owned()]).collect();
        let _ = input.write_all(line.as_bytes());
    }
}
