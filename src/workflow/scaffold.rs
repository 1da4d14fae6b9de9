//! `init`: writes a working problem or course from the templates.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use include_dir::{Dir, DirEntry, include_dir};

use super::own_binary::{self, GlibcVersion};
use crate::host::config::Config;
use crate::model::settings::parse_file_name;
use crate::support::error::{Context, Error, Result};
use crate::support::files;
use crate::support::text::shell_word;

static TEMPLATES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/templates");
static EXAMPLES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/examples/assignments");
static CONTEST_EXAMPLES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/examples/setting");

/// Where every pipeline looks for judge.
const PIPELINE_BINARY: &str = "bin/judge";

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

/// Where grading runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Service {
    Github,
    Gitlab,
    Gradescope,
    OwnMachine,
}

/// What a pipeline grades.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Scope {
    Class,
    Student,
}

pub struct Scaffold {
    pub written: Vec<PathBuf>,
    /// Commands to try.
    pub next_steps: Vec<String>,
    pub warnings: Vec<String>,
}

/// The files to write, each with its content.
type Planned = Vec<(PathBuf, Vec<u8>)>;

/// A file or folder that is embedded, and its place in what is written.
struct Template {
    folder: &'static Dir<'static>,
    source: String,
    place: &'static str,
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
    let templates = match kind {
        ProblemKind::Subtasks => return Ok(contest_example(folder, "diameter", language)),
        ProblemKind::Checker => return Ok(contest_example(folder, "closest", language)),
        ProblemKind::Interactor => return Ok(contest_example(folder, "guess", language)),
        _ if language.is_some() => {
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
        folder: &EXAMPLES,
        source: format!("{example}/{source}"),
        place,
    };
    vec![
        part(problem, ""),
        part("class/right", "submissions/accepted"),
        part("class/nearly", "submissions/partially_accepted"),
    ]
}

pub fn start_course(folder: &Path, service: Service, scope: Scope) -> Result<Scaffold> {
    // Gradescope runs the grader once for each student.
    let scope = if service == Service::Gradescope {
        Scope::Student
    } else {
        scope
    };
    let mut written = write_new(files_of(folder, &course_templates(service, scope)))?;
    let mut warnings = Vec::new();

    let place = folder.join(PIPELINE_BINARY);
    if let Some(glibc) = service
        .glibc()
        .filter(|_| place.symlink_metadata().is_err())
    {
        match own_binary::for_machine_with(glibc) {
            Ok(binary) => {
                written.extend(write_new(vec![(place.clone(), binary)])?);
                files::make_executable(&place)?;
            }
            Err(obstacle) => warnings.push(format!(
                "this build of judge cannot be the pipeline's {PIPELINE_BINARY}, since {obstacle}; \
                 put a static x86-64 Linux build there, as judge's `packaging/build.sh` makes"
            )),
        }
    }
    if scope == Scope::Student && service != Service::Gradescope {
        warnings.push(String::from(
            "students can read everything in their repository: take out the solutions and any \
             secret tests",
        ));
    }

    let mut next_steps = Vec::new();
    if folder != Path::new(".") {
        next_steps.push(format!("cd {}", shell_word(&folder.to_string_lossy())));
    }
    next_steps.push(String::from(match scope {
        Scope::Student => "judge grade week1 submission --student me",
        Scope::Class => "judge grade week1 class",
    }));
    if service == Service::Gradescope {
        next_steps.push(
            "zip -r autograder.zip setup.sh run_autograder judge.toml problems bin".to_owned(),
        );
    }
    Ok(Scaffold {
        written,
        next_steps,
        warnings,
    })
}

impl Service {
    /// That of the machine which its template asks for. None if it has no pipeline.
    fn glibc(self) -> Option<GlibcVersion> {
        match self {
            // Ubuntu 24.04.
            Self::Github => Some((2, 39)),
            // The `python` image, on Debian 12 or later.
            Self::Gitlab => Some((2, 36)),
            // Ubuntu 22.04.
            Self::Gradescope => Some((2, 35)),
            Self::OwnMachine => None,
        }
    }
}

fn course_templates(service: Service, scope: Scope) -> Vec<Template> {
    const GITHUB_WORKFLOW: &str = ".github/workflows/grade.yml";
    const GITLAB_PIPELINE: &str = ".gitlab-ci.yml";

    let mut parts = vec![
        Template::new("course/judge.toml", "judge.toml"),
        Template::new("problem", "problems/sum"),
    ];
    match scope {
        Scope::Student => parts.push(Template::new("course/starter.py", "submission/sum.py")),
        Scope::Class => parts.extend([
            Template::new(
                "problem/submissions/accepted/running_total.py",
                "class/student-a/sum.py",
            ),
            Template::new(
                "problem/submissions/wrong_answer/drops_the_sign.py",
                "class/student-b/sum.py",
            ),
        ]),
    }
    let pipeline = match (service, scope) {
        (Service::Github, Scope::Class) => {
            Template::new("pipelines/github-class.yml", GITHUB_WORKFLOW)
        }
        (Service::Github, Scope::Student) => {
            Template::new("pipelines/github-student.yml", GITHUB_WORKFLOW)
        }
        (Service::Gitlab, Scope::Class) => {
            Template::new("pipelines/gitlab-class.yml", GITLAB_PIPELINE)
        }
        (Service::Gitlab, Scope::Student) => {
            Template::new("pipelines/gitlab-student.yml", GITLAB_PIPELINE)
        }
        (Service::Gradescope, _) => Template::new("gradescope", ""),
        (Service::OwnMachine, _) => return parts,
    };
    parts.push(pipeline);
    parts
}

impl Template {
    fn new(source: &str, place: &'static str) -> Self {
        Self {
            folder: &TEMPLATES,
            source: source.to_owned(),
            place,
        }
    }
}

fn files_of(folder: &Path, parts: &[Template]) -> Planned {
    let mut planned = Vec::new();
    for part in parts {
        for template in template_files(part.folder) {
            if let Ok(rest) = template.path().strip_prefix(&part.source) {
                // Collected anew, since joining an empty path leaves a slash at the end.
                let path: PathBuf = folder.join(part.place).join(rest).components().collect();
                planned.push((path, template.contents().to_vec()));
            }
        }
    }
    planned
}

/// Writes nothing if any of the files is there already.
fn write_new(planned: Planned) -> Result<Vec<PathBuf>> {
    if let Some((path, _)) = planned
        .iter()
        .find(|(path, _)| path.symlink_metadata().is_ok())
    {
        let error = Error::in_file(path, "is there already, so nothing was written");
        return Err(error.with_help("choose a new folder"));
    }
    for (path, _) in &planned {
        files::ensure_writable(files::parent_of(path))?;
    }
    for (path, content) in &planned {
        File::create_new(path)
            .writing(path)?
            .write_all(content)
            .writing(path)?;
        if content.starts_with(b"#!") {
            files::make_executable(path)?;
        }
    }
    Ok(planned.into_iter().map(|(path, _)| path).collect())
}

/// A folder's own files come before those of the folders in it.
fn template_files(folder: &'static Dir<'static>) -> Vec<&'static include_dir::File<'static>> {
    // Checking the templates may have left caches among them.
    let is_wanted = |entry: &&DirEntry<'_>| !files::is_litter(&files::name_of(entry.path()));
    let entries = || folder.entries().iter().filter(is_wanted);
    let mut found: Vec<_> = entries().filter_map(DirEntry::as_file).collect();
    for inner in entries().filter_map(DirEntry::as_dir) {
        found.extend(template_files(inner));
    }
    found
}
