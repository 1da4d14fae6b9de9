//! Judges programs on one problem, one test at a time.

use std::sync::Arc;
use std::time::Duration;

use super::attempt::{Attempted, Trial};
use super::checks::{self, Jury, Output};
use super::plan::Plan;
use super::ruling::Ruling;
use super::test::Test;
use super::test_maker::TestMaker;
use crate::build::Program;
use crate::host::Host;
use crate::model::content::Content;
use crate::model::results::{Evidence, State, SubmissionResult, TestResult};
use crate::model::scoring::{Outcome, Tally};
use crate::model::verdict::Verdict;
use crate::support::digest::Digest;
use crate::support::error::{Error, Result};
use crate::support::spool::Spool;
use crate::tools::{grader, jury};

pub struct Executor<'a> {
    pub host: &'a Host,
    pub plan: &'a Plan,
    pub maker: TestMaker<'a>,
}

impl<'a> Executor<'a> {
    /// Builds the checkers, the interactor and the grader, since nothing may be built during a
    /// test.
    pub fn new(host: &'a Host, plan: &'a Plan) -> Result<Self> {
        if let Some(error) = plan.missing_checker() {
            return Err(error.clone());
        }
        let maker = TestMaker::new(host, plan);
        for (role, tool) in plan.jury() {
            maker.runner.build(role, &tool.source)?;
        }
        if let Some(source) = plan.grader() {
            maker.runner.build(grader::ROLE, source)?;
        }
        Ok(Self { host, plan, maker })
    }

    /// The problem's, before any language's factor.
    pub fn time_limit(&self) -> Duration {
        self.plan.settings.time().0
    }

    pub fn time_limit_for(&self, program: &Program) -> Duration {
        self.time_limit().mul_f64(program.time_factor)
    }

    /// A time from `result`, with its language's factor taken out.
    pub fn unscaled(&self, result: &SubmissionResult, cpu_ms: u64) -> Duration {
        let problem_limit_ms = self.time_limit().as_millis() as u64;
        Duration::from_millis(cpu_ms * problem_limit_ms / result.time_limit_ms.max(1))
    }

    /// A fault of the host or the problem gives JE, so the only error is an interruption.
    pub fn run_test(&self, program: &Program, test: &Test) -> Result<TestResult> {
        self.run_test_while_wanted(program, test, &|| false)
    }

    /// The same, but the run is ended once `is_unwanted` holds, and its result then means nothing.
    pub fn run_test_while_wanted(
        &self,
        program: &Program,
        test: &Test,
        is_unwanted: &dyn Fn() -> bool,
    ) -> Result<TestResult> {
        let trial = Trial {
            executor: self,
            program,
            test,
            time_limit: self.time_limit_for(program),
            is_unwanted,
        };
        let result = trial.better_of_two_attempts()?;
        if matches!(result.verdict, Verdict::Accepted | Verdict::JudgeError) || is_unwanted() {
            return Ok(result);
        }
        match self.vouch_for_the_host(program) {
            Ok(()) => Ok(result),
            Err(error) if error.is_interruption() => Err(error),
            Err(error) => Ok(as_judge_error(result, &error)),
        }
    }

    /// A failure stands only if the submission, and the programs that ruled on it, could have worked.
    fn vouch_for_the_host(&self, program: &Program) -> Result<()> {
        self.host.vouch_for(
            program,
            self.time_limit_for(program),
            self.plan.settings.memory().0,
        )?;
        let runner = &self.maker.runner;
        for (role, tool) in self.plan.jury() {
            let program = runner.build(role, &tool.source)?;
            let vouched = self
                .host
                .vouch_for(&program, runner.limits.time, runner.limits.memory);
            vouched.map_err(|error| error.about(format!("the {role} cannot be trusted")))?;
        }
        Ok(())
    }

    /// A rough try under another time limit. Being near that limit is no reason for a second run.
    pub fn run_test_within(
        &self,
        time_limit: Duration,
        program: &Program,
        test: &Test,
    ) -> Result<TestResult> {
        let trial = Trial {
            executor: self,
            program,
            test,
            time_limit: time_limit.mul_f64(program.time_factor),
            is_unwanted: &|| false,
        };
        let Attempted { result, rerun } = trial.attempt(None)?;
        let was_starved = result.verdict == Verdict::JudgeError && rerun.is_some();
        if was_starved {
            return Ok(trial.attempt(rerun)?.result);
        }
        Ok(result)
    }

    /// How the test's checks would rule on these bytes, had a program printed them.
    pub fn check_output(&self, test: &Test, output: Content) -> Result<Ruling> {
        let text = Arc::new(Spool::holding(output.verbatim().reader()?)?);
        let turn = self.host.sandbox.turn();
        let output = Output {
            test,
            input: test.input(),
            text: &text,
            turn: &turn,
        };
        checks::check_output(&output, &mut Jury::new(&self.maker.runner, test))
    }

    /// `outcomes` has an entry for each test, which is absent if the test has not been run.
    pub fn tally(&self, outcomes: &[Option<Outcome>]) -> Tally {
        Tally::of(&self.plan.scoring, outcomes, &|arguments, members| {
            let source = self
                .plan
                .grader()
                .ok_or_else(|| Error::host("the package has no grader"))?;
            grader::grade(&self.maker.runner, source, arguments, members)
        })
    }

    /// A digest of the tests, limits, checks and scoring. It is the same on any machine and in any
    /// folder.
    pub fn fingerprint(&self, tests: &[Test]) -> Result<Digest> {
        let runner = &self.maker.runner;
        let protocol = &self.plan.package.protocol;
        let mut digest = Digest::of("problem");
        digest.add(self.time_limit());
        digest.add(self.plan.settings.memory().0);
        digest.add(self.plan.settings.output_limit.map(|size| size.0));
        digest.add(protocol.most_passes());
        digest.add(runner.limits.time);
        digest.add(runner.limits.memory);
        if let Some(interactor) = protocol.interactor() {
            digest.add(jury::digest_of(runner, jury::INTERACTOR, interactor)?);
        }
        digest.add(&self.plan.scoring);
        if let Some(source) = self.plan.grader() {
            digest.add(&runner.build(grader::ROLE, source)?.content);
        }
        for test in tests {
            digest.add(test.digest(runner)?);
        }
        Ok(digest)
    }

    /// The result of a submission that has run no test.
    pub fn result_without_tests(
        &self,
        submission: &str,
        verdict: Verdict,
        message: Option<String>,
    ) -> SubmissionResult {
        SubmissionResult {
            problem: self.plan.id().to_owned(),
            submission: submission.to_owned(),
            student: None,
            verdict,
            state: State::Finished,
            score: 0.0,
            max_score: self.plan.max_score(),
            message,
            expected: None,
            unmet: None,
            language: String::new(),
            encoding: None,
            time_limit_ms: self.time_limit().as_millis() as u64,
            memory_limit_kib: self.plan.settings.memory().0 / 1024,
            protections: self.host.sandbox.protections().to_vec(),
            test_count: self.plan.tests.len(),
            groups: Vec::new(),
            tests: Vec::new(),
        }
    }
}

fn as_judge_error(result: TestResult, error: &Error) -> TestResult {
    let evidence = Evidence {
        hint: error.help().unwrap_or_default().to_owned(),
        ..Evidence::default()
    };
    TestResult {
        verdict: Verdict::JudgeError,
        score: 0.0,
        message: Some(error.message()),
        evidence: Some(Box::new(evidence)),
        ..result
    }
}
