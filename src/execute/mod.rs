//! The one way to judge a submission: run it on tests, turn the facts into verdicts, and score them.

mod attempt;
mod diagnosis;
mod schedule;
mod score;
mod timing;

use std::time::Duration;

pub use self::schedule::{Entry, Event, judge_all, judge_each};
pub use self::timing::settle_time_limit;
use crate::build::{Program, Source};
use crate::host::workspace::Host;
use crate::model::results::{State, SubmissionResult};
use crate::model::verdict::Verdict;
use crate::package::{Group, Problem, Rules};
use crate::support::digest::Digest;
use crate::support::error::Result;
use crate::support::files;
use crate::tools::{Case, Data, Tools};

/// Judges programs on one problem, one test at a time.
pub struct Judge<'a> {
    pub tools: Tools<'a>,
    /// The problem's, unless a caller wants to see how slow a program really is.
    pub time_limit: Duration,
}

impl<'a> Judge<'a> {
    pub fn new(host: &'a Host, problem: &'a Problem) -> Result<Self> {
        problem.lacks_checker.clone().map_or(Ok(()), Err)?;
        let judge = Self {
            tools: Tools::new(host, problem),
            time_limit: problem.settings.time().0,
        };
        // Built now, since nothing may be built in the middle of a test.
        for (role, source) in judge.referees() {
            judge.tools.program(role, source)?;
        }
        Ok(judge)
    }

    pub fn problem(&self) -> &'a Problem {
        self.tools.problem
    }

    fn referees(&self) -> Vec<(&'static str, &'a Source)> {
        fn graders(group: &Group) -> Vec<&Source> {
            group
                .grader
                .iter()
                .map(|grader| &grader.source)
                .chain(group.subgroups().flat_map(graders))
                .collect()
        }
        let problem = self.problem();
        let checkers = problem
            .checkers
            .iter()
            .map(|checker| ("checker", &checker.source));
        let interactor = problem
            .interactor
            .iter()
            .map(|interactor| ("interactor", &interactor.source));
        checkers
            .chain(interactor)
            .chain(
                graders(&problem.scoring)
                    .into_iter()
                    .map(|source| ("grader", source)),
            )
            .collect()
    }

    fn time_limit_for(&self, program: &Program) -> Duration {
        self.time_limit.mul_f64(program.time_factor)
    }

    /// A time from `result`, with its language's factor taken out.
    pub fn unscaled(&self, result: &SubmissionResult, cpu_ms: u64) -> Duration {
        Duration::from_millis(
            cpu_ms * self.time_limit.as_millis() as u64 / result.time_limit_ms.max(1),
        )
    }

    /// A hash of the tests, limits, checkers and scoring. It is the same on any machine and in any folder.
    pub fn fingerprint(&self, cases: &[Case<'_>]) -> Result<String> {
        let problem = self.problem();
        let settings = &problem.settings;
        let limits = (
            self.time_limit,
            settings.memory(),
            settings.output_limit,
            &settings.input_file,
            &settings.output_file,
        );
        let mut key = Digest::default().with(format!(
            "{limits:?} {:?} {}",
            problem.passes,
            problem.scoring.outline()
        ));
        for tool in problem.checkers.iter().chain(&problem.interactor) {
            key = key.with(format!("{:?} {:?}", tool.convention, tool.arguments));
        }
        for (role, source) in self.referees() {
            key = key.with(self.tools.program(role, source)?.content.clone().hex());
        }
        for case in cases {
            let rules = Rules {
                files: None,
                validator_arguments: Vec::new(),
                ..case.rules.clone()
            };
            key = key.with(format!(
                "{} {} {rules:?} {:?}",
                case.name,
                case.is_sample,
                problem.comparison(&rules)
            ));
            key = key.with(case.input.sha256()?).with(case.answer.sha256()?);
            for path in case
                .rules
                .files
                .as_ref()
                .map_or(Ok(Vec::new()), |folder| files::descendants(folder, true))?
            {
                key = key
                    .with(files::name_of(&path))
                    .with(Data::File(path).sha256()?);
            }
        }
        Ok(key.hex())
    }

    /// The result of a submission that ran no test.
    pub fn unjudged(
        &self,
        submission: &str,
        verdict: Verdict,
        message: Option<String>,
    ) -> SubmissionResult {
        let problem = self.problem();
        SubmissionResult {
            problem: problem.id.clone(),
            submission: submission.into(),
            student: None,
            verdict,
            state: State::Finished,
            score: 0.0,
            max_score: problem.max_score(),
            message,
            expected: None,
            unmet: None,
            language: String::new(),
            time_limit_ms: self.time_limit.as_millis() as u64,
            memory_limit_kib: problem.settings.memory().0 / 1024,
            protections: self.tools.host.sandbox.protections().to_vec(),
            test_count: problem.tests.len(),
            groups: Vec::new(),
            tests: Vec::new(),
        }
    }
}
