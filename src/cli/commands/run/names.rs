//! Tells the problem from the submissions among the arguments of `run`, and finds it if it is left
//! out.

use std::path::{Path, PathBuf};

use super::Args;
use crate::package;
use crate::support::error::{Error, Result};
use crate::support::text::shell_word;
use crate::workflow::Judge;

/// The problem and the submissions, as they would be given in full.
pub struct Names {
    pub problem: Option<String>,
    pub submissions: Vec<PathBuf>,
    pub is_problem_left_out: bool,
}

impl Names {
    pub fn of(args: &Args, judge: &Judge) -> Result<Self> {
        let config = judge.config();
        let is_source = |path: &PathBuf| config.languages.of_file(path).is_some();
        let first_program = args.problem.as_ref().filter(|word| {
            args.submissions.iter().all(is_source) && package::names_a_program(word, config)
        });
        let Some(program) = first_program.map(PathBuf::from) else {
            return Ok(Self {
                problem: args.problem.clone(),
                submissions: args.submissions.clone(),
                is_problem_left_out: false,
            });
        };
        let problem = problem_for(&program, args)?;
        if args.overrides.tests_folder().is_none() {
            insist_on_one_problem(&problem, &args.submissions)?;
        }
        Ok(Self {
            problem: Some(problem),
            submissions: [&[program], args.submissions.as_slice()].concat(),
            is_problem_left_out: true,
        })
    }
}

fn problem_for(program: &Path, args: &Args) -> Result<String> {
    if let Some(tests) = args.overrides.tests_folder() {
        let problem = package::problem_round(program).unwrap_or_else(|| tests.to_owned());
        return Ok(problem.display().to_string());
    }
    package::tests_beside(program, "run")?.ok_or_else(|| {
        let error = Error::in_file(program, "no tests were found beside this file");
        error.with_help(format!(
            "put files such as 1.in and 1.ans in tests/ beside it, or let `judge listen` fetch them; \
             or name their folder first: `judge run FOLDER {}`",
            shell_word(&program.display().to_string())
        ))
    })
}

/// A program with tests of its own must not be judged on those of the first.
fn insist_on_one_problem(problem: &str, further_programs: &[PathBuf]) -> Result<()> {
    let real_path = |name: &str| Path::new(name).canonicalize().ok();
    for program in further_programs {
        if let Some(own) = package::tests_beside(program, "run")?
            && real_path(&own) != real_path(problem)
        {
            let message =
                format!("its tests are {own}, and those of the first program are {problem}");
            return Err(Error::in_file(program, message).with_help(format!(
                "judge one program at a time, or name the tests for all of them first: `judge run {} …`",
                shell_word(problem)
            )));
        }
    }
    Ok(())
}
