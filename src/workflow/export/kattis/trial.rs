//! Tries the draft as a package, and puts each submission in the folder of what it gets there.

use std::collections::HashSet;

use super::{Draft, Target, plain_name};
use crate::build::{Author, Files, Source};
use crate::execute::{self, Executor, Plan, Task, Test};
use crate::model::results::{Report, SubmissionResult};
use crate::model::scoring::{FULL_SCORE, Outcome};
use crate::model::verdict::Verdict;
use crate::package::{Expectation, JurySubmission};
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::text::number;
use crate::workflow::cause_of_failure;

const ACCEPTED: &str = "accepted";
const PARTIALLY_ACCEPTED: &str = "partially_accepted";
/// In a package a score passes through text, so it is held to its claim less closely than usual.
const ROUNDING_OF_SCORES: f64 = 1e-4;
/// Of the sources that problemtools can build. It passes over any other submission in silence.
const EXTENSIONS_OF_KATTIS: &str =
    "c c++ cc cl cob cpp cs cxx fs go hs java js kt lisp m ml pas php pl py py2 py3 rb rs sc scala";

impl Draft<'_> {
    pub(super) fn try_and_add_submissions(&mut self, exported: &Plan) -> Result<Report> {
        let executor = Executor::new(self.host, exported)?;
        let tests = executor.maker.all_tests()?;
        self.insist_on_valid_inputs(&executor, &tests)?;

        let reference = self.reference_as_submission();
        let submissions = Vec::from_iter(self.plan.package.submissions.iter().chain(&reference));
        let task_for = |submission: &&JurySubmission| Task {
            executor: &executor,
            tests: &tests,
            name: submission.name.clone(),
            is_named_after_entry: false,
            source: self.under_rules_of(exported, &submission.source),
            run_all: false,
            expectation: None,
        };
        let tasks = Vec::from_iter(submissions.iter().map(task_for));
        let mut taken = HashSet::new();
        let mut report = Report::of(Vec::new());
        for (submission, outcome) in submissions.iter().zip(execute::judge_each(&tasks)?) {
            let folder = match outcome {
                Ok(result) => {
                    self.insist_on_same_result(submission, &result, exported)?;
                    let folder = folder_for(&result, &executor, &tests);
                    if submission.expectation.is_accepted() && folder != ACCEPTED {
                        self.observer.warning(&format!(
                            "{} earns only {} points, so it goes to {folder}/",
                            submission.name,
                            number(result.score)
                        ));
                    }
                    report.results.push(SubmissionResult {
                        problem: self.plan.id().to_owned(),
                        ..result
                    });
                    folder
                }
                Err(error) => {
                    self.observer.warning(&format!(
                        "{} was not tried: {}",
                        submission.name,
                        error.skip_reason()
                    ));
                    folder_expected_by(&submission.expectation)
                }
            };
            self.add_submission(submission, folder, &mut taken)?;
        }
        if !submissions
            .iter()
            .any(|submission| submission.expectation.is_accepted())
        {
            self.observer.warning(
                "the problem has no accepted submission, from which Kattis takes the time limit",
            );
        }
        Ok(report)
    }

    fn insist_on_valid_inputs(&self, executor: &Executor<'_>, tests: &[Test]) -> Result<()> {
        let mut seen = HashSet::new();
        let mut pairs = Vec::from_iter(tests.iter().zip(&executor.plan.tests));
        // A test that is repeated with the same arguments need not be read again.
        pairs.retain(|(test, declared)| {
            let arguments = Vec::from_iter(
                declared
                    .rules
                    .validator_arguments
                    .iter()
                    .map(|given| &given.arguments),
            );
            seen.insert((test.input().sha256().ok(), arguments))
        });
        self.host.pool().map(&pairs, |(test, declared)| {
            let Some(objection) = executor
                .maker
                .validate(&test.input().bytes()?, &declared.rules)?
            else {
                return Ok(());
            };
            let message = format!(
                "the package's validator rejects data/{}.in: {}",
                test.name, objection.message
            );
            Err(Error::input(message).with_help(
                "nothing was written; `judge check` shows what is wrong with the problem",
            ))
        })?;
        Ok(())
    }

    /// Only where there is no accepted one. Beside that, it may be a slow one that only gives answers.
    pub(super) fn reference_as_submission(&self) -> Option<JurySubmission> {
        let package = &self.plan.package;
        let reference = package.reference.as_ref()?;
        let has_accepted = package
            .submissions
            .iter()
            .any(|own| own.expectation.is_accepted());
        (!has_accepted).then(|| JurySubmission {
            name: files::name_of(&reference.path),
            source: reference.clone(),
            expectation: Expectation::one_of(&[Verdict::Accepted]),
        })
    }

    /// Its constants are filled in as it is written, so it keeps those.
    fn under_rules_of(&self, exported: &Plan, source: &Source) -> Source {
        let mut rules = (*exported.package.build_rules).clone();
        rules.constants.clone_from(&source.build_rules.constants);
        rules
            .header_folders
            .clone_from(&source.build_rules.header_folders);
        Source {
            build_rules: rules.into(),
            author: if source.is_tool {
                Author::Reference
            } else {
                source.author
            },
            is_tool: false,
            ..source.clone()
        }
    }

    fn insist_on_same_result(
        &self,
        submission: &JurySubmission,
        result: &SubmissionResult,
        exported: &Plan,
    ) -> Result<()> {
        let expectation = &submission.expectation;
        let has_claimed_score = expectation.claims.score.is_none_or(|[least, most]| {
            (least - ROUNDING_OF_SCORES..=most + ROUNDING_OF_SCORES).contains(&result.score)
        });
        let passes_as_expected = match result.verdict {
            Verdict::CompileError | Verdict::JudgeError => false,
            Verdict::Accepted
                if result.score + ROUNDING_OF_SCORES
                    >= exported.scoring.max_score.unwrap_or(FULL_SCORE) =>
            {
                !expectation.forbids_full_score()
            }
            _ => !expectation.is_accepted() || result.verdict.is_accepted(),
        };
        if has_claimed_score && passes_as_expected {
            return Ok(());
        }
        let mut message = format!(
            "in {} this gets {} and {} points, which does not fit its folder or its stated `score`",
            self.target.name(),
            result.verdict,
            number(result.score)
        );
        if let Some(cause) = cause_of_failure(result) {
            message += &format!("\n{cause}");
        }
        let help = match result.verdict {
            Verdict::CompileError | Verdict::JudgeError => "nothing was written",
            _ => {
                "nothing was written; try `judge check`. In the package Python runs under PyPy, and a \
                 sample counts only for the groups that include it"
            }
        };
        Err(Error::in_file(&submission.source.path, message).with_help(help))
    }

    fn add_submission(
        &mut self,
        submission: &JurySubmission,
        folder: &str,
        taken: &mut HashSet<String>,
    ) -> Result<()> {
        let name = plain_name(&files::name_of(&submission.source.path));
        let mut place = format!("submissions/{folder}");
        // Two from different folders may now meet. A Java file has to keep its name.
        if !taken.insert(format!("{place}/{name}")) {
            place += &format!("/{}", plain_name(&submission.name));
        }
        let files = self.files_of(&submission.source)?;
        self.warn_of_unknown_language(submission, &files);
        self.place_program(&place, &submission.source, files);
        Ok(())
    }

    fn warn_of_unknown_language(&self, submission: &JurySubmission, files: &Files) {
        let is_known = |name: &String| {
            let extension = files::extension_of(name.as_ref());
            EXTENSIONS_OF_KATTIS.split(' ').any(|own| own == extension)
        };
        if self.target == Target::Kattis && !files.keys().any(is_known) {
            self.observer.warning(&format!(
                "Kattis does not have the language of {}, so it will not judge it",
                submission.name
            ));
        }
    }
}

/// Going by the verdict of the package's graders, which accept whatever earns points.
fn folder_for(result: &SubmissionResult, executor: &Executor<'_>, tests: &[Test]) -> &'static str {
    let outcome_on = |test: &Test| {
        let run = result.tests.iter().find(|run| run.name == test.name)?;
        Some(Outcome {
            verdict: run.verdict,
            score: run.score,
        })
    };
    let outcomes = Vec::from_iter(tests.iter().map(outcome_on));
    let total = executor.tally(&outcomes).total;
    let verdict = total.map_or(result.verdict, |total| total.by_graders.saved_verdict());
    let is_full = result.verdict.is_accepted()
        && executor
            .plan
            .scoring
            .max_score
            .is_none_or(|most| result.score + ROUNDING_OF_SCORES >= most);
    match verdict {
        Verdict::Accepted if !is_full => PARTIALLY_ACCEPTED,
        verdict => folder_of(verdict),
    }
}

fn folder_expected_by(expectation: &Expectation) -> &'static str {
    let required = expectation.rules.iter().flat_map(|rule| &rule.required);
    match expectation.verdicts.iter().chain(required).next() {
        _ if expectation.is_accepted() => ACCEPTED,
        Some(&verdict) => folder_of(verdict),
        None => PARTIALLY_ACCEPTED,
    }
}

fn folder_of(verdict: Verdict) -> &'static str {
    match verdict {
        Verdict::Accepted => ACCEPTED,
        Verdict::WrongAnswer => "wrong_answer",
        Verdict::TimeLimit => "time_limit_exceeded",
        _ => "run_time_error",
    }
}
