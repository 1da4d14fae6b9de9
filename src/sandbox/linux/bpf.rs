//! Assembles a seccomp program. The crates for this either need libseccomp or cannot hold a call
//! back.

use std::mem::offset_of;

use libc::{
    BPF_ABS, BPF_ALU, BPF_AND, BPF_JEQ, BPF_JGT, BPF_JMP, BPF_K, BPF_LD, BPF_RET, BPF_W, c_long,
    seccomp_data, sock_filter,
};

/// The kernel's `AUDIT_ARCH_*` number for this processor, if the filter was written for it.
#[cfg(target_arch = "x86_64")]
pub const ARCHITECTURE: Option<u32> = Some(0xc000_003e);
#[cfg(target_arch = "aarch64")]
pub const ARCHITECTURE: Option<u32> = Some(0xc000_00b7);
#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
pub const ARCHITECTURE: Option<u32> = None;

/// `futex_requeue`. Later calls have not been reviewed, and the x32 entry points are numbered
/// higher still.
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

/// An argument of a system call, counted from 0.
#[derive(Clone, Copy)]
pub struct Argument(pub usize);

#[derive(Clone, Copy)]
pub struct Condition {
    argument: Argument,
    pattern: ArgumentPattern,
}

#[derive(Clone, Copy)]
enum ArgumentPattern {
    LowHalf(u32),
    Masked { mask: u32, value: u32 },
    Whole(u64),
    AtMost(u32),
}

impl Argument {
    /// Its low 32 bits have this value.
    pub fn is(self, value: u32) -> Condition {
        self.fits(ArgumentPattern::LowHalf(value))
    }

    /// Its bits under `mask` have this value.
    pub fn masked_is(self, mask: u32, value: u32) -> Condition {
        self.fits(ArgumentPattern::Masked { mask, value })
    }

    /// All 64 of its bits have this value.
    pub fn is_exactly(self, value: u64) -> Condition {
        self.fits(ArgumentPattern::Whole(value))
    }

    /// All 64 of its bits make a number no greater than this.
    pub fn is_at_most(self, value: u32) -> Condition {
        self.fits(ArgumentPattern::AtMost(value))
    }

    fn fits(self, pattern: ArgumentPattern) -> Condition {
        Condition {
            argument: self,
            pattern,
        }
    }
}

impl Condition {
    /// Instructions that go on to the next one if the condition holds, and skip it if not.
    fn instructions(self) -> Vec<sock_filter> {
        let low_half = offset_of!(seccomp_data, args) + self.argument.0 * size_of::<u64>();
        let high_half = low_half + size_of::<u32>();
        match self.pattern {
            ArgumentPattern::LowHalf(value) => vec![load(low_half), skip_unless_equal(value, 1)],
            ArgumentPattern::Masked { mask, value } => vec![
                load(low_half),
                instruction(BPF_ALU | BPF_AND | BPF_K, mask),
                skip_unless_equal(value, 1),
            ],
            ArgumentPattern::Whole(value) => vec![
                load(low_half),
                skip_unless_equal(value as u32, 3),
                load(high_half),
                skip_unless_equal((value >> 32) as u32, 1),
            ],
            ArgumentPattern::AtMost(value) => vec![
                load(high_half),
                skip_unless_equal(0, 3),
                load(low_half),
                skip_if_greater(value, 1),
            ],
        }
    }
}

pub struct Assembler {
    code: Vec<sock_filter>,
}

impl Assembler {
    pub fn new(architecture: u32) -> Self {
        let code = vec![
            load(offset_of!(seccomp_data, arch)),
            skip_if_equal(architecture, 1),
            // 32-bit entry points number their calls differently, so no rule would fit.
            instruction(BPF_RET | BPF_K, libc::SECCOMP_RET_KILL_PROCESS),
            // The call's number stays loaded until a rule fits it.
            load(offset_of!(seccomp_data, nr)),
            skip_unless_greater(LAST_KNOWN_CALL, 1),
            finish(Action::Fail(libc::ENOSYS)),
        ];
        Self { code }
    }

    /// Each of `calls` gets `action`, whatever its arguments are.
    pub fn always(&mut self, calls: &[c_long], action: Action) {
        self.rule(calls, &[], action);
    }

    /// Each of `calls` gets the action of the first case that fits, else `otherwise`.
    pub fn rule(&mut self, calls: &[c_long], cases: &[(Condition, Action)], otherwise: Action) {
        let Some((&last_call, other_calls)) = calls.split_last() else {
            return;
        };
        let mut body = Vec::new();
        for &(condition, action) in cases {
            body.extend(condition.instructions());
            body.push(finish(action));
        }
        body.push(finish(otherwise));

        for (index, &call) in other_calls.iter().enumerate() {
            let calls_left = other_calls.len() - index;
            self.code.push(skip_if_equal(call as u32, calls_left as u8));
        }
        let skip_body = skip_unless_equal(last_call as u32, body.len() as u8);
        self.code.push(skip_body);
        self.code.extend(body);
    }

    pub fn allow_the_rest(mut self) -> Vec<sock_filter> {
        self.code.push(finish(Action::Allow));
        self.code
    }
}

fn instruction(code: u32, operand: u32) -> sock_filter {
    sock_filter {
        code: code as u16,
        jt: 0,
        jf: 0,
        k: operand,
    }
}

/// Loads 32 bits from this offset in `seccomp_data`.
fn load(offset: usize) -> sock_filter {
    instruction(BPF_LD | BPF_W | BPF_ABS, offset as u32)
}

fn skip_if_equal(value: u32, instructions: u8) -> sock_filter {
    sock_filter {
        jt: instructions,
        ..instruction(BPF_JMP | BPF_JEQ | BPF_K, value)
    }
}

fn skip_unless_equal(value: u32, instructions: u8) -> sock_filter {
    sock_filter {
        jf: instructions,
        ..instruction(BPF_JMP | BPF_JEQ | BPF_K, value)
    }
}

fn skip_if_greater(value: u32, instructions: u8) -> sock_filter {
    sock_filter {
        jt: instructions,
        ..instruction(BPF_JMP | BPF_JGT | BPF_K, value)
    }
}

fn skip_unless_greater(value: u32, instructions: u8) -> sock_filter {
    sock_filter {
        jf: instructions,
        ..instruction(BPF_JMP | BPF_JGT | BPF_K, value)
    }
}

fn finish(action: Action) -> sock_filter {
    let result = match action {
        Action::Allow => libc::SECCOMP_RET_ALLOW,
        Action::Fail(errno) => libc::SECCOMP_RET_ERRNO | errno as u32,
        Action::Pretend => libc::SECCOMP_RET_ERRNO,
        Action::Hold => libc::SECCOMP_RET_USER_NOTIF,
    };
    instruction(BPF_RET | BPF_K, result)
}
