//! Which system calls a program may make, each refusal with its reason.
//!
//! The runner lives under the same filter, because installing one for each program would double the
//! cost of a run. Its own calls carry a random key in an argument that the call ignores.

use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

use libc::*;

use super::bpf::Action::{Allow, Fail, Hold, Pretend};
use super::bpf::When::{Exactly, Is, Masked};
use super::bpf::{ARCHITECTURE, Program};
use super::{checked, rules};

const FCHMODAT2: c_long = 452;
const SET_SIGNAL_OWNER: u32 = 15;

/// The calls that only x86-64 still has.
macro_rules! legacy {
    ($($call:ident),*) => {{
        #[cfg(target_arch = "x86_64")]
        let calls = &[$($call),*];
        #[cfg(not(target_arch = "x86_64"))]
        let calls = &[];
        calls
    }};
}

pub struct Filter {
    pub is_installed: bool,
    /// Where held calls arrive. Absent on old kernels, and under another program's listener.
    pub listener: Option<OwnedFd>,
    pub key: u64,
}

impl Filter {
    pub fn install(landlock_abi: u32, can_answer: bool) -> io::Result<Self> {
        let mut key = [0; 8];
        io::Read::read_exact(&mut std::fs::File::open("/dev/urandom")?, &mut key)?;
        let key = u64::from_ne_bytes(key);
        let attempt = |flags: c_ulong| {
            let mut code = program(ARCHITECTURE?, key, landlock_abi, flags != 0);
            let program = sock_fprog {
                len: code.len() as u16,
                filter: code.as_mut_ptr(),
            };
            // SAFETY: `program` points at `code`, which outlives the call.
            checked(unsafe { syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program) }).ok()
        };
        // The second flag only proves Linux 5.7 or later, which can let a held call continue.
        let listening = SECCOMP_FILTER_FLAG_NEW_LISTENER | SECCOMP_FILTER_FLAG_TSYNC_ESRCH;
        let choices = [
            listening | SECCOMP_FILTER_FLAG_WAIT_KILLABLE_RECV,
            listening,
        ];
        let descriptor = choices.into_iter().filter(|_| can_answer).find_map(attempt);
        // SAFETY: the kernel has just made this descriptor, and nothing else owns it.
        let listener =
            descriptor.map(|descriptor| unsafe { OwnedFd::from_raw_fd(descriptor as i32) });
        Ok(Self {
            is_installed: listener.is_some() || attempt(0).is_some(),
            listener,
            key,
        })
    }

    /// Makes a call that the filter would stop a program from making.
    ///
    /// # Safety
    /// The arguments must be valid for the call.
    pub unsafe fn call(&self, call: c_long, arguments: [c_long; 3]) -> c_long {
        // SAFETY: up to the caller.
        unsafe {
            syscall(
                call,
                arguments[0],
                arguments[1],
                arguments[2],
                0,
                0,
                self.key,
            )
        }
    }
}

fn program(architecture: u32, key: u64, landlock_abi: u32, can_hold: bool) -> Vec<sock_filter> {
    let mut filter = Program::new(architecture);
    let runner = (Exactly(5, key), Allow);
    let hold_or = |fallback| if can_hold { Hold } else { fallback };

    // New processes and threads are counted. Namespaces would give back capabilities.
    let namespaces =
        CLONE_NEWNS | CLONE_NEWUSER | CLONE_NEWPID | CLONE_NEWNET | CLONE_NEWIPC | CLONE_NEWUTS;
    let ordinary = (
        Masked(0, (namespaces | CLONE_NEWCGROUP) as u32, 0),
        hold_or(Allow),
    );
    filter.rule(
        &[SYS_clone],
        &[(Exactly(2, key), Allow), ordinary],
        Fail(EPERM),
    );
    filter.rule(legacy![SYS_fork, SYS_vfork], &[], hold_or(Allow));
    filter.rule(
        &[SYS_rt_sigaction],
        &[(Is(0, SIGCHLD as u32), hold_or(Allow))],
        Allow,
    );
    // One signal to the process group must reach the whole run.
    filter.rule(&[SYS_setsid, SYS_setpgid], &[runner], Pretend);

    // No network. A connected pair of stream sockets is only a pipe.
    filter.rule(&[SYS_socket, SYS_connect, SYS_bind], &[], Fail(EACCES));
    let pair_of = |kind: c_int| (Masked(1, 0xf, kind as u32), Allow);
    filter.rule(
        &[SYS_socketpair],
        &[pair_of(SOCK_STREAM), pair_of(SOCK_SEQPACKET)],
        Fail(EACCES),
    );

    // No reach to other processes.
    if landlock_abi < rules::SCOPES_SIGNALS {
        filter.rule(&[SYS_kill], &[runner], hold_or(Fail(EPERM)));
        filter.rule(
            &[
                SYS_tgkill,
                SYS_tkill,
                SYS_rt_sigqueueinfo,
                SYS_rt_tgsigqueueinfo,
            ],
            &[],
            hold_or(Allow),
        );
    }
    filter.rule(
        &[SYS_prlimit64, SYS_sched_setaffinity],
        &[(Is(0, 0), Allow)],
        hold_or(Fail(EPERM)),
    );
    filter.rule(
        &[
            SYS_ptrace,
            SYS_process_vm_readv,
            SYS_process_vm_writev,
            SYS_kcmp,
        ],
        &[],
        Fail(EPERM),
    );
    filter.rule(
        &[
            SYS_process_madvise,
            SYS_migrate_pages,
            SYS_move_pages,
            SYS_perf_event_open,
        ],
        &[],
        Fail(EPERM),
    );
    filter.rule(
        &[SYS_pidfd_open, SYS_pidfd_send_signal, SYS_pidfd_getfd],
        &[],
        Fail(ENOSYS),
    );
    // A file's "owner" is sent signals, and a lease blocks others who open the file.
    let commands = [
        F_SETOWN as u32,
        SET_SIGNAL_OWNER,
        F_SETLEASE as u32,
        F_NOTIFY as u32,
    ];
    filter.rule(
        &[SYS_fcntl],
        &commands.map(|command| (Is(1, command), Fail(EPERM))),
        Allow,
    );

    // A run must not starve itself to look like the host's victim, nor hide from `/proc`.
    filter.rule(
        &[
            SYS_setpriority,
            SYS_ioprio_set,
            SYS_sched_setscheduler,
            SYS_sched_setparam,
            SYS_sched_setattr,
        ],
        &[],
        Fail(EPERM),
    );
    filter.rule(
        &[SYS_prctl],
        &[(Is(0, PR_SET_DUMPABLE as u32), Pretend)],
        Allow,
    );

    // What Landlock does not cover: modes, owners, times and attributes of files.
    filter.rule(
        &[SYS_fchmodat, SYS_fchmod, SYS_utimensat],
        &[runner],
        hold_or(Fail(EPERM)),
    );
    filter.rule(legacy![SYS_chmod], &[], hold_or(Fail(EPERM)));
    filter.rule(&[SYS_fchown, SYS_fchownat], &[], Fail(EPERM));
    filter.rule(
        legacy![SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat],
        &[],
        Fail(EPERM),
    );
    let attributes = [
        SYS_setxattr,
        SYS_lsetxattr,
        SYS_fsetxattr,
        SYS_removexattr,
        SYS_lremovexattr,
        SYS_fremovexattr,
    ];
    filter.rule(&attributes, &[], Fail(EOPNOTSUPP));
    let harmless = [
        FIONREAD,
        FIONBIO,
        FIOCLEX,
        FIONCLEX,
        SECCOMP_IOCTL_NOTIF_RECV,
        SECCOMP_IOCTL_NOTIF_SEND,
    ];
    filter.rule(
        &[SYS_ioctl],
        &harmless.map(|request| (Is(1, request as u32), Allow)),
        Fail(ENOTTY),
    );
    if landlock_abi < rules::COVERS_TRUNCATION {
        let truncating = |flags| {
            [0, 3].map(|mode| {
                (
                    Masked(flags, (O_TRUNC | 3) as u32, O_TRUNC as u32 | mode),
                    Fail(EACCES),
                )
            })
        };
        filter.rule(&[SYS_truncate], &[], Fail(EACCES));
        filter.rule(&[SYS_openat], &truncating(2), Allow);
        filter.rule(legacy![SYS_open], &truncating(1), Allow);
    }

    // Storage that outlives the run or escapes its limits.
    filter.rule(
        &[
            SYS_shmget,
            SYS_shmat,
            SYS_shmctl,
            SYS_semget,
            SYS_semop,
            SYS_semtimedop,
            SYS_semctl,
        ],
        &[],
        Fail(ENOSYS),
    );
    filter.rule(
        &[
            SYS_msgget,
            SYS_msgsnd,
            SYS_msgrcv,
            SYS_msgctl,
            SYS_mq_open,
            SYS_mq_unlink,
        ],
        &[],
        Fail(ENOSYS),
    );
    filter.rule(
        &[
            SYS_add_key,
            SYS_request_key,
            SYS_keyctl,
            SYS_memfd_create,
            SYS_memfd_secret,
        ],
        &[],
        Fail(ENOSYS),
    );
    filter.rule(&[SYS_fallocate], &[], Fail(EOPNOTSUPP));

    // Ways round this filter, which cannot read their arguments. Libraries fall back to older calls.
    filter.rule(
        &[SYS_io_uring_setup, SYS_clone3, SYS_openat2, FCHMODAT2],
        &[],
        Fail(ENOSYS),
    );
    // Views of the rest of the host, and kernel surface that no solution needs.
    filter.rule(
        &[
            SYS_unshare,
            SYS_setns,
            SYS_bpf,
            SYS_userfaultfd,
            SYS_syslog,
            SYS_open_by_handle_at,
        ],
        &[],
        Fail(EPERM),
    );
    filter.rule(
        &[SYS_inotify_add_watch, SYS_fanotify_init],
        &[],
        Fail(EPERM),
    );
    filter.allow_the_rest()
}
