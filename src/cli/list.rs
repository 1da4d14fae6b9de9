//! `judge list`

use serde_json::json;

use super::options::open_workspace;
use super::outputs::JsonOutput;
use super::{Status, show, ui};
use crate::builtin;
use crate::model::results::SCHEMA;
use crate::package::{self, Overrides};
use crate::report::terminal::{bold, dim, name};
use crate::support::error::Result;
use crate::support::text::count;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  judge list\n  judge list --json -")]
pub struct Args {
    #[command(flatten)]
    output: JsonOutput,
}

pub fn run(args: &Args) -> Result<Status> {
    let workspace = open_workspace(&[])?;
    args.output.prepare(&workspace.config)?;
    let project = package::in_project(&workspace.config)?;
    let built_ins = builtin::ALL
        .iter()
        .map(|native| native.id)
        .filter(|id| project.iter().all(|(own, _)| own != id));
    let built_ins: Vec<_> = built_ins
        .map(|id| (id.to_owned(), id.to_owned(), "built in".to_owned()))
        .collect();
    let own = project
        .into_iter()
        .map(|(id, path)| (id, path.display().to_string(), path.display().to_string()));
    let places: Vec<_> = own.chain(built_ins).collect();
    let width = places
        .iter()
        .map(|(id, ..)| id.chars().count())
        .max()
        .unwrap_or(0);
    let (mut listed, mut failure) = (Vec::new(), None);
    for (id, argument, place) in &places {
        match package::load(argument, &workspace, &Overrides::default()) {
            Ok(problem) => {
                let facts = format!(
                    "{}, {}",
                    show::limits(&problem),
                    count(problem.tests.len(), "test")
                );
                ui::say(format!(
                    "{}  {:24} {facts:32} {}\n",
                    bold(format!("{:width$}", name(id))),
                    name(&problem.title),
                    dim(name(place))
                ));
                listed.push(show::outline(&problem));
            }
            Err(error) => failure.replace(error).iter().for_each(ui::print_error),
        }
    }
    args.output
        .write(&json!({"schema": SCHEMA, "problems": listed}))?;
    failure.map_or(Ok(Status::AsExpected), Err)
}
