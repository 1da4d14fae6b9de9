//! Draws a finding as a compiler would.

use std::ops::Range;

use annotate_snippets::{Annotation, AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use anstream::adapter::strip_str;
use anstyle::{AnsiColor, Style};

use super::terminal::{hanging, name};
use super::wording;
use crate::model::finding::{Finding, Severity};
use crate::support::text::printable;

const MESSAGE_INDENT: usize = 4;
/// Excerpts are cut when they are made. None is this wide, so none is cut again when it is drawn.
const WIDEST_DRAWING: usize = 1000;

pub fn finding(finding: &Finding) -> String {
    let style = style_of(finding.severity);
    let severity = wording::severity(finding.severity);
    let code = finding.code.name();
    let message = hanging(&finding.message, MESSAGE_INDENT);
    let drawing = drawing(finding, style);
    format!("{style}{severity}[{code}]{style:#}: {message}\n{drawing}\n")
}

fn style_of(severity: Severity) -> Style {
    let colour = match severity {
        Severity::Error => AnsiColor::Red,
        Severity::Warning => AnsiColor::Yellow,
        Severity::Note => AnsiColor::Cyan,
    };
    colour.on_default().bold()
}

/// The lines below the message: the place, the line of the file with a caret, and the help.
fn drawing(finding: &Finding, caret_style: Style) -> String {
    // The place is a group of its own, because a snippet names its line only if it has a caret.
    let new_group = || Group::with_level(Level::ERROR);
    let mut groups = Vec::new();
    if let Some(origin) = origin(finding) {
        groups.push(new_group().element(origin));
    }
    let snippet = snippet(finding);
    // Only a snippet brings a margin with it, for its line number.
    let margin = if snippet.is_some() { "" } else { " " };
    if let Some(snippet) = snippet {
        groups.push(new_group().element(snippet));
    }
    if let Some(help) = &finding.help {
        groups.push(new_group().element(Level::HELP.message(printable(help))));
    }

    let renderer = Renderer::styled()
        .term_width(WIDEST_DRAWING)
        .line_num(Style::new().dimmed())
        .error(caret_style);
    let mut drawing = String::new();
    for line in renderer.render(&groups).lines() {
        if !is_spacer(line) {
            drawing += &format!("{margin}{line}\n");
        }
    }
    drawing
}

/// The renderer sets its parts apart with bare bars, which would double the length of a list of
/// findings.
fn is_spacer(line: &str) -> bool {
    strip_str(line).to_string().trim() == "|"
}

fn origin(finding: &Finding) -> Option<Origin<'_>> {
    let mut origin = Origin::path(name(finding.file.as_ref()?));
    if let Some(line) = finding.line {
        origin = origin.line(line);
    }
    if let Some(column) = finding.column {
        origin = origin.char_column(column);
    }
    Some(origin)
}

fn snippet(finding: &Finding) -> Option<Snippet<'_, Annotation<'_>>> {
    let line = finding.line?;
    let excerpt = printable(finding.excerpt.as_ref()?);
    let caret = finding.column.and_then(|column| span_at(&excerpt, column));
    let mut snippet = Snippet::source(excerpt).line_start(line).fold(false);
    if let Some(span) = caret {
        snippet = snippet.annotation(AnnotationKind::Primary.span(span));
    }
    Some(snippet)
}

/// An empty span at `column`, which counts from 1 and may lie just after the last character.
fn span_at(excerpt: &str, column: usize) -> Option<Range<usize>> {
    let starts = excerpt.char_indices().map(|(start, _)| start);
    let start = starts.chain([excerpt.len()]).nth(column.checked_sub(1)?)?;
    Some(start..start)
}
