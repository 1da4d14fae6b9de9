//! Answers the system calls that the filter holds back.

mod call;
mod groups;
mod metadata;
mod shm;
mod stand_ins;

use std::fs::File;
use std::io;
use std::os::unix::fs::FileExt;

use libc::pid_t;
use rustix::fs::OFlags;

pub use self::call::HeldCall;
use self::call::Response;
use self::metadata::FileChange;
use self::shm::Shm;
use self::stand_ins::FileCall;
use super::filter::Filter;
use super::meter::Meter;
use crate::sandbox::backend::Request;
use crate::sandbox::channel::Streams;

const NULL: u64 = 0;
/// In the kernel's `struct sigaction`, the flags follow the handler's address.
const SIGACTION_FLAGS_OFFSET: u64 = 8;

/// Answers the calls of one run.
pub struct Answerer<'a> {
    filter: &'a Filter,
    request: &'a Request,
    streams: &'a Streams,
    /// The run's process group.
    group: pid_t,
    has_pretended_groups: bool,
    shm: Shm,
}

impl HeldCall<'_> {
    pub fn starts_task(&self) -> bool {
        match self.number() {
            #[cfg(target_arch = "x86_64")]
            libc::SYS_fork | libc::SYS_vfork => true,
            number => number == libc::SYS_clone,
        }
    }
}

impl<'a> Answerer<'a> {
    pub fn new(
        filter: &'a Filter,
        request: &'a Request,
        streams: &'a Streams,
        group: pid_t,
    ) -> Self {
        Self {
            filter,
            request,
            streams,
            group,
            has_pretended_groups: false,
            shm: Shm::default(),
        }
    }

    pub fn answer(&mut self, call: HeldCall<'_>, meter: &mut Meter<'_>) {
        let response = self.decide(&call, meter);
        call.respond(response);
    }

    fn decide(&mut self, call: &HeldCall<'_>, meter: &mut Meter<'_>) -> Response {
        if call.starts_task() {
            return Response::Proceed;
        }
        if let Some(file_call) = FileCall::of(call) {
            return self.answer_file_call(file_call, call, meter);
        }
        if let Some(change) = FileChange::of(call) {
            return change.apply(call, self.filter, self.request).into();
        }
        if let Some(response) = self.answer_group_call(call) {
            return response;
        }
        let [first, second, third, fourth, ..] = call.arguments();
        match call.number() {
            libc::SYS_rt_sigaction => {
                let _ = self.restart_after_signal(call, second);
            }
            libc::SYS_mmap => {
                meter.note_mapping(call.caller(), second);
                if is_shared_and_anonymous(fourth) {
                    meter.note_shared_memory(second);
                }
            }
            libc::SYS_mremap => meter.note_mapping(call.caller(), third.saturating_sub(second)),
            // Every other held call names its target in its first argument.
            _ if self.is_within_run(first as pid_t) => {}
            _ => return Response::Refuse(libc::EPERM),
        }
        Response::Proceed
    }

    /// A target is a process, the negative of a process group, or zero for the caller's own.
    fn is_within_run(&self, target: pid_t) -> bool {
        if target == 0 || target == -self.group {
            return true;
        }
        // SAFETY: `getpgid` takes any number.
        unsafe {
            self.filter.call(libc::SYS_getpgid, &[target.into()]) == libc::c_long::from(self.group)
        }
    }

    /// A signal can interrupt a held `fork`, which programs never expect: `dash` gives up on a
    /// pipeline when an earlier stage ends at that moment. So SIGCHLD handlers are made to restart
    /// the call.
    fn restart_after_signal(&self, call: &HeldCall<'_>, action_address: u64) -> io::Result<()> {
        if action_address == NULL {
            return Ok(());
        }
        let memory = File::from(self.filter.open(&call.in_proc("mem"), OFlags::RDWR)?);
        let flags_address = action_address.saturating_add(SIGACTION_FLAGS_OFFSET);
        let mut bytes = [0; size_of::<u64>()];
        memory.read_exact_at(&mut bytes, flags_address)?;
        let flags = u64::from_ne_bytes(bytes) | libc::SA_RESTART as u64;
        memory.write_all_at(&flags.to_ne_bytes(), flags_address)
    }
}

fn is_shared_and_anonymous(mapping_flags: u64) -> bool {
    let both = (libc::MAP_SHARED | libc::MAP_ANONYMOUS) as u64;
    mapping_flags & both == both
}
