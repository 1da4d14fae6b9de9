//! The command that repeats what `stress` has found.

use std::path::Path;

use super::Args;
use crate::support::files;
use crate::support::quantities::Time;
use crate::support::text::shell_word;
use crate::workflow::stress::StressReport;

/// It judges the input if that was saved with an answer. Without `--out`, it searches again and
/// saves the counterexample.
pub fn command(
    args: &Args,
    problem: Option<&str>,
    submission: &Path,
    report: &StressReport,
) -> Option<String> {
    let answered_file = match (&report.counterexample, &report.slowest) {
        (Some(found), _) => found.file.as_ref().filter(|_| report.output_checked),
        (_, Some(slowest)) => slowest.file.as_ref().filter(|_| slowest.has_answer),
        (None, None) => None,
    };
    let arguments = match answered_file {
        Some(file) => arguments_to_run(args, problem, submission, Path::new(file), report),
        None if report.counterexample.is_some() && args.out.is_none() => arguments_to_find_again(),
        None => return None,
    };
    let words: Vec<String> = arguments.iter().map(|word| shell_word(word)).collect();
    Some(format!("judge {}", words.join(" ")))
}

/// The seed alone decides the result, so the same command gives the same input.
fn arguments_to_find_again() -> Vec<String> {
    let mut words: Vec<String> = std::env::args_os()
        .skip(1)
        .map(|word| word.to_string_lossy().into_owned())
        .collect();
    let end_of_options = words.iter().position(|word| word == "--");
    let end = end_of_options.unwrap_or(words.len());
    words.splice(end..end, ["--out".to_owned(), "found".to_owned()]);
    words
}

/// Judges the saved input under all that bore on its verdict.
fn arguments_to_run(
    args: &Args,
    problem: Option<&str>,
    submission: &Path,
    input: &Path,
    report: &StressReport,
) -> Vec<String> {
    let folder = files::parent_of(input);
    let mut words = vec!["run".to_owned()];
    if let Some(problem) = problem {
        words.push(path_word(Path::new(problem)));
        words.push(path_word(submission));
        words.extend(["--tests".to_owned(), path_word(folder)]);
    } else {
        words.push(path_word(folder));
        words.push(path_word(submission));
    }
    // Another test in the folder might fail first.
    let input_and_answer = 2;
    if files::children(folder).is_ok_and(|found| found.len() > input_and_answer) {
        words.extend(["--filter".to_owned(), files::stem_of(input)]);
    }
    // Worked out again, it would come from the saved input alone.
    if let Some(Time(limit)) = report.derived_time_limit {
        words.extend([
            "--time-limit".to_owned(),
            format!("{}ms", limit.as_millis()),
        ]);
    }
    words.extend(args.jury.as_arguments());
    words.extend(args.settings.as_arguments());
    let mut building = args.building.clone();
    building.sanitize |= report
        .counterexample
        .as_ref()
        .is_some_and(|found| found.undefined_behaviour);
    words.extend(building.as_arguments());
    words.extend(args.running.as_arguments());
    words
}

/// A path that cannot be taken for an option.
fn path_word(path: &Path) -> String {
    let word = path.display().to_string();
    if word.starts_with('-') {
        format!("./{word}")
    } else {
        word
    }
}
