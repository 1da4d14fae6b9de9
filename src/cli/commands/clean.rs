//! `judge clean`

use crate::cli::options::Running;
use crate::cli::{Status, open_judge, ui};
use crate::report::terminal::name;
use crate::support::cancel::Cancel;
use crate::support::error::{Error, Result};
use crate::support::text::count;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge clean          the journals of every assignment in judge.toml
  judge clean week1    those of one assignment, or of one problem that was graded by itself
  judge clean --all    all journals, whatever course they are of")]
pub struct Args {
    /// The names under which they were graded [default: the assignments in judge.toml]
    #[arg(value_name = "ASSIGNMENT")]
    assignments: Vec<String>,
    /// Delete every journal that you have on this machine
    #[arg(long, conflicts_with = "assignments")]
    all: bool,
}

pub(super) fn run(args: &Args, cancel: &Cancel) -> Result<Status> {
    let judge = open_judge(&[], &Running::default(), cancel)?;
    let mut assignments: Vec<Option<&String>> = args.assignments.iter().map(Some).collect();
    if args.all {
        assignments.push(None);
    } else if assignments.is_empty() {
        assignments.extend(judge.config().assignments.keys().map(Some));
    }
    if assignments.is_empty() {
        let error = Error::input("no judge.toml here lists any assignments");
        return Err(error.with_help("name an assignment, or give --all"));
    }

    let mut is_any_left = false;
    for assignment in assignments {
        let deleted = judge.delete_journals(assignment.map(String::as_str))?;
        let of_which = assignment.map_or(String::new(), |id| format!(" of {}", name(id)));
        ui::say(format!(
            "Deleted {}{of_which}.\n",
            count(deleted.journals, "journal")
        ));
        if deleted.journals + deleted.in_use == 0 && !args.assignments.is_empty() {
            ui::warn("there was none of that name; a problem goes by the name of its folder");
        }
        if deleted.in_use > 0 {
            is_any_left = true;
            let in_use = count(deleted.in_use, "journal");
            ui::warn(&format!("left {in_use} that a running command is writing"));
        }
    }
    Ok(Status::rejected_if(is_any_left))
}
