//! All that running engines does differently on each system.

#[cfg(unix)]
#[path = "unix/mod.rs"]
mod system;
#[cfg(windows)]
#[path = "windows.rs"]
mod system;

pub(crate) use self::system::{
    Group, Shortcut, detach, is_out_of_files, raise_limits, read_pending,
};
pub use self::system::{available_cpus, pin_thread, thread_cpu_time};
