//! Turns the facts of a run into a verdict, and names the likely cause.

use std::time::Duration;

use crate::build::Program;
use crate::model::settings::Settings;
use crate::model::verdict::Verdict;
use crate::sandbox::{Exit, Facts, Limits, MOST_TASKS, Slot, Stop};
use crate::support::files;
use crate::support::quantities::{Size, Time};
use crate::support::spool::Spool;
use crate::support::text;

pub const STDERR_LINES: usize = 8;

const TOO_DEEP: &str = "stack overflow: the recursion is endless or too deep";
/// What a text on standard error gives away.
const SYMPTOMS: [(&str, &str); 8] = [
    ("StackOverflowError", TOO_DEEP),
    ("overflowed its stack", TOO_DEEP),
    ("Maximum call stack", TOO_DEEP),
    (
        "RecursionError",
        "the stack of calls is deeper than Python allows; see sys.setrecursionlimit",
    ),
    ("EOFError", "it read past the end of the input"),
    (
        "NoSuchElementException",
        "it read past the end of the input",
    ),
    (
        "ModuleNotFoundError",
        "a module is not installed; a program with its own modules is given as a folder",
    ),
    (
        "Permission denied",
        "a run may only use files in its own folder, and has no network",
    ),
];

pub struct Fault {
    pub verdict: Verdict,
    pub message: String,
    pub hint: String,
}

impl Fault {
    pub fn new(verdict: Verdict, message: impl Into<String>) -> Self {
        Self {
            verdict,
            message: message.into(),
            hint: String::new(),
        }
    }

    pub fn hint(self, hint: impl Into<String>) -> Self {
        Self {
            hint: hint.into(),
            ..self
        }
    }
}

/// None if the run ended well, so that its output decides.
pub fn fault_in(
    facts: &Facts,
    limit: Duration,
    bounds: &Limits,
    program: &Program,
    stderr: &[u8],
) -> Option<Fault> {
    let seconds = |time: Duration| time.as_millis() as f64 / 1000.0;
    let (cpu, wall, memory) = (seconds(facts.cpu), seconds(facts.wall), Size(bounds.memory));
    let stderr = String::from_utf8_lossy(stderr);
    let out_of_cpu = || {
        Fault::new(
            Verdict::TimeLimit,
            format!("CPU time ran out: {cpu:.3} s, limit {}", Time(limit)),
        )
    };
    Some(match facts.stop {
        Some(Stop::Stack) => {
            Fault::new(Verdict::MemoryLimit, format!("the stack outgrew the memory limit of {memory}")).hint(TOO_DEEP)
        }
        Some(Stop::Memory) => Fault::new(Verdict::MemoryLimit, format!("used more than the memory limit of {memory}"))
            .hint("the limit covers the heap and the stack of all its processes"),
        Some(Stop::Output) => {
            Fault::new(Verdict::OutputLimit, format!("wrote more than the output limit of {}", Size(bounds.output)))
                .hint("look for a loop that prints for ever; standard error and files count too")
        }
        Some(Stop::Tasks) => {
            Fault::new(Verdict::RunTimeError, format!("started more than {MOST_TASKS} processes or threads"))
        }
        Some(Stop::Cpu) => out_of_cpu(),
        _ if facts.cpu.as_millis() > limit.as_millis() => out_of_cpu(),
        Some(Stop::Wall) => Fault::new(
            Verdict::TimeLimit,
            format!("wall time ran out: {wall:.3} s, limit {}, with {cpu:.3} s of CPU", Time(bounds.wall)),
        )
        .hint("it slept, or waited for input that never came; an interactive program must flush its output"),
        Some(Stop::Starved) => Fault::new(Verdict::JudgeError, "the host is too busy to time this run")
            .hint("stop other work on the host, or lower -j, and try again"),
        Some(Stop::Cancelled) => Fault::new(Verdict::JudgeError, "the run was cancelled"),
        None if facts.exit == Exit::Code(0) => return None,
        None if program.out_of_memory.iter().any(|sign| format!("\n{stderr}").contains(sign)) => {
            Fault::new(Verdict::MemoryLimit, format!("ran out of memory under the limit of {memory}"))
        }
        None => {
            let symptom = SYMPTOMS.iter().find(|(sign, _)| stderr.contains(sign)).map(|(_, cause)| (*cause).to_owned());
            let cause = sanitizer_finding(&stderr, program)
                .or(symptom)
                .unwrap_or_else(|| usual_cause(facts.exit, &stderr).into());
            Fault::new(Verdict::RunTimeError, facts.ending()).hint(cause)
        }
    })
}

fn usual_cause(exit: Exit, stderr: &str) -> &'static str {
    match exit {
        Exit::Signal(libc::SIGSEGV | libc::SIGBUS) => {
            "a bad pointer, an index out of range or a stack overflow; --sanitize finds the line in C and C++"
        }
        Exit::Signal(libc::SIGFPE) => "an integer division by zero",
        Exit::Signal(libc::SIGABRT) => {
            "a failed assertion, an uncaught exception or a damaged heap"
        }
        Exit::Signal(libc::SIGILL | libc::SIGTRAP) => {
            "undefined behaviour, such as a function that ends without returning its value"
        }
        Exit::Signal(libc::SIGSYS) => "32-bit system calls are not allowed",
        Exit::Code(_) if stderr.is_empty() => {
            "a program must end with exit code 0; in C, write `int main`, not `void main`"
        }
        _ => "",
    }
}

/// The sanitizer's name for the fault, and the first line of the submission in its report.
fn sanitizer_finding(stderr: &str, program: &Program) -> Option<String> {
    let marks = ["runtime error: ", "AddressSanitizer: ", "Assertion "];
    let headline = stderr
        .lines()
        .find_map(|line| marks.iter().find_map(|mark| line.split(mark).nth(1)))?;
    let (place, code) = stderr.lines().find_map(|line| place_in(line, program))?;
    let finding = format!(
        "{place}: {}\n    {}",
        headline.split(" on ").next()?,
        code.trim()
    );
    Some(text::head(finding.as_bytes(), 2))
}

/// A `file:line` of the submission that this line of a report names, and the code there.
fn place_in(line: &str, program: &Program) -> Option<(String, String)> {
    line.split_whitespace().find_map(|word| {
        let mut parts = word.trim_start_matches("./").split(':');
        let (file, line) = (parts.next()?, parts.next()?.parse().ok()?);
        Some((format!("{file}:{line}"), program.source_line(file, line)?))
    })
}

/// The telling part of standard error: the start of a crash report, else the end.
pub fn gist(stderr: &Spool, program: &Program) -> Vec<u8> {
    const REPORTS: [&str; 8] = [
        "Exception in thread",
        "runtime error: ",
        "ERROR: AddressSanitizer",
        ": Assertion ",
        "panic: ",
        "fatal error: ",
        "FATAL ERROR",
        "RangeError",
    ];
    let end = stderr.end(1 << 17);
    let report = REPORTS
        .iter()
        .filter_map(|mark| memchr::memmem::find(&end, mark.as_bytes()))
        .min();
    let Some(offset) = report else {
        return program.in_users_terms(&end[end.len().saturating_sub(4096)..]);
    };
    let line_start = end[..offset]
        .iter()
        .rposition(|&byte| byte == b'\n')
        .map_or(0, |newline| newline + 1);
    let report = program.in_users_terms(&end[line_start..end.len().min(line_start + (1 << 14))]);
    let report = String::from_utf8_lossy(&report);
    // Rules of `=`, and the frames of libraries, would push the submission's own frame out of sight.
    let is_filler = |line: &&str| {
        line.starts_with("====")
            || (line.trim_start().starts_with('#') && place_in(line, program).is_none())
    };
    report
        .split_inclusive('\n')
        .filter(|line| !is_filler(line))
        .take(STDERR_LINES)
        .collect::<String>()
        .into_bytes()
}

/// For a program that seems to expect files where the problem gives standard streams.
pub fn file_hint(
    program: &Program,
    settings: &Settings,
    slot: &mut Slot<'_>,
    printed_nothing: bool,
) -> Option<String> {
    let is_given = |name: &String| {
        settings.input_file.as_ref() == Some(name)
            || program.data_files.iter().any(|(given, _)| given == name)
    };
    let reads = program.opens_file.as_ref().filter(|name| !is_given(name));
    let left = if printed_nothing {
        files::children(slot.folder()).unwrap_or_default()
    } else {
        Vec::new()
    };
    let wrote = left
        .iter()
        .map(|path| files::name_of(path))
        .find(|name| !is_given(name) && settings.output_file.as_ref() != Some(name));
    let flag = |option: &str, name: &String| {
        format!("--{option}-file {}", text::shell_word(&text::escape(name)))
    };
    let flags: Vec<String> = reads
        .map(|name| flag("input", name))
        .into_iter()
        .chain(wrote.map(|name| flag("output", &name)))
        .collect();
    (!flags.is_empty()).then(|| {
        format!(
            "it seems to use files; use standard input and output, or judge with {}",
            flags.join(" ")
        )
    })
}
