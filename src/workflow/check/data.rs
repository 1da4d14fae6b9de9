//! Checks each test's files, and the set as a whole.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::{Depth, answers, file_of, or_finding};
use crate::execute::{Executor, Plan, Ruling, Test, TestMaker};
use crate::model::comparison::Wording;
use crate::model::content::Content;
use crate::model::finding::{Code, Finding, Severity};
use crate::package::{DeclaredTest, Input, TestRules};
use crate::support::error::{Context, Place, Result};
use crate::support::{files, text};
use crate::tools::{Objection, SpecFile, ValidInput};

pub struct CheckedTests<'a> {
    pub runnable: Vec<Test>,
    /// Those of them that the validators accept.
    pub valid: Vec<ValidTest<'a>>,
}

pub struct ValidTest<'a> {
    pub test: Test,
    pub rules: &'a TestRules,
}

/// What has been learnt about one test. A tool that fails leaves the rest unknown.
struct Examination<'a> {
    plan: &'a Plan,
    declared: &'a DeclaredTest,
    findings: Vec<Finding>,
    input_hash: Option<String>,
    /// Present if the validators accept it.
    valid_input: Option<Content>,
    lax_tolerance: Option<Finding>,
    test: Option<Test>,
}

/// Two tests are duplicates if they agree in all of this.
#[derive(PartialEq, Eq, Hash)]
struct Identity<'a> {
    input_hash: &'a str,
    /// Subtasks share tests on purpose.
    group: Option<&'a Path>,
    arguments: &'a [String],
    files: Option<&'a PathBuf>,
}

pub fn check_tests<'a>(
    maker: &TestMaker<'a>,
    executor: Option<&Executor<'_>>,
    depth: Depth,
    findings: &mut Vec<Finding>,
) -> Result<CheckedTests<'a>> {
    let plan = maker.plan;
    let examinations = maker.runner.host.pool().map(&plan.tests, |declared| {
        let mut examination = Examination::new(plan, declared);
        let outcome = examination.examine(maker, executor);
        or_finding(outcome, plan, &mut examination.findings)?;
        Ok(examination)
    })?;

    let mut first_with_identity = HashMap::new();
    for examination in &examinations {
        findings.extend_from_slice(&examination.findings);
        if let Some(identity) = examination.identity() {
            let first = first_with_identity
                .entry(identity)
                .or_insert(examination.declared);
            findings.extend(duplicate(plan, first, examination.declared));
        }
    }
    // One is enough, since the tolerance is set for all.
    findings.extend(
        examinations
            .iter()
            .find_map(|examination| examination.lax_tolerance.clone()),
    );
    findings.extend(
        plan.tools
            .spec
            .iter()
            .flat_map(|spec| doubts_about(spec, plan, depth)),
    );
    let missed = or_finding(missed_goals(maker, &examinations), plan, findings)?;
    findings.extend(missed.and_then(|missed| finding_of_missed(&missed, plan, depth)));

    let mut tests = CheckedTests {
        runnable: Vec::new(),
        valid: Vec::new(),
    };
    for examination in examinations {
        let Some(test) = examination.test else {
            continue;
        };
        if examination.valid_input.is_some() {
            tests.valid.push(ValidTest {
                test: test.clone(),
                rules: &examination.declared.rules,
            });
        }
        tests.runnable.push(test);
    }
    Ok(tests)
}

fn duplicate(plan: &Plan, first: &DeclaredTest, test: &DeclaredTest) -> Option<Finding> {
    let real_file = |test| file_of(test, plan).canonicalize().ok();
    let is_link_to_first =
        matches!(test.input, Input::File(_)) && real_file(first) == real_file(test);
    if first.name == test.name || is_link_to_first {
        return None;
    }
    let message = format!(
        "the test `{}` has the same input as `{}`",
        test.name, first.name
    );
    Some(
        Finding::new(Code::DuplicateTest, file_of(test, plan), message)
            .with_help("remove one of them"),
    )
}

/// Either would let an invalid test pass.
fn doubts_about(spec: &SpecFile, plan: &Plan, depth: Depth) -> Vec<Finding> {
    let doubt = |message: String, help: &str| {
        Finding::new(Code::LaxValidator, spec.path(), message).with_help(help)
    };
    let mut findings = Vec::new();
    if spec.whole.has_guesses() {
        let help = "correct each line that is marked as guessed, and remove its mark";
        findings.push(doubt(
            "some bounds are still guessed from samples".to_owned(),
            help,
        ));
    }
    for group in spec.whole.groups().iter().filter(|_| depth != Depth::Tests) {
        if !plan
            .tests
            .iter()
            .any(|test| test.rules.groups.contains(group))
        {
            let help = "give it the name of a group of the problem, or of a folder of its tests";
            findings.push(doubt(format!("no test is in the group `{group}`"), help));
        }
    }
    findings
}

fn missed_goals(maker: &TestMaker<'_>, examinations: &[Examination<'_>]) -> Result<Vec<String>> {
    let mut inputs = Vec::new();
    for examination in examinations {
        let test = examination.declared;
        inputs.extend(
            examination
                .valid_input
                .clone()
                .map(|content| ValidInput { content, test }),
        );
    }
    let mut missed = Vec::new();
    for goals in &maker.plan.tools.goals {
        missed.extend(goals.missed_by(&inputs, &maker.runner)?);
    }
    Ok(missed)
}

fn finding_of_missed(missed: &[String], plan: &Plan, depth: Depth) -> Option<Finding> {
    if missed.is_empty() {
        return None;
    }
    let file = plan
        .tests_folder
        .as_ref()
        .unwrap_or(&plan.package.settings_file);
    let mut finding = Finding::new(
        Code::GoalNotReached,
        file,
        format!("no test has: {}", missed.join("; ")),
    );
    // A few added tests are not meant to reach everything.
    if depth == Depth::Tests {
        finding.severity = Severity::Note;
    }
    let help = match plan.tools.spec {
        Some(_) => {
            "add tests for these; `judge gen PROBLEM --cover --out DIR` writes a set to take them from"
        }
        None if plan.package.built_in.is_none() => "add a test or a recipe for each of these",
        None => "add tests for these; `judge gen` makes fresh ones",
    };
    Some(finding.with_help(help))
}

impl<'a> Examination<'a> {
    fn new(plan: &'a Plan, declared: &'a DeclaredTest) -> Self {
        Self {
            plan,
            declared,
            findings: Vec::new(),
            input_hash: None,
            valid_input: None,
            lax_tolerance: None,
            test: None,
        }
    }

    fn identity(&self) -> Option<Identity<'_>> {
        let DeclaredTest { name, rules, .. } = self.declared;
        let spec = self.plan.tools.spec.as_ref();
        let has_groups =
            self.plan.has_points || spec.is_some_and(|spec| !spec.whole.groups().is_empty());
        Some(Identity {
            input_hash: self.input_hash.as_deref()?,
            group: has_groups.then(|| files::parent_of(Path::new(name))),
            arguments: &rules.arguments,
            files: rules.files.as_ref(),
        })
    }

    fn examine(&mut self, maker: &TestMaker<'_>, executor: Option<&Executor<'_>>) -> Result<()> {
        let declared = self.declared;
        // It may well be meant to be invalid, and the reference is tried on it later.
        if declared.rules.scenario.is_some() {
            let test = maker.test(declared)?;
            self.findings.extend(answers::silent_reference(&test));
            self.test = Some(test);
            return Ok(());
        }
        let input = maker.input(declared)?;
        if let Input::File(path) = &declared.input {
            self.check_encoding(path)?;
        }
        if let Some(path) = &declared.answer {
            self.check_encoding(path)?;
        }
        self.input_hash = Some(input.sha256()?);
        self.check_input(maker, input)?;

        let is_batch = self.plan.package.protocol.is_batch();
        let can_solve = self.valid_input.is_some() && self.plan.tools.solver.is_some();
        if is_batch && declared.answer.is_none() {
            self.note_missing_answer();
            if !can_solve {
                return Ok(());
            }
        }
        let test = maker.test(declared)?;
        self.test = Some(test.clone());
        self.lax_tolerance = answers::lax_tolerance(self.plan, declared, &test.answer)?;
        self.findings
            .extend(answers::lax_comparison(self.plan, declared, &test.answer)?);
        if is_batch
            && can_solve
            && let (Some(answer), Some(executor)) = (&declared.answer, executor)
        {
            let solved = maker.solve(&test.invocation);
            let solved =
                solved.map_err(|error| error.at(Place::file(file_of(declared, self.plan))))?;
            self.check_answer(answer, &test, executor.check_output(&test, solved)?)?;
        }
        Ok(())
    }

    fn check_encoding(&mut self, path: &Path) -> Result<()> {
        let help = "save it as UTF-8 with LF line ends and a final newline; other judges may not \
                    forgive this";
        let raw = fs::read(path).reading(path)?;
        for (line, oddity) in text::oddities(&raw) {
            let finding = Finding::new(Code::OddEncoding, path, format!("the file {oddity}"));
            self.findings
                .push(finding.at(&raw, line, None).with_help(help));
        }
        let clean = Content::of_bytes(raw).bytes()?;
        self.findings
            .extend(answers::unseen_character(path, &clean));
        Ok(())
    }

    /// A test that is in several groups has to suit each of them.
    fn objection(&self, maker: &TestMaker<'_>, input: &[u8]) -> Result<Option<Objection>> {
        for rules in self.declared.rules.for_each_validation() {
            if let Some(objection) = maker.validate(input, &rules)? {
                return Ok(Some(objection));
            }
        }
        Ok(None)
    }

    fn check_input(&mut self, maker: &TestMaker<'_>, input: Content) -> Result<()> {
        let bytes = input.bytes()?;
        match or_finding(self.objection(maker, &bytes), self.plan, &mut self.findings)? {
            Some(None) => self.valid_input = Some(input),
            Some(Some(objection)) => self.note_invalid_input(objection, &bytes),
            None => {}
        }
        Ok(())
    }

    fn note_invalid_input(&mut self, objection: Objection, input: &[u8]) {
        let file = file_of(self.declared, self.plan);
        let finding = match (&self.declared.input, objection.line) {
            (Input::File(_), Some(line)) => Finding::new(
                Code::InvalidInput,
                file,
                objection.message,
            )
            .at(input, line, objection.column),
            (Input::File(_), None) => Finding::new(Code::InvalidInput, file, objection.message),
            (Input::Recipe(_) | Input::Written(_), _) => {
                let message = format!(
                    "the recipe `{}` gives an invalid input: {}",
                    self.declared.name, objection.message
                );
                Finding::new(Code::InvalidInput, file, message)
            }
        };
        let help = match self.plan.tools.spec {
            Some(_) if self.plan.tools.validators.len() == 1 => {
                "correct the input, or the spec if the input keeps to the statement"
            }
            _ => "correct the input, or the validator if the input keeps to the statement",
        };
        self.findings.push(finding.with_help(help));
    }

    fn note_missing_answer(&mut self) {
        // A recipe is not meant to have an answer file.
        let Input::File(input) = &self.declared.input else {
            return;
        };
        let mut finding = Finding::new(Code::MissingAnswer, input, "this input has no answer file");
        let help = if self.plan.tools.solver.is_some() {
            finding.severity = Severity::Warning;
            "the reference stands in; `judge solve` prints the answer to store".to_owned()
        } else {
            format!("add {}.ans, or remove the input", files::stem_of(input))
        };
        self.findings.push(finding.with_help(help));
    }

    /// `ruling` is that on the reference's output.
    fn check_answer(&mut self, answer_file: &Path, test: &Test, ruling: Ruling) -> Result<()> {
        let Ruling::Rejected(fault) = ruling else {
            return Ok(());
        };
        let disagreement = |how: &str| {
            Finding::new(
                Code::WrongAnswerFile,
                answer_file,
                format!("the reference solution disagrees: {how}"),
            )
        };
        let finding = match &fault.mismatch {
            Some(mismatch) => disagreement(&mismatch.describe(Wording::FOR_ANSWER_FILE)).at(
                &test.answer.bytes()?,
                mismatch.answer_line,
                None,
            ),
            None => disagreement(&fault.message),
        };
        let help = "`judge solve` prints the reference's answer; correct whichever is wrong";
        self.findings.push(finding.with_help(help));
        Ok(())
    }
}
