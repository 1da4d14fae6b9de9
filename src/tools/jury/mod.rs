//! Calls checkers and interactors, and reads their opinions.
//!
//! ```text
//! the jury's folder      it lasts for all the passes of a test, as the Kattis format demands
//! ├── NAME.in            the input of this pass
//! ├── NAME.ans
//! ├── output             testlib: what a checker reads, and what an interactor writes for it
//! └── feedback/          Kattis: messages, the score and the input of the next pass
//! ```

mod kattis;
mod testlib;

use std::fs;
use std::sync::Arc;

use super::ToolRunner;
use crate::host::{RunRules, run_program};
use crate::model::content::Content;
use crate::model::invocation::Invocation;
use crate::model::provided::Provided;
use crate::model::scoring::CheckerScore;
use crate::package::{Convention, Tool};
use crate::sandbox::{Exit, Facts, Slot, Turn};
use crate::support::digest::Digest;
use crate::support::error::{Context, Error, Result};
use crate::support::files;
use crate::support::spool::Spool;

pub const CHECKER: &str = "checker";
pub const INTERACTOR: &str = "interactor";

const FEEDBACK: &str = "feedback";
const OUTPUT: &str = "output";
const BYTES_SEARCHED_FOR_A_CRASH: u64 = 64 * 1024;

/// What a checker or an interactor makes of a submission's output.
#[derive(Debug, Default)]
pub struct Opinion {
    pub is_accepted: bool,
    pub score: Option<CheckerScore>,
    pub message: Option<String>,
    /// Asks for the submission to be run again on this.
    pub next_input: Option<Content>,
}

/// How a checker or an interactor broke its convention. It completes "the checker check.cpp ...".
#[derive(Debug, thiserror::Error)]
enum Misconduct {
    #[error("{0}")]
    Ended(String),
    #[error("crashed")]
    Crashed,
    #[error("reported a jury failure")]
    JuryFailure,
    #[error("gave points without a number")]
    PointsWithoutNumber,
    #[error("ended with exit code {0}")]
    NotTestlibCode(i32),
    #[error(
        "ended with exit code {0}; for a Kattis program, set convention = \"kattis\" or give --convention kattis"
    )]
    KattisCodeFromTestlib(i32),
    #[error("ended with exit code {0}, not 42 or 43")]
    NotKattisCode(i32),
    #[error("wrote `{text}` in {file}, not a number")]
    NotANumber { file: &'static str, text: String },
    #[error("wrote both score.txt and score_multiplier.txt")]
    TwoScores,
    #[error("rejected the output, yet wrote a score or nextpass.in")]
    RejectedYetWentOn,
}

impl Misconduct {
    fn error(&self, tool_name: &str, last_words: &str) -> Error {
        let error = Error::host(format!("{tool_name} {self}\n{last_words}").trim_end());
        match self {
            Self::Crashed => error.with_help(
                "mend it; it must also reject output that is malformed or ends early, not crash on it",
            ),
            _ => error,
        }
    }
}

/// The folder in which one test's checkers and interactor run.
pub struct JuryFolder<'a> {
    runner: &'a ToolRunner<'a>,
    pub slot: Slot<'a>,
    input_name: String,
    answer_name: String,
}

impl<'a> JuryFolder<'a> {
    pub fn new(runner: &'a ToolRunner<'a>, test_name: &str, answer: &Content) -> Result<Self> {
        // Some checkers tell tests apart by their file names.
        let stem = test_name.rsplit('/').next().unwrap_or_default();
        let answer_name = format!("{stem}.ans");
        let mut slot = runner.host.sandbox.slot()?;
        slot.provide(&answer_name, answer.reader()?)?;
        fs::create_dir(slot.folder().join(FEEDBACK)).writing(slot.folder())?;
        Ok(Self {
            runner,
            slot,
            input_name: format!("{stem}.in"),
            answer_name,
        })
    }

    /// Puts the input of this pass in place, and gives the arguments for `tool`.
    pub fn prepare_call(&mut self, tool: &Tool, input: &Content) -> Result<Vec<String>> {
        self.slot.provide(&self.input_name, input.reader()?)?;
        let folder = self.slot.folder();
        let path_of = |name: &str| folder.join(name).display().to_string();
        let input = path_of(&self.input_name);
        let answer = path_of(&self.answer_name);
        let mut arguments = match tool.convention {
            Convention::Testlib => vec![input, path_of(OUTPUT), answer],
            Convention::Kattis => vec![input, answer, path_of(FEEDBACK) + "/"],
        };
        arguments.extend_from_slice(&tool.arguments);
        Ok(arguments)
    }

    pub fn ask_checker(
        &mut self,
        checker: &Tool,
        input: &Content,
        output: &Arc<Spool>,
        turn: &Turn<'_>,
    ) -> Result<Opinion> {
        let mut invocation = Invocation::with_arguments(self.prepare_call(checker, input)?);
        let output = Content::of_spool(output.clone()).verbatim();
        match checker.convention {
            Convention::Kattis => invocation.input = output,
            Convention::Testlib => {
                invocation
                    .files
                    .insert(OUTPUT.to_owned(), Provided::File(output));
            }
        }
        let program = self.runner.build(CHECKER, &checker.source)?;
        let rules = RunRules {
            limits: self.runner.limits.for_one_run(),
            turn,
            is_unwanted: &|| false,
        };
        let run = run_program(&mut self.slot, &program, &invocation, rules)?;
        let printed = if run.stderr.size() > 0 {
            &run.stderr
        } else {
            &run.stdout
        };
        self.opinion_of(CHECKER, checker, &run.facts, printed)
    }

    fn has_crashed(&self, role: &'static str, tool: &Tool, printed: &Spool) -> Result<bool> {
        let program = self.runner.build(role, &tool.source)?;
        let end = printed.end(BYTES_SEARCHED_FOR_A_CRASH);
        Ok(program.reports_a_crash_in(&String::from_utf8_lossy(&end)))
    }

    /// Reads the opinion of a tool that has ended. An error is the tool's own failure.
    pub fn opinion_of(
        &mut self,
        role: &'static str,
        tool: &Tool,
        facts: &Facts,
        printed: &Spool,
    ) -> Result<Opinion> {
        let mut last_words = self.runner.last_words(role, &tool.source, printed)?;
        let opinion = match (exit_code(facts), tool.convention) {
            (None, _) => Err(Misconduct::Ended(facts.ending())),
            (Some(1 | 2), Convention::Testlib) if self.has_crashed(role, tool, printed)? => {
                Err(Misconduct::Crashed)
            }
            (Some(code), Convention::Testlib) => testlib::opinion(code, printed, &last_words),
            (Some(code), Convention::Kattis) => {
                let message = kattis::message(&self.slot);
                if let Some(message) = &message {
                    last_words.clone_from(message);
                }
                kattis::opinion(code, message, &mut self.slot)
            }
        };
        let name = format!("the {role} {}", files::name_of(&tool.source.path));
        let is_accepted = opinion.as_ref().is_ok_and(|opinion| opinion.is_accepted);
        if !is_accepted && let Some(limit) = facts.hampered_by {
            return Err(limit.blame(&name));
        }
        let mut opinion = opinion.map_err(|misconduct| misconduct.error(&name, &last_words))?;
        // It often says how many questions were needed.
        if role == INTERACTOR && tool.convention == Convention::Testlib && !last_words.is_empty() {
            opinion.message = Some(last_words);
        }
        if !opinion.is_accepted && opinion.message.is_none() {
            opinion.message = Some(format!("the {role} rejected the output"));
        }
        Ok(opinion)
    }

    /// What a testlib interactor wrote for the checker.
    pub fn interactor_log(&self) -> Result<Spool> {
        // A copy, since the checker's `output` is about to be written in the same place.
        match self.slot.collect(OUTPUT) {
            Some(log) => Spool::holding(log.reader()),
            None => Spool::empty(),
        }
    }
}

/// Whether a tool that ended like this may have accepted, going by its exit code alone.
pub fn may_have_accepted(convention: Convention, facts: &Facts) -> bool {
    exit_code(facts).is_some_and(|code| match convention {
        Convention::Testlib => testlib::may_accept(code),
        Convention::Kattis => code == kattis::ACCEPTED,
    })
}

/// Absent if the tool was stopped or killed.
fn exit_code(facts: &Facts) -> Option<i32> {
    match facts.exit {
        Exit::Code(code) if facts.stop.is_none() => Some(code),
        _ => None,
    }
}

fn finite_number(text: &str) -> Option<f64> {
    let number: f64 = text.parse().ok()?;
    number.is_finite().then_some(number)
}

/// Of a tool's sources and of how it is called, so it is the same on any machine.
pub fn digest_of(runner: &ToolRunner<'_>, role: &'static str, tool: &Tool) -> Result<Digest> {
    let Tool {
        source,
        convention,
        arguments,
    } = tool;
    let program = runner.build(role, source)?;
    Ok(Digest::of(role)
        .with(&program.content)
        .with(convention)
        .with(arguments))
}
