//! A package, resolved with `judge.toml` and the flags.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fmt, mem};

use crate::build::Source;
use crate::model::comparison::Comparison;
use crate::model::finding::{Code, Finding};
use crate::model::invocation::Channel;
use crate::model::scoring::{CheckerScoring, FULL_SCORE, Group, Member};
use crate::model::settings::Settings;
use crate::package::{self, DeclaredTest, Input, Package, Pattern, SuiteCase, TestRules, Tool};
use crate::support::error::{Error, Result};
use crate::support::quantities::Time;
use crate::tools::{Family, LooseTools, Tools, jury};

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

/// How much a result keeps of each run.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum EvidenceLevel {
    /// Excerpts of each failure. Those of a whole class fit in memory.
    #[default]
    Brief,
    /// Also much of a failure's standard error, and the case of its input that has failed.
    Thorough,
    /// Also every test's output, standard error and dialogue in full, even if it passes.
    Everything,
}

/// A problem that is ready to be judged: its tests, limits, checks and scoring, with all settings
/// applied.
///
/// [`Judge::load`](crate::Judge::load) makes one. It does not change, and can serve any number of
/// requests.
#[derive(Clone)]
pub struct Plan {
    pub(crate) package: Arc<Package>,
    /// All the layers together.
    pub(crate) settings: Settings,
    /// Whether the time limit has yet to be worked out from the problem's own submissions.
    pub(crate) needs_timing: bool,
    /// In the order in which `scoring` lists them.
    pub(crate) tests: Vec<DeclaredTest>,
    /// Inputs that are run only to show their output. They are no tests, and count for nothing.
    pub(crate) unanswered: Vec<DeclaredTest>,
    /// Where `tests` came from, if they are not the package's.
    pub(crate) tests_folder: Option<PathBuf>,
    /// For tests that are fresh from a generator.
    pub(crate) default_rules: TestRules,
    pub(crate) scoring: Group,
    /// Whether `scoring` is still the package's own, with partial scores.
    pub(crate) has_points: bool,
    /// A filter that has to wait for the cases of a suite.
    pending_filter: Option<String>,
    /// Whether the command line gives the time limit, which then also replaces a test's own.
    pub(crate) overrides_time_limits: bool,
    /// Whether a comparison on the command line stands in for the package's checkers.
    replaces_checkers: bool,
    pub(crate) evidence: EvidenceLevel,
    pub(crate) first_test: Option<String>,
    /// Whether a partial score is a wrong answer, as it is in a search for faults.
    pub(crate) demands_full_scores: bool,
    pub(crate) tools: Tools,
    pub(crate) findings: Vec<Finding>,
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

    /// The problem's id, as results name it.
    pub fn id(&self) -> &str {
        &self.package.id
    }

    /// The names of its tests, in the order in which they count.
    pub fn test_names(&self) -> impl Iterator<Item = &str> {
        self.tests.iter().map(|test| test.name.as_str())
    }

    pub(crate) fn max_score(&self) -> f64 {
        self.scoring.max_score.unwrap_or(FULL_SCORE)
    }

    pub(crate) fn checkers(&self) -> &[Tool] {
        if self.replaces_checkers {
            &[]
        } else {
            &self.package.checkers
        }
    }

    /// A written test goes to them only with an output that it compares as the problem does.
    pub(crate) fn checkers_of(&self, rules: &TestRules) -> &[Tool] {
        let Some(scenario) = rules
            .scenario
            .as_ref()
            .filter(|_| self.package.protocol.is_batch())
        else {
            return self.checkers();
        };
        match scenario.outputs.get(&Channel::Stdout) {
            Some(output) if !output.settings.changes_comparison() && rules.comparison.is_none() => {
                self.checkers()
            }
            _ => &[],
        }
    }

    /// The checkers and the interactor, each with its role.
    pub(crate) fn jury(&self) -> Vec<(&'static str, &Tool)> {
        let mut tools = Vec::new();
        for checker in self.checkers() {
            tools.push((jury::CHECKER, checker));
        }
        if let Some(interactor) = self.package.protocol.interactor() {
            tools.push((jury::INTERACTOR, interactor));
        }
        tools
    }

    pub(crate) fn missing_checker(&self) -> Option<&Error> {
        if self.replaces_checkers {
            None
        } else {
            self.package.missing_checker.as_ref()
        }
    }

    /// The package's grader, unless its groups have been set aside.
    pub(crate) fn grader(&self) -> Option<&Source> {
        if self.scoring.needs_grader() {
            self.package.grader.as_ref()
        } else {
            None
        }
    }

    pub(crate) fn comparison(&self, rules: &TestRules) -> Comparison {
        rules
            .comparison
            .unwrap_or_else(|| self.settings.applied_to(Comparison::default()))
    }

    /// Whether a generated input can be judged: it needs either no answer, or a solver to give one.
    pub(crate) fn can_judge_fresh_inputs(&self) -> bool {
        self.tools.solver.is_some() || !self.package.protocol.is_batch()
    }

    /// The named family, or else all. There is at least one.
    pub(crate) fn families(&self, only: Option<&str>) -> Result<&[Family]> {
        let all = self.tools.drawn_families();
        if all.is_empty() {
            let help = "describe the input in an input.spec, which `judge init spec` drafts, or list \
                        one under [generators] in problem.toml; `judge stress` also takes --spec FILE \
                        or --generator FILE";
            return Err(Error::input(format!("{} has no generator", self.id())).with_help(help));
        }
        match only {
            Some(name) => self.tools.family_named(name).map(std::slice::from_ref),
            None => Ok(all),
        }
    }

    /// A program that was given by its path, under this problem's rules.
    pub(crate) fn source_at(&self, path: &Path) -> Source {
        let rules = &self.package.build_rules;
        Source {
            takes_no_constants: !rules.constants.is_empty() && !self.is_own_submission(path),
            ..Source::at(path).with_rules(rules)
        }
    }

    /// The files and folders that no submission may read.
    pub(crate) fn secrets(&self) -> Vec<PathBuf> {
        let package = &self.package;
        let reference = self
            .tools
            .solver
            .as_ref()
            .and_then(|solver| solver.source());
        let solutions = package.submissions.iter().map(|own| &own.source);
        let mut paths = vec![package.root.clone()];
        paths.extend(self.tests_folder.clone());
        paths.extend(solutions.chain(reference).map(|source| source.path.clone()));
        paths
    }

    /// The files and folders that it was read from.
    pub(crate) fn files(&self) -> Vec<PathBuf> {
        let tests = [self.tests.as_slice(), &self.unanswered].concat();
        let mut paths = Vec::from_iter(package::used_paths(&self.package, &tests));
        paths.extend(self.tools.spec.iter().map(|spec| spec.path().to_owned()));
        paths
    }

    fn is_own_submission(&self, path: &Path) -> bool {
        let Ok(real_path) = path.canonicalize() else {
            return false;
        };
        let submissions = self.package.submissions.iter();
        submissions
            .flat_map(|submission| submission.source.path.canonicalize())
            .any(|own| own == real_path)
    }

    pub(crate) fn with_time_limit(mut self, limit: Time) -> Self {
        self.settings.time_limit = Some(limit);
        self.needs_timing = false;
        self
    }

    pub(crate) fn showing_everything(self) -> Self {
        Self {
            evidence: EvidenceLevel::Everything,
            ..self
        }
    }

    pub(crate) fn all_or_nothing(mut self) -> Self {
        let members = self.tests_as_members(|extra| Group {
            is_ignored: true,
            ..extra
        });
        self.scoring = Group {
            members,
            ..Group::pass_fail(0)
        };
        self.has_points = false;
        for test in &mut self.tests {
            test.rules.make_pass_fail();
        }
        self
    }

    /// Each test is worth the same share of the full score. One for extra credit adds such a share.
    pub(crate) fn with_equal_shares(self) -> Self {
        let total = self.max_score();
        let mut plan = self.all_or_nothing();
        let members = plan.tests_as_members(|extra| Group {
            is_extra: true,
            ..extra
        });
        let count = members
            .iter()
            .filter(|member| matches!(member, Member::Test(_)))
            .count();
        for test in &mut plan.tests {
            test.rules.points = total / count as f64;
        }
        plan.scoring = Group::sum_of(members, total);
        plan
    }

    /// A test for extra credit is put in a group, which `set_apart` amends, unless all are such.
    fn tests_as_members(&self, set_apart: impl Fn(Group) -> Group) -> Vec<Member> {
        let has_others = self.tests.iter().any(|test| !test.rules.is_extra_credit);
        let member_for = |(index, test): (usize, &DeclaredTest)| {
            let member = Member::Test(index);
            if test.rules.is_extra_credit && has_others {
                set_apart(Group::sum_of(vec![member], 0.0)).into()
            } else {
                member
            }
        };
        self.tests.iter().enumerate().map(member_for).collect()
    }

    pub(crate) fn awaits_cases(&self) -> bool {
        self.tests.iter().any(|test| test.rules.awaits_its_cases())
    }

    /// Puts a test for each case in the place of its suite. They share its points. `cases` has a list
    /// for each test, which is empty unless that is a suite.
    pub(crate) fn with_cases(mut self, cases: Vec<Vec<SuiteCase>>) -> Result<Self> {
        let mut members = Vec::new();
        for (test, cases) in mem::take(&mut self.tests).into_iter().zip(cases) {
            let first = self.tests.len();
            if cases.is_empty() {
                members.push(Member::Test(first));
                self.tests.push(test);
                continue;
            }
            let points = test.rules.points;
            let share = points / cases.len() as f64;
            for case in cases {
                let mut of_case = test.clone();
                of_case.name = format!("{}/{}", test.name, case.name);
                of_case.rules.points = share;
                of_case.rules.case = Some(case);
                self.tests.push(of_case);
            }
            let of_suite = (first..self.tests.len()).map(Member::Test).collect();
            members.push(Group::sum_of(of_suite, points).into());
        }
        self.scoring.replace_tests(&|index| members[index].clone());
        match self.pending_filter.take() {
            Some(filter) => self.with_only_tests_matching(&filter),
            None => Ok(self),
        }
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

    fn with_only_tests_matching(mut self, filter: &str) -> Result<Self> {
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

impl fmt::Debug for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Plan")
            .field("id", &self.id())
            .finish_non_exhaustive()
    }
}
