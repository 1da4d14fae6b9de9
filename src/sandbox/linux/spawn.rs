//! Starts a program without copying the runner, as `posix_spawn` would if it knew Landlock.

use std::convert::Infallible;
use std::ffi::{CString, c_char, c_int, c_void};
use std::io;
use std::os::fd::{AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;

use libc::pid_t;
use rustix::process::WaitOptions;

use super::filter::Filter;
use super::{Supervisor, checked};
use crate::model::protection::Protection;
use crate::sandbox::backend::Request;
use crate::sandbox::channel::Streams;
use crate::sandbox::unix::ResourceLimits;

pub const STACK_SIZE: usize = 64 * 1024;
const STACK_ALIGNMENT: usize = 16;
const COULD_NOT_EXECUTE: c_int = 127;

/// All that the child needs, made beforehand: it borrows the runner's memory and must not allocate.
struct ChildSetup<'a> {
    program: CString,
    argv: CStringArray,
    env: CStringArray,
    folder: CString,
    streams: &'a Streams,
    limits: ResourceLimits,
    ruleset: Option<BorrowedFd<'a>>,
    filter: &'a Filter,
    /// Set by the child if it does not get as far as the program.
    errno: Option<c_int>,
}

/// Strings as `execve` takes them: an array of pointers that ends with a null one.
struct CStringArray {
    pointers: Vec<*const c_char>,
    _strings: Vec<CString>,
}

impl CStringArray {
    fn new(texts: impl IntoIterator<Item = String>) -> io::Result<Self> {
        let mut strings = Vec::new();
        for text in texts {
            strings.push(CString::new(text)?);
        }
        let mut pointers: Vec<_> = strings.iter().map(|string| string.as_ptr()).collect();
        pointers.push(std::ptr::null());
        Ok(Self {
            pointers,
            _strings: strings,
        })
    }
}

impl Supervisor<'_> {
    /// The process id of the program, which is also that of its process group.
    pub(super) fn spawn(&mut self, request: &Request, streams: &Streams) -> io::Result<pid_t> {
        let launch = &request.launch;
        let variables = launch.env.iter();
        let assignments = variables.map(|(name, value)| format!("{name}={value}"));
        let name = launch.name.as_ref().unwrap_or(&launch.argv[0]);
        let mut setup = ChildSetup {
            program: CString::new(launch.argv[0].as_str())?,
            argv: CStringArray::new([name].into_iter().chain(&launch.argv[1..]).cloned())?,
            env: CStringArray::new(assignments)?,
            folder: CString::new(request.folder.as_os_str().as_bytes())?,
            streams,
            limits: ResourceLimits::new(&launch.limits),
            ruleset: self.rules.for_run(request)?,
            filter: &self.filter,
            errno: None,
        };
        let stack = top_of_stack(&mut self.spawn_stack);
        let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
        let argument = (&raw mut setup).cast();
        // SAFETY: CLONE_VFORK suspends the only thread until the child has left the stack and
        // `setup`.
        // The key stands where the unused parent-tid pointer would.
        let child = unsafe { libc::clone(become_program, stack, flags, argument, self.filter.key) };
        checked(child)?;
        if let Some(errno) = setup.errno {
            let _ = rustix::process::wait(WaitOptions::empty());
            return Err(io::Error::from_raw_os_error(errno));
        }
        if self.guards.has(Protection::NoSurvivors) {
            self.lifeline.tie(child, &self.filter);
        }
        Ok(child)
    }
}

/// A stack grows downwards from the end of its memory.
fn top_of_stack(memory: &mut Vec<u8>) -> *mut c_void {
    let end = memory.spare_capacity_mut().as_mut_ptr_range().end;
    let aligned = end.map_addr(|address| address - address % STACK_ALIGNMENT);
    aligned.cast()
}

extern "C" fn become_program(setup: *mut c_void) -> c_int {
    // SAFETY: `spawn` passes its `ChildSetup`, and does not run until this process execs or exits.
    let setup = unsafe { &mut *setup.cast::<ChildSetup<'_>>() };
    let Err(error) = confine_and_execute(setup);
    setup.errno = Some(error.raw_os_error().unwrap_or(libc::EINVAL));
    COULD_NOT_EXECUTE
}

/// Returns only if it fails.
fn confine_and_execute(setup: &ChildSetup<'_>) -> io::Result<Infallible> {
    start_process_group(setup.filter)?;
    unblock_signals();
    redirect(&setup.streams.stdin, libc::STDIN_FILENO)?;
    redirect(&setup.streams.stdout, libc::STDOUT_FILENO)?;
    redirect(&setup.streams.stderr, libc::STDERR_FILENO)?;
    rustix::process::chdir(setup.folder.as_c_str())?;
    if let Some(ruleset) = setup.ruleset {
        allow_own_proc_folder(ruleset);
        enter_landlock_domain(ruleset)?;
    }
    setup.limits.apply()?;
    let argv = &setup.argv.pointers;
    // SAFETY: the strings and both arrays are null-terminated, and `setup` keeps them alive.
    unsafe {
        libc::execve(
            setup.program.as_ptr(),
            argv.as_ptr(),
            setup.env.pointers.as_ptr(),
        )
    };
    Err(io::Error::last_os_error())
}

/// Makes this process the leader of a new group, and has it killed if the runner dies.
fn start_process_group(filter: &Filter) -> io::Result<()> {
    // SAFETY: both calls take plain numbers.
    unsafe {
        checked(filter.call(libc::SYS_setpgid, &[0, 0]))?;
        libc::prctl(libc::PR_SET_PDEATHSIG, libc::SIGKILL);
    }
    Ok(())
}

fn unblock_signals() {
    // SAFETY: the set is initialised before use.
    unsafe {
        let mut no_signals = std::mem::zeroed();
        libc::sigemptyset(&mut no_signals);
        libc::sigprocmask(libc::SIG_SETMASK, &no_signals, std::ptr::null_mut());
    }
}

fn redirect(file: &OwnedFd, stream: c_int) -> io::Result<()> {
    // SAFETY: the child has its own table of descriptors, and does not use the one that is
    // replaced.
    checked(unsafe { libc::dup2(file.as_raw_fd(), stream) })?;
    Ok(())
}

/// Sanitizers and runtimes read their own memory map. The rest of `/proc` stays shut.
fn allow_own_proc_folder(ruleset: BorrowedFd<'_>) {
    const READ_FILES_AND_FOLDERS: u64 = 0b1100;
    const RULE_PATH_BENEATH: c_int = 1;

    /// The kernel's `landlock_path_beneath_attr`.
    #[repr(C, packed)]
    struct PathRule {
        access: u64,
        descriptor: c_int,
    }

    // SAFETY: the path is null-terminated, and the rule has the layout that the kernel reads.
    unsafe {
        let rule = PathRule {
            access: READ_FILES_AND_FOLDERS,
            descriptor: libc::open(c"/proc/self".as_ptr(), libc::O_PATH | libc::O_CLOEXEC),
        };
        let call = libc::SYS_landlock_add_rule;
        libc::syscall(call, ruleset.as_raw_fd(), RULE_PATH_BENEATH, &rule, 0);
    }
}

fn enter_landlock_domain(ruleset: BorrowedFd<'_>) -> io::Result<()> {
    // SAFETY: the call takes plain numbers.
    checked(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, ruleset.as_raw_fd(), 0) })?;
    Ok(())
}
