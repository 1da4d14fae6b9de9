//! Results as people read them. The colours are ANSI codes, which the printer drops where unwanted.

mod result;
mod table;

use std::fmt::Display;

use anstyle::{AnsiColor, Style};

pub use self::result::{Extent, evidence, failure, in_full, test_line, to_extent};
pub use self::table::{row, skipped_row, table_head};
use crate::model::verdict::Verdict;
use crate::support::text::{escape, printable};

const GREEN: Style = AnsiColor::Green.on_default();
const RED: Style = AnsiColor::Red.on_default();
const YELLOW: Style = AnsiColor::Yellow.on_default();
const MAGENTA: Style = AnsiColor::Magenta.on_default();

fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

pub fn bold(text: impl Display) -> String {
    paint(Style::new().bold(), text)
}

pub fn dim(text: impl Display) -> String {
    paint(Style::new().dimmed(), text)
}

pub fn tick(is_good: bool) -> String {
    if is_good {
        paint(GREEN, '✓')
    } else {
        paint(RED, '✗')
    }
}

/// In place of a tick, where too little was tried to tell good from bad.
pub fn inconclusive() -> String {
    paint(YELLOW, '?')
}

/// A user's text as one safe line.
pub fn name(text: &str) -> String {
    printable(&escape(text))
}

/// The verdict in its colour, three columns wide.
pub fn verdict(verdict: Verdict) -> String {
    let colour = match verdict {
        Verdict::Accepted => GREEN,
        Verdict::WrongAnswer | Verdict::RunTimeError | Verdict::CompileError => RED,
        Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit => YELLOW,
        Verdict::JudgeError => MAGENTA,
    };
    paint(colour.bold(), format!("{verdict:3}"))
}

/// A user's text, with every line after the first moved in by `indent`.
pub fn hanging(text: &str, indent: usize) -> String {
    let line_break = format!("\n{}", " ".repeat(indent));
    printable(text).replace('\n', &line_break)
}
