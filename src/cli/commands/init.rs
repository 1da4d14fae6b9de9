//! `judge init`

use std::path::{Path, PathBuf};

use crate::cli::options::Running;
use crate::cli::values::{KindValue, ScopeValue, ServiceValue, SetterLanguageValue};
use crate::cli::{Status, open_judge, ui};
use crate::host::config::Config;
use crate::report::terminal::name;
use crate::support::cancel::Cancel;
use crate::support::error::Result;
use crate::workflow::scaffold;

#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  judge init problem sum\n  judge init problem tree --kind subtasks --language python\n  judge init problem lists --kind pytest\n  judge init course my-course --ci gitlab\n  judge init spec tests/"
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
        /// The worked example to start from
        #[arg(long, default_value = "contest")]
        kind: KindValue,
        /// For subtasks, checker and interactor: the language of its programs [default: cpp]
        #[arg(long)]
        language: Option<SetterLanguageValue>,
    },
    /// Write a working course: an assignment, its problem, example submissions and a pipeline
    Course {
        #[arg(default_value = ".")]
        dir: PathBuf,
        /// Where grading runs
        #[arg(long, value_name = "SERVICE", default_value = "github")]
        ci: ServiceValue,
        /// What a GitHub or GitLab pipeline grades
        #[arg(long = "for", value_name = "WHOM", default_value = "class")]
        whom: ScopeValue,
    },
    /// Draft an input.spec from sample inputs, with each guess marked
    Spec {
        /// A folder of tests, or a problem
        tests: String,
        /// Where to write it [default: input.spec in that folder]
        #[arg(long, value_name = "FILE")]
        out: Option<PathBuf>,
    },
}

pub(super) fn run(args: &Args, cancel: &Cancel) -> Result<Status> {
    let scaffold = match &args.what {
        What::Problem {
            name,
            kind,
            language,
        } => scaffold::start_problem(
            name,
            (*kind).into(),
            language.map(Into::into),
            &Config::find(&[])?,
        )?,
        What::Course { dir, ci, whom } => {
            scaffold::start_course(dir, (*ci).into(), (*whom).into())?
        }
        What::Spec { tests, out } => return draft_spec(tests, out.as_deref(), cancel),
    };
    for path in &scaffold.written {
        ui::say(format!("wrote {}\n", name(&path.to_string_lossy())));
    }
    for warning in &scaffold.warnings {
        ui::warn(warning);
    }
    ui::say("\nNext:\n");
    for step in &scaffold.next_steps {
        ui::say(format!("  {}\n", name(step)));
    }
    Ok(Status::AsExpected)
}

fn draft_spec(tests: &str, out: Option<&Path>, cancel: &Cancel) -> Result<Status> {
    let draft = open_judge(&[], &Running::default(), cancel)?.draft_spec(tests, out, cancel)?;
    ui::say(format!("wrote {}\n\n", name(&draft.path.to_string_lossy())));
    for line in draft.text.lines() {
        ui::say(format!("  {}\n", name(line)));
    }
    if let Some(doubt) = draft.doubt {
        ui::warn(&format!(
            "the draft does not accept every input: {}",
            doubt.message()
        ));
    }
    ui::say("\nNext: correct each line that is marked `# guessed`, and remove the mark.\n");
    Ok(Status::AsExpected)
}
