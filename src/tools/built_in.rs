//! The tools of a built-in problem, which are functions of this binary.

use std::sync::Arc;

use super::goals::missed_among;
use super::{
    DataTool, Family, Generator, Goals, LooseTools, Objection, Shrinker, Solver, ToolRunner, Tools,
    Trials, ValidInput, Validator,
};
use crate::builtin::{self, BuiltIn};
use crate::model::content::Content;
use crate::model::invocation::Invocation;
use crate::package::{Package, TestRules};
use crate::support::digest::Digest;
use crate::support::error::{Error, Result};

struct BuiltInTools(&'static BuiltIn);

struct BuiltInGenerator {
    problem: &'static BuiltIn,
    family: &'static builtin::BuiltInFamily,
}

pub fn provide(package: &Package, _: &LooseTools, tools: &mut Tools) -> Result<()> {
    let Some(problem) = package.built_in else {
        return Ok(());
    };
    for family in problem.families {
        tools.add_family(Family {
            name: family.name.to_owned(),
            about: family.about.to_owned(),
            max_size: family.max_size,
            generator: Arc::new(BuiltInGenerator { problem, family }),
        });
    }
    let built_in = Arc::new(BuiltInTools(problem));
    tools.validators = vec![built_in.clone()];
    tools.solver = Some(built_in.clone());
    tools.shrinker = Some(built_in.clone());
    tools.goals = vec![built_in];
    Ok(())
}

/// The solver of a problem that is embedded in the binary, without loading that problem.
pub fn embedded_solver(id: &str) -> Option<Box<dyn Solver>> {
    Some(Box::new(BuiltInTools(builtin::find(id)?)))
}

fn digest_of(problem: &BuiltIn) -> Digest {
    Digest::of("built-in").with_this_build().with(problem.id)
}

impl DataTool for BuiltInGenerator {
    fn prepare(&self, _: &ToolRunner<'_>) -> Result<Digest> {
        Ok(digest_of(self.problem).with(self.family.name))
    }
}

impl Generator for BuiltInGenerator {
    fn generate(&self, _: &ToolRunner<'_>, seed: u64, size: u32) -> Result<Content> {
        Ok(Content::of_bytes((self.family.generate)(seed, size)))
    }
}

impl DataTool for BuiltInTools {
    fn prepare(&self, _: &ToolRunner<'_>) -> Result<Digest> {
        Ok(digest_of(self.0))
    }
}

impl Validator for BuiltInTools {
    fn validate(
        &self,
        _: &ToolRunner<'_>,
        input: &[u8],
        _: &TestRules,
    ) -> Result<Option<Objection>> {
        let violation = (self.0.validate)(input).err();
        Ok(violation.map(|violation| Objection {
            message: violation.message,
            line: Some(violation.line),
            column: Some(violation.column),
        }))
    }
}

impl Solver for BuiltInTools {
    fn solve(&self, _: &ToolRunner<'_>, invocation: &Invocation) -> Result<Content> {
        Ok(Content::of_bytes(self.answer(&invocation.input.bytes()?)?))
    }

    fn solve_at_once(&self, input: &[u8]) -> Option<Result<Vec<u8>>> {
        // A valid input is tidy already, so it is spared a copy.
        if (self.0.validate)(input).is_ok() {
            return Some(Ok((self.0.solve)(input).into_bytes()));
        }
        let tidied = Content::of_bytes(input).bytes();
        Some(tidied.and_then(|input| self.answer(&input)))
    }
}

impl BuiltInTools {
    /// The solver assumes that its input is valid, so this makes sure.
    fn answer(&self, input: &[u8]) -> Result<Vec<u8>> {
        let problem = self.0;
        let Err(violation) = (problem.validate)(input) else {
            return Ok((problem.solve)(input).into_bytes());
        };
        // Stray spaces and blank lines are for `check` to point out. They change no answer.
        let tidied = without_stray_spacing(input);
        if (problem.validate)(&tidied).is_ok() {
            return Ok((problem.solve)(&tidied).into_bytes());
        }
        let message = format!(
            "line {}, column {}: {}",
            violation.line, violation.column, violation.message
        );
        Err(Error::input(message).with_help(format!(
            "`judge show {}` gives the input format",
            problem.id
        )))
    }
}

fn without_stray_spacing(input: &[u8]) -> Vec<u8> {
    let mut tidied = Vec::with_capacity(input.len());
    for line in input.split(|&byte| byte == b'\n') {
        let tokens: Vec<&[u8]> = line
            .split(u8::is_ascii_whitespace)
            .filter(|token| !token.is_empty())
            .collect();
        if !tokens.is_empty() {
            tidied.extend(tokens.join(&b' '));
            tidied.push(b'\n');
        }
    }
    tidied
}

impl Shrinker for BuiltInTools {
    fn shrink(&self, input: Vec<u8>, trials: &mut dyn Trials) -> Result<()> {
        super::shrink_greedily(input, self.0.simplify, trials)
    }
}

impl Goals for BuiltInTools {
    fn missed_by(&self, inputs: &[ValidInput<'_>], runner: &ToolRunner<'_>) -> Result<Vec<String>> {
        let all = self.0.goals.iter().map(ToString::to_string).collect();
        missed_among(all, inputs, runner, |input, _| {
            // A validator of the problem's may have taken the place of this one.
            if (self.0.validate)(input).is_err() {
                return Vec::new();
            }
            (self.0.goals_reached)(input)
                .iter()
                .map(ToString::to_string)
                .collect()
        })
    }
}
