//! `stress`: looks for an input that breaks a program, and then for the smallest one.

mod checked;
mod input_set;
mod reach;
mod report;
mod search;
mod sequence;
mod shrink;
mod slow;
mod stored;

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use self::reach::{Obstacle, Reach};
pub use self::report::{FoundInput, LargestInput, Shrinking, SlowInput, StressReport};
pub use self::search::{Counterexample, Search, has_failed};
use self::search::{Provenance, test_of, waited_in_vain};
pub use self::slow::TimeAtSize;
use super::run::BuildOptions;
use super::{Judge, Observer, Stage, settle, warn_of_deviations};
use crate::build::{BuildError, Program};
use crate::execute::{Executor, Plan, Test, TestMaker};
use crate::model::content::Content;
use crate::model::results::TestResult;
use crate::model::verdict::Verdict;
use crate::support::cancel::Cancel;
use crate::support::error::{Error, Result};
use crate::support::{files, text};
use crate::tools::Family;

/// One part in so many of the budget is the most that any of these gets: the reference on the stored
/// tests, the checked build on those, and the tools on one input.
const PARTS_OF_THE_BUDGET: u32 = 4;
/// An interpreter on a busy host may need this long for the smallest input.
const LEAST_PATIENCE: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, PartialEq)]
pub enum Quest<'a> {
    /// Among generated inputs.
    Failure,
    /// The input in this file, or of the test with this name, is to be shrunk.
    From(&'a str),
    Slowest,
}

pub struct StressRequest<'a> {
    pub plan: &'a Plan,
    pub submission: &'a Path,
    pub building: BuildOptions,
    pub quest: Quest<'a>,
    /// How long to search. Shrinking may take as long again.
    pub budget: Duration,
    /// The most inputs to try.
    pub count: Option<usize>,
    pub seed: u64,
    pub family: Option<&'a str>,
    pub max_size: Option<u32>,
    /// Whether the reference is spared its trial on the stored tests.
    pub trusts_reference: bool,
    /// Where to save the counterexample.
    pub folder: Option<&'a Path>,
}

impl Judge {
    /// If it is cancelled while shrinking, it still reports what it has found.
    pub(crate) fn stress(
        &self,
        request: &StressRequest<'_>,
        observer: &dyn Observer,
        cancel: &Cancel,
    ) -> Result<StressReport> {
        warn_of_deviations(request.plan, observer);
        if let Some(folder) = request.folder {
            files::ensure_writable(folder)?;
        }
        let host = self.start_host(&[request.plan], observer, cancel)?;
        let plan = settle(request.plan, &host, observer)?;
        let executor = Executor::new(&host, &plan)?;
        let families = match request.quest {
            Quest::From(_) => &[],
            Quest::Failure | Quest::Slowest => plan.families(request.family)?,
        };
        let patience = (request.budget / PARTS_OF_THE_BUDGET).max(LEAST_PATIENCE);
        let mut search = Search::among(families, &executor, request.seed, Some(patience))?;
        if let Some(max_size) = request.max_size {
            search.sequence.max_size = max_size;
            warn_of_unbounded(families, observer);
        }

        self.verify_submissions(&[request.submission.to_owned()], &request.building)?;
        host.sandbox.hide(request.submission);
        let name = request.submission.display().to_string();
        let stage = Stage::begin(observer, &format!("building {name}"));
        let source = request.building.source(&plan, request.submission);
        let built = match host.builder.build(&source) {
            // The tests are made only if they are needed.
            Err(BuildError::SeveralEntries(_)) if !plan.tests.is_empty() => {
                executor.build_submission(&source, &executor.maker.all_tests()?)
            }
            built => built,
        };
        let program = match built {
            Ok(program) => program,
            Err(BuildError::Rejected(messages)) => {
                let result =
                    executor.result_without_tests(&name, Verdict::CompileError, Some(messages));
                return Ok(StressReport::of(result));
            }
            Err(other) => return Err(other.into_cause()),
        };
        let checked = match request.quest {
            Quest::Slowest => None,
            Quest::Failure | Quest::From(_) => {
                checked::build(&executor, &source, &program, observer)?
            }
        };
        search.checked = checked.as_ref();
        search.prepare(observer)?;
        let stressing = Stressing {
            request,
            search: &search,
            program: &program,
            stage: &stage,
            observer,
            started: Instant::now(),
            begun: AtomicUsize::new(0),
        };
        if request.quest != Quest::Slowest && !request.trusts_reference {
            stage.doing("trying the reference on the stored tests");
            search.try_the_reference(stressing.end_of_a_part(), observer)?;
        }
        match request.quest {
            Quest::Failure => stressing.search_and_shrink(),
            Quest::From(name) => stressing.shrink_given(name),
            Quest::Slowest => stressing.find_slowest(),
        }
    }
}

/// One request, with all that it needs built.
struct Stressing<'a> {
    request: &'a StressRequest<'a>,
    search: &'a Search<'a>,
    program: &'a Program,
    stage: &'a Stage<'a>,
    observer: &'a dyn Observer,
    started: Instant,
    begun: AtomicUsize,
}

impl<'a> Stressing<'a> {
    fn count_input(&self) {
        let so_far = self.begun.fetch_add(1, Ordering::Relaxed);
        self.stage
            .doing(&format!("{} tried", text::count(so_far, "input")));
    }

    fn end_of_a_part(&self) -> Instant {
        Instant::now() + self.request.budget / PARTS_OF_THE_BUDGET
    }

    fn search_and_shrink(&self) -> Result<StressReport> {
        let StressRequest { budget, count, .. } = *self.request;
        if let Some(found) = self
            .search
            .undefined_behaviour_on_stored_tests(self.end_of_a_part())?
        {
            return self.shrink(1, Some(found));
        }
        let inputs = 0..count.unwrap_or(usize::MAX);
        let searched = self
            .search
            .find(self.program, inputs, self.started + budget, &|| {
                self.count_input()
            })?;
        let Reach {
            largest,
            obstacle,
            passed_over,
        } = searched.reach;
        let inputs_tried = searched.inputs_tried.saturating_sub(passed_over);
        if searched.counterexample.is_some() {
            return self.shrink(inputs_tried.max(1), searched.counterexample);
        }
        if let Some(Obstacle { origin, cause, .. }) = obstacle {
            if largest.is_none() {
                return Err(waited_in_vain(cause, origin));
            }
            self.observer.warning(&format!(
                "{cause} with {origin}, so no input that large was tried; a longer --budget waits longer"
            ));
        }
        Ok(StressReport {
            largest: largest.map(|(origin, bytes)| LargestInput::of(origin, bytes)),
            ..self.report(inputs_tried, None)
        })
    }

    fn shrink_given(&self, name: &str) -> Result<StressReport> {
        let test = given_test(&self.search.executor.maker, name)?;
        let provenance = Provenance::Given(name.to_owned());
        let result = self.search.executor.run_test(self.program, &test)?;
        if has_failed(&result)? {
            return self.shrink(1, Some(Counterexample::new(test, result, provenance)));
        }
        self.shrink(1, self.search.undefined_behaviour_on(test, provenance)?)
    }

    fn shrink(
        &self,
        inputs_tried: usize,
        found: Option<Counterexample<'a>>,
    ) -> Result<StressReport> {
        let Some(found) = found else {
            return Ok(self.report(inputs_tried, None));
        };
        self.stage.doing("shrinking");
        let shrunk =
            self.search
                .shrink(self.program, found, Instant::now() + self.request.budget)?;
        let report = self.report(inputs_tried, Some(shrunk.result.clone()));
        let found = FoundInput::saved(shrunk, self.search.executor.plan, self.request.folder)?;
        Ok(StressReport {
            counterexample: Some(found),
            ..report
        })
    }

    fn find_slowest(&self) -> Result<StressReport> {
        let deadline = self.started + self.request.budget;
        let slowest = self
            .search
            .find_slowest(self.program, deadline, &|| self.count_input())?;
        self.stage.doing("timing smaller sizes");
        let growth = self.search.growth(self.program, slowest.origin)?;
        let failure = slowest.breaks_it().then(|| slowest.result.clone());
        let report = self.report(self.begun.load(Ordering::Relaxed), failure);
        let slowest = SlowInput::saved(
            slowest,
            growth,
            &self.search.executor.maker,
            self.request.folder,
        )?;
        Ok(StressReport {
            slowest: Some(slowest),
            ..report
        })
    }

    fn report(&self, inputs_tried: usize, failure: Option<TestResult>) -> StressReport {
        let executor = self.search.executor;
        let name = self.request.submission.display().to_string();
        let verdict = failure
            .as_ref()
            .map_or(Verdict::Accepted, |failure| failure.verdict);
        let mut result = executor.result_without_tests(&name, verdict, None);
        result.language = self.program.language.clone();
        result.test_count = inputs_tried;
        result.tests.extend(failure);
        StressReport {
            output_checked: self.request.quest != Quest::Slowest
                && executor.plan.can_judge_fresh_inputs(),
            elapsed: self.started.elapsed(),
            derived_time_limit: self
                .request
                .plan
                .needs_timing
                .then_some(executor.plan.settings.time()),
            ..StressReport::of(result)
        }
    }
}

fn warn_of_unbounded(families: &[Family], observer: &dyn Observer) {
    let mut fixed = families
        .iter()
        .filter(|family| family.is_of_one_size())
        .peekable();
    if fixed.peek().is_some() {
        observer.warning(&format!(
            "--max-size narrows only ranges within 10⁷, and these commands have none: {}; --family picks one of the others",
            text::listed(fixed.map(|family| &family.name))
        ));
    }
}

/// It has to be valid, since a program need not work on any other.
fn given_test(maker: &TestMaker<'_>, name: &str) -> Result<Test> {
    let plan = maker.plan;
    let stored = plan
        .tests
        .iter()
        .find(|test| test.name == name && test.rules.scenario.is_none());
    let input = match stored {
        _ if Path::new(name).is_file() => Content::of_file(name),
        Some(test) if test.rules.has_arguments_or_files() => {
            let error = Error::input(format!(
                "`{name}` has arguments or files, and only an input can be shrunk"
            ));
            return Err(error.with_help("give the path of its input to shrink that alone"));
        }
        Some(test) => maker.input(test)?,
        None => {
            let error = Error::input(format!("`{name}` is neither a file nor a test's name"));
            return Err(error.suggest(name, plan.test_names()));
        }
    };
    if let Some(objection) = maker.validate(&input.bytes()?, &plan.default_rules)? {
        let message = format!("this input is not valid: {}", objection.message);
        return Err(match objection.line {
            Some(line) => Error::at_line(Path::new(name), line, message),
            None => Error::in_file(Path::new(name), message),
        });
    }
    test_of(input, maker)
}
