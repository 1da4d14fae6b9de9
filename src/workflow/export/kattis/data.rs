//! Writes `data/`: the tests, and a `testdata.yaml` for each folder.
//!
//! A folder holds either tests that share all their settings, or folders. Each file states all its
//! keys, since DOMjudge inherits none.

use std::collections::HashMap;

use super::groups::{Case, Entry, Folder, Grading};
use super::{Draft, plain_name, quoted};
use crate::model::comparison::{Case as LetterCase, Comparison, Matcher};
use crate::model::dialogue;
use crate::model::scoring::{CheckerScoring, ScoreRule, VerdictRule};
use crate::support::error::{Error, Result};
use crate::workflow::exchange::sample_exchanges;

/// What a folder says of each test in it.
#[derive(PartialEq)]
struct CaseSettings {
    accept_score: f64,
    reject_score: f64,
    input_flags: String,
    output_flags: String,
}

/// Where each test has been written first, without the extension.
type Written = HashMap<usize, String>;

impl Draft<'_> {
    pub(super) fn add_data(&mut self) -> Result<()> {
        self.refuse_case_beyond_ascii()?;
        let mut written = Written::new();
        let mut root = self.root_folder();
        root.entries
            .retain(|entry| !matches!(entry, Entry::Folder(folder) if folder.entries.is_empty()));
        self.add_folder("data", root, &mut written);
        for exchange in sample_exchanges(self.host, self.plan)? {
            let index = self
                .tests
                .iter()
                .position(|test| test.name == exchange.name);
            let stem = index.and_then(|index| written.get(&index)).cloned();
            let stem = stem.unwrap_or_else(|| format!("data/{}", exchange.name));
            self.tree.add_bytes(
                stem + ".interaction",
                dialogue::as_kattis_interaction(&exchange.dialogue),
            );
        }
        Ok(())
    }

    fn refuse_case_beyond_ascii(&self) -> Result<()> {
        for (test, declared) in self.tests.iter().zip(&self.plan.tests) {
            let ignores_case = self.plan.comparison(&declared.rules).case == LetterCase::Ignored;
            if ignores_case && self.plan.jury().is_empty() && !test.answer.bytes()?.is_ascii() {
                let message = format!(
                    "{} cannot express `ignore_case` for letters beyond ASCII, which the answer of `{}` has",
                    self.target.name(),
                    test.name
                );
                return Err(Error::input(message).with_help("compare with a checker"));
            }
        }
        Ok(())
    }

    fn add_folder(&mut self, path: &str, folder: Folder, written: &mut Written) {
        let folder = self.with_uniform_entries(folder);
        if let Some(text) = self.settings_file_of(&folder) {
            self.tree.add_bytes(format!("{path}/testdata.yaml"), text);
        }
        let width = folder.entries.len().to_string().len();
        for (number, entry) in (1..).zip(folder.entries) {
            // Entries are run in the order of their names.
            let numbered = |name: &str| format!("{path}/{number:0width$}-{}", plain_name(name));
            match entry {
                Entry::Folder(inner) if path == "data" => {
                    self.add_folder(&format!("data/{}", inner.name), inner, written)
                }
                Entry::Folder(inner) => self.add_folder(&numbered(&inner.name), inner, written),
                Entry::Case(case) => self.add_test(
                    numbered(&self.short_name_of(case, &folder.name)),
                    case.index,
                    written,
                ),
            }
        }
    }

    /// Without what the path of its folder says already.
    fn short_name_of(&self, case: Case, folder: &str) -> String {
        let parts = Vec::from_iter(self.tests[case.index].name.split('/'));
        let (last, above) = parts.split_last().unwrap_or((&"", &[]));
        let telling = above
            .iter()
            .filter(|part| !["secret", folder].contains(part));
        Vec::from_iter(telling.chain([last]).copied()).join("-")
    }

    fn add_test(&mut self, stem: String, index: usize, written: &mut Written) {
        let test = &self.tests[index];
        for (extension, content) in [("in", test.input()), ("ans", &test.answer)] {
            let path = format!("{stem}.{extension}");
            match written.get(&index) {
                Some(first) => self.tree.repeat(path, format!("{first}.{extension}")),
                None => self.tree.add(path, content.clone()),
            }
        }
        written.entry(index).or_insert(stem);
    }

    /// Puts its tests in folders of their own, unless they are all that it holds and are all alike.
    fn with_uniform_entries(&self, folder: Folder) -> Folder {
        let are_alike = |first: &Entry, second: &Entry| match (first, second) {
            (Entry::Case(first), Entry::Case(second)) => {
                self.settings_of(*first) == self.settings_of(*second)
            }
            _ => false,
        };
        let entries = &folder.entries;
        let is_uniform = entries.windows(2).all(|pair| are_alike(&pair[0], &pair[1]));
        if entries.len() < 2 || (is_uniform && !self.needs_a_folder_for_each_test(&folder)) {
            return folder;
        }
        let may_bundle = self.may_bundle_tests_of(&folder);
        let mut bundles = Vec::new();
        for run in entries.chunk_by(|first, second| may_bundle && are_alike(first, second)) {
            let Entry::Case(first) = run[0] else {
                bundles.push(run[0].clone());
                continue;
            };
            let grading = if may_bundle {
                folder.grading.clone()
            } else {
                Grading::default()
            };
            let is_bounded =
                self.plan.tests[first.index].rules.checker_scoring != CheckerScoring::Required;
            bundles.push(Entry::Folder(Folder {
                name: self.short_name_of(first, &folder.name),
                max_score: is_bounded
                    .then(|| grading.score.combine(&vec![first.points; run.len()])),
                grading,
                entries: run.to_vec(),
            }));
        }
        Folder {
            entries: bundles,
            ..folder
        }
    }

    fn settings_of(&self, case: Case) -> CaseSettings {
        let rules = &self.plan.tests[case.index].rules;
        CaseSettings {
            accept_score: case.points,
            reject_score: if case.is_pass_fail {
                0.0
            } else {
                rules.points_if_rejected
            },
            input_flags: self.validator_flags(case.validated_like).join(" "),
            output_flags: self.output_flags(case).join(" "),
        }
    }

    pub(super) fn validator_flags(&self, test: usize) -> Vec<String> {
        let rules = &self.plan.tests[test].rules;
        let mut flags = Vec::new();
        let groups = self
            .plan
            .tools
            .spec
            .as_ref()
            .map(|spec| spec.groups_of(rules));
        if let Some(groups) = groups.filter(|groups| !groups.is_empty()) {
            flags.push(format!("groups={}", groups.join(",")));
        }
        if let Some(validator) = self.plan.package.validators.first() {
            flags.extend(rules.arguments_for_validator(validator));
        }
        flags
    }

    fn output_flags(&self, case: Case) -> Vec<String> {
        let rules = &self.plan.tests[case.index].rules;
        let Some(&(_, tool)) = self.plan.jury().first() else {
            return flags_of_default_validator(self.plan.comparison(rules));
        };
        let mut flags = Vec::new();
        if self.needs_output_adapter() {
            if self.target.takes_scores_from_validator(self.plan) {
                flags.push(format!("worth={}", case.points));
            }
            let scale = match rules.checker_scoring {
                _ if case.is_pass_fail && self.plan.has_points => "none",
                CheckerScoring::Ignored => "none",
                CheckerScoring::OptionalPoints => "points",
                CheckerScoring::OptionalPercent => "percent",
                CheckerScoring::Optional | CheckerScoring::Required | CheckerScoring::Forbidden => {
                    "fraction"
                }
            };
            flags.push(format!("scale={scale}"));
        } else {
            flags.extend_from_slice(&tool.arguments);
        }
        flags.extend(rules.arguments_for_checker(tool));
        flags
    }

    /// Nothing if it would be empty, which DOMjudge refuses.
    fn settings_file_of(&self, folder: &Folder) -> Option<String> {
        let mut text = String::new();
        let of_cases = match folder.entries.first() {
            Some(Entry::Case(case)) => Some(self.settings_of(*case)),
            _ => None,
        };
        if self.plan.has_points {
            text += &grading_keys(&folder.grading);
            if let Some(settings) = &of_cases {
                text += &format!(
                    "accept_score: {}\nreject_score: {}\n",
                    settings.accept_score, settings.reject_score
                );
            }
            let never_below_zero = self
                .plan
                .tests
                .iter()
                .all(|test| test.rules.points_if_rejected >= 0.0);
            if let Some(most) = folder.max_score.filter(|_| never_below_zero) {
                text += &format!("range: 0 {}\n", rounded_up(most));
            }
        }
        if let Some(settings) = &of_cases {
            for (key, flags) in [
                ("input_validator_flags", &settings.input_flags),
                ("output_validator_flags", &settings.output_flags),
            ] {
                if !flags.is_empty() {
                    text += &format!("{key}: {}\n", quoted(flags));
                }
            }
        }
        (!text.is_empty()).then_some(text)
    }
}

/// To the six decimals that the default grader prints.
fn rounded_up(score: f64) -> f64 {
    const STEPS_IN_A_POINT: f64 = 1e6;
    const ROUNDING_ERROR: f64 = 1e-3;
    (score * STEPS_IN_A_POINT - ROUNDING_ERROR).ceil() / STEPS_IN_A_POINT + 0.0
}

fn grading_keys(grading: &Grading) -> String {
    let on_reject = if grading.goes_on { "continue" } else { "break" };
    let (kind, flags) = match &grading.grader_arguments {
        Some(arguments) => ("custom", arguments.join(" ")),
        None => ("default", flags_of_default_grader(grading).join(" ")),
    };
    format!(
        "on_reject: {on_reject}\ngrading: {kind}\ngrader_flags: {}\n",
        quoted(&flags)
    )
}

fn flags_of_default_grader(grading: &Grading) -> Vec<&'static str> {
    let mut flags = vec![match grading.score {
        ScoreRule::Min => "min",
        ScoreRule::Max => "max",
        ScoreRule::Sum => "sum",
        ScoreRule::Average => "avg",
    }];
    match grading.verdict {
        // Where it stops at the first failure, that is the worst too.
        VerdictRule::FirstError if grading.goes_on && !grading.ignores_sample => {
            flags.push("first_error")
        }
        VerdictRule::FirstError | VerdictRule::WorstError => {}
        VerdictRule::AlwaysAccept => flags.push("always_accept"),
    }
    flags.extend(grading.accepts_if_any.then_some("accept_if_any_accepted"));
    flags.extend(grading.ignores_sample.then_some("ignore_sample"));
    flags
}

fn flags_of_default_validator(comparison: Comparison) -> Vec<String> {
    let mut flags = Vec::new();
    if comparison.case == LetterCase::Counts {
        flags.push("case_sensitive".to_owned());
    }
    if comparison.matcher == Matcher::Exact {
        flags.push("space_change_sensitive".to_owned());
    }
    for (name, tolerance) in [
        ("float_absolute_tolerance", comparison.absolute),
        ("float_relative_tolerance", comparison.relative),
    ] {
        flags.extend(tolerance.map(|tolerance| format!("{name} {tolerance:e}")));
    }
    flags
}
