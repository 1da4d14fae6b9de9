//! What `stress` shows.

use super::in_brackets;
use crate::model::results::TestResult;
use crate::model::verdict::Verdict;
use crate::report::terminal::{self, bold, dim, inconclusive, name, tick};
use crate::support::quantities::Size;
use crate::support::text::{self, count};
use crate::workflow::stress::{
    FoundInput, LargestInput, Shrinking, SlowInput, StressReport, TimeAtSize,
};

const INPUT_LINES: usize = 30;
const INPUT_WIDTH: usize = 100;
/// A shorter time is mostly that of starting.
const SHORTEST_TELLING_MS: u64 = 10;
const MAY_BE_INVALID: &str =
    "This input may be invalid: the spec still has bounds that are marked as guessed.";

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
    if let Some(slowest) = &report.slowest {
        return title + &slow_input(slowest, result.tests.first(), result.time_limit_ms);
    }
    let body = match (&report.counterexample, result.tests.first()) {
        (Some(found), Some(failure)) => counterexample(found, failure),
        _ if result.test_count == 0 => format!(
            "  {} No input was tried. Give a longer --budget or a higher --count.\n",
            inconclusive()
        ),
        _ => {
            let outcome = if report.output_checked {
                "No difference found."
            } else {
                "No crash or timeout found. Output was not checked, since there is no --reference."
            };
            let advice = "A longer --budget or another --seed tries more.";
            let largest = report
                .largest
                .as_ref()
                .map(largest_input)
                .unwrap_or_default();
            format!("  {} {outcome} {advice}\n{largest}", tick(true))
        }
    };
    title + &body
}

fn largest_input(largest: &LargestInput) -> String {
    let LargestInput { size, max_size, .. } = largest;
    let bytes = Size(largest.bytes);
    let mut text = match &largest.command {
        Some(command) => format!("The largest input tried has {bytes}, from `{command}`."),
        None => format!("The largest input tried has {bytes}, at size {size} of {max_size}."),
    };
    if largest.has_default_max_size && largest.command.is_none() {
        text += " A generator's sizes end there unless its `max_size`, or --max-size with --generator, says otherwise.";
    }
    format!("  {}\n", dim(name(&text)))
}

fn counterexample(found: &FoundInput, failure: &TestResult) -> String {
    // The input is the point here, so more of it is shown than a result keeps.
    let mut evidence = failure.evidence.clone().unwrap_or_default();
    evidence.input = text::excerpt(&found.input.0, INPUT_LINES, INPUT_WIDTH);
    let mut page = String::new();
    if found.undefined_behaviour {
        page += "  A checked build has found undefined behaviour. The usual build may get away with it.\n";
    }
    page += &(terminal::failure(failure) + &terminal::evidence(&evidence));
    page += &format!("  {}\n", dim(name(&history(found))));
    page + &ending(found.may_be_invalid, found.file.as_deref())
}

fn ending(may_be_invalid: bool, file: Option<&str>) -> String {
    let mut lines = String::new();
    if may_be_invalid {
        lines += &format!("  {} {MAY_BE_INVALID}\n", inconclusive());
    }
    lines.extend(file.map(|file| format!("Saved as {}\n", name(file))));
    lines
}

fn slow_input(slowest: &SlowInput, failure: Option<&TestResult>, time_limit_ms: u64) -> String {
    let mut page = match failure {
        Some(failure) => {
            terminal::failure(failure)
                + &terminal::evidence(&failure.evidence.clone().unwrap_or_default())
        }
        None => format!(
            "  {} The slowest input found takes {} ms of the {time_limit_ms} ms allowed. Output was not checked.\n",
            tick(true),
            slowest.cpu_ms
        ),
    };
    let mut history = found_with(
        slowest.command.as_deref(),
        &slowest.family,
        slowest.seed,
        slowest.size,
    );
    if slowest.changes > 0 {
        history += &format!(", and {}", count(slowest.changes, "change"));
    }
    page += &format!(
        "  {}\n",
        dim(name(&format!("{history}; {}", Size(slowest.bytes))))
    );
    // A family with one size has no growth to show.
    if slowest.size > 1 {
        page += &growth_table(&slowest.growth);
    }
    page + &ending(slowest.may_be_invalid, slowest.file.as_deref())
}

fn growth_table(growth: &[TimeAtSize]) -> String {
    let mut page = format!("  {}\n", dim(format!("{:>10}  {:>9}", "size", "time")));
    for TimeAtSize {
        size,
        cpu_ms,
        was_stopped,
    } in growth
    {
        page += &format!(
            "  {size:>10}  {cpu_ms:>6} ms{}\n",
            if *was_stopped { ", stopped" } else { "" }
        );
    }
    page.extend(
        exponent_of(growth)
            .map(|exponent| format!("  The time grows about as size^{exponent:.1}.\n")),
    );
    page
}

fn exponent_of(growth: &[TimeAtSize]) -> Option<f64> {
    let mut telling = growth
        .iter()
        .filter(|time| !time.was_stopped && time.cpu_ms >= SHORTEST_TELLING_MS);
    let (first, last) = (telling.next()?, telling.next_back()?);
    Some(
        (last.cpu_ms as f64 / first.cpu_ms as f64)
            .log(f64::from(last.size) / f64::from(first.size)),
    )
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
        Shrinking::NeedsValidator => "; with a --spec or a --validator it could be shrunk further",
    };
    let origin = match &found.from {
        Some(from) => format!("found in {from}"),
        None => found_with(
            found.command.as_deref(),
            &found.family,
            found.seed,
            found.size,
        ),
    };
    format!("{origin}; {size}{advice}")
}

fn found_with(command: Option<&str>, family: &str, seed: u64, size: u32) -> String {
    match command {
        Some(command) => format!("found with `{command}`"),
        None => format!("found with family {family}, seed {seed}, size {size}"),
    }
}
