//! A problem's own submissions, and what each should get.

use std::path::Path;

use globset::GlobMatcher;

use crate::build::Source;
use crate::model::results::{SubmissionResult, TestResult};
use crate::model::verdict::Verdict::{self, *};
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::text::number;

pub struct JurySubmission {
    /// As in `accepted/a.cpp`.
    pub name: String,
    pub source: Source,
    pub expectation: Expectation,
}

/// Met by any of the `verdicts`, or else by keeping all of the `rules`.
#[derive(Debug, Clone, Default)]
pub struct Expectation {
    pub label: String,
    pub verdicts: Vec<Verdict>,
    pub rules: Vec<Rule>,
}

#[derive(Debug, Clone, Default)]
pub struct Rule {
    /// The tests or groups that it is about; all if absent.
    pub scope: Option<GlobMatcher>,
    /// No test may get another; empty permits all.
    pub permitted: Vec<Verdict>,
    /// Some test must get one of these.
    pub required: Vec<Verdict>,
    pub score: Option<Score>,
    /// The checker must say this about some test.
    pub message: Option<String>,
    /// Whether its tests bear on the time limit, if not told by the verdicts.
    pub sets_time_limit: Option<bool>,
}

#[derive(Debug, Clone, Copy)]
pub enum Score {
    Between(f64, f64),
    Partial,
}

pub const FAILURES: [Verdict; 5] = [
    WrongAnswer,
    TimeLimit,
    RunTimeError,
    MemoryLimit,
    OutputLimit,
];
const FOLDERS: [(&str, &[Verdict]); 8] = [
    ("accepted", &[Accepted]),
    ("wrong_answer", &[WrongAnswer]),
    ("time_limit_exceeded", &[TimeLimit]),
    ("run_time_error", &[RunTimeError]),
    ("memory_limit_exceeded", &[MemoryLimit]),
    ("output_limit_exceeded", &[OutputLimit]),
    ("compile_error", &[CompileError]),
    ("rejected", &FAILURES),
];
const PARTIAL_FOLDER: &str = "partially_accepted";

fn either(verdicts: &[Verdict]) -> String {
    verdicts
        .iter()
        .map(|verdict| verdict.code())
        .collect::<Vec<_>>()
        .join(" or ")
}

impl Expectation {
    pub fn one_of(verdicts: &[Verdict]) -> Self {
        let label = if verdicts == FAILURES {
            "not AC".into()
        } else {
            either(verdicts)
        };
        Self {
            label,
            verdicts: verdicts.to_vec(),
            rules: Vec::new(),
        }
    }

    pub fn partial() -> Self {
        Self {
            label: "partial".into(),
            verdicts: Vec::new(),
            rules: vec![Rule {
                score: Some(Score::Partial),
                ..Rule::default()
            }],
        }
    }

    /// For a submission that only has to compile.
    pub fn anything() -> Self {
        Self {
            label: "any".into(),
            verdicts: Vec::new(),
            rules: vec![Rule::default()],
        }
    }

    /// By the folder's long name, or a verdict's short one.
    pub fn of_folder(name: &str) -> Option<Self> {
        let plain = |name: &str| name.to_lowercase().replace(['_', '-', ' '], "");
        let fits = |(long, verdicts): &&(&str, &[Verdict])| {
            plain(long) == plain(name) || either(verdicts).eq_ignore_ascii_case(name)
        };
        let by_verdict = FOLDERS
            .iter()
            .find(fits)
            .map(|(_, verdicts)| Self::one_of(verdicts));
        by_verdict.or_else(|| (plain(name) == plain(PARTIAL_FOLDER)).then(Self::partial))
    }

    pub fn is_accepted(&self) -> bool {
        self.verdicts == [Accepted]
            || self
                .rules
                .iter()
                .any(|rule| rule.scope.is_none() && rule.permitted == [Accepted])
    }

    /// Whether it is likely to use up the time limit on test after test.
    pub fn may_be_slow(&self) -> bool {
        let permits_it =
            |rule: &Rule| rule.permitted.is_empty() || rule.permitted.contains(&TimeLimit);
        self.verdicts.contains(&TimeLimit)
            || (self.verdicts.is_empty() && self.rules.iter().all(permits_it))
    }

    pub fn is_too_slow(&self) -> bool {
        let requires_it =
            |rule: &Rule| rule.required == [TimeLimit] && rule.sets_time_limit != Some(false);
        (self.verdicts == [TimeLimit] && self.rules.is_empty())
            || self.rules.iter().any(requires_it)
    }

    /// Whether the time limit has to leave room for this submission on this test.
    pub fn must_finish(&self, test: &str) -> bool {
        let rules = || self.rules.iter().filter(|rule| rule.covers(test));
        let forbids_timeout =
            |rule: &Rule| !rule.permitted.is_empty() && !rule.permitted.contains(&TimeLimit);
        rules()
            .find_map(|rule| rule.sets_time_limit)
            .unwrap_or(self.verdicts == [Accepted] || rules().any(forbids_timeout))
    }

    /// Whether stopping at the first failure could hide what the rules ask about.
    pub fn needs_every_test(&self) -> bool {
        self.rules
            .iter()
            .any(|rule| rule.scope.is_some() || rule.message.is_some())
    }

    /// Whether it is unmet only for want of a verdict that more tests could bring.
    pub fn may_yet_be_met_by(&self, result: &SubmissionResult) -> bool {
        let is_kept_otherwise = |rule: &Rule| {
            Rule {
                required: Vec::new(),
                ..rule.clone()
            }
            .broken_by(result)
            .is_none()
        };
        !self.rules.is_empty()
            && result.verdict < CompileError
            && self.unmet_by(result).is_some()
            && self.rules.iter().all(is_kept_otherwise)
    }

    /// How the result falls short, if it does.
    pub fn unmet_by(&self, result: &SubmissionResult) -> Option<String> {
        if self.verdicts.contains(&result.verdict) {
            None
        } else if self.rules.is_empty() || result.verdict >= CompileError {
            Some(format!("expected {}, got {}", self.label, result.verdict))
        } else {
            self.rules.iter().find_map(|rule| rule.broken_by(result))
        }
    }
}

impl Rule {
    fn covers(&self, name: &str) -> bool {
        self.scope
            .as_ref()
            .is_none_or(|scope| Path::new(name).ancestors().any(|part| scope.is_match(part)))
    }

    fn broken_by(&self, result: &SubmissionResult) -> Option<String> {
        let tests = || result.tests.iter().filter(|test| self.covers(&test.name));
        let place = self
            .scope
            .as_ref()
            .map_or(String::new(), |scope| format!(" in {}", scope.glob()));
        let says = |test: &TestResult, text: &str| {
            test.message
                .as_ref()
                .is_some_and(|message| message.contains(text))
        };
        if let Some(test) = tests()
            .find(|test| !self.permitted.is_empty() && !self.permitted.contains(&test.verdict))
        {
            return Some(format!(
                "expected only {}{place}, got {} on {}",
                either(&self.permitted),
                test.verdict,
                test.name
            ));
        }
        if !self.required.is_empty() && !tests().any(|test| self.required.contains(&test.verdict)) {
            return Some(format!(
                "expected {}{place}, got {}",
                either(&self.required),
                tests().map(|test| test.verdict).max().unwrap_or(Accepted)
            ));
        }
        if let Some(text) = self
            .message
            .as_ref()
            .filter(|text| !tests().any(|test| says(test, text)))
        {
            return Some(format!("expected the checker to say `{text}`{place}"));
        }
        let scores = match &self.scope {
            None => vec![result.score],
            Some(scope) => {
                let of_groups = result
                    .groups
                    .iter()
                    .filter(|group| scope.is_match(&group.name))
                    .map(|group| group.score);
                of_groups
                    .chain(
                        result
                            .tests
                            .iter()
                            .filter(|test| scope.is_match(&test.name))
                            .map(|test| test.score),
                    )
                    .collect()
            }
        };
        scores.into_iter().find_map(|score| match self.score? {
            Score::Between(low, high) if !(low - 1e-6..=high + 1e-6).contains(&score) => {
                Some(format!(
                    "expected a score from {} to {}{place}, got {}",
                    number(low),
                    number(high),
                    number(score)
                ))
            }
            Score::Partial if score <= 0.0 || score >= result.max_score => Some(format!(
                "expected a partial score, got {} of {}",
                number(score),
                number(result.max_score)
            )),
            _ => None,
        })
    }
}

/// The programs in `folder/<expected verdict>/`, accepted ones first.
pub fn by_folder(folder: &Path) -> Result<Vec<JurySubmission>> {
    let mut found = Vec::new();
    for verdict_folder in files::children(folder)?.iter().filter(|path| path.is_dir()) {
        let name = files::name_of(verdict_folder);
        let known = FOLDERS
            .iter()
            .map(|(name, _)| *name)
            .chain([PARTIAL_FOLDER]);
        let unknown = || {
            Error::in_file(verdict_folder, "this folder's name is not a verdict")
                .suggest(&name, known)
        };
        let expectation = Expectation::of_folder(&name).ok_or_else(unknown)?;
        for path in files::children(verdict_folder)? {
            found.push(JurySubmission {
                name: files::relative(&path, folder),
                source: Source::at(path),
                expectation: expectation.clone(),
            });
        }
    }
    found.sort_by_key(|bundled| {
        (
            !bundled.expectation.is_accepted(),
            bundled.expectation.verdicts.first().copied(),
        )
    });
    Ok(found)
}
