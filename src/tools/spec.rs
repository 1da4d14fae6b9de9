//! The tools that an `input.spec` gives: a validator, generators, a shrinker and goals.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::{
    DataTool, Family, Generator, Goals, Objection, Shrinker, ToolRunner, Trials, Validator,
};
use crate::build::Source;
use crate::model::content::Content;
use crate::package::{Input, Package, TestRules};
use crate::spec::SpecError;
use crate::spec::input::{Cover, InputSpec, Oracle, Order, Shape};
use crate::support::digest::Digest;
use crate::support::error::{Error, Result};
use crate::support::parallel::Memo;
use crate::support::quantities::Size;
use crate::support::text;

const LARGEST: Size = Size(64 * 1024);
const LARGEST_SAMPLE: u64 = 16 * 1024;
const FAMILY_OF_SAMPLES: &str = "samples";
/// How many inputs a problem's other validators may turn down for one seed.
const DRAWS_FOR_A_SEED: u64 = 100;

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

/// One shape of a spec.
#[derive(Clone)]
struct SpecGenerator {
    file: Arc<SpecFile>,
    spec: Arc<InputSpec>,
    shape: Shape,
    /// If there are any, it changes one of these.
    samples: Arc<[Vec<u8>]>,
    rules: TestRules,
    /// The lines that fix fields.
    added_lines: String,
}

impl SpecFile {
    pub fn load(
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

    fn placed(&self, error: SpecError) -> Error {
        error.in_file(&self.source.path)
    }

    /// Those of the spec's groups that a test is in.
    fn groups_of(&self, rules: &TestRules) -> Vec<String> {
        let mut groups = self.whole.groups().to_vec();
        groups.retain(|group| rules.groups.contains(group) || self.always_in_force.contains(group));
        groups
    }

    fn under(&self, groups: Vec<String>) -> Result<Arc<InputSpec>> {
        if groups == self.always_in_force {
            return Ok(self.whole.clone());
        }
        let parse = || {
            InputSpec::parse(&self.text, &groups)
                .map(Arc::new)
                .map_err(|error| self.placed(error))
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

    /// One for each shape that suits the spec, and one that changes the samples.
    pub(super) fn families(self: &Arc<Self>, package: &Package) -> Result<Vec<Family>> {
        let family = |name: &str, about: &str, shape: Shape, samples: &[Vec<u8>]| Family {
            name: name.to_owned(),
            about: about.to_owned(),
            max_size: self.whole.max_size(),
            generator: Arc::new(SpecGenerator {
                file: self.clone(),
                spec: self.whole.clone(),
                shape,
                samples: samples.into(),
                rules: package.default_rules.clone(),
                added_lines: String::new(),
            }),
        };
        let shapes = self.whole.shapes().into_iter();
        let mut families =
            Vec::from_iter(shapes.map(|shape| family(shape.name(), shape.about(), shape, &[])));
        let mut samples = Vec::new();
        for test in package.tests.iter().filter(|test| test.is_sample) {
            match &test.input {
                Input::File(path) if Content::of_file(path).size() <= LARGEST_SAMPLE => {
                    samples.push(Content::of_file(path).bytes()?)
                }
                _ => {}
            }
        }
        if !samples.is_empty() {
            families.push(family(
                FAMILY_OF_SAMPLES,
                "a sample with a few changes",
                Shape::Mixed,
                &samples,
            ));
        }
        Ok(families)
    }

    /// For the tests with these rules.
    pub fn cover(&self, runner: &ToolRunner<'_>, rules: &TestRules, seed: u64) -> Result<Cover> {
        let spec = self.under(self.groups_of(rules))?;
        // If even this cannot be drawn, the user has to learn why.
        spec.generate(Order::new(Shape::Mixed, seed, 1))
            .map_err(|error| self.placed(error))?;
        spec.cover(seed, &|input| {
            runner.host.cancel.check()?;
            Ok(self.objection_of_others(runner, input, rules)?.is_none())
        })
    }

    /// Each under the name that it has among all goals.
    fn goals_in(&self, group: &str, pick: impl Fn(&InputSpec) -> Vec<&str>) -> Vec<String> {
        let Ok(spec) = self.under(vec![group.to_owned()]) else {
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
            self.under(self.groups_of(rules))?.validate(input),
            &self.source.path,
        )
    }
}

impl Goals for SpecFile {
    fn all(&self) -> Vec<String> {
        let mut all = Vec::from_iter(self.whole.goals().map(String::from));
        for group in self.whole.groups() {
            all.extend(self.goals_in(group, |spec| spec.goals().collect()));
        }
        all
    }

    fn reached_by(&self, input: &[u8], rules: &TestRules) -> Vec<String> {
        let mut reached = Vec::from_iter(
            self.whole
                .goals_reached_by(input)
                .into_iter()
                .map(String::from),
        );
        for group in self.groups_of(rules) {
            reached.extend(self.goals_in(&group, |spec| spec.goals_reached_by(input)));
        }
        reached
    }
}

impl Shrinker for SpecFile {
    fn shrink(&self, input: Vec<u8>, trials: &mut dyn Trials) -> Result<()> {
        self.whole.shrink(&input, &mut OneByOne(trials))
    }
}

struct OneByOne<'a>(&'a mut dyn Trials);

impl Oracle for OneByOne<'_> {
    fn still_fails(&mut self, input: &[u8]) -> Result<bool> {
        Ok(self
            .0
            .first_failure(&mut std::iter::once(input.to_vec()))?
            .is_some())
    }

    fn is_out_of_time(&mut self) -> bool {
        self.0.is_out_of_time()
    }
}

impl SpecGenerator {
    fn draw(&self, seed: u64, size: u32) -> Result<Vec<u8>> {
        let sample = seed
            .checked_rem(self.samples.len() as u64)
            .map(|index| &self.samples[index as usize]);
        if let Some(mutant) = sample.and_then(|sample| self.spec.mutate(sample, seed)) {
            return Ok(mutant);
        }
        self.spec
            .generate(Order::new(self.shape, seed, size))
            .map_err(|error| {
                if !self.added_lines.is_empty() {
                    let fixed = self.added_lines.replace("\nrequire ", " and ");
                    let message = format!("no input keeps to the spec{fixed}: {}", error.message);
                    return Error::input(message)
                        .with_help("give the recipe `fields` that the spec allows");
                }
                self.file.placed(error)
            })
    }
}

impl DataTool for SpecGenerator {
    fn prepare(&self, runner: &ToolRunner<'_>) -> Result<Digest> {
        let mut digest = self
            .file
            .prepare(runner)?
            .with(self.shape.name())
            .with(&self.added_lines);
        digest.add(self.file.groups_of(&self.rules));
        for sample in self.samples.iter() {
            digest.add(&sample[..]);
        }
        for validator in &self.file.other_validators {
            digest.add(validator.prepare(runner)?);
        }
        for given in &self.rules.validator_arguments {
            digest.add(&given.arguments);
        }
        Ok(digest)
    }
}

impl Generator for SpecGenerator {
    fn generate(&self, runner: &ToolRunner<'_>, seed: u64, size: u32) -> Result<Content> {
        let mut complaint = String::new();
        for step in 0..DRAWS_FOR_A_SEED {
            // A shape such as `min` hardly depends on its seed, so it soon gives way.
            let input = match step {
                0..5 => self.draw(seed.wrapping_add(Family::scatter(step)), size)?,
                _ => Self {
                    shape: Shape::Mixed,
                    samples: Arc::default(),
                    ..self.clone()
                }
                .draw(
                    seed.wrapping_add(Family::scatter(step)),
                    size.saturating_add(step as u32 / 5),
                )?,
            };
            match self.file.objection_of_others(runner, &input, &self.rules)? {
                Some(objection) => complaint = objection.message,
                None => return Ok(Content::of_bytes(input)),
            }
        }
        let message = format!(
            "the problem's validator rejects {DRAWS_FOR_A_SEED} inputs in a row from this spec: {complaint}"
        );
        Err(Error::in_file(&self.file.source.path, message)
            .with_help("add the missing condition to the spec"))
    }

    fn is_always_valid(&self) -> bool {
        true
    }

    fn for_recipe(
        &self,
        fields: &BTreeMap<String, String>,
        rules: &TestRules,
    ) -> Result<Option<Arc<dyn Generator>>> {
        let of_recipe = |error: SpecError| {
            let plain = Error::input(format!("in `fields`: {}", error.message));
            error.help.into_iter().fold(plain, Error::with_help)
        };
        let mut added_lines = String::new();
        for (name, value) in fields {
            added_lines += &format!(
                "\n{}",
                self.spec.line_that_fixes(name, value).map_err(of_recipe)?
            );
        }
        let groups = self.file.groups_of(rules);
        let spec = match added_lines.as_str() {
            "" => self.file.under(groups)?,
            lines => Arc::new(
                InputSpec::parse(&format!("{}{lines}", self.file.text), &groups)
                    .map_err(of_recipe)?,
            ),
        };
        Ok(Some(Arc::new(Self {
            spec,
            rules: rules.clone(),
            added_lines,
            ..self.clone()
        })))
    }
}
