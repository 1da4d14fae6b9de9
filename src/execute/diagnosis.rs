//! Turns the facts of a run into a verdict, and names the likely cause.

use std::time::Duration;

use signal_hook::consts::{SIGABRT, SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP};

use super::crash_report;
use super::ruling::Fault;
use crate::build::{OpenedFile, PYTHON_2_HINT, Program};
use crate::host::Run;
use crate::model::invocation::Invocation;
use crate::model::verdict::Verdict;
use crate::sandbox::{Exit, Facts, Limits, MOST_TASKS, Slot, Stop};
use crate::support::quantities::{Size, Time};
use crate::support::spool::Spool;
use crate::support::{files, text};

const BYTES_SEARCHED: u64 = 64 * 1024;

const TOO_DEEP: &str = "stack overflow: the recursion is endless or too deep";
const PAST_THE_END: &str = "it read past the end of the input";

const MISSING_MODULE: &str =
    "a module is not installed; a program with its own modules is given as a folder";
const OUTSIDE_THE_FOLDER: &str =
    "`../` leads out of the run's folder; use Ruby's `require_relative` or PHP's `__DIR__`";
const PHP_STREAMS: &str = "PHP cannot open that path here; use php://stdin or php://stdout";
const CLOSED_FILE: &str = "the sandbox lets a run use only its own folder (which is also $TMPDIR), \
                           and no network; `readable` in judge.toml opens more";
const REFUSED_CALL: &str =
    "the sandbox refuses some system calls, such as those on other processes and System V IPC";
/// A text on standard error, and what it gives away.
const SYMPTOMS: [(&str, &str); 27] = [
    ("StackOverflowError", TOO_DEEP),
    ("overflowed its stack", TOO_DEEP),
    ("Maximum call stack", TOO_DEEP),
    ("StackOverflowException", TOO_DEEP),
    ("SystemStackError", TOO_DEEP),
    ("Stack_overflow", TOO_DEEP),
    (
        "RecursionError",
        "the stack of calls is deeper than Python allows; see sys.setrecursionlimit",
    ),
    ("EOFError", PAST_THE_END),
    ("NoSuchElementException", PAST_THE_END),
    ("ReadAfterEOFException", PAST_THE_END),
    ("End_of_file", PAST_THE_END),
    ("<stdin>: hGetLine: end of file", PAST_THE_END),
    ("name 'raw_input' is not defined", PYTHON_2_HINT),
    ("name 'xrange' is not defined", PYTHON_2_HINT),
    ("name 'unicode' is not defined", PYTHON_2_HINT),
    ("name 'long' is not defined", PYTHON_2_HINT),
    ("has no attribute 'iteritems'", PYTHON_2_HINT),
    ("has no attribute 'has_key'", PYTHON_2_HINT),
    ("ModuleNotFoundError", MISSING_MODULE),
    ("cannot load such file -- ../", OUTSIDE_THE_FOLDER),
    ("Failed opening required '../", OUTSIDE_THE_FOLDER),
    ("cannot load such file", MISSING_MODULE),
    ("(/dev/stdin): Failed to open", PHP_STREAMS),
    ("(/dev/stdout): Failed to open", PHP_STREAMS),
    ("Permission denied", CLOSED_FILE),
    ("Operation not permitted", REFUSED_CALL),
    ("Function not implemented", REFUSED_CALL),
];

/// A run of a submission that has ended.
pub struct FinishedRun<'a> {
    pub program: &'a Program,
    pub facts: &'a Facts,
    pub stderr: &'a Spool,
    /// The one that decides the verdict. The sandbox's is a little higher.
    pub time_limit: Duration,
    pub limits: Limits,
}

impl FinishedRun<'_> {
    /// The fault of a run that passed a limit or died of a signal. The test's checks decide about
    /// any other.
    pub fn fault(&self) -> Option<Fault> {
        let memory = Size(self.limits.memory);
        let is_over_time = self.facts.cpu.as_millis() > self.time_limit.as_millis();
        let fault = match self.facts.stop {
            Some(Stop::Stack) => Fault::new(
                Verdict::MemoryLimit,
                format!("the stack outgrew the memory limit of {memory}"),
            )
            .with_hint(TOO_DEEP),
            Some(Stop::Memory | Stop::SharedMemory) => Fault::new(
                Verdict::MemoryLimit,
                format!("used more than the memory limit of {memory}"),
            )
            .with_hint("the limit covers the heap and the stack of all its processes"),
            Some(Stop::Output) => self.too_much_output(),
            Some(Stop::Tasks) => Fault::new(
                Verdict::RunTimeError,
                format!("started more than {MOST_TASKS} processes or threads"),
            ),
            Some(Stop::Cpu) => self.out_of_cpu_time(),
            _ if is_over_time => self.out_of_cpu_time(),
            Some(Stop::Wall) => self.out_of_wall_time(),
            Some(Stop::Starved) => {
                Fault::new(Verdict::JudgeError, "the host is too busy to time this run")
                    .with_hint("stop other work on the host, or lower -j, and try again")
            }
            Some(Stop::Cancelled) => Fault::new(Verdict::JudgeError, "the run was cancelled"),
            None => match self.facts.exit {
                Exit::Signal(_) => self.crash(),
                Exit::Code(_) => return None,
            },
        };
        Some(fault)
    }

    /// The fault of a run that died of a signal, or ended with an exit code that it should not
    /// have.
    pub fn crash(&self) -> Fault {
        let report = crash_report::telling_part(self.stderr, self.program);
        let report = String::from_utf8_lossy(&report);
        // Some signs begin with a newline, to match only at the start of a line.
        let whole_lines = format!("\n{report}");
        if self
            .program
            .out_of_memory
            .iter()
            .any(|sign| whole_lines.contains(sign))
        {
            let message = format!(
                "ran out of memory under the limit of {}",
                Size(self.limits.memory)
            );
            return Fault::new(Verdict::MemoryLimit, message);
        }
        let known_cause = symptom_in(&report).or_else(|| self.usual_cause(&report));
        let hint = crash_report::sanitizer_finding(&report, self.program)
            .or(known_cause.map(String::from));
        Fault {
            hint,
            ..Fault::new(Verdict::RunTimeError, self.facts.ending())
        }
    }

    /// What its standard error gives away, if anything.
    pub fn symptom(&self) -> Option<String> {
        let report = crash_report::telling_part(self.stderr, self.program);
        symptom_in(&String::from_utf8_lossy(&report)).map(String::from)
    }

    pub fn stderr_excerpt(&self) -> String {
        text::tail(
            &crash_report::telling_part(self.stderr, self.program),
            crash_report::LINES_SHOWN,
        )
    }

    fn too_much_output(&self) -> Fault {
        let message = format!(
            "wrote more than the output limit of {}",
            Size(self.limits.output)
        );
        Fault::new(Verdict::OutputLimit, message).with_hint(
            "look for a loop that prints for ever; standard error and files count too, and so do \
             folders that are nested too deep to measure",
        )
    }

    fn out_of_cpu_time(&self) -> Fault {
        let message = format!(
            "CPU time ran out: {}, limit {}",
            text::seconds(self.facts.cpu),
            Time(self.time_limit)
        );
        Fault::new(Verdict::TimeLimit, message)
    }

    fn out_of_wall_time(&self) -> Fault {
        let message = format!(
            "wall time ran out: {}, limit {}, with {} of CPU",
            text::seconds(self.facts.wall),
            Time(self.limits.wall),
            text::seconds(self.facts.cpu)
        );
        let hint = "it slept, or waited for something that never came";
        Fault::new(Verdict::TimeLimit, message).with_hint(hint)
    }

    fn usual_cause(&self, report: &str) -> Option<&'static str> {
        let program = self.program;
        Some(match self.facts.exit {
            Exit::Signal(SIGSEGV | SIGBUS) if program.can_be_sanitized && !program.is_sanitized => {
                "a bad pointer, an index out of range or a stack overflow; --sanitize finds the line"
            }
            Exit::Signal(SIGSEGV | SIGBUS) => {
                "a bad pointer, an index out of range or a stack overflow"
            }
            Exit::Signal(SIGFPE) => "an integer division by zero",
            Exit::Signal(SIGABRT) => "a failed assertion, an uncaught exception or a damaged heap",
            Exit::Signal(SIGILL | SIGTRAP) => {
                "undefined behaviour, such as a function that ends without returning its value"
            }
            Exit::Signal(SIGSYS) => "the sandbox does not allow 32-bit system calls",
            Exit::Code(_) if program.has_void_main => {
                "a program must end with exit code 0; write `int main`, not `void main`"
            }
            Exit::Code(_) if report.is_empty() => "a program must end with exit code 0",
            _ => return None,
        })
    }
}

fn symptom_in(report: &str) -> Option<&'static str> {
    let (_, cause) = SYMPTOMS.iter().find(|(sign, _)| report.contains(sign))?;
    Some(cause)
}

/// For a Java program whose output is wrong because the thread that should have written it died.
pub fn thread_hint(stderr: &str) -> Option<String> {
    stderr
        .contains("Exception in thread")
        .then(|| "a thread crashed, though the program ended with exit code 0".to_owned())
}

/// A few letters are too little to tell an encoding by, so the program may not print what its
/// author wrote.
pub fn encoding_hint(program: &Program, output: &Spool) -> Option<String> {
    let encoding = program.converted_from?;
    if output.start(BYTES_SEARCHED).is_ascii() {
        return None;
    }
    Some(format!(
        "the source is not in UTF-8, and was read as {encoding}; save it as UTF-8"
    ))
}

/// For a program that seems to expect files where the problem gives standard streams.
pub fn file_hint(
    program: &Program,
    invocation: &Invocation,
    slot: &mut Slot<'_>,
    run: &Run,
) -> Option<String> {
    let is_given = |name: &String| {
        invocation.input_file.as_ref() == Some(name)
            || program.has_data_file(name)
            || invocation.creates.contains(name)
            || invocation.files.contains_key(name)
    };
    let quoted = |name: &str| text::shell_word(&text::escape(name));
    let mut flags = Vec::new();
    // Many sources open a file only on their author's machine, and read standard input elsewhere.
    if run.ignored_its_input() {
        match &program.opens_file {
            Some(OpenedFile::Named(name)) if !is_given(name) => {
                flags.push(format!("--input-file {}", quoted(name)))
            }
            Some(OpenedFile::Unknown) if invocation.input_file.is_none() => {
                flags.push("--input-file NAME".to_owned())
            }
            _ => {}
        }
    }
    // A crash explains an empty output better than a file that may be only for scratch.
    if run.output().size() == 0 && (run.facts.succeeded() || !flags.is_empty()) {
        let left = files::children(slot.folder()).unwrap_or_default();
        let mut names = left
            .iter()
            .filter(|path| path.is_file())
            .map(|path| files::name_of(path));
        if let Some(name) =
            names.find(|name| !is_given(name) && invocation.output_file.as_ref() != Some(name))
        {
            flags.push(format!("--output-file {}", quoted(&name)));
        }
    }
    if flags.is_empty() {
        return None;
    }
    Some(format!(
        "it seems to use files; use standard input and output, or judge with {}",
        flags.join(" ")
    ))
}
