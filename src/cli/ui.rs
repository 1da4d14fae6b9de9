//! Printing: live progress on a terminal, plain lines in a pipe.

use std::io::{self, IsTerminal, Write};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anstyle::AnsiColor;
use indicatif::{ProgressBar, ProgressStyle};

use crate::report::terminal::{hanging, name};
use crate::support::error::{Context, Error, Result};
use crate::support::parallel::lock;

static PROGRESS: Mutex<Option<ProgressBar>> = Mutex::new(None);
static STDOUT_IS_TAKEN: AtomicBool = AtomicBool::new(false);
static STDOUT_FAILURE: Mutex<Option<io::Error>> = Mutex::new(None);

/// From now on text for people goes to standard error, since a report goes to standard output.
pub fn reserve_stdout() {
    STDOUT_IS_TAKEN.store(true, Ordering::Relaxed);
}

/// Prints text that is already safe to show, newlines and all.
pub fn say(text: impl AsRef<str>) {
    if STDOUT_IS_TAKEN.load(Ordering::Relaxed) {
        return to_stderr(text.as_ref());
    }
    beside_progress(|| keep_failure(anstream::stdout().write_all(text.as_ref().as_bytes())));
}

/// Writes data, unchanged, to standard output.
pub fn emit(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
    let mut out = io::BufWriter::new(io::stdout().lock());
    keep_failure(write(&mut out).and_then(|()| out.flush()));
}

/// A reader that has left is no reason to stop: reports and the exit status still matter.
fn keep_failure(outcome: io::Result<()>) {
    if let Err(error) = outcome
        && error.kind() != io::ErrorKind::BrokenPipe
    {
        *lock(&STDOUT_FAILURE) = Some(error);
    }
}

pub fn check_stdout() -> Result<()> {
    lock(&STDOUT_FAILURE)
        .take()
        .map_or(Ok(()), Err)
        .trying_to("write to standard output")
}

fn to_stderr(text: &str) {
    beside_progress(|| drop(anstream::stderr().write_all(text.as_bytes())));
}

fn beside_progress(print: impl FnOnce()) {
    match &*lock(&PROGRESS) {
        Some(bar) => bar.suspend(print),
        None => print(),
    }
}

fn labelled(colour: AnsiColor, label: &str, text: &str) {
    let style = colour.on_default().bold();
    to_stderr(&format!("{style}{label}:{style:#} {}\n", hanging(text, 2)));
}

pub fn note(text: &str) {
    labelled(AnsiColor::Cyan, "note", text);
}

pub fn warn(text: &str) {
    labelled(AnsiColor::Yellow, "warning", text);
}

pub fn print_error(error: &Error) {
    labelled(AnsiColor::Red, "error", &error.message());
    error
        .help()
        .iter()
        .for_each(|help| labelled(AnsiColor::Cyan, "help", help));
}

/// A line on standard error that shows the work going on, until it is dropped. Only on a terminal.
pub struct Progress(Option<ProgressBar>);

impl Progress {
    /// With no `steps` it only spins.
    pub fn start(message: &str, steps: Option<usize>) -> Self {
        if !io::stderr().is_terminal() {
            return Self(None);
        }
        let template = if steps.is_some() {
            "{spinner} {bar:24} {pos}/{len} {elapsed} {wide_msg}"
        } else {
            "{spinner} {elapsed} {wide_msg}"
        };
        let style =
            ProgressStyle::with_template(template).unwrap_or_else(|_| ProgressStyle::default_bar());
        let bar = ProgressBar::new(steps.unwrap_or(0) as u64)
            .with_style(style)
            .with_message(name(message));
        bar.enable_steady_tick(Duration::from_millis(100));
        *lock(&PROGRESS) = Some(bar.clone());
        Self(Some(bar))
    }

    pub fn show(&self, message: impl FnOnce() -> String) {
        if let Some(bar) = &self.0 {
            bar.set_message(name(&message()));
        }
    }

    pub fn advance(&self, steps: usize) {
        self.0.iter().for_each(|bar| bar.inc(steps as u64));
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.0.iter().for_each(ProgressBar::finish_and_clear);
        *lock(&PROGRESS) = None;
    }
}
