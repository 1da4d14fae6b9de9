//! The format's verdicts, and those that each folder of `submissions/` expects.

use crate::model::verdict::Verdict::{self, *};
use crate::package::Expectation;
use crate::package::expectation::{Rule, TimeLimitRole};
use crate::package::formats::kattis::problem_file::FormatVersion;

// The format has only four verdicts, and counts our MLE and OLE among them.
const AC: &[Verdict] = &[Accepted];
const WA: &[Verdict] = &[WrongAnswer, OutputLimit];
const TLE: &[Verdict] = &[TimeLimit];
const RTE: &[Verdict] = &[RunTimeError, MemoryLimit, OutputLimit];

pub const CODES: [&str; 4] = ["AC", "WA", "TLE", "RTE"];

/// Our verdicts for one of the format's codes, or for one of DOMjudge's names.
pub fn of_code(code: &str) -> Option<&'static [Verdict]> {
    match code {
        "AC" | "CORRECT" | "ACCEPTED" => Some(AC),
        "WA" | "WRONG_ANSWER" | "WRONG-ANSWER" | "NO-OUTPUT" => Some(WA),
        "TLE" | "TIME_LIMIT_EXCEEDED" | "TIMELIMIT" => Some(TLE),
        "RTE" | "RUN_TIME_ERROR" | "RUN-ERROR" => Some(RTE),
        _ => None,
    }
}

/// DOMjudge's way to allow several verdicts, in a comment of the source. Unknown words are skipped.
pub fn expected_results(source_code: &str) -> Option<Vec<Verdict>> {
    let after_marker = source_code.split("@EXPECTED_RESULTS@:").nth(1)?;
    let line = after_marker.lines().next()?;
    let listed: Vec<&[Verdict]> = line.split([' ', ',']).filter_map(of_code).collect();
    if listed.is_empty() {
        return None;
    }
    Some(listed.concat())
}

/// What the format expects of the submissions in a folder, if it knows the folder.
pub fn expected_in(folder: &str, version: FormatVersion) -> Option<Expectation> {
    match folder {
        "partially_accepted" => Some(Expectation::partial()),
        "rejected" => Some(Expectation::some_failure()),
        _ if version.is_legacy() => expected_in_legacy(folder),
        _ => expected_in_modern(folder),
    }
}

fn expected_in_modern(folder: &str) -> Option<Expectation> {
    let (label, rule) = match folder {
        "accepted" => ("AC", rule(&[AC], &[])),
        "wrong_answer" => ("WA", rule(&[AC, WA], &[WA])),
        "time_limit_exceeded" => ("TLE", rule(&[AC, TLE], &[TLE])),
        "run_time_error" => ("RE", rule(&[AC, RTE], &[RTE])),
        "brute_force" => ("TLE or RE", rule(&[AC, TLE, RTE], &[TLE, RTE])),
        _ => return None,
    };
    Some(Expectation::of_rule(label, rule))
}

fn expected_in_legacy(folder: &str) -> Option<Expectation> {
    let (label, mut rule) = match folder {
        "accepted" => return Some(Expectation::one_of(AC)),
        "wrong_answer" => ("WA", rule(&[AC, WA], &[WA])),
        "time_limit_exceeded" => ("TLE", rule(&[AC, WA, TLE], &[TLE])),
        "run_time_error" => ("RE", rule(&[], &[RTE])),
        "brute_force" => ("TLE or RE", rule(&[AC, TLE, RTE], &[TLE, RTE])),
        _ => return None,
    };
    // In the legacy format, the time limit has to leave room only for accepted solutions.
    if rule.required != TLE {
        rule.time_limit_role = TimeLimitRole::Unused;
    }
    // The right overall verdict is enough too, whatever the single tests got.
    Some(Expectation {
        verdicts: rule.required.clone(),
        ..Expectation::of_rule(label, rule)
    })
}

pub fn too_slow() -> Rule {
    rule(&[], &[TLE])
}

pub fn never_too_slow() -> Rule {
    rule(&[AC, WA, RTE], &[])
}

fn rule(permitted: &[&[Verdict]], required: &[&[Verdict]]) -> Rule {
    Rule {
        permitted: permitted.concat(),
        required: required.concat(),
        ..Rule::default()
    }
}
