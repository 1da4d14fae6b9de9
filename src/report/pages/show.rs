//! What `list` and `show` show.

use std::time::Duration;

use super::{in_brackets, width_of};
use crate::model::results::Evidence;
use crate::model::scoring::Group;
use crate::report::terminal::{self, bold, dim, name};
use crate::support::quantities::{Size, Time};
use crate::support::text::{self, count, number};
use crate::workflow::show::{ListReport, ProblemOutline, Sample, ShowReport};

const SAMPLE_LINES: usize = 20;
const EXCHANGE_LINES: usize = 100;
const SAMPLE_WIDTH: usize = 100;

pub fn list(report: &ListReport) -> String {
    let width = width_of(report.problems.iter().map(|problem| &problem.name));
    let mut page = String::new();
    for problem in &report.problems {
        let place = match &problem.path {
            Some(path) => name(&path.to_string_lossy()),
            None => "built in".to_owned(),
        };
        let id = bold(format!("{:width$}", name(&problem.name)));
        let facts = facts(&problem.outline).join(", ");
        page += &format!(
            "{id}  {:24} {facts:32} {}\n",
            name(&problem.outline.title),
            dim(place)
        );
    }
    page
}

pub fn page(report: &ShowReport) -> String {
    let outline = &report.outline;
    let mut page = format!(
        "{}  {}  {}\n",
        bold(name(&outline.id)),
        name(&outline.title),
        in_brackets(&facts(outline))
    );
    if let Some(statement) = &report.statement {
        page += &format!("\n{}", text::printable(&statement.replace('\t', "    ")));
    }
    for sample in &report.samples {
        page += &sample_section(sample);
    }
    for exchange in &report.exchanges {
        let excerpts = Evidence {
            dialogue: text::excerpt(exchange.dialogue.as_bytes(), EXCHANGE_LINES, SAMPLE_WIDTH),
            ..Evidence::default()
        };
        page += &format!(
            "\n{}\n{}",
            bold(name(&exchange.name)),
            terminal::evidence(&excerpts)
        );
    }
    if let Some(root) = &report.scoring
        && root.subgroups().next().is_some()
    {
        page += &format!("\n{}\n{}", bold("Groups"), group_rows(root));
    }
    if !outline.families.is_empty() {
        page += &format!("\n{}\n", bold("Generator families"));
    }
    let width = width_of(outline.families.iter().map(|family| &family.name)).max(12);
    for family in &outline.families {
        page += &format!(
            "  {:width$} sizes 1-{:<7} {}\n",
            name(&family.name),
            family.max_size,
            name(&family.about)
        );
    }
    page
}

fn facts(outline: &ProblemOutline) -> [String; 3] {
    let time = match outline.time_limit_ms {
        Some(millis) => Time(Duration::from_millis(millis)).to_string(),
        None => "derived time".to_owned(),
    };
    let memory = Size(outline.memory_limit_kib * 1024).to_string();
    [time, memory, count(outline.tests.len(), "test")]
}

fn sample_section(sample: &Sample) -> String {
    let excerpts = Evidence {
        command: sample.command.clone().unwrap_or_default(),
        input: text::excerpt(&sample.input.0, SAMPLE_LINES, SAMPLE_WIDTH),
        output: text::excerpt(&sample.answer.0, SAMPLE_LINES, SAMPLE_WIDTH),
        ..Evidence::default()
    };
    format!(
        "\n{}\n{}",
        bold(name(&sample.name)),
        terminal::evidence(&excerpts)
    )
}

/// A row for each group below `parent`.
fn group_rows(parent: &Group) -> String {
    let mut rows = String::new();
    for group in parent.subgroups() {
        let points = group.max_score.map_or_else(|| "any".to_owned(), number);
        let unit = if points == "1" { "point" } else { "points" };
        rows += &format!(
            "  {:20} {points:>4} {unit}, {}",
            name(&group.name),
            count(group.tests().len(), "test")
        );
        if !group.depends_on.is_empty() {
            rows += &format!(", after {}", name(&group.depends_on.join(", ")));
        }
        rows += "\n";
        rows += &group_rows(group);
    }
    rows
}
