//! Starts a problem from one of the worked examples.

use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

use super::Scaffold;
use super::template::{Planned, Template, files_of, write_new};
use crate::host::config::Config;
use crate::model::settings::parse_file_name;
use crate::support::error::{Error, Result};
use crate::support::files;
use crate::support::text::shell_word;

static ASSIGNMENT_EXAMPLES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/examples/assignments");
static CONTEST_EXAMPLES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/examples/setting");

/// Which of the worked examples a problem starts from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ProblemKind {
    Contest,
    Subtasks,
    Checker,
    Interactor,
    Arguments,
    Prompt,
    Driver,
    Junit,
    Pytest,
}

/// What the programs of a problem for a contest are written in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SetterLanguage {
    Cpp,
    Python,
}

/// A bare name goes in the project's `problems/`, if there is one.
pub fn start_problem(
    name: &str,
    kind: ProblemKind,
    language: Option<SetterLanguage>,
    config: &Config,
) -> Result<Scaffold> {
    let problems = config.root.join("problems");
    let is_bare_name = parse_file_name(name).is_ok();
    let folder = if problems.is_dir() && is_bare_name {
        problems.join(name)
    } else {
        PathBuf::from(name)
    };
    let written = write_new(problem_files(&folder, kind, language)?)?;
    // By way of its settings file, so that an empty name is shown as `.`.
    let shown = shell_word(&files::parent_of(&folder.join("problem.toml")).to_string_lossy());
    Ok(Scaffold {
        written,
        next_steps: vec![format!("judge run {shown}"), format!("judge check {shown}")],
        warnings: Vec::new(),
    })
}

fn problem_files(
    folder: &Path,
    kind: ProblemKind,
    language: Option<SetterLanguage>,
) -> Result<Planned> {
    let is_asked_for_as_it_is =
        kind == ProblemKind::Contest && language == Some(SetterLanguage::Python);
    let templates = match kind {
        ProblemKind::Subtasks => return Ok(contest_example(folder, "diameter", language)),
        ProblemKind::Checker => return Ok(contest_example(folder, "closest", language)),
        ProblemKind::Interactor => return Ok(contest_example(folder, "guess", language)),
        _ if language.is_some() && !is_asked_for_as_it_is => {
            let error = Error::input("this kind of problem comes in one language only");
            return Err(
                error.with_help("--language goes with --kind subtasks, checker or interactor")
            );
        }
        ProblemKind::Contest => vec![Template::new("problem", "")],
        ProblemKind::Arguments => assignment_templates("arguments", "findword"),
        ProblemKind::Prompt => assignment_templates("prompt", "coins"),
        ProblemKind::Driver => assignment_templates("driver", "stack"),
        ProblemKind::Junit => assignment_templates("junit", "fraction"),
        ProblemKind::Pytest => assignment_templates("pytest", "rhymes"),
    };
    Ok(files_of(folder, &templates))
}

/// The examples are in C++. `templates/python/` has a program of the same name for each of theirs.
fn contest_example(folder: &Path, example: &str, language: Option<SetterLanguage>) -> Planned {
    let in_cpp = Template {
        folder: &CONTEST_EXAMPLES,
        source: example.to_owned(),
        place: "",
    };
    let mut planned = files_of(folder, &[in_cpp]);
    if language == Some(SetterLanguage::Python) {
        planned.retain(|(path, _)| files::extension_of(path) != "cpp");
        for (_, content) in planned
            .iter_mut()
            .filter(|(path, _)| path.ends_with("problem.toml"))
        {
            *content = String::from_utf8_lossy(content)
                .replace(".cpp", ".py")
                .into_bytes();
        }
        planned.extend(files_of(
            folder,
            &[Template::new(&format!("python/{example}"), "")],
        ));
    }
    planned
}

fn assignment_templates(example: &str, problem: &str) -> Vec<Template> {
    let part = |source: &str, place| Template {
        folder: &ASSIGNMENT_EXAMPLES,
        source: format!("{example}/{source}"),
        place,
    };
    vec![
        part(problem, ""),
        part("class/right", "submissions/accepted"),
        part("class/nearly", "submissions/partially_accepted"),
    ]
}
