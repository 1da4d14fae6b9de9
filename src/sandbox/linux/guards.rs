//! The protections that a runner is to set up. One can be left out, to see what it is good for.

use std::env;

use crate::model::protection::Protection;

/// Names protections to leave out, with commas between them. Results then say that they were not
/// in force, as on a host that lacks them.
pub const WITHOUT_VARIABLE: &str = "JUDGE_WITHOUT_PROTECTION";

pub struct Guards {
    left_out: Vec<Protection>,
}

impl Guards {
    pub fn from_environment() -> Self {
        let names = env::var(WITHOUT_VARIABLE).unwrap_or_default();
        let mut left_out = Protection::ALL.to_vec();
        left_out.retain(|protection| names.split(',').any(|name| name == protection.name()));
        Self { left_out }
    }

    pub fn has(&self, protection: Protection) -> bool {
        !self.left_out.contains(&protection)
    }
}
