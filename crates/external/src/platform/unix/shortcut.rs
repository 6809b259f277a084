//! Speaking to an engine by plain system calls, which take less CPU than a runtime's.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::time::Duration;

use rustix::buffer::spare_capacity;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout};

/// Each method tells whether all went as usual. If not, the runtime must see to it.
pub(crate) struct Shortcut {
    /// Only watched: a task of the runtime drains it.
    errors: OwnedFd,
    shares_cpu: bool,
}

impl Shortcut {
    pub(crate) fn new(errors: &ChildStderr) -> io::Result<Self> {
        Ok(Self {
            errors: errors.as_fd().try_clone_to_owned()?,
            shares_cpu: super::kernel::is_pinned(),
        })
    }

    pub(crate) fn write(&self, input: &ChildStdin, outbox: &mut Vec<u8>) -> bool {
        if !outbox.is_empty() {
            let written = rustix::io::write(input, outbox).unwrap_or(0);
            outbox.drain(..written);
        }
        outbox.is_empty()
    }

    /// Lets an engine on our own CPU say all that it has, so that it does not wake us for each
    /// line. For one that is elsewhere, we would only lose our turn to another program.
    pub(crate) fn give_way(&self) {
        if self.shares_cpu {
            std::thread::yield_now();
        }
    }

    /// Reads once, into the room that `inbox` has.
    pub(crate) fn read(
        &self,
        output: &ChildStdout,
        inbox: &mut Vec<u8>,
        patience: Duration,
    ) -> bool {
        let mut pipes =
            [PollFd::new(output, PollFlags::IN), PollFd::new(&self.errors, PollFlags::IN)];
        let Ok(limit) = Timespec::try_from(patience) else { return false };
        poll(&mut pipes, Some(&limit)) == Ok(1)
            && pipes[1].revents().is_empty()
            && matches!(rustix::io::read(output, spare_capacity(inbox)), Ok(1..))
    }
}
