//! Checks each test's files, and the set as a whole.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::{attempt, place_of};
use crate::execute::Judge;
use crate::model::finding::{Code, Finding, Severity};
use crate::package::{Input, Test};
use crate::support::error::{Context, Result};
use crate::support::files;
use crate::support::parallel;
use crate::support::text;
use crate::tools::{Case, Data, Tools};

#[derive(Default)]
struct Examined<'a> {
    findings: Vec<Finding>,
    hash: Option<String>,
    is_valid: bool,
    goals: Vec<&'static str>,
    case: Option<Case<'a>>,
}

/// Gives the tests that can be run, and those of them that the validator accepts.
pub fn check_tests<'a>(
    tools: &Tools<'a>,
    judge: Option<&Judge<'_>>,
    only_tests: bool,
    findings: &mut Vec<Finding>,
) -> Result<(Vec<Case<'a>>, Vec<Case<'a>>)> {
    let problem = tools.problem;
    let tests: Vec<&'a Test> = problem.tests.iter().collect();
    let examined = parallel::map(tools.host.jobs, &tests, |test| {
        let mut examined = Examined::default();
        let outcome = examine(tools, judge, test, &mut examined);
        attempt(outcome, problem, &mut examined.findings).map(|_| examined)
    })?;

    let mut first_with: HashMap<_, &Test> = HashMap::new();
    for (test, examined) in tests.iter().zip(&examined) {
        findings.extend_from_slice(&examined.findings);
        // Subtasks share tests on purpose.
        let group = problem
            .has_points
            .then(|| files::parent_of(Path::new(&test.name)));
        let Some(hash) = &examined.hash else { continue };
        let first = *first_with
            .entry((hash, group, &test.rules.arguments, &test.rules.files))
            .or_insert(test);
        let real = |test| place_of(test, problem).canonicalize().ok();
        if first.name != test.name
            && (matches!(test.input, Input::Recipe(_)) || real(first) != real(test))
        {
            let message = format!(
                "the test `{}` has the same input as `{}`",
                test.name, first.name
            );
            findings.push(
                Finding::new(Code::DuplicateTest, &place_of(test, problem), message)
                    .with_help("remove one of them"),
            );
        }
    }
    let reached: HashSet<&str> = examined
        .iter()
        .flat_map(|examined| examined.goals.iter().copied())
        .collect();
    let missed = problem
        .native
        .iter()
        .flat_map(|native| native.goals)
        .filter(|goal| !reached.contains(*goal));
    if let missed @ [_, ..] = &missed.copied().collect::<Vec<_>>()[..] {
        let place = problem
            .tests_folder
            .as_ref()
            .unwrap_or(&problem.settings_file);
        let finding = Finding::new(
            Code::GoalNotReached,
            place,
            format!("no test has: {}", missed.join("; ")),
        );
        // A few added tests are not meant to reach everything.
        let severity = if only_tests {
            Severity::Note
        } else {
            finding.severity
        };
        findings.push(Finding {
            severity,
            ..finding.with_help("add tests for these; `judge gen` makes fresh ones")
        });
    }
    let valid = examined
        .iter()
        .filter(|examined| examined.is_valid)
        .filter_map(|examined| examined.case.clone())
        .collect();
    Ok((
        examined
            .into_iter()
            .filter_map(|examined| examined.case)
            .collect(),
        valid,
    ))
}

fn examine<'a>(
    tools: &Tools<'a>,
    judge: Option<&Judge<'_>>,
    test: &'a Test,
    found: &mut Examined<'a>,
) -> Result<()> {
    let (problem, is_stored) = (tools.problem, matches!(test.input, Input::File(_)));
    let (place, input) = (place_of(test, problem), Data::File(tools.input_of(test)?));
    for path in is_stored.then_some(&place).into_iter().chain(&test.answer) {
        let raw = std::fs::read(path).reading(path)?;
        for (line, oddity) in text::oddities(&raw) {
            let finding = Finding::new(Code::OddEncoding, path, format!("the file {oddity}"))
                .at(&raw, line, None);
            found.findings.push(finding.with_help(
                "save it as UTF-8 with LF line ends and a final newline; other judges may not forgive this",
            ));
        }
    }
    let bytes = input.bytes()?;
    found.hash = Some(input.sha256()?);
    let objection = attempt(
        tools.validate(&bytes, &test.rules),
        problem,
        &mut found.findings,
    )?;
    found.is_valid = matches!(objection, Some(None));
    if let Some(objection) = objection.flatten() {
        let finding = match objection.line {
            Some(line) if is_stored => Finding::new(Code::InvalidInput, &place, objection.message)
                .at(&bytes, line, objection.column),
            _ if is_stored => Finding::new(Code::InvalidInput, &place, objection.message),
            _ => Finding::new(
                Code::InvalidInput,
                &place,
                format!(
                    "the recipe `{}` gives an invalid input: {}",
                    test.name, objection.message
                ),
            ),
        };
        found.findings.push(
            finding.with_help(
                "correct the input, or the validator if the input keeps to the statement",
            ),
        );
    }
    if let Some(native) = problem
        .native
        .filter(|native| (native.validate)(&bytes).is_ok())
    {
        found.goals = (native.goals_reached)(&bytes);
    }
    if test.answer.is_none() && is_stored && !problem.is_dialogue() {
        let finding = Finding::new(Code::MissingAnswer, &place, "this input has no answer file");
        found.findings.push(match problem.has_reference() {
            true => Finding {
                severity: Severity::Warning,
                ..finding
                    .with_help("the reference stands in; `judge solve` prints the answer to store")
            },
            false => finding.with_help(format!(
                "add {}.ans, or remove the input",
                files::stem_of(&place)
            )),
        });
    }
    let can_solve = found.is_valid && problem.has_reference();
    if test.answer.is_none() && !can_solve && !problem.is_dialogue() {
        return Ok(());
    }
    let case = found.case.insert(tools.case(test)?);
    let (Some(answer), Some(judge)) = (
        &test.answer,
        judge.filter(|_| can_solve && !problem.is_dialogue()),
    ) else {
        return Ok(());
    };
    let ruling = judge.try_output(
        case,
        &tools
            .solve(&input, &test.rules)
            .map_err(|error| error.about(place.display()))?,
    )?;
    if !ruling.is_accepted {
        let said = ruling
            .message
            .replacen("expected", "this file has", 1)
            .replacen(", got", ", the reference gives", 1);
        let message = if problem.checkers.is_empty() {
            said
        } else {
            ruling.message
        };
        let mut finding = Finding::new(
            Code::WrongAnswerFile,
            answer,
            format!("the reference solution disagrees: {message}"),
        );
        if let Some(line) = ruling.answer_line {
            finding = finding.at(&case.answer.bytes()?, line, None);
        }
        found.findings.push(
            finding.with_help(
                "`judge solve` prints the reference's answer; correct whichever is wrong",
            ),
        );
    }
    Ok(())
}
