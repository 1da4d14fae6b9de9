//! Assembles a seccomp program. The crates for this either need libseccomp or cannot hold a call back.

use libc::{
    BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JGT, BPF_JMP, BPF_K, BPF_LD, BPF_RET, BPF_W, c_long,
    sock_filter,
};

#[cfg(target_arch = "x86_64")]
pub const ARCHITECTURE: Option<u32> = Some(0xc000_003e);
#[cfg(target_arch = "aarch64")]
pub const ARCHITECTURE: Option<u32> = Some(0xc000_00b7);
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
pub const ARCHITECTURE: Option<u32> = None;

/// `futex_requeue`. Later calls have not been reviewed, and the x32 entry points are numbered higher still.
const LAST_KNOWN_CALL: u32 = 456;

#[derive(Clone, Copy)]
pub enum Action {
    Allow,
    Fail(i32),
    /// Reports success and does nothing.
    Pretend,
    /// Waits for the runner's answer.
    Hold,
}

#[derive(Clone, Copy)]
pub enum When {
    /// The argument's low 32 bits have this value.
    Is(u32, u32),
    /// The argument, masked, has this value.
    Masked(u32, u32, u32),
    /// All 64 bits of the argument have this value.
    Exactly(u32, u64),
}

pub struct Program(pub Vec<sock_filter>);

impl Program {
    pub fn new(architecture: u32) -> Self {
        Self(vec![
            load(4),
            jump(BPF_JEQ, architecture, 1, 0),
            // 32-bit entry points number their calls differently, so no rule would fit.
            step(BPF_RET | BPF_K, libc::SECCOMP_RET_KILL_PROCESS),
            load(0),
            jump(BPF_JGT, LAST_KNOWN_CALL, 0, 1),
            finish(Action::Fail(libc::ENOSYS)),
        ])
    }

    /// Each of `calls` gets the action of the first case that fits, else `otherwise`.
    pub fn rule(&mut self, calls: &[c_long], cases: &[(When, Action)], otherwise: Action) {
        let low_half = |argument: u32| 16 + 8 * argument;
        let mut body = Vec::new();
        for &(when, action) in cases {
            match when {
                When::Is(argument, value) => {
                    body.extend([load(low_half(argument)), jump(BPF_JEQ, value, 0, 1)])
                }
                When::Masked(argument, mask, value) => {
                    body.extend([
                        load(low_half(argument)),
                        step(BPF_ALU | BPF_AND | BPF_K, mask),
                        jump(BPF_JEQ, value, 0, 1),
                    ]);
                }
                When::Exactly(argument, value) => body.extend([
                    load(low_half(argument)),
                    jump(BPF_JEQ, value as u32, 0, 3),
                    load(low_half(argument) + 4),
                    jump(BPF_JEQ, (value >> 32) as u32, 0, 1),
                ]),
            }
            body.push(finish(action));
        }
        body.push(finish(otherwise));
        for (index, &call) in calls.iter().enumerate() {
            let remaining = (calls.len() - 1 - index) as u8;
            self.0.push(jump(
                BPF_JEQ,
                call as u32,
                remaining,
                if remaining == 0 { body.len() as u8 } else { 0 },
            ));
        }
        if !calls.is_empty() {
            self.0.extend(body);
        }
    }

    pub fn allow_the_rest(mut self) -> Vec<sock_filter> {
        self.0.push(finish(Action::Allow));
        self.0
    }
}

fn step(code: u32, k: u32) -> sock_filter {
    sock_filter {
        code: code as u16,
        jt: 0,
        jf: 0,
        k,
    }
}

fn load(offset: u32) -> sock_filter {
    step(BPF_LD | BPF_W | BPF_ABS, offset)
}

fn jump(test: u32, value: u32, skip_if_true: u8, skip_if_false: u8) -> sock_filter {
    sock_filter {
        jt: skip_if_true,
        jf: skip_if_false,
        ..step(BPF_JMP | test | BPF_K, value)
    }
}

fn finish(action: Action) -> sock_filter {
    let result = match action {
        Action::Allow => libc::SECCOMP_RET_ALLOW,
        Action::Fail(errno) => libc::SECCOMP_RET_ERRNO | errno as u32,
        Action::Pretend => libc::SECCOMP_RET_ERRNO,
        Action::Hold => libc::SECCOMP_RET_USER_NOTIF,
    };
    step(BPF_RET | BPF_K, result)
}
