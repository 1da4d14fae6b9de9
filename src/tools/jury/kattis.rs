//! The Kattis convention: the exit code is 42 or 43, and all else is written to the feedback
//! folder.

use std::fs;
use std::path::Path;

use super::{FEEDBACK, Misconduct, Opinion, finite_number};
use crate::model::content::Content;
use crate::model::scoring::CheckerScore;
use crate::sandbox::Slot;
use crate::support::spool::Spool;
use crate::support::text;

pub const ACCEPTED: i32 = 42;
pub const REJECTED: i32 = 43;

/// The first of these that is not empty is shown.
const MESSAGE_FILES: [&str; 3] = ["judgemessage.txt", "teammessage.txt", "judgeerror.txt"];
const MESSAGE_BYTES: u64 = 8192;
const MESSAGE_LINES: usize = 20;

pub fn message(slot: &Slot<'_>) -> Option<String> {
    let mut files = MESSAGE_FILES
        .iter()
        .filter_map(|name| slot.collect(Path::new(FEEDBACK).join(name)));
    let file = files.find(|file| file.size() > 0)?;
    let message = text::head(&file.start(MESSAGE_BYTES), MESSAGE_LINES);
    (!message.is_empty()).then_some(message)
}

pub fn opinion(
    code: i32,
    message: Option<String>,
    slot: &mut Slot<'_>,
) -> Result<Opinion, Misconduct> {
    if code != ACCEPTED && code != REJECTED {
        return Err(Misconduct::NotKattisCode(code));
    }
    let points = take_number(slot, "score.txt")?;
    let fraction = take_number(slot, "score_multiplier.txt")?;
    let score = match (points, fraction) {
        (Some(_), Some(_)) => return Err(Misconduct::TwoScores),
        (Some(points), None) => Some(CheckerScore::Points(points)),
        (None, Some(fraction)) => Some(CheckerScore::Fraction(fraction)),
        (None, None) => None,
    };
    let next_input = take_file(slot, "nextpass.in").map(Content::of_spool);
    if code == REJECTED && (score.is_some() || next_input.is_some()) {
        return Err(Misconduct::RejectedYetWentOn);
    }
    Ok(Opinion {
        is_accepted: code == ACCEPTED,
        score,
        message,
        next_input,
    })
}

fn take_number(slot: &mut Slot<'_>, file: &'static str) -> Result<Option<f64>, Misconduct> {
    let Some(content) = take_file(slot, file) else {
        return Ok(None);
    };
    let text = text::escape(content.start(256).trim_ascii());
    match finite_number(&text) {
        Some(number) => Ok(Some(number)),
        None => Err(Misconduct::NotANumber { file, text }),
    }
}

/// The file is removed, so that the next pass does not find it again.
fn take_file(slot: &mut Slot<'_>, name: &str) -> Option<Spool> {
    let path = Path::new(FEEDBACK).join(name);
    let content = slot.collect(&path)?;
    fs::remove_file(slot.folder().join(path)).ok()?;
    Some(content)
}
