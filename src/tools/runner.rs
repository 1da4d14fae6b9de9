//! Builds and runs one problem's own programs.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use crate::build::{Program, Source};
use crate::host::{Host, Run, RunRules, run_program};
use crate::model::invocation::Invocation;
use crate::package::ToolLimits;
use crate::sandbox::Stop;
use crate::support::error::{Cause, Error, Result};
use crate::support::parallel::Memo;
use crate::support::spool::Spool;
use crate::support::text;

const STDERR_BYTES: u64 = 4096;
const STDERR_LINES: usize = 6;

/// A `role` is what a message calls the program, such as "checker".
pub struct ToolRunner<'a> {
    pub host: &'a Host,
    pub limits: ToolLimits,
    builds: Arc<Memo<PathBuf, Result<Arc<Program>>>>,
    deadline: Option<Instant>,
}

impl<'a> ToolRunner<'a> {
    pub fn new(host: &'a Host, limits: ToolLimits) -> Self {
        Self {
            host,
            limits,
            builds: Arc::default(),
            deadline: None,
        }
    }

    /// The same, but a run that goes on past the deadline is given up.
    pub fn until(&self, deadline: Option<Instant>) -> Self {
        Self {
            builds: self.builds.clone(),
            deadline,
            ..*self
        }
    }

    /// Builds a program when it is first asked for. That takes a turn, so the first call must not
    /// come from a thread that holds one.
    pub fn build(&self, role: &'static str, source: &Source) -> Result<Arc<Program>> {
        self.builds.get_or_init(source.path.clone(), || {
            match self.host.builder.build(source) {
                Ok(program) => Ok(Arc::new(program)),
                Err(error) => Err(error.into_error(role, source)),
            }
        })
    }

    /// Runs a program in a fresh folder, however it may end.
    pub fn run(&self, role: &'static str, source: &Source, invocation: &Invocation) -> Result<Run> {
        let program = self.build(role, source)?;
        let mut slot = self.host.sandbox.slot()?;
        let rules = RunRules {
            limits: self.limits.for_one_run(),
            turn: &self.host.sandbox.turn(),
            is_unwanted: &|| {
                self.deadline
                    .is_some_and(|deadline| Instant::now() >= deadline)
            },
        };
        let run = run_program(&mut slot, &program, invocation, rules)?;
        if run.facts.stop == Some(Stop::Cancelled) {
            return Err(Cause::GivenUp { role }.into());
        }
        Ok(run)
    }

    /// The error for a run that did not end as its role demands.
    pub fn failure(&self, role: &'static str, source: &Source, run: &Run) -> Error {
        let stderr = self
            .last_words(role, source, &run.stderr)
            .unwrap_or_default();
        if let Some(limit) = run.facts.hampered_by {
            return limit.blame(&format!("the {role} {}", source.path.display()));
        }
        let account = format!("{}\n{stderr}", run.facts.ending());
        Cause::ToolFailed {
            role,
            path: source.path.clone(),
            account: account.trim_end().to_owned(),
        }
        .into()
    }

    /// The end of what a program printed, with the user's file names in place of the cache's.
    pub fn last_words(
        &self,
        role: &'static str,
        source: &Source,
        printed: &Spool,
    ) -> Result<String> {
        let program = self.build(role, source)?;
        Ok(text::tail(
            &program.in_users_terms(&printed.end(STDERR_BYTES)),
            STDERR_LINES,
        ))
    }
}
