//! `judge init`

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use include_dir::{Dir, include_dir};

use super::{Status, ui};
use crate::host::config::Config;
use crate::model::settings::parse_file_name;
use crate::report::terminal::name;
use crate::support::error::{Context, Error, Result};
use crate::support::files;
use crate::support::text::shell_word;

static TEMPLATES: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/templates");

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  judge init problem sum\n  judge init course my-course --ci gitlab"
)]
pub struct Args {
    #[command(subcommand)]
    what: What,
}

#[derive(clap::Subcommand)]
enum What {
    /// Write a small working problem, to change into your own
    Problem {
        /// Its folder; a bare name goes in the project's problems/ if there is one
        name: String,
    },
    /// Write a working course: an assignment, its problem, example submissions and a pipeline
    Course {
        #[arg(default_value = ".")]
        dir: PathBuf,
        /// Where grading runs
        #[arg(long, value_name = "SERVICE", default_value = "github")]
        ci: Service,
        /// What a GitHub or GitLab pipeline grades
        #[arg(long = "for", value_name = "WHOM", default_value = "class")]
        whom: Whom,
    },
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Service {
    Github,
    Gitlab,
    Gradescope,
    /// Only on your own machine
    None,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Whom {
    /// The whole class, in shards, in the staff's private repository
    Class,
    /// One student, in their own repository
    Student,
}

pub fn run(args: &Args) -> Result<Status> {
    let next = match &args.what {
        What::Problem { name } => start_problem(name)?,
        What::Course { dir, ci, whom } => start_course(dir, *ci, *whom)?,
    };
    ui::say(next.iter().fold("\nNext:\n".to_owned(), |text, step| {
        text + "  " + &name(step) + "\n"
    }));
    Ok(Status::AsExpected)
}

fn start_problem(name: &str) -> Result<Vec<String>> {
    let problems = Config::find(&[])?.root.join("problems");
    let folder = if problems.is_dir() && parse_file_name(name).is_ok() {
        problems.join(name)
    } else {
        name.into()
    };
    write_new(&folder, &[("problem", "")])?;
    let folder = shell_word(&files::parent_of(&folder.join("problem.toml")).to_string_lossy());
    Ok(vec![
        format!("judge run {folder}"),
        format!("judge check {folder}"),
    ])
}

fn start_course(dir: &Path, service: Service, whom: Whom) -> Result<Vec<String>> {
    let is_for_one = whom == Whom::Student || service == Service::Gradescope;
    let mut parts = vec![
        ("course/judge.toml", "judge.toml"),
        ("problem", "problems/sum"),
    ];
    parts.extend(match is_for_one {
        true => vec![("course/starter.py", "submission/sum.py")],
        false => vec![
            (
                "problem/submissions/accepted/running_total.py",
                "class/student-a/sum.py",
            ),
            (
                "problem/submissions/wrong_answer/drops_the_sign.py",
                "class/student-b/sum.py",
            ),
        ],
    });
    parts.extend(match (service, whom) {
        (Service::Github, Whom::Class) => {
            Some(("pipelines/github-class.yml", ".github/workflows/grade.yml"))
        }
        (Service::Github, Whom::Student) => Some((
            "pipelines/github-student.yml",
            ".github/workflows/grade.yml",
        )),
        (Service::Gitlab, Whom::Class) => Some(("pipelines/gitlab-class.yml", ".gitlab-ci.yml")),
        (Service::Gitlab, Whom::Student) => {
            Some(("pipelines/gitlab-student.yml", ".gitlab-ci.yml"))
        }
        (Service::Gradescope, _) => Some(("gradescope", "")),
        (Service::None, _) => None,
    });
    write_new(dir, &parts)?;
    let mut next: Vec<String> = (dir != Path::new("."))
        .then(|| format!("cd {}", shell_word(&dir.to_string_lossy())))
        .into_iter()
        .collect();
    next.push(
        if is_for_one {
            "judge grade week1 submission --student me"
        } else {
            "judge grade week1 class"
        }
        .into(),
    );
    if service != Service::None {
        next.push(
            "mkdir bin && cp \"$(command -v judge)\" bin/   # the pipeline runs this copy, on x86-64 Linux".into(),
        );
    }
    if service == Service::Gradescope {
        next.push("zip -r autograder.zip setup.sh run_autograder judge.toml problems bin".into());
    } else if is_for_one {
        ui::warn(
            "students can read everything in their repository: take out the solutions and any secret tests",
        );
    }
    Ok(next)
}

/// Copies each template, a file or a folder, to its place in `folder`. Writes nothing if any file is there already.
fn write_new(folder: &Path, parts: &[(&str, &str)]) -> Result<()> {
    fn all_in(dir: &'static Dir<'static>) -> Vec<&'static include_dir::File<'static>> {
        dir.files().chain(dir.dirs().flat_map(all_in)).collect()
    }
    let mut planned = Vec::new();
    for (template, place) in parts {
        // Checking the templates may have left caches among them.
        let is_litter = |path: &Path| {
            path.iter()
                .any(|part| files::is_litter(&part.to_string_lossy()))
        };
        for file in all_in(&TEMPLATES)
            .into_iter()
            .filter(|file| !is_litter(file.path()))
        {
            if let Ok(rest) = file.path().strip_prefix(template) {
                planned.push((
                    folder
                        .join(place)
                        .join(rest)
                        .components()
                        .collect::<PathBuf>(),
                    file.contents(),
                ));
            }
        }
    }
    if let Some((path, _)) = planned
        .iter()
        .find(|(path, _)| path.symlink_metadata().is_ok())
    {
        return Err(
            Error::in_file(path, "is there already, so nothing was written")
                .with_help("choose a new folder"),
        );
    }
    planned
        .iter()
        .try_for_each(|(path, _)| super::outputs::prepare_folder(files::parent_of(path)))?;
    for (path, content) in planned {
        File::create_new(&path)
            .and_then(|mut file| file.write_all(content))
            .writing(&path)?;
        if content.starts_with(b"#!") {
            files::make_executable(&path)?;
        }
        ui::say(format!("wrote {}\n", name(&path.to_string_lossy())));
    }
    Ok(())
}
