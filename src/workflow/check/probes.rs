//! Tries the validator and the checker on what they ought to reject, and on what they ought to accept.

use super::place_of;
use crate::execute::Judge;
use crate::model::finding::{Code, Finding};
use crate::package::Convention;
use crate::support::error::{Context, ErrorKind, Result};
use crate::support::parallel;
use crate::support::text;
use crate::tools::{Case, Data, Tools};

/// A tool is lax only if it is so on all of this many tests: on one, the change may happen to be right.
const TESTS_PROBED: usize = 3;

type Change = (&'static str, fn(&str) -> Option<String>);

const BAD_INPUTS: [Change; 6] = [
    ("a number with a leading zero", |text| {
        text.starts_with(|first: char| first.is_ascii_digit())
            .then(|| format!("0{text}"))
    }),
    ("two spaces in place of one", |text| {
        text.contains(' ').then(|| text.replacen(' ', "  ", 1))
    }),
    ("a space at the end of a line", |text| {
        text.contains('\n').then(|| text.replacen('\n', " \n", 1))
    }),
    ("trailing junk", |text| Some(format!("{text}junk\n"))),
    ("a blank line at the end", |text| Some(format!("{text}\n"))),
    ("an empty input", |text| {
        (!text.trim().is_empty()).then(String::new)
    }),
];
const BAD_OUTPUTS: [Change; 3] = [
    ("junk in place of the answer", |_| Some("junk 7 !\n".into())),
    ("an empty output", |text| {
        (!text.trim().is_empty()).then(String::new)
    }),
    ("the answer with trailing junk", |text| {
        Some(format!("{text}junk\n"))
    }),
];
const GOOD_OUTPUTS: [Change; 3] = [
    ("spaces at the ends of lines", |text| {
        Some(text.replace('\n', " \n"))
    }),
    ("two spaces in place of one", |text| {
        text.contains(' ').then(|| text.replace(' ', "  "))
    }),
    ("no final newline", |text| Some(text.trim_end().into())),
];

fn smallest<'a>(cases: &'a [Case<'a>]) -> Vec<&'a Case<'a>> {
    let mut sorted: Vec<_> = cases.iter().collect();
    sorted.sort_by_cached_key(|case| case.input.size() + case.answer.size());
    sorted.truncate(TESTS_PROBED);
    sorted
}

/// Whether `holds` for the changed text of every case that the change applies to, and there is one.
fn always(
    cases: &[&Case<'_>],
    text_of: fn(&Case<'_>) -> Result<Vec<u8>>,
    (_, change): Change,
    holds: impl Fn(&Case<'_>, Vec<u8>) -> Result<bool>,
) -> Result<bool> {
    let mut applied = false;
    for case in cases {
        if let Some(changed) = change(&String::from_utf8_lossy(&text_of(case)?)) {
            applied = true;
            if !holds(case, changed.into_bytes())? {
                return Ok(false);
            }
        }
    }
    Ok(applied)
}

pub fn probe_validator(
    tools: &Tools<'_>,
    valid: &[Case<'_>],
    findings: &mut Vec<Finding>,
) -> Result<()> {
    let problem = tools.problem;
    if !problem.has_validator() {
        return Ok(());
    }
    let validator = problem
        .validators
        .first()
        .map_or(&problem.settings_file, |validator| &validator.source.path);
    let accepted = parallel::map(tools.host.jobs, &problem.invalid_inputs, |test| {
        let path = place_of(test, problem);
        Ok(tools
            .validate(&std::fs::read(&path).reading(&path)?, &test.rules)?
            .is_none()
            .then_some(path))
    })?;
    for path in accepted.iter().flatten() {
        let finding = Finding::new(
            Code::InvalidInputAccepted,
            path,
            "the validator accepts this input, which is meant to be invalid",
        );
        findings.push(finding.with_help("add the missing constraint to the validator"));
    }
    let cases = smallest(valid);
    let passes =
        |case: &Case<'_>, input: Vec<u8>| Ok(tools.validate(&input, case.rules)?.is_none());
    let lax = parallel::map(tools.host.jobs, &BAD_INPUTS, |change| {
        always(&cases, |case| case.input.bytes(), *change, passes)
    })?;
    for ((what, _), _) in BAD_INPUTS.iter().zip(lax).filter(|(_, is_lax)| *is_lax) {
        let finding = Finding::new(
            Code::LaxValidator,
            validator,
            format!("the validator accepts {what}"),
        );
        findings
            .push(finding.with_help("match each line exactly, and insist on the end of the input"));
    }
    for family in &problem.generators {
        for (seed, size) in [(1, 1), (2, family.max_size.min(10)), (3, family.max_size)] {
            let input = tools.generate(&family.recipe(seed, size))?.bytes()?;
            if let Some(objection) = tools.validate(&input, &problem.default_rules)? {
                let what = format!(
                    "what the generator `{}` gives for seed {seed} and size {size}",
                    family.name
                );
                let finding = Finding::new(
                    Code::StrictValidator,
                    validator,
                    format!("the validator rejects {what}: {}", objection.message),
                );
                findings.push(finding.with_help(
                    "either the validator is too strict, or the generator breaks a constraint",
                ));
                break;
            }
        }
    }
    Ok(())
}

pub fn probe_checker(
    judge: &Judge<'_>,
    cases: &[Case<'_>],
    findings: &mut Vec<Finding>,
) -> Result<()> {
    let problem = judge.problem();
    if problem.is_dialogue() {
        return Ok(());
    }
    for example in &problem.example_outputs {
        let ruling = judge.try_output(
            &judge.tools.case(&example.test)?,
            &Data::File(example.output.clone()),
        )?;
        if ruling.is_accepted != example.is_valid {
            let message = if example.is_valid {
                format!("this valid output is rejected: {}", ruling.message)
            } else {
                "this invalid output is accepted".into()
            };
            findings.push(
                Finding::new(Code::ExampleOutputMisjudged, &example.output, message)
                    .with_help("correct the checker, or the example"),
            );
        }
    }
    let Some(checker) = problem.checkers.first() else {
        return Ok(());
    };
    let (path, mut cases) = (&checker.source.path, smallest(cases));
    let accepts =
        |case: &Case<'_>, output: Vec<u8>| Ok(judge.try_output(case, &output.into())?.is_accepted);
    for change in BAD_OUTPUTS {
        let finding = match always(&cases, |case| case.answer.bytes(), change, accepts) {
            Ok(false) => continue,
            Ok(true) => Finding::new(
                Code::LaxChecker,
                path,
                format!("the checker accepts {}", change.0),
            ),
            Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
            Err(error) => Finding::new(
                Code::ToolFailed,
                path,
                format!(
                    "given {}, {}",
                    change.0,
                    text::head(error.message().as_bytes(), 8)
                ),
            ),
        };
        findings.push(finding.with_help(
            "a checker must read the whole output, and reject whatever is not an answer",
        ));
    }
    for case in std::mem::take(&mut cases) {
        match accepts(case, case.answer.bytes()?)? {
            true => cases.push(case),
            // In the Kattis format an answer file may hold anything.
            false if checker.convention == Convention::Kattis => {}
            false => findings.push(Finding::new(
                Code::StrictChecker,
                path,
                format!("the checker rejects the answer of `{}`", case.name),
            )),
        }
    }
    for change in GOOD_OUTPUTS {
        if always(
            &cases,
            |case| case.answer.bytes(),
            change,
            |case, output| accepts(case, output).map(|accepted| !accepted),
        )? {
            let finding = Finding::new(
                Code::StrictChecker,
                path,
                format!("the checker rejects the answer with {}", change.0),
            );
            findings
                .push(finding.with_help(
                    "read the output as tokens, unless the statement fixes its spacing",
                ));
        }
    }
    Ok(())
}
