//! Undoes what a caller can leave to the judge that would break it.
#![allow(unsafe_code)]

use rustix::fs::Mode;

/// Must be called before any thread is started.
pub fn shed_hindrances() {
    hear_of_children();
    keep_owners_rights();
}

/// With SIGCHLD ignored or blocked, the end of a child cannot be waited for.
fn hear_of_children() {
    // SAFETY: no handler is installed, and the set is initialised before use.
    unsafe {
        libc::signal(libc::SIGCHLD, libc::SIG_DFL);
        let mut signals = std::mem::zeroed();
        libc::sigemptyset(&mut signals);
        libc::sigaddset(&mut signals, libc::SIGCHLD);
        libc::sigprocmask(libc::SIG_UNBLOCK, &signals, std::ptr::null_mut());
    }
}

/// A umask such as 177 would shut the judge out of its own folders.
fn keep_owners_rights() {
    let inherited = rustix::process::umask(Mode::empty());
    rustix::process::umask(inherited - Mode::RWXU);
}
