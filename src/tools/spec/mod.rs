//! The tools that an `input.spec` gives: a validator, generators, a shrinker and goals.

mod generator;

use std::path::Path;
use std::sync::Arc;

use super::goals::missed_among;
use super::{
    DataTool, Goals, LooseTools, Objection, Shrinker, ToolRunner, Tools, Trials, ValidInput,
    Validator,
};
use crate::build::Source;
use crate::package::{Package, TestRules};
use crate::spec::SpecError;
use crate::spec::input::{self, Cover, InputSpec, Order, Shape};
use crate::support::digest::Digest;
use crate::support::error::{Error, Result};
use crate::support::parallel::Memo;
use crate::support::quantities::Size;
use crate::support::text;

const LARGEST: Size = Size(64 * 1024);

pub struct SpecFile {
    source: Source,
    text: String,
    /// With no groups in force but those that always are.
    pub whole: Arc<InputSpec>,
    always_in_force: Vec<String>,
    by_groups: Memo<Vec<String>, Result<Arc<InputSpec>>>,
    /// They have to accept what is generated too.
    other_validators: Vec<Arc<dyn Validator>>,
}

/// A problem's own tools keep their place unless the spec is asked for, so that its seeds give what
/// they always have.
pub fn provide(package: &Package, loose: &LooseTools, tools: &mut Tools) -> Result<()> {
    let group = loose.group.as_deref();
    let Some(path) = loose.spec.as_ref().or(package.input_spec.as_ref()) else {
        return match group {
            Some(_) => Err(
                Error::input("--group needs an input.spec that describes the group").with_help(
                    "--family picks one of the group's recipes; `judge show` lists them",
                ),
            ),
            None => Ok(()),
        };
    };
    let spec = Arc::new(SpecFile::load(path, group, tools.validators.clone())?);
    let shapes = generator::families(&spec, package);
    let is_asked_for = loose.spec.is_some() || group.is_some();
    if tools.drawn_families.is_empty() || (is_asked_for && !loose.has_generator()) {
        tools.drawn_families = shapes.clone();
    }
    if is_asked_for || tools.shrinker.is_none() {
        tools.shrinker = Some(spec.clone());
        tools.goals = vec![spec.clone()];
    }
    tools.families.extend(shapes);
    tools.validators.push(spec.clone());
    tools.spec = Some(spec);
    Ok(())
}

impl SpecFile {
    fn load(
        path: &Path,
        group: Option<&str>,
        other_validators: Vec<Arc<dyn Validator>>,
    ) -> Result<Self> {
        let text = text::read_text_within(path, LARGEST)?;
        let always_in_force = Vec::from_iter(group.map(String::from));
        let whole =
            InputSpec::parse(&text, &always_in_force).map_err(|error| error.in_file(path))?;
        if let Some(group) =
            group.filter(|&group| whole.groups().iter().all(|known| known != group))
        {
            let error = Error::in_file(path, format!("there is no group `{group}`"));
            return Err(error.suggest(group, whole.groups().iter().map(String::as_str)));
        }
        Ok(Self {
            source: Source::tool(path),
            text,
            whole: Arc::new(whole),
            always_in_force,
            by_groups: Memo::default(),
            other_validators,
        })
    }

    pub fn path(&self) -> &Path {
        &self.source.path
    }

    pub fn as_python_validator(&self) -> Result<String> {
        input::as_python_validator(&self.text).map_err(|error| self.error_in_file(error))
    }

    fn error_in_file(&self, error: SpecError) -> Error {
        error.in_file(&self.source.path)
    }

    /// Those of the spec's groups that a test is in.
    pub fn groups_of(&self, rules: &TestRules) -> Vec<String> {
        let mut groups = self.whole.groups().to_vec();
        groups.retain(|group| rules.groups.contains(group) || self.always_in_force.contains(group));
        groups
    }

    /// The spec with these groups in force.
    fn with_groups(&self, groups: Vec<String>) -> Result<Arc<InputSpec>> {
        if groups == self.always_in_force {
            return Ok(self.whole.clone());
        }
        let parse = || {
            InputSpec::parse(&self.text, &groups)
                .map(Arc::new)
                .map_err(|error| self.error_in_file(error))
        };
        self.by_groups.get_or_init(groups.clone(), parse)
    }

    fn objection_of_others(
        &self,
        runner: &ToolRunner<'_>,
        input: &[u8],
        rules: &TestRules,
    ) -> Result<Option<Objection>> {
        super::first_objection(&self.other_validators, runner, input, rules)
    }

    /// For the tests with these rules.
    pub fn cover(&self, runner: &ToolRunner<'_>, rules: &TestRules, seed: u64) -> Result<Cover> {
        let spec = self.with_groups(self.groups_of(rules))?;
        // If even this cannot be drawn, the user has to learn why.
        spec.generate(Order::new(Shape::Mixed, seed, 1))
            .map_err(|error| self.error_in_file(error))?;
        spec.cover(seed, &|input| {
            runner.host.cancel.check()?;
            Ok(self.objection_of_others(runner, input, rules)?.is_none())
        })
    }

    /// Each under the name that it has among all goals.
    fn goals_in(&self, group: &str, pick: impl Fn(&InputSpec) -> Vec<&str>) -> Vec<String> {
        let Ok(spec) = self.with_groups(vec![group.to_owned()]) else {
            return Vec::new();
        };
        pick(&spec)
            .into_iter()
            .map(|goal| format!("{goal} in the group `{group}`"))
            .collect()
    }
}

impl DataTool for SpecFile {
    fn prepare(&self, _: &ToolRunner<'_>) -> Result<Digest> {
        Ok(Digest::of("input.spec")
            .with_this_build()
            .with(&self.text)
            .with(&self.always_in_force))
    }

    fn source(&self) -> Option<&Source> {
        Some(&self.source)
    }
}

impl Validator for SpecFile {
    fn validate(
        &self,
        _: &ToolRunner<'_>,
        input: &[u8],
        rules: &TestRules,
    ) -> Result<Option<Objection>> {
        Objection::of(
            self.with_groups(self.groups_of(rules))?.validate(input),
            &self.source.path,
        )
    }
}

impl Goals for SpecFile {
    fn missed_by(&self, inputs: &[ValidInput<'_>], runner: &ToolRunner<'_>) -> Result<Vec<String>> {
        let mut all = Vec::from_iter(self.whole.goals().map(String::from));
        for group in self.whole.groups() {
            all.extend(self.goals_in(group, |spec| spec.goals().collect()));
        }
        missed_among(all, inputs, runner, |input, test| {
            let of_all = self.whole.goals_reached_by(input);
            let mut reached = Vec::from_iter(of_all.into_iter().map(String::from));
            for group in self.groups_of(&test.rules) {
                reached.extend(self.goals_in(&group, |spec| spec.goals_reached_by(input)));
            }
            reached
        })
    }
}

impl Shrinker for SpecFile {
    fn shrink(&self, input: Vec<u8>, trials: &mut dyn Trials) -> Result<()> {
        self.whole.shrink(&input, trials)
    }
}
