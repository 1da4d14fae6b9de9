//! Generators, validators and reference solutions that are programs.

use std::sync::Arc;

use super::ctd::{self, CtdValidator};
use super::{
    DataTool, Draw, FAST_GROWTH, Family, Generator, LooseTools, Objection, SLOW_GROWTH, Solver,
    ToolRunner, Tools, Validator,
};
use crate::build::Source;
use crate::host::Run;
use crate::model::content::Content;
use crate::model::invocation::Invocation;
use crate::package::{Convention, DeclaredGenerator, GeneratorArguments, Package, TestRules, Tool};
use crate::sandbox::Exit;
use crate::support::digest::Digest;
use crate::support::error::{Error, Result};
use crate::support::text;

const GENERATOR: &str = "generator";
const REFERENCE: &str = "reference";
pub const VALIDATOR: &str = "validator";

pub const DEFAULT_MAX_SIZE: u32 = 100;
/// The exit code by which a validator of either convention may accept.
const KATTIS_VALID: i32 = 42;

pub fn provide(package: &Package, _: &LooseTools, tools: &mut Tools) -> Result<()> {
    for generator in &package.generators {
        if !matches!(generator.arguments, GeneratorArguments::Fixed(_)) {
            tools.add_family(family_of(generator.clone()));
        }
    }
    if !package.validators.is_empty() {
        tools.validators.clear();
    }
    for validator in &package.validators {
        tools.validators.push(validator_of(validator.clone()));
        if package.built_in.is_none() {
            tools
                .goals
                .push(Arc::new(ValidatorProgram(validator.clone())));
        }
    }
    if let Some(reference) = &package.reference {
        tools.solver = Some(Arc::new(ReferenceProgram(reference.clone())));
    }
    Ok(())
}

pub fn validator_of(tool: Tool) -> Arc<dyn Validator> {
    if ctd::is_a_script(&tool.source.path) {
        Arc::new(CtdValidator::new(tool.source))
    } else {
        Arc::new(ValidatorProgram(tool))
    }
}

pub fn family_of(declared: DeclaredGenerator) -> Family {
    let generator = GeneratorProgram {
        source: declared.source,
        arguments: declared.arguments,
        output_file: None,
    };
    Family {
        name: declared.name,
        about: declared.about,
        max_size: declared.max_size.unwrap_or(DEFAULT_MAX_SIZE),
        generator: Arc::new(generator),
    }
}

/// The one input that a whole command line gives.
pub fn draw_by_command(source: &Source, arguments: &[String], output_file: Option<&str>) -> Draw {
    let generator = GeneratorProgram {
        source: source.clone(),
        arguments: GeneratorArguments::Fixed(arguments.to_vec()),
        output_file: output_file.map(String::from),
    };
    Draw {
        generator: Arc::new(generator),
        seed: 0,
        size: 1,
    }
}

struct GeneratorProgram {
    source: Source,
    arguments: GeneratorArguments,
    output_file: Option<String>,
}

impl GeneratorProgram {
    fn arguments_for(&self, seed: u64, size: u32) -> Vec<String> {
        match &self.arguments {
            GeneratorArguments::AfterSeedAndSize(more) => {
                [&[seed.to_string(), size.to_string()], &more[..]].concat()
            }
            GeneratorArguments::Line(line) => line.arguments(seed, size),
            GeneratorArguments::Fixed(arguments) => arguments.clone(),
        }
    }
}

impl DataTool for GeneratorProgram {
    fn prepare(&self, runner: &ToolRunner<'_>) -> Result<Digest> {
        let digest = runner.build(GENERATOR, &self.source)?.key.clone();
        let digest = match &self.arguments {
            GeneratorArguments::AfterSeedAndSize(more) => digest.with(true).with(more),
            GeneratorArguments::Line(line) => digest.with(&line.spelling),
            GeneratorArguments::Fixed(arguments) => digest.with(false).with(arguments),
        };
        Ok(digest.with(&self.output_file))
    }

    fn source(&self) -> Option<&Source> {
        Some(&self.source)
    }
}

impl Generator for GeneratorProgram {
    fn generate(&self, runner: &ToolRunner<'_>, seed: u64, size: u32) -> Result<Content> {
        let invocation = Invocation {
            output_file: self.output_file.clone(),
            ..Invocation::with_arguments(self.arguments_for(seed, size))
        };

        let run = runner.run(GENERATOR, &self.source, &invocation)?;
        if !run.facts.succeeded() {
            let help = format!(
                "it was run with the arguments: {}",
                invocation.arguments.join(" ")
            );
            return Err(runner
                .failure(GENERATOR, &self.source, &run)
                .with_help(help));
        }
        if let (Some(name), None) = (&self.output_file, &run.output_file) {
            let path = self.source.path.display();
            return Err(Error::input(format!(
                "the generator {path} did not write `{name}`"
            )));
        }
        Ok(Content::of_spool(run.output().clone()))
    }

    fn growth(&self) -> u64 {
        match self.arguments {
            GeneratorArguments::Line(_) => FAST_GROWTH,
            _ => SLOW_GROWTH,
        }
    }

    fn command_for(&self, seed: u64, size: u32) -> Option<String> {
        let GeneratorArguments::Line(line) = &self.arguments else {
            return None;
        };
        let words = [line.generator.clone()]
            .into_iter()
            .chain(line.arguments(seed, size));
        Some(Vec::from_iter(words.map(|word| text::shell_word(&word))).join(" "))
    }
}

pub struct ReferenceProgram(pub Source);

impl DataTool for ReferenceProgram {
    fn prepare(&self, runner: &ToolRunner<'_>) -> Result<Digest> {
        Ok(runner.build(REFERENCE, &self.0)?.key.clone())
    }

    fn source(&self) -> Option<&Source> {
        Some(&self.0)
    }
}

impl Solver for ReferenceProgram {
    fn solve(&self, runner: &ToolRunner<'_>, invocation: &Invocation) -> Result<Content> {
        let run = runner.run(REFERENCE, &self.0, invocation)?;
        if !run.facts.succeeded() {
            return Err(runner.failure(REFERENCE, &self.0, &run));
        }
        Ok(Content::of_spool(run.output().clone()))
    }
}

pub struct ValidatorProgram(pub Tool);

impl DataTool for ValidatorProgram {
    fn prepare(&self, runner: &ToolRunner<'_>) -> Result<Digest> {
        let program = runner.build(VALIDATOR, &self.0.source)?;
        Ok(program
            .key
            .clone()
            .with(self.0.convention)
            .with(&self.0.arguments))
    }

    fn source(&self) -> Option<&Source> {
        Some(&self.0.source)
    }
}

impl Validator for ValidatorProgram {
    fn validate(
        &self,
        runner: &ToolRunner<'_>,
        input: &[u8],
        rules: &TestRules,
    ) -> Result<Option<Objection>> {
        let Tool {
            source, convention, ..
        } = &self.0;
        let invocation = self.invocation(Content::of_bytes(input).verbatim(), rules)?;
        let run = runner.run(VALIDATOR, source, &invocation)?;
        if run.facts.stop.is_some() {
            return Err(runner.failure(VALIDATOR, source, &run));
        }
        match run.facts.exit {
            Exit::Code(KATTIS_VALID) => Ok(None),
            Exit::Code(0) if *convention == Convention::Testlib => Ok(None),
            _ if run.facts.hampered_by.is_some() => Err(runner.failure(VALIDATOR, source, &run)),
            _ => Ok(Some(objection_in(&run))),
        }
    }
}

impl ValidatorProgram {
    /// It gets its own arguments, then those that the test has for it, then those of the submission.
    pub fn invocation(&self, input: Content, rules: &TestRules) -> Result<Invocation> {
        let arguments = [
            &self.0.arguments[..],
            &rules.arguments_for_validator(&self.0),
            &rules.arguments,
        ];
        Ok(Invocation {
            input,
            files: rules.provided_files()?,
            ..Invocation::with_arguments(arguments.concat())
        })
    }
}

/// Takes a validator's last line for its complaint, and any place that it names there. The indented
/// lines of a Java stack trace do not count.
fn objection_in(run: &Run) -> Objection {
    let printed = [run.stdout.end(1024), run.stderr.end(1024)].concat();
    let last_line = printed
        .trim_ascii()
        .rsplit(|&byte| byte == b'\n')
        .find(|line| !line.starts_with(b"\t"))
        .unwrap_or_default();
    let message = if last_line.is_empty() {
        format!("the validator {}", run.facts.ending())
    } else {
        text::quote(last_line, 200)
    };
    Objection {
        line: number_after("line ", &message),
        column: number_after("column ", &message),
        message,
    }
}

fn number_after(word: &str, message: &str) -> Option<usize> {
    let message = message.to_lowercase();
    let (_, rest) = message.split_once(word)?;
    let digits = rest
        .split(|character: char| !character.is_ascii_digit())
        .next()?;
    digits.parse().ok()
}
