//! Makes a plan of a package, by applying the settings and the flags to it.

use std::mem;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{EvidenceLevel, Plan};
use crate::model::finding::{Code, Finding};
use crate::model::scoring::{CheckerScoring, Member};
use crate::model::settings::Settings;
use crate::package::{self, DeclaredTest, Input, Package, Pattern};
use crate::support::error::{Error, Result};
use crate::tools::{LooseTools, Tools};

/// What the command line changes about a problem.
#[derive(Debug, Clone, Default)]
pub struct Overrides {
    /// A folder of tests to use in place of the problem's own.
    pub tests: Option<PathBuf>,
    /// Keeps only the tests whose names hold this text or match this pattern.
    pub filter: Option<String>,
    pub settings: Settings,
    pub tools: LooseTools,
    pub evidence: EvidenceLevel,
    pub demands_full_scores: bool,
    /// Whether an input with no answer is run to show its output. Otherwise it is an error.
    pub shows_unanswered_inputs: bool,
    /// The name of a test to begin with. The results are the same as in the usual order.
    pub first_test: Option<String>,
}

impl Plan {
    pub(crate) fn resolve(
        mut package: Package,
        project: &Settings,
        overrides: &Overrides,
    ) -> Result<Self> {
        let flags = &overrides.settings;
        overrides.tools.replace_jury_of(&mut package)?;
        let tools = Tools::of(&package, &overrides.tools)?;
        let given = flags.over(&package.settings);
        let mut plan = Self {
            settings: given.over(project).over(&package.format_defaults),
            needs_timing: package.timing.is_derived && given.time_limit.is_none(),
            tests: package.tests.clone(),
            unanswered: Vec::new(),
            tests_folder: None,
            default_rules: package.default_rules.clone(),
            scoring: package.scoring.clone(),
            has_points: package.has_points,
            pending_filter: None,
            overrides_time_limits: flags.time_limit.is_some(),
            replaces_checkers: false,
            evidence: overrides.evidence,
            first_test: overrides.first_test.clone(),
            demands_full_scores: overrides.demands_full_scores,
            tools,
            findings: package.findings.clone(),
            package: Arc::new(package),
        };
        plan.default_rules.make_pass_fail();
        plan.note_groups();
        for test in &plan.tests {
            if let Input::Recipe(recipe) = &test.input {
                // A mistake in a recipe is reported now, not when its test is first needed.
                plan.tools.draw_for(&recipe.call, &test.rules)?;
            }
        }
        if let Some(folder) = &overrides.tests {
            plan = plan.with_tests_in(folder)?;
            plan.note_groups();
        }
        plan.merge_unused_files();
        if let Some(filter) = &overrides.filter {
            plan = plan.with_only_tests_matching(filter)?;
        }
        if flags.changes_comparison() && plan.package.protocol.is_batch() {
            plan = plan.compared_by(flags);
        }
        if overrides.shows_unanswered_inputs && !plan.can_judge_fresh_inputs() {
            plan = plan.with_unanswered_set_aside();
        }
        Ok(plan)
    }

    fn with_tests_in(mut self, folder: &Path) -> Result<Self> {
        if !folder.is_dir() {
            let help = "--tests takes a folder of files like 1.in and 1.ans";
            return Err(Error::in_file(folder, "not a folder").with_help(help));
        }
        self.findings
            .retain(|finding| !matches!(finding.code, Code::OrphanAnswer | Code::UnusedTest));
        self.tests = package::load_tests(folder, &self.package, &mut self.findings)?;
        for test in &mut self.tests {
            let own = mem::replace(&mut test.rules, self.default_rules.clone());
            test.rules.files = own.files;
            if own.arguments_file.is_some() {
                test.rules.arguments = own.arguments;
            }
        }
        self.tests_folder = Some(folder.to_owned());
        Ok(self.all_or_nothing())
    }

    /// A spec's group holds for the tests of the group, and of the folder, that has its name.
    fn note_groups(&mut self) {
        if self.tools.spec.is_none() {
            return;
        }
        for test in &mut self.tests {
            let folder = test.name.rsplit_once('/').map_or("", |(folder, _)| folder);
            test.rules.groups = folder
                .split('/')
                .chain([folder])
                .map(String::from)
                .collect();
        }
        let mut pending = vec![(&self.scoring, Vec::new())];
        while let Some((group, mut names)) = pending.pop() {
            names.push(group.name.clone());
            for member in &group.members {
                match member {
                    Member::Test(index) | Member::ScaledTest { index, .. } => {
                        self.tests[*index].rules.groups.extend_from_slice(&names)
                    }
                    Member::Group(inner) => pending.push((inner, names.clone())),
                }
            }
        }
    }

    /// A stray folder may hold thousands of them.
    fn merge_unused_files(&mut self) {
        let is_unused =
            |finding: &mut Finding| matches!(finding.code, Code::UnusedTest | Code::UnusedFile);
        let unused = self.findings.extract_if(.., is_unused).collect();
        self.findings.extend(Finding::merge_alike(unused));
    }

    pub(super) fn with_only_tests_matching(mut self, filter: &str) -> Result<Self> {
        let pattern =
            Pattern::new(filter).map_err(|cause| Error::input(cause).about("--filter"))?;
        let example = self.test_names().next().unwrap_or_default().to_owned();
        let matches =
            |test: &DeclaredTest| test.name.contains(filter) || pattern.matches(&test.name);
        if self
            .tests
            .iter()
            .any(|test| test.rules.awaits_its_cases() && !matches(test))
        {
            self.pending_filter = Some(filter.to_owned());
        }
        self.tests
            .retain(|test| matches(test) || test.rules.awaits_its_cases());
        if self.tests.is_empty() {
            let message = format!("no test of {} matches the filter `{filter}`", self.id());
            return Err(
                Error::input(message).with_help(format!("its tests have names like `{example}`"))
            );
        }
        Ok(self.all_or_nothing())
    }

    fn with_unanswered_set_aside(mut self) -> Self {
        let is_unanswered = |test: &mut DeclaredTest| {
            let is_stored = matches!(test.input, Input::File(_));
            is_stored && test.answer.is_none() && test.rules.scenario.is_none()
        };
        self.unanswered = self.tests.extract_if(.., is_unanswered).collect();
        if self.unanswered.is_empty() {
            return self;
        }
        self.all_or_nothing()
    }

    fn compared_by(mut self, flags: &Settings) -> Self {
        self.replaces_checkers = true;
        let of_tests = self.tests.iter_mut().map(|test| &mut test.rules);
        for rules in of_tests.chain([&mut self.default_rules]) {
            rules.comparison = rules.comparison.map(|own| flags.applied_to(own));
            rules.checker_scoring = CheckerScoring::Ignored;
        }
        self
    }
}
