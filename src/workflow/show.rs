//! `list` and `show`: describe problems.

use std::path::PathBuf;

use schemars::JsonSchema;
use serde::Serialize;

use super::exchange::{Exchange, sample_exchanges};
use super::{Judge, Observer, Stage, warn_of_deviations};
use crate::build::StaffRules;
use crate::execute::{Plan, TestMaker};
use crate::model::invocation::Invocation;
use crate::model::raw_text::RawText;
use crate::model::results::SCHEMA;
use crate::model::scoring::Group;
use crate::package::{self, Location};
use crate::support::cancel::Cancel;
use crate::support::error::{Error, Result};
use crate::support::text;

const LARGEST_SAMPLE: u64 = 64 * 1024;

/// What `judge list --json` writes.
#[derive(Serialize, JsonSchema)]
pub struct ListReport {
    /// The version of this format: 1.
    pub schema: u32,
    pub problems: Vec<ListedProblem>,
    /// About the problems that could not be loaded.
    #[serde(skip)]
    pub errors: Vec<Error>,
}

#[derive(Serialize, JsonSchema)]
pub struct ListedProblem {
    #[serde(flatten)]
    pub outline: ProblemOutline,
    /// What commands know it by. A Polygon package may have another id.
    #[serde(skip)]
    pub name: String,
    /// Absent for a built-in.
    #[serde(skip)]
    pub path: Option<PathBuf>,
}

/// What `judge show --json` writes.
#[derive(Serialize, JsonSchema)]
pub struct ShowReport {
    /// The version of this format: 1.
    pub schema: u32,
    #[serde(flatten)]
    pub outline: ProblemOutline,
    pub statement: Option<String>,
    pub samples: Vec<Sample>,
    /// These take the place of the samples in an interactive problem.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub exchanges: Vec<Exchange>,
    /// The root of its groups, if it gives partial scores.
    #[serde(skip)]
    pub scoring: Option<Group>,
}

#[derive(Serialize, JsonSchema)]
pub struct ProblemOutline {
    pub id: String,
    pub title: String,
    /// Null if it has yet to be worked out from the problem's own submissions.
    pub time_limit_ms: Option<u64>,
    pub memory_limit_kib: u64,
    /// Null if the score has no upper bound.
    pub max_score: Option<f64>,
    /// The names of its tests, in order.
    pub tests: Vec<String>,
    pub families: Vec<FamilyOutline>,
}

#[derive(Serialize, JsonSchema)]
pub struct FamilyOutline {
    pub name: String,
    pub max_size: u32,
    pub about: String,
}

/// The input and the answer are each cut at 64 KiB.
#[derive(Serialize, JsonSchema)]
pub struct Sample {
    pub name: String,
    /// The arguments or the shell line that it is run with, if it has any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    pub input: RawText,
    pub answer: RawText,
}

impl Judge {
    pub(crate) fn list(&self, cancel: &Cancel) -> Result<ListReport> {
        let mut report = ListReport {
            schema: SCHEMA,
            problems: Vec::new(),
            errors: Vec::new(),
        };
        for listing in package::list(self.config())? {
            match self.load(&listing.argument(), cancel) {
                Ok(plan) => report.problems.push(ListedProblem {
                    outline: ProblemOutline::of(&plan),
                    name: listing.id,
                    path: match listing.location {
                        Location::Path(path) => Some(path),
                        Location::Embedded => None,
                    },
                }),
                Err(error) => report.errors.push(error),
            }
            cancel.check()?;
        }
        Ok(report)
    }

    pub(crate) fn show(
        &self,
        plan: &Plan,
        observer: &dyn Observer,
        cancel: &Cancel,
    ) -> Result<ShowReport> {
        warn_of_deviations(plan, observer);
        let host = self.start_host(&[plan], observer, cancel)?;
        if plan.needs_timing {
            // Timing them may take minutes.
            observer.note(&format!(
                "{} gives no time limit; `judge run` works one out from its solutions",
                plan.id()
            ));
        }
        let _stage = Stage::begin(observer, "preparing the samples");
        let statement = plan
            .package
            .statement
            .as_deref()
            .map(text::read_text)
            .transpose()?;
        let samples = samples(&TestMaker::new(&host, plan))?;
        let exchanges = sample_exchanges(&host, plan).unwrap_or_else(|error| {
            observer.warning(&format!(
                "no sample exchange can be shown: {}",
                error.message()
            ));
            Vec::new()
        });
        cancel.check()?;
        Ok(ShowReport {
            schema: SCHEMA,
            outline: ProblemOutline::of(plan),
            statement,
            samples,
            exchanges,
            scoring: plan.has_points.then(|| plan.scoring.clone()),
        })
    }
}

impl ProblemOutline {
    fn of(plan: &Plan) -> Self {
        let time_limit_ms = plan.settings.time().0.as_millis() as u64;
        let families = plan
            .tools
            .drawn_families()
            .iter()
            .map(|family| FamilyOutline {
                name: family.name.clone(),
                max_size: family.max_size,
                about: family.about.clone(),
            });
        Self {
            id: plan.id().to_owned(),
            title: plan.package.title.clone(),
            time_limit_ms: (!plan.needs_timing).then_some(time_limit_ms),
            memory_limit_kib: plan.settings.memory().0 / 1024,
            max_score: plan.scoring.max_score,
            tests: plan.test_names().map(String::from).collect(),
            families: families.collect(),
        }
    }
}

fn samples(maker: &TestMaker<'_>) -> Result<Vec<Sample>> {
    let mut samples = Vec::new();
    // In any other protocol the input is meant for the jury's programs, not for a contestant to
    // read.
    if !maker.plan.package.protocol.is_batch() {
        return Ok(samples);
    }
    for declared in maker.plan.tests.iter().filter(|test| test.is_sample) {
        let test = maker.test(declared)?;
        samples.push(Sample {
            command: command_of(&test.invocation, &maker.plan.package.build_rules.staff),
            input: RawText(test.input().start(LARGEST_SAMPLE)?),
            answer: RawText(test.answer.start(LARGEST_SAMPLE)?),
            name: test.name,
        });
    }
    Ok(samples)
}

/// There is no submission yet, so the program has the name that the problem gives it.
fn command_of(invocation: &Invocation, staff: &StaffRules) -> Option<String> {
    if invocation.command.is_none() && invocation.arguments.is_empty() {
        return None;
    }
    let name = staff.program_name.as_deref().unwrap_or("program");
    Some(invocation.as_typed(&format!("./{name}")))
}
