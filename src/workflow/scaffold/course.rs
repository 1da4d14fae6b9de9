//! Starts a course, with a pipeline that grades it.

use std::path::Path;

use super::Scaffold;
use super::own_binary::{self, GlibcVersion};
use super::template::{Template, files_of, write_new};
use crate::support::error::Result;
use crate::support::files;
use crate::support::text::shell_word;

/// Where every pipeline looks for judge.
const PIPELINE_BINARY: &str = "bin/judge";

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
    if matches!(service, Service::Github | Service::Gitlab) {
        next_steps.push(format!(
            "git add .   # with {PIPELINE_BINARY}, which the pipeline runs"
        ));
    }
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
