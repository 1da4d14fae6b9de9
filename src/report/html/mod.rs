//! One page that needs no network. It carries its data as lines of JSON, which its script draws.
//!
//! The first line describes the report, and each of the others one result. Each line is written as
//! soon as it is made, so no more than one is in memory.

mod class;
mod data;
mod grid;
mod source;

use std::io::{self, Write};

use minijinja::{Environment, context};
use serde::Serialize;

use self::data::{PageOutline, ResultLine};
use self::grid::Grid;
use super::json;
use crate::model::results::Report;

const TEMPLATE: &str = include_str!("page.html");
const STYLES: [&str; 6] = [
    include_str!("page.css"),
    include_str!("charts.css"),
    include_str!("grid.css"),
    include_str!("details.css"),
    include_str!("mistakes.css"),
    include_str!("source.css"),
];
/// They share one scope. The last one starts the page, with what the others define.
const SCRIPTS: [&str; 13] = [
    include_str!("dom.js"),
    include_str!("address.js"),
    include_str!("rows.js"),
    include_str!("boards.js"),
    include_str!("source.js"),
    include_str!("failure.js"),
    include_str!("details.js"),
    include_str!("mistakes.js"),
    include_str!("charts.js"),
    include_str!("columns.js"),
    include_str!("grid.js"),
    include_str!("summary.js"),
    include_str!("main.js"),
];

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let frame = Frame::render().map_err(io::Error::other)?;
    let grids = Grid::all_in(report);
    out.write_all(frame.before_data.as_bytes())?;
    write_line(&PageOutline::of(report, &grids), out)?;
    for grid in &grids {
        for result in &grid.results {
            write_line(&ResultLine::of(result, grid), out)?;
        }
    }
    out.write_all(frame.after_data.as_bytes())
}

/// The page on either side of its data. No text of a user's goes through the template.
struct Frame {
    before_data: String,
    after_data: String,
}

impl Frame {
    /// A template must own every value that it prints, which would mean a copy of the report. So it
    /// gives these two parts, and the data is written between them.
    fn render() -> Result<Self, minijinja::Error> {
        let environment = Environment::new();
        let template = environment.template_from_str(TEMPLATE)?;
        let rendered = template.render_captured(context! {
            styles => STYLES.to_vec(),
            scripts => SCRIPTS.to_vec(),
        })?;
        let part = |name: &str| match rendered.state().lookup(name) {
            Some(text) => Ok(text.to_string()),
            None => Err(minijinja::ErrorKind::UndefinedError),
        };
        Ok(Self {
            before_data: part("before_data")?,
            after_data: part("after_data")?,
        })
    }
}

/// Spells out each `<`, so that nothing can end the script element that holds the line.
fn write_line(value: &impl Serialize, out: &mut dyn Write) -> io::Result<()> {
    let mut line = Vec::new();
    json::write(value, &mut line)?;
    let line = String::from_utf8(line).map_err(io::Error::other)?;
    out.write_all(line.replace('<', r"\u003c").as_bytes())
}
