//! Tries a language's `hello`, so that a broken toolchain is never taken for a failing program.

use std::time::Duration;

use super::{Host, Run, RunRules, run_program};
use crate::build::{Program, Source};
use crate::model::invocation::Invocation;
use crate::sandbox::{Limits, Turn, inherited};
use crate::support::error::{Error, Result};
use crate::support::quantities::{MIB, Size, Time};
use crate::support::text;

const STDERR_BYTES: u64 = 1024;
const STDERR_LINES: usize = 3;

/// All that a trial depends on. One for each of these is enough.
#[derive(PartialEq, Eq, Hash)]
pub struct Conditions {
    language: Option<String>,
    added_flags: Vec<String>,
    is_sanitized: bool,
    time_limit: Duration,
    memory_limit: u64,
}

impl Host {
    /// Makes sure that nothing but `program` itself can have made it fail under these limits. This
    /// takes turns, so the thread must hold none.
    pub fn vouch_for(
        &self,
        program: &Program,
        time_limit: Duration,
        memory_limit: u64,
    ) -> Result<()> {
        program.insist_on_whole()?;
        let conditions = Conditions {
            language: program.language_id.clone(),
            added_flags: program.added_flags(),
            is_sanitized: program.is_sanitized,
            time_limit,
            memory_limit,
        };
        self.trials.get_or_init(conditions, || {
            let hello = self.builder.hello_like(program);
            let hello = hello.map_err(|error| error.into_error("program", &Source::at("hello")))?;
            match hello {
                Some(hello) => self.try_hello(&hello, time_limit, memory_limit),
                None => Ok(()),
            }
        })
    }

    /// An error says how it failed.
    pub fn try_hello(
        &self,
        hello: &Program,
        time_limit: Duration,
        memory_limit: u64,
    ) -> Result<()> {
        let limits = Limits::for_tool(time_limit, memory_limit, MIB);
        if says_hello(&self.run_hello(hello, limits, &self.sandbox.turn())?) {
            return Ok(());
        }
        // The limits may be tight enough for other runs to matter.
        let run = self.run_hello(hello, limits, &self.sandbox.turn_alone())?;
        if says_hello(&run) {
            return Ok(());
        }
        Err(failure(hello, &run, limits))
    }

    fn run_hello(&self, hello: &Program, limits: Limits, turn: &Turn<'_>) -> Result<Run> {
        let rules = RunRules {
            limits,
            turn,
            is_unwanted: &|| false,
        };
        run_program(
            &mut self.sandbox.slot()?,
            hello,
            &Invocation::default(),
            rules,
        )
    }
}

fn says_hello(run: &Run) -> bool {
    run.facts.succeeded() && run.stdout.start(64).trim_ascii() == b"hello"
}

fn failure(hello: &Program, run: &Run, limits: Limits) -> Error {
    let ending = if run.facts.succeeded() {
        "did not print just `hello`".to_owned()
    } else {
        run.facts.ending()
    };
    let printed = [run.stdout.end(STDERR_BYTES), run.stderr.end(STDERR_BYTES)].concat();
    let last_words = text::tail(&hello.in_users_terms(&printed), STDERR_LINES);
    let account = format!(
        "a trivial program in {} {ending}, under limits of {} and {}\n{last_words}",
        hello.language,
        Time(limits.cpu),
        Size(limits.memory),
    );
    let error = Error::host(account.trim_end().to_owned() + &inherited::describe_unusual_limits());
    if run.facts.stop.is_some() {
        return error
            .with_help("raise the limits, or the language's `time_factor` or `memory_allowance`");
    }
    if let Some(place) = hello.place_of_added_flags() {
        let help = "correct these `flags`, or say in `languages` which languages they are for";
        return error.at(place).with_help(help);
    }
    error.with_help(
        "`judge doctor` tries each toolchain; a language whose `run` is changed may need its own \
         `readable` or `hello`",
    )
}
