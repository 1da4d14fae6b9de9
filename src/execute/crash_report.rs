//! Finds what matters in the standard error of a submission.

use memchr::memmem;

use crate::build::{Program, SourceLine};
use crate::support::spool::Spool;
use crate::support::text;

pub const LINES_SHOWN: usize = 8;

const BYTES_SEARCHED: u64 = 128 * 1024;
const BYTES_OF_REPORT: usize = 16 * 1024;
const BYTES_OF_END: usize = 4 * 1024;

/// Runtimes and sanitizers print one of these on the first line of a report.
const REPORT_STARTS: [&str; 8] = [
    "Exception in thread",
    "runtime error: ",
    "ERROR: AddressSanitizer",
    ": Assertion ",
    "panic: ",
    "fatal error: ",
    "FATAL ERROR",
    "RangeError",
];

/// The name of the fault follows one of these.
const BEFORE_FAULT_NAME: [&str; 3] = ["runtime error: ", "AddressSanitizer: ", "Assertion "];

/// The start of a crash report if there is one, and else the end of all that was written.
pub fn telling_part(stderr: &Spool, program: &Program) -> Vec<u8> {
    if stderr.size() == 0 {
        return Vec::new();
    }
    let end = stderr.end(BYTES_SEARCHED);
    let report_start = REPORT_STARTS
        .iter()
        .filter_map(|start| memmem::find(&end, start.as_bytes()))
        .min();
    let Some(offset) = report_start else {
        return program.in_users_terms(&end[end.len().saturating_sub(BYTES_OF_END)..]);
    };
    let line_start = memchr::memrchr(b'\n', &end[..offset]).map_or(0, |newline| newline + 1);
    let report = &end[line_start..];
    let report = program.in_users_terms(&report[..report.len().min(BYTES_OF_REPORT)]);
    let report = String::from_utf8_lossy(&report);
    let lines = report
        .split_inclusive('\n')
        .filter(|line| !is_filler(line, program));
    lines.take(LINES_SHOWN).collect::<String>().into_bytes()
}

/// Rules of `=`, and the frames of libraries, would push the submission's own frame out of sight.
fn is_filler(line: &str, program: &Program) -> bool {
    let is_frame = line.trim_start().starts_with('#');
    line.starts_with("====") || (is_frame && culprit_in(line, program).is_none())
}

/// The sanitizer's name for the fault, and the first line of the submission in its report.
pub fn sanitizer_finding(report: &str, program: &Program) -> Option<String> {
    let name = report.lines().find_map(fault_name_in)?;
    let mut frames: Vec<SourceLine> = report
        .lines()
        .filter_map(|line| culprit_in(line, program))
        .collect();
    frames.sort_by_key(|frame| frame.is_provided);
    let SourceLine { place, code, .. } = frames.first()?;
    let finding = format!("{place}: {name}\n    {code}");
    Some(text::head(finding.as_bytes(), 2))
}

/// Without the address that follows it, as in "heap-buffer-overflow on address 0x6020".
pub fn fault_name_in(line: &str) -> Option<&str> {
    let rest = BEFORE_FAULT_NAME
        .iter()
        .find_map(|start| line.split(start).nth(1))?;
    rest.split(" on ").next()
}

/// A library's file may have the name of one of the submission's, but it lies elsewhere.
pub fn culprit_in(line: &str, program: &Program) -> Option<SourceLine> {
    // A file's name may hold spaces, so each word may start it.
    let starts = line.match_indices(' ').map(|(offset, _)| offset + 1);
    [0].into_iter().chain(starts).find_map(|start| {
        let mut parts = line[start..].split(':');
        let file = parts
            .next()
            .filter(|file| !file.contains("/usr/") && !file.contains("../../"))?;
        program.source_line(file, parts.next()?.trim().parse().ok()?)
    })
}
