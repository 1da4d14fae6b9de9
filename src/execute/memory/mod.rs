//! Runs a test again under tools that find leaks and bad accesses.
//!
//! The plain run has judged the output and the time, so these runs only have to name a fault.

mod valgrind;

use std::fs;
use std::time::Duration;

use super::attempt::Trial;
use super::{crash_report, repeat, suite};
use crate::build::{BuildError, MEMORY_REPORT, MemoryTool, Program, SourceLine, Variant};
use crate::host::{RunRules, run_program};
use crate::model::invocation::Invocation;
use crate::model::results::{Evidence, TestResult};
use crate::model::verdict::Verdict;
use crate::sandbox::{Limits, Slot};
use crate::support::error::{Context, Error, Result};
use crate::support::{files, text};

/// Valgrind is some 30 times slower than a plain run, and the build is not optimised.
const TIME_FACTOR: u32 = 100;
const START_UP_TIME: Duration = Duration::from_secs(20);
const LARGEST_REPORT: u64 = 4 << 20;
const FRAMES_SHOWN: usize = 4;

struct MemoryFault {
    /// Such as "leaked 16 bytes".
    what: String,
    /// The calls that led to it, from the innermost. Only those in the submission's build are here.
    frames: Vec<SourceLine>,
    /// More about the memory in question, such as where it was freed.
    detail: Option<String>,
}

/// `submission` is the build that the trial's program is a variant of, or that program itself. A run
/// that has crashed is looked into too, to name the line.
pub fn check(trial: Trial<'_>, submission: &Program, result: TestResult) -> Result<TestResult> {
    let is_worth_a_look = matches!(result.verdict, Verdict::Accepted | Verdict::RunTimeError);
    if !trial.test.checks_memory() || !trial.program.is_native || !is_worth_a_look {
        return Ok(result);
    }
    let fault = match first_fault(trial, submission, result.cpu_ms()) {
        Ok(Some(fault)) => fault,
        Err(error) if error.is_interruption() || result.verdict.is_accepted() => return Err(error),
        Ok(None) | Err(_) => return Ok(result),
    };
    let (message, evidence) = match result.evidence {
        Some(evidence) => (
            format!(
                "{}: {}",
                result.message.unwrap_or_default(),
                fault.headline()
            ),
            *evidence,
        ),
        None => (
            fault.headline(),
            repeat::with_what_repeats(Evidence::default(), trial.program, trial.test),
        ),
    };
    Ok(TestResult {
        usage: result.usage,
        score: trial.test.points.if_rejected,
        message: Some(message),
        evidence: Some(Box::new(Evidence {
            hint: fault.account(),
            ..evidence
        })),
        ..trial.test.bare_result(Verdict::RunTimeError)
    })
}

fn first_fault(
    trial: Trial<'_>,
    submission: &Program,
    plain_cpu_ms: u64,
) -> Result<Option<MemoryFault>> {
    let Trial { test, session, .. } = trial;
    let time = Duration::from_millis(plain_cpu_ms) * TIME_FACTOR + START_UP_TIME;
    for tool in [MemoryTool::AddressSanitizer, MemoryTool::Valgrind] {
        // A Makefile cannot be given the sanitizer's flags.
        if tool == MemoryTool::AddressSanitizer && !trial.program.is_built_by_language {
            continue;
        }
        let variant = Variant {
            suite: test.suite().and_then(|suite| suite.code()).cloned(),
            memory_tool: Some(tool),
        };
        let program = trial
            .executor
            .host
            .builder
            .variant_of(submission, variant)
            .map_err(cannot_build)?;
        let inspect = |invocation: &Invocation| inspect(trial, &program, tool, invocation, time);
        let alone = suite::alone(test);
        if let (Some(case), Some(_)) = (&test.case, &alone) {
            let is_clean = || matches!(inspect(&test.invocation), Ok(None));
            if session.has_run_through(&case.suite)
                && session
                    .clean_suites
                    .get_or_init((case.suite.clone(), tool), is_clean)
            {
                continue;
            }
        }
        if let Some(fault) = inspect(alone.as_ref().unwrap_or(&test.invocation))? {
            return Ok(Some(fault));
        }
    }
    Ok(None)
}

fn cannot_build(error: BuildError) -> Error {
    error
        .into_cause()
        .about("cannot build the program for its memory check")
}

fn inspect(
    trial: Trial<'_>,
    program: &Program,
    tool: MemoryTool,
    invocation: &Invocation,
    time: Duration,
) -> Result<Option<MemoryFault>> {
    let sandbox = &trial.executor.host.sandbox;
    let plain = trial.limits(None);
    let mut limits = Limits::for_tool(time, plain.memory, plain.output);
    limits.wall += plain.wall;
    let rules = RunRules {
        limits,
        turn: &sandbox.turn(),
        is_unwanted: &|| false,
    };
    let mut slot = sandbox.slot()?;
    let run = run_program(&mut slot, program, invocation, rules)?;
    let reports = reports_in(&slot)?;
    let fault = match tool {
        MemoryTool::AddressSanitizer => reports
            .iter()
            .find_map(|report| sanitizer_fault(report, program)),
        MemoryTool::Valgrind => reports
            .iter()
            .find_map(|report| valgrind::first_fault(report, program)),
    };
    let has_run_to_its_end = match tool {
        MemoryTool::AddressSanitizer => reports.is_empty(),
        MemoryTool::Valgrind => reports.iter().any(|report| valgrind::is_complete(report)),
    };
    if fault.is_some() || (run.facts.stop.is_none() && has_run_to_its_end) {
        return Ok(fault);
    }
    let said = [reports.concat().into_bytes(), run.stderr.end(1024)].concat();
    let message = format!(
        "the memory check {} and gave no answer\n{}",
        run.facts.ending(),
        text::tail(&said, 3)
    );
    let help = "a `command` must start the program as ./NAME, and the test must be small enough for Valgrind";
    Err(Error::host(message.trim_end()).with_help(help))
}

/// Each process writes its own.
fn reports_in(slot: &Slot<'_>) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for entry in fs::read_dir(slot.path()).reading(slot.path())?.flatten() {
        names.push(files::name_of(&entry.path()));
    }
    names.retain(|name| name.starts_with(MEMORY_REPORT));
    names.sort_by(|a, b| natord::compare(a, b));
    let reports = names.into_iter().filter_map(|name| slot.collect(name));
    Ok(reports
        .map(|report| String::from_utf8_lossy(&report.start(LARGEST_REPORT)).into_owned())
        .collect())
}

fn sanitizer_fault(report: &str, program: &Program) -> Option<MemoryFault> {
    let mut lines = report
        .lines()
        .skip_while(|line| !line.contains("ERROR: AddressSanitizer"));
    let name = crash_report::fault_name_in(lines.next()?)?;
    // A blank line ends each stack. The next says where the memory came from, or was freed.
    let first_stack = lines.by_ref().take_while(|line| !line.is_empty());
    let frames = first_stack
        .filter_map(|line| crash_report::culprit_in(line, program))
        .collect();
    let mut rest = lines.skip_while(|line| !line.contains(" by thread "));
    let detail = rest.next().and_then(|heading| {
        let later_frames = rest.take_while(|line| !line.is_empty());
        let frames: Vec<SourceLine> = later_frames
            .filter_map(|line| crash_report::culprit_in(line, program))
            .collect();
        let deed = heading.split(" by thread ").next()?;
        Some(format!(
            "the memory was {deed} at {}",
            culprit_among(&frames)?.place
        ))
    });
    Some(MemoryFault {
        what: name.to_owned(),
        frames,
        detail,
    })
}

/// The innermost of the student's own, or else of the staff's.
fn culprit_among(frames: &[SourceLine]) -> Option<&SourceLine> {
    frames
        .iter()
        .find(|frame| !frame.is_provided)
        .or(frames.first())
}

impl MemoryFault {
    fn headline(&self) -> String {
        let line = match culprit_among(&self.frames) {
            Some(culprit) => format!("{}: {}", culprit.place, self.what),
            None => self.what.clone(),
        };
        text::head(line.as_bytes(), 1)
    }

    fn account(&self) -> String {
        let frames = self.frames.iter().take(FRAMES_SHOWN);
        let mut lines: Vec<String> = frames
            .map(|frame| format!("{}: {}", frame.place, frame.code))
            .collect();
        lines.extend(self.detail.clone());
        text::head(lines.join("\n").as_bytes(), FRAMES_SHOWN + 1)
    }
}
