//! What `stress` has found.

use std::path::Path;
use std::time::Duration;

use schemars::JsonSchema;
use serde::Serialize;

use super::search::{Counterexample, Provenance};
use super::slow::{Slowest, TimeAtSize};
use crate::execute::{Plan, TestMaker};
use crate::model::raw_text::RawText;
use crate::model::results::{Report, SubmissionResult};
use crate::support::error::{ErrorKind, Result};
use crate::support::quantities::Time;
use crate::tools::{DEFAULT_MAX_SIZE, Origin};

const LARGEST_IN_REPORT: u64 = 1 << 20;

/// What `judge stress --json` writes. Its one result counts the inputs tried as its tests.
#[derive(Serialize, JsonSchema)]
pub struct StressReport {
    #[serde(flatten)]
    pub report: Report,
    /// Null if none was found.
    pub counterexample: Option<FoundInput>,
    /// False with `--slow` or with no reference. Only a crash or a passed limit is then found.
    pub output_checked: bool,
    /// Present if a search has found nothing.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub largest: Option<LargestInput>,
    /// Present with `--slow`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub slowest: Option<SlowInput>,
    #[serde(skip)]
    pub elapsed: Duration,
    /// The limit that was worked out, if the package gives none.
    #[serde(skip)]
    pub derived_time_limit: Option<Time>,
}

/// The longest input that was tried.
#[derive(Serialize, JsonSchema)]
pub struct LargestInput {
    pub family: String,
    pub size: u32,
    /// The largest size that its family has.
    pub max_size: u32,
    pub bytes: u64,
    /// What gave it, if its family is a command line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    /// Whether `max_size` is what a generator gets when nobody has set one.
    #[serde(skip)]
    pub has_default_max_size: bool,
}

#[derive(Serialize, JsonSchema)]
pub struct FoundInput {
    /// Up to 1 MiB of it.
    pub input: RawText,
    /// Up to 1 MiB of it. Empty if the output was not checked.
    pub answer: RawText,
    /// The size of the whole input.
    pub bytes: u64,
    /// Where the input was saved; null without `--out`.
    pub file: Option<String>,
    /// With `seed` and `size`, what gave the input before it was shrunk. Empty if there is `from`.
    pub family: String,
    pub seed: u64,
    pub size: u32,
    /// The same as a command line, if the family is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    /// The stored test or the file that it was shrunk from.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from: Option<String>,
    /// Whether the result is that of a checked build. The output of the usual one may be right.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub undefined_behaviour: bool,
    /// Whether it rests on a spec that still has guessed bounds.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub may_be_invalid: bool,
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

/// The input on which the program was slowest. Its output was not looked at.
#[derive(Serialize, JsonSchema)]
pub struct SlowInput {
    pub cpu_ms: u64,
    pub bytes: u64,
    /// Where the input was saved; null without `--out`.
    pub file: Option<String>,
    /// With `seed` and `size`, what gave the input before it was changed.
    pub family: String,
    pub seed: u64,
    pub size: u32,
    /// The same as a command line, if the family is one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub command: Option<String>,
    /// How many changes have made it slower since.
    pub changes: usize,
    /// The times on this family and seed as the size doubles.
    pub growth: Vec<TimeAtSize>,
    /// Whether it rests on a spec that still has guessed bounds.
    pub may_be_invalid: bool,
    #[serde(skip)]
    pub has_answer: bool,
}

impl StressReport {
    pub(super) fn of(result: SubmissionResult) -> Self {
        Self {
            report: Report::of(vec![result]),
            counterexample: None,
            output_checked: false,
            largest: None,
            slowest: None,
            elapsed: Duration::ZERO,
            derived_time_limit: None,
        }
    }
}

impl LargestInput {
    pub(super) fn of(origin: Origin<'_>, bytes: u64) -> Self {
        let Origin { family, size, .. } = origin;
        Self {
            family: family.name.clone(),
            size,
            max_size: family.max_size,
            bytes,
            command: origin.command(),
            has_default_max_size: family.max_size == DEFAULT_MAX_SIZE
                && family.generator.source().is_some(),
        }
    }
}

fn has_guesses(plan: &Plan) -> bool {
    plan.tools
        .spec
        .as_ref()
        .is_some_and(|spec| spec.whole.has_guesses())
}

impl FoundInput {
    pub(super) fn saved(
        found: Counterexample<'_>,
        plan: &Plan,
        folder: Option<&Path>,
    ) -> Result<Self> {
        let test = found.test.named_by_content("stress")?;
        let save = |folder| match plan.can_judge_fresh_inputs() {
            true => test.save_beside_others(folder),
            false => test.save_input(folder),
        };
        let file = folder.map(save).transpose()?;
        let shrinking = if found.may_shrink_further {
            Shrinking::OutOfTime
        } else if plan.tools.has_validator() || found.is_more_than_an_input {
            Shrinking::Finished
        } else {
            Shrinking::NeedsValidator
        };
        let (origin, from) = match found.provenance {
            Provenance::Drawn(origin) => (Some(origin), None),
            Provenance::Given(name) => (None, Some(name)),
        };
        Ok(Self {
            input: RawText(test.input().start(LARGEST_IN_REPORT)?),
            answer: RawText(test.answer.start(LARGEST_IN_REPORT)?),
            bytes: test.input().size(),
            file: file.map(|path| path.display().to_string()),
            family: origin
                .map(|origin| origin.family.name.clone())
                .unwrap_or_default(),
            seed: origin.map_or(0, |origin| origin.seed),
            size: origin.map_or(0, |origin| origin.size),
            command: origin.and_then(|origin| origin.command()),
            from,
            undefined_behaviour: found.is_undefined_behaviour,
            may_be_invalid: has_guesses(plan),
            bytes_before_shrinking: found.original_bytes,
            shrinking,
        })
    }
}

impl SlowInput {
    /// A reference that is a brute force cannot answer so large an input, which is then saved alone.
    pub(super) fn saved(
        slowest: Slowest<'_>,
        growth: Vec<TimeAtSize>,
        maker: &TestMaker<'_>,
        folder: Option<&Path>,
    ) -> Result<Self> {
        let test = slowest.test.named_by_content("slow")?;
        let mut file = None;
        let mut has_answer = false;
        if let Some(folder) = folder {
            let answered = maker.fresh_test(&test.name, test.input().clone());
            has_answer = answered.is_ok();
            file = Some(match answered {
                Ok(answered) => answered.save_beside_others(folder)?,
                Err(error) if error.kind() == ErrorKind::Input => test.save_input(folder)?,
                Err(error) => return Err(error),
            });
        }
        Ok(Self {
            cpu_ms: slowest.result.cpu_ms(),
            bytes: test.input().size(),
            file: file.map(|path| path.display().to_string()),
            family: slowest.origin.family.name.clone(),
            seed: slowest.origin.seed,
            size: slowest.origin.size,
            command: slowest.origin.command(),
            changes: slowest.changes,
            growth,
            may_be_invalid: has_guesses(maker.plan),
            has_answer,
        })
    }
}
