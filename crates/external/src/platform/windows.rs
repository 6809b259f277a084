//! Windows, where each engine runs in a job object.

use std::cell::Cell;
use std::io;
use std::time::Duration;

use process_wrap::tokio::{ChildWrapper, resume_process};
use tokio::io::AsyncReadExt;
use tokio::process::{Child, ChildStderr, ChildStdin, ChildStdout, Command};
use win32job::{ExtendedLimitInfo, Job, utils};

thread_local! {
    /// The CPUs of the engines that this thread starts. A process does not inherit a thread's.
    static AFFINITY: Cell<Option<usize>> = const { Cell::new(None) };
}

/// An engine with whatever it has started. They end when the job's handle closes, which it does
/// however this process ends.
pub(crate) struct Group {
    job: Job,
}

impl Group {
    /// Puts an engine into its job, and only then lets it run, so that no child of it starts outside.
    pub(crate) fn watch(engine: &Child) -> Option<Self> {
        let group = Self::of(engine);
        // An engine that stays suspended fails its handshake.
        let _ = resume_process(engine.process_handle()?);
        group
    }

    fn of(engine: &Child) -> Option<Self> {
        let mut limits = ExtendedLimitInfo::new();
        limits.limit_kill_on_job_close();
        if let Some(mask) = AFFINITY.get() {
            limits.limit_affinity(mask);
        }
        let job = Job::create_with_limit_info(&limits).ok()?;
        job.assign_process(engine.raw_handle()? as isize).ok()?;
        Some(Self { job })
    }

    pub(crate) fn cpu_time(&mut self) -> Option<Duration> {
        let used = self.job.query_basic_and_io_accounting_info().ok()?;
        Some(used.total_user_time + used.total_kernel_time)
    }
}

/// Its pipes cannot be polled, so every exchange goes through the runtime.
pub(crate) struct Shortcut;

impl Shortcut {
    pub(crate) fn new(_: &ChildStderr) -> io::Result<Self> {
        Ok(Self)
    }

    pub(crate) fn write(&self, _: &ChildStdin, _: &mut Vec<u8>) -> bool {
        false
    }

    pub(crate) fn give_way(&self) {}

    pub(crate) fn read(&self, _: &ChildStdout, _: &mut Vec<u8>, _: Duration) -> bool {
        false
    }
}

/// Keeps Ctrl-C from reaching the engine, where it would look like a crash. The engine waits for
/// [`Group::watch`].
pub(crate) fn detach(command: &mut Command) {
    const CREATE_SUSPENDED: u32 = 0x4;
    const CREATE_NEW_PROCESS_GROUP: u32 = 0x200;
    command.creation_flags(CREATE_SUSPENDED | CREATE_NEW_PROCESS_GROUP);
}

/// Reads what can be had at once.
pub(crate) async fn read_pending(output: &mut ChildStdout, inbox: &mut Vec<u8>) {
    inbox.reserve(1 << 14);
    let _ = tokio::time::timeout(Duration::from_millis(1), output.read_buf(inbox)).await;
}

/// `None`: the system counts it in ticks that are longer than most turns.
pub fn thread_cpu_time() -> Option<Duration> {
    None
}

/// The CPUs that this process may use, with the odd ones last, which are the second threads of
/// cores that have two.
pub fn available_cpus() -> Option<Vec<usize>> {
    let (mask, _) = utils::get_process_affinity_mask(utils::get_current_process()).ok()?;
    let mut cpus: Vec<_> = (0..usize::BITS as usize).filter(|cpu| mask >> cpu & 1 == 1).collect();
    cpus.sort_by_key(|cpu| cpu % 2);
    Some(cpus)
}

/// Keeps the engines that this thread starts from now on on `cpus`.
///
/// # Errors
/// If one of them is past the first processor group.
pub fn pin_thread(cpus: &[usize]) -> io::Result<()> {
    let mask = cpus.iter().try_fold(0, |mask, &cpu| Some(mask | 1usize.checked_shl(cpu as u32)?));
    AFFINITY.set(Some(mask.ok_or(io::ErrorKind::InvalidInput)?));
    Ok(())
}

/// There is no limit on open files to raise.
pub(crate) fn raise_limits() -> Option<u64> {
    None
}

pub(crate) fn is_out_of_files(_: &io::Error) -> bool {
    false
}

#[cfg(test)]
mod tests {
    use std::process::Stdio;

    use super::*;

    #[test]
    fn an_engine_does_nothing_until_it_is_in_its_job() {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        runtime.block_on(async {
            let mut command = Command::new("cmd");
            command.args(["/C", "echo started"]).stdout(Stdio::piped());
            detach(&mut command);
            let mut engine = command.spawn().unwrap();
            let mut output = engine.stdout.take().unwrap();
            let mut said = Vec::new();
            let early = tokio::time::timeout(Duration::from_secs(1), output.read_buf(&mut said));
            assert!(early.await.is_err());

            let _group = Group::watch(&engine).unwrap();
            output.read_to_end(&mut said).await.unwrap();
            assert!(said.starts_with(b"started"));
        });
    }
}
