//! Which system calls a program may make, each refusal with its reason.

use libc::*;

use super::bpf::Action::{self, Allow, Fail, Hold, Pretend};
use super::bpf::{ARCHITECTURE, Argument, Assembler, Condition};
use super::guards::Guards;
use super::rules;
use crate::model::protection::Protection;
use crate::sandbox::inherited;

// The libc crate lacks these on some targets.
const FCHMODAT2: c_long = 452;
const SET_SIGNAL_OWNER: c_int = 15;
const SOCKET_TYPE_MASK: u32 = 0xf;
/// Both access bits at once, which opens a file for neither reading nor writing.
const NO_ACCESS: c_int = 3;

/// Where `Filter::call` puts the runner's key.
const KEY: Argument = Argument(5);
/// Where the runner puts its key in a `clone` call.
const CLONE_KEY: Argument = Argument(2);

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

pub struct Policy<'a> {
    /// Marks the runner's own calls.
    pub key: u64,
    pub guards: &'a Guards,
    pub landlock_abi: u32,
    /// Whether the runner will answer calls that are held back.
    pub can_hold: bool,
    /// Whether the judge has inherited a limit that can make a large mapping fail.
    pub has_little_address_space: bool,
}

impl Policy<'_> {
    /// The seccomp program, unless it was not written for this processor.
    pub fn assemble(&self) -> Option<Vec<sock_filter>> {
        let mut filter = Assembler::new(ARCHITECTURE?);
        self.count_tasks(&mut filter);
        if self.guards.has(Protection::NoSurvivors) {
            self.keep_in_one_group(&mut filter);
        }
        if self.guards.has(Protection::Network) {
            forbid_network(&mut filter);
        }
        if self.guards.has(Protection::Signals) {
            self.protect_other_processes(&mut filter);
        }
        if self.guards.has(Protection::Files) {
            self.protect_file_metadata(&mut filter);
        }
        self.watch_opening(&mut filter);
        self.watch_mapping(&mut filter);
        keep_measurable(&mut filter);
        allow_only_harmless_ioctls(&mut filter);
        self.forbid_unmeasured_storage(&mut filter);
        forbid_ways_round_the_filter(&mut filter);
        forbid_views_of_the_host(&mut filter);
        Some(filter.allow_the_rest())
    }

    fn allow_runner(&self) -> (Condition, Action) {
        (KEY.is_exactly(self.key), Allow)
    }

    fn hold_or(&self, fallback: Action) -> Action {
        if self.can_hold { Hold } else { fallback }
    }

    fn count_tasks(&self, filter: &mut Assembler) {
        // New processes and threads are counted. Namespaces would give back capabilities.
        let namespaces = CLONE_NEWNS
            | CLONE_NEWUSER
            | CLONE_NEWPID
            | CLONE_NEWNET
            | CLONE_NEWIPC
            | CLONE_NEWUTS
            | CLONE_NEWCGROUP;
        let by_runner = CLONE_KEY.is_exactly(self.key);
        let without_namespaces = Argument(0).masked_is(namespaces as u32, 0);
        let counted = self.hold_or(Allow);
        let cases = [(by_runner, Allow), (without_namespaces, counted)];
        filter.rule(&[SYS_clone], &cases, Fail(EPERM));
        filter.always(legacy![SYS_fork, SYS_vfork], counted);

        // A SIGCHLD handler must not interrupt a held `fork`, so the runner amends it.
        let handles_children = Argument(0).is(SIGCHLD as u32);
        let cases = [(handles_children, self.hold_or(Allow))];
        filter.rule(&[SYS_rt_sigaction], &cases, Allow);
    }

    /// One signal to the process group must reach the whole run. The runner stands in for others.
    fn keep_in_one_group(&self, filter: &mut Assembler) {
        let joining = [SYS_setsid, SYS_setpgid];
        filter.rule(&joining, &[self.allow_runner()], self.hold_or(Pretend));
        filter.rule(&[SYS_getpgid], &[self.allow_runner()], self.hold_or(Allow));
    }

    /// A signal to a group may be meant for one that the runner stands in for.
    fn watch_signals_to_groups(&self, filter: &mut Assembler) {
        const NEGATIVE: u32 = 1 << 31;
        let held = self.hold_or(Allow);
        let cases = [
            self.allow_runner(),
            (Argument(0).is(0), held),
            (Argument(0).masked_is(NEGATIVE, NEGATIVE), held),
        ];
        filter.rule(&[SYS_kill], &cases, Allow);
    }

    /// Where Landlock cannot keep signals within a run, the runner checks each target.
    fn check_signals(&self, filter: &mut Assembler) {
        let checked = self.hold_or(Fail(EPERM));
        filter.rule(&[SYS_kill], &[self.allow_runner()], checked);
        let other_signalling = [
            SYS_tgkill,
            SYS_tkill,
            SYS_rt_sigqueueinfo,
            SYS_rt_tgsigqueueinfo,
        ];
        filter.always(&other_signalling, self.hold_or(Allow));
    }

    fn protect_other_processes(&self, filter: &mut Assembler) {
        if self.landlock_abi < rules::SCOPES_SIGNALS {
            self.check_signals(filter);
        } else {
            self.watch_signals_to_groups(filter);
        }

        let limiting = [SYS_prlimit64, SYS_sched_setaffinity];
        let on_itself = Argument(0).is(0);
        let cases = [self.allow_runner(), (on_itself, Allow)];
        filter.rule(&limiting, &cases, self.hold_or(Fail(EPERM)));

        let tracing = [
            SYS_ptrace,
            SYS_process_vm_readv,
            SYS_process_vm_writev,
            SYS_kcmp,
        ];
        filter.always(&tracing, Fail(EPERM));
        let paging_and_profiling = [
            SYS_process_madvise,
            SYS_migrate_pages,
            SYS_move_pages,
            SYS_perf_event_open,
        ];
        filter.always(&paging_and_profiling, Fail(EPERM));
        let process_handles = [SYS_pidfd_open, SYS_pidfd_send_signal, SYS_pidfd_getfd];
        filter.always(&process_handles, Fail(ENOSYS));

        // A file's "owner" is sent signals, and a lease blocks others who open the file.
        let commands = [F_SETOWN, SET_SIGNAL_OWNER, F_SETLEASE, F_NOTIFY];
        let mut cases = vec![self.allow_runner()];
        cases.extend(commands.map(|command| (Argument(1).is(command as u32), Fail(EPERM))));
        filter.rule(&[SYS_fcntl], &cases, Allow);
    }

    /// Landlock does not cover the modes, owners, times and attributes of files.
    fn protect_file_metadata(&self, filter: &mut Assembler) {
        let modes_and_times = [SYS_fchmodat, SYS_fchmod, SYS_utimensat];
        let checked = self.hold_or(Fail(EPERM));
        filter.rule(&modes_and_times, &[self.allow_runner()], checked);
        filter.always(legacy![SYS_chmod], checked);
        filter.always(&[SYS_fchown, SYS_fchownat], Fail(EPERM));
        filter.always(
            legacy![SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat],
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
        filter.always(&attributes, Fail(EOPNOTSUPP));

        if self.must_forbid_truncation() {
            filter.always(&[SYS_truncate], Fail(EACCES));
        }
    }

    /// An old Landlock lets any file be truncated, unless that is done by opening it for writing.
    fn must_forbid_truncation(&self) -> bool {
        self.guards.has(Protection::Files) && self.landlock_abi < rules::COVERS_TRUNCATION
    }

    /// The runner stands in for `/tmp`, `/dev/shm` and `/dev/stdout`, but the filter cannot read a
    /// path. So it holds back each call whose flags could be meant for one of them.
    fn watch_opening(&self, filter: &mut Assembler) {
        let held = self.hold_or(Allow);
        filter.rule(&[SYS_openat], &self.cases_of_opening(Argument(2)), held);
        filter.rule(legacy![SYS_open], &self.cases_of_opening(Argument(1)), held);
        filter.always(&[SYS_linkat, SYS_unlinkat], held);
        filter.always(legacy![SYS_creat, SYS_link, SYS_unlink], held);
    }

    /// Those that the runner need not see.
    fn cases_of_opening(&self, flags: Argument) -> Vec<(Condition, Action)> {
        let mut cases = vec![self.allow_runner()];
        if self.must_forbid_truncation() {
            cases.extend(refuse_truncating(flags));
        }
        // `shm_open` always sets `O_NOFOLLOW`, even to read.
        let reads_file = flags.masked_is((O_WRONLY | O_RDWR | O_NOFOLLOW) as u32, 0);
        let reads_folder =
            flags.masked_is((O_WRONLY | O_RDWR | O_DIRECTORY) as u32, O_DIRECTORY as u32);
        cases.extend([(reads_file, Allow), (reads_folder, Allow)]);
        cases
    }

    /// The meter hears of shared memory, and of large mappings if those may fail.
    fn watch_mapping(&self, filter: &mut Assembler) {
        let held = self.hold_or(Allow);
        let if_large = if self.has_little_address_space {
            held
        } else {
            Allow
        };
        let is_small = |length: Argument| length.is_at_most(inherited::SMALL_MAPPING);
        let shared_memory = (MAP_SHARED | MAP_ANONYMOUS) as u32;
        let is_shared = Argument(3).masked_is(shared_memory, shared_memory);
        let cases = [(is_shared, held), (is_small(Argument(1)), Allow)];
        filter.rule(&[SYS_mmap], &cases, if_large);
        filter.rule(&[SYS_mremap], &[(is_small(Argument(2)), Allow)], if_large);
    }

    /// This storage outlives the run or escapes its limits.
    fn forbid_unmeasured_storage(&self, filter: &mut Assembler) {
        let shared_memory_and_semaphores = [
            SYS_shmget,
            SYS_shmat,
            SYS_shmctl,
            SYS_semget,
            SYS_semop,
            SYS_semtimedop,
            SYS_semctl,
        ];
        filter.always(&shared_memory_and_semaphores, Fail(ENOSYS));

        let message_queues = [
            SYS_msgget,
            SYS_msgsnd,
            SYS_msgrcv,
            SYS_msgctl,
            SYS_mq_open,
            SYS_mq_unlink,
        ];
        filter.always(&message_queues, Fail(ENOSYS));

        filter.always(&[SYS_add_key, SYS_request_key, SYS_keyctl], Fail(ENOSYS));
        let memory_files = [SYS_memfd_create, SYS_memfd_secret];
        filter.rule(&memory_files, &[self.allow_runner()], Fail(ENOSYS));
        filter.always(&[SYS_fallocate], Fail(EOPNOTSUPP));
    }
}

fn forbid_network(filter: &mut Assembler) {
    filter.always(&[SYS_socket, SYS_connect, SYS_bind], Fail(EACCES));
    // A connected pair of stream sockets is only a pipe.
    let of_type = |kind: c_int| Argument(1).masked_is(SOCKET_TYPE_MASK, kind as u32);
    let cases = [
        (of_type(SOCK_STREAM), Allow),
        (of_type(SOCK_SEQPACKET), Allow),
    ];
    filter.rule(&[SYS_socketpair], &cases, Fail(EACCES));
}

/// A run must not starve itself to look like the host's victim, nor hide from `/proc`.
fn keep_measurable(filter: &mut Assembler) {
    let priorities = [
        SYS_setpriority,
        SYS_ioprio_set,
        SYS_sched_setparam,
        SYS_sched_setattr,
    ];
    filter.always(&priorities, Fail(EPERM));
    // Mono asks for the usual policy for each thread, and complains on standard output if it is refused.
    let changes_nothing = Argument(1).is(SCHED_OTHER as u32);
    filter.rule(
        &[SYS_sched_setscheduler],
        &[(changes_nothing, Pretend)],
        Fail(EPERM),
    );
    let hides = Argument(0).is(PR_SET_DUMPABLE as u32);
    filter.rule(&[SYS_prctl], &[(hides, Pretend)], Allow);
}

/// Other requests can change a file's attributes too.
fn allow_only_harmless_ioctls(filter: &mut Assembler) {
    let requests = [
        FIONREAD,
        FIONBIO,
        FIOCLEX,
        FIONCLEX,
        SECCOMP_IOCTL_NOTIF_RECV,
        SECCOMP_IOCTL_NOTIF_SEND,
        SECCOMP_IOCTL_NOTIF_ADDFD,
    ];
    let cases = requests.map(|request| (Argument(1).is(request as u32), Allow));
    filter.rule(&[SYS_ioctl], &cases, Fail(ENOTTY));
}

fn refuse_truncating(flags: Argument) -> [(Condition, Action); 2] {
    let mask = (O_TRUNC | O_RDONLY | O_WRONLY | O_RDWR) as u32;
    let truncates_with = |access: c_int| flags.masked_is(mask, (O_TRUNC | access) as u32);
    [
        (truncates_with(O_RDONLY), Fail(EACCES)),
        (truncates_with(NO_ACCESS), Fail(EACCES)),
    ]
}

/// The filter cannot read what these calls ask for. Libraries fall back to older calls.
fn forbid_ways_round_the_filter(filter: &mut Assembler) {
    let calls = [SYS_io_uring_setup, SYS_clone3, SYS_openat2, FCHMODAT2];
    filter.always(&calls, Fail(ENOSYS));
}

/// These show the rest of the host, or open parts of the kernel that no solution needs.
fn forbid_views_of_the_host(filter: &mut Assembler) {
    let calls = [
        SYS_unshare,
        SYS_setns,
        SYS_bpf,
        SYS_userfaultfd,
        SYS_syslog,
        SYS_open_by_handle_at,
    ];
    filter.always(&calls, Fail(EPERM));
    filter.always(&[SYS_inotify_add_watch, SYS_fanotify_init], Fail(EPERM));
}
