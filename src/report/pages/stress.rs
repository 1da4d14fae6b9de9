//! What `stress` shows.

use super::in_brackets;
use crate::model::results::TestResult;
use crate::model::verdict::Verdict;
use crate::report::terminal::{self, bold, dim, inconclusive, name, tick};
use crate::support::quantities::Size;
use crate::support::text::{self, count};
use crate::workflow::stress::{FoundInput, Shrinking, StressReport};

const INPUT_LINES: usize = 30;
const INPUT_WIDTH: usize = 100;

pub fn page(report: &StressReport) -> String {
    let result = &report.report.results[0];
    if result.verdict == Verdict::CompileError {
        return terminal::in_full(result, None);
    }
    let effort = format!(
        "{} in {:.1} s",
        count(result.test_count, "input"),
        report.elapsed.as_secs_f64()
    );
    let facts = in_brackets(&[name(&result.language), effort]);
    let title = format!(
        "{}  {}  {facts}\n",
        bold(name(&result.problem)),
        bold(name(&result.submission))
    );
    let body = match (&report.counterexample, result.tests.first()) {
        (Some(found), Some(failure)) => counterexample(found, failure),
        _ if result.test_count == 0 => format!(
            "  {} No input was tried. Give a longer --budget or a higher --count.\n",
            inconclusive()
        ),
        _ => format!(
            "  {} No difference found. A longer --budget or another --seed tries more.\n",
            tick(true)
        ),
    };
    title + &body
}

fn counterexample(found: &FoundInput, failure: &TestResult) -> String {
    // The input is the point here, so more of it is shown than a result keeps.
    let mut evidence = failure.evidence.clone().unwrap_or_default();
    evidence.input = text::excerpt(&found.input.0, INPUT_LINES, INPUT_WIDTH);
    let mut page = terminal::failure(failure) + &terminal::evidence(&evidence);
    page += &format!("  {}\n", dim(name(&history(found))));
    if let Some(file) = &found.file {
        page += &format!("Saved as {}\n", name(file));
    }
    page
}

fn history(found: &FoundInput) -> String {
    let size = if found.bytes_before_shrinking > found.bytes {
        format!(
            "shrunk from {} to {}",
            Size(found.bytes_before_shrinking),
            Size(found.bytes)
        )
    } else {
        Size(found.bytes).to_string()
    };
    let advice = match found.shrinking {
        Shrinking::Finished => "",
        Shrinking::OutOfTime => "; a longer --budget may shrink it further",
        Shrinking::NeedsValidator => "; with a --validator it could be shrunk further",
    };
    format!(
        "found with family {}, seed {}, size {}; {size}{advice}",
        found.family, found.seed, found.size
    )
}
