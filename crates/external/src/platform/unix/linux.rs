//! CPU affinity, and the CPU time of a group of processes.

use std::io;
use std::time::Duration;

use nix::sched::{CpuSet, sched_getaffinity, sched_setaffinity};
use nix::unistd::Pid;

const THIS_THREAD: Pid = Pid::from_raw(0);

/// The CPUs that this process may use, with the second threads of cores last.
pub fn available_cpus() -> Option<Vec<usize>> {
    let allowed = sched_getaffinity(THIS_THREAD).ok()?;
    let mut cpus: Vec<_> =
        (0..CpuSet::count()).filter(|&cpu| allowed.is_set(cpu) == Ok(true)).collect();
    cpus.sort_by_cached_key(|cpu| {
        let path = format!("/sys/devices/system/cpu/cpu{cpu}/topology/thread_siblings_list");
        let siblings = std::fs::read_to_string(path).unwrap_or_default();
        siblings.trim().split([',', '-']).next() != Some(&cpu.to_string())
    });
    Some(cpus)
}

/// Whether this thread, and so each engine that it starts, has only one CPU.
pub(super) fn is_pinned() -> bool {
    sched_getaffinity(THIS_THREAD).is_ok_and(|allowed| {
        (0..CpuSet::count()).filter(|&cpu| allowed.is_set(cpu) == Ok(true)).count() == 1
    })
}

/// Keeps this thread, and the engines that it starts from now on, on `cpus`.
pub fn pin_thread(cpus: &[usize]) -> io::Result<()> {
    let mut set = CpuSet::new();
    for &cpu in cpus {
        set.set(cpu)?;
    }
    Ok(sched_setaffinity(THIS_THREAD, &set)?)
}

/// The CPU clock of an engine with the processes that it has started, such as a launcher's.
pub(super) struct GroupClock {
    members: Vec<i32>,
}

impl GroupClock {
    /// The clock of the processes that are now in the group of `leader`.
    pub(super) fn of(leader: u32) -> Self {
        const GROUP_FIELD: usize = 2;
        let entries = std::fs::read_dir("/proc").into_iter().flatten().flatten();
        let processes = entries.filter_map(|entry| entry.file_name().to_str()?.parse().ok());
        let is_member = |&id: &i32| status_fields(id).get(GROUP_FIELD) == Some(&leader.into());
        Self { members: processes.filter(is_member).collect() }
    }

    pub(super) fn read(&self) -> Option<Duration> {
        /// The user and the system time of the children that have ended, in ticks.
        const CHILDREN_FIELDS: std::ops::Range<usize> = 13..15;
        const TICK: Duration = Duration::from_millis(10);
        let of_member = |&id: &i32| {
            let clock = nix::time::clock_getcpuclockid(Pid::from_raw(id)).ok()?;
            let ticks: u64 = status_fields(id).get(CHILDREN_FIELDS)?.iter().sum();
            Some(Duration::from(clock.now().ok()?) + TICK * ticks as u32)
        };
        self.members.iter().filter_map(of_member).reduce(|sum, time| sum + time)
    }
}

/// The fields of a process's `stat` that follow its name, with 0 for each that is no count.
fn status_fields(id: i32) -> Vec<u64> {
    let line = std::fs::read(format!("/proc/{id}/stat")).unwrap_or_default();
    let line = String::from_utf8_lossy(&line);
    let (_, fields) = line.rsplit_once(')').unwrap_or_default();
    fields.split_whitespace().map(|field| field.parse().unwrap_or(0)).collect()
}
