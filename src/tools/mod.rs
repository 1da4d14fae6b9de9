//! Calls a problem's own programs, native or built from source.

mod checker;
mod data;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

pub use self::checker::{Mark, Referee, Ruling};
pub use self::data::{Case, Data};
use crate::build::{Program, Source};
use crate::host::workspace::Host;
use crate::model::verdict::Verdict;
use crate::package::{Convention, Generator, Maker, Problem, Recipe, Rules, Tool};
use crate::sandbox::{Captured, Exit, Slot};
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::parallel::lock;
use crate::support::spool::Spool;
use crate::support::text;

type Built = Arc<OnceLock<Result<Arc<Program>>>>;

/// Builds each of a problem's programs when it is first needed.
pub struct Tools<'a> {
    pub host: &'a Host,
    pub problem: &'a Problem,
    programs: Mutex<HashMap<PathBuf, Built>>,
}

/// Why an input is not valid.
#[derive(Debug, Clone)]
pub struct Objection {
    pub message: String,
    pub line: Option<usize>,
    pub column: Option<usize>,
}

impl<'a> Tools<'a> {
    pub fn new(host: &'a Host, problem: &'a Problem) -> Self {
        let solutions = problem
            .submissions
            .iter()
            .map(|bundled| &bundled.source)
            .chain(&problem.reference);
        for path in [&problem.root]
            .into_iter()
            .chain(&problem.tests_folder)
            .chain(solutions.map(|source| &source.path))
        {
            host.sandbox.hide(path);
        }
        Self {
            host,
            problem,
            programs: Mutex::default(),
        }
    }

    /// Must not be called during a turn, unless the program has been asked for before.
    pub fn program(&self, role: &str, source: &Source) -> Result<Arc<Program>> {
        let built = lock(&self.programs)
            .entry(source.path.clone())
            .or_default()
            .clone();
        let build = || {
            self.host
                .builder
                .build(source)
                .map(Arc::new)
                .map_err(|error| error.into_error(role, source))
        };
        built.get_or_init(build).clone()
    }

    /// So that compiling the generators, the reference and the validators takes nothing from a time budget.
    pub fn build_for_fresh_cases(&self) -> Result<()> {
        let generators =
            self.problem
                .generators
                .iter()
                .filter_map(|generator| match &generator.maker {
                    Maker::Program(source) => Some(("generator", source)),
                    Maker::BuiltIn(_) => None,
                });
        let validators = self
            .problem
            .validators
            .iter()
            .map(|validator| ("validator", &validator.source));
        let all: Vec<_> = generators
            .chain(validators)
            .chain(
                self.problem
                    .reference
                    .iter()
                    .map(|source| ("reference", source)),
            )
            .collect();
        crate::support::parallel::map(self.host.jobs, &all, |(role, source)| {
            self.program(role, source)
        })
        .map(drop)
    }

    fn call(
        &self,
        role: &str,
        source: &Source,
        arguments: &[String],
        stdin: &Spool,
    ) -> Result<(Slot<'a>, Captured)> {
        let program = self.program(role, source)?;
        let mut slot = self.host.sandbox.slot()?;
        provide_data_files(&mut slot, &program)?;
        let run = slot.run_tool(
            &program.launch(arguments, self.problem.tool_limits.bounds())?,
            stdin,
        )?;
        Ok((slot, run))
    }

    fn failure(&self, role: &str, source: &Source, run: &Captured) -> Error {
        let stderr = self
            .program(role, source)
            .map(|program| program.in_users_terms(&run.stderr.end(4096)))
            .unwrap_or_default();
        let message = format!(
            "the {role} {} {}\n{}",
            source.path.display(),
            run.facts.ending(),
            text::tail(&stderr, 6)
        );
        Error::input(message.trim_end())
    }

    pub fn generate(&self, recipe: &Recipe) -> Result<Data> {
        match &recipe.maker {
            Maker::BuiltIn(family) => {
                let number =
                    |index: usize| recipe.arguments[index].parse::<u64>().unwrap_or_default();
                Ok(Data::from((family.generate)(number(0), number(1) as u32)))
            }
            Maker::Program(source) => {
                let (slot, run) =
                    self.call("generator", source, &recipe.arguments, &Spool::empty()?)?;
                if !run.facts.succeeded() {
                    let help = format!(
                        "it was run with the arguments: {}",
                        recipe.arguments.join(" ")
                    );
                    return Err(self.failure("generator", source, &run).with_help(help));
                }
                let Some(name) = &recipe.from_file else {
                    return Ok(Data::Spool(run.stdout.into()));
                };
                let absent = || {
                    Error::input(format!(
                        "the generator {} did not write `{name}`",
                        source.path.display()
                    ))
                };
                Ok(Data::Spool(slot.collect(name).ok_or_else(absent)?.into()))
            }
        }
    }

    /// The reference answer for a valid input.
    pub fn solve(&self, input: &Data, rules: &Rules) -> Result<Data> {
        let problem = self.problem;
        let source = match (&problem.reference, problem.native) {
            _ if problem.is_dialogue() => return Ok(Data::from(Vec::new())),
            (Some(source), _) => source,
            (None, Some(native)) => return solve_natively(native, &input.bytes()?).map(Data::from),
            (None, None) => {
                let error = Error::input(format!("{} has no reference solution", problem.id));
                return Err(
                    error.with_help("add `reference = \"solution.cpp\"` to its problem.toml")
                );
            }
        };
        let program = self.program("reference", source)?;
        let mut slot = self.host.sandbox.slot()?;
        let stdin = self.furnish(&mut slot, &program, input, rules)?;
        let run = slot.run_tool(
            &program.launch(&rules.arguments, problem.tool_limits.bounds())?,
            &stdin,
        )?;
        if !run.facts.succeeded() {
            return Err(self.failure("reference", source, &run));
        }
        let written = problem
            .settings
            .output_file
            .as_ref()
            .and_then(|name| slot.collect(name));
        Ok(Data::Spool(written.unwrap_or(run.stdout).into()))
    }

    /// Puts in a solution's folder what it may read there, and gives its standard input.
    pub fn furnish(
        &self,
        slot: &mut Slot<'_>,
        program: &Program,
        input: &Data,
        rules: &Rules,
    ) -> Result<Spool> {
        provide_data_files(slot, program)?;
        for folder in rules.files.iter() {
            for path in files::descendants(folder, true)? {
                slot.provide(files::relative(&path, folder), Data::File(path).raw()?)?;
            }
        }
        if self.problem.interactor.is_some() {
            return Spool::empty();
        }
        if let Some(name) = &self.problem.settings.input_file {
            slot.provide(name, input.clean()?)?;
        }
        Spool::holding(input.clean()?)
    }

    /// Judges `input` exactly as it is. An error means that a validator itself failed.
    pub fn validate(&self, input: &[u8], rules: &Rules) -> Result<Option<Objection>> {
        if let Some(native) = self
            .problem
            .native
            .filter(|_| self.problem.validators.is_empty())
        {
            let objection = |found: crate::builtin::Violation| Objection {
                message: found.message,
                line: Some(found.line),
                column: Some(found.column),
            };
            return Ok((native.validate)(input).err().map(objection));
        }
        for validator in &self.problem.validators {
            let name = files::stem_of(&validator.source.path);
            let is_for_it = |wanted: &Option<String>| {
                wanted.as_ref().is_none_or(|wanted| {
                    *wanted == name || *wanted == files::name_of(&validator.source.path)
                })
            };
            let for_it = rules
                .validator_arguments
                .iter()
                .filter(|(wanted, _)| is_for_it(wanted))
                .flat_map(|(_, arguments)| arguments);
            let arguments: Vec<String> = validator
                .arguments
                .iter()
                .chain(for_it)
                .chain(&rules.arguments)
                .cloned()
                .collect();
            let (_, run) = self.call(
                "validator",
                &validator.source,
                &arguments,
                &Spool::holding(input)?,
            )?;
            match (run.facts.stop, run.facts.exit, validator.convention) {
                (Some(_), ..) => return Err(self.failure("validator", &validator.source, &run)),
                (_, Exit::Code(42), _) | (_, Exit::Code(0), Convention::Testlib) => {}
                _ => return Ok(Some(objection_in(&run))),
            }
        }
        Ok(None)
    }

    /// A generator's invalid input is the problem's fault, and must not be held against anyone.
    pub fn insist_on_valid(
        &self,
        family: &Generator,
        seed: u64,
        size: u32,
        input: &[u8],
    ) -> Result<()> {
        let Some(objection) = self.validate(input, &self.problem.default_rules)? else {
            return Ok(());
        };
        let culprit = format!(
            "the generator `{}` gives an invalid input for seed {seed} and size {size}",
            family.name
        );
        Err(Error::input(format!(
            "{culprit}: {}\n{}",
            objection.message,
            text::head(input, 6)
        ))
        .with_help("mend the generator or the validator"))
    }

    /// Asks a custom grader for the verdict and score of a group.
    pub fn grade(&self, grader: &Tool, members: &[(Verdict, f64)]) -> Result<(Verdict, f64)> {
        const CODES: [(&str, Verdict); 6] = [
            ("AC", Verdict::Accepted),
            ("WA", Verdict::WrongAnswer),
            ("TLE", Verdict::TimeLimit),
            ("RTE", Verdict::RunTimeError),
            ("MLE", Verdict::MemoryLimit),
            ("OLE", Verdict::OutputLimit),
        ];
        // Graders know only the first four.
        let code = |verdict| {
            CODES[..4]
                .iter()
                .find(|(_, known)| *known == verdict)
                .map_or("RTE", |(code, _)| code)
        };
        let lines: String = members
            .iter()
            .map(|&(verdict, score)| format!("{} {score}\n", code(verdict)))
            .collect();
        let (_, run) = self.call(
            "grader",
            &grader.source,
            &grader.arguments,
            &Spool::holding(lines.as_bytes())?,
        )?;
        let reply = String::from_utf8_lossy(&run.stdout.start(256)).into_owned();
        let understood = match reply.split_whitespace().collect::<Vec<_>>()[..] {
            [code, score] => CODES
                .iter()
                .find(|(known, _)| *known == code)
                .zip(score.parse::<f64>().ok().filter(|score| score.is_finite())),
            _ => None,
        };
        match understood {
            Some(((_, verdict), score)) if run.facts.succeeded() => Ok((*verdict, score)),
            _ => Err(self
                .failure("grader", &grader.source, &run)
                .with_help(format!(
                    "it printed `{}`, and must print a verdict and a score",
                    text::escape(reply.trim())
                ))),
        }
    }
}

/// A native solver may assume that its input is valid, so this makes sure.
pub fn solve_natively(native: &crate::builtin::BuiltIn, input: &[u8]) -> Result<Vec<u8>> {
    let mut input = std::borrow::Cow::Borrowed(input);
    if let Err(found) = (native.validate)(&input) {
        // Stray spaces and blank lines are for `check` to point out; they change no answer.
        let lines = input.split(|&byte| byte == b'\n').map(|line| {
            line.split(u8::is_ascii_whitespace)
                .filter(|token| !token.is_empty())
                .collect::<Vec<_>>()
                .join(&b' ')
        });
        input = lines
            .filter(|line| !line.is_empty())
            .flat_map(|line| line.into_iter().chain([b'\n']))
            .collect();
        if (native.validate)(&input).is_err() {
            let error = Error::input(format!(
                "line {}, column {}: {}",
                found.line, found.column, found.message
            ));
            return Err(
                error.with_help(format!("`judge show {}` gives the input format", native.id))
            );
        }
    }
    Ok((native.solve)(&input).into_bytes())
}

fn provide_data_files(slot: &mut Slot<'_>, program: &Program) -> Result<()> {
    program
        .data_files
        .iter()
        .try_for_each(|(name, path)| slot.provide(name, Data::File(path.clone()).raw()?))
}

fn objection_in(run: &Captured) -> Objection {
    let said = [run.stdout.end(1024), run.stderr.end(1024)].concat();
    let last_line = said
        .trim_ascii()
        .rsplit(|&byte| byte == b'\n')
        .next()
        .unwrap_or_default();
    let message = if last_line.is_empty() {
        format!("the validator {}", run.facts.ending())
    } else {
        text::quote(last_line, 200)
    };
    let number_after = |word: &str| {
        message
            .to_lowercase()
            .split(word)
            .nth(1)?
            .split(|c: char| !c.is_ascii_digit())
            .next()?
            .parse()
            .ok()
    };
    Objection {
        line: number_after("line "),
        column: number_after("column "),
        message,
    }
}
