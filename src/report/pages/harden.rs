//! What `harden` shows.

use std::path::Path;

use super::title_line;
use crate::report::terminal::{bold, dim, inconclusive, name, tick};
use crate::support::text::{count, quote};
use crate::workflow::harden::{Fate, HardenReport, Mutant, SlowSolution};

const CODE_WIDTH: usize = 120;

/// Counts of the mutants that need no attention, and descriptions of those that do.
#[derive(Default)]
struct Sorted {
    caught: usize,
    not_compiling: usize,
    not_tried: usize,
    newly_caught: Vec<String>,
    no_difference: Vec<String>,
}

/// `folder` is where the new tests were saved, if they were.
pub fn page(report: &HardenReport, folder: Option<&Path>) -> String {
    let sorted = sort(&report.mutants);
    let facts = [
        count(report.test_count, "test"),
        count(report.mutants.len(), "mutant"),
    ];
    let mut page = title_line(&report.problem, &facts);
    page += &section(
        "No difference found; these may be harmless, or need inputs that no generator makes",
        &sorted.no_difference,
    );
    page += &section("Newly caught", &sorted.newly_caught);
    let slow = Vec::from_iter(report.slow_solutions.iter().map(describe_slow));
    page += &section(
        "Meant to be too slow, but within the limit on every test",
        &slow,
    );
    page += &format!(
        "\n{} {} caught, {} newly caught, {} with no difference found, {} not compiling.\n",
        if report.new_tests.is_empty() {
            sorted.mark()
        } else {
            tick(false)
        },
        sorted.caught,
        sorted.newly_caught.len(),
        sorted.no_difference.len(),
        sorted.not_compiling
    );
    if sorted.not_tried > 0 {
        page += &format!(
            "Time ran out before {}; a longer --budget tries them.\n",
            count(sorted.not_tried, "mutant")
        );
    }
    if !report.new_tests.is_empty() {
        let new_tests = count(report.new_tests.len(), "new test");
        page += &match folder {
            Some(folder) => format!(
                "Wrote {new_tests} to {}; move them in with the problem's.\n",
                name(&folder.to_string_lossy())
            ),
            None => format!("Give --out DIR to keep the {new_tests}.\n"),
        };
    }
    page
}

impl Sorted {
    /// A tick needs every mutant to have been tried, and at least one to have run.
    fn mark(&self) -> String {
        let has_none_run = self.caught == 0 && self.no_difference.is_empty();
        if self.not_tried > 0 || has_none_run {
            inconclusive()
        } else {
            tick(true)
        }
    }
}

fn sort(mutants: &[Mutant]) -> Sorted {
    let mut sorted = Sorted::default();
    for mutant in mutants {
        match &mutant.fate {
            Fate::Caught { .. } => sorted.caught += 1,
            Fate::DoesNotCompile => sorted.not_compiling += 1,
            // A survivor that met no generated input has not had its whole trial.
            Fate::NotTried | Fate::NoDifferenceFound { inputs_tried: 0 } => sorted.not_tried += 1,
            Fate::NewlyCaught { test } => sorted
                .newly_caught
                .push(describe(mutant, &format!("by {test}"))),
            Fate::NoDifferenceFound { inputs_tried } => {
                let effort = format!("in {}", count(*inputs_tried, "input"));
                sorted.no_difference.push(describe(mutant, &effort));
            }
        }
    }
    sorted
}

fn section(heading: &str, descriptions: &[String]) -> String {
    if descriptions.is_empty() {
        return String::new();
    }
    format!("\n{}\n{}", bold(heading), descriptions.concat())
}

fn describe(mutant: &Mutant, remark: &str) -> String {
    let shown = |code: &str| name(&quote(code.as_bytes(), CODE_WIDTH));
    let before = dim(format!("- {}", shown(&mutant.before)));
    let after = shown(&mutant.after);
    format!(
        "  {}:{}  {}\n    {before}\n    + {after}\n",
        name(&mutant.solution),
        mutant.line,
        dim(remark)
    )
}

fn describe_slow(slow: &SlowSolution) -> String {
    let remark = match &slow.test {
        Some(test) => format!("newly caught by {test}"),
        None => format!("the slowest input found takes {} ms", slow.cpu_ms),
    };
    format!("  {}  {}\n", name(&slow.solution), dim(remark))
}
