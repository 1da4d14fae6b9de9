//! What a runner does to itself once, before its first run.

use std::fs;
use std::io;
use std::ops::{Range, RangeInclusive};
use std::os::fd::{FromRawFd, OwnedFd, RawFd};

use rustix::process::DumpableBehavior;
use rustix::thread::{CapabilitySet, CapabilitySets};

use super::{checked, procfs};

const USUAL_UMASK: u32 = 0o022;
const STANDARD_SIGNALS: RangeInclusive<libc::c_int> = 1..=31;
const WATCHED_SIGNALS: [libc::c_int; 4] =
    [libc::SIGCHLD, libc::SIGTERM, libc::SIGINT, libc::SIGHUP];
/// Written to `clear_refs`, this resets the peak of resident memory.
const RESET_PEAK: &str = "5";

/// Sheds the open files, folder and umask of the judge's caller, so that no program gets them.
pub fn shed_inheritance() -> io::Result<()> {
    for descriptor in procfs::numbered_entries("/proc/self/fd") {
        // SAFETY: setting this flag harms no descriptor, and fails on a closed one.
        unsafe { libc::fcntl(descriptor as RawFd, libc::F_SETFD, libc::FD_CLOEXEC) };
    }
    rustix::process::chdir("/")?;
    rustix::process::umask(USUAL_UMASK.into());
    Ok(())
}

/// Gives every signal its default action, and returns a file at which the watched ones arrive.
pub fn take_over_signals() -> io::Result<OwnedFd> {
    // SAFETY: the set is initialised before use, no handler is installed, and the new descriptor
    // has one owner.
    unsafe {
        for signal in STANDARD_SIGNALS {
            libc::signal(signal, libc::SIG_DFL);
        }
        let mut watched = std::mem::zeroed();
        libc::sigemptyset(&mut watched);
        for signal in WATCHED_SIGNALS {
            libc::sigaddset(&mut watched, signal);
        }
        libc::sigprocmask(libc::SIG_SETMASK, &watched, std::ptr::null_mut());
        let descriptor = libc::signalfd(-1, &watched, libc::SFD_CLOEXEC | libc::SFD_NONBLOCK);
        checked(descriptor)?;
        Ok(OwnedFd::from_raw_fd(descriptor))
    }
}

/// The kernel reports a program's peak memory as at least that of the process which started it.
/// Most of the runner's is code that ran once, so that is given back and the peak is reset.
pub fn shed_memory() {
    let maps = fs::read_to_string("/proc/self/maps").unwrap_or_default();
    for addresses in maps.lines().filter_map(unmodified_mapping) {
        let start = addresses.start as *mut libc::c_void;
        // SAFETY: these are unmodified pages of files, which the kernel reads back when needed.
        unsafe { libc::madvise(start, addresses.len(), libc::MADV_DONTNEED) };
    }
    let _ = fs::write("/proc/self/clear_refs", RESET_PEAK);
}

/// The addresses in a line of `/proc/self/maps`, if they hold a file's code or its first segment.
fn unmodified_mapping(line: &str) -> Option<Range<usize>> {
    let fields: Vec<&str> = line.split_whitespace().collect();
    let [addresses, permissions, offset, _device, _inode, path] = fields[..] else {
        return None;
    };
    let is_code = permissions == "r-xp";
    // The loader may have written to later read-only segments.
    let is_first_segment = permissions == "r--p" && offset == "00000000";
    if !path.starts_with('/') || !(is_code || is_first_segment) {
        return None;
    }
    let (start, end) = addresses.split_once('-')?;
    let start = usize::from_str_radix(start, 16).ok()?;
    let end = usize::from_str_radix(end, 16).ok()?;
    Some(start..end)
}

/// The filter and Landlock depend on this.
pub fn lock_privileges() -> io::Result<()> {
    // This keeps programs out of the runner's memory, where the filter's key is.
    rustix::process::set_dumpable_behavior(DumpableBehavior::NotDumpable)?;
    // This keeps `exec` from handing root its capabilities back, and disarms set-user-id programs.
    rustix::thread::set_no_new_privs(true)?;
    Ok(())
}

/// Root without capabilities is an ordinary user who happens to own many files.
pub fn drop_capabilities() -> io::Result<()> {
    let no_capabilities = CapabilitySets {
        effective: CapabilitySet::empty(),
        permitted: CapabilitySet::empty(),
        inheritable: CapabilitySet::empty(),
    };
    rustix::thread::set_capabilities(None, no_capabilities)?;
    Ok(())
}
