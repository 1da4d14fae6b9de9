//! Printing: live progress on a terminal, and plain lines in a pipe.

use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anstyle::AnsiColor;
use indicatif::{ProgressBar, ProgressStyle};

use crate::report::terminal::{hanging, name};
use crate::support::error::{Context, Error, Result};
use crate::support::parallel::lock;
use crate::support::text::shorten;
use crate::workflow::{Observer, Progress};

/// The line that shows the work going on, while there is one.
static PROGRESS_BAR: Mutex<Option<ProgressBar>> = Mutex::new(None);
static STDOUT_IS_TAKEN: AtomicBool = AtomicBool::new(false);
static STDOUT_FAILURE: Mutex<Option<io::Error>> = Mutex::new(None);

/// Shows a request's notes, warnings and progress on standard error.
pub struct Terminal;

impl Observer for Terminal {
    fn note(&self, text: &str) {
        note(text);
    }

    fn warning(&self, text: &str) {
        warn(text);
    }

    fn progress(&self, progress: Progress<'_>) {
        let mut current = lock(&PROGRESS_BAR);
        match (progress, current.as_ref()) {
            (Progress::Began(steps), _) => *current = progress_bar(steps),
            (Progress::Doing(activity), Some(bar)) => bar.set_message(name(activity)),
            (Progress::Advanced(steps), Some(bar)) => bar.inc(steps as u64),
            (Progress::Ended, Some(bar)) => {
                bar.finish_and_clear();
                *current = None;
            }
            (_, None) => {}
        }
    }
}

/// Only on a terminal. With no `steps` it only spins.
fn progress_bar(steps: Option<usize>) -> Option<ProgressBar> {
    if !io::stderr().is_terminal() {
        return None;
    }
    let template = match steps {
        Some(_) => "{spinner} {bar:24} {pos}/{len} {elapsed} {wide_msg}",
        None => "{spinner} {elapsed} {wide_msg}",
    };
    let style = ProgressStyle::with_template(template).ok()?;
    let bar = ProgressBar::new(steps.unwrap_or(0) as u64).with_style(style);
    bar.enable_steady_tick(Duration::from_millis(100));
    Some(bar)
}

/// From now on text for people goes to standard error, since a report goes to standard output.
pub fn reserve_stdout() {
    STDOUT_IS_TAKEN.store(true, Ordering::Relaxed);
}

/// Prints text that is already safe to show, newlines and all.
pub fn say(text: impl AsRef<str>) {
    let text = text.as_ref();
    if STDOUT_IS_TAKEN.load(Ordering::Relaxed) {
        to_stderr(text);
    } else {
        beside_progress(|| keep_failure(anstream::stdout().write_all(text.as_bytes())));
    }
}

/// Clears a terminal. Anywhere else it leaves a blank line.
pub fn begin_afresh() {
    const CLEAR_SCREEN: &[u8] = b"\x1b[H\x1b[2J";
    let is_dumb = std::env::var_os("TERM").is_some_and(|name| name == "dumb");
    if io::stdout().is_terminal() && !is_dumb {
        emit(|out| out.write_all(CLEAR_SCREEN));
    } else {
        say("\n");
    }
}

/// Writes data, unchanged, to standard output.
pub fn emit(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
    let mut out = io::BufWriter::new(io::stdout().lock());
    keep_failure(write(&mut out).and_then(|()| out.flush()));
}

/// Gives the error of a write to standard output that failed earlier.
pub fn check_stdout() -> Result<()> {
    match lock(&STDOUT_FAILURE).take() {
        Some(failure) => Err(failure).trying_to("write to standard output"),
        None => Ok(()),
    }
}

pub fn note(text: &str) {
    labelled(AnsiColor::Cyan, "note", text);
}

pub fn warn(text: &str) {
    labelled(AnsiColor::Yellow, "warning", text);
}

pub fn print_error(error: &Error) {
    labelled(AnsiColor::Red, "error", &error.message());
    if let Some(help) = error.help() {
        labelled(AnsiColor::Cyan, "help", help);
    }
}

/// Prints all of the errors but the last, which is returned to end the command.
pub fn fail_with_all(mut errors: Vec<Error>) -> Result<()> {
    let Some(last) = errors.pop() else {
        return Ok(());
    };
    for error in &errors {
        print_error(error);
    }
    Err(last)
}

/// A reader that has left is no reason to stop: the reports and the exit status still matter.
fn keep_failure(outcome: io::Result<()>) {
    if let Err(error) = outcome
        && error.kind() != io::ErrorKind::BrokenPipe
    {
        *lock(&STDOUT_FAILURE) = Some(error);
    }
}

fn labelled(colour: AnsiColor, label: &str, text: &str) {
    let style = colour.on_default().bold();
    let text = hanging(&shorten(text), 2);
    to_stderr(&format!("{style}{label}:{style:#} {text}\n"));
}

fn to_stderr(text: &str) {
    beside_progress(|| {
        // If this fails, there is nowhere left to say so.
        let _ = anstream::stderr().write_all(text.as_bytes());
    });
}

fn beside_progress(print: impl FnOnce()) {
    match lock(&PROGRESS_BAR).as_ref() {
        Some(bar) => bar.suspend(print),
        None => print(),
    }
}
