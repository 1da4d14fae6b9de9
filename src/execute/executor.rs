//! Judges programs on one problem, one test at a time.

use std::sync::Arc;
use std::time::Duration;

use super::attempt::{Attempted, Trial};
use super::checks::{self, Jury, Output};
use super::plan::Plan;
use super::ruling::{Fault, Ruling};
use super::session::Session;
use super::test::Test;
use super::test_maker::TestMaker;
use super::{memory, suite, unbuilt};
use crate::build::{Author, BuildError, Program, Source, Variant};
use crate::host::Host;
use crate::model::content::Content;
use crate::model::results::{Evidence, State, SubmissionResult, TestResult};
use crate::model::scoring::{Outcome, Tally};
use crate::model::verdict::Verdict;
use crate::support::digest::Digest;
use crate::support::error::{Error, Result};
use crate::support::spool::Spool;
use crate::support::text::number;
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
        let executor = Self { host, plan, maker };
        executor.rehearse_the_build()?;
        Ok(executor)
    }

    /// A mistake in the problem's part of a build must not become anyone's compile error.
    fn rehearse_the_build(&self) -> Result<()> {
        let rules = &self.plan.package.build_rules;
        if !rules.staff.bears_on_the_build() {
            return Ok(());
        }
        let build = |source| self.maker.runner.build("reference", source);
        match self.reference_as_student().map(build).transpose() {
            Ok(reference) => self.host.builder.rehearse(rules, reference.as_deref()),
            // The trials may tell which line is to blame.
            Err(error) => self.host.builder.rehearse(rules, None).and(Err(error)),
        }
    }

    /// The reference solution, if it is built and run just as a submission is.
    pub fn reference_as_student(&self) -> Option<&Source> {
        let reference = self.plan.package.reference.as_ref()?;
        let stands_for_one = reference.author == Author::Reference
            && !self
                .host
                .builder
                .is_reference_in_another_language(reference);
        stands_for_one.then_some(reference)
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

    /// The test's own if it has one, and with a framework's time to start.
    fn time_limit_on(&self, test: &Test, program: &Program) -> Duration {
        let own = test
            .scenario
            .as_ref()
            .and_then(|scenario| scenario.time_limit);
        let own = own.filter(|_| !self.plan.overrides_time_limits);
        let start_up = test.suite().map(suite::start_up_time).unwrap_or_default();
        own.map_or(self.time_limit(), |time| time.0)
            .mul_f64(program.time_factor)
            + start_up
    }

    /// The submission as it is built with the test's suite, if that has to be compiled.
    fn with_suite_of(
        &self,
        test: &Test,
        submission: &Program,
        session: &Session,
    ) -> Result<Option<Arc<Program>>, BuildError> {
        let Some(code) = test.suite().and_then(|suite| suite.code()) else {
            return Ok(None);
        };
        let variant = Variant {
            suite: Some(code.clone()),
            ..Variant::default()
        };
        let built = self.host.builder.variant_of(submission, variant)?;
        session.keep_notes(&built, code);
        Ok(Some(built))
    }

    /// A fault of the host or the problem gives JE, so the only error is an interruption.
    pub fn run_test(&self, program: &Program, test: &Test) -> Result<TestResult> {
        let session = Session::default();
        let result = self.run_test_in(&session, program, test, &|| false);
        session.close(&self.host.sandbox);
        result
    }

    /// The same for one of several tests. The run is ended once `is_unwanted` holds, and its result
    /// then means nothing.
    pub fn run_test_in(
        &self,
        session: &Session,
        submission: &Program,
        test: &Test,
        is_unwanted: &dyn Fn() -> bool,
    ) -> Result<TestResult> {
        let with_suite = match self.with_suite_of(test, submission, session) {
            Ok(with_suite) => with_suite,
            Err(error) => return self.without_build(test, submission, error, session),
        };
        let program = with_suite.as_deref().unwrap_or(submission);
        let trial = Trial {
            executor: self,
            program,
            test,
            session,
            time_limit: self.time_limit_on(test, program),
            is_unwanted,
        };
        let result = trial.better_of_two_attempts()?;
        if is_unwanted() {
            return Ok(result);
        }
        let result = match memory::check(trial, submission, result) {
            Ok(result) => result,
            Err(error) => return as_judge_error(test.bare_result(Verdict::JudgeError), error),
        };
        if matches!(result.verdict, Verdict::Accepted | Verdict::JudgeError) {
            return Ok(result);
        }
        if let Some(place) = &test.missing_download {
            let error = Error::host(
                "this test failed, but that may be for want of what this line downloads",
            );
            let help = "install that on this machine, and take the download out of the line";
            return as_judge_error(result, error.at(place.clone()).with_help(help));
        }
        match self.vouch_for_the_host(program) {
            Ok(()) => Ok(result),
            Err(error) => as_judge_error(result, error),
        }
    }

    fn without_build(
        &self,
        test: &Test,
        submission: &Program,
        error: BuildError,
        session: &Session,
    ) -> Result<TestResult> {
        // A Ctrl-C reaches the compiler too, and must not become its verdict.
        self.host.cancel.check()?;
        if let BuildError::Unrecognised(reason) = &error {
            session.refusal.get_or_init(|| reason.clone());
        }
        match error {
            BuildError::Rejected(messages) => {
                Ok(unbuilt::compile_error(test, submission, &messages, session))
            }
            other => as_judge_error(test.bare_result(Verdict::JudgeError), other.into_cause()),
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
    /// A written test keeps its own limit.
    pub fn run_test_within(
        &self,
        time_limit: Duration,
        program: &Program,
        test: &Test,
    ) -> Result<TestResult> {
        if test.scenario.is_some() {
            return self.run_test(program, test);
        }
        let trial = Trial {
            executor: self,
            program,
            test,
            session: &Session::default(),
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
            run: None,
            turn: &turn,
        };
        let ruling = checks::check_output(&output, &mut Jury::new(&self.maker.runner, test))?;
        Ok(self.final_ruling(test, ruling))
    }

    /// Rejects a partial score, if the plan demands full ones.
    pub(super) fn final_ruling(&self, test: &Test, ruling: Ruling) -> Ruling {
        if let Ruling::Accepted(acceptance) = &ruling
            && self.plan.demands_full_scores
            && let Some(share) = test.points.partial_share(acceptance.score)
        {
            let mut message = format!("it earns only {}% of the points", number(share * 100.0));
            message.extend(acceptance.remark.iter().map(|remark| format!(": {remark}")));
            return Fault::new(Verdict::WrongAnswer, message)
                .with_hint("with --accept-partial, a partial score counts as a pass")
                .into();
        }
        ruling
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
        digest.add(
            self.plan.overrides_time_limits && tests.iter().any(|test| test.scenario.is_some()),
        );
        digest.add(&self.plan.package.build_rules.staff);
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
            notes: Vec::new(),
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
            unchecked: Vec::new(),
            code: None,
        }
    }
}

fn as_judge_error(result: TestResult, error: Error) -> Result<TestResult> {
    if error.is_interruption() {
        return Err(error);
    }
    let evidence = Evidence {
        hint: error.help().unwrap_or_default().to_owned(),
        ..Evidence::default()
    };
    Ok(TestResult {
        verdict: Verdict::JudgeError,
        hint: None,
        score: 0.0,
        message: Some(error.message()),
        evidence: Some(Box::new(evidence)),
        ..result
    })
}
