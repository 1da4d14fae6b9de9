//! Starts a program without copying the runner, as `posix_spawn` would if it knew Landlock.

use std::ffi::{CString, c_char, c_int, c_void};
use std::io;
use std::os::fd::{AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;

use super::filter::Filter;
use super::{Runner, checked};
use crate::sandbox::backend::Request;
use crate::sandbox::channel::Streams;
use crate::sandbox::unix::ResourceLimits;

/// The kernel's `landlock_path_beneath_attr`.
#[repr(C, packed)]
struct PathBeneath {
    access: u64,
    descriptor: c_int,
}

/// All that the child needs, made beforehand: it borrows the runner's memory and must not allocate.
struct Plan<'a> {
    argv: Vec<*const c_char>,
    env: Vec<*const c_char>,
    folder: CString,
    streams: &'a Streams,
    limits: ResourceLimits,
    ruleset: Option<OwnedFd>,
    filter: &'a Filter,
    /// Set by the child if it does not get as far as the program.
    errno: c_int,
}

impl Runner<'_> {
    /// The process id of the program, which is also that of its process group.
    pub(super) fn spawn(&mut self, request: &Request, streams: &Streams) -> io::Result<i32> {
        let argv = c_strings(request.launch.argv.iter().cloned())?;
        let env = c_strings(
            request
                .launch
                .env
                .iter()
                .map(|(name, value)| format!("{name}={value}")),
        )?;
        let pointers = |strings: &[CString]| {
            strings
                .iter()
                .map(|s| s.as_ptr())
                .chain([std::ptr::null()])
                .collect()
        };
        let mut plan = Plan {
            argv: pointers(&argv),
            env: pointers(&env),
            folder: CString::new(request.folder.as_os_str().as_bytes())?,
            streams,
            limits: ResourceLimits::new(&request.launch.limits),
            ruleset: self.rules.build(request)?,
            filter: &self.filter,
            errno: 0,
        };
        let stack = self
            .spawn_stack
            .spare_capacity_mut()
            .as_mut_ptr_range()
            .end
            .map_addr(|top| top & !15);
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        // SAFETY: CLONE_VFORK suspends the only thread until the child has left the stack and `plan`.
        // The key stands where the unused parent-tid pointer would.
        let child = unsafe {
            libc::clone(
                become_program,
                stack.cast(),
                flags,
                (&raw mut plan).cast(),
                self.filter.key,
            )
        };
        checked(child.into())?;
        if plan.errno != 0 {
            let _ = rustix::process::wait(rustix::process::WaitOptions::empty());
            return Err(io::Error::from_raw_os_error(plan.errno));
        }
        Ok(child)
    }
}

fn c_strings(strings: impl Iterator<Item = String>) -> io::Result<Vec<CString>> {
    strings.map(|string| Ok(CString::new(string)?)).collect()
}

extern "C" fn become_program(plan: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes its `Plan`, and does not run until this process execs or exits.
    let plan = unsafe { &mut *plan.cast::<Plan<'_>>() };
    plan.errno = confine_and_exec(plan)
        .err()
        .and_then(|error| error.raw_os_error())
        .unwrap_or(libc::EINVAL);
    127
}

fn confine_and_exec(plan: &Plan<'_>) -> io::Result<()> {
    const READ_FILES_AND_FOLDERS: u64 = 0b1100;
    const RULE_PATH_BENEATH: c_int = 1;
    // SAFETY: only system calls, on descriptors and null-terminated data that `plan` keeps alive.
    unsafe {
        checked(plan.filter.call(libc::SYS_setpgid, [0; 3]))?;
        libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
        let mut no_signals = std::mem::zeroed();
        libc::sigemptyset(&mut no_signals);
        libc::sigprocmask(libc::SIG_SETMASK, &no_signals, std::ptr::null_mut());
        for (number, stream) in (0..).zip([
            &plan.streams.stdin,
            &plan.streams.stdout,
            &plan.streams.stderr,
        ]) {
            checked(libc::dup2(stream.as_raw_fd(), number).into())?;
        }
        checked(libc::chdir(plan.folder.as_ptr()).into())?;
        if let Some(ruleset) = plan.ruleset.as_ref().map(AsRawFd::as_raw_fd) {
            // Sanitizers and runtimes read their own memory map. The rest of `/proc` stays shut.
            let descriptor = libc::open(c"/proc/self".as_ptr(), libc::O_PATH | libc::O_CLOEXEC);
            let own_proc = PathBeneath {
                access: READ_FILES_AND_FOLDERS,
                descriptor,
            };
            libc::syscall(
                libc::SYS_landlock_add_rule,
                ruleset,
                RULE_PATH_BENEATH,
                &own_proc,
                0,
            );
            checked(libc::syscall(libc::SYS_landlock_restrict_self, ruleset, 0))?;
        }
        plan.limits.apply()?;
        checked(libc::execve(plan.argv[0], plan.argv.as_ptr(), plan.env.as_ptr()).into()).map(drop)
    }
}
