//! CPU time, which a busy machine does not stretch. This is no part of the promised interface.

use std::time::Duration;

/// What this thread has used, where the system tells.
pub fn of_thread() -> Option<Duration> {
    #[cfg(unix)]
    return nix::time::ClockId::CLOCK_THREAD_CPUTIME_ID.now().ok().map(Duration::from);
    #[cfg(not(unix))]
    return None;
}

/// The CPU clock of an engine with the processes that it has started, such as a launcher's.
pub(crate) struct GroupClock {
    members: Vec<i32>,
}

#[cfg(target_os = "linux")]
impl GroupClock {
    /// The clock of the processes that are now in the group of `leader`.
    pub(crate) fn of(leader: u32) -> Self {
        const GROUP_FIELD: usize = 2;
        let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
        let processes = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        let is_member = |&id: &i32| status_fields(id).get(GROUP_FIELD) == Some(&leader.into());
        Self { members: processes.filter(is_member).collect() }
    }

    pub(crate) fn read(&self) -> Option<Duration> {
        /// The user and the system time of the children that have ended, in ticks.
        const CHILDREN_FIELDS: std::ops::Range<usize> = 13..15;
        const TICK: Duration = Duration::from_millis(10);
        let of_member = |&id: &i32| {
            let clock = nix::time::clock_getcpuclockid(nix::unistd::Pid::from_raw(id)).ok()?;
            let ticks: u64 = status_fields(id).get(CHILDREN_FIELDS)?.iter().sum();
            Some(Duration::from(clock.now().ok()?) + TICK * ticks as u32)
        };
        self.members.iter().filter_map(of_member).reduce(|sum, time| sum + time)
    }
}

/// The fields of a process's `stat` that follow its name, with 0 for each that is no count.
#[cfg(target_os = "linux")]
fn status_fields(id: i32) -> Vec<u64> {
    let line = std::fs::read(format!("/proc/{id}/stat")).unwrap_or_default();
    let line = String::from_utf8_lossy(&line);
    let (_, fields) = line.rsplit_once(')').unwrap_or_default();
    fields.split_whitespace().map(|field| field.parse().unwrap_or(0)).collect()
}

#[cfg(not(target_os = "linux"))]
impl GroupClock {
    pub(crate) fn of(_leader: u32) -> Self {
        Self { members: Vec::new() }
    }

    pub(crate) fn read(&self) -> Option<Duration> {
        self.members.first().and(None)
    }
}
