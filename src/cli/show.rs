//! `judge show`

use serde_json::{Value, json};

use super::options::{Running, open_workspace, warn_of_deviations};
use super::outputs::JsonOutput;
use super::{Status, ui};
use crate::model::results::{Evidence, SCHEMA};
use crate::package::{self, Group, Overrides, Problem};
use crate::report::terminal::{self, bold, dim, name};
use crate::support::error::Result;
use crate::support::text::{self, count, number};
use crate::tools::Tools;

const LARGEST_SAMPLE: u64 = 1 << 16;

#[derive(clap::Args)]
#[command(after_help = "Examples:\n  judge show bishop2\n  judge show package.zip --json -")]
pub struct Args {
    /// A problem folder, a folder of tests, a package, a zip, or a name from `judge list`
    problem: String,
    #[command(flatten)]
    overrides: Overrides,
    #[command(flatten)]
    running: Running,
    #[command(flatten)]
    output: JsonOutput,
}

pub fn run(args: &Args) -> Result<Status> {
    let workspace = open_workspace(&[])?;
    args.output.prepare(&workspace.config)?;
    let mut problems = [package::load(&args.problem, &workspace, &args.overrides)?];
    warn_of_deviations(&problems[0]);
    let host = args.running.start_judging(&workspace, &mut problems)?;
    let [problem] = &problems;
    let tools = Tools::new(&host, problem);

    let facts = format!(
        "({}, {})",
        limits(problem),
        count(problem.tests.len(), "test")
    );
    let mut page = format!(
        "{}  {}  {}\n",
        bold(name(&problem.id)),
        name(&problem.title),
        dim(facts)
    );
    let statement = problem
        .statement
        .as_deref()
        .map(text::read_text)
        .transpose()?;
    page += &statement
        .iter()
        .map(|statement| format!("\n{}", text::printable(&statement.replace('\t', "    "))))
        .collect::<String>();
    let mut samples = Vec::new();
    for test in problem
        .tests
        .iter()
        .filter(|test| test.is_sample && !problem.is_dialogue())
    {
        let case = tools.case(test)?;
        let (input, answer) = (
            case.input.start(LARGEST_SAMPLE)?,
            case.answer.start(LARGEST_SAMPLE)?,
        );
        let shown = Evidence {
            input: text::excerpt(&input, 20, 100),
            output: text::excerpt(&answer, 20, 100),
            ..Evidence::default()
        };
        page += &format!(
            "\n{}\n{}",
            bold(name(&test.name)),
            terminal::evidence(&shown)
        );
        samples.push(json!({"name": test.name, "input": String::from_utf8_lossy(&input), "answer": String::from_utf8_lossy(&answer)}));
    }
    if problem.has_points && problem.scoring.subgroups().next().is_some() {
        page += &format!("\n{}\n{}", bold("Groups"), groups(&problem.scoring));
    }
    if !problem.generators.is_empty() {
        page += &format!("\n{}\n", bold("Generator families"));
    }
    for family in &problem.generators {
        page += &format!(
            "  {:12} sizes 1-{:<7} {}\n",
            name(&family.name),
            family.max_size,
            name(&family.about)
        );
    }
    if !args.output.is_on_stdout() {
        ui::say(page);
    }
    let mut value = outline(problem);
    (value["schema"], value["statement"], value["samples"]) =
        (json!(SCHEMA), json!(statement), json!(samples));
    args.output.write(&value).map(|()| Status::AsExpected)
}

fn groups(parent: &Group) -> String {
    let line = |group: &Group| {
        let points = group.max_score.map_or("any".into(), number);
        let after = if group.depends_on.is_empty() {
            String::new()
        } else {
            format!(", after {}", group.depends_on.join(", "))
        };
        format!(
            "  {:20} {points:>4} points, {}{}\n{}",
            name(&group.name),
            count(group.tests().len(), "test"),
            name(&after),
            groups(group)
        )
    };
    parent.subgroups().map(line).collect()
}

pub fn limits(problem: &Problem) -> String {
    let time = if problem.timing.is_derived {
        "derived time".into()
    } else {
        problem.settings.time().to_string()
    };
    format!("{time}, {}", problem.settings.memory())
}

pub fn outline(problem: &Problem) -> Value {
    let families = problem.generators.iter().map(
        |family| json!({"name": family.name, "max_size": family.max_size, "about": family.about}),
    );
    json!({
        "id": problem.id,
        "title": problem.title,
        "time_limit_ms": (!problem.timing.is_derived).then(|| problem.settings.time().0.as_millis() as u64),
        "memory_limit_kib": problem.settings.memory().0 / 1024,
        "max_score": problem.scoring.max_score,
        "tests": problem.tests.iter().map(|test| &test.name).collect::<Vec<_>>(),
        "families": families.collect::<Vec<_>>(),
    })
}
