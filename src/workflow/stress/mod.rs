//! `stress`: looks for an input that breaks a program, and then for the smallest one.

mod search;
mod shrink;

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use schemars::JsonSchema;
use serde::Serialize;

pub use self::search::{Counterexample, Search, has_failed};
use super::run::BuildOptions;
use super::{Judge, Observer, Stage, settle, warn_of_deviations};
use crate::build::{BuildError, Program};
use crate::execute::{Executor, Overrides, Plan};
use crate::model::raw_text::RawText;
use crate::model::results::{Report, SubmissionResult};
use crate::model::verdict::Verdict;
use crate::package::Package;
use crate::support::cancel::Cancel;
use crate::support::error::Result;
use crate::support::quantities::Time;
use crate::support::{files, text};

const LARGEST_IN_REPORT: u64 = 1 << 20;

pub struct StressRequest<'a> {
    pub plan: &'a Plan,
    pub submission: &'a Path,
    pub building: BuildOptions,
    /// How long to search. Shrinking may take as long again.
    pub budget: Duration,
    /// The most inputs to try.
    pub count: Option<usize>,
    pub seed: u64,
    pub family: Option<&'a str>,
    pub max_size: Option<u32>,
    /// Where to save the counterexample.
    pub folder: Option<&'a Path>,
}

/// What `judge stress --json` writes. Its one result counts the inputs tried as its tests.
#[derive(Serialize, JsonSchema)]
pub struct StressReport {
    #[serde(flatten)]
    pub report: Report,
    /// Null if none was found.
    pub counterexample: Option<FoundInput>,
    #[serde(skip)]
    pub elapsed: Duration,
    /// The limit that was worked out, if the package gives none.
    #[serde(skip)]
    pub derived_time_limit: Option<Time>,
}

#[derive(Serialize, JsonSchema)]
pub struct FoundInput {
    /// Up to 1 MiB of it.
    pub input: RawText,
    /// Up to 1 MiB of it.
    pub answer: RawText,
    /// The size of the whole input.
    pub bytes: u64,
    /// Where the input was saved; null without `--out`.
    pub file: Option<String>,
    /// With `seed` and `size`, what gave the input before it was shrunk.
    pub family: String,
    pub seed: u64,
    pub size: u32,
    #[serde(skip)]
    pub bytes_before_shrinking: u64,
    #[serde(skip)]
    pub shrinking: Shrinking,
}

/// Why the input is no smaller.
#[derive(Clone, Copy)]
pub enum Shrinking {
    Finished,
    OutOfTime,
    NeedsValidator,
}

impl Judge {
    /// A problem with nothing but the loose tools in `overrides`.
    pub(crate) fn plan_of_loose_tools(&self, overrides: &Overrides) -> Result<Plan> {
        let package = Package {
            id: "stress".to_owned(),
            ..Package::default()
        };
        Plan::resolve(package, &self.config().settings, overrides)
    }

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
        let mut search = Search::new(&executor, request.family, request.seed)?;
        search.max_size = request.max_size.unwrap_or(u32::MAX);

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
                return Ok(StressReport {
                    report: Report::of(vec![result]),
                    counterexample: None,
                    elapsed: Duration::ZERO,
                    derived_time_limit: None,
                });
            }
            Err(other) => return Err(other.into_cause()),
        };
        search.prepare(observer)?;
        search_and_shrink(request, &search, &program, &stage)
    }
}

fn search_and_shrink(
    request: &StressRequest<'_>,
    search: &Search<'_>,
    program: &Program,
    stage: &Stage<'_>,
) -> Result<StressReport> {
    let started = Instant::now();
    let begun = AtomicUsize::new(0);
    let count_input = || {
        let so_far = begun.fetch_add(1, Ordering::Relaxed);
        stage.doing(&format!("{} tried", text::count(so_far, "input")));
    };
    let inputs = 0..request.count.unwrap_or(usize::MAX);
    let searched = search.find(program, inputs, started + request.budget, &count_input)?;

    let name = request.submission.display().to_string();
    let mut result = SubmissionResult {
        language: program.language.clone(),
        test_count: searched.inputs_tried,
        ..search
            .executor
            .result_without_tests(&name, Verdict::Accepted, None)
    };
    let mut counterexample = None;
    if let Some(found) = searched.counterexample {
        stage.doing("shrinking");
        let shrunk = search.shrink(program, found, Instant::now() + request.budget)?;
        result.verdict = shrunk.result.verdict;
        result.tests.push(shrunk.result.clone());
        counterexample = Some(describe_and_save(
            shrunk,
            search.executor.plan,
            request.folder,
        )?);
    }
    let time_limit = search.executor.plan.settings.time();
    Ok(StressReport {
        report: Report::of(vec![result]),
        counterexample,
        elapsed: started.elapsed(),
        derived_time_limit: request.plan.needs_timing.then_some(time_limit),
    })
}

fn describe_and_save(
    found: Counterexample<'_>,
    plan: &Plan,
    folder: Option<&Path>,
) -> Result<FoundInput> {
    let test = found.test.named_by_content("stress")?;
    let file = folder.map(|folder| test.save(folder)).transpose()?;
    let shrinking = if found.may_shrink_further {
        Shrinking::OutOfTime
    } else if plan.tools.has_validator() {
        Shrinking::Finished
    } else {
        Shrinking::NeedsValidator
    };
    Ok(FoundInput {
        input: RawText(test.input().start(LARGEST_IN_REPORT)?),
        answer: RawText(test.answer.start(LARGEST_IN_REPORT)?),
        bytes: test.input().size(),
        file: file.map(|path| path.display().to_string()),
        family: found.origin.family.name.clone(),
        seed: found.origin.seed,
        size: found.origin.size,
        bytes_before_shrinking: found.original_bytes,
        shrinking,
    })
}
