//! Stands in for the process groups that a run makes.
//!
//! All of a run stays in one real group, so that one signal can end it. But `timeout` and its kind
//! put a child in a group of its own and later signal that group, which must not hit the rest.
//!
//! A group has to pass to children and outlast their parents. A resource limit does both, and Linux
//! no longer enforces the one on file locks, so that holds the number of a process's pretended group.

use std::collections::HashSet;

use libc::{c_int, c_long, pid_t, rlimit64};

use super::Answerer;
use super::call::{HeldCall, Response};
use crate::sandbox::linux::{checked, procfs, tree};

/// In place of a process or a group, this means the caller's own.
const OWN: pid_t = 0;
const EVERY_PROCESS: pid_t = -1;
const NULL: c_long = 0;
/// Bounds the search for members, which a group that grows without end could keep going.
const MAX_ROUNDS: usize = 8;

impl Answerer<'_> {
    /// Gives nothing for a call that is not about a pretended group.
    pub(super) fn answer_group_call(&mut self, call: &HeldCall<'_>) -> Option<Response> {
        let [first, second, ..] = call.arguments().map(|argument| argument as pid_t);
        let or_caller = |process| match process {
            OWN => procfs::process_of_thread(call.caller()) as pid_t,
            other => other,
        };
        match call.number() {
            libc::SYS_setsid => Some(match self.join(or_caller(OWN), OWN) {
                Ok(session) => Response::Return(session.into()),
                Err(errno) => Response::Refuse(errno),
            }),
            libc::SYS_setpgid => Some(match self.join(or_caller(first), second) {
                Ok(_) => Response::Done,
                Err(errno) => Response::Refuse(errno),
            }),
            libc::SYS_getpgid => Some(match self.pretended_group_of(or_caller(first)) {
                Some(group) => Response::Return(group.into()),
                None => Response::Proceed,
            }),
            libc::SYS_kill if self.has_pretended_groups && first == OWN => {
                Some(self.signal_group(self.group_of(or_caller(OWN)), second))
            }
            libc::SYS_kill if self.has_pretended_groups && first < EVERY_PROCESS => {
                Some(self.signal_group(first.wrapping_neg(), second))
            }
            _ => None,
        }
    }

    fn group_of(&self, process: pid_t) -> pid_t {
        self.pretended_group_of(process).unwrap_or(self.group)
    }

    fn pretended_group_of(&self, process: pid_t) -> Option<pid_t> {
        if !self.has_pretended_groups {
            return None;
        }
        let mark = self.limit_on_locks(process)?;
        let group = pid_t::try_from(mark.rlim_cur).ok()?;
        (mark.rlim_cur != mark.rlim_max).then_some(group)
    }

    fn limit_on_locks(&self, process: pid_t) -> Option<rlimit64> {
        let mut limit = rlimit64 {
            rlim_cur: 0,
            rlim_max: 0,
        };
        let arguments = [
            process.into(),
            libc::RLIMIT_LOCKS.into(),
            NULL,
            &raw mut limit as c_long,
        ];
        // SAFETY: the call only writes to `limit`.
        checked(unsafe { self.filter.call(libc::SYS_prlimit64, &arguments) }).ok()?;
        Some(limit)
    }

    /// Gives the group that the process is now in.
    fn join(&mut self, process: pid_t, group: pid_t) -> Result<pid_t, c_int> {
        let group = if group == OWN { process } else { group };
        if process < 0 || !self.is_within_run(process) {
            return Err(libc::ESRCH);
        }
        let mut mark = self.limit_on_locks(process).ok_or(libc::ESRCH)?;
        mark.rlim_cur = group.try_into().or(Err(libc::EINVAL))?;
        let arguments = [
            process.into(),
            libc::RLIMIT_LOCKS.into(),
            &raw const mark as c_long,
            NULL,
        ];
        // SAFETY: the call only reads `mark`.
        unsafe { self.filter.call(libc::SYS_prlimit64, &arguments) };
        self.has_pretended_groups = true;
        Ok(group)
    }

    /// Only the run's own processes are looked at, so no other can be hit.
    fn signal_group(&self, group: pid_t, signal: c_int) -> Response {
        let mut signalled = HashSet::new();
        // A member may be in the middle of a `fork`, whose child only a later round can see.
        for _ in 0..MAX_ROUNDS {
            let mut members = tree::own_descendants();
            members.retain(|process| self.group_of(process.id as pid_t) == group);
            members.retain(|process| !signalled.contains(&process.id));
            if members.is_empty() {
                break;
            }
            for member in members {
                let arguments = [member.id.into(), signal.into()];
                // SAFETY: `kill` takes plain numbers.
                unsafe { self.filter.call(libc::SYS_kill, &arguments) };
                signalled.insert(member.id);
            }
        }
        if signalled.is_empty() {
            return Response::Refuse(libc::ESRCH);
        }
        Response::Done
    }
}
