//! Draws inputs from a spec.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::SpecFile;
use crate::model::content::Content;
use crate::package::{Input, Package, TestRules};
use crate::spec::SpecError;
use crate::spec::input::{InputSpec, Order, Shape};
use crate::support::digest::Digest;
use crate::support::error::{Error, Result};
use crate::tools::{DataTool, FAST_GROWTH, Family, Generator, ToolRunner};

const LARGEST_SAMPLE: u64 = 16 * 1024;
const FAMILY_OF_SAMPLES: &str = "samples";
/// How many inputs a problem's other validators may turn down for one seed.
const DRAWS_FOR_A_SEED: u64 = 100;
/// A shape such as `min` hardly depends on its seed, so after so many it gives way. The size grows by
/// one as often.
const DRAWS_FOR_A_SHAPE: u64 = 5;

/// One shape of a spec.
#[derive(Clone)]
struct SpecGenerator {
    file: Arc<SpecFile>,
    spec: Arc<InputSpec>,
    shape: Shape,
    /// If there are any, it changes one of these.
    samples: Vec<Content>,
    rules: TestRules,
    /// The lines that fix fields.
    added_lines: String,
}

/// One for each shape that suits the spec, and one that changes the samples.
pub fn families(file: &Arc<SpecFile>, package: &Package) -> Vec<Family> {
    let family = |name: &str, about: &str, shape: Shape, samples: Vec<Content>| Family {
        name: name.to_owned(),
        about: about.to_owned(),
        max_size: file.whole.max_size(),
        generator: Arc::new(SpecGenerator {
            file: file.clone(),
            spec: file.whole.clone(),
            shape,
            samples,
            rules: package.default_rules.clone(),
            added_lines: String::new(),
        }),
    };
    let mut families = Vec::new();
    for shape in file.whole.shapes() {
        families.push(family(shape.name(), shape.about(), shape, Vec::new()));
    }
    let mut samples = Vec::new();
    for test in package.tests.iter().filter(|test| test.is_sample) {
        if let Input::File(path) = &test.input {
            samples.push(Content::of_file(path));
        }
    }
    samples.retain(|sample| sample.size() <= LARGEST_SAMPLE);
    if !samples.is_empty() {
        let about = "a sample with a few changes";
        families.push(family(FAMILY_OF_SAMPLES, about, Shape::Mixed, samples));
    }
    families
}

impl SpecGenerator {
    /// The same seed and size give another input at each step.
    fn draw(&self, first_seed: u64, size: u32, step: u64) -> Result<Vec<u8>> {
        let seed = first_seed.wrapping_add(Family::scatter(step));
        if step >= DRAWS_FOR_A_SHAPE {
            let size = size.saturating_add((step / DRAWS_FOR_A_SHAPE) as u32);
            return self.fresh(Order::new(Shape::Mixed, seed, size));
        }
        if let Some(index) = seed.checked_rem(self.samples.len() as u64)
            && let Some(mutant) = self
                .spec
                .mutate(&self.samples[index as usize].bytes()?, seed)
        {
            return Ok(mutant);
        }
        self.fresh(Order::new(self.shape, seed, size))
    }

    fn fresh(&self, order: Order) -> Result<Vec<u8>> {
        self.spec.generate(order).map_err(|error| {
            if !self.added_lines.is_empty() {
                let fixed = self.added_lines.replace("\nrequire ", " and ");
                let message = format!("no input keeps to the spec{fixed}: {}", error.message);
                return Error::input(message)
                    .with_help("give the recipe `fields` that the spec allows");
            }
            self.file.error_in_file(error)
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
        for sample in &self.samples {
            digest.add(sample.sha256()?);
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
            let input = self.draw(seed, size, step)?;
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

    fn growth(&self) -> u64 {
        FAST_GROWTH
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
            match error.help {
                Some(help) => plain.with_help(help),
                None => plain,
            }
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
            "" => self.file.with_groups(groups)?,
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
