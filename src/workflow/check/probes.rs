//! Tries the validator and the checker on what they ought to reject, and on what they ought to
//! accept.

use std::fs;
use std::path::Path;

use super::data::ValidTest;
use super::file_of;
use crate::execute::{Executor, Ruling, Test, TestMaker};
use crate::model::content::Content;
use crate::model::finding::{Code, Finding};
use crate::package::{Convention, ExampleOutput, Tool};
use crate::support::error::{Context, Result};
use crate::support::text;
use crate::tools::{Family, Origin};

/// A tool is blamed only if it errs on all of this many tests. On one, the change may happen to be
/// right.
const TESTS_PROBED: usize = 3;

/// An edit of an input or an answer.
struct Change {
    description: &'static str,
    /// Gives nothing for a text that the edit does not suit.
    apply: fn(&str) -> Option<String>,
}

const BAD_INPUTS: [Change; 6] = [
    Change {
        description: "a number with a leading zero",
        apply: |text| {
            text.starts_with(|first: char| first.is_ascii_digit())
                .then(|| format!("0{text}"))
        },
    },
    Change {
        description: "two spaces in place of one",
        apply: |text| text.contains(' ').then(|| text.replacen(' ', "  ", 1)),
    },
    Change {
        description: "a space at the end of a line",
        apply: |text| text.contains('\n').then(|| text.replacen('\n', " \n", 1)),
    },
    Change {
        description: "trailing junk",
        apply: with_trailing_junk,
    },
    Change {
        description: "a blank line at the end",
        apply: |text| Some(format!("{text}\n")),
    },
    Change {
        description: "an empty input",
        apply: emptied,
    },
];

const BAD_OUTPUTS: [Change; 3] = [
    Change {
        description: "junk in place of the answer",
        apply: |_| Some("junk 7 !\n".to_owned()),
    },
    Change {
        description: "an empty output",
        apply: emptied,
    },
    Change {
        description: "the answer with trailing junk",
        apply: with_trailing_junk,
    },
];

const GOOD_OUTPUTS: [Change; 3] = [
    Change {
        description: "spaces at the ends of lines",
        apply: |text| Some(text.replace('\n', " \n")),
    },
    Change {
        description: "two spaces in place of one",
        apply: |text| text.contains(' ').then(|| text.replace(' ', "  ")),
    },
    Change {
        description: "no final newline",
        apply: |text| Some(text.trim_end().to_owned()),
    },
];

fn with_trailing_junk(text: &str) -> Option<String> {
    Some(format!("{text}junk\n"))
}

fn emptied(text: &str) -> Option<String> {
    (!text.trim().is_empty()).then(String::new)
}

impl Change {
    /// Whether the tool errs on the changed text of every test that the change suits, and there is
    /// one.
    fn always_misleads<T>(
        &self,
        tests: &[&T],
        text_of: fn(&T) -> &Content,
        is_misled: impl Fn(&T, &str) -> Result<bool>,
    ) -> Result<bool> {
        let mut was_tried = false;
        for test in tests {
            let original = text_of(test).bytes()?;
            let Some(changed) = (self.apply)(&String::from_utf8_lossy(&original)) else {
                continue;
            };
            was_tried = true;
            if !is_misled(test, &changed)? {
                return Ok(false);
            }
        }
        Ok(was_tried)
    }
}

fn smallest<T>(tests: &[T], test_of: fn(&T) -> &Test) -> Vec<&T> {
    let mut sorted: Vec<&T> = tests.iter().collect();
    sorted.sort_by_cached_key(|item| test_of(item).input().size() + test_of(item).answer.size());
    sorted.truncate(TESTS_PROBED);
    sorted
}

pub fn probe_validator(
    maker: &TestMaker<'_>,
    valid: &[ValidTest<'_>],
    findings: &mut Vec<Finding>,
) -> Result<()> {
    let plan = maker.plan;
    let Some(validator) = plan.tools.validators.first() else {
        return Ok(());
    };
    let file = validator
        .source()
        .map_or(&plan.package.settings_file, |source| &source.path);
    findings.extend(accepted_invalid_inputs(maker)?);

    let tests = smallest(valid, |valid| &valid.test);
    let accepts = |valid: &ValidTest<'_>, input: &str| {
        Ok(maker.validate(input.as_bytes(), valid.rules)?.is_none())
    };
    let is_lax = maker.runner.host.pool().map(&BAD_INPUTS, |change| {
        change.always_misleads(&tests, |valid| valid.test.input(), accepts)
    })?;
    for (change, is_lax) in BAD_INPUTS.iter().zip(is_lax) {
        if is_lax {
            let finding = Finding::new(
                Code::LaxValidator,
                file,
                format!("the validator accepts {}", change.description),
            );
            findings.push(
                finding.with_help("match each line exactly, and insist on the end of the input"),
            );
        }
    }

    for family in plan
        .tools
        .drawn_families()
        .iter()
        .filter(|family| !family.generator.is_always_valid() && !family.is_of_one_size())
    {
        findings.extend(rejected_generated_input(maker, family, file)?);
    }
    Ok(())
}

fn accepted_invalid_inputs(maker: &TestMaker<'_>) -> Result<Vec<Finding>> {
    let findings = maker
        .runner
        .host
        .pool()
        .map(&maker.plan.package.invalid_inputs, |test| {
            let path = file_of(test, maker.plan);
            let input = fs::read(path).reading(path)?;
            if maker.validate(&input, &test.rules)?.is_some() {
                return Ok(None);
            }
            let message = "the validator accepts this input, which is meant to be invalid";
            let finding = Finding::new(Code::InvalidInputAccepted, path, message);
            Ok(Some(
                finding.with_help("add the missing constraint to the validator"),
            ))
        })?;
    Ok(findings.into_iter().flatten().collect())
}

/// Tries the smallest size, a small one and the largest.
fn rejected_generated_input(
    maker: &TestMaker<'_>,
    family: &Family,
    validator: &Path,
) -> Result<Option<Finding>> {
    for (seed, size) in [(1, 1), (2, family.max_size.min(10)), (3, family.max_size)] {
        let origin = Origin { family, seed, size };
        let input = maker.generate(origin)?.bytes()?;
        if let Some(objection) = maker.validate(&input, &maker.plan.default_rules)? {
            let message = format!(
                "the validator rejects what {}: {}",
                origin.what_gives_it(),
                objection.message
            );
            let help = "either the validator is too strict, or the generator breaks a constraint";
            return Ok(Some(
                Finding::new(Code::StrictValidator, validator, message).with_help(help),
            ));
        }
    }
    Ok(None)
}

pub fn probe_checker(
    executor: &Executor<'_>,
    tests: &[Test],
    findings: &mut Vec<Finding>,
) -> Result<()> {
    let plan = executor.plan;
    if !plan.package.protocol.is_batch() {
        return Ok(());
    }
    for example in &plan.package.example_outputs {
        findings.extend(misjudged_example(executor, example)?);
    }
    let mut tests = tests.to_vec();
    // What else a written test expects would reject every probe.
    tests.retain(|test| test.scenario.is_none());
    if let Some(checker) = plan.checkers().first() {
        let probe = CheckerProbe {
            executor,
            checker,
            tests: smallest(&tests, |test| test),
        };
        probe.try_bad_outputs(findings)?;
        probe.try_good_outputs(findings)?;
    }
    Ok(())
}

fn misjudged_example(executor: &Executor<'_>, example: &ExampleOutput) -> Result<Option<Finding>> {
    let test = executor.maker.test(&example.test)?;
    let message = match executor.check_output(&test, Content::of_file(&example.output))? {
        Ruling::Rejected(fault) if example.is_valid => {
            format!("this valid output is rejected: {}", fault.message)
        }
        Ruling::Accepted(_) if !example.is_valid => "this invalid output is accepted".to_owned(),
        _ => return Ok(None),
    };
    let finding = Finding::new(Code::ExampleOutputMisjudged, &example.output, message);
    Ok(Some(
        finding.with_help("correct the checker, or the example"),
    ))
}

struct CheckerProbe<'a> {
    executor: &'a Executor<'a>,
    checker: &'a Tool,
    tests: Vec<&'a Test>,
}

impl CheckerProbe<'_> {
    fn accepts(&self, test: &Test, output: &[u8]) -> Result<bool> {
        Ok(self
            .executor
            .check_output(test, Content::of_bytes(output))?
            .is_accepted())
    }

    fn finding(&self, code: Code, message: String) -> Finding {
        Finding::new(code, &self.checker.source.path, message)
    }

    fn try_bad_outputs(&self, findings: &mut Vec<Finding>) -> Result<()> {
        let accepts = |test: &Test, output: &str| self.accepts(test, output.as_bytes());
        for change in &BAD_OUTPUTS {
            let finding = match change.always_misleads(&self.tests, |test| &test.answer, accepts) {
                Ok(false) => continue,
                Ok(true) => self.finding(
                    Code::LaxChecker,
                    format!("the checker accepts {}", change.description),
                ),
                Err(error) if error.is_interruption() => return Err(error),
                Err(error) => {
                    let failure = text::head(error.message().as_bytes(), 8);
                    self.finding(
                        Code::ToolFailed,
                        format!("given {}, {failure}", change.description),
                    )
                }
            };
            findings.push(finding.with_help(
                "a checker must read the whole output, and reject whatever is not an answer",
            ));
        }
        Ok(())
    }

    fn try_good_outputs(&self, findings: &mut Vec<Finding>) -> Result<()> {
        let mut with_accepted_answer = Vec::new();
        for &test in &self.tests {
            if self.accepts(test, &test.answer.bytes()?)? {
                with_accepted_answer.push(test);
            } else if self.checker.convention == Convention::Testlib {
                // In the Kattis format an answer file may hold anything, so there this is no fault.
                let message = format!("the checker rejects the answer of `{}`", test.name);
                findings.push(self.finding(Code::StrictChecker, message));
            }
        }
        let rejects = |test: &Test, output: &str| Ok(!self.accepts(test, output.as_bytes())?);
        for change in &GOOD_OUTPUTS {
            if change.always_misleads(&with_accepted_answer, |test| &test.answer, rejects)? {
                let message = format!("the checker rejects the answer with {}", change.description);
                let help = "read the output as tokens, unless the statement fixes its spacing";
                findings.push(self.finding(Code::StrictChecker, message).with_help(help));
            }
        }
        Ok(())
    }
}
