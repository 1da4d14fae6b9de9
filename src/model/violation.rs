//! Where an input is invalid, whichever validator has found that.

/// The first place at which an input breaks its constraints.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Violation {
    /// These two count from 1.
    pub line: usize,
    pub column: usize,
    pub message: String,
}

impl Violation {
    /// Lines are counted only here, so a valid input never pays for it.
    pub fn at(input: &[u8], offset: usize, message: String) -> Self {
        let before = &input[..offset];
        let line_start = memchr::memrchr(b'\n', before).map_or(0, |newline| newline + 1);
        Self {
            line: 1 + memchr::memchr_iter(b'\n', before).count(),
            column: 1 + offset - line_start,
            message,
        }
    }
}
