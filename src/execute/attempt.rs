//! One go at one test, over all its passes.

use std::sync::Arc;
use std::time::Duration;

use signal_hook::consts::{SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV};

use super::checks::{self, Jury, Output};
use super::diagnosis::FinishedRun;
use super::executor::Executor;
use super::plan::EvidenceLevel;
use super::protocols;
use super::repeat;
use super::ruling::{Fault, Ruling};
use super::session::Session;
use super::test::Test;
use crate::build::Program;
use crate::host::{Run, RunRules};
use crate::model::content::Content;
use crate::model::results::{Evidence, TestResult, Usage};
use crate::model::verdict::Verdict;
use crate::package::ExpectedExit;
use crate::sandbox::inherited::InheritedLimit;
use crate::sandbox::{Exit, Facts, Limits, Stop, Turn};
use crate::support::error::Result;
use crate::support::spool::Spool;
use crate::support::text;

/// A run that ends between these fractions of the time limit is repeated alone.
const NEAR_LIMIT: f64 = 0.9;
/// At this one it is stopped.
const FAR_OVER_LIMIT: f64 = 1.25;
/// The kernel counts CPU time in ticks.
const CPU_SLACK: Duration = Duration::from_millis(20);
/// Of one stream of a test that is shown in full.
const MOST_BYTES_IN_FULL: u64 = 1 << 20;
/// Of a failed test's standard error, where the evidence is thorough.
const MOST_BYTES_IN_JSON: u64 = 64 << 10;

/// Asks for a second attempt, alone, because something other than the submission may have decided
/// the first.
#[derive(Clone, Copy, Default)]
pub struct Rerun {
    /// For an interactor that kept the submission waiting.
    pub more_wall: Duration,
}

/// What to run, and under which time limit.
#[derive(Clone, Copy)]
pub struct Trial<'a> {
    pub executor: &'a Executor<'a>,
    pub program: &'a Program,
    pub test: &'a Test,
    pub session: &'a Session,
    /// With the language's factor applied.
    pub time_limit: Duration,
    pub is_unwanted: &'a dyn Fn() -> bool,
}

pub struct Attempted {
    pub result: TestResult,
    pub rerun: Option<Rerun>,
}

/// An attempt that is under way. The protocols work on it.
pub struct Attempt<'a> {
    pub executor: &'a Executor<'a>,
    pub program: &'a Program,
    pub test: &'a Test,
    pub session: &'a Session,
    pub is_unwanted: &'a dyn Fn() -> bool,
    pub is_second: bool,
    pub time_limit: Duration,
    pub limits: Limits,
    pub jury: Jury<'a>,
    pub turn: Turn<'a>,
    /// The most that any pass has used.
    usage: Option<Usage>,
    /// Shown only if the test fails, unless it is shown in full.
    pub evidence: Evidence,
    pub rerun: Option<Rerun>,
    /// A limit of the host that some pass has met.
    hampered_by: Option<InheritedLimit>,
}

impl Trial<'_> {
    /// There is a second only if something other than the submission may have decided the first.
    pub fn better_of_two_attempts(self) -> Result<TestResult> {
        let Attempted {
            result: first,
            rerun,
        } = self.attempt(None)?;
        // A second run could change what later tests find in the folder, and only for a better time.
        let must_stand = first.verdict.is_accepted() && self.test.shares_folder();
        if rerun.is_none() || must_stand || (self.is_unwanted)() {
            return Ok(first);
        }
        let second = self.attempt(rerun)?.result;
        // Load only ever adds time, so a pass stands.
        let first_is_better = first.verdict.is_accepted()
            && (!second.verdict.is_accepted() || first.cpu_ms() < second.cpu_ms());
        let better = if first_is_better { first } else { second };
        Ok(TestResult {
            rerun: true,
            ..better
        })
    }

    /// A fault of the host or the problem gives JE, so the only error is an interruption.
    pub fn attempt(self, rerun: Option<Rerun>) -> Result<Attempted> {
        let sandbox = &self.executor.host.sandbox;
        let attempt = Attempt {
            executor: self.executor,
            program: self.program,
            test: self.test,
            session: self.session,
            is_second: rerun.is_some(),
            is_unwanted: self.is_unwanted,
            time_limit: self.time_limit,
            limits: self.limits(rerun),
            jury: Jury::new(&self.executor.maker.runner, self.test),
            turn: if rerun.is_some() {
                sandbox.turn_alone()
            } else {
                sandbox.turn()
            },
            usage: None,
            evidence: Evidence::default(),
            rerun: None,
            hampered_by: None,
        };
        attempt.run()
    }

    pub fn limits(&self, rerun: Option<Rerun>) -> Limits {
        let settings = &self.executor.plan.settings;
        let wall =
            self.time_limit * 2 + Duration::from_secs(1) + rerun.unwrap_or_default().more_wall;
        Limits {
            cpu: self.time_limit.mul_f64(FAR_OVER_LIMIT) + CPU_SLACK,
            wall,
            // A first attempt that is starved gives up early, since it will be repeated alone.
            deadline: if rerun.is_some() { wall * 20 } else { wall * 4 },
            memory: settings.memory().0,
            output: settings.output(self.test.answer.size()).0,
        }
    }
}

impl Attempt<'_> {
    pub fn run_rules(&self) -> RunRules<'_> {
        RunRules {
            limits: self.limits,
            turn: &self.turn,
            is_unwanted: self.is_unwanted,
        }
    }

    /// Notes how a run of the submission went, and gives its fault if it has one.
    pub fn check_run(&mut self, facts: &Facts, stderr: &Spool) -> Option<Fault> {
        let test = self.test;
        self.check_run_by(facts, stderr, |run| {
            test.checks.iter().find_map(|check| check.check_run(run))
        })
    }

    /// The same with another check, for a run that has kept to its limits.
    pub fn check_run_by(
        &mut self,
        facts: &Facts,
        stderr: &Spool,
        check: impl FnOnce(&FinishedRun<'_>) -> Option<Fault>,
    ) -> Option<Fault> {
        let usage = self.usage.get_or_insert_default();
        usage.cpu_ms = usage.cpu_ms.max(facts.cpu.as_millis() as u64);
        usage.wall_ms = usage.wall_ms.max(facts.wall.as_millis() as u64);
        usage.memory_kib = usage.memory_kib.max(facts.memory / 1024);

        self.hampered_by = self.hampered_by.or(facts.hampered_by);

        let facts = &self.as_the_program_ended(*facts);
        let run = FinishedRun {
            program: self.program,
            facts,
            stderr,
            time_limit: self.time_limit,
            limits: self.limits,
        };
        self.keep_stderr(&run);
        let fault = run.fault().or_else(|| check(&run))?;
        if may_be_due_to_load(facts, &fault) {
            self.rerun = Some(Rerun::default());
        }
        Some(fault)
    }

    fn keep_stderr(&mut self, run: &FinishedRun<'_>) {
        let in_users_terms = |part: &[u8]| self.program.in_users_terms(part);
        let (stderr, excerpt) = match self.test.evidence {
            EvidenceLevel::Brief => (run.stderr_excerpt(), None),
            EvidenceLevel::Thorough => (
                both_ends(run.stderr, MOST_BYTES_IN_JSON, in_users_terms),
                Some(run.stderr_excerpt()),
            ),
            EvidenceLevel::Everything => (
                both_ends(run.stderr, MOST_BYTES_IN_FULL, in_users_terms),
                None,
            ),
        };
        self.evidence.stderr = stderr;
        self.evidence.stderr_excerpt = excerpt;
    }

    pub fn keep_output_if_wanted(&mut self, output: &Spool) {
        if self.test.is_shown_in_full() {
            self.evidence.output = both_ends(output, MOST_BYTES_IN_FULL, <[u8]>::to_vec);
        }
    }

    /// A shell gives 128 and the signal's number for a program that has crashed.
    fn as_the_program_ended(&self, facts: Facts) -> Facts {
        const SIGNALS_OF_A_CRASH: [i32; 5] = [SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV];
        let expected = self.test.expected_exit();
        let is_stated = |code| expected != ExpectedExit::Any && expected.allows(code);
        match facts.exit {
            Exit::Code(code)
                if self.test.invocation.command.is_some()
                    && SIGNALS_OF_A_CRASH.contains(&(code - 128))
                    && !is_stated(code) =>
            {
                Facts {
                    exit: Exit::Signal(code - 128),
                    ..facts
                }
            }
            _ => facts,
        }
    }

    pub fn check_output(
        &mut self,
        input: &Content,
        text: &Arc<Spool>,
        run: Option<&Run>,
    ) -> Result<Ruling> {
        let output = Output {
            test: self.test,
            input,
            text,
            run,
            turn: &self.turn,
        };
        checks::check_output(&output, &mut self.jury)
    }

    fn run(mut self) -> Result<Attempted> {
        let ruling = protocols::run(&mut self);
        let error = match ruling.map(|ruling| self.executor.final_ruling(self.test, ruling)) {
            Ok(Ruling::Rejected(fault)) => match self.hampered_by {
                Some(limit) => limit.blame("the program"),
                None => return Ok(self.failed(*fault)),
            },
            Ok(Ruling::Accepted(acceptance)) => match self.test.points.earned(acceptance.score) {
                Ok(score) => return Ok(self.passed(score, acceptance.remark)),
                Err(error) => error,
            },
            Err(error) => error,
        };
        if error.is_interruption() {
            return Err(error);
        }
        let hint = error.help().map(String::from);
        Ok(self.failed(Fault {
            hint,
            ..Fault::new(Verdict::JudgeError, error.message())
        }))
    }

    fn passed(self, score: f64, remark: Option<String>) -> Attempted {
        let mut result = self.result(Verdict::Accepted, score, remark);
        if self.test.is_shown_in_full() {
            result.evidence = Some(Box::new(self.evidence));
        }
        let is_near_limit =
            result.cpu_ms() as f64 >= self.time_limit.as_millis() as f64 * NEAR_LIMIT;
        Attempted {
            result,
            rerun: is_near_limit.then(Rerun::default),
        }
    }

    fn failed(self, fault: Fault) -> Attempted {
        let mut result = self.result(
            fault.verdict,
            fault.partial_score.unwrap_or(self.test.points.if_rejected),
            Some(fault.message),
        );
        let evidence = Evidence {
            hint: fault.hint.unwrap_or_default(),
            diff: fault.diff.unwrap_or_default(),
            mismatch: fault.mismatch,
            ..self.evidence
        };
        result.evidence = Some(Box::new(repeat::with_what_repeats(
            evidence,
            self.program,
            self.test,
        )));
        Attempted {
            result,
            rerun: self.rerun,
        }
    }

    fn result(&self, verdict: Verdict, score: f64, message: Option<String>) -> TestResult {
        TestResult {
            usage: self.usage,
            score,
            message,
            ..self.test.bare_result(verdict)
        }
    }
}

/// All of a stream, or its start and its end if it has more than `most` bytes.
fn both_ends(stream: &Spool, most: u64, reword: impl Fn(&[u8]) -> Vec<u8>) -> String {
    let shown = |part: Vec<u8>| text::whole(&reword(&part));
    match stream.size() {
        0 => String::new(),
        size if size <= most => shown(stream.start(most)),
        _ => {
            let start = shown(stream.start(most / 2));
            let end = shown(stream.end(most / 2));
            format!("{start}\n{}\n{end}", text::CUT_MARK)
        }
    }
}

fn may_be_due_to_load(facts: &Facts, fault: &Fault) -> bool {
    match facts.stop {
        // It ended by itself, so it was over the time limit by only a little.
        None => fault.verdict == Verdict::TimeLimit,
        Some(Stop::Starved | Stop::SharedMemory) => true,
        // Without `/proc`, a run that got some CPU may just have been kept waiting.
        Some(Stop::Wall) => facts.waited.is_none() && facts.cpu > facts.wall / 100,
        Some(_) => false,
    }
}
