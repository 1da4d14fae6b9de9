//! Prints the rows as they are measured, and at the end compares this build with the other.

use std::sync::Mutex;

use crate::samples::JudgeSamples;

/// One speed target, and how this build did.
pub struct Row<'a> {
    pub work: &'a str,
    pub judge: &'a JudgeSamples,
    /// The time of what the judge is measured against, such as the bare loop.
    pub against_seconds: f64,
    pub figure: String,
    pub target: String,
    pub is_met: bool,
}

#[derive(Default)]
pub struct Table {
    /// The lines that compare this build with the other. Without another there are none.
    comparisons: Mutex<Vec<String>>,
}

impl Table {
    /// Prints a row whose target is about time alone.
    pub fn add(&self, row: &Row<'_>) {
        print_row(row);
        if let Some(times) = compare_times(row) {
            self.comparisons.lock().unwrap().push(times);
        }
    }

    /// Prints a row whose target is about memory too.
    pub fn add_with_memory(&self, row: &Row<'_>) {
        print_row(row);
        if let (Some(times), Some(memory)) = (compare_times(row), compare_memory(row.judge)) {
            let line = format!("{times}  {memory}");
            self.comparisons.lock().unwrap().push(line);
        }
    }

    pub fn print_comparisons(&self) {
        let comparisons = self.comparisons.lock().unwrap();
        if comparisons.is_empty() {
            return;
        }
        println!("\nThis build against JUDGE_BASELINE; a ratio above 1 is worse");
        for line in comparisons.iter() {
            println!("{line}");
        }
    }
}

/// The start of every line: the work, and two times.
pub fn two_times(work: &str, seconds: f64, against_seconds: f64) -> String {
    let milliseconds = seconds * 1e3;
    let against_milliseconds = against_seconds * 1e3;
    format!("{work:44} {milliseconds:9.1} ms against {against_milliseconds:9.1} ms")
}

fn print_row(row: &Row<'_>) {
    let times = two_times(row.work, row.judge.seconds(), row.against_seconds);
    let mark = if row.is_met { "met" } else { "MISSED" };
    println!("{times}  {:26} {mark:6} {}", row.figure, row.target);
}

fn compare_times(row: &Row<'_>) -> Option<String> {
    let this = row.judge.seconds();
    let other = row.judge.other_build.as_ref()?.seconds();
    let times = two_times(row.work, this, other);
    Some(format!("{times}  {:.2}×", this / other))
}

fn compare_memory(judge: &JudgeSamples) -> Option<String> {
    let this = judge.peak_mib();
    let other = judge.other_build.as_ref()?.typical().peak_mib();
    let ratio = this / other;
    Some(format!(
        "{this:6.1} MiB against {other:6.1} MiB  {ratio:.2}×"
    ))
}
