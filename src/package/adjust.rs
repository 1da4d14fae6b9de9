//! What `judge.toml` and the command line change about a loaded problem.

use std::path::{Path, PathBuf};

use super::{CheckerScoring, Generator, Group, Member, Problem, Rules, bare, pattern};
use crate::model::comparison::Comparison;
use crate::model::finding::Code;
use crate::model::settings::Settings;
use crate::support::error::{Error, Result};

#[derive(Debug, Clone, Default, clap::Args)]
pub struct Overrides {
    /// Use the tests in this folder in place of the problem's own
    #[arg(long, value_name = "DIR")]
    pub tests: Option<PathBuf>,
    /// Only the tests whose names hold this text or match this pattern
    #[arg(long, value_name = "PATTERN")]
    pub filter: Option<String>,
    #[command(flatten)]
    pub settings: Settings,
}

impl Problem {
    pub fn generator(&self, name: &str) -> Result<&Generator> {
        let unknown = Error::input(format!("there is no generator family named `{name}`"));
        let known = self
            .generators
            .iter()
            .map(|generator| generator.name.as_str());
        self.generators
            .iter()
            .find(|generator| generator.name == name)
            .ok_or_else(|| unknown.suggest(name, known))
    }

    /// The named family, or else all. There is at least one.
    pub fn families(&self, only: Option<&str>) -> Result<Vec<&Generator>> {
        if self.generators.is_empty() {
            let error = Error::input(format!("{} has no generator", self.id));
            return Err(error
                .with_help("list one under [generators] in problem.toml; `judge stress` also takes --generator FILE"));
        }
        only.map_or_else(
            || Ok(self.generators.iter().collect()),
            |name| Ok(vec![self.generator(name)?]),
        )
    }

    pub fn comparison(&self, rules: &Rules) -> Comparison {
        rules
            .comparison
            .unwrap_or_else(|| changed_by(Comparison::default(), &self.settings))
    }

    /// Makes each test worth the same share of the full score.
    pub fn score_each_test(&mut self) {
        let (total, count) = (self.max_score(), self.tests.len());
        self.forget_groups();
        self.tests
            .iter_mut()
            .for_each(|test| test.rules.points = total / count as f64);
        self.scoring = Group::sum_of((0..count).map(Member::Test).collect(), total);
    }

    /// Makes the problem all or nothing.
    pub fn forget_groups(&mut self) {
        (self.scoring, self.has_points) = (Group::pass_fail(self.tests.len()), false);
        self.tests
            .iter_mut()
            .for_each(|test| test.rules.make_pass_fail());
    }

    pub(super) fn use_tests_in(&mut self, folder: &Path) -> Result<()> {
        if !folder.is_dir() {
            return Err(Error::in_file(folder, "not a folder")
                .with_help("--tests takes a folder of files like 1.in and 1.ans"));
        }
        self.findings
            .retain(|finding| finding.code != Code::OrphanAnswer);
        self.tests = bare::find_tests(folder, &mut self.findings)?;
        self.tests
            .iter_mut()
            .for_each(|test| test.rules = self.default_rules.clone());
        self.forget_groups();
        Ok(())
    }

    pub(super) fn adjust(&mut self, project: &Settings, overrides: &Overrides) -> Result<()> {
        let flags = &overrides.settings;
        self.timing.is_derived &= flags.time_limit.or(self.settings.time_limit).is_none();
        self.settings = flags
            .over(&self.settings)
            .over(project)
            .over(&self.format_defaults);
        self.default_rules.make_pass_fail();
        if let Some(folder) = &overrides.tests {
            self.use_tests_in(folder)?;
            self.tests_folder = Some(folder.clone());
        }
        if let Some(filter) = &overrides.filter {
            let matches =
                pattern(filter).map_err(|cause| Error::input(format!("--filter: {cause}")))?;
            let example = self
                .tests
                .first()
                .map(|test| test.name.clone())
                .unwrap_or_default();
            self.tests
                .retain(|test| test.name.contains(filter) || matches(&test.name));
            if self.tests.is_empty() {
                let error = Error::input(format!(
                    "no test of {} matches the filter `{filter}`",
                    self.id
                ));
                return Err(error.with_help(format!("its tests have names like `{example}`")));
            }
            self.forget_groups();
        }
        if (flags.compare.is_some() || flags.tolerance.is_some()) && !self.is_dialogue() {
            (self.checkers, self.lacks_checker) = (Vec::new(), None);
            for rules in self
                .tests
                .iter_mut()
                .map(|test| &mut test.rules)
                .chain([&mut self.default_rules])
            {
                (rules.comparison, rules.checker_scoring) = (
                    rules.comparison.map(|own| changed_by(own, flags)),
                    CheckerScoring::Ignored,
                );
            }
        }
        Ok(())
    }
}

fn changed_by(comparison: Comparison, settings: &Settings) -> Comparison {
    Comparison {
        spacing: settings.compare.unwrap_or(comparison.spacing),
        absolute: settings.tolerance.or(comparison.absolute),
        relative: settings.tolerance.or(comparison.relative),
        ..comparison
    }
}
